"""What an unexplained answer may have in common with those of other variants, so that a class can name its cause."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import permutations
from typing import Any

from grader.courses.question import Question
from grader.kinds.diagnosis import diagnosis
from grader.maths import printing

_CLOSE = 0.005
_FACTORS = [Fraction(top, bottom) for top, bottom in ((2, 1), (3, 1), (4, 1), (1, 2), (1, 3), (1, 4))]


def traits_of(question: Question, name: str, answers: Mapping[str, Any]) -> tuple[str, ...]:
    """Each in Markdown, to follow "The answer is"."""
    if name not in answers:
        return ()
    form, key = question.form(name), question.key(name)
    traits = [f"`{' '.join(form.show(answers[name]).replace('`', '').split())[:60]}`, whatever the data"]
    ours, theirs = diagnosis(form).size(answers[name]), None if key.entry.check else diagnosis(form).size(key.value)
    if ours and theirs is not None and abs(ours) < 10**100 and diagnosis(form).evidence_for(answers[name], ours):
        formulas, size = _formulas(question, name, answers, float(theirs)), float(ours)
        traits += [text for text, value in formulas if math.isclose(value, size, rel_tol=_CLOSE)]
    return tuple(traits[:12])


def _formulas(question: Question, name: str, answers: Mapping[str, Any], key: float) -> Iterator[tuple[str, float]]:
    yield from ((f"{printing.number(factor)} times the key", key * factor) for factor in _FACTORS)
    yield from (("the key plus 1", key + 1), ("the key minus 1", key - 1))
    yield from (("the square of the key", key * key), ("the square root of the key", math.sqrt(abs(key))))
    numbers = {quantity: float(value) for quantity, value in question.single_quantities.items()}
    for other, answer in answers.items():
        if other != name and (size := diagnosis(question.form(other)).size(answer)) and abs(size) < 10**100:
            numbers.setdefault(other, float(size))
    yield from ((f"`{a}`", x) for a, x in numbers.items())
    for (a, x), (b, y) in permutations(numbers.items(), 2):
        if a < b:
            yield from ((f"`{a} + {b}`", x + y), (f"`{a} * {b}`", x * y))
        if y > 0 and x >= 0:
            yield from ((f"`{a} - {b}`", x - y), (f"`{a} / {b}`", x / y), (f"`{a} / ({a} + {b})`", x / (x + y)))
