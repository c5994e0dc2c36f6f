"""Could the difference be chance?"""

from math import comb
from random import Random

from sympy import Expr, Rational, erfc, sign, sqrt

from grader import Given, Work
from grader.solutions.nlp import binomial_p, z_score


def draw(rng: Random) -> dict[str, object]:
    tosses, discordant = 2 * rng.randint(10, 20), rng.randint(10, 22)
    fewer = rng.randint(max(1, discordant // 2 - 6), discordant // 2 - 2)
    return {
        "tosses": tosses,
        "heads": tosses // 2 + rng.choice([-1, 1]) * rng.randint(2, 5 + tosses // 6),
        "paired": [rng.randint(50, 90), *rng.sample([fewer, discordant - fewer], 2), rng.randint(5, 20)],
        "situation": rng.randrange(6),
    }


def solve(given: Given, work: Work) -> None:
    heads, tosses = given.heads, given.tosses
    chance = work.quantity("chance", Rational(1, 2))
    work.quantity("heads", heads)
    expected = work.part("expected", work.quantity("tosses", tosses) * chance)

    variance = work.quantity("variance", tosses * chance * (1 if work.mistake("variance_np") else 1 - chance))
    variance = tosses if work.mistake("variance_n") else variance
    spread = work.quantity("deviation", variance if work.mistake("variance_for_deviation") else sqrt(variance))
    distance = expected - heads if work.mistake("sign") else heads - expected
    if work.mistake("continuity"):
        distance -= sign(distance) / 2
    work.part("z", distance / spread)

    def p_value(successes: int, trials: int, tail: str) -> Expr:
        if work.mistake("one_outcome"):
            return Rational(comb(trials, successes), 2**trials)
        if work.mistake("normal_approximation"):
            return erfc(abs(z_score(successes, trials)) / sqrt(2))
        nearest = min(successes, trials - successes) - (1 if work.mistake("observed_left_out") else 0)
        one_tail = work.quantity(tail, binomial_p(nearest, trials) / 2)
        return one_tail if work.mistake("one_sided") else 2 * one_tail

    p = work.part("p_value", p_value(heads, tosses, "tail"))
    work.require(abs(p - Rational(1, 20)) > Rational(1, 200))
    work.part("significant", bool(p < Rational(1, 20)))

    _, only_a, only_b, _ = given.paired
    p = p_value(only_a, only_a + only_b, "paired_tail")
    if work.mistake("statistic"):
        p = z_score(only_a, only_a + only_b) ** 2
    if work.mistake("corrected_statistic"):
        p = Rational((abs(only_a - only_b) - 1) ** 2, only_a + only_b)
    work.part("mcnemar_p", p)
    work.part("which_test", given.situations[given.situation][0])

    low = min(heads, tosses - heads)
    chances = {count: comb(tosses, count) / 2**tosses for count in range(tosses + 1)}
    work.show(low=low, chances=chances, tails=[*range(low + 1), *range(tosses - low, tosses + 1)])
    work.show(only_a=only_a, only_b=only_b)
