"""Writing a class's reports, its gradebook and its class report from the store."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from grader.batch.loose import Graded
from grader.batch.tickets import Ticket, on_variants
from grader.batch.workers import Workers
from grader.classes.classroom import Classroom
from grader.classes.grading import Grading
from grader.classes.ledger import Ledger, Standing
from grader.classes.summary import Tally, class_report
from grader.classes.tables import to_csv
from grader.courses.variant import Variant
from grader.errors import Failure
from grader.files import write
from grader.marking.result import UNDECIDED, Result, points
from grader.rendering.report import report_of
from grader.rendering.report_formats import formatted, record

CLASS_REPORT = "class-report.html"


class Job(NamedTuple):
    standing: Standing
    feedback: str | None
    path: Path


def ticket_for(room: Classroom, standing: Standing) -> Ticket:
    """If its solver has hung or died, it will not be run again."""
    messages = {note.message for note in standing.notes}
    failure = next((failure for failure in Failure if f"The grader failed. {failure.value}" in messages), None)
    return replace(room.ticket(standing.student), failure=failure)


def _result(variant: Variant, standing: Standing) -> Result:
    return Result(standing.student.id, variant, standing.parts, standing.notes, standing.penalty)


def _write_report(variant: Variant, job: Job) -> None:
    if job.standing.parts:
        write(job.path, formatted(report_of(_result(variant, job.standing), job.feedback), "html"))
    else:
        job.path.unlink(missing_ok=True)


def _graded(variant: Variant, job: Job) -> Graded:
    if not job.standing.parts:
        return Graded([])
    result, attempt = _result(variant, job.standing), job.standing.attempt
    return Graded([], record(report_of(result, job.feedback), attempt.file if attempt else ""), result.automatic_share)


def job_for(room: Classroom, standing: Standing) -> tuple[Ticket, Job]:
    path = room.folder / "reports" / f"{standing.student.folder}.html"
    return ticket_for(room, standing), Job(standing, room.store.setting("feedback") or None, path)


def graded(room: Classroom, workers: Workers) -> Iterator[Graded]:
    """The JSON record of every student who has a score."""
    jobs = (job_for(room, standing) for standing in Ledger(room))
    return (item for _, item in on_variants(workers, "Results", _graded, jobs, len(room.students())))


def refresh(room: Classroom, workers: Workers) -> None:
    """Follow up what people have changed in the store."""
    if room.students("revision > published"):
        Grading(room, workers).settle()
        publish(room, workers)


def publish(room: Classroom, workers: Workers) -> Tally:
    """Write the reports that are out of date, the gradebook and the class report."""
    revisions = dict(room.store.run("SELECT id, revision FROM students WHERE revision > published"))
    ledger, students = Ledger(room), [student for student in room.students() if student.id in revisions]
    jobs = (job_for(room, ledger.standing(student)) for student in students)
    for _ in on_variants(workers, "Reports", _write_report, jobs, len(students)):
        pass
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
    worth = room.assignment.points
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
