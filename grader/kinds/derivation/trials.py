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

    def counterexample(self, left: Expr, relation: str, right: Expr) -> Counterexample | None:
        """Raises Unreadable if the two sides have values at too few points to tell."""
        pairs = zip(self.all, _values(self, left), _values(self, right), strict=True)
        shared = [Counterexample(trial, a, b) for trial, a, b in pairs if a is not None and b is not None]
        for found in shared:
            holds = {"=": False, "≤": found.left < found.right, "≥": found.left > found.right}[relation]
            if not (holds or equal(found.left, found.right) or abs(found.left - found.right) < SLACK):
                return found
        if len(shared) < _ENOUGH:
            line = min(left, right, key=lambda side: sum(value is not None for value in _values(self, side)))
            raise Unreadable(f"{quote(printing.text(line))} has no value where the variables are allowed to be.")
        return None

    def form_of(self, expr: Expr) -> str:
        """What two lines share if they differ only in spelling and order: the values of their terms, or factors."""
        return _form_of(self, expr)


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


@lru_cache(maxsize=512)
def _form_of(trials: Trials, expr: Expr) -> str:
    """Off the constraints, where ln(p + q) and p + q - 1 are not both 0."""
    for trial in (Trial(size, loose, loose) for size, _, loose in reversed(trials.all)):
        if trials.value(expr, trial) is not None:
            return _form_at(_respelt(trials.written_out(expr, trial.size)), trial.point)
    return printing.text(expr)


def _respelt(expr: Expr) -> Expr:
    """1/4 as 0.25, and e^x as exp(x)."""
    match expr:
        case ("div", Fraction() as top, Fraction() as bottom):
            return top / bottom
        case ("pow", ("e",), power):
            return ("exp", _respelt(power))
    return (expr[0], *map(_respelt, expr[1:])) if isinstance(expr, tuple) else expr


def _form_at(expr: Expr, point: Point) -> str:
    if function := _function(expr):
        assert isinstance(expr, tuple)
        return f"{function}({_form_at(expr[1], point)})" if expr[0] != "neg" else f"-{_form_at(expr[1], point)}"
    pieces = terms if (terms := list(_terms(expr)))[1:] else list(_factors(expr))
    sizes = sorted(_function(piece) + printing.rounded(evaluate(piece, point), 20) for piece in pieces)
    kind = "add" if terms[1:] else "mul" if pieces[1:] else expr[0] if isinstance(expr, tuple) else ""
    return f"{kind} {' '.join(sizes)}"


def _function(expr: Expr) -> str:
    """The one that is applied last, signs apart. It tells ln(x^2) from 2 ln(x)."""
    if isinstance(expr, tuple) and expr[0] == "neg":
        return _function(expr[1])
    return expr[0] if isinstance(expr, tuple) and expr[0] in ("ln", "log", "exp", "sqrt", "abs") else ""


def _terms(expr: Expr) -> Iterator[Expr]:
    match expr:
        case ("add", *terms):
            yield from (inner for term in terms for inner in _terms(term))
        case ("neg", inner):
            yield from (("neg", term) for term in _terms(inner))
        case _:
            yield expr


def _factors(expr: Expr) -> Iterator[Expr]:
    match expr:
        case ("mul", *factors):
            yield from (inner for factor in factors for inner in _factors(factor))
        case ("div", top, bottom):
            yield from (factor for factor in _factors(top) if factor != 1)
            yield from (("div", Fraction(1), factor) for factor in _factors(bottom))
        case ("neg", inner):
            yield from (Fraction(-1), *_factors(inner))
        case _:
            yield expr
