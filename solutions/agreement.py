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
    first, second = (Rational(totals[0], table.total) for totals in (table.row_totals, table.column_totals))
    yes_only = work.mistake("yes_only")
    observed = work.part("observed", Rational(given.rows[0][0], table.total) if yes_only else table.accuracy)
    chance = Rational(1, 2) if work.mistake("coin_flips") else first * second if yes_only else table.chance
    chance = work.part("chance", chance)
    work.part("kappa", observed - chance if work.mistake("not_rescaled") else kappa(observed, chance))
    work.part("headroom", (1 if work.mistake("perfect_bound") else observed) - given.system)
    work.show(total=table.total, first=first, second=second)
