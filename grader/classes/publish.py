"""Writing a class's reports, its gradebook and its class report from the store."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from grader.batch.loose import Graded
from grader.batch.workers import FAILED, Workers
from grader.classes.classroom import Classroom, Setup
from grader.classes.grading import Grading
from grader.classes.ledger import Ledger, Standing
from grader.classes.summary import Tally, class_report
from grader.classes.tables import to_csv
from grader.courses.variant import Variant, from_data, without_solvers
from grader.errors import CourseError
from grader.files import write
from grader.marking.result import UNDECIDED, PartResult, Result, points
from grader.rendering.reports import record, report

CLASS_REPORT = "class-report.html"


class Job(NamedTuple):
    standing: Standing
    data: dict[str, Any]
    feedback: str | None
    path: Path


def variant_of(setup: Setup, standing: Standing, data: dict[str, Any], solver_failed: bool = False) -> Variant:
    """The student's variant. If its solver has hung or died, one that will not run it again."""
    if solver_failed or any(note.message == FAILED for note in standing.notes):
        return without_solvers(setup.assignment, standing.student.variant, FAILED)
    return from_data(setup.assignment, standing.student.variant, data)


def _result(setup: Setup, job: Job, solver_failed: bool) -> Result:
    standing = job.standing
    variant = variant_of(setup, standing, job.data, solver_failed)

    def filled(part: PartResult) -> PartResult:
        """Rubric items may speak of the variant's data."""
        if not (part._marker and "{" in part.feedback and part.id in setup.assignment._prose):
            return part
        feedback = part.feedback
        for item in setup.assignment._part(part.id).rubric.values():
            try:
                feedback = feedback.replace(
                    item.text, variant._questions[part.id.partition(".")[0]].text(item.text, part.id)
                )
            except CourseError:
                continue
        return replace(part, feedback=feedback)

    return Result(standing.student.id, variant, tuple(map(filled, standing.parts)), standing.notes, standing.penalty)


def _write_report(setup: Setup, solver_failed: bool, job: Job) -> bool:
    if job.standing.parts:
        write(job.path, report(_result(setup, job, solver_failed), "report.html", job.feedback))
    else:
        job.path.unlink(missing_ok=True)
    return True


def _graded(setup: Setup, solver_failed: bool, job: Job) -> Graded:
    if not job.standing.parts:
        return Graded([])
    result, attempt = _result(setup, job, solver_failed), job.standing.attempt
    return Graded([], record(result, job.feedback, attempt.file if attempt else ""), result._automatic_share)


def job_for(room: Classroom, standing: Standing) -> Job:
    path = room.folder / "reports" / f"{standing.student.folder}.html"
    return Job(standing, room.data(standing.student.id), room.store.setting("feedback") or None, path)


def graded(room: Classroom, workers: Workers) -> Iterator[Graded]:
    """The JSON record of every student who has a score."""
    ledger, students = Ledger(room), room.students()

    def make(at: int) -> Job:
        return job_for(room, ledger.standing(students[at]))

    for at, item in enumerate(workers.each("Results", partial(_graded, room.setup, False), len(students), make)):
        yield item or _graded(room.setup, True, make(at))


def refresh(room: Classroom, workers: Workers) -> None:
    """Follow up what people have changed in the store."""
    if room.students("revision > published"):
        Grading(room, workers).settle()
        publish(room, workers)


def publish(room: Classroom, workers: Workers) -> Tally:
    """Write the reports that are out of date, the gradebook and the class report."""
    revisions = dict(room.store.run("SELECT id, revision FROM students WHERE revision > published"))
    ledger, students = Ledger(room), [student for student in room.students() if student.id in revisions]

    def make(at: int) -> Job:
        return job_for(room, ledger.standing(students[at]))

    for at, written in enumerate(
        workers.each("Reports", partial(_write_report, room.setup, False), len(students), make)
    ):
        if not written:
            _write_report(room.setup, True, make(at))
    tally = Tally(room)
    rows = _gradebook(room, map(tally.add, Ledger(room)))
    write(room.folder / "grades.csv", "\ufeff" * _needs_mark(room) + to_csv(rows))
    write(room.folder / CLASS_REPORT, class_report(tally))
    with room.store.transaction():
        for student, revision in revisions.items():
            room.store.run("UPDATE students SET published = ? WHERE id = ?", revision, student)
    return tally


def _needs_mark(room: Classroom) -> bool:
    """Excel reads accents only after a byte-order mark, which other programs trip over: so only when needed."""
    return not all((student.id + student.name).isascii() for student in room.students())


def _gradebook(room: Classroom, standings: Iterator[Standing]) -> Iterator[list[object]]:
    worth = room.assignment._points
    yield ["student", "name", "score", "max_score", "status", "pending", "late_penalty", "attempts", *worth, "notes"]
    for standing in standings:
        marks = {part.id: part.status if part.status in UNDECIDED else points(part.score) for part in standing.parts}
        yield [
            standing.student.id,
            standing.student.name,
            "" if (score := standing.score) is None else points(score),
            points(standing.max_score if standing.parts else sum(worth.values(), Fraction(0))),
            standing.state,
            points(standing.undecided) if standing.parts else "",
            f"{points(standing.penalty * 100)}%" if standing.penalty else "",
            standing.attempts,
            *(marks.get(part, "") for part in worth),
            " ".join([*standing.doubts, *standing.flags, *(f"{part} is unreadable." for part in standing.unread)]),
        ]
