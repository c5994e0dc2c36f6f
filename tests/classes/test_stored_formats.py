"""Classes that earlier releases stored. Beside each fixture is the gradebook that its release wrote."""

import shutil
import sqlite3
from pathlib import Path
from unittest import mock

import pytest
from support import FIXTURES, causes, grade, grades, hand_in, rows, run, standing

from grader.classes.decisions.doubts import Cause
from grader.classes.store import format_1


def restore(fixture):
    shutil.copytree(FIXTURES / fixture, "class")
    return Path("class/class.sqlite").read_bytes()


@pytest.mark.parametrize("fixture", [path.stem for path in sorted(FIXTURES.glob("class-format-*.csv"))])
@pytest.mark.parametrize("command", [("grade", "--class", "class"), ("export", "class", "--to", "canvas")])
def test_a_stored_class_keeps_every_mark(fixture, command):
    restore(fixture)
    if "has changed" in run(*command, status=None).stderr:  # the bundled course has been edited since
        grade()
    expected = rows(FIXTURES / f"{fixture}.csv")
    assert [{column: row[column] for column in expected[0]} for row in grades().values()] == expected


def test_decisions_of_format_1_can_still_be_changed():
    restore("class-format-1-marked")
    grade()
    assert "override to 0.5 of 2: On appeal." in run("history", "class", "s2").stdout
    run("override", "class", "s1", "bayes.large_alpha", "none", "--reason", "Not copied.")
    run("extend", "class", "s2", "none")
    Path("marks.csv").write_text("ticket,part,points\nt4e19ce547dbad1840eaf5c63-0,bayes.large_alpha,2")  # 0.1's ticket
    run("review", "class", "--import", "marks.csv")
    assert list(map(standing, ("s1", "s2", "s5"))) == [("final", "6.75"), ("final", "3.75"), ("final", "10")]


def test_the_migration_keeps_a_backup_and_is_all_or_nothing():
    before = restore("class-format-1-marked")
    grade("--dry-run")
    with mock.patch.object(format_1, "_note_readings", side_effect=OSError("It broke")):
        grade(status=2)
    assert Path("class/class.sqlite").read_bytes() == before
    grade()
    migrated = grades()
    shutil.copy("class/class.format-1.sqlite", "class/class.sqlite")
    grade()
    assert grades() == migrated


def test_what_was_final_stays_so_and_new_work_is_held_by_todays_rules():
    """In this class, s1 has an unreadable answer, s3 one override, and s5 has been mailed the solutions."""
    restore("class-format-2-old-defaults")
    assert "an earlier version took it as on time" in grade().stdout
    assert not any(map(causes, grades()))
    hand_in(
        s2="student: s2\nbayes.prior: 1/2\nbayes.likelihood: 1/9\nbayes.ratio: 8 1/2", s5="student: s5\nbayes.prior: 1"
    )
    assert (causes("s2"), causes("s5")) == ([Cause.TIME_UNKNOWN, Cause.UNREADABLE], [Cause.AFTER_SOLUTIONS])
    assert standing("s1") == ("final", "6")


def test_an_answer_that_only_todays_reader_refuses_is_no_final_0():
    restore("class-format-2-old-defaults")
    grade()
    with sqlite3.connect("class/class.sqlite") as store:  # as if that version had read s1's answer
        store.execute("UPDATE settings SET value = json_remove(value, '$.unreadable') WHERE name = 'upgrade'")
    assert causes("s1") == [Cause.UNREADABLE]
