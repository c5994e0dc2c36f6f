"""A sheet that ignores the data can still be consistent with itself. That alone earns nothing."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from grader.courses.variant import Variant
from grader.kinds.status import Status
from grader.marking.result import PartResult

_FEWEST = 5  # unexplained answers: with fewer, too little is known of the sheet
_ODDS = 2  # unexplained answers, for each one that shows the data
_DOUBT = (
    "This follows from your earlier answers, but hardly any answer on the sheet fits the data of your variant. "
    "Was it worked for another? The grader gives it no mark."
)


def without_blind_carrying(parts: Sequence[PartResult], variant: Variant) -> tuple[PartResult, ...]:
    """Carried marks go to a person where the sheet is mostly unexplained, and so is most of their exercise."""
    telling = [part for part in parts if part.read_as and not _is_easily_guessed(part, variant)]
    unexplained = [part for part in telling if part.status in (Status.WRONG, Status.PARTIAL) and not part.mistake]
    right = [part for part in telling if part.status is Status.CORRECT]
    named = [part for part in telling if part.mistake in variant.questions[part.id.exercise].spec.mistakes]
    if len(unexplained) < max(_FEWEST, _ODDS * (len(right) + len(named))):
        return tuple(parts)

    def is_blind(exercise: str) -> bool:
        return sum(part.id.exercise == exercise for part in right) < 2

    return tuple(
        replace(part, status=Status.UNREADABLE, score=Fraction(0), feedback=_DOUBT)
        if part.status is Status.CARRIED and not part.mistake and is_blind(part.id.exercise)
        else part
        for part in parts
    )


def _is_easily_guessed(part: PartResult, variant: Variant) -> bool:
    return variant.questions[part.id.exercise].form(part.id.name).easily_guessed
