"""The class report: what the class as a whole got right and wrong, and what needs a person."""

import statistics
import sys
from array import array
from collections import Counter
from typing import NamedTuple

from grader.classes.classroom import Classroom
from grader.classes.copying import Match, find_copying, unexplained
from grader.classes.issue import Keys
from grader.classes.ledger import Ledger, Standing
from grader.kinds.status import Status
from grader.marking.result import UNDECIDED, PartResult
from grader.part_id import PartId
from grader.rendering import figures
from grader.rendering.environment import page

MAX_LISTED = 300


class PartSummary(NamedTuple):
    id: str
    earned: float | None  # the mean share of the points
    discrimination: float | None  # the correlation with the rest of the score
    counts: Counter[Status]


class Tally:
    """One pass over the class that keeps numbers, not results."""

    def __init__(self, room: Classroom) -> None:
        self.room = room
        self.states: dict[str, list[str]] = {state: [] for state in ("final", "pending", "missing", "unreadable")}
        self.scores: list[float] = []
        self.columns = {part: (array("d"), array("d")) for part in room.assignment.points}
        self.counts: dict[str, Counter[Status]] = {part: Counter() for part in room.assignment.points}
        self.mistakes: Counter[tuple[str, str]] = Counter()
        self.examples: dict[tuple[str, str], str] = {}
        self.unreadable: list[tuple[str, PartResult]] = []
        self.flags: list[tuple[str, str]] = []
        self.doubts: list[tuple[str, str]] = []
        self.untimed = 0
        self.wrong: dict[str, dict[str, str]] = {}

    def of_everyone(self) -> "Tally":
        for standing in Ledger(self.room):
            self.add(standing)
        return self

    def add(self, standing: Standing) -> Standing:
        student = standing.student.id
        self.states[standing.state].append(student)
        self.flags += [
            (student, flag) for flag in (*standing.doubts, *standing.flags, *(note.message for note in standing.notes))
        ]
        self.doubts += [(student, doubt) for doubt in standing.doubts]
        self.untimed += bool(standing.parts and standing.attempt and not standing.attempt.handed_in)
        if (score := standing.score) is None:
            return standing
        self.scores.append(float(score / standing.max_score) * 100 if standing.max_score else 0)
        earned = [part.score.numerator / part.score.denominator for part in standing.parts]
        raw = sum(earned)
        for part, own in zip(standing.parts, earned, strict=True):
            if part.id not in self.counts:
                continue
            self.counts[part.id][part.status] += 1
            if part.status not in UNDECIDED and part.max_score:
                self.columns[part.id][0].append(own * part.max_score.denominator / part.max_score.numerator)
                self.columns[part.id][1].append(raw - own)
            if part.status == Status.UNREADABLE and len(self.unreadable) < MAX_LISTED:
                self.unreadable.append((student, part))
        named = {
            (p.id.partition(".")[0], p.mistake): p.feedback
            for p in standing.parts
            if p.mistake and p.status != Status.CARRIED
        }
        self.mistakes.update(named.keys())
        self.examples = named | self.examples
        self.wrong[student] = unexplained(standing.automatic)
        return standing

    def parts(self) -> list[PartSummary]:
        def summary(part: PartId) -> PartSummary:
            shares, rests = self.columns[part]
            varies = len(set(shares)) > 1 and len(set(rests)) > 1
            correlation = statistics.correlation(shares, rests) if varies else None
            return PartSummary(part, statistics.fmean(shares) if shares else None, correlation, self.counts[part])

        return list(map(summary, self.columns))

    def copying(self) -> list[Match]:
        keys = {}
        for student in self.room.students():
            keys[student.id] = {sys.intern(part): sys.intern(key[2]) for part, key in self.keys(student.id).items()}
        return find_copying(self.wrong, keys)

    def keys(self, student: str) -> Keys:
        return self.room.store.decode(
            self.room.store.value("SELECT keys FROM variants WHERE student = ?", student), Keys
        )


def class_report(tally: Tally) -> str:
    room = tally.room
    ledger, course = Ledger(room), room.assignment.course
    parts, matches = tally.parts(), tally.copying()

    def evidence(match: Match) -> list[tuple[str, str, str, str]]:
        answers = {
            str(part.id): part.answer for part in ledger.standing(room.students("id = ?", match.student)[0]).parts
        }
        own, theirs = tally.keys(match.student), tally.keys(match.source)
        return [(part, answers[part], own.get(part, ("",))[0], theirs[part][0]) for part in match.parts]

    bins = Counter(min(9, int(score // 10)) for score in tally.scores)
    spread = figures.bars("score from, in %", "Students", {str(10 * at): bins[at] for at in range(10)})
    plotted = {
        p.id: (p.earned, p.discrimination) for p in parts if p.earned is not None and p.discrimination is not None
    }
    known = "SELECT 1 FROM submissions AS owned WHERE owned.digest = stray.digest AND owned.student IS NOT NULL"
    return page(
        course,
        "class-report.html",
        assignment=room.assignment,
        tally=tally,
        parts=parts,
        median=statistics.median(tally.scores) if tally.scores else None,
        spread=figures.drawn(spread, course),
        quality=figures.drawn(figures.scatter("share of the points earned", "Discrimination", plotted), course)
        if plotted
        else "",
        matches=[(match, evidence(match)) for match in matches[:MAX_LISTED]],
        match_count=len(matches),
        strays=room.store.run(
            f"SELECT file, fault FROM submissions AS stray WHERE student IS NULL AND NOT EXISTS ({known})"
        ),
        most=MAX_LISTED,
    )
