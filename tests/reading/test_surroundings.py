"""What touches the final value. The cases are model-written and model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import exercise_with, marked, run, variant

from grader import GraderError, compare

PRECISION = {"key": "1/2", "ask": "What is the precision?"}
FORMULA = {"kind": "formula", "variables": ["x"], "key": "x"}
INTERVAL = {"kind": "interval", "key": "[1, 5]"}
NUMBERS = {"kind": "set", "members": "numbers", "key": "{1, 2}"}
TABLE = {"kind": "table", "key": {"a": 0.2, "b": 0.8}}
CHOICE = {"kind": "choice", "options": ["comedy", "action"], "key": "comedy"}
HAT = {"kind": "formula", "variables": ["y", "yhat"], "key": "y - yhat"}
WALL = {"key": "5", "ask": "How long is the wall, in metres?"}
COUNT = {"key": "132", "ask": "How many are left?"}


def cases(*groups):
    """Each group is a part and its answers, with ¦ between them. ⏎ starts a new line."""
    pairs = [(part, answer.strip()) for part, text in groups for answer in text.replace("\n", "¦").split("¦")]
    params = [pytest.param(part, answer.replace("⏎", "\n"), id=answer) for part, answer in pairs if answer]
    return pytest.mark.parametrize(("part", "answer"), params)


@cases(
    (
        PRECISION,
        r"""
        I think it's 0.5 ¦ Precision 0.5 ¦ precision of 50% ¦ Prec: 0.5 ¦ 0.5 precision ¦ That gives us 0.5 ¦ Ans 0.5
        It comes out to 0.5 ¦ roughly 0.5 I think ¦ → 0.5 ¦ We end up with 1/2 ¦ This simplifies to 1/2 ¦ 0.5 i guess
        50% of predictions are correct ¦ Recall is 0.7 but precision is 0.5 ¦ > precision = 0.5 ¦ approx. 0.5
        0.5 (perfect) ¦ 0.5 cos it is 2 of 4 ¦ The mean of precision and recall is 0.5 ¦ \boxed{\frac12}
        It is 0.4 or 0.5 by the rule, so \boxed{0.5} ¦ At most 3 of 6 are right.⏎Answer: 0.5
        """,
    ),
    (FORMULA, "y = x ¦ f(x) = x ¦ It is just x ¦ the derivative is x"),
    (HAT, r"y - \hat{y} ¦ y - ŷ ¦ y - y_hat ¦ -(\widehat y - y)"),
    (INTERVAL, "CI [1,5] ¦ at least 1 and at most 5 ¦ between 5 and 1 ¦ 5 > x > 1 ¦ 3 ± 2"),
    (NUMBERS, r"x ∈ {1,2} ¦ x \in \{1,2\} ¦ the set {1,2} ¦ roots {1,2}"),
    (TABLE, "I choose a = 0.2, b has probability 0.8"),
    (CHOICE, "I go with comedy ¦ The classifier prefers comedy"),
    (WALL, "5 m ¦ 5 metres long ¦ 2 + 3 = 5 m"),
    (PRECISION, "Correct answer: 0.5 ¦ As above: 0.5 ¦ wrong: 2⏎right: 2⏎2/4 = 0.5 ¦ 0.5 (not rounded)"),
    ({"key": "4", "ask": "How many does it misclassify?"}, "Incorrect: 9 - 5 = 4 ¦ Correct: 5⏎Incorrect: 4"),
    ({"key": "4", "ask": "How large can the loss be?"}, "Upper bound: 4 ¦ 4 (upper bound)"),
    ({"key": "3/4", "ask": "How likely is a wrong answer?"}, "Wrong answer: 3/4"),
    ({"key": "62.5", "unit": "%"}, "25/40 = 62.5"),
    ({"key": "0.625", "ask": "What percentage walk?"}, "62.5%"),
    ({"kind": "set", "key": "{cat, dog}", "ask": "Which differ from the labels?"}, "Wrong: {cat, dog}"),
    ({"kind": "set", "key": "{cat, is, here}"}, "cat is here"),
    ({"kind": "choice", "options": ["true", "false"], "key": "false"}, "False: the sum is larger"),
    ({"kind": "choice", "options": ["yes", "no"], "key": "no"}, "No (false) ¦ No (incorrect) ¦ no (it is not)"),
    ({"kind": "table", "key": {"true": 0.2, "false": 0.8}}, "true: 0.2⏎false: 0.8"),
    ({"kind": "sequence", "key": "true false"}, "true⏎false"),
    ({"kind": "text", "key": "wrong answer: no"}, "wrong answer: no"),
    (INTERVAL, "lower bound: 1⏎upper bound: 5"),
    (COUNT, "132 items ¦ 159 - 27 = 132⏎She stacked 132 ¦ 159 - 27 = 132, and the test set has 27"),
)
def test_earns_full_marks(tmp_path, part, answer):
    assert exercise_with(tmp_path, value=part)(answer).status == "correct"


@cases(
    (
        PRECISION,
        r"""
        erf 0.5 ¦ \erf 0.5 ¦ \Gamma{0.5} ¦ pas 0.5 ¦ no 0.5 ¦ ¬0.5 ¦ > 0.5 ¦ beyond 0.5 ¦ in excess of 0.5 ¦ hardly 0.5
        it is far from 0.5 ¦ thrice 0.5 ¦ the cube root of 0.5 ¦ precision is nicht 0.5 ¦ Answer: erf 0.5 ¦ max 0.5
        \erf \boxed{0.5} ¦ not \boxed{0.5} ¦ \boxed{0.5} or 0.4 ¦ recall = \boxed{0.5} ¦ Answer: 0.5, 0.4 ¦ within 0.5
        0.5 kg ¦ 3/6 = 0.5 kg ¦ 0.5° ¦ 0.5 nicht ¦ 0.5 millionths ¦ 0.5 per thousand ¦ 0.5 of a percent ¦ 0.5 tops
        0.5 and above ¦ 0.5 more than that ¦ 0.5 over n ¦ 0.5 to the fourth ¦ 0.5 is false ¦ 0.5 (false) ¦ 0.5, nicht
        0.5 recall ¦ 0.5 is the recall ¦ F_1 = 0.5 ¦ recall of 0.5 ¦ Recall = TP/(TP+FN) = 3/6 = 0.5 ¦ wrong: 0.5
        3/6 = 0.5⏎nicht 0.5 ¦ nicht⏎0.5 ¦ 1 - precision = 0.5 ¦ precision^2 = 0.5 ¦ Answer: 0.5⏎So it is 0.4
        3/7 = 0.5 ¦ 5/11 = 0.5 ¦ minus 3/6 = 0.5 ¦ half 3/6 = 0.5 ¦ 0.5 (millions) ¦ 0.5 (I think it might be 0.33)
        3/6 = 0.5⏎It exceeded 0.5 ¦ 3/6 = 0.5⏎The tagger halves 0.5 ¦ every value but 0.5 ¦ 0.5. Now flip it
        at least: 0.5 ¦ Answer: at most: 0.5 ¦ less than: 3/6 = 0.5 ¦ 0.4⏎Wrong answer: 0.5
        """,
    ),
    (FORMULA, r"erf x ¦ x erf x ¦ \hat{x} ¦ \bar{x} ¦ \vec{x} ¦ ẋ ¦ \int x dx ¦ x hat ¦ sum x ¦ variance of x"),
    (INTERVAL, "(5, 1) ¦ 5 < x < 1 ¦ 3 ± -2 ¦ nicht [1, 5] ¦ 1 < sin x < 5 ¦ [1, 5] km"),
    (NUMBERS, r"nicht {1,2} ¦ {1,2}^c ¦ {1,2} squared ¦ R \ {1,2} ¦ {1,2}'"),
    (TABLE, "a = erf 0.2, b = 0.8 ¦ log(a) = 0.2, b = 0.8 ¦ a > 0.2, b = 0.8 ¦ a nicht 0.2, b 0.8"),
    (CHOICE, "any genre but comedy ¦ nicht comedy ¦ no comedy ¦ ¬comedy ¦ non-comedy ¦ != comedy ¦ opposite of comedy"),
    ({"kind": "grid", "key": "[1, 2, 3]"}, "nicht [1,2,3] ¦ [1,2,3] (times two) ¦ [erf 1, 2, 3] ¦ [1 km, 2, 3]"),
    (WALL, "5 km ¦ 5 m/s ¦ 5 m^2 ¦ 5 (km) ¦ 5⏎km ¦ 2 + 3 = 5 feet ¦ 2 km + 3 km"),
    (
        COUNT,
        """
        132, minus another 27 leaves 105 ¦ 159 - 27 = 132, less 27 makes 105 ¦ 132, we lose 27 and keep 105
        159 - 27 = 132.⏎I will keep 27 of them. ¦ 264/2 = 132. All 132 are eaten, so none are left ¦ 132 dozen
        """,
    ),
)
def test_goes_to_a_person(tmp_path, part, answer):
    assert exercise_with(tmp_path, value=part)(answer).status == "unreadable"


@pytest.mark.parametrize(
    ("part", "answer"),
    [
        (PRECISION, "0.5"),
        (FORMULA, "x"),
        (INTERVAL, "[1, 5]"),
        (NUMBERS, "{1, 2}"),
        (TABLE, "a = 0.2, b = 0.8"),
        (CHOICE, "comedy"),
        ({"kind": "grid", "key": "[1, 2, 3]"}, "[1, 2, 3]"),
        ({"kind": "tree", "key": "(S (N dogs) (A wrong))"}, "(S (N dogs) (A wrong))"),
    ],
)
def test_a_right_answer_that_is_disowned_goes_to_a_person(tmp_path, part, answer):
    mark = exercise_with(tmp_path, value=part)
    before = ["Wrong answer: ", "An incorrect answer:\n", "Not my answer: ", "The wrong answer is "]
    after = [" (wrong answer)", " (not this)", " # not the answer", "\nincorrect answer"]
    answers = [*(words + answer for words in before), *(answer + words for words in after)]
    assert mark(answer).status == "correct"
    assert {text: mark(text).status for text in answers} == dict.fromkeys(answers, "unreadable")


@cases(
    ({"key": "62.5", "ask": "Give the share in %."}, r"62.5% ¦ 25/40 = 62.5 % ¦ 62.5 percent ¦ $62.5\%$"),
    ({"kind": "interval", "key": "[40, 60]", "ask": "Give it in percent."}, "[40%, 60%] ¦ 50% ± 10%"),
    ({"kind": "grid", "key": "[25, 75]", "ask": "Give the percentages."}, "[25%, 75%] ¦ [25%, 70%]"),
    (NUMBERS | {"ask": "Give them in per cent."}, "{1%, 2%}"),
    (TABLE | {"key": {"a": 20, "b": 80}, "ask": "Give each share (%)."}, "a: 20%, b: 80% ¦ a: 20%, b: 70%"),
    ({"kind": "set", "key": "{x, y}"}, "x and y are bound ¦ The bound variables are x and y ¦ x is bound"),
)
def test_an_answer_that_may_be_right_is_not_marked_down(tmp_path, part, answer):
    assert exercise_with(tmp_path, value=part)(answer).status == "unreadable"


@cases(
    ({"key": "62.5", "ask": "Give the share in %."}, "60%"),
    ({"key": "50", "ask": "5% of 1,000 mails are spam. How many?"}, "50%"),
    ({"kind": "set", "key": "{x, y}"}, "p and q are bound"),
)
def test_an_answer_that_is_wrong_in_every_reading_is_wrong(tmp_path, part, answer):
    assert exercise_with(tmp_path, value=part)(answer).status == "wrong"


@pytest.mark.parametrize(
    ("ask", "statuses"),
    [
        ("Which statements hold?", {"correct", "wrong"}),
        ("Say of each whether it is true or false.", {"correct", "wrong"}),
        ("Which statements are false?", {"unreadable"}),
        ("Which are not true?", {"unreadable"}),
    ],
)
def test_verdicts_choose_nothing_where_the_false_statements_are_wanted(tmp_path, ask, statuses):
    mark = exercise_with(tmp_path, value={"kind": "select", "options": ["red", "blue"], "key": ["red"], "ask": ask})
    assert {mark(answer).status for answer in ("A: true\nB: false", "A: false\nB: true")} == statuses
    assert {mark(answer).status for answer in ("A is true", "B is true")} == statuses


def test_an_accent_makes_another_variable(tmp_path):
    assert exercise_with(tmp_path, value=HAT)(r"\hat{y} - y").status == "wrong"


@pytest.mark.parametrize(
    ("part", "answer", "status"),
    [
        ("bayes.likelihood", "P(fast | action) = {}", "correct"),
        ("bayes.likelihood", "P(w | c) = {}", "correct"),
        ("bayes.likelihood", "P(action | fast) = {}", "unreadable"),
        ("bayes.likelihood", "P(fast | comedy) = {}", "unreadable"),
        ("bayes.prior", "The maximum likelihood estimate is {}", "correct"),
        ("bayes.prior", "likelihood = {}", "unreadable"),
        ("perplexity.perplexity", "Model B's perplexity is {}", "unreadable"),
        ("perplexity.perplexity", "rival perplexity = {}", "unreadable"),
        ("perplexity.rival_perplexity", "PP(B) = {}", "correct"),
        ("rhymes.fp", "{} false negatives", "unreadable"),
        ("rhymes.fp", "{} false positives", "correct"),
        ("tuning.cv_mean", "median = {}", "unreadable"),
        ("logistic.probability", "P(y = 0) = {}", "unreadable"),
    ],
)
def test_labels_in_the_course(part, answer, status):
    exercise, name = part.split(".")
    question = variant(exercise).questions[exercise]
    key = question.form(name).show(question.key(name).value)
    assert marked(exercise, **{name: answer.format(key)})[name].status == status


@pytest.mark.parametrize("key", ["x + 4y + z = 19", "erf x", "erf(x)", "{1, 2} (roughly)", "2x = 10"])
def test_compare_passes_over_no_word_of_a_key(key):
    with pytest.raises(GraderError, match="key cannot be read"):
        compare("19", key)


@pytest.mark.parametrize(
    "part",
    [
        {"key": "x + 4y + z = 19"},
        {"key": "about 5"},
        {"key": "5 apples"},
        {"key": "3/7 = 0.5"},
        {"key": "5 kg", "unit": "m"},
        {"key": "5 (or 6)"},
        FORMULA | {"key": "erf x"},
        INTERVAL | {"key": "[1, 5] because it is"},
    ],
    ids=lambda part: part["key"],
)
def test_verify_refuses_a_key_with_words_to_pass_over(tmp_path, part):
    exercise_with(tmp_path, value=part)
    assert "parts.value.key" in run("verify", "--course", tmp_path, status=1).stdout


@pytest.mark.parametrize("part", [{"key": "p = 5"}, {"key": "10/2 = 5"}, {"key": "5 items", "unit": "items"}])
def test_a_key_may_have_a_label_and_its_own_unit(tmp_path, part):
    assert exercise_with(tmp_path, value=part)("5").status == "correct"


def test_check_explains_and_needs_no_course(tmp_path):
    exercise_with(course := tmp_path / "course", value=WALL, other={"key": "2", "ask": "What is its height?"})
    run("sheet", "case", "--course", course, "--out", tmp_path / "sheet")
    blank = (tmp_path / "sheet/answers.txt").read_text()
    (file := tmp_path / "a.txt").write_text(
        blank.replace("\ncase.value:", "\ncase.value: 2 x 2.5 = 5 m").replace("\ncase.other:", "\ncase.other: erf 2")
    )
    plain, explained = (" ".join(run("check", file, *more, status=1).stdout.split()) for more in ([], ["--explain"]))
    assert "case.value 5 " in plain
    assert "[" not in plain
    for rule in ("[x for times]", "[unit after a number]", "[word before the value]", "Taken as the answer: 5"):
        assert rule in explained


LETTERS = "bcdfgkprtvz"
MADE_UP = st.builds("{}u{}o{}".format, *[st.sampled_from(LETTERS)] * 3)  # no English word has this shape
FUNCTIONS = (
    st.sampled_from(["sin", "cos", "tan", "erf", "arctan", "sinh", "gamma", "sigmoid", "logit", "sec"]) | MADE_UP
)
NEGATIONS = st.sampled_from(["not", "nicht", "pas", "non", "no", "niet", "nie", "inte", "ikke", "não", "не", "¬", "≠"])
WRAPPED = st.one_of(
    st.builds(str.format, st.sampled_from(["{} @", "{}(@)", r"\{} @", "the {} of @"]), FUNCTIONS),
    st.builds("{} @".format, NEGATIONS),
    st.builds(
        str.format, st.sampled_from(["{} = @", "{}: @", "the {} is @", "@ ({})"]), st.sampled_from(["width", "area"])
    ),
    st.builds("@ {}".format, st.sampled_from(["km", "cm", "kg", "s", "m/s", "m^2", "feet", "nats", "°C"]) | MADE_UP),
)
FRAMES = st.sampled_from(
    ["{}", "Answer: {}", "I get {}", "So {}.", "2 + 2 = 4\nSo {}", "5/2 = 2.5\n{}", r"\boxed{{{}}}", "**{}**"]
)


@pytest.fixture(scope="module", params=[{"unit": "m"}, {"ask": "What is the length, in metres?"}], ids=["unit", "ask"])
def length(request, tmp_path_factory):
    parts = {
        "value": {"key": "2.5", "ask": "What is the length?"} | request.param,
        "width": {"key": "1", "ask": "And across?"},
        "b": {"key": "1", "ask": "What is the area?"},
    }
    return exercise_with(tmp_path_factory.mktemp("course"), **parts)


@given(FRAMES, WRAPPED, st.sampled_from(["2.5", "5/2", "2.50"]))
def test_a_right_value_is_never_right_by_accident_once_it_is_wrapped(length, frame, wrapped, value):
    assert length(frame.format(value)).status == "correct"
    assert length(frame.format(wrapped.replace("@", value))).score == 0
