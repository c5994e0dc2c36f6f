"""Credit for an answer that repeats a charged mistake, or follows from the student's own earlier values."""

from typing import NamedTuple

from grader.courses.question import Expected
from grader.courses.work import Mistakes, Slip
from grader.kinds.carrying import carrying
from grader.kinds.diagnosis import diagnosis
from grader.marking.trail import NO_MISTAKES, Case, Values, together


class Carried(NamedTuple):
    expected: Expected
    mistakes: Mistakes  # the charged ones that it repeats
    sources: list[str]  # the earlier answers that it rests on


def find_carried(case: Case) -> Carried | None:
    for values in case.value_sets:
        for mistakes in _repeatable(case):
            expected = case.expected(mistakes, values)
            if expected is None or not case.matches(expected):
                continue
            if mistakes and case.same(expected, case.expected(NO_MISTAKES, values)):
                continue  # the mistake has no part in it
            sources = _sources(case, mistakes, values, expected)
            slipped = [case.trail.charged.get(m) or case.trail.suspected[m] for m in mistakes if isinstance(m, Slip)]
            if (sources or slipped) and _leaves_no_work(case, expected, sources, slipped):
                continue
            if not all(_is_possible(case, part) for part in slipped):
                continue
            own = [part for part in sources if part in case.answers and part not in case.trail.exact]
            if own or mistakes:
                return Carried(expected, mistakes, own)
    return None


def _is_possible(case: Case, part: str) -> bool:
    """A slip that gave a precision of 1.5 should have been noticed there."""
    return carrying(case.question.form(part)).can_carry(case.answers[part], case.question.key(part).value)


def _repeatable(case: Case) -> list[Mistakes]:
    """Each earlier mistake or slip alone, none, and all together."""
    trail = case.trail

    def bears(mistake: str | Slip) -> bool:
        value = case.expected(frozenset([mistake]), {})
        return not isinstance(mistake, Slip) or not (value and value.is_key)

    charged, suspected = (list(filter(bears, found)) for found in (trail.charged, trail.suspected))
    if case.form.easily_guessed:  # such an answer cannot bear a suspicion out
        suspected = []
    named = [frozenset([mistake]) for mistake in charged if not isinstance(mistake, Slip)]
    slips = [frozenset([slip]) for slip in (*charged, *suspected) if isinstance(slip, Slip)]
    mixed = [together([*(m for m in charged if trail.charged[m] != trail.suspected[slip]), slip]) for slip in suspected]
    return list(dict.fromkeys([*named, NO_MISTAKES, *slips, together(charged), *mixed]))


def _sources(case: Case, mistakes: Mistakes, values: Values, expected: Expected) -> Values:
    """The earlier answers that the value rests on: drop each in turn, and keep those that are missed."""
    for source in list(values):
        rest = {part: value for part, value in values.items() if part != source}
        if case.same(expected, case.expected(mistakes, rest)):
            values = rest
    return values


def _leaves_no_work(case: Case, expected: Expected, sources: Values, slipped: list[str]) -> bool:
    """Whether the carried values are 0, are all alike, give 0 or a bound, or all equal the result."""
    if any(value == 0 and source in case.trail.lost for source, value in sources.items()):
        return True
    if any(diagnosis(case.question.form(part)).size(case.answers[part]) == 0 for part in slipped):
        return True
    if any(_is_filled_in_blindly(case, source) for source in (*sources, *slipped) if source in case.answers):
        return True
    if case.carrying.is_degenerate(expected.value, case.key.value):
        return True
    if len(sources) < 2 or sources.keys() & case.trail.carried:
        return False
    return all(case.carrying.repeats(expected.value, case.answers.get(source)) for source in sources)


def _is_filled_in_blindly(case: Case, source: str) -> bool:
    """Whether three answers running are the same, as in tp = fp = fn = 1, and two of them wrong."""
    earlier, form = case.trail.earlier, case.question.form(source)
    for run in zip(earlier, earlier[1:], earlier[2:], strict=False):
        is_alike = all(carrying(form).repeats(case.answers[source], case.answers[part.name]) for part in run)
        if is_alike and source in (part.name for part in run) and sum(not part.is_right for part in run) > 1:
            return True
    return False
