"""Choices that are shuffled or give a share, and selections that are marked all or nothing."""

import re
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest
from support import exercise_with, run

import grader

TEXTS = {"mle": "Maximum likelihood", "one": "Add one", "kn": "Kneser-Ney", "wb": "Witten-Bell"}
CHOICE = {"kind": "choice", "options": TEXTS, "key": "kn"}
SELECT = {"kind": "select", "options": ["red", "green", "blue", "cyan"], "key": ["red", "green"]}


def sheet_of(course, variant):
    """The blank answer file, and each option's letter by its text."""
    run("sheet", "case", "--course", course, "--variant", variant, "--out", f"sheet{variant}")
    blank = Path(f"sheet{variant}/answers.txt").read_text("utf-8")
    return blank, {text: letter for letter, text in re.findall(r"- ([A-Z]): (.+)", blank)}


def marked(course, variant, blank, answer):
    Path("mine.txt").write_text(blank.replace("\ncase.value:", f"\ncase.value: {answer}"), "utf-8")
    return grader.mark(grader.draw(grader.load("case", course), variant), grader.read("mine.txt")).parts[0]


def test_an_option_earns_its_share(tmp_path):
    mark = exercise_with(tmp_path, value=CHOICE | {"credit": {"wb": 1, "one": 0.3, "kn": 0.5}})
    assert [mark(option).score for option in TEXTS] == [0, Fraction(3, 10), 1, 1]
    assert [mark(option).status for option in TEXTS] == ["wrong", "partial", "correct", "correct"]


def test_a_letter_is_marked_as_the_students_own_sheet_has_it(tmp_path):
    course = tmp_path / "course"
    keys = {"shuffle": True, "credit": {"one": 0.5}, "reasons": {"mle": "It gives them 0."}}
    exercise_with(course, value=CHOICE | keys)
    right = set()
    for variant in range(1, 7):
        blank, letters = sheet_of(course, variant)
        assert list(letters.values()) == ["A", "B", "C", "D"]
        results = [marked(course, variant, blank, letters[text].lower()) for text in TEXTS.values()]
        assert [result.score for result in results] == [0, Fraction(1, 2), 1, 0]
        assert results[0].mistake == "slip:chose_mle"
        assert marked(course, variant, blank, "kneser-ney").score == 1
        assert marked(course, variant, blank, "A or B").status == "unreadable"
        run("check", "mine.txt", status=1)
        right.add(letters["Kneser-Ney"])
    assert len(right) > 1


def test_a_solver_names_the_options_that_get_letters(tmp_path):
    course = tmp_path / "course"
    (course / "solutions").mkdir(parents=True)
    solver = 'def solve(given, work):\n    work.part("value", "12", options=["12", "15", "18"])\n'
    (course / "solutions/case.py").write_text(solver, "utf-8")
    exercise_with(course, value={"kind": "choice", "shuffle": True})
    for variant in (1, 2, 3):
        blank, letters = sheet_of(course, variant)
        assert [marked(course, variant, blank, each).score for each in (letters["12"], "12", letters["15"])] == [
            1,
            1,
            0,
        ]


@pytest.mark.parametrize("shuffle", [False, True])
def test_a_key_may_list_several_right_options(tmp_path, shuffle):
    keys = {"key": ["kn", "wb"], "credit": {"one": 0.5}, "shuffle": shuffle}
    mark = exercise_with(tmp_path, value=CHOICE | keys)
    assert [mark(option).score for option in (TEXTS.values() if shuffle else TEXTS)] == [0, Fraction(1, 2), 1, 1]
    run("verify", "--course", tmp_path, "--variants", 2)
    blank, _ = sheet_of(tmp_path, 1)
    marked(tmp_path, 1, blank, "")
    result = grader.mark(grader.draw(grader.load("case", tmp_path), 1), grader.read("mine.txt"))
    assert "One right answer" in grader.render(result, "markdown")


def test_a_solver_lists_several_right_options_and_an_option_may_be_a_pair(tmp_path):
    (tmp_path / "solutions").mkdir()
    (tmp_path / "solutions/case.py").write_text(
        "def solve(given, work):\n"
        '    even = work.part("value", {6, 4}, options=[3, 4, 6])\n'
        '    assert work.part("pair", (0, 1), options=[0, 1, (0, 1)]) in [(0, 1), "(0, 1)"]\n'
        '    assert int(work.part("only", [4], options=[3, 4])) > 0\n'
        '    work.part("twice", 2 * int(even))\n'
    )
    choice = {"kind": "choice"}
    mark = exercise_with(tmp_path, value=choice, pair=choice, only=choice, twice={})
    assert [mark(option).score for option in "346"] == [0, 1, 1]
    assert "case.pair: (0, 1)\ncase.only: 4\ncase.twice: 8" in run("key", "case", "--course", tmp_path).stdout
    said = run("export", "case", "--to", "qti", "--variants", 1, "--course", tmp_path).stdout
    assert "case.value: the quiz cannot read a choice like this one" in said


@pytest.mark.parametrize(
    ("key", "complaint"), [([], "empty list"), (["kn", "ome"], "Did you mean one?"), (list(TEXTS), "every option")]
)
def test_a_bad_list_of_right_options_is_named(tmp_path, key, complaint):
    exercise_with(tmp_path, value=CHOICE | {"key": key})
    result = run("verify", "--course", tmp_path, "--variants", 1, status=1)
    assert complaint in " ".join((result.stdout + result.stderr).split())


def test_check_reads_an_options_words_from_a_file_that_holds_no_name(tmp_path):
    course = tmp_path / "course"
    options = {"right": "Kneser-Ney", "trap": "Add {{ 'one' if true else 'secret' }}", "other": "Witten-Bell"}
    exercise_with(course, value={"kind": "choice", "shuffle": True, "options": options, "key": "right"})
    blank, letters = sheet_of(course, 3)
    assert not re.search("right|trap|secret", blank)
    assert marked(course, 3, blank, "witten-bell").read_as == letters["Witten-Bell"]
    assert re.search(rf"case.value .*\b{letters['Witten-Bell']}\b", run("check", "mine.txt").stdout)


@pytest.mark.parametrize(("all_or_nothing", "share"), [(False, Fraction(1, 2)), (True, 0)])
def test_a_selection_that_is_partly_right(tmp_path, all_or_nothing, share):
    mark = exercise_with(tmp_path, value=SELECT | {"all_or_nothing": all_or_nothing})
    assert [mark(text).score for text in ("red, green", "red", "red, green, blue")] == [1, share, share]
    assert ("Only the whole right list" in sheet_of(tmp_path, 1)[0]) == all_or_nothing


@pytest.mark.parametrize(
    ("credit", "complaint"),
    [
        ({"one": 50}, "from 0 to 1"),
        ({"ome": 0.5}, "“ome”, which is no option"),
        (dict.fromkeys(TEXTS, 1), "every option"),
    ],
)
def test_a_bad_share_is_named(tmp_path, credit, complaint):
    with suppress(grader.GraderError):
        exercise_with(tmp_path, value=CHOICE | {"credit": credit})
    result = run("verify", "--course", tmp_path, status=1)
    assert complaint in result.stdout + result.stderr
