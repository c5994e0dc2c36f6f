"""Marking a file by the edition of the sheet that it answers."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from grader.courses.variant import Variant
from grader.errors import CourseError
from grader.kinds.status import Status
from grader.marking.result import PartResult, Result

_DOUBT = (
    "Sheets from different versions of the grader give this part other letters or another tolerance, and this answer "
    "earns more on one than on another. The file does not show which sheet it answers, so the grader gives it no mark. "
    "Write your answers in the answers.txt that came with the sheet, and keep its comments."
)


def mark_by_edition(variant: Variant, editions: Collection[int], mark: Callable[[Variant], Result]) -> Result:
    """`editions` are those that the file may be of. Where they would give different marks, a person decides."""
    sheet, *others = possible_sheets(variant, editions)
    result = mark(sheet)
    for other in others:
        if any(part.answer and _is_asked_differently(part, sheet, other) for part in result.parts):
            result = replace(result, parts=tuple(map(_agreed, result.parts, mark(other).parts)))
    return result


def possible_sheets(variant: Variant, editions: Collection[int]) -> list[Variant]:
    """The variant in each edition that the file may answer, the latest first."""
    if variant.is_public:
        return [variant.in_edition(edition) for edition in sorted(editions, reverse=True)]
    if variant.edition in editions:
        return [variant]
    # A class knows what it issued, so a file's comments cannot earn a mark there. They can only raise a doubt.
    return [variant, *(variant.in_edition(edition) for edition in editions if edition < variant.edition)]


def _is_asked_differently(part: PartResult, one: Variant, other: Variant) -> bool:
    exercise, name = part.id.exercise, part.id.name
    with suppress(CourseError):  # a part that cannot be asked is an error on every sheet
        return one.questions[exercise].form(name) != other.questions[exercise].form(name)
    return False


def _agreed(part: PartResult, other: PartResult) -> PartResult:
    if part.score == other.score or part.status is Status.UNREADABLE:
        return part
    return PartResult(
        part.id, Status.UNREADABLE, Fraction(0), part.max_score, part.answer, feedback=_DOUBT, line=part.line
    )
