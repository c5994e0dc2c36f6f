"""CKY parsing, with a probabilistic grammar in Chomsky normal form. A tree is (label, child, …)."""

from collections.abc import Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

from sympy import Expr, Integer

Tree = tuple[Any, ...]


class Pcfg(NamedTuple):
    """A grammar whose start symbol is S.

    >>> half = Rational(1, 2)
    >>> grammar = Pcfg({"S": {"N V": 1}, "N": {"cats": half, "dogs": half}, "V": {"sleep": half, "eat": half}})
    >>> (tree,) = grammar.parses(["cats", "sleep"])
    >>> tree
    ('S', ('N', 'cats'), ('V', 'sleep'))
    >>> grammar.probability(tree)
    1/4
    """

    rules: Mapping[str, Mapping[str, Expr]]  # by left side, and then by right: a word, or two labels

    def labels_over(self, right: str) -> set[str]:
        return {label for label, expansions in self.rules.items() if right in expansions}

    def joined(self, chart: Any, first: int, last: int, splits: Sequence[int]) -> set[str]:
        """The labels over words `first` to `last`, where the left child ends at one of `splits`."""
        pairs = (f"{a} {b}" for split in splits for a in chart[first, split] for b in chart[split + 1, last])
        return {label for pair in pairs for label in self.labels_over(pair)}

    def probability(self, tree: Tree, *, with_words: bool = True) -> Expr:
        label, *children = tree
        right = " ".join(child if isinstance(child, str) else child[0] for child in children)
        below = [self.probability(child, with_words=with_words) for child in children if not isinstance(child, str)]
        rule = self.rules.get(label, {}).get(right, Integer(0)) if below or with_words else Integer(1)
        return prod(below, start=rule)

    def parses(self, words: Sequence[str], most: int | None = None) -> list[Tree]:
        """The sentence's trees, the likeliest first. With `most=1` each cell keeps just its best, as CKY does."""
        chart: dict[tuple[int, int, str], list[Tree]] = {}
        for first, last in spans_by_length(len(words)):
            for label, expansions in self.rules.items():
                trees: list[Tree] = [(label, words[first])] if first == last and words[first] in expansions else []
                for a, b in (right.split() for right in expansions if " " in right):
                    for split in range(first, last):
                        trees += [(label, x, y) for x in chart[first, split, a] for y in chart[split + 1, last, b]]
                chart[first, last, label] = sorted(trees, key=self.probability, reverse=True)[:most]
        return chart[0, len(words) - 1, "S"]


def spans_by_length(count: int) -> list[tuple[int, int]]:
    """The first and last word of each span, in the order in which CKY fills them.

    >>> spans_by_length(3)
    [(0, 0), (1, 1), (2, 2), (0, 1), (1, 2), (0, 2)]
    """
    return [(first, first + more) for more in range(count) for first in range(count - more)]
