"""Whether one member of a chain follows from the one before: truly, loosely as people write, or not at all."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from grader.errors import Unreadable, quote
from grader.maths.angles import has_angles, in_degree_mode
from grader.maths.conversion import conversion
from grader.maths.expression import Expr, equal, evaluate
from grader.reading.rules import FALSE_STEP, rule
from grader.reading.values import Notation, Value

_DRIFT = Fraction(1, 100)  # what rounding along the way may add up to
MOST_DRIFT = 5 * _DRIFT  # however short the decimals are
_MAX_BRACKETINGS = 6
_PLAIN = re.compile(r"-?\d+(?:\.(\d+))?")


class Step(NamedTuple):
    left: Value
    right: Value
    is_false: bool = False
    note: str = ""  # on a step that is loose or false


def last_place(value: Value) -> Fraction | None:
    """What one in the last digit of a decimal is worth, in the part's unit."""
    place = _last_place_typed(value.text)
    if place and value.measure and value.measure.conversion:
        return place * value.measure.conversion.scale
    return place


def _last_place_typed(text: str) -> Fraction | None:
    if plain := _PLAIN.fullmatch(text):
        return Fraction(1, 10 ** len(plain[1] or ""))
    text = re.sub(r" ?[*xX] ?10 ?(?:\^|\*\*) ?[({]?(-?\d{1,3})[)}]?", r"e\1", text.replace(",", "."))
    if not (match := re.fullmatch(r"-? ?((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?) ?(%?)", text)):
        return None
    place = Fraction(10) ** int(Decimal(match[1]).as_tuple().exponent)
    return place / 100 if match[2] else place


def is_rounding(left: Value, right: Value) -> bool:
    """Whether `right` is `left` rounded to a figure or more, or cut short after two or more."""
    if left.number is None or right.number is None or (unit := last_place(right)) is None:
        return False
    gap, size = abs(left.number - right.number), abs(left.number)
    is_rounded = 2 * gap <= unit <= size
    is_cut_short = gap < unit and abs(right.number) < size and 10 * unit <= size
    return is_rounded or is_cut_short


def is_rough(left: Value, right: Value) -> bool:
    """Whether `right` is further from `left` than two figures would be, as 0.5 is from 5/11."""
    if left.number is None or right.number is None or left.is_loose or left.measure or right.measure:
        return False
    is_a_count = last_place(right) == 1 and abs(left.number) > 1
    gap = abs(left.number - right.number)
    return not is_a_count and gap > 2 * _drift(left, right) * abs(left.number) and gap < (last_place(right) or 0)


def same(a: Value, b: Value) -> bool:
    if a.number is None or b.number is None:
        return False
    if (a.measure is None) != (b.measure is None) and same(a.digits, b.digits):
        return True
    if a.measure and b.measure and a.measures_something_else != b.measures_something_else:
        return False
    return equal(a.number, b.number) or is_rounding(a, b) or is_rounding(b, a)


def uses(value: Value, number: Fraction, notation: Notation) -> bool:
    """Whether `number` is a part of the calculation, perhaps rounded."""
    size = abs(number)
    for part in map(abs, parts(value.expr, notation)):
        if part == size or (part.denominator > 1 and abs(part - size) <= MOST_DRIFT * size):
            return True
    return False


def parts(expr: Expr, notation: Notation, depth: int = 6) -> Iterator[Fraction]:
    if isinstance(expr, tuple) and depth:
        for operand in expr[1:]:
            try:
                yield evaluate(operand, notation.point)
            except Unreadable:
                continue
            yield from parts(operand, notation, depth - 1)


def step(left: Value, right: Value, notation: Notation) -> Step:
    if left.number is None or right.number is None or left.is_loose:
        return Step(left, right)
    if left.measure or right.measure:
        if _step_with_units(left, right):
            return Step(left, right)
    elif _agree(left, right) or _rounded_to_a_count(left, right):
        return Step(left, right)
    if not (left.measure and right.measure):
        ours, theirs = left.digits, right.digits
        note = _percentage(ours, theirs, notation) or _running_equals_sign(ours, theirs, notation)
        if (
            note := note
            or _degrees_without_their_sign(ours, theirs, notation)
            or _missing_brackets(ours, theirs, notation)
        ):
            return Step(left, right, note=note)
    return Step(left, right, True, f"{quote(left.with_unit)} does not equal {quote(right.with_unit)}.")


@rule(
    takes={"250 cm = 2.5 m": "2.5 m", "0.5 * 5 = 2.5 m": "2.5 m", "2 h = 120 min\nSo it is 2.5 m": "2.5 m"},
    leaves={"2.5 km = 2.5 m": FALSE_STEP},
    part={"unit": "m"},
)
def _step_with_units(left: Value, right: Value) -> bool:
    """A step is true once its units are converted. A calculation may leave some units out."""
    if not (left.measure and right.measure):
        return _agree(left, right) or _agree(left.digits, right.digits) or _rounded_to_a_count(left, right)
    try:
        change = conversion(left.measure.unit, right.measure.unit)
    except Unreadable:
        return True
    if left.measure.conversion and right.measure.conversion and (change or left.measure.conversion.offset):
        if _agree(left, right):
            return True
    if change is None:
        return not left.is_literal
    amount = left.measure.amount
    if any(_agree(left.digits._replace(number=n), right.digits) for n in (change.of(amount), amount * change.scale)):
        return True
    return not left.is_literal and _agree(left.digits, right.digits)


@rule(takes={"283/6 = 48": "48"}, leaves={"283/6 = 49": FALSE_STEP})
def _rounded_to_a_count(left: Value, right: Value) -> bool:
    """A fraction may be rounded up or down to a whole number."""
    assert left.number is not None and right.number is not None
    return abs(left.number - right.number) < 1 and last_place(right) == 1 and left.number.denominator > 1


@rule(takes={"8/9*100 = 88.9%": "0.889"}, leaves={"8/9 = 88.9%": "0.889"})
def _percentage(left: Value, right: Value, notation: Notation) -> str:
    """The two sides may differ by the 100 of a percentage. That gets a note."""
    assert left.number is not None
    if "%" not in left.text + right.text and "100" not in left.text and not notation.is_in_percent:
        return ""
    if any(_agree(left._replace(number=number), right) for number in (left.number * 100, left.number / 100)):
        return f"{quote(left.text)} and {quote(right.text)} differ by the 100 of a percentage: 0.5 = 50%."
    return ""


@rule(takes={"10 sin(30) = 5": "5", "arctan(1) = 45": "45"}, leaves={"10 sin(30) = 6": FALSE_STEP})
def _degrees_without_their_sign(left: Value, right: Value, notation: Notation) -> str:
    """A step may be true with its angles in degrees. That gets a note."""
    if notation.names or not has_angles(left.expr):
        return ""
    try:
        meant = (value._replace(number=evaluate(in_degree_mode(value.expr))) for value in (left, right))
        return f"{quote(left.text)} is in radians unless you write °." if _agree(*meant) else ""
    except Unreadable:
        return ""


@rule(takes={"4+3+3+3 = 13/4": "13/4"}, leaves={"4+3+3+3 = 14/4": FALSE_STEP})
def _running_equals_sign(left: Value, right: Value, notation: Notation) -> str:
    """An equals sign may lead on to the next calculation. That gets a note."""
    assert left.number is not None
    if not uses(right, left.number, notation):
        return ""
    return f"{quote(left.text)} does not equal {quote(right.text)}: start a new line for each new step."


@rule(takes={"1+1/4+8 = 2/12": "1/6"}, leaves={"1+1/4+8 = 3/12": FALSE_STEP})
def _missing_brackets(left: Value, right: Value, notation: Notation) -> str:
    """A step may be true with brackets that the student left out. That gets a note."""
    for value, other in ((left, right), (right, left)):
        for text in _bracketings(value.text):
            meant = notation.value(text).digits
            if meant.number is not None and _agree(meant, other) and not is_rough(meant, other):
                return f"{quote(value.text)} needs brackets: {quote(text, 60)}."
    return ""


def _agree(left: Value, right: Value) -> bool:
    assert left.number is not None and right.number is not None
    gap = abs(left.number - right.number)
    if not gap or (re.search(r"[.,]\d", left.text + right.text) and gap <= _drift(left, right) * abs(left.number)):
        return True
    # The last of two or more figures may be out by one.
    unit = last_place(right) or 0
    return same(left, right) or (gap < unit < 1 and 10 * unit <= abs(right.number))


def _drift(left: Value, right: Value) -> Fraction:
    """A calculation is as rough as the decimals in it, each of which may be a rounding to two figures or more."""
    texts = " ".join(value.text for value in (left, right) if not value.is_literal)
    digits = [int(decimal.replace(".", "")) for decimal in re.findall(r"\d{0,20}\.\d{1,20}", texts)]
    return min(MOST_DRIFT, _DRIFT + sum(Fraction(1, 2 * figures) for figures in digits if figures >= 10))


def _bracketings(text: str) -> Iterator[str]:
    """`1+1/4+8` as a student may have meant it."""
    if len(text) >= 120:
        return
    signs = re.finditer(r"[/^]|\*+", text)
    outside = [sign for sign in signs if text.count("(", 0, sign.start()) == text.count(")", 0, sign.start())]
    for sign in outside[:_MAX_BRACKETINGS]:
        before, after = text[: sign.start()].strip(), text[sign.end() :].strip()
        yield from (f"{before}{sign[0]}({after})", f"({before}){sign[0]}{after}", f"({before}){sign[0]}({after})")
