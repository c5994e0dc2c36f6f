"""What an expression comes to on a calculator that is set to the other unit of angle."""

from fractions import Fraction

from grader.maths.expression import Expr, subtrees
from grader.maths.functions import ARCS, CIRCULAR

PER_RADIAN: Expr = ("div", Fraction(180), ("pi",))


def has_angles(expr: Expr) -> bool:
    return any(tree[0] in CIRCULAR or tree[0] in ARCS for tree in subtrees(expr))


def _says_its_unit(angle: Expr) -> bool:
    return any(tree[0] in ("radians", "pi", *ARCS) for tree in subtrees(angle))


def in_degree_mode(expr: Expr) -> Expr:
    """sin(30) as sin(30°), and arctan(1) as 45."""
    if not isinstance(expr, tuple):
        return expr
    if expr[0] in CIRCULAR:
        return expr if _says_its_unit(expr[1]) else (expr[0], ("radians", expr[1]))
    if expr[0] in ARCS:
        return ("mul", (expr[0], in_degree_mode(expr[1])), PER_RADIAN)
    return (expr[0], *map(in_degree_mode, expr[1:]))


def in_radian_mode(expr: Expr) -> Expr:
    """sin(30°) and sin(pi/6) as sin(30)."""
    if not isinstance(expr, tuple):
        return expr
    if expr[0] in CIRCULAR and any(tree[0] in ("radians", "pi") for tree in subtrees(expr[1])):
        return (expr[0], ("mul", expr[1], PER_RADIAN))
    return (expr[0], *map(in_radian_mode, expr[1:]))
