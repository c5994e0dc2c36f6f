"""The marker's queue: answers that wait for a person, part by part."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from grader.classes.classroom import Classroom
from grader.classes.decisions.peoples_marks import Decisions, is_shareable
from grader.classes.hand_marking.similarity import chain
from grader.classes.issuing.texts import Texts
from grader.classes.known import Bookmark
from grader.classes.results.standing import Standing
from grader.classes.results.standings import Standings
from grader.classes.roster.entrant import Entrant
from grader.classes.store.facts import EVERYONE, Act, answer_key
from grader.errors import Conflict, GraderError, quote
from grader.kinds.status import Status
from grader.marking.result import PartResult
from grader.part_id import PartId
from grader.rendering.views import VariantView

_WAITING = (Status.PENDING, Status.UNREADABLE, Status.ERROR)


class _Answer(NamedTuple):
    """One entrant's."""

    key: str
    mark: PartResult  # the grader's own
    act: Act  # the last mark that a person gave it


@dataclass
class Item:
    """One answer, with everyone who gave it and must get the same mark for it."""

    key: str
    answers: dict[str, _Answer] = field(default_factory=dict)  # by entrant

    @property
    def students(self) -> list[str]:
        return list(self.answers)

    @property
    def mark(self) -> PartResult:
        return next(iter(self.answers.values())).mark

    @property
    def own_keys(self) -> dict[str, str]:
        return {student: answer.key for student, answer in self.answers.items()}

    @property
    def is_shared(self) -> bool:
        return self.key != next(iter(self.answers.values())).key

    @property
    def saved(self) -> Act:
        """The last act on it. A shared mark is for all who write the same, though it may not have reached them yet."""
        acts = [answer.act for answer in self.answers.values()]
        last = max(acts, key=lambda act: act.id)
        is_everyones = all(act.decision or (last.is_shared and (act.is_shared or not act.id)) for act in acts)
        return last if is_everyones else last._replace(decision=None)

    @property
    def waits(self) -> bool:
        """It has no mark yet, or the grader could not decide on what was meant either."""
        decision = self.saved.decision
        return decision is None or (bool(decision.meant) and self.mark.status in _WAITING)


class Progress(NamedTuple):
    done: int
    total: int


class Pile:
    """One part's answers. An answer that has an override is not among them."""

    def __init__(self, room: Classroom, part: PartId) -> None:
        self.part, self._room = part, room
        self.items: dict[str, Item] = {}
        self.is_ordered = False
        self._is_shareable = is_shareable(room.assignment, part)
        self._unmarked: set[str] = set()
        self._changed: set[str] = set()  # since those were last counted
        self._places: dict[str, str] = {}  # by entrant, the key of their item
        self._overriders: dict[str, str] = {}  # by that key

    def place(self, entrant: Entrant, mark: PartResult | None, decisions: Decisions) -> None:
        """Put the entrant's answer where it belongs now. With no `mark` they have none that counts."""
        id, answer = entrant.id, self._answer(entrant, mark, decisions) if mark else None
        key = self._key(answer) if answer else ""
        if answer and (override := decisions.overrides().get((self.part, answer.key))):
            self._overriders[key], answer, key = override.who, None, ""
        if (old := self._places.pop(id, key)) != key:
            del self.items[old].answers[id]
            self._recount(old)
        if answer:
            self._places[id] = key
            self.items.setdefault(key, Item(key)).answers[id] = answer
            self._recount(key)

    def _answer(self, entrant: Entrant, mark: PartResult, decisions: Decisions) -> _Answer | None:
        act = decisions.on("mark", entrant.id, mark, self._room.assignment)
        return _Answer(answer_key(mark.answer, entrant.id), mark, act) if mark.status in _WAITING or act.id else None

    def _key(self, answer: _Answer) -> str:
        is_shared = self._is_shareable and answer.mark.status == Status.PENDING
        return answer_key(answer.mark.answer) if is_shared else answer.key

    def _recount(self, key: str) -> None:
        self._changed.add(key)
        if not self.items[key].answers:
            del self.items[key]

    def waiting(self) -> set[str]:
        """The keys of the items that have no mark."""
        self._unmarked -= self._changed
        self._unmarked |= {key for key in self._changed if key in self.items and self.items[key].waits}
        self._changed.clear()
        return self._unmarked

    def order(self) -> None:
        """Put like answers together. Those that come later go to the end."""
        if not self.is_ordered:
            items = list(self.items.values())
            self.items = {items[at].key: items[at] for at in chain([item.mark.answer for item in items])}
            self.is_ordered = True

    def item(self, key: str) -> Item:
        if key in self.items:
            return self.items[key]
        if who := self._overriders.get(key):
            raise Conflict(f"{who} has given this answer an override, so a mark here would not count.")
        raise Conflict(
            "This answer is no longer in the queue: the student has handed in another or is excused or withdrawn, "
            "or the part was regraded or given to everyone."
        )

    def key_of(self, entrant: str) -> str:
        """Empty if their answer is not here."""
        return self._places.get(entrant, "")

    @property
    def rubric(self) -> Decisions:
        """The changes that markers have made to rubrics."""
        return Decisions(self._room.store.acts.about(EVERYONE))

    def shares(self) -> dict[str, Fraction]:
        return self.rubric.rubric(self.part, self._room.assignment)

    def comments(self, keys: list[str]) -> list[str]:
        """Those given so far on these answers, the commonest first."""
        decisions = (self.items[key].saved.decision for key in keys)
        used = Counter(decision.comment for decision in decisions if decision and decision.comment)
        return [comment for comment, _ in used.most_common(30)]


class Queue:
    def __init__(self, room: Classroom) -> None:
        self.room, self.standings = room, Standings(room)
        self._piles: dict[PartId, Pile] = {}
        self._bookmark: Bookmark | None = None

    def _catch_up(self) -> None:
        room = self.room
        if (bookmark := room.bookmark()) == self._bookmark:
            return
        entrants = room.changed_since(self._bookmark) if self._bookmark else None
        self._bookmark = None  # in case this is cut short
        if entrants is None:
            room.forget_setup()
            self._piles = {part: Pile(room, part) for part in room.assignment.points}
            self._texts, entrants = Texts.of(room), list(room.roster.entrants.values())
        roster = room.roster
        for entrant in entrants:
            marks = self.standings.of(entrant).automatic if roster.counts(entrant) else ()
            by_part = {mark.id: mark for mark in marks if mark.id not in roster.credits}
            decisions = self.standings.decisions(entrant)
            for part, pile in self._piles.items():
                pile.place(entrant, by_part.get(part), decisions)
        self._bookmark = bookmark

    def progress(self) -> dict[PartId, Progress]:
        """For each part that needs a person, counting different answers."""
        self._catch_up()
        piles = (pile for pile in self._piles.values() if pile.items)
        return {pile.part: Progress(len(pile.items) - len(pile.waiting()), len(pile.items)) for pile in piles}

    def pile(self, name: str) -> Pile:
        self._catch_up()
        if (pile := self._piles.get(PartId(name))) is None:
            raise GraderError(f"{quote(name)} is not a part of this assignment.")
        pile.order()
        return pile

    def standing(self, item: Item) -> Standing:
        """That of the first of the item's entrants."""
        return self.standings.of(self.room.roster.entrants[item.students[0]])

    def view(self, standing: Standing) -> VariantView:
        self._catch_up()
        return self._texts.view_for(self.room.ticket(standing.entrant, standing.failure), self.room.workers)
