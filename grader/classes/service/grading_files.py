"""Taking in what was handed in and marking it, and regrading."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from grader.classes.classroom import Classroom
from grader.classes.issuing.issued_sheets import outdated_sheets
from grader.classes.results.following import Change, follow_up
from grader.classes.results.gate import is_outdated
from grader.classes.results.grading import Scope
from grader.classes.roster.entrant import Entrant
from grader.classes.service.acting import Actor, Role, needs
from grader.classes.service.answering import IDLE, take_in_drafts
from grader.classes.service.checking import give_back_false_checks
from grader.classes.store.facts import EVERYONE, Arrival
from grader.classes.submissions.intake import Collected, Intake
from grader.courses.terms import SITE_ONLY, refuse_if_set
from grader.errors import GraderError
from grader.marking.result import points
from grader.workers.walk import Problem, walk


class Marked(NamedTuple):
    collected: Collected
    changes: list[Change]
    withheld: list[Change]  # that an edit to the course would make. With any, nothing was marked
    problems: list[Problem]
    remarks: list[str]


@needs(Role.INSTRUCTOR)
def grade(room: Classroom, actor: Actor, paths: Sequence[Path], student: str | None = None) -> Marked:
    """With no paths, regrade. Marks that have been given change only then, and never because new files came."""
    if student and len(paths) != 1:
        raise GraderError("--student goes with exactly one file.")
    if paths and not student:
        remedy = "Students answer on the site. To count one file all the same, grade it alone with --student."
        refuse_if_set(room.assignment.spec, SITE_ONLY, "Answer files", remedy)
    room.store.check_integrity()
    entrant = room.roster.find_entrant(student) if student else None
    is_edited, was_out_of = is_outdated(room), room.assignment.max_score
    withheld = _changes_of_a_regrade(room, actor) if paths and is_edited else []
    scope: Scope = "outdated" if is_edited or not paths else "failed"
    if withheld:
        scope = "nothing"
    elif is_edited:
        room.adopt_assignment()
        room.store.changes.note(EVERYONE)  # so that other connections read the course again
    given_back = give_back_false_checks(room, actor) if scope == "outdated" else 0
    collected = _collect(room, paths, entrant)
    take_in_drafts(room, actor, idle_since=time.time() - IDLE)
    changes, problems = follow_up(room, scope, everyone=True)
    remarks = [*room.remarks, *outdated_sheets(room)]
    if given_back:
        remarks.append(f"Checks that were given back, since they would now say something else: {given_back:,}.")
    if (out_of := room.assignment.max_score) != was_out_of:
        remarks.append(f"Every score is out of {points(out_of)} now, and not {points(was_out_of)}.")
    return Marked(collected, changes, withheld, [*collected.problems, *problems], remarks)


def _changes_of_a_regrade(room: Classroom, actor: Actor) -> list[Change]:
    with Classroom(room.folder, room.named_course, room.workers, scratch=True) as trial:
        trial.adopt_assignment()
        give_back_false_checks(trial, actor)
        return follow_up(trial, "outdated", everyone=True).changes


def _collect(room: Classroom, paths: Sequence[Path], entrant: Entrant | None) -> Collected:
    """One transaction: a run that is cut short has taken in nothing, and can simply be repeated."""
    if not paths:
        return Collected()
    with room.store.transaction():
        intake = Intake(room.store, room.folder, room.edited_setup().assignment, room.roster.first_sittings)
        if entrant:
            intake.give(paths[0], entrant)
        else:
            for found in walk(paths):
                intake.take(found)
        source = " ".join(path.as_posix() for path in paths) + (f", given to {entrant.id}" if entrant else "")
        held = {attempt.digest for attempt in room.inbox.of(entrant).held} if entrant else set()
        fresh = intake.save(source, even_again=any(arrival.digest in held for arrival in intake.arrivals))
        for arrival, _, owner, *_ in map(room.inbox.ownership.place, fresh):
            when = f" at {arrival.handed_in}" if arrival.handed_in else ""
            event = f"was given {arrival.file}" if arrival.given_to else f"handed in {arrival.file}{when}"
            room.store.log(owner.id if owner else None, event)
        _note_problems(room, intake, set(fresh))
    return intake.outcome


def _note_problems(room: Classroom, intake: Intake, fresh: set[Arrival]) -> None:
    inbox, problems, here = room.inbox, intake.outcome.problems, {arrival.digest for arrival in intake.arrivals}
    for placement in map(inbox.ownership.place, intake.arrivals):
        arrival, owner = placement.arrival, placement.owner
        if owner is None:
            if not inbox.is_settled(placement):
                problems.append(Problem(arrival.file, arrival.fault or placement.cause))
        elif arrival.fault or placement.notice:
            problems.append(Problem(arrival.file, arrival.fault or placement.notice, not arrival.fault))
        elif arrival not in fresh and (counting := inbox.of(owner).contenders):
            is_held = any(attempt.digest == arrival.digest for attempt in inbox.of(owner).held)
            if not is_held and here.isdisjoint(attempt.digest for attempt in counting):
                remedy = "To make it count again, grade it with --student."
                intake.remark(arrival.file, f"This was graded before, and {counting[-1].file} came after it. {remedy}")
