"""The bundled course: its original values, worked out by other means, and its variants against other libraries."""

import math
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import marked, run_apart, variant

import grader
from grader.answer_files.submission import read_submission
from grader.authoring.checks import CHECKS, Sample
from grader.marking.mark import mark
from grader.markup import to_text
from grader.rendering.sheets import key_file

ORIGINAL = {
    "spans": {
        "precision": "3/4",
        "recall": "1/2",
        "f1": "3/5",
        "lopsided_f1": "2/7",
        "near_miss": "{(9,10)}",
        "token_f1": "4/5",
    },
    "generation": {
        "next_word": "is=1/2, and=1/4, </s>=1/4",
        "sampled": "language is awesome students",
        "p_novel": "31/48",
        "mean_length": "13/4",
    },
    "smoothing": {
        "mle_seen": "1",
        "mle_unseen": "0",
        "add1_seen": "3/10",
        "add1_unseen": "1/10",
        "interp_seen": "λ1/7+λ2",
        "interp_unseen": "λ1/21",
        "best_weight": "7/24",
        "backoff_seen": "3/4",
        "backoff_unseen": "1/72",
    },
    "bayes": {
        "prior": "2/5",
        "likelihood": "2/5",
        "smoothed": "47/156",
        "ratio": "1521/1156",
        "winner": "comedy",
        "ratio_limit": "1",
        "can_flip": "no",
    },
    "mle": {"estimate": "a=1/2, b=3/10, c=1/5", "gap": "3 ln(5/2)"},
    "oov": {
        "unsmoothed": "0",
        "laplace_seen": "5/19",
        "laplace_oov": "1/19",
        "lidstone_seen": "47/163",
        "lidstone_oov": "7/163",
        "documents_seen": "3/11",
        "documents_oov": "1/11",
        "documents_total": "17/11",
    },
    "rhymes": {
        "tp": "10",
        "fp": "1",
        "fn": "3",
        "precision": "10/11",
        "recall": "10/13",
        "f1": "5/6",
        "type_one": "ainge",
        "accuracy": "0.996",
        "paraphrase": "3/4",
    },
    "confusion": {
        "accuracy": "36/59",
        "recall": "8/19",
        "precision": "8/17",
        "macro_f1": "565141/950040",
        "most_confused": "Boredom, Neutral",
        "majority": "12/59",
        "uniform": "1/7",
        "proportional": "524/3481",
    },
    "agreement": {"observed": "7/10", "chance": "1/2", "kappa": "2/5", "headroom": "0.08"},
    "tuning": {
        "best_alpha": "0.5",
        "test_score": "0.81",
        "fold_size": "201",
        "train_size": "802",
        "cv_mean": "0.814",
        "leak": "c",
    },
    "significance": {
        "expected": "20",
        "z": "-3/√10",
        "p_value": "118084939639/274877906944",
        "significant": "no",
        "mcnemar_p": "5425/131072",
        "which_test": "McNemar",
    },
    "perplexity": {
        "probability": "(1/12)(2/10)(2/9)(2/12)",
        "cross_entropy": "log2(1620)/4",
        "perplexity": "1620^(1/4)",
    },
}
NUMBERS = range(1, 9)


@pytest.mark.parametrize("exercise", ORIGINAL)
def test_original_keys(exercise):
    question, parts = variant(exercise).questions[exercise], marked(exercise, **ORIGINAL[exercise])
    for name, value in ORIGINAL[exercise].items():
        assert parts[name].status == "correct", name
        if question.spec.parts[name].kind == "number":
            assert (
                grader.compare(value, question.form(name).show(question.key(name).value), "exact").status == "correct"
            )


def test_the_worked_solution_shows_the_models_variance():
    text = to_text(variant("generation").questions["generation"].part_text("mean_length", "solution"))
    assert "2281/304" in text
    assert "3/16" in text


@settings(max_examples=6)
@given(number=st.integers(0, 10**9))
@pytest.mark.parametrize("exercise", ORIGINAL)
def test_any_variant_passes_every_check(exercise, number):
    sample = Sample.of(variant(exercise, number))
    assert [fault for check in CHECKS for fault in check(sample)] == []


def test_a_variant_is_the_same_in_any_process():
    keys = {run_apart("key", "tutorial", "--variant", 5, env={"PYTHONHASHSEED": seed}).stdout for seed in "12"}
    assert keys == {key_file(variant("tutorial", 5))}


@pytest.mark.parametrize("assignment", ["tutorial", "lecture"])
def test_a_neighbours_key_earns_little(assignment):
    drawn = [variant(assignment, number) for number in range(25)]
    shares = [mark(own, read_submission(key_file(other).encode())).automatic_share for own, other in pairwise(drawn)]
    assert sum(shares) / len(shares) <= Fraction(35, 100)


def drawn(exercise, number):
    question = variant(exercise, number).questions[exercise]

    def key(name):
        value = question.key(name).value
        return float(value.value) if hasattr(value, "value") else value

    return question.given, key


def pairs_of(rows):
    return zip(
        *((i, j) for i, row in enumerate(rows) for j, count in enumerate(row) for _ in range(count)), strict=True
    )


@pytest.mark.parametrize("number", NUMBERS)
def test_metrics_agree_with_scikit_learn(number):
    from sklearn import metrics
    from sklearn.dummy import DummyClassifier
    from sklearn.model_selection import KFold

    data, key = drawn("confusion", number)
    true, predicted = map(list, pairs_of(data.rows))
    focus = {"labels": [data.labels.index(data.focus)], "average": "macro"}
    assert [key(name) for name in ("accuracy", "recall", "precision", "macro_f1", "majority")] == pytest.approx([
        metrics.accuracy_score(true, predicted),
        metrics.recall_score(true, predicted, **focus),
        metrics.precision_score(true, predicted, **focus),
        metrics.f1_score(true, predicted, average="macro"),
        DummyClassifier().fit(true, true).score(true, true),
    ])  # fmt: skip
    data, key = drawn("agreement", number)
    assert key("kappa") == pytest.approx(metrics.cohen_kappa_score(*pairs_of(data.rows)))
    for exercise, output in (("rhymes", "system"), ("spans", "predicted")):
        data, key = drawn(exercise, number)
        items = sorted({*data.gold, *getattr(data, output)})
        labels = [[item in group for item in items] for group in (data.gold, getattr(data, output))]
        expected = metrics.precision_recall_fscore_support(*labels, average="binary")[:3]
        assert (key("precision"), key("recall"), key("f1")) == pytest.approx(expected)
    data, key = drawn("tuning", number)
    train, test = next(KFold(len(data.scores)).split(range(data.items)))
    assert (key("train_size"), key("fold_size")) == (len(train), len(test))


def naive_bayes(reviews, alpha, extra=()):
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB

    words = CountVectorizer(vocabulary=sorted({word for _, text in reviews for word in text.split()} | set(extra)))
    return words, MultinomialNB(alpha=float(alpha)).fit(
        words.transform(text for _, text in reviews), [label for label, _ in reviews]
    )


@pytest.mark.parametrize("number", NUMBERS)
def test_naive_bayes_agrees_with_scikit_learn(number):
    data, key = drawn("bayes", number)
    words, model = naive_bayes(data.reviews, data.alpha)
    document = words.transform([data.document])
    posterior = dict(zip(model.classes_, model.predict_proba(document)[0], strict=True))
    assert key("ratio") == pytest.approx(posterior[data.rival] / posterior[data.target])
    assert key("winner") == model.predict(document)[0]
    winners = {naive_bayes(data.reviews, 10 ** (step / 4))[1].predict(document)[0] for step in range(-20, 21)}
    assert key("can_flip") == ("yes" if len(winners) > 1 else "no")

    data, key = drawn("oov", number)
    words, model = naive_bayes(data.reviews, data.alpha, [data.new_word])
    row = model.feature_log_prob_[list(model.classes_).index(data.genre)]
    expected = [math.exp(row[words.vocabulary_[word]]) for word in (data.word, data.new_word)]
    assert [key("lidstone_seen"), key("lidstone_oov")] == pytest.approx(expected)


@pytest.mark.parametrize("number", NUMBERS)
def test_significance_agrees_with_scipy_and_statsmodels(number):
    from scipy.stats import binomtest
    from statsmodels.stats.contingency_tables import mcnemar
    from statsmodels.stats.proportion import proportions_ztest

    data, key = drawn("significance", number)
    assert key("p_value") == pytest.approx(binomtest(data.heads, data.tosses).pvalue)
    assert key("z") == pytest.approx(proportions_ztest(data.heads, data.tosses, 0.5, prop_var=0.5)[0])
    assert key("mcnemar_p") == pytest.approx(mcnemar([data.paired[:2], data.paired[2:]], exact=True).pvalue)


def nltk_model(corpus, gamma):
    from nltk.lm import Lidstone, Vocabulary
    from nltk.lm.preprocessing import padded_everygram_pipeline

    text, words = padded_everygram_pipeline(2, [sentence.split() for sentence in corpus])
    # NLTK adds an unknown word to V. Counting the end marker as that word leaves V as the course has it.
    model = Lidstone(
        float(gamma), 2, vocabulary=Vocabulary([word for word in words if word != "</s>"], unk_label="</s>")
    )
    model.fit(text)
    return model


@pytest.mark.parametrize("number", NUMBERS)
def test_language_models_agree_with_nltk(number):
    from nltk import bigrams

    data, key = drawn("smoothing", number)
    for name, gamma in (("mle", 0), ("add1", 1)):
        expected = [nltk_model(data.corpus, gamma).score(word, [data.context]) for word in (data.seen, data.unseen)]
        assert [key(f"{name}_seen"), key(f"{name}_unseen")] == pytest.approx(expected)
    data, key = drawn("perplexity", number)
    text = list(bigrams(["<s>", *data.sentence.split(), "</s>"]))
    a, b = (nltk_model(data.corpus, alpha) for alpha in data.alphas)
    expected = [a.entropy(text), a.perplexity(text), b.perplexity(text)]
    assert [key("cross_entropy"), key("perplexity"), key("rival_perplexity")] == pytest.approx(expected)
