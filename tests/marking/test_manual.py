"""The answers in the manual get the marks that stand beside them."""

import re

import pytest
from manual.marked_answers import check, examples_in, page
from support import exercise_with

PAGES = ("authoring", "marking", "mathematics")
TOLERANCES = re.findall(r"(?m)^\| ([\d/]+) \| (?:Not set|`(.*?)`) \| (.*?) \| (.*?) \|", page("marking"))


@pytest.mark.parametrize("name", [*PAGES, "kinds"])
def test_every_row_with_a_mark_is_found(name):
    rows = re.findall(r"(?m)^\|.*?\| `(?:correct|carried|partial|wrong|unreadable|pending)` \|", page(name))
    assert len(rows) == len({id(example.row) for example in examples_in(name)}) > 0


@pytest.mark.parametrize("example", [example for name in PAGES for example in examples_in(name)], ids=str)
def test_an_answer_in_the_manual(tmp_path, example):
    check(example, tmp_path / "course")


def test_every_tolerance_is_found():
    assert len(TOLERANCES) == 7


@pytest.mark.parametrize(("key", "tolerance", "right", "wrong"), TOLERANCES)
def test_a_tolerance_in_the_manual(tmp_path, key, tolerance, right, wrong):
    marked = exercise_with(tmp_path, value={"key": key} | ({"tolerance": tolerance} if tolerance else {}))
    assert {marked(answer).status for answer in right.split(", ")} == {"correct"}
    assert marked(wrong).status == "wrong"
