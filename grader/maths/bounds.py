"""The range of values that a part or a variable can have."""

from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from grader.maths import printing
from grader.maths.spelling import canonical_name

Range = tuple[Decimal, Decimal]  # as a spec gives it


class Bounds(NamedTuple):
    low: Fraction | None = None
    high: Fraction | None = None

    @classmethod
    def of(cls, ends: Range | None) -> "Bounds":
        return cls(*(Fraction(end) if end.is_finite() else None for end in ends or ()))

    def allows(self, value: Fraction) -> bool:
        return (self.low is None or value >= self.low) and (self.high is None or value <= self.high)

    def surrounds(self, value: Fraction) -> bool:
        return (self.low is None or value > self.low) and (self.high is None or value < self.high)

    def as_range(self) -> list[str]:
        """As a spec would give it. Empty if there is no bound."""
        low = "-inf" if self.low is None else printing.rounded(self.low, 12)
        high = "inf" if self.high is None else printing.rounded(self.high, 12)
        return [] if self == Bounds() else [low, high]

    def __str__(self) -> str:
        low, high = (None if bound is None else printing.number(bound) for bound in self)
        if low is None or high is None:
            return f"at least {low}" if high is None else f"at most {high}"
        return f"between {low} and {high}"


def ranges_of(variables: dict[str, Range] | list[str]) -> tuple[tuple[str, Bounds], ...]:
    """A spec's variables, each with its bounds."""
    declared = variables if isinstance(variables, dict) else dict.fromkeys(variables)
    return tuple((canonical_name(name), Bounds.of(ends)) for name, ends in declared.items())
