"""Everyday decisions. In `sums`, the total is worth 1, the third 3 and the prose 2."""

import json
import zipfile
from pathlib import Path

import pytest
from support import (
    CANVAS_ROSTER,
    ROSTER,
    TERMS,
    answers,
    contents,
    edit,
    grade,
    grades,
    hand_in,
    report,
    rows,
    run,
    scores,
    standing,
    worksheet,
    zip_of,
)

WHY = ("--reason", "Ill, <b>with</b> a note")


def canvas():
    said = run("export", "class", "--to", "canvas")
    return {row["SIS User ID"]: list(row.values())[-1] for row in rows("class/exports/canvas-grades.csv")[1:]}, said


def test_credit_goes_to_all_who_hand_in_and_can_be_taken_back(issued):
    issued(terms=TERMS)
    hand_in(a=answers("007", third="1"))
    run("override", "class", "007", "sums.third", "1", "--reason", "Close.")
    assert "007" in run("credit", "class", "Sums.Third", *WHY).stdout
    hand_in(b=answers("s_2", third="(("))
    run("received", "class", "s_2", "2027-01-16 09:00")
    grade()
    assert scores() == {"007": "4", "s_2": "3", "s3": ""}
    assert "Everyone has full marks for this part: Ill, <b>with</b> a note" in report("007")
    assert "Ill, <b>with</b> a note" in run("history", "class", "s_2").stdout
    assert "would not count" in run("override", "class", "007", "sums.third", "0", *WHY, status=2).stderr
    run("credit", "class", "sums.third", "--take-back")
    assert scores() == {"007": "2", "s_2": "0.75", "s3": ""}
    assert "Everyone" not in report("007")


def test_credit_and_leaving_empty_the_queue(issued):
    issued("sums")
    hand_in(a=answers("007", why="One."), b=answers("s_2", why="Two."), c=answers("s3", why="Three."))
    run("excuse", "class", "007", *WHY)
    run("withdraw", "class", "s3", *WHY)
    run("review", "class", "--export", "before.csv")
    run("credit", "class", "sums.why", *WHY)
    run("review", "class", "--export", "after.csv")
    assert ([row["answer"] for row in rows("before.csv")], rows("after.csv")) == (["Two."], [])
    assert standing("s_2") == ("final", "6")


def test_excused_work_is_ex_in_canvas(issued):
    issued(roster=CANVAS_ROSTER, terms='title = "Homework 1"\n')
    hand_in(a=answers("007", third="1"), b=answers("s_2"))
    run("excuse", "class", "007", "s3", *WHY)
    grade()
    assert list(map(standing, ("007", "s3"))) == [("excused", "")] * 2
    assert canvas()[0] == {"007": "EX", "s3": "EX", "s_2": "20"}
    assert all("Excused, so this assignment does not count: Ill" in report(id) for id in ("007", "s3"))
    assert "from 100% to 100%" in Path("class/class-report.html").read_text("utf-8")
    run("excuse", "class", "007", "s3", "--take-back")
    assert list(map(standing, ("007", "s3"))) == [("final", "1"), ("missing", "")]
    assert "Excused" not in report("007")
    assert not Path("class/reports/s3.html").exists()


def test_withdrawing_deletes_nothing(issued):
    issued()
    hand_in(a=answers("007", third="1"), b=answers("s_2"))
    before = grades()
    Path("roster.csv").write_text(ROSTER.replace("007,Zoë Example,zoe@example.org\n", ""), "utf-8")
    reissue = ("issue", "hw", "--roster", "roster.csv", "--out", "class")
    assert "No longer on the roster, but still in the class: 007." in run(*reissue).stdout
    run("withdraw", "class", "zoe@example.org", *WHY)
    assert "007" not in run(*reissue).stdout
    assert (standing("007"), canvas()[0]) == (("withdrawn", ""), {"s_2": "4"})
    assert [result["student"] for result in json.loads(grade("--json").stdout)["results"]] == ["s_2"]
    run("send", "class", "sheets", "--from", "me@example.org", "--out", "mail")
    assert sorted(path.name for path in Path("mail").iterdir()) == ["hw-s3-sheets.eml", "hw-s_2-sheets.eml"]
    run("withdraw", "class", "007", "--take-back")
    assert grades() == before


def test_bonuses_and_deductions_come_after_lateness(issued):
    issued(terms=TERMS)
    hand_in(a=answers("007"))
    run("received", "class", "007", "2027-01-16 09:00")
    seen = []
    for amount, reason in [
        ("+2", "Neat"),
        ("+2", "Neat"),
        ("-0,5", "No name"),
        ("1", "neat."),
        ("none", "Neat"),
        ("-4", "Copied"),
    ]:
        run("adjust", "class", "007", amount, "--reason", reason)
        seen.append(scores()["007"])
    assert seen == ["5", "5", "4.5", "3.5", "2.5", "0"]
    assert "has several" in run("adjust", "class", "007", "--take-back", "--reason", "Copy", status=2).stderr
    assert "0 / 4" in report("007")
    assert "Deduction of 0.5 points: No name." in report("007")
    assert "The parts add up to 4; after lateness, 3; after bonuses and deductions, 0." in report("007")
    run("adjust", "class", "007", "none")
    assert scores()["007"] == "3"
    assert "once they have a score" in run("adjust", "class", "s3", "1", *WHY).stdout
    assert standing("s3") == ("missing", "")


def test_moodle_gets_no_grade_above_its_maximum(issued):
    issued()
    sheet = worksheet(("Participant 31,Zoë Example,zoe@example.org,Submitted", "-"))
    grade(zip_of({"Zoë Example_31_assignsubmission_file/a.txt": answers("007")}), sheet)
    run("adjust", "class", "007", "1", *WHY)
    assert "above the maximum, so 007" in run("export", "class", "--to", "moodle").stderr
    assert rows("class/exports/moodle-grades.csv")[0]["Grade"] == "100"
    with zipfile.ZipFile("class/exports/moodle-feedback.zip") as feedback:
        assert b"Bonus of 1 point" in feedback.read("Zoë Example_31_assignsubmission_file_/feedback.html")


def test_a_bonus_part_adds_to_the_score_and_not_to_the_maximum(issued, course):
    issued(terms='bonus = ["sums.total"]\n')
    assert "1 bonus point" in Path("class/sheets/007/sheet.html").read_text("utf-8")
    hand_in("--fail-under", "100", a=answers("007"), b=answers("s3").replace("sums.total", "# sums.total"))
    assert [(row["score"], row["max_score"]) for row in grades().values()] == [("4", "3"), ("", "3"), ("3", "3")]
    assert "4 / 3" in report("007")
    edit(course / "exercises/hw.toml", '"sums.total"', '"sums.third"')
    assert "out of 1 now, and not 3" in grade("--dry-run").stdout
    edit(course / "exercises/hw.toml", '"sums.third"', '"sums.totl"')
    assert "Did you mean sums.total?" in grade(status=2).stderr
    edit(course / "exercises/hw.toml", '"sums.totl"', '"sums"')
    assert "every part is a bonus" in grade(status=2).stderr


@pytest.mark.parametrize(
    "table",
    [
        "student,until,reason\n007,2027-01-16,Ill\ns_2,2027-01-17 08:00,Ill\n",
        "Extensions\n\nEmail;New due date\nZOE@example.org;16/01/2027\n;\nbo@example.org;17/01/2027 8:00\n",
        "Name\tDeadline\nZoë Example\t16 Jan 2027\nSample, Bo\tJanuary 17, 2027 8am\n",
        "```\nstudent,days\n007,2\ns_2,+1 day\n```",
    ],
)
def test_extensions_from_a_table(issued, table):
    issued(terms=TERMS)
    grade(
        zip_of(
            {
                f"HW_{id}_attempt_2027-01-{when}-00-00_a.txt": answers(id)
                for id, when in (("007", "16-22"), ("s_2", "17-09"), ("s3", "17-09"))
            }
        )
    )
    Path("more.csv").write_text(table, "utf-8")
    run("extend", "class", "--from", "more.csv", "--reason", "Ill")
    assert scores() == {"007": "4", "s_2": "3", "s3": "2"}
    assert "The due date was extended to 1" in report("007")
    assert ": Ill" in run("history", "class", "s_2").stdout


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("credit class sums.thrid --reason x", "Did you mean sums.third?"),
        ("credit class sums.third", "needs a reason"),
        ("excuse class 007 s33 --reason x", "Did you mean s3?"),
        ("withdraw class 007", "needs a reason"),
        ("adjust class 007 10% --reason x", "not a number of points"),
        ("adjust class 007 40 --reason x", "more than the whole"),
        ("resit class 007 --cap 50 --reason x", "is not a cap"),
        ("resit class 007 --due 2027-01-14 --reason x", "due after the assignment"),
        ("extend class 007", "a student and a time"),
        ("extend class 007 18.1", "is not a time"),
        ("extend class 007 9999-12-31", "is not a time"),
        ("student,until|007,2027-01-18|ghost,2027-01-18", "Row 3: “ghost” is not in this class"),
        ("student,until|007,2027-01-18|007,2027-01-19", "another date"),
        ("student,until|007,2027-01-18|s3,", "Row 3: It has neither"),
        ("student,until|007,2027-01-18|s3,2027-01-02", "Row 3: 2027-01-02 23:59:59 is no extension"),
        ("student,until|007,02/03/2027", "either the day or the month"),
        ("student,name,until|007,Bo Sample,2027-01-18", "names both 007 and s_2"),
        ("007,2027-01-18", "No row names the columns"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(issued, command, cause):
    issued(terms=TERMS)
    hand_in(a=answers("007"))
    before = contents("class")
    Path("more.csv").write_text(command.replace("|", "\n"))
    assert (
        cause
        in run(*(["extend", "class", "--from", "more.csv"] if "," in command else command.split()), status=2).stderr
    )
    assert contents("class") == before


def test_an_override_that_lets_another_attempt_count_says_so(issued):
    issued(terms='attempts = "best"\n')
    hand_in(a=answers("007"))
    hand_in(b=answers("007").replace("/3", " / 3.0"))
    assert "now that is a.txt" in run("override", "class", "007", "sums.third", "0", *WHY).stdout
