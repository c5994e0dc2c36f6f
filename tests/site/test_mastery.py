"""Sittings that students start for themselves. In `sums`, the parts are worth 1 and 3."""

import re
from pathlib import Path

import pytest
from support import edit, grades, run, standing

from grader.classes.store.facts import EVERYONE

DUE = 'due = 2027-01-15T17:00:00\ntimezone = "UTC"\n'
FIXED = """
[parts.law]
ask = "Which law lets you swap them?"
kind = "choice"
options = ["commutativity", "distributivity"]
key = "commutativity"
solution = "It is the swapping law."

[parts.zero]
ask = "What is a - a?"
solution = "Anything less itself is nothing."

[mistakes]"""


@pytest.fixture
def begin(issued, start):
    def begin(terms="sittings = 3\n"):
        issued(terms=DUE + terms)
        site = start()
        return site, site.student("007")

    return begin


def multiply(student):
    a, b = re.search(r"a is (\d+) and b is (\d+)", student.open("/sheet")).groups()
    student.hand_in(total=int(a) * int(b))


def test_each_sitting_has_new_numbers_and_the_best_counts(begin):
    site, zoe = begin()
    totals = [zoe.total]
    assert "Try again" not in zoe.open("/")
    zoe.hand_in(total=zoe.total)
    assert "Dividing gives" in zoe.open("/feedback/1")
    zoe.try_again()
    totals.append(zoe.total)
    assert (zoe.open("/feedback/2") and zoe.status) == 403
    zoe.solve()
    zoe.hand_in()
    zoe.try_again()
    totals.append(zoe.total)
    zoe.hand_in(total="1")
    assert len(set(totals)) == 3
    assert re.findall(r"sitting (\d): (\d) / 4", zoe.open("/")) == [("1", "1"), ("2", "4"), ("3", "0")]
    assert "used all 3 sittings" in zoe.post("/new-sitting", variant=zoe.variant)
    site.follow()
    assert (standing("007"), grades()["007"]["attempts"]) == (("final", "4"), "3")
    run("grade", "--class", "class")
    assert standing("007") == ("final", "4")


def test_a_finished_sitting_cannot_be_changed_and_an_open_one_must_be_finished(begin):
    _, zoe = begin('sittings = "unlimited"\n')
    first, total = zoe.variant, zoe.total
    assert "Hand this sitting in" in zoe.post("/new-sitting", variant=first)
    zoe.hand_in(total="1")
    assert "handed this in" in zoe.type(total=total)["shut"]
    for _ in range(2):  # a double click
        zoe.post("/new-sitting", variant=first)
    assert "Sitting 2. Your best counts." in zoe.open("/")


def test_a_new_sitting_bears_on_nobody_else(begin):
    site, zoe = begin()
    zoe.hand_in(total="1")
    with site.site.classes[""].open() as room:
        inbox, before = room.inbox, room.store.changes.last_about(EVERYONE)
        zoe.try_again()
        zoe.hand_in(total="2")
        assert room.inbox is inbox and room.store.changes.last_about(EVERYONE) == before
        assert len(inbox.of(room.roster.find_entrant("007-sitting2")).attempts) == 1


def test_solutions_that_are_the_same_for_everyone_wait_for_the_due_date(begin, course, clock):
    edit(course / "exercises/sums.toml", "[mistakes]", FIXED)
    with (course / "solutions/sums.py").open("a") as solver:
        solver.write('    work.part("zero", given.a - given.a)\n')
    _, zoe = begin()
    zoe.hand_in(total="1", law="distributivity", zero="5")
    said = zoe.open("/feedback/1")
    assert "Dividing gives" in said and "solutions wait: sums.law, sums.zero" in said
    assert not re.search("swapping law|less itself|Answer: (commutativity|0)", said)
    run("export", "class", "--to", "reports")
    run("send", "class", "reports", "--from", "a@example.org", "--out", "mail", status=2)
    clock("2027-01-16 09:00")
    said = zoe.open("/feedback/1")
    assert "swapping law" in said and "less itself" in said and "Try again" not in said
    assert "has closed" in zoe.post("/new-sitting", variant=zoe.variant)


def test_no_sitting_starts_once_all_solutions_are_out(issued, start):
    issued(terms="sittings = 3\n")
    (zoe := start().student("007")).hand_in(total="1")
    run("release", "class")
    assert "solutions are out" in zoe.post("/new-sitting", variant=zoe.variant)


def test_nor_after_an_extension_for_someone_who_has_read_them(begin, clock):
    _, zoe = begin()
    zoe.hand_in(total="1")
    clock("2027-01-16 09:00")
    zoe.open("/feedback/1")
    run("extend", "class", "007", "2027-01-20")
    assert "solutions are out" in zoe.post("/new-sitting", variant=zoe.variant)


def test_a_sitting_that_is_handed_in_after_all_solutions_is_held(issued, start):
    issued(terms="sittings = 3\n")
    site = start()
    (zoe := site.student("007")).hand_in(total="1")
    zoe.try_again()
    run("release", "class")
    zoe.open("/feedback/1")
    zoe.solve()
    zoe.hand_in()
    site.follow()
    assert standing("007") == ("pending", "0")


def test_so_is_one_that_is_reopened_after_its_solutions_were_mailed(issued, start, clock):
    issued(terms='sittings = 3\ntime_limit = "10min"\n')
    site = start()
    (zoe := site.student("007")).start_clock()
    zoe.type(total="1")
    clock("2027-01-04 09:20")
    run("send", "class", "reports", "--from", "a@example.org", "--out", "mail")
    run("add-time", "class", "10min", "007")
    zoe.solve()
    zoe.hand_in()
    site.follow()
    assert standing("007") == ("pending", "0")


def test_an_extension_is_for_every_sitting_and_lateness_for_each_alone(begin, clock):
    site, zoe = begin('sittings = 5\ncloses = 2027-01-20\nlate_penalty = "25%"\n')
    zoe.hand_in(third=f"{zoe.total}/3")
    clock("2027-01-17 09:00")
    zoe.try_again()
    zoe.solve()
    zoe.hand_in()
    site.follow()
    assert standing("007") == ("final", "3")  # and not 4 less half
    run("extend", "class", "007", "2027-01-18")
    assert standing("007") == ("final", "4")


def test_an_unreadable_answer_holds_the_mark_only_while_its_sitting_may_be_the_best(begin):
    site, zoe = begin()
    zoe.hand_in(total=zoe.total, third="1/2x")
    zoe.try_again()
    zoe.hand_in(third=f"{zoe.total}/3")
    site.follow()
    assert standing("007")[0] == "pending"
    zoe.try_again()
    zoe.solve()
    zoe.hand_in()
    site.follow()
    assert standing("007") == ("final", "4")


def test_each_timed_sitting_has_its_own_clock_and_its_own_checks(begin, clock):
    site, zoe = begin('sittings = 2\ntime_limit = "10min"\nchecks = 1\n')
    zoe.start_clock()
    zoe.check("total", zoe.total)
    clock("2027-01-04 09:20")
    assert "sitting 1: 1 / 4" in zoe.open("/")
    assert "You have 10 minutes" in zoe.try_again()
    zoe.start_clock()
    assert "correct" in zoe.check("third", f"{zoe.total}/3")
    clock("2027-01-04 09:40")
    site.follow()
    assert standing("007") == ("final", "3")


def test_staff_see_each_try_and_which_mistakes_went_away(begin):
    site, zoe = begin()
    bo, cy = site.student("s_2"), site.student("s3")
    for student in (zoe, bo, cy):
        multiply(student)
        student.try_again()
    zoe.solve()
    zoe.hand_in()
    multiply(bo)
    cy.hand_in(third="1")  # a blank is not the mistake mended
    site.follow()
    ida = site.instructor()
    assert "product in sums.totalThis multiplies.31" in ida.open("/sittings")
    cells = [re.findall(r"(?s)<td.*?</td>", row) for row in ida.page.split("<h2>Students")[1].split("<tr>")[2:]]
    assert [("product" in gone, "product" in there) for *_, gone, there in cells] == [
        (True, False),
        (False, True),
        (False, True),
    ]
    assert "0 → 4" in ida.open("/sittings")


def test_corrections_name_one_sitting_and_a_resit_is_one_more(begin, clock):
    site, zoe = begin("sittings = 2\n")
    zoe.hand_in(total="1")
    zoe.try_again()
    zoe.hand_in(total="2")
    site.follow()
    command = ("sums.total", "1", "--reason", "Right after all.")
    assert "007-first or 007-sitting2" in run("override", "class", "007", *command, status=2).stderr
    run("override", "class", "007-sitting2", *command)
    assert "no re-sit" in run("resit", "class", "007", "--take-back").stdout
    clock("2027-01-20 09:00")
    run("resit", "class", "007", "--cap", "50%", "--reason", "Ill.")
    zoe.solve()
    zoe.hand_in()
    site.follow()
    assert standing("007") == ("final", "2")


def test_groups_are_refused(course):
    Path("hw.toml").write_text('exercises = ["sums"]\nsittings = 2')
    Path("roster.csv").write_text("student,team\na,1\nb,1")
    options = ("--roster", "roster.csv", "--groups", "team", "--out", "class", "--course", course)
    assert "`sittings`" in run("issue", "hw.toml", *options, status=2).stderr
    assert not Path("class").exists()


def test_a_classmates_resit_does_not_reopen_a_set_that_was_released(issued, start):
    issued(terms="sittings = 3\n")
    site = start()
    (zoe := site.student("007")).hand_in(total="1")
    run("release", "class")
    run("resit", "class", "s3", "--due", "2027-01-20", "--reason", "Ill.")
    assert "Try again" not in zoe.open("/")


def test_the_best_stays_the_mark_when_it_closes_on_a_draft_while_a_classmate_has_longer(begin, clock):
    site, zoe = begin()
    run("extend", "class", "s_2", "+7d")
    multiply(zoe)
    zoe.try_again()
    zoe.solve()
    zoe.hand_in()
    zoe.try_again()
    zoe.type(total="1")
    clock("2027-01-16 09:00")
    site.follow()
    assert "sitting 3: 0 / 4" in zoe.open("/")
    assert 'class="mark">4 / 4' in zoe.page


def test_minutes_for_everyone_do_not_reopen_a_sitting_whose_report_was_read(begin, clock):
    _, zoe = begin('sittings = 3\ntime_limit = "10min"\n')
    zoe.start_clock()
    zoe.type(total="1")
    clock("2027-01-04 09:11")
    assert "Dividing gives" in zoe.open("/feedback/1")
    assert "Time is still up for 007" in run("add-time", "class", "10min").stdout
    assert "Your time is up" in zoe.solve()["shut"]


def test_numbers_are_not_given_twice_while_there_are_others(course, begin):
    edit(
        course / "solutions/sums.py",
        'rng.randint(100, 9000), "b": rng.randint(100, 9000)',
        'rng.randint(1, 6) * 100, "b": 77',
    )
    site, _ = begin("sittings = 4\n")
    for student in map(site.student, ("007", "s_2", "s3")):
        totals = {student.total}
        for _ in range(3):
            student.hand_in(total="1")
            student.try_again()
            totals.add(student.total)
        assert len(totals) == 4


def test_a_typo_in_the_assignments_file_does_not_take_a_students_page_down(course, begin):
    _, zoe = begin()
    multiply(zoe)
    edit(course / "exercises/hw.toml", "sittings = 3", "sittings = 3\ngrace = 10min")
    assert "Handed in" in zoe.open("/")
    assert "not been released" in zoe.open("/feedback/1")


def test_a_sitting_that_is_reopened_after_closing_leads_to_no_new_one(begin, clock):
    _, zoe = begin('sittings = 3\ntime_limit = "10min"\n')
    zoe.start_clock()
    clock("2027-01-15 17:30")
    run("add-time", "class", "10min", "007")
    zoe.hand_in(total="1")
    assert "Try again" not in zoe.open("/")
