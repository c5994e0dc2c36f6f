"""A confidence interval for an accuracy."""

from random import Random

from sympy import Rational

from grader import Given, Work
from grader.solutions.nlp import standard_error

Z = {90: Rational(1645, 1000), 95: Rational(196, 100), 99: Rational(2576, 1000)}


def draw(rng: Random) -> dict[str, object]:
    items = rng.choice([80, 120, 150, 200, 250, 400, 500])
    right = rng.randint(items * 60 // 100, items * 88 // 100)
    baseline = Rational(100 * right // items - rng.randint(1, 9), 100)
    return {"items": items, "right": right, "level": rng.choice(list(Z)), "baseline": baseline}


def solve(given: Given, work: Work) -> None:
    items = work.quantity("items", given.items)
    accuracy = work.quantity("right", given.right) / items
    work.quantity("shares", [accuracy, 1 - accuracy])
    error = standard_error(accuracy, items**2 if work.mistake("root_too_short") else items)
    error = work.part("error", error**2 if work.mistake("variance") else error)

    z = work.quantity("z", Z[95] if work.mistake("usual_level") else Z[given.level])
    margin = error if work.mistake("one_error") else z * error / (2 if work.mistake("halved") else 1)
    low, high = work.part("interval", (accuracy - margin, accuracy + margin))

    work.require(abs(float(low - given.baseline)) > 0.005)
    true = {"long_run", "four_times", "baseline_in" if low <= given.baseline <= high else "baseline_out"}
    work.part("meaning", true)
    margins = [(size, float(z) * float(accuracy * (1 - accuracy) / size) ** 0.5) for size in range(50, 1001, 25)]
    work.show(accuracy=accuracy, z=z, margin=margin, margins=margins, low=low)
