"""Grading answer files that belong to no class: each names its assignment and public variant."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from grader.batch.walk import Found, Problem
from grader.batch.workers import FAILED, Workers
from grader.courses.assignment import Assignment
from grader.courses.course import Course
from grader.courses.spec import ExerciseSpec
from grader.courses.variant import draw, public_name, without_solvers
from grader.errors import BadFile, CourseError, GraderError
from grader.marking.mark import answers_to, failed, mark_answers
from grader.marking.result import Result
from grader.reading.submission import Submission, read_submission
from grader.rendering.reports import record, report


class Graded(NamedTuple):
    """All that is wanted of one file, ready to cross from a worker."""

    problems: list[Problem]
    record: dict[str, Any] | None = None
    share: Fraction = Fraction(0)
    pages: dict[str, str] | None = None


@dataclass(frozen=True)
class Request:
    """What the caller chose. An answer file can choose none of it."""

    folder: Path | None
    assignment: str | None = None
    variant: str | None = None
    feedback: str | None = None
    templates: tuple[str, ...] = ()
    brief: bool = False

    @cached_property
    def course(self) -> Course:
        return Course(self.folder)

    def assignment_of(self, submission: Submission) -> Assignment:
        if self.assignment:
            return self.course.named_by_instructor(self.assignment)
        if not submission.assignment:
            example = next(
                (n for n in self.course.names() if not isinstance(self.course.spec(n), ExerciseSpec)), "NAME"
            )
            raise BadFile(
                "This file does not name its assignment. Add a line like “assignment: "
                f"{example}”, or pass --assignment."
            )
        return self.course.assignment(submission.assignment)


def grade_files(files: Sequence[Found], request: Request, workers: Workers) -> Iterator[Graded]:
    # A wrong flag is the caller's fault, and must not be reported as every file's.
    if request.assignment:
        request.assignment_of(Submission())
    public_name(request.variant or "")
    for file, graded in zip(files, workers.map("Grading", partial(_grade, request, False), files), strict=True):
        yield graded or _grade(request, True, file)


def _grade(request: Request, solver_failed: bool, file: Found) -> Graded:
    try:
        if file.fault:
            raise BadFile(file.fault)
        result = _mark(request, solver_failed, read_submission(file.data, file.name))
    except CourseError:
        raise
    except GraderError as error:
        return Graded([Problem(file.name, str(error))])
    return Graded(
        [Problem(file.name, note.message, note.for_student, note.line) for note in result._notes],
        record(result, request.feedback, file.name),
        result._automatic_share,
        {name: report(result, name, request.feedback, brief=request.brief, colour=True) for name in request.templates},
    )


def _mark(request: Request, solver_failed: bool, submission: Submission) -> Result:
    assignment, name = request.assignment_of(submission), public_name(request.variant or submission.variant)
    answers, notes = answers_to(assignment, submission)
    if solver_failed:
        return failed(without_solvers(assignment, name, FAILED), answers, submission.student, FAILED)
    return mark_answers(draw(assignment, name), answers, submission.student, notes)
