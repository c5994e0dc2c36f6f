"""Where a formula's variables live, and the fixed points at which formulas are compared."""

import random
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache

from grader.errors import CourseError, Unreadable
from grader.maths.bounds import Bounds
from grader.maths.expression import Expr, equal, evaluate, substitute, variables
from grader.maths.grammar import parse
from grader.maths.spelling import clean

Point = dict[str, Fraction]
_POINTS = 24


@dataclass(frozen=True)
class Domain:
    ranges: tuple[tuple[str, Bounds], ...]
    constraints: tuple[Expr, ...] = ()  # each is zero on the domain
    constants: tuple[str, ...] = ()  # of integration. Each takes positive values of its own

    @cached_property
    def points(self) -> list[Point]:
        solved = self.eliminations(frozenset(name for name, _ in self.ranges))
        rng = random.Random(0)
        points: list[Point] = []
        for attempt in range(200 * _POINTS):
            point = {name: _sample(rng, bounds, attempt) for name, bounds in self.ranges}
            try:
                for name, formula in reversed(solved):
                    point[name] = evaluate(formula, point)
            except Unreadable:
                continue
            if all(bounds.surrounds(point[name]) for name, bounds in self.ranges):
                points.append(point)
            if len(points) == _POINTS:
                break
        if len(points) < _POINTS or not all(self._holds(point) for point in points):
            raise CourseError("the constraints cannot be met. Make each linear in one variable, and check the ranges.")
        return [point | {name: Fraction(rng.randrange(11, 97), 29) for name in self.constants} for point in points]

    def _holds(self, point: Point) -> bool:
        return all(equal(evaluate(constraint, point), Fraction(0)) for constraint in self.constraints)

    def eliminations(self, unwanted: frozenset[str]) -> list[tuple[str, Expr]]:
        """Each constraint solved for one of the `unwanted` variables, in the order in which to substitute them."""
        solved: list[tuple[str, Expr]] = []
        for constraint in self.constraints:
            for name, formula in solved:
                constraint = substitute(constraint, name, formula)
            if candidates := variables(constraint) & unwanted:
                name = max(candidates)
                at_0, at_1 = (substitute(constraint, name, Fraction(value)) for value in (0, 1))
                solved.append((name, ("div", at_0, ("add", at_0, ("neg", at_1)))))
        return solved


@lru_cache(maxsize=256)
def with_constants(plain: Domain, constants: tuple[str, ...]) -> Domain:
    return replace(plain, constants=constants)


@lru_cache(maxsize=256)
def domain(ranges: tuple[tuple[str, Bounds], ...], equations: tuple[str, ...] = ()) -> Domain:
    names = [name for name, _ in ranges]
    constraints: list[Expr] = []
    for equation in equations:
        if equation.count("=") != 1:
            raise CourseError(f"the constraint {equation!r} is not an equation. Write it like a + b = 1.")
        left, right = (parse(clean(side), names) for side in equation.split("="))
        constraints.append(("add", left, ("neg", right)))
    return Domain(ranges, tuple(constraints))


def _sample(rng: random.Random, bounds: Bounds, attempt: int) -> Fraction:
    """Small and large values, of both signs; some points are all positive, for roots, or whole, for factorials."""
    low, high = bounds
    share = Fraction(rng.randrange(1, 10007), 10007)
    if low is not None and high is not None:
        value = low + (high - low) * share
    else:
        size = share * (3, 1, 12, 40, 1, 2000)[attempt % 6]
        sign = 1 if attempt % 4 in (0, 3) else rng.choice((1, -1, -1))
        value = low + size if low is not None else high - size if high is not None else sign * size
    whole = Fraction(round(value) + 1)
    return whole if attempt % 4 == 3 and attempt > 3 and bounds.surrounds(whole) else value
