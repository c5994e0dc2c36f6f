"""A budget of 3 free days, over homeworks due on 15 and 22 January. A day that is not free costs a quarter of 4."""

from pathlib import Path

import pytest
from support import ROSTER, filled_in, report, rows, run

BUDGET = 'classes = ["hw1", "hw2"]\nlate_days = 3\n'


@pytest.fixture(autouse=True)
def term(course):
    Path("roster.csv").write_text(ROSTER, "utf-8")
    for name, day in (("hw1", 15), ("hw2", 22)):
        terms = f'due = 2027-01-{day}T17:00:00\ntimezone = "UTC"\nlate_penalty = "25%"\ngrace = "10min"'
        Path(f"{name}.toml").write_text(f'exercises = ["sums"]\nprose = false\n{terms}')
        run("issue", f"{name}.toml", "--roster", "roster.csv", "--out", name, "--course", course)
    Path("term.toml").write_text(BUDGET)


def hand_in_a_file(name, time):
    Path("007.txt").write_text(filled_in("007", folder=name), "utf-8")
    run("grade", "--class", name, "007.txt")
    run("received", name, "007", time)


def percents():
    run("term", "term.toml", "--out", "totals")
    return next((row["hw1"], row["hw2"]) for row in rows("totals/grades.csv") if row["student"] == "007")


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("15 17:09", "25 17:09", ("100", "100")),  # 0 and 3 days
        ("15 17:11", "25 17:09", ("100", "75")),  # 1 and 3
        ("17 12:00", "24 12:00", ("100", "75")),  # 2 and 2
        ("20 12:00", "23 12:00", ("50", "75")),  # 5 and 1
        ("25 12:00", "25 12:00", ("0", "100")),  # 10, which no budget could save, and 3
    ],
)
def test_days_are_spent_in_the_terms_order(clock, first, second, expected):
    clock("2027-02-01 09:00")
    hand_in_a_file("hw2", f"2027-01-{second}")
    hand_in_a_file("hw1", f"2027-01-{first}")
    assert percents() == expected
    assert percents() == expected


def test_an_extension_or_an_excuse_gives_days_back_and_no_budget_takes_them_all(clock):
    clock("2027-02-01 09:00")
    hand_in_a_file("hw1", "2027-01-18 12:00")
    hand_in_a_file("hw2", "2027-01-24 12:00")
    assert percents() == ("100", "50")
    assert "used 3 free late days" in report("007", "hw1")
    run("extend", "hw1", "007", "+1d")
    assert percents() == ("100", "75")
    run("excuse", "hw1", "007", "--reason", "Ill.")
    assert percents() == ("excused", "100")
    Path("term.toml").write_text('classes = ["hw1", "hw2"]')
    assert percents() == ("excused", "50")


def test_a_student_sees_their_budget_and_solutions_wait_for_it(start, clock):
    site = start("term.toml")
    zoe, bo = site.student("007", "/c/hw1"), site.student("s_2", "/c/hw1")
    assert "3 of 3 left" in zoe.open("/")
    bo.hand_in(total="1")
    clock("2027-01-17 12:00")
    zoe.solve()
    assert "uses 2 of your free late days." in zoe.open("/hand-in")
    assert "uses 2 of your free late days." in zoe.submit("/hand-in")
    site.follow()
    assert "1 of 3 left" in zoe.open("/") and "3 of 3 left" in bo.open("/")
    assert (bo.open("/feedback/1") and bo.status) == 403
    clock("2027-01-24 12:00")
    zoe.base = "/c/hw2"
    zoe.solve()
    assert "uses 1 of your free late days, and costs 25%" in zoe.hand_in()
    site.follow()
    assert "0 of 3 left" in zoe.open("/")
    assert percents() == ("100", "75")


def test_the_count_does_not_tell_which_attempt_is_the_best(start, clock):
    with Path("hw1.toml").open("a") as file:
        file.write('\nattempts = "best"')
    run("grade", "--class", "hw1")
    site = start("term.toml")
    (zoe := site.student("007", "/c/hw1")).hand_in(total="1")
    clock("2027-01-15 18:00")
    for guess in (2, zoe.total):
        zoe.hand_in(total=guess)
        site.follow()
        assert "2 of 3 left" in zoe.open("/")


def test_an_autograder_cannot_keep_them():
    percents()
    assert "`late_days`" in run("export", "hw1", "--to", "gradescope", status=2).stderr


def test_a_student_is_told_when_their_days_would_be_taken_from_a_later_homework(start, clock):
    Path("hw1.toml").write_text(Path("hw2.toml").read_text())
    Path("hw2.toml").write_text('title = "Second"\n' + Path("hw2.toml").read_text())
    for name in ("hw1", "hw2"):
        run("grade", "--class", name)
    site = start("term.toml")
    zoe = site.student("007", "/c/hw2")
    clock("2027-01-23 12:00")
    zoe.hand_in(total="1")
    zoe.base = "/c/hw1"
    zoe.type(total="1")
    for time, is_told in (("24 12:00", False), ("25 12:00", True)):
        clock(f"2027-01-{time}")
        site.follow()
        assert ("Those days are taken from Second" in zoe.open("/hand-in")) is is_told
        assert "even if you do not hand in" in zoe.page
    zoe.hand_in(total="2")
    site.follow()
    assert "Being late costs 25%" in zoe.open("/")


def test_a_draft_that_loses_its_free_day_is_charged_and_not_dropped(start, clock):
    Path("hw1.toml").write_text(Path("hw1.toml").read_text().replace("01-15", "01-20"))
    run("grade", "--class", "hw1")
    site = start("term.toml")
    (zoe := site.student("007", "/c/hw2")).type(total=zoe.total)
    clock("2027-01-23 09:00")
    zoe.solve()
    zoe.base = "/c/hw1"
    zoe.solve()
    assert "Those days are taken from" in zoe.open("/hand-in")
    zoe.hand_in()
    site.follow()
    clock("2027-01-30 09:00")
    site.follow()
    assert percents() == ("100", "75")


def test_going_back_to_an_earlier_answer_counts(start, clock):
    site = start("term.toml")
    (zoe := site.student("007", "/c/hw1")).solve()
    for day, third in ((16, "7"), (17, f"{zoe.total}/3")):
        clock(f"2027-01-{day} 09:00")
        zoe.type(third=third)
    clock("2027-01-30 09:00")
    site.follow()
    assert percents()[0] == "100"


def test_a_classmates_extension_spends_no_free_days_on_an_edit_that_did_not_count(start, clock):
    site = start("term.toml")
    (zoe := site.student("007", "/c/hw1")).solve()
    clock("2027-01-19 09:00")
    site.follow()
    zoe.type(third=f"({zoe.total})/3")
    clock("2027-01-24 09:00")
    zoe.base = "/c/hw2"
    zoe.solve()
    zoe.hand_in()
    run("extend", "hw1", "s_2", "2027-01-28")
    clock("2027-02-05 09:00")
    site.follow()
    assert percents() == ("100", "100")
