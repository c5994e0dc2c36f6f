"""Choosing, among fair draws, one that is clear of every mistake: on which no wrong method earns a mark by chance.

Some mistakes never change some parts, and some hardly ever change any. So an exercise is first surveyed, on the same
draws in every process, and a student's draw is asked only for what the survey found to be within reach.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple
from weakref import WeakKeyDictionary

from grader.courses.exercise import Exercise
from grader.courses.fairness import differs, is_recognisable, shows, unfairness
from grader.courses.question import Question
from grader.errors import CourseError, GraderError

Draw = Callable[[str], Question]  # a fair question for each seed
_SURVEYED = 100  # fair draws at most
_ENOUGH = 20  # clear draws, after which a survey ends
_RAREST = 2  # draws of a survey: to insist on anything rarer would leave a class too few variants
_FEWEST_LEFT = 5  # draws of a survey that must meet the lesser demands together
_GUESSABLE = 0.5  # one key may come up this often,
_LEEWAY = 0.15  # or this much more often than it did


class _Demand(NamedTuple):
    test: Callable[..., bool]
    about: tuple[str, ...]

    def holds(self, question: Question) -> bool:
        try:
            return self.test(question, *self.about)
        except GraderError:  # a wrong method's value may be beyond comparing
            return False


class _Demands(NamedTuple):
    vital: list[_Demand]  # an added mistake costs a mark somewhere, as fairness asks of the others
    lesser: list[_Demand]  # a mistake costs the mark of each part that it bears on, and is told from the others


class _Survey(NamedTuple):
    demands: _Demands  # those that can be met, without making any key easy to guess
    hardest_first: list[_Demand]  # the same, in the order in which a poor draw fails soonest


class _Surveyed(NamedTuple):
    met: set[_Demand]
    keys: dict[str, str]  # by part


_surveys: WeakKeyDictionary[Exercise, _Survey] = WeakKeyDictionary()


def clearest(first: Question, others: Iterator[Question], draw: Draw) -> Question:
    """The first fair draw that meets every demand, or else the one that comes nearest.

    `first` is fair, and `others` may not be. `draw` is for the survey.
    """
    if first.exercise not in _surveys:
        _surveys[first.exercise] = _survey(draw, _all_demands(first))
    demands, hardest_first = _surveys[first.exercise]
    tried = []
    for question in chain([first], others):
        with suppress(CourseError):
            if question.solved.is_acceptable:
                # Fairness comes last, since it takes a run for every mistake and most draws fail on one.
                is_clear = all(demand.holds(question) for demand in hardest_first)
                if is_clear and (question is first or unfairness(question) is None):
                    return question
                tried.append(question)
    return _nearest(first, tried, demands)


def _nearest(first: Question, others: list[Question], demands: _Demands) -> Question:
    best, least = first, _shortfall(first, demands)
    for question in others:
        with suppress(CourseError):
            if (shortfall := _shortfall(question, demands, least)) < least and unfairness(question) is None:
                best, least = question, shortfall
    return best


def _shortfall(question: Question, demands: _Demands, enough: float = math.inf) -> int:
    """One vital demand outweighs all the lesser ones. Counting stops at `enough`."""
    shortfall = 0
    for weight, group in ((len(demands.lesser) + 1, demands.vital), (1, demands.lesser)):
        for demand in group:
            if shortfall < enough and not demand.holds(question):
                shortfall += weight
    return shortfall


def _all_demands(question: Question) -> _Demands:
    """The weightiest first."""
    spec = question.spec
    # To ask that every mistake picks a wrong option would tell which is the right one.
    parts = [part for part in spec.parts if part in question.solved.entries and not question.form(part).easily_guessed]
    return _Demands(
        [_Demand(_costs_a_mark, (mistake,)) for mistake in spec.added_mistakes],
        [
            *(_Demand(_costs_the_mark, (mistake, part)) for mistake in spec.all_mistakes for part in parts),
            *(_Demand(_shows_however_rounded, (mistake,)) for mistake in spec.added_mistakes),
            *(_Demand(_is_told_from_all_others, (mistake,)) for mistake in spec.all_mistakes),
        ],
    )


def _survey(draw: Draw, demands: _Demands) -> _Survey:
    sample = _sample(draw, demands)
    vital = [demand for demand in demands.vital if len(_meeting([demand], sample)) >= _RAREST]
    left = _meeting(vital, sample) or sample
    limits = {part: max(_GUESSABLE, share + _LEEWAY) for part, share in _commonest_keys(left).items()}
    lesser = []
    for demand in _within_reach(demands.lesser, sample):
        rest = _meeting([demand], left)
        is_varied = all(share <= limits[part] for part, share in _commonest_keys(rest).items())
        if len(rest) == len(left) or (len(rest) >= _FEWEST_LEFT and is_varied):
            lesser.append(demand)
            left = rest

    def times_met(demand: _Demand) -> int:
        return len(_meeting([demand], sample))

    return _Survey(_Demands(vital, lesser), sorted(vital + lesser, key=times_met))


def _sample(draw: Draw, demands: _Demands) -> list[_Surveyed]:
    sample: list[_Surveyed] = []
    for number in range(1, _SURVEYED):
        try:
            question = draw(f"survey/{number}")
        except CourseError:
            continue
        met = {demand for demand in demands.vital + demands.lesser if demand.holds(question)}
        keys = {part: question.form(part).fingerprint(question.key(part).value) for part in question.solved.entries}
        sample.append(_Surveyed(met, keys))
        if len(_meeting(demands.vital + _within_reach(demands.lesser, sample), sample)) >= _ENOUGH:
            break
    return sample


def _meeting(demands: list[_Demand], sample: list[_Surveyed]) -> list[_Surveyed]:
    return [drawn for drawn in sample if drawn.met.issuperset(demands)]


def _within_reach(demands: list[_Demand], sample: list[_Surveyed]) -> list[_Demand]:
    """Those that hold in a third of the draws."""
    times = Counter(demand for drawn in sample for demand in drawn.met)
    return [demand for demand in demands if 3 * times[demand] >= len(sample)]


def _commonest_keys(sample: list[_Surveyed]) -> dict[str, float]:
    """By part, the share of the draws that have its commonest key."""
    times = Counter(key for drawn in sample for key in drawn.keys.items())
    shares: dict[str, float] = {}
    for (part, _), count in times.most_common():
        shares.setdefault(part, count / len(sample))
    return shares


def _costs_the_mark(question: Question, mistake: str, part: str) -> bool:
    key = question.key(part)
    value = question.under(mistake, part) if mistake in key.entry.mistakes_before else None
    return value is not None and differs(question, part, value) and not question.accepts(part, value.value, key)


def _costs_a_mark(question: Question, mistake: str) -> bool:
    return any(_costs_the_mark(question, mistake, part) for part in question.solved.entries)


def _shows_however_rounded(question: Question, mistake: str) -> bool:
    return any(shows(question, mistake, part) for part in question.solved.entries)


def _is_told_from_all_others(question: Question, mistake: str) -> bool:
    return is_recognisable(question, mistake, question.spec.all_mistakes)
