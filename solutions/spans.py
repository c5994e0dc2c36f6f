"""Precision, recall and F1 over named-entity spans."""

from collections.abc import Iterable
from random import Random

from sympy import Expr, Rational, sqrt

from grader import Given, Work
from grader.solutions.nlp import Overlap, f1

Span = tuple[int, int]

ENTITIES = {
    "PERSON": [
        *["Ada Lovelace", "Alan Turing", "Marie Curie", "Grace Hopper", "Charles Darwin", "Mary Shelley", "Voltaire"],
        *["Arthur Conan Doyle", "Alexander Graham Bell", "Leonardo da Vinci", "Louisa May Alcott", "Rembrandt"],
    ],
    "PLACE": [
        *["London", "Vienna", "Lisbon", "Cairo", "Kyoto", "Glasgow", "Geneva", "Dublin", "Naples", "Oslo"],
        *["New York", "Cape Town", "Buenos Aires", "Hong Kong", "Rio de Janeiro", "San Francisco"],
    ],
    "BODY": ["Royal Society", "British Museum", "Louvre", "Sorbonne", "Vatican", "Royal Albert Hall"],
}
OPENINGS = ["", "Later", "That winter", "In the spring", "Some say"]
CLAUSES = [
    "PERSON travelled from PLACE to PLACE",
    "PERSON wrote to PERSON from PLACE",
    "PERSON visited PLACE and PLACE",
    "PERSON met PERSON at the BODY",
    "PERSON left the BODY for PLACE",
    "PERSON stayed in PLACE",
    "PERSON told the BODY about PLACE and PLACE",
    "PERSON and PERSON sailed from PLACE to PLACE",
    "PERSON dreamt of PLACE",
]


def draw(rng: Random) -> dict[str, object]:
    tokens: list[str] = []
    gold: list[Span] = []
    while not (5 <= len(gold) <= 8 and len(tokens) <= 22):
        tokens, gold = _sentence(rng)
    long = [span for span in gold if span[1] > span[0]] or gold
    clipped = rng.sample(long, min(len(long), rng.choice([1, 1, 2])))
    rest = [span for span in gold if span not in clipped]
    outside = sorted(set(range(len(tokens))) - _tokens(gold))
    predicted = [
        *rng.sample(rest, rng.randint(2, len(rest))),
        *(rng.choice([(start + 1, end), (start, end - 1)]) for start, end in clipped if end > start),
        *((at, at) for at in rng.sample(outside, rng.choice([0, 0, 1, 2]))),
    ]
    low = rng.choice([bound for bound in (20, 25, 30) if bound * len(gold) > 100])
    high = rng.choice([70, 75, 80, 90])
    return {
        "tokens": tokens,
        "gold": gold,
        "predicted": sorted(predicted),
        "high": Rational(high, 100),
        "low": Rational(low, 100),
    }


def _sentence(rng: Random) -> tuple[list[str], list[Span]]:
    unused = {kind: rng.sample(names, len(names)) for kind, names in ENTITIES.items()}
    tokens = rng.choice(OPENINGS).split()
    gold = []
    for slot in f" {rng.choice(['and', 'while', 'but', 'before'])} ".join(rng.sample(CLAUSES, 2)).split():
        words = unused[slot].pop().split() if slot in unused else [slot]
        if slot in unused:
            gold.append((len(tokens), len(tokens) + len(words) - 1))
        tokens += words
    return tokens, gold


def _tokens(spans: Iterable[Span]) -> set[int]:
    return {at for start, end in spans for at in range(start, end + 1)}


def solve(given: Given, work: Work) -> None:
    gold, predicted = set(given.gold), set(given.predicted)
    inside = _tokens(gold)
    near = {span for span in predicted - gold if _tokens([span]) & inside}
    counts = Overlap.of(gold, predicted)
    work.require(near and counts.fp != counts.fn and {(start, end + 1) for start, end in near} - gold)
    tp = work.quantity("hits", counts.tp + (len(near) if work.mistake("partial_counted") else 0))
    counts = Overlap(tp, work.quantity("predicted", len(predicted)) - tp, work.quantity("gold", len(gold)) - tp)
    p, r = (counts.recall, counts.precision) if work.mistake("swapped") else (counts.precision, counts.recall)
    p, r = work.part("precision", p), work.part("recall", r)

    def mean(a: Expr, b: Expr) -> Expr:
        if work.mistake("arithmetic_mean"):
            return (a + b) / 2
        if work.mistake("geometric_mean"):
            return sqrt(a * b)
        return f1(a, b) / 2 if work.mistake("no_factor_two") else f1(a, b)

    work.quantity("f1_terms", [p * r, 2 * p * r, p + r])
    work.part("f1", mean(p, r))

    shift = (1, 1) if work.mistake("one_based") else (0, 1) if work.mistake("end_exclusive") else (0, 0)

    def written(spans: Iterable[Span], sign: int = 1) -> set[Span]:
        return {(start + sign * shift[0], end + sign * shift[1]) for start, end in spans}

    def is_lopsided(spans: set[Span]) -> object:
        own = Overlap.of(gold, written(spans, -1))
        if not all(0 <= start <= end < len(given.tokens) for start, end in written(spans, -1)):
            return work.unmet("outside")
        if own.precision <= given.high:
            return work.unmet("precision", own=own)
        return own.recall < given.low or work.unmet("recall", own=own)

    example = written([given.gold[len(given.tokens) % len(gold)]])
    own = Overlap.of(gold, written(work.part("lopsided", example, check=is_lopsided), -1))
    work.quantity("own_terms", [own.recall, 2 * own.recall, 1 + own.recall])
    work.part("lopsided_f1", mean(own.precision, own.recall))

    clipped = {span for span in gold if _tokens([span]) & _tokens(near)}
    misses = predicted - gold if work.mistake("all_wrong_listed") else near
    work.part("near_miss", clipped if work.mistake("gold_listed") else written(misses))

    covered = _tokens(predicted)
    shared = work.quantity("token_hits", len(inside & covered))
    sizes = work.quantity("predicted_tokens", len(covered)), work.quantity("gold_tokens", len(inside))
    by_token = Overlap(shared, sizes[0] - shared, sizes[1] - shared)
    rates = work.quantity("token_precision", by_token.precision), work.quantity("token_recall", by_token.recall)
    work.part("token_f1", mean(p, r) if work.mistake("spans_for_tokens") else mean(*rates))
    work.show(counts=counts, hits=gold & predicted, own=own, clipped=clipped, by_token=by_token)
