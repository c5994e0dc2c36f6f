"""Whether one member of a chain follows from the one before: truly, loosely as people write, or not at all."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from grader.errors import Unreadable, quote
from grader.maths.expression import Expr, equal, evaluate
from grader.reading.claims import Notation, Value

_DRIFT = Fraction(1, 100)  # what rounding along the way may add up to
_MAX_BRACKETINGS = 6
_PLAIN = re.compile(r"-?\d+(?:\.(\d+))?")


class Step(NamedTuple):
    left: Value
    right: Value
    is_false: bool = False
    note: str = ""  # on a step that is loose or false


def last_place(value: Value) -> Fraction | None:
    """What one in the last digit of a decimal is worth."""
    if plain := _PLAIN.fullmatch(value.text):
        return Fraction(1, 10 ** len(plain[1] or ""))
    text = re.sub(r" ?[*xX] ?10 ?(?:\^|\*\*) ?[({]?(-?\d{1,3})[)}]?", r"e\1", value.text.replace(",", "."))
    if not (match := re.fullmatch(r"-? ?((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?) ?(%?)", text)):
        return None
    return Fraction(10) ** int(Decimal(match[1]).as_tuple().exponent) / (100 if match[2] else 1)


def is_rounding(left: Value, right: Value) -> bool:
    """Whether `right` is `left` rounded to a figure or more, or cut short after two or more."""
    if left.number is None or right.number is None or (unit := last_place(right)) is None:
        return False
    gap, size = abs(left.number - right.number), abs(left.number)
    return (2 * gap <= unit and unit <= size) or (gap < unit and abs(right.number) < size and 10 * unit <= size)


def same(a: Value, b: Value) -> bool:
    if a.number is None or b.number is None:
        return False
    return equal(a.number, b.number) or is_rounding(a, b) or is_rounding(b, a)


def uses(value: Value, number: Fraction, notation: Notation) -> bool:
    """Whether `number` is a part of the calculation, perhaps rounded."""
    return any(
        abs(part) == abs(number) or (part.denominator > 1 and abs(abs(part) - abs(number)) <= 5 * _DRIFT * abs(number))
        for part in parts(value.expr, notation)
    )


def parts(expr: Expr, notation: Notation, depth: int = 6) -> Iterator[Fraction]:
    if isinstance(expr, tuple) and depth:
        for operand in expr[1:]:
            try:
                yield evaluate(operand, notation.point)
            except Unreadable:
                continue
            yield from parts(operand, notation, depth - 1)


def step(left: Value, right: Value, notation: Notation) -> Step:
    if left.number is None or right.number is None or left.is_loose or _agree(left, right):
        return Step(left, right)
    a, b = quote(left.text), quote(right.text)
    if abs(left.number - right.number) < 1 and last_place(right) == 1 and left.number.denominator > 1:
        return Step(left, right)  # rounded up or down to a count
    if any(_agree(left._replace(number=left.number * scale), right) for scale in (100, Fraction(1, 100))):
        if "%" in left.text + right.text or "100" in left.text:
            return Step(left, right, note=f"{a} and {b} differ by the 100 of a percentage: 0.5 = 50%.")
    if uses(right, left.number, notation):
        return Step(left, right, note=f"{a} does not equal {b}: start a new line for each new step.")
    for value, other in ((left, right), (right, left)):
        for text in _bracketings(value.text):
            if (meant := notation.value(text)).number is not None and _agree(meant, other):
                return Step(left, right, note=f"{quote(value.text)} needs brackets: {quote(text, 60)}.")
    return Step(left, right, True, f"{a} does not equal {b}.")


def _agree(left: Value, right: Value) -> bool:
    assert left.number is not None and right.number is not None
    gap = abs(left.number - right.number)
    if re.search(r"[.,]\d", left.text + right.text) and gap <= _drift(left, right) * abs(left.number):
        return True
    return same(left, right) or (gap < (last_place(right) or 0) < 1 and bool(right.number))


def _drift(left: Value, right: Value) -> Fraction:
    """A calculation is as rough as the decimals in it, each of which may be a rounding to two figures or more."""
    texts = " ".join(value.text for value in (left, right) if not value.is_literal)
    digits = [int(decimal.replace(".", "")) for decimal in re.findall(r"\d{0,20}\.\d{1,20}", texts)]
    return min(5 * _DRIFT, _DRIFT + sum(Fraction(1, 2 * figures) for figures in digits if figures >= 10))


def _bracketings(text: str) -> Iterator[str]:
    """`1+1/4+8` as a student may have meant it."""
    signs = [
        m for m in re.finditer(r"[/^]|\*+", text) if text.count("(", 0, m.start()) == text.count(")", 0, m.start())
    ]
    for sign in signs[:_MAX_BRACKETINGS] if len(text) < 120 else ():
        before, after = text[: sign.start()].strip(), text[sign.end() :].strip()
        yield from (f"{before}{sign[0]}({after})", f"({before}){sign[0]}{after}", f"({before}){sign[0]}({after})")
