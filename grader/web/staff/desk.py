"""The marker's pages. A class has one desk, at which its staff take turns."""

import threading
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from flask import jsonify, request
from msgspec.structs import replace

from grader.classes import service
from grader.classes.classroom import Classroom
from grader.classes.hand_marking.entered import Entered, as_typed, reading_of, rubric_warning
from grader.classes.hand_marking.queue import Item, Pile, Progress, Queue
from grader.classes.results.gate import is_outdated
from grader.classes.results.standing import Standing
from grader.classes.roster.entrant import Entrant
from grader.classes.service import Role
from grader.classes.service.marking import Undone, named, writers_for
from grader.errors import Conflict, Forbidden, GraderError
from grader.marking.result import PartResult, points
from grader.part_id import PartId
from grader.rendering.report import feedback_on
from grader.rendering.views import VariantView
from grader.web.server import status_of
from grader.web.signing_in import ByToken
from grader.web.site import Served
from grader.web.visit import Page, Visit, number_in

_HOLD = 120  # seconds for which an answer on one marker's screen is not offered to another


def still_seen(error: GraderError) -> int | None:
    """A form that comes back for a slip must not replace a newer decision unannounced, so it keeps what it saw."""
    return None if isinstance(error, Conflict) else number_in("seen")


def with_feedback(standing: Standing, view: VariantView) -> dict[str, PartResult]:
    """The student's marks, each with all its feedback."""
    views = {part.id: part for question in view.questions for part in question.parts}
    return {m.id: replace(m, feedback=feedback_on(m, views[m.id])) for m in standing.parts if m.id in views}


class Desk:
    visit: Visit  # whose turn it is

    def __init__(self, room: Classroom) -> None:
        self.room, self.queue, self.lock = room, Queue(room), threading.Lock()
        self._looking: dict[str, tuple[str, float]] = {}  # by marker: an answer's key, and since when
        self._done: dict[str, str] = {}  # by marker: what their last request did, until a page has said it
        self._changed_nothing: set[str] = set()  # the markers whose last save left nothing to undo
        self._undone: dict[tuple[str, int | None], Undone] = {}  # by marker and act, for a form that is sent twice

    @property
    def marker(self) -> str:
        return self.visit.account.name

    @property
    def shows_names(self) -> bool:
        return self.visit.account.role is Role.INSTRUCTOR and request.cookies.get("names") == "shown"

    def call(self, entrant: Entrant) -> str:
        if not self.shows_names:
            sitting = f", {entrant.occasion}" if entrant.is_later else ""
            return f"{'Group' if entrant.is_group else 'Student'} {entrant.variant[-6:]}{sitting}"
        if entrant.is_group:
            return f"{entrant.id} ({', '.join(each.name or each.id for each in self.room.roster.members(entrant))})"
        return f"{entrant.name} ({entrant.id})".lstrip()

    def page(self, template: str, **context: Any) -> str:
        room, visit = self.room, self.visit
        last, appeals = room.store.acts.last_by(self.marker), service.list_appeals(room, visit.staff_actor())
        shared = {
            "title": room.assignment.title,
            "terms": room.assignment.terms,
            "base": visit.base,
            "script": f"{request.script_root}/app.js",
            "marker": self.marker,
            "names": self.shows_names,
            "call": self.call,
            "outcome": self._done.pop(self.marker, ""),
            "last_act": last.id if last else 0,
            "undoes": named(last) if last else "",
            "open_appeals": sum(not appeal.reply for appeal in appeals),
            "is_outdated": is_outdated(room),
            "fault": visit.site.fault,
        }
        return visit.page(room.setup.course, f"web/{template}", **(shared | context))

    def did(self, what: str, *, can_be_undone: bool) -> None:
        self._done[self.marker] = what
        if can_be_undone:
            self._changed_nothing.discard(self.marker)
        else:
            self._changed_nothing.add(self.marker)

    # The answers that this marker may see

    def _keys(self, pile: Pile) -> list[str]:
        actor = self.visit.staff_actor()
        return [key for key, item in pile.items.items() if not actor.sections or writers_for(self.room, actor, item)]

    def _item(self, part: str, key: str) -> tuple[Item, list[Entrant]]:
        item = self.queue.pile(part).item(key)
        if not (writers := writers_for(self.room, self.visit.staff_actor(), item)):
            raise Forbidden("This answer is from a section that you do not mark.")
        return item, writers

    def progress(self) -> dict[PartId, Progress]:
        whole = self.queue.progress()
        if not self.visit.account.sections:
            return whole
        own = {pile: self._keys(pile) for pile in map(self.queue.pile, whole)}
        return {pile.part: Progress(len(set(keys) - pile.waiting()), len(keys)) for pile, keys in own.items() if keys}

    # Pages

    def home(self) -> Page:
        return self.page("queue.html", progress=self.progress())

    def set_preferences(self) -> Page:
        visit = self.visit
        if visit.accounts is None:  # with a link, the name is the account's
            visit.account = visit.account._replace(name=ByToken.named(request.form.get("marker", "")) or self.marker)
        response = visit.go_to("/queue")
        shown = "shown" if "names" in request.form else ""
        response.set_cookie("names", shown, path=f"{request.script_root}/", httponly=True, samesite="Lax")
        return response

    def next_answer(self, part: str, after: str = "") -> Page:
        pile = self.queue.pile(part)
        keys, unmarked = self._keys(pile), pile.waiting()
        start = keys.index(after) + 1 if after in keys else 0
        waiting = [key for key in keys[start:] + keys[:start] if key in unmarked]
        now = time.monotonic()
        held = {key for who, (key, since) in self._looking.items() if who != self.marker and now - since < _HOLD}
        # Opening a part that is fully marked shows its first answer, to look over.
        free = [key for key in waiting if key not in held] or waiting or ([] if after else keys)
        return self.visit.go_to(f"/part/{part}/{free[0]}" if free else "/queue")

    def answer(self, part: str, key: str, error: str = "", seen: int | None = None) -> str:
        pile, assignment = self.queue.pile(part), self.room.assignment
        (item, writers), keys = self._item(part, key), self._keys(pile)
        self._looking[self.marker] = key, time.monotonic()
        standing, saved, at = self.queue.standings.of(writers[0]), item.saved, keys.index(key)
        question, view = (whole := self.queue.view(standing)).part(pile.part)
        shown = with_feedback(standing, whole)
        before = question.parts[: question.parts.index(view)]
        return self.page(
            "answer.html",
            item=item,
            question=question,
            part=view,
            assets=whole.assets,
            earlier=[(other, shown[other.id]) for other in before if other.id in shown and not other.by_person],
            standing=standing,
            writers=writers[:8],
            saved=saved,
            seen=saved.id if seen is None else seen,
            given=saved.decision and pile.rubric.share(pile.part, saved.decision, assignment) * item.mark.max_score,
            shares=pile.shares(),
            rubric_warning=rubric_warning(pile, item.mark.max_score),
            comments=pile.comments(keys),
            place=(at + 1, len(keys)),
            done=len(set(keys) - pile.waiting()),
            neighbours=(keys[at - 1], keys[(at + 1) % len(keys)]),
            entered=request.form if error and "seen" in request.form and "item" not in request.form else None,
            error=error,
            known_html=whole.html,
        )

    def save(self, part: str, key: str) -> Page:
        form, seen = request.form, number_in("seen")
        score, meant, comment = (as_typed(form.get(field, "")) for field in ("score", "meant", "comment"))
        entered = Entered(form.getlist("ticked"), "none" in form, score, meant, comment)
        try:
            said = service.mark(self.room, self.visit.staff_actor(), self.queue, part, key, entered, seen)
        except GraderError as error:
            return self.answer(part, key, str(error), still_seen(error)), status_of(error)
        item = self.queue.pile(part).items.get(key)
        self.did(said, can_be_undone=item is None or item.saved.id != seen)
        if item and item.waits:
            self._done[self.marker] += " It still needs a person: put it another way, or give the points."
            return self.visit.go_to(f"/part/{part}/{key}")
        return self.next_answer(part, after=key)

    def read(self, part: str, key: str) -> Page:
        """How what was meant would be read. Nothing is saved."""
        meant = as_typed(request.form.get("meant", ""))
        try:
            item, _ = self._item(part, key)
            if not meant or part in self.room.assignment.by_person:
                return jsonify(html="")
            return jsonify(html=reading_of(self.queue, item, meant))
        except GraderError as error:
            return jsonify(fault=str(error))

    def reweigh(self, part: str, key: str) -> Page:
        form = request.form
        try:
            said = service.reweigh(
                self.room, self.visit.staff_actor(), self.queue, part, form["item"], form["score"], form["seen"]
            )
        except GraderError as error:
            return self.answer(part, key, str(error)), status_of(error)
        last, worth = self.room.store.acts.last_by(self.marker), self.room.assignment.points[PartId(part)]
        has_changed = points(self.queue.pile(part).shares()[form["item"]] * worth) != form["seen"]
        self.did(said, can_be_undone=has_changed and last is not None and last.layer == "rubric")
        return self.visit.go_to(f"/part/{part}/{quote(key, safe='')}")

    def undo(self) -> Page:
        try:
            if self.marker in self._changed_nothing:
                self._changed_nothing.discard(self.marker)
                raise GraderError(
                    "Your last save changed no mark, so nothing was undone. Undo again to go further back."
                )
            seen = number_in("last_act") if "last_act" in request.form else None
            undone = self._undone.get((self.marker, seen)) or service.undo(
                self.room, self.visit.staff_actor(), self.queue, seen
            )
        except GraderError as error:
            return self.page("queue.html", progress=self.progress(), error=str(error)), status_of(error)
        if seen:
            self._undone[self.marker, seen] = undone
        self.did(undone.message, can_be_undone=True)
        return self.visit.go_to(f"/part/{undone.part}/{undone.key}" if undone.key else "/queue")


class Desks:
    def __init__(self) -> None:
        self._desks: dict[Served, Desk] = {}
        self._lock = threading.Lock()

    def of(self, served: Served) -> Desk:
        with self._lock:
            if served not in self._desks:
                self._desks[served] = Desk(served.open())
            return self._desks[served]

    def view(self, page: Callable[..., Page]) -> Callable[..., Page]:
        """`page` takes a desk, and the route's arguments."""

        def in_turn(visit: Visit, **arguments: object) -> Page:
            with (desk := self.of(visit.served)).lock:
                desk.visit = visit
                desk.room.refresh(files_too=True)
                return page(desk, **arguments)

        return in_turn
