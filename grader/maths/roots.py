"""Where an expression in one variable can be zero, change its sign, or begin to have a value.

More places than those do no harm: whoever asks tries each, and a point between each two.
"""

import itertools
import math
from collections.abc import Iterable
from decimal import Overflow, Underflow
from fractions import Fraction
from functools import reduce
from typing import Any

from grader.errors import Unreadable
from grader.maths.arithmetic import Real, decimal
from grader.maths.bounds import Bounds
from grader.maths.expression import Expr, evaluate, minus, replaced, substitute, subtrees, variables
from grader.maths.functions import CIRCULAR, FUNCTIONS
from grader.maths.polynomials import MOST_DEGREES, as_ratio, change_of_sign, real_roots, whole_power

_MOST_WORK, _MOST_TURNS = 60, 12
_T = "#"  # stands for a function of the variable
_RATIONAL = ("add", "mul", "div", "neg")
_UNDOING = {
    "exp": "ln",
    "ln": "exp",
    "arcsin": "sin",
    "arccos": "cos",
    "arctan": "tan",
    "arsinh": "sinh",
    "artanh": "tanh",
}
_UNDOING |= {name: function.inverse for name, function in FUNCTIONS.items() if function.inverse}
_GRID = [Fraction(step, 8) for step in range(1, 80)] + [
    Fraction(5, 4) ** power for power in (*range(-30, -9), *range(11, 42))
]


class Places:
    """For one variable, within its bounds. `is_complete` says whether all places have surely been found."""

    def __init__(self, name: str, bounds: Bounds) -> None:
        self._name, self._bounds = name, bounds
        self.is_complete, self._work = True, 0

    def of(self, expr: Expr) -> list[Real]:
        found = self._zeros(expr)
        for edge in dict.fromkeys(edge for tree in subtrees(expr) for edge in _edges(tree)):
            found += self._zeros(edge)
        return found

    def _zeros(self, expr: Expr) -> list[Real]:
        if not variables(expr):
            return []
        try:
            self._work += any(_atoms(expr))
            if self._work > _MOST_WORK:
                self.is_complete = False
                return []
            if (found := self._solved(expr)) is not None:
                return found
        except (OverflowError, Overflow, Underflow):
            pass
        except (Unreadable, ZeroDivisionError):  # a constant in it has no value, so neither has the whole
            return []
        self.is_complete = False
        return self._searched(expr)

    def _solved(self, expr: Expr) -> list[Real] | None:
        match expr:
            case ("mul" | "div" | "neg", *factors):
                return [zero for factor in factors for zero in self._zeros(factor)]
            case ("add", side, ("neg", 0)) | ("add", 0, ("neg", side)):
                return self._zeros(side)
            case ("pow", base, power) if not variables(power):
                return self._zeros(base)
        atoms = list(dict.fromkeys(_atoms(expr)))
        if not atoms:
            return real_roots(as_ratio(expr, self._name)[0])
        if branching := next(
            (tree for tree in subtrees(expr) if tree[0] in ("abs", "min", "max") and variables(tree)), None
        ):
            cases = (branching[1], ("neg", branching[1])) if branching[0] == "abs" else branching[1:]
            return [zero for case in cases for zero in self._zeros(replaced(expr, branching, case))]
        if atoms[1:] and (joined := self._in_one_exponential(expr, atoms) or self._in_one_logarithm(expr, atoms)):
            return self._zeros(joined)
        outer = replaced(expr, atoms[0], _T)
        if variables(outer) == {_T}:
            values = [Fraction(root) for root in real_roots(as_ratio(outer, _T)[0])]
            inner = [self._undone(atoms[0], value) for value in values]
            return (
                None
                if None in inner
                else [zero for each in inner for other in each or () for zero in self._zeros(other)]
            )
        if atoms[0][0] == "sqrt" and _is_linear(outer):
            free = replaced(outer, _T, Fraction(0))
            factor = minus(replaced(outer, _T, Fraction(1)), free)
            return self._zeros(minus(("mul", free, free), ("mul", factor, factor, atoms[0][1])))
        return None

    def _in_one_exponential(self, expr: Expr, atoms: list[tuple[Any, ...]]) -> Expr | None:
        """e^(2x) - 3e^x, with e^(2x) as (e^x)^2."""
        if not all(atom[0] == "exp" or (atom[0] == "pow" and not variables(atom[1])) for atom in atoms):
            return None
        if not all(self._is_straight(atom[-1]) for atom in atoms):
            return None
        starts = [substitute(atom, self._name, Fraction(0)) for atom in atoms]
        rates = [
            evaluate(("ln", ("div", substitute(atom, self._name, Fraction(1)), start)))
            for atom, start in zip(atoms, starts, strict=True)
        ]
        if not (multiples := _as_multiples(rates)):
            return None
        unit: Expr = ("exp", ("mul", rates[0] / multiples[0], self._name))
        for at, atom in enumerate(atoms):
            expr = replaced(expr, atom, f"{_T}{at}")
        for at, (start, multiple) in enumerate(zip(starts, multiples, strict=True)):
            expr = substitute(expr, f"{_T}{at}", ("mul", start, ("pow", unit, multiple)))
        return expr

    def _in_one_logarithm(self, expr: Expr, atoms: list[tuple[Any, ...]]) -> Expr | None:
        """What is zero where a sum of logarithms is."""
        if not all(atom[0] == "ln" or (atom[0] == "log" and not variables(atom[2])) for atom in atoms):
            return None
        names = [f"{_T}{at}" for at in range(len(atoms))]
        for name, atom in zip(names, atoms, strict=True):
            expr = replaced(expr, atom, name if atom[0] == "ln" else ("div", name, ("ln", atom[2])))
        if self._name in variables(expr) or not _is_linear(
            reduce(lambda tree, name: substitute(tree, name, _T), names, expr)
        ):
            return None
        origin = dict.fromkeys(names, Fraction(0))
        weights = [evaluate(expr, origin | {name: Fraction(1)}) - evaluate(expr, origin) for name in names]
        if not (multiples := _as_multiples(weights)):
            return None
        product = ("mul", *(("pow", atom[1], multiple) for atom, multiple in zip(atoms, multiples, strict=True)))
        return minus(product, evaluate(("exp", -evaluate(expr, origin) * multiples[0] / weights[0])))

    def _is_straight(self, expr: Expr) -> bool:
        return not any(_atoms(expr)) and [*map(len, as_ratio(expr, self._name))] == [2, 1]

    def _undone(self, atom: tuple[Any, ...], value: Fraction) -> list[Expr] | None:
        """What is zero where `atom` has that value."""
        match atom:
            case ("sqrt", inner):
                return [minus(inner, value * value)]
            case ("pow", base, power) if not variables(power):
                root = ("pow", abs(value), ("div", Fraction(1), power))
                return [minus(base, root), ("add", base, root)]
            case ("pow", base, power) if not variables(base):
                return [minus(power, ("log", value, base))]
            case ("log", inner, base) if not variables(base):
                return [minus(inner, ("pow", base, value))]
            case (name, inner) if name in CIRCULAR:
                return self._turns(
                    inner, ("div", ("pi",), Fraction(2)) if name == "cot" and not value else (_UNDOING[name], value)
                )
            case (name, inner) if name in _UNDOING:
                return [minus(inner, (_UNDOING[name], value)), ("add", inner, (_UNDOING[name], value))]
        return None

    def _turns(self, inner: Expr, angle: Expr) -> list[Expr] | None:
        """Only within bounds are there few enough."""
        low, high = self._bounds
        if low is None or high is None or not self._is_straight(inner):
            return None
        first, last = sorted(float(evaluate(inner, {self._name: end})) / math.pi for end in (low, high))
        if last - first > _MOST_TURNS:
            return None
        halves = (("mul", Fraction(count), ("pi",)) for count in range(math.floor(first) - 1, math.ceil(last) + 2))
        return [minus(inner, each) for half in halves for each in (("add", half, angle), minus(half, angle))]

    def _searched(self, expr: Expr) -> list[Real]:
        """Where the sign changes on a grid."""

        def value(at: Real) -> Fraction | None:
            try:
                return evaluate(expr, {self._name: at})
            except Unreadable:
                return None

        grid = sorted(filter(self._bounds.allows, [Fraction(0), *_GRID, *(-each for each in _GRID)]))
        values = list(map(value, grid))
        found: list[Real] = [at for at, each in zip(grid, values, strict=True) if each == 0]
        changes = [
            (a, b)
            for (a, low), (b, high) in itertools.pairwise(zip(grid, values, strict=True))
            if low and high and low * high < 0
        ]
        for low, high in sorted(changes, key=lambda ends: abs(ends[0]))[:4]:
            found.append(change_of_sign(lambda at: value(at) or Fraction(0), decimal(low), decimal(high)))
        self._work += _MOST_WORK // 4
        return found[:_MOST_WORK]


def _as_multiples(numbers: list[Fraction]) -> list[Fraction]:
    """Of one number, if they are small whole ones."""
    if not all(numbers):
        return []
    ratios = [(each / numbers[0]).limit_denominator(MOST_DEGREES) for each in numbers]
    is_exact = all(
        abs(ratio * numbers[0] - each) * 10**40 < abs(each) for ratio, each in zip(ratios, numbers, strict=True)
    )
    return [ratio * math.lcm(*(each.denominator for each in ratios)) for ratio in ratios] if is_exact else []


def _edges(tree: tuple[Any, ...]) -> Iterable[Expr]:
    """What is zero where that operation stops having a value, or jumps."""
    name = tree[0]
    if name == "div":
        return tree[2:]
    if name in ("ln", "log", "sqrt", "coth", "csch") or (name == "pow" and not _is_a_count(tree[2])):
        return tree[1:2]
    if name in ("tan", "sec", "cot", "csc"):
        return [("cos" if name in ("tan", "sec") else "sin", tree[1])]
    if name.startswith("ar"):
        return [tree[1], minus(tree[1], Fraction(1)), minus(tree[1], Fraction(-1))]
    return ()


def _is_a_count(expr: Expr) -> bool:
    return isinstance(expr, Fraction) and expr.denominator == 1 and expr >= 0


def _atoms(expr: Expr) -> Iterable[tuple[Any, ...]]:
    """The outermost pieces that are no sums, products or whole powers."""
    if isinstance(expr, tuple) and variables(expr):
        if expr[0] in _RATIONAL or whole_power(expr) is not None:
            for operand in expr[1:]:
                yield from _atoms(operand)
        else:
            yield expr


def _is_linear(expr: Expr) -> bool:
    """In the stand-in."""
    if not isinstance(expr, tuple) or _T not in variables(expr):
        return True
    with_it = [operand for operand in expr[1:] if _T in variables(operand)]
    is_a_multiple = (expr[0] == "mul" and len(with_it) == 1) or (expr[0] == "div" and _T not in variables(expr[2]))
    return (expr[0] in ("add", "neg") or is_a_multiple) and all(map(_is_linear, with_it))
