"""The marker's queue: answers that wait for a person, part by part."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from grader.classes.classroom import Classroom
from grader.classes.decisions.peoples_marks import NO_ACT, Decisions, is_shareable
from grader.classes.hand_marking.similarity import chain
from grader.classes.issuing.texts import Texts
from grader.classes.results.reports import ticket_for
from grader.classes.results.standing import Standing
from grader.classes.results.standings import Standings
from grader.classes.service.overrides import Conflict
from grader.classes.store.facts import Act, Student, answer_key
from grader.errors import GraderError, quote
from grader.kinds.status import Status
from grader.marking.result import PartResult
from grader.part_id import PartId
from grader.rendering.views import VariantView
from grader.workers.pool import Workers

_WAITING = (Status.PENDING, Status.UNREADABLE, Status.ERROR)


@dataclass
class Item:
    """One answer, with everyone who gave it and must get the same mark for it."""

    key: str
    mark: PartResult  # the grader's own, for the first of them
    own_keys: dict[str, str] = field(default_factory=dict)  # by student

    @property
    def students(self) -> list[str]:
        return list(self.own_keys)

    @property
    def is_shared(self) -> bool:
        return self.key not in self.own_keys.values()


class Progress(NamedTuple):
    done: int
    total: int


class Pile:
    """One part's answers with their marks, as they stand now. An answer that has an override is not in it."""

    def __init__(self, room: Classroom, part: PartId, items: dict[str, Item]) -> None:
        self.part, self._assignment = part, room.assignment
        self.decisions = Decisions(room.store.acts.on(part))
        self.items: dict[str, Item] = {}
        self._overriders: dict[str, str] = {}
        overrides = {
            key: act.who
            for (layer, _, key), act in self.decisions.latest.items()
            if layer == "override" and act.decision
        }
        for key, item in items.items():
            if overrides.keys().isdisjoint(item.own_keys.values()):
                self.items[key] = item
            elif rest := {student: own for student, own in item.own_keys.items() if own not in overrides}:
                self.items[key] = Item(key, item.mark, rest)
            else:
                self._overriders[key] = overrides[next(iter(item.own_keys.values()))]

    def item(self, key: str) -> Item:
        if key in self._overriders:
            raise Conflict(
                f"{self._overriders[key]} has given this answer an override, so a mark here would not count."
            )
        if key not in self.items:
            raise Conflict(
                "This answer is no longer in the queue: the student has handed in another or is excused or withdrawn, "
                "or the part was regraded or given to everyone."
            )
        return self.items[key]

    def saved(self, item: Item) -> Act:
        """The last act on the item. It has no decision while any of the students lacks a mark."""
        acts = [self.decisions.under("mark", self.part, own, self._assignment) for own in item.own_keys.values()]
        last = max(acts, key=lambda act: act.id, default=NO_ACT)
        return last if all(act.decision for act in acts) else last._replace(decision=None)

    def waiting(self) -> list[str]:
        return [key for key, item in self.items.items() if not self.saved(item).decision]

    def shares(self) -> dict[str, Fraction]:
        return self.decisions.rubric(self.part, self._assignment)

    def comments(self) -> list[str]:
        """Those given so far, the commonest first."""
        acts = {act.id: act for act in self.decisions.latest.values() if act.layer == "mark"}.values()
        used = Counter(act.decision.comment for act in acts if act.decision and act.decision.comment)
        return [comment for comment, _ in used.most_common(30)]


class Queue:
    def __init__(self, room: Classroom, workers: Workers) -> None:
        self.room, self.workers = room, workers
        self._items: dict[PartId, dict[str, Item]] = {}
        self._ordered: set[PartId] = set()
        self._revision: object = None

    def _load(self) -> None:
        """Gather the queue, unless nothing has been collected or marked since the last time."""
        room = self.room
        # Where the best attempt counts, a person's mark can change which one that is.
        decided = room.store.acts.latest_id() if room.assignment.spec.attempts == "best" else 0
        if (revision := (room.store.setting("revision"), decided)) == self._revision:
            return
        room.forget_setup()
        shareable = {part: is_shareable(room.assignment, part) for part in room.assignment.points}
        self._items, self._ordered, self._revision = {part: {} for part in shareable}, set(), revision
        self._standings, self._texts = Standings(room), Texts.of(room)
        roster = self._standings.inbox.roster
        for standing in map(self._standings.sitting, filter(roster.counts, roster.entrants.values())):
            student, decisions = standing.student.id, self._standings.decisions(standing.student)
            for mark in (mark for mark in standing.automatic if mark.id in shareable and mark.id not in roster.credits):
                if mark.status in _WAITING or decisions.on("mark", student, mark, room.assignment).id:
                    own = answer_key(mark.answer, student)
                    key = answer_key(mark.answer) if shareable[mark.id] and mark.status == Status.PENDING else own
                    self._items[mark.id].setdefault(key, Item(key, mark)).own_keys[student] = own

    @property
    def standings(self) -> Standings:
        self._load()
        return self._standings

    def progress(self) -> dict[PartId, Progress]:
        """For each part that needs a person, counting different answers."""
        self._load()
        piles = (Pile(self.room, part, items) for part, items in self._items.items() if items)
        return {p.part: Progress(len(p.items) - len(p.waiting()), len(p.items)) for p in piles if p.items}

    def pile(self, name: str) -> Pile:
        """With like answers together."""
        self._load()
        if (part := PartId(name)) not in self._items:
            raise GraderError(f"{quote(name)} is not a part of this assignment.")
        if part not in self._ordered:
            items = list(self._items[part].values())
            self._items[part] = {items[at].key: items[at] for at in chain([item.mark.answer for item in items])}
            self._ordered.add(part)
        return Pile(self.room, part, self._items[part])

    def student(self, id: str) -> Student:
        return self.standings.inbox.roster.entrants[id]

    def standing(self, item: Item) -> Standing:
        """That of the first of the item's students."""
        return self.standings.sitting(self.student(item.students[0]))

    def view(self, standing: Standing) -> VariantView:
        self._load()
        return self._texts.view_for(ticket_for(self.room, standing.student, standing.failure), self.workers)
