"""`pick`: the exercises of which each variant gets only some."""

import hashlib
from collections.abc import Mapping
from fractions import Fraction

from grader.courses.spec import AssignmentSpec
from grader.errors import CourseError, suggest
from grader.part_id import PartId


def listed_exercises(spec: AssignmentSpec) -> list[str]:
    """Each once, though several of its parts are listed."""
    return list(dict.fromkeys(PartId(entry).exercise for entry in spec.exercises))


def pool_of(spec: AssignmentSpec) -> frozenset[str]:
    return frozenset() if spec.pick is None else frozenset(spec.pick_from or listed_exercises(spec))


def passed_over(spec: AssignmentSpec, variant: str) -> set[str]:
    """The exercises that this variant does not get. They follow from its name, so nothing need be stored."""
    ranked = sorted(pool_of(spec), key=lambda name: hashlib.sha256(f"{variant}/{name}".encode()).digest())
    return set(ranked[spec.pick :])


def check_pool(spec: AssignmentSpec, worth: Mapping[str, Fraction]) -> None:
    """`worth` has each exercise's points, without those of bonus parts."""
    if spec.pick is None:
        if spec.pick_from:
            raise CourseError("pick_from: say how many of these each student gets, like pick = 1.")
        return
    listed = listed_exercises(spec)
    for name in spec.pick_from:
        if name not in listed:
            raise CourseError(f"pick_from: “{name}” is not one of the `exercises`. {suggest(name, listed)}")
        if name not in worth:
            raise CourseError(f"pick_from: no part of “{name}” is left in the assignment.")
    pool = [name for name in listed if name in pool_of(spec)]
    if not 1 <= spec.pick <= len(pool):
        raise CourseError(f"pick: give a number from 1 to {len(pool)}, which is how many exercises there are to pick.")
    totals = {name: worth.get(name, Fraction(0)) for name in pool}
    if len(set(totals.values())) > 1:
        found = ", ".join(f"{name} has {float(total):g}" for name, total in totals.items())
        remedy = ", ".join(f"{name} = {float(max(totals.values())):g}" for name in pool)
        raise CourseError(f"pick: these must have equal points, but {found}. Add: points = {{ {remedy} }}")
