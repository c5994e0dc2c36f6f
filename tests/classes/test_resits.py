"""A second sitting. In `sums`, the total is worth 1 and the third 3."""

import re
from pathlib import Path

import pytest
from support import (
    TERMS,
    answers,
    filled_in,
    grade,
    grades,
    hand_in,
    report,
    rows,
    run,
    settle,
    standing,
    total_of,
    worksheet,
    zip_of,
)

WHY = ("--reason", "Failed the first")


@pytest.mark.parametrize(
    ("first", "second", "terms", "score"),
    [
        ("1", None, (), "4"),
        (None, "1", (), "4"),
        (None, "1", ("--counts", "latest"), "1"),
        ("1", None, ("--cap", "50%"), "2"),
        (None, None, ("--cap", "2.5"), "4"),
        (None, None, ("--cap", "2.5", "--counts", "latest"), "2.5"),
    ],
)
def test_which_sitting_counts(issued, first, second, terms, score):
    issued()
    hand_in(a=filled_in("007", third=first))
    before = standing("007")
    run("resit", "class", "007", *terms, *WHY)
    assert total_of("007-resit") != total_of("007")
    assert standing("007") == before
    hand_in(b=filled_in("007-resit", third=second))
    grade("a.txt")
    grade()
    assert standing("007") == ("final", score)
    assert f"{score} / 4 Re-sit: Failed the first." in report("007")
    assert "not the one that counts" in report("other-sittings/007")
    run("resit", "class", "007", "--take-back")
    assert standing("007") == before
    assert not Path("class/reports/other-sittings/007.html").exists()
    run("resit", "class", "007", *terms, *WHY)
    assert standing("007") == ("final", score)


def test_a_resit_has_its_own_due_date_and_its_own_times(issued):
    issued(terms=TERMS)
    zoe = "Participant 31,Zoë Example,zoe@example.org,Submitted"

    def download(text, time):
        grade(zip_of({"Zoë Example_31_assignsubmission_file/a.txt": text}), worksheet((zoe, time)))

    download(filled_in("007", third="1"), "Friday, 15 January 2027, 9:00 AM")
    run("resit", "class", "007", "--due", "2027-02-01 12:00", *WHY)
    assert "due 01 February 2027, 12:00 CET" in Path("class/sheets/007-resit/sheet.html").read_text("utf-8")
    download(filled_in("007-resit"), "Tuesday, 2 February 2027, 9:00 AM")
    assert standing("007") == ("final", "3")
    assert "First sitting: 1. Re-sit: 3." in report("007")
    assert "007-first or 007-resit" in run("extend", "class", "007", "+1d", status=2).stderr
    run("extend", "class", "007-resit", "+1d")
    assert standing("007") == ("final", "4")
    run("resit", "class", "007", "--cap", "50%", *WHY)
    run("adjust", "class", "007", "0.5", *WHY)
    run("export", "class", "--to", "moodle")
    assert rows("class/exports/moodle-grades.csv")[0]["Grade"] == "62.5"


@pytest.mark.parametrize("header", ["", "the first's"])
def test_a_file_that_does_not_name_the_resit_goes_to_a_person(issued, header):
    issued()
    hand_in(a=filled_in("007", third="1"))
    run("resit", "class", "007", *WHY)
    variant = next(line for line in filled_in("007").splitlines() if line.startswith("variant:"))
    hand_in(b=f"student: 007\n{variant if header else ''}\n{answers('007-resit', header=False)}", status=1)
    assert standing("007") == ("pending", "1")
    assert "--student 007-first b.txt" in grades()["007"]["notes"]
    settle("007")
    assert standing("007") == ("final", "4")


def test_a_resits_prose_waits_for_a_marker_and_its_sheet_is_mailed(issued):
    issued("sums")
    run("resit", "class", "s3", *WHY)
    run("send", "class", "sheets", "--from", "me@example.org", "--out", "mail")
    mail = Path("mail/sums-s3-sheets.eml").read_text()
    assert "Subject: Sums (re-sit): your sheet" in mail
    assert "sums-s3-resit-answers.txt" in mail
    hand_in(b=filled_in("s3-resit").replace("\nsums.why:", "\nsums.why: It commutes."))
    assert standing("s3") == ("pending", "4")
    run("override", "class", "s3-resit", "sums.why", "1.5", *WHY)
    assert standing("s3") == ("final", "5.5")
    assert "s3-resit: sums.why: override" in run("history", "class", "s3").stdout


def test_an_unreadable_resit_keeps_the_mark_pending(issued):
    issued()
    hand_in(a=filled_in("007", third="1"))
    run("resit", "class", "007", *WHY)
    Path("scan.pdf").write_bytes(b"%PDF-1.4")
    grade("--student", "007-resit", "scan.pdf", status=1)
    assert standing("007") == ("pending", "1")


@pytest.mark.parametrize("names_the_variant", [True, False])
def test_a_forms_new_row_does_not_put_the_first_sitting_aside(issued, names_the_variant):
    def respond(sheet, third):
        variant = re.search(r"(?m)^variant: (.*)", filled_in(sheet))[1] if names_the_variant else ""
        Path("form.csv").write_text(f"student,variant,sums.total,sums.third\ns3,{variant},{total_of(sheet)},{third}")
        grade("form.csv", status=None)

    issued()
    respond("s3", f"{total_of('s3')}/3")
    run("resit", "class", "s3", *WHY)
    respond("s3-resit", "1")
    if not names_the_variant:
        settle("s3")
    assert standing("s3") == ("final", "4")
    assert "First sitting: 4. Re-sit: 1." in report("s3")


def test_anothers_resit_sheet_replaces_nothing(issued):
    issued()
    hand_in(a=filled_in("007"))
    run("resit", "class", "007", "s3", *WHY)
    grade(zip_of({"HW_007_attempt_2027-01-10-12-00-00_a.txt": filled_in("s3-resit")}), status=1)
    assert standing("007") == ("pending", "4")


def test_the_first_sitting_keeps_its_lateness_whenever_its_worksheet_comes(issued):
    issued(terms=TERMS)
    zoe, folder = "Participant 31,Zoë Example,zoe@example.org,Submitted", "Zoë Example_31_assignsubmission_file/a.txt"
    late = "Sunday, 17 January 2027, 9:00 AM"
    grade(zip_of({folder: filled_in("007")}))
    run("resit", "class", "007", *WHY)
    grade(worksheet((zoe, late)))
    granted = f'{zoe[:-9]}"Submitted - Extension granted until: Friday, 5 February 2027, 5:00 PM"'
    grade(worksheet((granted, late)))
    assert standing("007") == ("final", "2")
    grade(
        zip_of({folder: filled_in("007-resit", third="1")}), worksheet((granted, "Tuesday, 2 February 2027, 9:00 AM"))
    )
    assert standing("007") == ("final", "2")


def test_an_unreadable_first_sitting_may_be_the_better(issued):
    issued()
    Path("scan.pdf").write_bytes(b"%PDF-1.4")
    grade("--student", "007", "scan.pdf", status=1)
    run("resit", "class", "007", "--cap", "50%", *WHY)
    hand_in(b=filled_in("007-resit"))
    assert standing("007") == ("pending", "2")
    run("resit", "class", "007", "--counts", "latest", *WHY)
    assert standing("007") == ("final", "2")


def test_a_resit_that_was_taken_back_takes_no_marks(issued):
    issued()
    run("resit", "class", "007", *WHY)
    run("resit", "class", "007", "--take-back")
    assert "taken back" in run("override", "class", "007-resit", "sums.total", "1", *WHY, status=2).stderr
    hand_in(a=filled_in("007-resit"))
    assert standing("007") == ("missing", "")
    assert "taken back" in grades()["007"]["notes"]


def test_a_further_sitting_has_its_own_numbers_terms_and_report(issued):
    issued()
    hand_in(a=answers("007", third="1"))
    run("resit", "class", "007", "--cap", "2", *WHY)
    hand_in(b=filled_in("007-resit"))
    run("resit", "class", "007", "--another", "--cap", "3", *WHY)
    assert len({total_of(sheet) for sheet in ("007", "007-resit", "007-resit2")}) == 3
    assert standing("007") == ("final", "2")
    hand_in(c=filled_in("007-resit2"))
    assert standing("007") == ("final", "3")
    assert len(list(Path("class/reports").glob("other-sittings*/007.html"))) == 2
    run("resit", "class", "007", "--take-back")
    assert standing("007") == ("final", "2")
