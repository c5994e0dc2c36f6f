"""Reports, the class report and the gradebook."""

import re
import shutil
from pathlib import Path
from unittest import mock

import pytest
from support import answers, edit, grade, hand_in, marked, rows, run, scores, total_of

from grader.classes.results import grading


def fill_queue(**cells):
    run("review", "class", "--export", "queue.csv")
    lines = [f"{row['ticket']},{row['part']},{cells[row['part'][5:]]}" for row in rows("queue.csv")]
    Path("marks.csv").write_text("\n".join(["ticket,part,items,meant", *lines]))
    run("review", "class", "--import", "marks.csv")


@pytest.mark.parametrize(
    ("level", "shown"),
    [
        ("marks", []),
        ("hints", ["Names the law", "This multiplies"]),
        ("solutions", ["Names the law", "This multiplies", "Gives an example"]),
    ],
)
def test_a_persons_mark_shows_only_what_the_level_allows(issued, level, shown):
    issued("sums")
    a, b = re.search(r"a is (\d+) and b is (\d+)", Path("class/sheets/007/answers.txt").read_text("utf-8")).groups()
    hand_in("--feedback", level, a="student: 007\nsums.total: ((\nsums.why: It commutes.")
    fill_queue(total=f",{a}*{b}", why="law,")
    report = Path("class/reports/007.html").read_text("utf-8")
    assert [text for text in ("Names the law", "This multiplies", "Gives an example") if text in report] == shown


def test_a_hint_does_not_count_what_is_missing():
    assert not re.search(r"\d", marked("rhymes", type_two="{zzz}")["type_two"].feedback)


def test_the_class_report_ranks_by_marks_lost(issued):
    issued("sums")
    hand_in(
        a=answers("007", third="1", why="It commutes."),
        b=answers("s_2", third="1"),
        c=f"student: s3\nsums.total: 1\nsums.third: {total_of('s3')}/3",
    )
    page = Path("class/class-report.html").read_text("utf-8")
    lessons, parts = page.split("What to teach again")[1].split("<h2>Parts")
    assert re.findall(r'class="id">(\S+?)<', lessons) == ["sums.third", "sums.total"]
    assert re.search("(?s)6 points lost, by 2 of 3.*What is a third of that.*Zoë Example.*Bo Sample", lessons)
    assert re.search(r"sums.why</td>\s*<td[^>]*>being marked", parts)


def test_a_class_restored_from_its_store_alone_exports(issued):
    issued()
    Path("Zoë Example_31_assignsubmission_file_a.txt").write_text(answers("007"))
    grade("Zoë Example_31_assignsubmission_file_a.txt")
    store = Path("class/class.sqlite").read_bytes()
    shutil.rmtree("class")
    Path("class").mkdir()
    Path("class/class.sqlite").write_bytes(store)
    assert "Feedback files: 1" in run("export", "class", "--to", "moodle").stdout


def test_changes_are_printed_though_the_gradebook_is_locked(issued):
    issued()
    hand_in(a=answers("007"))
    Path("class/grades.csv").unlink()
    Path("class/grades.csv").mkdir()
    done = hand_in(a=answers("007", third="1"), status=2)
    assert "007: 4 → 1" in done.stdout
    assert "close that" in done.stderr
    Path("class/grades.csv").rmdir()
    grade()
    assert scores()["007"] == "1"


@pytest.mark.parametrize("suffix", ["md", "html", "json"])
def test_reports_overwrite_only_reports(suffix):
    Path("notes.txt").write_text("assignment: bayes\nbayes.prior: 1")
    Path(f"notes.{suffix}").write_text("Mine.")
    for _ in range(2):
        run("grade", "notes.txt", "--out", ".")
    assert Path(f"notes.{suffix}").read_text() == "Mine."
    assert len(list(Path().iterdir())) == 5


def test_a_regrade_skips_what_has_not_changed(issued):
    def marked_again(*paths):
        with mock.patch.object(grading, "on_variants", wraps=grading.on_variants) as spy:
            grade(*paths)
        return sum(call.args[-1] for call in spy.call_args_list)

    issued()
    hand_in(a=answers("007"), b=answers("s3"))
    Path("c.txt").write_text(answers("s_2"))
    assert (marked_again(), marked_again("a.txt", "c.txt")) == (0, 1)
    edit("course/exercises/sums.toml", '"2dp"', '"1dp"')
    assert marked_again() == 3
