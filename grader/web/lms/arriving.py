"""Where a verified launch leads: a student to their sheet, and staff to their pages."""

from datetime import datetime

from flask import redirect, request

from grader.classes import service
from grader.integrations.lti.launch import Launch
from grader.integrations.lti.registration import Registration
from grader.integrations.lti.users import User
from grader.web.lms import choosing
from grader.web.lms.courses import course_of, link_of, note_launch, placement_of
from grader.web.lms.framed import Caller
from grader.web.lms.matching import NAMELESS, Doubt, known_student, privacy_advice
from grader.web.lms.people import (
    THE_LMS,
    give_sheets,
    homeworks,
    identify,
    records_in,
    shut_out_former_staff,
    staff_account,
)
from grader.web.site import Served
from grader.web.store.lms import Course, Link, Member
from grader.web.student.state import released
from grader.web.visit import Page

_SESSION = 24 * 3600  # seconds. Signing in again is one click
_NOT_READY = "This link does not work yet"


def arrive(caller: Caller, lms: Registration, launch: Launch) -> Page:
    site, user = caller.site, launch.person
    if launch.course is None:
        return caller.says("This link is in no course", "The grader can be opened only from within a course.")
    site.refresh()
    course = course_of(site.lms, lms, launch)
    if not user.id:
        return _anonymous(caller, course)
    if course.is_tied:
        user = _note_member(caller, course, user)
    if user.part in ("other", "some staff"):
        return caller.says(
            "This is for students and staff", "The LMS gives you no role as a student or as staff of this course."
        )
    link = link_of(site.lms, course, launch) if course.is_tied and not launch.choosing else None
    served = homeworks(site).get(link.homework) if link else None
    if not (link and served):
        if user.part == "instructor":
            return choosing.offer(
                caller, choosing.Choice(course.id, launch.deployment, placement_of(launch), launch.choosing, user)
            )
        if launch.choosing:
            return caller.says("This is not for you", "Only an instructor of the course can choose a homework.")
        why = (
            "Its homework is no longer on the site."
            if link
            else "It has no homework, or was copied from another course."
        )
        why = why if course.is_tied else "This course is not tied to the site."
        return caller.says(_NOT_READY, why, "Ask your instructor to open it once, and to choose its homework.")
    link = note_launch(site.lms, link, placement_of(launch))
    if not user.is_staff:
        return _as_a_student(caller, course, link, served, user, launch.due)
    caller.door.start_session(staff_account(site, caller.door.accounts, course, user), _SESSION)
    return redirect(f"{request.script_root}{served.base}/queue", 303)


def _note_member(caller: Caller, course: Course, user: User) -> User:
    """Moodle's "Switch role" makes staff a plain student. So where there is a roster, only that does."""
    members = caller.site.lms.members(course.id)
    was_staff = (known := members.get(user.id)) is not None and known.user.is_staff and not known.has_left
    if was_staff and user.part == "student" and course.roster_url and not course.fault:
        user = User(f"{user.id} as a student", "test student")
    members.change(user.id, Member(user), user=user, has_left=False)
    if was_staff:
        shut_out_former_staff(caller.site, caller.door.accounts, course.issuer)
    return user


def _anonymous(caller: Caller, course: Course) -> Page:
    remedy = f"Its administrator can change that. {privacy_advice(course)}"
    return caller.says("The LMS does not say who you are", "So no sheet can be yours. Tell your instructor.", remedy)


def _as_a_student(caller: Caller, course: Course, link: Link, served: Served, user: User, due: datetime | None) -> Page:
    site = caller.site
    student = known_student(site, course, user.id) or identify(site, course, [user])[0]
    if student == NAMELESS:
        return _anonymous(caller, course)
    if isinstance(student, Doubt):
        why = "The site is not sure which student on its roster you are, and it does not guess."
        return caller.says("Your instructor must let you in", why, "Ask them to look at the site's LMS page.")
    give_sheets(site, served, [student], tests=[student.id] if user.part == "test student" else [])
    record = records_in(site, served, {user.id: student}).get(user.id)
    with served.room() as room:
        if record is None or not room.roster.may_use_the_site(record):
            return caller.says("You are withdrawn from this homework", "If that is wrong, tell your instructor.")
        if due:
            site.lms.own_dates(link).put(user.id, due)
            service.take_lms_due(room, THE_LMS, [record], course.id, due)
        is_marked = bool(released(room, record))
    caller.door.start_session(caller.door.accounts.of_students([student.id])[student.id], _SESSION)
    return redirect(request.script_root + ("/" if is_marked else f"{served.base}/sheet"), 303)
