"""Softmax with cross-entropy, and its gradients in numbers and in matrices."""

from random import Random

from sympy import Rational, exp, log

from grader import Given, Work
from grader.solutions.nlp import softmax, softmax_gradient

CLASSES = ["negative", "neutral", "positive"]


def draw(rng: Random) -> dict[str, object]:
    tenths = rng.sample(range(-10, 21), 3)
    label = rng.choice([at for at, score in enumerate(tenths) if score < max(tenths)])
    return {"scores": [Rational(tenth, 10) for tenth in tenths], "label": label, "temperature": rng.randint(2, 9)}


def solve(given: Given, work: Work) -> None:
    probabilities = work.part("probabilities", softmax(given.scores))
    label = given.scores.index(max(given.scores)) if work.mistake("likeliest_class") else given.label
    loss = -log(probabilities[label])
    work.part("loss", loss / log(2) if work.mistake("in_bits") else loss)

    is_reversed = work.mistake("error_reversed")
    work.part("by_scores", [-slope if is_reversed else slope for slope in softmax_gradient(probabilities, label)])
    error = "(y - yhat)" if is_reversed else "(yhat - y)"
    divisor = 1 if work.mistake("no_temperature") else given.temperature
    work.part("by_hidden", f"U^T {error} / {divisor}")
    work.part("by_weights", f"{error} h^T / {divisor}")
    work.show(classes=CLASSES, exponentials=list(map(exp, given.scores)))
