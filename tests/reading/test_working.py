"""Answers with working, remarks and sentences. The cases are model-written and model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import marked, rendered, run, variant

from grader import compare
from grader.answer_files.submission import from_answers
from grader.kinds.number.form import Number
from grader.kinds.sentences.form import SentenceSpec
from grader.marking.mark import mark


def cases(text):
    """Each line is a key, a bar and an answer, in which ⏎ starts a new line."""
    pairs = [line.strip().split(" | ", 1) for line in text.strip().splitlines()]
    return pytest.mark.parametrize(("key", "answer"), [(key, answer.replace("⏎", "\n")) for key, answer in pairs])


@cases(r"""
    1/72 | I get 1/72.
    1/3 | 1/3, as mystery has 3 tokens
    1/3 | 1/3 as there are 3 tokens, so each counts once
    1/2 | 0.5 (2/4)
    1/2 | 1/2 or 50%
    1/2 | 0.5, not 0.4
    1/2 | 0.5 - two of the four are right
    1/2 | 0.5 — 2 of the 4 are right
    1/2 | 1/2. There are 4 predictions and 2 are right.
    1/2 | 0.5⏎TP = 2, FP = 2
    1/2 | Answer: 0.5⏎2 + 2 = 4
    1/2 | Answer: TP = 2, FP = 2, so P = 2/4
    1/2 | Since there are 4 predictions and 2 hits, the precision is 0.5
    1/2 | P = 2/4 = 0.5⏎Check: 0.5 * 4 = 2
    1/2 | P = TP / (TP + FP) = 2 / (2 + 2) = **0.5**
    1/2 | 2 correct / 4 predicted = 0.5
    1/2 | a half
    1/2 | The model predicts 4 spans and 2 of them are correct, which gives 0.5
    1/2 | 0.50 to 2 d.p.
    1/2 | 2/4 is 0.5
    0.82 | 0.82 at α = 2
    0.82 | With α = 2 we get 0.82
    0.099 | p = 0.099 > 0.05
    6 | 6. There are 14 gold words and 8 are found.
    6 | 14 gold - 8 found = 6 missed
    540 | He runs 3*3 = 9 sprints a week⏎So he runs 9*60 = 540 metres a week
    18 | She sells 16 - 3 - 4 = 9 eggs a day.⏎She makes 9 x $2 = $18 every day at the market.
    18 | She makes 9 * 2 = $<<9*2=18>>18 a day.⏎#### 18
    70000 | It cost 80,000+50,000=$130,000⏎So he made 200,000-130,000=$70,000
    2400 | They pack 600 * 4 = 2,400 boxes in 4 days
    46 | Last year she was 3*15 = 45⏎She is a year older: 45 + 1 = 46⏎She is 46 years old now.
    10 | He ate 70 in total.⏎He ate 10 a week because 70 / 7 = 10
    4 | Her dad caught 2 x 3 = 6 fish.⏎He caught 6 - 2 = 4 more fish than she did.
    78 | Mr. Example paid $26/shirt x 3 shirts = $78 on shirts.
    5 | Let x be the age.⏎2x + 3 = 13⏎2x = 10⏎x = 5
    160 | 1.2Y = 192⏎160 = Y
    12 | It takes twice as long as that, so 2*6=12 hours
    30 | 20% of 150 = 30 of the 150 pupils do not come
    15 | There are 2 hours = 120 minutes, so 120/8 = 15 laps
    150 | To pay it in 2 years instead of 5, he pays 250-100 = $150 more per month
    3 | It takes 2/2=1 bolt of white⏎So the total is 2+1=3 bolts for 1 robe
    144 | A case has 6 packs of 8, or 6 x 8 = 48 cans.⏎48 x 3 = 144⏎He bought 144 cans.
    2/7 | F1 ≈ 0.286, much lower than the plain average of 0.583
    20/13 | 20/13 = 1.54, which is more than 1!
    7 | There are 7 gold words that the system didn't find.
    4/9 | 4/9 (0.44 to 2 s.f.)
    1/2 | 1/2 (i.e. 0.5)
    0.4 | It's 0.4, the 0.5 is recall
    72 | May: 48/2=24⏎Total: 48+24=72⏎That is 24 more than in April.
    45 | 50 - 5 = 45⏎Therefore, 45 of the 50 eggs are not broken.
    18 | m + 6 = 2(m - 6)⏎m + 6 = 2m - 12⏎18 = m
    18 | Step 1: 3*4 = 12⏎Step 2: 12+6 = 18⏎Step 3: done
    8 | 3 * 4 = 12⏎That leaves eight
    1/3 | 2 out of 6
    1/3 | two out of six
    123 | one hundred and twenty-three
    5/2 | 2½
    5/2 | two and a half
    0.35 | ,35
    2/3 | 0.(6)
    2/3 | 0.666...
    78.539816 | 78.539 816
    12.5 | €12,50
    1234 | $1,234
    1234 | 617.0 * 2 = 1,234
    1.234 | 0,617 * 2 = 1,234
    10/13 | \begin{align*} F &= \frac{2 \times 5}{5 + 8} \\ &= \frac{10}{13} \end{align*}
    3/4 | So we have $\boxed{\frac{3}{4}}$ of the 4 spans.
    1/2 | Fraction(1, 2)
    3/4 | np.float64(0.75)
    ln(4) | math.log(4)
    3/4 | >>> tp, fp = 3, 1⏎>>> tp / (tp + fp)  # precision⏎0.75
    48 | \lceil 283/6 \rceil
    0.82 | 0.8200000000000001
    1/12 | 1/12 = 0.08
    13/4 | 4+3+3+3 = 13/4 = 3.25
    8/9 | 8/9*100 = 88.9%
    1/6 | 1+1/4+8 = 2/12
    -2.56 | (5-11)/2.345⏎-2.56
    3/4 | 1/2 +⏎1/4
    8*n/S | The derivative is zero at⏎8n/S, since S > 0
    x/7 | P = 3x/21 = x/7 (after cancelling)
    {1, 2} | x=1 or x=2
    {-3, 3} | ±3
    {-3, 3} | x = ±3
    {1, 2} | The roots are 1 and 2, since both give 0
    {(4,4)} | {(4,4)} (just Voltaire)
""")
def test_is_right(key, answer):
    assert compare(answer, key, "exact" if key in ("0.82", "2/3") else "2sf").status == "correct"


@cases(r"""
    1/2 | The precision is not 1/2
    1/2 | I don't think the answer is 0.5
    1/2 | less than 1/2
    1/2 | at least 0.5
    1/2 | 0.5 or more
    1/2 | 0.5 or 0.4
    1/2 | 0.4 (or maybe 0.5)
    1/2 | 0.5 (or maybe 0.4)
    1/2 | maybe 0.5
    1/2 | 0.4⏎0.5
    1/2 | 0.4, 0.5
    1/2 | P = 0.4⏎P = 0.5
    1/2 | 0.4⏎no wait, 0.5
    1/2 | 0.5⏎Actually it is 0.4
    1/2 | 0.5 (this is wrong)
    1/2 | 2/4 = 0.5 is wrong
    1/2 | twice 0.5
    1/2 | minus 0.5
    1/2 | 0.5 squared
    1/2 | 0.5 (times 2)
    1/2 | 0.5 (also 0.4)
    1/2 | 0.5 (could be 0.4)
    1/2 | 0.5 or something else
    1/2 | anything but 0.5
    1/2 | less than 1/2 = 0.5
    1/2 | I am not sure whether P = 0.5
    1/2 | 1/2 if you count reviews, 11/17 if you count words
    1/2 | TP = 2, so 2 of 4
    1200 | 600*2 = 1200⏎After the $100 discount he pays $1100.
    1200 | 600*2 = 1200⏎Since he has $100 already he needs $1100.
    3 | 3 and a quarter
    7 | 7 // 2
    7 | a third of it
    4 | 2 (1+1)
    2 | 3 mınus 1
    {1, 2} | the complement of {1, 2}
    {cat, dog} | {cat, dog} and fish
    1/2 | 0.5 is not the answer
    4/11 | F = 4/11, and then halve it because it's a mean: 2/11
    1/2 | the square root of 0.5
    1/2 | between 0.4 and 0.5
    1/2 | from 0.4 to 0.5
    1/2 | 2/5 = 0.5
    1/2 | TP = 1 + 1 = 3⏎P = 0.5
    1/2 | P = 0.5, R = 0.4
    1/2 | Answer: 0.5⏎Answer: 0.4
    1/2 | 0.5 * N
    1/2 | N - 0.5
    1/2 | 0.5n
    1 | 1 - precision
    1 | 1 - the precision
    2 | 2 million
    2 | 2 and a half
    8 | 8 out of 14
    2/5 | - 2/5
    8/9 | 8/9 = 0.89 = 89
    25 | He got 5/20 * 100 = 25% of them
    1234 | 1,234
    1234 | I count 1,234 of them
    5 | It is 5!
    6 | 6 (14-7)
    {1, 2} | {1, 2} or {3}
    {1, 2} | not {1, 2}
""")
def test_goes_to_a_person(key, answer):
    assert compare(answer, key).status == "unreadable"


@cases(r"""
    3/4 | 3/4 = 0.57
    3/4 | I get 0.6.
    3/4 | P = 3/4⏎Answer: 0.6
    3/4 | TP = 3, FP = 2⏎P = 3/5 = 0.6
    8/9 | 8/9 = 1
    1/3 | 0.3
    x/7 | x/7 = x/8
""")
def test_is_wrong(key, answer):
    assert compare(answer, key).status == "wrong"


def test_a_loose_step_gets_a_note():
    assert "needs brackets: “(1+1)/(4+8)”" in compare("1+1/4+8 = 2/12", "1/6").message
    assert "start a new line" in compare("4+3+3+3 = 13/4", "3.25").message


def test_a_variable_may_be_the_label():
    assert compare("λ = 8n/S + 0λ", "8*n/S + 0*lambda").status == "correct"


@pytest.mark.parametrize(
    ("part", "answer", "status"),
    [
        ("spans.precision", "precision = 0.75, recall = 0.5", "correct"),
        ("spans.recall", "R = 0.75, P = 0.5", "unreadable"),
        ("spans.recall", "- 1/2", "correct"),
        ("spans.recall", "0,500", "correct"),
        ("spans.lopsided", "I would annotate only (0,1)", "correct"),
        ("spans.lopsided", "(0,1) overlaps (1,2)", "unreadable"),
        ("bayes.winner", "The classifier chooses comedy", "correct"),
        ("bayes.winner", "comedy: 0.003, action: 0.002, so comedy", "correct"),
        ("bayes.winner", "Comedy wins, since action has a lower score.", "correct"),
        ("bayes.winner", "comedy is more likely than action", "correct"),
        ("bayes.winner", "comedy loses", "unreadable"),
        ("bayes.winner", "It isn't comedy", "unreadable"),
        ("bayes.winner", "comedy, or maybe action", "unreadable"),
        ("bayes.winner", "action, because comedy is less likely", "wrong"),
        ("bayes.can_flip", "No (0.099 > 0.05)", "correct"),
        ("bayes.can_flip", "No, there is no such α.", "correct"),
        ("bayes.winner", "comedy. No, it is action", "unreadable"),
        ("bayes.winner", "comedy (tied with action)", "unreadable"),
        ("bayes.winner", "anything but comedy", "unreadable"),
        ("bayes.can_flip", "no, maybe", "unreadable"),
        ("bayes.can_flip", "no idea", "unreadable"),
        ("bayes.can_flip", "yes and no", "unreadable"),
        ("significance.significant", "It is not significant at the 5% level.", "correct"),
        ("significance.significant", "Yes, it is not significant", "unreadable"),
        ("mle.estimate", "N = 10⏎a = 5/10 = 0.5⏎b = 3/10 (three times)⏎c = 1 - a - b", "correct"),
        ("mle.estimate", "The estimates are θ_a = 0.5, θ_b = 0.3 and θ_c = 0.2.", "correct"),
        ("mle.estimate", "0.5, 0.3, 0.2", "correct"),
        ("generation.next_word", "0.5, 0.25, 0.25", "unreadable"),
    ],
)
def test_parts_of_the_course(part, answer, status):
    exercise, name = part.split(".")
    assert marked(exercise, **{name: answer.replace("⏎", "\n")})[name].status == status


def key_of(exercise, part):
    question = variant(exercise).questions[exercise]
    return question.form(part).show(question.key(part).value)


@pytest.mark.parametrize(
    "dress",
    [
        "Answer: {}",
        r"\item {}",
        "«{}»",
        "(ii) {}",
        "S1: {}",
        "{} (p = 3/8)",
        "The sentence is {}.",
        "I get: <s> {} </s>",
        '0.6 -> is\nSo the sentence is "{}"',
    ],
)
def test_stray_words_are_not_a_sentences_own(dress):
    assert marked("generation", sampled=dress.format(key_of("generation", "sampled")))["sampled"].status == "correct"


@pytest.mark.parametrize(
    ("dress", "status"),
    [
        ("predicted: {1}, true: {0}", "correct"),
        ("{1} (predicted), {0} (true)", "correct"),
        ("True {0} is most often predicted as {1}", "correct"),
        ("{0} is mistaken for {1} (9 times)", "correct"),
        ("predicted: {0}, true: {1}", "wrong"),
        ("{0} instead of {1}", "unreadable"),
        ("predicted {0} {1}", "unreadable"),
    ],
)
def test_labels_give_the_order(dress, status):
    answer = dress.format(*key_of("confusion", "most_confused").split())
    assert marked("confusion", most_confused=answer)["most_confused"].status == status


def test_a_proof_in_words():
    first, *middle, last = key_of("mle", "proof").split(", ")
    for answer in (
        f"First {first}, then {', '.join(middle)} and finally {last}.",
        f"I think the order is {first} -> {' -> '.join(middle)} -> {last}. The others are false.",
        "\n".join(f"{n}. {step} - this comes next" for n, step in enumerate([first, *middle, last], 1)),
    ):
        assert marked("mle", proof=answer)["proof"].status == "correct"
    order = ", ".join([first, *middle])
    for answer in (f"{order}, {last} (reversed)", f"maybe {order}, {last}", f"{order}. {last} is not hard"):
        assert marked("mle", proof=answer)["proof"].status == "unreadable"


def test_brackets_count_in_a_sentence():
    form = SentenceSpec().form()
    key = form.key_from("(S (NP dogs) (VP bark))")
    assert form.accepts(form.read("( S (NP dogs)(VP bark) )").value, key)
    assert not form.accepts(form.read("(S (NP dogs (VP bark)").value, key)


def test_the_report_marks_what_was_taken():
    result = mark(variant("spans"), from_answers({"spans.precision": "TP = 3 <b>\nP = 3/4 = 0.75 (of 4)"}))
    assert 'TP = 3 &lt;b&gt;\nP = 3/4 = <mark title="Taken as your answer">0.75</mark> (of 4)' in rendered(result)
    assert '"taken": "0.75"' in rendered(result, "json")


def test_check_reads_as_grade_does(tmp_path):
    (file := tmp_path / "a.txt").write_text(
        "assignment: perplexity\n# form of perplexity.cross_entropy: number\nperplexity.cross_entropy: log(8)"
    )
    assert "cross_entropy   3\n" in run("check", file).stdout


VALUES = st.builds("{}/{}".format, st.integers(1, 40), st.integers(41, 99)) | st.integers(2, 99).map(str)
WORKING = st.sampled_from(["{}", "I get {}", "P = {}", "N = 3 + 4 = 7\nso P = {}", "Answer: {}", "It is {} in all"])
REMARKS = st.sampled_from(
    [" (it was {} before)", ", since the other is {}", " # not {}", " because x = {}", "\nNote: {}"]
)


@given(WORKING, VALUES, REMARKS, VALUES)
def test_a_remark_never_changes_the_value(working, value, remark, other):
    assert Number().read(working.format(value) + remark.format(other)).value.value == Number().read(value).value.value


@given(WORKING, VALUES, REMARKS | st.just(""), VALUES, st.sampled_from(["", "R = {}\n", "{} = ", "First {}, then "]))
def test_the_key_elsewhere_earns_nothing(working, value, remark, key, lead):
    if abs(Number().read(value).value.value / Number().read(key).value.value - 1) > 0.5:
        answer = lead.format(key) + working.format(value) + remark.format(key)
        assert compare(answer, key).status != "correct"


@pytest.mark.parametrize("assignment", ["tutorial", "lecture"])
@pytest.mark.parametrize("dress", ["Answer: {}", "{} (I worked this out twice)", "{}, since that is what I found"])
def test_every_kind_takes_a_label_and_a_remark(assignment, dress):
    drawn = variant(assignment, "7")
    parts = [part for part in drawn.assignment.points if part not in drawn.assignment.by_person]
    keys = {
        part: drawn.questions[part.exercise].form(part.name).show(drawn.questions[part.exercise].key(part.name).value)
        for part in parts
    }
    result = mark(drawn, from_answers({part: dress.format(key) for part, key in keys.items()}))
    assert {part.id: part.status for part in result.parts if part.answer} == dict.fromkeys(keys, "correct")


PIECES = ["x", "2/5", "3", "so", "or", "=", ",", "\n", "P", "is", "(", ")", "not", "Answer:", "+", "since", "y", "-"]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=9).map(" ".join))
def test_the_reading_never_depends_on_the_key(answer):
    for keys in (["2/5", "3", "7"], ["x", "x + 3", "2*x/5"]):
        assert len({compare(answer, key).read_as for key in keys} - {""}) <= 1
