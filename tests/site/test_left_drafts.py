"""Drafts that were never handed in. In `sums`, the parts are worth 1 and 3, and a day late costs a quarter."""

from pathlib import Path

import pytest
from support import TERMS, grade, rows, run, standing

AFTER = "2027-01-16 09:00"


@pytest.fixture
def site(issued, start):
    issued(terms=TERMS)
    return start()


def finish(student):
    student.type(total=student.total, third=f"{student.total}/3")


def in_the_term(student):
    Path("term.toml").write_text('classes = ["class"]')
    run("term", "term.toml", "--out", "totals", status=None)
    return next((row["status"], row["percent"]) for row in rows("totals/grades.csv") if row["student"] == student)


def test_the_term_counts_a_draft_and_never_a_zero_in_its_place(site, clock):
    finish(site.student("007"))
    site.student("s_2").hand_in(total="1")
    site.follow()
    run("resit", "class", "s3", "--reason", "Ill.", "--due", "2027-03-01")
    clock("2027-02-10 09:00")
    assert in_the_term("007")[0] == "pending"
    clock("2027-03-05 09:00")
    assert in_the_term("007") == ("final", "100")


def test_a_draft_that_is_finished_within_an_extension_counts_anew(site, clock):
    zoe = site.student("007")
    zoe.type(total="1")
    clock(AFTER)
    site.follow()
    run("extend", "class", "007", "2027-01-25")
    finish(zoe)
    assert "You have handed in" not in zoe.open("/sheet")
    clock("2027-01-27 09:00")
    site.follow()
    assert standing("007") == ("final", "4")


@pytest.mark.parametrize("file_comes_first", [True, False])
def test_a_draft_does_not_stand_in_for_a_file_that_cannot_be_read(site, clock, file_comes_first):
    zoe = site.student("007")
    zoe.type(total="1")
    Path("007.pdf").write_bytes(b"%PDF-1.4\n")
    if file_comes_first:
        grade("007.pdf", status=None)
    clock(AFTER)
    site.follow()
    grade("007.pdf", status=None)
    assert standing("007") == ("unreadable", "")
    assert "your draft counts" not in zoe.open("/")


@pytest.mark.parametrize("classmate_has_longer", [True, False])
def test_handing_in_an_unchanged_draft_costs_no_more_than_leaving_it(site, clock, classmate_has_longer):
    zoe, bo = site.student("007"), site.student("s_2")
    if classmate_has_longer:
        run("extend", "class", "s3", "2027-01-25")
    finish(zoe)
    finish(bo)
    clock(AFTER)
    site.follow()
    bo.type(total=f"{bo.total} ")
    assert "Left as they are, your answers count as of Mon 04 January" in zoe.open("/hand-in")
    receipt = zoe.submit("/hand-in")
    assert "count as of then" in receipt and "costs" not in receipt
    clock("2027-01-27 09:00")
    site.follow()
    assert [standing("007"), standing("s_2")] == [("final", "4")] * 2
    assert "Nothing was handed in" not in zoe.open("/feedback/1")


def test_an_ordinary_late_hand_in_has_one_receipt(site, clock):
    clock(AFTER)
    receipt = site.student("007").hand_in(total="1")
    assert "receipt number 1" in receipt and "costs 25%" in receipt


def test_a_hand_in_that_is_too_late_to_earn_anything_never_replaces_a_counted_draft(site, clock):
    (zoe := site.student("007")).type(total=zoe.total)
    clock(AFTER)
    site.follow()
    finish(zoe)
    assert "This takes its place, even if it earns less" in zoe.open("/hand-in")
    clock("2027-02-01 09:00")
    assert "it was not handed in" in zoe.hand_in()
    site.follow()
    assert standing("007") == ("final", "1")


@pytest.mark.parametrize("way", ["leaves it", "hands in", "uploads"])
def test_a_draft_that_was_on_time_outlasts_a_touch_that_is_too_late_to_earn_anything(issued, start, clock, way):
    issued(terms=TERMS + "closes = 2027-01-25\n")
    site = start()
    finish(zoe := site.student("007"))
    clock("2027-01-22 09:00")
    site.follow()
    if way == "uploads":
        zoe.upload(f"sums.total: {zoe.total}\nsums.third: {zoe.total}/3")
        assert "it was not handed in" in zoe.submit("/hand-in")
    else:
        zoe.type(third=f"({zoe.total})/3")
    if way == "hands in":
        assert "it was not handed in" in zoe.hand_in()
    clock("2027-01-26 09:00")
    site.follow()
    assert standing("007") == ("final", "4")


def test_a_draft_that_is_finished_late_counts_if_that_earns_more(issued, start, clock):
    issued(terms=TERMS + "closes = 2027-01-25\n")
    site = start()
    (zoe := site.student("007")).type(total=zoe.total)
    clock(AFTER)
    finish(zoe)
    site.follow()
    assert "Not handed in yet" in zoe.open("/")
    clock("2027-01-26 09:00")
    site.follow()
    assert standing("007") == ("final", "3")
    assert "or as it was earlier" in zoe.open("/")


def test_a_draft_counts_until_the_reports_are_released_and_the_sheet_says_when_that_is_past(site, clock):
    run("extend", "class", "s_2", "2027-01-25")
    (zoe := site.student("007")).type(total=zoe.total)
    clock(AFTER)
    finish(zoe)
    assert "counts only if you hand in" not in zoe.open("/sheet")
    clock("2027-01-27 09:00")
    site.follow()
    assert standing("007") == ("final", "3")
    assert "counts only if you hand in" in zoe.open("/sheet")


def test_work_within_an_extension_outlasts_a_keystroke_after_it(issued, start, clock):
    issued(terms='due = 2027-01-15T17:00:00\ntimezone = "UTC"\n')
    site = start()
    (zoe := site.student("007")).type(total="1")
    clock(AFTER)
    site.follow()
    run("extend", "class", "007", "2027-01-20")
    finish(zoe)
    clock("2027-01-21 09:00")
    zoe.type(third="7")
    clock("2027-01-27 09:00")
    site.follow()
    assert standing("007") == ("final", "4")


def test_an_extension_never_lowers_the_mark_of_a_draft(issued, start, clock):
    issued(terms=TERMS + "closes = 2027-01-18\n")
    site = start()
    finish(zoe := site.student("007"))
    clock(AFTER)
    zoe.type(third="7")
    clock("2027-01-19 09:00")
    site.follow()
    run("extend", "class", "007", "+1d")
    assert standing("007") == ("final", "4")


def test_an_extension_that_ends_at_another_hour_keeps_the_draft_that_it_covers(issued, start, clock):
    issued(terms=TERMS + "closes = 2027-01-25\n")
    site = start()
    run("extend", "class", "007", "2027-01-20")
    clock("2027-01-20 20:00")
    finish(zoe := site.student("007"))
    clock("2027-01-21 09:00")
    zoe.type(third="7")
    clock("2027-01-26 09:00")
    site.follow()
    assert standing("007") == ("final", "4")


def test_an_on_time_draft_is_kept_though_lateness_is_free(issued, start, clock):
    issued(terms='due = 2027-01-15T17:00:00\ntimezone = "UTC"\ncloses = 2027-01-18\n')
    site = start()
    finish(zoe := site.student("007"))
    clock(AFTER)
    zoe.type(third="7")
    clock("2027-01-20 09:00")
    site.follow()
    assert standing("007") == ("final", "4")


@pytest.mark.parametrize(
    "command",
    [
        "release class --force",
        "extend class s_2 none",
        "excuse class s_2 --reason Ill.",
        "send class reports --from staff@example.org --out mail --force",
    ],
)
def test_an_edit_that_counted_still_does_when_the_reports_go_out_sooner(site, clock, command):
    run("extend", "class", "s_2", "2027-01-25")
    (zoe := site.student("007")).type(total=zoe.total)
    clock(AFTER)
    finish(zoe)
    clock("2027-01-19 09:00")
    site.follow()
    run(*command.split(), status=None)
    site.follow()
    assert standing("007") == ("final", "3")


@pytest.mark.parametrize("command", ["extend class s_2 2027-01-25", "resit class s_2 --reason Ill. --due 2027-01-25"])
def test_an_edit_that_did_not_count_never_does_when_a_classmate_gets_longer(site, clock, command):
    (zoe := site.student("007")).type(total=zoe.total)
    clock(AFTER)
    site.follow()
    assert "counts only if you hand in" in zoe.open("/sheet")
    finish(zoe)
    run(*command.split())
    clock("2027-01-27 09:00")
    site.follow()
    assert standing("007") == ("final", "1")


def test_a_late_finish_counts_while_the_reports_are_held(site, clock):
    run("release", "class", "--hold")
    (zoe := site.student("007")).type(total=zoe.total)
    clock(AFTER)
    zoe.type(third=f"{zoe.total}/")
    finish(zoe)
    clock("2027-01-20 09:00")
    run("release", "class")
    site.follow()
    assert standing("007") == ("final", "3")


@pytest.mark.parametrize("whose_extension", ["007", "s_2"])
def test_a_draft_is_not_taken_at_each_save_after_a_forced_release(site, clock, whose_extension):
    run("extend", "class", whose_extension, "2027-01-25")
    run("release", "class", "--force")
    zoe = site.student("007")
    for minute in range(3):
        clock(f"2027-01-16 09:0{minute}")
        zoe.type(third=str(minute))
        site.follow()
    assert standing("007")[0] == "missing"
    finish(zoe)
    clock("2027-01-27 09:00")
    site.follow()
    assert standing("007") == ("final", {"007": "4", "s_2": "3"}[whose_extension])
