"""How each line of a solution stands to the equation that it started from."""

from contextlib import suppress
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property

from grader.errors import Unreadable
from grader.kinds.equation.form import Equation
from grader.kinds.equation.lines import with_last_values_joined
from grader.kinds.equation.relations import Relation, Statement
from grader.kinds.equation.solutions import compared, has_a_value
from grader.kinds.number.calculation import value_of
from grader.maths.expression import subtrees, terms_of, variables

Work = tuple[Statement, ...]


class Standing(Enum):
    SOUND = auto()
    CASE = auto()  # it has some of the solutions, and no others
    WIDER = auto()  # it has them all and more, for no reason that shows
    FALSE = auto()


def _spelling(relation: Relation) -> object:
    """The same in any order of its terms and its sides."""
    return frozenset(frozenset(terms_of(side)) for side in (relation.left, relation.right))


class Solution:
    """A student's lines. Its methods raise Undecided where two lines cannot be compared."""

    def __init__(self, equation: Equation, start: Statement, lines: Work) -> None:
        self._equation, self._domain = equation, equation.reader.domain
        self.start, self.lines = start, lines

    def has_the_solutions(self, line: Statement, other: Statement) -> bool:
        return self._equation.has_the_solutions(line, other)

    @property
    def is_a_system(self) -> bool:
        return len(self.start.variables) > 1 and any(len(case) > 1 for case in self.start.cases)

    @cached_property
    def result(self) -> Statement:
        """The last line, or else the values that were found one after another."""
        last = self.lines[-1]
        if not last.gives_numbers or self.has_the_solutions(last, self.start):
            return last
        valued = [line for line in self.lines if line.gives_numbers]
        is_rough = any(line.has_decimals for line in valued)
        if self.is_a_system:
            latest = {each.subject: each for line in valued if len(line.cases) == 1 for each in line.relations}
            return Statement((tuple(latest.values()),), is_rough) if len(last.cases) == 1 else last
        everything = Statement(tuple(dict.fromkeys(case for line in valued for case in line.cases)), is_rough)
        is_by_cases = any(self._standing(at, self.start) is Standing.CASE for at in range(len(self.lines) - 1))
        return everything if is_by_cases else with_last_values_joined(list(self.lines))[-1]

    @cached_property
    def ends_right(self) -> bool:
        return self.has_the_solutions(self.result, self.start)

    @property
    def shows_work(self) -> bool:
        """More than the question and the result, in any order."""
        known = {_spelling(each) for line in (self.start, self.result) for each in line.relations}
        return any(_spelling(each) not in known for line in self.lines for each in line.relations)

    @cached_property
    def standings(self) -> list[Standing]:
        """After a false line, the next are held to that. The list ends at a second."""
        found: list[Standing] = []
        origin = self.start
        for at, line in enumerate(self.lines):
            standing = self._standing(at, origin)
            if standing is Standing.FALSE and origin is not self.start and (self.is_a_system or Standing.CASE in found):
                standing = Standing.CASE  # it may go on from another equation, or another case
            found.append(standing)
            if standing is Standing.FALSE:
                if origin is not self.start:
                    break
                origin = line
        return found

    def _standing(self, at: int, origin: Statement) -> Standing:
        line = self.lines[at]
        if self.has_the_solutions(line, origin):
            return Standing.SOUND
        comparison = compared(line, origin, self._domain)
        is_an_equation = all(each.sign == "=" for each in line.relations)
        if is_an_equation and line.cases and self._finds_a_boundary(line, origin):
            return Standing.SOUND
        if not any(trial.first and trial.second for trial in comparison.trials):
            is_a_case = line.cases and (self._is_rounded(line, origin) or self._follows_a_widening(at, origin))
            return (
                Standing.CASE
                if is_an_equation and is_a_case and any(trial.first for trial in comparison.trials)
                else Standing.FALSE
            )
        if not comparison.only_second:
            is_sound = self.is_a_system or (is_an_equation and self._follows_a_widening(at, origin))
            return Standing.SOUND if is_sound else Standing.WIDER
        if is_an_equation and (not comparison.only_first or self.is_a_system):
            return Standing.CASE
        return Standing.FALSE

    def _is_rounded(self, line: Statement, origin: Statement) -> bool:
        """Whether each of its values is one of the solutions, in decimals."""
        if not (line.has_decimals and line.gives_numbers):
            return False
        solutions, accepts = compared(line, origin, self._domain).only_second, self._equation.tolerance.accepts
        values = ((each.subject, value_of(each.number or Fraction(0))) for each in line.relations)
        return all(
            value is not None and any(accepts(value, Fraction(point[name])) for point in solutions)
            for name, value in values
        )

    def _finds_a_boundary(self, line: Statement, origin: Statement) -> bool:
        """An inequality may be solved by way of its equation."""
        edges = Statement(tuple((each._replace(sign="="),) for each in origin.relations if each.sign != "="))
        return bool(edges.cases) and len(origin.variables) == 1 and not compared(line, edges, self._domain).only_first

    def _follows_a_widening(self, at: int, origin: Statement) -> bool:
        """Whether each of its false solutions comes of squaring an earlier line, or has no value in the first."""
        earlier = [each for line in (origin, *self.lines[:at]) for each in line.relations if each.sign == "="]
        squared = (each._replace(right=("neg", each.right)) for each in earlier if _has_a_root(each))
        reasons = Statement((*origin.cases, *((each,) for each in squared)))
        with suppress(Unreadable):
            strays = compared(self.lines[at], reasons, self._domain).only_first
            return not strays or not (
                any(has_a_value(origin, each) for each in strays) or self._is_ruled_out(at, origin)
            )
        return False

    def _is_ruled_out(self, at: int, origin: Statement) -> bool:
        """Whether one of its solutions fails in the first line that kept all the true ones."""
        whole = (line for line in self.lines[:at] if not compared(line, origin, self._domain).only_second)
        first = next((line for line in whole if not line.gives_numbers), origin)
        return any(has_a_value(first, each) for each in compared(self.lines[at], first, self._domain).only_first)


def _has_a_root(relation: Relation) -> bool:
    return any(tree[0] in ("sqrt", "abs") and variables(tree) for tree in subtrees(relation.gap))
