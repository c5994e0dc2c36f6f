"""The record of one marked submission. Every report and export is made from it."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from msgspec import Struct

from grader.courses.variant import Variant
from grader.kinds.status import Status
from grader.reading.submission import Note

UNDECIDED = (Status.PENDING, Status.ERROR)


class PartResult(Struct, frozen=True, omit_defaults=True):
    id: str
    status: Status
    score: Fraction
    max_score: Fraction
    answer: str = ""
    read_as: str = ""
    mistake: str | None = None
    feedback: str = ""  # Markdown
    _line: int = 0
    _typeset: str = ""  # `read_as` in Markdown
    _fingerprint: str = ""
    _marker: str = ""  # who gave the mark, if a person did


@dataclass(frozen=True)
class Result:
    student: str
    variant: Variant
    parts: tuple[PartResult, ...]
    _notes: tuple[Note, ...] = ()
    _penalty: Fraction = Fraction(0)  # the share of the score that lateness costs

    @property
    def score(self) -> Fraction:
        return total(self.parts) * (1 - self._penalty)

    @property
    def max_score(self) -> Fraction:
        return available(self.parts)

    @property
    def _undecided(self) -> Fraction:
        return undecided(self.parts)

    @property
    def _automatic_share(self) -> Fraction:
        """The share earned of the points that a machine marks. Prose and errors count neither way."""
        prose = self.variant._assignment._prose
        marked = [part for part in self.parts if part.id not in prose and part.status not in UNDECIDED]
        worth = available(marked)
        return total(marked) / worth if worth else Fraction(1)


def total(parts: Iterable[PartResult]) -> Fraction:
    return sum((part.score for part in parts if part.score), Fraction(0))


def available(parts: Iterable[PartResult]) -> Fraction:
    return sum((part.max_score for part in parts), Fraction(0))


def undecided(parts: Iterable[PartResult]) -> Fraction:
    """The points that wait for a person or for a mended solver."""
    return available(part for part in parts if part.status in UNDECIDED)


def points(value: Fraction) -> str:
    """A score as people read it: to two decimals at most, with halves rounded up."""
    if value.denominator == 1:
        return str(value.numerator)
    whole, hundredths = divmod(int(abs(value) * 100 + Fraction(1, 2)), 100)
    return f"{'-' if value < 0 else ''}{whole}.{hundredths:02}".rstrip("0").rstrip(".")
