"""A formula in declared variables."""

import re
from fractions import Fraction
from typing import Any, NamedTuple

from grader.errors import CourseError, Unreadable
from grader.kinds.base import RIGHT, Form, Judgement, Kind, wrong
from grader.kinds.domain import domain
from grader.kinds.equivalence import agree, agree_roughly, values
from grader.kinds.exact import from_solver, to_solver
from grader.reading import printing
from grader.reading.chain import read_chain
from grader.reading.expression import Expr, evaluate, variables
from grader.reading.spelling import GREEK, clean

_LETTER_FOR = {name: letter for letter, name in GREEK.items()}
_DECIMAL = re.compile(r"\.\d|\d,\d|%|\d[eE]-\d")


class Member(NamedTuple):
    expr: Expr
    has_decimals: bool = False


Chain = tuple[Member, ...]


class Formula(Kind[Chain]):
    def describe(self, form: Form) -> str:
        names = []
        for name in form.names:
            stem, _, index = name.partition("_")
            names.append(f"{_LETTER_FOR[stem]}{index} (or {stem}{index})" if stem in _LETTER_FOR else name)
        decimals = "no rounded decimals" if form.tolerance.mode == "exact" else f"decimals {form.tolerance}"
        base = f"; log means base {form.log_base}" if form.log_base else ""
        return f"A formula in {' and '.join(names)}; {decimals}{base}."

    def read(self, text: str, form: Form) -> Chain:
        members = read_chain(clean(text), form.names, form.log_base)
        return tuple(Member(expr, bool(_DECIMAL.search(typed))) for typed, expr in members)

    def show(self, value: Chain) -> str:
        return printing.text(value[-1].expr)

    def typeset(self, value: Chain, form: Form) -> str:
        return f"${printing.latex(value[-1].expr)}$"

    def judge(self, answer: Chain, key: Chain, form: Form) -> Judgement:
        assert form.domain
        expected, rough = key[-1].expr, form.tolerance.mode != "exact"
        right = [
            agree(member.expr, expected, form.domain)
            or (rough and member.has_decimals and agree_roughly(member.expr, expected, form.domain, form.tolerance))
            for member in answer
        ]
        if all(right):
            return RIGHT
        if any(right):
            return wrong("One step of the chain is right and another is not. Each must be right.")
        if variables(expected) and not variables(answer[-1].expr):
            return wrong("This is a number, and the part asks for a formula. Leave the variables in it.")
        return wrong()

    def adopt(self, value: Any, form: Form) -> Chain:
        expr = from_solver(value)
        if unknown := variables(expr) - set(form.names):
            raise CourseError(f"the key uses {', '.join(sorted(unknown))}. Add that to the part's `variables`.")
        return (Member(expr),)

    def apart(self, a: Chain, b: Chain, form: Form) -> bool:
        return not self.accepts((Member(a[-1].expr, has_decimals=True),), b, form)

    def release(self, value: Chain) -> Any:
        return to_solver(value[-1].expr)

    def possible(self, answer: Chain, key: Chain, form: Form) -> bool:
        assert form.domain
        pairs = values(answer[-1].expr, key[-1].expr, form.domain)
        return _is_modest(answer[-1].expr) and all(form.allows(value) and abs(value) < 10**30 for value, _ in pairs)

    def fingerprint(self, value: Chain) -> str:
        expr = value[-1].expr
        ranges = tuple((name, (Fraction(0), Fraction(1))) for name in sorted(variables(expr)))
        try:
            return " ".join(printing.rounded(evaluate(expr, point), 6) for point in domain(ranges).points[:2])
        except Unreadable:
            return self.show(value)


def _is_modest(expr: Expr, in_power: bool = False) -> bool:
    """Whether a solver can put numbers into `expr` exactly without their growing out of hand."""
    if not isinstance(expr, tuple):
        return not isinstance(expr, Fraction) or max(abs(expr.numerator), expr.denominator) < 10**20
    if expr[0] in ("pow", "exp", "factorial", "binom"):
        size = abs(evaluate(expr[-1], dict.fromkeys(variables(expr), Fraction(1, 3))))
        return not in_power and size <= 20 and all(_is_modest(operand, True) for operand in expr[1:])
    return all(_is_modest(operand, in_power) for operand in expr[1:])


FORMULA = Formula()
