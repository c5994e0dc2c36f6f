"""What tells one line of a derivation from another, when both have the same value.

A line's shape is the values of its terms, or of its factors, at one point. Spelling and order do not change it, and
nor does a name in place of what a constraint defines it to be.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from grader.errors import Unreadable
from grader.kinds.derivation.trials import Trial, Trials
from grader.maths import printing
from grader.maths.domain import Point
from grader.maths.expression import Expr, evaluate
from grader.maths.functions import FUNCTIONS

_DEEPEST = 3  # levels of brackets that are multiplied out
_FIGURES = 20


class Stage(NamedTuple):
    """A line as it stands, or with some levels of its brackets multiplied out."""

    shape: str
    brackets: tuple[str, ...]  # the sizes of the terms in those that are left, which tell N (q - p) from n (q/p - 1)


def shape_of(trials: Trials, line: Expr) -> str:
    return stages_of(trials, line)[0].shape


@lru_cache(maxsize=1024)
def stages_of(trials: Trials, line: Expr) -> list[Stage]:
    """`line` itself comes first. They are taken off the constraints, where ln(p + q) and p + q - 1 are not both 0."""
    return _stages(trials, line, _unconstrained(trials))


@lru_cache(maxsize=1024)
def constrained_stages_of(trials: Trials, line: Expr) -> list[Stage]:
    """Where p + q = 1, these are the same for p q and p (1 - p)."""
    return [Stage(stage.shape, ()) for stage in _stages(trials, line, trials.all)]


@lru_cache(maxsize=512)
def is_constant(trials: Trials, line: Expr) -> bool:
    """Whether it has one value even off the constraints, as N - N has."""
    values = (trials.value(line, trial) for trial in reversed(_unconstrained(trials)))
    sizes = (printing.rounded(value, _FIGURES) for value in values if value is not None)
    first = next(sizes, None)
    return all(size == first for size in sizes)


def _unconstrained(trials: Trials) -> list[Trial]:
    return [trial._replace(point=trial.loose) for trial in trials.all]


def _stages(trials: Trials, line: Expr, among: list[Trial]) -> list[Stage]:
    for trial in reversed(among):
        if trials.value(line, trial) is not None:
            return _stages_at(_respelt(trials.written_out(line, trial.size)), trial.point)
    return [Stage(printing.text(line), ())]


def _stages_at(expr: Expr, point: Point) -> list[Stage]:
    stages = [_stage(expr, point)]
    for _ in range(_DEEPEST):
        if (simpler := _multiplied_out(expr)) is None:
            break
        expr = simpler
        try:
            stages.append(_stage(expr, point))
        except Unreadable:  # a term alone is out of range
            break
    return stages


def _stage(expr: Expr, point: Point) -> Stage:
    brackets = [factor for term in _terms(expr) for factor in _factors(term) if _is_bracket(factor)]
    inside = [term for bracket in brackets for term in _terms(bracket)]
    sizes = sorted(printing.rounded(abs(evaluate(term, point)), _FIGURES) for term in inside)
    return Stage(_shape(expr, point), tuple(sizes))


def _shape(expr: Expr, point: Point) -> str:
    if function := _function(expr):
        assert isinstance(expr, tuple)
        inner = _shape(expr[1], point)
        return f"-{inner}" if expr[0] == "neg" else f"{function}({inner})"
    if len(pieces := list(_terms(expr))) > 1:
        kind = "add"
    elif len(pieces := list(_factors(expr))) > 1:
        kind = "mul"
    else:
        kind = expr[0] if isinstance(expr, tuple) else ""
    sizes = sorted(_function(piece) + printing.rounded(evaluate(piece, point), _FIGURES) for piece in pieces)
    return f"{kind} {' '.join(sizes)}"


def _multiplied_out(expr: Expr) -> Expr | None:
    """Without its `+ 0`, or else with a (b + c) as a b + a c in each term. None if there is nothing to do."""
    terms = list(_terms(expr))
    simpler = [term for term in terms if term not in (0, ("neg", 0))]
    if simpler == terms:
        simpler = [piece for term in terms for piece in _distributed(term)]
    if not simpler or simpler == terms:
        return None
    return ("add", *simpler) if len(simpler) > 1 else simpler[0]


def _distributed(term: Expr) -> list[Expr]:
    """A product of two brackets stays whole: to multiply that out is work of its own."""
    factors = list(_factors(term))
    brackets = [factor for factor in factors if _is_bracket(factor)]
    if len(brackets) != 1:
        return [term]
    others = [factor for factor in factors if not _is_bracket(factor)]
    return [("mul", *others, inner) if others else inner for inner in _terms(brackets[0])]


def _is_bracket(factor: Expr) -> bool:
    return isinstance(factor, tuple) and factor[0] == "add"


def _respelt(expr: Expr) -> Expr:
    """1/4 as 0.25, and e^x as exp(x)."""
    match expr:
        case ("div", Fraction() as top, Fraction() as bottom):
            return top / bottom
        case ("pow", ("e",), power):
            return ("exp", _respelt(power))
    return (expr[0], *map(_respelt, expr[1:])) if isinstance(expr, tuple) else expr


def _function(expr: Expr) -> str:
    """The one that is applied last, signs apart. It tells ln(x^2) from 2 ln(x)."""
    if not isinstance(expr, tuple):
        return ""
    if expr[0] == "neg":
        return _function(expr[1])
    return expr[0] if expr[0] in FUNCTIONS else ""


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
