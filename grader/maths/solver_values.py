"""Between solvers' sympy values and the engine's trees. sympy is imported only when a solver is at work."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial
from numbers import Rational, Real
from typing import Any

from grader.errors import CourseError
from grader.maths.expression import IMAGINARY, Approximate, Expr, subtrees
from grader.maths.functions import FUNCTIONS
from grader.maths.spelling import canonical_name

# sympy's log is always the natural one.
_FROM_SYMPY = {function.sympy: name for name, function in FUNCTIONS.items() if function.sympy}
_FROM_SYMPY |= {"log": "ln", "factorial": "factorial"}


def is_truth(value: Any) -> bool:
    """Whether `value` is true or false, as Python or sympy says it."""
    return type(value).__name__ in ("bool", "bool_", "BooleanTrue", "BooleanFalse")


def is_float(value: Any) -> bool:
    """Python's, NumPy's or sympy's."""
    return getattr(value, "is_Float", False) or (isinstance(value, Real) and not isinstance(value, Rational))


def from_solver(value: Any, *, floats: bool = False) -> Expr:
    """With `floats`, one is taken without the noise in its last digits."""
    if getattr(value, "is_Rational", False):
        return Fraction(value.p, value.q)
    if isinstance(value, complex):
        return ("add", from_solver(value.real, floats=floats), ("mul", from_solver(value.imag, floats=floats), ("i",)))
    if isinstance(value, Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    if is_float(value):
        if not math.isfinite(value):
            raise CourseError(f"{value} is not a number that students can type. Check for a division by 0.")
        if not floats:
            raise CourseError(f"{value} is a float, which is not exact. Use sympy's Rational, as in Rational(7, 10).")
        return Approximate(f"{float(value):.12g}")
    inner = partial(from_solver, floats=floats)
    name = type(value).__name__
    if not hasattr(value, "free_symbols") or not hasattr(value, "evalf"):
        raise CourseError(
            f"{value!r} is a {name}, not a number or a formula. Give a sympy value, or set the part's `kind`."
        )
    if value.is_Symbol:
        return canonical_name(value.name)
    if name in ("Pi", "Exp1"):
        return ("pi",) if name == "Pi" else ("e",)
    if name == "ImaginaryUnit":
        return ("i",)
    if name in ("ComplexInfinity", "NaN", "Infinity", "NegativeInfinity"):
        raise CourseError(f"{value} is not a number that students can type. Check for a division by 0.")
    if getattr(value, "is_Relational", False) or name in ("And", "Or"):
        raise CourseError(f'{value} is not a number or a formula. Set kind = "equation".')
    if value.is_Add:
        return ("add", *map(inner, _in_order(value)))
    if value.is_Mul or value.is_Pow:
        return _product(value.args if value.is_Mul else (value,), inner)
    if name in _FROM_SYMPY:
        return (_FROM_SYMPY[name], *map(inner, value.args))
    if value.free_symbols or not value.is_real:
        remedy = "Work it out, with .doit()" if hasattr(value, "variables") else "Write it with the manual's functions"
        raise CourseError(f"{value} has sympy's {name}, which students cannot type. {remedy}.")
    for argument in value.args:
        inner(argument)  # may refuse a float inside
    return Approximate(str(value.evalf(60)))


def _in_order(total: Any) -> list[Any]:
    """A polynomial's terms by falling power. Otherwise what is added comes first, as in 1 - p."""
    terms = total.as_ordered_terms() if total.free_symbols else list(total.args)
    if total.free_symbols and terms[2:]:
        return list(terms)
    return sorted(terms, key=lambda term: term.as_coeff_Mul(rational=True)[0].p < 0)


def real_from_solver(value: Any, *, floats: bool = False) -> Expr:
    if ("i",) in subtrees(expr := from_solver(value, floats=floats)):
        raise CourseError(f'{value} is not real. Look for a root or a logarithm of a negative, or set imaginary = "i".')
    return expr


def _product(factors: tuple[Any, ...], inner: Callable[[Any], Expr]) -> Expr:
    """A product as a person writes it: one sign, one numerator, one denominator."""
    top: list[Expr] = []
    bottom: list[Expr] = []
    negative = False
    for factor in factors:
        if factor.is_Rational:
            negative ^= factor.p < 0
            if abs(factor.p) != 1:
                top.append(Fraction(abs(factor.p)))
            if factor.q != 1:
                bottom.append(Fraction(factor.q))
        elif factor.is_Pow:
            base, exponent = map(inner, factor.args)
            side = top
            if isinstance(exponent, Fraction) and exponent < 0:
                side, exponent = bottom, -exponent
            side.append(_power(base, exponent))
        else:
            top.append(inner(factor))
    tree = ("div", _multiplied(top), _multiplied(bottom)) if bottom else _multiplied(top)
    return ("neg", tree) if negative else tree


def _power(base: Expr, exponent: Expr) -> Expr:
    if exponent == 1:
        return base
    return ("sqrt", base) if exponent == Fraction(1, 2) else ("pow", base, exponent)


def _multiplied(factors: list[Expr]) -> Expr:
    if not factors:
        return Fraction(1)
    return factors[0] if len(factors) == 1 else ("mul", *factors)


@lru_cache(maxsize=4096)  # every run of a solver asks for the same few counts
def to_solver(expr: Expr | int) -> Any:
    """The sympy value of `expr`, built from its constructors: no text is involved."""
    import sympy

    if isinstance(expr, int | Fraction):
        return sympy.Rational(expr.numerator, expr.denominator)
    if isinstance(expr, str):
        return sympy.Symbol(expr)
    if expr[0] in FUNCTIONS and FUNCTIONS[expr[0]].sympy:
        return getattr(sympy, FUNCTIONS[expr[0]].sympy)(*map(to_solver, expr[1:]))
    constructors = {
        "add": sympy.Add,
        "mul": sympy.Mul,
        "div": lambda a, b: a / b,
        "pow": sympy.Pow,
        "neg": lambda a: -a,
        "factorial": sympy.factorial,
        "e": lambda: sympy.E,
        "pi": lambda: sympy.pi,
        "sigmoid": lambda a: 1 / (1 + sympy.exp(-a)),
        "relu": lambda a: sympy.Max(0, a),
        "radians": sympy.rad,
        "complex": lambda a: a,
        **dict.fromkeys(IMAGINARY, lambda: sympy.I),
    }
    return constructors[expr[0]](*map(to_solver, expr[1:]))
