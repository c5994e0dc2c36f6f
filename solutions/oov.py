"""Smoothing that leaves room for a word never seen in training."""

from random import Random

from sympy import Rational

from grader import Given, Work
from grader.solutions.nlp import NaiveBayes, add_alpha, draw_reviews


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
    model, alpha = NaiveBayes(given.reviews), given.alpha
    count, total = model.counts[given.genre][given.word], model.counts[given.genre].total()
    known = model.prior(given.genre) * model.likelihood(given.word, given.genre)
    work.part("unsmoothed", known if work.mistake("new_word_skipped") else 0)

    outcomes = len(model.vocabulary) + (0 if work.mistake("no_room") else 1)
    if work.mistake("class_vocabulary"):
        outcomes = len(model.counts[given.genre]) + 1
    # Each pair shares a denominator, so a slip in it is charged once.
    work.part("laplace_oov", work.part("laplace_seen", add_alpha(count, total, outcomes)) / (count + 1))
    lidstone = (
        (count + alpha) / (total + outcomes) if work.mistake("unscaled") else add_alpha(count, total, outcomes, alpha)
    )
    work.part("lidstone_oov", work.part("lidstone_seen", lidstone) * alpha / (count + alpha))

    texts = model.documents[given.genre]
    having = {word: sum(word in text for text in texts) for word in model.vocabulary}
    if work.mistake("occurrences_counted"):
        having = {word: model.counts[given.genre][word] for word in model.vocabulary}
    seen = work.part("documents_seen", add_alpha(having[given.word], len(texts), outcomes))
    unseen = work.part("documents_oov", seen / (having[given.word] + 1))
    work.part("documents_total", 1 if work.mistake("assumed_one") else unseen * (sum(having.values()) + outcomes))
    work.show(model=model, count=count, total=total, V=len(model.vocabulary), D=len(texts), having=having)
