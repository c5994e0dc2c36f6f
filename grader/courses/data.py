"""A variant's data: plain, exact and storable as JSON."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from grader.errors import CourseError, suggest

_FRACTION = "$fraction"


class Given:
    """A variant's data as attributes: `given.alpha`. Lists are tuples, and decimals are sympy Rationals."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        vars(self).update({name: _exact(value) for name, value in stored.items()})

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"the data has no “{name}”. {suggest(name, vars(self))}")

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("the data is read-only: every run of the solver shares it. Use a local variable")


def storable(value: Any, place: str) -> Any:
    """`value` in the types of JSON."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, list | tuple | range):
        return [storable(item, place) for item in value]
    if isinstance(value, Mapping) and all(isinstance(name, str) for name in value):
        return {name: storable(item, f"{place}.{name}") for name, item in value.items()}
    if isinstance(value, Fraction) or (isinstance(value, Decimal) and value.is_finite()):
        return {_FRACTION: str(Fraction(value))}
    if getattr(value, "is_Rational", False):
        return {_FRACTION: f"{value.p}/{value.q}"}
    remedy = {
        "float": "A float is not exact: use Rational(7, 10).",
        "set": "A set has no fixed order: use sorted().",
        "dict": "Its keys must be strings.",
    }.get(type(value).__name__.lower(), "Use strings, whole numbers, Rationals, lists and dicts.")
    raise CourseError(f"{place} is a {type(value).__name__}, which cannot be stored. {remedy}")


def _exact(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_exact, value))
    if not isinstance(value, dict):
        return value
    if _FRACTION in value:
        from sympy import Rational

        return Rational(*Fraction(value[_FRACTION]).as_integer_ratio())
    return {name: _exact(item) for name, item in value.items()}
