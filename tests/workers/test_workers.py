import json
import os
import time
import urllib.error
from pathlib import Path

import pytest
from support import edit, run, serving, text_at

from grader.errors import Failure
from grader.workers import pool as module
from grader.workers.pool import Workers


def outcomes(function, jobs):
    with Workers() as workers:
        return [outcome for _, outcome in workers.map("", function, jobs, len(jobs))]


def test_results_keep_their_order_and_failures_have_a_type(monkeypatch):
    monkeypatch.setenv("GRADER_TIMEOUT", "0.5")
    assert outcomes(abs, [-3, 2, -1]) == [3, 2, 1]
    assert outcomes(time.sleep, [60, 0, 0]) == [Failure.HUNG, None, None]
    assert outcomes(os._exit, [3]) == [Failure.DIED]
    with pytest.raises(ValueError, match="invalid literal"):
        outcomes(int, ["1", "x"])


def test_after_many_hangs_in_a_row_the_rest_are_not_waited_for(monkeypatch):
    monkeypatch.setenv("GRADER_TIMEOUT", "0.1")
    monkeypatch.setattr(module, "_GIVE_UP", 3)
    found = outcomes(time.sleep, [60] * 500)
    assert found[:3] == [Failure.HUNG] * 3
    assert found[100:] == [Failure.NOT_TRIED] * 400


def test_a_few_hangs_in_a_row_do_not_cost_the_others_their_marks(monkeypatch):
    monkeypatch.setenv("GRADER_TIMEOUT", "0.3")
    assert outcomes(time.sleep, [60] * 4 + [0] * 20) == [Failure.HUNG] * 4 + [None] * 20


@pytest.fixture
def hanging(issued, course, monkeypatch):
    issued()
    edit(course / "solutions/sums.py", "    total =", "    while True: pass\n    total =")
    monkeypatch.setenv("GRADER_TIMEOUT", "0.5")


@pytest.mark.parametrize(
    "command",
    [
        ("key", "--class", "class", "s3"),
        ("sheet", "hw", "--out", "s"),
        ("export", "hw", "--to", "qti", "--variants", 1),
    ],
)
def test_every_command_has_the_time_limit(hanging, course, command):
    assert "time limit" in run(*command, "--course", course, status=2).stderr


def test_a_loose_file_whose_solver_hangs_is_an_error(hanging, course):
    Path("a.txt").write_text("assignment: hw\nsums.total: 1")
    output = json.loads(run("grade", "a.txt", "--course", course, "--json", status=1).stdout)
    assert [part["status"] for part in output["results"][0]["parts"]] == ["error", "blank"]
    assert ["time limit" in problem["message"] for problem in output["problems"]] == [True]


def test_practice_has_the_time_limit(hanging, course):
    with serving("practice", "--course", course) as url:
        with pytest.raises(urllib.error.HTTPError) as refusal:
            text_at(f"{url}exercise/sums/1")
        assert "time limit" in refusal.value.read().decode()
        assert "Sums" in text_at(url)
