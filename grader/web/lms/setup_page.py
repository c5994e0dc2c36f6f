"""The instructor's page for registering an LMS, tying its courses, and saying who is who."""

import re
from typing import NamedTuple

from flask import abort, redirect, request
from msgspec.structs import replace

from grader.classes.store.facts import Student
from grader.errors import GraderError, quote
from grader.integrations.lti import names
from grader.integrations.lti.keys import key_id
from grader.integrations.lti.registration import Registration
from grader.web.lms import people
from grader.web.lms.courses import originals_of
from grader.web.lms.matching import NAMELESS, Matcher, privacy_advice
from grader.web.lms.registering import INVITATION_DAYS, add_registration, invite
from grader.web.lms.signing import own_key, rotate_key
from grader.web.server import status_of
from grader.web.store.accounts import Accounts
from grader.web.store.lms import Course, Link, Member
from grader.web.visit import Page, Visit


class Tied(NamedTuple):
    course: Course
    links: list[tuple[str, str, Link]]  # each with its homework's title and address
    students: int
    doubtful: list[Member]
    nameless: str  # what to do about them, if there are any
    left: list[Student]  # and have not been withdrawn
    back: list[Student]  # in it, though withdrawn


_outcomes: dict[str, tuple[str, str]] = {}  # by person, until their next page: what was done, or an invitation


def accounts_of(visit: Visit) -> Accounts:
    return visit.accounts or abort(404, "`grader review` cannot be reached by an LMS. That takes `grader serve`.")


def show(visit: Visit, error: str = "") -> str:
    accounts_of(visit)
    said, invitation = _outcomes.pop(visit.token, ("", ""))
    store, code = visit.site.lms, request.args.get("course", "").strip().lower()
    asking = store.courses.get(code)
    if code and not asking:
        error = f"No course has the code {quote(code)}. Open the tool in the course to see its code."
    return visit.page(
        visit.site.templates,
        "lms/setup.html",
        title=visit.site.title,
        url=visit.url,
        registrations=store.registrations.all(),
        pauses=store.pauses.all(),
        courses=[_tied(visit, course) for course in store.tied()],
        asking=asking if asking and not asking.is_tied else None,
        originals=originals_of(store, asking) if asking else [],
        students=[person.student for person in visit.site.read_people().values()],
        variables=names.VARIABLES,
        key=key_id(own_key(store)),
        invitation=invitation,
        days=INVITATION_DAYS,
        typed=request.form if error else {},
        said=said,
        error=error,
    )


def _tied(visit: Visit, course: Course) -> Tied:
    site, store = visit.site, visit.site.lms
    members, kept, served = store.members(course.id).all(), store.students(course.issuer).all(), people.homeworks(site)
    links = []
    for link in store.links(course.id).all().values():
        if link.homework in served:
            with served[link.homework].room() as room:
                links.append((room.assignment.title, request.script_root + served[link.homework].base, link))
    waiting = [each for id, each in members.items() if people.is_a_student(each) and id not in kept and each.doubt]
    doubtful = [each for each in waiting if each.doubt != NAMELESS.why]
    courses = (each for each in store.tied() if each.issuer == course.issuer)
    staying = {id for each in courses for id, member in store.members(each.id).all().items() if not member.has_left}
    left = [kept[id] for id, each in members.items() if id in kept and id not in staying]
    present = [kept[id] for id, each in members.items() if id in kept and people.is_a_student(each)]
    return Tied(
        course,
        links,
        students=sum(map(people.is_a_student, members.values())),
        doubtful=doubtful,
        nameless=privacy_advice(course) if len(doubtful) < len(waiting) else "",
        left=[student for student in left if not people.has_withdrawn(site, student)],
        back=[student for student in present if people.has_withdrawn(site, student)],
    )


def change(visit: Visit, action: str) -> Page:
    accounts_of(visit)
    try:
        if action == "invite":
            _outcomes[visit.token] = "", invite(visit.site.lms, visit.url)
        else:
            _outcomes[visit.token] = _ACTIONS[action](visit), ""
    except GraderError as error:
        return show(visit, error=str(error)), status_of(error)
    return redirect(f"{request.script_root}/lms", 303)


def _typed(name: str) -> str:
    return request.form.get(name, "").strip()


def _deployments() -> tuple[str, ...]:
    return tuple(re.findall(r"[^\s,]+", _typed("deployments")))


def _register(visit: Visit) -> str:
    fields = map(_typed, ("issuer", "client_id", "login_url", "token_url", "keys_url", "audience"))
    issuer, client_id, login_url, token_url, keys_url, audience = fields
    add_registration(
        visit.site.lms, Registration(issuer, client_id, login_url, token_url, keys_url, audience, _deployments())
    )
    return "The LMS is registered. Now open the tool in a course, as its instructor."


def _registration(visit: Visit) -> Registration:
    return visit.site.lms.registrations.get(_typed("lms")) or abort(404, "There is no such registration.")


def _set_deployments(visit: Visit) -> str:
    lms = _registration(visit)
    visit.site.lms.registrations.put(lms.id, replace(lms, deployments=_deployments()))
    return "The deployments are saved."


def _unregister(visit: Visit) -> str:
    """Its courses are kept, so that a slip in an address can be mended by registering again."""
    store, lms = visit.site.lms, _registration(visit)
    with store.transaction():
        for course in store.tied():
            if course.lms == lms.id:
                store.courses.change(course.id, course, is_tied=False)
        store.registrations.remove(lms.id)
        store.pauses.remove(lms.id)
    people.shut_out_former_staff(visit.site, accounts_of(visit), lms.issuer)
    return "The registration is removed, and its courses are untied. No work or mark is deleted."


def _rotate(visit: Visit) -> str:
    rotate_key(visit.site.lms)
    return "The site signs with a new key. An LMS fetches that by itself."


def _course(visit: Visit) -> Course:
    return visit.site.lms.courses.get(_typed("course")) or abort(404, "There is no such course.")


def _tie(visit: Visit) -> str:
    course = _course(visit)
    visit.site.lms.courses.change(course.id, course, is_tied=True, read_at=0)
    next_step = (
        "Its links work again."
        if visit.site.lms.links(course.id).all()
        else "Go back to the LMS, and choose a homework."
    )
    return f"{course.title} is tied. {next_step}"


def _untie(visit: Visit) -> str:
    course = _course(visit)
    visit.site.lms.courses.change(course.id, course, is_tied=False)
    people.shut_out_former_staff(visit.site, accounts_of(visit), course.issuer)
    return f"{course.title} signs nobody in, and gets no grades. Its students' work stays."


def _read_roster(visit: Visit) -> str:
    course = _course(visit)
    visit.site.lms.courses.change(course.id, course, read_at=0)
    return "The roster is being fetched. Load this page again in a moment."


def _settle(visit: Visit) -> str:
    site, course = visit.site, _course(visit)
    members = site.lms.members(course.id)
    member = members.get(_typed("user")) or abort(404, "There is no such user.")
    with site.lms.transaction():
        matcher, user = Matcher(site, course), member.user
        if known := site.lms.students(course.issuer).get(user.id):
            raise GraderError(f"{user.name or user.email} has been matched to {known.id} in the meantime.")
        if "new" in request.form:
            student = matcher.add(user)
        elif (found := matcher.find(_typed("student"))) is None:
            raise GraderError(f"{quote(_typed('student'))} is not a student here. Choose one from the list.")
        elif found.id not in matcher.free:
            raise GraderError(f"{found.id} is another user of the LMS. If that is wrong, undo their match first.")
        else:
            student = matcher.settle(user, found)
        people.identify(site, course, [user])
    return f"{user.name or user.email} is the student {student.id}, and can open the link now."


def _unmatch(visit: Visit) -> str:
    """Whoever had that student's sheet is signed out, and waits for an instructor."""
    site, course, accounts = visit.site, _course(visit), accounts_of(visit)
    with site.lms.transaction():
        kept, student = site.lms.students(course.issuer), Matcher(site, course).find(_typed("student"))
        users = [user for user, each in kept.all().items() if student and each.id == student.id]
        if not (student and users):
            raise GraderError(f"No user of this LMS is matched to {quote(_typed('student'))}.")
        kept.remove(users[0])
        site.lms.unmatched(course.issuer).put(users[0], student.id)
        if member := site.lms.members(course.id).get(users[0]):
            people.identify(site, course, [member.user])
    accounts.end_sessions(accounts.of_students([student.id])[student.id])
    return f"{student.id} is no longer matched. What they handed in stays theirs."


_ACTIONS = {
    "unmatch": _unmatch,
    "register": _register,
    "deployments": _set_deployments,
    "unregister": _unregister,
    "rotate": _rotate,
    "tie": _tie,
    "untie": _untie,
    "roster": _read_roster,
    "settle": _settle,
}
