"""The functions that an answer may use. The grammar, the reader, the printer and the solvers all go by this table."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from grader.maths import arithmetic
from grader.maths import trigonometry as trig
from grader.maths.arithmetic import Real


class Function(NamedTuple):
    value: Callable[..., Real]
    sympy: str  # its name there, if it has one
    latex: str  # with #1 and #2 for its arguments, or ## for them all
    arguments: int = 1  # or SEVERAL
    synonyms: tuple[str, ...] = ()
    inverse: str = ""


def _named(name: str, value: Callable[..., Real], *synonyms: str, sympy: str = "", inverse: str = "") -> Function:
    return Function(value, sympy or name, rf"\operatorname{{{name}}}\left(#1\right)", 1, synonyms, inverse)


SEVERAL = 0
CIRCULAR = {
    "sin": _named("sin", trig.sin, inverse="arcsin"),
    "cos": _named("cos", trig.cos, inverse="arccos"),
    "tan": _named("tan", trig.over(trig.sin, trig.cos), "tg", inverse="arctan"),
    "sec": _named("sec", trig.over(None, trig.cos), inverse="arcsec"),
    "csc": _named("csc", trig.over(None, trig.sin), "cosec", inverse="arccsc"),
    "cot": _named("cot", trig.over(trig.cos, trig.sin), "cotan", inverse="arccot"),
}
ARCS = {
    "arcsin": _named("arcsin", trig.arcsin, "asin", sympy="asin"),
    "arccos": _named("arccos", trig.arccos, "acos", sympy="acos"),
    "arctan": _named("arctan", trig.arctan, "atan", "arctg", sympy="atan"),
    "arcsec": _named("arcsec", trig.of_reciprocal(trig.arccos), "asec", sympy="asec"),
    "arccsc": _named("arccsc", trig.of_reciprocal(trig.arcsin), "acsc", "arccosec", sympy="acsc"),
    "arccot": _named("arccot", trig.of_reciprocal(trig.arctan), "acot", sympy="acot"),
}
HYPERBOLIC = {
    "sinh": _named("sinh", trig.sinh, inverse="arsinh"),
    "cosh": _named("cosh", trig.cosh, inverse="arcosh"),
    "tanh": _named("tanh", trig.tanh, inverse="artanh"),
    "sech": _named("sech", trig.over(None, trig.cosh), inverse="arsech"),
    "csch": _named("csch", trig.over(None, trig.sinh), "cosech", inverse="arcsch"),
    "coth": _named("coth", trig.over(None, trig.tanh), inverse="arcoth"),
    "arsinh": _named("arsinh", trig.arsinh, "asinh", "arcsinh", sympy="asinh"),
    "arcosh": _named("arcosh", trig.arcosh, "acosh", "arccosh", sympy="acosh"),
    "artanh": _named("artanh", trig.artanh, "atanh", "arctanh", sympy="atanh"),
    "arsech": _named("arsech", trig.of_reciprocal(trig.arcosh), "asech", "arcsech", sympy="asech"),
    "arcsch": _named("arcsch", trig.of_reciprocal(trig.arsinh), "acsch", "arccsch", sympy="acsch"),
    "arcoth": _named("arcoth", trig.of_reciprocal(trig.artanh), "acoth", "arccoth", sympy="acoth"),
}


FUNCTIONS = {
    "ln": Function(arithmetic.ln, "log", r"\ln\left(#1\right)", synonyms=("log_e",)),
    # The second argument is the base. The grammar also takes log_2, and gives a plain log the part's base.
    "log": Function(arithmetic.log, "log", r"\log_{#2}\left(#1\right)", 2),
    "exp": Function(arithmetic.exp, "exp", r"\exp\left(#1\right)"),
    "sqrt": Function(arithmetic.square_root, "sqrt", r"\sqrt{#1}"),
    "abs": Function(arithmetic.absolute, "Abs", r"\left|#1\right|"),
    "binom": Function(arithmetic.binomial, "binomial", r"\binom{#1}{#2}", 2, ("comb", "choose", "ncr")),
    "ceil": Function(arithmetic.ceiling, "ceiling", r"\lceil #1 \rceil"),
    "floor": Function(arithmetic.floor, "floor", r"\lfloor #1 \rfloor"),
    **CIRCULAR,
    **ARCS,
    **HYPERBOLIC,
    "sigmoid": Function(trig.sigmoid, "", r"\operatorname{sigmoid}\left(#1\right)", synonyms=("expit",)),
    "relu": Function(lambda value: max(value, Fraction(0)), "", r"\operatorname{relu}\left(#1\right)"),
    "min": Function(min, "Min", r"\min\left(##\right)", SEVERAL),
    "max": Function(max, "Max", r"\max\left(##\right)", SEVERAL),
    "radians": Function(trig.radians, "", r"#1^{\circ}", synonyms=("deg2rad",)),  # of so many degrees
}
NEED_BRACKETS = ("min", "max", "radians")  # without, they are English
SYNONYMS = {synonym: name for name, function in FUNCTIONS.items() for synonym in function.synonyms}
ANY_FUNCTION = "|".join(sorted(FUNCTIONS, key=len, reverse=True))  # for a regular expression


def is_function(word: str) -> bool:
    """Whether the grammar takes `word` for one, as it does `ln`, `log_2` and `root_3`."""
    return word in FUNCTIONS or bool(re.fullmatch(r"(log|root)_\d+", word))
