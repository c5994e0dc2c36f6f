"""Relative frequencies maximise the likelihood: the bound for one sample, as a typed derivation."""

import math
from random import Random

from grader import Given, Work


def draw(rng: Random) -> dict[str, object]:
    return {"counts": rng.sample(range(2, 13), 3)}


def solve(given: Given, work: Work) -> None:
    total = sum(given.counts)
    ratios = [(count, f"{total}*q_{at}/{count}") for at, count in enumerate(given.counts, 1)]
    shift = "+ 1" if work.mistake("plus_one") else "- 1"
    lines = [
        " + ".join(f"{count}*ln({ratio})" for count, ratio in ratios),
        (">= " if work.mistake("bound_reversed") else "<= ")
        + " + ".join(f"{n}*({ratio} {shift})" for n, ratio in ratios),
        f"= {total}*(q_1 + q_2 + q_3) - {total}",
        "= 0",
    ]
    work.part("sample", "\n".join(lines))
    xs = [step / 10 for step in range(2, 31)]
    work.show(N=total, curves={"x − 1": [(x, x - 1) for x in xs], "ln x": [(x, math.log(x)) for x in xs]})
