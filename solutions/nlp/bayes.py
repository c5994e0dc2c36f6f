"""Multinomial naive Bayes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import prod
from typing import Any, NamedTuple

from sympy import Expr, Poly, Rational, Symbol

from grader.solutions.nlp.estimation import add_alpha


class Score(NamedTuple):
    """P(class) · P(document | class), as a function of α.

    >>> score = Score(prior=Rational(1, 2), counts=(2, 0), total=4, outcomes=3)
    >>> score.at(1)  # 1/2 · (2 + 1)/(4 + 3) · (0 + 1)/(4 + 3)
    3/98
    """

    prior: Expr
    counts: tuple[int, ...]  # in the class, of each word of the document
    total: int
    outcomes: int

    def likelihoods(self, alpha: Expr | int) -> list[Expr]:
        return [add_alpha(count, self.total, self.outcomes, alpha) for count in self.counts]

    def at(self, alpha: Expr | int) -> Expr:
        return prod(self.likelihoods(alpha), start=self.prior)

    def lead_over(self, other: "Score") -> list[int]:
        """This score minus the other, with the denominators cleared: the coefficients, by rising power of α."""
        return [a - b for a, b in zip(self._cleared(other), other._cleared(self), strict=True)]

    def can_fall_below(self, other: "Score") -> bool:
        """Whether some α > 0 makes this score less than the other."""
        lead = self.lead_over(other)
        signs = [coefficient for coefficient in lead if coefficient]
        if not signs or min(signs) > 0 or signs[0] < 0 or signs[-1] < 0:
            return bool(min(signs, default=0) < 0)
        # It leads near 0 and in the limit, so it falls behind only at a positive root of odd multiplicity.
        _, factors = Poly(lead[::-1], Symbol("alpha")).terms_gcd()[1].sqf_list()
        return any(factor.count_roots(0) for factor, multiplicity in factors if multiplicity % 2)

    def _cleared(self, other: "Score") -> list[int]:
        coefficients = [self.prior.numerator * other.prior.denominator]
        factors = [(count, 1) for count in self.counts] + [(other.total, other.outcomes) for _ in other.counts]
        for constant, slope in factors:
            constant, slope = _plain(constant), _plain(slope)
            pairs = zip([*coefficients, 0], [0, *coefficients], strict=True)
            coefficients = [constant * a + slope * b for a, b in pairs]
        return coefficients


def _plain(number: Any) -> Any:
    """Python's whole numbers are ten times as fast as sympy's."""
    return number.numerator if number.denominator == 1 else number


class NaiveBayes:
    """The counts of labelled documents, each given as (label, words with spaces between).

    >>> model = NaiveBayes([("good", "fun fun fast"), ("bad", "slow")])
    >>> model.likelihood("fun", "good", alpha=1)  # (2 + 1)/(3 + 3)
    1/2
    >>> model.posterior("fun", alpha=1)  # equal priors, and likelihoods of 1/4 and 1/2
    {'bad': 1/3, 'good': 2/3}
    """

    def __init__(self, documents: Iterable[Sequence[str]]) -> None:
        self.documents: dict[str, list[list[str]]] = {}
        for label, text in documents:
            self.documents.setdefault(label, []).append(text.split())
        self.labels = sorted(self.documents)
        self.counts = {label: Counter(w for text in texts for w in text) for label, texts in self.documents.items()}
        self.vocabulary = sorted({word for counts in self.counts.values() for word in counts})

    def prior(self, label: str) -> Expr:
        return Rational(len(self.documents[label]), sum(map(len, self.documents.values())))

    def likelihood(self, word: str, label: str, alpha: Expr | int = 0) -> Expr:
        return add_alpha(self.counts[label][word], self.counts[label].total(), len(self.vocabulary), alpha)

    def score(self, document: str, label: str) -> Score:
        counts = self.counts[label]
        return Score(
            self.prior(label), tuple(counts[w] for w in document.split()), counts.total(), len(self.vocabulary)
        )

    def posterior(self, document: str, alpha: Expr | int) -> dict[str, Expr]:
        scores = {label: self.score(document, label).at(alpha) for label in self.labels}
        return {label: score / sum(scores.values()) for label, score in scores.items()}
