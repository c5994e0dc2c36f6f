"""Polynomials in one variable, and their real roots to 60 digits."""

import itertools
from collections.abc import Callable
from decimal import Decimal, localcontext
from fractions import Fraction

from grader.maths.arithmetic import CONTEXT, Real, decimal
from grader.maths.expression import Expr, evaluate, variables

Polynomial = list[Fraction]  # by rising power
MOST_DEGREES = 12
_HALVINGS = 400


def whole_power(expr: Expr) -> int | None:
    match expr:
        case ("pow", _, power) if not variables(power) and (value := evaluate(power)).denominator == 1:
            return value.numerator
    return None


def _times(a: Polynomial, b: Polynomial) -> Polynomial:
    if len(a) + len(b) > MOST_DEGREES + 2 or any(each.denominator.bit_length() > 4000 for each in (*a, *b)):
        raise OverflowError
    product = [Fraction(0)] * (len(a) + len(b) - 1)
    for (i, x), (j, y) in itertools.product(enumerate(a), enumerate(b)):
        product[i + j] += x * y
    return product


def _plus(a: Polynomial, b: Polynomial) -> Polynomial:
    """Without a highest term that only rounding has left."""
    pairs = itertools.zip_longest(a, b, fillvalue=Fraction(0))
    total = [x + y if abs(x + y) * 10**50 > abs(x) else Fraction(0) for x, y in pairs]
    while len(total) > 1 and not total[-1]:
        total.pop()
    return total


def as_ratio(expr: Expr, name: str) -> tuple[Polynomial, Polynomial]:
    """Of an expression without atoms. Raises OverflowError."""
    one = [Fraction(1)]
    if not isinstance(expr, tuple) or not variables(expr):
        return [Fraction(0), Fraction(1)] if expr == name else [Fraction(evaluate(expr))], one
    top, bottom = as_ratio(expr[1], name)
    if expr[0] == "neg":
        return [-each for each in top], bottom
    if (power := whole_power(expr)) is not None:
        if abs(power) > MOST_DEGREES:
            raise OverflowError
        others = [(top, bottom) if power > 0 else (bottom, top)] * abs(power)
        top, bottom = one, one
    else:
        others = [as_ratio(operand, name) for operand in expr[2:]]
        others = [(below, above) for above, below in others] if expr[0] == "div" else others
    for above, below in others:
        if expr[0] == "add" and below == bottom:
            top = _plus(top, above)
        elif expr[0] == "add":
            top, bottom = _plus(_times(top, below), _times(above, bottom)), _times(bottom, below)
        else:
            top, bottom = _times(top, above), _times(bottom, below)
    return _plus(top, []), bottom


def real_roots(polynomial: Polynomial) -> list[Real]:
    """With those of its derivative, between which it rises or falls, and among which is every multiple root."""
    if len(polynomial) < 3:
        return [-polynomial[0] / polynomial[1]] if polynomial[1:] else []
    turning = real_roots([power * each for power, each in enumerate(polynomial)][1:])
    far = decimal(1 + max(abs(each / polynomial[-1]) for each in polynomial))
    coefficients = list(map(decimal, reversed(polynomial)))

    def value(at: Decimal) -> Decimal:
        total = Decimal(0)
        for each in coefficients:
            total = total * at + each
        return total

    with localcontext(CONTEXT):
        ends = sorted([-2 * far, *map(decimal, turning), 2 * far])
        changes = [(low, high) for low, high in itertools.pairwise(ends) if value(low) * value(high) < 0]
        return [*turning, *(change_of_sign(value, low, high) for low, high in changes)]


def change_of_sign(function: Callable[[Decimal], Real], low: Decimal, high: Decimal) -> Real:
    """Where the sign changes, as a simple fraction if it is one."""
    with localcontext(CONTEXT):
        is_rising = function(low) < 0
        for _ in range(_HALVINGS):
            middle = Decimal(0) if low < 0 < high else (low + high) / 2
            if middle in (low, high) or not (value := function(middle)):
                break
            low, high = (middle, high) if (value < 0) == is_rising else (low, middle)
    simple = Fraction(middle).limit_denominator(10**12)
    return simple if abs(simple - Fraction(middle)) * 10**40 <= abs(simple) else middle
