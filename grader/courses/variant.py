"""Drawing fair variants."""

import hashlib
import json
import random
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from grader.courses.assignment import Assignment
from grader.courses.clearness import clearest
from grader.courses.data import storable
from grader.courses.exercise import Exercise
from grader.courses.fairness import unfairness
from grader.courses.question import LABELLINGS, ORDERS, Orders, Question, given_in
from grader.edition import EDITION, FIRST_EDITION
from grader.errors import CourseError, Failure, GraderError, quote
from grader.part_id import PartId

ORIGINAL = "original"
MAX_DRAWS = 500
_MAX_REDRAWS = 20
_EDITION = "$edition"  # in a variant's data; that of the first edition has none


@dataclass(frozen=True, eq=False)
class Variant:
    """An assignment with one student's data."""

    name: str
    assignment: Assignment
    questions: dict[str, Question]
    failure: Failure | None = None

    @property
    def is_public(self) -> bool:
        return self.name == ORIGINAL or self.name.isdigit()

    @property
    def edition(self) -> int:
        return min(question.edition for question in self.questions.values())

    def in_edition(self, edition: int) -> "Variant":
        if edition == self.edition:
            return self
        return replace(self, questions={name: asked.in_edition(edition) for name, asked in self.questions.items()})

    @property
    def data(self) -> dict[str, Any]:
        """All that `from_data` needs: each exercise's data by its name, the edition, and the solvers' orders."""
        drawn = {name: question.data for name, question in self.questions.items()}
        orders = {name: question.orders for name, question in self.questions.items() if question.orders}
        return drawn | {_EDITION: self.edition, ORDERS: orders}

    @property
    def checks(self) -> dict[str, str]:
        """A short digest of each exercise's data, and of the letters that a solver's options have.

        Answer files carry them, so that a changed generator shows.
        """
        facts: dict[str, Any] = {}
        for name, question in self.questions.items():
            facts[name] = question.data
            for part in self.parts(name):
                if part.name in question.orders and question.exercise.forms[part.name].is_lettered:
                    facts[part] = question.orders[part.name]
        dumps = {name: json.dumps(fact, sort_keys=True) for name, fact in facts.items() if fact}
        return {name: hashlib.sha256(dump.encode()).hexdigest()[:6] for name, dump in dumps.items()}

    def parts(self, exercise: str) -> list[PartId]:
        """Those parts of an exercise that the assignment has."""
        return [part for part in self.assignment.points if part.exercise == exercise]


def public_name(variant: str | int) -> str:
    name = str(variant).strip().casefold() or ORIGINAL
    if name != ORIGINAL and not re.fullmatch(r"[0-9]{1,30}", name):
        remedy = "Grade it with --class." if name.startswith("class-") else "Use `original` or a whole number."
        raise GraderError(f"{quote(name)} is not a public variant. {remedy}")
    return name if name == ORIGINAL else str(int(name))


def draw(assignment: Assignment, variant: str | int = ORIGINAL) -> Variant:
    """The original data, or the practice variant of that number: the same in any process."""
    name = public_name(variant)
    return _drawn(assignment, name, lambda exercise: draw_question(exercise, name)[0])


def from_seed(
    assignment: Assignment,
    name: str,
    seed: str,
    on_draw: Callable[[], None] = lambda: None,
    unlike: Sequence[dict[str, Any]] = (),
) -> Variant:
    """A variant for a class or a quiz, which is clear of every mistake. `on_draw` is called before each try.

    `unlike` is the data of the variants that its student has had. Their numbers come up again only if few others do.
    """

    def fresh(exercise: Exercise) -> Question:
        had = [_numbers_in(data[exercise.name]) for data in unlike if exercise.name in data]
        question = _clear_question(exercise, seed, on_draw)
        for again in range(_MAX_REDRAWS if had and _generator(exercise, seed) else 0):
            if _numbers_in(question.data) not in had:
                break
            question = _clear_question(exercise, f"{seed}/again/{again}", on_draw)
        return question

    return _drawn(assignment, name, fresh)


def _numbers_in(data: dict[str, Any]) -> str:
    return json.dumps(given_in(data), sort_keys=True)


def _drawn(assignment: Assignment, name: str, question_for: Callable[[Exercise], Question]) -> Variant:
    """A fault in one exercise is kept with its question, so that the others can still be marked."""
    assignment, questions = assignment.for_variant(name), {}
    for key, exercise in assignment.exercises.items():
        try:
            questions[key] = question_for(exercise)
        except CourseError as error:
            questions[key] = Question(exercise, {}, str(error))
    return Variant(name, assignment, questions)


def from_data(assignment: Assignment, name: str, data: dict[str, Any]) -> Variant:
    assignment = assignment.for_variant(name)
    edition, orders = data.get(_EDITION, FIRST_EDITION), data.get(ORDERS, {})
    questions = {
        key: Question(exercise, data[key], edition=edition, orders=orders.get(key))
        for key, exercise in assignment.exercises.items()
    }
    return Variant(name, assignment, questions)


def without_solvers(assignment: Assignment, name: str, failure: Failure) -> Variant:
    """A variant that never runs a solver, for reporting on one that hung or died."""
    assignment = assignment.for_variant(name)
    questions = {key: Question(e, {}, failure.value) for key, e in assignment.exercises.items()}
    return Variant(name, assignment, questions, failure)


def draw_question(exercise: Exercise, seed: str) -> tuple[Question, int]:
    """A fair question, and how many draws it took."""
    question, draws = _fair_draw(exercise, seed)
    return question.in_edition(EDITION, _solver_orders(question, seed)), draws


def _clear_question(exercise: Exercise, seed: str, on_draw: Callable[[], None]) -> Question:
    def fair(seed: str) -> Question:
        on_draw()
        return draw_question(exercise, seed)[0]

    def others() -> Iterator[Question]:
        with suppress(CourseError):  # a fault on data that nobody is given is for `verify` to find
            for question in _draws(exercise, f"{seed}/others", EDITION):
                on_draw()
                yield question

    question = fair(seed)
    if exercise.spec.all_mistakes and _generator(exercise, seed):
        question = clearest(question, others(), fair)
    return question.in_edition(EDITION, _solver_orders(question, seed))


def _solver_orders(question: Question, seed: str) -> Orders:
    orders = {}
    with suppress(CourseError):  # the question keeps its fault, for whatever needs the solver
        for name, part in question.spec.parts.items():
            if part.own.shuffles_options() and (options := sorted(set(question.solved.entries[name].options))):
                # Letters stand for things in the question, and are looked for in the alphabet's order.
                if not all(len(option) == 1 and option.isalpha() for option in options):
                    random.Random(f"{seed}/{question.exercise.name}/{name}").shuffle(options)
                orders[name] = options
    return orders


def _fair_draw(exercise: Exercise, seed: str) -> tuple[Question, int]:
    """Judged by the first edition's rules, so that a seed gives the same numbers in every edition."""
    causes = []
    for draws, question in enumerate(_draws(exercise, seed, FIRST_EDITION), 1):
        if not _generator(exercise, seed) or (cause := unfairness(question)) is None:
            return question, draws
        causes.append(cause)
    commonest = max(sorted(set(causes)), key=causes.count)
    raise CourseError(f"{exercise.solver_path}: no fair variant came up in {MAX_DRAWS} draws. Most often {commonest}")


def _generator(exercise: Exercise, seed: str) -> Callable[[random.Random], object] | None:
    return None if seed == ORIGINAL and exercise.spec.original else getattr(exercise.solver, "draw", None)


def _draws(exercise: Exercise, seed: str, edition: int) -> Iterator[Question]:
    """Fair or not."""
    rng = random.Random(f"{seed}/{exercise.name}")
    lists = {name: items for name, part in exercise.spec.parts.items() if (items := part.own.shuffled())}
    orders = {ORDERS: {name: rng.sample(items, len(items)) for name, items in lists.items()}} if lists else {}
    if labellings := {name: pairs for name, part in exercise.spec.parts.items() if (pairs := part.own.labelling())}:
        orders[LABELLINGS] = storable(labellings, "the parts")
    generate = _generator(exercise, seed)
    with exercise.reading("original"):
        original = storable(exercise.spec.original, "original")
    if generate is None:
        yield Question(exercise, original | orders, edition=edition)
        return
    for number in range(MAX_DRAWS):
        with exercise.solving(f"{seed}/{exercise.name}/{number}"):
            drawn = generate(rng)
            if not isinstance(drawn, dict):
                raise CourseError(f"draw() returned a {type(drawn).__name__}. Return a dict of the data.")
            data = original | storable(drawn, "draw()") | orders
        yield Question(exercise, data, edition=edition)
