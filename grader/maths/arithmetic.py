"""Arithmetic that is exact where its result is rational, and otherwise right to 60 digits. All of it is bounded."""

import math
import operator
from collections.abc import Callable
from decimal import Context, Decimal, DivisionByZero, InvalidOperation, Overflow, Underflow, localcontext
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from grader.errors import Unreadable

Real: TypeAlias = Fraction | Decimal

MAX_EXPONENT = 1000
_MAX_BITS = 8192
_MAX_FACTORIAL = 2000
CONTEXT = Context(
    prec=60, Emax=MAX_EXPONENT, Emin=-MAX_EXPONENT, traps=[DivisionByZero, InvalidOperation, Overflow, Underflow]
)
PI = Decimal("3.14159265358979323846264338327950288419716939937510582097494")
_NOISE = Decimal("1e-52")


class Undefined(Unreadable):
    """The expression has no real value."""


class TooLarge(Unreadable):
    def __init__(self) -> None:
        super().__init__(f"This number is out of range: sizes from 1e-{MAX_EXPONENT} to 1e{MAX_EXPONENT} can be read.")


def decimal(value: Real) -> Decimal:
    return CONTEXT.divide(value.numerator, value.denominator) if isinstance(value, Fraction) else value


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _bounded(value: Fraction) -> Real:
    """`value`, if it is in range; to 60 digits if it has grown too long to keep exact."""
    bits = _bits(value)
    if bits < 3 * MAX_EXPONENT:
        return value
    rounded = decimal(value)
    return value if bits <= _MAX_BITS else rounded


def _arithmetic(
    exact: Callable[[Fraction, Fraction], Fraction], rounded: Callable[[Decimal, Decimal], Decimal]
) -> Callable[[Real, Real], Real]:
    def operation(a: Real, b: Real) -> Real:
        if type(a) is Decimal or type(b) is Decimal:
            return rounded(decimal(a), decimal(b))
        return _bounded(exact(a, b))  # type: ignore[arg-type]  # isinstance is slow on Fraction, and this is the hot path

    return operation


def _add_rounded(a: Decimal, b: Decimal) -> Decimal:
    """The sum, or zero where only rounding error is left of it."""
    with localcontext(CONTEXT):
        total = a + b
        return Decimal(0) if a and abs(total / a) < _NOISE else total


def _whole(value: Real) -> int | None:
    if isinstance(value, Fraction):
        return value.numerator if value.denominator == 1 else None
    nearest = value.to_integral_value()
    return None if _add_rounded(value, nearest.copy_negate()) else int(nearest)


def power(base: Real, exponent: Real) -> Real:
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
        return CONTEXT.power(decimal(base), whole)
    if base < 0 and isinstance(exponent, Fraction) and exponent.denominator in (3, 5, 7, 9):  # an odd root is real
        size = power(negate(base), exponent)
        return negate(size) if exponent.numerator % 2 else size
    if base < 0:
        raise Undefined("This has no real value: it takes a root of a negative number.")
    if exponent == 0.5:
        return CONTEXT.sqrt(decimal(base))
    return CONTEXT.power(decimal(base), decimal(exponent))


@lru_cache(maxsize=1024)  # a logarithm takes a hundred times as long as a product, and the same ones recur
def ln(value: Real) -> Real:
    if value <= 0:
        raise Undefined("This has no value: it takes the logarithm of zero or of a negative number.")
    return Fraction(0) if _whole(value) == 1 else CONTEXT.ln(decimal(value))


def _count(value: Real) -> int:
    whole = _whole(value)
    if whole is None or whole < 0:
        raise Undefined("This has no value: factorials and binomial coefficients need whole numbers.")
    if whole > _MAX_FACTORIAL:
        raise TooLarge
    return whole


add = _arithmetic(operator.add, _add_rounded)
multiply = _arithmetic(operator.mul, CONTEXT.multiply)
divide = _arithmetic(operator.truediv, CONTEXT.divide)


def negate(value: Real) -> Real:
    return value.copy_negate() if type(value) is Decimal else -value


def absolute(value: Real) -> Real:
    return value.copy_abs() if isinstance(value, Decimal) else abs(value)


def square_root(value: Real) -> Real:
    return power(value, Fraction(1, 2))


def exp(value: Real) -> Real:
    return CONTEXT.exp(decimal(value))


def log(value: Real, base: Real) -> Real:
    return divide(ln(value), ln(base))


def factorial(value: Real) -> Real:
    return _bounded(Fraction(math.factorial(_count(value))))


def binomial(n: Real, k: Real) -> Real:
    return Fraction(math.comb(_count(n), _count(k)))


def ceiling(value: Real) -> Real:
    whole = _whole(value)
    return Fraction(math.ceil(value) if whole is None else whole)


def floor(value: Real) -> Real:
    whole = _whole(value)
    return Fraction(math.floor(value) if whole is None else whole)
