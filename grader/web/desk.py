"""The pages of `grader review`. Each runs under the app's lock."""

import time
from typing import Any
from urllib.parse import quote

from flask import abort, g, redirect, request
from msgspec.structs import replace
from werkzeug import Response

from grader.classes.hand_marking.queue import Queue
from grader.classes.results.standing import Standing, blank_parts
from grader.classes.service import marking, overrides
from grader.classes.store.facts import Student, answer_key
from grader.errors import GraderError
from grader.files import on_one_line, printable
from grader.marking.result import PartResult
from grader.rendering.environment import page
from grader.rendering.report import feedback_on
from grader.rendering.views import VariantView
from grader.web.decisions import decide, in_force
from grader.web.publisher import Publisher
from grader.web.server import status_of

_HOLD = 120  # seconds for which an answer on one marker's screen is not offered to another
Page = str | tuple[str, int] | Response


def marker_name(text: str) -> str:
    return on_one_line(text)[:40]


def _seen() -> int:
    if not (text := request.form.get("seen", "")).isdecimal() or len(text) > 12:
        abort(400, "This form does not say which mark it replaces. Load the page again.")
    return int(text)


class Desk:
    def __init__(self, queue: Queue, publisher: Publisher, token: str) -> None:
        self.queue, self.room, self.publisher, self.token = queue, queue.room, publisher, token
        self._looking: dict[str, tuple[str, float]] = {}  # by marker: an answer's key, and since when
        self._done: dict[str, str] = {}  # by marker: what their last request did, until a page has said it

    def _page(self, template: str, **context: Any) -> str:
        roster = self.room.roster

        def call(student: Student) -> str:
            is_group = student.id in roster.groups
            if not g.names:
                return f"{'Group' if is_group else 'Student'} {student.variant[-6:]}{', re-sit' * roster.is_resit(student)}"  # noqa: E501
            if is_group:
                return f"{student.id} ({', '.join(member.name or member.id for member in roster.members(student))})"
            return f"{student.name} ({student.id})".lstrip()

        shared = {"title": self.room.assignment.title, "token": self.token, "marker": g.marker, "names": g.names}
        shared |= {"call": call, "error": "", "outcome": self._done.pop(g.marker, "")}
        return page(self.room.setup.course, f"web/{template}", **(shared | context))

    def _did(self, what: str) -> None:
        self._done[g.marker] = what
        self.publisher.soon()

    def home(self) -> Page:
        return self._page("queue.html", progress=self.queue.progress())

    def set_marker(self) -> Page:
        g.marker, g.names = marker_name(request.form.get("marker", "")) or g.marker, "names" in request.form
        return redirect("/", 303)

    def next_answer(self, part: str, after: str = "") -> Page:
        pile = self.queue.pile(part)
        keys, unmarked = list(pile.items), set(pile.waiting())
        start = keys.index(after) + 1 if after in keys else 0
        waiting = [key for key in keys[start:] + keys[:start] if key in unmarked]
        now = time.monotonic()
        held = {key for who, (key, since) in self._looking.items() if who != g.marker and now - since < _HOLD}
        # Opening a part that is fully marked shows its first answer, to look over.
        free = [key for key in waiting if key not in held] or waiting or ([] if after else keys)
        return redirect(f"/part/{part}/{free[0]}" if free else "/", 303)

    def answer(self, part: str, key: str, error: str = "") -> str:
        pile, assignment = self.queue.pile(part), self.room.assignment
        item, keys = pile.item(key), list(pile.items)
        self._looking[g.marker] = key, time.monotonic()
        standing, saved, at = self.queue.standing(item), pile.saved(item), keys.index(key)
        question, view = (whole := self.queue.view(standing)).part(pile.part)
        shown = _shown(standing, whole)
        before = question.parts[: question.parts.index(view)]
        return self._page(
            "answer.html",
            item=item,
            question=question,
            part=view,
            assets=whole.assets,
            earlier=[(other, shown[other.id]) for other in before if other.id in shown and not other.by_person],
            standing=standing,
            writers=[self.queue.student(student) for student in item.students[:8]],
            saved=saved,
            given=saved.decision and pile.decisions.share(pile.part, saved.decision, assignment) * item.mark.max_score,
            shares=pile.shares(),
            rubric_warning=marking.rubric_warning(pile, item.mark.max_score),
            comments=pile.comments(),
            place=(at + 1, len(keys)),
            done=len(keys) - len(pile.waiting()),
            neighbours=(keys[at - 1], keys[(at + 1) % len(keys)]),
            entered=request.form if error and "seen" in request.form and "item" not in request.form else None,
            error=error,
            known_html=whole.html,
        )

    def save(self, part: str, key: str) -> Page:
        item, form, seen = self.queue.pile(part).item(key), request.form, _seen()
        score, meant, comment = (printable(form.get(f, "").replace("\r", "")) for f in ("score", "meant", "comment"))
        try:
            entered = marking.Entered(form.getlist("ticked"), "none" in form, score, meant, comment)
            decision = marking.decision_from(self.queue, item, entered)
            self._did(marking.save(self.queue, part, key, decision, g.marker, seen))
        except GraderError as error:
            return self.answer(part, key, str(error)), status_of(error)
        return self.next_answer(part, after=key)

    def reweigh(self, part: str, key: str) -> Page:
        form = request.form
        try:
            self._did(marking.reweigh(self.queue, part, form["item"], form["score"], g.marker, form["seen"]))
        except GraderError as error:
            return self.answer(part, key, str(error)), status_of(error)
        return redirect(f"/part/{part}/{quote(key, safe='')}", 303)

    def undo(self) -> Page:
        try:
            undone = marking.undo(self.queue, g.marker)
        except GraderError as error:
            return self._page("queue.html", progress=self.queue.progress(), error=str(error)), status_of(error)
        self._did(undone.message)
        return redirect(f"/part/{undone.part}/{undone.key}" if undone.key else "/", 303)

    def students(self) -> Page:
        students = list(self.room.roster.entrants.values())
        return self._page(
            "students.html", students=students if g.names else sorted(students, key=lambda s: s.variant[-6:])
        )

    def _student(self, label: str) -> Student:
        found = (entrant for entrant in self.queue.standings.inbox.roster.entrants.values() if entrant.variant == label)
        return next(found, None) or abort(404, "There is no such student.")

    def student(self, label: str, error: str = "") -> str:
        student, standings, assignment = self._student(label), self.queue.standings, self.room.assignment
        standing, decisions = standings.sitting(student), standings.decisions(student)
        view = self.queue.view(standing)
        shown = _shown(standing, view) or {part.id: part for part in blank_parts(assignment)}
        return self._page(
            "student.html",
            standing=standing,
            outcomes=[standings.standing(member) for member in standings.inbox.roster.members(student)],
            marks=shown,
            questions=view.questions,
            seen={id: overrides.last_act(decisions, student, part, assignment).id for id, part in shown.items()},
            answer_key=answer_key,
            entered=request.form if error else None,
            error=error,
            known_html=view.html,
            assets=view.assets,
        )

    def override(self, label: str) -> Page:
        form, student = request.form, self._student(label)
        seen, score = overrides.Seen(_seen(), form["answer"]), form["score"].strip() or None
        try:
            reason = printable(form["reason"])
            remark = overrides.override(self.room, student, form["part"], score, reason, g.marker, seen)
        except GraderError as error:
            return self.student(label, str(error)), status_of(error)
        self._did(f"{form['part']}: the override was {'saved' if score else 'taken back'}. {remark}".strip())
        return redirect(f"/student/{label}#{quote(form['part'])}", 303)

    def decisions(self, error: str = "", action: str = "") -> str:
        standings = self.queue.standings
        return self._page(
            "decisions.html",
            in_force=list(in_force(self.room)),
            roster=standings.inbox.roster,
            assignment=self.room.assignment,
            parts=[(part, part) for part in self.room.assignment.points],
            action=action,
            entered=request.form,
            error=error,
        )

    def decide(self, action: str) -> Page:
        self.room.forget_setup()
        try:
            self._did(decide(self.room, self.queue.workers, action, request.form, g.marker))
        except GraderError as error:
            return self.decisions(str(error), "" if "take_back" in request.form else action), status_of(error)
        return redirect("/decisions", 303)


def _shown(standing: Standing, view: VariantView) -> dict[str, PartResult]:
    """The student's marks, each with all its feedback."""
    views = {part.id: part for question in view.questions for part in question.parts}
    return {m.id: replace(m, feedback=feedback_on(m, views[m.id])) for m in standing.parts if m.id in views}
