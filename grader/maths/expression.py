"""Expressions as trees, and their values: exact where rational, otherwise to 60 digits."""

import math
import operator
from collections.abc import Callable, Mapping
from decimal import Context, Decimal, DivisionByZero, InvalidOperation, Overflow, Underflow, localcontext
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from grader.errors import Unreadable

# A number, a name, or (operation, operand, ...). `add` and `mul` take any number of operands.
Expr: TypeAlias = Fraction | str | tuple[Any, ...]
_Value: TypeAlias = Fraction | Decimal

MAX_EXPONENT = 1000
_MAX_BITS = 8192
_MAX_FACTORIAL = 2000
_CONTEXT = Context(
    prec=60, Emax=MAX_EXPONENT, Emin=-MAX_EXPONENT, traps=[DivisionByZero, InvalidOperation, Overflow, Underflow]
)
_NOISE = Decimal("1e-52")
SLACK = Fraction(1, 10**45)
CONSTANTS = {
    "e": _CONTEXT.exp(1),
    "pi": Decimal("3.14159265358979323846264338327950288419716939937510582097494"),
}


class Approximate(Fraction):
    """An irrational value, right to within `SLACK` of its size."""

    __slots__ = ()


class Undefined(Unreadable):
    """The expression has no real value."""


class TooLarge(Unreadable):
    def __init__(self) -> None:
        super().__init__(f"This number is out of range: sizes from 1e-{MAX_EXPONENT} to 1e{MAX_EXPONENT} can be read.")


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


def _evaluate(expr: Expr, point: Mapping[str, Fraction]) -> _Value:
    if not isinstance(expr, tuple):
        return point[expr] if isinstance(expr, str) else expr
    operation = _OPERATIONS[expr[0]]
    if len(expr) < 3:
        return operation(*(_evaluate(operand, point) for operand in expr[1:]))
    value = _evaluate(expr[1], point)
    for operand in expr[2:]:
        value = operation(value, _evaluate(operand, point))
    return value


def _decimal(value: _Value) -> Decimal:
    return _CONTEXT.divide(value.numerator, value.denominator) if isinstance(value, Fraction) else value


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _bounded(value: Fraction) -> _Value:
    """`value`, if it is in range; to 60 digits if it has grown too long to keep exact."""
    bits = _bits(value)
    if bits < 3 * MAX_EXPONENT:
        return value
    rounded = _decimal(value)
    return value if bits <= _MAX_BITS else rounded


def _arithmetic(
    exact: Callable[[Fraction, Fraction], Fraction], rounded: Callable[[Decimal, Decimal], Decimal]
) -> Callable[[_Value, _Value], _Value]:
    def operation(a: _Value, b: _Value) -> _Value:
        if type(a) is Decimal or type(b) is Decimal:
            return rounded(_decimal(a), _decimal(b))
        return _bounded(exact(a, b))  # type: ignore[arg-type]  # isinstance is slow on Fraction, and this is the hot path

    return operation


def _add_rounded(a: Decimal, b: Decimal) -> Decimal:
    """The sum, or zero where only rounding error is left of it."""
    with localcontext(_CONTEXT):
        total = a + b
        return Decimal(0) if a and abs(total / a) < _NOISE else total


def _whole(value: _Value) -> int | None:
    if isinstance(value, Fraction):
        return value.numerator if value.denominator == 1 else None
    nearest = value.to_integral_value()
    return None if _add_rounded(value, nearest.copy_negate()) else int(nearest)


def _power(base: _Value, exponent: _Value) -> _Value:
    whole = _whole(exponent)
    if base == 0 and exponent < 0:
        raise ZeroDivisionError
    if whole == 0:
        return Fraction(1)
    if whole is not None:
        if isinstance(base, Fraction) and _bits(base) * abs(whole) <= _MAX_BITS:
            return _bounded(base**whole)
        if abs(whole) > 10**15:
            raise TooLarge
        return _CONTEXT.power(_decimal(base), whole)
    if base < 0:
        raise Undefined("This has no real value: it takes a root of a negative number.")
    if exponent == 0.5:
        return _CONTEXT.sqrt(_decimal(base))
    return _CONTEXT.power(_decimal(base), _decimal(exponent))


@lru_cache(maxsize=1024)  # a logarithm takes a hundred times as long as a product, and the same ones recur
def _ln(value: _Value) -> _Value:
    if value <= 0:
        raise Undefined("This has no value: it takes the logarithm of zero or of a negative number.")
    return Fraction(0) if _whole(value) == 1 else _CONTEXT.ln(_decimal(value))


def _count(value: _Value) -> int:
    whole = _whole(value)
    if whole is None or whole < 0:
        raise Undefined("This has no value: factorials and binomial coefficients need whole numbers.")
    if whole > _MAX_FACTORIAL:
        raise TooLarge
    return whole


_divide = _arithmetic(operator.truediv, _CONTEXT.divide)
_OPERATIONS: dict[str, Callable[..., _Value]] = {
    "add": _arithmetic(operator.add, _add_rounded),
    "mul": _arithmetic(operator.mul, _CONTEXT.multiply),
    "div": _divide,
    "pow": _power,
    "neg": lambda a: a.copy_negate() if type(a) is Decimal else -a,
    "abs": lambda a: a.copy_abs() if type(a) is Decimal else abs(a),
    "sqrt": lambda a: _power(a, Fraction(1, 2)),
    "exp": lambda a: _CONTEXT.exp(_decimal(a)),
    "ln": _ln,
    "log": lambda a, base: _divide(_ln(a), _ln(base)),
    "factorial": lambda a: _bounded(Fraction(math.factorial(_count(a)))),
    "binom": lambda n, k: Fraction(math.comb(_count(n), _count(k))),
    "ceil": lambda a: Fraction(math.ceil(a) if (whole := _whole(a)) is None else whole),
    "floor": lambda a: Fraction(math.floor(a) if (whole := _whole(a)) is None else whole),
    "e": lambda: CONSTANTS["e"],
    "pi": lambda: CONSTANTS["pi"],
}
