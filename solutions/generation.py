"""Generating text with an unsmoothed bigram model."""

from functools import lru_cache
from math import prod
from random import Random

from sympy import Expr, Integer, Rational

from grader import Given, Work
from grader.solutions.nlp import END, START, Bigrams, draw_corpus, mle

Table = dict[str, dict[str, Expr]]

_trained = lru_cache(Bigrams)  # solve runs once for every mistake, on the same data


def draw(rng: Random) -> dict[str, object]:
    while True:
        model = Bigrams(corpus := draw_corpus(rng))
        table = {previous: model.after(previous) for previous in model.following}
        words = [word for word in model.words if END in table[word] and len(table[word]) > 1]
        end_first = {previous: dict(sorted(row.items())) for previous, row in table.items()}
        for _ in range(10 if words and any(len(row) == 1 for row in table.values()) else 0):
            draws = [Rational(rng.randrange(1, 100), 100) for _ in range(6)]
            steps = sample(table, draws)
            if len(steps) >= 4 and steps[-1][2] == END:
                draws = draws[: len(steps)]
                slips = (sample(end_first, draws), sample(table, draws, skip_certain=True))
                if len({tuple(step[2] for step in path) for path in (steps, *slips)}) == 3:
                    return {"corpus": corpus, "word": rng.choice(words), "draws": draws}


def sample(table: Table, draws: list[Expr], skip_certain: bool = False) -> list[tuple[str, Expr, str]]:
    """Each step as (previous word, draw, word), until the end marker or the last draw."""
    steps: list[tuple[str, Expr, str]] = []
    previous, left = START, list(draws)
    while previous != END and left and len(steps) < 20:
        number = left[0] if skip_certain and len(table[previous]) == 1 else left.pop(0)
        reached = Integer(0)
        for word, probability in table[previous].items():
            reached += probability
            if number.numerator * reached.denominator < reached.numerator * number.denominator:  # sympy's < is slow
                steps.append((previous, number, word))
                break
        previous = word
    return steps


def solve(given: Given, work: Work) -> None:
    model = _trained(given.corpus)
    table = {previous: model.after(previous) for previous in model.following}
    following = model.following[given.word]
    work.quantity("tokens", model.tokens)
    total = work.quantity("occurrences", model.unigrams[given.word])
    row = {word: following[word] / total for word in table[given.word]}
    if work.mistake("end_left_out"):
        row = mle({word: count for word, count in following.items() if word != END})
    if work.mistake("all_bigrams"):
        row = {word: Rational(following[word], model.tokens - len(given.corpus)) for word in row}
    if work.mistake("equal_shares"):
        row = mle(dict.fromkeys(row, 1))
    row = work.part("next_word", row, options=[*model.words, END, START])
    table[given.word] = {word: row[word] for word in model.vocabulary[1:] if row.get(word)}

    def can_generate(sentence: tuple[str, ...]) -> object:
        unseen = [pair for pair in model.pairs(" ".join(sentence)) if not model.count(*pair)]
        return not unseen or work.unmet("unseen", first=unseen[0][0], second=unseen[0][1])

    distinct = list(dict.fromkeys(given.corpus))
    shortest = [w for w in model.words if model.count(START, w) and model.count(w, END)]
    work.part("sentences", [*shortest[:1], *distinct, *distinct][:4], check=can_generate, options=model.words)

    ordered = table
    if work.mistake("end_first"):
        ordered = {previous: dict(sorted(options.items())) for previous, options in table.items()}
    steps = sample(ordered, given.draws, skip_certain=work.mistake("draw_skipped"))
    if work.mistake("likeliest_word"):
        steps = sample({word: {max(row, key=row.__getitem__): Integer(1)} for word, row in table.items()}, given.draws)
    work.require(all((number * model.unigrams[previous]).denominator > 1 for previous, number, _ in steps))
    work.part("sampled", [word for _, _, word in steps], options=model.words)

    cut = -1 if work.mistake("unfinished") else None
    factors = {s: [table[a].get(b, Integer(0)) for a, b in model.pairs(s)[:cut]] for s in distinct}
    chances = {sentence: prod(factors[sentence]) for sentence in distinct}
    work.quantity("chances", list(chances.values()))
    counted = given.corpus if work.mistake("repeat_counted") else distinct
    seen = 1 if work.mistake("nothing_new") else sum(chances[sentence] for sentence in counted)
    seen = work.quantity("in_corpus", seen)
    work.require(seen < 1 and seen.denominator < 1000)
    work.part("p_novel", seen if work.mistake("not_novel") else 1 - seen)

    markers = 2 if work.mistake("both_markers") else 1 if work.mistake("one_marker") else 0
    lengths = [len(line.split()) + markers for line in (distinct if work.mistake("repeat_dropped") else given.corpus)]
    mean = work.quantity("words", sum(lengths)) / work.quantity("lines", len(lengths))
    work.part("mean_length", mean)
    variance = Rational(sum(length**2 for length in lengths), len(lengths)) - mean**2
    work.show(
        model=model, table=table, steps=steps, factors=factors, chances=chances, lengths=lengths, variance=variance
    )
