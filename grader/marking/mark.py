"""From a variant and a submission to a result. No I/O happens here."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any

from grader.answer_files.submission import Answer, Note, Submission
from grader.courses.assignment import Assignment
from grader.courses.question import Question
from grader.courses.variant import Variant
from grader.errors import BadFile, CourseError, GraderError, Undecided, Unreadable
from grader.kinds.base import Reading
from grader.kinds.carrying import carrying
from grader.kinds.status import Status
from grader.marking.blind import without_blind_carrying
from grader.marking.by_edition import mark_by_edition
from grader.marking.result import PartResult, Result
from grader.marking.trail import Case, Sheet, Trail
from grader.marking.traits import traits_of
from grader.marking.tutor import Finding, assess, remembered
from grader.markup import escape
from grader.part_id import PartId
from grader.reading.highlighting import place_of

_ERROR = "The grader failed on this part. That is not your fault: the part will be marked again, or by a person."
FOR_A_PERSON = "A person will mark this."
_BLANK = Answer("")


def mark(variant: Variant, submission: Submission) -> Result:
    """Mark every part of the variant. Raises GraderError if the file is no answer file for it."""
    answers, notes = answers_to(variant.assignment, submission)
    check_data(variant, submission)
    return mark_by_edition(variant, submission.editions, lambda v: mark_answers(v, answers, submission.student, notes))


def answers_to(assignment: Assignment, submission: Submission) -> tuple[dict[str, Answer], list[Note]]:
    # Parts that the assignment leaves out are known too, lest they be taken for misspellings, or for lines of prose.
    parts = {f"{key}.{name}": part for key, e in assignment.exercises.items() for name, part in e.spec.parts.items()}
    noted = [part for part in submission.form_notes if PartId(part).exercise not in assignment.exercises]
    known = dict.fromkeys([*parts, *sorted(assignment.dropped | assignment.unpicked), *noted])
    answers, notes = submission.answers(known, {name for name, part in parts.items() if part.own.by_person})
    is_blank = submission.assignment == assignment.name and submission.is_bare
    if not answers.keys() & {*assignment.points, *assignment.dropped, *assignment.unpicked} and not is_blank:
        example = next(iter(assignment.points))
        raise BadFile(f"This file has no answers to “{assignment.name}”. Each answer is a line like “{example}: …”.")
    for name, answer in answers.items():
        if answer.text and name not in assignment.points and name not in assignment.dropped:
            notes.append(Note(f"{name} is not part of this assignment, so its answer was not marked.", answer.line))
    return answers, notes


def check_data(variant: Variant, submission: Submission) -> None:
    """Refuse a file whose sheet had this variant's name, but other numbers."""
    ours, theirs = variant.checks, submission.data_checks(variant.name)
    if changed := [name for name, check in ours.items() if theirs.get(name, check) != check]:
        raise BadFile(
            f"Variant {variant.name} of {', '.join(changed)} has other data now than on this file's sheet: the course "
            "has changed since that was written. Grade it with the course as it was, or hand out a new sheet."
        )


def unmarkable(variant: Variant, cause: str) -> Result:
    """The result of a file that cannot be marked through no fault of the student's."""
    worth = variant.assignment.points
    parts = tuple(PartResult(part, Status.ERROR, Fraction(0), worth[part], feedback=_ERROR) for part in worth)
    return Result("", variant, parts, (Note(cause, for_student=False),))


def mark_answers(
    variant: Variant, answers: Mapping[str, Answer], student: str = "", notes: Sequence[Note] = ()
) -> Result:
    parts: list[PartResult] = []
    faults = [variant.failure.value] if variant.failure else []
    habits: dict[str, str] = {}
    for exercise, question in variant.questions.items():
        typed = {part.name: answers.get(part, _BLANK) for part in variant.parts(exercise)}
        marking = _Marking(question, typed, variant.assignment.terms.method, habits)
        parts += [marking.result(part, variant.assignment) for part in variant.parts(exercise)]
        faults += marking.faults
    failures = (Note(f"The grader failed. {fault}", for_student=False) for fault in dict.fromkeys(faults))
    return Result(student, variant, without_blind_carrying(parts, variant), (*notes, *failures))


class _Marking:
    """The answers to one question, read and marked. A failure, even one of ours, costs just its own part."""

    def __init__(self, question: Question, typed: dict[str, Answer], method: Fraction, habits: dict[str, str]) -> None:
        """`habits` are those charged so far in the submission. Any that is charged here is added."""
        self.question, self.typed, self.method, self.habits = question, typed, method, habits
        self.chosen: dict[str, Any] = {}
        self.faults: list[str] = []
        self.readings: dict[str, Reading[Any]] = {}
        self.values: dict[str, Any] = {}
        self.findings: dict[str, Finding] = {}
        for name in typed:
            try:
                self._read(name)
            except Exception as error:
                self._mishap(name, error)
        if self.values:
            self._assess()

    def _read(self, name: str) -> None:
        answer = self.typed[name]
        if not answer.text:
            self.findings[name] = Finding(Status.BLANK, feedback="There is no answer.")
        elif answer.doubt:
            self.findings[name] = Finding(Status.UNREADABLE, feedback=escape(answer.doubt))
        elif self.question.spec.parts[name].own.by_person:
            self.question.exercise.forms[name].read(answer.text)
            self.findings[name] = Finding(Status.PENDING, feedback=FOR_A_PERSON)
        else:
            self.question.key(name)
            self.readings[name] = self.question.form(name).read(answer.text, self.question.words_of(name))
            self.values[name] = self.readings[name].value

    def _assess(self) -> None:
        """In the solver's order, so that each part knows the answers that it may follow from."""
        solved = [name for name in self.question.solved.entries if name in self.values]
        # No run of the solver needs to go beyond the last answer that is not just the key.
        trail, last = Trail(), next((name for name in reversed(solved) if not self._is_the_key(name)), "")
        for name in dict.fromkeys([*solved, *self.values]):
            try:
                case = Case(self.question, self.values, name, trail, last, Sheet(self.method, self.habits))
                self.findings[name] = finding = assess(case, self.readings[name])
                trail = trail.then(remembered(case, finding))
                if finding.is_habit and finding.mistake:
                    self.habits[finding.mistake] = PartId.of(self.question.exercise.name, name)
            except Exception as error:
                self._mishap(name, error)
                del self.values[name]
        self.chosen = trail.chosen

    def _is_the_key(self, name: str) -> bool:
        question, key = self.question, self.question.key(name)
        is_rounded = carrying(question.form(name)).is_rounded(self.values[name], key.value)
        return not key.entry.check and not is_rounded and question.accepts(name, self.values[name], key)

    def _mishap(self, name: str, error: Exception) -> None:
        if isinstance(error, Undecided):
            self.findings[name] = Finding(Status.PENDING, feedback=f"{escape(str(error))} {FOR_A_PERSON}")
            return
        if isinstance(error, Unreadable):
            line = self.typed[name].line
            cause = f"Line {line}: {error}" if line else str(error)
            self.findings[name] = Finding(Status.UNREADABLE, feedback=escape(cause))
            return
        is_authors = isinstance(error, CourseError)
        self.faults.append(str(error) if is_authors else f"{self.question.exercise.name}.{name}: {error!r}")
        self.findings[name] = Finding(Status.ERROR, feedback=_ERROR)

    @cached_property
    def _own(self) -> Question:
        return self.question.following(self.chosen)

    def _own_solution(self, name: str) -> tuple[str, str] | None:
        """The worked solution and its value, where they follow from an answer that the student chose freely."""
        entries = list(self.question.solved.entries) if self.chosen else []
        if name not in entries or name in self.chosen or self.chosen.keys().isdisjoint(entries[: entries.index(name)]):
            return None
        source = self.question.spec.parts[name].solution
        try:
            is_about_it = any(re.search(rf"\b{choice}\b", source) for choice in self.chosen)
            if not is_about_it and self._own.solved.entries[name].has_value_of(self.question.solved.entries[name]):
                return None
            return self._own.part_text(name, "solution"), self._own.form(name).typeset(self._own.key(name).value)
        except GraderError:  # the choice leaves nothing to work out
            return None

    def result(self, part: PartId, assignment: Assignment) -> PartResult:
        answer, finding, available = self.typed[part.name], self.findings[part.name], assignment.points[part]
        read_as = typeset = fingerprint = ""
        if (value := self.values.get(part.name)) is not None:
            form = self.question.form(part.name)
            read_as, typeset = form.show(value), form.typeset(value)
            fingerprint = form.fingerprint(value) if finding.credit < 1 else ""
        elif finding.status is Status.UNREADABLE:
            with suppress(GraderError):  # its words may be those of another variant
                form = self.question.exercise.forms[part.name]
                fingerprint = form.fingerprint(form.read(answer.text).value)
        reading = self.readings.get(part.name, Reading(None))
        return PartResult(
            part,
            finding.status,
            available * finding.credit,
            available,
            answer=answer.original or answer.text,
            read_as=read_as,
            mistake=finding.mistake,
            feedback=finding.feedback,
            line=answer.line,
            typeset=typeset,
            fingerprint=fingerprint,
            guarded=finding.guarded,
            marked=finding.marked,
            marks_spell_key=finding.marks_spell_key,
            traits=traits_of(self.question, part.name, self.values) if _is_a_riddle(finding) else (),
            own_solution=self._own_solution(part.name),
            taken=None if answer.original else place_of(reading.taken, answer.text, reading.line),
            working=reading.working if reading.working[1:] else (),
        )


def _is_a_riddle(finding: Finding) -> bool:
    return finding.status in (Status.WRONG, Status.PARTIAL) and not finding.mistake
