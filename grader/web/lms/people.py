"""A course's people on the site: its roster, its students' sheets, and its staff's accounts."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from grader.classes import service
from grader.classes.service import Actor, Role
from grader.classes.store.facts import Student
from grader.integrations.lti.registration import short_id
from grader.integrations.lti.users import User
from grader.web.lms.matching import Doubt, Matcher
from grader.web.site import Served, Site
from grader.web.store.accounts import Account, Accounts
from grader.web.store.lms import Course, Member

THE_LMS = Actor("the LMS", Role.INSTRUCTOR)


def homeworks(site: Site) -> dict[str, Served]:
    """Those that an LMS may have links to, by their keys."""
    found = {}
    for served in site.classes.values():
        with served.room() as room:
            found[room.store.setting("lms_key")] = served
    found.pop("", None)
    return found


def is_a_student(member: Member) -> bool:
    return member.user.part == "student" and not member.has_left


def take_roster(site: Site, course: Course, listed: Sequence[User]) -> None:
    """Whoever is not on it has left, and stays in each class until an instructor withdraws them."""
    members, users = site.lms.members(course.id), {user.id: user for user in listed}
    with site.lms.transaction():
        known = members.all()
        for id, member in known.items():
            # An administrator can launch in a course without being on its roster.
            if id not in users and (member.is_listed or member.user.part == "student"):
                members.put(id, replace(member, has_left=True))
        for id, user in users.items():
            if (old := known.get(id)) and old.user.is_staff and user.part == "some staff":
                user = old.user
            elif old and user.is_nameless:
                user = replace(old.user, part=user.part)
            members.put(id, Member(user, is_listed=True))
        identify(site, course, [user for user in users.values() if user.part == "student"])


def identify(site: Site, course: Course, users: Sequence[User]) -> list[Student | Doubt]:
    """The sure ones first, since each of those leaves fewer whom the rest may be."""
    members, found = site.lms.members(course.id), []
    with site.lms.transaction():
        matcher = Matcher(site, course)
        for user in users:
            matcher.surely(user)
        for user in users:
            found.append(one := matcher.student_for(user))
            why, may_be = one if isinstance(one, Doubt) else ("", ())
            members.change(user.id, Member(user), doubt=why, may_be=may_be)
        doubts = sum(bool(member.doubt) for member in members.all().values() if is_a_student(member))
        site.lms.courses.change(course.id, course, doubts=doubts)
    return found


def records_in(site: Site, served: Served, students: Mapping[str, Student]) -> dict[str, Student]:
    """Of those who are in that class, under the same keys. A class may know a person by an id of its own."""
    people = site.read_people()
    found = {key: people[each.id].records.get(served.name) for key, each in students.items() if each.id in people}
    return {key: record for key, record in found.items() if record}


def has_withdrawn(site: Site, student: Student) -> bool:
    """From the last class that they are in, and so from the term."""
    if (person := site.read_people().get(student.id)) is None:
        return False
    name, record = list(person.records.items())[-1]
    with next(served for served in site.classes.values() if served.name == name).room() as room:
        return not room.roster.may_use_the_site(record)


def give_sheets(site: Site, served: Served, students: Sequence[Student], tests: Collection[str] = ()) -> None:
    by_id = {student.id: student for student in students}
    there = records_in(site, served, by_id)
    if new := [each for id, each in by_id.items() if id not in there and not has_withdrawn(site, each)]:
        with served.room() as room:
            service.add_students(room, THE_LMS, new, tests)


def staff_account(site: Site, accounts: Accounts, course: Course, user: User) -> Account:
    """Never that of someone who has a link, whatever their name."""
    ids = site.lms.staff(course.issuer)
    with site.lms.transaction():
        known = accounts.with_id(ids.get(user.id) or 0)
        name, digest = user.name or user.email or user.part.capitalize(), short_id(course.issuer, user.id)
        name = f"{name[:27]} (LMS {digest[:6]})" if accounts.staff_named(f"{name[:34]} (LMS)") else f"{name[:34]} (LMS)"
        role = _role(site, course.issuer, user.id) or Role.MARKER
        sections = known.sections if known and role is Role.MARKER else ()
        account = accounts.add_staff(known.name if known else name, role, sections)
        ids.put(user.id, account.id)
    return account


def _role(site: Site, issuer: str, user: str) -> Role | None:
    """The highest that they have in a tied course."""
    members = (site.lms.members(course.id).get(user) for course in site.lms.tied() if course.issuer == issuer)
    parts = {member.user.part for member in members if member and not member.has_left}
    return Role.INSTRUCTOR if "instructor" in parts else Role.MARKER if "assistant" in parts else None


def shut_out_former_staff(site: Site, accounts: Accounts, issuer: str) -> None:
    ids = site.lms.staff(issuer)
    for user, id in ids.all().items():
        account, role = accounts.with_id(id), _role(site, issuer, user)
        if account and role is None:
            accounts.remove(account)
            ids.remove(user)
        elif account and role and role < account.role:
            accounts.add_staff(account.name, role)
