"""False causes, and marks for nothing."""

import math
from collections import Counter
from fractions import Fraction
from random import Random

from grader.answer_files.submission import from_answers
from grader.authoring.tutoring import blind_sheets
from grader.courses.course import Course
from grader.courses.variant import draw
from grader.marking.mark import mark
from grader.maths.expression import evaluate
from grader.maths.grammar import parse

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


def _workings(value: float, rng: Random) -> dict[str, str]:
    """Calculations that come to about `value`, from numbers that have nothing to do with the question."""
    bottom, part, weight = rng.randint(3, 40), rng.randint(11, 95) / 100, rng.randint(2, 6)
    inside = rng.randint(11, 39) / 10
    first, second = (value * rng.uniform(0.2, 0.8) for _ in range(2))
    return {
        "a fraction": f"{round(value * bottom)}/{bottom}",
        "a product": f"{part} * ({value / part:.2g})",
        "a quotient": f"{value * inside:.3g}/{inside}",
        "a sum": f"{first:.2g} + ({second:.2g}) + ({value - first - second:.2g})",
        "a logarithm": f"{weight} ln({inside}) * ({value / weight / math.log(inside):.2g})",
    }


def causes_with_working() -> None:
    """Each wrong number is given bare, and as the end of a calculation. Any cause is a false one."""
    rng, wrong, caused = Random(0), Counter[str](), Counter[tuple[str, bool]]()
    names = ("tutorial", "lecture", "algorithms")
    for variant in (draw(Course(None).assignment(name), n) for name in names for n in range(1, 16)):
        for part in variant.assignment.points:
            if variant.assignment.part(part).kind != "number":
                continue
            key = float(variant.questions[part.exercise].key(part.name).value.value) or 0.3
            for figures in (2, 3):
                for shape, working in _workings(key * rng.uniform(0.3, 1.9), rng).items():
                    bare = f"{float(evaluate(parse(working))):.{figures}g}"
                    results = (mark(variant, from_answers({part: text})) for text in (bare, f"{working} = {bare}"))
                    marks = [marked for result in results for marked in result.parts if marked.answer]
                    if all(marked.status == "wrong" for marked in marks):
                        wrong[shape] += 1
                        caused[shape, False] += bool(marks[0].mistake)
                        caused[shape, True] += bool(marks[1].mistake)
    for shape, count in wrong.items():
        without, shown = caused[shape, False] / count, caused[shape, True] / count
        print(f"  {shape}: of {count:,}, {without:.1%} are given a cause when bare, and {shown:.1%} with the working")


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
