"""Marking a class's stored submissions, and saying whose marks changed and why."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from grader.batch.tickets import Ticket, on_variants
from grader.batch.walk import Problem
from grader.batch.workers import Workers
from grader.classes.classroom import Classroom, Student
from grader.classes.decisions import Decisions, answer_key
from grader.classes.downloads import read_download
from grader.classes.issue import Keys, batches, keys_of
from grader.classes.ledger import Ledger
from grader.classes.store import encode
from grader.courses.variant import Variant
from grader.errors import BadFile
from grader.marking.mark import answers_to, mark_answers
from grader.marking.result import PartResult, points
from grader.markup import to_text
from grader.reading.submission import Answer, Note

Meant = dict[tuple[str, str], tuple[str, str]]


class _Job(NamedTuple):
    submission: int
    student: str
    file: str
    content: bytes


class _Marked(NamedTuple):
    parts: str
    notes: list[Note]
    keys: Keys | None


class Change(NamedTuple):
    student: Student
    before: Fraction | None
    after: Fraction | None
    reasons: list[str]


class Grading:
    def __init__(self, room: Classroom, workers: Workers) -> None:
        self.room, self.store, self.workers = room, room.store, workers
        self.problems: list[Problem] = []
        self._reasons: dict[int, dict[str, str]] = {}

    def mark(self, *, everything: bool = False, students: list[str] | None = None) -> None:
        """Mark what is new, failed or out of date; or `everything`; or all that some `students` handed in."""
        edition, meant = self.room.edition, Decisions(self.room).meant()
        rows = self.store.run(
            "SELECT id, student, edition FROM submissions LEFT JOIN marks ON submission = id WHERE fault = ''"
        )
        due = [id for id, who, marked in rows if (who in students if students else everything or marked != edition)]
        jobs = (_job(self.room, id) for id in due)
        for batch in batches(on_variants(self.workers, "Marking", partial(_mark, meant), jobs, len(due))):
            with self.store.transaction():
                self.store.set(
                    "markings", str(int(self.store.setting("markings") or 0) + 1)
                )  # a running queue watches this
                for job, marked in batch:
                    self._save(job.submission, marked, edition)

    def _save(self, id: int, marked: _Marked, edition: str) -> None:
        store = self.store
        student, file, old = store.run(
            "SELECT student, file, parts FROM submissions LEFT JOIN marks ON submission = id WHERE id = ?", id
        )[0]
        self.problems += [Problem(file, note.message, note.for_student, note.line) for note in marked.notes]
        if old and old != marked.parts:
            keys = store.decode(store.value("SELECT keys FROM variants WHERE student = ?", student), Keys)
            before, after = (store.decode(parts, list[PartResult]) for parts in (old, marked.parts))
            self._reasons[id] = dict(_differences(before, after, keys, marked.keys or keys))
            for part, reason in self._reasons[id].items():
                store.log(student, f"{part}: {reason}")
        if marked.keys:
            store.run("UPDATE variants SET keys = ? WHERE student = ?", encode(marked.keys), student)
        has_failed = not all(note.for_student for note in marked.notes)
        store.run(
            "INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?)",
            id,
            "" if has_failed else edition,
            encode(marked.notes),
            marked.parts,
        )
        store.touch(student)

    def settle(self) -> list[Change]:
        """Record each total that has moved, and return the changes to marks that had been given before."""
        changes = []
        for batch in batches(iter(self.room.students("revision > published")), 500):
            with self.store.transaction():
                ledger = Ledger(self.room)
                for standing in map(ledger.standing, batch):
                    id = standing.student.id
                    score, lost = self.store.run("SELECT score, penalty FROM students WHERE id = ?", id)[0]
                    before, after = Fraction(score) if score else None, standing.score
                    by_hand = {part.id for part in standing.parts if ledger.decisions.in_force(id, part)}
                    found = self._reasons.get(standing.attempt.id, {}) if standing.attempt else {}
                    reasons = [f"{part}: {why}" for part, why in found.items() if part not in by_hand]
                    if Fraction(lost) != standing.penalty:
                        reasons.append(
                            f"the late penalty went from {points(Fraction(lost) * 100)}% to "
                            f"{points(standing.penalty * 100)}%"
                        )
                    if before != after or Fraction(lost) != standing.penalty:
                        total = "" if after is None else str(after)
                        self.store.run(
                            "UPDATE students SET score = ?, penalty = ? WHERE id = ?", total, str(standing.penalty), id
                        )
                        self.store.log(id, f"the score went from {_shown(before)} to {_shown(after)}")
                    if before is not None and (before != after or reasons):
                        counted = (
                            f"{standing.attempt.file} now counts" if standing.attempt else "a person's mark changed"
                        )
                        changes.append(Change(standing.student, before, after, reasons or [counted]))
        return changes


def _shown(score: Fraction | None) -> str:
    return "nothing" if score is None else points(score)


def _job(room: Classroom, id: int) -> tuple[Ticket, _Job]:
    joined = "submissions JOIN contents USING (digest) JOIN students ON students.id = student"
    rows = room.store.run(f"SELECT student, file, data, variant FROM {joined} WHERE submissions.id = ?", id)
    if not rows:
        raise room.store.damaged(f"submission {id} has lost its contents")
    student, file, content, variant = rows[0]
    return Ticket(room.setup, variant, room.data(student)), _Job(id, student, file, content)


def _mark(meant: Meant, variant: Variant, job: _Job) -> _Marked:
    try:
        answers, notes = answers_to(variant.assignment, read_download(job.file, job.content))
    except BadFile as error:  # it was read when it was collected, so the fault is not the student's
        answers = dict.fromkeys(variant.assignment.points, Answer("?", doubt=str(error)))
        notes = [Note(f"The stored file can no longer be read. {error}", for_student=False)]
    retyped = {
        part: found
        for part, answer in (answers if meant else {}).items()
        for owner in ("", job.student)
        if (found := meant.get((part, answer_key(answer.text, owner))))
    }
    read = answers | {part: Answer(text, answers[part].line) for part, (text, _) in retyped.items()}
    result = mark_answers(variant, read, job.student, notes)

    def with_original(part: PartResult) -> PartResult:
        text, who = retyped[part.id]
        return replace(part, answer=answers[part.id].text, meant=text, marker=who)

    parts = [with_original(part) if part.id in retyped else part for part in result.parts]
    return _Marked(encode(parts), list(result.notes), keys_of(variant))


def _differences(
    before: list[PartResult], after: list[PartResult], old_keys: Keys, keys: Keys
) -> Iterator[tuple[str, str]]:
    now = {part.id: part for part in after}
    for old in before:
        new = now.get(old.id)
        if new is None:
            yield old.id, f"no longer in the assignment; it had earned {points(old.score)}"
        elif (old.status, old.score, old.max_score) != (new.status, new.score, new.max_score):
            was, is_now = old_keys.get(old.id, ("", "", "")), keys.get(old.id, ("", "", ""))
            pairs = {"key": (was[0], is_now[0]), "tolerance": (was[1], is_now[1])}
            pairs["points"] = points(old.max_score), points(new.max_score)
            causes = [f"the {name} went from {a} to {b}" for name, (a, b) in pairs.items() if a and b and a != b]
            marks = (f"{part.status} {points(part.score)}/{points(part.max_score)}" for part in (old, new))
            yield old.id, f"{' → '.join(marks)} ({'; '.join(causes) or to_text(new.feedback)})"
