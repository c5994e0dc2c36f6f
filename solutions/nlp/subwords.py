"""Byte-pair encoding, with no marker for the end of a word."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

Pair = tuple[str, str]


def segment(word: str, merges: Sequence[Pair]) -> list[str]:
    """Each merge is made in turn, from left to right."""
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
    counts: Counter[Pair] = Counter()
    for word, times in corpus.items():
        for pair in pairwise(segment(word, merges)):
            counts[pair] += times
    return counts
