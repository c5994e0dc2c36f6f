"""A student's standing as a report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from grader.batch.loose import Graded
from grader.batch.tickets import Ticket, on_variants
from grader.batch.workers import Workers
from grader.classes.classroom import Classroom
from grader.classes.ledger import Ledger
from grader.classes.standing.standing import Standing
from grader.classes.store.records import Student
from grader.classes.texts import Texts
from grader.courses.variant import Variant
from grader.errors import Failure
from grader.marking.result import Result, automatic_share
from grader.rendering.report import Report, report_of
from grader.rendering.report_formats import formatted, record


def ticket_for(room: Classroom, student: Student, failure: Failure | None) -> Ticket:
    """A solver that hung or died in marking is not run again just to show the marks."""
    return replace(room.ticket(student), failure=failure)


def report_on(standing: Standing, variant: Variant, texts: Texts, feedback: str | None) -> Report:
    result = Result(standing.student.id, variant, standing.parts, standing.notes, standing.penalty)
    return report_of(result, feedback, texts.view(variant))


def graded(room: Classroom, workers: Workers) -> Iterator[Graded]:
    """The JSON record of every student who has a score."""
    jobs = ((ticket_for(room, each.student, each.failure), each) for each in Ledger(room) if each.parts)
    work = partial(_graded, Texts.of(room), room.feedback)
    return (item for _, item in on_variants(workers, "Results", work, jobs, len(room.holdings.owned)))


def _graded(texts: Texts, feedback: str | None, variant: Variant, standing: Standing) -> Graded:
    made = record(report_on(standing, variant, texts, feedback), standing.attempt.file if standing.attempt else "")
    return Graded([], made, automatic_share(standing.parts, variant.assignment))


def in_formats(room: Classroom, workers: Workers, wanted: Sequence[tuple[Standing, str]]) -> Iterator[str]:
    """Each of these students' reports, in the format beside them."""
    jobs = ((ticket_for(room, standing.student, standing.failure), (standing, format)) for standing, format in wanted)
    work = partial(_formatted, Texts.of(room), room.feedback)
    return (text for _, text in on_variants(workers, "Feedback files", work, jobs, len(wanted)))


def _formatted(texts: Texts, feedback: str | None, variant: Variant, job: tuple[Standing, str]) -> str:
    standing, format = job
    return formatted(report_on(standing, variant, texts, feedback), format)
