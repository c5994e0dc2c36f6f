"""An LMS's courses, and which homework each of their links is for."""

from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from grader.integrations.lti.launch import Gradebook, Launch, time_in
from grader.integrations.lti.registration import Registration, short_id
from grader.integrations.lti.services import LineItem
from grader.integrations.lti.users import tidy
from grader.web.store.lms import Course, Link, LmsStore


class Placement(Struct):
    """What a launch says of the link that was clicked."""

    id: str
    gradebook: Gradebook
    has_groups: bool | None  # only a student's launch tells


def placement_of(launch: Launch) -> Placement:
    if launch.link is None or launch.choosing:  # then any column is that of the link which is being replaced
        return Placement("", replace(launch.gradebook or Gradebook(), lineitem=None), has_groups=None)
    has_groups = bool(launch.value("canvas_group")) if launch.person.part == "student" else None
    return Placement(launch.link.id, launch.gradebook or Gradebook(), has_groups)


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
    return resume(store, link)


def resume(store: LmsStore, link: Link) -> Link:
    return store.change_link(link, nudges=link.nudges + 1, read_at=0, fault="", remedy="", is_stopped=False)


def _with(items: tuple[str, ...], item: str | None) -> tuple[str, ...]:
    return (*items, item) if item and item not in items else items


def _without(items: tuple[str, ...], item: str | None) -> tuple[str, ...]:
    return tuple(each for each in items if each != item)


def note_launch(store: LmsStore, link: Link, placement: Placement) -> Link:
    gradebook, column = placement.gradebook, placement.gradebook.lineitem
    with store.transaction():
        others = store.links(link.course).all()
        old = others.pop(link.homework, link)
        is_taken_over = any(column in other.columns for other in others.values())
        for other in others.values():  # one column must never get the grades of two homeworks
            columns, taken_over = _without(other.columns, column), _without(other.taken_over, column)
            store.change_link(
                other, places=_without(other.places, placement.id), columns=columns, taken_over=taken_over
            )
        new = store.change_link(
            old,
            places=_with(old.places, placement.id),
            columns=_with(old.columns, column),
            taken_over=_with(old.taken_over, column if is_taken_over else None),
            columns_url=gradebook.lineitems or old.columns_url,
            scopes=tuple(gradebook.scope) or old.scopes,
            has_groups=old.has_groups if old.has_groups or placement.has_groups is None else placement.has_groups,
        )
        return new if (new.columns, new.scopes) == (old.columns, old.scopes) else resume(store, new)


def note_columns(store: LmsStore, link: Link, listed: Sequence[LineItem]) -> Link:
    """A column's tag says whose it is, unless a launch has shown otherwise."""
    with store.transaction():
        others = store.links(link.course).all()
        link = others.pop(link.homework)
        tags, taken = (
            {each.id for each in others.values()},
            {url for each in others.values() for url in each.taken_over},
        )
        lost = taken | {each.url for each in listed if each.resource_id in tags and each.url not in link.taken_over}
        found = (each.url for each in listed if each.resource_id == link.id or each.resource_link_id in link.places)
        columns = tuple(url for url in dict.fromkeys([*link.columns, *found]) if url not in lost)
        due = next((time_in(each.end_date_time) for each in listed if each.url in columns[:1]), link.due)
        return store.change_link(link, columns=columns, due=due)
