"""An instructor's word on one student: an override, an extension, or when the work came in."""

import re
from datetime import datetime
from fractions import Fraction

from grader.classes.classroom import Classroom, Student
from grader.classes.decisions import Conflict, Decision, answer_key, decide
from grader.classes.ledger import Ledger
from grader.errors import GraderError, quote, suggest
from grader.marking.result import points
from grader.part_id import PartId


def share_of(text: str, available: Fraction) -> Fraction:
    """The share of a part that so many points are."""
    match = re.fullmatch(r"\d{1,6}(?:[.,]\d{1,9}|/[1-9]\d{0,5})?|[.,]\d{1,9}", text.strip())
    if not match or (given := Fraction(match[0].replace(",", "."))) > available:
        raise GraderError(f"{quote(text)} is not a number of points from 0 to {points(available)}.")
    return given / available if available else Fraction(1)


def override(
    room: Classroom,
    student: Student,
    part_id: str,
    score: str | None,
    reason: str,
    who: str,
    seen: tuple[int, str] | None = None,
) -> None:
    """Set a part's points, or with no `score` take an override back. It holds while the answer stays the same.

    `seen` is the decision and the answer that the marker was looking at.
    """
    ledger = Ledger(room)
    parts = {part.id: part for part in ledger.standing(student).automatic or ledger.blank_parts()}
    if (part := parts.get(PartId(part_id.casefold()))) is None:
        raise GraderError(f"{quote(part_id)} is not a part of this assignment. {suggest(part_id, parts)}")
    if seen and seen[1] != answer_key(part.answer):
        raise Conflict("The student has handed in another answer in the meantime, so your override was not saved.")
    if not reason.strip():
        raise GraderError("An override needs a reason. The student will see it.")
    decision = None if score is None else Decision(share=share_of(score, part.max_score), comment=reason.strip())
    event = f"override {'removed' if score is None else f'to {score} of {points(part.max_score)}'}: {reason.strip()}"
    decide(
        room,
        part.id,
        answer_key(part.answer, student.id),
        decision,
        who=who,
        students=[student.id],
        event=event,
        seen=seen[0] if seen else None,
    )


def _time(text: str) -> str:
    try:
        return datetime.fromisoformat(f"{text}T23:59:59" if len(text) == len("2027-01-15") else text).isoformat()
    except ValueError:
        raise GraderError(f"{quote(text)} is not a time. Write it like 2027-01-15 or '2027-01-15 17:00'.") from None


def extend(room: Classroom, student: Student, until: str, reason: str) -> None:
    if not room.assignment.terms.due:
        raise GraderError("This assignment has no due date to extend. Add `due` to its file, and regrade.")
    with room.store.transaction():
        room.store.run("UPDATE students SET extension = ? WHERE id = ?", _time(until), student.id)
        room.store.log(student.id, f"has an extension until {_time(until)}" + (f": {reason}" if reason else ""))


def received(room: Classroom, student: Student, time: str) -> None:
    """Set when the attempt that counts was handed in, for systems that do not say."""
    if (attempt := Ledger(room).standing(student).attempt) is None:
        raise GraderError(f"{student.id} has handed in nothing.")
    with room.store.transaction():
        room.store.run("UPDATE submissions SET handed_in = ? WHERE id = ?", _time(time), attempt.id)
        room.store.log(student.id, f"{attempt.file} was handed in at {_time(time)}")
