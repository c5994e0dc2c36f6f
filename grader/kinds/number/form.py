"""A number."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from random import Random
from typing import Annotated, Any

from msgspec import Meta

from grader.errors import CourseError
from grader.kinds.base import RIGHT, Form, Judgement, Prompt, Reading, Spec, V, wrong
from grader.kinds.number.calculation import Quantity, has_decimals
from grader.kinds.number.carried_values import NumberCarrying
from grader.kinds.number.reader import read_number
from grader.kinds.number.wrong_values import NumberDiagnosis
from grader.kinds.quiz_fields import Band, QuizExport
from grader.kinds.simulation import Simulation
from grader.kinds.verifying import Verifying
from grader.markup import escape
from grader.maths import printing
from grader.maths.bounds import Bounds, Range
from grader.maths.conversion import Conversion
from grader.maths.expression import Approximate, evaluate, variables
from grader.maths.solver_values import real_from_solver, to_solver
from grader.maths.tolerance import TWO_FIGURES, WHOLE_IN_FULL, Tolerance
from grader.maths.units import as_shown
from grader.reading.question_words import QuestionWords
from grader.reading.values import Notation, convertible

Rescale = Callable[[Quantity], Quantity]


class Measured(Spec, frozen=True):
    """The keys of every kind that is made of numbers."""

    tolerance: str = ""
    range: Range | None = None
    log_base: Annotated[int, Meta(ge=2)] | None = None

    def check(self) -> None:
        self.number()

    def number(self) -> "Number":
        bounds = Bounds.of(self.range)
        tolerance = Tolerance.parse(self.tolerance) if self.tolerance else self.default_tolerance(bounds)
        return Number(tolerance, bounds, log_base=self.log_base)

    def default_tolerance(self, bounds: Bounds) -> Tolerance:
        is_small = all(bound is not None and abs(bound) < 100 for bound in bounds)  # two figures are all of them
        return TWO_FIGURES if is_small else WHOLE_IN_FULL


class WithUnit(Measured, frozen=True):
    """The keys of every kind whose numbers may have a unit."""

    unit: str = ""
    require_unit: bool = False  # and withhold it from the sheet

    def check(self) -> None:
        super().check()
        unit = convertible(self.unit)
        if self.require_unit and (unit is None or unit.measures == "money"):
            raise CourseError('`require_unit` needs a `unit` that can be converted, such as "m/s". Add one.')

    def number(self) -> "Number":
        return replace(super().number(), unit=self.unit, require_unit=self.require_unit)

    def default_tolerance(self, bounds: Bounds) -> Tolerance:
        """Metres are measured, and so 18,000 of them is no count. Bytes and dollars are counted."""
        unit = convertible(self.unit) if self.unit else None
        is_counted = unit is None or unit.measures in ("information", "money")
        return super().default_tolerance(bounds) if is_counted else TWO_FIGURES


@dataclass(frozen=True)
class Number(NumberDiagnosis, NumberCarrying, QuizExport[Quantity], Verifying[Quantity], Simulation[Quantity]):
    noun = "a number"

    tolerance: Tolerance = Form.tolerance
    bounds: Bounds = field(default_factory=Bounds)
    unit: str = ""
    log_base: int | None = None
    require_unit: bool = False

    @property
    def in_what(self) -> str:
        """What a sheet says of the unit, to follow "a number" or "each value"."""
        if self.require_unit:
            return " with its unit"
        if not self.unit:
            return ""
        is_a_symbol = self.unit == "%" or (convertible(self.unit) and not re.fullmatch(r"[a-z]{3,}s", self.unit))
        return f" in {as_shown(self.unit)}" if is_a_symbol else f" of {self.unit}"

    def prompt(self) -> Prompt:
        base = f"; log means base {self.log_base}" if self.log_base else ""
        if self.tolerance.mode == "exact":
            how = f"An exact number{self.in_what}{base}."
        else:
            how = f"A number{self.in_what}: a fraction, or a decimal {self.tolerance}{base}."
        unit = {"require_unit": True} if self.require_unit else {"unit": self.unit}
        return Prompt(how, note={**unit, "log_base": self.log_base, "range": self.bounds.as_range()})

    def quiz_field(self, value: Quantity) -> Band | None:
        return None if self.require_unit else Band(value.value, self.tolerance.margin(value.value))

    def parse(self, text: str, question: QuestionWords) -> Reading[Quantity]:
        notation = Notation(log_base=self.log_base, unit=self.unit, needs_unit=self.require_unit, question=question)
        return read_number(text, notation, self.bounds)

    def with_all_as_shares(self, reading: Reading[V], scaled: Callable[[V, Rescale], V]) -> Reading[V]:
        """For several numbers in %: whoever writes 0.4 for 40% does so throughout, so that is one more rival."""
        if not Notation(unit=self.unit).is_in_percent:
            return reading
        rivals = (*reading.rivals, scaled(reading.value, _as_a_share))
        return reading._replace(rivals=rivals, remedy="Give each value as a percentage, with its % sign.")

    def show(self, value: Quantity) -> str:
        number, unit = self._to_show(value)
        decimal = printing.exact_decimal(number.value) if unit else None  # a measurement is no fraction
        return (decimal if decimal and len(decimal) < 12 else _exact(number)) + unit

    def _to_show(self, value: Quantity) -> tuple[Quantity, str]:
        """The number and what follows it. An answer is never converted to a unit that is withheld."""
        measure = value.measure
        if measure and (self.require_unit or value.has_unit_fault):
            amount = (
                Fraction(printing.rounded(measure.amount, 12))
                if type(measure.amount) is Approximate
                else measure.amount
            )
            return Quantity(amount, amount), f" {measure.unit.text}"
        is_said = (self.require_unit and not value.lacks_unit) or (measure and convertible(self.unit))
        return value, f" {as_shown(self.unit)}" if is_said else ""

    def as_key(self, value: Quantity) -> str:
        number, unit = self._to_show(value)
        exact = _exact(number)
        if type(number.value) is Approximate and len(exact) > 40 and self.tolerance.mode != "exact":
            return max(printing.rounded(number.value, 6), self.tolerance.decimal(number.value), key=len) + unit
        is_unwieldy = type(number.value) is Approximate or ("/" in exact and number.value.denominator > 9999)
        return f"{exact} ≈ {printing.rounded(number.value, 6)}{unit}" if is_unwieldy else exact + unit

    def brief(self, value: Quantity) -> str:
        number, unit = self._to_show(value)
        exact, decimal = _exact(number), printing.exact_decimal(number.value)
        if decimal and len(decimal.lstrip("-0.")) <= 4 and len(decimal) < 12:
            return decimal + unit
        is_short = len(exact) <= (5 if "/" in exact else 9) and type(number.value) is not Approximate
        return (exact if is_short or self.tolerance.mode == "exact" else self.tolerance.decimal(number.value)) + unit

    def typeset(self, value: Quantity) -> str:
        number, unit = self._to_show(value)
        if not unit and not value.lacks_unit and self.unit and convertible(self.unit):
            unit = f" {as_shown(self.unit)}"
        return f"${self._latex(number)}${escape(unit)}"

    def _latex(self, value: Quantity) -> str:
        exact = value.expr if type(value.value) is Approximate else value.value
        decimal = self.tolerance.decimal(value.value)
        is_unwieldy = len(printing.text(exact)) > (18 if isinstance(exact, tuple) else 40)
        if type(exact) is Approximate or (is_unwieldy and self.tolerance.mode != "exact"):
            return f"\\approx {printing.latex_digits(decimal)}"
        sign = "=" if Fraction(decimal) == value.value else "\\approx"
        is_plain = isinstance(exact, Fraction) and "/" not in printing.text(exact)
        if is_plain or (self.tolerance.mode == "exact" and sign != "="):
            return printing.latex(exact)
        return f"{printing.latex(exact)} {sign} {printing.latex_digits(decimal)}"

    def accepts(self, answer: Quantity, key: Quantity) -> bool:
        if answer.has_unit_fault:
            return False
        accepts = self.tolerance.accepts
        return accepts(answer.value, key.value) or (answer.finer is not None and accepts(answer.finer, key.value))

    def judge(self, answer: Quantity, key: Quantity) -> Judgement:
        if self.accepts(answer, key):
            return RIGHT
        if answer.has_unit_fault:
            return wrong(next(self.faults(answer, key)).message)
        if not self.bounds.allows(answer.value):
            return wrong(f"This cannot be right: the value must be {self.bounds}.")
        if abs(answer.value - key.value) * 20 > abs(key.value):
            return wrong()
        unit = answer.last_place
        may_be_rounded = unit and unit < 1 and key.value % unit and all(map(has_decimals, answer.calculations))
        if may_be_rounded and self.tolerance.mode != "exact":
            return wrong("This is close, but not close enough. If you rounded along the way, keep more digits.")
        return wrong()

    def adopt(self, value: Any) -> Quantity:
        expr = real_from_solver(value, floats=self.tolerance.mode != "exact")
        if type(expr) is Fraction and max(abs(expr.numerator), expr.denominator).bit_length() > 14_000:
            raise CourseError("this number has too many digits to print.")
        if type(expr) is Fraction:
            return Quantity(expr, expr)
        if variables(expr):
            raise CourseError(f'{value} has variables, but the part is a number. Set kind = "formula".')
        return Quantity(evaluate(expr), expr)

    def release(self, value: Quantity) -> Any:
        return to_solver(value.value)

    def fingerprint(self, value: Quantity) -> str:
        return printing.number(value.value) if value.value.denominator == 1 else printing.rounded(value.value, 2)

    def key_fault(self, key: Quantity) -> str:
        if self.bounds.allows(key.value):
            return ""
        return "the key lies outside the part's `range`. Mend the solver, or widen the range."

    def values_in(self, text: str, *, is_maths: bool) -> list[str]:
        return stated_in_maths(text) if is_maths else re.findall(r"-?\d+(?:[./]\d+)?%?", text)

    def spelt(self, value: Quantity, rng: Random) -> str:
        is_decimal = self.tolerance.mode != "exact" and rng.random() < 0.5
        return self.tolerance.decimal(value.value) + self._to_show(value)[1] if is_decimal else self.show(value)

    def slip(self, value: Quantity, rng: Random) -> str:
        exact = Fraction(value.value).limit_denominator(200)
        top, bottom = exact.numerator + rng.choice([-1, 0, 1, 2]), exact.denominator + rng.choice([0, 1, 1, 2, 3])
        wrong_value = Fraction(top, bottom) if exact.denominator < 40 else exact * Fraction(rng.randint(5, 15), 10)
        return self.show(Quantity(wrong_value, wrong_value))


def _as_a_share(number: Quantity) -> Quantity:
    """The percentage that a bare number stands for, if it was meant as a share."""
    return number if number.measure else Quantity(number.value * 100, number.value * 100)


def _exact(value: Quantity) -> str:
    if type(value.value) is not Approximate:
        return printing.number(value.value)
    is_converted = value.measure and value.measure.conversion != Conversion()
    return printing.rounded(value.value, 6) if is_converted else printing.text(value.expr)


def stated_in_maths(latex: str) -> list[str]:
    """A worked solution's formula and, where it has signs that a student could not type, its last member alone."""
    if re.search(r"\\(sum|prod|int)", latex):
        return [latex, re.split(r"=|\\approx", latex)[-1]]
    return [latex]
