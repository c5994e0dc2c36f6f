"""The class as a whole, gathered in one pass that keeps numbers and not results."""

import statistics
from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple, get_args

from grader.classes.classroom import Classroom
from grader.classes.decisions.doubts import Doubt
from grader.classes.results.copying import unexplained
from grader.classes.results.notes import with_its_command
from grader.classes.results.outcome import Outcome
from grader.classes.results.standing import State
from grader.classes.roster.entrant import Entrant
from grader.classes.store.facts import Student
from grader.kinds.status import Status
from grader.marking.result import UNDECIDED, PartResult, total, undecided
from grader.part_id import PartId

MAX_LISTED = 300


class PartSummary(NamedTuple):
    id: PartId
    earned: float | None  # the mean share of the points
    discrimination: float | None  # the correlation with the rest of the score
    counts: Counter[Status]
    lost: float
    waiting: int  # answers


@dataclass
class Losses:
    """What one part cost the class, as the gradebook has it: each member of a group loses the points."""

    points: float = 0  # none on a bonus part
    students: list[Student] = field(default_factory=list)
    first: Entrant | None = None  # whose work that was, for the first of them
    mistakes: dict[str, list[Student]] = field(default_factory=dict)
    unexplained: int = 0
    traits: dict[str, list[Entrant]] = field(default_factory=dict)  # of the unexplained answers


@dataclass
class Balance:
    """From the points on offer to the sum of the scores, for all who have one. Losses on parts are kept by part."""

    on_offer: float = 0
    waiting: float = 0
    bonus_parts: float = 0
    lateness: float = 0
    caps: float = 0
    deductions: float = 0
    bonuses: float = 0
    scored: float = 0

    def add(self, standing: Outcome) -> None:
        self.on_offer += float(standing.max_score)
        self.scored += float(standing.earned)
        raw = total(standing.parts)
        kept = raw * (1 - standing.penalty)
        capped = kept if standing.cap is None else min(kept, standing.cap)
        self.lateness += float(raw - kept)
        self.caps += float(kept - capped)
        self.deductions += max(float(capped - standing.earned), 0)
        self.bonuses += max(float(standing.earned - capped), 0)


class Tally:
    def __init__(self, room: Classroom) -> None:
        self.room, parts = room, room.assignment.points
        self.states: dict[str, list[str]] = {state: [] for state in get_args(State)}
        self.scores: list[float] = []
        self.counts: dict[PartId, Counter[Status]] = {part: Counter() for part in parts}
        self.losses = {part: Losses() for part in parts}
        self.balance = Balance()
        self.waiting: Counter[PartId] = Counter()  # answers
        self.mistakes: Counter[tuple[str, str]] = Counter()  # by exercise and name
        self.examples: dict[tuple[str, str], str] = {}
        self.unreadable: list[tuple[str, PartResult]] = []
        self.unread_in_finals: list[str] = []  # the students whose unreadable answers earn nothing
        self.flags: list[tuple[str, str]] = []
        self.doubts: list[Doubt] = []
        self.without_time: list[str] = []  # taken as on time, before the class was upgraded
        self.wrong: dict[str, dict[str, str]] = {}
        self.writers: dict[str, list[str]] = defaultdict(list)  # by the digest of a file with answers
        self._remarked_on: set[str] = set()
        self._shares = {part: array("d") for part in parts}
        self._rests = {part: array("d") for part in parts}

    def add(self, standing: Outcome) -> None:
        """Each member of a group has a score, but their work counts once."""
        student, entrant = standing.student, standing.entrant
        self.states[standing.state].append(student.id)
        if standing.state in ("excused", "withdrawn"):
            return
        if standing.state == "final" and standing.unread:
            self.unread_in_finals.append(student.id)
        if standing.score is not None:
            self.scores.append(float(standing.score / standing.max_score) * 100 if standing.max_score else 0)
            self._add_score(standing)
        who = student.id if student.later else entrant.id
        if who not in self._remarked_on:
            self._remarked_on.add(who)
            doubts = (with_its_command(doubt, self.room) for doubt in standing.doubts)
            remarks = (*doubts, *standing.flags, *(note.message for note in standing.notes))
            self.flags += [(who, remark) for remark in remarks]
            self.doubts += standing.doubts
        if standing.parts and entrant.id not in self.wrong:
            self._add_work(entrant, standing)

    def _add_work(self, entrant: Entrant, standing: Outcome) -> None:
        if standing.attempt:
            handed = self.room.inbox.of(entrant)
            is_timed = standing.attempt.handed_in or handed.is_known_to_be_on_time(standing.attempt)
            if handed.terms.penalty and not (is_timed or standing.doubts):
                self.without_time.append(entrant.id)
            if any(part.answer for part in standing.parts):
                self.writers[standing.attempt.digest].append(entrant.id)
        waiting = _waiting(standing)
        self.waiting.update(waiting)
        for part in standing.parts:
            if part.id in self.counts:
                self._add_answer(entrant, part, waits=part.id in waiting)
        charged = (part for part in standing.parts if part.mistake and part.status is not Status.CARRIED)
        named = {(part.id.exercise, part.mistake or ""): part.feedback for part in charged}
        self.mistakes.update(named.keys())
        self.examples = named | self.examples
        self.wrong[entrant.id] = unexplained(standing.automatic)

    def _add_answer(self, entrant: Entrant, part: PartResult, *, waits: bool) -> None:
        self.counts[part.id][part.status] += 1
        if part.status is Status.UNREADABLE:
            if len(self.unreadable) < MAX_LISTED:
                self.unreadable.append((entrant.id, part))
        elif part.traits and not (waits or part.mistake) and part.score < part.max_score:
            losses = self.losses[part.id]
            losses.unexplained += 1
            for trait in part.traits:
                losses.traits.setdefault(trait, []).append(entrant)

    def _add_score(self, standing: Outcome) -> None:
        self.balance.add(standing)
        waiting, bonus = _waiting(standing), self.room.assignment.bonus
        scores = [part.score.numerator / part.score.denominator for part in standing.parts]
        raw = sum(scores)
        for part, earned in zip(standing.parts, scores, strict=True):
            worth = part.max_score.numerator / part.max_score.denominator
            if part.id in bonus:
                self.balance.bonus_parts += earned
            elif part.id in waiting:
                self.balance.waiting += worth - earned
            if part.id in waiting or part.id not in self.counts or not worth:
                continue
            self._shares[part.id].append(earned / worth)
            self._rests[part.id].append(raw - earned)
            if earned < worth and part.id not in bonus:
                self._add_loss(standing, part, worth - earned)
            elif earned < worth and part.answer:
                self._add_loss(standing, part, 0)

    def _add_loss(self, standing: Outcome, part: PartResult, points: float) -> None:
        losses = self.losses[part.id]
        losses.points += points
        losses.students.append(standing.student)
        losses.first = losses.first or standing.entrant
        if part.mistake and part.status is not Status.CARRIED:
            losses.mistakes.setdefault(part.mistake, []).append(standing.student)

    def marked(self, part: PartId) -> int:
        """How many students have their mark for it."""
        return len(self._shares[part])

    def is_being_marked(self, part: PartId) -> bool:
        """Blanks have their mark at once. While most of what was written waits, they make a part look too hard."""
        waiting, blank = self.waiting[part], self.counts[part][Status.BLANK]
        marked = self.counts[part].total() - blank - waiting
        return waiting > marked and (blank > 0 or marked == 0)

    def parts(self) -> list[PartSummary]:
        return list(map(self._summary, self.counts))

    def _summary(self, part: PartId) -> PartSummary:
        shares, rests = self._shares[part], self._rests[part]
        earned = correlation = None
        if shares and not self.is_being_marked(part):
            earned = statistics.fmean(shares)
            if len(set(shares)) > 1 and len(set(rests)) > 1:
                correlation = statistics.correlation(shares, rests)
        return PartSummary(part, earned, correlation, self.counts[part], self.losses[part].points, self.waiting[part])


def _waiting(standing: Outcome) -> set[PartId]:
    """The parts whose points are in the gradebook's `pending` column."""
    waiting = {part.id for part in standing.parts if part.status in UNDECIDED}
    if (unread := standing.unread) and standing.undecided > undecided(standing.parts):
        waiting.update(part.id for part in unread)
    return waiting
