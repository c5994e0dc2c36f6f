"""What a wrong number, and the working before it, show of its cause."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain

from grader.errors import quote
from grader.kinds.cell import Cell
from grader.kinds.diagnosis import Evidence, Fault, Outcome
from grader.kinds.number.angle_faults import angle_faults
from grader.kinds.number.calculation import Quantity, is_calculation, literals, unrounded
from grader.kinds.number.evidence import (
    comes_to,
    final_calculations,
    has_other_logarithms,
    is_mended,
    is_plain_fraction,
)
from grader.kinds.number.faults import number_faults
from grader.markup import escape
from grader.maths.bounds import Bounds
from grader.maths.expression import equal, evaluate
from grader.maths.units import as_shown


class NumberDiagnosis(Cell[Quantity]):
    bounds: Bounds
    unit: str

    def evidence(self, answer: Quantity, value: Quantity) -> Evidence:
        if self.is_precisely(answer, value):
            return Evidence.STRONG
        if self.rules_out(answer, value):
            return Evidence.NONE
        digits = _evidence_of_digits(answer, value.value)
        return min(digits, Evidence.THIN) if answer.calculations else digits

    def rules_out(self, answer: Quantity, value: Quantity) -> bool:
        if self.is_precisely(answer, value):
            return False
        if has_other_logarithms(answer, value.expr):
            return True
        return not all(comes_to(answer, expr, value.value) for expr in final_calculations(answer))

    def evidence_of_slip(self, answer: Quantity, slipped: Outcome[Quantity], true: Outcome[Quantity]) -> Evidence:
        if not answer.calculations or is_mended(answer, slipped.number, true.number, true.value.value):
            return Evidence.STRONG
        if not all(map(is_plain_fraction, answer.calculations)):
            return Evidence.EXACT
        if answer.last_place is None:
            return Evidence.STRONG
        return _evidence_of_digits(answer, slipped.value.value)

    def evidence_for(self, answer: Quantity, number: Fraction) -> Evidence:
        value = Quantity(number, number)
        return self.evidence(answer, value) if self.accepts(answer, value) else Evidence.NONE

    def is_precisely(self, answer: Quantity, value: Quantity) -> bool:
        return any(equal(evaluate(expr), self.size(value)) for expr in answer.calculations)

    def may_pass_for(self, a: Quantity, b: Quantity) -> bool:
        return abs(a.value - b.value) <= self.tolerance.margin(a.value) + self.tolerance.margin(b.value)

    def faults(self, answer: Quantity, key: Quantity) -> Iterator[Fault]:
        if fault := self.unit_fault(answer, key):
            return iter([fault])
        evidence_for = partial(self.evidence_for, answer)
        of_angles = angle_faults(answer, key, self.tolerance, evidence_for)
        return chain(of_angles, number_faults(answer, key.value, self.tolerance, self.bounds, evidence_for))

    def unit_fault(self, answer: Quantity, key: Quantity) -> Fault | None:
        """Only the detail names the part's unit, which may be withheld."""
        detail = f"The answer is in {escape(as_shown(self.unit))}."
        if answer.lacks_unit:
            return Fault("unit_missing", "This has no unit, and the part asks for one.", detail, is_in_writing=True)
        if answer.measure is None:
            return None
        typed = escape(quote(answer.measure.unit.text))
        if answer.measure.conversion is None:
            return Fault(
                "wrong_dimension", f"{typed} is a unit of another kind of quantity.", detail, is_in_writing=True
            )
        if not self.accepts(answer, key) and self.tolerance.accepts(answer.measure.amount, key.value):
            return Fault(
                "wrong_unit", f"The number is right, but not with the unit {typed}.", detail, is_in_writing=True
            )
        return None

    def size(self, value: Quantity) -> Fraction:
        return value.value if value.finer is None else value.finer

    def numbers_in(self, answer: Quantity) -> list[Fraction]:
        is_bare = not answer.working[1:] and not is_calculation(answer.expr)
        return [] if is_bare else [number for expr in answer.working for number in literals(expr)]

    def with_exact_numbers(self, answer: Quantity, known: Collection[Fraction]) -> Iterator[Quantity]:
        is_converted = answer.measure is not None and answer.measure.amount != answer.value
        if answer.has_unit_fault or is_converted:
            return iter(())
        return (Quantity(value, value) for expr in answer.calculations for value in unrounded(expr, known))


def shared_unit_fault(number: NumberDiagnosis, pairs: Sequence[tuple[Quantity, Quantity]]) -> Iterator[Fault]:
    """For an answer of several numbers, each paired with its key: the fault in the unit that all wrong ones have."""
    faults = {number.unit_fault(answer, key) for answer, key in pairs if not number.accepts(answer, key)}
    return filter(None, faults if len(faults) == 1 else ())


def _evidence_of_digits(answer: Quantity, value: Fraction) -> Evidence:
    """What the final value shows, without the working before it."""
    gap, unit = abs(answer.value - value), answer.last_place
    is_close = gap * 200 <= abs(value)
    if unit is None:
        return Evidence.THIN if is_close else Evidence.NONE
    if abs(answer.value) < 100 * unit:
        return Evidence.THIN if gap else Evidence.EXACT
    if 2 * gap <= unit or gap * 2000 <= abs(value):
        return Evidence.STRONG
    # Rounding along the way moves the last digit, but not far.
    return Evidence.THIN if gap <= unit or is_close else Evidence.NONE
