"""Byte-pair encoding, with no marker for the end of a word."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

Pair = tuple[str, str]


def segment(word: str, merges: Sequence[Pair]) -> list[str]:
    """Each merge is made in turn, from left to right.

    >>> segment("lower", [("l", "o"), ("lo", "w")])
    ['low', 'e', 'r']
    """
    tokens = list(word)
    for pair in merges:
        merged: list[str] = []
        for token in tokens:
            if merged and (merged[-1], token) == pair:
                merged[-1] += token
            else:
                merged.append(token)
        tokens = merged
    return tokens


def pair_counts(corpus: Mapping[str, int], merges: Sequence[Pair]) -> Counter[Pair]:
    """How often each two tokens stand together after these merges. `corpus` gives each word's count.

    >>> pair_counts({"low": 5, "lower": 2}, [("l", "o")])["lo", "w"]
    7
    """
    counts: Counter[Pair] = Counter()
    for word, times in corpus.items():
        for pair in pairwise(segment(word, merges)):
            counts[pair] += times
    return counts
