"""`grader practice`: endless public variants, marked at once. It opens no class, so it serves no class's variant."""

import secrets
from functools import lru_cache

import msgspec
from flask import Flask, abort, redirect, request
from werkzeug import Response

from grader.courses.course import Course
from grader.courses.variant import Variant, draw
from grader.errors import Unreadable
from grader.files import printable
from grader.kinds import KINDS, read_answer
from grader.marking.mark import mark
from grader.markup import to_inline_html, to_text
from grader.reading.submission import from_answers
from grader.rendering.environment import page
from grader.rendering.views import PartView, views
from grader.web.server import LOOPBACK, guarded_app

_VARIANTS = 1_000_000


class Attempt(msgspec.Struct):
    """All of the page's answers, since marking one part may carry from the others."""

    part: str
    answers: dict[str, str] = {}


def practice_app(course: Course, host: str = LOOPBACK) -> Flask:
    app = guarded_app(course.folder, "web/practice.js", host)
    assignments = sorted(map(course.assignment, course.names()), key=lambda assignment: -len(assignment._exercises))
    exercises = {name: exercise.spec for each in assignments for name, exercise in each._exercises.items()}

    @lru_cache(maxsize=64)
    def variant_of(name: str, number: str) -> Variant:
        return draw(course.assignment(name), number) if name in exercises else abort(404, "There is no such exercise.")

    def attempted(name: str, number: str) -> tuple[Variant, PartView, dict[str, str]]:
        if not request.is_json:
            abort(415, "Send JSON.")
        try:
            attempt = msgspec.json.decode(request.get_data(), type=Attempt)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            abort(400, f"This is not an attempt: {error}.")
        variant = variant_of(name, number)
        parts = {part.id: part for part in views(variant)[0].parts}
        if attempt.part not in parts:
            abort(404, "There is no such part.")
        return (
            variant,
            parts[attempt.part],
            {id: printable(text).strip() for id, text in attempt.answers.items() if id in parts},
        )

    @app.get("/")
    def home() -> str:
        return page(course.folder, "web/exercises.html", exercises=exercises)

    @app.get("/exercise/<name>")
    def fresh(name: str) -> Response:
        if name not in exercises:
            abort(404, "There is no such exercise.")
        return redirect(f"/exercise/{name}/{1 + secrets.randbelow(_VARIANTS)}")

    @app.get("/exercise/<name>/<number>")
    def exercise(name: str, number: str) -> str:
        variant = variant_of(name, number)
        return page(course.folder, "web/exercise.html", question=views(variant)[0], variant=variant.name)

    @app.post("/exercise/<name>/<number>/read")
    def read(name: str, number: str) -> dict[str, str]:
        _, part, answers = attempted(name, number)
        if not answers.get(part.id) or part.kind == "prose":
            return {"html": ""}
        try:
            return {
                "html": to_inline_html(KINDS[part.kind].typeset(read_answer(answers[part.id], part.form), part.form))
            }
        except Unreadable as error:
            return {"fault": str(error)}

    @app.post("/exercise/<name>/<number>/check")
    def check(name: str, number: str) -> dict[str, str | None]:
        variant, part, answers = attempted(name, number)
        (result,) = (p for p in mark(variant, from_answers(answers, assignment=name)).parts if p.id == part.id)
        html = page(course.folder, "web/mark.html", mark=result)
        return {"html": html, "status": result.status, "mistake": result.mistake, "feedback": to_text(result.feedback)}

    @app.post("/exercise/<name>/<number>/<any(hint, solution):wanted>")
    def reveal(name: str, number: str, wanted: str) -> dict[str, str]:
        return {"html": page(course.folder, "web/reveal.html", part=attempted(name, number)[1], wanted=wanted)}

    return app
