"""A paper exam's marks. In `sums`, the parts are worth 1, 3 and 2."""

from pathlib import Path

import openpyxl
import pytest
from support import contents, edit, report, rows, run, standing


@pytest.fixture(autouse=True)
def exam(issued):
    issued("sums")


def take(text, status=0):
    Path("marks.csv").write_text(text, "utf-8")
    return run("marks", "class", "marks.csv", status=status)


@pytest.mark.parametrize(
    "table",
    [
        "student,sums.total,sums.third,sums.why\n007,1,2.5,0\ns_2,0,1,2\ns3,,,\n",
        "Midterm, room 4\n\nName;1(a);1(b);1(c);Total\nZoë Example;1;2,5;0;3,5\n;;;;\nBo Sample;0;1;2;3\n",
        "student,1a,1b,1c,Remarks\nOut of,1,3,2,\n007,1,2.5,0,Neat\ns_2,0,1,2,\nAverage,0.5,1.75,1,\n",
        "student,1a,1b,1c\n007,1/1,2.5 / 3,0/2\ns_2,0/1,1/3,2 out of 2\n",
        "Email\tWHY (2)\tThird /3\tQ1a [1 point]\nZOE@example.org\t0\t5/2\t1\nbo@example.org\t2\t1\t0\n",
    ],
)
def test_a_table_as_people_save_it(table):
    assert "No marks for s3" in take(table).stdout
    assert list(map(standing, ("007", "s_2", "s3"))) == [("final", "3.5"), ("final", "3"), ("missing", "")]
    assert "Marked on paper." in report("007")


def test_the_blank_table_can_be_filled_in_as_a_workbook_and_corrected():
    run("marks", "class", "blank.csv", "--blank")
    run("marks", "class", "blank.csv", "--blank", status=2)
    book, blank = openpyxl.Workbook(), rows("blank.csv")
    book.active.append(list(blank[0]))
    for row in blank:
        book.active.append([row["student"], row["name"], 1, 1.5, 2])
    book.save("marks.xlsx")
    run("marks", "class", "marks.xlsx")
    take("student,sums.third\ns3,3")
    assert [standing("007"), standing("s3")] == [("final", "4.5"), ("final", "6")]


def test_a_headings_points_are_no_part_of_its_name(course):
    parts = "".join(f'[parts.{name}]\nask = "?"\nkey = 1\n' for name in ("f", "f1"))
    (course / "exercises/two.toml").write_text(f'title = "Two"\n{parts}')
    run("issue", "two", "--roster", "roster.csv", "--out", "two", "--course", course)
    Path("marks.csv").write_text("student,two.f (1),two.f1 (1)\ns3,1,0")
    run("marks", "two", "marks.csv")
    assert [(row["two.f"], row["two.f1"]) for row in rows("two/grades.csv")][-1] == ("1", "0")


def test_an_empty_cell_is_no_zero():
    assert "Still pending: 007" in take("student,1a,1b,1c\n007,1,,2").stdout
    assert standing("007") == ("pending", "3")
    assert rows("class/grades.csv")[0]["pending"] == "3"


@pytest.mark.parametrize(
    ("table", "named"),
    [
        ("student,1a,1b\n007,1,3\ns_2,1,4", "Row 3, sums.third: “4” is not a number of points from 0 to 3"),
        ("student,1a,1b\n007,1,3\ns_2,-1,abs", "Row 3, sums.third: “abs”"),
        ("student,1a,1b\n007,1,7/10", "“7/10” is not out of 3"),
        ("student,1a,1b\n007,1,4/3", "“4” is not a number of points from 0 to 3"),
        ("student,1a,1b\n007,1,3\ns9,1,3", "Row 3: “s9” is not in this class"),
        ("student,1a,1b\n007,1,3\n,1,3", "Row 3: It has marks, and names no student"),
        ("student,1a,1b\n007,1,3\n007,1,2", "Row 3: An earlier row gives 007 other marks"),
        ("student,name,1a\n007,Bo Sample,1", "It names both 007 and s_2"),
        ("student,1a,1b\n007,1,2,5", "more cells than the header"),
        ("student,1a,sums.thrid\n007,1,3", "Did you mean sums.third?"),
        ("student,1a,sums.total\n007,1,1", "sums.total has 2 columns"),
        ("student,1a\n007,", "No row has a mark"),
        ("007,1,3", "No row names the columns"),
    ],
)
def test_one_fault_and_nothing_is_taken(table, named):
    before = contents("class")
    assert named in take(table, status=2).stderr
    assert contents("class") == before


def test_an_override_that_may_be_out_of_the_parts_points_is_refused():
    said = run("override", "class", "007", "sums.third", "2/3", "--reason", "Seen.", status=2).stderr
    assert "may mean 2 points or 0.67" in said


def test_a_part_that_everyone_is_given_does_not_stop_the_table():
    run("credit", "class", "sums.total", "--reason", "Misprint.")
    assert "Everyone keeps full marks for sums.total" in take("student,1a,1b,1c\n007,0,3,1").stdout
    assert standing("007") == ("final", "5")


def test_numbers_name_no_part_once_the_parts_have_changed(course):
    Path("exam.toml").write_text('exercises = ["sums"]\non_paper = true\n')
    run("issue", "exam.toml", "--roster", "roster.csv", "--out", "exam", "--course", course)
    edit("exam.toml", "on_paper", 'leave_out = ["sums.total"]\non_paper')
    run("grade", "--class", "exam")
    Path("marks.csv").write_text("student,1(b)\n007,2")
    assert "parts have changed since it was issued" in run("marks", "exam", "marks.csv", status=2).stderr
    Path("marks.csv").write_text("student,sums.third\n007,2")
    run("marks", "exam", "marks.csv")
    assert rows("exam/grades.csv")[0]["sums.third"] == "2"
