"""Crashes, full disks and damage: each gives a clear message, and loses nothing."""

import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from random import Random

import pytest
from support import GRADER, answers, edit, grades, hand_in, run, run_apart, scores, total_of, zip_of

from grader.workers.walk import walk

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and limits")


@pytest.mark.parametrize("fate", ["while True: pass", "9 ** 9 ** 9 ** 9", "import os; os._exit(3)"])
def test_a_solver_that_hangs_or_dies_costs_only_that_submission(issued, course, monkeypatch, fate):
    issued()
    original = (course / "solutions/sums.py").read_text()
    edit(
        course / "solutions/sums.py",
        "    total =",
        f"    if given.a + given.b == {total_of('s_2')}:\n        {fate}\n    total =",
    )
    monkeypatch.setenv("GRADER_TIMEOUT", "2")
    hand_in(status=1, a=answers("007"), b=answers("s_2"), c=answers("s3"))
    assert [(row["status"], row["sums.total"]) for row in grades().values()] == [
        ("final", "1"),
        ("pending", "error"),
        ("final", "1"),
    ]
    (course / "solutions/sums.py").write_text(original)
    monkeypatch.delenv("GRADER_TIMEOUT")
    run("grade", "--class", "class")
    assert set(scores().values()) == {"4"}


# Runs the command line, and kills it just before its nth write to the store or to a file.
KILLER = """
import os, pathlib, signal, sys
from grader.classes.store.database import Database
from grader.cli import main

left = int(sys.argv.pop(1))

def fatal(function, counts):
    def wrapper(*arguments):
        global left
        left -= counts(*arguments)
        if left == 0:
            os.kill(os.getpid(), signal.SIGKILL)
        return function(*arguments)
    return wrapper

Database.run = fatal(Database.run, lambda store, sql, *values: not sql.startswith("SELECT"))
pathlib.Path.replace = fatal(pathlib.Path.replace, lambda *paths: True)
main()
"""


@pytest.mark.parametrize("seed", range(4))
def test_a_kill_at_any_point_loses_nothing(course, seed):
    def killed(point, *arguments):
        done = subprocess.run([sys.executable, "-c", KILLER, str(point), *map(str, arguments)], capture_output=True)
        assert done.returncode == -signal.SIGKILL

    rng = Random(seed)
    Path("roster.csv").write_text("student\na\nb\nc\n")
    issuing = ("issue", "hw", "--roster", "roster.csv", "--out", "class", "--course", course)
    killed(rng.randint(1 + 12 * seed, 12 + 12 * seed), *issuing)
    written = {path: path.read_bytes() for path in Path("class").glob("sheets/*/[as]*")}
    run(*issuing)
    assert {path: path.read_bytes() for path in written} == written
    for student in "abc":
        Path(f"{student}.txt").write_text(answers(student))
    grading = ("grade", "--class", "class", "a.txt", "b.txt", "c.txt")
    killed(rng.randint(1 + 11 * seed, 11 + 11 * seed), *grading)
    run(*grading)
    assert [(row["score"], row["attempts"]) for row in grades().values()] == [("4", "1")] * 3
    assert len(list(Path("class/reports").glob("*.html"))) == 3


def test_a_full_disk(issued):
    import resource

    issued()
    hand_in(a=answers("007"))
    Path("big.txt").write_text(answers("s3") + f"# {'x' * 99}\n" * 5000)
    size = Path("class/class.sqlite").stat().st_size + 50_000
    done = run_apart(
        "grade",
        "--class",
        "class",
        "big.txt",
        status=2,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )
    assert "the disk may be full" in done.stderr
    run("grade", "--class", "class", "big.txt")
    assert scores() == {"007": "4", "s_2": "", "s3": "4"}


def test_a_read_only_folder(issued):
    def obey_permissions():
        import ctypes

        if os.geteuid() == 0:  # root ignores permissions until it gives up CAP_DAC_OVERRIDE
            assert ctypes.CDLL(None).prctl(24, 1, 0, 0, 0) == 0

    issued()
    hand_in(a=answers("007"))
    Path("b.txt").write_text(answers("s3"))
    Path("class/class.sqlite").chmod(0o444)
    Path("class").chmod(0o555)
    assert "read-only" in run_apart("grade", "--class", "class", "b.txt", status=2, preexec_fn=obey_permissions).stderr
    Path("class").chmod(0o755)
    assert scores()["007"] == "4"


def test_two_graders_on_one_class(issued):
    issued()
    for student in ("007", "s3"):
        Path(f"{student}.txt").write_text(answers(student))
    both = [subprocess.Popen([*GRADER, "grade", "--class", "class", f"{student}.txt"]) for student in ("007", "s3")]
    assert [grader.wait() for grader in both] == [0, 0]
    assert scores() == {"007": "4", "s_2": "", "s3": "4"}


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"junk" * 2000,
        lambda data: data[: len(data) // 2],
        lambda data: data[:8192] + b"\xff" * (len(data) - 8192),
    ],
)
def test_a_damaged_store(issued, damage):
    issued()
    hand_in(a=answers("007"))
    store = Path("class/class.sqlite")
    store.write_bytes(broken := damage(store.read_bytes()))
    for command in (
        ("grade", "--class", "class"),
        ("export", "class", "--to", "gradescope"),
        ("issue", "hw", "--roster", "roster.csv", "--out", "class"),
    ):
        assert "backup" in run(*command, status=2).stderr
    assert (store.read_bytes(), scores()["007"]) == (broken, "4")


def test_a_newer_format_is_refused(issued):
    issued()
    with closing(sqlite3.connect("class/class.sqlite")) as store:
        store.execute("PRAGMA user_version = 99")
    assert "newer" in run("grade", "--class", "class", status=2).stderr


def test_damaged_and_oversized_zips(issued):
    issued()
    whole = Path(
        zip_of({"../../007.txt": answers("007"), "s3.txt": answers("s3"), "bomb.txt": "0" * 60_000_000})
    ).read_bytes()
    at = whole.index(b"s3.txt") + 10
    Path("flipped.zip").write_bytes(whole[:at] + bytes([whole[at] ^ 255]) + whole[at + 1 :])
    Path("cut.zip").write_bytes(whole[:200])
    faults = run("grade", "--class", "class", "flipped.zip", "cut.zip", status=1).stderr
    assert "cut.zip: This zip is damaged" in faults
    assert "s3.txt: This file in the zip is damaged" in faults
    assert "bomb.txt: This file unpacks to 60 MB" in faults
    assert scores() == {"007": "4", "s_2": "", "s3": ""}
    assert not list(Path("..").glob("007.txt"))


def test_a_zip_inside_a_zip_is_opened_once():
    inner = Path(zip_of({"a.txt": "x", "deeper.zip": Path(zip_of({"b.txt": "y"})).read_bytes()})).read_bytes()
    assert [found.name for found in walk([Path(zip_of({"in.zip": inner}, "o.zip"))])] == [
        "o.zip/in.zip/a.txt",
        "o.zip/in.zip/deeper.zip",
    ]
