"""Marks given by people. Each is tied to the answer that it judged, and none is ever deleted."""

import hashlib
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from grader.classes.classroom import Classroom
from grader.classes.store import encode, now
from grader.courses.assignment import Assignment
from grader.errors import GraderError
from grader.kinds.status import Status
from grader.marking.result import PartResult
from grader.part_id import PartId


class Decision(Struct, frozen=True, omit_defaults=True):
    """Rubric `items`, or an outright `share` of the points, or what an unreadable answer `meant`."""

    items: tuple[str, ...] = ()
    share: Fraction | None = None
    meant: str = ""
    comment: str = ""


class Saved(NamedTuple):
    id: int = 0
    decision: Decision | None = None
    who: str = ""
    at: str = ""


class Conflict(GraderError):
    """Someone else got there first."""


def answer_key(answer: str, student: str = "") -> str:
    """Names an answer: everyone's with that text or, with `student`, only theirs."""
    return hashlib.sha256(f"{student}\0{' '.join(answer.split())}".encode()).hexdigest()[:24]


def rubric_is_shared(assignment: Assignment, part: str) -> bool:
    """Whether the same words deserve the same mark in every variant."""
    return not any("{{" in item.text or "{%" in item.text for item in assignment.part(PartId(part)).rubric.values())


class Decisions:
    """The decisions in force, as they stood when this was made."""

    def __init__(self, room: Classroom, part: str | None = None) -> None:
        self._room, self._store = room, room.store
        sql = (
            "SELECT part, answer, max(id), content, who, at FROM decisions WHERE part = coalesce(?, part) GROUP BY 1, 2"
        )
        self.saved = {(row[0], row[1]): self._saved(row[0], *row[2:]) for row in self._store.run(sql, part)}
        self._shares = {(part, item): Fraction(share) for part, item, share in self._store.run("SELECT * FROM rubric")}
        self._decided = {part for part, _ in self.saved}

    def _saved(self, part: str, id: int, content: str, who: str, at: str) -> Saved:
        decision = None if content == "null" else self._store.decode(content, Decision)
        if decision and decision.items and part in self._room.assignment.points:
            if not self._room.assignment.part(PartId(part)).rubric.keys() >= set(decision.items):
                decision = None  # the rubric has lost an item that was ticked, so a person must look again
        return Saved(id, decision, who, at)

    def rubric(self, part: str) -> dict[str, Fraction]:
        """Each item's share of the part's points."""
        spec = self._room.assignment.part(PartId(part))
        original = {name: Fraction(item.points) / Fraction(spec.points or 1) for name, item in spec.rubric.items()}
        return {name: self._shares.get((part, name), share) for name, share in original.items()}

    def meant(self) -> dict[tuple[str, str], tuple[str, str]]:
        return {key: (s.decision.meant, s.who) for key, s in self.saved.items() if s.decision and s.decision.meant}

    def in_force(self, student: str, part: PartResult) -> Saved | None:
        if part.id in self._decided:
            # A mark shared by all who wrote the same stands only while the grader itself cannot mark that answer.
            for owner in (student, "") if part.status in (Status.PENDING, Status.UNREADABLE) else (student,):
                saved = self.saved.get((part.id, answer_key(part.answer, owner)))
                if saved and saved.decision and not saved.decision.meant:
                    return saved
        return None

    def share(self, part: str, decision: Decision) -> Fraction:
        if decision.share is not None:
            return decision.share
        rubric = self.rubric(part)
        return min(Fraction(1), sum((rubric[item] for item in decision.items if item in rubric), Fraction(0)))

    def applied(self, student: str, part: PartResult) -> PartResult:
        """`part` with a person's mark, if it has one."""
        saved = self.in_force(student, part)
        if not saved or not saved.decision or part.id not in self._room.assignment.points:
            return part
        decision, share = saved.decision, self.share(part.id, saved.decision)
        return replace(
            part,
            status=Status.CORRECT if share == 1 else Status.PARTIAL if share else Status.WRONG,
            score=share * part.max_score,
            feedback=part.feedback if part.status == Status.UNREADABLE and not decision.comment else "",
            ticked=decision.items if decision.share is None else None,
            comment=decision.comment,
            mistake=None,
            marker=saved.who,
        )


def current(room: Classroom, part: str, answer: str) -> int:
    return int(room.store.value("SELECT max(id) FROM decisions WHERE part = ? AND answer = ?", part, answer) or 0)


def decide(
    room: Classroom,
    part: str,
    answer: str,
    decision: Decision | None,
    *,
    who: str,
    students: Sequence[str],
    event: str,
    seen: int | None = None,
    undoes: int | None = None,
) -> None:
    """Record a decision. `seen` is the id of the one that the marker was looking at, or 0 for none."""
    store = room.store
    with store.transaction():
        if seen is not None and (latest := current(room, part, answer)) != seen:
            other = store.value("SELECT who FROM decisions WHERE id = ?", latest) or "Someone"
            raise Conflict(f"{other} has changed this mark in the meantime, so yours was not saved.")
        store.run(
            "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?)", part, answer, encode(decision), who, now(), undoes
        )
        for student in students:
            store.log(student, f"{part}: {event}", who)
