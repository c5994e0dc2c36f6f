"""Precision, recall and their kin. A ratio with nothing to divide by is 0."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from sympy import Expr, Integer, Rational


def _share(part: int, whole: int) -> Expr:
    return Rational(part, whole) if whole else Integer(0)


def f1(precision: Expr, recall: Expr) -> Expr:
    """The harmonic mean of the two.

    >>> f1(Rational(3, 4), Rational(1, 2))  # 2/(4/3 + 2)
    3/5
    """
    return 2 * precision * recall / (precision + recall) if precision + recall else Integer(0)


def kappa(observed: Expr, chance: Expr) -> Expr:
    """Cohen's kappa.

    >>> kappa(observed=Rational(8, 10), chance=Rational(5, 10))  # 0.3/0.5
    3/5
    """
    return (observed - chance) / (1 - chance)


class Overlap(NamedTuple):
    """True positives, false positives and false negatives.

    >>> counts = Overlap.of(gold=["a", "b", "c"], predicted=["a", "d"])
    >>> counts
    Overlap(tp=1, fp=1, fn=2)
    >>> counts.precision, counts.recall, counts.f1
    (1/2, 1/3, 2/5)
    """

    tp: int
    fp: int
    fn: int

    @classmethod
    def of(cls, gold: Iterable[Hashable], predicted: Iterable[Hashable]) -> "Overlap":
        gold, predicted = set(gold), set(predicted)
        return cls(len(gold & predicted), len(predicted - gold), len(gold - predicted))

    @property
    def precision(self) -> Expr:
        return _share(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> Expr:
        return _share(self.tp, self.tp + self.fn)

    @property
    def f1(self) -> Expr:
        return _share(2 * self.tp, 2 * self.tp + self.fp + self.fn)


class Confusion:
    """A confusion matrix: a row for each true class and a column for each predicted one.

    >>> matrix = Confusion([[3, 1], [2, 4]])
    >>> matrix.accuracy
    7/10
    >>> matrix.classes[0].precision, matrix.classes[0].recall  # 3 of its column, and 3 of its row
    (3/5, 3/4)
    """

    def __init__(self, rows: Sequence[Sequence[int]]) -> None:
        self.row_totals = [sum(row) for row in rows]
        self.column_totals = [sum(column) for column in zip(*rows, strict=True)]
        self.diagonal = [row[index] for index, row in enumerate(rows)]
        self.total = sum(self.row_totals)
        self.classes = [
            Overlap(hits, predicted - hits, true - hits)
            for hits, true, predicted in zip(self.diagonal, self.row_totals, self.column_totals, strict=True)
        ]

    @property
    def accuracy(self) -> Expr:
        return _share(sum(self.diagonal), self.total)

    @property
    def macro_f1(self) -> Expr:
        """The mean of the classes' F1 scores."""
        return sum((overlap.f1 for overlap in self.classes), Integer(0)) / len(self.classes)

    @property
    def macro_precision(self) -> Expr:
        return sum((overlap.precision for overlap in self.classes), Integer(0)) / len(self.classes)

    @property
    def macro_recall(self) -> Expr:
        return sum((overlap.recall for overlap in self.classes), Integer(0)) / len(self.classes)

    @property
    def micro_f1(self) -> Expr:
        return Overlap(*map(sum, zip(*self.classes, strict=True))).f1

    @property
    def chance(self) -> Expr:
        """How often rows and columns would agree if they were independent."""
        return _share(sum(a * b for a, b in zip(self.row_totals, self.column_totals, strict=True)), self.total**2)
