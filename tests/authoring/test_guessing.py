"""What `verify` says of guessing, on one question with four options that are right equally often."""

import re
from fractions import Fraction
from pathlib import Path

import pytest
from support import run

from grader.authoring.guessing import guessing
from grader.courses.course import Course

OPTIONS = ["north", "east", "south", "west"]


@pytest.fixture
def course_with(tmp_path):
    def make(terms):
        for folder in ("exercises", "solutions"):
            Path(folder).mkdir()
        Path("exercises/way.toml").write_text(
            f'title = "Way"\n[parts.x]\nask = "Turn {{{{ n }}}} times."\nkind = "choice"\noptions = {OPTIONS}'
        )
        Path("solutions/way.py").write_text(
            "def draw(rng):\n    return {'n': rng.randrange(400)}\n"
            f"def solve(given, work):\n    work.part('x', {OPTIONS}[given.n % 4])\n"
        )
        Path("exercises/quiz.toml").write_text(f'exercises = ["way"]\n{terms}')
        return tmp_path

    return make


@pytest.mark.parametrize(
    ("terms", "with_checks", "best"),
    [
        ("checks = 1", 1 / 2, 1 / 2),
        ("checks = 3", 1, 1),
        ('checks = 2\ncheck_cost = "10%"', (0.9 + 0.8 + 0.8) / 4, (0.9 + 0.8 + 0.8) / 4),
        ('checks = 2\ncheck_cost = "60%"', 1 / 4, 1 / 4),  # it pays to use none
        ("sittings = 3", 1 / 4, 1 - (3 / 4) ** 3),
        ("sittings = 2\nchecks = 1", 1 / 2, 3 / 4),
    ],
)
def test_against_the_arithmetic(course_with, terms, with_checks, best):
    tried = [{"x": {guess: Fraction(guess == key) for guess in OPTIONS}} for key in OPTIONS]
    found = guessing(Course(course_with(terms)).assignment("quiz"), {"way": tried})
    assert found == pytest.approx((1 / 4, with_checks, best), abs=0.03)


@pytest.mark.parametrize("name", [[], ["quiz"], ["exercises/quiz.toml"]])
def test_verify_reports_it(course_with, name):
    said = run("verify", *name, "--course", course_with("checks = 3\nsittings = 2")).stdout
    assert 25 <= int(re.search(r"Guessing earns (\d+)%", said)[1]) <= 40
    assert "With 3 checks for each part, it earns 100%" in said and "warning: that is most" in said
