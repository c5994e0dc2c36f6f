"""A formula in declared variables."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from grader.errors import CourseError, Unreadable
from grader.kinds.base import RIGHT, Form, Judgement, Prompt, Reading, wrong
from grader.kinds.carrying import Carrying
from grader.kinds.diagnosis import Diagnosis
from grader.kinds.number.calculation import literals
from grader.kinds.number.form import Measured, stated_in_maths
from grader.kinds.number.reader import reading_of
from grader.kinds.verifying import Verifying
from grader.maths import printing
from grader.maths.bounds import Bounds, Range, ranges_of
from grader.maths.domain import Domain, domain
from grader.maths.equivalence import agree, agree_roughly, values
from grader.maths.expression import Approximate, Expr, evaluate, variables
from grader.maths.solver_values import from_solver, to_solver
from grader.maths.spelling import GREEK
from grader.maths.tolerance import Tolerance
from grader.reading.question_words import QuestionWords
from grader.reading.values import Notation, Value
from grader.reading.working import read_working

_LETTER_FOR = {name: letter for letter, name in GREEK.items()}
_DECIMAL = re.compile(r"\.\d|\d,\d|%|\d[eE]-\d")


class Member(NamedTuple):
    expr: Expr
    has_decimals: bool = False


Chain = tuple[Member, ...]


class FormulaSpec(Measured, frozen=True):
    names_key = "variables"

    variables: dict[str, Range] | list[str] = []
    constraints: tuple[str, ...] = ()

    def check(self) -> None:
        super().check()
        if not self.variables:
            raise CourseError("a formula part needs `variables`. Add that key.")

    def form(self) -> "Formula":
        ranges = ranges_of(self.variables)
        tolerance = Tolerance.parse(self.tolerance) if self.tolerance else Form.tolerance
        return Formula(domain(ranges, self.constraints), tolerance, Bounds.of(self.range), self.log_base)


@dataclass(frozen=True)
class Formula(Form[Chain], Diagnosis[Chain], Carrying[Chain], Verifying[Chain]):
    noun = "a formula"

    domain: Domain
    tolerance: Tolerance = Form.tolerance
    bounds: Bounds = field(default_factory=Bounds)
    log_base: int | None = None

    @property
    def variables(self) -> list[str]:
        return [name for name, _ in self.domain.ranges]

    def prompt(self) -> Prompt:
        names = []
        for name in self.variables:
            stem, _, index = name.partition("_")
            names.append(f"{_LETTER_FOR[stem]}{index} (or {stem}{index})" if stem in _LETTER_FOR else name)
        decimals = "no rounded decimals" if self.tolerance.mode == "exact" else f"decimals {self.tolerance}"
        base = f"; log means base {self.log_base}" if self.log_base else ""
        how = f"A formula in {' and '.join(names)}; {decimals}{base}."
        return Prompt(how, note={"names": self.variables, "log_base": self.log_base})

    def parse(self, text: str, question: QuestionWords) -> Reading[Chain]:
        notation = Notation(tuple(self.variables), self.domain.points[0], self.log_base, question=question)
        working = read_working(text, notation)
        return reading_of(working, tuple(_chain(member)[0] for member in working.chain), _chain)

    def show(self, value: Chain) -> str:
        return printing.text(value[-1].expr)

    def typeset(self, value: Chain) -> str:
        return f"${printing.latex(value[-1].expr)}$"

    def judge(self, answer: Chain, key: Chain) -> Judgement:
        expected = key[-1].expr
        if self._is_right(answer[-1], key[-1]):
            return RIGHT
        if any(agree(member.expr, expected, self.domain) for member in answer[:-1]):
            return wrong("An earlier member of the chain is right, but the last one does not equal it.")
        if variables(expected) and not variables(answer[-1].expr):
            return wrong("This is a number, and the part asks for a formula. Leave the variables in it.")
        return wrong()

    def _is_right(self, member: Member, key: Member) -> bool:
        if agree(member.expr, key.expr, self.domain):
            return True
        has_floats = any(type(number) is Approximate for number in literals(key.expr))
        is_rough = self.tolerance.mode != "exact" and (member.has_decimals or has_floats)
        return is_rough and agree_roughly(member.expr, key.expr, self.domain, self.tolerance)

    def size(self, value: Chain) -> Fraction | None:
        try:
            return evaluate(value[-1].expr, self.domain.points[0])
        except Unreadable:
            return None

    def numbers_in(self, answer: Chain) -> list[Fraction]:
        return [number for member in answer for number in literals(member.expr)]

    def adopt(self, value: Any) -> Chain:
        expr = from_solver(value, floats=self.tolerance.mode != "exact")
        if unknown := variables(expr) - set(self.variables):
            raise CourseError(f"the key uses {', '.join(sorted(unknown))}. Add that to the part's `variables`.")
        return (Member(expr),)

    def may_pass_for(self, a: Chain, b: Chain) -> bool:
        return self.accepts((Member(a[-1].expr, has_decimals=True),), b)

    def release(self, value: Chain) -> Any:
        return to_solver(value[-1].expr)

    def can_carry(self, answer: Chain, key: Chain) -> bool:
        pairs = values(answer[-1].expr, key[-1].expr, self.domain)
        return is_modest(answer[-1].expr) and all(
            self.bounds.allows(value) and abs(value) < 10**30 for value, _ in pairs
        )

    def fingerprint(self, value: Chain) -> str:
        expr = value[-1].expr
        ranges = tuple((name, Bounds(Fraction(0), Fraction(1))) for name in sorted(variables(expr)))
        try:
            return " ".join(printing.rounded(evaluate(expr, point), 6) for point in domain(ranges).points[:2])
        except Unreadable:
            return self.show(value)

    def values_in(self, text: str, *, is_maths: bool) -> list[str]:
        return stated_in_maths(text) if is_maths else []


def _chain(value: Value) -> Chain:
    return (Member(value.expr, bool(_DECIMAL.search(value.text))),)


def is_modest(expr: Expr, in_power: bool = False) -> bool:
    """Whether a solver can put numbers into `expr` exactly without their growing out of hand."""
    if not isinstance(expr, tuple):
        return not isinstance(expr, Fraction) or max(abs(expr.numerator), expr.denominator) < 10**20
    if expr[0] in ("pow", "exp", "factorial", "binom"):
        size = abs(evaluate(expr[-1], dict.fromkeys(variables(expr), Fraction(1, 3))))
        return not in_power and size <= 20 and all(is_modest(operand, True) for operand in expr[1:])
    return all(is_modest(operand, in_power) for operand in expr[1:])
