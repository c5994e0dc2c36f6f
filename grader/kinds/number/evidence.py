"""What a student's calculation says for or against a value that it may have been meant to give."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import zip_longest

from grader.kinds.number.calculation import Quantity, pieces, value_of, with_piece
from grader.maths import printing
from grader.maths.expression import Expr

_NOISE = Fraction(1, 10**9)  # a solver's float is right to this share of its size
_BASES = {"2": math.log(2), "10": math.log(10)}


def is_near(a: Fraction | None, b: Fraction | None) -> bool:
    """Whether two members of a chain are one value, but for rounding."""
    return a is not None and b is not None and abs(a - b) * 10 <= abs(b)


def final_calculations(answer: Quantity) -> list[Expr]:
    """Those that give the final value. In `3 + 4 = 7/10 = 0.7` that is only `7/10`."""
    return [expr for expr in answer.calculations if is_near(value_of(expr), answer.value)]


def comes_to(answer: Quantity, calculation: Expr, value: Fraction) -> bool:
    """Whether `calculation` is `value`, if its decimals are roundings. `2.819/5.574` may be 0.5058, but not 0.5088."""
    result = value_of(calculation)
    return result is not None and abs(result - value) <= _leeway(calculation, answer.texts) + abs(value) * _NOISE


@lru_cache(maxsize=64)  # one answer is tried against many causes
def _leeway(calculation: Expr, texts: tuple[str, ...]) -> Fraction:
    """How far the result moves when each decimal moves as far as its rounding allows."""
    result, leeway = value_of(calculation), Fraction(0)
    for path, number in pieces(calculation):
        if isinstance(number, Fraction) and (error := _rounding_error(number, texts)):
            moved = value_of(with_piece(calculation, path, number + error))
            if moved is not None and result is not None:
                leeway += abs(moved - result)
    return leeway


def _rounding_error(number: Fraction, texts: tuple[str, ...]) -> Fraction:
    """`3` and `0.5` are exact. `0.50` may be rounded, and `0.503` may also be cut short."""
    typed = re.findall(r"(?<![\d.])\d{0,20}\.\d{1,20}", " ".join(texts))
    spellings = [text for text in typed if Fraction(text) == number]
    digits = max(spellings, key=len, default=printing.exact_decimal(number) or "")
    whole, _, places = digits.partition(".")
    figures = len((whole + places).lstrip("0"))
    if not places or figures < 2:
        return Fraction(0)
    unit = Fraction(1, 10 ** len(places))
    return unit / 2 if figures == 2 else unit


def has_other_logarithms(answer: Quantity, value: Expr) -> bool:
    """Whether the working takes logarithms, and none to a base that `value` has.

    `ln(5) = 1.61` shows base e. `log(5) = 0.699` shows nothing, since it was not worked out as it is read.
    """
    used: set[str] = set()
    for expr, following in zip_longest(answer.working, answer.working[1:]):
        if bases := _bases(expr):
            if following is None or is_near(value_of(expr), value_of(following)):
                used |= bases
    needed = _bases(value)
    return bool(used and needed) and used.isdisjoint(needed)


def _bases(expr: Expr) -> set[str]:
    match expr:
        case ("pow" | "exp", *_):  # 2^log2(x) is exp(ln(x))
            return set()
        case ("log", _, base):
            return {printing.text(base)}
        case ("ln", _):
            return {"e"}
        case ("div", top, bottom):
            return set(_changes_of_base(bottom)) or _bases(top) | _bases(bottom)
        case (str(), *operands):
            return {base for operand in operands for base in _bases(operand)}
    return set()


def _changes_of_base(divisor: Expr) -> Iterator[str]:
    """Dividing by ln 2, or by 0.693, makes a logarithm one to base 2."""
    factors = divisor[1:] if isinstance(divisor, tuple) and divisor[0] == "mul" else [divisor]
    for size in filter(None, map(value_of, factors)):
        yield from (base for base, natural in _BASES.items() if abs(size / Fraction(natural) - 1) * 500 < 1)


def is_plain_fraction(expr: Expr) -> bool:
    """Whether it is in its lowest terms, and so says no more than its value does."""
    match expr:
        case ("neg", inner):
            return is_plain_fraction(inner)
        case ("div", ("neg", top), bottom):
            return is_plain_fraction(("div", top, bottom))
        case ("div", Fraction() as top, Fraction() as bottom):
            return bool(bottom) and (top / bottom).numerator == top and bottom.denominator == 1
    return False


def is_mended(answer: Quantity, slipped: Fraction, true: Fraction, right: Fraction) -> bool:
    """Whether the working comes to `right`, with `true` where it has `slipped`."""
    for calculation in final_calculations(answer):
        for result in map(value_of, _mended(calculation, slipped, true)):
            if result is not None and abs(result - right) <= abs(right) * _NOISE:
                return True
    return False


def _mended(calculation: Expr, slipped: Fraction, true: Fraction) -> Iterator[Expr]:
    places = [path for path, piece in pieces(calculation) if path and value_of(piece) == slipped]
    everywhere = calculation
    for path in reversed(places):  # the innermost first
        yield with_piece(calculation, path, true)
        everywhere = with_piece(everywhere, path, true)
    yield everywhere
    match calculation:
        case ("div", Fraction() as top, Fraction() as bottom):
            # Either side may be a sum with the number in it: `2/12` for (1 + 1)/(4 + 8).
            change = true - slipped
            yield ("div", top + change, bottom)
            yield ("div", top, bottom + change)
            yield ("div", top + change, bottom + change)


def with_one_sign_changed(calculation: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Each term of each sum in it, with the calculation in which that term has the other sign."""
    found = dict(pieces(calculation))
    for path, term in found.items():
        if path and isinstance(around := found[path[:-1]], tuple) and around[0] == "add":
            yield term, with_piece(calculation, path, ("neg", term))
