"""One step of gradient descent for logistic regression."""

import math
from random import Random

from sympy import Rational, log

from grader import Given, Work
from grader.solutions.nlp import dot, gradient, log_loss, sigmoid

CURVE = [(tenth / 10, 1 / (1 + math.exp(-tenth / 10))) for tenth in range(-40, 41, 2)]


def draw(rng: Random) -> dict[str, object]:
    tenths = [Rational(tenth, 10) for tenth in range(-9, 10) if tenth]
    return {
        "weights": rng.sample(tenths, 2),
        "bias": rng.choice(tenths),
        "features": rng.sample(range(2, 7), 2),
        "label": rng.randint(0, 1),
        "rate": Rational(rng.choice([1, 2, 3, 4, 5]), 10),
    }


def solve(given: Given, work: Work) -> None:
    features = [work.quantity("x1", given.features[0]), work.quantity("x2", given.features[1])]
    bias = 0 if work.mistake("no_bias") else given.bias
    score = work.part("score", dot(given.weights, features) + bias)
    work.require(Rational(1, 4) < abs(score) < 2)
    probability = work.part("probability", sigmoid(-score if work.mistake("sign_in_sigmoid") else score))

    loss = log_loss(probability, 1 - given.label if work.mistake("other_label") else given.label)
    work.part("loss", loss / log(2) if work.mistake("in_bits") else loss)

    slopes = gradient(probability, given.label, [1, 1] if work.mistake("no_features") else features)
    sign = -1 if work.mistake("error_reversed") else 1
    slopes = work.part("gradient", [sign * slope for slope in slopes])

    rate = work.quantity("rate", given.rate)
    step = -rate if work.mistake("uphill") else rate
    before = [*given.weights, given.bias]
    work.part("updated", [weight - step * slope for weight, slope in zip(before, slopes, strict=True)])
    work.show(before=before, curve=CURVE)
