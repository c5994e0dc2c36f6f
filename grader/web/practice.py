"""`grader practice`: endless public variants, marked at once. It opens no class, so it serves no class's variant."""

import re
import secrets
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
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
from grader.files import printable, stamp_of
from grader.kinds.status import Status
from grader.marking.mark import FOR_A_PERSON, mark
from grader.marking.result import UNDECIDED, PartResult
from grader.markup import to_inline_html, to_text
from grader.part_id import PartId
from grader.rendering.environment import page
from grader.rendering.views import view_of
from grader.web.address import Address
from grader.web.server import guarded_app, script_response
from grader.workers.pool import Workers
from grader.workers.tickets import Setup, Ticket

R = TypeVar("R")
_VARIANTS = 1_000_000
_COMPARE = "Practice cannot mark this: compare it with the worked solution."


class _Posted(msgspec.Struct):
    """All of the page's answers, since marking one part may carry from the others."""

    part: str
    answers: dict[str, str] = {}


class _Attempt(NamedTuple):
    part: PartId
    answers: dict[str, str]


class Practice:
    """The views of practice, for any app to route to. `root` is the prefix of their URLs, with no trailing slash.

    The pages expect `exercise` at ROOT/exercise/NAME/NUMBER, and `fresh` at ROOT/exercise/NAME. They post to the
    former with /read, /check, /hint or /solution added. Any exercise of the course is served, bundled ones too:
    which of them a visitor may see is for the app to say.
    """

    def __init__(self, course: Course, workers: Workers) -> None:
        self._course, self._workers = course, workers
        self._setups: dict[str, Setup] = {}
        self._read_from = self._stamp()

    def _stamp(self) -> str:
        folder = self._course.folder
        return stamp_of(folder / "exercises", folder / "solutions") if folder else ""

    def follow_edits(self) -> None:
        """Read the course afresh if its files have changed. Raises GraderError."""
        if (stamp := self._stamp()) != self._read_from:
            self._course, self._setups, self._read_from = Course(self._course.folder), {}, stamp
            vars(self).pop("_listed", None)

    def exercises(self, root: str, script: str) -> str:
        """The list of the course's exercises, with the visitor's progress."""
        return page(self._course.folder, "web/exercises.html", exercises=self._listed, root=root, script=script)

    def fresh(self, name: str, root: str) -> Response:
        self._setup(name)
        return redirect(f"{root}/exercise/{name}/{1 + secrets.randbelow(_VARIANTS)}")

    def exercise(self, name: str, number: str, root: str, script: str, home: tuple[str, str], token: str = "") -> str:
        """`script` is the URL of practice.js, and `home` the URL and the words of the link that leads back.

        The page sends `token` with each POST, as the header X-Token.
        """
        view = self._on(name, number, view_of).whole()
        home_url, home_words = home
        return page(
            self._course.folder,
            "web/exercise.html",
            question=view.questions[0],
            variant=view.name,
            assets=view.assets,
            root=root,
            script=script,
            home_url=home_url,
            home_words=home_words,
            token=token,
        )

    def read(self, name: str, number: str) -> dict[str, str]:
        return self._on(name, number, partial(_read, self._attempt(name)))

    def check(self, name: str, number: str) -> dict[str, object]:
        result, is_solved = self._on(name, number, partial(_check, self._attempt(name)))
        is_marked, feedback = result.status not in UNDECIDED, _feedback(result)
        return {
            "html": page(self._course.folder, "web/mark.html", mark=result, is_marked=is_marked, feedback=feedback),
            "status": result.status,
            "is_marked": is_marked,
            "is_solved": is_solved,
            "is_full": _is_full(result),
            "mistake": result.mistake,
            "feedback": to_text(feedback),
            "lesson": _lesson(self._course.exercise(name).spec, result),
        }

    def reveal(self, name: str, number: str, wanted: str) -> dict[str, str]:
        """`wanted` is "hint" or "solution"."""
        attempt = self._attempt(name)
        view = self._on(name, number, view_of).whole(with_solutions=True)
        _, part = view.part(attempt.part)
        return {"html": page(self._course.folder, "web/reveal.html", part=part, wanted=wanted, assets=view.assets)}

    @cached_property
    def _listed(self) -> dict[str, ExerciseSpec]:
        assignments = sorted(map(self._course.assignment, self._course.names()), key=lambda each: -len(each.exercises))
        return {name: exercise.spec for each in assignments for name, exercise in each.exercises.items()}

    def _setup(self, name: str) -> Setup:
        if name not in self._setups:
            if name not in self._course or not isinstance(self._course.spec(name), ExerciseSpec):
                abort(404, "There is no such exercise.")
            self._setups[name] = Setup.of(self._course.assignment(name))
        return self._setups[name]

    def _on(self, name: str, number: str, action: Callable[[Variant], R]) -> R:
        return self._workers.one(partial(_on_kept_variant, action), Ticket.public(self._setup(name), number))

    def _attempt(self, name: str) -> _Attempt:
        if not request.is_json:
            abort(415, "Send JSON.")
        try:
            posted = msgspec.json.decode(request.get_data(), type=_Posted)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            abort(400, f"This is not an attempt: {error}.")
        if posted.part not in (parts := self._setup(name).parts):
            abort(404, "There is no such part.")
        answers = {part: printable(text).strip() for part, text in posted.answers.items() if part in parts}
        return _Attempt(PartId(posted.part), answers)


def practice_app(course: Course, workers: Workers, address: Address) -> Flask:
    app = guarded_app(course.folder, address)
    practice = Practice(course, workers)

    @app.before_request
    def follow_edits() -> None:
        if request.method == "GET":
            practice.follow_edits()

    script, variant = "/app.js", "/exercise/<name>/<number>"
    exercise = partial(practice.exercise, root="", script=script, home=("/", "All exercises"))
    app.add_url_rule(script, "script", partial(script_response, course.folder, "web/practice.js"))
    app.add_url_rule("/", "exercises", partial(practice.exercises, root="", script=script))
    app.add_url_rule("/exercise/<name>", "fresh", partial(practice.fresh, root=""))
    app.add_url_rule(variant, "exercise", exercise)
    app.post(f"{variant}/read")(practice.read)
    app.post(f"{variant}/check")(practice.check)
    app.post(f"{variant}/<any(hint, solution):wanted>")(practice.reveal)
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


def _feedback(result: PartResult) -> str:
    """In practice, nobody comes to mark what the grader could not."""
    if result.status is Status.ERROR:
        return "The grader failed on this part. That is not your fault: try it with new numbers."
    if result.status is Status.PENDING:
        return result.feedback.removesuffix(FOR_A_PERSON) + _COMPARE
    return result.feedback


def _is_full(result: PartResult) -> bool:
    return result.status in (Status.CORRECT, Status.CARRIED) and result.score == result.max_score


def _check(attempt: _Attempt, variant: Variant) -> tuple[PartResult, bool]:
    """The mark, and whether the part is solved. A grid that is carried only from its own rounded cells is."""
    result = _marked(attempt, variant)
    if result.status is not Status.CARRIED:
        return result, result.status is Status.CORRECT
    alone = _Attempt(attempt.part, {attempt.part: attempt.answers[attempt.part]})
    return result, _is_full(result) and _is_full(_marked(alone, variant))


def _marked(attempt: _Attempt, variant: Variant) -> PartResult:
    result = mark(variant, from_answers(attempt.answers, assignment=variant.assignment.name))
    return next(part for part in result.parts if part.id == attempt.part)
