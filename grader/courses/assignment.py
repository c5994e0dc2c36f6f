"""An assignment: which parts of which exercises, for how many points, and on what terms."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, tzinfo
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from grader.courses.exercise import Exercise
from grader.courses.spec import AssignmentSpec, PartSpec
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
    def max_score(self) -> Fraction:
        return sum((worth for part, worth in self.points.items() if part not in self.bonus), Fraction(0))

    def with_only(self, parts: Collection[str]) -> "Assignment":
        points = {part: worth for part, worth in self.points.items() if part in parts}
        used = {part.exercise for part in points}
        return replace(self, points=points, exercises={name: e for name, e in self.exercises.items() if name in used})

    @cached_property
    def by_person(self) -> frozenset[PartId]:
        """The parts that only a person can mark."""
        return frozenset(part_id for part_id in self.points if self.part(part_id).own.by_person)

    @cached_property
    def terms(self) -> "Terms":
        return Terms.of(self.spec)


@dataclass(frozen=True)
class Terms:
    """When work is due, what each day begun after that costs, and what right working earns without its result."""

    due: datetime | None
    zone: tzinfo | None
    penalty: Fraction
    method: Fraction = Fraction(0)
    appeals_until: datetime | None = None

    @staticmethod
    def of(spec: AssignmentSpec) -> "Terms":
        try:
            zone = ZoneInfo(spec.timezone) if spec.timezone else None
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise CourseError(f"timezone: “{spec.timezone}” is not known. Write it like Europe/London.") from None
        due = _time("due", spec.due, zone)
        zone = zone or (due.tzinfo if due else None)  # type: ignore[assignment]
        penalty = daily_share(spec.late_penalty, "late_penalty")
        if spec.gradescope_late_penalty:
            daily_share(spec.gradescope_late_penalty, "gradescope_late_penalty")
        if not re.fullmatch(r"(100|\d\d?(\.\d+)?) ?%", spec.method):
            raise CourseError('method: write the share that right working earns like "50%".')
        method = Fraction(spec.method.rstrip(" %")) / 100
        return Terms(due, zone, penalty, method, _time("appeals_until", spec.appeals_until, zone))

    def lost(self, handed_in: str, extension: str = "") -> Fraction:
        """The share of the score that lateness costs. Times are in ISO form, or empty."""
        if not (handed_in and self.due):
            return Fraction(0)
        due = max(self.due, datetime.fromisoformat(extension) if extension else self.due, key=self.instant)
        start, end = self.instant(due), self.seconds(handed_in)
        if end <= start:
            return Fraction(0)
        # Between two times in one zone, Python counts on that zone's clock: a day stays a day when the clocks change.
        late = datetime.fromtimestamp(end, self.zone or UTC) - datetime.fromtimestamp(start, self.zone or UTC)
        return min(Fraction(1), max(1, math.ceil(late / timedelta(days=1))) * self.penalty)

    def later_by(self, days: Fraction) -> str:
        """The due date, so many days on by its zone's clock. Empty if there is none."""
        return (self.due.astimezone(self.zone) + timedelta(days=float(days))).isoformat() if self.due else ""

    def local(self, time: str) -> datetime:
        """An ISO time, on the assignment's clock."""
        return datetime.fromtimestamp(self.seconds(time), self.zone or UTC)

    def seconds(self, time: str) -> float:
        return self.instant(datetime.fromisoformat(time))

    def instant(self, time: datetime) -> float:
        """Seconds since 1970. A time without a zone is in the assignment's."""
        return time.replace(tzinfo=time.tzinfo or self.zone or UTC).timestamp()


def daily_share(text: str, key: str) -> Fraction:
    if not re.fullmatch(r"\d+(\.\d+)? ?%", text):
        raise CourseError(f'{key}: write the share lost each day like "10%".')
    return Fraction(text.rstrip(" %")) / 100


def _time(key: str, text: str, zone: tzinfo | None) -> datetime | None:
    if not text:
        return None
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        raise CourseError(f"{key}: write it like 2027-01-15T17:00:00.") from None
    if not (time.tzinfo or zone):
        raise CourseError(f'{key}: this has no time zone. Add a key like timezone = "Europe/London".')
    return time.replace(tzinfo=time.tzinfo or zone)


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
