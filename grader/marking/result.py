"""The record of one marked submission. Every report and export is made from it."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from msgspec import Struct, field

from grader.answer_files.submission import Note
from grader.courses.assignment import Assignment
from grader.courses.variant import Variant
from grader.kinds.status import Status
from grader.part_id import PartId

UNDECIDED = (Status.PENDING, Status.ERROR)


class PartResult(Struct, frozen=True, omit_defaults=True):
    id: PartId
    status: Status
    score: Fraction
    max_score: Fraction
    answer: str = ""
    read_as: str = ""
    mistake: str | None = None
    feedback: str = ""  # Markdown
    # These four have the names under which classes store them.
    line: int = field(default=0, name="_line")
    typeset: str = field(default="", name="_typeset")  # `read_as` in Markdown
    fingerprint: str = field(default="", name="_fingerprint")
    marker: str = field(default="", name="_marker")  # who gave the mark, if a person did
    taken: tuple[int, int] | None = None  # where in `answer` the final answer stands, if it is not all of it
    working: tuple[str, ...] = ()  # each value that `answer` holds, if it has several
    guarded: str = ""  # the feedback where solutions are held back, if that differs
    marked: str = ""  # `typeset`, with a mark on each piece
    marks_spell_key: bool = False  # so `marked` is held back with the solutions
    traits: tuple[str, ...] = ()  # of an unexplained answer: what others like it may share, whatever their variant
    own_solution: tuple[str, str] | None = None  # with its value, if it follows from the student's own choice
    meant: str = ""  # what a marker read the answer as
    ticked: tuple[str, ...] | None = None  # the rubric's items, if a person marked by it
    comment: str = ""  # a marker's, as plain text


@dataclass(frozen=True)
class Result:
    student: str
    variant: Variant
    parts: tuple[PartResult, ...]
    notes: tuple[Note, ...] = ()
    penalty: Fraction = Fraction(0)  # the share of the score that lateness costs

    @property
    def score(self) -> Fraction:
        return total(self.parts) * (1 - self.penalty)

    @property
    def max_score(self) -> Fraction:
        return out_of(self.parts, self.variant.assignment)

    @property
    def undecided(self) -> Fraction:
        return undecided(self.parts)

    @property
    def automatic_share(self) -> Fraction:
        return automatic_share(self.parts, self.variant.assignment)


def automatic_share(parts: Iterable[PartResult], assignment: Assignment) -> Fraction:
    """The share earned of the points that a machine marks. Prose and errors count neither way."""
    marked = [part for part in parts if part.id not in assignment.by_person and part.status not in UNDECIDED]
    worth = out_of(marked, assignment)
    return total(marked) / worth if worth else Fraction(1)


def total(parts: Iterable[PartResult]) -> Fraction:
    return _sum(part.score for part in parts)


def available(parts: Iterable[PartResult]) -> Fraction:
    return _sum(part.max_score for part in parts)


def out_of(parts: Iterable[PartResult], assignment: Assignment) -> Fraction:
    return available(part for part in parts if part.id not in assignment.bonus)


def _sum(scores: Iterable[Fraction]) -> Fraction:
    """Most scores are whole, and adding those as fractions would be most of the time that a gradebook takes."""
    whole, rest = 0, Fraction(0)
    for score in scores:
        if score.denominator == 1:
            whole += score.numerator
        else:
            rest += score
    return rest + whole


def undecided(parts: Iterable[PartResult]) -> Fraction:
    """The points that wait for a person or for a mended solver."""
    return available(part for part in parts if part.status in UNDECIDED)


def points(value: Fraction) -> str:
    """A score as people read it: to two decimals at most, with halves rounded up."""
    if value.denominator == 1:
        return str(value.numerator)
    whole, hundredths = divmod(int(abs(value) * 100 + Fraction(1, 2)), 100)
    return f"{'-' if value < 0 else ''}{whole}.{hundredths:02}".rstrip("0").rstrip(".")
