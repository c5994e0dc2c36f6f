"""Tuning on development data, cross-validation, and leaks."""

from random import Random

from sympy import Rational

from grader import Given, Work
from grader.solutions.nlp import folds

ALPHAS = [Rational(n, 100) for n in (1, 2, 5, 10, 20, 30, 50, 100, 200, 500, 1000)]
LETTERS = "abcde"


def draw(rng: Random) -> dict[str, object]:
    def hill(peak: int, top: int) -> list[Rational]:
        slope = rng.randint(2, 3)
        return [Rational(top - slope * abs(at - peak) - rng.randint(0, 1), 100) for at in range(5)]

    peak, top, k = rng.randint(1, 3), rng.randint(66, 89), rng.choice([4, 5, 6])
    return {
        "alphas": sorted(rng.sample(ALPHAS, 5)),
        "train": [Rational(99 - 2 * at - rng.randint(0, 1), 100) for at in range(5)],
        "dev": hill(peak, top),
        "test": hill(peak + rng.choice([-1, 1]), top - 1),
        "items": k * rng.randint(20, 240) + rng.randint(1, k - 1),
        "scores": [Rational(rng.randint(68, 92), 100) for _ in range(k)],
        "leaky": rng.randrange(len(LETTERS)),
    }


def solve(given: Given, work: Work) -> None:
    chosen_on = (
        given.test if work.mistake("tuned_on_test") else given.train if work.mistake("tuned_on_train") else given.dev
    )
    best = max(chosen_on)
    alpha = work.part("best_alpha", best if work.mistake("score_for_alpha") else given.alphas[chosen_on.index(best)])
    scores = (
        given.dev if work.mistake("dev_reported") else given.train if work.mistake("train_reported") else given.test
    )
    reported = dict(zip(given.alphas, scores, strict=True)).get(alpha)
    work.part("test_score", max(given.test) if work.mistake("best_test_reported") else reported)

    items, k = work.quantity("items", given.items), work.quantity("k", len(given.scores))
    sizes = [len(fold) for fold in folds(items, k)]
    largest = min(sizes) if work.mistake("remainder_dropped") else max(sizes)
    largest = Rational(round(100 * items / k), 100) if work.mistake("not_whole") else largest
    largest = work.part("fold_size", items // k + items % k if work.mistake("remainder_in_one") else largest)
    work.part("train_size", items if work.mistake("trained_on_all") else items - largest)
    mean = work.quantity("score_sum", sum(given.scores)) / k
    work.part("cv_mean", max(given.scores) if work.mistake("best_fold") else mean)
    work.part("leak", LETTERS[given.leaky], options=LETTERS)
    work.show(k=k, sizes=sizes, letters=LETTERS)
