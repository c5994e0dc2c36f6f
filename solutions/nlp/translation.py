"""BLEU for one sentence and one reference, unsmoothed."""

from collections import Counter
from collections.abc import Sequence

from sympy import Expr, Rational, exp, prod


def ngrams(words: Sequence[str], n: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(words[at : at + n]) for at in range(len(words) - n + 1))


def ngram_matches(candidate: Sequence[str], reference: Sequence[str], n: int, *, clipped: bool = True) -> int:
    ours, theirs = ngrams(candidate, n), ngrams(reference, n)
    return (ours & theirs).total() if clipped else sum(count for ngram, count in ours.items() if ngram in theirs)


def brevity_penalty(candidate: Expr, reference: Expr) -> Expr:
    """From their lengths."""
    return exp(min(0, 1 - Rational(1) * reference / candidate))


def bleu(precisions: Sequence[Expr], penalty: Expr) -> Expr:
    return penalty * prod(precisions) ** Rational(1, len(precisions))
