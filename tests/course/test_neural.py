"""The keys of `neural` against other libraries, and the identities that its arithmetic must keep."""

import json

import autograd
import autograd.numpy as anp
import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.translate import bleu_score
from scipy import special
from support import load, marked, variant
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from grader.authoring.checks import CHECKS, Sample
from grader.solutions import nlp

some_variants = pytest.mark.parametrize("number", ["1", "2", "3", "4", "5", "6"])
SCORES = st.lists(st.fractions(-9, 9, max_denominator=10).map(sympy.Rational), min_size=2, max_size=4)


def solved(exercise, number):
    question = variant(exercise, number).questions[exercise]
    return question.given, {name: entry.value for name, entry in question.solved.entries.items()}


def close(ours, theirs):
    return np.allclose(np.array(ours, dtype=float), theirs, rtol=1e-9)


@pytest.mark.parametrize("exercise", list(load("neural").exercises))
def test_each_exercise_passes_its_checks(exercise):
    assert [fault for check in CHECKS for fault in check(Sample.of(variant(exercise, "7")))] == []


@some_variants
def test_the_merges_are_those_of_tokenizers(number):
    given, keys = solved("bpe", number)
    text = " ".join(word for word, count in zip(given.words, given.counts, strict=True) for _ in range(count))
    letters = sorted(set(text + given.new) - {" "})
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    trainer = trainers.BpeTrainer(vocab_size=len(letters) + 3, initial_alphabet=letters, show_progress=False)
    tokenizer.train_from_iterator([text], trainer)
    merges = ["".join(pair) for pair in json.loads(tokenizer.to_str())["model"]["merges"]]
    assert [keys["first"], keys["second"], keys["third"]] == merges
    assert (keys["count"], keys["length"]) == (text.count(merges[0]), len(tokenizer.encode(text).tokens))
    assert keys["unseen"][0].split() == tokenizer.encode(given.new).tokens


@some_variants
def test_bleu_is_nltks(number):
    given, keys = solved("bleu", number)
    theirs = [float(bleu_score.modified_precision([given.reference], given.candidate, n)) for n in (1, 2)]
    theirs.append(bleu_score.brevity_penalty(len(given.reference), len(given.candidate)))
    theirs.append(bleu_score.sentence_bleu([given.reference], given.candidate, (0.5, 0.5)))
    assert close(list(keys.values()), theirs)


@some_variants
def test_softmax_is_scipys_and_its_gradients_are_autograds(number):
    given, keys = solved("softmax", number)
    scores, rng = np.array(given.scores, dtype=float), np.random.default_rng(0)

    def loss(z):
        return anp.log(anp.sum(anp.exp(z))) - z[given.label]

    assert close(keys["probabilities"], special.softmax(scores))
    assert close([keys["loss"], *keys["by_scores"]], [loss(scores), *autograd.grad(loss)(scores)])
    weights, hidden = rng.normal(size=(3, 4)), rng.normal(size=(4, 1))
    error = special.softmax(weights @ hidden / given.temperature) - np.eye(3)[:, [given.label]]
    by_weights, by_hidden = autograd.grad(lambda u, h: loss((u @ h)[:, 0] / given.temperature), (0, 1))(weights, hidden)
    assert close(weights.T @ error / given.temperature, by_hidden)
    assert close(error @ hidden.T / given.temperature, by_weights)
    typed = {
        "by_hidden": f"U.T @ (yhat - y) / {given.temperature}",
        "by_weights": f"(yhat - y) @ h.T / {given.temperature}",
    }
    assert {marked("softmax", number, **typed)[part].status for part in typed} == {"correct"}


@some_variants
def test_attention_is_numpys(number):
    given, keys = solved("attention", number)
    query, words, values = (np.array(each, dtype=float) for each in (given.query, given.keys, given.values))
    scores = words @ query / np.sqrt(4)
    assert close(keys["scores"], scores) and close(keys["weights"], special.softmax(scores))
    assert close(keys["output"], special.softmax(scores) @ values)


@some_variants
def test_backpropagation_is_autograds(number):
    given, keys = solved("backprop", number)
    w, b, v, x, y, weight = (float(each) for each in (given.w, given.b, given.v, given.x, given.y, given.weight))
    by_w, by_v = autograd.grad(lambda w, v: weight * (v * anp.tanh(w * x + b) - y) ** 2, (0, 1))(w, v)
    assert close([keys["hidden"], keys["by_v"], keys["by_w"]], [np.tanh(w * x + b), by_v, by_w])
    z = sympy.Symbol("z")
    assert (keys["slope"] - sympy.tanh(given.gain * z).diff(z)).expand() == 0
    symbols = sympy.symbols("w b v x y")
    hidden = sympy.tanh(symbols[0] * symbols[3] + symbols[1])
    loss = given.weight * (symbols[2] * hidden - symbols[4]) ** 2
    assert (keys["chain"].subs("h", hidden) - loss.diff(symbols[0])).expand() == 0


@settings(max_examples=15)
@given(SCORES, st.integers(-9, 9))
def test_softmax_ignores_a_shift_and_adds_up_to_one(scores, shift):
    shifted = nlp.softmax([score + shift for score in scores])
    assert close([*shifted, sum(shifted)], [*map(float, nlp.softmax(scores)), 1])


@settings(max_examples=15)
@given(SCORES, st.integers(0, 1))
def test_the_gradient_of_the_cross_entropy_is_sympys(scores, label):
    symbols = sympy.symbols(f"z:{len(scores)}")
    loss, point = -sympy.log(nlp.softmax(symbols)[label]), dict(zip(symbols, scores, strict=True))
    assert close(nlp.softmax_gradient(nlp.softmax(scores), label), [float(loss.diff(z).subs(point)) for z in symbols])


@given(st.lists(st.sampled_from("abc"), min_size=2, max_size=9))
def test_a_sentences_bleu_against_itself_is_one(words):
    precisions = [sympy.Rational(nlp.ngram_matches(words, words, n), len(words) - n + 1) for n in (1, 2)]
    assert nlp.bleu(precisions, nlp.brevity_penalty(len(words), len(words))) == 1


@given(st.text("ab", min_size=1), st.lists(st.tuples(*[st.sampled_from(["a", "b", "ab"])] * 2), max_size=4))
def test_the_tokens_spell_their_word(word, merges):
    assert "".join(nlp.segment(word, merges)) == word
