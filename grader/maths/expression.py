"""Expressions as trees, and their values: exact where rational, otherwise to 60 digits."""

from collections.abc import Callable, Iterator, Mapping
from decimal import Overflow, Underflow
from fractions import Fraction
from typing import Any, TypeAlias

from grader.maths import arithmetic
from grader.maths.arithmetic import Real, TooLarge, Undefined
from grader.maths.functions import FUNCTIONS

# A number, a name, or (operation, operand, ...). `add` and `mul` take any number of operands.
Expr: TypeAlias = Fraction | str | tuple[Any, ...]

SLACK = Fraction(1, 10**45)
CONSTANTS = {"e": arithmetic.CONTEXT.exp(1), "pi": arithmetic.PI}
IMAGINARY = ("i", "j")  # constants too, but only below a "complex" at the top of a tree
DIVIDES_BY_ZERO = "This has no value: it divides by zero. Check the denominators."
_SLANT = Fraction(7_182_818_284, 10**10 + 19)


def _not_real() -> Real:
    raise Undefined("This has no real value.")


OPERATIONS: dict[str, Callable[..., Real]] = {
    "add": arithmetic.add,
    "mul": arithmetic.multiply,
    "div": arithmetic.divide,
    "pow": arithmetic.power,
    "neg": arithmetic.negate,
    "factorial": arithmetic.factorial,
    "e": lambda: CONSTANTS["e"],
    "pi": lambda: CONSTANTS["pi"],
    **dict.fromkeys([*IMAGINARY, "complex"], _not_real),
    **{name: function.value for name, function in FUNCTIONS.items()},
}


class Approximate(Fraction):
    """An irrational value, right to within `SLACK` of its size."""

    __slots__ = ()


def evaluate(expr: Expr, point: Mapping[str, Real] | None = None) -> Fraction:
    """The value of `expr`, with its variables as in `point`.

    A complex value is given as one real number, which differs whenever either of its parts does.
    """
    if isinstance(expr, Fraction):
        return expr
    try:
        if is_complex(expr):
            from grader.maths.complex_numbers import parts_of

            real, imaginary = parts_of(expr, point or {})
            return Approximate(real + _SLANT * imaginary) if imaginary else real
        return settled(_evaluate(expr, point or {}))
    except (Overflow, Underflow):
        raise TooLarge from None
    except ArithmeticError:
        raise Undefined(DIVIDES_BY_ZERO) from None


def is_complex(expr: Expr) -> bool:
    return type(expr) is tuple and expr[0] == "complex"


def settled(value: Real) -> Fraction:
    """log2(1024) is 10, not 9.999…: the difference would move a band of significant figures."""
    if isinstance(value, Fraction):
        return value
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


def subtrees(expr: Expr) -> Iterator[tuple[Any, ...]]:
    """`expr` and every operation in it."""
    if isinstance(expr, tuple):
        yield expr
        for operand in expr[1:]:
            yield from subtrees(operand)


def replaced(expr: Expr, old: Expr, new: Expr) -> Expr:
    if expr == old:
        return new
    return (expr[0], *(replaced(operand, old, new) for operand in expr[1:])) if isinstance(expr, tuple) else expr


def terms_of(expr: Expr) -> list[Expr]:
    """Each with its sign."""
    match expr:
        case ("add", *terms):
            return [inner for term in terms for inner in terms_of(term)]
    return [expr]


def minus(left: Expr, right: Expr) -> Expr:
    return ("add", left, ("neg", right))


def _evaluate(expr: Expr, point: Mapping[str, Real]) -> Real:
    if not isinstance(expr, tuple):
        return point[expr] if isinstance(expr, str) else expr
    operation = OPERATIONS[expr[0]]
    if len(expr) < 3:
        return operation(*(_evaluate(operand, point) for operand in expr[1:]))
    value = _evaluate(expr[1], point)
    for operand in expr[2:]:
        value = operation(value, _evaluate(operand, point))
    return value
