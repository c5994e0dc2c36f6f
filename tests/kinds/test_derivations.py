"""Proofs as students write them, and chains that prove nothing. Model-written and model-labelled."""

from fractions import Fraction

import msgspec
import pytest
from support import marked, variant

from grader.errors import CourseError, Undecided
from grader.kinds import KINDS
from grader.kinds.base import Setting

LOGS = "L(q) - L(p)\n= sum_i n_i ln(q_i/p_i)"
BOUND = f"{LOGS}\n<= sum_i n_i (q_i/p_i - 1)"
PROOF = f"{BOUND}\n= N sum_i q_i - sum_i n_i\n= N - N\n= 0"
WEAK = f"{LOGS}\n<= sum_i n_i (q_i/p_i + 1)\n= N sum_i q_i + N\n= 2N"
# Variant 11 has the counts 7, 9 and 4.
START_11 = "7 ln(20q_1/7) + 9 ln(20q_2/9) + 4 ln(20q_3/4)"
BOUND_11 = "7(20q_1/7 - 1) + 9(20q_2/9 - 1) + 4(20q_3/4 - 1)"
REST_11 = "= 20(q_1 + q_2 + q_3) - 20\n= 0"
WEAK_11 = f"{START_11}\n<= {BOUND_11.replace('-', '+')}\n= 20(q_1 + q_2 + q_3) + 20\n= 40"

PROOFS = {
    "general": [
        # n_i as N p_i
        "L(q) - L(p)\n= sum_i N p_i ln(q_i/p_i)\n<= sum_i N p_i (q_i/p_i - 1)\n= N sum_i q_i - N sum_i p_i\n= 0",
        "L(q)-L(p) = N sum_i p_i ln(q_i/p_i) <= N sum_i p_i (q_i/p_i - 1) = N (sum_i q_i - sum_i p_i) = N(1 - 1) = 0",
        "L(q)-L(p) = N sum_i p_i ln(q_i/p_i)\n<= N sum_i p_i (q_i/p_i - 1)\n= N sum_i (q_i - p_i)\n= 0",
        "L(q)-L(p) = N Σ p_i ln(q_i/p_i) ≤ N Σ (q_i − p_i) = N·0 = 0",
        f"{BOUND}\n= sum_i N (q_i - p_i)\n= 0",
        f"{BOUND}\n= N (1 - 1)\n= 0",
        f"{BOUND}\n= N - sum_i n_i\n= 0",
        f"{LOGS}\n<= sum_i n_i q_i/p_i - N\n= N sum_i q_i - N = 0",
        # p_i as n_i / N, and other orders
        "L(q)-L(p) = sum_i n_i ln(N q_i/n_i) <= sum_i n_i (N q_i/n_i - 1) = -N + N sum_i q_i = 0",
        "L(q)-L(p) = sum_i n_i (ln q_i - ln p_i) <= sum_i n_i (q_i - p_i)/p_i = sum_i n_i q_i/p_i - N = 0",
        "0 = N - N = N sum_i q_i - sum_i n_i = sum_i n_i (q_i/p_i - 1) >= sum_i n_i ln(q_i/p_i)",
        f"sum_i n_i (q_i/p_i - 1) = N sum_j q_j - N = 0\n{BOUND}",
        f"{BOUND}\nNow sum_i (n_i q_i/p_i - n_i) = N - N = 0",
        # negated, or divided through
        "L(p) - L(q) = -sum_i n_i ln(q_i/p_i) >= sum_i n_i (1 - q_i/p_i) = N - N sum_i q_i = 0",
        "(L(q) - L(p))/N = sum_i p_i ln(q_i/p_i) <= sum_i p_i (q_i/p_i - 1) = sum_i q_i - 1 = 0",
        # the start is left to the question
        "<= sum_i n_i (q_i/p_i - 1)\n= N sum_i q_i - N\n= 0",
        "\\le \\sum_i n_i (q_i/p_i - 1) \\\\\n= N - N = 0 \\qed",
        "= sum_i n_i ln(q_i/p_i)\n≤ sum_i (N q_i - n_i)\n= 0",
        "LHS <= sum_i n_i (q_i/p_i - 1) = N - N = 0",
        # words around it
        f"We show that L(q) - L(p) <= 0.\n{PROOF}",
        f"{PROOF}, so L(q) <= L(p)",
        f"{PROOF}. Hence L(q) - L(p) <= 0. QED",
        f"{BOUND}\n= N - N\nTherefore L(q) - L(p) <= 0",
        f"{BOUND}\n= N sum_i q_i - N, which is 0 because the q_i add up to 1",
        f"We know ln x <= x - 1.\nAlso n_i = N p_i.\n{PROOF}",
        f"ln(q_i/p_i) <= q_i/p_i - 1\nSo {PROOF}",
        f"Using ln x <= x - 1 with x = q_i/p_i,\n{PROOF}",
        f"Since ln x <= x - 1, {PROOF}",
        f"{LOGS}\nUsing ln x <= x - 1, we get\nL(q) - L(p) <= sum_i n_i (q_i/p_i - 1)\nL(q) - L(p) <= N - N = 0",
        f"{BOUND}\nSince n_i/p_i = N this = N sum_i q_i - N\n= 0",
        f"{BOUND}\n= N sum_i q_i - N\nSince sum_i q_i = 1, L(q) - L(p) <= 0.",
        f"{BOUND}\n= N sum_i q_i - N (as sum q_i = 1) = 0 => L(q) <= L(p)",
        f"{BOUND}\n= N sum_i q_i - N\nand the q_i add up to 1, so the right side vanishes.",
        f"{BOUND}\n= N - N since total probability = 1\n= 0",
        f"{BOUND}\n= N sum_i q_i - N since we can take the sum and it = 1\n= 0",
        f"{BOUND}\nSince the sample has tokens, N >= 1\n= N - N = 0",
        f"{LOGS}, which is 0 if q = p\n<= sum_i n_i (q_i/p_i - 1) = N - N = 0",
        f"Step 1: {BOUND}\nStep 2: = N - N = 0",
        f"{BOUND} by the hint = N sum_i q_i - N = 0",
        f"{BOUND}\nn_i = N p_i\n= N sum_i q_i - N = 0",
    ],
    "sample": [
        f"<= {BOUND_11}\n{REST_11}",
        f"L(q) - L(p) <= {BOUND_11}\n{REST_11}\nSo L(q) - L(p) <= 0.",
        f"{START_11} <= {BOUND_11} = 20(q_1 + q_2 + q_3) - (7 + 9 + 4) = 0",
        f"{START_11} <= {BOUND_11} = 20*1 - 20 = 0",
        f"{START_11} <= 20(0.35(q_1/0.35 - 1) + 0.45(q_2/0.45 - 1) + 0.2(q_3/0.2 - 1)) = 20(q_1+q_2+q_3-1) = 0",
        f"{START_11} <= 20((q_1 - 7/20) + (q_2 - 9/20) + (q_3 - 4/20)) = 0",
        "7 ln(20q_1/7) <= 20q_1 - 7\n9 ln(20q_2/9) <= 20q_2 - 9\n4 ln(5q_3) <= 20q_3 - 4\n"
        f"Adding these, {START_11} <= 20(q_1 + q_2 + q_3) - 20 = 0",
        f"{START_11} <= {BOUND_11}\n{REST_11}\nHence L(p) - L(q) >= 0",
        f"L(q) - L(p) = {START_11}\nL(q) - L(p) <= {BOUND_11}\nL(q) - L(p) <= 20 - 20\nL(q) - L(p) <= 0",
        f"{START_11} <= {BOUND_11} = 20(q_1 + q_2 + q_3) - 20\nBecause the q add up to 1, this is zero.",
    ],
}
ENDINGS = ["QED", "Q.E.D.", "qed", "∎", "□", "■", "\\qed", "\\qedhere", "$\\blacksquare$", "(QED)", "as required"]


def mark_of(part, answer):
    return marked("likelihood", "11", **{part: answer})[part]


@pytest.mark.parametrize(("part", "answer"), [(part, answer) for part in PROOFS for answer in PROOFS[part]])
def test_a_true_proof_gets_its_marks(part, answer):
    result = mark_of(part, answer)
    assert result.status == "correct", result.feedback
    assert mark_of(part, result.read_as).status == "correct"


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("joint", [" ", ". ", ", ", "\n"])
def test_an_ending_changes_no_mark(ending, joint):
    scores = [mark_of("general", chain + joint + ending) for chain in (PROOF, BOUND)]
    assert [(part.status, part.score) for part in scores] == [("correct", 3), ("partial", 1)]


@pytest.mark.parametrize(
    ("part", "answer", "thirds", "says"),
    [
        ("general", WEAK, 0, "step 2 is too weak"),
        ("general", f"{WEAK}\nTherefore L(q) - L(p) <= 0. QED", 0, "too weak"),
        ("general", f"We show L(q) - L(p) <= 0.\n{WEAK}\nSo L(q) <= L(p)", 0, "too weak"),
        ("general", f"{BOUND}\n<= sum_i n_i q_i/p_i\n= N", 1, "step 3 is too weak"),
        ("general", f"{BOUND}\n= N sum_i q_i - N\n<= 2N", 2, "too weak"),
        ("general", f"{BOUND}\n= N sum_i q_i - N\n<= 2N\nSo L(q) - L(p) <= 0", 2, "too weak"),
        ("general", f"{BOUND}\n= N - N", 2, "does not join"),
        ("general", f"To show: L(q) - L(p) <= 0\n{BOUND}\n= N - N", 2, "does not join"),
        ("general", f"{LOGS}\n>= sum_i n_i (1 - p_i/q_i)", 0, "does not join"),
        ("general", f"{LOGS}\n>= sum_i n_i (1 - p_i/q_i)\nSo L(q) <= L(p)", 0, "jumps|does not join"),
        ("general", f"{LOGS}\n<= N ln(sum_i q_i)", 0, "does not join"),
        ("general", "L(q) = sum_i n_i ln(q_i) <= 0", 0, "does not join"),
        ("general", "sum_i n_i (q_i/p_i - 1) = N sum_i q_i - N = 0", 2, "does not join"),
        ("general", "0 <= 1", 0, "does not join"),
        ("general", "N >= 0\nSo L(q) <= L(p)", 0, "does not join"),
        ("general", "0 = 0", 0, "does not join"),
        ("general", "N - N = 0", 0, "does not join"),
        ("general", "sum_i q_i = 1", 0, "does not join"),
        ("general", "L(q) - L(p) = L(q) - L(p)", 0, "does not join"),
        ("general", "L(q) - L(p) <= 0", 0, "jumps"),
        ("general", "L(q) <= L(p) QED", 0, "jumps"),
        ("general", "<= 0", 0, "jumps"),
        ("general", "0 >= L(q) - L(p)", 0, "jumps"),
        ("general", "L(q) - L(p) <= 0\nsum_i q_i = 1\nSo L(q) <= L(p)", 0, "jumps|does not join"),
        ("general", "L(q) - L(p) <= N - N = 0", 0, "jumps"),
        ("general", "L(q) - L(p) <= 0 + 0 = 0*N = 0", 0, "jumps"),
        ("general", "L(q) - L(p) <= 0 <= 2N", 0, "jumps"),
        ("general", "L(q) - L(p) = L(q) - L(p) + 0 = 1*(L(q) - L(p)) <= 0", 0, "jumps"),
        ("general", "L(q) - L(p) = sum_i n_i (ln q_i - ln p_i) = N sum_i p_i ln(q_i/p_i) <= 0", 0, "jumps"),
        ("general", "L(q) - L(p) <= N sum_i p_i (q_i/p_i - 1) = 0", 1, "jumps"),
        ("general", f"{BOUND}\n= 0", 1, "jumps"),
        ("general", ">= sum_i n_i (q_i/p_i - 1) = N - N = 0", 0, "Step 1 is false"),
        ("general", "= sum_i n_i (q_i/p_i - 1) = N - N = 0", 0, "Step 1 is false"),
        ("general", "N = 2N", 0, "Step 1 is false"),
        ("general", f"{WEAK}\n<= 0", 0, "Step 5 is false"),
        ("sample", f"{START_11} <= 0", 0, "jumps"),
        ("sample", "L(q) - L(p) <= 0", 0, "jumps"),
        ("sample", f"{START_11} <= 20 - 20 = 0", 0, "jumps"),
        ("sample", f"{START_11} <= 20(q_1 + q_2 + q_3) = 20", 0, "too weak"),
    ],
)
def test_a_chain_that_is_no_proof_is_marked_and_told_why(part, answer, thirds, says):
    result = mark_of(part, answer)
    assert result.status == ("partial" if thirds else "wrong"), result.feedback
    assert result.score / result.max_score == Fraction(thirds, 3)
    assert any(words in result.feedback for words in says.split("|")), result.feedback


@pytest.mark.parametrize(
    ("part", "answer"),
    [
        ("general", "L(q) - L(p) = N sum_i p_i ln(q_i/p_i) <= N ln(sum_i p_i q_i/p_i) = N ln(1) = 0"),
        ("general", "L(q) = L(p) + sum_i n_i ln(q_i/p_i) <= L(p) + sum_i n_i (q_i/p_i - 1) = L(p) + N - N = L(p)"),
        ("general", "prod_i ((q_i/p_i)^(n_i)) <= (sum_i q_i)^N = 1"),
        ("general", "n_i ln(q_i/p_i) <= N q_i - n_i\nSumming, L(q) - L(p) <= 0"),
        ("sample", f"{START_11} <= 7(20q_1/7 - 1) + 9(20q_2/9 - 1) + 4(5(1 - q_1 - q_2) - 1) = 20 - 20 = 0"),
        ("sample", "L(p) - L(q) >= 7(1 - 20q_1/7) + 9(1 - 20q_2/9) + 4(1 - 5q_3) = 20 - 20(q_1 + q_2 + q_3) = 0"),
    ],
)
def test_another_proof_is_never_marked_wrong(part, answer):
    result = mark_of(part, answer)
    assert result.status == "pending", result.feedback


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        (WEAK_11, "plus_one"),
        (f"{WEAK_11}\n<= 0", "plus_one"),
        (f">= {BOUND_11}\n{REST_11}", "bound_reversed"),
        (f"{START_11} <= 20q_1 + 20q_2 + 20q_3\n{REST_11}", "slip:false_step"),
    ],
)
def test_a_mistake_is_named_by_the_step_that_goes_astray(answer, mistake):
    assert mark_of("sample", answer).mistake == mistake


def test_variant_11_has_the_counts_that_these_answers_use():
    assert list(variant("likelihood", "11").questions["likelihood"].given.counts) == [7, 9, 4]


def posed(key, **keys):
    form = msgspec.convert(keys, KINDS["derivation"]).form().in_variant(Setting(key, (), (), lambda text, place: text))
    return form, form.key_from(key)


def credit(answer, key, **keys):
    form, key = posed(key, **keys)
    try:
        return form.judge(form.read(answer).value, key).credit
    except Undecided:
        return "pending"


COIN = {"variables": {"p": [0, 1], "q": [0, 1]}, "constraints": ["p + q = 1"]}
VARIANCE = "p (1-p)^2 + (1-p) p^2 = p (1-p) (1 - p + p) = p - p^2"
TWO_SUMS = {"variables": {"p_i": [0, 1], "q_i": [0, 1]}, "constraints": ["sum_i p_i = 1", "sum_i q_i = 1"]}
GIBBS = "sum_i p_i ln(q_i/p_i) <= sum_i q_i - 1 = 0"
MEANS = "4ab = (a + b)^2 - (a - b)^2 <= (a + b)^2"
EXPANDED = "2(x + 3) + 4 = 2x + 6 + 4 = 2x + 10"


@pytest.mark.parametrize(
    ("answer", "key", "keys", "earns"),
    [
        ("p q^2 + q p^2 = p q (q + p) = p - p^2", VARIANCE, COIN, 1),
        ("p q^2 + q p^2 = p - p^2", VARIANCE, COIN, "pending"),
        ("<= 1 - 1 = 0", GIBBS, TWO_SUMS, 0),
        ("4ab = (a+b)^2 - (a-b)^2\nSo 4ab <= (a+b)^2", MEANS, {"variables": ["a", "b"]}, 1),
        ("(a+b)^2 - 4ab = (a-b)^2 >= 0", MEANS, {"variables": ["a", "b"]}, "pending"),
        ("(a-b)^2 >= 0\nSo 4ab <= (a+b)^2", MEANS, {"variables": ["a", "b"]}, "pending"),
        ("4ab <= 2a^2 + 2b^2", MEANS, {"variables": ["a", "b"]}, 0),
        ("2(x + 3) + 4 = 2(x + 3) + 4 + 0 = 2x + 10", EXPANDED, {"variables": ["x"]}, "pending"),
        ("2(x + 3) + 4 - (2x + 10) = 6 + 4 - 10 = 0", EXPANDED, {"variables": ["x"]}, "pending"),
        ("2(x + 3) + 4 = 2(x + 5)", EXPANDED, {"variables": ["x"]}, 0),
    ],
)
def test_the_same_rules_hold_for_other_keys(answer, key, keys, earns):
    assert credit(answer, key, **keys) == earns


def test_a_check_gets_the_start_that_was_left_out():
    form, _ = posed(EXPANDED, variables=["x"])
    seen = []
    assert form.meets(form.read("= 2x + 10").value, seen.append).credit == 1
    ((left, sign, right),) = seen[0]
    assert (sign, str(left.expand()), str(right)) == ("=", "2*x + 10", "2*x + 10")


def test_a_key_must_have_its_start():
    assert posed(f"= {EXPANDED}", variables=["x"])[1] == posed(EXPANDED, variables=["x"])[1]
    with pytest.raises(CourseError, match="no first line"):
        posed("<= x^2 + 1 <= x^2 + 2", variables=["x"])
