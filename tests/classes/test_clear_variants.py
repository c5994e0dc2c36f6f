"""A class's variants, and a quiz's, are drawn clear of every mistake."""

import re
import shutil
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from support import edit, load, run

from grader.answer_files.submission import from_answers
from grader.courses.variant import draw, from_seed
from grader.marking.mark import mark

ROSTER = "student,name,email\n" + "".join(f"s{n},Made Up{n},s{n}@example.org\n" for n in range(20))


def add_mistake(course, total):
    edit(
        course / "solutions/sums.py",
        "else given.a + given.b",
        f'else {total} if work.mistake("late") else given.a + given.b',
    )
    with (course / "exercises/sums.toml").open("a") as spec:
        spec.write('[added_mistakes]\nlate = "This was noticed later."\n')


def firsts(text):
    return [int(a) for a in re.findall(r"a is (\d+) and", text)]


def firsts_issued():
    return [a for sheet in Path("class/sheets").glob("*/answers.txt") for a in firsts(sheet.read_text("utf-8"))]


def test_an_added_mistake_costs_marks_on_every_sheet(course, issued):
    before = shutil.copytree(course, "before")
    numbered = [draw(load("sums", before), number).data for number in range(1, 11)]
    add_mistake(course, "given.a + given.b + (7 if given.a % 5 == 0 else 0)")
    issued(roster=ROSTER)
    assert len(set(firsts_issued())) > 15
    assert all(a % 5 == 0 for a in firsts_issued())
    assert [draw(load("sums", course), number).data for number in range(1, 11)] == numbered


def test_an_added_mistake_is_told_from_the_others(course, issued):
    add_mistake(course, "given.a * given.b + (0 if given.a % 3 == 0 else 1000)")
    issued(roster=ROSTER)
    assert all(a % 3 for a in firsts_issued())


@pytest.mark.parametrize("total", ["given.b + given.a", "1 // 0"])
def test_a_mistake_that_never_shows_stops_nothing(course, issued, total):
    add_mistake(course, total)
    issued(roster=ROSTER)
    assert len(firsts_issued()) == 20


def test_of_two_mistakes_that_never_show_together_one_does(course, issued):
    edit(course / "solutions/sums.py", "total / 3", 'total / (2 if work.mistake("half") and given.a % 4 == 1 else 3)')
    add_mistake(course, "given.a + given.b + (7 if given.a % 4 == 0 else 0)")
    edit(course / "exercises/sums.toml", "late =", 'half = "This halves."\nlate =')
    issued(roster=ROSTER)
    assert {a % 4 for a in firsts_issued()} == {0, 1}


@pytest.mark.parametrize("seed", [("--seed", "x")])
def test_a_quiz_is_clear_too(course, seed):
    add_mistake(course, "given.a + given.b + (7 if given.a % 5 == 0 else 0)")
    run("export", "hw", "--to", "moodle-xml", "--variants", 8, "--out", "q.xml", "--course", course, *seed)
    assert [a % 5 for a in firsts(Path("q.xml").read_text("utf-8"))] == [0] * 8


def test_the_time_limit_is_for_each_try(course):
    add_mistake(course, "given.a + given.b + (7 if given.a % 5 == 0 else 0)")
    edit(course / "solutions/sums.py", "def draw(rng):\n", "import time\n\ndef draw(rng):\n    time.sleep(0.04)\n")
    Path("roster.csv").write_text("student,name,email\ns1,Made Up,s1@example.org\n")
    run("issue", "hw", "--roster", "roster.csv", "--out", "class", "--course", course, env={"GRADER_TIMEOUT": "2"})
    assert firsts_issued()[0] % 5 == 0


def test_laplaces_working_never_earns_lidstones_mark():
    assignment = load("oov")
    for seed in ["212", *map(str, range(60))]:
        variant = from_seed(assignment, "class-0", seed)
        data = variant.data["oov"]
        texts = [(genre, words.split() if isinstance(words, str) else words) for genre, words in data["reviews"]]
        own = [word for genre, words in texts if genre == data["genre"] for word in words]
        outcomes = len({word for _, words in texts for word in words}) + 1
        laplace = str(Fraction(own.count(data["word"]) + 1, len(own) + outcomes))
        for part, is_right in (("laplace_seen", True), ("lidstone_seen", False)):
            assert (mark(variant, from_answers({f"oov.{part}": laplace})).score > 0) == is_right


def test_clear_variants_are_not_easy_to_guess():
    assignment = load("spans")
    drawn = (from_seed(assignment, "class-0", f"s{number}").data["spans"] for number in range(60))
    pairs = ((set(map(tuple, data["gold"])), set(map(tuple, data["predicted"]))) for data in drawn)
    precisions = Counter(Fraction(len(gold & predicted), len(predicted)) for gold, predicted in pairs)
    assert max(precisions.values()) <= 30
