"""A complex number, in rectangular or polar form."""

import cmath
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from grader.errors import CourseError, Unreadable
from grader.kinds.base import RIGHT, Form, Judgement, Prompt, Reading, wrong
from grader.kinds.carrying import Carrying
from grader.kinds.diagnosis import Diagnosis, Fault
from grader.kinds.number.angle_faults import SIGN_MISSING
from grader.kinds.number.calculation import Quantity, value_of
from grader.kinds.number.form import Number
from grader.kinds.number.reader import reading_of
from grader.kinds.quiz_fields import SLOT, Blanks, QuizExport
from grader.kinds.verifying import Verifying
from grader.maths import printing
from grader.maths.angles import in_degree_mode
from grader.maths.complex_numbers import parts_of
from grader.maths.expression import IMAGINARY, Approximate, Expr, replaced, subtrees, terms_of, variables
from grader.maths.solver_values import from_solver, to_solver
from grader.maths.tolerance import Tolerance
from grader.reading.question_words import QuestionWords
from grader.reading.rules import Rewrite, rewritten
from grader.reading.values import Notation, Value
from grader.reading.working import read_working

_NOT_RECTANGULAR = "The value is right, but this is not yet a real part plus an imaginary one."
_ANGLE = r"\s*(\((?:[^()]|\([^()]*\))*\)|[-−]?(?:[\d.]+ ?)?(?:π|\\?pi)?(?:/\d+)?|\\frac\{[^{}]*\}\{\d+\})"
_DEGREES = r"( ?°| ?deg(?:rees)?\b|\^\{?\\circ\}?)?"


def _polar(match: re.Match[str]) -> str:
    angle = match[1] if "°" in match[1] else f"({match[1]}){'°' if match[2] else ''}"
    return f" * (cos({angle}) + i sin({angle}))" if match[1] else match[0]


_REWRITES = [
    Rewrite(
        "a modulus and an angle",
        rf"(?<=[\d)}}])\s*\*?\s*(?:∠|\\angle|cis(?![a-z])){_ANGLE}{_DEGREES}",
        _polar,
        takes=("2∠60°", "2 * (cos((60)°) + i sin((60)°))"),
        leaves="2 + 60i",
    ),
    Rewrite(
        "degrees in an exponent",
        r"([ij]) ?(-?[\d.]+) ?°",
        r"\1 radians(\2)",
        takes=("e^(i60°)", "e^(i radians(60))"),
        leaves="i sin 60°",
    ),
    Rewrite("the unit before its number", r"(?<![\w\\])([ij])(?=\d)", r"\1*", takes=("3+j4", "3+j*4"), leaves="3+4j"),
]


class Point(NamedTuple):
    real: Fraction
    imaginary: Fraction
    expr: Expr

    @staticmethod
    def of(expr: Expr) -> "Point":
        return Point(*parts_of(expr, {}), expr)

    @property
    def is_rectangular(self) -> bool:
        """Also over a real denominator, like (3 + 4i)/5."""
        return sum(tree[0] in IMAGINARY for tree in subtrees(self.expr)) < 2 and _is_linear(self.expr)

    @property
    def is_polar(self) -> bool:
        return any(tree[0] in ("exp", "e", "cos", "sin") for tree in subtrees(self.expr))


@dataclass(frozen=True)
class Complex(Form[Point], Diagnosis[Point], Carrying[Point], QuizExport[Point], Verifying[Point]):
    noun = "a complex number"

    part: Number
    tolerance: Tolerance = Form.tolerance
    letters: tuple[str, ...] = ()  # for the imaginary unit, the author's first
    must_be_rectangular: bool = False

    def prompt(self) -> Prompt:
        unit = self.letters[0]
        form = f"in the form a + b{unit}" if self.must_be_rectangular else f"like 2 + 3{unit} or 2 e^({unit} pi/3)"
        how = f"A complex number{self.part.in_what}, {form}; each part {self.tolerance}."
        return Prompt(how, note={"imaginary": unit, "unit": self.part.unit, "log_base": self.part.log_base})

    def quiz_field(self, value: Point) -> Blanks | None:
        fields = [self.part.quiz_field(Quantity(part, part)) for part in value[:2]]
        return Blanks.of(f"Real part: {SLOT}. Imaginary part: {SLOT}.", fields)

    def parse(self, text: str, question: QuestionWords) -> Reading[Point]:
        if self.part.unit:
            text = re.sub(rf"(?<![A-Za-z]){re.escape(self.part.unit)}s?\.?\s*$", "", text)
        notation = Notation(self.letters, log_base=self.part.log_base, question=question, imaginary=self.letters)
        working = read_working(rewritten(text, _REWRITES), notation)
        return reading_of(working, _point(working.chain[-1]), _point)

    def adopt(self, value: Any) -> Point:
        if variables(expr := from_solver(value, floats=self.tolerance.mode != "exact")):
            raise CourseError(f'{value} has variables, but the part is a number. Set kind = "formula".')
        key = Point.of(replaced(expr, ("i",), (self.letters[0],)))
        return key._replace(expr=self._to_show(key))

    def key_fault(self, key: Point) -> str:
        is_amiss = self.must_be_rectangular and not key.is_rectangular
        return "the key is not in rectangular form. Write it so, or use sympy's expand_complex." * is_amiss

    def release(self, value: Point) -> Any:
        return to_solver(self._rectangular(value))

    def _rectangular(self, value: Point, figures: int = 0) -> Expr:
        real, imaginary = (Fraction(printing.rounded(part, figures) if figures else part) for part in value[:2])
        term: Expr = (self.letters[0],) if abs(imaginary) == 1 else ("mul", abs(imaginary), (self.letters[0],))
        term = ("neg", term) if imaginary < 0 else term
        return ("add", real, term) if real and imaginary else term if imaginary else real

    def _to_show(self, value: Point) -> Expr:
        return value.expr if Approximate in map(type, value[:2]) else self._rectangular(value)

    def show(self, value: Point) -> str:
        return printing.text(self._to_show(value))

    def typeset(self, value: Point) -> str:
        exact = printing.latex(self._to_show(value))
        if Approximate not in map(type, value[:2]) or self.tolerance.mode == "exact":
            return f"${exact}$"
        real, imaginary = (self.tolerance.decimal(abs(part)) for part in value[:2])
        signs = "-" * (value.real < 0), "-" if value.imaginary < 0 else "+"
        decimal = (
            f"{signs[0]}{printing.latex_digits(real)} {signs[1]} {printing.latex_digits(imaginary)}{self.letters[0]}"
        )
        return f"${exact} \\approx {decimal}$" if len(exact) < 120 else f"$\\approx {decimal}$"

    def fingerprint(self, value: Point) -> str:
        return printing.text(self._rectangular(value, 2))

    def _fits(self, real: Fraction, imaginary: Fraction, key: Point) -> bool:
        return self.tolerance.accepts(real, key.real) and self.tolerance.accepts(imaginary, key.imaginary)

    def accepts(self, answer: Point, key: Point) -> bool:
        return self._has_the_value(answer, key) and (answer.is_rectangular or not self.must_be_rectangular)

    def _has_the_value(self, answer: Point, key: Point) -> bool:
        return self._fits(answer.real, answer.imaginary, key) or (answer.is_polar and self._fits_as_polar(answer, key))

    def _fits_as_polar(self, answer: Point, key: Point) -> bool:
        """Then what was rounded is the modulus and the angle, in radians or in degrees, and perhaps a turn on."""
        if self.tolerance.mode == "exact" or not 1e-100 < max(abs(part) for part in (*answer[:2], *key[:2])) < 1e100:
            return False
        (size, angle), (right_size, right_angle) = (
            cmath.polar(complex(*map(float, each[:2]))) for each in (answer, key)
        )
        gap = abs(math.remainder(angle - right_angle, math.tau))
        spellings = [(angle, scale) for angle in (right_angle, right_angle % math.tau) for scale in (1, 180 / math.pi)]
        allowed = max(self.tolerance.margin(Fraction(angle * scale)) / scale for angle, scale in spellings)
        return gap <= max(allowed, 1e-12) and self.tolerance.accepts(Fraction(size), Fraction(f"{right_size:.12g}"))

    def judge(self, answer: Point, key: Point) -> Judgement:
        if self.accepts(answer, key):
            return RIGHT
        if self._has_the_value(answer, key):
            return wrong(_NOT_RECTANGULAR)
        if key.imaginary and key.real and self.tolerance.accepts(answer.real, key.real):
            return wrong("The real part is right, but not the imaginary one.")
        if key.imaginary and key.real and self.tolerance.accepts(answer.imaginary, key.imaginary):
            return wrong("The imaginary part is right, but not the real one.")
        return wrong()

    def faults(self, answer: Point, key: Point) -> Iterator[Fault]:
        real, imaginary, expr = answer
        if self._has_the_value(answer, key):
            yield Fault("form", _NOT_RECTANGULAR, is_in_writing=True)
            return
        with suppress(Unreadable):
            if answer.is_polar and self.accepts(Point.of(in_degree_mode(expr)), key):
                yield Fault("degrees_for_radians", SIGN_MISSING, is_habit=True)
        if self._fits(real, -imaginary, key):
            yield Fault("conjugate", "The imaginary part has the wrong sign.")
        elif self._fits(-real, -imaginary, key):
            yield Fault("sign", "The size is right, but not the sign.")
        elif self._fits(imaginary, real, key):
            yield Fault("parts_swapped", "The real and the imaginary part have changed places.")

    def may_pass_for(self, a: Point, b: Point) -> bool:
        margin = self.tolerance.margin
        return all(abs(x - y) <= margin(x) + margin(y) for x, y in zip(a[:2], b[:2], strict=True))

    def size(self, value: Point) -> Fraction:
        return value.real + 3 * value.imaginary

    def can_carry(self, answer: Point, key: Point) -> bool:
        return max(abs(answer.real), abs(answer.imaginary)) < 1000 * (abs(key.real) + abs(key.imaginary) + 1)

    def is_rounded(self, answer: Point, key: Point) -> bool:
        return answer[:2] != key[:2]

    def is_degenerate(self, value: Point, key: Point) -> bool:
        return not any(value[:2]) and any(key[:2])


def _point(value: Value) -> Point:
    return Point.of(value.expr)


def _is_real(expr: Expr) -> bool:
    return value_of(expr) is not None


def _is_linear(expr: Expr) -> bool:
    match expr:
        case ("mul", *factors):
            return all(_is_real(each) or (_is_linear(each) and len(terms_of(each)) == 1) for each in factors)
        case ("complex" | "neg" | "add", *operands):
            return all(map(_is_linear, operands))
        case ("div", top, bottom):
            return _is_linear(top) and _is_real(bottom)
        case ("i" | "j",):
            return True
    return _is_real(expr)
