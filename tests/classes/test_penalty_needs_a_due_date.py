"""A late penalty without a due date would never be charged."""

from pathlib import Path
from unittest import mock

import pytest
from support import ROSTER, answers, edit, grade, hand_in, run, scores

from grader.courses.course import Course

PENALTY = 'late_penalty = "10%"\n'


@pytest.mark.parametrize("name", ["hw", "course/exercises/hw.toml"])
def test_it_is_refused_by_name(course, name):
    edit(course / "exercises/hw.toml", "prose", f"{PENALTY}prose")
    Path("roster.csv").write_text(ROSTER, "utf-8")
    for command in (["issue", name, "--roster", "roster.csv", "--out", "class"], ["sheet", name, "--out", "class"]):
        assert "late_penalty: there is no `due`" in run(*command, "--course", course, status=2).stderr
    assert not Path("class").exists()
    assert "late_penalty" in run("verify", "hw", "--course", course, status=1).stdout


def test_it_cannot_be_added_to_a_class(issued, course):
    issued(terms='late_penalty = "0%"\n')
    edit(course / "exercises/hw.toml", '"0%"', '"10%"')
    assert "late_penalty" in grade(status=2).stderr


def test_a_class_that_was_issued_so_keeps_its_marks_and_goes_on(issued, course):
    with mock.patch.object(Course, "_from_file", lambda self, name, spec, source, _: self.assemble(name, spec, source)):
        issued(terms=PENALTY)
        hand_in(a=answers("007"))
    hand_in(b=answers("s3", third="1"))
    assert scores() == {"007": "4", "s_2": "", "s3": "1"}
    edit(course / "exercises/hw.toml", "late_penalty", "gradescope_late_penalty")
    grade()
    assert scores() == {"007": "4", "s_2": "", "s3": "1"}
