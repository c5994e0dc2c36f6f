"""Whole commands, timed from outside: one file and whole classes, against `otter run`."""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
import urllib.parse
import urllib.request
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from grader.authoring.made_up_answers import answer_file, simulate
from grader.classes import service
from grader.classes.classroom import Classroom
from grader.classes.hand_marking.queue import Queue
from grader.classes.results.class_report import class_report
from grader.classes.results.following import follow_up
from grader.classes.results.publish import survey
from grader.classes.results.standings import Standings
from grader.courses.course import Course
from grader.courses.variant import draw

BIN = Path(sys.executable).parent
ERROR_RATE = 0.23  # with the named mistakes and what they carry into, about 30% of answers then miss the key


class Cost(NamedTuple):
    seconds: float
    cpu: float  # user and system seconds, with those of its workers
    megabytes: float  # of its largest process


def cost_of(*command: object) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def timed(*command: object) -> tuple[float, float]:
    cost = cost_of(*command)
    return cost.seconds, cost.megabytes


@cache
def otter_seconds() -> float:
    Path("tests").mkdir()
    for n in range(20):
        case = {"code": f">>> abs(q{n} - {n}/7) < 0.005\nTrue"}
        test = {"name": f"q{n}", "points": 1, "suites": [{"type": "doctest", "cases": [case]}]}
        Path(f"tests/q{n}.py").write_text(f"OK_FORMAT = True\ntest = {test!r}\n")
    Path("answers.py").write_text("".join(f"q{n} = {n / 7:.3f}\n" for n in range(20)))
    timed(BIN / "otter", "generate")
    seconds = statistics.median(timed(BIN / "otter", "run", "answers.py")[0] for _ in range(3))
    assert sum(test.get("score", 0) for test in json.loads(Path("results.json").read_text())["tests"]) == 20
    return seconds


def one_file() -> None:
    for name in ("original", "7"):
        variant = draw(Course(None).assignment("tutorial"), name)
        Path("one.txt").write_text(answer_file(variant, "s", simulate(variant, Random(0), ERROR_RATE)), "utf-8")
        command = (BIN / "grader", "grade", "one.txt", "--out", "reports")
        runs = [(*timed(*command), timed(sys.executable, "-c", "import sympy")[0]) for _ in range(11)]
        seconds, megabytes, baseline = map(statistics.median, zip(*runs, strict=True))
        print(
            f"  variant {name}: {seconds:.2f} s in {megabytes:.0f} MB; {seconds / baseline:.2f} times `import sympy`; "
            f"{otter_seconds() / seconds:.1f} times as fast as otter's {otter_seconds():.1f} s (bar 5)"
        )


def _hand_in(folder: Path, rate: float, start: int) -> None:
    with Classroom(folder) as room:
        for student in list(room.roster.entrants.values())[start : start + 250]:
            variant = room.ticket(student).variant()
            text = answer_file(variant, student.id, simulate(variant, Random(student.id), rate))
            Path(f"{folder}-in/{student.id}.txt").write_text(text, "utf-8")


def hand_in(folder: Path, rate: float) -> None:
    """Simulated students' files for the class, in FOLDER-in."""
    Path(f"{folder}-in").mkdir()
    with Classroom(folder) as room:  # upgrades an older class, before several processes open it
        size = len(room.store.students())
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(_hand_in, folder, rate), range(0, size, 250)))


def write_roster(size: int) -> Path:
    roster = Path("roster.csv")
    roster.write_text("student\n" + "".join(f"s{n}\n" for n in range(size)))
    return roster


@cache
def graded_class(size: int, assignment: str = "tutorial", rate: float = ERROR_RATE) -> dict[str, tuple[float, float]]:
    folder = Path(f"{Path(assignment).stem}{size}" + ("" if rate == ERROR_RATE else "wrong"))
    roster = write_roster(size)
    figures = {"issuing": timed(BIN / "grader", "issue", assignment, "--roster", roster, "--out", folder, "--seed", 1)}
    hand_in(folder, rate)
    figures["grading"] = timed(BIN / "grader", "grade", "--class", folder, f"{folder}-in")
    with Classroom(folder) as room:
        start = time.perf_counter()
        class_report(survey(room).tally)
        figures["class report"] = time.perf_counter() - start, 0
    return figures


def whole_class() -> None:
    seconds, megabytes = graded_class(1000)["grading"]
    with Classroom(Path("tutorial1000")) as room:
        marks = [part.status for standing in Standings(room) for part in standing.parts if part.status != "pending"]
    print(
        f"  1,000 students, {1 - marks.count('correct') / len(marks):.0%} of answers off the key: {seconds:.1f} s in "
        f"{megabytes:.0f} MB; {otter_seconds() * 1000 / seconds:.0f} times otter's rate (bar 200)"
    )
    print("  issuing: {:.1f} s in {:.0f} MB".format(*graded_class(1000)["issuing"]))
    print(
        "  a regrade that changes nothing: {:.1f} s".format(*timed(BIN / "grader", "grade", "--class", "tutorial1000"))
    )
    runs = []
    for n in range(9):
        Path("late.txt").write_text(Path(f"tutorial1000-in/s{n}.txt").read_text("utf-8") + "# again\n", "utf-8")
        late = timed(BIN / "grader", "grade", "--class", "tutorial1000", "late.txt")
        runs.append((*late, timed(sys.executable, "-c", "import sympy")[0]))
    seconds, megabytes, baseline = map(statistics.median, zip(*runs, strict=True))
    print(
        f"  one late file: {seconds:.2f} s in {megabytes:.0f} MB; {seconds / baseline:.1f} times `import sympy` (bar 3)"
    )


def all_wrong() -> None:
    print(
        "  1,000 students, nearly all answers wrong: {:.1f} s in {:.0f} MB".format(
            *graded_class(1000, rate=0.95)["grading"]
        )
    )


def term() -> None:
    graded_class(1000)
    names = [shutil.copytree("tutorial1000", f"hw{n}") for n in (1, 2, 3)]
    Path("term.toml").write_text(f"classes = {json.dumps(names)}")
    figures = timed(BIN / "grader", "term", "term.toml", "--out", "term")
    print("  three classes of 1,000 students: {:.1f} s in {:.0f} MB".format(*figures))


def scale() -> None:
    Path("short.toml").write_text('exercises = ["spans", "bayes"]')
    small, large = graded_class(1000, "short.toml"), graded_class(10_000, "short.toml")
    for step, (seconds, megabytes) in large.items():
        memory = f"; largest process {megabytes:.0f} MB (bar 300)" if megabytes else ""
        print(
            f"  {step}: {small[step][0]:.1f} ms a student at 1,000 and {seconds / 10:.1f} at 10,000: "
            f"{seconds / 10 / small[step][0]:.2f} times (bar 1.2){memory}"
        )


def decisions() -> None:
    """On an open class, as a page has it: the decision, the student's report, and the queue's next page."""
    Path("short.toml").write_text('exercises = ["spans", "bayes"]\ndue = 2027-01-15T17:00:00Z')
    medians = {}
    for size in (200, 2000):
        graded_class(size, "short.toml")
        with Classroom(Path(f"short{size}")) as room:
            queue, me, times = Queue(room), service.local_user(), defaultdict(list)
            queue.progress()
            for n in range(30):
                acts = {
                    "an extension": partial(service.extend, room, me, f"s{n}", "+2d"),
                    "an override": partial(service.override, room, me, f"s{n}", "bayes.prior", "0.5", "Appeal."),
                    "an excuse": partial(service.excuse, room, me, [f"s{n + 100}"], "Ill."),
                }
                for name, act in acts.items():
                    start = time.perf_counter()
                    act()
                    follow_up(room)
                    queue.progress()
                    times[name].append(1000 * (time.perf_counter() - start))
        medians[size] = {name: statistics.median(each) for name, each in times.items()}
    for name, small in medians[200].items():
        large = medians[2000][name]
        print(f"  {name}: {small:.0f} ms at 200 students and {large:.0f} at 2,000: {large / small:.2f} times (bar 1.5)")


def queue() -> None:
    graded_class(1000)
    command = [BIN / "grader", "review", "tutorial1000", "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        root, _, token = server.stdout.readline().split()[1].partition("?token=")
        browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(), urllib.request.ProxyHandler({}))
        browser.open(f"{root}?token={token}")
        page, times = browser.open(f"{root}part/spans.flaw"), []
        for _ in range(40):
            seen = re.findall(r'name="seen" value="(\d+)"', page.read().decode())[0]
            time.sleep(0.3)
            start = time.perf_counter()
            page = browser.open(page.url, urllib.parse.urlencode({"token": token, "seen": seen, "score": 0}).encode())
            times.append(1000 * (time.perf_counter() - start))
        server.terminate()
    print(
        "  from saving a mark to the next answer, of 1,000 students: "
        f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"
    )
