"""A small, exact NLP library for solvers. Every probability is a sympy value."""

from grader.solutions.nlp.bayes import NaiveBayes, Score
from grader.solutions.nlp.editing import Editing
from grader.solutions.nlp.estimation import add_alpha, cross_entropy, folds, log_likelihood, mle, perplexity
from grader.solutions.nlp.hmm import Hmm
from grader.solutions.nlp.metrics import Confusion, Overlap, f1, kappa
from grader.solutions.nlp.ngrams import END, START, Bigrams
from grader.solutions.nlp.parsing import Pcfg, spans_by_length
from grader.solutions.nlp.samples import draw_corpus, draw_reviews
from grader.solutions.nlp.significance import binomial_p, mcnemar_p, standard_error, z_score
from grader.solutions.nlp.subwords import pair_counts, segment
from grader.solutions.nlp.translation import bleu, brevity_penalty, ngram_matches
from grader.solutions.nlp.vectors import (
    cosine,
    dot,
    gradient,
    length,
    log_loss,
    sigmoid,
    softmax,
    softmax_gradient,
    weighted_sum,
)

__all__ = [
    "END",
    "START",
    "Bigrams",
    "Confusion",
    "Editing",
    "Hmm",
    "NaiveBayes",
    "Overlap",
    "Pcfg",
    "Score",
    "add_alpha",
    "binomial_p",
    "bleu",
    "brevity_penalty",
    "cosine",
    "cross_entropy",
    "dot",
    "draw_corpus",
    "draw_reviews",
    "f1",
    "folds",
    "gradient",
    "kappa",
    "length",
    "log_likelihood",
    "log_loss",
    "mcnemar_p",
    "mle",
    "ngram_matches",
    "pair_counts",
    "perplexity",
    "segment",
    "sigmoid",
    "softmax",
    "softmax_gradient",
    "spans_by_length",
    "standard_error",
    "weighted_sum",
    "z_score",
]
