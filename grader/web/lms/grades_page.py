"""For each student of a class: what the LMS holds, or why their grade has not arrived."""

from functools import partial
from typing import NamedTuple

from flask import abort, request

from grader.classes.classroom import Classroom
from grader.classes.store.facts import Student
from grader.errors import GraderError
from grader.integrations.lti import names
from grader.integrations.lti.deep_linking import Offer
from grader.integrations.lti.services import Services
from grader.web.lms import people
from grader.web.lms.courses import resume
from grader.web.lms.grades import Grade, Grades, Withheld
from grader.web.lms.sending import (
    CHANGED_THERE,
    CHOOSE_ONE,
    deliveries_to,
    is_another_grade,
    is_to_be_sent,
    share_of,
    was_changed_there,
)
from grader.web.lms.setup_page import accounts_of
from grader.web.lms.signing import own_key
from grader.web.store.lms import Course, Delivery, Link, Pause
from grader.web.visit import Page, Visit

_ARRIVED = "Arrived."


class Row(NamedTuple):
    user: str
    student: Student
    here: str
    there: str
    state: str
    remedy: str = ""
    can_be_sent: bool = False
    page: str = ""


class Column(NamedTuple):
    course: Course
    link: Link
    pause: Pause | None
    rows: list[Row]
    arrived: int
    can_be_added: bool
    may_have_groups: bool
    can_be_read: bool


def _links(visit: Visit, room: Classroom) -> list[tuple[Course, Link]]:
    accounts_of(visit)
    store, key = visit.site.lms, room.store.setting("lms_key")
    return [(course, link) for course in store.tied() if (link := store.links(course.id).get(key))]


def show(visit: Visit, error: str = "") -> str:
    with visit.served.room(files_too=True) as room:
        columns = [_column(visit, room, course, link) for course, link in _links(visit, room)]
        listed = {row.student.id for column in columns for row in column.rows}
        return visit.page(
            room.setup.course,
            "lms/grades.html",
            title=room.assignment.title,
            base=visit.base,
            due=room.assignment.terms.due,
            columns=columns,
            elsewhere=[student for student in room.roster.staying if student.id not in listed],
            error=error,
        )


def _column(visit: Visit, room: Classroom, course: Course, link: Link) -> Column:
    store, grades = visit.site.lms, Grades(room, course, link)
    members, kept = store.members(course.id).all(), store.students(course.issuer).all()
    students = {user: kept[user] for user, member in members.items() if user in kept and member.user.part == "student"}
    deliveries, dates, rows = deliveries_to(store, link), store.own_dates(link).all(), []
    for user, student in people.records_in(visit.site, visit.served, students).items():
        grade = (
            Withheld("They have left the course.") if members[user].has_left else grades.of(student, dates.get(user))
        )
        rows.append(_row(user, student, grade, deliveries.get(user, Delivery()), link))
    for user in (user for user, sent in deliveries.items() if sent.ours and user not in kept and user in members):
        nobody, remedy = Student("", members[user].user.name), "Match them again, or remove that grade in the LMS."
        rows.append(Row(user, nobody, "", "", "They were sent a grade before their match was undone.", remedy))
    return Column(
        course,
        link,
        store.pauses.get(course.lms),
        sorted(rows, key=lambda row: (not row.remedy, row.state == _ARRIVED, row.student.id)),
        arrived=sum(row.state == _ARRIVED for row in rows),
        can_be_read=names.RESULTS in link.scopes,
        can_be_added=bool(link.columns_url) and names.COLUMNS in link.scopes,
        may_have_groups=course.family == "canvas" and (link.has_groups is not False or bool(room.roster.groups)),
    )


def _out_of(given: float, maximum: float) -> str:
    return f"{round(given, 2):g} / {round(maximum, 2):g}"


def _row(user: str, student: Student, grade: Grade | Withheld, sent: Delivery, link: Link) -> Row:
    there = _out_of(*sent.holds) if sent.holds else "nothing" if names.RESULTS in link.scopes else "not known"
    if isinstance(grade, Withheld):
        stays = "The grade that was sent earlier stays there until another goes, or you remove it." * bool(sent.ours)
        return Row(user, student, "", there, grade.why, f"{grade.remedy} {stays}".strip(), page=grade.page)
    row = partial(Row, user, student, _out_of(grade.score.points, grade.score.maximum), there)
    if is_to_be_sent(grade.score, sent):
        if link.fault or not link.column:
            return row("Not sent: see above.")
        return row(f"{sent.fault} It will be tried again." if sent.fault and not sent.remedy else "On its way.")
    if sent.remedy:
        return row(sent.fault, sent.remedy, can_be_sent=True)
    if names.RESULTS not in link.scopes:
        return row(_ARRIVED)
    if not sent.is_read_back:
        return row("Sent, and about to be read back.")
    if was_changed_there(sent, grade.score):
        return row(CHANGED_THERE, CHOOSE_ONE, can_be_sent=True)
    if not sent.holds or is_another_grade(sent.holds, grade.score.points / grade.score.maximum):
        remedy = "See whether the LMS grades this by pass or fail, deducts for lateness, or has the grade locked."
        return row("The LMS took the grade, but holds another.", remedy, can_be_sent=True)
    return row(_ARRIVED)


def change(visit: Visit, action: str) -> Page:
    store, form = visit.site.lms, request.form
    with visit.served.room() as room:
        found = next((each for each in _links(visit, room) if each[0].id == form["course"]), None)
        course, link = found or abort(404, "This homework is not linked in that course.")
        offer = Offer(room.assignment.title, link.id, float(room.assignment.max_score), None)
    if action == "column" and not link.column and (lms := store.registrations.get(course.lms)):
        try:
            made = Services(lms, partial(own_key, store)).add_column(link.columns_url, offer.column)
        except GraderError as error:
            return show(visit, str(error)), 502
        store.change_link(link, columns=(made.url,))
    elif action == "individually":
        store.change_link(link, is_graded_individually="yes" in form)
    with store.transaction():
        for user, sent in deliveries_to(store, link).items():
            if action == "send" and user == form["user"]:
                ours = (*sent.ours, share_of(sent.holds)) if sent.holds else sent.ours
                store.deliveries(link).change(user, sent, ours=ours, is_accepted=False, next_at=0, remedy="", fault="")
            elif action == "again" and not sent.is_accepted:
                store.deliveries(link).change(user, sent, next_at=0, remedy="")
        if not (store.pauses.get(course.lms) or Pause()).is_asked_for:
            store.pauses.remove(course.lms)
        resume(store, link)
    return visit.go_to("/lms-grades")
