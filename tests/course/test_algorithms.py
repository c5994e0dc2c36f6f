"""The `algorithms` assignment: its library against brute force, and its keys against other libraries."""

import json
import math
from collections import Counter
from itertools import pairwise, product

import nltk
import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.probability import DictionaryConditionalProbDist, DictionaryProbDist
from scipy import special, stats
from sklearn import linear_model, metrics
from sklearn.feature_extraction.text import TfidfTransformer
from support import DATA, load, marked, variant
from sympy import Rational

from grader.authoring.checks import CHECKS, Sample
from grader.solutions import nlp

NUMBERS = range(1, 7)
shares = st.integers(1, 9).map(lambda tenths: Rational(tenths, 10))


def table(labels, cells):
    return st.fixed_dictionaries(dict.fromkeys(labels, cells))


models = st.builds(nlp.Hmm, table("XYZ", shares), table("XYZ", table("XYZ", shares)), table("XYZ", table("ab", shares)))
words = st.text("abc", max_size=5)


def joint(model, path, sentence):
    steps = (model.transitions[a][b] for a, b in pairwise(path))
    return model.start[path[0]] * math.prod(steps) * math.prod(map(lambda s, w: model.emissions[s][w], path, sentence))


@settings(max_examples=25)
@given(models, st.text("ab", min_size=1, max_size=4))
def test_viterbi_is_the_best_path_and_forward_the_sum_of_all(model, sentence):
    every = [joint(model, path, sentence) for path in product("XYZ", repeat=len(sentence))]
    viterbi, forward = (model.fill({}, sentence, combine) for combine in (max, sum))
    last = len(sentence) - 1
    assert max(viterbi[state, last] for state in "XYZ") == max(every)
    assert joint(model, model.best_path(viterbi, len(sentence)), sentence) == max(every)
    assert sum(forward[state, last] for state in "XYZ") == sum(every)


def every_tree(sentence):
    if len(sentence) == 1:
        return [(label, sentence) for label in "SA"]
    splits = (product(every_tree(sentence[:at]), every_tree(sentence[at:])) for at in range(1, len(sentence)))
    return [(label, *pair) for pairs in splits for pair in pairs for label in "SA"]


@settings(max_examples=10)
@given(table("SA", table(["S A", "A S", "A A", "a", "b"], shares)), st.text("ab", min_size=1, max_size=4))
def test_cky_finds_the_best_parse(rules, sentence):
    grammar = nlp.Pcfg(rules)
    (best,) = grammar.parses(sentence, most=1)
    chances = [grammar.probability(tree) for tree in every_tree(sentence) if tree[0] == "S"]
    assert grammar.probability(best) == max(chances)
    assert sum(map(grammar.probability, grammar.parses(sentence))) == sum(chances)


@given(words, words, words, st.sampled_from([1, 2]))
def test_edit_distance_is_a_metric(a, b, c, cost):
    def distance(x, y):
        return nlp.Editing(x, y, cost).distance()

    assert (distance(a, b) == 0) == (a == b)
    assert distance(a, b) == distance(b, a) <= distance(a, c) + distance(c, b)
    editing = nlp.Editing(a, b, cost)
    assert editing.cost(editing.alignment()[0]) == nltk.edit_distance(a, b, substitution_cost=cost)


@settings(max_examples=15)
@given(
    st.lists(shares, min_size=3, max_size=3), st.lists(st.integers(-3, 3), min_size=2, max_size=2), st.integers(0, 1)
)
def test_the_gradient_is_sympys(values, features, label):
    symbols = sympy.symbols("w1 w2 b")
    at = dict(zip(symbols, values, strict=True))
    probability = nlp.sigmoid(nlp.dot(symbols, [*features, 1]))
    derived = [nlp.log_loss(probability, label).diff(symbol).subs(at) for symbol in symbols]
    ours = nlp.gradient(probability.subs(at), label, features)
    assert all(abs(sympy.N(a - b, 40)) < 1e-30 for a, b in zip(ours, derived, strict=True))


def drawn(exercise, number):
    question = variant(exercise, number).questions[exercise]
    return question.given, lambda name: question.form(name).release(question.key(name).value)


def floats(value):
    return np.array(list(value.values()) if isinstance(value, dict) else value, dtype=float)


@pytest.mark.parametrize("number", NUMBERS)
def test_the_tagger_agrees_with_nltk(number):
    data, key = drawn("hmm", number)

    def distribution(row):
        return DictionaryProbDist({name: float(share) for name, share in row.items()})

    def conditional(rows):
        return DictionaryConditionalProbDist({name: distribution(row) for name, row in rows.items()})

    tagger = nltk.HiddenMarkovModelTagger(
        list(data.words),
        ["N", "V"],
        conditional(data.transitions),
        conditional(data.emissions),
        distribution(data.start),
    )
    untagged, path = [(word, None) for word in data.words], tagger.best_path(list(data.words))
    assert list(key("path")) == path
    assert float(key("total")) == pytest.approx(total := tagger.probability(untagged))
    assert floats(key("forward")) == pytest.approx(2 ** tagger._forward_probability(untagged).T)
    best = tagger.probability(list(zip(data.words, path, strict=True)))
    assert (floats(key("viterbi"))[:, -1].max(), float(key("share"))) == pytest.approx((best, best / total))


@pytest.mark.parametrize("number", NUMBERS)
def test_every_cell_of_the_edit_table_agrees_with_nltk(number):
    data, key = drawn("edit_distance", number)
    starts = [[word[:end] for end in range(len(word) + 1)] for word in (data.source, data.target)]
    assert key("table") == [[nltk.edit_distance(a, b, data.cost) for b in starts[1]] for a in starts[0]]


@pytest.mark.parametrize("number", NUMBERS)
def test_the_parser_agrees_with_nltk(number):
    data, key = drawn("cky", number)
    grammar = nltk.PCFG.fromstring(
        [
            f"{label} -> {right if ' ' in right else repr(right)} [{float(chance)}]"
            for label, expansions in data.rules.items()
            for right, chance in expansions.items()
        ]
    )
    (best,) = nltk.ViterbiParser(grammar).parse(data.words)
    form = variant("cky", number).questions["cky"].form("tree")
    assert form.release(form.adopt(best)) == form.release(form.read(repr(best)).value) == key("tree")
    assert float(key("probability")) == pytest.approx(best.prob())
    every = nltk.InsideChartParser(grammar).parse(data.words)
    assert float(key("total")) == pytest.approx(sum(tree.prob() for tree in every))
    edges = nltk.BottomUpChartParser(grammar).chart_parse(data.words).select(is_complete=True)
    found = {(e.start(), e.end() - 1, str(e.lhs())) for e in edges if not isinstance(e.lhs(), str)}
    assert found == {
        (r, c, label) for r, row in enumerate(key("chart")) for c, cell in enumerate(row) for label in cell or ()
    }


@pytest.mark.parametrize("number", NUMBERS)
def test_the_ranking_agrees_with_scikit_learn(number):
    data, key = drawn("retrieval", number)
    names, counts = list(data.counts), floats(data.counts)
    idf = (TfidfTransformer(smooth_idf=False).fit(counts).idf_ - 1) / math.log(2)  # it adds 1, and takes ln
    scores = metrics.pairwise.cosine_similarity([idf * np.isin(data.terms, data.query)], counts * idf)[0]
    assert floats(key("idf")) == pytest.approx(idf)
    assert floats(key("weights")) == pytest.approx(counts[names.index(data.chosen)] * idf)
    assert float(key("cosine")) == pytest.approx(scores[names.index(data.chosen)])
    assert key("ranking") == [names[at] for at in np.argsort(-scores)]


@pytest.mark.parametrize("number", NUMBERS)
def test_the_gradient_step_agrees_with_scikit_learn(number):
    data, key = drawn("logistic", number)
    x, weights = floats(data.features), floats(data.weights)
    probability = special.expit(x @ weights + float(data.bias))
    assert float(key("probability")) == pytest.approx(probability)
    assert float(key("loss")) == pytest.approx(metrics.log_loss([data.label], [probability], labels=[0, 1]))
    model = linear_model.SGDClassifier("log_loss", penalty=None, learning_rate="constant", eta0=float(data.rate))
    model.coef_, model.intercept_ = np.array([weights]), np.array([float(data.bias)])
    model.partial_fit([x], [data.label], classes=[0, 1])
    assert floats(key("updated")) == pytest.approx([*model.coef_[0], *model.intercept_])


@pytest.mark.parametrize("number", NUMBERS)
def test_the_interval_agrees_with_scipy(number):
    data, key = drawn("confidence", number)
    error = stats.sem([1] * data.right + [0] * (data.items - data.right), ddof=0)
    assert float(key("error")) == pytest.approx(error)
    expected = stats.norm.interval(data.level / 100, data.right / data.items, error)
    assert floats(key("interval")) == pytest.approx(expected, abs=1e-4)
    assert ("baseline_out" in key("meaning")) == (expected[0] > data.baseline)


@settings(max_examples=3)
@given(number=st.integers(0, 10**9))
@pytest.mark.parametrize("exercise", list(load("algorithms").exercises))
def test_any_variant_passes_every_check(exercise, number):
    sample = Sample.of(variant(exercise, number))
    assert [fault for check in CHECKS for fault in check(sample)] == []


def test_answers_written_without_sight_of_the_reader():
    """None gets a wrong mark, and few that are right go to a person."""
    cases = list(map(json.loads, (DATA / "structures.jsonl").read_text("utf-8").splitlines()))
    outcomes = Counter()
    for case in cases:
        exercise, name = case["part"].split(".")
        part = marked(exercise, case["variant"], **{name: case["answer"]})[name]
        is_marked = part.status not in ("unreadable", "pending")
        outcomes[
            case["deserves"], "person" if not is_marked else "full" if part.score == part.max_score else "less"
        ] += 1
    assert (outcomes["full", "less"], outcomes["less", "full"]) == (0, 0)
    assert outcomes["full", "person"] <= 14
