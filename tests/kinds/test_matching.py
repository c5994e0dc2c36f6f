"""Matching: what is read, what it earns, what a report may say, and what an author is told."""

import re
from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from itertools import permutations
from pathlib import Path

import pytest
from support import edit, exercise_with, load, rendered, run

from grader.answer_files.submission import from_answers, read_submission
from grader.authoring.checks import CHECKS, Sample
from grader.courses.variant import draw, from_data
from grader.errors import GraderError
from grader.marking.mark import mark as mark_variant

CAPITALS = {"Peru": "Lima", "Italy": "Rome", "Norway": "Oslo"}
PART = {"kind": "matching", "key": CAPITALS, "spare": ["Milan", "Bergen"]}
SOLVER = """
def draw(rng):
    return {"numbers": rng.sample(range(11, 40), 3)}

def solve(given, work):
    times = 3 if work.mistake("tripled") else 2
    options = {n * factor for n in given.numbers for factor in (2, 3)}
    doubles = work.part("value", {n: n * times for n in given.numbers}, options=sorted(options))
    work.part("total", sum(map(int, doubles.values())))
"""


def sheet_of(course, variant="original"):
    """The blank answer file, and each label by its text."""
    run("sheet", "case", "--course", course, "--variant", variant, "--out", f"sheet{variant}")
    blank = Path(f"sheet{variant}/answers.txt").read_text("utf-8")
    return blank, {text: label for label, text in re.findall(r"- (\w+): (.+)", blank)}


def filled(blank, answer):
    Path("mine.txt").write_text(blank.replace("\ncase.value:", f"\ncase.value: {answer}"), "utf-8")
    return "mine.txt"


def read(name):
    return read_submission(Path(name).read_bytes())


def result_of(course, variant, answers):
    return mark_variant(draw(load("case", course), variant), answers)


@pytest.fixture
def capitals(tmp_path):
    """Marks an answer file in which {Lima} stands for Lima's letter."""
    exercise_with(tmp_path / "course", value=PART)
    blank, labels = sheet_of(tmp_path / "course")
    return lambda answer: result_of(
        tmp_path / "course", "original", read(filled(blank, answer.format(**labels)))
    ).parts[0]


@pytest.fixture
def doubles(tmp_path):
    (tmp_path / "course/solutions").mkdir(parents=True)
    (tmp_path / "course/solutions/case.py").write_text(SOLVER)
    (tmp_path / "course/exercises").mkdir()
    (tmp_path / "course/exercises/case.toml").write_text(
        'title = "Doubles"\nmistakes.tripled = "That is three times."\n[parts.value]\nask = "Double each."\n'
        'kind = "matching"\n[parts.total]\nask = "Add the doubles."\n'
    )
    return tmp_path / "course"


RIGHT = [
    "1-{Lima}, 2-{Rome}, 3-{Oslo}",
    "3-{Oslo}; 1-{Lima} and 2-{Rome}.",
    "\n1: {Lima}\n2: {Rome}\n3: {Oslo}",
    "1. {Lima}\n2. {Rome}\n3. {Oslo}",
    "\n1) {Lima}\n2) {Rome}\n\n3) {Oslo}",
    "\n- 1 – {Lima}\n- 2 – {Rome}\n- 3 – {Oslo}",
    "\n* **1** → {Lima}\n* **2** → {Rome}\n* **3** → {Oslo}",
    "1{Lima} 2{Rome} 3{Oslo}",
    "1{Lima}2{Rome}3{Oslo}",
    "1 -> {Lima}, 2 => {Rome}, 3 = {Oslo}",
    "(1, {Lima}), (2, {Rome}), (3, {Oslo})",
    "{{1: '{Lima}', 2: '{Rome}', 3: '{Oslo}'}}",
    "$1 \\to {Lima}, 2 \\to {Rome}, 3 \\to {Oslo}$",
    "{Rome}-2, {Lima}-1, {Oslo}-3",
    "{Lima}, {Rome}, {Oslo}",
    "{Lima} {Rome} {Oslo}",
    "{Lima}, {Rome}, and {Oslo}",
    "{Lima}{Rome}{Oslo}",
    "Answer: {Lima}{Rome}{Oslo}",
    "Answer: 1-{Lima}, 2-{Rome}, 3-{Oslo}",
    "My answers are:\n1-{Lima}\n2-{Rome}\n3-{Oslo}",
    "**1-{Lima}, 2-{Rome}, 3-{Oslo}**",
    "lima, ROME, Oslo",
    "Italy - Rome, peru-lima, Norway: {Oslo}",
    "\nPeru: Lima\nItaly: Rome\nNorway: Oslo",
    "Peru goes with Lima. Item 2 is option {Rome}. 3 matches Oslo.",
    "1. Peru - {Lima}. Lima\n2 (Italy): {Rome} (Rome)\n3: Oslo ({Oslo})",
]
PARTLY = {
    "1-{Lima}, 2-{Rome}": 2,
    "1-{Lima}, 2-?, 3-{Oslo}": 2,
    "1: {Lima}\n2:\n3: {Oslo}": 2,
    "1: {Lima}\n2: -\n3:": 1,
    "{Lima}, ?, {Oslo}": 2,
    "1-{Lima}, 2-{Milan}, 3-{Oslo}": 2,
    "{Rome}, {Rome}, {Rome}": 1,
    "2-{Lima}, 3-{Rome}, 1-{Oslo}": 0,
}
REFUSED = {
    "1-{Lima}, 1-{Rome}, 3-{Oslo}": "Item 1 is given twice",
    "1-{Lima}, Peru: Rome": "Item 1 is given twice",
    "1-{Lima}, {Rome}, 3-{Oslo}": "Item 1 has more than one option",
    "1-{Lima} or {Rome}": "more than one option",
    "1-{Lima}/{Rome}": "more than one option",
    "1 {Lima} {Rome} 2": "more than one option",
    "1-{Lima}, 2-Z": "no option “Z”",
    "1-{Lima}, 4-{Rome}": "no item “4”",
    "1-{Lima}, 2-Turin": "“Turin” is neither",
    "1-{Lima}, 2-{Rome}?": "question mark",
    "{Lima}? {Rome}": "not clear which item",
    "1-{Lima}, 2-maybe {Rome}": "“maybe”",
    "1 is not {Lima}": "“not”",
    "1-{Lima}, 2-{Rome}, no wait": "takes something back",
    "{Lima}, {Rome}": "3 items, and this list has 2",
    "{Lima} {Rome}, {Oslo}": "not clear which item",
    "{Lima} ({Rome}) {Oslo}": "not clear which item",
    "{Lima}-{Rome}, {Oslo}": "not clear which item",
    "1: {Lima} (Rome)": "not the same",
    "1, 2 - {Lima}": "what “1” goes with",
    "1-{Lima}-2-{Rome}": "what “2” goes with",
    "2, 1, 3": "what “2” goes with",
    "1-?, 2-?": "No item is given an option",
}


def test_the_ways_to_type_the_right_answer(capitals):
    assert [answer for answer in RIGHT if capitals(answer).status != "correct"] == []


def test_letters_may_be_small(tmp_path):
    mark = exercise_with(tmp_path, value=PART)
    assert [mark(answer).read_as for answer in ("1-b, 2a", "c, a, e")] == ["1-B, 2-A", "1-C, 2-A, 3-E"]


def test_each_item_earns_its_share(capitals):
    marks = {answer: capitals(answer) for answer in PARTLY}
    assert {answer: mark.score * 3 for answer, mark in marks.items()} == PARTLY
    assert {mark.status for mark in marks.values()} == {"partial", "wrong"}


def test_a_doubt_is_refused_with_its_cause(capitals):
    for answer, cause in REFUSED.items():
        mark = capitals(answer)
        assert (mark.status, cause in mark.feedback) == ("unreadable", True), (answer, mark.feedback)


def test_all_or_nothing(tmp_path):
    mark = exercise_with(tmp_path, value=PART | {"all_or_nothing": True})
    assert [mark(answer).score for answer in ("Lima, Rome, Oslo", "Lima, Rome, Milan")] == [1, 0]
    assert "Only the whole right list" in sheet_of(tmp_path)[0].replace("\n# ", " ")


SLOPES = {"'$\\cos x$'": "$-\\sin x$", "'$-\\cos x$'": "$\\sin x$"}


@pytest.mark.parametrize(
    ("key", "answer", "score"),
    [
        ({"dog": "noun", "run": "verb", "cat": "noun"}, "noun, verb, noun", 1),
        (SLOPES, "1: -sin x, 2: sin x", 1),
        (SLOPES, "1-sin x, 2-sin x", None),
        (SLOPES, "1 - sin x", None),
        (SLOPES, "- -sin x\n- sin x", None),
        (SLOPES, "1 -- -sin x, 2 -- sin x", None),
        (SLOPES, "1 :- -sin x, 2 :- sin x", None),
        ({"up": "5", "down": "7"}, "1: -5, 2: 7", None),
        ({"up": "5", "down": "7"}, "1 -5, 2 7", None),
        ({"up": "5", "down": "7"}, "-5, 7", None),
        ({"up": "5", "down": "7"}, "1: 5.7", None),
        ({"up": "-5", "down": "7"}, "-5, 7", 1),
        ({"slope": "f'", "height": "f g"}, "1: f', 2: f g'", None),
        ({"cobalt": "Co", "monoxide": "CO"}, "CO, Co", 0),
        ({"cobalt": "Co", "monoxide": "CO"}, "co, co", None),
        ({"Unix": "C", "Django": "Python", "Rails": "Ruby"}, "1-C, 2-Python, 3-Ruby", 1),
        ({"A": "rising", "B": "falling"}, "A: rising, B: falling", 1),
        ({"rising": "B", "falling": "A"}, "1-B, 2-A", 1),
        ({"2": "even", "1": "odd"}, "Q1: even, q2 odd", 1),
        ({"2": "even", "1": "odd"}, "1: odd, 2: even", None),
        ({"pair": "2", "single": "1"}, "1-2, 2-1", None),
        ({"a": "1", "b": "5", "c": "2", "d": "7"}, "1 5 2 7", None),
        ({"gift": "poison", "poison": "gift"}, "gift - poison", None),
        ({"answer": "reply", "question": "query"}, "answer: reply, question: query", 1),
        ({"both": "and", "either": "or", "neither": "not or"}, "both: and, either: or, neither: not or", 1),
    ],
)
def test_words_that_could_be_taken_for_something_else(tmp_path, key, answer, score):
    mark = exercise_with(tmp_path, value={"kind": "matching", "key": key})(answer)
    assert (None if mark.status == "unreadable" else mark.score) == score
    assert [fault for check in CHECKS for fault in check(Sample.of(draw(load("case", tmp_path), 1)))] == []


def test_each_variant_has_its_own_letters_and_check_reads_them_without_the_course(tmp_path):
    exercise_with(course := tmp_path / "course", value=PART)
    keys = set()
    for variant in range(1, 5):
        blank, labels = sheet_of(course, variant)
        assert list(labels.values()) == [*"123ABCDE"]
        keys.add(key := "1-{Lima}, 2-{Rome}, 3-{Oslo}".format(**labels))
        assert f"case.value: {key}" in run("key", "case", "--variant", variant, "--course", course).stdout
        assert key in run("check", filled(blank, "Italy: Rome, Peru: Lima, 3 oslo")).stdout
    assert len(keys) > 2


def test_the_blank_file_is_the_same_whatever_the_key(tmp_path):
    blanks = set()
    for cities in permutations(CAPITALS.values()):
        exercise_with(tmp_path / "course", value=PART | {"key": dict(zip(CAPITALS, cities, strict=True))})
        blanks.add(sheet_of(tmp_path / "course", 3)[0])
    assert len(blanks) == 1


def test_a_solver_gives_the_lists_a_mistake_and_a_part_that_follows(doubles):
    for variant in (1, 2, 3):
        numbers = draw(load("case", doubles), variant).questions["case"].given.numbers
        blank = sheet_of(doubles, variant)[0]
        letters = {int(text): label for label, text in re.findall(r"- ([A-Z]): (\d+)", blank)}
        for times, expected in ((2, ["correct", "correct", None]), (3, ["wrong", "carried", "tripled"])):
            answer = ", ".join(letters[n * times] for n in numbers)
            # With none of the sheet's comments, which tell its edition.
            Path("bare.txt").write_text(f"case.value: {answer}\ncase.total: {sum(numbers) * times}")
            first, second = result_of(doubles, variant, read("bare.txt")).parts
            assert [first.status, second.status, first.mistake] == expected
    run("verify", "--course", doubles, "--variants", 5)


def test_a_named_mistake_lists_only_what_differs_and_keeps_its_share(course):
    run("new", "case", "--kind", "matching", "--course", course)
    (mark,) = result_of(course, 2, from_answers({"case.capitals": "Sydney, Toronto, Wellington, Lima"})).parts
    assert (mark.mistake, mark.score) == ("largest", Fraction(1, 2))


def test_texts_are_filled_in_and_stay_text(tmp_path):
    texts = {"items": {"a": "$P(a|b)$", "b": "<b>{{ 6 * 7 }}</b>"}, "options": {"x": "{{ 1 + 4 }} <i>", "y": "*no*"}}
    mark = exercise_with(tmp_path, value={"kind": "matching", "key": {"a": "x", "b": "y"}} | texts)
    assert mark("1: 5 <i>, <b>42</b>: no").score == 1
    sheet_of(tmp_path)
    report = rendered(result_of(tmp_path, 1, from_answers({"case.value": "no, no"})))
    for page in (Path("sheetoriginal/sheet.html").read_text("utf-8"), report):
        assert "&lt;b&gt;42&lt;/b&gt;" in page
        assert "5 <i>" not in page
    assert report.count('<td class="wrong">') == report.count('<td class="correct">') == 1


def test_a_renamed_option_moves_no_other_options_letter(tmp_path):
    exercise_with(tmp_path, value=PART)
    issued, labels = draw(load("case", tmp_path), 1), sheet_of(tmp_path, 1)[1]
    edit(tmp_path / "exercises/case.toml", "Milan", "Milano")
    later = from_data(load("case", tmp_path), "1", issued.data)
    answers = [text.format(**labels) for text in ("{Lima} {Rome} {Oslo}", "2-{Milan}")]
    marks = [mark_variant(later, from_answers({"case.value": answer})).parts[0] for answer in answers]
    assert [mark.status for mark in marks] == ["correct", "unreadable"]


@pytest.mark.parametrize("level", ["marks", "hints"])
@pytest.mark.parametrize("options", ["wxy", "wxyz", "vwxyz"])
def test_no_report_short_of_the_solutions_fits_only_one_key(tmp_path, options, level):
    keys = defaultdict(list)
    for key in permutations(options, 3):
        part = {"kind": "matching", "key": dict(zip(CAPITALS, key, strict=True)), "options": list(options)}
        exercise_with(tmp_path, value=part)
        result = result_of(tmp_path, 1, from_answers({"case.value": "w, x, y"}))
        if result.score < 1:
            keys[tuple(rendered(result, format, level) for format in ("html", "text", "json"))].append(key)
    assert min(map(len, keys.values())) > 1


@pytest.mark.parametrize(("level", "is_shown"), [("marks", False), ("hints", True), ("solutions", True)])
def test_a_report_marks_each_item(tmp_path, level, is_shown):
    exercise_with(tmp_path, value=PART)
    report = rendered(result_of(tmp_path, 1, from_answers({"case.value": "1: Lima, 2: Milan"})), "markdown", level)
    said = ["(Lima) ✓", "(Milan) ✗", "not right for item 2.", "no option for item 3."]
    assert [words in report for words in said] == [is_shown] * 4
    assert ("(Rome)" in report) == (level == "solutions")


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"key": "1-A, 2-B"}, "`key` is a table of items"),
        ({"key": {"a": 1, "b": 2}}, "`key` is a table of items"),
        ({"key": {"Peru": "Lima"}}, "2 items or more"),
        ({"key": {"a": "same", "b": "same"}, "spare": []}, "2 options or more"),
        ({"options": ["Lima", "Roma", "Oslo"]}, "“Rome”, which is no option. Did you mean Roma?"),
        ({"spare": ["Rome"]}, "Remove it from `spare`"),
        ({"spare": [f"town {n}" for n in range(24)]}, "letters for 26 options"),
        ({"items": {"Itly": "Italia"}}, "`items` names “Itly”"),
        ({"items": {"Italy": "Peru"}}, "two of the items read “Peru”"),
        ({"wrong": {"big": {"Itly": "Milan"}}}, "`wrong.big` names “Itly”, which is no item"),
        ({"wrong": {"big": {"Italy": "Turin"}}}, "`wrong.big` names “Turin”, which is no option"),
    ],
)
def test_a_bad_spec_is_named(tmp_path, keys, complaint):
    with suppress(GraderError):
        exercise_with(tmp_path, value=PART | keys)
    result = run("verify", "--course", tmp_path, "--variants", 1, status=1)
    assert complaint in " ".join((result.stdout + result.stderr).split())


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (", options=sorted(options)", "", "List them all in `options`"),
        ("sorted(options)", "[1000, 1001]", "is not among the part's options"),
        ("{n: n * times for n in given.numbers}", "['x']", "Give a dict"),
    ],
)
def test_a_bad_solver_is_named(doubles, old, new, complaint):
    edit(doubles / "solutions/case.py", old, new)
    edit(doubles / "solutions/case.py", "sum(map(int, doubles.values()))", "1")
    result = run("verify", "--course", doubles, "--variants", 1, status=1)
    assert complaint in " ".join((result.stdout + result.stderr).split())


def test_a_printed_sheet_has_both_lists_and_a_box_for_each_item(tmp_path):
    from pypdf import PdfReader

    exercise_with(tmp_path, value=PART)
    run("sheet", "case", "--course", tmp_path, "--out", "s", "--pdf")
    text = " ".join(PdfReader("s/sheet.pdf").pages[0].extract_text().split())
    assert re.search(r"1 ?: Peru.*3 ?: Norway.*[A-E] ?: Bergen.* 1 2 3 A letter for each item", text)


def test_items_keep_their_numbers_when_the_key_is_reordered_after_issuing(tmp_path):
    exercise_with(tmp_path, value=PART)
    issued, labels = draw(load("case", tmp_path), 1), sheet_of(tmp_path, 1)[1]
    answer = ", ".join(f"{labels[country]}-{labels[capital]}" for country, capital in CAPITALS.items())
    exercise_with(tmp_path, value=PART | {"key": dict(reversed(CAPITALS.items()))})
    later = from_data(load("case", tmp_path), "1", issued.data)
    assert mark_variant(later, from_answers({"case.value": answer})).parts[0].status == "correct"


@pytest.mark.parametrize("answer", [".5, .25, 5", "1. .5\n2. .25\n3. 5", "1: .5, 2: 0.25, 3: 5"])
def test_a_decimal_point_is_never_taken_for_a_full_stop(tmp_path, answer):
    part = {"kind": "matching", "key": {"half": "0.5", "quarter": "0.25", "five": "5"}, "spare": ["25"]}
    assert exercise_with(tmp_path, value=part)(answer).status == "unreadable"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"d": "Det", "n": "Noun", "a": "A"}, {"d": "Det", "n": "Noun", "a": "Adj"}),
        ({"d": "Det", "n": "Noun", "a": "Adj"}, {"d": "Det", "n": "Noun", "a": "A"}),
        ({"d": "D", "n": "N", "a": "A"}, {"d": "D", "n": "Noun", "a": "Adj"}),
        ({"d": "Det", "n": "Noun", "a": "Adj"}, {"d": "Det", "n": "Noun", "a": "Adj", "x": "A"}),
        ({"d": "B", "n": "C", "a": "A"}, {"d": "B", "n": "C", "a": "A", "x": "None of these"}),
    ],
)
def test_options_keep_their_letters_when_they_are_reworded_after_issuing(tmp_path, before, after):
    part = {"kind": "matching", "key": {"the": "d", "dog": "n", "red": "a"}}
    exercise_with(tmp_path, value=part | {"options": before})
    issued, labels = draw(load("case", tmp_path), 1), sheet_of(tmp_path, 1)[1]
    answer = ", ".join(f"{labels[item]}-{labels.get(before[name], before[name])}" for item, name in part["key"].items())
    exercise_with(tmp_path, value=part | {"options": after})
    later = from_data(load("case", tmp_path), "1", issued.data)
    assert mark_variant(later, from_answers({"case.value": answer})).parts[0].status == "correct"
