"""Scaled dot-product attention, for one query."""

from random import Random

from sympy import Rational, exp

from grader import Given, Work
from grader.solutions.nlp import dot, softmax, weighted_sum


def draw(rng: Random) -> dict[str, object]:
    def vector() -> list[int]:
        return [rng.randint(-1, 2) for _ in range(4)]

    columns = [rng.sample(range(1, 10), 3) for _ in range(2)]
    values = [list(row) for row in zip(*columns, strict=True)]
    return {"query": vector(), "keys": [vector() for _ in range(3)], "values": values, "width": rng.randint(3, 12) ** 2}


def solve(given: Given, work: Work) -> None:
    products = [dot(given.query, key) for key in given.keys]
    work.require(len(set(products)) == 3 and 0 not in products and max(products) - min(products) <= 6)
    power = 0 if work.mistake("unscaled") else 1 if work.mistake("divided_by_d") else Rational(1, 2)
    scores = work.part("scores", [product / Rational(len(given.query)) ** power for product in products])
    weights = work.part("weights", softmax(scores))

    if work.mistake("best_value"):
        weights = [int(weight == max(weights)) for weight in weights]
    if work.mistake("plain_mean"):
        weights = [Rational(1, 3)] * 3
    work.part("output", weighted_sum(weights, given.values))
    work.part("together", f"Q K^T / {Rational(given.width) ** power}")
    work.show(products=products, exponentials=list(map(exp, scores)))
