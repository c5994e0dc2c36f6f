"""BLEU for one sentence, over unigrams and bigrams."""

from random import Random

from grader import Given, Work
from grader.solutions.nlp import bleu, brevity_penalty, ngram_matches

ADJECTIVES = ["old", "young", "tired", "small", "quiet", "brown"]
NOUNS = ["dog", "cat", "farmer", "child", "horse", "bird", "driver"]
VERBS, PLACES = ["saw", "followed", "heard", "found"], ["river", "house", "road", "bridge", "field"]


def draw(rng: Random) -> dict[str, object]:
    adjectives, nouns = rng.sample(ADJECTIVES, 3), rng.sample(NOUNS, 3)
    reference = ["the", adjectives[0], nouns[0], rng.choice(VERBS), "a", adjectives[1], nouns[1], "near", "the"]
    reference += [rng.choice(PLACES), *rng.choice([[], ["today"], ["last", "night"], ["early", "this", "morning"]])]
    candidate = ["the" if word == "a" else word for word in reference]
    for _ in range(rng.randint(1, 4)):
        candidate.remove(rng.choice([word for word in candidate if word != "the"]))
    for word in rng.sample([adjectives[2], nouns[2]], rng.randint(0, 2)):
        candidate[rng.choice([at for at, each in enumerate(candidate) if each != "the"])] = word
    return {"candidate": candidate, "reference": reference}


def solve(given: Given, work: Work) -> None:
    length = work.quantity("length", len(given.candidate))
    wanted = work.quantity("reference_length", len(given.reference))
    is_clipped, divisor = not work.mistake("unclipped"), wanted if work.mistake("recall") else length

    words = work.quantity("unigram_matches", ngram_matches(given.candidate, given.reference, 1, clipped=is_clipped))
    unigrams = work.part("unigrams", words / divisor)
    pairs = work.quantity("bigram_matches", ngram_matches(given.candidate, given.reference, 2, clipped=is_clipped))
    work.require(pairs > 1)
    bigrams = work.part("bigrams", pairs / (divisor if work.mistake("bigram_for_each_word") else divisor - 1))

    penalty = length / wanted if work.mistake("ratio_as_penalty") else brevity_penalty(length, wanted)
    penalty = work.part("penalty", penalty)
    penalty = 1 if work.mistake("no_penalty") else penalty
    is_arithmetic = work.mistake("arithmetic_mean")
    work.part("score", penalty * (unigrams + bigrams) / 2 if is_arithmetic else bleu([unigrams, bigrams], penalty))
    work.show(length=length, matches=[words, pairs])
