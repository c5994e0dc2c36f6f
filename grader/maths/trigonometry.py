"""Circular and hyperbolic functions, right to 60 digits. mpmath is loaded only when one is used."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from grader.maths import arithmetic
from grader.maths.arithmetic import CONTEXT, PI, Real, TooLarge, Undefined, decimal

Unary = Callable[[Real], Real]
_ONE = Fraction(1)
_LARGEST_ANGLE, _LARGEST_EXPONENT = 10**6, 2000
_NOISE = Decimal("1e-52")


@cache
def precise() -> Any:
    """A context of mpmath's that no solver shares."""
    import mpmath

    context = mpmath.mp.clone()
    context.dps = 70
    return context


def as_decimal(value: Any) -> Decimal:
    return CONTEXT.create_decimal(precise().nstr(value, 65))


@lru_cache(maxsize=2048)
def _value(name: str, value: Real) -> Decimal:
    result = getattr(precise(), name)(precise().mpf(str(decimal(value))))
    if result.imag or not precise().isfinite(result):
        raise Undefined("This has no real value: an inverse function is given a number that is outside its range.")
    return as_decimal(result)


def _circular(name: str) -> Unary:
    def function(angle: Real) -> Real:
        if not -_LARGEST_ANGLE < angle < _LARGEST_ANGLE:
            raise Undefined("This angle is too large to work with. Take whole turns off it.")
        result = _value(name, angle)
        is_only_noise = result.copy_abs() < _NOISE and not -1 < angle < 1  # as of sin(pi), since pi is rounded
        return Fraction(0) if is_only_noise else result

    return function


def _hyperbolic(name: str) -> Unary:
    def function(value: Real) -> Real:
        if not -_LARGEST_EXPONENT < value < _LARGEST_EXPONENT:
            raise TooLarge
        return _value(name, value)

    return function


def _inverse(name: str) -> Unary:
    return lambda value: _value(name, _without_noise(value))


def _without_noise(value: Real) -> Real:
    """So that what should be 1 is not just outside the range."""
    return next((Fraction(end) for end in (1, -1) if not arithmetic.add(value, Fraction(-end))), value)


def over(top: Unary | None, bottom: Unary) -> Unary:
    return lambda value: arithmetic.divide(top(value) if top else _ONE, bottom(value))


def of_reciprocal(function: Unary) -> Unary:
    return lambda value: function(arithmetic.divide(_ONE, value))


sin, cos = _circular("sin"), _circular("cos")
sinh, cosh = _hyperbolic("sinh"), _hyperbolic("cosh")
arcsin, arccos, arctan = _inverse("asin"), _inverse("acos"), _inverse("atan")
arsinh, arcosh, artanh = _inverse("asinh"), _inverse("acosh"), _inverse("atanh")


def tanh(value: Real) -> Real:
    return _value("tanh", max(min(value, Fraction(100)), Fraction(-100)))


def sigmoid(value: Real) -> Real:
    return arithmetic.divide(_ONE, arithmetic.add(_ONE, arithmetic.exp(arithmetic.negate(value))))


def radians(degrees: Real) -> Real:
    return arithmetic.divide(arithmetic.multiply(degrees, PI), Fraction(180))
