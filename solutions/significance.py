"""Could the difference be chance?"""

from math import comb
from random import Random

from sympy import Expr, Rational, erfc, sqrt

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
    expected = work.part("expected", tosses // 2)
    spread = Rational(tosses, 4) if work.mistake("variance_for_deviation") else sqrt(tosses) / 2
    work.part("z", (expected - heads if work.mistake("sign") else heads - expected) / spread)

    def p_value(successes: int, trials: int) -> Expr:
        if work.mistake("one_outcome"):
            return Rational(comb(trials, successes), 2**trials)
        if work.mistake("normal_approximation"):
            return erfc(abs(z_score(successes, trials)) / sqrt(2))
        return binomial_p(successes, trials) / (2 if work.mistake("one_sided") else 1)

    p = work.part("p_value", p_value(heads, tosses))
    work.require(abs(p - Rational(1, 20)) > Rational(1, 200))
    work.part("significant", bool(p < Rational(1, 20)))
    _, only_a, only_b, _ = given.paired
    work.part("mcnemar_p", p_value(only_a, only_a + only_b))
    work.part("which_test", given.situations[given.situation][0])

    low = min(heads, tosses - heads)
    chances = {count: comb(tosses, count) / 2**tosses for count in range(tosses + 1)}
    work.show(low=low, chances=chances, tails=[*range(low + 1), *range(tosses - low, tosses + 1)])
    work.show(only_a=only_a, only_b=only_b)
