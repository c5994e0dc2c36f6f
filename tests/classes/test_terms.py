"""Due dates, extensions, and edits to an assignment that has been issued."""

import shutil
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from support import ROSTER, TERMS, answers, edit, grade, hand_in, run, scores, settle, standing, worksheet, zip_of

from grader.classes.times import read_times
from grader.errors import BadFile

LATE = "Sunday, 17 January 2027, 9:00 AM"  # on the second day


@pytest.mark.parametrize(
    ("due", "received", "score"),
    [
        ("2026-10-24T20:00:00", "2026-10-25 19:30", "3"),  # the clocks go back: 24.5 hours, and one day
        ("2026-10-24T20:00:00", "2026-10-25 20:01", "2"),
        ("2027-03-27T20:00:00", "2027-03-28 20:30", "2"),  # they go forward: 23.5 hours, and a second day
        ("2026-10-24T20:00:00", "2026-10-25T18:30:00+00:00", "3"),
    ],
)
def test_days_are_counted_on_the_zones_clock(issued, due, received, score):
    issued(terms=TERMS.replace("2027-01-15T17:00:00", due))
    hand_in(a=answers("007"))
    run("received", "class", "007", received)
    assert scores()["007"] == score


def test_an_extension_is_later_and_can_be_removed(issued):
    issued(terms=TERMS)
    hand_in(a=answers("007"))
    run("received", "class", "007", "2027-01-16 09:00")
    assert "not later than the due date" in run("extend", "class", "007", "2026-01-18", status=2).stderr
    seen = [scores()["007"]]
    for until in ("2027-01-18", "none"):
        run("extend", "class", "007", until)
        seen.append(scores()["007"])
    assert seen == ["3", "4", "3"]


def test_moodles_extensions_and_drafts(issued):
    issued(terms=TERMS)
    granted = '"Submitted for grading -  - Extension granted until: Saturday, 16 January 2027, 5:00 PM"'
    sheet = worksheet(
        (f"Participant 31,Zoë Example,zoe@example.org,{granted}", LATE),
        ("Participant 32,Bo Sample,bo@example.org,Draft (not submitted) -  - ", "Friday, 15 January 2027, 9:00 AM"),
    )
    files = {"Zoë Example_31": "007", "Bo Sample_32": "s_2"}
    grade(zip_of({f"{who}_assignsubmission_file/a.txt": answers(id) for who, id in files.items()}), sheet)
    assert [standing("007"), standing("s_2")] == [("final", "3"), ("pending", "4")]
    settle("s_2")
    assert standing("s_2") == ("final", "4")


def test_a_blind_worksheets_times_count(issued):
    issued(terms=TERMS)
    sheet = worksheet(("Participant 18,Submitted for grading -  - ", LATE), columns="Identifier,Status")
    grade(zip_of({"Participant_18_assignsubmission_file/a.txt": answers("s3")}), sheet)
    assert standing("s3") == ("final", "2")


@pytest.mark.parametrize(
    ("zone", "name", "offset"),
    [("America/Chicago", "CST", "-06:00"), ("America/Chicago", "CDT", "-05:00"), ("Asia/Shanghai", "CST", "+08:00")],
)
def test_a_zones_abbreviation_is_the_declared_zones(zone, name, offset):
    cells = {2: f"2027/01/15 3:00:00 PM {name}"}
    assert read_times(cells, zone=ZoneInfo(zone)) == {2: f"2027-01-15T15:00:00{offset}"}
    with pytest.raises(BadFile, match="timezone"):
        read_times(cells, zone=ZoneInfo("Europe/Berlin"))


@pytest.fixture
def by_file(course):
    """A class issued from an assignment file that lies beside it."""
    Path("roster.csv").write_text(ROSTER, "utf-8")
    Path("hw.toml").write_text('exercises = ["sums"]\nprose = false\n')
    run("issue", "hw.toml", "--roster", "roster.csv", "--out", "class", "--course", course)
    hand_in(a=answers("007"))


def test_export_refuses_grades_from_before_an_edit(by_file):
    edit("hw.toml", "prose", "points = { sums = 8 }\nprose")
    for system in ("canvas", "moodle"):
        assert "grader grade --class class" in run("export", "class", "--to", system, status=2).stderr
    grade()
    assert scores()["007"] == "8"


def test_a_moved_class_adopts_no_strangers_file(by_file, monkeypatch):
    Path("elsewhere").mkdir()
    shutil.move("class", "elsewhere")
    monkeypatch.chdir("elsewhere")
    Path("hw.toml").write_text('exercises = ["sums.total"]\npoints = { sums = 50 }\n')
    grade()
    assert scores()["007"] == "4"


def test_a_late_file_does_not_apply_an_edited_solver_to_everyone(by_file):
    edit("course/solutions/sums.py", "given.a + given.b", "given.a - given.b")
    assert "would change the marks of 007" in hand_in(b=answers("s3"), status=1).stderr
    assert [standing("007"), standing("s3")] == [("final", "4"), ("pending", "")]
    edit("course/solutions/sums.py", "given.a - given.b", "given.a + given.b")
    grade()
    assert standing("007") == standing("s3") == ("final", "4")


def test_a_mended_statement_is_noticed_and_written_out(by_file):
    edit("course/exercises/sums.toml", "What is a + b?", "What is the sum?")
    assert "since 3 of the issued sheets were written" in grade().stdout
    typed = answers("s3")
    run("issue", "hw.toml", "--roster", "roster.csv", "--out", "class", "--rewrite")
    assert "What is the sum?" in Path("class/sheets/s3/sheet.html").read_text("utf-8")
    assert answers("s3") == typed
    assert "issued sheets" not in grade().stdout


def test_a_numbered_variant_whose_data_has_changed_is_refused(course):
    Path("a.txt").write_text(run("key", "hw", "--variant", 3, "--course", course).stdout, "utf-8")
    run("grade", "a.txt", "--course", course, "--fail-under", 100)
    edit(course / "solutions/sums.py", "100, 9000", "1, 90")
    assert "Variant 3 of sums has other data now" in run("grade", "a.txt", "--course", course, status=1).stderr


def test_a_fresh_worksheet_takes_an_extension_away(issued):
    issued(terms=TERMS)
    zoe = 'Participant 31,Zoë Example,zoe@example.org,"Submitted for grading -  - {}"'
    granted = worksheet((zoe.format("Extension granted until: Monday, 18 January 2027, 5:00 PM"), LATE))
    grade(zip_of({"Zoë Example_31_assignsubmission_file/a.txt": answers("007")}), granted)
    assert "change it in Moodle" in run("extend", "class", "007", "none").stdout
    grade(worksheet((zoe.format(""), LATE)))
    assert standing("007") == ("final", "2")
