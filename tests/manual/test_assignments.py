"""The assignments that the instructor's pages show can be issued, and every setting is documented."""

import re
from pathlib import Path

import pytest
from manual.marked_answers import page
from support import run

from grader.courses.spec import AssignmentSpec

BLOCKS = [
    block
    for name in ("assignments", "first-homework", "files")
    for block in re.findall(r"(?s)```toml\n(.*?)```", page(name))
]


@pytest.mark.parametrize("text", [block for block in BLOCKS if "exercises" in block])
def test_an_example_can_be_issued(text):
    Path("hw.toml").write_text(text, "utf-8")
    Path("roster.csv").write_text("student\ns01\n")
    assert "Issued to 1 new student" in run("issue", "hw.toml", "--roster", "roster.csv", "--out", "class").stdout


def test_every_setting_is_listed():
    listed = re.findall(r"(?m)^\| (.*?) \|", page("assignments").partition("## Every setting")[2])
    assert set(re.findall(r"`(\w+)`", " ".join(listed))) == set(AssignmentSpec.__struct_fields__)


def test_the_terms_example_works():
    Path("roster.csv").write_text("student\ns07\n")
    for name in ("hw1", "quiz1", "hw2"):
        run("issue", "spans", "--roster", "roster.csv", "--out", name)
    Path("term.toml").write_text(re.search(r"(?s)```toml\n(.*?)```", page("term"))[1], "utf-8")
    assert "s07 has 2 extra days" in run("term", "term.toml", "--out", "term").stdout
