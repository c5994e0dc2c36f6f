"""From a variant and a submission to a result. No I/O happens here."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from grader.courses.assignment import Assignment
from grader.courses.question import Question
from grader.courses.variant import Variant
from grader.errors import BadFile, CourseError, Unreadable
from grader.kinds import KINDS, read_answer
from grader.kinds.status import Status
from grader.marking.result import PartResult, Result
from grader.marking.tutor import Mark, Tutor
from grader.markup import escape
from grader.reading.submission import Answer, Note, Submission

_ERROR = "The grader failed on this part. That is not your fault: the part will be marked again, or by a person."
_BLANK = Answer("")
_MAX_KEPT = 25_000


def mark(variant: Variant, submission: Submission) -> Result:
    """Mark every part of the variant. Raises GraderError if the file is no answer file for it."""
    answers, notes = answers_to(variant._assignment, submission)
    return mark_answers(variant, answers, submission.student, notes)


def answers_to(assignment: Assignment, submission: Submission) -> tuple[dict[str, Answer], list[Note]]:
    # Parts that the assignment leaves out are known too, lest they be taken for misspellings of its own.
    known = {f"{key}.{name}": part for key, e in assignment._exercises.items() for name, part in e.spec.parts.items()}
    answers, notes = submission._answers(known, {name for name, part in known.items() if part.kind == "prose"})
    is_blank = submission.assignment == assignment.name and submission._is_bare
    if not answers.keys() & assignment._points.keys() and not is_blank:
        example = next(iter(assignment._points))
        raise BadFile(f"This file has no answers to “{assignment.name}”. Each answer is a line like “{example}: …”.")
    for name, answer in answers.items():
        if answer.text and name not in assignment._points:
            notes.append(Note(f"{name} is not part of this assignment, so its answer was not marked.", answer.line))
    return answers, notes


def mark_answers(
    variant: Variant, answers: Mapping[str, Answer], student: str = "", notes: list[Note] | None = None
) -> Result:
    parts: list[PartResult] = []
    faults: dict[str, None] = {}
    for key, question in variant._questions.items():
        typed = {name: answers.get(f"{key}.{name}", _BLANK) for name in variant._parts(key)}
        values, marks = _mark_question(question, typed, faults)
        for name, answer in typed.items():
            available = variant._assignment._points[f"{key}.{name}"]
            parts.append(_record(question, name, answer, values.get(name), marks[name], available))
    return Result(student, variant, tuple(parts), (*(notes or ()), *(Note(fault, 0, False) for fault in faults)))


def failed(variant: Variant, answers: Mapping[str, Answer], student: str, cause: str) -> Result:
    """The result of a submission whose marking hung or died."""
    parts = []
    for part_id, available in variant._assignment._points.items():
        key, _, name = part_id.partition(".")
        answer, question = answers.get(part_id, _BLANK), variant._questions[key]
        verdict = _without_key(question, name, answer) or Mark(Status.ERROR, feedback=_ERROR)
        parts.append(_record(question, name, answer, None, verdict, available))
    return Result(student, variant, tuple(parts), (Note(cause, 0, False),))


def _without_key(question: Question, name: str, answer: Answer) -> Mark | None:
    if not answer.text:
        return Mark(Status.BLANK, feedback="There is no answer.")
    if answer.doubt:
        return Mark(Status.UNREADABLE, feedback=escape(answer.doubt))
    if question.spec.parts[name].kind == "prose":
        try:
            read_answer(answer.text, question.exercise.forms[name])
        except Unreadable as error:
            return Mark(Status.UNREADABLE, feedback=escape(str(error)))
        return Mark(Status.PENDING, feedback="A person will mark this.")
    return None


def _mark_question(
    question: Question, typed: dict[str, Answer], faults: dict[str, None]
) -> tuple[dict[str, Any], dict[str, Mark]]:
    values: dict[str, Any] = {}
    marks: dict[str, Mark] = {}

    def mishap(name: str, error: Exception) -> Mark:
        if isinstance(error, Unreadable):
            line = typed[name].line
            return Mark(Status.UNREADABLE, feedback=escape(f"Line {line}: {error}" if line else str(error)))
        cause = str(error) if isinstance(error, CourseError) else f"{question.exercise.name}.{name}: {error!r}"
        faults[f"The grader failed. {cause}"] = None
        return Mark(Status.ERROR, feedback=_ERROR)

    for name, answer in typed.items():
        try:
            if verdict := _without_key(question, name, answer):
                marks[name] = verdict
            else:
                question.key(name)
                values[name] = read_answer(answer.text, question.form(name))
        except Exception as error:  # a failure of ours, too, costs this part alone
            marks[name] = mishap(name, error)
    if values:
        tutor = Tutor(question, values)
        for name in tutor.order:
            try:
                marks[name] = tutor.mark(name)
            except Exception as error:
                marks[name] = mishap(name, error)
                del values[name]
    return values, marks


def _record(
    question: Question, name: str, answer: Answer, value: Any, verdict: Mark, available: Fraction
) -> PartResult:
    kind, is_read = KINDS[question.spec.parts[name].kind], value is not None
    return PartResult(
        id=f"{question.exercise.name}.{name}",
        status=verdict.status,
        score=available * verdict.credit,
        max_score=available,
        answer=answer.text[:_MAX_KEPT],
        read_as=kind.show(value) if is_read else "",
        mistake=verdict.mistake,
        feedback=verdict.feedback,
        _line=answer.line,
        _typeset=kind.typeset(value, question.form(name)) if is_read else "",
        _fingerprint=kind.fingerprint(value) if is_read and verdict.credit < 1 else "",
    )
