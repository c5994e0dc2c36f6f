"""`grader practice`: endless public variants, marked at once. It opens no class, so it serves no class's variant."""

import re
import secrets
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import takewhile
from typing import NamedTuple, TypeVar

import msgspec
from flask import Flask, abort, redirect, request
from werkzeug import Response

from grader.answer_files.submission import from_answers
from grader.courses.course import Course
from grader.courses.spec import ExerciseSpec
from grader.courses.variant import Variant
from grader.errors import Unreadable
from grader.files import printable
from grader.marking.mark import mark
from grader.marking.result import PartResult
from grader.markup import to_inline_html, to_text
from grader.part_id import PartId
from grader.rendering.environment import page
from grader.rendering.views import view_of
from grader.web.server import LOOPBACK, guarded_app
from grader.workers.pool import Workers
from grader.workers.tickets import Setup, Ticket

R = TypeVar("R")
_VARIANTS = 1_000_000


class _Posted(msgspec.Struct):
    """All of the page's answers, since marking one part may carry from the others."""

    part: str
    answers: dict[str, str] = {}


class _Attempt(NamedTuple):
    part: PartId
    answers: dict[str, str]


def practice_app(course: Course, workers: Workers, host: str = LOOPBACK) -> Flask:
    app = guarded_app(course.folder, "web/practice.js", host)
    assignments = sorted(map(course.assignment, course.names()), key=lambda assignment: -len(assignment.exercises))
    exercises = {name: exercise.spec for each in assignments for name, exercise in each.exercises.items()}
    setups = {name: Setup.of(course.assignment(name)) for name in exercises}

    def setup_of(name: str) -> Setup:
        return setups.get(name) or abort(404, "There is no such exercise.")

    def on(name: str, number: str, action: Callable[[Variant], R]) -> R:
        return workers.one(partial(_on_kept_variant, action), Ticket.public(setup_of(name), number))

    def attempt_at(name: str) -> _Attempt:
        if not request.is_json:
            abort(415, "Send JSON.")
        try:
            posted = msgspec.json.decode(request.get_data(), type=_Posted)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            abort(400, f"This is not an attempt: {error}.")
        if posted.part not in (parts := setup_of(name).parts):
            abort(404, "There is no such part.")
        answers = {part: printable(text).strip() for part, text in posted.answers.items() if part in parts}
        return _Attempt(PartId(posted.part), answers)

    @app.get("/")
    def home() -> str:
        return page(course.folder, "web/exercises.html", exercises=exercises)

    @app.get("/exercise/<name>")
    def fresh(name: str) -> Response:
        setup_of(name)
        return redirect(f"/exercise/{name}/{1 + secrets.randbelow(_VARIANTS)}")

    @app.get("/exercise/<name>/<number>")
    def exercise(name: str, number: str) -> str:
        view = on(name, number, view_of).whole()
        return page(
            course.folder, "web/exercise.html", question=view.questions[0], variant=view.name, assets=view.assets
        )

    @app.post("/exercise/<name>/<number>/read")
    def read(name: str, number: str) -> dict[str, str]:
        return on(name, number, partial(_read, attempt_at(name)))

    @app.post("/exercise/<name>/<number>/check")
    def check(name: str, number: str) -> dict[str, object]:
        result = on(name, number, partial(_check, attempt_at(name)))
        return {
            "html": page(course.folder, "web/mark.html", mark=result),
            "status": result.status,
            "is_full": result.score == result.max_score,
            "mistake": result.mistake,
            "feedback": to_text(result.feedback),
            "lesson": _lesson(exercises[name], result),
        }

    @app.post("/exercise/<name>/<number>/<any(hint, solution):wanted>")
    def reveal(name: str, number: str, wanted: str) -> dict[str, str]:
        attempt = attempt_at(name)
        view = on(name, number, view_of).whole(with_solutions=True)
        _, part = view.part(attempt.part)
        return {"html": page(course.folder, "web/reveal.html", part=part, wanted=wanted, assets=view.assets)}

    return app


_kept_variant = lru_cache(maxsize=64)(Ticket.variant)  # drawing takes longer than the pause between keystrokes


def _on_kept_variant(action: Callable[[Variant], R], ticket: Ticket) -> R:
    return action(_kept_variant(ticket))


def _read(attempt: _Attempt, variant: Variant) -> dict[str, str]:
    part = attempt.part
    if not attempt.answers.get(part) or part in variant.assignment.by_person:
        return {"html": ""}
    question = variant.questions[part.exercise]
    form = question.form(part.name)
    try:
        reading = form.read(attempt.answers[part], question.words_of(part.name))
        return {"html": to_inline_html(form.typeset(reading.value))}
    except Unreadable as error:
        return {"fault": str(error)}


def _lesson(spec: ExerciseSpec, result: PartResult) -> str:
    """What to remember of a mistake, in words that hold for every variant."""
    for text in (spec.all_mistakes.get(result.mistake or "", ""), spec.parts[result.id.name].hint):
        sentences = [] if "{%" in text else re.split(r"(?<=[.?])\s+(?=[A-Z])", text.strip())
        if lesson := " ".join(takewhile(lambda sentence: "{{" not in sentence, sentences)):
            return to_text(lesson)
    return "The same slip, with other numbers."


def _check(attempt: _Attempt, variant: Variant) -> PartResult:
    result = mark(variant, from_answers(attempt.answers, assignment=variant.assignment.name))
    return next(part for part in result.parts if part.id == attempt.part)
