"""A student's report, and asking for a part of it to be looked at again."""

from urllib.parse import quote

from flask import abort, request

from grader.classes import service
from grader.classes.results.gate import OWN_SOLUTIONS, Gate, marks_can_be_shown
from grader.classes.results.reports import report_on
from grader.classes.service.appealing import appeals_are_open
from grader.classes.service.mastery import why_no_new_sitting
from grader.rendering.report_formats import context_of
from grader.web.site import THE_SITE
from grader.web.student.practising import practisable
from grader.web.student.state import current_sitting, released
from grader.web.visit import Page, Visit


def report(visit: Visit, sitting: int) -> Page:
    with visit.served.room(files_too=True) as room:
        student, gate = visit.student(room), Gate(room)
        service.catch_up(room, THE_SITE, student)
        outcome = next((each for each in released(room, student) if each.entrant.sitting == sitting), None)
        if outcome is None or not marks_can_be_shown(room) or (level := gate.level(outcome)) is None:
            abort(403, "This report has not been released yet.")
        set_again = room.assignment.exercises.keys() & visit.site.being_assessed(apart_from=visit.served)
        if solutions_wait := level in ("solutions", OWN_SOLUTIONS) and bool(set_again):
            level = "hints"
        made = report_on(room, outcome, level)
        if not visit.as_student:
            service.note_seen(room, visit.student_actor(room), outcome, level)
        return visit.page(
            room.setup.course,
            "site/report.html",
            **context_of(made),
            name=student.name or student.id,
            base=visit.own_base(),
            variant=outcome.entrant.variant,
            asked={appeal.part for appeal in outcome.appeals if appeal.entrant == outcome.entrant},
            solutions_wait=solutions_wait,
            can_ask=appeals_are_open(room),
            appeals_until=room.assignment.terms.appeals_until,
            next_after=None if why_no_new_sitting(room, student) else current_sitting(room, student),
            practisable=practisable(visit, room),
        )


def ask(visit: Visit) -> Page:
    form = request.form
    with visit.served.room() as room:
        service.appeal(room, visit.student_actor(room), form["variant"], form["part"], form["message"])
        sitting = room.roster.by_variant[form["variant"]].sitting
    return visit.go_to(f"/feedback/{sitting}#{quote(form['part'])}")
