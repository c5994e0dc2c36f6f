"""Documents as vectors, and logistic regression over them."""

from collections.abc import Sequence
from typing import Any

from sympy import Expr, exp, log


def dot(a: Sequence[Any], b: Sequence[Any]) -> Any:
    return sum(x * y for x, y in zip(a, b, strict=True))


def length(vector: Sequence[float]) -> float:
    return float(dot(vector, vector) ** 0.5)


def cosine(a: Sequence[float], b: Sequence[float]) -> float:
    return float(dot(a, b)) / (length(a) * length(b))


def sigmoid(score: Expr) -> Expr:
    return 1 / (1 + exp(-score))


def log_loss(probability: Expr, label: int) -> Expr:
    """In nats. `probability` is that of label 1."""
    return -log(probability if label else 1 - probability)


def gradient(probability: Expr, label: int, features: Sequence[Any]) -> list[Expr]:
    """Of the log loss, by each weight and then by the bias."""
    return [(probability - label) * feature for feature in (*features, 1)]


def softmax(scores: Sequence[Expr]) -> list[Expr]:
    total = sum(map(exp, scores))
    return [exp(score) / total for score in scores]


def softmax_gradient(probabilities: Sequence[Expr], label: int) -> list[Expr]:
    """Of the cross-entropy, by each score. `label` is the true class's place."""
    return [probability - int(at == label) for at, probability in enumerate(probabilities)]


def weighted_sum(weights: Sequence[Expr], vectors: Sequence[Sequence[Expr]]) -> list[Expr]:
    return [dot(weights, column) for column in zip(*vectors, strict=True)]
