"""Which numbers later work may go on from."""

from fractions import Fraction

from grader.kinds.cell import Cell
from grader.kinds.number.calculation import Quantity
from grader.maths.bounds import Bounds

_MAX_CARRIED_BITS = 700
_MAX_CARRIED_GROWTH = 1000  # a later part may raise a number to this one


class NumberCarrying(Cell[Quantity]):
    bounds: Bounds

    def can_carry(self, answer: Quantity, key: Quantity) -> bool:
        value = answer.value
        is_count = self.tolerance.mode == "exact" and key.value.denominator == 1
        small = (
            abs(value) < _MAX_CARRIED_GROWTH * (abs(key.value) + 1)
            and value.denominator.bit_length() < _MAX_CARRIED_BITS
        )
        return small and self.bounds.allows(value) and not (is_count and value.denominator > 1)

    def rounded_from(self, answer: Quantity) -> tuple[Quantity, Quantity]:
        gap = min((answer.last_place or Fraction(0)) / 2, self.tolerance.margin(answer.value))
        return Quantity(answer.value - gap, answer.value - gap), Quantity(answer.value + gap, answer.value + gap)

    def is_rounded(self, answer: Quantity, key: Quantity) -> bool:
        return answer.value != key.value

    def is_degenerate(self, value: Quantity, key: Quantity) -> bool:
        return not self.bounds.allows(value.value) or (value.value != key.value and value.value in (0, *self.bounds))

    def repeats(self, value: Quantity, earlier: object) -> bool:
        return isinstance(earlier, Quantity) and self.tolerance.accepts(earlier.value, value.value)
