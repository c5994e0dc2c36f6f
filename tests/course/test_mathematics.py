"""Properties of the NLP library, compared exactly."""

from math import prod

import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sympy import Rational

from grader.solutions import nlp

counts = (
    st.lists(st.integers(0, 6), min_size=4, max_size=4).filter(any).map(lambda ns: dict(zip("abcd", ns, strict=True)))
)
shares = st.fractions(0, 1, max_denominator=30).map(Rational)
alphas = st.fractions(0, 20, max_denominator=10).filter(bool).map(Rational)
texts = st.lists(st.sampled_from("wxyz"), min_size=1, max_size=5).map(" ".join)
corpora = st.lists(texts, min_size=1, max_size=5)
reviews = st.lists(st.tuples(st.sampled_from("AB"), texts), min_size=2, max_size=6).filter(
    lambda rs: len(dict(rs)) == 2
)
matrices = (
    st.integers(2, 4)
    .flatmap(lambda n: st.lists(st.lists(st.integers(0, 9), min_size=n, max_size=n), min_size=n, max_size=n))
    .filter(lambda rows: any(map(any, rows)))
)
ALPHA = sympy.Symbol("alpha", positive=True)


@given(counts, counts)
def test_relative_frequencies_alone_maximise_the_likelihood(observed, weights):
    best, other = nlp.mle(observed), nlp.mle(weights)
    ours, theirs = (prod(model[x] ** n for x, n in observed.items()) for model in (best, other))
    assert ours > theirs or best == other


@given(counts, counts)
def test_gibbs_inequality(p_counts, q_counts):
    p, q = nlp.mle(p_counts), nlp.mle(q_counts)
    assume(all(q[x] for x in p if p[x]))
    # exp of N times the gap is rational, so the comparison is exact.
    ratio = sympy.exp(nlp.log_likelihood(p_counts, p) - nlp.log_likelihood(p_counts, q))
    assert ratio.is_Rational
    assert ratio > 1 or (ratio == 1 and p == q)


@given(corpora, alphas, shares, shares)
def test_every_distribution_sums_to_one(corpus, alpha, weight, discount):
    model = nlp.Bigrams(corpus)
    for previous in model.following:
        assert sum(model.after(previous).values()) == 1
        assert sum(model.smoothed(previous, word, alpha) for word in model.vocabulary) == 1
        assert sum(model.interpolated(previous, word, weight, 1 - weight) for word in model.vocabulary) == 1
        assert sum(model.backed_off(previous, word, discount) for word in model.vocabulary) == 1


@given(reviews, alphas)
def test_naive_bayes_distributions_sum_to_one(documents, alpha):
    model = nlp.NaiveBayes(documents)
    assert sum(map(model.prior, model.labels)) == 1
    assert sum(model.likelihood(word, "A", alpha) for word in model.vocabulary) == 1


@given(shares, shares)
def test_f1_lies_between_the_minimum_and_the_mean(p, r):
    assert min(p, r) <= nlp.f1(p, r) <= (p + r) / 2


@settings(max_examples=12)
@given(corpora, reviews)
def test_heavy_smoothing_leaves_the_uniform_distribution_and_the_prior(corpus, documents):
    bigrams, bayes = nlp.Bigrams(corpus), nlp.NaiveBayes(documents)
    assert sympy.limit(bigrams.smoothed(nlp.START, bigrams.words[0], ALPHA), ALPHA, sympy.oo) == Rational(
        1, len(bigrams.vocabulary)
    )
    assert sympy.limit(sympy.cancel(bayes.posterior("w x", ALPHA)["A"]), ALPHA, sympy.oo) == bayes.prior("A")


@given(reviews, texts, alphas)
def test_a_score_that_cannot_fall_below_another_does_not(documents, document, alpha):
    a, b = (nlp.NaiveBayes(documents).score(document, label) for label in "AB")
    assert a.can_fall_below(b) or a.at(alpha) >= b.at(alpha)


@given(corpora)
def test_a_bigram_models_expected_length_is_its_corpuss_mean(corpus):
    assert nlp.Bigrams(corpus).length_moments()[0] == Rational(len(" ".join(corpus).split()), len(corpus))


@given(matrices)
def test_micro_f1_is_accuracy(rows):
    assert nlp.Confusion(rows).micro_f1 == nlp.Confusion(rows).accuracy


@given(matrices)
def test_kappas_bounds(rows):
    table = nlp.Confusion(rows)
    assume(table.chance < 1)
    kappa = nlp.kappa(table.accuracy, table.chance)
    assert -1 <= kappa <= table.accuracy
    assert (kappa == 1) == (table.accuracy == 1)


@given(st.integers(0, 200), st.integers(1, 12))
def test_folds_partition_the_data(items, k):
    folds = nlp.folds(items, k)
    assert [item for fold in folds for item in fold] == list(range(items))
    assert len(folds) == k
    assert max(map(len, folds)) - min(map(len, folds)) <= 1


@given(st.integers(0, 40), st.integers(0, 40))
def test_p_values_are_symmetric_probabilities(a, b):
    assert 0 < nlp.binomial_p(a, a + b) == nlp.binomial_p(b, a + b) <= 1
    assert nlp.mcnemar_p(a, b) == nlp.mcnemar_p(b, a)


@given(st.integers(1, 50), st.integers(1, 12))
def test_a_uniform_models_perplexity_is_v(size, length):
    assert nlp.perplexity(Rational(1, size) ** length, length) == size
