"""Made-up students' answers, for the demo, the tests and the benchmarks."""

from contextlib import suppress
from random import Random
from typing import Any

from grader.courses.variant import Variant
from grader.errors import Unreadable
from grader.kinds.carrying import carrying
from grader.kinds.simulation import slipped, spelt
from grader.markup import to_text

Answers = dict[str, str]


def simulate(variant: Variant, rng: Random, error_rate: float) -> Answers:
    """Answers of which about `error_rate` are wrong: by named mistakes, by slips that carry on, or left blank."""
    answers: Answers = {}
    for exercise, question in variant.questions.items():
        mistakes = list(question.spec.mistakes)
        made = frozenset([rng.choice(mistakes)] if mistakes and rng.random() < 1.5 * error_rate else [])
        slips: dict[str, Any] = {}
        for part in variant.parts(exercise):
            form = question.form(part.name)
            if part in variant.assignment.by_person:
                answers[part] = spelt(form, to_text(question.part_text(part.name, "solution")), rng)
                continue
            key = question.key(part.name)
            value = (question.expected(question.explore(made, slips), part.name) or key).value
            answers[part] = spelt(form, value, rng)
            if rng.random() < error_rate * 0.85:
                answers[part] = "" if rng.random() < 0.1 else slipped(form, value, rng)
                with suppress(Unreadable):
                    if carrying(form).can_carry(slip := form.read(answers[part]).value, key.value):
                        slips[part.name] = form.release(slip)
    return answers


def answer_file(variant: Variant, student: str, answers: Answers) -> str:
    header = {"assignment": variant.assignment.name, "variant": variant.name, "student": student}
    return "".join(f"{name}: {text}".replace("\n", "\n  ") + "\n" for name, text in (header | answers).items())
