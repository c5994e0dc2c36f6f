"""What a wrong number, and the working before it, show of its cause."""

from collections.abc import Collection, Iterator
from fractions import Fraction
from functools import partial

from grader.kinds.cell import Cell
from grader.kinds.diagnosis import Evidence, Fault
from grader.kinds.number.calculation import Quantity, has_decimals, is_calculation, literals, unrounded
from grader.kinds.number.faults import number_faults
from grader.maths.bounds import Bounds
from grader.maths.expression import equal, evaluate


class NumberDiagnosis(Cell[Quantity]):
    bounds: Bounds

    def evidence(self, answer: Quantity, value: Quantity) -> Evidence:
        if self.is_precisely(answer, value):
            return Evidence.STRONG
        gap, unit = abs(answer.value - value.value), answer.last_place
        if unit is None or answer.calculations:
            return Evidence.THIN if any(map(has_decimals, answer.calculations)) else Evidence.NONE
        if abs(answer.value) < 100 * unit:
            return Evidence.THIN if gap else Evidence.EXACT
        if 2 * gap <= unit or gap * 2000 <= abs(value.value):
            return Evidence.STRONG
        # Rounding along the way moves the last digit, but not far.
        return Evidence.THIN if gap <= unit or gap * 200 <= abs(value.value) else Evidence.NONE

    def evidence_for(self, answer: Quantity, number: Fraction) -> Evidence:
        value = Quantity(number, number)
        return self.evidence(answer, value) if self.accepts(answer, value) else Evidence.NONE

    def is_precisely(self, answer: Quantity, value: Quantity) -> bool:
        return any(equal(evaluate(expr), self.size(value)) for expr in answer.calculations)

    def may_pass_for(self, a: Quantity, b: Quantity) -> bool:
        return abs(a.value - b.value) <= self.tolerance.margin(a.value) + self.tolerance.margin(b.value)

    def faults(self, answer: Quantity, key: Quantity) -> Iterator[Fault]:
        return number_faults(answer, key.value, self.tolerance, self.bounds, partial(self.evidence_for, answer))

    def size(self, value: Quantity) -> Fraction:
        return value.value if value.finer is None else value.finer

    def numbers_in(self, answer: Quantity) -> list[Fraction]:
        is_bare = not answer.working[1:] and not is_calculation(answer.expr)
        return [] if is_bare else [number for expr in answer.working for number in literals(expr)]

    def with_exact_numbers(self, answer: Quantity, known: Collection[Fraction]) -> Iterator[Quantity]:
        return (Quantity(value, value) for expr in answer.calculations for value in unrounded(expr, known))
