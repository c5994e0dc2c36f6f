"""What a term shows that no one homework does: who is falling behind, and which mistakes come back."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from grader.classes.store.facts import Student
from grader.term.totals import Mistake, Transcript

LOW = 50  # percent
FALL = 20  # percentage points
_MOST = 15  # mistakes


class Persisting(NamedTuple):
    name: str
    counts: dict[str, int]  # of students, by class
    examples: dict[str, Mistake]  # by class
    students: list[Student]  # who made it in more than one


def warning_signs(course: Transcript, medians: Mapping[str, Fraction | None]) -> Iterator[str]:
    """Only from marks that are settled: work that waits for a marker says nothing yet."""
    settled = {
        name: entry.percent
        for name, entry in course.entries.items()
        if entry.percent is not None and entry.state != "pending"
    }
    if not settled:
        return
    *earlier, last = settled
    missing = [name for name in settled if course.entries[name].state == "missing"]
    if last in missing or missing[1:]:
        yield f"handed in nothing for {', '.join(missing)}"
    elif earlier and (before := statistics.mean(settled[name] for name in earlier)) - settled[last] >= FALL:
        if settled[last] < (medians[last] or 0):  # or else it was a hard homework
            yield f"fell to {round(settled[last])}% in {last}, from a mean of {round(before)}%"
    if course.percent is not None and course.status != "pending" and course.percent < LOW:
        yield f"has a total below {LOW}%"


def repeated(course: Transcript) -> list[str]:
    """The mistakes that this student made in more than one homework."""
    names = [name for entry in course.entries.values() for name in entry.mistakes]
    return [name for name in dict.fromkeys(names) if names.count(name) > 1]


def persisting(courses: Sequence[Transcript]) -> list[Persisting]:
    """Those that were made in more than one homework, first those that the same students made again."""
    found: dict[str, Persisting] = {}
    for course in courses:
        for homework, entry in course.entries.items():
            for name, mistake in entry.mistakes.items():
                each = found.setdefault(name, Persisting(name, defaultdict(int), {}, []))
                each.counts[homework] += 1
                each.examples.setdefault(homework, mistake)
        for name in repeated(course):
            found[name].students.append(course.student)
    again = [each._replace(counts=dict(each.counts)) for each in found.values() if len(each.counts) > 1]
    return sorted(again, key=lambda each: (-len(each.students), -sum(each.counts.values())))[:_MOST]
