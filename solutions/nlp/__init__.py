"""A small, exact NLP library for solvers. Every probability is a sympy value."""

from grader.solutions.nlp.bayes import NaiveBayes, Score
from grader.solutions.nlp.estimation import add_alpha, cross_entropy, folds, log_likelihood, mle, perplexity
from grader.solutions.nlp.metrics import Confusion, Overlap, f1, kappa
from grader.solutions.nlp.ngrams import END, START, Bigrams
from grader.solutions.nlp.samples import draw_corpus, draw_reviews
from grader.solutions.nlp.significance import binomial_p, mcnemar_p, z_score

__all__ = [
    "END",
    "START",
    "Bigrams",
    "Confusion",
    "NaiveBayes",
    "Overlap",
    "Score",
    "add_alpha",
    "binomial_p",
    "cross_entropy",
    "draw_corpus",
    "draw_reviews",
    "f1",
    "folds",
    "kappa",
    "log_likelihood",
    "mcnemar_p",
    "mle",
    "perplexity",
    "z_score",
]
