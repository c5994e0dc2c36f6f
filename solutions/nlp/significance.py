"""Tests against a fair coin."""

from math import comb

from sympy import Expr, Integer, Rational, sqrt


def binomial_p(successes: int, trials: int) -> Expr:
    """The exact two-sided p-value: the chance of a count at least as far from half the trials.

    >>> binomial_p(4, trials=5)  # 0, 1, 4 or 5 heads: (1 + 5 + 5 + 1)/32
    3/8
    """
    tail = sum(comb(trials, count) for count in range(min(successes, trials - successes) + 1))
    return min(Integer(1), Rational(2 * tail, 2**trials))


def z_score(successes: int, trials: int) -> Expr:
    """Without a continuity correction.

    >>> z_score(60, trials=100)  # (60 - 50)/5
    2
    """
    return (2 * successes - trials) / sqrt(trials)


def mcnemar_p(only_first: int, only_second: int) -> Expr:
    """McNemar's exact test, from the items that just one of two systems gets right.

    >>> mcnemar_p(only_first=6, only_second=0)  # all six one way, or all the other: 2/64
    1/32
    """
    return binomial_p(only_first, only_first + only_second)


def standard_error(share: Expr, items: Expr | int) -> Expr:
    """Of a proportion.

    >>> standard_error(Rational(8, 10), items=100)  # the root of 0.16/100
    1/25
    """
    return sqrt(share * (1 - share) / items)
