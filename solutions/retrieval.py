"""Ranking documents by the cosine of their tf-idf vectors."""

import math
from itertools import pairwise
from random import Random

from grader import Given, Work
from grader.solutions.nlp import cosine, dot, length

TERMS = "apple bank cloud court engine garden market orbit piano river signal virus"


def draw(rng: Random) -> dict[str, object]:
    terms, names = sorted(rng.sample(TERMS.split(), 4)), [f"d{number}" for number in range(1, 6)]
    while True:
        holders = [rng.sample(names, count) for count in rng.sample([1, 2, 2, 3, 3, 4, 4], len(terms))]
        counts = {name: [rng.randint(1, 5) if name in held else 0 for held in holders] for name in names}
        asked = sorted(rng.sample(range(len(terms)), 2))
        matching = [name for name in names if any(counts[name][at] for at in asked)]
        rich = [name for name in matching if counts[name].count(0) < 2]
        if rich and len(matching) >= 4 and all(map(any, counts.values())):
            return {"terms": terms, "counts": counts, "query": [terms[at] for at in asked], "chosen": rng.choice(rich)}


def solve(given: Given, work: Work) -> None:
    terms, counts = given.terms, given.counts
    size = work.quantity("N", len(counts))
    holders = {term: sum(row[at] > 0 for row in counts.values()) for at, term in enumerate(terms)}
    holders = {term: work.quantity(f"df_{at}", count) for at, (term, count) in enumerate(holders.items(), 1)}
    logarithm = math.log if work.mistake("natural_log") else math.log10 if work.mistake("log_ten") else math.log2
    ratios = {term: float(size / count) for term, count in holders.items()}
    idf = work.part("idf", ratios if work.mistake("no_log") else {term: logarithm(ratios[term]) for term in terms})

    most = 1 if work.mistake("presence_only") else math.inf
    vectors = {
        name: [min(n, most) * idf[term] for n, term in zip(row, terms, strict=True)] for name, row in counts.items()
    }
    weights = work.part("weights", dict(zip(terms, vectors[given.chosen], strict=True)))
    vectors[given.chosen] = list(weights.values())

    is_plain = work.mistake("plain_query")
    query = [(1.0 if is_plain else idf[term]) if term in given.query else 0.0 for term in terms]
    similarity = dot if work.mistake("not_normalised") else cosine
    scores = {name: similarity(query, vector) for name, vector in vectors.items()}
    working = [dot(query, vectors[given.chosen]), length(query), length(vectors[given.chosen])]
    work.quantity("working", working)
    work.require(not 0.8 < working[1] * working[2] < 1.25)  # or the dot product would pass for the cosine
    scores[given.chosen] = work.part("cosine", scores[given.chosen])

    work.require(all(b - a > 0.03 for a, b in pairwise(sorted(scores.values()))))  # rounding cannot change the order
    work.part("ranking", scores)
    table = {"document": terms, **counts}
    work.attach("counts.csv", "".join(f"{name},{','.join(map(str, row))}\n" for name, row in table.items()))
    work.show(N=size, holders=holders, query_vector=query, working=working, scores=scores)
