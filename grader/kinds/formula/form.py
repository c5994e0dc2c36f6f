"""A formula in declared variables."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from grader.errors import CourseError, Unreadable
from grader.kinds.base import RIGHT, Form, Judgement, Prompt, Reading, wrong
from grader.kinds.carrying import Carrying
from grader.kinds.diagnosis import Diagnosis, Fault
from grader.kinds.formula.comparers import Comparer
from grader.kinds.number.angle_faults import SIGN_MISSING
from grader.kinds.number.calculation import literals
from grader.kinds.number.form import stated_in_maths
from grader.kinds.number.reader import reading_of
from grader.kinds.verifying import Verifying
from grader.maths import printing
from grader.maths.angles import has_angles, in_degree_mode
from grader.maths.bounds import Bounds
from grader.maths.complex_numbers import as_complex
from grader.maths.domain import Domain, Point, domain
from grader.maths.equivalence import agree, values
from grader.maths.expression import Approximate, Expr, evaluate, replaced, variables
from grader.maths.solver_values import from_solver, real_from_solver, to_solver
from grader.maths.spelling import GREEK
from grader.maths.tolerance import Tolerance
from grader.maths.written_forms import FORMS, WORDS
from grader.reading.question_words import QuestionWords
from grader.reading.values import Notation, Value
from grader.reading.working import read_working

_LETTER_FOR = {name: letter for letter, name in GREEK.items()}
_DECIMAL = re.compile(r"\.\d|\d,\d|%|\d[eE]-\d")


class Member(NamedTuple):
    expr: Expr
    has_decimals: bool = False


Chain = tuple[Member, ...]


@dataclass(frozen=True)
class Formula(Form[Chain], Diagnosis[Chain], Carrying[Chain], Verifying[Chain]):
    noun = "a formula"

    domain: Domain
    tolerance: Tolerance = Form.tolerance
    bounds: Bounds = field(default_factory=Bounds)
    log_base: int | None = None
    comparer: Comparer = field(default_factory=Comparer)
    written: str = ""  # the form that it must have
    imaginary: tuple[str, ...] = ()  # the letters for that unit, the author's first

    @property
    def variables(self) -> list[str]:
        return [name for name, _ in self.domain.ranges]

    def prompt(self) -> Prompt:
        decimals = decimals_allowed(self.tolerance)
        more = f"; log means base {self.log_base}" if self.log_base else ""
        more += f"; {self.imaginary[0]} is the imaginary unit" if self.imaginary else ""
        written = f", {WORDS[self.written]}" if self.written else ""
        how = f"A formula in {listed(self.variables)}{written}{self._up_to()}; {decimals}{more}."
        note = {"names": self.variables, "log_base": self.log_base, "imaginary": "".join(self.imaginary[:1])}
        return Prompt(how, note=note)

    def _up_to(self) -> str:
        return self.comparer.words

    def parse(self, text: str, question: QuestionWords) -> Reading[Chain]:
        return self._read(text, question, self.domain.points[0])

    def _read(self, text: str, question: QuestionWords, point: Point) -> Reading[Chain]:
        """`point` has every name that may be used."""
        names = (*point, *self.imaginary)
        working = read_working(text, Notation(names, point, self.log_base, question=question, imaginary=self.imaginary))
        return reading_of(working, tuple(_chain(member)[0] for member in working.chain), _chain)

    def show(self, value: Chain) -> str:
        return printing.text(value[-1].expr)

    def typeset(self, value: Chain) -> str:
        return f"${printing.latex(value[-1].expr)}$"

    def _domain_for(self, *values: Chain) -> Domain:
        return self.domain

    def judge(self, answer: Chain, key: Chain) -> Judgement:
        expected = key[-1].expr
        if self._has_the_value(answer, key):
            fault = self._fault_in_writing(answer, key)
            return wrong(fault.message) if fault else RIGHT
        if any(agree(member.expr, expected, self._domain_for(answer, key)) for member in answer[:-1]):
            return wrong("An earlier member of the chain is right, but the last one does not equal it.")
        if variables(expected) and not variables(answer[-1].expr):
            return wrong("This is a number, and the part asks for a formula. Leave the variables in it.")
        return wrong()

    def _has_the_value(self, answer: Chain, key: Chain) -> bool:
        ours, theirs, where = answer[-1].expr, key[-1].expr, self._domain_for(answer, key)
        if self.comparer.same(ours, theirs, where):
            return True
        is_rough = self.tolerance.mode != "exact" and (answer[-1].has_decimals or has_floats(theirs))
        return is_rough and self.comparer.roughly_same(ours, theirs, where, self.tolerance)

    def _fault_in_writing(self, answer: Chain, key: Chain) -> Fault | None:
        """Of an answer that has the right value."""
        if not self.written or not (amiss := FORMS[self.written](answer[-1].expr, key[-1].expr)):
            return None
        if any(not FORMS[self.written](member.expr, key[-1].expr) for member in answer[:-1]):
            raise Unreadable(f"An earlier member of the chain is {WORDS[self.written]}, but not the last. End with it.")
        return Fault("form", f"The value is right, but this is not {WORDS[self.written]}: {amiss}.", is_in_writing=True)

    def faults(self, answer: Chain, key: Chain) -> Iterator[Fault]:
        with suppress(Unreadable):
            if self._has_the_value(answer, key):
                yield from filter(None, [self._fault_in_writing(answer, key)])
                return
            ours, theirs, where = answer[-1].expr, key[-1].expr, self._domain_for(answer, key)
            yield from self.comparer.faults(ours, theirs, where)
            if (
                has_angles(ours)
                and (meant := in_degree_mode(ours)) != ours
                and self.comparer.same(meant, theirs, where)
            ):
                yield Fault("degrees_for_radians", SIGN_MISSING, is_habit=True)

    def key_fault(self, key: Chain) -> str:
        amiss = self.written and FORMS[self.written](key[-1].expr, key[-1].expr)
        return (
            amiss
            and f"the key is not {WORDS[self.written]}: {amiss}. Write it so, or use sympy's expand, factor or cancel."
        )

    def size(self, value: Chain) -> Fraction | None:
        try:
            return evaluate(value[-1].expr, self._domain_for(value).points[0])
        except Unreadable:
            return None

    def numbers_in(self, answer: Chain) -> list[Fraction]:
        return [number for member in answer for number in literals(member.expr)]

    def adopt(self, value: Any) -> Chain:
        floats = self.tolerance.mode != "exact"
        if self.imaginary:
            expr = as_complex(replaced(from_solver(value, floats=floats), ("i",), self.imaginary[0]), self.imaginary)
        else:
            expr = real_from_solver(value, floats=floats)
        check_declared(variables(expr), self.variables, "variables")
        return (Member(expr),)

    def may_pass_for(self, a: Chain, b: Chain) -> bool:
        return self.accepts((Member(a[-1].expr, has_decimals=True),), b)

    def release(self, value: Chain) -> Any:
        return to_solver(value[-1].expr)

    def can_carry(self, answer: Chain, key: Chain) -> bool:
        if variables(key[-1].expr) and not variables(answer[-1].expr):  # a number leaves nothing to put in
            return False
        pairs = values(answer[-1].expr, key[-1].expr, self._domain_for(answer, key))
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


def listed(variables: Sequence[str]) -> str:
    names = []
    for name in variables:
        stem, _, index = name.partition("_")
        names.append(f"{_LETTER_FOR[stem]}{index} (or {stem}{index})" if stem in _LETTER_FOR else name)
    return " and ".join(names)


def decimals_allowed(tolerance: Tolerance) -> str:
    return "no rounded decimals" if tolerance.mode == "exact" else f"decimals {tolerance}"


def check_declared(used: Iterable[str], declared: Iterable[str], spec_key: str) -> None:
    if unknown := set(used).difference(declared):
        raise CourseError(f"the key uses {', '.join(sorted(unknown))}. Add that to the part's `{spec_key}`.")


def has_floats(expr: Expr) -> bool:
    return any(type(number) is Approximate for number in literals(expr))


def has_rounded_digits(text: str) -> bool:
    return bool(_DECIMAL.search(text))


def _chain(value: Value) -> Chain:
    return (Member(value.expr, has_rounded_digits(value.text)),)


def is_modest(expr: Expr, in_power: bool = False) -> bool:
    """Whether a solver can put numbers into `expr` exactly without their growing out of hand."""
    if not isinstance(expr, tuple):
        return not isinstance(expr, Fraction) or max(abs(expr.numerator), expr.denominator) < 10**20
    if expr[0] in ("pow", "exp", "factorial", "binom"):
        try:
            size = abs(evaluate(("complex", expr[-1]), dict.fromkeys(variables(expr), Fraction(1, 3))))
        except Unreadable:
            return False
        return not in_power and size <= 20 and all(is_modest(operand, True) for operand in expr[1:])
    return all(is_modest(operand, in_power) for operand in expr[1:])
