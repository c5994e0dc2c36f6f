"""Exact conversion between units. Pint takes half a second to load, so it is loaded only when two units differ."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

from grader.errors import Unreadable, quote
from grader.maths.arithmetic import CONTEXT
from grader.maths.expression import Approximate, Expr, evaluate
from grader.maths.units import Powers, Unit, in_order

_DEFINITIONS = [
    f"natural_unit = {CONTEXT.divide(1, CONTEXT.ln(2))} * bit",
    f"hartley = {CONTEXT.divide(CONTEXT.ln(10), CONTEXT.ln(2))} * bit",
    "dollar = [dollars]",
    "cent = dollar / 100",
    "euro = [euros]",
]
_TURNS = ("radian", "count")  # what rpm, rad/s and Bq have that Hz has not
_IRRATIONAL = 10**35  # a factor with a longer denominator has π or a logarithm in it


class Conversion(NamedTuple):
    scale: Fraction = Fraction(1)
    offset: Fraction = Fraction(0)  # between scales of temperature

    def of(self, amount: Fraction) -> Fraction:
        if self == Conversion():
            return amount
        value = amount * self.scale + self.offset
        is_inexact = type(amount) is Approximate or self.scale.denominator > _IRRATIONAL
        return Approximate(value) if is_inexact else value


@cache
def _pint() -> Any:
    import pint

    registry: Any = pint.UnitRegistry(non_int_type=Fraction)
    for definition in _DEFINITIONS:
        registry.define(definition)
    return registry


def _in_root_units(powers: Powers) -> tuple[Fraction, dict[str, int]]:
    """Pint gives bits and radians no dimension, so its root units are compared instead."""
    scale, roots = Fraction(1), list[tuple[str, int]]()
    for name, power in powers:
        root = _pint().Quantity(Fraction(1), _pint().get_root_units(name)[1])
        scale *= Fraction(_pint().get_root_units(name)[0]) ** power
        roots += [(base, int(own) * power) for base, own in root.unit_items()]
    return scale, dict(in_order(roots))


@lru_cache(maxsize=1024)
def conversion(source: Unit, target: Unit) -> Conversion | None:
    """None if the two measure different things. Raises Unreadable if that is a matter of convention."""
    if source.powers == target.powers:
        return Conversion()
    (ours, our_roots), (theirs, their_roots) = _in_root_units(source.powers), _in_root_units(target.powers)
    if our_roots != their_roots:
        if all(our_roots.get(base) == their_roots.get(base) or base in _TURNS for base in our_roots | their_roots):
            raise Unreadable(f"It is not clear how {quote(source.text)} is to be converted here.")
        return None
    if source.measures == target.measures == "temperature" and not target.is_difference:
        zero = _pint().Quantity(Fraction(0), source.powers[0][0]).to(target.powers[0][0])
        return Conversion(ours / theirs, Fraction(zero.magnitude))
    return Conversion(ours / theirs)


def is_a_ratio(unit: Unit) -> bool:
    """Whether what it measures cancels, as in bits per byte."""
    return not _in_root_units(unit.powers)[1]


def worked_out(expr: Expr, units: Sequence[Unit]) -> tuple[Expr, Powers]:
    """A calculation with ("unit", amount, index) in it, as a plain one and its unit. Raises Unreadable."""
    if not isinstance(expr, tuple):
        return expr, ()
    if expr[0] == "unit":
        amount, inner = worked_out(expr[1], units)
        return amount, in_order([*inner, *units[int(expr[2])].powers])
    operands = [worked_out(operand, units) for operand in expr[1:]]
    plain, powers = [amount for amount, _ in operands], [own for _, own in operands]
    if not any(powers):
        return (expr[0], *plain), ()
    match expr[0]:
        case "neg" | "abs":
            return (expr[0], *plain), powers[0]
        case "add":
            return ("add", *(_term(amount, own, powers[0]) for amount, own in operands)), powers[0]
        case "mul":
            return ("mul", *plain), in_order(pair for own in powers for pair in own)
        case "div":
            return ("div", *plain), in_order([*powers[0], *_raised(powers[1], Fraction(-1))])
        case "pow" if not powers[1]:
            return ("pow", *plain), _raised(powers[0], evaluate(plain[1]))
        case "sqrt":
            return ("sqrt", *plain), _raised(powers[0], Fraction(1, 2))
    raise _misfit()


def _term(amount: Expr, own: Powers, wanted: Powers) -> Expr:
    change = conversion(Unit("", own), Unit("", wanted)) if own and wanted else None
    if change is None or change.offset:
        raise _misfit()
    return amount if change.scale == 1 else ("mul", amount, change.scale)


def _raised(powers: Powers, exponent: Fraction) -> Powers:
    if any((power * exponent).denominator > 1 or abs(power * exponent) > 9 for _, power in powers):
        raise _misfit()
    return in_order((name, int(power * exponent)) for name, power in powers)


def _misfit() -> Unreadable:
    return Unreadable("The units in this calculation do not fit together. Work it out, and give one unit at the end.")
