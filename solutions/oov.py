"""Smoothing that leaves room for a word never seen in training."""

from functools import lru_cache
from random import Random

from sympy import Rational

from grader import Given, Work
from grader.solutions.nlp import NaiveBayes, add_alpha, draw_reviews

_trained = lru_cache(NaiveBayes)  # solve runs once for every mistake, on the same data


def draw(rng: Random) -> dict[str, object]:
    model = NaiveBayes(reviews := draw_reviews(rng))
    genre = rng.choice([label for label in model.labels if len(model.documents[label]) > 1])
    # Tokens and reviews must differ, or counting one for the other would not show.
    if all(len(set(text)) == len(text) for text in model.documents[genre]):
        return draw(rng)
    return {
        "reviews": reviews,
        "genre": genre,
        "word": rng.choice(sorted(model.counts[genre])),
        "new_word": rng.choice(["distraught", "tedious", "sublime", "baffling", "overlong", "dazzling"]),
        "alpha": Rational(rng.choice([1, 2, 3, 4, 5, 6, 7]), 10),
    }


def solve(given: Given, work: Work) -> None:
    model, alpha, genre = _trained(given.reviews), given.alpha, given.genre
    work.quantity("all_tokens", sum(counts.total() for counts in model.counts.values()))
    work.quantity("all_reviews", len(given.reviews))
    count = work.quantity("count", model.counts[genre][given.word])
    total = work.quantity("tokens", model.counts[genre].total())
    score = model.prior(genre) * count / total if work.mistake("new_word_skipped") else 0
    work.part("unsmoothed", model.prior(genre) + count / total if work.mistake("factors_added") else score)

    outcomes = len(model.vocabulary) + (0 if work.mistake("no_room") else 1)
    if work.mistake("class_vocabulary"):
        outcomes = len(model.counts[genre]) + 1
    outcomes = work.quantity("outcomes", 1 if work.mistake("one_added") else outcomes)
    work.part("laplace_seen", add_alpha(count, total, outcomes))
    work.part("laplace_oov", 0 if work.mistake("oov_zero") else add_alpha(0, total, outcomes))

    if work.mistake("add_one"):
        alpha = 1
    gaining = outcomes / alpha if work.mistake("unscaled") else outcomes
    if work.mistake("room_unscaled"):
        gaining = outcomes - 1 + 1 / alpha
    work.part("lidstone_seen", add_alpha(count, total, gaining, alpha))
    work.part("lidstone_oov", add_alpha(0, total, gaining, alpha))

    texts = model.documents[genre]
    having = {word: sum(word in text for text in texts) for word in model.vocabulary}
    if work.mistake("occurrences_counted"):
        having = {word: model.counts[genre][word] for word in model.vocabulary}
    reviews = work.quantity("reviews", len(texts))
    work.part("documents_seen", add_alpha(work.quantity("having", having[given.word]), reviews, outcomes))
    unseen = work.part("documents_oov", add_alpha(0, reviews, outcomes))
    numerators = work.quantity("numerators", sum(having.values()) + outcomes)
    work.part("documents_total", 1 if work.mistake("assumed_one") else unseen * numerators)
    work.show(model=model, count=count, total=total, V=len(model.vocabulary), D=len(texts), having=having)
