"""Add-1 smoothing, interpolation and backoff for a seen and an unseen bigram."""

from functools import lru_cache
from random import Random

from sympy import Expr, Integer, Rational, symbols

from grader import Given, Work
from grader.solutions.nlp import END, Bigrams, add_alpha, draw_corpus
from grader.solutions.nlp.estimation import discounted, freed_mass, interpolate

L1, L2 = symbols("lambda_1 lambda_2")
ENDS = [{L1: Integer(0), L2: Integer(1)}, {L1: Integer(1), L2: Integer(0)}]

_trained = lru_cache(Bigrams)  # solve runs once for every mistake, on the same data
_interpolate = lru_cache(interpolate)  # and most mistakes leave the formulas as they are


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


@lru_cache
def _at_the_ends(line: Expr) -> list[Expr]:
    return [line.xreplace(end) for end in ENDS]


@lru_cache
def _best_weight(seen: Expr, unseen: Expr, a: int, b: int) -> Expr:
    """Both probabilities are lines in λ1, so the log-likelihood a log f + b log g has one stationary point."""
    (f0, f1), (g0, g1) = _at_the_ends(seen), _at_the_ends(unseen)
    return -(a * (f1 - f0) * g0 + b * (g1 - g0) * f0) / ((a + b) * (f1 - f0) * (g1 - g0))


def solve(given: Given, work: Work) -> None:
    model = _trained(given.corpus)
    context, seen, unseen = given.context, given.seen, given.unseen
    count = work.quantity("count", model.count(context, seen))
    total = work.quantity("total", model.unigrams[seen if work.mistake("wrong_word_counted") else context])
    bigram_seen = work.part("mle_seen", count / total)
    bigram_unseen = work.part("mle_unseen", model.mle(context, unseen))

    size = len(model.vocabulary)
    sizes = {"v_without_start": size - 1, "v_without_markers": size - 2, "v_plus_one": size + 1, "v_not_added": 0}
    sizes |= {"n_for_v": model.tokens, "one_for_v": 1}
    size = work.quantity("V", next((wrong for name, wrong in sizes.items() if work.mistake(name)), size))
    one_short = 1 if work.mistake("count_not_raised") else 0
    add1_seen = work.part("add1_seen", add_alpha(count - one_short, total, size))
    add1_unseen = work.part("add1_unseen", add_alpha(0 - one_short, total, size))

    markers = 1 if work.mistake("n_without_start") else 2 if work.mistake("n_without_markers") else 0
    tokens = work.quantity("N", model.tokens - markers * len(given.corpus))
    counts = {seen: work.quantity("seen_count", model.unigrams[seen])}
    counts[unseen] = work.quantity("unseen_count", model.unigrams[unseen])
    unigram = {word: counts[word] / tokens for word in (seen, unseen)}
    weights = (L2, L1) if work.mistake("weights_swapped") else (L1, L2)
    if work.mistake("smoothed_twice"):
        bigram_seen, bigram_unseen = add1_seen, add1_unseen
    mixed_seen = work.part("interp_seen", _interpolate(unigram[seen], bigram_seen, *weights))
    mixed_unseen = work.part("interp_unseen", _interpolate(unigram[unseen], bigram_unseen, *weights))

    def smooths(weights: dict[str, Expr]) -> object:
        if min(weights.values()) < 0:
            return work.unmet("negative")
        if sum(weights.values()) != 1:
            return work.unmet("sum", total=sum(weights.values()))
        return weights["lambda_1"] > 0 or work.unmet("unsmoothed")

    work.part("weights", {"lambda_1": Rational(3, 10), "lambda_2": Rational(7, 10)}, check=smooths)

    (f0, f1), (_, g1) = _at_the_ends(mixed_seen), _at_the_ends(mixed_unseen)
    a, b = given.held_seen, given.held_unseen
    best = _best_weight(mixed_seen, mixed_unseen, a, b)
    work.quantity("slopes", [f0 - f1, g1, unigram[seen]])
    work.require(f0 > f1 and best.is_Rational and best < 1)
    work.part("best_weight", Rational(b, a + b) if work.mistake("share_unseen") else best)

    work.part("backoff_seen", discounted(count, total, 0 if work.mistake("no_discount") else given.discount))
    followers = model.following[context]
    freed = work.quantity("freed", freed_mass(work.quantity("followers", len(followers)), total, given.discount))
    pool = work.quantity("pool", tokens - sum(model.unigrams[word] for word in followers))
    share = counts[unseen] / (tokens if work.mistake("not_rescaled") else pool)
    if work.mistake("shared_equally"):
        share = 1 / (size - len(followers))
    work.part("backoff_unseen", unigram[unseen] if work.mistake("plain_unigram") else freed * share)
    work.show(model=model, count=count, total=total, V=size, N=tokens, unigram=unigram, freed=freed, pool=pool)
