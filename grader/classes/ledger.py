"""Where each student stands: the attempt that counts, with people's marks and any late penalty."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from grader.classes.classroom import Classroom, Student
from grader.classes.decisions import Decisions
from grader.courses.assignment import Terms
from grader.kinds.status import Status
from grader.marking.result import UNDECIDED, PartResult, available, total, undecided
from grader.reading.submission import Note

_UNKNOWN_TIME = "Late by an unknown time. Give it with `grader received`."


class Attempt(NamedTuple):
    id: int
    file: str
    digest: str
    batch: int
    handed_in: str
    late: int
    fault: str
    notice: str
    notes: str | None
    parts: str | None


@dataclass(frozen=True)
class Standing:
    student: Student
    state: str  # final, pending, missing or unreadable
    automatic: tuple[PartResult, ...] = ()
    parts: tuple[PartResult, ...] = ()
    notes: tuple[Note, ...] = ()
    flags: tuple[str, ...] = ()
    penalty: Fraction = Fraction(0)
    attempt: Attempt | None = None
    attempts: int = 0
    doubts: tuple[str, ...] = ()  # what keeps the score from being final, besides pending parts

    @property
    def unread(self) -> list[str]:
        return [part.id for part in self.parts if part.status == Status.UNREADABLE]

    @property
    def score(self) -> Fraction | None:
        """None for a student with nothing to score, which is not the same as 0."""
        return total(self.parts) * (1 - self.penalty) if self.parts else None

    @property
    def max_score(self) -> Fraction:
        return available(self.parts)

    @property
    def undecided(self) -> Fraction:
        return undecided(self.parts)


def penalty(terms: Terms, handed_in: str, extension: str) -> Fraction:
    if not handed_in:
        return Fraction(0)
    days = terms.days_late(datetime.fromisoformat(handed_in), datetime.fromisoformat(extension) if extension else None)
    return min(Fraction(1), days * terms.penalty)


class Ledger:
    def __init__(self, room: Classroom, part: str | None = None) -> None:
        """With `part`, only that part gets people's marks, which is quicker."""
        self.room, self.decisions = room, Decisions(room, part)
        self._terms = room.assignment.terms

    def __iter__(self) -> Iterator[Standing]:
        return map(self.standing, self.room.students())

    def attempts(self, student: str) -> list[Attempt]:
        """Everything handed in, oldest first: as it was collected, but with those that have a time sorted by it."""
        columns = "id, file, digest, batch, handed_in, late, fault, notice, notes, parts"
        sql = f"SELECT {columns} FROM submissions LEFT JOIN marks ON submission = id WHERE student = ? ORDER BY id"
        found = [Attempt(*row) for row in self.room.store.run(sql, student)]
        places = [at for at, attempt in enumerate(found) if attempt.handed_in]
        timed = sorted(
            (found[at] for at in places), key=lambda a: self._terms.instant(datetime.fromisoformat(a.handed_in))
        )
        for at, attempt in zip(places, timed, strict=True):
            found[at] = attempt
        # The same file twice is one attempt: at its first time or, without times, as it was last collected.
        runs = (list(same) for _, same in groupby(found, key=lambda attempt: attempt.digest))
        return [run[0] if run[0].handed_in else run[-1]._replace(late=run[0].late) for run in runs]

    def standing(self, student: Student) -> Standing:
        attempts = self.attempts(student.id)
        usable = [attempt for attempt in attempts if not attempt.fault]
        flags = [f"{attempt.file}: {attempt.fault}" for attempt in attempts if attempt.fault]
        if any(attempt.parts is None for attempt in usable):
            return Standing(
                student, "pending", flags=("Not marked yet: run `grader grade --class`.",), attempts=len(usable)
            )
        if not usable:
            return self._by_hand(student, flags, attempts[-1] if attempts else None)
        options = [self._scored(student, attempt, flags, len(usable)) for attempt in usable]
        # An untouched answer file, handed in beside the real one or after it, replaces nothing.
        options = [option for option in options if any(part.answer for part in option.automatic)] or options
        if self.room.assignment.spec.attempts == "best":
            # An attempt that is not fully marked may yet be the best, so it counts until it is.
            return max(reversed(options), key=lambda s: (total(s.parts) + s.undecided) * (1 - s.penalty))
        latest = options[-1]
        assert latest.attempt
        others = [option.attempt for option in options[:-1] if option.attempt]
        if rivals := [other.file for other in others if _together(other, latest.attempt)]:
            doubt = (
                f"Nothing shows that {latest.attempt.file} is later than {', '.join(rivals)}. "
                "Grade the one that counts with --student."
            )
            return replace(latest, state="pending", doubts=(*latest.doubts, doubt))
        if not latest.attempt.handed_in and not latest.doubts and any(option.penalty for option in options):
            return replace(latest, state="pending", doubts=(_UNKNOWN_TIME,))
        return latest

    def _scored(self, student: Student, attempt: Attempt, flags: list[str], attempts: int) -> Standing:
        automatic = self.room.store.decode(attempt.parts, tuple[PartResult, ...])
        notes = self.room.store.decode(attempt.notes, tuple[Note, ...])
        parts = tuple(self.decisions.applied(student.id, part) for part in automatic)
        flags = [*flags, *filter(None, [attempt.notice])]
        is_untimed = bool(self._terms.penalty and not attempt.handed_in)
        doubts = (_UNKNOWN_TIME,) if is_untimed and attempt.late else ()
        state = "pending" if doubts or any(part.status in UNDECIDED for part in parts) else "final"
        lost = penalty(self._terms, attempt.handed_in, student.extension)
        return Standing(student, state, automatic, parts, notes, tuple(flags), lost, attempt, attempts, doubts)

    def blank_parts(self) -> tuple[PartResult, ...]:
        return tuple(
            PartResult(part, Status.BLANK, Fraction(0), worth) for part, worth in self.room.assignment.points.items()
        )

    def _by_hand(self, student: Student, flags: list[str], attempt: Attempt | None) -> Standing:
        """A student with no usable file has a score only if a person has given marks."""
        blank = self.blank_parts()
        parts = tuple(self.decisions.applied(student.id, part) for part in blank)
        if parts == blank:
            return Standing(student, "unreadable" if attempt else "missing", flags=tuple(flags), attempt=attempt)
        lost = penalty(self._terms, attempt.handed_in if attempt else "", student.extension)
        return Standing(student, "final", blank, parts, flags=tuple(flags), penalty=lost, attempt=attempt)


def _together(a: Attempt, b: Attempt) -> bool:
    """Whether both came at once. A table's rows each have a batch of their own."""
    return a.batch == b.batch and a.handed_in == b.handed_in
