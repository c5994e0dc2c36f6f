"""Add-1 smoothing, interpolation and backoff for a seen and an unseen bigram."""

from functools import lru_cache
from random import Random

from sympy import Expr, Integer, Rational, symbols

from grader import Given, Work
from grader.solutions.nlp import END, Bigrams, add_alpha, draw_corpus

L1, L2 = symbols("lambda_1 lambda_2")
ENDS = [{L1: Integer(0), L2: Integer(1)}, {L1: Integer(1), L2: Integer(0)}]

_trained = lru_cache(Bigrams)  # solve runs once for every mistake, on the same data


def draw(rng: Random) -> dict[str, object]:
    while True:
        model = Bigrams(corpus := draw_corpus(rng))
        context = rng.choice(model.words)
        seen = sorted(model.following[context].keys() - {END})
        if seen and model.unigrams[context] > 1:
            return {
                "corpus": corpus,
                "context": context,
                "seen": rng.choice(seen),
                "unseen": rng.choice([word for word in model.words if word != context and word not in seen]),
                "held_seen": rng.randint(3, 9),
                "held_unseen": rng.randint(1, 2),
                "discount": rng.choice(
                    [Rational(1, 2), Rational(1, 4), Rational(3, 4), Rational(2, 5), Rational(1, 5)]
                ),
            }


def solve(given: Given, work: Work) -> None:
    model = _trained(given.corpus)
    context, seen, unseen = given.context, given.seen, given.unseen
    count, total = model.count(context, seen), model.unigrams[seen if work.mistake("wrong_word_counted") else context]
    bigram = Rational(count, total)
    bigram_seen, bigram_unseen = work.part("mle_seen", bigram), work.part("mle_unseen", model.mle(context, unseen))

    size = len(model.vocabulary)
    slips = {"v_without_start": size - 1, "v_without_markers": size - 2, "v_plus_one": size + 1, "v_not_added": 0}
    slips["n_for_v"] = model.tokens
    size = next((wrong for name, wrong in slips.items() if work.mistake(name)), size)
    # The two share a denominator, so a slip in it is charged once.
    work.part("add1_unseen", work.part("add1_seen", add_alpha(count, total, size)) / (count + 1))

    markers = 1 if work.mistake("n_without_start") else 2 if work.mistake("n_without_markers") else 0
    tokens = model.tokens - markers * len(given.corpus)
    unigram = {word: Rational(model.unigrams[word], tokens) for word in (seen, unseen)}
    first, second = (L2, L1) if work.mistake("weights_swapped") else (L1, L2)
    mixed_seen = work.part("interp_seen", first * unigram[seen] + second * bigram_seen)
    mixed_unseen = work.part("interp_unseen", first * unigram[unseen] + second * bigram_unseen)

    def smooths(weights: dict[str, Expr]) -> object:
        if min(weights.values()) < 0:
            return work.unmet("negative")
        if sum(weights.values()) != 1:
            return work.unmet("sum", total=sum(weights.values()))
        return weights["lambda_1"] > 0 or work.unmet("unsmoothed")

    work.part("weights", {"lambda_1": Rational(3, 10), "lambda_2": Rational(7, 10)}, check=smooths)

    # Both probabilities are lines in λ1, so the log-likelihood a log f + b log g has one stationary point.
    (f0, f1), (g0, g1) = ([line.xreplace(end) for end in ENDS] for line in (mixed_seen, mixed_unseen))
    a, b = given.held_seen, given.held_unseen
    best = -(a * (f1 - f0) * g0 + b * (g1 - g0) * f0) / ((a + b) * (f1 - f0) * (g1 - g0))
    work.require(f0 > f1 and best < 1)
    work.part("best_weight", Rational(b, a + b) if work.mistake("share_unseen") else best)

    kept = 0 if work.mistake("no_discount") else given.discount
    work.part("backoff_seen", model.backed_off(context, seen, kept) * model.unigrams[context] / total)
    freed = given.discount * len(model.following[context]) / total
    pool = tokens - sum(model.unigrams[word] for word in model.following[context])
    work.part(
        "backoff_unseen", freed * Rational(model.unigrams[unseen], tokens if work.mistake("not_rescaled") else pool)
    )
    work.show(model=model, count=count, total=total, V=size, N=tokens, unigram=unigram, freed=freed, pool=pool)
