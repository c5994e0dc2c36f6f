"""Checking an answer before handing in. In `sums`, the parts are worth 1 and 3."""

import re

import pytest
from support import TERMS, edit, report, run, standing


@pytest.fixture
def begin(issued, start):
    def begin(terms="checks = 2\n", assignment="hw"):
        issued(assignment, terms=TERMS + terms)
        site = start()
        return site, site.student("007")

    return begin


def product_on(student):
    a, b = re.search(r"a is (\d+) and b is (\d+)", student.open("/sheet")).groups()
    return int(a) * int(b)


def test_a_check_names_the_mistake_and_hints_but_never_gives_the_key(begin):
    _, zoe = begin()
    said = zoe.check("total", product_on(zoe))
    assert all(words in said for words in ("wrong", "This multiplies.", "Add them.", "1 check left"))
    assert str(zoe.total) not in said + zoe.open("/sheet")
    assert "This multiplies." in zoe.open("/sheet")
    assert "carried" in zoe.check("third", f"{product_on(zoe)}/3")


def test_at_the_level_of_marks_it_gives_only_the_mark(begin):
    _, zoe = begin('checks = 2\nfeedback = "marks"\n')
    said = zoe.check("total", product_on(zoe))
    assert "wrong" in said and not re.search("multiplies|Add them", said + zoe.open("/sheet"))


def test_each_part_has_so_many_on_any_device(begin, start):
    _, zoe = begin()
    zoe.check("total", 1)
    assert "No checks left" in start().student("007").check("total", 2)
    assert zoe.check("total", zoe.total) == "You have no checks left for this part."
    assert "1 check left" in zoe.check("third", 1)


@pytest.mark.parametrize("text", ["1/2x", "3 or 4", "2 + 2 = 5 = 5", "", "  "])
def test_an_unreadable_or_empty_answer_uses_none(begin, text):
    _, zoe = begin("checks = 1\n")
    zoe.check("total", text)
    assert zoe.status == 400
    assert "correct" in zoe.check("total", zoe.total)


def test_the_same_answer_twice_uses_one(begin):
    _, zoe = begin()
    assert zoe.check("total", 1) == zoe.check("total", "1 ")


def test_but_it_is_marked_afresh_once_an_earlier_answer_has_changed(begin):
    _, zoe = begin()
    zoe.type(total=(wrong := zoe.total + 300))
    assert "carried" in zoe.check("third", f"{wrong}/3")
    zoe.type(total=zoe.total)
    assert "wrong" in zoe.check("third", f"{wrong}/3")


def test_only_what_is_saved_is_checked(begin):
    _, zoe = begin()
    zoe.type(total="1")
    zoe.send("/check", variant=zoe.variant, part="sums.total", text="2")
    assert zoe.status == 409


def test_without_the_key_there_are_no_checks(begin):
    _, zoe = begin("")
    assert "Check" not in zoe.open("/sheet")
    assert "no checks" in zoe.check("total", zoe.total)


def test_each_costs_a_share_of_its_part_and_never_more_than_the_part_earned(begin):
    site, zoe = begin('checks = 3\ncheck_cost = "10%"\n')
    zoe.check("total", 1)
    zoe.check("third", 7)
    zoe.check("third", f"{zoe.total}/3")
    zoe.hand_in()
    site.follow()
    assert standing("007") == ("final", "2.4")  # 0, and 3 less twice 0.3
    assert "2 checks cost 0.6 points" in report("007")
    run("override", "class", "007", "sums.third", "3", "--reason", "Our fault.")
    assert standing("007") == ("final", "3")


def test_a_check_cannot_change_a_mark_that_is_out(begin, clock):
    site, zoe = begin('checks = 3\ncheck_cost = "10%"\n')
    zoe.solve()
    zoe.hand_in()
    clock("2027-01-16 09:00")
    assert "check" not in zoe.open("/sheet").casefold()
    assert "no more checks" in zoe.check("total", zoe.total)
    site.follow()
    assert standing("007") == ("final", "4")


def test_a_check_that_a_faulty_key_answered_is_given_back(course, begin):
    solver = course / "solutions/sums.py"
    edit(solver, "else given.a + given.b", "else given.a + given.b + 1000")
    site, zoe = begin('checks = 2\ncheck_cost = "25%"\n')
    assert "wrong" in zoe.check("total", zoe.total)
    assert "wrong" in zoe.check("total", 1)
    edit(solver, " + 1000", "")
    assert "given back, since they would now say something else: 1." in run("grade", "--class", "class").stdout
    assert "correct" in zoe.check("total", zoe.total)
    zoe.hand_in()
    site.follow()
    assert standing("007") == ("final", "0.5")


def test_so_is_one_whose_share_has_changed(course, begin):
    spec = course / "exercises/sums.toml"
    with spec.open("a") as file:
        file.write('[parts.roots]\nask = "Roots?"\nkind = "set"\nmembers = "numbers"\nkey = "{1, 2, 3, 9}"\n')
    _, zoe = begin()
    assert "partial" in zoe.check("roots", "{1, 2, 9}")
    edit(spec, "3, 9}", "3, 4}")
    assert "given back" in run("grade", "--class", "class").stdout


def test_the_sheet_says_that_a_check_is_charged_after_handing_in(begin):
    _, zoe = begin('checks = 2\ncheck_cost = "25%"\n')
    zoe.hand_in(total="1")
    assert "a check is charged even if you do not" in zoe.open("/sheet")
