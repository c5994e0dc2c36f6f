"""Expressions as trees, and their values: exact where rational, otherwise to 60 digits."""

from collections.abc import Callable, Mapping
from decimal import Decimal, Overflow, Underflow
from fractions import Fraction
from typing import Any, TypeAlias

from grader.maths import arithmetic
from grader.maths.arithmetic import Real, TooLarge, Undefined
from grader.maths.functions import FUNCTIONS

# A number, a name, or (operation, operand, ...). `add` and `mul` take any number of operands.
Expr: TypeAlias = Fraction | str | tuple[Any, ...]

SLACK = Fraction(1, 10**45)
CONSTANTS = {
    "e": arithmetic.CONTEXT.exp(1),
    "pi": Decimal("3.14159265358979323846264338327950288419716939937510582097494"),
}
_OPERATIONS: dict[str, Callable[..., Real]] = {
    "add": arithmetic.add,
    "mul": arithmetic.multiply,
    "div": arithmetic.divide,
    "pow": arithmetic.power,
    "neg": arithmetic.negate,
    "factorial": arithmetic.factorial,
    "e": lambda: CONSTANTS["e"],
    "pi": lambda: CONSTANTS["pi"],
    **{name: function.value for name, function in FUNCTIONS.items()},
}


class Approximate(Fraction):
    """An irrational value, right to within `SLACK` of its size."""

    __slots__ = ()


def evaluate(expr: Expr, point: Mapping[str, Fraction] | None = None) -> Fraction:
    """The value of `expr`, with its variables as in `point`."""
    if isinstance(expr, Fraction):
        return expr
    try:
        value = _evaluate(expr, point or {})
    except (Overflow, Underflow):
        raise TooLarge from None
    except ArithmeticError:
        raise Undefined("This has no value: it divides by zero. Check the denominators.") from None
    if isinstance(value, Fraction):
        return value
    # log2(1024) is 10, not 9.999…: the difference would move a band of significant figures.
    full = Fraction(value)
    simple = full.limit_denominator(10**15)
    return simple if abs(simple - full) <= abs(full) * SLACK and abs(full) < 10**15 else Approximate(full)


def equal(a: Fraction, b: Fraction) -> bool:
    inexact = type(a) is Approximate or type(b) is Approximate
    return a == b or (inexact and abs(a - b) <= abs(b) * SLACK)


def variables(expr: Expr) -> set[str]:
    if isinstance(expr, tuple):
        return {name for operand in expr[1:] for name in variables(operand)}
    return {expr} if isinstance(expr, str) else set()


def substitute(expr: Expr, name: str, value: Expr) -> Expr:
    if isinstance(expr, tuple):
        return (expr[0], *(substitute(operand, name, value) for operand in expr[1:]))
    return value if isinstance(expr, str) and expr == name else expr


def _evaluate(expr: Expr, point: Mapping[str, Fraction]) -> Real:
    if not isinstance(expr, tuple):
        return point[expr] if isinstance(expr, str) else expr
    operation = _OPERATIONS[expr[0]]
    if len(expr) < 3:
        return operation(*(_evaluate(operand, point) for operand in expr[1:]))
    value = _evaluate(expr[1], point)
    for operand in expr[2:]:
        value = operation(value, _evaluate(operand, point))
    return value
