"""Three merges of byte-pair encoding."""

from itertools import pairwise
from random import Random

from grader import Given, Work
from grader.solutions.nlp import pair_counts, segment

GAPS = [" ", ", ", ",", " | ", "|", " + ", "+", "-", " - ", "/", " / "]


def draw(rng: Random) -> dict[str, object]:
    syllables = [consonant + vowel for consonant in rng.sample("kmprvz", 2) for vowel in rng.sample("aou", 2)]
    *words, new = rng.sample(
        [first + second + end for first in syllables for second in syllables for end in ("", "l")], 6
    )
    return {"words": words, "counts": rng.sample(range(2, 15), 5), "new": new}


def solve(given: Given, work: Work) -> None:
    corpus = {word: int(count) for word, count in zip(given.words, given.counts, strict=True)}
    counted = dict.fromkeys(corpus, 1) if work.mistake("each_word_once") else corpus
    work.part("count", max(pair_counts(counted, []).values()))

    merges: list[tuple[str, str]] = []
    steps = []
    for name in ("first", "second", "third"):
        counts = pair_counts(counted, [] if merges and work.mistake("no_recount") else merges)
        (best, most), (_, runner_up), *_ = (each for each in counts.most_common() if each[0] not in merges)
        work.require(most > runner_up)
        token = work.part(name, "".join(best)).lower()
        pair = next(pair for pair, _ in counts.most_common() if "".join(pair) == token)
        terms = [times for word, times in corpus.items() for each in pairwise(segment(word, merges)) if each == pair]
        merges.append(pair)
        steps.append({"pair": pair, "terms": terms, "corpus": ", ".join(" ".join(segment(w, merges)) for w in corpus)})

    is_by_types = work.mistake("length_of_types")
    lengths = [len(segment(word, merges)) * (1 if is_by_types else times) for word, times in corpus.items()]
    work.part("length", sum(lengths))
    tokens = segment(given.new, merges)
    work.require(1 < len(tokens) < len(given.new))
    work.part("unseen", [gap.join(tokens) for gap in GAPS])
    work.show(corpus=corpus, steps=steps, lengths=lengths)
