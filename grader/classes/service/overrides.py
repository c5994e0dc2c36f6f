"""An instructor's word on one entrant's work: an override, or when the work came in."""

import re
from fractions import Fraction
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.classes.classroom import Classroom
from grader.classes.decisions.peoples_marks import Decisions
from grader.classes.results.standing import blank_parts
from grader.classes.results.standings import Standings
from grader.classes.service.rulings import rule
from grader.classes.store.facts import Act, Cover, Decision, Ruling, Student, answer_key
from grader.classes.submissions.attempts import Attempt
from grader.classes.times import typed_time
from grader.courses.assignment import Assignment
from grader.errors import GraderError, quote, suggest
from grader.marking.result import PartResult, points
from grader.part_id import PartId


class Conflict(GraderError):
    """Someone else got there first."""


class Seen(NamedTuple):
    """What a marker was looking at."""

    act: int
    answer: str  # its key


def share_of(text: str, available: Fraction) -> Fraction:
    """The share of a part that so many points are."""
    match = re.fullmatch(r"\d{1,6}(?:[.,]\d{1,9}|/[1-9]\d{0,5})?|[.,]\d{1,9}", text.strip())
    if not match or (given := Fraction(match[0].replace(",", "."))) > available:
        raise GraderError(f"{quote(text)} is not a number of points from 0 to {points(available)}.")
    return given / available if available else Fraction(1)


def last_act(decisions: Decisions, student: Student, part: PartResult, assignment: Assignment) -> Act:
    """Whether a marker's or an override."""
    acts = decisions.on("mark", student.id, part, assignment), decisions.on("override", student.id, part, assignment)
    return max(acts, key=lambda act: act.id)


def override(
    room: Classroom, student: Student, part_id: str, score: str | None, reason: str, who: str, seen: Seen | None = None
) -> str:
    """Set a part's points, or with no `score` take an override back. It holds while the answer stays the same.

    Returns what the instructor should know.
    """
    with room.store.transaction():
        standings = Standings(room)
        standing, decisions = standings.sitting(student), standings.decisions(student)
        if not standing.automatic and room.inbox.of(student).attempts:
            raise GraderError(f"{student.id}'s file is not marked yet. First run: grader grade --class {room.folder}")
        parts = {part.id: part for part in standing.automatic or blank_parts(room.assignment)}
        if (part := parts.get(PartId(part_id.casefold()))) is None:
            raise GraderError(f"{quote(part_id)} is not a part of this assignment. {suggest(part_id, parts)}")
        if seen and seen.answer != answer_key(part.answer):
            raise Conflict("The student has handed in another answer in the meantime, so your override was not saved.")
        if seen and (last := last_act(decisions, student, part, room.assignment)).id != seen.act:
            raise Conflict(f"{last.who or 'Someone'} has changed this mark in the meantime, so yours was not saved.")
        if score is not None and part.id in room.roster.credits:
            remedy = "Take that credit back first, or change this student's total with `grader adjust`."
            raise GraderError(f"Everyone has full marks for {part.id}, so an override would not count. {remedy}")
        if not reason.strip():
            raise GraderError("An override needs a reason. The student will see it.")
        decision = None if score is None else Decision(share=share_of(score, part.max_score), comment=reason.strip())
        if decision != decisions.on("override", student.id, part, room.assignment).decision:
            room.store.acts.add(
                "override", part.id, decision, who, [Cover(student.id, answer_key(part.answer, student.id))]
            )
            what = "removed" if score is None else f"to {score} of {points(part.max_score)}"
            room.store.log(student.id, f"{part.id}: override {what}: {reason.strip()}", who)
    if (counting := Standings(room).sitting(student).attempt) and counting != standing.attempt:
        return f"The best attempt counts, and now that is {counting.file}. Override its answer too, or use adjust."
    return ""


def received(room: Classroom, student: Student, when: str, file: str | None) -> str:
    """Set when a file was handed in, for systems that do not say. Returns what the instructor should know."""
    value, handed = typed_time(when), room.inbox.of(student)
    attempts = {attempt.digest: attempt for attempt in (*handed.refused, *handed.attempts)}
    ruled = {ruling.subject: ruling.value for ruling in room.roster.rulings(student.id, "received")}
    if file:
        options = [a for a in attempts.values() if file in (a.file, PurePosixPath(a.file).name)]
    elif not value or value in ruled.values():
        options = [a for digest, a in attempts.items() if digest in ruled and value in ("", ruled[digest])]
        if not options and not value:
            return f"No time had been given for {student.id}."
    else:
        options = list(handed.rivals or handed.contenders or handed.refused[-1:])
        options = [attempt for attempt in options if not attempt.handed_in] or options
    attempt = _only(options, list(attempts.values()), student)
    event = f"{attempt.file} was handed in at {value}" if value else f"the time given for {attempt.file} was taken back"
    rule(room, Ruling(student.id, "received", attempt.digest, value), event)
    terms = handed.terms
    if lost := terms.lost(value, handed.extension):
        return f"{student.id}: {event}, which costs {points(lost * 100)}% for lateness."
    if value and attempt.late and terms.penalty and not handed.extension:
        return f"{student.id}: {event}. That is on time, though the download says that it was late: check the date."
    return f"{student.id}: {event}."


def _only(options: list[Attempt], all_of: list[Attempt], student: Student) -> Attempt:
    if not all_of:
        raise GraderError(f"{student.id} has handed in nothing.")
    if len(options) != 1:
        files = ", ".join(attempt.file for attempt in options or all_of)
        raise GraderError(f"Say with --file which of {student.id}'s files is meant: {files}")
    return options[0]
