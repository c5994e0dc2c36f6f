"""The page that stands before a sheet which cannot be seen yet; starting the clock, and starting a new sitting."""

from flask import request

from grader.classes import service
from grader.classes.classroom import Classroom
from grader.classes.service.timing import why_not_start
from grader.classes.store.facts import Student
from grader.web.student.state import current_sitting, lateness
from grader.web.visit import Page, Visit


def before_the_sheet(visit: Visit, room: Classroom, student: Student) -> Page:
    entrant = current_sitting(room, student)
    return visit.page(
        room.setup.course,
        "site/before.html",
        title=room.title_of(entrant),
        name=student.name or student.id,
        base=visit.own_base(),
        entrant=entrant,
        window=room.inbox.of(entrant).window,
        stage=room.stage_of(entrant).name,
        lateness=lateness(visit, room, entrant),
        why_not=why_not_start(room, student, entrant),
    )


def start_clock(visit: Visit) -> Page:
    with visit.served.starting, visit.served.room() as room:
        service.start_clock(room, visit.student_actor(room), request.form["variant"])
    return visit.go_to("/sheet")


def new_sitting(visit: Visit) -> Page:
    with visit.served.room(files_too=True) as room, visit.limits.reading_for(visit.account.id, may_queue=True):
        service.new_sitting(room, visit.student_actor(room), request.form["variant"])
    return visit.go_to("/sheet")
