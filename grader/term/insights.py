"""What a term shows that no one homework does: who is falling behind, and which mistakes come back."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from grader.classes.store.facts import Student
from grader.term.same_mistakes import Mistake, MistakeId
from grader.term.totals import Transcript

LOW = 50  # percent
FALL = 20  # percentage points
_MOST = 15  # mistakes


class Persisting(NamedTuple):
    name: str
    counts: dict[str, int]  # of students, by class
    examples: dict[str, Mistake]  # by class
    students: list[Student]  # who made it in more than one


def falling_behind(courses: Sequence[Transcript]) -> list[tuple[Transcript, list[str]]]:
    """With the signs of it: those that will hold whatever the waiting points earn."""
    handed_in = defaultdict(list)
    for course in courses:
        for name, entry in course.entries.items():
            if entry.state in ("final", "pending") and entry.percent is not None:
                handed_in[name].append(entry.percent)
    medians = {name: statistics.median(percents) for name, percents in handed_in.items()}
    return [(course, signs) for course in courses if (signs := list(_warning_signs(course, medians)))]


def _warning_signs(course: Transcript, medians: Mapping[str, Fraction]) -> Iterator[str]:
    so_far = {name: entry.percent for name, entry in course.entries.items() if entry.percent is not None}
    if not so_far:
        return
    *earlier, last = so_far
    latest = course.entries[last].at_best or so_far[last]
    missing = [name for name in so_far if course.entries[name].state == "missing"]
    if last in missing or missing[1:]:
        yield f"handed in nothing for {', '.join(missing)}"
    elif earlier and (before := statistics.mean(so_far[name] for name in earlier)) - latest >= FALL:
        if latest < medians.get(last, 0):  # or else it was a hard homework
            at_most = "" if latest == so_far[last] else " at most"
            yield f"fell to {round(latest)}%{at_most} in {last}, from a mean of {round(before)}%"
    if course.at_best is not None and course.at_best < LOW:
        yield f"has a total below {LOW}%"


def repeated(course: Transcript) -> list[str]:
    """The names of the mistakes that this student made in more than one homework."""
    return [id.name for id in _made_again(course)]


def _made_again(course: Transcript) -> list[MistakeId]:
    made = Counter(id for entry in course.entries.values() for id in entry.mistakes)
    return [id for id, times in made.items() if times > 1]


def persisting(courses: Sequence[Transcript]) -> list[Persisting]:
    """Those that were made in more than one homework, first those that the same students made again."""
    found: dict[MistakeId, Persisting] = {}
    for course in courses:
        for homework, entry in course.entries.items():
            for id, mistake in entry.mistakes.items():
                each = found.setdefault(id, Persisting(id.name, defaultdict(int), {}, []))
                each.counts[homework] += 1
                each.examples.setdefault(homework, mistake)
        for id in _made_again(course):
            found[id].students.append(course.student)
    again = [each._replace(counts=dict(each.counts)) for each in found.values() if len(each.counts) > 1]
    return sorted(again, key=lambda each: (-len(each.students), -sum(each.counts.values())))[:_MOST]
