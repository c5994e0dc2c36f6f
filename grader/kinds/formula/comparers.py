"""What it takes for two formulas to count as the same. A new `up_to` is a class here, and an entry in UP_TO."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from grader.errors import Undecided, Unreadable
from grader.kinds.diagnosis import Fault
from grader.maths.domain import Domain, Point
from grader.maths.equivalence import (
    agree,
    agree_roughly,
    are_roughly_in_proportion,
    common_factor,
    may_differ_by_rounding,
    values,
)
from grader.maths.expression import Expr, evaluate, subtrees, terms_of, variables
from grader.maths.tolerance import Tolerance

_STEP = Fraction(1, 10**9)
_ENOUGH = 3


@dataclass(frozen=True)
class Comparer:
    """Formulas are the same if they agree wherever both are defined."""

    variable: str = ""  # of integration, if the author has named it
    words = ""  # for the sheet

    def same(self, answer: Expr, key: Expr, domain: Domain) -> bool:
        return agree(answer, key, domain)

    def roughly_same(self, answer: Expr, key: Expr, domain: Domain, tolerance: Tolerance) -> bool:
        """For an answer with rounded decimals."""
        return agree_roughly(answer, key, domain, tolerance)

    def faults(self, answer: Expr, key: Expr, domain: Domain) -> Iterator[Fault]:
        return iter(())


class UpToAFactor(Comparer):
    words = ", up to a constant factor"

    def same(self, answer: Expr, key: Expr, domain: Domain) -> bool:
        return bool(common_factor(list(values(answer, key, domain))))

    def roughly_same(self, answer: Expr, key: Expr, domain: Domain, tolerance: Tolerance) -> bool:
        return bool(are_roughly_in_proportion(answer, key, domain, tolerance))


class UpToAConstant(Comparer):
    """The constant may differ from one stretch to the next, as on the two sides of a pole."""

    def same(self, answer: Expr, key: Expr, domain: Domain) -> bool:
        return self._has_the_same_slope(answer, key, domain) and not _lacks_an_absolute_value(answer, key, domain)

    def _directions(self, domain: Domain) -> list[str]:
        return [self.variable] if self.variable else [name for name, _ in domain.ranges]

    def _has_the_same_slope(self, answer: Expr, key: Expr, domain: Domain) -> bool:
        names = self._directions(domain)
        level = [name for name in names if _differ_by_a_constant(answer, key, domain, name)]
        likeliest = {"x"}.intersection(names) or set(names)
        if len(level) < len(names) and likeliest.intersection(level, variables(key)):
            raise Undecided("This differs from what is expected only by a term without one of the variables.")
        return len(level) == len(names)

    def roughly_same(self, answer: Expr, key: Expr, domain: Domain, tolerance: Tolerance) -> bool:
        names = set(self._directions(domain))
        ours, theirs = (_without_constant_terms(each, names) for each in (answer, key))
        return agree_roughly(ours, theirs, domain, tolerance) and not _lacks_an_absolute_value(answer, key, domain)

    def faults(self, answer: Expr, key: Expr, domain: Domain) -> Iterator[Fault]:
        if _lacks_an_absolute_value(answer, key, domain) and self._has_the_same_slope(answer, key, domain):
            message = "This has no value where the logarithm's argument is negative. It needs an absolute value."
            yield Fault("absolute_value", message, is_habit=True)
        names = self._directions(domain)
        bare = _without_constant_terms(answer, set(names))
        for name in variables(key).intersection(names, variables(answer) or names):
            if _is_a_derivative(bare, key, domain, name, 2):
                yield Fault("derivative", "This is the derivative, and the part asks for an antiderivative.")
            elif _is_a_derivative(bare, key, domain, name, 1):
                yield Fault("not_integrated", "This is the function itself. It has not been integrated.")


UP_TO = {"": Comparer, "constant": UpToAConstant, "factor": UpToAFactor}


def _without_constant_terms(expr: Expr, names: set[str]) -> Expr:
    return ("add", Fraction(0), Fraction(0), *(term for term in terms_of(expr) if variables(term) & names))


def _moved(point: Point, name: str, steps: int) -> Point:
    return point | {name: point[name] + steps * _STEP}


def _differ_by_a_constant(answer: Expr, key: Expr, domain: Domain, name: str) -> bool:
    """As that variable moves a little from each point."""
    shared = 0
    for point in domain.points:
        try:
            ours, theirs = ([evaluate(each, _moved(point, name, steps)) for steps in (1, 2)] for each in (answer, key))
        except Unreadable:
            continue
        rises = ours[1] - ours[0], theirs[1] - theirs[0]
        noise = max(abs(value) for value in (*ours, *theirs)) / 10**44
        if (gap := abs(rises[0] - rises[1])) <= noise:
            shared += noise * 10**6 <= abs(rises[1]) or not any(rises)  # a huge constant would hide any slope
        elif not may_differ_by_rounding(answer, key, _moved(point, name, 1), gap):
            return False
    if shared < _ENOUGH:
        list(values(answer, key, domain))  # raises with the cause, if there is one
        raise Undecided("This cannot be compared closely enough with what is expected.")
    return True


def _has_a_value(expr: Expr, point: Point) -> bool:
    try:
        evaluate(expr, point)
    except Unreadable:
        return False
    return True


def _with_absolute_values(expr: Expr) -> Expr:
    if not isinstance(expr, tuple):
        return expr
    operands = list(map(_with_absolute_values, expr[1:]))
    return (expr[0], ("abs", operands[0]), *operands[1:]) if expr[0] in ("ln", "log") else (expr[0], *operands)


def _lacks_an_absolute_value(answer: Expr, key: Expr, domain: Domain) -> bool:
    """Only a key that has one asks for it."""
    if not any(tree[0] == "abs" for tree in subtrees(key)):
        return False
    mended = _with_absolute_values(answer)
    points = (point | dict.fromkeys(domain.constants, Fraction(1)) for point in domain.points)
    return any(_has_a_value(key, p) and _has_a_value(mended, p) and not _has_a_value(answer, p) for p in points)


def _is_a_derivative(answer: Expr, key: Expr, domain: Domain, name: str, order: int) -> bool:
    agreeing = 0
    for point in domain.points:
        try:
            before, at, after = (evaluate(key, _moved(point, name, steps)) for steps in (-1, 0, 1))
            value = evaluate(answer, point)
        except Unreadable:
            continue
        slope = (after - before) / (2 * _STEP) if order == 1 else (after - 2 * at + before) / _STEP**2
        if abs(value - slope) > (abs(slope) + abs(at) / 10**15) / 10**6:
            return False
        agreeing += 1
    return agreeing >= _ENOUGH
