"""The class as a whole, gathered in one pass that keeps numbers and not results."""

import statistics
from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple, get_args

from grader.classes.classroom import Classroom
from grader.classes.results.copying import unexplained
from grader.classes.results.standing import Standing, State
from grader.classes.store.facts import Student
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
    students: list[Student] = field(default_factory=list)
    mistakes: dict[str, list[Student]] = field(default_factory=dict)
    unexplained: int = 0
    traits: dict[str, list[Student]] = field(default_factory=dict)  # of the unexplained answers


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
        self.flags: list[tuple[str, str]] = []
        self.doubts: list[tuple[str, str]] = []
        self.without_time: list[str] = []
        self.wrong: dict[str, dict[str, str]] = {}
        self.writers: dict[str, list[str]] = defaultdict(list)  # by the digest of a file with answers
        self._remarked_on: set[str] = set()
        self._shares = {part: array("d") for part in parts}
        self._rests = {part: array("d") for part in parts}

    @property
    def papers(self) -> int:
        return len(self.wrong)

    @property
    def untimed(self) -> int:
        return len(self.without_time)

    def add(self, standing: Standing) -> None:
        """Each member of a group has a score, but their work counts once."""
        student, entrant = standing.student, standing.entrant
        self.states[standing.state].append(student.id)
        if standing.state in ("excused", "withdrawn"):
            return
        if standing.score is not None:
            self.scores.append(float(standing.score / standing.max_score) * 100 if standing.max_score else 0)
        who = student.id if student.resit else entrant.id
        if who not in self._remarked_on:
            self._remarked_on.add(who)
            remarks = (*standing.doubts, *standing.flags, *(note.message for note in standing.notes))
            self.flags += [(who, remark) for remark in remarks]
            self.doubts += [(who, doubt) for doubt in (*standing.doubts, *standing.cautions)]
        if standing.parts and entrant.id not in self.wrong:
            self._add_work(entrant, standing)

    def _add_work(self, student: Student, standing: Standing) -> None:
        if standing.attempt:
            is_on_time = standing.attempt.source and standing.attempt.source.system == "canvas"  # or it would say LATE
            is_timed = standing.attempt.handed_in or is_on_time or not self.room.inbox.of(student).terms.due
            if not (is_timed or standing.doubts):
                self.without_time.append(student.id)
            if any(part.answer for part in standing.parts):
                self.writers[standing.attempt.digest].append(student.id)
        earned = [part.score.numerator / part.score.denominator for part in standing.parts]
        raw = sum(earned)
        for part, own in zip(standing.parts, earned, strict=True):
            if part.id in self.counts:
                self._add_part(student, part, own, raw - own)
        charged = (part for part in standing.parts if part.mistake and part.status is not Status.CARRIED)
        named = {(part.id.exercise, part.mistake or ""): part.feedback for part in charged}
        self.mistakes.update(named.keys())
        self.examples = named | self.examples
        self.wrong[student.id] = unexplained(standing.automatic)

    def _add_part(self, student: Student, part: PartResult, earned: float, rest: float) -> None:
        self.counts[part.id][part.status] += 1
        worth = part.max_score.numerator / part.max_score.denominator
        if part.status in UNDECIDED or not worth:
            return
        self._shares[part.id].append(earned / worth)
        self._rests[part.id].append(rest)
        if part.status is Status.UNREADABLE:
            if len(self.unreadable) < MAX_LISTED:
                self.unreadable.append((student.id, part))
        elif earned < worth and (part.answer or part.id not in self.room.assignment.bonus):
            losses = self.losses[part.id]
            losses.points += worth - earned
            losses.students.append(student)
            if part.mistake and part.status is not Status.CARRIED:
                losses.mistakes.setdefault(part.mistake, []).append(student)
            if part.traits and not part.mistake:
                losses.unexplained += 1
                for trait in part.traits:
                    losses.traits.setdefault(trait, []).append(student)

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
