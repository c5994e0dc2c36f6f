"""Naive Bayes with add-α smoothing."""

from functools import lru_cache
from math import prod
from random import Random

from sympy import Integer, Rational

from grader import Given, Work
from grader.solutions.nlp import NaiveBayes, Score, draw_reviews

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
    scores = {label: model.score(given.document, label) for label in model.labels}
    if work.mistake("prior_by_tokens"):
        tokens = sum(score.total for score in scores.values())
        scores = {label: score._replace(prior=Rational(score.total, tokens)) for label, score in scores.items()}
    prior = work.part("prior", scores[target].prior)

    if work.mistake("documents_for_tokens"):
        for label, texts in model.documents.items():
            counts = tuple(sum(word in text for text in texts) for word in words)
            scores[label] = scores[label]._replace(counts=counts, total=len(texts))
    likelihood = work.part("likelihood", scores[target].likelihoods(0)[0])
    # A student's own likelihood shows what they miscounted: the word, or else the total.
    (count, *rest), total = scores[target].counts, scores[target].total
    if total % likelihood.q == 0:
        scores[target] = scores[target]._replace(counts=(total // likelihood.q * likelihood.p, *rest))
    elif count % likelihood.p == 0:
        scores[target] = scores[target]._replace(total=count // likelihood.p * likelihood.q)

    for label, score in scores.items():
        slips = {"unscaled": 1, "v_plus_one": score.outcomes + 1, "class_vocabulary": len(model.counts[label])}
        scores[label] = score._replace(
            outcomes=next((v for name, v in slips.items() if work.mistake(name)), score.outcomes)
        )
    first, *others = scores[target].likelihoods(alpha)
    smoothed = work.part("smoothed", first)

    if work.mistake("no_priors"):
        prior = Integer(1)
        scores = {label: score._replace(prior=prior) for label, score in scores.items()}
    joint = {label: score.at(alpha) for label, score in scores.items()} | {target: prod(others, start=prior * smoothed)}
    power = -1 if work.mistake("inverted") else 1
    ratio = work.part("ratio", (joint[rival] / joint[target]) ** power)
    believed = joint | {rival: ratio * joint[target]}
    work.part("winner", max(believed, key=believed.__getitem__), options=model.labels)
    work.part("ratio_limit", (scores[rival].prior / prior) ** power)

    best, second, _ = sorted(joint, key=joint.__getitem__, reverse=True)
    work.require(best in (target, rival) and joint[best] * 9 > joint[second] * 10 and 1 < 20 * ratio < 400)
    threats = [label for label in scores if scores[best].can_fall_below(scores[label])]
    work.part("can_flip", bool(threats))
    work.show(model=model, words=words, scores=scores, joint=joint, threats=threats, V=len(model.vocabulary))
    work.show(ratio_at=lambda x: _roughly(scores[rival], x) / _roughly(scores[target], x))


def _roughly(score: Score, alpha: float) -> float:
    """The score in floats, for the picture."""
    likelihoods = ((count + alpha) / (score.total + score.outcomes * alpha) for count in score.counts)
    return prod(likelihoods, start=float(score.prior.p / score.prior.q))
