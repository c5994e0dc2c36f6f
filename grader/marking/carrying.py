"""Credit for an answer that repeats a charged mistake, or follows from the student's own earlier values."""

from typing import NamedTuple

from grader.courses.question import Expected
from grader.marking.trail import NO_MISTAKES, Case, Mistakes, Values


class Carried(NamedTuple):
    expected: Expected
    mistakes: Mistakes  # the charged ones that it repeats
    sources: list[str]  # the earlier answers that it rests on


def find_carried(case: Case) -> Carried | None:
    charged = case.trail.charged
    for values in case.value_sets:
        for mistakes in dict.fromkeys([*(frozenset([name]) for name in charged), NO_MISTAKES, frozenset(charged)]):
            expected = case.expected(mistakes, values)
            if expected is None or not case.matches(expected):
                continue
            if mistakes and case.same(expected, case.expected(NO_MISTAKES, values)):
                continue  # the mistake has no part in it
            sources = _sources(case, mistakes, values, expected)
            if sources and _leaves_no_work(case, expected, sources):
                continue
            if sources or mistakes:
                return Carried(expected, mistakes, list(sources))
    return None


def _sources(case: Case, mistakes: Mistakes, values: Values, expected: Expected) -> Values:
    """The earlier answers that the value rests on: drop each in turn, and keep those that are missed."""
    for source in list(values):
        rest = {part: value for part, value in values.items() if part != source}
        if case.same(expected, case.expected(mistakes, rest)):
            values = rest
    return values


def _leaves_no_work(case: Case, expected: Expected, sources: Values) -> bool:
    """Whether the carried values are 0, give 0 or a bound, or all equal the result."""
    if any(value == 0 and source in case.trail.lost for source, value in sources.items()):
        return True
    if case.form.is_degenerate(expected.value, case.key.value):
        return True
    if len(sources) < 2 or sources.keys() & case.trail.carried:
        return False
    return all(case.form.repeats(expected.value, case.answers[source]) for source in sources)
