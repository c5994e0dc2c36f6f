"""`grader review`: the marker's queue."""

import hashlib
import hmac
import secrets
import threading
import time
from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import quote, unquote

from flask import Flask, abort, g, redirect, request
from msgspec.structs import replace
from werkzeug import Response

from grader.batch.tickets import on_variant
from grader.classes import corrections
from grader.classes.classroom import Student
from grader.classes.decisions import Decisions, Saved, answer_key, current
from grader.classes.ledger import Ledger
from grader.classes.publish import CLASS_REPORT, ticket_for
from grader.classes.queue import Queue
from grader.classes.store import user
from grader.errors import GraderError
from grader.files import printable
from grader.rendering.environment import page
from grader.rendering.report import feedback_on
from grader.rendering.views import view_of
from grader.web.publisher import Publisher
from grader.web.server import LOOPBACK, guarded_app, status_of

_HOLD = 120  # seconds for which an answer on one marker's screen is not offered to another
Page = str | tuple[str, int] | Response


def review_app(queue: Queue, publisher: Publisher, token: str, host: str = LOOPBACK) -> Flask:
    app, desk = guarded_app(queue.room.setup.course, "web/review.js", host), _Desk(queue, publisher, token)
    cookie = f"grader_{hashlib.sha256(token.encode()).hexdigest()[:8]}"  # cookies ignore ports: keep two apps apart
    lock = threading.Lock()

    @app.before_request
    def admit() -> None:
        # A write must carry the token itself: a browser would add the cookie to another local page's request too.
        offered = (
            request.form.get("token")
            if request.method == "POST"
            else request.args.get("token") or request.cookies.get(cookie)
        )
        if not hmac.compare_digest((offered or "").encode(), token.encode()):
            abort(403, "This needs the token. Open the address that `grader review` printed when it started.")
        g.marker = _name(unquote(request.cookies.get("marker", ""))) or f"{user()}-{secrets.token_hex(2)}"
        g.names = request.cookies.get("names") == "shown"

    @app.after_request
    def remember(response: Any) -> Any:
        if "marker" in g:
            for name, value in ((cookie, token), ("marker", quote(g.marker)), ("names", "shown" if g.names else "")):
                response.set_cookie(
                    name, value, httponly=True, samesite="Lax", max_age=10**7 if name == "marker" else None
                )
        return response

    def in_turn(view: Callable[..., Page]) -> Callable[..., Page]:
        @wraps(view)
        def locked(**arguments: str) -> Page:
            with lock:
                return view(**arguments)

        return locked

    routes: list[tuple[str, str, Callable[..., Page]]] = [
        ("GET", "/", desk.home),
        ("POST", "/marker", desk.set_marker),
        ("GET", "/part/<part>", desk.next_answer),
        ("GET", "/part/<part>/<key>", desk.answer),
        ("POST", "/part/<part>/<key>", desk.save),
        ("POST", "/part/<part>/<key>/rubric", desk.reweigh),
        ("POST", "/undo", desk.undo),
        ("GET", "/students", desk.students),
        ("GET", "/student/<label>", desk.student),
        ("POST", "/student/<label>", desk.override),
    ]
    for method, rule, view in routes:
        app.add_url_rule(rule, view_func=in_turn(view), methods=[method])

    @app.get("/report")
    def class_report() -> bytes:
        publisher.now()
        return (queue.room.folder / CLASS_REPORT).read_bytes()

    def warm_up() -> None:
        with lock:
            parts = list(queue.progress())
        for part in parts:
            with lock:
                queue.view(next(iter(queue.items(part).values())))[1].solution  # noqa: B018  # loads what the page needs
            time.sleep(0.05)

    threading.Thread(target=warm_up, daemon=True).start()
    return app


def _name(text: str) -> str:
    return " ".join(printable(text).split())[:40]


def _seen() -> int:
    if not (text := request.form.get("seen", "")).isdecimal() or len(text) > 12:
        abort(400, "This form does not say which mark it replaces. Load the page again.")
    return int(text)


class _Desk:
    """The pages. Each runs under the app's lock."""

    def __init__(self, queue: Queue, publisher: Publisher, token: str) -> None:
        self.queue, self.room, self.publisher, self.token = queue, queue.room, publisher, token
        self._looking: dict[str, tuple[str, float]] = {}  # by marker: an answer's key, and since when

    def _page(self, template: str, **context: Any) -> str:
        def call(student: Student) -> str:
            return f"{student.name} ({student.id})".lstrip() if g.names else f"Student {student.variant[-6:]}"

        shared = {
            "title": self.room.assignment.title,
            "token": self.token,
            "marker": g.marker,
            "names": g.names,
            "call": call,
        }
        return page(self.room.setup.course, f"web/{template}", **{"error": "", **shared, **context})

    def home(self) -> Page:
        return self._page("queue.html", progress=self.queue.progress())

    def set_marker(self) -> Page:
        g.marker, g.names = _name(request.form.get("marker", "")) or g.marker, "names" in request.form
        return redirect("/", 303)

    def next_answer(self, part: str, after: str = "") -> Page:
        keys, saved = list(self.queue.items(part)), Decisions(self.room, part).saved
        start = keys.index(after) + 1 if after in keys else 0
        waiting = [key for key in keys[start:] + keys[:start] if not saved.get((part, key), Saved()).decision]
        held = {
            key for who, (key, since) in self._looking.items() if who != g.marker and time.monotonic() - since < _HOLD
        }
        # Opening a part that is fully marked shows its first answer, to look over.
        free = [key for key in waiting if key not in held] or waiting or ([] if after else keys)
        return redirect(f"/part/{part}/{free[0]}" if free else "/", 303)

    def answer(self, part: str, key: str, error: str = "") -> str:
        item, keys, decisions = self.queue.item(part, key), list(self.queue.items(part)), Decisions(self.room, part)
        self._looking[g.marker] = key, time.monotonic()
        (question, view), at = self.queue.view(item), keys.index(key)
        saved = decisions.saved.get((part, key), Saved())
        return self._page(
            "answer.html",
            item=item,
            question=question,
            part=view,
            writers=[self.room.students("id = ?", student)[0] for student in item.students[:8]],
            saved=saved,
            given=saved.decision and decisions.share(part, saved.decision) * item.mark.max_score,
            shares=decisions.rubric(part),
            comments=self.queue.comments(decisions),
            place=(at + 1, len(keys)),
            done=sum(bool(decisions.saved.get((part, other), Saved()).decision) for other in keys),
            neighbours=(keys[at - 1], keys[(at + 1) % len(keys)]),
            entered=request.form if error and "seen" in request.form and "item" not in request.form else None,
            error=error,
        )

    def save(self, part: str, key: str) -> Page:
        item, form, seen = self.queue.item(part, key), request.form, _seen()
        try:
            fields = {
                field: printable(form.get(field, "").replace("\r", "")) for field in ("score", "meant", "comment")
            }
            self.queue.save(item, self.queue.decision(item, ticked=form.getlist("ticked"), **fields), g.marker, seen)
        except GraderError as error:
            return self.answer(part, key, str(error)), status_of(error)
        self.publisher.soon()
        return self.next_answer(part, after=key)

    def reweigh(self, part: str, key: str) -> Page:
        try:
            self.queue.reweigh(part, request.form["item"], request.form["score"], g.marker, request.form["seen"])
        except GraderError as error:
            return self.answer(part, key, str(error)), status_of(error)
        self.publisher.soon()
        return redirect(f"/part/{part}/{quote(key, safe='')}", 303)

    def undo(self) -> Page:
        item = self.queue.undo(g.marker)
        self.publisher.soon()
        return redirect(f"/part/{item.mark.id}/{item.key}", 303)

    def students(self) -> Page:
        students = self.room.students()
        return self._page(
            "students.html", students=students if g.names else sorted(students, key=lambda s: s.variant[-6:])
        )

    def _student(self, label: str) -> Student:
        return next(iter(self.room.students("variant = ?", label)), None) or abort(404, "There is no such student.")

    def student(self, label: str, error: str = "") -> str:
        ledger, student = Ledger(self.room), self._student(label)
        standing = ledger.standing(student)
        view = on_variant(self.queue.workers, ticket_for(self.room, standing), view_of)
        parts = standing.parts or ledger.blank_parts()
        marks = {part.id: replace(part, feedback=feedback_on(part, view.part(part.id)[1])) for part in parts}
        return self._page(
            "student.html",
            standing=standing,
            marks=marks,
            questions=view.questions,
            seen={id: current(self.room, id, answer_key(part.answer, student.id)) for id, part in marks.items()},
            answer_key=answer_key,
            error=error,
        )

    def override(self, label: str) -> Page:
        form, student, seen = request.form, self._student(label), _seen()
        try:
            score, reason = form["score"].strip() or None, printable(form["reason"])
            corrections.override(self.room, student, form["part"], score, reason, g.marker, (seen, form["answer"]))
        except GraderError as error:
            return self.student(label, str(error)), status_of(error)
        self.queue.reload()
        self.publisher.soon()
        return redirect(f"/student/{label}#{quote(form['part'])}", 303)
