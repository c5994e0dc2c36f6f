"""Naming how a statement's solutions differ from those that it should have."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction

from grader.errors import Unreadable
from grader.kinds.diagnosis import Fault
from grader.kinds.equation.relations import TURNED, Statement
from grader.kinds.equation.sameness import same
from grader.kinds.equation.solutions import Point, compared
from grader.maths import printing
from grader.maths.domain import Domain
from grader.maths.expression import Expr, terms_of

_OPENED = {"<": "≤", ">": "≥"}
_MOST_TERMS = 8


def _with_signs(statement: Statement, signs: Mapping[str, str]) -> Statement:
    cases = (tuple(each._replace(sign=signs.get(each.sign, each.sign)) for each in case) for case in statement.cases)
    return Statement(tuple(cases))


def _is(statement: Statement, other: Statement, domain: Domain) -> bool:
    with suppress(Unreadable):
        return same(statement, other, domain)
    return False


def _place(point: Point) -> str:
    numbers = {name: Fraction(value) for name, value in sorted(point.items())}
    spelt = {
        n: printing.latex(v) if v.denominator < 100 else printing.latex_digits(printing.rounded(v))
        for n, v in numbers.items()
    }
    return ", ".join(f"${printing.latex(name)} = {text}$" for name, text in spelt.items())


def differences(answer: Statement, right: Statement, domain: Domain) -> Iterator[Fault]:
    """For two that are known to differ."""
    comparison = compared(answer, right, domain)
    extra, lost = comparison.only_first, comparison.only_second
    if any(each.sign in "<≤>≥" for each in answer.relations):
        if _is(_with_signs(answer, TURNED), right, domain):
            yield Fault("not_turned", "The inequality points the wrong way. Multiplying by a negative number turns it.")
        elif _is(_with_signs(answer, _OPENED), _with_signs(right, _OPENED), domain):
            yield Fault("boundary", "Check whether each boundary belongs to the solutions.")
    if any(trial.first and trial.second for trial in comparison.trials) and comparison.is_complete:
        if lost and not extra:
            yield Fault("solution_lost", "Some solutions are missing.", f"One is {_place(lost[0])}.")
        elif extra and not lost:
            yield Fault("extra_solution", f"This also allows {_place(extra[0])}, which is no solution.")


def has_one_sign_changed(after: Statement, before: Statement, domain: Domain) -> bool:
    """As when a term is taken to the other side and keeps its sign."""
    relations = list(before.relations)
    if len(relations) != 1:
        return False
    left, _, right = relations[0]
    terms: list[Expr] = [*terms_of(left), *(("neg", term) for term in terms_of(right))]
    changed = (("add", *terms[:at], ("neg", term), *terms[at + 1 :]) for at, term in enumerate(terms[:_MOST_TERMS]))
    return any(
        _is(after, Statement(((relations[0]._replace(left=each, right=Fraction(0)),),)), domain) for each in changed
    )
