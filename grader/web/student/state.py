"""Where a student is with one homework, as far as they may know it."""

import time
from collections.abc import Mapping
from datetime import datetime
from fractions import Fraction
from typing import Literal, NamedTuple

from grader.answer_files.submission import Answer
from grader.classes.classroom import Classroom
from grader.classes.decisions.window import Stage
from grader.classes.issuing.texts import Texts
from grader.classes.results.gate import Gate
from grader.classes.results.left_drafts import left_draft
from grader.classes.results.outcome import Outcome
from grader.classes.results.reports import on_its_own
from grader.classes.results.standings import Standings
from grader.classes.roster.entrant import Entrant
from grader.classes.service.answering import require_sheet
from grader.classes.store.database import exactly_now
from grader.classes.store.facts import Student
from grader.classes.submissions.site_files import from_draft
from grader.rendering.views import VariantView
from grader.term.late_days import spent_in
from grader.web.visit import Visit


class Lateness(NamedTuple):
    """What handing in now would mean."""

    due: datetime | None
    is_past: bool
    penalty: Fraction
    is_held: bool  # they have had their marks, so a person must let it count
    saved: datetime | None = None  # their draft's last save, if it would count as of then and cost less
    late_days: int = 0  # the free ones that it would spend
    takes_from: tuple[str, ...] = ()  # the titles of later homeworks that have those days now
    is_a_draft: bool = False  # so far, which counts even if it is never handed in


def current_sitting(room: Classroom, student: Student) -> Entrant:
    return room.roster.sittings(student)[-1]


def view_of(visit: Visit, room: Classroom, entrant: Entrant) -> VariantView:
    require_sheet(room, entrant)
    texts, ticket = Texts.of(room), room.ticket(entrant)
    return (texts.kept(ticket.name, ticket.data) or visit.site.lanes.run(ticket, texts.view)).whole()


def lateness(visit: Visit, room: Classroom, entrant: Entrant) -> Lateness:
    handed, now = room.inbox.of(entrant), exactly_now()
    days, penalty, spent, saved = handed.days_late(now), handed.penalty_at(now), handed.free_days_at(now), None
    if (penalty or spent) and (at := _draft_counts_as_of(room, entrant)) and handed.days_late(at) < days:
        saved = on_the_clock(room, entrant, at)
    losers = _losing_days(visit, room, handed.terms.free_days - spent) if spent > handed.free_days_spent else []
    is_a_draft = not handed.has_more_than_drafts
    return Lateness(handed.due, bool(days), penalty, handed.has_seen_marks, saved, spent, tuple(losers), is_a_draft)


def _losing_days(visit: Visit, room: Classroom, left: int) -> list[str]:
    """The later homeworks that would be short of free days, if just so many were `left` after this one."""
    classes, titles = list(visit.site.classes.values()), []
    at = [served.folder for served in classes].index(room.folder)
    for served in classes[at + 1 :]:
        with served.room() as later:
            spent = _days_needed(later, student) if (student := visit.student_in(later, served)) else 0
            if spent > left:
                titles.append(later.assignment.title)
            left = max(0, left - spent)
    return titles


def _days_needed(room: Classroom, student: Student) -> int:
    """A draft spends its free days only once it is taken in."""
    entrant = current_sitting(room, student)
    left = left_draft(room, entrant)
    return max(spent_in(room, student), room.inbox.of(entrant).free_days_at(left.last.at) if left else 0)


class Clock(NamedTuple):
    """What the sheet's script is told with every reply."""

    shut: str  # why it can no longer be changed
    seconds_left: float | None  # under a time limit


def clock_of(room: Classroom, entrant: Entrant) -> Clock:
    window, now = room.inbox.of(entrant).window, time.time()
    stage = window.stage(now)
    return Clock(stage.value, window.ends.timestamp() - now if window.ends and stage is Stage.OPEN else None)


def _draft_counts_as_of(room: Classroom, entrant: Entrant) -> str:
    """If it is left as it is. Empty if it would not count."""
    if left := left_draft(room, entrant):
        return left.last.at
    last = next(reversed(room.inbox.of(entrant).contenders), None)
    return last.handed_in if last and last.arrival.on_site and not differs_from_hand_in(room, entrant) else ""


def differs_from_hand_in(room: Classroom, entrant: Entrant) -> bool:
    """Whether the sheet is not as it was in their latest attempt that may count."""
    if not (contenders := room.inbox.of(entrant).contenders):
        return False
    as_it_is = from_draft(room.assignment_of(entrant), entrant.variant, room.drafts.of(entrant.variant))
    return room.store.content(contenders[-1].digest) != as_it_is.data


def has_handed_in(room: Classroom, entrant: Entrant) -> bool:
    """By an act of their own, which a draft that was taken is not."""
    return any(each.arrival.on_site != "draft" for each in room.inbox.of(entrant).attempts)


def on_the_clock(room: Classroom, entrant: Entrant, when: str) -> datetime:
    """In the assignment's zone, or else the machine's."""
    terms = room.inbox.of(entrant).terms
    return terms.local(when) if terms.zone else terms.local(when).astimezone()


def released(room: Classroom, student: Student) -> list[Outcome]:
    """Their reports that the gate lets out, first the one that counts."""
    gate, standings = Gate(room), Standings(room)
    sittings = room.roster.sittings(student)
    if not (open_ones := [entrant for entrant in sittings if gate.is_open(student, entrant)]):
        return []
    outcome = standings.outcome(student)
    if len(sittings) == 1:
        return [outcome] if outcome.parts else []
    marked = [each for each in map(standings.of, sittings) if each.parts]
    if any(each.entrant not in open_ones for each in marked):  # the outcome would tell that one's score
        if room.assignment.terms.is_mastery:
            marked.sort(key=lambda each: -each.earned)
        return [on_its_own(each, outcome, ()) for each in marked if each.entrant in open_ones]
    remark = ("This sitting is not the one that counts.",)
    others = [on_its_own(each, outcome, remark) for each in marked if each.entrant != outcome.entrant]
    return [outcome, *others] if outcome.parts else []


def fate_of(room: Classroom, entrant: Entrant, digest: str) -> Literal["", "waits", "refused"]:
    """Of a hand-in that counts only if an instructor agrees. Empty for any other."""
    handed = room.inbox.of(entrant)
    if (held := next((each for each in handed.held if each.digest == digest), None)) is None:
        return ""
    return "waits" if any(doubt.file == held.stored_name for doubt in handed.doubts) else "refused"


def typed_but_not_in(room: Classroom, entrant: Entrant, answers: Mapping[str, Answer]) -> list[str]:
    """The parts whose text on the sheet is not among these answers."""
    draft = room.drafts.of(entrant.variant) if room.has_drafts else {}
    typed = {part: draft[part].text.split() for part in room.assignment_of(entrant).points if part in draft}
    given = {part: answer.text.split() for part, answer in answers.items()}
    return [part for part, words in typed.items() if words and words != given.get(part)]
