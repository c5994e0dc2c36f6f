"""What guessing earns where a student can check answers, or sit an assignment again."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from random import Random
from statistics import fmean
from typing import NamedTuple

from grader.courses.assignment import Assignment
from grader.courses.terms import Terms

Credits = Mapping[str, Fraction]  # on one variant of one part: what each guess earns, as a share of its points
Tried = Sequence[Mapping[str, Credits]]  # for each variant of an exercise, by part
_SHEETS = 2000


class Guessing(NamedTuple):
    """Each is a share of the assignment's points, on average."""

    plain: float  # in one sitting, without checks
    with_checks: float
    best_sitting: float


def guessing(assignment: Assignment, tried: Mapping[str, Tried]) -> Guessing:
    """`tried` is by exercise. The guesser tries the likeliest answers in turn, and checks as often as pays."""
    terms = assignment.terms
    plain, checked = (_scores(assignment, tried, checks) for checks in (0, terms.checks))
    return Guessing(fmean(plain), fmean(checked), _mean_of_the_best(checked, terms.sittings))


def _scores(assignment: Assignment, tried: Mapping[str, Tried], checks: int) -> list[float]:
    """Of many sheets, each made of variants that were tried."""
    totals = {name: [0.0] * len(variants) for name, variants in tried.items()}
    for part, worth in assignment.points.items():
        if part not in assignment.by_person:
            variants = [credits[part.name] for credits in tried[part.exercise]]
            for at, share in enumerate(_best_play(variants, checks, assignment.terms)):
                totals[part.exercise][at] += float(share * worth / (assignment.max_score or 1))
    rng = Random(0)
    sheets = (assignment.for_variant(str(number)).exercises for number in range(_SHEETS))
    return [sum(rng.choice(totals[name]) for name in exercises) for exercises in sheets]


def _best_play(variants: Sequence[Credits], most: int, terms: Terms) -> list[Fraction]:
    """What the part earns on each variant, with the number of checks that earns most over them all."""
    order = _likeliest_first(variants)
    plays = (
        [_play([credits[guess] for guess in order], checks, terms.check_cost) for credits in variants]
        for checks in range(most + 1)
    )
    return max(plays, key=sum)


def _likeliest_first(variants: Sequence[Credits]) -> list[str]:
    """Each is the best on the variants that the earlier ones leave unsolved."""
    order, guesses = [], list(variants[0])
    while guesses:
        order.append(best := max(guesses, key=lambda guess: sum(credits[guess] for credits in variants)))
        guesses.remove(best)
        variants = [credits for credits in variants if credits[best] < 1]
    return order


def _play(credits: Sequence[Fraction], checks: int, cost: Fraction) -> Fraction:
    """Check each guess until one is right. Failing that, hand in the next one unchecked."""
    for used, credit in enumerate(credits[:checks], 1):
        if credit == 1:
            return max(Fraction(0), 1 - used * cost)
    last = credits[checks] if checks < len(credits) else max(credits, default=Fraction(0))
    return max(Fraction(0), last - min(checks, len(credits)) * cost)


def _mean_of_the_best(scores: Sequence[float], sittings: int) -> float:
    """The best of n draws is at most the k-th lowest score with chance (k / count) ** n."""
    count = len(scores)
    chances = ((rank / count) ** sittings - ((rank - 1) / count) ** sittings for rank in range(1, count + 1))
    return sum(score * chance for score, chance in zip(sorted(scores), chances, strict=True))
