"""An LMS's courses, and which homework each of their links is for."""

from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from grader.integrations.lti.launch import Gradebook, Launch
from grader.integrations.lti.registration import Registration, short_id
from grader.integrations.lti.users import tidy
from grader.web.store.lms import Course, Link, LmsStore


class Placement(Struct):
    """What a launch says of the link that was clicked."""

    id: str
    gradebook: Gradebook
    has_groups: bool


def placement_of(launch: Launch) -> Placement:
    if launch.link is None or launch.choosing:  # then any column is that of the link which is being replaced
        return Placement("", replace(launch.gradebook or Gradebook(), lineitem=None), has_groups=False)
    return Placement(launch.link.id, launch.gradebook or Gradebook(), bool(launch.value("canvas_group")))


def course_of(store: LmsStore, lms: Registration, launch: Launch) -> Course:
    """It is kept once one of its instructors has been here."""
    assert launch.course
    id, user = short_id(lms.id, launch.deployment, launch.course.id), launch.person
    is_canvas = "instructure.com" in lms.issuer
    with store.transaction():
        known = store.courses.get(id)
        course = known or Course(id, lms.id, lms.issuer, launch.course.id)
        ancestors = [each.strip() for each in launch.value("copied_from").split(",") if each.strip()]
        if source := store.courses.get(launch.value("homework").partition("-")[0]):
            ancestors += [source.context] if source.id != id else []
        course = replace(
            course,
            title=tidy(launch.course.title or launch.course.label or launch.course.id),
            family=launch.family or course.family or ("canvas" if is_canvas else ""),
            opened_by=course.opened_by or " ".join(filter(None, [user.name, user.email])),
            copied_from=tuple(dict.fromkeys([*course.copied_from, *ancestors])),
            roster_url=launch.roster_url or course.roster_url,
            read_at=course.read_at if course.roster_url else 0,
        )
        return store.courses.put(id, course) if known or user.part == "instructor" else course


def originals_of(store: LmsStore, course: Course) -> list[Course]:
    """The courses known here that it is a copy of."""
    others = (each for each in store.courses.all().values() if each.issuer == course.issuer and each.id != course.id)
    return [each for each in others if each.context in course.copied_from]


def link_of(store: LmsStore, course: Course, launch: Launch) -> Link | None:
    """A tag travels with a copy of its link, so it counts only in the course that it was made for."""
    links = store.links(course.id).all().values()
    tagged = (link for link in links if link.id == launch.value("homework"))
    placed = (link for link in links if launch.link and launch.link.id in link.places)
    return next(tagged, None) or next(placed, None)


def make_link(store: LmsStore, course: Course, homework: str, placement: Placement) -> Link:
    store.courses.change(course.id, course, read_at=0)  # its students are to get their sheets
    link = note_launch(store, Link(course.id, homework, datetime.now(UTC).replace(microsecond=0)), placement)
    return store.change_link(link, read_at=0, fault="", remedy="")


def note_launch(store: LmsStore, link: Link, placement: Placement) -> Link:
    links, gradebook = store.links(link.course), placement.gradebook
    with store.transaction():
        for other in links.all().values():
            # One column must never get the grades of two homeworks.
            if other.homework != link.homework and (
                placement.id in other.places or gradebook.lineitem in other.columns
            ):
                places = tuple(each for each in other.places if each != placement.id)
                columns = tuple(each for each in other.columns if each != gradebook.lineitem)
                store.change_link(other, places=places, columns=columns)
        old = links.get(link.homework) or link
        new = replace(
            old,
            places=tuple(dict.fromkeys(filter(None, [*old.places, placement.id]))),
            columns=tuple(dict.fromkeys(filter(None, [*old.columns, gradebook.lineitem]))),
            columns_url=gradebook.lineitems or old.columns_url,
            scopes=tuple(gradebook.scope) or old.scopes,
            has_groups=old.has_groups or placement.has_groups,
        )
        if (new.columns, new.scopes) != (old.columns, old.scopes):
            new = replace(new, read_at=0, fault="", remedy="")
        return links.put(link.homework, new)
