"""Naive Bayes with add-α smoothing."""

from functools import lru_cache
from itertools import product
from math import prod
from random import Random

from sympy import Expr, Integer, Rational

from grader import Given, Work
from grader.solutions.nlp import NaiveBayes, Score, add_alpha, draw_reviews

_trained = lru_cache(NaiveBayes)  # solve runs once for every mistake, on the same data


def draw(rng: Random) -> dict[str, object]:
    while True:
        model = NaiveBayes(reviews := draw_reviews(rng))
        target, rival = rng.sample(model.labels, 2)
        if model.prior(target) != model.prior(rival):
            first = rng.choice(sorted(model.counts[target]))
            second = rng.choice([word for word in model.vocabulary if word != first])
            alpha = Rational(rng.choice([2, 3, 4, 5, 6, 7, 8, 12, 15]), 10)
            return {
                "reviews": reviews,
                "target": target,
                "rival": rival,
                "document": f"{first} {second}",
                "alpha": alpha,
            }


def solve(given: Given, work: Work) -> None:
    model, alpha = _trained(given.reviews), given.alpha
    target, rival, words = given.target, given.rival, given.document.split()
    reviews = {label: len(texts) for label, texts in model.documents.items()}
    tokens = {label: counts.total() for label, counts in model.counts.items()}
    counts = {label: [model.counts[label][word] for word in words] for label in model.labels}
    all_tokens = work.quantity("all_tokens", sum(tokens.values()))

    all_reviews = work.quantity("all_reviews", len(given.reviews))
    reviews[target] = work.quantity("reviews", reviews[target])
    priors = {label: reviews[label] / all_reviews for label in model.labels}
    if work.mistake("prior_by_tokens"):
        priors = {label: tokens[label] / all_tokens for label in model.labels}
    if work.mistake("uniform_prior"):
        priors = dict.fromkeys(model.labels, Rational(1, len(model.labels)))
    priors[target] = work.part("prior", priors[target])

    if work.mistake("documents_for_tokens"):
        tokens = {label: len(texts) for label, texts in model.documents.items()}
        counts = {label: [sum(word in text for text in model.documents[label]) for word in words] for label in tokens}
    counts[target][0] = work.quantity("count", counts[target][0])
    tokens[target] = work.quantity("tokens", tokens[target])
    work.part("likelihood", counts[target][0] / tokens[target])

    sizes = dict.fromkeys(model.labels, size := work.quantity("V", len(model.vocabulary)))
    if work.mistake("unscaled"):
        sizes = dict.fromkeys(model.labels, 1)
    if work.mistake("v_plus_one"):
        sizes = dict.fromkeys(model.labels, size + 1)
    if work.mistake("class_vocabulary"):
        sizes = {label: len(model.counts[label]) for label in model.labels}
    if work.mistake("v_unscaled"):
        sizes = dict.fromkeys(model.labels, size / alpha)
    alpha = Integer(1) if work.mistake("add_one") else alpha
    count = counts[target][0] - (alpha if work.mistake("count_not_raised") else 0)
    smoothed = work.part("smoothed", add_alpha(count, tokens[target], sizes[target], alpha))

    counts[target][1] = work.quantity("second_count", counts[target][1])
    counts[rival] = [work.quantity("rival_count", counts[rival][0]), work.quantity("rival_second", counts[rival][1])]
    tokens[rival] = work.quantity("rival_tokens", tokens[rival])
    if work.mistake("no_priors"):
        priors = dict.fromkeys(model.labels, Integer(1))
    scores = {label: Score(priors[label], tuple(counts[label]), tokens[label], sizes[label]) for label in model.labels}
    factors = {label: score.likelihoods(alpha) for label, score in scores.items()}
    factors[target][0] = smoothed
    joint = {label: prod(factors[label], start=priors[label]) for label in model.labels}
    if work.mistake("first_word_only"):
        joint = {label: priors[label] * factors[label][0] for label in model.labels}
    if work.mistake("likelihoods_added"):
        joint = {label: priors[label] * sum(factors[label]) for label in model.labels}
    work.quantity("factors", [x for c in (target, rival) for x in (priors[c], *factors[c], joint[c])])
    power = -1 if work.mistake("inverted") else 1
    ratio = work.part("ratio", (joint[rival] / joint[target]) ** power)
    believed = joint | {rival: ratio * joint[target]}
    work.part("winner", max(believed, key=believed.__getitem__), options=model.labels)
    work.part("ratio_limit", 1 if work.mistake("priors_vanish") else (priors[rival] / priors[target]) ** power)

    best, second, _ = sorted(joint, key=joint.__getitem__, reverse=True)
    work.part("can_flip", any(scores[best].can_fall_below(scores[label]) for label in scores if label != best))
    work.require(best in (target, rival) and joint[best] * 9 > joint[second] * 10 and 1 < 20 * ratio < 400)
    work.show(model=model, words=words, scores=scores, joint=joint, V=size)
    work.show(
        upset=lambda: _upset(scores, best), ratio_at=lambda x: _roughly(scores[rival], x) / _roughly(scores[target], x)
    )


def _upset(scores: dict[str, Score], winner: str) -> tuple[Expr, str] | None:
    """A round α at which another genre wins, with that genre."""
    tenths = [*range(10, 100, 10), *range(11, 100)]
    for digits, power in product(tenths, (-1, 0, -2, 1, -3, 2, 3, -4)):
        rough = {label: _roughly(score, digits * 10.0**power) for label, score in scores.items()}
        if rough[best := max(rough, key=rough.__getitem__)] > rough[winner] * 1.000001:
            return digits * Integer(10) ** power, best
    return None


def _roughly(score: Score, alpha: float) -> float:
    """The score in floats, for the picture and for trying many values."""
    total, outcomes = int(score.total), int(score.outcomes)
    likelihoods = ((int(count) + alpha) / (total + outcomes * alpha) for count in score.counts)
    return prod(likelihoods, start=float(score.prior.numerator / score.prior.denominator))
