"""Drawing fair variants."""

import hashlib
import json
import random
import re
from dataclasses import dataclass
from typing import Any

from grader.courses.assignment import Assignment
from grader.courses.data import storable
from grader.courses.exercise import Exercise
from grader.courses.question import ORDERS, Expected, Question
from grader.courses.work import Run
from grader.errors import CourseError, Failure, GraderError, Unreadable, quote
from grader.kinds.diagnosis import diagnosis
from grader.part_id import PartId

ORIGINAL = "original"
MAX_DRAWS = 500


@dataclass(frozen=True, eq=False)
class Variant:
    """An assignment with one student's data."""

    name: str
    assignment: Assignment
    questions: dict[str, Question]
    failure: Failure | None = None

    @property
    def data(self) -> dict[str, Any]:
        return {name: question.data for name, question in self.questions.items()}

    @property
    def checks(self) -> dict[str, str]:
        """A short digest of each exercise's data. Answer files carry them, so that a changed generator shows."""
        dumps = {name: json.dumps(data, sort_keys=True) for name, data in self.data.items() if data}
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
    return from_seed(assignment, name, name)


def from_seed(assignment: Assignment, name: str, seed: str) -> Variant:
    """A fault in one exercise is kept with its question, so that the others can still be marked."""
    questions = {}
    for key, exercise in assignment.exercises.items():
        try:
            questions[key] = draw_question(exercise, seed)[0]
        except CourseError as error:
            questions[key] = Question(exercise, {}, str(error))
    return Variant(name, assignment, questions)


def from_data(assignment: Assignment, name: str, data: dict[str, Any]) -> Variant:
    return Variant(name, assignment, {key: Question(e, data[key]) for key, e in assignment.exercises.items()})


def without_solvers(assignment: Assignment, name: str, failure: Failure) -> Variant:
    """A variant that never runs a solver, for reporting on one that hung or died."""
    questions = {key: Question(e, {}, failure.value) for key, e in assignment.exercises.items()}
    return Variant(name, assignment, questions, failure)


def draw_question(exercise: Exercise, seed: str) -> tuple[Question, int]:
    """A fair question, and how many draws it took."""
    rng = random.Random(f"{seed}/{exercise.name}")
    lists = {name: items for name, part in exercise.spec.parts.items() if (items := part.shuffled())}
    orders = {ORDERS: {name: rng.sample(items, len(items)) for name, items in lists.items()}} if lists else {}
    generate = None if seed == ORIGINAL and exercise.spec.original else getattr(exercise.solver, "draw", None)
    with exercise.reading("original"):
        original = storable(exercise.spec.original, "original")
    if generate is None:
        return Question(exercise, original | orders), 1
    causes = []
    for draws in range(1, MAX_DRAWS + 1):
        with exercise.solving():
            drawn = generate(rng)
            if not isinstance(drawn, dict):
                raise CourseError(f"draw() returned a {type(drawn).__name__}. Return a dict of the data.")
            question = Question(exercise, original | storable(drawn, "draw()") | orders)
        if (cause := unfairness(question)) is None:
            return question, draws
        causes.append(cause)
    commonest = max(sorted(set(causes)), key=causes.count)
    raise CourseError(f"{exercise.solver_path}: no fair variant came up in {MAX_DRAWS} draws. Most often {commonest}")


def unfairness(question: Question) -> str | None:
    """Why this data must be drawn again, if it must."""
    if not question.solved.is_acceptable:
        return "a work.require() failed. Loosen it, or widen draw()."
    keys = {name: question.key(name) for name in question.solved.entries}
    for name, key in keys.items():
        if key.entry.check and question.judge(name, key.value, key).credit < 1:
            return f"the example for {name} did not meet its own condition. Give one that does."
    mistakes = question.spec.mistakes
    for mistake in mistakes:
        if not is_recognisable(question, mistake):
            if mistake not in question.solved.asked:
                return f"the solver never asked about the mistake “{mistake}”. Call work.mistake(), or remove it."
            if fault := question.explore(frozenset([mistake])).fault:
                return f"the mistake “{mistake}” ended the solver: {fault}"
            return (
                f"the mistake “{mistake}” could not be told from the key or from another mistake. Change it, or draw()."
            )
    return None


def is_recognisable(question: Question, mistake: str) -> bool:
    """Whether on some part this mistake's value is apart from the key and from that of every other mistake.

    Another mistake is no rival once it has shown on an earlier part that this one leaves alone.
    """
    runs = {name: question.explore(frozenset([name])) for name in question.spec.mistakes}
    untouched: list[str] = []
    for name, entry in question.solved.entries.items():
        key = question.key(name)
        ours = question.expected(runs[mistake], name) if mistake in entry.mistakes_before else key
        if ours and ours.is_key:
            untouched.append(name)
        elif ours and _apart(question, name, ours, key):
            others = (
                (other, question.expected(runs[other], name))
                for other in entry.mistakes_before
                if other != mistake and other in runs
            )
            close = (
                other
                for other, value in others
                if value and not value.is_key and not _apart(question, name, ours, value)
            )
            if all(any(_shows(question, runs[other], earlier) for earlier in untouched) for other in close):
                return True
    return False


def _shows(question: Question, run: Run, name: str) -> bool:
    value = question.expected(run, name)
    return value is not None and _apart(question, name, value, question.key(name))


def _apart(question: Question, name: str, ours: Expected, rival: Expected) -> bool:
    if ours.entry.check:
        return not question.accepts(name, ours.value, rival)
    try:
        form = question.form(name)
        return not diagnosis(form).may_pass_for(ours.value, rival.value) and not form.accepts(ours.value, rival.value)
    except Unreadable:
        return False
