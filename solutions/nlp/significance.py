"""Tests against a fair coin."""

from math import comb

from sympy import Expr, Integer, Rational, sqrt


def binomial_p(successes: int, trials: int) -> Expr:
    """The exact two-sided p-value: the chance of a count at least as far from half the trials."""
    tail = sum(comb(trials, count) for count in range(min(successes, trials - successes) + 1))
    return min(Integer(1), Rational(2 * tail, 2**trials))


def z_score(successes: int, trials: int) -> Expr:
    """Without a continuity correction."""
    return (2 * successes - trials) / sqrt(trials)


def mcnemar_p(only_first: int, only_second: int) -> Expr:
    """McNemar's exact test, from the items that just one of two systems gets right."""
    return binomial_p(only_first, only_first + only_second)


def standard_error(share: Expr, items: Expr | int) -> Expr:
    """Of a proportion."""
    return sqrt(share * (1 - share) / items)
