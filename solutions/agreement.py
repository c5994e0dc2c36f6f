"""Cohen's kappa, and agreement as an upper bound."""

from random import Random

from sympy import Rational

from grader import Given, Work
from grader.solutions.nlp import Confusion, kappa


def draw(rng: Random) -> dict[str, object]:
    total = rng.choice([40, 50, 50, 80, 100])
    split = [rng.randint(2, total // 6) for _ in range(2)]
    both = rng.randint(total // 10, total - sum(split) - total // 10)
    return {
        "label": rng.choice(["sarcastic", "polite", "offensive", "a question", "an opinion", "a complaint"]),
        "rows": [[both, split[0]], [split[1], total - both - sum(split)]],
        "system": Rational(100 * (total - sum(split)) // total - rng.randint(3, 19), 100),
    }


def solve(given: Given, work: Work) -> None:
    table = Confusion(given.rows)
    total = work.quantity("total", table.total)
    both, neither = work.quantity("both", given.rows[0][0]), work.quantity("neither", given.rows[1][1])
    yes_only = work.mistake("yes_only")
    observed = work.part("observed", (both if yes_only else both + neither) / total)

    first = work.quantity("a_yes", table.row_totals[0]) / total
    second = work.quantity("b_yes", table.column_totals[0]) / total
    if work.mistake("rates_pooled"):
        first = second = (first + second) / 2
    work.quantity("rates", [first, second, 1 - first, 1 - second])
    yes, no = work.quantity("yes_by_chance", first * second), work.quantity("no_by_chance", (1 - first) * (1 - second))
    chance = work.part("chance", Rational(1, 2) if work.mistake("coin_flips") else yes if yes_only else yes + no)

    gain, _ = work.quantity("gains", [observed - chance, 1 - chance])
    score = gain if work.mistake("not_rescaled") else kappa(observed, chance)
    score = gain / (1 - observed) if work.mistake("over_disagreement") else score
    score = work.part("kappa", gain / chance if work.mistake("over_chance") else score)

    bound = 1 if work.mistake("perfect_bound") else score if work.mistake("kappa_as_bound") else observed
    work.part("headroom", bound - given.system)
    work.show(total=total, first=first, second=second)
