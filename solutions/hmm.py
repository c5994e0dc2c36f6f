"""Viterbi's algorithm and the forward algorithm."""

from random import Random

from sympy import Integer, Rational

from grader import Given, Work
from grader.solutions.nlp import Hmm

TAGS = ("N", "V")
WORDS = "bears dance ducks fish flies hopes plan rock saw stop time watch"


def draw(rng: Random) -> dict[str, object]:
    def split() -> dict[str, object]:
        share = Rational(rng.choice([2, 3, 4, 6, 7, 8]), 10)
        return {"N": share, "V": 1 - share}

    def emitted() -> dict[str, object]:
        tenths = rng.choice([[1, 2, 3, 4], [1, 1, 3, 5], [1, 2, 2, 5], [1, 1, 4, 4], [2, 2, 3, 3]])
        return {word: Rational(tenth, 10) for word, tenth in zip(words, rng.sample(tenths, 4), strict=True)}

    words = rng.sample(WORDS.split(), 4)
    return {
        "words": words,
        "start": split(),
        "transitions": {tag: split() for tag in TAGS},
        "emissions": {tag: emitted() for tag in TAGS},
    }


def solve(given: Given, work: Work) -> None:
    words, last = given.words, len(given.words) - 1
    start = {tag: work.quantity(f"start_{tag}", given.start[tag]) for tag in TAGS}
    if work.mistake("no_start"):
        start = dict.fromkeys(TAGS, Integer(1))
    transitions = given.transitions
    if work.mistake("arrows_reversed"):
        transitions = {a: {b: given.transitions[b][a] for b in TAGS} for a in TAGS}
    model = Hmm(start, transitions, given.emissions)

    viterbi = work.grid("viterbi", rows=TAGS, columns=words)
    work.part("viterbi", model.fill(viterbi, words, sum if work.mistake("sum_for_max") else max))

    path = model.best_path(viterbi, len(words))
    choices = [[viterbi[tag, last] for tag in TAGS]]
    choices += [list(model.ways_into(viterbi, path[time], time).values()) for time in range(1, len(words))]
    work.require(all(max(pair) > min(pair) * Rational(9, 8) for pair in choices))  # rounding cannot change the path
    if work.mistake("greedy"):
        path = [max(TAGS, key=lambda tag: viterbi[tag, time]) for time in range(len(words))]
    work.part("path", path)

    forward = work.grid("forward", rows=TAGS, columns=words)
    work.part("forward", model.fill(forward, words, max if work.mistake("max_for_sum") else sum))
    ends = work.quantity("ends", [forward[tag, last] for tag in TAGS])
    total = work.part("total", max(ends) if work.mistake("best_end") else sum(ends))

    best = work.quantity("best", max(viterbi[tag, last] for tag in TAGS))
    work.part("share", best if work.mistake("not_conditioned") else best / total)
    work.show(tags=TAGS, best=best, ends=ends, cells=[(TAGS.index(tag), at) for at, tag in enumerate(path)])
