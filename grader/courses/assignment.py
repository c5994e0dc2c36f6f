"""An assignment: which parts of which exercises, for how many points, and on what terms."""

import math
import re
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from grader.courses.exercise import Exercise
from grader.courses.spec import AssignmentSpec, PartSpec
from grader.errors import CourseError, suggest


@dataclass(frozen=True, eq=False)
class Assignment:
    name: str
    _spec: AssignmentSpec
    _exercises: dict[str, Exercise]
    _points: dict[str, Fraction]  # by part id, in the order of the sheet
    _course: Path | None

    @property
    def title(self) -> str:
        return self._spec.title or self.name

    def _part(self, part_id: str) -> PartSpec:
        exercise, _, name = part_id.partition(".")
        return self._exercises[exercise].spec.parts[name]

    @cached_property
    def _prose(self) -> frozenset[str]:
        return frozenset(part_id for part_id in self._points if self._part(part_id).kind == "prose")

    @cached_property
    def _terms(self) -> "Terms":
        return Terms.of(self._spec)


@dataclass(frozen=True)
class Terms:
    """When work is due, and what each day begun after that costs."""

    due: datetime | None
    zone: tzinfo | None
    penalty: Fraction

    @staticmethod
    def of(spec: AssignmentSpec) -> "Terms":
        try:
            zone = ZoneInfo(spec.timezone) if spec.timezone else None
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise CourseError(f"timezone: “{spec.timezone}” is not known. Write it like Europe/London.") from None
        try:
            due = datetime.fromisoformat(spec.due) if spec.due else None
        except ValueError:
            raise CourseError("due: write it like 2027-01-15T17:00:00.") from None
        if due and not (zone := zone or due.tzinfo):  # type: ignore[assignment]
            raise CourseError('due: this has no time zone. Add a key like timezone = "Europe/London".')
        if not re.fullmatch(r"\d+(\.\d+)? ?%", spec.late_penalty):
            raise CourseError('late_penalty: write the share lost each day like "10%".')
        penalty = Fraction(spec.late_penalty.rstrip(" %")) / 100
        return Terms(due.replace(tzinfo=due.tzinfo or zone) if due else None, zone, penalty)

    def days_late(self, handed_in: datetime, extension: datetime | None) -> int:
        if not (due := extension or self.due):
            return 0
        late = timedelta(seconds=self.instant(handed_in) - self.instant(due))
        return max(0, math.ceil(late / timedelta(days=1)))

    def instant(self, time: datetime) -> float:
        """Seconds since 1970. A time without a zone is in the assignment's."""
        return time.replace(tzinfo=time.tzinfo or self.zone or ZoneInfo("UTC")).timestamp()


def chosen_points(spec: AssignmentSpec, exercises: dict[str, Exercise]) -> dict[str, Fraction]:
    parts = {f"{name}.{part}": item for name, e in exercises.items() for part, item in e.spec.parts.items()}

    def covered(name: str, key: str) -> list[str]:
        found = [part_id for part_id in parts if name in (part_id, part_id.partition(".")[0])]
        if not found:
            raise CourseError(f"{key}: “{name}” is not in this assignment. {suggest(name, [*exercises, *parts])}")
        return found

    wanted = {part_id for name in spec.exercises for part_id in covered(name, "exercises")}
    wanted -= {part_id for name in spec.leave_out for part_id in covered(name, "leave_out")}
    points = {
        part_id: Fraction(part.points)
        for part_id, part in parts.items()
        if part_id in wanted and (spec.prose or part.kind != "prose")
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
    return points
