"""Grading answer files that belong to no class: each names its assignment and public variant."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from grader.answer_files.submission import Submission, read_submission
from grader.courses.assignment import Assignment
from grader.courses.course import Course
from grader.courses.spec import ExerciseSpec
from grader.courses.terms import SITE_ONLY, refuse_if_set
from grader.courses.variant import Variant, public_name
from grader.errors import BadFile, CourseError, GraderError
from grader.marking.mark import mark
from grader.rendering.report import report_of
from grader.rendering.report_formats import Record, formatted, record
from grader.workers.pool import Workers
from grader.workers.tickets import Setup, Ticket, on_variants
from grader.workers.walk import Found, Problem


class Graded(NamedTuple):
    """All that is wanted of one file, ready to cross from a worker."""

    problems: list[Problem]
    record: Record | None = None
    share: Fraction = Fraction(0)  # of the automatic points
    pages: dict[str, str] | None = None  # by format


class Request(NamedTuple):
    """What the caller chose. An answer file can choose none of it."""

    assignment: str | None = None
    variant: str | None = None
    feedback: str | None = None
    formats: tuple[str, ...] = ()
    brief: bool = False


def grade_files(files: Sequence[Found], course: Course, request: Request, workers: Workers) -> Iterator[Graded]:
    """The files that cannot be graded come last."""
    # A wrong flag is the caller's fault, and must not be reported as every file's.
    pinned = _for_files(course.named_by_instructor(request.assignment)) if request.assignment else None
    public_name(request.variant or "")
    setups: dict[str, Setup] = {}
    refused: list[Graded] = []

    def setup_for(submission: Submission) -> Setup:
        if not (name := submission.assignment):
            example = next((n for n in course.names() if not isinstance(course.spec(n), ExerciseSpec)), "NAME")
            remedy = f"Add a line like “assignment: {example}”, or pass --assignment."
            raise BadFile(f"This file does not name its assignment. {remedy}")
        if name not in setups:
            setups[name] = _for_files(course.assignment(name))
        return setups[name]

    def jobs() -> Iterator[tuple[Ticket, tuple[str, Submission]]]:
        for file in files:
            try:
                if file.fault:
                    raise BadFile(file.fault)
                submission = read_submission(file.data, file.name)
                ticket = Ticket.public(pinned or setup_for(submission), request.variant or submission.variant)
                yield ticket, (file.name, submission)
            except CourseError:
                raise
            except GraderError as error:
                refused.append(Graded([Problem(file.name, str(error))]))

    yield from (graded for _, graded in on_variants(workers, "Grading", partial(_grade, request), jobs(), len(files)))
    yield from refused


def _for_files(assignment: Assignment) -> Setup:
    refuse_if_set(assignment.spec, SITE_ONLY, "An answer file", "Issue it to a class, and serve that.")
    return Setup.of(assignment)


def _grade(request: Request, variant: Variant, job: tuple[str, Submission]) -> Graded:
    file, submission = job
    try:
        result = mark(variant, submission)
    except BadFile as error:
        return Graded([Problem(file, str(error))])
    report = report_of(result, request.feedback)
    return Graded(
        [Problem(file, note.message, note.for_student, note.line) for note in result.notes],
        record(report, file),
        result.automatic_share,
        {name: formatted(report, name, brief=request.brief, colour=True) for name in request.formats},
    )
