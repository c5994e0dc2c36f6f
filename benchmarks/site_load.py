"""The site under load, on Linux. The students' side runs on the same machine, and takes some of its time.

In the environment: STUDENTS (1000) scales every row, ROWS chooses among them (like "typing,rush"), and KEEP_CLASSES
names a folder that keeps the issued classes between runs.
"""

import json
import os
import resource
import shutil
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from urllib.parse import urlencode

from classes import BIN, cost_of, write_roster
from site_client import Log, Server, Student, fresh_class, on_time, serving, signed_in, started

from grader.classes.classroom import Classroom
from grader.courses.course import bundled
from grader.web.site import accounts_file
from grader.web.store.accounts import Account, Accounts

STUDENTS = int(os.environ.get("STUDENTS", 1000))
TYPISTS, TYPING_SECONDS, EVERY = STUDENTS // 5, 30, 3
RUSH_SECONDS = 60 * STUDENTS / 1000
STARTERS, START_SECONDS = STUDENTS * 3 // 10, 10
DUE = "due = 2100-01-01T00:00:00Z"
Acts = list[tuple[float, Callable[[], object]]]

EMPTY_SITE = """
from flask import Flask, redirect
from grader.web.address import Address
from grader.web.server import listen, serve
app, listener = Flask("empty"), listen(Address(), 0)
app.add_url_rule("/<path:_>", "get", lambda _: "")
app.add_url_rule("/<path:_>", "post", lambda _: redirect("/receipt/1", 303), methods=["POST"])
serve(app, listener, Address(), lambda: print(f"Open http://127.0.0.1:{listener.getsockname()[1]}", flush=True))
"""
HANGING = """
_solve = solve

def solve(given, work):
    while [list(review) for review in given.reviews] == {reviews}:
        pass
    _solve(given, work)
"""
# Nearly as long as an answer may be, with nearly as many values.
LONG_WORKING = " = ".join(f"{n}/{7 * n}" for n in range(1, 95)) + "\n" + "so it follows that " * 200


def say(text: str) -> None:
    print(f"  {text} [load {os.getloadavg()[0]:.1f}]", flush=True)


# Typing


def _typing(students: list[Student], log: Log, seconds: int = TYPING_SECONDS) -> Acts:
    """The sheet sends its save and its request for a preview at the same moment."""
    rng, acts = Random(0), []
    for student in students:
        start = rng.uniform(0, EVERY)
        for at in range(0, seconds, EVERY):
            part, text = rng.choice(list(student.answers.items()))
            typed = {part: text[: rng.choice([len(text), len(text) // 2 + 1])]}
            acts += [(start + at, partial(act, log, typed)) for act in (student.save, student.preview)]
    return acts


def _type(students: list[Student], title: str, beside: Acts | None = None) -> None:
    on_time([*_typing(students, log := Log()), *(beside or [])])
    log.times["all"] = log.times["POST /draft"] + log.times["POST /reading"]
    say(f"{title}: {log.spread('all')} (bar 150); {log.trouble}")
    print(f"    saving: {log.spread('POST /draft')}\n    previews: {log.spread('POST /reading')}")


def _warmed_up(server: Server, folder: Path, papers: dict[str, dict], count: int) -> list[Student]:
    """The first requests after a start load the course and the class for each thread, and are not what is measured."""
    students = signed_in(server, folder, dict(list(papers.items())[:count]))
    on_time((0, partial(student.ask, Log(), "/hand-in")) for student in students[-16:])
    return students


def typing() -> None:
    folder, papers = fresh_class(STUDENTS)
    with serving(folder) as server:
        _type(_warmed_up(server, folder, papers, TYPISTS), f"{TYPISTS} typing")
        say(f"memory of all processes: {server.megabytes():.0f} MB (bar 600)")


def _beside_one(title: str, folder: Path, papers: dict[str, dict], *options: object) -> float:
    """One student opens their sheet and hands in, over and over, while the others type. Returns their slowest reply."""
    with serving(folder, *options) as server:
        one, *others = _warmed_up(server, folder, papers, TYPISTS + 1)
        own = Log()
        acts = [partial(one.ask, own, "/sheet"), partial(one.preview, own, one.answers), partial(one.hand_in, own)]
        _type(others, title, [(at, act) for at in range(0, TYPING_SECONDS, EVERY) for act in acts])
        slowest = max(map(max, own.times.values()))
        print(f"    that student's slowest reply: {slowest:.0f} ms; {own.trouble}")
    return slowest


def hanging() -> None:
    folder, papers = fresh_class(STUDENTS)
    for name in ("exercises", "solutions"):
        shutil.copytree(bundled(name), f"hanging/{name}", dirs_exist_ok=True)
    with Classroom(folder) as room:
        data = room.store.data(papers["s0"]["variant"])["bayes"]
    with Path("hanging/solutions/bayes.py").open("a") as solver:
        solver.write(HANGING.format(reviews=data["reviews"]))
    slowest = _beside_one("typing beside a solver that hangs", folder, papers, "--course", Path("hanging").resolve())
    assert slowest > 5000, "The solver never hung"


def limits() -> None:
    folder, papers = fresh_class(STUDENTS)
    papers["s0"]["answers"] = dict.fromkeys(papers["s0"]["answers"], LONG_WORKING)
    _beside_one("typing beside answers at the limits", folder, papers)


# Handing in


def _rush(students: list[Student], log: Log) -> Acts:
    rng = Random(0)
    return [(rng.uniform(0, RUSH_SECONDS), partial(student.hand_in, log)) for student in students]


def _stored(folder: Path) -> dict[int, tuple[str, dict[str, str]]]:
    """By the number of its receipt, whose each hand-in is and what it says."""
    with Classroom(folder) as room:
        room.store.check_integrity()
        files = {each.collection: (each.student, room.store.content(each.digest)) for each in room.store.arrivals()}
    return {number: (student, json.loads(data)) for number, (student, data) in files.items()}


def _seconds_until_marked(folder: Path, meanwhile: Callable[[], None] = lambda: None) -> float:
    start = time.monotonic()
    with Classroom(folder) as room:
        waiting = room.store.arrivals()
        while waiting := [each for each in waiting if not room.store.basis(each.variant, each.digest)]:
            assert time.monotonic() < start + 900, f"{len(waiting)} hand-ins were never marked"
            meanwhile()
            time.sleep(1)
    return time.monotonic() - start


def _check_receipts(students: list[Student], folder: Path) -> str:
    stored, receipts = _stored(folder), [student for student in students if student.receipt]
    for student in receipts:
        whose, entries = stored.get(student.receipt, ("", {}))
        typed = {part: text.strip() for part, text in student.answers.items() if text.strip()}
        assert whose == student.account.name and typed.items() <= entries.items(), f"Receipt {student.receipt} is false"
    return f"{len(receipts):,} receipts, all in the store as typed; {len(stored) - len(receipts)} stored without one"


def rush() -> None:
    folder, papers = fresh_class(STUDENTS)
    with serving(folder) as server:
        students, log, memory = _warmed_up(server, folder, papers, STUDENTS), Log(), []

        def weigh() -> None:
            memory.append(server.megabytes())

        on_time([*_rush(students, log), *((at, weigh) for at in range(0, int(RUSH_SECONDS), 5))])
        say(f"{STUDENTS:,} hand in within {RUSH_SECONDS:.0f} s. Receipts: {log.spread('receipt')} (bar 300)")
        print(f"    the page before: {log.spread('GET /hand-in')}; {log.trouble}")
        say(f"all marked {_seconds_until_marked(folder, weigh):.0f} s later (bar 120)")
        weigh()
        say(f"memory of all {len(server.processes())} processes, at most: {max(memory):.0f} MB (bar 600)")
    print(f"    {_check_receipts(students, folder)}")


def empty() -> None:
    with started(sys.executable, "-c", EMPTY_SITE) as server:
        on_time(_rush([Student(server.port, Account(0, "", 1), "", {}) for _ in range(STUDENTS)], log := Log()))
    say(f"the same rush on an empty route: {log.spread('receipt')}; {log.trouble}")


def _try_again(students: list[Student], folder: Path, title: str, log: Log) -> None:
    say(f"{title}: {_check_receipts(students, folder)}")
    print(f"    {log.trouble}")
    again = [student for student in students if not student.receipt]
    on_time((at * RUSH_SECONDS / STUDENTS, partial(each.hand_in, Log())) for at, each in enumerate(again))
    print(f"    after the other {len(again):,} tried again: {_check_receipts(students, folder)}")
    print(f"    all marked {_seconds_until_marked(folder):.0f} s later")


def killed() -> None:
    folder, papers = fresh_class(STUDENTS)
    with serving(folder) as server:
        students, log, halfway = _warmed_up(server, folder, papers, STUDENTS), Log(), RUSH_SECONDS / 2
        on_time([*(each for each in _rush(students, log) if each[0] < halfway + 1), (halfway, server.kill)])
    with serving(folder) as server:
        for student in students:
            student.port = server.port
        _try_again(students, folder, "kill -9 halfway through the rush", log)


def full() -> None:
    """No file may grow beyond the size that the store has a third of the way through."""
    folder, papers = fresh_class(STUDENTS)
    with serving(folder) as server:
        students, log, third = _warmed_up(server, folder, papers, STUDENTS), Log(), RUSH_SECONDS / 3

        def limit_files(size: int | None = None) -> None:
            size = size or (folder / "class.sqlite").stat().st_size
            for pid in server.processes():
                resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

        on_time([*(each for each in _rush(students, log) if each[0] < 2 * third), (third, limit_files)])
        assert any("503" in fault for fault in log.faults), "The disk never filled"
        limit_files(resource.RLIM_INFINITY)
        _try_again(students, folder, "a full disk in the rush, then freed with no restart", log)


# A timed quiz


def quiz() -> None:
    """From pressing Start to having the sheet. They all open the page before it in the ten seconds before."""
    Path("quiz.toml").write_text('exercises = ["spans", "bayes", "smoothing"]\ntime_limit = "45min"\n' + DUE)
    shutil.rmtree(folder := Path("quiz"), ignore_errors=True)
    cost_of(BIN / "grader", "issue", "quiz.toml", "--roster", write_roster(STARTERS), "--out", folder)
    with Classroom(folder) as room, Accounts(accounts_file(folder)) as accounts:
        variants = {student.id: student.variant for student in room.roster.students}
        known = accounts.of_students(variants)
    with serving(folder) as server:
        students = [Student(server.port, known[id], variant, {}) for id, variant in variants.items()]
        log, rng = Log(), Random(0)
        for student in students:
            student.sign_in(Log())
        on_time((rng.uniform(0, START_SECONDS), partial(student.ask, Log(), "/sheet")) for student in students)

        def begin(student: Student) -> None:
            with log.timing("sheet"):
                student.ask(log, "/start", urlencode({"variant": student.variant}))
                assert "data-answer" in student.ask(log, "/sheet").text
                student.ask(log, "/sheet.js")

        on_time((rng.uniform(0, START_SECONDS), partial(begin, student)) for student in students)
    say(f"{STARTERS} start a quiz within {START_SECONDS} s: {log.spread('sheet')} (bar 2,000 for all); {log.trouble}")


# The size of the class


def _one_at_a_time(student: Student, log: Log) -> None:
    typed = {"bayes.prior": "1/7"}
    student.ask(log, "/")
    student.ask(log, "/sheet")
    student.save(log, typed)
    student.preview(log, typed)
    student.hand_in(log)


def size() -> None:
    """Both classes are served at once and asked in turn, so that a busy machine slows them alike."""
    sizes = STUDENTS // 5, STUDENTS * 2
    (small, few), (large, many) = map(fresh_class, sizes)
    logs = Log(), Log()
    with serving(small) as first, serving(large) as second:
        classes = _warmed_up(first, small, few, len(few)), _warmed_up(second, large, many, len(many))
        for pair in list(zip(*classes, strict=False))[:100]:
            for student, log in zip(pair, logs, strict=True):
                _one_at_a_time(student, log)
    say(f"a request's median at {sizes[0]:,} students and at {sizes[1]:,} (bar 1.5 times); {logs[1].trouble}")
    for name in filter(lambda name: " " in name, logs[0].times):
        less, more = (log.within(name, 0.5) for log in logs)
        print(f"    {name}: {less:.1f} ms and {more:.1f}: {more / less:.2f} times")


def every_row() -> None:
    rows = {row.__name__: row for row in (typing, rush, empty, quiz, size, killed, full, hanging, limits)}
    for name in os.environ.get("ROWS", ",".join(rows)).split(","):
        rows[name]()
