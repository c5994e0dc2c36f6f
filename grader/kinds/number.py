"""A number."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from grader.errors import CourseError
from grader.kinds.base import RIGHT, Band, Form, Judgement, Reading, Spec, V, wrong
from grader.kinds.bounds import Bounds, Range
from grader.kinds.exact import from_solver, to_solver
from grader.kinds.tolerance import DEFAULT_TOLERANCE, Tolerance
from grader.reading import printing
from grader.reading.claims import Notation, Value
from grader.reading.expression import Approximate, Expr, evaluate, variables
from grader.reading.steps import is_rounding
from grader.reading.working import Working, read_working

_MAX_CARRIED_BITS = 700


class Quantity(NamedTuple):
    value: Fraction
    expr: Expr
    finer: Fraction | None = None  # what the student shows it to be a rounding of, as in `1/12 = 0.08`
    chain: tuple[Expr, ...] = ()  # the members before it
    working: tuple[Expr, ...] = ()  # every value in the student's text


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
class Number(Form[Quantity]):
    noun = "a number"

    tolerance: Tolerance = Form.tolerance
    bounds: Bounds = field(default_factory=Bounds)
    unit: str = ""
    log_base: int | None = None

    def describe(self) -> str:
        unit = f" of {self.unit}" if self.unit else ""
        base = f"; log means base {self.log_base}" if self.log_base else ""
        if self.tolerance.mode == "exact":
            return f"An exact number{unit}{base}."
        return f"A number{unit}: a fraction, or a decimal {self.tolerance}{base}."

    def note(self) -> dict[str, Any]:
        ends = [
            f"{sign}inf" if end is None else printing.rounded(end, 12)
            for end, sign in zip(self.bounds, ("-", ""), strict=True)
        ]
        return {"unit": self.unit, "log_base": self.log_base, "range": self.bounds != Bounds() and ends}

    def quiz_field(self, value: Quantity) -> Band:
        return Band(value.value, self.tolerance.margin(value.value))

    def parse(self, text: str, name: str) -> Reading[Quantity]:
        working = read_working(text, Notation(log_base=self.log_base, unit=self.unit), name, self.bounds.allows)
        *earlier, last = working.chain
        value = Quantity(
            _quantity(last).value,
            last.expr,
            _finer(working.chain),
            tuple(member.expr for member in earlier),
            tuple(member.expr for member in working.values),
        )
        return reading_of(working, value, _quantity)

    def show(self, value: Quantity) -> str:
        if type(value.value) is not Approximate:
            return printing.number(value.value)
        return printing.text(value.expr)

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
        accepts, expected = self.tolerance.accepts, key.value
        if self.accepts(answer, key):
            return RIGHT
        if any(accepts(evaluate(member), expected) for member in answer.chain):
            return wrong(f"Your working is right, but it does not come to {printing.rounded(answer.value, 6)}.")
        if expected and accepts(answer.value / 100, expected):
            return wrong("This is 100 times too large. A percentage needs its % sign.")
        if not self.bounds.allows(answer.value):
            return wrong(f"This cannot be right: the value must be {self.bounds}.")
        if expected and accepts(-answer.value, expected):
            return wrong("The size is right, but not the sign.")
        if abs(answer.value - expected) * 20 <= abs(expected):
            return wrong("This is close, but not close enough. If you rounded along the way, keep more digits.")
        return wrong()

    def adopt(self, value: Any) -> Quantity:
        expr = from_solver(value)
        if type(expr) is Fraction:
            return Quantity(expr, expr)
        if variables(expr):
            raise CourseError(f'{value} has variables, but the part is a number. Set kind = "formula".')
        return Quantity(evaluate(expr), expr)

    def is_precisely(self, answer: Quantity, value: Quantity) -> bool:
        calculations = (e for e in (*answer.chain, answer.expr) if isinstance(e, tuple) and e[::2] != ("div", 100))
        return any(evaluate(expr) == (value.finer or value.value) for expr in calculations)

    def apart(self, a: Quantity, b: Quantity) -> bool:
        return abs(a.value - b.value) > self.tolerance.margin(a.value) + self.tolerance.margin(b.value)

    def release(self, value: Quantity) -> Any:
        return to_solver(value.value)

    def can_carry(self, answer: Quantity, key: Quantity) -> bool:
        value = answer.value
        is_count = self.tolerance.mode == "exact" and key.value.denominator == 1
        small = abs(value) < 10**15 and value.denominator.bit_length() < _MAX_CARRIED_BITS
        return small and self.bounds.allows(value) and not (is_count and value.denominator > 1)

    def fingerprint(self, value: Quantity) -> str:
        return printing.number(value.value) if value.value.denominator == 1 else printing.rounded(value.value, 2)

    def is_rounded(self, answer: Quantity, key: Quantity) -> bool:
        return answer.value != key.value

    def is_degenerate(self, value: Quantity, key: Quantity) -> bool:
        return not self.bounds.allows(value.value) or (value.value != key.value and value.value in (0, *self.bounds))

    def repeats(self, value: Quantity, earlier: object) -> bool:
        return isinstance(earlier, Quantity) and self.tolerance.accepts(earlier.value, value.value)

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
    if finest.number == last.number and re.fullmatch(r"\(?-?\d*\.\d*(0{6}|9{6})\d{0,2}\)?", last.text):
        if 15 <= len(re.sub(r"\D", "", last.text).lstrip("0")) <= 17:
            return Fraction(printing.rounded(_quantity(last).value, 12))
    return None if finest.number == last.number else finest.number


def stated_in_maths(latex: str) -> list[str]:
    """A worked solution's formula and, where it has signs that a student could not type, its last member alone."""
    if re.search(r"\\(sum|prod|int)", latex):
        return [latex, re.split(r"=|\\approx", latex)[-1]]
    return [latex]
