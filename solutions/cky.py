"""CKY parsing with a probabilistic grammar."""

from functools import lru_cache
from random import Random
from typing import Any

from sympy import Rational

from grader import Given, Work
from grader.solutions.nlp import Pcfg, spans_by_length

WORDS = "bears cooks ducks fish flies guards hunts nets people plants rocks tanks traps"
PREPOSITIONS = "near with without beside"


def draw(rng: Random) -> dict[str, object]:
    def shared(rights: list[str]) -> dict[str, object]:
        cuts = [0, *sorted(rng.sample(range(1, 10), len(rights) - 1)), 10]
        return {right: Rational(cuts[at + 1] - cuts[at], 10) for at, right in enumerate(rights)}

    while True:
        words, preposition = rng.sample(WORDS.split(), 4), rng.choice(PREPOSITIONS.split())
        verbs = rng.sample(words, rng.randint(1, 3))
        nouns = [word for word in words if word not in verbs or rng.random() < 0.7]
        words.insert(rng.randint(1, 3), preposition)
        rules: dict[str, Any] = {
            "S": shared(["NP VP"]),
            "VP": shared(["V NP", *rng.sample(["VP PP", "V PP"], rng.randint(1, 2))]),
            "NP": shared([*rng.sample(["NP NP", "NP PP"], rng.randint(1, 2)), *sorted(nouns)]),
            "PP": shared(["P NP"]),
            "V": shared(sorted(verbs)),
            "P": shared([preposition]),
        }
        if 2 <= len(Pcfg(rules).parses(words)) <= 3:
            return {"words": words, "rules": rules}


@lru_cache  # solve runs once for every mistake, on the same data
def _parses(given: Given) -> list[Any]:
    return Pcfg(given.rules).parses(given.words)


def solve(given: Given, work: Work) -> None:
    grammar, words = Pcfg(given.rules), given.words
    chart = work.grid("chart", rows=words, columns=words)
    one_label, one_split = work.mistake("one_label"), work.mistake("one_split")
    for first, last in spans_by_length(len(words)):
        if first == last:
            chart[first, last] = set(sorted(grammar.labels_over(words[first]))[: 1 if one_label else None])
        else:
            chart[first, last] = grammar.joined(chart, first, last, [first] if one_split else range(first, last))
    work.part("chart", chart, options=given.rules)

    parses = _parses(given)
    tree = work.part("tree", parses[1 if work.mistake("runner_up") else 0], options=given.rules)
    with_words = not work.mistake("words_left_out")
    chances = work.quantity("chances", [grammar.probability(parse, with_words=with_words) for parse in parses])
    work.require(chances[0] > chances[1] * Rational(9, 8))
    probability = work.part("probability", grammar.probability(tree, with_words=with_words))

    others = [chance for parse, chance in zip(parses, chances, strict=True) if parse != tree]
    others_sum = work.quantity("others", sum(others))
    own = probability if probability < 20 * chances[0] else chances[0]  # a wild guess would drown the other trees
    work.part("total", own if work.mistake("best_only") else own + others_sum)
    work.show(parses=list(map(_brackets, parses)), chances=chances, factors=_factors(grammar, parses[0]))


def _brackets(tree: Any) -> str:
    return tree if isinstance(tree, str) else f"({' '.join(map(_brackets, tree))})"


def _factors(grammar: Pcfg, tree: Any) -> list[Any]:
    label, *children = tree
    if isinstance(children[0], str):
        return [grammar.rules[label][children[0]]]
    rule = grammar.rules[label][" ".join(child[0] for child in children)]
    return [rule, *(factor for child in children for factor in _factors(grammar, child))]
