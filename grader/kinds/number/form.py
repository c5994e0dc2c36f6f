"""A number."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import Annotated, Any

from msgspec import Meta

from grader.errors import CourseError
from grader.kinds.base import RIGHT, Form, Judgement, Prompt, Reading, Spec, V, wrong
from grader.kinds.number.calculation import Quantity, has_decimals
from grader.kinds.number.carrying import NumberCarrying
from grader.kinds.number.diagnosis import NumberDiagnosis
from grader.kinds.quiz_fields import Band, QuizExport
from grader.kinds.simulation import Simulation
from grader.kinds.verifying import Verifying
from grader.maths import printing
from grader.maths.bounds import Bounds, Range
from grader.maths.expression import Approximate, evaluate, variables
from grader.maths.solver_values import from_solver, to_solver
from grader.maths.tolerance import DEFAULT_TOLERANCE, Tolerance
from grader.reading.question_words import QuestionWords
from grader.reading.steps import is_rounding, last_place
from grader.reading.values import Notation, Value
from grader.reading.working import Working, read_working


class Measured(Spec, frozen=True):
    """The keys of every kind that is made of numbers."""

    tolerance: str = DEFAULT_TOLERANCE
    range: Range | None = None
    log_base: Annotated[int, Meta(ge=2)] | None = None

    def check(self) -> None:
        Tolerance.parse(self.tolerance)

    def number(self, unit: str = "") -> "Number":
        return Number(Tolerance.parse(self.tolerance), Bounds.of(self.range), unit, self.log_base)


class NumberSpec(Measured, frozen=True):
    unit: str = ""

    def form(self) -> "Number":
        return self.number(self.unit)


@dataclass(frozen=True)
class Number(NumberDiagnosis, NumberCarrying, QuizExport[Quantity], Verifying[Quantity], Simulation[Quantity]):
    noun = "a number"

    tolerance: Tolerance = Form.tolerance
    bounds: Bounds = field(default_factory=Bounds)
    unit: str = ""
    log_base: int | None = None

    def prompt(self) -> Prompt:
        unit = f" of {self.unit}" if self.unit else ""
        base = f"; log means base {self.log_base}" if self.log_base else ""
        if self.tolerance.mode == "exact":
            how = f"An exact number{unit}{base}."
        else:
            how = f"A number{unit}: a fraction, or a decimal {self.tolerance}{base}."
        return Prompt(how, note={"unit": self.unit, "log_base": self.log_base, "range": self.bounds.as_range()})

    def quiz_field(self, value: Quantity) -> Band:
        return Band(value.value, self.tolerance.margin(value.value))

    def parse(self, text: str, question: QuestionWords) -> Reading[Quantity]:
        notation = Notation(log_base=self.log_base, unit=self.unit, question=question)
        working = read_working(text, notation, self.bounds.allows)
        *earlier, last = working.chain
        value = Quantity(
            _quantity(last).value,
            last.expr,
            _finer(working.chain),
            tuple(member.expr for member in earlier),
            tuple(member.text for member in earlier),
            tuple(member.expr for member in working.values),
            last_place(last),
        )
        return reading_of(working, value, _quantity)

    def show(self, value: Quantity) -> str:
        if type(value.value) is not Approximate:
            return printing.number(value.value)
        return printing.text(value.expr)

    def as_key(self, value: Quantity) -> str:
        shown = self.show(value)
        is_unwieldy = type(value.value) is Approximate or ("/" in shown and value.value.denominator > 9999)
        return f"{shown} ≈ {printing.rounded(value.value, 6)}" if is_unwieldy else shown

    def brief(self, value: Quantity) -> str:
        shown = self.show(value)
        if (decimal := printing.exact_decimal(value.value)) and len(decimal.lstrip("-0.")) <= 4 and len(decimal) < 12:
            return decimal
        is_short = len(shown) <= (5 if "/" in shown else 9) and type(value.value) is not Approximate
        return shown if is_short or self.tolerance.mode == "exact" else self.tolerance.decimal(value.value)

    def typeset(self, value: Quantity) -> str:
        exact = value.expr if type(value.value) is Approximate else value.value
        decimal = self.tolerance.decimal(value.value)
        is_unwieldy = len(printing.text(exact)) > (18 if isinstance(exact, tuple) else 40)
        if type(exact) is Approximate or (is_unwieldy and self.tolerance.mode != "exact"):
            return f"$\\approx {printing.latex_digits(decimal)}$"
        sign = "=" if Fraction(decimal) == value.value else "\\approx"
        is_plain = isinstance(exact, Fraction) and "/" not in printing.text(exact)
        if is_plain or (self.tolerance.mode == "exact" and sign != "="):
            return f"${printing.latex(exact)}$"
        return f"${printing.latex(exact)} {sign} {printing.latex_digits(decimal)}$"

    def accepts(self, answer: Quantity, key: Quantity) -> bool:
        accepts = self.tolerance.accepts
        return accepts(answer.value, key.value) or (answer.finer is not None and accepts(answer.finer, key.value))

    def judge(self, answer: Quantity, key: Quantity) -> Judgement:
        if self.accepts(answer, key):
            return RIGHT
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
        expr = from_solver(value, floats=self.tolerance.mode != "exact")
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
        return self.tolerance.decimal(value.value) if is_decimal else self.show(value)

    def slip(self, value: Quantity, rng: Random) -> str:
        exact = Fraction(value.value).limit_denominator(200)
        top, bottom = exact.numerator + rng.choice([-1, 0, 1, 2]), exact.denominator + rng.choice([0, 1, 1, 2, 3])
        if exact.denominator < 40:
            return printing.number(Fraction(top, bottom))
        return printing.number(exact * Fraction(rng.randint(5, 15), 10))


def reading_of(working: Working, value: V, convert: Callable[[Value], V]) -> Reading[V]:
    if not working.rivals and len(working.values) == 1:
        return Reading(value, working.chain[-1].text, working.line)
    false = (step for step in working.steps if step.is_false)
    return Reading(
        value,
        working.chain[-1].text,
        working.line,
        tuple(member.text for member in working.values),
        next((step.note for step in working.steps if step.note and not step.is_false), ""),
        tuple((step.note, convert(step.left), convert(step.right)) for step in false),
        tuple(map(convert, working.rivals)),
    )


def _quantity(value: Value) -> Quantity:
    assert value.number is not None
    return Quantity(value.number, value.expr)


def _finer(chain: tuple[Value, ...]) -> Fraction | None:
    """The earliest member of which all the rest are roundings; or a float without the noise in its last digits."""
    finest = last = chain[-1]
    for member in reversed(chain[:-1]):
        if member.number != finest.number and not is_rounding(member, finest):
            break
        finest = member
    if finest is last and len(last.text) < 15:
        return None
    if finest.number == last.number and re.fullmatch(r"\(?-?\d*\.\d*(0{6}|9{6})\d{0,2}\)?", last.text):
        if 15 <= len(re.sub(r"\D", "", last.text).lstrip("0")) <= 17:
            return Fraction(printing.rounded(_quantity(last).value, 12))
    return None if finest.number == last.number else finest.number


def stated_in_maths(latex: str) -> list[str]:
    """A worked solution's formula and, where it has signs that a student could not type, its last member alone."""
    if re.search(r"\\(sum|prod|int)", latex):
        return [latex, re.split(r"=|\\approx", latex)[-1]]
    return [latex]
