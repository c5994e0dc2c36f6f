"""Equations and inequalities joined by "and" and "or": as trees, in print, and as sympy has them."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from grader.errors import CourseError
from grader.maths import printing
from grader.maths.expression import Expr, minus, variables
from grader.maths.solver_values import real_from_solver, to_solver

# By sign: as it is typed, in LaTeX, in sympy, and the signs of left - right for which it holds.
_SIGNS = {
    "=": ("=", "=", "==", {0}),
    "≠": ("!=", "\\ne", "!=", {-1, 1}),
    "<": ("<", "<", "<", {-1}),
    "≤": ("<=", "\\le", "<=", {-1, 0}),
    ">": (">", ">", ">", {1}),
    "≥": (">=", "\\ge", ">=", {0, 1}),
}
TURNED = {"=": "=", "≠": "≠", "<": ">", "≤": "≥", ">": "<", "≥": "≤"}
NOTHING, EVERYTHING = "no solution", "all real numbers"


class Relation(NamedTuple):
    left: Expr
    sign: str
    right: Expr

    @property
    def gap(self) -> Expr:
        return minus(self.left, self.right)

    def holds_for(self, sign_of_gap: int) -> bool:
        return sign_of_gap in _SIGNS[self.sign][3]

    @property
    def subject(self) -> str:
        """The variable that it is solved for, if any."""
        sides = ((self.left, self.right), (self.right, self.left))
        return next((side for side, other in sides if isinstance(side, str) and side not in variables(other)), "")

    @property
    def number(self) -> Expr | None:
        """The 2 of x = 2."""
        other = self.right if self.left == self.subject else self.left
        return other if self.subject and not variables(other) else None


Case = tuple[Relation, ...]  # all of these hold


class Statement(NamedTuple):
    cases: tuple[Case, ...]  # one of these holds
    has_decimals: bool = False

    @property
    def relations(self) -> Iterator[Relation]:
        return (relation for case in self.cases for relation in case)

    @property
    def variables(self) -> set[str]:
        return {name for relation in self.relations for name in variables(relation.gap)}

    @property
    def is_solved(self) -> bool:
        return all(relation.subject for relation in self.relations)

    def is_solved_as(self, key: "Statement") -> bool:
        """For the variables that the key is solved for, or for any if it is not."""
        subjects = {relation.subject for relation in key.relations} if key.is_solved else set()
        return self.is_solved and all(not subjects or {each.left, each.right} & subjects for each in self.relations)

    @property
    def gives_numbers(self) -> bool:
        """As x = 1 or x = 2 does, and x = 1 and y = 2."""
        return bool(self.cases) and all(each.sign == "=" and each.number is not None for each in self.relations)


def _printed(statement: Statement, side: Callable[[Expr], str], column: int, wrap: str) -> str:
    def case_of(case: Case) -> str:
        chains: list[str] = []
        for before, each in zip((None, *case), case, strict=False):
            rest = f" {_SIGNS[each.sign][column]} {side(each.right)}"
            if before and before.right == each.left and {before.sign, each.sign} <= set("<≤"):
                chains[-1] += rest
            else:
                chains.append(side(each.left) + rest)
        return " and ".join(wrap + chain + wrap for chain in chains) or EVERYTHING

    in_brackets = len(statement.cases) > 1
    cases = map(case_of, statement.cases)
    return " or ".join(f"({case})" if in_brackets and " and " in case else case for case in cases) or NOTHING


def shown(statement: Statement) -> str:
    return _printed(statement, printing.text, 0, "")


def typeset(statement: Statement) -> str:
    return _printed(statement, printing.latex, 1, "$")


def all_of(statements: list[tuple[Case, ...]]) -> tuple[Case, ...]:
    return tuple(tuple(itertools.chain(*cases)) for cases in itertools.product(*statements))


def from_sympy(value: Any, *, floats: bool) -> tuple[Case, ...]:
    name = type(value).__name__
    if name in ("And", "Or"):
        inner = [from_sympy(each, floats=floats) for each in value.args]
        return all_of(inner) if name == "And" else tuple(itertools.chain(*inner))
    if name in ("BooleanTrue", "BooleanFalse"):
        return ((),) if value else ()
    if not getattr(value, "is_Relational", False):
        raise CourseError(
            f"{value!r} is not an equation. Give text, or sympy's Eq(left, right): Python's == only compares."
        )
    if value.lhs.is_infinite or value.rhs.is_infinite:  # sympy's solve says -oo < x
        return ((),)
    sign = next(sign for sign, spellings in _SIGNS.items() if spellings[2] == value.rel_op)
    return ((Relation(real_from_solver(value.lhs, floats=floats), sign, real_from_solver(value.rhs, floats=floats)),),)


def to_sympy(statement: Statement) -> Any:
    from sympy import And, Or, Rel

    def related(relation: Relation) -> Any:
        return Rel(to_solver(relation.left), to_solver(relation.right), _SIGNS[relation.sign][2], evaluate=False)

    return Or(*(And(*map(related, case)) for case in statement.cases))
