"""Degrees taken for radians, and the reverse."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from grader.kinds.diagnosis import Evidence, Fault
from grader.kinds.number.calculation import Quantity, value_of
from grader.maths.angles import PER_RADIAN, has_angles, in_degree_mode, in_radian_mode
from grader.maths.expression import Expr, subtrees
from grader.maths.functions import ARCS
from grader.maths.tolerance import Tolerance

SIGN_MISSING = "An angle is in radians unless you write °, as in sin 30°."
_FOR_RADIANS = "An angle in degrees has been taken as radians. Check your calculator's mode."
_FOR_DEGREES = "An angle in radians has been taken as degrees. Check your calculator's mode."


def angle_faults(
    answer: Quantity, key: Quantity, tolerance: Tolerance, evidence_for: Callable[[Fraction], Evidence]
) -> Iterator[Fault]:
    def is_(expr: Expr) -> bool:
        return expr != key.expr and (value := value_of(expr)) is not None and evidence_for(value) >= Evidence.THIN

    for typed in filter(has_angles, answer.calculations):
        if (meant := value_of(in_degree_mode(typed))) is not None and tolerance.accepts(meant, key.value):
            is_left_so = typed is answer.expr
            yield Fault("degrees_for_radians", SIGN_MISSING if is_left_so else _FOR_RADIANS, is_habit=True)
            return
    is_an_angle = any(tree[0] in ARCS or tree[0] == "pi" for tree in subtrees(key.expr))
    if is_an_angle and is_(("mul", key.expr, PER_RADIAN)):
        yield Fault("degrees_for_radians", "This is in degrees, and the part asks for radians.", is_habit=True)
    elif key.value and is_(("div", key.expr, PER_RADIAN)) and has_angles(key.expr):
        yield Fault("radians_for_degrees", "This is in radians, and the part asks for degrees.", is_habit=True)
    elif has_angles(key.expr) and is_(in_radian_mode(key.expr)):
        yield Fault("degrees_for_radians", _FOR_RADIANS)
    elif has_angles(key.expr) and is_(in_degree_mode(key.expr)):
        yield Fault("radians_for_degrees", _FOR_DEGREES)
