"""The arithmetic of a term: what each class counts as for a student, and their total."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Literal, NamedTuple

from grader.classes.store.facts import Student
from grader.term.same_mistakes import Mistake, MistakeId

DropBy = Literal["percent", "total"]  # the lowest percentages, or those that leave the best total


class Dropping(NamedTuple):
    most: int = 0
    by: DropBy = "total"
    never: frozenset[str] = frozenset()


class Entry(NamedTuple):
    """One student in one class. Without a `percent` it is left out of their mean."""

    state: Literal["final", "missing", "open", "pending", "excused"]
    percent: Fraction | None = None
    note: str = ""
    mistakes: Mapping[MistakeId, Mistake] = {}  # that they were charged for
    report: str = ""  # the file, if they have one
    at_best: Fraction | None = None  # of a pending one: its percent if all that waits earns full marks


class Transcript(NamedTuple):
    """One student's term."""

    student: Student
    entries: dict[str, Entry]
    dropped: list[str]
    percent: Fraction | None
    status: Literal["final", "so far", "pending", "excused"]
    at_best: Fraction | None  # the most that `percent` can be once nothing is pending

    @property
    def notes(self) -> list[str]:
        return [f"{name}: {entry.note}" for name, entry in self.entries.items() if entry.note]


def transcript_of(
    student: Student, entries: dict[str, Entry], weights: Mapping[str, Fraction], dropping: Dropping
) -> Transcript:
    """The weighted mean of percentages. The last one is never dropped."""
    weighing = {name: entry for name, entry in entries.items() if weights[name]}
    counted = {name: entry.percent for name, entry in weighing.items() if entry.percent is not None}
    dropped = _dropped(counted, weights, dropping)
    percent = _mean(counted, weights, dropped) if counted else None
    states = {entry.state for entry in weighing.values()}
    if "pending" in states:
        hoped = counted | {name: _hoped(entry) for name, entry in weighing.items() if entry.state == "pending"}
        at_best = _mean(hoped, weights, _dropped(hoped, weights, dropping._replace(by="total")))
        return Transcript(student, entries, dropped, percent, "pending", at_best)
    if "open" in states:
        return Transcript(student, entries, dropped, percent, "so far", percent)
    return Transcript(student, entries, dropped, percent, "final" if counted else "excused", percent)


def _hoped(entry: Entry) -> Fraction:
    """Work of which nothing is known may earn full marks."""
    return Fraction(100) if entry.at_best is None else entry.at_best


def _dropped(percents: Mapping[str, Fraction], weights: Mapping[str, Fraction], dropping: Dropping) -> list[str]:
    may_go = [name for name in percents if name not in dropping.never]
    lowest = sorted(may_go, key=lambda name: (percents[name], -weights[name]))[: min(dropping.most, len(percents) - 1)]
    return _costliest(percents, weights, may_go, lowest) if lowest and dropping.by == "total" else lowest


def _mean(percents: Mapping[str, Fraction], weights: Mapping[str, Fraction], dropped: list[str]) -> Fraction:
    kept = [name for name in percents if name not in dropped]
    return sum((percents[name] * weights[name] for name in kept), Fraction(0)) / sum(weights[name] for name in kept)


def _costliest(
    percents: Mapping[str, Fraction], weights: Mapping[str, Fraction], may_go: list[str], dropped: list[str]
) -> list[str]:
    """Dinkelbach's method: drop those that pull the mean down most, until that raises it no further."""
    mean = _mean(percents, weights, dropped)
    others = sorted(may_go, key=lambda name: (percents[name] - mean) * weights[name])[: len(dropped)]
    return _costliest(percents, weights, may_go, others) if _mean(percents, weights, others) > mean else dropped
