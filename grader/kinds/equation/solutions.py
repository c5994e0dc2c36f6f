"""Comparing two statements by their solutions.

Along one variable, a statement can change only at certain roots, so those and a point between each two settle it.
With several, that is done along each in turn from fixed points, after substituting what is solved linearly.
"""

import itertools
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from grader.errors import Unreadable
from grader.kinds.equation.relations import Case, Statement
from grader.maths.arithmetic import Real, add, multiply
from grader.maths.bounds import Bounds
from grader.maths.domain import Domain
from grader.maths.expression import Expr, evaluate, substitute, subtrees, variables
from grader.maths.roots import Places

Point = dict[str, Real]
_SLICES, _MOST_TRIALS = 8, 1500
_NUDGE, _APART = Fraction(1, 10**30), Fraction(1, 10**20)
_OFF = Fraction(37, 1009)  # from a number that was typed, which may be just where a denominator is 0


class Trial(NamedTuple):
    point: Point
    first: bool
    second: bool
    is_a_place: bool  # and no point between two


class Comparison(NamedTuple):
    trials: tuple[Trial, ...]  # with one variable, in rising order
    is_complete: bool

    @property
    def only_first(self) -> list[Point]:
        return [trial.point for trial in self.trials if trial.first and not trial.second]

    @property
    def only_second(self) -> list[Point]:
        return [trial.point for trial in self.trials if trial.second and not trial.first]

    @property
    def differs(self) -> bool:
        return any(trial.first != trial.second for trial in self.trials)


def _sign(expr: Expr, point: Point) -> int | None:
    """None where it has no value. A root that is rounded is known by how much a nudge changes the value."""
    try:
        value = evaluate(expr, point)
    except Unreadable:
        return None
    if value and any(not isinstance(each, Fraction) or each.denominator > 10**30 for each in point.values()):
        with suppress(Unreadable):
            nudged = {name: multiply(each, 1 + _NUDGE * at * at) for at, (name, each) in enumerate(point.items(), 1)}
            near = abs(evaluate(expr, nudged))
            if near > 1000 * abs(value) or near * 1000 < abs(value):
                return 0 if near > abs(value) else None
    return (value > 0) - (value < 0)


def _truths(statement: Statement, point: Point) -> list[bool]:
    """Whether each case holds."""
    signs = {relation: _sign(relation.gap, point) for relation in statement.relations}
    holds = {relation: sign is not None and relation.holds_for(sign) for relation, sign in signs.items()}
    return [all(holds[relation] for relation in case) for case in statement.cases]


def has_a_value(statement: Statement, point: Point) -> bool:
    return all(_sign(relation.gap, point) is not None for relation in statement.relations)


def _has_a_hole(statement: Statement, point: Point) -> bool:
    """It has no value just there, as (y - 2)/x = 3 has none at (0, 2). Nobody means another line by that."""
    beside = (
        {name: add(value, sign * _APART * at) for at, (name, value) in enumerate(point.items(), 1)} for sign in (1, -1)
    )
    return not has_a_value(statement, point) and any(has_a_value(statement, each) for each in beside)


def _slope(gap: Expr, name: str, domain: Domain) -> Fraction | None:
    """If it is the same everywhere, and not 0."""
    try:
        rises = {
            (evaluate(gap, point | {name: point[name] + step}) - evaluate(gap, point)) / step
            for point, step in zip(domain.points, (1, 2, -3, 5), strict=False)
        }
    except Unreadable:
        return None
    first = next(iter(rises))
    return first if first and all(abs(rise - first) <= abs(first) * _NUDGE for rise in rises) else None


def _substitutions(case: Case, domain: Domain) -> tuple[list[tuple[str, Expr]], bool]:
    """For all of its equations but one, and whether that could be done."""
    gaps, solved = [relation.gap for relation in case if relation.sign == "="], list[tuple[str, Expr]]()
    while len(gaps) > 1:
        options = ((gap, name, _slope(gap, name, domain)) for gap in gaps for name in sorted(variables(gap)))
        gap, name, slope = next((option for option in options if option[2]), (gaps[0], "", None))
        if slope is None:
            return solved, len({name for each in gaps for name in variables(each)}) < 2
        solved.append((name, ("div", substitute(gap, name, Fraction(0)), -slope)))
        gaps = [substitute(other, *solved[-1]) for other in gaps if other is not gap]
    return solved, True


def _along(places: list[Real], bounds: Bounds) -> Iterator[tuple[Real, bool]]:
    """Each place, and a point on each side of it."""
    ends = [end for end in bounds if end is not None]
    distinct: list[Real] = []
    for place in sorted([*ends, *(each for each in places if bounds.allows(Fraction(each)))]):
        if not distinct or abs(Fraction(place) - Fraction(distinct[-1])) > _APART * abs(Fraction(place)):
            distinct.append(place)
        elif isinstance(place, Fraction) and place.denominator < 10**15:
            distinct[-1] = place
    exact = [Fraction(place) for place in distinct] or [Fraction(0)]
    beyond = [exact[0] - 1 - abs(exact[0]) / 8, *exact, exact[-1] + 1 + abs(exact[-1]) / 8]
    for (low, high), place in itertools.zip_longest(itertools.pairwise(beyond), distinct):
        middle = (2 * low + 3 * high) / 5
        simple = (each for each in (Fraction(round(middle)), middle.limit_denominator(1000)) if low < each < high)
        if bounds.allows(middle := next(simple, middle)):
            yield middle, False
        if place is not None:
            yield place, True


def _starts(both: tuple[Statement, Statement], domain: Domain, count: int) -> list[dict[str, Fraction]]:
    """The domain's own points, and some near the numbers that were typed, where a small circle may lie."""
    if count < 2:
        return domain.points[:1]
    trees = (tree for each in both for relation in each.relations for tree in subtrees(relation.gap))
    numbers = dict.fromkeys(operand for tree in trees for operand in tree[1:] if isinstance(operand, Fraction))
    near = [sign * number + _OFF for number in list(numbers)[:_SLICES] for sign in (1, -1)]
    starts = [{name: value + at * _OFF for at, (name, _) in enumerate(domain.ranges)} for value in near]
    allowed = (start for start in starts if all(bounds.allows(start[name]) for name, bounds in domain.ranges))
    return [*domain.points[:_SLICES], *allowed]


def _points(
    both: tuple[Statement, Statement], domain: Domain, solved: list[tuple[str, Expr]], searches: list[Places]
) -> Iterator[tuple[Point, bool]]:
    ranges, gaps = dict(domain.ranges), [relation.gap for each in both for relation in each.relations]
    for name, formula in solved:
        gaps = [substitute(gap, name, formula) for gap in gaps]
    free = sorted((both[0].variables | both[1].variables) - dict(solved).keys()) or [domain.ranges[0][0]]
    for start, name in itertools.product(_starts(both, domain, len(free)), free):
        if len([search for search in searches if not search.is_complete]) > 2:
            return
        searches.append(search := Places(name, ranges[name]))
        places = [place for gap in dict.fromkeys(gaps) for place in search.of(_at(gap, start, name))]
        for value, is_a_place in _along(places, ranges[name]):
            point: Point = {each: start[each] for each in free} | {name: value}
            with suppress(Unreadable):
                for other, formula in reversed(solved):
                    point[other] = evaluate(formula, point)
                if all(ranges[each].allows(Fraction(number)) for each, number in point.items()):
                    yield point, is_a_place


def _at(expr: Expr, start: Mapping[str, Fraction], but: str) -> Expr:
    for name in variables(expr) - {but}:
        expr = substitute(expr, name, start[name])
    return expr


@lru_cache(maxsize=256)
def compared(first: Statement, second: Statement, domain: Domain) -> Comparison:
    both, trials, searches = (first, second), list[Trial](), list[Places]()
    is_a_line = len(first.variables | second.variables) < 2
    ways = [([], True)] if is_a_line else [_substitutions(case, domain) for each in both for case in each.cases]
    met = set()
    for solved in dict.fromkeys(tuple(solved) for solved, _ in ways):
        for point, is_a_place in itertools.islice(_points(both, domain, list(solved), searches), _MOST_TRIALS):
            ours, theirs = _truths(first, point), _truths(second, point)
            if is_a_line or any(ours) == any(theirs) or not any(_has_a_hole(each, point) for each in both):
                trials.append(Trial(point, any(ours), any(theirs), is_a_place))
                met |= {at for at, holds in enumerate([*ours, *theirs]) if holds}
            if not is_a_line and len(trials) > _MOST_TRIALS:
                return Comparison(tuple(trials), is_complete=False)
    is_complete = all(search.is_complete for search in searches) and all(could for _, could in ways)
    return Comparison(tuple(trials), is_complete and (is_a_line or len(met) == len(first.cases) + len(second.cases)))
