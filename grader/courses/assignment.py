"""An assignment: which parts of which exercises, for how many points, and on what terms."""

import string
from collections.abc import Collection
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from grader.courses.exercise import Exercise
from grader.courses.pool import passed_over, pool_of
from grader.courses.spec import AssignmentSpec, PartSpec
from grader.courses.terms import SITE_ONLY, Terms, keys_set
from grader.errors import CourseError, suggest
from grader.part_id import PartId


@dataclass(frozen=True, eq=False)
class Assignment:
    name: str
    spec: AssignmentSpec
    exercises: dict[str, Exercise]
    points: dict[PartId, Fraction]  # in the order of the sheet
    course: Path | None
    dropped: frozenset[str] = frozenset()  # parts that were set once, and that answer files may still hold
    unpicked: frozenset[str] = frozenset()  # the parts of the pool that this variant does not get

    @property
    def title(self) -> str:
        return self.spec.title or self.name

    def part(self, part_id: PartId) -> PartSpec:
        return self.exercises[part_id.exercise].spec.parts[part_id.name]

    @cached_property
    def bonus(self) -> frozenset[PartId]:
        """The parts whose points add to a score, and not to what it is out of."""
        return frozenset(part for part in self.points if {part, part.exercise}.intersection(self.spec.bonus))

    @cached_property
    def exercise_points(self) -> dict[str, Fraction]:
        """Without those of bonus parts."""
        totals = dict.fromkeys(self.exercises, Fraction(0))
        for part, worth in self.points.items():
            totals[part.exercise] += 0 if part in self.bonus else worth
        return totals

    @cached_property
    def max_score(self) -> Fraction:
        """Of any one variant."""
        pool, totals = pool_of(self.spec), self.exercise_points
        for_everyone = [worth for name, worth in totals.items() if name not in pool]
        picked = [worth for name, worth in totals.items() if name in pool][: self.spec.pick]
        return sum([*for_everyone, *picked], Fraction(0))

    def for_variant(self, name: str) -> "Assignment":
        """With only those exercises of the pool that this variant gets."""
        others = passed_over(self.spec, name)
        if not (unpicked := frozenset(part for part in self.points if part.exercise in others)):
            return self
        return replace(self.with_only(self.points.keys() - unpicked), unpicked=unpicked)

    @cached_property
    def needs_the_site(self) -> bool:
        return bool(keys_set(self.spec, SITE_ONLY))

    @cached_property
    def numbers(self) -> dict[PartId, str]:
        """As people count parts: 1(a)."""
        numbers = {}
        for number, exercise in enumerate(self.exercises, 1):
            for at, part in enumerate(part for part in self.points if part.exercise == exercise):
                numbers[part] = f"{number}({string.ascii_lowercase[at % 26] * (1 + at // 26)})"
        return numbers

    def with_only(self, parts: Collection[str]) -> "Assignment":
        points = {part: worth for part, worth in self.points.items() if part in parts}
        used = {part.exercise for part in points}
        return replace(self, points=points, exercises={name: e for name, e in self.exercises.items() if name in used})

    @cached_property
    def by_person(self) -> frozenset[PartId]:
        """The parts that only a person can mark."""
        return frozenset(part_id for part_id in self.points if self.part(part_id).own.by_person)

    @cached_property
    def terms(self) -> Terms:
        return Terms.of(self.spec)


def chosen_points(spec: AssignmentSpec, exercises: dict[str, Exercise]) -> dict[PartId, Fraction]:
    parts = {PartId.of(name, part): item for name, e in exercises.items() for part, item in e.spec.parts.items()}

    def covered(name: str, key: str) -> list[PartId]:
        found = [part_id for part_id in parts if name in (part_id, part_id.exercise)]
        if not found:
            raise CourseError(f"{key}: “{name}” is not in this assignment. {suggest(name, [*exercises, *parts])}")
        return found

    wanted = {part_id for name in spec.exercises for part_id in covered(name, "exercises")}
    wanted -= {part_id for name in spec.leave_out for part_id in covered(name, "leave_out")}
    points = {
        part_id: Fraction(part.points)
        for part_id, part in parts.items()
        if part_id in wanted and (spec.prose or not part.own.by_person)
    }
    # An exercise's total is shared out first, so that a part's own figure stands.
    for name, total in sorted(spec.points.items(), key=lambda item: "." in item[0]):
        if not total.is_finite() or total < 0:
            raise CourseError(f"points: “{name}” must be 0 or more.")
        sharing = [part_id for part_id in covered(name, "points") if part_id in points]
        before = sum(points[part_id] for part_id in sharing)
        for part_id in sharing:
            points[part_id] = Fraction(total) * (points[part_id] / before if before else Fraction(1, len(sharing)))
    if not points:
        raise CourseError("exercises: no part is left. Leave out fewer.")
    if points.keys() <= {part_id for name in spec.bonus for part_id in covered(name, "bonus")}:
        raise CourseError("bonus: every part is a bonus, so a score would be out of nothing. Name fewer.")
    return points
