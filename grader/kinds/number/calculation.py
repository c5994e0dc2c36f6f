"""A number with the calculation behind it, and the numbers in that."""

import itertools
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from grader.errors import Unreadable
from grader.maths import printing
from grader.maths.expression import Expr, evaluate
from grader.reading.values import Measure

_MAX_READINGS = 16
_MAX_FIGURES = 8
_MAX_PIECES = 200

Path = tuple[int, ...]  # to a piece of an expression: which operand, at each level


class Quantity(NamedTuple):
    value: Fraction
    expr: Expr
    finer: Fraction | None = None  # what the student shows it to be a rounding of, as in `1/12 = 0.08`
    chain: tuple[Expr, ...] = ()  # the members before it
    texts: tuple[str, ...] = ()  # those, as they were typed
    working: tuple[Expr, ...] = ()  # every value in the student's text
    last_place: Fraction | None = None  # what one in the last digit is worth, if it was typed as a decimal
    measure: Measure | None = None  # the amount and the unit, if one was typed
    lacks_unit: bool = False  # the part requires one

    @property
    def has_unit_fault(self) -> bool:
        """If so, `value` is only the digits that were typed."""
        return self.lacks_unit or (self.measure is not None and self.measure.conversion is None)

    @property
    def calculations(self) -> list[Expr]:
        return list(filter(is_calculation, (*self.chain, self.expr)))


def is_calculation(expr: Expr) -> bool:
    """Whether it is more than a decimal, with its sign, its percent sign or its power of ten."""
    match expr:
        case ("neg", inner):
            return is_calculation(inner)
        case ("div", Fraction(), 100) | ("mul", Fraction() | ("neg", Fraction()), ("pow", 10, _)):
            return False
    return isinstance(expr, tuple)


def literals(expr: Expr) -> Iterator[Fraction]:
    if isinstance(expr, Fraction):
        yield expr
    elif isinstance(expr, tuple):
        for operand in expr[1:]:
            yield from literals(operand)


def value_of(expr: Expr) -> Fraction | None:
    try:
        return evaluate(expr)
    except Unreadable:
        return None


def pieces(expr: Expr) -> list[tuple[Path, Expr]]:
    """`expr` and what it is made of, from the top down. A very long one is cut short, to bound the work."""
    found: list[tuple[Path, Expr]] = [((), expr)]
    for path, piece in itertools.islice(found, _MAX_PIECES):
        if isinstance(piece, tuple):
            found.extend(((*path, at), piece[at]) for at in range(1, len(piece)))
    return found[:_MAX_PIECES]


def with_piece(expr: Expr, path: Path, piece: Expr) -> Expr:
    if not path:
        return piece
    assert isinstance(expr, tuple)
    at = path[0]
    return (*expr[:at], with_piece(expr[at], path[1:], piece), *expr[at + 1 :])


def in_decimals(expr: Expr) -> str:
    """As a student types it: `0.6*4`, not `3/5*4`."""
    decimals = {number: printing.exact_decimal(number) or printing.number(number) for number in literals(expr)}
    return printing.text(_replaced(expr, decimals))


def has_decimals(expr: Expr) -> bool:
    return any(number.denominator > 1 for number in literals(expr))


def unrounded(expr: Expr, known: Collection[Fraction]) -> Iterator[Fraction]:
    """The values of `expr` with some of its decimals replaced by `known` numbers that round to them."""
    decimals = dict.fromkeys(number for number in literals(expr) if number.denominator > 1)
    options = [[*(abs(value) for value in known if _rounds_to(abs(value), number)), number] for number in decimals]
    for choice in itertools.islice(itertools.product(*map(dict.fromkeys, options)), _MAX_READINGS):
        try:
            yield evaluate(_replaced(expr, dict(zip(decimals, choice, strict=True))))
        except Unreadable:
            continue


def _rounds_to(value: Fraction, decimal: Fraction) -> bool:
    if abs(value - decimal) * 20 > decimal:
        return False
    return any(Fraction(printing.rounded(value, figures)) == decimal for figures in range(2, _MAX_FIGURES))


def _replaced(expr: Expr, numbers: Mapping[Fraction, Expr]) -> Expr:
    if isinstance(expr, tuple):
        return (expr[0], *(_replaced(operand, numbers) for operand in expr[1:]))
    return numbers.get(expr, expr) if isinstance(expr, Fraction) else expr
