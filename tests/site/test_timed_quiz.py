"""A quiz that is open from 10:00 to 12:00 UTC, for 45 minutes. In `sums`, the parts are worth 1 and 3."""

import re
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import rows, run, standing

from grader.web.lms.grades import Grades

OPEN = 'opens = 2027-01-15T10:00:00\ncloses = 2027-01-15T12:00:00\ntimezone = "UTC"\npractice = "always"\n'
QUIZ = OPEN + 'time_limit = "45min"\n'
LATE = 'due = 2027-01-15T12:00:00\ncloses = 2027-01-17\ntimezone = "UTC"\ntime_limit = "45min"\nlate_penalty = "50%"\n'


@pytest.fixture
def at(clock):
    return lambda time: clock(f"2027-01-15 {time}")


@pytest.fixture
def site(issued, start, at):
    issued(terms=QUIZ)
    at("10:05")
    return start()


def seconds_left(student):
    return student.send("/draft", variant=student.variant)["seconds_left"]


def everything_fetched(site, student):
    """By someone who has found out the name of their variant."""
    with site.site.classes[""].room() as room:
        variant = room.roster.by_id[student.account.name].variant
    pages = [student.open(path) and student.page for path in ("/", "/sheet", "/hand-in", "/feedback/1")]
    pages += [student.client.get(path).text for path in ("/answers.txt", "/practice/exercise/sums/1")]
    pages.append(student.upload("sums.total: 1") and student.page)
    edit = {"part": "sums.total", "text": "1", "base": 0, "page": "one", "number": 1}
    for path in ("/draft", "/reading", "/check"):
        body = {"answers": {"sums.total": "1"}, "edits": [edit], "part": "sums.total", "text": "1"}
        pages.append(str(student.send(path, variant=variant, **body)))
        assert student.status == 403
    return " ".join(pages)


@pytest.mark.parametrize("terms", [OPEN, QUIZ])
def test_nothing_of_a_sheet_can_be_fetched_before_it_opens(issued, start, at, terms):
    issued(terms=terms)
    at("09:59")
    site = start()
    zoe = site.student("007")
    assert "opens on Fri 15 January 2027, 10:00" in zoe.open("/sheet")
    assert not re.search(r"a is \d|a \+ b|sums\.", everything_fetched(site, zoe))
    assert not zoe.page.count("/start")


def test_nor_before_the_clock_is_started_nor_ever_if_it_never_is(issued, start, at):
    issued(terms=QUIZ.replace("always", "never"))
    site = start()
    zoe = site.student("007")
    for time in ("10:05", "12:01"):
        at(time)
        assert not re.search(r"a is \d|a \+ b|sums\.", everything_fetched(site, zoe))
    assert "has closed" in zoe.open("/sheet")
    assert not Path("class/sheets").exists()


def test_the_clock_outlasts_a_second_start_another_device_and_a_restart(site, start, at):
    zoe, other_tab = site.student("007"), site.student("007")
    assert "You have 45 minutes" in other_tab.open("/sheet")
    zoe.start_clock()
    at("10:25")
    other_tab.submit("/start")
    for device in (zoe, other_tab, start().student("007")):
        assert round(seconds_left(device) / 60) == 25


def test_what_was_saved_is_handed_in_when_time_is_up_and_cannot_be_changed(site, at):
    zoe, bo = site.student("007"), site.student("s_2")
    zoe.start_clock()
    bo.start_clock()
    at("10:49")
    zoe.type(total=(total := zoe.total))
    zoe.open("/hand-in")
    check_page = zoe.page
    site.follow()
    assert standing("007") == ("missing", "")
    at("10:51")
    site.follow()
    assert [standing("007"), standing("s_2")] == [("final", "1"), ("missing", "")]
    assert "Your time is up" in zoe.type(third=f"{total}/3")["shut"]
    zoe.page = check_page
    assert "Your time is up" in zoe.submit("/hand-in")
    assert "Your time is up" in zoe.upload(f"sums.total: {total}\nsums.third: {total}/3")
    assert "Your time ran out" in zoe.open("/") and "1 / 4" not in zoe.open("/")
    at("12:01")
    site.follow()
    assert standing("007") == ("final", "1")
    assert "Dividing gives" in zoe.open("/feedback/1")


def test_handing_in_ends_the_quiz(site):
    zoe = site.student("007")
    zoe.start_clock()
    assert "receipt number 1" in zoe.hand_in(total="1")
    assert "You have handed this in" in zoe.type(total="2")["shut"]
    assert "collections class 1 --take-back" in run("add-time", "class", "5min", "007", status=2).stderr


def test_a_late_start_ends_when_the_quiz_closes(site, at):
    at("11:50")
    (zoe := site.student("007")).start_clock()
    assert round(seconds_left(zoe) / 60) == 10


def test_an_accommodation_gives_a_share_more_even_past_closing(issued, start, at):
    issued(terms=QUIZ)
    Path("term.toml").write_text('classes = ["class"]\n[accommodations]\n"007" = { extra_time = "50%" }')
    site = start("term.toml")
    zoe, bo = site.student("007", "/c/class"), site.student("s_2", "/c/class")
    at("11:15")
    assert "1 hour 7 minutes 30 seconds" in zoe.open("/sheet")
    zoe.start_clock()
    bo.start_clock()
    assert [round(seconds_left(each) / 30) for each in (zoe, bo)] == [135, 90]
    bo.hand_in(total="1")
    at("12:20")
    zoe.solve()
    site.follow()
    assert (bo.open("/feedback/1") and bo.status) == 403  # she is still at work
    at("12:23")
    site.follow()
    assert standing("007") == ("final", "4")
    assert "Dividing gives" in bo.open("/feedback/1")


def test_minutes_add_up_for_one_and_for_all_and_can_be_taken_back(site):
    zoe, bo, ida = site.student("007"), site.student("s_2"), site.instructor()
    zoe.start_clock()
    bo.start_clock()

    def minutes():
        return [round(seconds_left(each) / 60) for each in (zoe, bo)]

    assert "007 has until 2027-01-15 11:00" in run("add-time", "class", "10min", "007").stdout
    run("add-time", "class", "2", "007")
    ida.open("/decisions")
    assert "Everyone has 50 minutes" in ida.submit("/decisions/minutes", "Minutes <input", value="5", reason="Alarm.")
    assert minutes() == [62, 50]
    run("add-time", "class", "none", "007")
    assert minutes() == [50, 50]


def test_minutes_for_someone_whose_time_is_up_run_from_now(site, at):
    (zoe := site.student("007")).start_clock()
    zoe.type(total="1")
    at("11:58")
    site.follow()
    run("add-time", "class", "10min", "007")
    assert round(seconds_left(zoe) / 60) == 10
    at("12:05")
    zoe.solve()
    at("12:30")
    site.follow()
    assert standing("007") == ("final", "4")


def test_those_minutes_add_up_and_can_be_taken_back_and_hold_nobody_back(site, at):
    zoe, bo, ida = site.student("007"), site.student("s_2"), site.instructor()
    zoe.start_clock()
    bo.start_clock()
    bo.hand_in(total="1")
    zoe.type(total="2")
    at("11:30")
    site.follow()
    for _ in range(2):
        run("add-time", "class", "5min", "007")
    assert round(seconds_left(zoe) / 60) == 10
    assert "Time limit: 45 minutes." in zoe.open("/")
    assert "1 handed in, 1 started" in ida.open("/progress")
    ida.open("/decisions")
    ida.submit("/decisions/reopened", take_back="")
    assert "Your time is up" in zoe.type(total="1")["shut"]
    run("add-time", "class", "5min", "007")
    at("12:01")
    site.follow()
    assert "Dividing gives" in bo.open("/feedback/1")


@pytest.mark.parametrize(("started", "score"), [("10:00", "4"), ("15:00", "2")])
def test_a_reopened_quiz_is_just_as_late_as_it_was(issued, start, at, started, score):
    issued(terms=LATE)
    at(started)
    site = start()
    (zoe := site.student("007")).start_clock()
    zoe.type(total="1")
    at("20:00")
    site.follow()
    run("add-time", "class", "5min", "007")
    zoe.solve()
    zoe.hand_in()
    site.follow()
    assert standing("007") == ("final", score)


def test_a_reopening_gets_everyones_minutes_and_is_taken_back_alone(issued, start, at):
    issued(terms=LATE)
    at("11:30")
    site = start()
    zoe, ida = site.student("007"), site.instructor()
    zoe.start_clock()
    run("add-time", "class", "20min", "007")
    at("12:15")
    zoe.solve()
    at("14:00")
    run("add-time", "class", "5min", "007")
    run("add-time", "class", "10min")
    assert round(seconds_left(zoe) / 60) == 15
    ida.open("/decisions")
    ida.submit("/decisions/reopened", take_back="")
    site.follow()
    assert standing("007") == ("final", "4")


def test_a_clock_that_runs_past_the_due_date_says_so_and_costs_nothing_that_was_on_time(issued, start, at):
    issued(terms=LATE)
    at("10:00")
    site = start()
    zoe, bo = site.student("007"), site.student("s_2")
    assert "is late" not in bo.start_clock()
    at("11:40")
    for page in (zoe.open("/sheet"), zoe.start_clock()):
        assert "12:00 UTC is late, even if your clock is still running. That costs 50%" in page
    zoe.type(third=f"{zoe.total}/3")
    at("12:01")
    zoe.solve()
    at("12:30")
    site.follow()
    assert standing("007") == ("final", "3")  # and not half of 4


def test_a_hand_in_that_is_taken_back_for_more_time_is_not_lost(site, at):
    (zoe := site.student("007")).start_clock()
    zoe.solve()
    zoe.hand_in()
    run("collections", "class", "1", "--take-back")
    run("add-time", "class", "5min", "007")
    at("11:00")
    site.follow()
    assert standing("007") == ("final", "4")
    run("collections", "class", "2", "--take-back")
    site.follow()
    assert standing("007") == ("missing", "")


def test_the_last_answer_counts_though_it_was_also_the_first(site, at):
    (zoe := site.student("007")).start_clock()
    for time, total in (("10:51", zoe.total), ("11:10", 1), ("11:30", zoe.total)):
        zoe.type(total=total)
        at(time)
        site.follow()
        run("add-time", "class", "5min", "007")
    assert standing("007") == ("final", "1")


def test_it_cannot_reopen_for_all_once_solutions_are_out(site, at):
    (zoe := site.student("007")).start_clock()
    zoe.hand_in(total="1")
    at("12:02")
    site.follow()
    assert "Dividing gives" in zoe.open("/feedback/1")
    assert "Solutions have gone out" in run("add-time", "class", "10min", status=2).stderr


def test_an_lms_is_not_told_that_extra_time_was_late(site, at):
    run("add-time", "class", "20min", "007")
    at("11:40")
    (zoe := site.student("007")).start_clock()
    at("12:15")
    zoe.hand_in(total="1")
    at("14:00")
    site.follow()
    noon = datetime(2027, 1, 15, 12, tzinfo=UTC)
    link = SimpleNamespace(due=noon, made_at=noon, is_graded_individually=True)
    with site.site.classes[""].room() as room:
        grade = Grades(room, SimpleNamespace(family="canvas"), link).of(room.roster.by_id["007"], None)
    assert grade.score == (0, 4, noon)


def test_nor_that_a_reopened_quiz_was(issued, start, at):
    issued(terms='time_limit = "45min"\n')
    at("10:00")
    site = start()
    (zoe := site.student("007")).start_clock()
    at("20:00")
    run("add-time", "class", "5min", "007")
    zoe.hand_in(total="1")
    run("release", "class")
    noon = datetime(2027, 1, 15, 12, tzinfo=UTC)
    link = SimpleNamespace(due=noon, made_at=noon, is_graded_individually=True)
    with site.site.classes[""].room() as room:
        grade = Grades(room, SimpleNamespace(family="canvas"), link).of(room.roster.by_id["007"], None)
    assert f"{grade.score[2]:%H:%M}" == "10:45"


def test_solutions_wait_for_a_running_clock_and_then_nobody_can_start(issued, start, at):
    issued(terms='time_limit = "45min"\n')
    at("10:00")
    site = start()
    site.student("007").start_clock()
    assert "007 has until" in run("release", "class", status=2).stderr
    at("10:46")
    run("release", "class")
    assert "can no longer be started" in site.student("s_2").open("/sheet")
    run("resit", "class", "007", "--due", "2027-01-20", "--reason", "Ill.")
    assert "can no longer be started" in site.student("s_2").open("/sheet")
    assert "a + b" in site.student("007").start_clock()


def test_a_resit_has_its_own_clock(site, clock):
    clock("2027-01-20 09:00")
    run("resit", "class", "007", "--reason", "Ill.", "--due", "2027-01-22")
    (zoe := site.student("007")).start_clock()
    assert round(seconds_left(zoe) / 60) == 45
    zoe.solve()
    clock("2027-01-20 09:46")
    site.follow()
    assert standing("007") == ("final", "4")


def test_a_missed_quiz_counts_0_in_the_term_once_it_has_closed(site, at):
    Path("term.toml").write_text('classes = ["class"]')
    for time, expected in (("11:59", ("so far", "")), ("12:01", ("final", "0"))):
        at(time)
        run("term", "term.toml", "--out", "totals")
        assert {(row["status"], row["percent"]) for row in rows("totals/grades.csv")} == {expected}


def test_an_untimed_homework_takes_late_work_until_it_closes_and_then_its_drafts(issued, start, clock):
    issued(terms='due = 2027-01-15\ncloses = 2027-01-17\ntimezone = "UTC"\nlate_penalty = "25%"\n')
    site = start()
    zoe, bo, cy = (site.student(id) for id in ("007", "s_2", "s3"))
    bo.solve()
    cy.hand_in(total="1")
    cy.type(total="2")
    clock("2027-01-17 23:00")
    zoe.solve()
    assert "costs 50%" in zoe.hand_in()
    site.follow()
    assert (cy.open("/feedback/1") and cy.status) == 403
    clock("2027-01-18 00:01")
    assert "has closed" in zoe.type(total="5")["shut"]
    assert ["is not what you handed in" in each.open("/sheet") for each in (zoe, cy)] == [False, True]
    site.follow()
    assert [standing("007"), standing("s_2")] == [("final", "2"), ("final", "4")]
    run("extend", "class", "007", "2027-01-20")
    assert zoe.type(total="5")["shut"] == ""


def test_a_paper_exam_is_not_on_the_site_but_its_report_is(issued, start):
    issued(terms="on_paper = true\n")
    site = start()
    zoe, ida = site.student("007"), site.instructor()
    assert not re.search(r"a is \d", everything_fetched(site, zoe))
    ida.open("/decisions")
    ida.submit("/decisions/marks", value="student\t1(a)\t1(b)\n007\t1\t2,5", reason="Marked on paper.")
    run("release", "class")
    assert "3.5 / 4" in zoe.open("/feedback/1")
