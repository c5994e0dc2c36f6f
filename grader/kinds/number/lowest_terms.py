"""A number that must be written as a fraction in lowest terms."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from grader.kinds.base import Judgement, Prompt, wrong
from grader.kinds.diagnosis import Fault
from grader.kinds.number.calculation import Quantity, in_decimals
from grader.kinds.number.form import Number
from grader.maths import printing
from grader.maths.expression import Approximate, Expr


def _whole(expr: Expr) -> int | None:
    match expr:
        case ("neg", Fraction() as size) | (Fraction() as size) if size.denominator == 1:
            return abs(size.numerator)
    return None


def _is_reduced(expr: Expr) -> bool:
    match expr:
        case ("neg", inner):
            return _is_reduced(inner)
        case ("add", Fraction() as whole, ("div", Fraction() as top, Fraction() as bottom)):  # a mixed number
            return whole.denominator == 1 and whole > 0 and 0 < top < bottom and _is_reduced(("div", top, bottom))
        case ("div", ("neg", _), ("neg", _)):
            return False
        case ("div", above, below):
            upper, lower = _whole(above), _whole(below)
            return upper is not None and lower is not None and lower > 1 and math.gcd(upper, lower) == 1
    return _whole(expr) is not None


def _is_in_lowest_terms(answer: Quantity) -> bool:
    """A decimal may follow the fraction, as in `3/4 = 0.75`."""
    if answer.last_place is not None and answer.value.denominator > 1:
        return bool(answer.chain) and _is_reduced(answer.chain[-1])
    return isinstance(answer.expr, Fraction) or _is_reduced(answer.expr)


@dataclass(frozen=True)
class LowestTerms(Number):
    def prompt(self) -> Prompt:
        return super().prompt()._replace(how=f"A fraction in lowest terms{self.in_what}.")

    def quiz_field(self, value: Quantity) -> None:
        return None

    def accepts(self, answer: Quantity, key: Quantity) -> bool:
        return super().accepts(answer, key) and _is_in_lowest_terms(answer)

    def judge(self, answer: Quantity, key: Quantity) -> Judgement:
        fault = self._fault_in_form(answer, key)
        return wrong(fault.message) if fault else super().judge(answer, key)

    def _fault_in_form(self, answer: Quantity, key: Quantity) -> Fault | None:
        if _is_in_lowest_terms(answer) or not super().accepts(answer, key):
            return None
        return Fault("form", "The value is right, but this is not a fraction in lowest terms.", is_in_writing=True)

    def faults(self, answer: Quantity, key: Quantity) -> Iterator[Fault]:
        fault = self._fault_in_form(answer, key)
        return iter([fault]) if fault else super().faults(answer, key)

    def with_exact_numbers(self, answer: Quantity, known: Collection[Fraction]) -> Iterator[Quantity]:
        return iter(())

    def show(self, value: Quantity) -> str:
        if not _is_in_lowest_terms(value):
            return in_decimals(value.expr)
        return str(Fraction(value.value)) + self._to_show(value)[1]

    as_key = show

    def spelt(self, value: Quantity, rng: Random) -> str:
        return self.show(value)

    def _latex(self, value: Quantity) -> str:
        if not _is_in_lowest_terms(value):
            return in_decimals(value.expr) if value.last_place else printing.latex(value.expr)
        size = abs(value.value)
        fraction = f"\\frac{{{size.numerator}}}{{{size.denominator}}}" if size.denominator > 1 else str(size)
        return "-" * (value.value < 0) + fraction

    def key_fault(self, key: Quantity) -> str:
        if type(key.value) is Approximate or not _is_in_lowest_terms(key):
            return "the key is not a fraction in lowest terms. Write it so, or remove `form`."
        return super().key_fault(key)
