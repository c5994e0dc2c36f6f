"""Slips in collecting work. None may end in a wrong final grade."""

import shutil
from pathlib import Path

import openpyxl
import pytest
from support import (
    CANVAS_ROSTER,
    ROSTER,
    TERMS,
    answers,
    edit,
    grade,
    grades,
    hand_in,
    run,
    scores,
    settle,
    standing,
    total_of,
    worksheet,
    zip_of,
)

from grader.classes.roster.roster_file import read_roster

ZOE = "Participant 31,Zoë Example,zoe@example.org,Submitted for grading -  - "


def test_our_own_output_is_never_a_submission(issued):
    issued()
    hand_in(a=answers("007"))
    run("export", "class", "--to", "canvas", "--out", "exported")
    run("review", "class", "--export", "queue.csv")
    run("history", "class", "007", "--out", "files")
    Path("copy.csv").write_text(Path("class/grades.csv").read_text("utf-8-sig").replace(",", ";"), "cp1252")
    shutil.copytree("class/sheets", "handed-out")
    before = grades()
    for path in ("class/grades.csv", "copy.csv", "class", "handed-out", "exported/canvas-grades.csv", "queue.csv"):
        assert "that the grader wrote itself" in grade(path).stdout
    for _ in range(2):
        grade(".", status=1)  # the roster and the course are no submissions either
    assert grades() == before
    assert "no submission" in grade("class/grades.csv", "--student", "s3", status=2).stderr


def test_a_blank_sheet_does_not_replace_answers(issued):
    issued(roster=CANVAS_ROSTER)
    grade(zip_of({"examplezoë_4071_880001_a.txt": answers("007")}))
    blank = Path("class/sheets/007/answers.txt").read_bytes()
    assert "blank answer file" in grade(zip_of({"examplezoë_4071_880002_a.txt": blank}), status=1).stderr
    assert standing("007") == ("final", "4")


def test_an_exact_copy_is_evidence_and_takes_nothing_from_its_source(issued):
    issued()
    hand_in(status=1, **{"007": answers("007"), "s_2": answers("007")})
    assert [standing("007"), standing("s_2")] == [("final", "4"), ("pending", "")]
    assert "007 and s_2" in Path("class/class-report.html").read_text("utf-8")
    settle("s_2")
    assert [standing("007"), standing("s_2")] == [("final", "4"), ("final", "3")]
    assert "007 and s_2" in Path("class/class-report.html").read_text("utf-8")


@pytest.mark.parametrize("name", ["s_2.txt", "hw1_s_2 (1).txt", "Bo Sample/answers.txt", "sample-bo.txt"])
def test_a_name_and_a_header_that_disagree_are_a_conflict(issued, name):
    issued()
    hand_in(a=answers("007"))
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(answers("s_2").replace("s_2", "007"))
    assert "named for s_2, but its header says 007" in grade(name, status=1).stderr
    assert [standing("007"), standing("s_2")] == [("pending", "4"), ("pending", "")]
    settle("s_2")
    assert [standing("007"), standing("s_2")] == [("final", "4"), ("final", "4")]


@pytest.mark.parametrize("name", ["answers_2027_01_15.txt", "hw_1_3_final.txt", "hw_1_20270115_final.txt"])
def test_numbers_in_a_name_are_not_canvass(issued, name):
    issued(roster="student\n1\n2\n3\n")
    hand_in(a=answers("1"))
    hand_in(**{name.removesuffix(".txt"): answers("2")})
    assert scores() == {"1": "4", "2": "4", "3": ""}


def test_a_canvas_groups_name_may_hold_digits(issued):
    issued(roster=CANVAS_ROSTER.replace("4071", "3"))
    grade(zip_of({"team_3_4073_880125_hw.txt": answers("s3", header=False)}))
    assert scores() == {"007": "", "s_2": "", "s3": "4"}


def test_a_moodle_teams_number_is_no_participants(issued):
    issued()
    download = zip_of({"Team A_31_assignsubmission_file/answers.txt": answers("s3", header=False)})
    assert "is a team" in grade(download, worksheet((ZOE, "-")), status=1).stderr
    assert set(scores().values()) == {""}


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_canvass_attachment_numbers_give_the_order(issued, order):
    issued(roster=CANVAS_ROSTER)
    older = zip_of({"examplezoë_4071_880001_a.txt": answers("007", third="1")}, "older.zip")
    newer = zip_of({"examplezoë_4071_880900_a-1.txt": answers("007")}, "newer.zip")
    for at in order:
        grade((older, newer)[at])
    assert standing("007") == ("final", "4")


@pytest.mark.parametrize(
    ("upload", "expected"),
    [
        ("HW_007_attempt_2027-01-16-08-00-00_scan.pdf", ("final", "3")),
        ("examplezoë_LATE_4071_880001_scan.pdf", ("pending", "4")),
    ],
)
def test_a_retyped_file_is_as_late_as_its_original(issued, upload, expected):
    issued(terms=TERMS)
    grade(zip_of({upload: "%PDF-1.4"}), status=1)
    hand_in("--student", "007", retyped=answers("007"))
    assert standing("007") == expected


def test_received_does_not_pick_between_files(issued):
    issued(terms=TERMS)
    hand_in(a=answers("007"), b=answers("007", third="1"))
    assert "a.txt@1, b.txt@1" in run("received", "class", "007", "2027-01-16 09:00", status=2).stderr
    run("received", "class", "007", "2027-01-16 09:00", "--file", "a.txt")
    run("received", "class", "007", "2027-01-15 09:00", "--file", "b.txt")
    assert standing("007") == ("final", "3")


@pytest.mark.parametrize("with_the_download", [True, False])
def test_a_fresh_worksheet_corrects_a_stale_one(issued, with_the_download):
    issued(terms=TERMS)
    download = zip_of({"Zoë Example_31_assignsubmission_file/a.txt": answers("007")})
    stale = worksheet((ZOE, "Friday, 15 January 2027, 9:00 AM"), name="stale.csv")
    fresh = worksheet((ZOE, "Saturday, 16 January 2027, 9:00 AM"), name="fresh.csv")
    grade(download, stale)
    assert standing("007") == ("final", "4")
    grade(*[download] * with_the_download, fresh)
    assert standing("007") == ("pending", "3")  # it may be the download that is stale
    run("collections", "class", 2, "--received", "as-listed")
    assert standing("007") == ("final", "3")
    grade(stale)
    assert standing("007") == ("final", "3")


@pytest.mark.parametrize("extra", ["{} [Score]", "{} [Feedback]", "Points - {}", "Feedback - What is {}?"])
def test_a_forms_columns_about_an_answer_are_no_answers(issued, extra):
    issued()
    header = f"Email,What is sums.total?,{extra.format('sums.total')},sums.third,{extra.format('sums.third')}"
    Path("form.csv").write_text(f"{header}\nzoe@example.org,{total_of('007')},0,{total_of('007')}/3,0")
    grade("form.csv")
    assert standing("007") == ("final", "4")


def test_what_a_table_lacks_or_hides_is_said(issued):
    issued(terms=TERMS)
    Path("form.csv").write_text(f"student,sums.total\n007,{total_of('007')}")
    assert "no column: sums.third" in grade("form.csv").stderr
    assert standing("007") == ("pending", "1")

    Path("form.csv").write_text("Zeitstempel,student,sums.total,sums.third\n2027-01-20 10:00,s3,1,1")
    assert "“Zeitstempel” holds times" in grade("form.csv", status=1).stderr
    assert standing("s3") == ("missing", "")

    book = openpyxl.Workbook()
    for sheet, student in ((book.active, "s_2"), (book.create_sheet("Lab B"), "s3")):
        sheet.append(["student", "sums.total", "sums.third"])
        sheet.append([student, total_of(student), total_of(student) / 3])
    book.save("form.xlsx")
    assert "Lab B" in grade("form.xlsx").stderr
    assert standing("s_2") == standing("s3") == ("final", "4")


@pytest.mark.parametrize(("terms", "one_unread"), [("", "pending"), ('unreadable = "zero"\n', "final")])
def test_unreadable_answers_hold_a_grade(issued, terms, one_unread):
    issued(terms=terms)
    hand_in(a=answers("007", third="1/(("), b="student: s3\nsums.total: ))\nsums.third: ((")
    assert [standing("007"), standing("s3")] == [(one_unread, "1"), ("pending", "0")]
    run("override", "class", "007", "sums.third", "0", "--reason", "Illegible.")
    assert standing("007") == ("final", "1")


def reissue(roster, *flags, status=0):
    Path("roster.csv").write_text(roster, "utf-8")
    done = run("issue", "hw", "--roster", "roster.csv", "--out", "class", "--course", "course", *flags, status=status)
    grade()
    return done


def test_a_placeholder_for_an_email_identifies_nobody(issued):
    issued(roster="student,name,email\ns1,Bo Sample,n/a\n")
    hand_in(a=answers("s1"))
    reissue("student,name,email\ns2,Cy Specimen,n/a\n")
    assert [(row["name"], row["score"]) for row in grades().values()] == [("Bo Sample", "4"), ("Cy Specimen", "")]


@pytest.mark.parametrize(
    "roster",
    [
        ROSTER + "S3,Di Model,di@example.org\n",
        "student,name,email\nS3,Di Model,di@example.org\n",
        "student,name,email\ns3,Di Model,di@example.org\n",
        "student,name,email\ns3,Bo Sample,bo@example.org\ns_2,Cy Specimen,cy@example.org\n",
    ],
)
def test_a_doubtful_identity_is_refused(issued, roster):
    issued()
    hand_in(a=answers("s3"))
    before = grades()
    assert "Cy Specimen" in reissue(roster, status=2).stderr
    assert grades() == before


def test_a_changed_identity_is_shown(issued):
    issued()
    said = reissue(ROSTER.replace("Cy Specimen", "Cy Married")).stdout
    assert "s3: name changed from “Cy Specimen” to “Cy Married”" in said
    reissue("student,name,email\ns3,Di Model,di@example.org\n", "--accept-changes")
    assert grades()["s3"]["name"] == "Di Model"


def test_a_collection_is_listed_and_taken_back(issued):
    issued()
    hand_in(a=answers("007"))
    hand_in(b=answers("007", third="1"), c=answers("s3"))
    assert "b.txt c.txt  (2 in force)" in run("collections", "class").stdout
    assert run("collections", "class", 2).stdout == "b.txt: 007\nc.txt: s3\n"
    assert "007: 1 → 4" in run("collections", "class", 2, "--take-back", "--file", "b.txt").stdout
    run("collections", "class", 2, "--take-back")
    assert scores() == {"007": "4", "s_2": "", "s3": ""}
    assert not Path("class/reports/s3.html").exists()
    grade("c.txt")
    assert scores()["s3"] == "4"
    assert "no collection 9" in run("collections", "class", 9, status=2).stderr


def test_another_classs_files_are_held(issued, course):
    issued()
    hand_in(a=answers("007"))
    run("issue", "hw", "--roster", "roster.csv", "--out", "other", "--course", course)
    edit("other/sheets/007/answers.txt", "\nsums.total:", "\nsums.total: 5")
    grade(shutil.copy("other/sheets/007/answers.txt", "007.txt"))
    assert standing("007")[0] == "pending"


def test_a_stray_cell_far_away_is_no_student():
    book = openpyxl.Workbook()
    book.active.append(["student"])
    book.active.append(["s1"])
    book.active["Z1048576"] = " "
    book.save("roster.xlsx")
    assert [student.id for student in read_roster(Path("roster.xlsx")).students] == ["s1"]


def test_a_central_european_roster():
    names = ["Łukasz Żółć", "Jiří Dvořák", "Győző Szűcs"]
    Path("roster.csv").write_text(
        "student;name\n" + "".join(f"s{n};{name}\n" for n, name in enumerate(names)), "cp1250"
    )
    roster = read_roster(Path("roster.csv"))
    assert [student.name for student in roster.students] == names
    assert "was read as: Łukasz Żółć" in roster.remarks[0]


def form(*rows, name="form.csv"):
    lines = [f"{time},{email},{total_of(id)},{third or f'{total_of(id)}/3'}" for time, email, id, third in rows]
    Path(name).write_text("\n".join(["Timestamp,Email,sums.total,sums.third", *lines]))
    return name


ON_TIME, A_DAY_LATE = "2027-01-15 09:00:41", "2027-01-16 09:00:41"
CY = (ON_TIME, "cy@example.org", "s3", None)


@pytest.mark.parametrize("saved_as", ["form.csv", "form (1).csv"])
@pytest.mark.parametrize(
    "slip",
    [
        (ON_TIME, "bo@example.org", "007", None),
        (A_DAY_LATE, "zoe@example.org", "007", None),
        (ON_TIME, "zoe@example.org", "007", "1"),
    ],
)
def test_a_corrected_row_replaces_the_old_one(issued, slip, saved_as):
    issued(terms=TERMS)
    grade(form(slip, CY))
    grade(form((ON_TIME[:-3], "zoe@example.org", "007", None), (ON_TIME[:-3], *CY[1:]), name=saved_as))
    assert scores() == {"007": "4", "s_2": "", "s3": "4"}


def test_an_older_export_of_a_form_takes_nothing_away(issued):
    issued(terms=TERMS)
    grade(form(CY, (A_DAY_LATE, "zoe@example.org", "007", None)))
    grade(form(CY))
    assert scores() == {"007": "3", "s_2": "", "s3": "4"}


def test_a_file_retyped_before_its_late_original_came_is_held(issued):
    issued(terms=TERMS)
    hand_in("--student", "007", retyped=answers("007"))
    grade(zip_of({"HW_007_attempt_2027-01-16-08-00-00_scan.pdf": "%PDF-1.4"}), status=1)
    settle("007")
    assert "Perhaps late" in grades()["007"]["notes"]
    assert "costs 25%" in run("received", "class", "007", "2027-01-16 08:00").stdout
    assert standing("007") == ("final", "3")


FRIDAY, SATURDAY = "Friday, 15 January 2027, 9:00 AM", "Saturday, 16 January 2027, 9:00 AM"


def moodle(text, name="download.zip", who="Zoë Example"):
    return zip_of({f"{who}_31_assignsubmission_file/a.txt": text}, name)


def test_a_stale_worksheet_does_not_time_a_new_download(issued):
    issued(terms=TERMS)
    grade(moodle(answers("007", third="1")), worksheet((ZOE, "-")))
    assert standing("007") == ("pending", "1")
    grade(stale := worksheet((ZOE, FRIDAY), name="stale.csv"))
    assert standing("007") == ("final", "1")
    grade(moodle(answers("007"), "new.zip"), stale)
    assert standing("007") == ("pending", "4")
    grade(worksheet((ZOE, SATURDAY)))
    assert standing("007") == ("final", "3")


def test_a_stranger_to_the_roster_keeps_the_worksheets_time(issued):
    issued(terms=TERMS)
    sheet = worksheet(("Participant 31,Zo Other,other@example.org,Submitted for grading -  - ", SATURDAY))
    grade(moodle(answers("007", header=False), who="Zo Other"), sheet, status=1)
    grade("--student", "007", "download.zip/Zo Other_31_assignsubmission_file/a.txt")
    assert standing("007") == ("final", "3")


def test_a_file_given_to_the_wrong_student_is_given_anew(issued):
    issued()
    hand_in("--student", "s3", a=answers("007", header=False))
    grade("--student", "007", Path("a.txt").absolute())
    assert scores() == {"007": "4", "s_2": "", "s3": ""}


def test_a_scan_that_is_partly_marked_by_hand_is_not_final(issued):
    issued()
    grade(zip_of({"HW_007_attempt_2027-01-16-08-00-00_scan.pdf": "%PDF-1.4"}), status=1)
    run("override", "class", "007", "sums.total", "1", "--reason", "From the scan.")
    assert standing("007") == ("pending", "1")
    run("override", "class", "007", "sums.third", "0", "--reason", "From the scan.")
    assert standing("007") == ("final", "1")


def test_another_assignments_download_is_named_as_that(issued):
    issued()
    grade(zip_of({"HW_007_attempt_2027-01-10-12-00-00_a.txt": answers("007")}))
    other = zip_of({"HW_007_attempt_2027-02-10-12-00-00_a.txt": "assignment: hw2\nbayes.prior: 1"}, "other.zip")
    said = grade(other, status=1)
    assert "for another assignment, “hw2”" in said.stderr
    assert "grader collections class 2 --take-back" in said.stdout


def test_two_blind_participants_are_never_one_student(issued):
    issued(terms='attempts = "best"\n')
    copied = answers("s3").replace("student: s3", "student: 007")
    grade(
        zip_of(
            {
                "Participant_17_assignsubmission_file/a.txt": answers("007", third="1"),
                "Participant_18_assignsubmission_file/a.txt": copied,
            }
        )
    )
    assert grades()["007"]["status"] == "pending"
    grade("--student", "s3", "download.zip/Participant_18_assignsubmission_file/a.txt")
    assert [standing("007"), standing("s3")] == [("final", "1"), ("final", "4")]
