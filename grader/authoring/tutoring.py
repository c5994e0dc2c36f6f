"""How well an exercise tutors: which slips it explains, and what it gives for nothing."""

import re
from collections.abc import Iterator
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from grader.authoring.checks import Sample
from grader.courses.question import Question
from grader.courses.work import Slip
from grader.errors import GraderError
from grader.kinds.carrying import carrying
from grader.kinds.simulation import slipped, spelt
from grader.kinds.status import Status
from grader.marking.result import available, total
from grader.part_id import PartId

_PLAIN_GUESSES = ("1", "1/2", "2")


class Tutoring(NamedTuple):
    slips: int = 0
    explained: int = 0
    warnings: tuple[str, ...] = ()


def tutoring(sample: Sample) -> Tutoring:
    question, marks = sample.question, []
    for name, text in _slips(question, Random(sample.variant.name)):
        marks += [part for part in sample.marked({_id(question, name): text}).parts if part.answer]
    lost = [part for part in marks if part.status in (Status.WRONG, Status.PARTIAL)]
    return Tutoring(len(lost), sum(bool(part.mistake) for part in lost), tuple(_warnings(sample)))


def _id(question: Question, name: str) -> PartId:
    return PartId.of(question.exercise.name, name)


def _slips(question: Question, rng: Random) -> Iterator[tuple[str, str]]:
    """For each count, the first part that changes when it is one too many; and a careless try at each part."""
    names = list(question.solved.entries)
    for quantity, true in question.single_quantities.items():
        run = question.explore(frozenset([Slip(quantity, true + 1)])) if true.denominator == 1 else question.solved
        changed = ((name, value) for name in names if (value := question.expected(run, name)) and not value.is_key)
        if first := next(changed, None):
            yield first[0], spelt(question.form(first[0]), first[1].value, rng)
    yield from ((name, slipped(question.form(name), question.key(name).value, rng)) for name in names)


def _warnings(sample: Sample) -> Iterator[str]:
    question = sample.question
    for mistake in question.spec.all_mistakes:
        if fault := question.explore(frozenset([mistake])).fault:
            yield f"the mistake “{mistake}” ends the solver, so it is not followed further: {fault}"
    for name, value in question.single_quantities.items():
        words = question.quantity_text(name)
        if words.endswith(".") or (value > 2 and re.search(rf"(?<![\w.]){value}(?![\w.])", words)):
            yield f"quantities.{name}: write a noun phrase, without its value, which `hints` would give away."
    for part in sample.view.questions[0].parts:
        if re.search(r"\d{7}\}\{\d{7}|\d{7}/\d{7}", part.solution) and not re.search(r"\d\.\d", part.solution):
            yield f"parts.{part.name}.solution: a long fraction has no decimal beside it. Use the `approx` filter."


def blind_sheets(question: Question) -> list[dict[str, str]]:
    """Sheets that any student could hand in: this variant's keys, and plain guesses with all that follows from them."""
    keys = {name: question.form(name).show(question.key(name).value) for name in question.solved.entries}
    return [keys, *(_from_guess(question, keys, guess) for guess in _PLAIN_GUESSES)]


def _from_guess(question: Question, keys: dict[str, str], guess: str) -> dict[str, str]:
    sheet, values = {}, dict[str, Any]()
    for name, key in keys.items():
        form, following = question.form(name), question.expected(question.explore(frozenset(), values), name)
        for text in [form.show(following.value)] if following and not following.is_key else [guess, "1/2", key]:
            try:
                if carrying(form).can_carry(value := form.read(text).value, question.key(name).value):
                    sheet[name], values[name] = text, form.release(value)
                    break
            except GraderError:
                continue
    return sheet


def carried_share(sample: Sample, sheet: dict[str, str]) -> Fraction:
    """Of the automatic points, what the sheet gets by following on from its own answers."""
    answers = {str(_id(sample.question, name)): text for name, text in sheet.items()}
    parts = sample.marked(answers).parts if answers else ()
    automatic = [part for part in parts if part.id not in sample.variant.assignment.by_person]
    return total(part for part in automatic if part.status is Status.CARRIED) / (available(automatic) or 1)
