"""`pick`. Everyone gets `sums`, worth 4, and one of three copies of it, worth 8 each."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest
from support import edit, grade, grades, run

from grader.classes.results.copying import find_copying
from grader.courses.course import Course

POOL = ("red", "green", "blue")
IDS = [f"s{number}" for number in range(12)]


@pytest.fixture(autouse=True)
def pool(course):
    for name in POOL:
        shutil.copy(course / "exercises/sums.toml", course / f"exercises/{name}.toml")
        shutil.copy(course / "solutions/sums.py", course / f"solutions/{name}.py")
    (course / "exercises/hw.toml").write_text(
        f"exercises = {['sums', *POOL]}\nprose = false\npick = 1\npick_from = {list(POOL)}\n"
        "points = { red = 8, green = 8, blue = 8 }\n"
    )


@pytest.fixture
def the_class(issued):
    issued(roster="\n".join(["student", *IDS]))


def sheet_of(student):
    """The right totals, by exercise."""
    text = Path(f"class/sheets/{student}/answers.txt").read_text("utf-8")
    found = re.findall(r"(?s)a is (\d+) and b is (\d+).*?\n(\w+)\.total:", text)
    return {name: int(a) + int(b) for a, b, name in found}


def picked_for(student):
    (name,) = sheet_of(student).keys() - {"sums"}
    return name


def test_each_exercise_is_picked_about_as_often(course):
    assignment = Course(course).assignment("hw")
    picks = Counter(tuple(assignment.for_variant(str(number)).exercises) for number in range(900))
    assert picks.keys() == {("sums", name) for name in POOL}
    assert all(255 < count < 345 for count in picks.values())  # within three standard deviations


def test_the_gradebook_and_the_statistics_count_only_what_each_was_set(the_class):
    Path("in").mkdir()
    for id in IDS:
        lines = [f"{name}.total: {total}" for name, total in sheet_of(id).items()]
        Path(f"in/{id}.txt").write_text("\n".join([f"student: {id}", *lines]))
    grade("in")
    assert {picked_for(id) for id in IDS} == set(POOL)
    for id, row in grades().items():
        assert (row["score"], row["max_score"], row["status"]) == ("3", "12", "final")
        cells = {name: (row[f"{name}.total"], row[f"{name}.third"]) for name in POOL}
        assert cells == {name: ("2", "0") if name == picked_for(id) else ("", "") for name in POOL}
    page = Path("class/class-report.html").read_text("utf-8")
    with_red = sum(picked_for(id) == "red" for id in IDS)
    assert re.search(rf"(?s)red\.third</h3>.*?{6 * with_red} points lost, by {with_red} of {with_red}", page)
    assert re.search(r'(?s)<td class="id">red\.total</td>\s*<td class="figure-cell">100%', page)


def test_an_answer_to_another_exercise_earns_nothing_and_is_noted(the_class):
    other = next(name for name in POOL if name != picked_for("s1"))
    Path("s1.txt").write_text(f"student: s1\n{other}.total: {sheet_of('s1')[picked_for('s1')]}")
    assert "not part of this assignment" in grade("s1.txt", status=None).stderr
    assert (grades()["s1"]["score"], grades()["s1"]["status"]) == ("0", "final")
    said = run("override", "class", "s1", f"{other}.total", "1", "--reason", "No.", status=2).stderr
    assert "not on s1's sheet" in said


def test_marks_by_hand_need_only_the_picked_parts(the_class):
    name = picked_for("s1")
    Path("marks.csv").write_text(f"student,sums.total,sums.third,{name}.total,{name}.third\ns1,1,3,2,5")
    run("marks", "class", "marks.csv")
    assert (grades()["s1"]["score"], grades()["s1"]["status"]) == ("11", "final")


def test_the_pool_cannot_change_under_a_class(the_class, course):
    edit(course / "exercises/hw.toml", "pick = 1", "pick = 2")
    assert "pick: students have their exercises already" in grade(status=2).stderr


def test_a_numbered_variant_is_checked_and_graded_on_its_own_exercises(course):
    Path("key.txt").write_text(run("key", "hw", "--variant", "7", "--course", course).stdout, "utf-8")
    assert run("check", "key.txt", "--course", course).stdout.count(".total") == 2
    (result,) = json.loads(run("grade", "key.txt", "--course", course, "--json").stdout)["results"]
    assert (result["score"], result["max_score"], len(result["parts"])) == (12, 12, 4)


def test_having_the_same_exercise_is_no_evidence_of_copying():
    """Of 2,000, forty have `rare`, whose six keys are each 0 or 1. One in 64 of those fits any wrong answers."""
    keys = {f"s{at}": {"common.x": str(at)} for at in range(2000)}
    for at in range(40):
        keys[f"s{at}"] = {f"rare.p{bit}": str(at >> bit & 1) for bit in range(6)}
    wrong = {"s32": {f"rare.p{bit}": str(31 >> bit & 1) for bit in range(6)}}
    assert find_copying(wrong, keys) == []
