"""Steps of a proof, to pick and put in order."""

import re
from fractions import Fraction
from functools import cache
from typing import Any

from grader.errors import Unreadable
from grader.kinds.base import RIGHT, Form, Judgement, Kind
from grader.reading import words

Order = tuple[str, ...]


class Proof(Kind[Order]):
    def describe(self, form: Form) -> str:
        return "The letters of the steps that you use, in order, with commas between."

    def read(self, text: str, form: Form) -> Order:
        body = re.sub(r"(?i)^(proof|order|answer|steps?)\s*[:=]", "", " ".join(words.lines(text)))
        typed = [
            word for word in words.split(re.sub(r"[>.\-]|\b\d+[.)]", " ", body)) if word not in ("then", "step", "and")
        ]
        if len(typed) == 1 and typed[0].isalpha() and body.isupper():
            typed = list(typed[0])
        order = tuple(words.pick(word, form.names, "steps").upper() for word in typed)
        if not order:
            raise Unreadable("There are no steps here. List their letters in order, like C, A, B.")
        if repeated := [label for label in order if order.count(label) > 1]:
            raise Unreadable(f"Step {repeated[0]} is listed twice. List each step once.")
        return order

    def show(self, value: Order) -> str:
        return ", ".join(value)

    def judge(self, answer: Order, key: Order, form: Form) -> Judgement:
        """Each step that must be added or struck out to reach a valid proof costs one step's share."""
        edits = len(answer) + len(key) - 2 * _most_kept(answer, form)
        if not edits:
            return RIGHT
        return Judgement(max(Fraction(0), 1 - Fraction(edits, len(key))), _complaint(answer, len(key), form))

    def adopt(self, value: Any, form: Form) -> Order:
        return tuple(value)


def _most_kept(answer: Order, form: Form) -> int:
    """The longest subsequence of `answer` that some valid order contains. `needs` is transitive."""
    true = [label for label in answer if not form.steps[label].refute]

    @cache
    def best(at: int, too_late: frozenset[str]) -> int:
        if at == len(true):
            return 0
        without = best(at + 1, too_late)
        if true[at] in too_late:
            return without
        return max(without, 1 + best(at + 1, (too_late | form.steps[true[at]].needs).intersection(true[at + 1 :])))

    return best(0, frozenset())


def _complaint(answer: Order, length: int, form: Form) -> str:
    complaints = []
    for at, label in enumerate(answer):
        if not form.steps[label].refute and (unmet := form.steps[label].needs - set(answer[:at])):
            later = sorted(unmet & set(answer))
            cause = f"step {later[0]} must come before it" if later else "it rests on a step that you left out"
            complaints.append((at, f"Step {label} does not follow yet: {cause}."))
            break
    for at, label in enumerate(answer):
        if refute := form.steps[label].refute:
            complaints.append((at, f"Step {label} is false. {refute()}"))
            break
    missing = length - len(answer)
    unfinished = f"Each step follows, but the proof is not finished: it needs {missing} more."
    return " ".join(text for _, text in sorted(complaints)) or unfinished
