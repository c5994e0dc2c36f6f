import json
import shutil
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from support import TERMS, answers, edit, grade, grades, hand_in, rows, run, scores, total_of, zip_of

from grader.classes.times import read_times
from grader.errors import BadFile

WORKSHEET = """\
Identifier,Full name,Email address,Grade,Maximum Grade,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 31,Zoë Example,zoe@example.org,,"100,00","Saturday, 16 January 2027, 9:00 AM",-,keep me
Participant 32,Bo Sample,bo@example.org,"5,00","100,00",-,-,
"""


def test_missing_zero_and_unreadable_are_told_apart(issued):
    issued()
    Path("s3.pdf").write_bytes(b"%PDF-1.4")
    stranger = answers("007").replace("007", "ghost")
    done = hand_in("s3.pdf", "--json", status=1, a="student: s_2\nsums.total: 1", b=stranger)
    assert {(row["status"], row["score"]) for row in grades().values()} == {
        ("missing", ""),
        ("final", "0"),
        ("unreadable", ""),
    }
    output = json.loads(done.stdout)
    assert [result["student"] for result in output["results"]] == ["s_2"]
    assert sorted(problem["file"] for problem in output["problems"]) == ["b.txt", "s3.pdf"]
    assert "ghost" in Path("class/class-report.html").read_text("utf-8")
    grade("b.txt", "--student", "007")
    assert scores()["007"] == "4"
    assert "unknown student" not in Path("class/class-report.html").read_text("utf-8")


def test_canvas_download_and_export(issued):
    issued(
        roster="Student,ID,SIS User ID,SIS Login ID,Section\n"
        '"Example, Zoë",41,007,zoe,A\n=1+1,42,s_2,bo,A\nCy,43,s3,cy,A\n'
    )
    done = grade(
        zip_of({
            "examplezoë_LATE_41_880123_answers-1.txt": answers("007"),
            "11_42_880124_my_answers.txt": answers("007"),
            "who_99_880125_answers.txt": answers("s3"),
            "__MACOSX/._junk": "x",
        }),
        status=1,
    )  # fmt: skip
    assert scores() == {"007": "4", "s_2": "3", "s3": ""}  # the copied third follows from the copied total
    assert "Mismatch: this is s_2's file" in done.stderr
    assert "unknown student" in done.stderr
    assert "s3 handed in nothing" in run("export", "class", "--to", "canvas", "--column", "HW").stderr
    exported = [list(row.values()) for row in rows("class/exports/canvas-grades.csv")]
    assert exported[1:] == [["Example, Zoë", "41", "007", "zoe", "", "4"], ["'=1+1", "42", "s_2", "bo", "", "3"]]
    assert grades()["s_2"]["name"] == "'=1+1"
    assert zipfile.ZipFile("class/exports/canvas-feedback.zip").namelist() == [
        "examplezoë_LATE_41_880123_answers-1.txt",
        "for-11_42_880124_my_answers.txt",
    ]


def test_canvas_names_text_entries_and_unknown_lateness(issued):
    issued(terms=TERMS)
    typed = (
        "<html><head><title>x</title></head><body><p>"
        + answers("s_2", header=False).replace("\n", "<br>")
        + "</p></body></html>"
    )
    grade(zip_of({"examplezoë_LATE_41_880123_a.txt": answers("007", header=False), "samplebo_42_text.html": typed}))
    assert [(row["status"], row["score"]) for row in grades().values()][:2] == [("pending", "4"), ("final", "4")]
    run("received", "class", "007", "2027-01-16 17:00:01")
    assert (grades()["007"]["status"], scores()["007"]) == ("final", "2")


def test_moodle_download_and_worksheet(issued):
    issued(terms=TERMS)
    Path("grades.csv").write_text(WORKSHEET, "utf-8-sig")
    grade(zip_of({"Z. Ex_31_assignsubmission_file/sub/a.txt": answers("007", header=False)}), "grades.csv")
    run("export", "class", "--to", "moodle")
    exported, original = rows("class/exports/moodle-grades.csv"), rows("grades.csv")
    for row in original:
        del row["Feedback comments"]  # Moodle would rewrite a comment that is sent back
    assert exported == [original[0] | {"Grade": "75"}, original[1] | {"Grade": ""}]
    assert zipfile.ZipFile("class/exports/moodle-feedback.zip").namelist() == [
        "Zoë Example_31_assignsubmission_file_/feedback.html"
    ]


@pytest.mark.parametrize(("policy", "score"), [("latest", "0.75"), ("best", "4")])
def test_blackboard_attempts_and_lateness(issued, policy, score):
    issued(terms=f'{TERMS}attempts = "{policy}"\n')
    prefix = "HW_1_s_2_attempt_2027-01-"
    download = zip_of({
        f"{prefix}16-08-00-00_a.txt": answers("s_2", third="1"),
        f"{prefix}15-17-00-00_z.txt": answers("s_2"),
        f"{prefix}15-17-00-00.txt": "Name: Bo Sample (s_2)\nComments:\nsums.total: see file",
    })  # fmt: skip
    grade(download)
    assert "Took in 0 new files" in grade(download).stdout
    assert (scores()["s_2"], grades()["s_2"]["attempts"]) == (score, "2")
    run("extend", "class", "s_2", "2027-01-16")
    assert scores()["s_2"] == ("1" if policy == "latest" else "4")


def test_a_forms_table(issued):
    issued()
    book = openpyxl.Workbook()
    book.active.append(["Timestamp", "Email Address", "Q1: Sums.Total", "sums.third"])
    book.active.append(["1/15/2027 10:00:00", "ZOE@example.org", total_of("007"), total_of("007") / 3])
    book.active.append(["1/14/2027 10:00:00", "zoe@example.org", 1, 1])
    book.active.append(["1/14/2027 10:00:00", "bo@example.org", total_of("s_2"), date(2027, 3, 4)])
    book.save("form.xlsx")
    Path("form.csv").write_text(f"student;sums.total;sums.thrid\ns3;{total_of('s3')},0;1\nnobody;1;1\n")
    done = grade("form.xlsx", "form.csv", status=1)
    assert scores() == {"007": "4", "s_2": "1", "s3": "1"}
    assert "form.csv, row 3" in done.stderr
    assert "did you mean sums.third" in done.stderr
    assert "looks like a date" in Path("class/class-report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["2027-02-01 10:00"], "2027-02-01T10:00:00"),
        (["01/02/2027 10:00", "13/02/2027 10:00"], "2027-02-01T10:00:00"),
        (["01/02/2027 10:00", "1/13/2027 10:00"], "2027-01-02T10:00:00"),
        (["01.02.2027 10:00"], "2027-02-01T10:00:00"),
        (["2027/02/01 3:00:00 PM GMT+1"], "2027-02-01T15:00:00+01:00"),
    ],
)
def test_times(cells, first):
    assert read_times(dict(enumerate(cells)))[0] == first


@pytest.mark.parametrize("cell", ["01/02/2027 10:00", "10:00", "soon", "2027-02-01 10:00 IST"])
def test_times_are_not_guessed(cell):
    with pytest.raises(BadFile):
        read_times({2: cell})


def test_regrading_says_whose_marks_change_and_keeps_overrides(issued, course):
    issued()
    hand_in(**{student: answers(student, third=f"{total_of(student)}/3 + 0.04") for student in ("007", "s3")})
    run("override", "class", "s3", "sums.third", "1.5", "--reason", "Nearly <right>.")
    assert scores() == {"007": "1", "s_2": "", "s3": "2.5"}

    edit(course / "exercises/sums.toml", '"2dp"', '"1dp"')
    assert "has changed" in run("export", "class", "--to", "canvas", status=2).stderr
    files = {path: path.read_bytes() for path in Path("class").rglob("*.*")}
    preview = grade("--dry-run").stdout
    assert files == {path: path.read_bytes() for path in Path("class").rglob("*.*")}
    assert "007: 1 → 4\n    sums.third: wrong 0/3 → correct 3/3 (the tolerance went from 2dp to 1dp)" in preview
    assert "s3:" not in preview

    shutil.move("class", "moved")
    run("grade", "--class", "moved")
    shutil.move("moved", "class")
    assert scores() == {"007": "4", "s_2": "", "s3": "2.5"}
    assert "Nearly &lt;right&gt;." in Path("class/reports/s3.html").read_text("utf-8")

    edit(course / "exercises/hw.toml", "prose", 'points = { "sums.total" = 5 }\nprose')
    assert "the points went from 1 to 5" in grade().stdout
    history = run("history", "class", "s3", "--out", "files").stdout
    assert "override to 1.5 of 3: Nearly <right>." in history
    assert Path("files/1-s3.txt").read_bytes() == Path("s3.txt").read_bytes()
    hand_in(s3=answers("s3", third="7"))
    assert scores()["s3"] == "5"


def test_pending_marks_are_not_exported_until_a_spreadsheet_gives_them(issued):
    issued("sums")
    hand_in(
        a=answers("007", why="=It commutes."), b=answers("s3", why="=It  commutes."), c=answers("s_2", third="a lot")
    )
    assert grades()["007"]["sums.why"] == "pending"
    assert "007, s_2, s3 have marks pending" in run("export", "class", "--to", "canvas").stderr
    assert len(rows("class/exports/canvas-grades.csv")) == 1

    run("review", "class", "--export", "queue.csv")
    unreadable, prose = rows("queue.csv")
    assert (prose["answer"], prose["students"]) == ("'=It commutes.", "2")
    filled = [f"{prose['ticket']};sums.why;1;;", f"{unreadable['ticket']};sums.third;;{total_of('s_2')}/3;"]
    Path("marks.csv").write_text("\n".join(["ticket;part;items;meant;points", *filled]))
    assert "Saved 2 marks" in run("review", "class", "--import", "marks.csv", "--marker", "ta").stdout
    grade()
    assert scores() == {"007": "5.5", "s_2": "4", "s3": "5.5"}
    assert "a lot" in Path("class/reports/s_2.html").read_text("utf-8")
    edit("marks.csv", "sums.why;1;", "sums.why;2;")
    assert "ta has changed this mark" in run("review", "class", "--import", "marks.csv", status=1).stderr

    hand_in(a=answers("007", why="No idea."), b=answers("s3", third="1", why="=It commutes."))
    assert [(row["status"], row["score"]) for row in grades().values()] == [
        ("pending", "4"),
        ("final", "4"),
        ("final", "2.5"),
    ]


def test_which_attempt_counts(issued):
    issued()
    right, wrong = answers("007"), answers("007", third="1")
    hand_in(a=right)
    hand_in(b=wrong)
    assert "graded before" in hand_in(a=right).stderr
    assert scores()["007"] == "1"
    hand_in(c=right)
    assert scores()["007"] == "4"

    assert "Nothing shows" in hand_in(d=answers("s3", third="1"), e=answers("s3", third="2")).stdout
    assert grades()["s3"]["status"] == "pending"
    grade("e.txt", "--student", "s3")
    assert grades()["s3"]["status"] == "final"
    grade("e.txt", "--student", "s_2")
    assert (grades()["s_2"]["status"], grades()["s3"]["status"]) == ("final", "pending")
    assert "e.txt was given to s_2, but its header says s3" in grades()["s3"]["notes"]


def test_a_forms_spare_columns_and_doubtful_rows(issued):
    issued()
    lines = [
        "ID,Name,sums.total,sums.total [Score],What is a third?",
        f"007,Zoë Example,{total_of('007')},-- / 0,1",
        "s3,Bo Sample,1,,1",
    ]
    Path("form.csv").write_text("\n".join(lines), "utf-8")
    said = grade("form.csv", status=1).stderr
    assert "These parts have none: sums.third" in said
    assert "names both s3 and s_2" in said
    assert scores() == {"007": "1", "s_2": "", "s3": ""}


def test_rows_out_of_order_need_dates_that_can_be_read(issued):
    issued()
    table = f"Timestamp,student,sums.total\n02/02/2027 9:00,007,{total_of('007')}\n01/02/2027 9:00,007,1\n"
    Path("form.csv").write_text(table)
    assert "day_first" in grade("form.csv", status=1).stderr
    edit("course/exercises/hw.toml", "prose", "day_first = true\nprose")
    grade("form.csv")
    assert scores()["007"] == "1"


def test_sheets_filled_in_where_they_lie(issued):
    issued()
    edit("class/sheets/s3/answers.txt", "\nsums.total:", f"\nsums.total: {total_of('s3')}")
    grade("class/sheets")
    assert scores() == {"007": "", "s_2": "", "s3": "1"}


def test_renaming_a_rubric_item_returns_its_answers_to_the_queue(issued, course):
    issued("sums")
    hand_in(a=answers("007", why="It commutes."))
    run("review", "class", "--export", "queue.csv")
    Path("marks.csv").write_text(f"ticket,part,items\n{rows('queue.csv')[0]['ticket']},sums.why,law")
    run("review", "class", "--import", "marks.csv")
    edit(course / "exercises/sums.toml", "rubric.law", "rubric.rule")
    grade()
    assert grades()["007"]["sums.why"] == "pending"


def test_canvas_export_keeps_the_columns_maximum_and_warns_of_unreadable_answers(issued):
    issued(
        roster="Student,ID,SIS User ID,Section,HW (5)\n  Points Possible,,,,10.00\nCy,43,s3,A,\n",
        terms='unreadable = "zero"',
    )
    assert "1 unreadable answer" in hand_in(a=answers("s3", third="1 1/2")).stdout
    assert "s3 have unreadable" in run("export", "class", "--to", "canvas", "--column", "HW (5)").stderr
    assert [row["HW (5)"] for row in rows("class/exports/canvas-grades.csv")] == ["10", "2.5"]
