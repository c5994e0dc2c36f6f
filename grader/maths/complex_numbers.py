"""Complex values of expressions: exact where they are rational, and otherwise right to 60 digits."""

from collections.abc import Mapping
from decimal import Overflow, Underflow
from fractions import Fraction
from functools import reduce
from typing import Any

from grader.maths import trigonometry
from grader.maths.arithmetic import Real, TooLarge, Undefined, add, decimal, divide, multiply, negate
from grader.maths.expression import DIVIDES_BY_ZERO, IMAGINARY, OPERATIONS, Expr, settled, substitute
from grader.maths.functions import FUNCTIONS

Pair = tuple[Real, Real]
_ZERO, _ONE = Fraction(0), Fraction(1)
_LARGEST_ARGUMENT, _LARGEST_EXACT_POWER = 2000, 64
_ONLY_REAL = ("factorial", "binom", "ceil", "floor", "min", "max", "sigmoid", "radians")


def as_complex(expr: Expr, letters: tuple[str, ...]) -> Expr:
    """With those letters as the imaginary unit, and roots of negative numbers allowed."""
    for letter in letters:
        expr = substitute(expr, letter, (letters[0],))
    return ("complex", expr)


def parts_of(expr: Expr, point: Mapping[str, Real]) -> tuple[Fraction, Fraction]:
    """The real and the imaginary one. Raises Unreadable."""
    try:
        real, imaginary = _value(expr, point)
    except (Overflow, Underflow):
        raise TooLarge from None
    except ArithmeticError:
        raise Undefined(DIVIDES_BY_ZERO) from None
    return settled(real), settled(imaginary)


def _value(expr: Expr, point: Mapping[str, Real]) -> Pair:
    if not isinstance(expr, tuple):
        return point[expr] if isinstance(expr, str) else expr, _ZERO
    name, operands = expr[0], [_value(operand, point) for operand in expr[1:]]
    if name in IMAGINARY:
        return _ZERO, _ONE
    if name in _ARITHMETIC:
        return reduce(_ARITHMETIC[name], operands)
    if name == "neg":
        return negate(operands[0][0]), negate(operands[0][1])
    if not any(imaginary for _, imaginary in operands):
        reals = [real for real, _ in operands]
        try:
            return reduce(OPERATIONS[name], reals) if reals[1:] else OPERATIONS[name](*reals), _ZERO
        except Undefined:
            if name in _ONLY_REAL:
                raise
    return _function(name, operands)


def _product(a: Pair, b: Pair) -> Pair:
    real = add(multiply(a[0], b[0]), negate(multiply(a[1], b[1])))
    return real, add(multiply(a[0], b[1]), multiply(a[1], b[0]))


def _quotient(a: Pair, b: Pair) -> Pair:
    conjugate = b[0], negate(b[1])
    (real, imaginary), (size, _) = _product(a, conjugate), _product(b, conjugate)
    return divide(real, size), divide(imaginary, size)


_ARITHMETIC = {
    "complex": _product,  # of its one operand
    "add": lambda a, b: (add(a[0], b[0]), add(a[1], b[1])),
    "mul": _product,
    "div": _quotient,
}


def _function(name: str, operands: list[Pair]) -> Pair:
    """On its principal branch."""
    context = trigonometry.precise()
    if name in _ONLY_REAL:
        raise Undefined(f"This has no value: {name} takes only real numbers.")
    if name == "pow" and not operands[1][1] and (power := settled(operands[1][0])).denominator == 1:
        if abs(power) <= _LARGEST_EXACT_POWER:
            factors: list[Pair] = [(_ONE, _ZERO), *[operands[0]] * abs(int(power))]
            whole = reduce(_product, factors)
            return whole if power >= 0 else _quotient((_ONE, _ZERO), whole)
    numbers = [context.mpc(str(decimal(real)), str(decimal(imaginary))) for real, imaginary in operands]
    if name == "pow":
        name, numbers = "exp", [numbers[1] * _finite(context.log(numbers[0]))]
    if name not in ("abs", "sqrt", "ln", "log") and abs(numbers[0]) > _LARGEST_ARGUMENT:
        raise TooLarge
    result = context.mpc(_finite(abs(*numbers) if name == "abs" else getattr(context, FUNCTIONS[name].sympy)(*numbers)))
    real, imaginary = (
        trigonometry.as_decimal(part) if abs(part) * 10**50 > abs(result) else _ZERO  # as in e^(i pi)
        for part in (result.real, result.imag)
    )
    return real, imaginary


def _finite(value: Any) -> Any:
    if not trigonometry.precise().isfinite(value):
        raise Undefined("This has no value: it takes the logarithm of zero, or the like.")
    return value
