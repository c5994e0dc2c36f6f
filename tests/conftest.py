import sys
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, settings
from support import ROSTER, rendered, run, variant

from grader.answer_files.submission import from_answers
from grader.marking.mark import mark
from grader.rendering.sheets import sheet_files

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Python takes a compiled solver for current if the file's size and second match, as they do after a quick edit.
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def clock(time_machine):
    """Tests' due dates are in January 2027. Calling this moves the clock to another time, in UTC."""

    def move(time):
        time_machine.move_to(datetime.fromisoformat(time).replace(tzinfo=UTC), tick=True)

    move("2027-01-04 09:00")
    return move


@pytest.fixture
def course(tmp_path):
    """A private course with one small exercise, `sums`, whose keys a test can work out from the sheet."""
    (tmp_path / "course/exercises").mkdir(parents=True)
    (tmp_path / "course/solutions").mkdir()
    (tmp_path / "course/exercises/sums.toml").write_text("""
title = "Sums"
statement = "a is {{ a }} and b is {{ b }}."
[parts.total]
ask = "What is a + b?"
tolerance = "exact"
solution = "${{ a }} + {{ b }} = {{ key }}$"
hint = "Add them."
[parts.third]
ask = "What is a third of that?"
tolerance = "2dp"
points = 3
solution = "Dividing gives ${{ key|approx }}$."
[parts.why]
ask = "Why?"
kind = "prose"
points = 2
solution = "Because addition commutes."
rubric.law = { text = "Names the law.", points = 1.5 }
rubric.example = { text = "Gives an example.", points = 0.5 }
[mistakes]
product = "This multiplies."
""")
    (tmp_path / "course/solutions/sums.py").write_text("""
def draw(rng):
    return {"a": rng.randint(100, 9000), "b": rng.randint(100, 9000)}

def solve(given, work):
    total = work.part("total", given.a * given.b if work.mistake("product") else given.a + given.b)
    work.part("third", total / 3)
""")
    (tmp_path / "course/exercises/hw.toml").write_text('exercises = ["sums"]\nprose = false\n')
    return tmp_path / "course"


@pytest.fixture
def issued(course, tmp_path):
    """Issues an assignment of that course to the folder `class`."""

    def issue(assignment="hw", roster=ROSTER, terms=""):
        with (course / "exercises/hw.toml").open("a") as spec:
            spec.write(terms)
        (tmp_path / "roster.csv").write_text(roster, "utf-8")
        run("issue", assignment, "--roster", "roster.csv", "--out", "class", "--course", course, "--seed", "1")

    return issue


@pytest.fixture(autouse=True, scope="session")
def warm():
    """Workers are forked from this process. What it has loaded, each of them need not load again."""
    sheet = variant("bayes")
    sheet_files(sheet)
    rendered(mark(sheet, from_answers({"bayes.prior": "I get 1/7 = 0.14", "bayes.likelihood": "2"})))
