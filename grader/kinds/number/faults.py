"""What can go wrong with a number at its last step, as far as that shows in the answer and the key alone."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from grader.errors import quote
from grader.kinds.diagnosis import Evidence, Fault
from grader.kinds.number.calculation import Quantity, in_decimals, is_calculation, value_of
from grader.kinds.number.evidence import comes_to, final_calculations, with_one_sign_changed
from grader.markup import escape
from grader.maths import printing
from grader.maths.bounds import Bounds
from grader.maths.expression import evaluate
from grader.maths.tolerance import Tolerance

_ROUGHLY = 0.03  # two figures, as a logarithm
_THREE_FIGURES = Tolerance.parse("3sf")


def number_faults(
    answer: Quantity,
    right: Fraction,
    tolerance: Tolerance,
    bounds: Bounds,
    evidence_for: Callable[[Fraction], Evidence],
) -> Iterator[Fault]:
    def is_(value: Fraction, needs: Evidence) -> bool:
        return evidence_for(value) >= needs

    typed, unit = answer.value, answer.last_place
    if bounds.high == 1 and right and tolerance.accepts(typed / 100, right):
        yield Fault("percent_sign", "This is 100 times too large. A percentage needs its % sign.", is_habit=True)
    for member, text in zip(reversed(answer.chain), reversed(answer.texts), strict=True):
        if is_calculation(member) and tolerance.accepts(evaluate(member), right) and comes_to(answer, member, right):
            step = escape(quote(text, 80))
            message = f"Your working is right as far as {step}, but that does not come to {printing.rounded(typed, 6)}."
            yield Fault("arithmetic", message, is_arithmetic=True)
    if term := _term_with_wrong_sign(answer, right, tolerance):
        yield Fault("term_sign", "One term of your working has the wrong sign.", f"It is {escape(quote(term, 60))}.")
    if unit and not answer.chain and _has_digits_swapped(typed, right, unit):
        yield Fault("digits_swapped", "Two of the digits have changed places.")
    if not right or not typed or not _is_related(typed, right):
        return
    if is_(-right, Evidence.THIN):
        yield Fault("sign", "The size is right, but not the sign.")
    if bounds == Bounds(Fraction(0), Fraction(1)) and is_(1 - right, Evidence.EXACT):
        yield Fault("complement", "This is the share of the opposite cases.", "Take it from 1.")
    if is_(1 / right, Evidence.THIN if not bounds.allows(typed) else Evidence.STRONG):
        yield Fault("inverse", "The division is upside down.")
    for power in (2, 1, -1, -2, 3, -3) if typed != 1 else ():
        if is_(right * Fraction(10) ** power, Evidence.EXACT if abs(typed) * 1000 > 1 else Evidence.THIN):
            detail = f"It is {10 ** abs(power)} times too {'large' if power > 0 else 'small'}."
            if power == 2:
                detail += " A percentage needs its % sign."
            yield Fault("power_of_ten", "The digits are right, but the decimal point is in the wrong place.", detail)


def _term_with_wrong_sign(answer: Quantity, right: Fraction, tolerance: Tolerance) -> str:
    """The 2.4 of `3.6 + 2.4 + 0.5`, where 1.7 is right. If another term would do as well, neither is named."""
    for calculation in final_calculations(answer):
        changes = list(with_one_sign_changed(calculation))
        if any(value_of(term) == right for term, _ in changes):
            continue  # `1/2 + 1` adds something to a right 1/2
        terms = set()
        for term, changed in changes:
            value = value_of(changed)
            fits = value is not None and tolerance.accepts(value, right) and _THREE_FIGURES.accepts(value, right)
            if fits and comes_to(answer, changed, right):
                terms.add(in_decimals(term))
        if len(terms) == 1:
            return terms.pop()
    return ""


def _is_related(typed: Fraction, right: Fraction) -> bool:
    """Roughly, in floats, whether any of those faults can fit. Nearly always none does."""
    a, b = (math.log10(abs(value.numerator)) - math.log10(value.denominator) for value in (typed, right))
    is_shifted = abs(a - b - round(a - b)) < _ROUGHLY and (round(a - b) != 0 or (typed < 0) != (right < 0))
    return is_shifted or abs(a + b) < _ROUGHLY or (max(a, b) < 0 and abs(10**a + 10**b - 1) < _ROUGHLY)


def _has_digits_swapped(typed: Fraction, key: Fraction, last_place: Fraction) -> bool:
    """Whether `typed` is `key` to as many places, with two neighbours among three or more figures exchanged."""
    ours, theirs = (str(round(value / last_place)) for value in (typed, key))
    swaps = (ours[:at] + ours[at + 1] + ours[at] + ours[at + 2 :] for at in range(len(ours) - 1))
    return len(ours.lstrip("-")) >= 3 and ours != theirs and theirs in swaps
