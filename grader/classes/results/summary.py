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
from grader.kinds.status import Status
from grader.marking.result import UNDECIDED, PartResult
from grader.part_id import PartId

MAX_LISTED = 300


class PartSummary(NamedTuple):
    id: PartId
    earned: float | None  # the mean share of the points
    discrimination: float | None  # the correlation with the rest of the score
    counts: Counter[Status]


@dataclass
class Losses:
    """What one part cost the class."""

    points: float = 0
    students: list[Entrant] = field(default_factory=list)
    mistakes: dict[str, list[Entrant]] = field(default_factory=dict)
    unexplained: int = 0
    traits: dict[str, list[Entrant]] = field(default_factory=dict)  # of the unexplained answers


class Tally:
    def __init__(self, room: Classroom) -> None:
        self.room, parts = room, room.assignment.points
        self.states: dict[str, list[str]] = {state: [] for state in get_args(State)}
        self.scores: list[float] = []
        self.counts: dict[PartId, Counter[Status]] = {part: Counter() for part in parts}
        self.losses = {part: Losses() for part in parts}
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

    @property
    def papers(self) -> int:
        return len(self.wrong)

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
        who = student.id if student.resits else entrant.id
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
        earned = [part.score.numerator / part.score.denominator for part in standing.parts]
        raw = sum(earned)
        for part, own in zip(standing.parts, earned, strict=True):
            if part.id in self.counts:
                self._add_part(entrant, part, own, raw - own)
        charged = (part for part in standing.parts if part.mistake and part.status is not Status.CARRIED)
        named = {(part.id.exercise, part.mistake or ""): part.feedback for part in charged}
        self.mistakes.update(named.keys())
        self.examples = named | self.examples
        self.wrong[entrant.id] = unexplained(standing.automatic)

    def _add_part(self, entrant: Entrant, part: PartResult, earned: float, rest: float) -> None:
        self.counts[part.id][part.status] += 1
        worth = part.max_score.numerator / part.max_score.denominator
        if part.status in UNDECIDED or not worth:
            return
        self._shares[part.id].append(earned / worth)
        self._rests[part.id].append(rest)
        if part.status is Status.UNREADABLE:
            if len(self.unreadable) < MAX_LISTED:
                self.unreadable.append((entrant.id, part))
        elif earned < worth and (part.answer or part.id not in self.room.assignment.bonus):
            losses = self.losses[part.id]
            losses.points += worth - earned
            losses.students.append(entrant)
            if part.mistake and part.status is not Status.CARRIED:
                losses.mistakes.setdefault(part.mistake, []).append(entrant)
            if part.traits and not part.mistake:
                losses.unexplained += 1
                for trait in part.traits:
                    losses.traits.setdefault(trait, []).append(entrant)

    def is_being_marked(self, part: PartId) -> bool:
        """Until then only its blank answers have a mark, and they say nothing of the rest."""
        return bool(self.counts[part][Status.PENDING])

    def parts(self) -> list[PartSummary]:
        def summary(part: PartId) -> PartSummary:
            shares, rests = self._shares[part], self._rests[part]
            if not shares or self.is_being_marked(part):
                return PartSummary(part, None, None, self.counts[part])
            varies = len(set(shares)) > 1 and len(set(rests)) > 1
            correlation = statistics.correlation(shares, rests) if varies else None
            return PartSummary(part, statistics.fmean(shares), correlation, self.counts[part])

        return list(map(summary, self.counts))
