"""Grades and feedback for Canvas and Moodle."""

import zipfile
from pathlib import Path

import pytest
from support import CANVAS_ROSTER, answers, grade, hand_in, rows, run, worksheet, zip_of

ZOE = "Participant 31,Zoë Example,zoe@example.org,Submitted for grading -  - "
DOWNLOAD = "Zoë Example_31_assignsubmission_file/a.txt"


def export(system, *flags, status=0):
    return run("export", "class", "--to", system, *flags, status=status)


def column(system, name):
    return [row[name] for row in rows(f"class/exports/{system}-grades.csv")]


@pytest.mark.parametrize(
    ("terms", "flags"),
    [('title = "Homework 1"\n', ()), ("", ("--column", "homework 1")), ("", ("--column", "HW (5520)"))],
)
def test_canvas_gets_the_rosters_column_and_scale(issued, terms, flags):
    issued(roster=CANVAS_ROSTER, terms=terms)
    hand_in(a=answers("007", third="1"))
    export("canvas", *flags)
    assert column("canvas", "Homework 1 (5520)") == ["20", "5"]


def test_a_canvas_column_of_unknown_maximum_is_refused(issued):
    issued()
    hand_in(a=answers("007"))
    assert "--out-of" in export("canvas", "--column", "Quiz (7)", status=2).stderr
    export("canvas", "--column", "Quiz (7)", "--out-of", 30)
    assert column("canvas", "Quiz (7)") == ["30", "30"]


@pytest.mark.parametrize("title", ["Final Grade check", "My current score"])
def test_a_title_that_canvas_drops_is_refused(issued, title):
    issued(terms=f'title = "{title}"\n')
    assert "Canvas drops a column" in export("canvas", status=2).stderr


def test_canvas_feedback_opens_under_the_uploads_name(issued):
    issued(roster=CANVAS_ROSTER)
    names = {"examplezoë_4071_880001_a.txt": "007", "samplebo_4072_880002_a.md": "s_2"}
    grade(zip_of({name: answers(student) for name, student in names.items()}))
    export("canvas")
    text, markdown = map(zipfile.ZipFile("class/exports/canvas-feedback.zip").read, names)
    assert (text[:3], markdown[:5]) == (b"hw\n", b"# hw\n")


def test_moodle_is_told_the_order_and_asked_for_a_fresh_worksheet(issued):
    issued()
    grade(zip_of({DOWNLOAD: answers("007")}), worksheet((ZOE, "-")))
    done = export("moodle")
    assert "upload the grades first" in done.stdout
    assert "see me" not in Path("class/exports/moodle-grades.csv").read_text("utf-8")
    assert ("exported before" in done.stderr, "exported before" in export("moodle").stderr) == (False, True)


def test_a_moodle_scale_is_refused(issued):
    issued()
    Path("w.csv").write_text(
        'Identifier,Email address,Grade,Scale\nParticipant 31,zoe@example.org,,"Fail   Pass   Merit"'
    )
    grade(zip_of({DOWNLOAD: answers("007")}), "w.csv")
    assert "graded on a scale" in export("moodle", status=2).stderr


def test_moodles_gradebook_import_is_out_of_100(issued):
    issued()
    hand_in(a=answers("007", third="1"))
    export("moodle")
    assert column("moodle", "hw") == ["25"]


def test_a_blind_assignment_gets_its_grades(issued):
    issued()
    sheet = worksheet(("Participant 18,Submitted", "-"), ("Participant 19,Submitted", "-"), columns="Identifier,Status")
    grade(zip_of({"Participant_19_assignsubmission_file/a.txt": answers("s3")}), sheet)
    export("moodle")
    assert column("moodle", "Grade") == ["", "100"]


def test_a_roster_from_another_assignments_worksheet(issued):
    other = worksheet((ZOE.replace("31", "7"), "-"), ("Participant 31,Bo Sample,bo@example.org,Submitted", "-"))
    issued(roster=Path(other).read_text("utf-8"))
    grade(zip_of({DOWNLOAD: answers("zoe@example.org", header=False)}))
    assert "another assignment's" in export("moodle", status=2).stderr
    grade(worksheet((ZOE, "-")))
    export("moodle")
    assert (column("moodle", "Identifier"), column("moodle", "Grade")) == (["Participant 31"], ["100"])
