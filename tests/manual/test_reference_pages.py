"""The examples in docs/reference.md and docs/course.md work."""

import re
from pathlib import Path

from manual.marked_answers import page, write_files
from support import ROOT, run

import grader


def test_the_references_exercise_verifies_and_prints_its_solution():
    write_files("reference", Path("my-course"))
    run("verify", "--course", "my-course", "--variants", 1)
    Path("answers.txt").write_text("votes.share: 0.5", "utf-8")
    result = grader.mark(grader.draw(grader.load("votes", "my-course")), grader.read("answers.txt"))
    assert "The share is 47/156 ≈ 0.301." in grader.render(result, "text")


def test_the_bundled_courses_commands_run_and_every_exercise_is_listed():
    text = page("course")
    for command in re.findall(r"(?m)^grader (.*)", text):
        run(*command.split())
    exercises = {path.stem for path in (ROOT / "solutions").glob("[a-z]*.py")}
    assert set(re.findall(r"(?m)^\|(?: `\w+`)? \| `(\w+)` \|", text)) == exercises
    assert f"{len(exercises)} exercises" in text
