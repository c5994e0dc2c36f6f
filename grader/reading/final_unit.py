"""On a part that converts units, the final value's unit must be whole, and mean one thing."""

import re
from collections.abc import Sequence
from itertools import pairwise

from grader.errors import Unreadable, quote
from grader.maths.conversion import Conversion
from grader.reading.beside.vocabulary import is_listed, stems, stems_in
from grader.reading.english import found, pattern, phrases
from grader.reading.rules import PERSON, rule
from grader.reading.statements import Statement
from grader.reading.steps import is_rounding, same
from grader.reading.values import Measure, Notation, Value

_ENGLISH = ("places", "filler", "harmless", "roughly", "following", "relative", "tails", "copulas", "modals")


def check_unit(final: Statement, everything: Sequence[Statement], notation: Notation) -> None:
    """Raises Unreadable."""
    if final.is_calculated:
        _unit_dropped_at_the_end(*final.chain[-2:])
    if notation.target is None:
        return
    if measure := final.result.measure:
        _unit_read_only_in_part(measure, final.after.removeprefix(measure.unit.text).lstrip(), notation)
        _temperature_or_its_change(measure, notation)
    for before, other in pairwise(everything):
        is_after_the_answer = other.clause.line == final.clause.line and same(before.result, final.result)
        if is_after_the_answer and other.clause.opener == "(":
            _other_amount_in_brackets(final.result, other)


@rule(takes={"100 cm + 150 cm = 250": PERSON}, leaves={"100 cm + 150 cm = 2.5": "5/2"}, part={"unit": "m"})
def _unit_dropped_at_the_end(before: Value, last: Value) -> None:
    """A bare number is in the part's unit, unless it only repeats a value that had another."""
    if last.measure or not before.measure or before.measure.conversion == Conversion():
        return
    is_whole_unit = before.is_literal or before.measure.conversion is not None
    if is_whole_unit and last.number and same(before.digits, last):
        raise Unreadable(
            f"It is not clear whether {quote(last.text)} is in {before.measure.unit.text}. Write its unit."
        )


@rule(
    takes={"1250 J/kgX": PERSON, "1250 J per furlong": PERSON},
    leaves={"1250 J per kick": "1250 J"},
    part={"unit": "J", "ask": "How much work does each kick do?"},
)
def _unit_read_only_in_part(measure: Measure, after: str, notation: Notation) -> None:
    """What follows "per" must be a unit, or a thing that is counted."""
    if not (rest := re.match(r"(/ ?|per )?([^\s,.;]+)", after)):
        return
    is_a_rate, word = bool(rest[1]), rest[2]
    is_known = len(word) > 2 and not stems(word).isdisjoint(stems_in(f"{notation.question.text} {notation.unit}"))
    if measure.conversion is None:  # the next word might have put it right
        is_whole = not is_a_rate and (is_known or is_listed(word, *_ENGLISH))
    elif is_a_rate:
        is_for_any_noun = measure.unit.measures in ("information", "money") or not notation.question.is_known
        is_whole = word.isalpha() and word.islower() and (is_known or is_for_any_noun or word in phrases("rates"))
    else:
        is_whole = True
    if not is_whole:
        raise Unreadable(f"{quote(rest[0])} after {quote(measure.unit.text)} is not known as a unit. Spell it out.")


@rule(
    takes={"293 K": PERSON, "20 K": PERSON},
    leaves={"20 °C": "20 °C"},
    part={"unit": "°C", "ask": "By how much does it rise?"},
)
def _temperature_or_its_change(measure: Measure, notation: Notation) -> None:
    """Where the question speaks of a change, a temperature on another scale can be converted in two ways."""
    if not measure.conversion or not measure.conversion.offset:
        return
    question = notation.question
    asked = f"{question.name.replace('_', ' ')} {question.ask}"
    words = asked if "temperature" in asked.lower() else f"{asked} {question.text}"
    if found(words, "temperature_changes") or re.search(r"[Δ∆]|\\Delta|\bT_?\w* ?[-−] ?T", words):
        raise Unreadable(
            f"In {quote(measure.unit.text)}, a temperature and a change of temperature are converted differently, "
            "so it is not clear which this is."
        )


@rule(
    takes={"2.5 m (2.5 km)": PERSON, "2.5 m (i.e. 25 cm)": PERSON},
    leaves={"2.5 m (8.2 ft)": "2.5 m", "2.5 m (the other is 3 km)": "2.5 m"},
    part={"unit": "m"},
)
def _other_amount_in_brackets(answer: Value, bracket: Statement) -> None:
    """An amount in brackets just after the answer must be the same amount."""
    other = bracket.result
    is_alone = not bracket.after and pattern(r"(?:[=~., ]|<<roughly|conclusions>>)*").fullmatch(bracket.before)
    if not is_alone or not other.measure or other.measures_something_else:  # "20 m/s (4 s)" only adds a fact
        return
    if answer.measures_something_else or not _is_the_same_amount(answer, other):
        raise Unreadable(f"{quote(answer.with_unit)} and {quote(other.with_unit)} are not the same. Give exactly one.")


def _is_the_same_amount(first: Value, second: Value) -> bool:
    assert first.number is not None and second.number is not None
    gap, size = abs(first.number - second.number), abs(first.number)
    is_rounded = is_rounding(first, second) or is_rounding(second, first)
    return gap * 100 <= size or (is_rounded and gap * 20 <= size)
