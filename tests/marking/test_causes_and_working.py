"""A cause agrees with the working. The numbers are those of the sheets, worked by hand; the labels are a model's."""

import math
from collections import Counter
from random import Random

import pytest
from support import marked, rendered, variant

from grader.answer_files.submission import from_answers
from grader.marking.mark import mark
from grader.markup import to_text

# Variant 211 of `mle` has the counts 5, 1, 4 and the other model 0.4, 0.3, 0.3. The gap is 1.168, or 0.507 in base 10.
OWN_ESTIMATE = "a = 0.5, b = 0.2, c = 0.3"


@pytest.mark.parametrize(
    "gap",
    [
        "5 ln(0.5/0.4) + 2 ln(0.2/0.3) + 3 ln(0.3/0.3) = 0.305",
        "5 ln(0.50/0.40) + 2 ln(0.20/0.30) = 0.31",
        "5 ln(1.25) = 1.12\n2 ln(2/3) = -0.81\nAnswer: 0.31",
    ],
)
def test_natural_logarithms_are_not_told_that_they_have_base_ten(gap):
    assert marked("mle", "211", estimate=OWN_ESTIMATE, gap="0.31")["gap"].mistake == "base_ten"
    part = marked("mle", "211", estimate=OWN_ESTIMATE, gap=gap)["gap"]
    assert (part.status, part.mistake) == ("wrong", None)


@pytest.mark.parametrize(
    ("gap", "cause"),
    [
        ("5 log10(0.5/0.4) + log10(0.1/0.3) + 4 log10(0.4/0.3) = 0.507", "base_ten"),
        ("5 log10(1.25) + log10(0.333) + 4 log10(1.33) = 0.502", "base_ten"),  # the ratios, rounded
        ("5 log10(1.25) + log10(0.33) + 4 log10(1.34) = 0.51", "base_ten"),
        ("5 log(1.25) = 0.485\nlog(1/3) = -0.477\n4 log(4/3) = 0.500\n0.485 - 0.477 + 0.500 = 0.508", "base_ten"),
        ("(5 ln(1.25) + ln(0.333) + 4 ln(1.333))/0.693 = 1.68", "base_two"),
        ("ln(1.25) + ln(0.333) + ln(1.333) = -0.589", "no_counts"),
    ],
)
def test_working_that_has_the_mistake_is_told_so(gap, cause):
    assert marked("mle", "211", gap=gap)["gap"].mistake == cause


def test_a_calculation_that_only_lands_in_a_mistakes_band_is_not_that_mistake():
    """Counting each term once gives 0.5088. This student has left out the query's length."""
    assert marked("retrieval", "213", cosine="2.819/5.574 = 0.51")["cosine"].mistake is None


def test_working_that_only_lands_in_the_keys_band_is_not_called_right():
    assert marked("agreement", chance="0.5*0.6 + 0.5*0.4 = 0.56")["chance"].mistake == "slip:arithmetic"
    assert marked("agreement", chance="101/201 = 0.56")["chance"].mistake is None


@pytest.mark.parametrize(
    ("answer", "cause"),
    [("4/8 = 0.5", "slip:tokens"), ("4/(5+3) = 0.5", "slip:tokens"), ("8/16 = 0.5", None), ("7/14 = 0.500", None)],
)
def test_a_slip_must_stand_in_the_working(answer, cause):
    """The key is 4/10."""
    assert marked("bayes", likelihood=answer)["likelihood"].mistake == cause


@pytest.mark.parametrize(
    ("score", "term"),
    [
        ("3.6 + 2.4 + 0.5 = 6.5", "2.4"),
        ("3.6 + 2.4 + 0.5", "2.4"),
        ("0.6*6 + 0.6*4 + 0.5 = 3.6 + 2.4 + 0.5 = 6.5", "0.6*4"),
        ("3.6 - 2.4 - 0.5 = 0.7", "-0.5"),
        ("(3.6 + 2.4) + 0.5 = 6.5", "2.4"),
    ],
)
def test_the_term_that_lost_its_sign_is_named(score, term):
    """The score is 0.6*6 - 0.6*4 + 0.5."""
    part = marked("logistic", "213", score=score)["score"]
    assert (part.score, part.mistake) == (0, "slip:term_sign")
    assert f"“{term}”" in to_text(part.feedback)


@pytest.mark.parametrize(
    "score", ["6.5", "3.6 + 2.4 - 0.5 = 5.5", "3.6 + 2.5 + 0.5 = 6.6", "1*2.4 + 2.4 + 1.2 + 0.5", "1.7 + 3.4"]
)
def test_no_term_is_named_unless_just_one_gives_the_key(score):
    assert marked("logistic", "213", score=score)["score"].mistake != "slip:term_sign"


def test_the_term_is_held_back_with_the_solutions():
    result = mark(variant("logistic", "213"), from_answers({"logistic.score": "3.6 + 2.4 + 0.5"}))
    hints = rendered(result, "text", "hints")
    assert ("wrong sign" in hints, "“2.4”" in hints) == (True, False)


def workings(value, rng):
    """Each comes to about `value` from numbers that have nothing to do with the question, and is worked out here."""
    part, inside = rng.randint(11, 95) / 100, rng.randint(11, 39) / 10
    rest, factor = float(f"{value - part:.2g}"), float(f"{value / part:.2g}")
    weight = float(f"{value / math.log(inside):.2g}")
    yield "sum", f"{part} + ({rest})", part + rest
    yield "product", f"{part} * ({factor})", part * factor
    yield "logarithm", f"({weight}) * ln({inside})", weight * math.log(inside)


def test_working_makes_no_false_cause_likelier():
    """Each value is just inside or outside the band of a mistake, where a false cause is likeliest."""
    rng, bare, shown = Random(0), Counter(), Counter()
    for exercise, name in [("mle", "gap"), ("logistic", "loss"), ("agreement", "kappa"), ("retrieval", "cosine")]:
        for number in "123":
            question = variant(exercise, number).questions[exercise]
            for mistake in question.spec.all_mistakes:
                expected = question.expected(question.explore(frozenset([mistake])), name)
                if expected is None or expected.is_key:
                    continue
                for shape, working, value in workings(float(expected.value.value) * rng.uniform(0.97, 1.03), rng):
                    for counts, text in ((bare, f"{value:.3g}"), (shown, f"{working} = {value:.3g}")):
                        counts[shape] += bool(marked(exercise, number, **{name: text})[name].mistake)
    assert min(bare.values()) >= 5
    assert shown <= bare


def test_a_repeated_mistake_is_not_charged_again_as_another_that_gives_the_same_value():
    """With 11 tokens and 7 words, leaving no room gives 1.6/15.2, which is also Laplace's 2/19."""
    parts = marked("oov", "181", laplace_seen="2/18", laplace_oov="1/18", lidstone_seen="1.6/15.2")
    assert (parts["laplace_seen"].mistake, parts["lidstone_seen"].score) == (
        "no_room",
        parts["lidstone_seen"].max_score,
    )
    assert marked("oov", "181", laplace_seen="2/19", lidstone_seen="2/19")["lidstone_seen"].score == 0
