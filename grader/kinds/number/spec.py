"""The keys of a number part."""

from collections.abc import Collection
from typing import Any, Literal

from msgspec import field

from grader.errors import CourseError
from grader.kinds.base import Form
from grader.kinds.number.complex_form import Complex
from grader.kinds.number.form import WithUnit
from grader.kinds.number.lowest_terms import LowestTerms
from grader.maths.bounds import Bounds
from grader.maths.expression import IMAGINARY
from grader.maths.tolerance import Tolerance

Imaginary = Literal["", "i", "j"]


def imaginary_letters(chosen: Imaginary, variables: Collection[str] = ()) -> tuple[str, ...]:
    """The other letter will do too, unless it is a variable."""
    return tuple(dict.fromkeys([chosen, *(each for each in IMAGINARY if each not in variables)])) if chosen else ()


class NumberSpec(WithUnit, frozen=True):
    written: Literal["", "lowest terms", "rectangular"] = field(default="", name="form")
    imaginary: Imaginary = ""

    def check(self) -> None:
        super().check()
        if self.imaginary and (self.range or self.require_unit):
            raise CourseError("a complex number takes no `range` or `require_unit`. Remove that key.")
        if self.written and (self.written == "rectangular") != bool(self.imaginary):
            raise CourseError('form: "rectangular" goes with `imaginary`, and "lowest terms" without.')
        if self.written == "lowest terms" and self.number().tolerance.mode != "exact":
            raise CourseError("a fraction in lowest terms is exact. Remove its `tolerance`.")

    def default_tolerance(self, bounds: Bounds) -> Tolerance:
        return Tolerance() if self.written == "lowest terms" else super().default_tolerance(bounds)

    def form(self) -> Form[Any]:
        number = self.number()
        if self.imaginary:
            return Complex(number, number.tolerance, imaginary_letters(self.imaginary), bool(self.written))
        return LowestTerms(**vars(number)) if self.written else number
