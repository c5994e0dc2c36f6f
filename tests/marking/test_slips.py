"""Slips that no author wrote down. The numbers are those of the sheets, worked by hand; the labels are a model's."""

from fractions import Fraction
from pathlib import Path

import pytest
from support import edit, hand_in, load, marked, rendered, run, run_apart, total_of, variant

from grader.answer_files.submission import from_answers
from grader.authoring.checks import Sample, feedback_renders
from grader.courses.variant import draw
from grader.marking.mark import mark
from grader.markup import to_text


def result(assignment, name, answers):
    return mark(variant(assignment, name), from_answers(answers))


@pytest.mark.parametrize(
    ("part", "answer", "cause", "says"),
    [
        (
            "smoothing.mle_seen",
            "2/21",
            "N_for_total",
            "You used 21, the number N of tokens, in place of how often",
        ),
        (
            "bayes.likelihood",
            "4/9",
            "tokens",
            "Your working has 9 for the number of tokens in action reviews, which is 10",
        ),
        ("bayes.likelihood", "0.444", "tokens", "This comes from using 9"),
        ("confusion.accuracy", "72/128", "total", "128 for the number of recordings, which is 118"),
        ("significance.expected", "0.5", "chance_as_answer", "the probability of heads on one toss"),
        ("rhymes.tp", "9", "shared", "two lists share"),
        ("spans.precision", "0.25", "complement", "opposite"),
        ("spans.precision", "4/3", "inverse", "upside down"),
        ("spans.precision", "75", "percent_sign", "% sign"),
        ("bayes.smoothed", "0.0301", "power_of_ten", "10 times too small"),
        ("tuning.cv_mean", "0.841", "digits_swapped", "changed places"),
        ("agreement.chance", "0.5*0.6 + 0.5*0.4 = 0.56", "arithmetic", "right as far as “0.5*0.6 + 0.5*0.4”"),
        ("confusion.uniform", "118/7", "total_left_out", "not been divided by the number of recordings"),
        ("rhymes.type_two", "klinge, minge", "member_missed", "It lacks “vinje”"),
        ("mle.estimate", "a = 5, b = 3, c = 2", "not_normalised", "counts"),
        ("significance.which_test", "binomial", "chose_binomial", "one count of successes"),
    ],
)
def test_a_slip_is_named(part, answer, cause, says):
    exercise, name = part.split(".")
    found = marked(exercise, **{name: answer})[name]
    assert (found.mistake, says in to_text(found.feedback)) == (f"slip:{cause}", True)


@pytest.mark.parametrize(
    ("exercise", "answers"),
    [
        ("smoothing", {"mle_seen": "1/3", "add1_seen": "2/11", "add1_unseen": "1/11", "backoff_seen": "0.5/3"}),
        ("rhymes", {"tp": "7", "fp": "2", "fn": "7", "precision": "7/9"}),
        ("confusion", {"accuracy": "54/79", "majority": "23/79"}),
        ("confusion", {"accuracy": "0.684", "majority": "0.291"}),
        ("agreement", {"observed": "84", "chance": "51.2", "headroom": "11"}),
    ],
)
def test_a_slip_is_charged_once(exercise, answers):
    parts = marked(exercise, "101", **answers)
    assert [parts[name].score for name in answers] == [0] + [1] * (len(answers) - 1)


def test_a_percent_sign_left_off_is_charged_once_in_a_submission():
    answers = {"spans.precision": "75", "bayes.prior": "40"}
    assert [part.status for part in result("tutorial", "original", answers).parts if part.answer] == [
        "wrong",
        "carried",
    ]


def test_a_miscount_goes_on_through_a_right_answer_or_around_it():
    for precision in ("9/10", "9/11"):
        assert marked("rhymes", tp="9", fp="1", precision=precision)["precision"].status == "carried"


@pytest.mark.parametrize(
    ("answer", "status"),
    [("-6/2.3 = -2.61", "correct"), ("-6/2.2 = -2.73", "wrong"), ("-6/2 = -3", "wrong"), ("-2.61", "wrong")],
)
def test_the_right_quantities_may_be_rounded_to_two_figures(answer, status):
    assert marked("significance", "202", z=answer)["z"].status == status  # 22 tosses, so the deviation is 2.345


def test_an_assignment_may_give_a_share_for_the_method(course):
    def score():
        drawn = draw(load("hw", course), 1)
        given = drawn.questions["sums"].given
        return mark(drawn, from_answers({"sums.third": f"({given.a} + {given.b})/3 = 7"})).score

    assert score() == 0
    edit(course / "exercises/hw.toml", "prose", 'method = "50%"\nprose')
    assert score() == Fraction(3, 2)


def test_a_mistakes_very_value_is_that_mistake_inside_the_band():
    assert marked("oov", "101", lidstone_seen="1.3/9.7")["lidstone_seen"].mistake == "no_room"
    assert marked("oov", "101", lidstone_seen="0.134")["lidstone_seen"].status == "correct"


def test_a_cause_is_weighed_against_the_other_answers():
    assert marked("spans", "101", recall="2/4")["recall"].mistake == "swapped"
    assert marked("spans", "101", precision="1/2", recall="2/4")["recall"].mistake == "slip:gold"


@pytest.mark.parametrize(("part", "answer"), [("bayes.likelihood", "0.44"), ("bayes.smoothed", "0.291")])
def test_thin_evidence_gives_no_cause(part, answer):
    exercise, name = part.split(".")
    assert marked(exercise, **{name: answer})[name].mistake is None


@pytest.mark.parametrize(("part", "answer"), [("tuning.fold_size", "204"), ("generation.mean_length", "10/3")])
def test_what_is_no_decimal_was_not_rounded(part, answer):
    exercise, name = part.split(".")
    assert "rounded" not in marked(exercise, **{name: answer})[name].feedback


def test_a_slip_gives_no_number_away_at_hints():
    marks = result("rhymes", "original", {"rhymes.tp": "9", "rhymes.type_two": "klinge, minge"})
    assert all(secret in rendered(marks, "json") for secret in ("which is 10", "It lacks"))
    hints = rendered(marks, "json", "hints")
    assert "Check the number of words that the two lists share." in hints
    assert "10" not in hints.replace("1000", "").partition('"parts"')[2].partition('"line"')[0]
    assert "vinje" not in hints


def test_counts_that_are_all_alike_carry_nothing():
    answers = dict.fromkeys(["tp", "fp", "fn"], "1") | dict.fromkeys(["precision", "recall", "f1"], "0.5")
    for number in range(1, 9):
        parts = marked("rhymes", str(number), **answers)
        assert not any("Your method" in parts[name].feedback for name in ("precision", "recall"))
        assert "slip:complement" not in [part.mistake for part in parts.values()]


def test_a_sheet_that_fits_no_data_goes_to_a_person():
    chain = {"perplexity.cross_entropy": "9", "perplexity.perplexity": "512"}
    rest = dict.fromkeys(["accuracy", "recall", "precision", "macro_f1", "majority", "proportional"], "0.987")
    for answers, status in ((chain, "carried"), (chain | {f"confusion.{n}": a for n, a in rest.items()}, "unreadable")):
        assert {part.id: part.status for part in result("lecture", "1", answers).parts}[
            "perplexity.perplexity"
        ] == status


def test_a_solution_follows_the_students_own_choice():
    given = variant("spans", "5").questions["spans"].given
    spans = sorted(given.gold)[-2:]
    page = rendered(result("spans", "5", {"spans.lopsided": str(set(spans))}), "json")
    assert f"For the annotation {{({spans[0][0]},{spans[0][1]}), ({spans[1][0]},{spans[1][1]})}}" in page
    assert f"Answer: {Fraction(4, 2 + len(given.gold))}" in page


def test_a_solver_without_quantities_gains_the_faults_in_the_result(course):
    drawn = draw(load("hw", course), 1)
    given = drawn.questions["sums"].given
    assert mark(drawn, from_answers({"sums.total": f"-{given.a + given.b}"})).parts[0].mistake == "slip:sign"


def test_an_added_mistake_changes_no_variant_and_a_broken_one_is_reported(course):
    def data():
        return run_apart("key", "hw", "--variant", 5, "--course", course).stdout

    before = data()
    with (course / "exercises/sums.toml").open("a") as spec:
        spec.write('\n[added_mistakes]\nsame = "No different."\nbroken = "Never shown."\n')
    asks = 'work.mistake("same")\n    work.mistake("broken") and given.c\n    '
    edit(course / "solutions/sums.py", "def solve(given, work):\n    ", f"def solve(given, work):\n    {asks}")
    assert data() == before
    said = run_apart("verify", "sums", "--course", course, "--variants", 3).stdout
    assert "the mistake “broken” ends the solver" in said
    assert "sums.py, line " in said
    assert "of simulated slips are given a cause" in said


def test_verify_shows_a_fixed_sheet_that_is_carried():
    assert "fixed sheet that ignores the data is carried to" in run("verify", "perplexity", "--variants", 3).stdout


def test_the_class_report_groups_what_has_no_cause(issued):
    issued()
    hand_in(**{id: f"student: {id}\nsums.total: {2 * total_of(id)}" for id in ("007", "s_2", "s3")})
    assert "for <b>3</b> of 3, the answer is 2 times the key" in Path("class/class-report.html").read_text("utf-8")


def test_the_working_rules_a_slip_out():
    parts = marked("tuning", "5", fold_size="40", train_size="159-39 = 120")
    assert "160" not in parts["train_size"].feedback


@pytest.mark.parametrize("bits", ["16335", "10^9"])
def test_a_huge_answer_is_not_raised_to(bits):
    assert marked("perplexity", "5", cross_entropy=bits, perplexity="4.77")["perplexity"].status == "wrong"


def test_two_slips_in_one_quantity_give_the_same_marks_in_every_process():
    """N is taken as 27 and then as 28. Which of them a set yields last differs with the hash seed."""
    answers = {
        "mle_seen": "1/3",
        "add1_seen": "2/11",
        "interp_seen": "lambda_2/3 + 5*lambda_1/27",
        "interp_unseen": "lambda_1/14",
        "best_weight": "0.321",
    }
    lines = "".join(f"smoothing.{part}: {answer}\n" for part, answer in answers.items())
    Path("a.txt").write_text(f"assignment: tutorial\nvariant: 43\n{lines}")
    first, second = (run_apart("grade", "a.txt", "--json", env={"PYTHONHASHSEED": seed}).stdout for seed in "12")
    assert first == second


def test_a_tiny_probability_is_never_tried_as_a_count():
    """As the number of predictions it makes an exponent of eight million, and the solver hangs."""
    sample = Sample.of(draw(load("perplexity"), "33"))
    tried, explore = [], sample.question.explore

    def recording(mistakes, *arguments, **options):
        tried.extend(slip.value for slip in mistakes if getattr(slip, "quantity", "") == "predictions")
        assert all(value.denominator <= 100 for value in tried)
        return explore(mistakes, *arguments, **options)

    sample.question.explore = recording
    assert (list(feedback_renders(sample)), bool(tried)) == ([], True)


def test_a_slip_that_gives_an_impossible_value_is_not_carried():
    """Three hits in two predictions: F1 of 3/2 and 1/2 is 3/4."""
    assert marked("spans", precision="1.5", recall="1/2", f1="0.75")["f1"].status == "wrong"
