"""A student's homeworks, each with its due date, its state and its mark."""

import time
from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

from grader.classes import service
from grader.classes.classroom import Classroom
from grader.classes.decisions.window import Stage, Window
from grader.classes.results.gate import marks_can_be_shown
from grader.classes.results.left_drafts import left_draft
from grader.classes.results.outcome import Outcome
from grader.classes.roster.entrant import Entrant
from grader.classes.service import Actor, Role
from grader.classes.service.mastery import why_no_new_sitting
from grader.classes.store.facts import Student
from grader.classes.submissions.attempts import Attempt
from grader.term.late_days import spent_in
from grader.web.site import THE_SITE, Served
from grader.web.student.state import (
    Lateness,
    current_sitting,
    fate_of,
    lateness,
    on_the_clock,
    released,
)
from grader.web.visit import Page, Visit


class Card(NamedTuple):
    title: str
    base: str
    entrant: Entrant
    lateness: Lateness
    exempt: str  # why it does not count for them
    answered: int  # in the draft
    parts: int
    attempt: Attempt | None  # the latest
    handed_in: datetime | None
    has_several_drafts: bool  # of which the best counts
    has_newer_draft: bool  # that counts only if it is handed in
    held: str  # what has become of the last hand-in that needed an instructor's consent
    reports: list[Outcome]
    shows_mark: bool
    window: Window
    stage: str  # its name
    shows_the_sheet: bool
    can_start_another: bool
    late_days: int  # the free ones that it has taken
    penalty: Fraction  # on the latest attempt


def listing(visit: Visit) -> Page:
    cards, name = [], ""
    for served in [visit.served] if visit.as_student else visit.site.classes.values():
        with served.room() as room:
            if student := visit.student_in(room, served):
                cards.append(_card(visit, served, room, student))
                name = student.name or student.id
    term = visit.site.term
    budget = term.late_days if term and not visit.as_student else 0
    context = {"title": visit.site.title, "cards": cards, "name": name, "late_days": budget}
    return visit.page(visit.site.templates, "site/homework.html", **context)


def _card(visit: Visit, served: Served, room: Classroom, student: Student) -> Card:
    service.catch_up(room, THE_SITE, student)
    entrant = current_sitting(room, student)
    parts, stage = room.assignment_of(entrant).points, room.stage_of(entrant)
    draft = room.drafts.of(entrant.variant) if room.has_drafts else {}
    handed = room.inbox.of(entrant)
    attempts = [each for each in handed.attempts if each.arrival.on_site != "draft" or each in handed.contenders]
    attempt = next(reversed([each for each in attempts if each not in handed.held] or attempts or handed.refused), None)
    handed_in = on_the_clock(room, entrant, attempt.handed_in) if attempt and attempt.handed_in else None
    saved = max((on_the_clock(room, entrant, each.at) for each in draft.values()), default=None)
    will_count = left_draft(room, entrant) is not None
    if will_count and not handed.started:
        attempt = handed_in = None  # to the student, this is still one draft
    reports = released(room, student)
    if reports and not marks_can_be_shown(room):
        reports = []
    # Someone whose draft was taken may still want to finish it, late. Seeing their mark would end that.
    is_unasked = bool(attempt and attempt.arrival.on_site == "draft" and not room.inbox.disclosure(entrant))
    is_unasked = is_unasked and stage is Stage.OPEN
    if reports and not is_unasked and not visit.as_student:
        for report in reports:
            service.note_seen(room, Actor(student.id, Role.STUDENT), report, "marks")
    is_a_test = room.roster.is_test_student(student)
    return Card(
        room.assignment.title,
        visit.own_base(served),
        entrant,
        lateness(visit, room, entrant),
        exempt="Test student" if is_a_test else "Excused" if room.roster.rulings(student.id, "excused") else "",
        answered=sum(bool(each.text.strip()) for part, each in draft.items() if part in parts),
        parts=len(parts),
        attempt=attempt,
        handed_in=handed_in,
        has_several_drafts=len(handed.contenders) > 1,
        has_newer_draft=bool(saved and handed_in and saved > handed_in and stage is Stage.OPEN and not will_count),
        held=fate_of(room, entrant, attempts[-1].digest) if attempts else "",
        reports=reports,
        shows_mark=not is_unasked,
        window=handed.window,
        stage=stage.name,
        shows_the_sheet=handed.window.shows_the_sheet(time.time()),
        can_start_another=not why_no_new_sitting(room, student),
        late_days=spent_in(room, student),
        penalty=handed.penalty_at(attempt.handed_in) if attempt and handed.contenders == (attempt,) else Fraction(0),
    )
