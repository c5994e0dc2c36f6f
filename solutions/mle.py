"""Relative frequencies are the maximum-likelihood estimate."""

from fractions import Fraction
from math import prod
from random import Random

from sympy import Rational, log

from grader import Given, Work
from grader.solutions.nlp import add_alpha, log_likelihood, mle


def draw(rng: Random) -> dict[str, object]:
    def shares(total: int) -> list[int]:
        first, second = sorted(rng.sample(range(1, total), 2))
        return [first, second - first, total - second]

    counts, tenths = shares(rng.choice([8, 10, 12, 15, 16, 20, 25])), shares(10)
    return {
        "counts": dict(zip("abc", counts, strict=True)),
        "other": {value: Rational(tenth, 10) for value, tenth in zip("abc", tenths, strict=True)},
    }


def solve(given: Given, work: Work) -> None:
    counts = {value: work.quantity(f"count_{value}", count) for value, count in given.counts.items()}
    total = work.quantity("N", sum(given.counts.values()))
    estimate = {value: add_alpha(count, total, len(counts), 0) for value, count in counts.items()}
    if work.mistake("over_k"):
        estimate = {value: count / len(counts) for value, count in counts.items()}
    if work.mistake("add_one"):
        estimate = {value: add_alpha(count, total, len(counts)) for value, count in counts.items()}
    if work.mistake("uniform"):
        estimate = mle(dict.fromkeys(counts, 1))
    estimate = work.part("estimate", estimate)

    ratios = {value: estimate[value] / given.other[value] for value in counts}
    odds = prod(Fraction(ratios[value]) ** n for value, n in given.counts.items())  # sympy's powers are slow
    work.require(len(set(counts.values())) > 1 and odds > 2)
    weights = dict.fromkeys(counts, 1) if work.mistake("no_counts") else counts
    gap = log_likelihood(weights, ratios)
    if work.mistake("estimate_alone"):
        gap = log_likelihood(weights, estimate)
    if work.mistake("reversed"):
        gap = -gap
    if work.mistake("per_sample"):
        gap /= total
    if work.mistake("base_two"):
        gap /= log(2)
    if work.mistake("base_ten"):
        gap /= log(10)
    work.quantity("ratios", list(ratios.values()))
    work.part("gap", gap)
    work.show(N=total, log=log, log_likelihood=log_likelihood, prod=prod)
