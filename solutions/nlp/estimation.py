"""Estimating distributions from counts, and scoring the estimates."""

from collections.abc import Mapping

from sympy import Add, Expr, Integer, Rational, S, log


def mle(counts: Mapping[str, int]) -> dict[str, Expr]:
    """Relative frequencies.

    >>> mle({"a": 3, "b": 1})
    {'a': 3/4, 'b': 1/4}
    """
    total = sum(counts.values())
    return {outcome: Rational(count, total) for outcome, count in counts.items()}


def add_alpha(count: Expr | int, total: Expr | int, outcomes: Expr | int, alpha: Expr | int = 1) -> Expr:
    """Lidstone's estimate; Laplace's when `alpha` is 1.

    >>> add_alpha(count=2, total=10, outcomes=4)  # (2 + 1)/(10 + 4)
    3/14
    >>> add_alpha(2, 10, 4, alpha=Rational(1, 2))  # 2.5/12
    5/24
    """
    if all(isinstance(number, int | Integer) for number in (count, total, outcomes)) and isinstance(
        alpha, int | Rational
    ):
        # The same in whole numbers, which is five times as fast.
        top, bottom = alpha.numerator, alpha.denominator
        return Rational(count.numerator * bottom + top, total.numerator * bottom + outcomes.numerator * top)
    return (count + alpha) / S(total + outcomes * alpha)


def interpolate(unigram: Expr, bigram: Expr, unigram_weight: Expr, bigram_weight: Expr) -> Expr:
    return unigram_weight * unigram + bigram_weight * bigram


def discounted(count: Expr | int, total: Expr | int, discount: Expr | int) -> Expr:
    """What Katz backoff with an absolute discount leaves to a seen bigram."""
    return (S(count) - discount) / total


def freed_mass(followers: Expr | int, total: Expr | int, discount: Expr) -> Expr:
    """What it takes from all of them, for the unseen words to share."""
    return discount * followers / total


def log_likelihood(counts: Mapping[str, Expr | int], model: Mapping[str, Expr]) -> Expr:
    """In nats. An outcome that never occurs adds nothing: 0 · log 0 is 0.

    >>> log_likelihood({"a": 3, "b": 0}, {"a": Rational(1, 2), "b": 0})
    -3*log(2)
    """
    return Add(*(count * log(model[outcome]) for outcome, count in counts.items() if count))


def cross_entropy(probability: Expr, predictions: Expr | int) -> Expr:
    """Bits per prediction, for a text of this probability.

    >>> cross_entropy(Rational(1, 64), predictions=3).simplify()  # 6 bits in all
    2
    """
    return -log(probability) / (predictions * log(2))


def perplexity(probability: Expr, predictions: Expr | int) -> Expr:
    """Per prediction, for a text of this probability.

    >>> perplexity(Rational(1, 64), predictions=3)  # the cube root of 64
    4
    """
    return (Integer(1) / probability) ** Rational(1, predictions)


def folds(items: int, k: int) -> list[range]:
    """k consecutive folds, as equal as can be, the larger ones first.

    >>> [list(fold) for fold in folds(7, 3)]
    [[0, 1, 2], [3, 4], [5, 6]]
    """
    size, extra = divmod(items, k)
    starts = [index * size + min(index, extra) for index in range(k + 1)]
    return list(map(range, starts, starts[1:]))
