"""Bigram language models."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from sympy import ZZ, Expr, Rational
from sympy.polys.matrices import DomainMatrix

from grader.solutions.nlp.estimation import add_alpha, discounted, freed_mass, interpolate

START, END = "<s>", "</s>"


class Bigrams:
    """The counts of a corpus, and the estimates made from them. `vocabulary` and `tokens` count both markers.

    >>> model = Bigrams(["cats sleep", "cats eat", "dogs sleep"])
    >>> model.mle(START, "cats"), model.mle("sleep", END)
    (2/3, 1)
    >>> model.smoothed("cats", "sleep")  # (1 + 1)/(2 + 6): four words and two markers
    1/4
    """

    def __init__(self, sentences: Iterable[str]) -> None:
        self.unigrams: Counter[str] = Counter()
        self.following: dict[str, dict[str, int]] = {}
        for sentence in sentences:
            self.unigrams[START] += 1
            for previous, word in self.pairs(sentence):
                row = self.following.setdefault(previous, {})
                row[word] = row.get(word, 0) + 1
                self.unigrams[word] += 1
        self.words = sorted(self.unigrams.keys() - {START, END})
        self.vocabulary = [START, *self.words, END]
        self.tokens = self.unigrams.total()

    @staticmethod
    def pairs(sentence: str) -> list[tuple[str, str]]:
        return list(pairwise([START, *sentence.split(), END]))

    def count(self, previous: str, word: str) -> int:
        return self.following.get(previous, {}).get(word, 0)

    def unigram(self, word: str) -> Expr:
        return Rational(self.unigrams[word], self.tokens)

    def mle(self, previous: str, word: str) -> Expr:
        return Rational(self.count(previous, word), self.unigrams[previous])

    def after(self, previous: str) -> dict[str, Expr]:
        """The words that can come next, in alphabetical order with the end marker last."""
        return dict(self._table[previous])

    @cached_property
    def _table(self) -> dict[str, dict[str, Expr]]:
        return {a: {b: self.mle(a, b) for b in self.vocabulary if b in row} for a, row in self.following.items()}

    def smoothed(self, previous: str, word: str, alpha: Expr | int = 1) -> Expr:
        return add_alpha(self.count(previous, word), self.unigrams[previous], len(self.vocabulary), alpha)

    def interpolated(self, previous: str, word: str, unigram_weight: Expr, bigram_weight: Expr) -> Expr:
        return interpolate(self.unigram(word), self.mle(previous, word), unigram_weight, bigram_weight)

    def backed_off(self, previous: str, word: str, discount: Expr) -> Expr:
        """Katz backoff with an absolute discount: unseen words share what it frees, by their unigram counts."""
        seen, total = self.following[previous], self.unigrams[previous]
        if word in seen:
            return discounted(seen[word], total, discount)
        unseen_tokens = self.tokens - sum(self.unigrams[other] for other in seen)
        return freed_mass(len(seen), total, discount) * Rational(self.unigrams[word], unseen_tokens)

    def length_moments(self) -> tuple[Expr, Expr]:
        """The mean and the variance of the number of words in a generated sentence."""
        # The steps t to the end from each word solve (I - Q) t = 1, and their squares (I - Q) s = 2t - 1.
        states = self.vocabulary[:-1]
        size = len(states)
        rows = [[ZZ(self.unigrams[a] * (a == b) - self.count(a, b)) for b in states] for a in states]
        system = DomainMatrix(rows, (size, size), ZZ)

        def solved(column: list[int]) -> tuple[list[int], int]:
            weighted = [[ZZ(self.unigrams[state] * value)] for state, value in zip(states, column, strict=True)]
            top, bottom = system.solve_den(DomainMatrix(weighted, (size, 1), ZZ))
            return [int(row[0]) for row in top.to_list()], int(bottom)

        steps, scale = solved([1] * size)
        squares, second_scale = solved([2 * step - scale for step in steps])
        mean = Rational(steps[0], scale)
        return mean - 1, Rational(squares[0], scale * second_scale) - mean**2
