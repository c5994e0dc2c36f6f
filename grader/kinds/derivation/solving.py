"""Solving step by step: each line must have the solutions of the one before."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from grader.errors import CourseError, Undecided, Unreadable
from grader.kinds.base import RIGHT, Form, Judgement, Prompt, Reading
from grader.kinds.carrying import Carrying
from grader.kinds.diagnosis import Diagnosis, Fault
from grader.kinds.equation import relations
from grader.kinds.equation.differences import differences, has_one_sign_changed
from grader.kinds.equation.form import Equation
from grader.kinds.equation.lines import Lines, with_last_values_joined
from grader.kinds.equation.relations import Statement
from grader.kinds.equation.solutions import compared
from grader.kinds.formula.form import listed
from grader.kinds.status import SIGNS, Status
from grader.kinds.verifying import Verifying
from grader.maths.domain import Domain
from grader.maths.equivalence import agree
from grader.maths.expression import Expr, subtrees, variables
from grader.reading.question_words import QuestionWords

Work = tuple[Statement, ...]
_HALF = Fraction(1, 2)


class _Checked(NamedTuple):
    lines: Work  # from the start, which the student may have left out
    skipped: int  # 1 if they did
    faulty: list[int]  # the lines that change the solutions


@dataclass(frozen=True)
class Solving(Form[Work], Diagnosis[Work], Carrying[Work], Verifying[Work]):
    noun = "a derivation"
    widget = "box"
    max_length = 6000
    key_is_an_example = True

    line: Equation

    @property
    def _domain(self) -> Domain:
        return self.line.reader.domain

    def prompt(self) -> Prompt:
        names = self.line.reader.names
        how = f"Your steps in {listed(names)}, with one equation or inequality on each line, down to the solution."
        return Prompt(f"{how} Join cases with “or”.", note={**self.line.prompt().note, "solving": True})

    def parse(self, text: str, question: QuestionWords) -> Reading[Work]:
        lines = []
        for number, line in enumerate(Lines(self.line.reader, question).statements(text), 1):
            if isinstance(line, Unreadable):
                raise Unreadable(f"Equation {number} cannot be read. {line}")
            lines.append(line)
        return Reading(tuple(with_last_values_joined(lines)))

    def adopt(self, value: Any) -> Work:
        if not isinstance(value, list | tuple) or not value:
            raise CourseError(f"{value!r} is not a derivation. Give its lines as text, or a list of equations.")
        return tuple(map(self.line.key_from, value))

    def release(self, value: Work) -> Any:
        return list(map(self.line.release, value))

    def show(self, value: Work) -> str:
        return "\n".join(map(relations.shown, value))

    def typeset(self, value: Work) -> str:
        return "\\\n".join(map(relations.typeset, value))

    def fingerprint(self, value: Work) -> str:
        return " ".join(map(self.line.fingerprint, value))

    def _same(self, line: Statement, before: Statement) -> bool:
        return self.line.judge(line, before).credit == 1

    def _is_written_alike(self, a: Statement, b: Statement) -> bool:
        """With sides of the same values, either way round."""
        ours, theirs = ([side for each in line.relations for side in (each.left, each.right)] for line in (a, b))
        return len(ours) == len(theirs) and any(
            all(self._agree(x, y) for x, y in zip(ours, order, strict=True)) for order in (theirs, theirs[::-1])
        )

    def _agree(self, a: Expr, b: Expr) -> bool:
        with suppress(Unreadable, CourseError):
            return agree(a, b, self._domain)
        return False

    def _checked(self, answer: Work, start: Statement) -> _Checked:
        skipped = int(not (self._is_written_alike(answer[0], start) and self._same(answer[0], start)))
        lines = (start, *answer) if skipped else answer
        is_a_system = any(len(case) > 1 for case in start.cases) and len(start.variables) > 1
        faulty: list[int] = []
        for at in range(1, len(lines)):
            origin = lines[faulty[-1]] if faulty else start
            if self._same(lines[at], origin):
                continue
            # Squaring, or one equation of a system, may allow more. That is sound if the last line does not.
            is_implied = not compared(lines[at], origin, self._domain).only_second
            may_allow_more = is_a_system or any(map(_may_be_squared, lines[:at]))
            if not (is_implied and may_allow_more and at < len(lines) - 1):
                faulty.append(at)
        return _Checked(lines, skipped, faulty)

    def judge(self, answer: Work, key: Work) -> Judgement:
        lines, _, faulty = checked = self._checked(answer, key[0])
        last, is_finished = lines[-1], lines[-1].is_solved or self._is_written_alike(lines[-1], key[-1])
        work = [line for line in lines[1:-1] if line.cases not in (lines[0].cases, last.cases)]
        if not faulty and is_finished:
            needs_work = len(key) > 2 and not work
            return Judgement(_HALF, "The solution is right, but the steps are missing.") if needs_work else RIGHT
        first = faulty[0] if faulty else len(lines)
        if faulty and self._same(last, lines[0]) and self._may_be_one_case(lines[first], lines[0]):
            raise Undecided("The solution is right, but a line on the way has only some of it, or more.")
        passed = sum(any(self._is_written_alike(line, step) for line in lines[1:first]) for step in key[1:-1])
        credit = min(_HALF, Fraction(passed, len(key) - 1))
        if not faulty:
            return Judgement(credit, "No step is wrong, but this is not solved yet.", self._marked(checked))
        message = self._fault(checked).message
        if len(faulty) == 1 and is_finished and (first > 1 or first < len(lines) - 1) and self._is_a_slip(checked, key):
            credit = _HALF
            message += " The lines after it follow from it." * (first < len(lines) - 1)
        return Judgement(credit, message, self._marked(checked))

    def _may_be_one_case(self, line: Statement, start: Statement) -> bool:
        return any(trial.first and trial.second for trial in compared(line, start, self._domain).trials) and all(
            each.sign == "=" for each in line.relations
        )

    def _is_a_slip(self, checked: _Checked, key: Work) -> bool:
        """And no equation that was made up in order to be solved."""
        lines, at = checked.lines, checked.faulty[0]
        if at > 1 or self._fault(checked).name != "false_step":
            return True
        ours, theirs = (
            [side for line in some for each in line.relations for side in (each.left, each.right) if variables(side)]
            for some in (lines[at : at + 1], key[:-1])
        )
        return any(self._agree(a, b) for a in ours for b in theirs)

    def _fault(self, checked: _Checked) -> Fault:
        at = checked.faulty[0]
        line, before = checked.lines[at], checked.lines[at - 1]
        opening = f"Line {at + 1 - checked.skipped} changes the solutions."
        if at > 1 and not self._same(before, checked.lines[0]) and not compared(line, before, self._domain).only_first:
            before, opening = checked.lines[0], "Check the solutions in the first equation."  # a line allowed more
        if fault := next(differences(line, before, self._domain), None):
            return fault._replace(message=f"{opening} {fault.message}")
        if has_one_sign_changed(line, before, self._domain):
            return Fault("term_sign", f"{opening} One term has the wrong sign.")
        return Fault("false_step", opening)

    def _marked(self, checked: _Checked) -> str:
        rows = []
        for at, line in list(enumerate(checked.lines))[checked.skipped :]:
            status = Status.CARRIED if checked.faulty and at > checked.faulty[0] else Status.CORRECT
            sign = SIGNS[Status.WRONG if at in checked.faulty else status] if at else ""
            rows.append(f"{relations.typeset(line)} {sign}".strip())
        return "\\\n".join(rows)

    def accepts(self, answer: Work, key: Work) -> bool:
        """A key with a faulty line is a named mistake. An answer matches it by going astray to the same solutions."""
        if not (theirs := self._checked(key, key[0])).faulty:
            return self.judge(answer, key).credit == 1
        ours = self._checked(answer, key[0])
        return bool(ours.faulty) and self._same(ours.lines[ours.faulty[0]], theirs.lines[theirs.faulty[0]])

    def faults(self, answer: Work, key: Work) -> Iterator[Fault]:
        with suppress(Unreadable):
            checked, message = self._checked(answer, key[0]), self.judge(answer, key).message
            yield self._fault(checked)._replace(message=message) if checked.faulty else Fault("step_missed", message)

    def can_carry(self, answer: Work, key: Work) -> bool:
        return answer[-1].is_solved and self.line.can_carry(answer[-1], key[-1])

    def key_fault(self, key: Work) -> str:
        return "the key has one line. Give the equation, and then its steps." if len(key) < 2 else ""


def _may_be_squared(line: Statement) -> bool:
    """Or be cleared of its logarithms or denominators."""
    trees = (tree for each in line.relations for tree in subtrees(each.gap) if each.sign == "=")
    return any(
        tree[0] in ("sqrt", "abs", "ln", "log", "div") and variables(tree[-1 if tree[0] == "div" else 1])
        for tree in trees
    )


def is_a_solution(key: Any, line: Equation) -> bool:
    """Whether a derivation's key goes from equation to equation, and is no chain."""
    if isinstance(key, list | tuple) and not all(isinstance(each, str) for each in key):
        return any(getattr(each, "is_Relational", False) or type(each).__name__ in ("And", "Or") for each in key)
    text = "\n".join(key) if isinstance(key, list | tuple) else str(key)
    if re.search(r"(?m)^\s*&?(?:[=<>≤≥](?!=?>)|\\[lg]eq?\b)", text):
        return False
    with suppress(Unreadable):
        stated = [list(each.relations) for each in Solving(line).read(text).value]
        return any(not (before and after and before[-1].right == after[0].left) for before, after in pairwise(stated))
    return False
