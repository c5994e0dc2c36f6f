"""A real `grader serve` on loopback, and made-up students who use it over HTTP."""

import http.client
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from classes import BIN, ERROR_RATE, cost_of, write_roster

from grader.authoring.made_up_answers import simulate
from grader.classes.classroom import Classroom
from grader.web.site import accounts_file
from grader.web.store.accounts import Account, Accounts

KEPT = Path(os.environ["KEEP_CLASSES"]).resolve() if "KEEP_CLASSES" in os.environ else Path("issued")
GONE = 0  # in place of a status, when the server did not answer


def _answers_from(folder: Path, start: int) -> dict[str, dict]:
    with Classroom(folder) as room:
        entrants = list(room.roster.entrants.values())[start : start + 100]
        made = {each: simulate(room.ticket(each).variant(), Random(each.id), ERROR_RATE) for each in entrants}
    return {each.id: {"variant": each.variant, "answers": answers} for each, answers in made.items()}


def fresh_class(size: int) -> tuple[Path, dict[str, dict]]:
    """A copy of a class to which nothing has been handed in, and what each student will answer."""
    issued, papers = KEPT / f"tutorial{size}", KEPT / f"tutorial{size}.json"
    if not papers.exists():
        cost_of(BIN / "grader", "issue", "tutorial", "--roster", write_roster(size), "--out", issued, "--seed", 1)
        with ProcessPoolExecutor() as pool:
            made = pool.map(partial(_answers_from, issued), range(0, size, 100))
            papers.write_text(json.dumps({id: paper for some in made for id, paper in some.items()}))
    shutil.rmtree(copy := Path(f"served{size}"), ignore_errors=True)
    shutil.copytree(issued, copy, ignore=shutil.ignore_patterns("sheets"))
    return copy, json.loads(papers.read_text())


class Server(NamedTuple):
    pid: int
    port: int

    def processes(self) -> list[int]:
        found = []
        for path in Path("/proc").glob("[0-9]*"):
            with suppress(ProcessLookupError):
                if os.getpgid(int(path.name)) == self.pid:
                    found.append(int(path.name))
        return found

    def megabytes(self) -> float:
        """Of all its processes. A page that several share is counted once."""
        total = 0
        for pid in self.processes():
            with suppress(OSError):
                total += sum(map(int, re.findall(r"(?m)^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())))
        return total / 1024

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)


@contextmanager
def started(*command: object) -> Iterator[Server]:
    """The command's first line must be "Open URL". What it says of faults goes to server.log."""
    with (
        Path("server.log").open("w") as log,
        subprocess.Popen(
            list(map(str, command)), stdout=subprocess.PIPE, stderr=log, text=True, start_new_session=True
        ) as process,
    ):
        try:
            yield Server(process.pid, urlsplit(process.stdout.readline().split()[1]).port)
        finally:
            Server(process.pid, 0).kill()
    if "Traceback" in (said := Path("server.log").read_text()):
        print(said[-3000:], file=sys.stderr)


def serving(folder: Path, *options: object):
    return started(BIN / "grader", "serve", folder, "--port", 0, "--no-open", *options)


class Reply(NamedTuple):
    status: int
    text: str = ""
    location: str = ""
    cookie: str = ""


class Log:
    """How long each kind of request took, and which were not answered as they should be."""

    def __init__(self) -> None:
        self.times: dict[str, list[float]] = defaultdict(list)  # in milliseconds
        self.faults: Counter[str] = Counter()

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.times[name].append(1000 * (time.perf_counter() - start))

    def within(self, name: str, share: float) -> float:
        times = sorted(self.times[name])
        return times[min(int(share * len(times)), len(times) - 1)]

    def spread(self, name: str) -> str:
        median, most, slowest = (self.within(name, share) for share in (0.5, 0.95, 1))
        return f"median {median:.0f} ms, 95% within {most:.0f}, slowest {slowest:.0f}, of {len(self.times[name]):,}"

    @property
    def trouble(self) -> str:
        return ", ".join(f"{count} × {fault}" for fault, count in self.faults.items()) or "none refused"


class Student:
    def __init__(self, port: int, account: Account, variant: str, answers: dict[str, str]) -> None:
        self.port, self.account, self.variant, self.answers = port, account, variant, answers
        self.cookie, self.version, self.edits = "", 0, 0
        self.receipt: int | None = None

    def ask(self, log: Log, path: str, body: str | None = None, kind: str = "x-www-form-urlencoded") -> Reply:
        """On a connection of its own, as a proxy does."""
        headers = {"Cookie": self.cookie, "X-Token": self.account.token, "Content-Type": f"application/{kind}"}
        method = "GET" if body is None else "POST"
        name = f"{method} /{path.split('/')[1]}"
        with log.timing(name), closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=90)) as connection:
            try:
                connection.request(method, path, body, headers)
                response = connection.getresponse()
                text, header = response.read().decode(), response.headers.get
                reply = Reply(response.status, text, header("Location", ""), header("Set-Cookie", ""))
            except (OSError, http.client.HTTPException):
                reply = Reply(GONE)
        if reply.status not in (200, 303):
            log.faults[f"{reply.status or 'no reply'} to {name}"] += 1
        return reply

    def sign_in(self, log: Log) -> None:
        self.cookie = self.ask(log, f"/in/{self.account.link}", "").cookie.partition(";")[0]

    def save(self, log: Log, answers: dict[str, str]) -> None:
        self.edits += 1
        stamp = {"base": 0, "page": "one", "number": self.edits}
        edits = [{"part": part, "text": text, **stamp} for part, text in answers.items()]
        body = {"variant": self.variant, "since": self.version, "edits": edits}
        if (reply := self.ask(log, "/draft", json.dumps(body), "json")).status == 200:
            self.version = max([self.version, *(each["version"] for each in json.loads(reply.text)["draft"].values())])

    def preview(self, log: Log, answers: dict[str, str]) -> None:
        self.ask(log, "/reading", json.dumps({"variant": self.variant, "answers": answers}), "json")

    def hand_in(self, log: Log) -> None:
        """The page that asks them to look it over, the button on that page, and the receipt."""
        if "could not check" in self.ask(log, "/hand-in").text:
            log.faults["answers not previewed before handing in"] += 1
        with log.timing("receipt"):
            reply = self.ask(log, "/hand-in", urlencode({"variant": self.variant, "version": self.version}))
            if reply.status == 303:
                self.receipt = int(reply.location.rpartition("/")[2])
                self.ask(log, reply.location)


def signed_in(server: Server, folder: Path, papers: dict[str, dict]) -> list[Student]:
    """Each with all their answers in their draft."""
    with Accounts(accounts_file(folder)) as accounts:
        students = [Student(server.port, each, **papers[id]) for id, each in accounts.of_students(papers).items()]
    log = Log()
    for student in students:
        student.sign_in(log)
        student.save(log, student.answers)
    assert not log.faults, log.trouble
    return students


def on_time(acts: Iterable[tuple[float, Callable[[], object]]]) -> None:
    """Each begins so many seconds from now, however slow the earlier ones are."""
    start, begun = time.monotonic(), []
    with ThreadPoolExecutor(1200) as pool:
        for at, act in sorted(acts, key=lambda each: each[0]):
            time.sleep(max(0, start + at - time.monotonic()))
            begun.append(pool.submit(act))
    for each in begun:
        each.result()
