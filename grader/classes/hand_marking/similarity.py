"""An order for answers in which like ones stand together. It saves a marker's time, and never gives a mark."""

import heapq
import math
from collections import Counter
from collections.abc import Sequence

_N = 4
_FEATURES = 40  # of each text, the weightiest
_NEIGHBOURS = 40  # of each feature: with this cap, the work grows in step with the number of texts


def chain(texts: Sequence[str]) -> list[int]:
    """The indices of `texts`, each followed by the most similar that is left, by character n-gram TF-IDF."""
    grams = [_grams(text) for text in texts]
    spread = Counter(gram for counts in grams for gram in counts)
    rarity = {gram: 1 + math.log(len(texts) / count) for gram, count in spread.items()}
    vectors = []
    holders: dict[str, dict[int, float]] = {}
    for at, counts in enumerate(grams):
        weights = {gram: count * rarity[gram] for gram, count in counts.items()}
        length = math.hypot(*weights.values())
        shared = heapq.nlargest(_FEATURES, (gram for gram in weights if spread[gram] > 1), key=weights.__getitem__)
        vectors.append({gram: weights[gram] / length for gram in shared})
        for gram, weight in vectors[-1].items():
            holders.setdefault(gram, {})[at] = weight
    left, order, at = dict.fromkeys(range(len(texts))), [], 0
    while left:
        order.append(at)
        del left[at]
        scores: dict[int, float] = {}
        for gram, weight in vectors[at].items():
            del holders[gram][at]
            for (other, theirs), _ in zip(holders[gram].items(), range(_NEIGHBOURS), strict=False):
                scores[other] = scores.get(other, 0) + weight * theirs
        at = max(scores, key=scores.__getitem__) if scores else next(iter(left), 0)
    return order


def _grams(text: str) -> Counter[str]:
    plain = f" {' '.join(text[:2000].casefold().split())} "
    return Counter(plain[at : at + _N] for at in range(max(1, len(plain) - _N + 1)))
