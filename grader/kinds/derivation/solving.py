"""Solving step by step: each line must have the solutions of the one before."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, zip_longest
from typing import Any

from grader.errors import CourseError, Undecided, Unreadable
from grader.kinds.base import RIGHT, Form, Judgement, Prompt, Reading
from grader.kinds.carrying import Carrying
from grader.kinds.derivation.solving_steps import Solution, Standing, Work
from grader.kinds.diagnosis import Diagnosis, Fault
from grader.kinds.equation import relations
from grader.kinds.equation.differences import differences, has_one_sign_changed
from grader.kinds.equation.form import Equation
from grader.kinds.equation.lines import Lines, with_last_values_joined
from grader.kinds.equation.relations import Statement
from grader.kinds.formula.form import listed
from grader.kinds.status import SIGNS, Status
from grader.kinds.verifying import Verifying
from grader.maths.domain import Domain
from grader.maths.equivalence import agree
from grader.maths.expression import Expr, variables
from grader.reading.question_words import QuestionWords

_HALF = Fraction(1, 2)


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
        return Reading(tuple(Lines(self.line.reader, question).steps(text)))

    def adopt(self, value: Any) -> Work:
        if not isinstance(value, list | tuple) or not value:
            raise CourseError(f"{value!r} is not a derivation. Give its lines as text, or a list of equations.")
        return tuple(map(self.line.key_from, value))

    def release(self, value: Work) -> Any:
        return list(map(self.line.release, with_last_values_joined(list(value))))

    def show(self, value: Work) -> str:
        return "\n".join(map(relations.shown, value))

    def typeset(self, value: Work) -> str:
        return "\\\n".join(map(relations.typeset, value))

    def fingerprint(self, value: Work) -> str:
        return " ".join(map(self.line.fingerprint, value))

    def _agree(self, a: Expr, b: Expr) -> bool:
        with suppress(Unreadable, CourseError):
            return agree(a, b, self._domain)
        return False

    def _has_the_sides(self, line: Statement, other: Statement) -> bool:
        """By their values, either way round."""
        ours, theirs = _sides(line), _sides(other)
        return len(ours) == len(theirs) and any(all(map(self._agree, ours, order)) for order in (theirs, theirs[::-1]))

    def judge(self, answer: Work, key: Work) -> Judgement:
        return self._verdict(answer, key)[0]

    def faults(self, answer: Work, key: Work) -> Iterator[Fault]:
        with suppress(Unreadable):
            judgement, cause = self._verdict(answer, key)
            yield cause._replace(message=judgement.message)

    def _verdict(self, answer: Work, key: Work) -> tuple[Judgement, Fault]:
        solution, goal = Solution(self.line, key[0], answer), with_last_values_joined(list(key))[-1]
        result, standings, missed = solution.result, solution.standings, Fault("step_missed", "")
        is_finished = result.is_solved_as(goal) or (not goal.is_solved and self._has_the_sides(result, goal))
        if Standing.FALSE in standings:
            return self._with_a_faulty_line(solution, standings.index(Standing.FALSE), key, is_finished=is_finished)
        if not is_finished:
            message = "No step is wrong, but this is not solved yet."
            if not solution.ends_right and standings[-1] is not Standing.SOUND:
                return self._with_a_faulty_line(solution, _first_unsound(standings), key, is_finished=False)
            return Judgement(self._share(answer, key), message, _marked(solution, None)), missed
        if not solution.ends_right:
            return self._with_a_faulty_line(solution, _first_unsound(standings), key, is_finished=True)
        if fault := self.line.fault_in_writing(result, goal):
            return Judgement(_HALF * solution.shows_work, fault.message), fault
        if Standing.WIDER in standings:
            raise Undecided("The solution is right, but a line on the way allows more, and it is not clear why.")
        if len(key) > 2 and not solution.shows_work:
            return Judgement(_HALF, "The solution is right, but the steps are missing."), missed
        return RIGHT, missed

    def _share(self, lines: Work, key: Work) -> Fraction:
        """For the lines of the key that these pass."""
        fresh = [line for line in lines if line.cases != key[0].cases]
        passed = sum(any(self._has_the_sides(line, step) for line in fresh) for step in key[1:-1])
        return min(_HALF, Fraction(passed, max(len(key) - 1, 1)))

    def _with_a_faulty_line(
        self, solution: Solution, at: int, key: Work, *, is_finished: bool
    ) -> tuple[Judgement, Fault]:
        lines, start, standings = solution.lines, solution.start, solution.standings
        line = lines[at] if standings[at] is Standing.FALSE else solution.result
        before = lines[at - 1] if at else start
        cause = next(differences(line, start, self._domain), None) if not solution.is_a_system else None
        if cause is None and has_one_sign_changed(lines[at], before, self._domain):
            cause = Fault("term_sign", "One term has the wrong sign.")
        message = f"Line {at + 1} changes the solutions. {cause.message if cause else ''}".strip()
        is_first = all(each.cases == start.cases for each in lines[:at])
        is_made_up = is_first and (at == len(lines) - 1 or not (cause or self._shares_a_side(lines[at], key)))
        is_one_slip = is_finished and standings.count(Standing.FALSE) < 2 and not is_made_up
        if is_one_slip and standings[at] is Standing.FALSE and at < len(lines) - 1:
            message += " The lines after it follow from it."
        credit = _HALF if is_one_slip else self._share(lines[:at], key)
        return Judgement(credit, message, _marked(solution, at)), cause or Fault("false_step", "")

    def _shares_a_side(self, line: Statement, key: Work) -> bool:
        theirs = [side for each in key[:-1] for side in _sides(each) if variables(side)]
        return any(self._agree(side, other) for side in _sides(line) for other in theirs)

    def accepts(self, answer: Work, key: Work) -> bool:
        """A key with a false line is a named mistake. An answer matches it by going astray to the same solutions."""
        ours, theirs = Solution(self.line, key[0], answer), Solution(self.line, key[0], key)
        if theirs.ends_right:
            return self.judge(answer, key).credit == 1
        return not ours.ends_right and ours.has_the_solutions(_astray(ours), _astray(theirs))

    def can_carry(self, answer: Work, key: Work) -> bool:
        ours, theirs = (with_last_values_joined(list(each))[-1] for each in (answer, key))
        return ours.is_solved and self.line.can_carry(ours, theirs)

    def key_fault(self, key: Work) -> str:
        return "the key has one line. Give the equation, and then its steps." if len(key) < 2 else ""


def _sides(line: Statement) -> list[Expr]:
    return [side for each in line.relations for side in (each.left, each.right)]


def _first_unsound(standings: list[Standing]) -> int:
    """Or else the last line, which has kept what squaring let in."""
    return next((at for at, each in enumerate(standings) if each is not Standing.SOUND), len(standings) - 1)


def _astray(solution: Solution) -> Statement:
    standings = solution.standings
    return solution.lines[standings.index(Standing.FALSE)] if Standing.FALSE in standings else solution.result


def _marked(solution: Solution, faulty: int | None) -> str:
    signs = []
    for at, standing in enumerate(solution.standings):
        status = Status.CORRECT if faulty is None or at < faulty else Status.CARRIED
        signs.append(SIGNS[Status.WRONG if at == faulty or standing is Standing.FALSE else status])
    rows = zip_longest(map(relations.typeset, solution.lines), signs, fillvalue="")
    return "\\\n".join(f"{row} {sign}".strip() for row, sign in rows)


def is_a_solution(key: Any, line: Equation) -> bool:
    """Whether a derivation's key goes from equation to equation, and is no chain."""
    if isinstance(key, list | tuple) and not all(isinstance(each, str) for each in key):
        return any(getattr(each, "is_Relational", False) or type(each).__name__ in ("And", "Or") for each in key)
    text = "\n".join(key) if isinstance(key, list | tuple) else str(key)
    if re.search(r"(?m)^\s*&?(?:[=<>≤≥](?!=?>)|\\[lg]eq?\b)", text):
        return False
    with suppress(Unreadable):
        stated = [list(each.relations) for each in Solving(line).read(text).value]
        is_joined = all(before and after and before[-1].right == after[0].left for before, after in pairwise(stated))
        return len(stated) > 1 and (not is_joined or all(each.number is not None for each in stated[-1]))
    return False
