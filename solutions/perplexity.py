"""Comparing smoothed bigram models on held-out text."""

from math import prod
from random import Random

from sympy import Expr, Rational, log

from grader import Given, Work
from grader.solutions.nlp import Bigrams, add_alpha, cross_entropy, draw_corpus, perplexity


def draw(rng: Random) -> dict[str, object]:
    while True:
        *rest, held_out = draw_corpus(rng)
        if held_out not in rest and set(held_out.split()) <= set(" ".join(rest).split()):
            alphas = [1, Rational(rng.choice([1, 2, 5, 10]), 50)]
            return {"corpus": rest, "sentence": held_out, "alphas": rng.sample(alphas, 2)}


def solve(given: Given, work: Work) -> None:
    model = Bigrams(given.corpus)
    pairs = model.pairs(given.sentence)[: -1 if work.mistake("end_left_out") else None]
    size = len(model.vocabulary) - work.mistake("v_without_start")

    def factors(alpha: Expr) -> list[Expr]:
        return [add_alpha(model.count(*pair), model.unigrams[pair[0]], size, alpha) for pair in pairs]

    first, second = map(factors, given.alphas)
    probability = work.part("probability", prod(first))
    n = 1 if work.mistake("not_averaged") else len(pairs) - work.mistake("words_for_predictions")
    bits = cross_entropy(probability, n)
    bits = work.part("cross_entropy", bits * log(2) if work.mistake("natural_log") else bits)
    ours = work.part("perplexity", 2**bits)
    theirs = work.part("rival_perplexity", perplexity(prod(second), n))
    work.require(abs(float(ours) / float(theirs) - 1) > 0.08)
    work.part("better", "A" if bool(ours < theirs) != work.mistake("higher_is_better") else "B", options="AB")
    work.show(model=model, pairs=pairs, V=size, n=n, first=first, second=second, rival_probability=prod(second))
