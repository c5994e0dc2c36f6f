"""A number."""

from fractions import Fraction
from typing import Any, NamedTuple

from grader.errors import CourseError, Unreadable
from grader.kinds.base import RIGHT, Check, Form, Judgement, Kind, wrong
from grader.kinds.exact import from_solver, to_solver
from grader.reading import printing
from grader.reading.chain import read_chain
from grader.reading.expression import Approximate, Expr, evaluate, variables
from grader.reading.spelling import clean

_MAX_CARRIED_BITS = 700


class Quantity(NamedTuple):
    """The last member of a chain, and the values of those before it."""

    value: Fraction
    expr: Expr
    earlier: tuple[Fraction, ...] = ()


class Number(Kind[Quantity]):
    def describe(self, form: Form) -> str:
        unit = f" of {form.unit}" if form.unit else ""
        base = f"; log means base {form.log_base}" if form.log_base else ""
        if form.tolerance.mode == "exact":
            return f"An exact number{unit}{base}."
        return f"A number{unit}: a fraction, or a decimal {form.tolerance}{base}."

    def read(self, text: str, form: Form) -> Quantity:
        members = read_chain(clean(text), (), form.log_base, form.unit)
        values = [evaluate(expr) for _, expr in members]
        return Quantity(values[-1], members[-1][1], tuple(values[:-1]))

    def show(self, value: Quantity) -> str:
        if type(value.value) is not Approximate:
            return printing.number(value.value)
        return printing.text(value.expr)

    def typeset(self, value: Quantity, form: Form) -> str:
        exact = value.expr if type(value.value) is Approximate else value.value
        decimal = form.tolerance.decimal(value.value)
        is_unwieldy = len(printing.text(exact)) > (18 if isinstance(exact, tuple) else 40)
        if type(exact) is Approximate or (is_unwieldy and form.tolerance.mode != "exact"):
            return f"$\\approx {printing.latex_digits(decimal)}$"
        sign = "=" if Fraction(decimal) == value.value else "\\approx"
        is_plain = isinstance(exact, Fraction) and "/" not in printing.text(exact)
        if is_plain or (form.tolerance.mode == "exact" and sign != "="):
            return f"${printing.latex(exact)}$"
        return f"${printing.latex(exact)} {sign} {printing.latex_digits(decimal)}$"

    def accepts(self, answer: Quantity, key: Quantity, form: Form) -> bool:
        accepts = form.tolerance.accepts
        return accepts(answer.value, key.value) and all(accepts(value, key.value) for value in answer.earlier)

    def judge(self, answer: Quantity, key: Quantity, form: Form) -> Judgement:
        accepts, expected = form.tolerance.accepts, key.value
        right = [accepts(value, expected) for value in (*answer.earlier, answer.value)]
        if all(right):
            return RIGHT
        if any(right):
            values = (*answer.earlier, answer.value)
            if right[-1] and all(abs(value - answer.value) * 30 <= abs(answer.value) for value in values):
                raise Unreadable(
                    "The last value is right, but a step before it is off, perhaps by rounding. Give just the value."
                )
            off = printing.rounded(values[right.index(False)])
            return wrong(f"Each step of a chain must be right, and the one that comes to {off} is not.")
        if expected and accepts(answer.value / 100, expected):
            return wrong("This is 100 times too large. A percentage needs its % sign.")
        if not form.allows(answer.value):
            return wrong(f"This cannot be right: the value must be {_bounds(form)}.")
        if expected and accepts(-answer.value, expected):
            return wrong("The size is right, but not the sign.")
        if abs(answer.value - expected) * 20 <= abs(expected):
            return wrong("This is close, but not close enough. If you rounded along the way, keep more digits.")
        return wrong()

    def meets(self, answer: Quantity, check: Check, form: Form) -> Judgement:
        if not all(form.tolerance.accepts(answer.value, value) for value in answer.earlier):
            return wrong("The steps of the chain are not equal to each other.")
        return super().meets(answer, check, form)

    def adopt(self, value: Any, form: Form) -> Quantity:
        expr = from_solver(value)
        if type(expr) is Fraction:
            return Quantity(expr, expr)
        if variables(expr):
            raise CourseError(f'{value} has variables, but the part is a number. Set kind = "formula".')
        return Quantity(evaluate(expr), expr)

    def apart(self, a: Quantity, b: Quantity, form: Form) -> bool:
        return abs(a.value - b.value) > form.tolerance.margin(a.value) + form.tolerance.margin(b.value)

    def release(self, value: Quantity) -> Any:
        return to_solver(value.value)

    def possible(self, answer: Quantity, key: Quantity, form: Form) -> bool:
        value = answer.value
        is_count = form.tolerance.mode == "exact" and key.value.denominator == 1
        small = abs(value) < 10**15 and value.denominator.bit_length() < _MAX_CARRIED_BITS
        return small and form.allows(value) and not (is_count and value.denominator > 1)

    def fingerprint(self, value: Quantity) -> str:
        return printing.number(value.value) if value.value.denominator == 1 else printing.rounded(value.value, 2)


def _bounds(form: Form) -> str:
    low, high = (None if bound is None else printing.number(bound) for bound in form.bounds)
    return f"at least {low}" if high is None else f"at most {high}" if low is None else f"between {low} and {high}"


NUMBER = Number()
