"""Relative frequencies are the maximum-likelihood estimate."""

from math import prod
from random import Random

from sympy import Integer, Rational, log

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
    counts, total = given.counts, sum(given.counts.values())
    estimate = mle(counts)
    if work.mistake("over_k"):
        estimate = {value: Rational(count, len(counts)) for value, count in counts.items()}
    if work.mistake("add_one"):
        estimate = {value: add_alpha(count, total, len(counts)) for value, count in counts.items()}
    estimate = work.part("estimate", estimate)

    ratios = {value: estimate[value] / given.other[value] for value in counts}
    work.require(len(set(counts.values())) > 1 and prod(ratios[value] ** n for value, n in counts.items()) > 2)
    gap = log_likelihood(dict.fromkeys(counts, 1) if work.mistake("no_counts") else counts, ratios)
    slips = {"reversed": Integer(-1), "per_sample": Rational(1, total), "base_two": 1 / log(2), "base_ten": 1 / log(10)}
    work.part("gap", gap * next((factor for name, factor in slips.items() if work.mistake(name)), 1))
    work.show(N=total, log=log, log_likelihood=log_likelihood, prod=prod)
