"""The pages of `grader review`. Each runs under the app's lock."""

import time
from typing import Any
from urllib.parse import quote

from flask import abort, g, jsonify, redirect, request
from msgspec.structs import replace
from werkzeug import Response

from grader.classes import service
from grader.classes.hand_marking.entered import Entered, as_typed, reading_of, rubric_warning
from grader.classes.hand_marking.queue import Queue
from grader.classes.results.in_force import overrides_in_force, rulings_in_force
from grader.classes.results.notes import with_its_command
from grader.classes.results.standing import Standing, blank_parts
from grader.classes.roster.entrant import Entrant
from grader.classes.service import Actor, Role
from grader.classes.service.marking import Undone, named
from grader.classes.service.overrides import Seen, last_act
from grader.classes.store.facts import answer_key
from grader.errors import Conflict, GraderError
from grader.files import on_one_line, printable
from grader.marking.result import PartResult, points
from grader.part_id import PartId
from grader.rendering.environment import page
from grader.rendering.report import feedback_on
from grader.rendering.views import VariantView
from grader.web.decision_forms import MAKING, TAKING_BACK, Fields
from grader.web.publisher import Publisher
from grader.web.server import status_of

_HOLD = 120  # seconds for which an answer on one marker's screen is not offered to another
Page = str | tuple[str, int] | Response


def marker_name(text: str) -> str:
    return on_one_line(text)[:40]


def _seen(field: str = "seen") -> int:
    if not (text := request.form.get(field, "")).isdecimal() or len(text) > 12:
        abort(400, "This form does not say which mark it replaces. Load the page again.")
    return int(text)


def _still_seen(error: GraderError) -> int | None:
    """A form that comes back for a slip must not replace a newer mark unannounced, so it keeps what it saw."""
    return None if isinstance(error, Conflict) else _seen()


def _actor(seen: int | None = None) -> Actor:
    return Actor(g.marker, Role.INSTRUCTOR, seen)


class Desk:
    def __init__(self, queue: Queue, publisher: Publisher, token: str) -> None:
        self.queue, self.room, self.publisher, self.token = queue, queue.room, publisher, token
        self._looking: dict[str, tuple[str, float]] = {}  # by marker: an answer's key, and since when
        self._done: dict[str, str] = {}  # by marker: what their last request did, until a page has said it
        self._changed_nothing: set[str] = set()  # the markers whose last save left nothing to undo
        self._undone: dict[tuple[str, int | None], Undone] = {}  # by marker and act, for a form that is sent twice

    def _call(self, entrant: Entrant) -> str:
        if not g.names:
            sitting = f", {entrant.occasion}" if entrant.is_resit else ""
            return f"{'Group' if entrant.is_group else 'Student'} {entrant.variant[-6:]}{sitting}"
        if entrant.is_group:
            return (
                f"{entrant.id} ({', '.join(member.name or member.id for member in self.room.roster.members(entrant))})"
            )
        return f"{entrant.name} ({entrant.id})".lstrip()

    def _page(self, template: str, **context: Any) -> str:
        last = self.room.store.acts.last_by(g.marker)
        shared = {"title": self.room.assignment.title, "token": self.token, "marker": g.marker, "names": g.names}
        shared |= {"call": self._call, "error": "", "outcome": self._done.pop(g.marker, "")}
        shared |= {"last_act": last.id if last else 0, "undoes": named(last) if last else ""}
        return page(self.room.setup.course, f"web/{template}", **(shared | context))

    def _did(self, what: str, *, can_be_undone: bool) -> None:
        self._done[g.marker] = what
        if can_be_undone:
            self._changed_nothing.discard(g.marker)
        else:
            self._changed_nothing.add(g.marker)
        self.publisher.soon()

    def home(self) -> Page:
        return self._page("queue.html", progress=self.queue.progress())

    def set_marker(self) -> Page:
        g.marker, g.names = marker_name(request.form.get("marker", "")) or g.marker, "names" in request.form
        return redirect("/", 303)

    def next_answer(self, part: str, after: str = "") -> Page:
        pile = self.queue.pile(part)
        keys, unmarked = list(pile.items), pile.waiting()
        start = keys.index(after) + 1 if after in keys else 0
        waiting = [key for key in keys[start:] + keys[:start] if key in unmarked]
        now = time.monotonic()
        held = {key for who, (key, since) in self._looking.items() if who != g.marker and now - since < _HOLD}
        # Opening a part that is fully marked shows its first answer, to look over.
        free = [key for key in waiting if key not in held] or waiting or ([] if after else keys)
        return redirect(f"/part/{part}/{free[0]}" if free else "/", 303)

    def answer(self, part: str, key: str, error: str = "", seen: int | None = None) -> str:
        pile, assignment = self.queue.pile(part), self.room.assignment
        item, keys = pile.item(key), list(pile.items)
        self._looking[g.marker] = key, time.monotonic()
        standing, saved, at = self.queue.standing(item), item.saved, keys.index(key)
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
            writers=[self.room.roster.entrants[student] for student in item.students[:8]],
            saved=saved,
            seen=saved.id if seen is None else seen,
            given=saved.decision and pile.rubric.share(pile.part, saved.decision, assignment) * item.mark.max_score,
            shares=pile.shares(),
            rubric_warning=rubric_warning(pile, item.mark.max_score),
            comments=pile.comments(),
            place=(at + 1, len(keys)),
            done=len(keys) - len(pile.waiting()),
            neighbours=(keys[at - 1], keys[(at + 1) % len(keys)]),
            entered=request.form if error and "seen" in request.form and "item" not in request.form else None,
            error=error,
            known_html=whole.html,
        )

    def save(self, part: str, key: str) -> Page:
        form, seen = request.form, _seen()
        score, meant, comment = (as_typed(form.get(field, "")) for field in ("score", "meant", "comment"))
        entered = Entered(form.getlist("ticked"), "none" in form, score, meant, comment)
        try:
            said = service.mark(self.room, _actor(), self.queue, part, key, entered, seen)
        except GraderError as error:
            return self.answer(part, key, str(error), _still_seen(error)), status_of(error)
        item = self.queue.pile(part).items.get(key)
        self._did(said, can_be_undone=item is None or item.saved.id != seen)
        if item and item.waits:
            self._done[g.marker] += " It still needs a person: put it another way, or give the points."
            return redirect(f"/part/{part}/{key}", 303)
        return self.next_answer(part, after=key)

    def read(self, part: str, key: str) -> Page:
        """How what was meant would be read. Nothing is saved."""
        meant = as_typed(request.form.get("meant", ""))
        try:
            item = self.queue.pile(part).item(key)
            if not meant or part in self.room.assignment.by_person:
                return jsonify(html="")
            return jsonify(html=reading_of(self.queue, item, meant))
        except GraderError as error:
            return jsonify(fault=str(error))

    def reweigh(self, part: str, key: str) -> Page:
        form = request.form
        try:
            said = service.reweigh(self.room, _actor(), self.queue, part, form["item"], form["score"], form["seen"])
        except GraderError as error:
            return self.answer(part, key, str(error)), status_of(error)
        last, worth = self.room.store.acts.last_by(g.marker), self.room.assignment.points[PartId(part)]
        has_changed = points(self.queue.pile(part).shares()[form["item"]] * worth) != form["seen"]
        self._did(said, can_be_undone=has_changed and last is not None and last.layer == "rubric")
        return redirect(f"/part/{part}/{quote(key, safe='')}", 303)

    def undo(self) -> Page:
        try:
            if g.marker in self._changed_nothing:
                self._changed_nothing.discard(g.marker)
                raise GraderError(
                    "Your last save changed no mark, so nothing was undone. Undo again to go further back."
                )
            seen = _seen("last_act") if "last_act" in request.form else None
            undone = self._undone.get((g.marker, seen)) or service.undo(self.room, _actor(), self.queue, seen)
        except GraderError as error:
            return self._page("queue.html", progress=self.queue.progress(), error=str(error)), status_of(error)
        if seen:
            self._undone[g.marker, seen] = undone
        self._did(undone.message, can_be_undone=True)
        return redirect(f"/part/{undone.part}/{undone.key}" if undone.key else "/", 303)

    def students(self) -> Page:
        roster = self.room.roster
        entrants = [entrant for entrant in roster.entrants.values() if not roster.is_taken_back(entrant)]
        return self._page(
            "students.html", students=entrants if g.names else sorted(entrants, key=lambda e: e.variant[-6:])
        )

    def _entrant(self, label: str) -> Entrant:
        if (entrant := self.room.roster.by_variant.get(label)) is None:
            abort(404, "There is no such student.")
        if self.room.roster.is_taken_back(entrant):
            abort(409, "This re-sit has been taken back, so it takes no marks.")
        return entrant

    def student(self, label: str, error: str = "", seen: Seen | None = None) -> str:
        entrant, standings, assignment = self._entrant(label), self.queue.standings, self.room.assignment
        standing, decisions = standings.of(entrant), standings.decisions(entrant)
        view = self.queue.view(standing)
        shown = _shown(standing, view) or {part.id: part for part in blank_parts(assignment)}
        showing = {
            str(id): Seen(last_act(decisions, entrant, part, assignment).id, answer_key(part.answer))
            for id, part in shown.items()
        }
        if seen:
            showing[request.form["part"]] = seen
        return self._page(
            "student.html",
            standing=standing,
            doubts=[with_its_command(doubt, self.room) for doubt in standing.doubts],
            outcomes=[standings.outcome(member) for member in self.room.roster.members(entrant)],
            marks=shown,
            questions=view.questions,
            seen=showing,
            overridden={part for part, _ in decisions.overrides()},
            entered=request.form if error else None,
            error=error,
            known_html=view.html,
            assets=view.assets,
        )

    def override(self, label: str) -> Page:
        form, entrant = request.form, self._entrant(label)
        seen, score, reason = Seen(_seen(), form["answer"]), form["score"].strip() or None, printable(form["reason"])
        try:
            done = service.override(
                self.room, _actor(), self.room.roster.name(entrant), form["part"], score, reason, seen
            )
        except GraderError as error:
            return self.student(label, str(error), None if isinstance(error, Conflict) else seen), status_of(error)
        acts = (act for act, _ in self.room.store.acts.about(entrant.id) if act.part == form["part"])
        has_changed = any(act.id > seen.act and act.layer == "override" for act in acts)
        if score is None and not has_changed:
            return self.student(label, f"Give the points: {done.message}", seen), 400
        self._did(done.message, can_be_undone=has_changed)
        return redirect(f"/student/{label}#{quote(form['part'])}", 303)

    def decisions(self, error: str = "", action: str = "", seen: int | None = None) -> str:
        return self._page(
            "decisions.html",
            seen=self.room.store.last_ruling() if seen is None else seen,
            in_force=list(rulings_in_force(self.room)),
            overrides=list(overrides_in_force(self.room)),
            can_be_taken_back=TAKING_BACK,
            roster=self.room.roster,
            assignment=self.room.assignment,
            parts=[(part, part) for part in self.room.assignment.points],
            action=action,
            entered=request.form,
            error=error,
        )

    def decide(self, action: str) -> Page:
        takes_back = "take_back" in request.form
        form = (TAKING_BACK if takes_back else MAKING).get(action) or abort(404, "There is no such decision.")
        try:
            done = form(self.room, _actor(_seen()), Fields.of(request.form))
        except GraderError as error:
            return self.decisions(str(error), "" if takes_back else action, _still_seen(error)), status_of(error)
        self._did(done.message, can_be_undone=False)
        return redirect("/decisions", 303)


def _shown(standing: Standing, view: VariantView) -> dict[str, PartResult]:
    """The student's marks, each with all its feedback."""
    views = {part.id: part for question in view.questions for part in question.parts}
    return {m.id: replace(m, feedback=feedback_on(m, views[m.id])) for m in standing.parts if m.id in views}
