"""Estimating distributions from counts, and scoring the estimates."""

from collections.abc import Mapping

from sympy import Add, Expr, Integer, Rational, log


def mle(counts: Mapping[str, int]) -> dict[str, Expr]:
    """Relative frequencies."""
    total = sum(counts.values())
    return {outcome: Rational(count, total) for outcome, count in counts.items()}


def add_alpha(count: int, total: int, outcomes: int, alpha: Expr | int = 1) -> Expr:
    """Lidstone's estimate; Laplace's when `alpha` is 1."""
    if isinstance(alpha, int | Rational):
        top, bottom = alpha.numerator, alpha.denominator
        return Rational(count * bottom + top, total * bottom + outcomes * top)
    return (count + alpha) / (total + outcomes * alpha)


def log_likelihood(counts: Mapping[str, Expr | int], model: Mapping[str, Expr]) -> Expr:
    """In nats. An outcome that never occurs adds nothing: 0 · log 0 is 0."""
    return Add(*(count * log(model[outcome]) for outcome, count in counts.items() if count))


def cross_entropy(probability: Expr, predictions: int) -> Expr:
    """Bits per prediction, for a text of this probability."""
    return -log(probability) / (predictions * log(2))


def perplexity(probability: Expr, predictions: int) -> Expr:
    return (Integer(1) / probability) ** Rational(1, predictions)


def folds(items: int, k: int) -> list[range]:
    """k consecutive folds, as equal as can be, the larger ones first."""
    size, extra = divmod(items, k)
    starts = [index * size + min(index, extra) for index in range(k + 1)]
    return list(map(range, starts, starts[1:]))
