"""When a mistake in one homework is the same as one in another. Sharing a name is not enough."""

from collections.abc import Sequence
from typing import NamedTuple

from grader.courses.assignment import Assignment
from grader.kinds.status import Status
from grader.marking.causes import SLIP
from grader.marking.result import PartResult

# These mean the same in every exercise. Any other slip is about a quantity, an option or a step of its own exercise.
_GENERAL_SLIPS = {
    *("arithmetic", "complement", "digits_swapped", "inverse", "percent_sign", "power_of_ten", "sign", "term_sign"),
    *("unit_missing", "wrong_dimension", "wrong_unit", "not_normalised", "reversed", "transposed"),
}


class MistakeId(NamedTuple):
    name: str
    meaning: tuple[str, ...] = ()  # what tells it from others of that name


class Mistake(NamedTuple):
    part: str
    told: str  # in Markdown


def charged(parts: Sequence[PartResult], assignment: Assignment) -> dict[MistakeId, Mistake]:
    """The mistakes that cost a student points, each where it was first made."""
    return {
        _identify(part.mistake, part, assignment): Mistake(part.id, part.feedback)
        for part in reversed(parts)
        if part.mistake and part.status is not Status.CARRIED
    }


def _identify(name: str, part: PartResult, assignment: Assignment) -> MistakeId:
    if (exercise := assignment.exercises.get(part.id.exercise)) is None:  # it was left out after this was marked
        return MistakeId(name, (part.id,))
    spec, slip = exercise.spec, name.removeprefix(SLIP)
    if name in spec.all_mistakes:
        return MistakeId(name, tuple(spec.all_mistakes[name].split()))
    if slip in _GENERAL_SLIPS and slip not in spec.quantities:
        return MistakeId(name)
    is_of_a_quantity = any(slip == quantity or slip.startswith(f"{quantity}_") for quantity in spec.quantities)
    return MistakeId(name, (exercise.name if is_of_a_quantity else part.id, spec.title))
