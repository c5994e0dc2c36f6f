"""The points at which the steps of a derivation are tried, with few terms and round numbers first."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

from grader.errors import CourseError, Unreadable, quote
from grader.kinds.derivation.sums import Symbols, parse_with_sums, written_out
from grader.maths import printing
from grader.maths.bounds import Bounds
from grader.maths.domain import Domain, Point
from grader.maths.expression import SLACK, Expr, equal, evaluate, variables
from grader.maths.spelling import canonical_name, clean
from grader.reading.phrasing import split_outside_brackets

_SIZES = (2, 3, 4)
_POINTS_PER_SIZE = 8
_ENOUGH = 3
_SIMPLE = 10**6  # the largest denominator of a simple fraction
_CLOSE = Fraction(1, 10**30)


class Trial(NamedTuple):
    size: int  # the number of terms
    point: Point
    loose: Point  # the same, but off the constraints that are no definitions


class Counterexample(NamedTuple):
    trial: Trial
    left: Fraction
    right: Fraction


@dataclass(frozen=True)
class Trials:
    symbols: Symbols
    ranges: tuple[tuple[str, Bounds], ...]  # a family's is under its name with _i
    constraints: tuple[str, ...] = ()
    whole: tuple[str, ...] = ()

    @cached_property
    def all(self) -> list[Trial]:
        """Raises CourseError."""
        sizes = _SIZES if self.symbols.terms else (0,)
        found = [self._of_size(size) for size in sizes]
        most = _POINTS_PER_SIZE if self.symbols.terms else None
        return [trial for side in (0, 1) for trials in found for trial in trials[side][:most]]

    def _of_size(self, size: int) -> tuple[list[Trial], list[Trial]]:
        """Round ones, and others."""
        defined: dict[str, Expr] = {}
        equations: list[Expr] = []
        for left, right in self._equations(size):
            if isinstance(left, str) and left not in {*defined, *variables(right)}:
                defined[left] = right
            else:
                equations.append(("add", left, ("neg", right)))
        ranges = {member: bounds for name, bounds in self.ranges for member in self._members(name, size)}
        whole = {member for name in self.whole for member in self._members(canonical_name(name), size)}
        if defined.keys() & {name for equation in equations for name in variables(equation)}:
            raise CourseError("a variable that a constraint defines is in another. Write that one without it.")
        domain = Domain(tuple(item for item in ranges.items() if item[0] not in defined), tuple(equations))
        solved = domain.eliminations(frozenset(ranges))[::-1]

        def trials(is_round: bool) -> Iterator[Trial]:
            for sample in domain.points:
                point = {name: _rounded(value, name in whole, is_round) for name, value in sample.items()}
                try:
                    loose = _completed(point | {name: point[name] * 9 / 10 for name, _ in solved}, defined.items())
                    point = _completed(point, [*solved, *defined.items()])
                except Unreadable:
                    continue
                except KeyError as name:
                    raise CourseError(f"a constraint uses {name} before it is defined. Reorder them.") from None
                if all(
                    (Bounds.allows if name in whole else Bounds.surrounds)(ranges[name], point[name]) for name in point
                ):
                    yield Trial(size, point, loose)

        if len(others := list(trials(is_round=False))) < _ENOUGH:
            raise CourseError("the constraints cannot be met within the ranges. Widen those.")
        return list(trials(is_round=True)), others

    def _members(self, name: str, size: int) -> list[str]:
        if name == self.symbols.terms:
            return []
        return [f"{name[:-2]}_{at}" for at in range(1, size + 1)] if name.endswith("_i") else [name]

    def _equations(self, size: int) -> Iterator[tuple[Expr, Expr]]:
        for constraint in self.constraints:
            if len(sides := split_outside_brackets(clean(constraint), re.compile("="))) != 2:
                raise CourseError(f"the constraint {constraint!r} is not an equation. Write it like a + b = 1.")
            left, right = (parse_with_sums(side, self.symbols._replace(indices=("i",))) for side in sides)
            each = ({self.symbols.terms: size, "i": at} for at in range(1, max(size, 1) + 1))
            yield from dict.fromkeys((written_out(left, whole), written_out(right, whole)) for whole in each)

    def written_out(self, expr: Expr, size: int) -> Expr:
        return written_out(expr, {self.symbols.terms: size} if size else {})

    def value(self, expr: Expr, trial: Trial) -> Fraction | None:
        try:
            return evaluate(self.written_out(expr, trial.size), trial.point)
        except (Unreadable, KeyError):  # it has no value there, or names a member past the last
            return None

    def counterexample(self, left: Expr, relation: str, right: Expr, is_strict: bool = False) -> Counterexample | None:
        """Raises Unreadable if the two sides have values at too few points to tell."""
        shared = 0
        for trial, a, b in zip(self.all, _values(self, left), _values(self, right), strict=True):
            if a is None or b is None:
                continue
            if not _is_true(a, relation, b) or (is_strict and a == b and _is_near_home(trial)):
                return Counterexample(trial, a, b)
            shared += 1
        if shared < _ENOUGH:
            line = min(left, right, key=lambda side: sum(value is not None for value in _values(self, side)))
            raise Unreadable(f"{quote(printing.text(line))} has no value where the variables are allowed to be.")
        return None

    def holds(self, left: Expr, relation: str, right: Expr, is_strict: bool = False) -> bool:
        """Whether this is true at every point. What cannot be tried does not hold."""
        try:
            return self.counterexample(left, relation, right, is_strict) is None
        except Unreadable:
            return False

    def ratio(self, top: Expr, bottom: Expr) -> Fraction | None:
        """The simple fraction that one is of the other at every point, if there is one."""
        found, agreeing = None, 0
        for trial, a in zip(self.all, _values(self, top), strict=True):
            b = self.value(bottom, trial)
            if a is None or b is None or max(abs(a), abs(b)) < SLACK:
                continue
            if found is None and b:
                found = (a / b).limit_denominator(_SIMPLE)
            if not found or abs(a - found * b) > abs(a) * _CLOSE:
                return None
            agreeing += 1
        return found if agreeing >= _ENOUGH else None


def _is_true(left: Fraction, relation: str, right: Fraction) -> bool:
    if (relation == "≤" and left < right) or (relation == "≥" and left > right):
        return True
    return equal(left, right) or abs(left - right) < SLACK


def _is_near_home(trial: Trial) -> bool:
    """Far out, 1 - exp(-x) and 1 have the same 60 digits."""
    return all(abs(value) < 20 for value in trial.point.values())


def _completed(point: Point, formulas: Iterable[tuple[str, Expr]]) -> Point:
    for name, formula in formulas:
        point = point | {name: evaluate(formula, point)}
    return point


def _rounded(value: Fraction, is_whole: bool, is_round: bool) -> Fraction:
    if is_whole or (is_round and abs(value) > 1):
        return Fraction(round(value))
    return round(value, 1) if is_round else value


@lru_cache(maxsize=512)  # a line is in two steps, and most are in every student's answer
def _values(trials: Trials, expr: Expr) -> list[Fraction | None]:
    return [trials.value(expr, trial) for trial in trials.all]
