"""The arithmetic of a term: what each class counts as for a student, and their total."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Literal, NamedTuple

from grader.classes.store.records import Student


class Mistake(NamedTuple):
    part: str
    told: str  # in Markdown


class Entry(NamedTuple):
    """One student in one class. Without a `percent` it is left out of their mean."""

    state: Literal["final", "missing", "open", "pending", "excused"]
    percent: Fraction | None = None
    note: str = ""
    mistakes: Mapping[str, Mistake] = {}  # that they were charged for, by name
    report: str = ""  # the file, if they have one


class Course(NamedTuple):
    """One student's term."""

    student: Student
    entries: dict[str, Entry]
    dropped: list[str]
    percent: Fraction | None
    status: Literal["final", "so far", "pending", "excused"]

    @property
    def notes(self) -> list[str]:
        return [f"{name}: {entry.note}" for name, entry in self.entries.items() if entry.note]


def course_of(student: Student, entries: dict[str, Entry], weights: Mapping[str, Fraction], drop_lowest: int) -> Course:
    """The weighted mean of percentages. Of two equally low, the heavier is dropped, and the last one never is."""
    weighing = {name: entry for name, entry in entries.items() if weights[name]}
    counted = {name: entry.percent for name, entry in weighing.items() if entry.percent is not None}
    lowest = sorted(counted, key=lambda name: (counted[name], -weights[name]))
    dropped = lowest[: min(drop_lowest, len(lowest) - 1)]
    kept = [name for name in counted if name not in dropped]
    whole = sum(weights[name] for name in kept)
    percent = sum((counted[name] * weights[name] / whole for name in kept), Fraction(0)) if kept else None
    states = {entry.state for entry in weighing.values()}
    if "pending" in states:
        return Course(student, entries, dropped, percent, "pending")
    return Course(student, entries, dropped, percent, "so far" if "open" in states else "final" if kept else "excused")
