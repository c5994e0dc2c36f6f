"""What Canvas and Moodle would do to a grade on its way in."""

import zipfile
from pathlib import Path

import pytest
from support import TERMS, answers, filled_in, grade, hand_in, rows, run, worksheet, zip_of

# All made up.
ROSTER = """student,name,email,canvas_id,group
a1,Ann Example,a1@example.org,4071,Team 3
a2,Bo Sample,a2@example.org,4072,Team 3
c,Ed Dummy,,4075,
"""
WHY = ("--reason", "Agreed.")


def export(system, *flags, status=0):
    return run("export", "class", "--to", system, *flags, status=status)


@pytest.fixture
def team(course):
    Path("roster.csv").write_text(ROSTER)
    run("issue", "hw", "--roster", "roster.csv", "--out", "class", "--course", course, "--groups", "group")


@pytest.mark.parametrize(
    ("decision", "expected"),
    [
        (("adjust", "class", "a2", "-1"), {"4071": "4", "4072": "3"}),
        (("excuse", "class", "a2"), {"4071": "4", "4072": "EX"}),
        (("withdraw", "class", "a2"), {"4071": "4"}),
    ],
)
def test_members_who_differ_wait_for_the_setting(team, decision, expected):
    hand_in(x=filled_in("a1"))
    run(*decision, *WHY)
    assert "Team 3" in export("canvas", status=2).stderr
    assert not Path("class/exports").exists()
    export("canvas", "--graded-individually")
    export("canvas")
    assert {row["ID"]: row["hw"] for row in rows("class/exports/canvas-grades.csv")[1:]} == expected
    assert "--graded-individually" in export("canvas", "--graded-together", status=2).stderr


def test_a_member_who_is_pending_differs_and_equal_members_need_no_setting(team):
    hand_in(x=filled_in("a1", third="1"))
    export("canvas")
    run("resit", "class", "a2", *WHY)
    hand_in(y=filled_in("a2-resit", third="a third of it"))
    assert "Team 3" in export("canvas", status=2).stderr


@pytest.mark.parametrize(
    "upload",
    ["team_3_4071_880125_a.txt", "3_LATE_4071_880125_hw_2_b.txt", "team_3_4071_880125_my_links.txt"],
)
def test_canvas_finds_the_ids_in_a_feedback_files_name(team, upload):
    grade(zip_of({upload: filled_in("a1")}))
    export("canvas")
    (name,) = zipfile.ZipFile("class/exports/canvas-feedback.zip").namelist()
    pieces = name.split("_")
    assert [piece for piece in pieces if piece.isdigit()][:2] == ["4071", "880125"]
    assert pieces[-1].endswith(".txt")
    assert not pieces[-1].startswith("link")


def test_canvas_is_said_to_deduct_again_from_those_who_were_late(issued):
    issued(terms=TERMS)
    hand_in(a=answers("007"), b=answers("s_2"))
    run("received", "class", "007", "2027-01-15 09:00")
    run("received", "class", "s_2", "2027-01-16 09:00")
    said = " ".join(export("canvas").stderr.split())
    assert "already taken off for s_2. " in said
    run("extend", "class", "s_2", "2027-01-17")
    assert "late policy" not in export("canvas").stderr


def test_moodle_gets_no_row_without_an_address_and_none_above_the_maximum(team):
    hand_in(x=filled_in("a1"), y=filled_in("c", third="1"))
    run("adjust", "class", "a2", "2", *WHY)
    Path("term.toml").write_text('classes = ["class"]')
    made = {
        "class/exports": export("moodle", "--column", "Mark"),
        "out": run("term", "term.toml", "--out", "out", "--to", "moodle", "--column", "Mark"),
    }
    for folder, done in made.items():
        found = {row["Email address"]: row["Mark"] for row in rows(f"{folder}/moodle-grades.csv")}
        assert found == {"a1@example.org": "100", "a2@example.org": "100"}
        said = " ".join(done.stderr.split())
        assert "to match: c (25)" in said
        assert "so a2 get that" in said


@pytest.mark.parametrize("mark", [".", ","])
def test_a_zero_that_a_worksheet_may_skip_has_another_way_in(issued, mark):
    issued()
    sheet = Path(worksheet(("Participant 31,Zoë Example,zoe@example.org,Submitted", "-")))
    sheet.write_text(sheet.read_text("utf-8").replace("100.00", f'"100{mark}00"'), "utf-8")
    grade(zip_of({"Zoë Example_31_assignsubmission_file/a.txt": "sums.total: 1\nsums.third: 7"}), sheet)
    export("moodle")
    (row,) = rows("class/exports/moodle-grades.csv")
    (again,) = rows("class/exports/moodle-zeros.csv")
    assert (row["Grade"], again["Email address"], again["hw"]) == ("0", "zoe@example.org", "0")


def test_the_zeros_of_an_earlier_export_do_not_outlast_the_marks(issued):
    issued()
    sheet = worksheet(("Participant 31,Zoë Example,zoe@example.org,Submitted", "-"))
    grade(zip_of({"Zoë Example_31_assignsubmission_file/a.txt": "sums.total: 1\nsums.third: 7"}), sheet)
    export("moodle")
    run("adjust", "class", "007", "+1", "--reason", "Neat.")
    export("moodle")
    assert not Path("class/exports/moodle-zeros.csv").exists()
