"""Documents as vectors, and logistic regression over them."""

from collections.abc import Sequence
from typing import Any

from sympy import Expr, exp, log


def dot(a: Sequence[Any], b: Sequence[Any]) -> Any:
    """The dot product.

    >>> dot([1, 2], [3, 4])
    11
    """
    return sum(x * y for x, y in zip(a, b, strict=True))


def length(vector: Sequence[float]) -> float:
    """The Euclidean length, as a float.

    >>> length([3, 4])
    5.0
    """
    return float(dot(vector, vector) ** 0.5)


def cosine(a: Sequence[float], b: Sequence[float]) -> float:
    """Of the angle between them, as a float.

    >>> cosine([3, 4], [4, 3])  # 24/(5 · 5)
    0.96
    """
    return float(dot(a, b)) / (length(a) * length(b))


def sigmoid(score: Expr) -> Expr:
    """The logistic function.

    >>> sigmoid(0)
    1/2
    """
    return 1 / (1 + exp(-score))


def log_loss(probability: Expr, label: int) -> Expr:
    """In nats. `probability` is that of label 1.

    >>> log_loss(Rational(2, 3), label=0)  # -ln(1/3)
    log(3)
    """
    return -log(probability if label else 1 - probability)


def gradient(probability: Expr, label: int, features: Sequence[Any]) -> list[Expr]:
    """Of the log loss, by each weight and then by the bias.

    >>> gradient(Rational(3, 4), label=1, features=[2, 4])  # 3/4 - 1, times 2, 4 and 1
    [-1/2, -1, -1/4]
    """
    return [(probability - label) * feature for feature in (*features, 1)]


def softmax(scores: Sequence[Expr]) -> list[Expr]:
    """Probabilities in proportion to the exponentials of the scores.

    >>> from sympy import log
    >>> softmax([0, log(3)])
    [1/4, 3/4]
    """
    total = sum(map(exp, scores))
    return [exp(score) / total for score in scores]


def softmax_gradient(probabilities: Sequence[Expr], label: int) -> list[Expr]:
    """Of the cross-entropy, by each score. `label` is the true class's place.

    >>> softmax_gradient([Rational(1, 4), Rational(3, 4)], label=0)
    [-3/4, 3/4]
    """
    return [probability - int(at == label) for at, probability in enumerate(probabilities)]


def weighted_sum(weights: Sequence[Expr], vectors: Sequence[Sequence[Expr]]) -> list[Expr]:
    """Each vector times its weight, added up.

    >>> weighted_sum([2, 3], [[1, 0], [1, 10]])
    [5, 30]
    """
    return [dot(weights, column) for column in zip(*vectors, strict=True)]
