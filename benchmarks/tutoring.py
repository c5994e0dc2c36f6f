"""False causes, and marks for nothing."""

from collections import Counter
from fractions import Fraction
from random import Random

from grader.answer_files.submission import from_answers
from grader.authoring.tutoring import blind_sheets
from grader.courses.course import Course
from grader.courses.variant import draw
from grader.marking.mark import mark

SHAPES = {
    "decimals of two figures": lambda value: f"{value:.2g}",
    "of three": lambda value: f"{value:.3g}",
    "of four": lambda value: f"{value:.4g}",
    "the nearest fractions with a denominator up to 30": lambda value: str(Fraction(value).limit_denominator(30)),
}


def false_causes() -> None:
    """Each number part is answered alone, at random between 0.3 and 1.9 times its key."""
    rng, wrong, caused = Random(0), Counter[str](), Counter[str]()
    for variant in (draw(Course(None).assignment(name), n) for name in ("tutorial", "lecture") for n in range(1, 16)):
        for part in variant.assignment.points:
            if variant.assignment.part(part).kind == "number":
                key = float(variant.questions[part.exercise].key(part.name).value.value) or 0.3
                for shape, make in [*SHAPES.items()] * 3:
                    answer = from_answers({part: make(key * rng.uniform(0.3, 1.9))})
                    (marked,) = (result for result in mark(variant, answer).parts if result.answer)
                    wrong[shape] += marked.status == "wrong"
                    caused[shape] += bool(marked.mistake)
    for shape in SHAPES:
        print(f"  {shape}: {caused[shape] / wrong[shape]:.1%} of {wrong[shape]:,} are given a cause")


def fixed_sheets() -> None:
    for name in ("tutorial", "lecture"):
        first, *others = (draw(Course(None).assignment(name), n) for n in range(1, 42))
        sheets = {exercise: blind_sheets(question) for exercise, question in first.questions.items()}
        for at, what in enumerate(["a neighbour's keys", "guessing 1", "guessing 1/2", "guessing 2"]):
            answers = {f"{e}.{part}": text for e, options in sheets.items() for part, text in options[at].items()}
            parts = [p for other in others for p in mark(other, from_answers(answers)).parts if p.answer]
            worth = sum(part.max_score for part in parts)
            carried = sum(part.score for part in parts if part.status == "carried")
            earned = sum(part.score for part in parts)
            print(
                f"  {name}, {what}: carried to {float(carried / worth):.1%}, earns {float(earned / worth):.1%} in all"
            )
