"""Following up new facts: marking, the class's own copies of the reports, and whose totals have moved."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from grader.classes import digests
from grader.classes.classroom import Classroom
from grader.classes.known import Bookmark
from grader.classes.results.gate import is_outdated
from grader.classes.results.grading import Grading, Scope
from grader.classes.results.outcome import Outcome
from grader.classes.results.reports import Wanted, numbered, rendered, reported
from grader.classes.results.standings import Standings
from grader.classes.roster.entrant import Entrant
from grader.classes.store.facts import Announced, Student
from grader.marking.result import points
from grader.records import encode
from grader.workers.walk import Problem


class Change(NamedTuple):
    student: Student
    before: Fraction
    after: Fraction | None
    reasons: list[str]


class Followed(NamedTuple):
    changes: list[Change]  # to marks that had been given before
    problems: list[Problem]


class _Progress(NamedTuple):
    """How far the class's reports are up to date."""

    look: str  # a digest of what every report depends on
    number: int
    collection: int


def follow_up(room: Classroom, scope: Scope | None = None, *, everyone: bool = False) -> Followed:
    """For those whom the facts since the last time bear on. By default, an edited course marks nothing."""
    grading = Grading(room, scope or ("nothing" if is_outdated(room) else "unmarked"))
    look = digests.digest(digests.of_templates(room.setup.course), digests.of_course(room.setup), room.feedback)
    last, read = room.store.record("followed", _Progress), room.bookmark()
    is_partial = last and last.look == look and not everyone
    changed = (
        room.changed_since(Bookmark(last.number, last.collection, read.rollbacks)) if last and is_partial else None
    )
    entrants = _or_everyone(room, changed)
    grading.run(entrants)
    # Those marks are changes too, and another grader may have added facts meanwhile.
    marked, meanwhile = room.bookmark(), _or_everyone(room, room.changed_since(read))
    Grading(room, "nothing" if grading.scope == "nothing" else "unmarked").run(meanwhile)
    roster = room.roster
    students = {student.id: student for entrant in (*entrants, *meanwhile) for student in roster.members(entrant)}
    changes = _Announcing(room, grading, look).run(roster.students if changed is None else list(students.values()))
    if (progress := _Progress(look, marked.number, marked.collection)) != last:
        room.store.set("followed", encode(progress))
    return Followed(changes, grading.problems)


def _or_everyone(room: Classroom, entrants: list[Entrant] | None) -> list[Entrant]:
    return list(room.roster.entrants.values()) if entrants is None else entrants


def report_paths(room: Classroom, student: Student) -> list[Path]:
    """Their report, and one for each sitting that may not count."""
    path = room.report_path(student)
    others = (numbered("other-sittings", place) for place in range(1, len(student.later) + 1))
    return [path, *(path.parent / folder / path.name for folder in others)]


class _Announcing:
    def __init__(self, room: Classroom, grading: Grading, look: str) -> None:
        self._room, self._grading, self._look, self._standings = room, grading, look, Standings(room)
        self._changes: list[Change] = []
        self._news: list[tuple[str, Announced, Announced]] = []

    def run(self, students: Sequence[Student]) -> list[Change]:
        """A report is written before it is recorded, so a run that is cut short only repeats some."""
        store = self._room.store
        for _ in rendered(
            self._room, (wanted for student in students for wanted in self._outdated(student)), len(students)
        ):
            pass
        if self._news:
            with store.transaction():
                for id, before, after in self._news:
                    store.announce(id, after)
                    if (before.score, before.penalty) != (after.score, after.penalty):
                        store.log(id, f"the score went from {_shown(before.score)} to {_shown(after.score)}")
        return self._changes

    def _outdated(self, student: Student) -> Iterator[Wanted]:
        room = self._room
        outcome, before = self._standings.outcome(student), room.store.announced(student.id)
        if change := _change(outcome, before, self._grading):
            self._changes.append(change)
        shown, paths = reported(outcome, self._standings), report_paths(room, student)
        after = Announced(outcome.score, outcome.penalty, digests.digest(self._look, *map(_as_reported, shown)))
        if after != before:
            self._news.append((student.id, before, after))
        is_there = all(path.exists() for path in paths[: len(shown)])
        if room.is_scratch or (after.report == before.report and is_there):
            return
        for path in paths[len(shown) :]:
            path.unlink(missing_ok=True)
        for standing, path in zip(shown, paths, strict=False):
            yield Wanted(standing, room.feedback, path=path)


def _as_reported(outcome: Outcome) -> str:
    """All that its report shows."""
    terms = outcome.score, outcome.undecided, outcome.penalty, outcome.extension, outcome.state
    appeals = [(appeal.id, appeal.reply) for appeal in outcome.appeals]
    return encode(
        [outcome.entrant.variant, appeals, outcome.parts, outcome.notes, outcome.remarks, outcome.lapses, terms]
    )


def _change(outcome: Outcome, before: Announced, grading: Grading) -> Change | None:
    attempt, by_hand = outcome.attempt, {part.id for part in outcome.parts if part.marker and not part.meant}
    found = grading.reasons.get((outcome.entrant.id, attempt.digest), {}) if attempt else {}
    reasons = [f"{part}: {why}" for part, why in found.items() if part not in by_hand]
    if before.penalty != outcome.penalty:
        old, new = (points(share * 100) for share in (before.penalty, outcome.penalty))
        reasons.append(f"the late penalty went from {old}% to {new}%")
    if before.score is None or (before.score == outcome.score and not reasons):
        return None
    if outcome.student.later or not reasons:
        reasons.insert(0, f"{attempt.file} counts" if attempt and outcome.parts else "no file counts")
    return Change(outcome.student, before.score, outcome.score, [*reasons, *map(str, outcome.lapses)])


def _shown(score: Fraction | None) -> str:
    return "nothing" if score is None else points(score)
