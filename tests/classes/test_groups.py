"""Groups: one variant and one file, and a mark for every member."""

import zipfile
from pathlib import Path

import pytest
from support import (
    TERMS,
    answers,
    contents,
    edit,
    filled_in,
    grade,
    grades,
    hand_in,
    report,
    rows,
    run,
    scores,
    settle,
    standing,
    total_of,
    worksheet,
    zip_of,
)

# All made up.
ROSTER = """student,name,email,canvas_id,Project group
a1,Ann Example,a1@example.org,4071,Team 3
a2,Bo Sample,a2@example.org,4072,team 3
b1,Cy Specimen,b1@example.org,4073,7
b2,Di Mock,b2@example.org,4074,7
c,Ed Dummy,c@example.org,4075,
"""
ON_TIME, LATE = "Friday, 15 January 2027, 9:00 AM", "Saturday, 16 January 2027, 9:00 AM"
WHY = ("--reason", "Agreed.")


def issue(*options, status=0):
    return run("issue", "hw", "--roster", "roster.csv", "--out", "class", "--course", "course", *options, status=status)


@pytest.fixture
def groups(course):
    edit(course / "exercises/hw.toml", "prose = false\n", f"prose = false\n{TERMS}")
    Path("roster.csv").write_text(ROSTER)
    issue("--groups", "project group", "--seed", "1")


def test_a_column_of_groups_means_nothing_unless_it_is_named(issued):
    issued(roster=ROSTER.replace("Project group", "Group"))
    assert len({total_of(id) for id in ("a1", "a2", "b1", "b2", "c")}) == 5
    assert "Did you mean Group?" in issue("--groups", "grop", status=2).stderr


def test_one_file_marks_every_member(groups):
    assert total_of("a1") == total_of("a2") != total_of("b1") == total_of("b2") != total_of("c")
    hand_in(x=filled_in("a2"), y=filled_in("b1", third="1"))
    run("override", "class", "b2", "sums.third", "2", *WHY)
    run("adjust", "class", "a1", "-1", "--reason", "Did little.")
    run("adjust", "class", "7", "0.5", *WHY)
    grade()
    assert scores() == {"a1": "3", "a2": "4", "b1": "3.5", "b2": "3.5", "c": ""}
    assert ("Did little" in report("a1"), "Did little" in report("a2")) == (True, False)
    assert "Identical files" not in Path("class/class-report.html").read_text("utf-8")
    run("withdraw", "class", "a2", *WHY)
    assert standing("a1") == ("final", "3")


def test_canvas_names_a_groups_file_for_one_member(groups):
    download = {
        "team3_4072_880125_hw.txt": filled_in("a1"),
        "7_4073_880126_hw.txt": answers("b1", third="1", header=False),
    }
    grade(zip_of(download))
    run("adjust", "class", "a1", "-1", "--reason", "Did little.")
    run("export", "class", "--to", "canvas", "--graded-individually")
    found = {row["ID"]: row["hw"] for row in rows("class/exports/canvas-grades.csv")[1:]}
    assert found == {"4071": "3", "4072": "4", "4073": "1", "4074": "1"}
    with zipfile.ZipFile("class/exports/canvas-feedback.zip") as feedback:
        assert feedback.namelist() == ["team3_4072_880125_hw.txt", "for-7_4073_880126_hw.txt"]
        assert b"Did little" not in feedback.read("team3_4072_880125_hw.txt")


def test_canvas_own_list_of_groups_is_a_roster(course):
    Path("roster.csv").write_text(
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
        '"Example, Ann",4071,a1,a1@example.org,A,The Parsers,55,\n'
        '"Sample, Bo",4072,a2,a2@example.org,A,The Parsers,55,\n'
    )
    issue("--groups", "group_name")
    grade(zip_of({"theparsers_4072_880125_hw.txt": answers("a1", header=False)}))
    assert scores() == {"a1": "4", "a2": "4"}


def test_moodle_numbers_a_teams_folder_for_the_team(groups):
    members = [
        (1, "Cy Specimen,b1", 7, LATE),
        (2, "Di Mock,b2", 7, LATE),
        (3, "Ann Example,a1", "Team 3", ON_TIME),
        (4, "Bo Sample,a2", "Team 3", ON_TIME),
    ]
    lines = [(f"Participant {n},{who}@example.org,Submitted,{group}", time) for n, who, group, time in members]
    sheet = worksheet(*lines, columns='Identifier,"Full name","Email address",Status,Group')
    files = {"Team 3_1": answers("a1", header=False), "7_3": filled_in("b2")}
    grade(zip_of({f"{team}_assignsubmission_file/answers.txt": text for team, text in files.items()}), sheet)
    run("export", "class", "--to", "moodle")
    assert [row["Grade"] for row in rows("class/exports/moodle-grades.csv")] == ["75", "75", "100", "100"]
    with zipfile.ZipFile("class/exports/moodle-feedback.zip") as feedback:
        assert feedback.namelist() == [f"{team}_assignsubmission_file_/feedback.html" for team in files]
    run("extend", "class", "b1", "2027-01-16")
    assert standing("b2") == ("final", "4")
    assert "groups' numbers" in run("export", "class", "--to", "moodle-sheets", status=2).stderr


def test_members_who_hand_in_apart_have_their_own_times(groups):
    sheet = worksheet(
        ("Participant 1,Ann Example,a1@example.org,Submitted", LATE),
        ("Participant 2,Bo Sample,a2@example.org,Submitted", ON_TIME),
    )
    files = {"Ann Example_1": filled_in("a1"), "Bo Sample_2": filled_in("a2", third="1")}
    grade(zip_of({f"{who}_assignsubmission_file/answers.txt": text for who, text in files.items()}), sheet)
    assert [standing("a1"), standing("a2")] == [("final", "3")] * 2


def test_two_different_files_or_another_groups_sheet_go_to_a_person(groups):
    hand_in(x=filled_in("a1"), y=filled_in("a2", third="1"))
    grade(zip_of({"7_4073_880126_hw.txt": filled_in("a1")}))
    assert [grades()[id]["status"] for id in ("a1", "a2", "b1", "b2")] == ["pending"] * 4


def test_the_same_answers_from_every_member_are_one_submission(groups):
    hand_in(x=filled_in("a1"), y=filled_in("a2"))
    assert [standing("a1"), standing("a2")] == [("final", "4")] * 2


def test_a_late_add_and_a_move(groups):
    hand_in(x=filled_in("a1"), y=filled_in("b1", third="1"))
    Path("roster.csv").write_text(ROSTER.replace("4074,7", "4074,Team 3") + "d,Flo Late,d@example.org,4076,7\n")
    before = contents("class")
    assert "b2 would move from Group 7 to Team 3" in issue(status=2).stderr
    assert contents("class") == before
    issue("--accept-changes", *WHY)
    grade()
    assert (total_of("b2"), total_of("d")) == (total_of("a1"), total_of("b1"))
    assert scores() == {"a1": "4", "a2": "4", "b1": "1", "b2": "4", "c": "", "d": "1"}
    assert "moved from Group 7 to Team 3: Agreed." in run("history", "class", "b2").stdout
    edit("roster.csv", "4073,7", "4073,")
    assert "y.txt is Group 7's work" in issue("--accept-changes", status=2).stderr
    grade("--student", "Group 7", "y.txt")
    run("collections", "class", "1", "--take-back", "--file", "y.txt")
    issue("--accept-changes")
    grade()
    assert [standing("b1"), standing("d")] == [("missing", ""), ("final", "1")]


def test_one_member_resits_alone(groups):
    hand_in(x=filled_in("a1", third="1"))
    run("resit", "class", "a1", *WHY)
    hand_in(y=filled_in("a1-resit"))
    assert [standing("a1"), standing("a2")] == [("final", "4"), ("final", "1")]


def test_a_teammates_resit_sheet_and_a_leavers_file_go_to_a_person(groups):
    hand_in(x=filled_in("a1"), y=filled_in("b1"))
    run("resit", "class", "Team 3", "--counts", "latest", *WHY)
    run("withdraw", "class", "b2", *WHY)
    hand_in(
        z=filled_in("a1-resit", third="1").replace("student: a1", "student: a2"), w=filled_in("b2", third="1"), status=1
    )
    assert [grades()[id]["status"] for id in ("a1", "a2", "b1")] == ["pending"] * 3
    settle("b1")
    assert standing("b1") == ("final", "4")


def test_a_groups_number_is_no_students_id(course):
    edit(course / "exercises/hw.toml", "prose = false\n", f"prose = false\n{TERMS}")
    Path("roster.csv").write_text("student,group\n1,1\n2,1\n3,2\n4,2\n")
    issue("--groups", "group")
    Path("more.csv").write_text("group,days\n2,3\n")
    assert "Group 2 has until 2027-01-18 17:00" in run("extend", "class", "--from", "more.csv").stdout
    Path("more.csv").write_text("student,group,days\n2,2,3\n")
    assert "the student is in Group 1" in run("extend", "class", "--from", "more.csv", status=2).stderr


def test_renaming_a_group_loses_no_marks(groups):
    run("override", "class", "a1", "sums.third", "3", *WHY)
    Path("roster.csv").write_text(ROSTER.replace("eam 3", "eam 4"))
    assert "marks given by hand" in issue("--accept-changes", status=2).stderr


def test_moodle_and_the_roster_must_agree_on_a_group(groups):
    lines = [
        (f"Participant {n},{who}@example.org,Submitted,{team}", ON_TIME)
        for n, who, team in [(1, "Ann Example,a1", "Team 3"), (2, "Bo Sample,a2", 7)]
    ]
    sheet = worksheet(*lines, columns='Identifier,"Full name","Email address",Status,Group')
    grade(zip_of({"Team 3_1_assignsubmission_file/a.txt": filled_in("a1")}), sheet)
    assert standing("a2") == ("pending", "4")
    settle("a2")
    assert standing("a2") == ("final", "4")


def test_a_blind_worksheet_of_groups(groups):
    lines = [(f"Participant {n},Submitted,{team}", LATE) for n, team in enumerate(["Team 3", "Team 3", 7, 7], 11)]
    files = {
        "Team 3_1_assignsubmission_file/a.txt": filled_in("a1"),
        "7_2_assignsubmission_file/a.txt": filled_in("b1"),
    }
    grade(zip_of(files), worksheet(*lines, columns="Identifier,Status,Group"))
    run("adjust", "class", "b1", "-1", *WHY)
    assert "Left out: b1, b2" in run("export", "class", "--to", "moodle").stderr
    assert [row["Grade"] for row in rows("class/exports/moodle-grades.csv")] == ["75", "75", "", ""]


def test_who_sent_a_groups_file_is_the_systems_word(groups):
    grade(
        zip_of(
            {
                f"HW_{id}_attempt_2027-01-{day}-12-00-00_a.txt": filled_in("a1", third=third)
                for id, day, third in [("a1", 10, None), ("a2", 11, "1")]
            }
        )
    )
    run("withdraw", "class", "a2", *WHY)
    Path("form.csv").write_text("email,sums.total,sums.third\nb1@example.org,1,1\nb2@example.org,2,2\n")
    grade("form.csv")
    assert [grades()[id]["status"] for id in ("a1", "b1")] == ["pending"] * 2
