import json
from fractions import Fraction
from itertools import permutations

import pytest
from support import edit, load, marked, run, variant

from grader.answer_files.submission import from_answers
from grader.courses.variant import draw
from grader.marking.mark import mark
from grader.marking.result import points


def outcome(exercise, /, **answers):
    """Each status, with the author's mistake if it has one. Slips are in test_slips.py."""
    parts = marked(exercise, **answers)
    named = {name: part.mistake for name, part in parts.items() if part.mistake and "slip:" not in part.mistake}
    return [f"{parts[name].status} {named.get(name, '')}".strip() for name in answers]


@pytest.mark.parametrize(
    ("exercise", "answers", "expected"),
    [
        ("spans", {"precision": "1/2", "recall": "3/4", "f1": "0.6"}, ["wrong swapped", "carried swapped", "correct"]),
        ("spans", {"f1": "0.625", "token_f1": "5/6"}, ["wrong arithmetic_mean", "carried arithmetic_mean"]),
        ("spans", {"f1": "0.3"}, ["wrong no_factor_two"]),
        (
            "spans",
            {"precision": "1", "recall": "2/3", "f1": "0.8"},
            ["wrong partial_counted", *["carried partial_counted"] * 2],
        ),
        (
            "spans",
            {"lopsided": "{(1,2)}", "lopsided_f1": "2/7", "near_miss": "{(10,11)}"},
            ["wrong one_based", *["carried one_based"] * 2],
        ),
        ("spans", {"lopsided": "{(0,2)}", "near_miss": "{(9,11)}"}, ["wrong end_exclusive", "carried end_exclusive"]),
        ("spans", {"near_miss": "{(9,11)}"}, ["wrong gold_listed"]),
        ("spans", {"precision": "0.6", "recall": "0.5", "f1": "0.55"}, ["wrong", "correct", "carried"]),
        ("spans", {"precision": "0.6", "recall": "0.5", "f1": "0.6"}, ["wrong", "correct", "correct"]),
        ("spans", {"precision": "0.9", "f1": "0.7"}, ["wrong", "wrong arithmetic_mean"]),
        ("spans", {"precision": "0.9", "recall": "0.1", "f1": "0.18"}, ["wrong", "wrong", "carried"]),
        ("spans", {"precision": "0.9", "recall": "0.1", "f1": "0.4"}, ["wrong"] * 3),
        ("spans", {"lopsided": "{(9,11)}", "lopsided_f1": "2/7"}, ["correct", "correct"]),
        ("spans", {"lopsided": "{(0,1), (5,5)}", "lopsided_f1": "1/2"}, ["wrong", "carried"]),
        ("spans", {"lopsided": "{(0,1), (5,5)}", "lopsided_f1": "2/7"}, ["wrong", "wrong"]),
        ("smoothing", {"add1_seen": "1/3", "add1_unseen": "1/9"}, ["wrong v_without_start", "carried v_without_start"]),
        ("smoothing", {"add1_seen": "3/11", "add1_unseen": "1/9"}, ["wrong v_plus_one", "wrong v_without_start"]),
        ("smoothing", {"add1_seen": "3/2", "add1_unseen": "1/2"}, ["wrong v_not_added", "carried v_not_added"]),
        ("smoothing", {"add1_seen": "3/23"}, ["wrong n_for_v"]),
        ("smoothing", {"add1_seen": "3/14", "add1_unseen": "1/14"}, ["wrong", "carried"]),
        (
            "smoothing",
            {"interp_seen": "λ1+λ2/7", "interp_unseen": "λ2/21", "best_weight": "17/24"},
            ["wrong weights_swapped", *["carried weights_swapped"] * 2],
        ),
        ("smoothing", {"interp_seen": "λ1/5+λ2", "best_weight": "5/16"}, ["wrong", "carried"]),
        ("smoothing", {"interp_seen": "1-0.857λ1", "interp_unseen": "0.048(1-λ2)"}, ["correct"] * 2),
        ("smoothing", {"interp_seen": "0.143+0.857λ2", "interp_unseen": "0.05λ1"}, ["correct", "wrong"]),
        ("bayes", {"smoothed": "0.439", "ratio": "1.51"}, ["wrong unscaled", "carried unscaled"]),
        ("bayes", {"likelihood": "4/11", "smoothed": "4.7/16.6"}, ["wrong", "carried"]),
        ("bayes", {"likelihood": "0.3", "smoothed": "3.7/15.6"}, ["wrong", "carried"]),
        (
            "smoothing",
            {"mle_seen": "2/3", "add1_seen": "3/11", "backoff_seen": "1/2"},
            ["wrong wrong_word_counted", *["carried wrong_word_counted"] * 2],
        ),
        ("smoothing", {"interp_seen": "(1-λ1/10^9)^(10^9)", "best_weight": "0.5"}, ["wrong", "wrong"]),
        (
            "rhymes",
            {"fp": "5", "fn": "5", "precision": "2/3", "recall": "2/3", "f1": "2/3"},
            ["wrong"] * 2 + ["carried"] * 3,
        ),
        ("spans", {"precision": "3/6", "recall": "1/2", "f1": "1/2"}, ["wrong", "correct", "carried"]),
        ("bayes", {"ratio": "1.51"}, ["wrong unscaled"]),
        ("bayes", {"smoothed": "0.288"}, ["wrong v_plus_one"]),
        ("bayes", {"smoothed": "4.7/14.2"}, ["wrong class_vocabulary"]),
        (
            "bayes",
            {"likelihood": "1", "smoothed": "2.7/7.6"},
            ["wrong documents_for_tokens", "carried documents_for_tokens"],
        ),
        ("bayes", {"ratio": "0.76", "winner": "action"}, ["wrong inverted", "carried inverted"]),
        ("bayes", {"smoothed": "0.439", "ratio": "0.663"}, ["wrong unscaled", "wrong inverted"]),
        ("bayes", {"ratio": "0.2", "winner": "action"}, ["wrong", "carried"]),
        ("bayes", {"ratio": "1.32", "winner": "action"}, ["correct", "wrong"]),
        ("bayes", {"winner": "action"}, ["wrong"]),
        (
            "generation",
            {"next_word": "is=2/3, and=1/3", "mean_length": "5.25 words"},
            ["wrong end_left_out", "wrong both_markers"],
        ),
        ("generation", {"p_novel": "17/48"}, ["wrong not_novel"]),
        ("mle", {"gap": "3.97"}, ["wrong base_two"]),
        (
            "rhymes",
            {"fp": "3", "fn": "1", "precision": "10/13"},
            ["wrong errors_swapped", *["carried errors_swapped"] * 2],
        ),
        ("rhymes", {"precision": "10/13", "recall": "10/11"}, ["wrong swapped", "carried swapped"]),
        ("rhymes", {"tp": "4", "precision": "4/5"}, ["wrong", "carried"]),
        ("significance", {"p_value": "0.21", "mcnemar_p": "0.021"}, ["wrong one_sided", "carried one_sided"]),
        ("significance", {"p_value": "0.01", "significant": "yes"}, ["wrong", "carried"]),
        ("tuning", {"best_alpha": "1", "test_score": "0.83"}, ["wrong tuned_on_test", "carried tuned_on_test"]),
    ],
)
def test_a_mistake_is_named_and_charged_once(exercise, answers, expected):
    assert outcome(exercise, **answers) == expected


@pytest.mark.parametrize(
    ("exercise", "answers"),
    [
        ("spans", {"precision": "0", "recall": "0", "f1": "0"}),
        ("spans", {"precision": "0.9", "recall": "0.9", "f1": "0.9"}),
        ("spans", {"precision": "0.9", "recall": "0.901", "f1": "0.9"}),
        ("spans", {"precision": "2", "recall": "0.25", "f1": "4/9"}),
        ("spans", {"precision": "(0.9", "recall": "0.3", "f1": "0.45"}),
        ("spans", {"lopsided": "{}", "lopsided_f1": "0"}),
        ("spans", {"lopsided": "(0,1) (5,5) (7,7) (9,11) (15,15) (17,17)", "lopsided_f1": "1"}),
        ("smoothing", {"mle_seen": "0", "add1_seen": "3/2", "interp_seen": "λ1/7", "best_weight": "0"}),
        ("significance", {"expected": "17", "z": "0"}),
        ("rhymes", {"tp": "4.5", "precision": "9/11"}),
        ("agreement", {"chance": "0", "kappa": "0.7"}),
        ("generation", {"next_word": "is=0.1, and=0.1, </s>=0.1", "p_novel": "1-(1/20+3/80+1/240)"}),
    ],
)
def test_impossible_and_trivial_values_are_not_carried(exercise, answers):
    assert sum(part.score for part in marked(exercise, **answers).values()) == 0


def test_carrying_from_a_rounded_right_answer():
    parts = marked("perplexity", cross_entropy="2.7", perplexity="6.5")
    assert (parts["cross_entropy"].status, parts["perplexity"].status) == ("correct", "carried")
    assert "rounded" in parts["perplexity"].feedback
    assert parts["perplexity"].score == 1


def test_a_carried_answer_names_just_what_it_follows_from():
    parts = marked("rhymes", tp="4", fn="7", precision="4/5")
    assert parts["precision"].feedback.endswith("your answer to `tp`.")
    parts = marked("rhymes", tp="4", fp="2", fn="6", recall="4/10", type_one="klinge")
    assert parts["recall"].feedback.endswith("your answer to `tp` and `fn`.")
    parts = marked("spans", precision="3/4", recall="0.9", f1="0.1", lopsided="(0,1) (5,5)", lopsided_f1="1/2")
    assert parts["lopsided_f1"].feedback.endswith("your answer to `lopsided`.")


def test_the_f1_of_a_right_annotation_that_is_not_the_example():
    questions = ((number, variant("spans", number).questions["spans"].given) for number in range(200))
    number, data = next((number, data) for number, data in questions if data.low * len(data.gold) > 2)
    parts = marked("spans", number, lopsided=str(set(data.gold[:2])), lopsided_f1=f"4/(2 + {len(data.gold)})")
    assert (parts["lopsided"].status, parts["lopsided_f1"].status) == ("correct", "correct")


@pytest.mark.parametrize(
    ("choice", "third", "status"),
    [("12", "4", "correct"), ("12", "2", "wrong"), ("9", "3", "carried"), ("6", "2", "correct"), ("", "2", "correct")],
)
def test_a_later_part_is_about_the_students_own_choice(course, choice, third, status):
    edit(
        course / "solutions/sums.py",
        'given.a * given.b if work.mistake("product") else given.a + given.b',
        "6, check=lambda n: n % 2 == 0",
    )
    edit(course / "exercises/sums.toml", 'product = "This multiplies."', "")
    drawn = draw(load("hw", course), 1)
    assert mark(drawn, from_answers({"sums.total": choice, "sums.third": third})).parts[1].status == status


def test_carrying_from_the_exact_value_behind_a_rounded_one():
    # log2(1000)/4 is 2.49, typed as 2.5. It gives a perplexity of 5.62, where 2.5 would give 5.66.
    assert outcome("perplexity", probability="1/1000", cross_entropy="2.5", perplexity="5.6") == [
        "wrong",
        "carried",
        "carried",
    ]


def test_a_choice_is_blamed_on_a_mistake_of_its_own():
    assert {*outcome("perplexity", better="A"), *outcome("perplexity", better="B")} == {
        "correct",
        "wrong higher_is_better",
    }


def test_the_spec_can_give_less_for_a_carried_answer(course):
    edit(course / "exercises/sums.toml", "points = 3", "points = 3\ncarry = 0.5")
    drawn = draw(load("hw", course), 1)
    result = mark(drawn, from_answers({"sums.total": "30", "sums.third": "10"}))
    assert [(part.status, part.score) for part in result.parts] == [("wrong", 0), ("carried", Fraction(3, 2))]
    assert (result.score, result.max_score) == (Fraction(3, 2), 4)


@pytest.mark.parametrize(
    ("exercise", "part", "answer", "share", "says"),
    [
        ("generation", "next_word", "P(is|language) = 0,5; P(and|language) = 1/4; P(</s>|language) = 25%", 1, ""),
        ("generation", "next_word", "is 1/2, and 1/4, </s> 1/4, like 0", 1, ""),
        ("generation", "next_word", "| word | p |\n|---|---|\n| IS | .5 |\n| and | .25 |\n| </s> | .25 |", 1, ""),
        ("generation", "next_word", "is = 1/2 and = 1/4", Fraction(2, 3), "missing"),
        ("generation", "next_word", "is=1/2, and=1/4, </s>=1/4, like=1/4", Fraction(3, 4), "like"),
        ("generation", "sentences", "1. <s> Language </s>\n2. awesome\n3. awesome\n4. language and students.", 1, ""),
        ("generation", "sentences", "language\nawesome", Fraction(1, 2), "4 sentences"),
        ("generation", "sentences", "language\nawesome\nlanguage\nawesome\nlanguage is", Fraction(4, 5), r"is \</s\>"),
        ("generation", "sampled", "<s> language is awesome students </s>", 1, ""),
        ("generation", "sampled", "language is like", 0, "word 3"),
        ("spans", "near_miss", "(9,10), (5,5)", Fraction(1, 2), "(5,5)"),
        ("spans", "lopsided", "{(0,1), (3,3)}", 0, "precision is 1/2"),
        ("spans", "lopsided", "{(40,50)}", 0, "positions 0 to 17"),
        ("smoothing", "weights", r"\lambda_1 = 1/3 and \lambda_2 = 2/3", 1, ""),
        ("smoothing", "weights", "(λ₁, λ₂) = (0.2, 0.8)", 1, ""),
        ("smoothing", "weights", "λ1 = λ2 = 0.5", 1, ""),
        ("smoothing", "weights", "0.4,0.6", 1, ""),
        ("smoothing", "weights", "λ1 = 0.3, λ2 = 0.6", 0, "sum to 0.9"),
        ("smoothing", "weights", "λ1 = 0, λ2 = 1", 0, "plain bigram"),
        ("smoothing", "weights", "λ1 = 1.5, λ2 = -0.5", 0, "negative"),
        ("mle", "estimate", r"\theta_a = 5/10 = 0.5, θ_b = 0.3, P(X=c) = 0.2", 1, ""),
        ("bayes", "winner", "The genre is Comedy.", 1, ""),
        ("bayes", "winner", "comedy or action", 0, "one of"),
        ("bayes", "winner", "not action: comedy", 0, "one of"),
        ("generation", "next_word", "is - 1/2\nand - 1/4\n</s> - 1/4", 1, "right"),
        ("generation", "sentences", "a) language\nb) awesome\nc) awesome\nd) language", 1, ""),
        ("mle", "estimate", "a=0.5, a=0.9, b=0.3, c=0.2", 0, "two different"),
        ("mle", "estimate", "θa=0.5, θb=0.3, θc=0.2", 1, ""),
        ("significance", "which_test", "McNemar's test", 1, ""),
        ("tuning", "leak", "Stage c", 1, ""),
        ("perplexity", "cross_entropy", "2.67 bits per prediction", 1, ""),
        ("bayes", "prior", "40", 0, "% sign"),
        ("confusion", "most_confused", "(boredom, Neutral)", 1, ""),
        ("confusion", "most_confused", "Boredom as Neutral", 1, ""),
        ("rhymes", "type_two", "klinge, minge and vinje", 1, ""),
        ("rhymes", "type_two", "klinge, mnge", 0, "Did you mean minge"),
    ],
)
def test_kinds(exercise, part, answer, share, says):
    result = marked(exercise, **{part: answer})[part]
    assert result.score == share * result.max_score
    assert says in result.feedback


NEEDS = {
    "counts": [], "increasing": [], "distribution": [], "sum": ["counts", "increasing"],
    "cross_entropy": ["sum", "distribution"], "gibbs": ["cross_entropy"], "conclusion": ["gibbs"],
}  # fmt: skip


def proof(steps, name="original"):
    labels = {step.name: label for label, step in variant("mle", name).questions["mle"].form("proof").steps.items()}
    return marked("mle", name, proof=" -> ".join(labels[step] for step in steps))["proof"], labels


def test_exactly_the_orders_that_respect_the_dependencies_are_right():
    for start in permutations(list(NEEDS)[:5]):
        steps = [*start, "gibbs", "conclusion"]
        is_valid = all(steps.index(need) < steps.index(step) for step in steps for need in NEEDS[step])
        assert (proof(steps)[0].status == "correct") == is_valid


def test_proof_credit_goes_by_edits():
    steps = list(NEEDS)
    assert proof(steps[:-1])[0].score == 3 * Fraction(6, 7)
    swapped, labels = proof([*steps[:5], "conclusion", "gibbs"])
    assert swapped.score == 3 * Fraction(5, 7)
    assert f"Step {labels['conclusion']} does not follow yet: step {labels['gibbs']}" in swapped.feedback
    false, _ = proof([*steps, "over_k"])
    assert false.score == 3 * Fraction(6, 7)
    assert "10/3" in false.feedback
    assert proof(steps, "1")[1] != labels


def test_a_solvers_crash_is_an_error_and_not_the_students_fault(course, tmp_path):
    edit(course / "solutions/sums.py", "total / 3", "print('noise') or {}['oops']")
    (course / "exercises/both.toml").write_text('exercises = ["sums", "bayes"]')
    (tmp_path / "a.txt").write_text("assignment: both\nsums.total: 5\nbayes.prior: 0.4")
    output = json.loads(run("grade", "a.txt", "--course", course, "--json", status=1).stdout)
    parts = {part["id"]: part for part in output["results"][0]["parts"]}
    assert (parts["sums.total"]["status"], parts["bayes.prior"]["status"]) == ("error", "correct")
    assert "oops" not in parts["sums.total"]["feedback"]
    assert "sums.py, line 7: KeyError" in output["problems"][0]["message"]


@pytest.mark.parametrize(
    ("value", "text"),
    [("7", "7"), ("1/2", "0.5"), ("2/3", "0.67"), ("1/8", "0.13"), ("9999/1000", "10"), ("1/1000", "0")],
)
def test_points_round_halves_up(value, text):
    assert points(Fraction(value)) == text
