"""Comparing smoothed bigram models on held-out text."""

from functools import lru_cache
from math import prod
from random import Random

from sympy import Expr, Rational, exp, log

from grader import Given, Work
from grader.solutions.nlp import Bigrams, add_alpha, cross_entropy, draw_corpus, perplexity

_trained = lru_cache(Bigrams)  # solve runs once for every mistake, on the same data


def draw(rng: Random) -> dict[str, object]:
    while True:
        *rest, held_out = draw_corpus(rng)
        if held_out not in rest and set(held_out.split()) <= set(" ".join(rest).split()):
            alphas = [1, Rational(rng.choice([1, 2, 5, 10]), 50)]
            return {"corpus": rest, "sentence": held_out, "alphas": rng.sample(alphas, 2)}


def solve(given: Given, work: Work) -> None:
    model = _trained(given.corpus)
    pairs = model.pairs(given.sentence)[: -1 if work.mistake("end_left_out") else None]
    size = len(model.vocabulary) - (1 if work.mistake("v_without_start") else 0)
    size = work.quantity("V", size - 2 if work.mistake("v_without_markers") else size)

    def factors(alpha: Expr) -> list[Expr]:
        return [add_alpha(model.count(*pair), model.unigrams[pair[0]], size, alpha) for pair in pairs]

    first = work.quantity("factors", factors(given.alphas[0]))
    probability = work.part("probability", prod(first))

    n = 1 if work.mistake("not_averaged") else len(pairs) - (1 if work.mistake("words_for_predictions") else 0)
    n = work.quantity("predictions", n)
    bits = cross_entropy(probability, n)
    bits = bits * log(2) if work.mistake("natural_log") else bits
    bits = work.part("cross_entropy", bits * log(2) / log(10) if work.mistake("base_ten") else bits)
    ours = work.part("perplexity", exp(bits) if work.mistake("e_for_two") else 2**bits)

    second = work.quantity("rival_factors", factors(given.alphas[1]))
    theirs = work.part("rival_perplexity", perplexity(work.quantity("rival_probability", prod(second)), n))
    ratio = float(ours) / float(theirs)
    work.require(abs(ratio - 1) > 0.08)
    work.part("better", "A" if (ratio < 1) != work.mistake("higher_is_better") else "B", options="AB")
    work.show(model=model, pairs=pairs, V=size, n=n, first=first, second=second, rival_probability=prod(second))
