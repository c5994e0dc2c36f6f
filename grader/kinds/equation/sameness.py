"""Whether two statements have the same solutions, exactly or but for rounding."""

import itertools
from collections.abc import Callable
from fractions import Fraction
from typing import TypeVar

from grader.errors import CourseError, Undecided, Unreadable
from grader.kinds.equation.relations import TURNED, Relation, Statement
from grader.kinds.equation.solutions import Comparison, compared
from grader.maths.domain import Domain
from grader.maths.equivalence import are_roughly_in_proportion, common_factor, values
from grader.maths.expression import Expr, subtrees, variables
from grader.maths.tolerance import Tolerance

T = TypeVar("T")
Factor = Callable[[Expr, Expr], Fraction]  # from the second to the first, or 0 if there is none


def same(answer: Statement, key: Statement, domain: Domain) -> bool:
    """Raises Undecided."""
    is_a_multiple = _is_a_multiple(answer, key, lambda ours, theirs: _factor(ours, theirs, domain))
    if is_a_multiple and all(map(_has_a_value_everywhere, (answer, key))):
        return True
    comparison = compared(answer, key, domain)
    if not (comparison.differs or comparison.is_complete or is_a_multiple):
        raise Undecided("No solution tells this from what is expected, but the grader cannot find them all.")
    return not comparison.differs


def _has_a_value_everywhere(statement: Statement) -> bool:
    trees = (tree for relation in statement.relations for tree in subtrees(relation.gap) if variables(tree))
    return all(
        tree[0] in ("add", "mul", "neg", "sin", "cos", "exp")
        or (tree[0] == "div" and not variables(tree[2]))
        or (tree[0] == "pow" and tree[2] in range(1, 20))
        for tree in trees
    )


def _factor(ours: Expr, theirs: Expr, domain: Domain) -> Fraction:
    try:
        pairs = list(values(ours, theirs, domain))
    except (Unreadable, CourseError):
        return Fraction(0)
    return common_factor(pairs) if any(expected for _, expected in pairs) else Fraction(0)


def _is_a_multiple(answer: Statement, key: Statement, factor_of: Factor) -> bool:
    """Relation by relation, in any order."""

    def is_alike(ours: Relation, theirs: Relation) -> bool:
        factor = factor_of(ours.gap, theirs.gap) if ours.sign in (theirs.sign, TURNED[theirs.sign]) else 0
        return bool(factor) and ours.sign == (theirs.sign if factor > 0 else TURNED[theirs.sign])

    alike = {(a, b) for a in set(answer.relations) for b in set(key.relations) if is_alike(a, b)}
    cases = {(a, b) for a in answer.cases for b in key.cases if _covers(set(itertools.product(a, b)) & alike, a, b)}
    return _covers(cases, answer.cases, key.cases)


def _covers(pairs: set[tuple[T, T]], firsts: tuple[T, ...], seconds: tuple[T, ...]) -> bool:
    return {a for a, _ in pairs} == set(firsts) and {b for _, b in pairs} == set(seconds)


def roughly_same(answer: Statement, key: Statement, domain: Domain, tolerance: Tolerance) -> bool:
    """With one variable, or one point, the solutions have the tolerance. Otherwise the coefficients have it."""
    comparison, count = compared(answer, key, domain), len(answer.variables | key.variables)
    if count < 2:
        ours, theirs = _outline(comparison, 1), _outline(comparison, 2)
        is_near = len(ours) == len(theirs) and all(
            a[1:] == b[1:] and tolerance.accepts(a[0], b[0]) for a, b in zip(ours, theirs, strict=True)
        )
        if is_near and ours and not comparison.is_complete:
            raise Undecided("The solutions that the grader finds are right, but it cannot find them all.")
        return is_near and bool(ours)
    if all(sum(each.sign == "=" for each in case) >= count for case in (*answer.cases, *key.cases)):
        given, wanted = ([trial.point for trial in comparison.trials if trial[side]] for side in (1, 2))
        pairs = itertools.product(enumerate(given), enumerate(wanted))
        near = {(i, j) for (i, a), (j, b) in pairs if all(tolerance.accepts(Fraction(a[n]), Fraction(b[n])) for n in b)}
        return bool(near) and _covers(near, tuple(range(len(given))), tuple(range(len(wanted))))
    return _is_a_multiple(answer, key, lambda ours, theirs: are_roughly_in_proportion(ours, theirs, domain, tolerance))


def _outline(comparison: Comparison, side: int) -> list[tuple[Fraction, tuple[bool, ...]]]:
    """Each place at which one of the two changes, with whether it holds before, there and after."""
    truths = [False, *(bool(trial[side]) for trial in comparison.trials), False]
    outline = []
    for at, trial in enumerate(comparison.trials):
        if trial.is_a_place and len(set(around := tuple(truths[at : at + 3]))) > 1:
            outline.append((Fraction(next(iter(trial.point.values()))), around))
    return outline
