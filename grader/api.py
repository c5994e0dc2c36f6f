"""The public functions, and the small faces that they put on the engine's records."""

from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from grader.answer_files import submission as submissions
from grader.courses import assignment as assignments
from grader.courses import variant as variants
from grader.courses.course import Course
from grader.kinds.status import Status
from grader.marking import mark as marking
from grader.marking import result as results
from grader.rendering.report import report_of
from grader.rendering.report_formats import formatted


@dataclass(frozen=True, eq=False)
class Assignment:
    name: str
    title: str
    _inner: assignments.Assignment = field(repr=False)


@dataclass(frozen=True, eq=False)
class Variant:
    name: str
    _inner: variants.Variant = field(repr=False)


@dataclass(frozen=True)
class Submission:
    assignment: str
    variant: str
    student: str
    _inner: submissions.Submission = field(repr=False)


@dataclass(frozen=True)
class PartResult:
    id: str
    status: Status
    score: Fraction
    max_score: Fraction
    answer: str
    read_as: str
    mistake: str | None
    feedback: str


@dataclass(frozen=True)
class Result:
    student: str
    variant: Variant
    parts: tuple[PartResult, ...]
    score: Fraction
    max_score: Fraction
    _inner: results.Result = field(repr=False)


def load(assignment: str, course: str | Path | None = None) -> Assignment:
    """An assignment, or one exercise, of the bundled course or of the course in a folder.

    >>> grader.load("bayes").title
    'Classifying a review with naive Bayes'
    """
    inner = Course(course).assignment(assignment)
    return Assignment(inner.name, inner.title, inner)


def draw(assignment: Assignment, variant: str | int = variants.ORIGINAL) -> Variant:
    """The original data, or the practice variant of that number: the same in any process.

    >>> grader.draw(grader.load("bayes"), 12).name
    '12'
    """
    inner = variants.draw(assignment._inner, variant)
    return Variant(inner.name, inner)


def read(path: str | Path) -> Submission:
    r"""The submission in an answer file. Raises GraderError if the file cannot be graded.

    >>> _ = Path("answers.txt").write_text("student: s01\nbayes.prior: 2/5")
    >>> grader.read("answers.txt").student
    's01'
    """
    inner = submissions.read(path)
    return Submission(inner.assignment, inner.variant, inner.student, inner)


def mark(variant: Variant, submission: Submission) -> Result:
    """Mark every part of the variant. Raises GraderError if the file is no answer file for it.

    >>> _ = Path("answers.txt").write_text("bayes.prior: 2/5")
    >>> result = grader.mark(grader.draw(grader.load("bayes")), grader.read("answers.txt"))
    >>> print(result.parts[0].status, result.score)
    correct 1
    """
    inner = marking.mark(variant._inner, submission._inner)
    parts = tuple(
        PartResult(str(p.id), p.status, p.score, p.max_score, p.answer, p.read_as, p.mistake, p.feedback)
        for p in inner.parts
    )
    return Result(submission.student, variant, parts, inner.score, inner.max_score, inner)


def render(result: Result, format: str = "html", feedback: str | None = None) -> str:
    """The report as `html`, `markdown`, `text` or `json`.

    `feedback` is how much it shows: `marks`, `hints` or `solutions`. The default is the assignment's.

    >>> _ = Path("answers.txt").write_text("bayes.prior: 2/5")
    >>> result = grader.mark(grader.draw(grader.load("bayes")), grader.read("answers.txt"))
    >>> grader.render(result, "markdown", feedback="hints").splitlines()[0]
    '# Classifying a review with naive Bayes'
    """
    return formatted(report_of(result._inner, feedback), format)
