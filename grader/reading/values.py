"""One piece of mathematics from an answer, with its value in the part's unit."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from grader.errors import Unreadable, quote
from grader.maths.complex_numbers import as_complex
from grader.maths.conversion import Conversion, conversion, is_a_ratio, worked_out
from grader.maths.expression import Expr, evaluate
from grader.maths.functions import ARCS, NEED_BRACKETS, is_function
from grader.maths.grammar import parse
from grader.maths.spelling import mathematics, plain_text
from grader.maths.units import Powers, Unit, unit_at, unit_of_a_part
from grader.reading.question_units import without_its_rate
from grader.reading.question_words import NO_QUESTION, QuestionWords
from grader.reading.rules import PERSON, rule

_PERCENT = Unit("%", (("percent", 1),))
_RADIAN = Unit("rad", (("radian", 1),))
_PERCENT_SPELLINGS = ("%", "percent", "per cent")


class Measure(NamedTuple):
    """A value in the unit that the student gave it."""

    amount: Fraction
    unit: Unit
    conversion: Conversion | None  # to the part's unit. None if that measures something else
    is_derived: bool = False  # from the units within a calculation


class Value(NamedTuple):
    text: str  # without its units
    expr: Expr
    number: Fraction | None
    fault: str = ""  # why it cannot be read
    is_loose: bool = False  # words stand in it or beside it, so it need not equal its neighbour: "2 hours = 120"
    nouns: tuple[str, ...] = ()  # those within it, as in `3 bags * 4`
    measure: Measure | None = None

    @property
    def is_literal(self) -> bool:
        return bool(re.fullmatch(r"-? ?[\d.,]+(?:e-?\d+)? ?%?", self.text))

    @property
    def with_unit(self) -> str:
        """Its text, for a message."""
        has_unit = self.measure and self.measure.unit != _PERCENT and self.is_literal
        return f"{self.text} {self.measure.unit.text}" if self.measure and has_unit else self.text

    @property
    def digits(self) -> "Value":
        """As if no unit had been typed."""
        return self._replace(number=self.measure.amount, measure=None) if self.measure else self

    @property
    def measures_something_else(self) -> bool:
        return self.measure is not None and self.measure.conversion is None


def unreadable(text: str, fault: str) -> Value:
    return Value(text, Fraction(0), None, fault)


class Notation(NamedTuple):
    """What a part's mathematics may hold."""

    names: tuple[str, ...] = ()
    point: Mapping[str, Fraction] = MappingProxyType({})  # where formulas are compared with each other
    log_base: int | None = None
    unit: str = ""  # as the author wrote it. It may be only a noun
    needs_unit: bool = False  # the student must give one. `grader check` may know that, and not which
    question: QuestionWords = NO_QUESTION
    imaginary: tuple[str, ...] = ()  # those of the names that stand for that unit

    @property
    def target(self) -> Unit | None:
        """The unit that values are converted to."""
        return convertible(self.unit) if self.unit else None

    @property
    def reads_units(self) -> bool:
        return self.needs_unit or self.target is not None

    def is_maths(self, word: str) -> bool:
        return _is_maths(word, self.names)

    def value(self, text: str) -> Value:
        try:
            if text[:1] == "{" and re.fullmatch(r"\{[^{}]*\}|\{\s*\{[^{}]*\}\s*\}", text):
                raise Unreadable(f"{quote(text)} is written as a set. Give one value, without the braces.")
            expr = parse(text, self.names, self.log_base)
            expr = as_complex(expr, self.imaginary) if self.imaginary else expr
        except Unreadable as error:
            return unreadable(text, str(error))
        try:
            value = Value(text, expr, evaluate(expr, self.point))
        except Unreadable as error:  # a formula may have a value elsewhere
            return Value(text, expr, None, "" if self.names else str(error))
        if self.unit and self.target and _inverse_function_as_an_angle(expr, self.target):
            return self._in_unit(value, _RADIAN)
        return (self.unit and _percentage_points(value, self.unit)) or value

    def measured(self, text: str, units: Sequence[Unit]) -> Value:
        """`text` has §0, §1, … where those units stand."""
        bare = re.sub(r" ?§\d+", "", text).strip()
        try:
            if len(units) == 1 and text.endswith("§0"):  # 1/2 m is half a metre
                value = self._in_unit(self.value(bare), units[0])
                if value.measures_something_else and self.target:
                    _unit_below_the_line(value, units[0], self.target)
                return value
            expr, powers = worked_out(parse(text, (), self.log_base, units=True), units)
            value = Value(bare, expr, evaluate(expr))
            return self._in_unit(value, _derived(powers, units), is_derived=True) if powers else value
        except Unreadable as error:
            return unreadable(bare, str(error))

    def _in_unit(self, value: Value, unit: Unit, *, is_derived: bool = False) -> Value:
        if value.number is None:
            return value
        if self.target is None:
            return value._replace(measure=Measure(value.number, unit, Conversion()))
        meant = _degrees_of_temperature(unit, self.target) or unit
        change = conversion(meant, self.target)
        if change is None and (each := without_its_rate(unit, self.question)):
            change = conversion(each, self.target)
        if change is None and (other := _unit_with_two_readings(unit, self.target)):
            unit, change = other, conversion(other, self.target)
        if change is None:
            _unit_that_may_be_right(unit, self.target)
        return _converted(value, Measure(value.number, unit, change, is_derived))

    @property
    def is_in_percent(self) -> bool:
        return self.unit in _PERCENT_SPELLINGS


@lru_cache(maxsize=256)
def convertible(unit: str) -> Unit | None:
    """A part's `unit`, unless that is only a noun."""
    return unit_of_a_part(" ".join(plain_text("dollars" if unit == "$" else unit).split()))


def _converted(value: Value, measure: Measure) -> Value:
    change = measure.conversion
    if change is None or change == Conversion():
        return value._replace(measure=measure)
    expr: Expr = ("mul", value.expr, change.scale)
    if value.is_literal or change.offset:
        expr = change.of(measure.amount)
    return value._replace(expr=expr, number=change.of(measure.amount), measure=measure)


def _derived(powers: Powers, units: Sequence[Unit]) -> Unit:
    """The unit that a calculation comes out in."""
    spelt = " ".join(name if power == 1 else f"{name}^{power}" for name, power in powers)
    return next((unit for unit in units if unit.powers == powers), Unit(spelt, powers))


@rule(takes={"25%": "25"}, leaves={"25": "25"}, part={"unit": "%"})
def _percentage_points(value: Value, unit: str) -> Value | None:
    """Where the part's unit is %, the % sign is that unit."""
    if unit not in _PERCENT_SPELLINGS or not value.text.endswith("%") or value.number is None:
        return None
    return _converted(value, Measure(value.number, _PERCENT, Conversion(Fraction(100))))


@rule(takes={"arctan(1)": "45 °"}, leaves={"45": "45"}, part={"unit": "°"})
def _inverse_function_as_an_angle(expr: Expr, target: Unit) -> bool:
    """arctan(1) is an angle, whatever unit the part asks for."""
    return target.powers == (("degree", 1),) and isinstance(expr, tuple) and expr[0] in ARCS


@rule(takes={"20 degrees": "20 °C", "68 F": "20 °C"}, leaves={"300 K": "26.85 °C"}, part={"unit": "°C"})
def _degrees_of_temperature(unit: Unit, target: Unit) -> Unit | None:
    """Where a temperature is asked for, C and F are its scales, and "degrees" is the part's own."""
    if target.measures != "temperature":
        return None
    if unit.text in ("C", "F"):
        return Unit(unit.text, ((f"deg{unit.text}", 1),))
    return target if unit.powers == (("degree", 1),) and target.powers != (("kelvin", 1),) else None


@rule(
    takes={"4200 J/kg C": "4200 J/(kg K)", "4.2 J per g per degree": "4200 J/(kg K)"},
    leaves={"4200 J/kg K": "4200 J/(kg K)"},
    part={"unit": "J/(kg K)"},
)
def _unit_with_two_readings(unit: Unit, target: Unit) -> Unit | None:
    """Of a unit's readings, the one that measures what the part asks for counts."""
    readings = (Unit(unit.text, powers) for powers in unit.others)
    fitting = {change: reading for reading in readings if (change := conversion(reading, target))}
    is_in_fahrenheit = any(name == "degF" for name, _ in target.powers)
    if len(fitting) > 1 or (fitting and is_in_fahrenheit and "F" not in unit.text):
        raise Unreadable(f"{quote(unit.text)} can be read in two ways. Write each unit in full.")
    return next(iter(fitting.values()), None)


@rule(takes={"2 bits N": PERSON, "2 bits per byte": PERSON}, leaves={"2 bits/s": "2 bits/s"}, part={"unit": "bits"})
def _unit_that_may_be_right(unit: Unit, target: Unit) -> None:
    """A unit is not of the wrong kind if there is a way to read it as the right one.

    The part's own may have two readings, a last N or W may be a direction, and "per byte" may be no factor.
    """
    if any(conversion(unit, Unit(target.text, powers)) for powers in target.others):
        raise Unreadable(f"It is not clear how {quote(unit.text)} is to be converted here.")
    rest = unit_at(unit.text[:-2]) if unit.text.endswith((" N", " W")) else None
    if rest and any(conversion(Unit(rest.text, powers), target) for powers in (rest.powers, *rest.others)):
        raise Unreadable(f"{quote(unit.text[-1])} may be a unit or a direction. Write it as a word.")
    if not unit.numerator or not target.numerator or not (is_a_ratio(unit) or is_a_ratio(target)):
        return
    if conversion(Unit(unit.text, unit.numerator), Unit(target.text, target.numerator)):
        raise Unreadable(f"It is not clear how {quote(unit.text)} is to be converted here.")


@rule(takes={"1/20ms": PERSON}, leaves={"1/(20 ms)": "50 Hz", "1/20 kg": "0.05 kg"}, part={"unit": "Hz"})
def _unit_below_the_line(value: Value, unit: Unit, target: Unit) -> None:
    """The unit after a fraction may belong to its denominator."""
    inverse = Unit(unit.text, tuple((name, -power) for name, power in unit.powers))
    if "/" in value.text and conversion(inverse, target):
        raise Unreadable(f"{quote(unit.text)} may belong to the denominator. Use brackets, like 1/(2 {unit.text}).")


@lru_cache(maxsize=4096)
def _is_maths(word: str, names: tuple[str, ...]) -> bool:
    if word.startswith("\\"):
        return word in ("\\frac", "\\binom", "\\overline", "\\bar")
    pieces = re.findall(r"[^\W\d]\w*", mathematics(word, names))
    is_also_english = (
        pieces and pieces[-1] not in names and pieces[-1] in (*NEED_BRACKETS, *(() if names else ("sec",)))
    )
    if is_also_english and not word.endswith("("):
        return False
    return bool(pieces) and all(is_function(piece) or piece in (*names, "e", "pi") for piece in pieces)
