"""BLEU for one sentence and one reference, unsmoothed."""

from collections import Counter
from collections.abc import Sequence

from sympy import Expr, Rational, exp, prod


def ngrams(words: Sequence[str], n: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(words[at : at + n]) for at in range(len(words) - n + 1))


def ngram_matches(candidate: Sequence[str], reference: Sequence[str], n: int, *, clipped: bool = True) -> int:
    """How many of the candidate's n-grams the reference has. Clipped, each counts at most as often as it is there.

    >>> ngram_matches(["the", "the", "cat"], ["the", "cat"], n=1)
    2
    >>> ngram_matches(["the", "the", "cat"], ["the", "cat"], n=1, clipped=False)
    3
    """
    ours, theirs = ngrams(candidate, n), ngrams(reference, n)
    return (ours & theirs).total() if clipped else sum(count for ngram, count in ours.items() if ngram in theirs)


def brevity_penalty(candidate: Expr, reference: Expr) -> Expr:
    """From their lengths.

    >>> brevity_penalty(candidate=4, reference=6)  # exp(1 - 6/4)
    exp(-1/2)
    >>> brevity_penalty(candidate=7, reference=6)
    1
    """
    return exp(min(0, 1 - Rational(1) * reference / candidate))


def bleu(precisions: Sequence[Expr], penalty: Expr) -> Expr:
    """The geometric mean of the n-gram precisions, times the brevity penalty.

    >>> bleu([Rational(3, 4), Rational(1, 3)], penalty=1)  # the root of 1/4
    1/2
    """
    return penalty * prod(precisions) ** Rational(1, len(precisions))
