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
