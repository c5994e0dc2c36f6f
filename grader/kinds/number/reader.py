"""From working to a number, with what is known of how it was reached."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import partial

from grader.errors import Unreadable, quote
from grader.kinds.base import Reading, V
from grader.kinds.number.calculation import Quantity
from grader.maths import printing
from grader.maths.bounds import Bounds
from grader.reading.rules import PERSON, rule
from grader.reading.steps import is_rough, is_rounding, last_place
from grader.reading.values import Notation, Value
from grader.reading.working import Working, read_working


@rule(takes={"01/06/26": PERSON, "2026-01-06": PERSON}, leaves={"24/6/2": "2"})
def _date(text: str) -> None:
    """A spreadsheet makes a date of 1/6, and what was typed is then lost."""
    if re.fullmatch(r"(?:0\d/\d\d?|\d\d?/0\d)/\d{2,4}|\d\d?/\d\d?/20\d\d|20\d\d-[01]\d-[0-3]\d", text.strip()):
        raise Unreadable(
            f"{quote(text)} looks like a date that a spreadsheet made of the answer. Type the value again."
        )


def read_number(text: str, notation: Notation, bounds: Bounds) -> Reading[Quantity]:
    """Raises Unreadable."""
    if "/" in text or "-" in text:
        _date(text)
    working = read_working(text, notation, bounds.allows)
    *earlier, last = working.chain
    plain = _quantity(last, notation.needs_unit and not notation.question.is_key)
    if plain.has_unit_fault and (notation.question.is_key or not _is_one_amount(last)):
        raise Unreadable(f"The units of {quote(text)} do not come to the right kind. Give one value, with one unit.")
    value = Quantity(
        plain.value,
        last.expr,
        _shown_before_rounding(working.chain) if earlier or len(last.text) >= 15 else None,
        tuple(member.expr for member in earlier),
        tuple(member.text for member in earlier),
        tuple(member.expr for member in working.values),
        last_place(last),
        last.measure,
        plain.lacks_unit,
    )
    # Only the final value needs its unit.
    reading = reading_of(working, value, partial(_quantity, needs_unit=False))
    if notation.is_in_percent and len(working.rivals) == 1:
        reading = reading._replace(remedy="Give it as a percentage, with its % sign.")
    if earlier and is_rough(earlier[-1], last):
        return reading._replace(unrounded=_quantity(earlier[-1], needs_unit=False))
    return reading


def reading_of(working: Working, value: V, convert: Callable[[Value], V]) -> Reading[V]:
    taken = working.chain[-1].with_unit
    if not working.rivals and len(working.values) == 1:
        return Reading(value, taken, working.line)
    false = (step for step in working.steps if step.is_false)
    return Reading(
        value,
        taken,
        working.line,
        tuple(member.with_unit for member in working.values),
        next((step.note for step in working.steps if step.note and not step.is_false), ""),
        tuple((step.note, convert(step.left), convert(step.right)) for step in false),
        tuple(map(convert, working.rivals)),
    )


def _quantity(value: Value, needs_unit: bool) -> Quantity:
    assert value.number is not None
    return Quantity(value.number, value.expr, measure=value.measure, lacks_unit=needs_unit and not value.measure)


def _is_one_amount(value: Value) -> bool:
    """A calculation may have units on only some of its numbers, so its own is no claim."""
    return value.measure is None or not value.measure.is_derived


@rule(takes={"1/12 = 0.08": "0.08", "0.8200000000000001": "0.8200000000000001"}, leaves={"1/4 = 0.25": "1/4"})
def _shown_before_rounding(chain: tuple[Value, ...]) -> Fraction | None:
    """A rounded value counts as what it is shown to be a rounding of, and a float as itself without its noise."""
    finest = last = chain[-1]
    for member in reversed(chain[:-1]):
        if member.measures_something_else or (member.number != finest.number and not is_rounding(member, finest)):
            break
        finest = member
    if finest.number != last.number:
        return finest.number
    has_noise = re.fullmatch(r"\(?-?\d*\.\d*(0{6}|9{6})\d{0,2}\)?", last.text)
    if has_noise and last.number and 15 <= len(re.sub(r"\D", "", last.text).lstrip("0")) <= 17:
        return Fraction(printing.rounded(last.number, 12))
    return None
