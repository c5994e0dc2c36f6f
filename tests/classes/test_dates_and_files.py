"""`opens`, `closes` and `grace` with plain files; bad keys; and the rules that files cannot keep."""

from datetime import timedelta
from pathlib import Path

import pytest
from support import TERMS, answers, causes, hand_in, run, settle, standing

from grader.classes.decisions.doubts import Cause
from grader.courses.durations import duration

LONDON = 'timezone = "Europe/London"\n'
DUE = LONDON + "due = 2027-01-15T17:00:00\n"


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("45min", 2700), ("45 Minutes", 2700), ("1h30min", 5400), ("1 hour 5 min", 3900), ("1.5h", 5400), ("90s", 90)],
)
def test_lengths_of_time(text, seconds):
    assert duration(text) == timedelta(seconds=seconds)


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ("time_limit = 45", "time_limit: write it with its unit"),
        ('time_limit = "soon"', "time_limit: write it with its unit"),
        ('time_limit = "-5min"', "time_limit: write it with its unit"),
        ('time_limit = "0min"', "time_limit: this leaves no time"),
        ('timelimit = "5min"', "Did you mean time_limit?"),
        (DUE + "grace = 10", "grace: write it with its unit"),
        ('grace = "10min"', "grace: there is no `due`"),
        ("opens = 2027-01-10", "opens: this has no time zone"),
        (DUE + "opens = 2027-01-16", "opens: this is not before `due`"),
        (LONDON + "opens = 2027-01-16\ncloses = 2027-01-15", "opens: this is not before `closes`"),
        (DUE + "closes = 2027-01-14", "closes: this is before `due`"),
        (DUE + 'opens = 2027-01-15T16:30:00\ntime_limit = "1h"', "time_limit: it closes less than 1 hour after"),
        (DUE + 'time_limit = "1h"\nlate_penalty = "10%"', "late_penalty: with `time_limit`"),
        (DUE + 'sittings = 2\nlate_penalty = "10%"', "late_penalty: with `sittings`"),
        (LONDON + 'due = "2027-01-15"\nsittings = 2', "due: in quotes"),
        ("late_days = 2", "late_days: this is for a whole term"),
        ("late_penalty = 10", 'late_penalty: write the share lost each day like "10%"'),
        ("time_limit = 45min", '"45min" in quotes'),
        ("due = 2027-01-15 17:00", "give a time its seconds"),
        ("checks = -1", "checks: give a number"),
        ("checks = true", "`checks`"),
        ('check_cost = "10%"', "check_cost: there are no `checks`"),
        ("checks = 1\ncheck_cost = 0.1", "check_cost: write the share"),
        ('checks = 1\ncheck_cost = "150%"', "check_cost: write the share"),
        ("sittings = 0", "sittings: give a number"),
        ('sittings = "many"', "sittings: give a number"),
        ("attempts = 3", "sittings = 3"),
        ('on_paper = true\ntime_limit = "1h"', "on_paper: only the site can keep `time_limit`"),
        ("pick = 0", "pick: give a number from 1 to 2"),
        ("pick = 3", "pick: give a number from 1 to 2"),
        ("pick = 1\npoints = { bayes = 3, spans = 5 }", "equal points, but bayes has 3, spans has 5"),
        ('pick_from = ["bayes"]', "pick_from: say how many"),
        ('pick = 1\npick_from = ["bays"]', "Did you mean bayes?"),
    ],
)
def test_a_bad_key_is_named(keys, named):
    Path("hw.toml").write_text(f'exercises = ["bayes", "spans"]\n{keys}')
    said = run("issue", "hw.toml", "--out", "class", status=2).stderr
    assert "hw.toml" in said and named in said


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ("late_days = -1", "late_days"),
        ("late_days = 1.5", "late_days"),
        ('[accommodations]\n"007" = { extra_time = 1.25 }', "extra_time as a share"),
        ('[accommodations]\n"007" = { extra_time = "10min" }', "extra_time as a share"),
        ('[accommodations]\n"007" = { reason = "A letter" }', "`extra_days` or `extra_time`"),
        ("[accommodations]\nlate_days = 2", "late_days has slipped"),
    ],
)
def test_a_bad_key_of_a_term_is_named(issued, keys, named):
    issued()
    Path("term.toml").write_text(f'classes = ["class"]\n{keys}')
    assert named in run("term", "term.toml", "--out", "totals", status=2).stderr


@pytest.mark.parametrize(
    ("time", "score"),
    [("15 17:00:30", "4"), ("15 17:10:00", "4"), ("15 17:10:01", "3"), ("16 17:10:00", "3"), ("16 17:11:00", "2")],
)
def test_grace_costs_nothing(issued, time, score):
    issued(terms=TERMS + 'grace = "10min"\n')
    hand_in(a=answers("007"))
    run("received", "class", "007", f"2027-01-{time}")
    assert standing("007") == ("final", score)


def test_a_file_from_after_closing_counts_only_if_a_person_says_so(issued, clock):
    issued(terms=LONDON + "closes = 2027-01-15\n")
    hand_in(a=answers("007"))
    clock("2027-01-17 09:00")
    hand_in(b=answers("s_2"), c=answers("s3"))
    assert (causes("007"), causes("s_2")) == ([], [Cause.TIME_UNKNOWN])
    run("received", "class", "s_2", "2027-01-15 23:00")
    run("received", "class", "s3", "2027-01-16 00:01")
    assert (standing("s_2"), causes("s3")) == (("final", "4"), [Cause.AFTER_CLOSING])
    settle("s3")
    assert standing("s3") == ("final", "4")


def test_sheets_are_not_sent_before_it_opens(issued, clock):
    issued(terms=LONDON + "opens = 2027-01-10\n")
    command = ("send", "class", "sheets", "--from", "a@example.org", "--out", "mail")
    assert "`opens` at 2027-01-10 00:00" in run(*command, status=2).stderr
    assert not Path("mail").exists()
    clock("2027-01-10 00:01")
    run(*command)


@pytest.mark.parametrize("key", ['time_limit = "45min"', "checks = 2", "sittings = 3"])
def test_files_and_exports_refuse_what_only_the_site_can_keep(issued, course, key):
    issued(terms=key)
    Path("a.txt").write_text("assignment: hw\nstudent: 007\nsums.total: 1")
    for command in (
        ("send", "class", "sheets", "--from", "a@example.org", "--out", "mail"),
        ("grade", "--class", "class", "a.txt"),
        ("issue", "hw", "--out", "class", "--pdf"),
        ("grade", "a.txt", "--assignment", "hw"),
        *(("export", "class", "--to", to) for to in ("print", "moodle-sheets", "gradescope")),
        *(("export", "hw", "--to", to) for to in ("qti", "moodle-xml")),
    ):
        assert f"`{key.split()[0]}`" in run(*command, "--course", course, status=2).stderr, command
    assert f"`{key.split()[0]}`" in run("grade", "a.txt", "--course", course, status=1).stderr
    run("grade", "--class", "class", "a.txt", "--student", "007")
    assert standing("007") == ("final", "0")
