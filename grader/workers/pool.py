"""Running jobs in worker processes, so that a solver that hangs or dies costs only its own job."""

import faulthandler
import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from grader.errors import CourseError, Failure, GraderError

J = TypeVar("J")
R = TypeVar("R")
Progress = Callable[[str, int, int], None]

DEFAULT_SECONDS = 10.0
# After so many hangs in a row, jobs get only the short limit; after so many, the rest are not tried.
_PATIENCE, _SHORT_SECONDS, _GIVE_UP = 3, 1.0, 8


def _seconds() -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(os.environ.get("GRADER_TIMEOUT", DEFAULT_SECONDS))) < 1e6:
            return seconds
    raise GraderError("GRADER_TIMEOUT must be a number of seconds.")


def batches(results: Iterator[R], size: int = 100) -> Iterator[list[R]]:
    while batch := list(islice(results, size)):
        yield batch


class _Watchdog:
    """A thread in C: it ends the process even in the middle of one endless multiplication."""

    seconds = 0.0  # of the job in hand, in a worker
    nowhere = -1


def renew_time_limit() -> None:
    """For a job that has many rounds, each of which may take as long as another job. Outside a worker it is idle."""
    if _Watchdog.seconds:
        faulthandler.dump_traceback_later(_Watchdog.seconds, exit=True, file=_Watchdog.nowhere)


def _serve(jobs: Connection) -> None:
    """A worker's life. It ends with its parent's."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr  # a solver's print must not spoil --json
    gc.disable()
    import sympy  # noqa: F401  # outside any job's time limit

    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    _Watchdog.nowhere = os.open(os.devnull, os.O_WRONLY)
    parent = multiprocessing.parent_process()
    assert parent
    with suppress(EOFError, BrokenPipeError):
        while parent.sentinel not in wait([jobs, parent.sentinel]):
            function, job, _Watchdog.seconds = jobs.recv()
            renew_time_limit()
            try:
                outcome = function(job)
            except Exception as error:
                error.add_note(traceback.format_exc())
                outcome = error
            faulthandler.cancel_dump_traceback_later()
            jobs.send(outcome)


class _Worker:
    def __init__(self, *, fresh: bool) -> None:
        # A fork has the engine's imports already, but is safe only on Linux and without other threads.
        can_fork = sys.platform == "linux" and threading.active_count() == 1 and not fresh
        context = multiprocessing.get_context("fork") if can_fork else multiprocessing.get_context("spawn")
        # A spawned Python would otherwise import from the current folder, which in CI is a student's repository.
        os.environ["PYTHONSAFEPATH"] = "1"
        self.pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=[far_end], daemon=True)
        self._process.start()
        far_end.close()
        self._deadline = 0.0

    def begin(self, function: Callable[[J], R], job: J, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        with suppress(ConnectionError):  # it has died, which `outcome` will tell
            self.pipe.send((function, job, seconds))

    def outcome(self) -> Any:
        try:
            return self.pipe.recv()
        except (EOFError, ConnectionError):
            return Failure.HUNG if time.monotonic() >= self._deadline else Failure.DIED

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


class Workers(AbstractContextManager["Workers"]):
    """Processes that start when they are needed. `fresh` ones share nothing with this one, not even its hash seed."""

    def __init__(self, progress: Progress | None = None, *, fresh: bool = False) -> None:
        self._progress, self._fresh = progress, fresh
        self._size = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else min(os.cpu_count() or 1, 60)
        self._idle: list[_Worker] = []
        self._lock = threading.Lock()

    def warm_up(self) -> None:
        """Start one now, so that it is ready by the time that there is a job."""
        if not self._idle:
            self._idle.append(_Worker(fresh=self._fresh))

    def one(self, function: Callable[[J], R], job: J) -> R:
        """Raises CourseError if the job hangs or dies."""
        ((_, outcome),) = self.map("", function, [job], 1)
        if isinstance(outcome, Failure):
            raise CourseError(outcome.value)
        return outcome

    def map(
        self, label: str, function: Callable[[J], R], jobs: Iterable[J], total: int
    ) -> Iterator[tuple[J, R | Failure]]:
        """Each job with its result, in order. Jobs are taken as they are needed. What a job raises is raised here."""
        finished: dict[int, tuple[J, Any]] = {}
        done = 0
        for at, job, outcome in self._as_completed(function, enumerate(jobs)):
            finished[at] = job, outcome
            while done in finished:
                job, outcome = finished.pop(done)
                if isinstance(outcome, Exception):
                    raise outcome
                done += 1
                if self._progress and label:
                    self._progress(label, done, total)
                yield job, outcome

    def _as_completed(self, function: Callable[[J], R], jobs: Iterator[tuple[int, J]]) -> Iterator[tuple[int, J, Any]]:
        busy: dict[Any, tuple[_Worker, int, J]] = {}  # by pipe
        seconds, hangs = _seconds(), 0
        arrived: list[tuple[int, J, Any]] = []
        try:
            while True:
                while len(busy) < self._size and hangs < _GIVE_UP and (following := next(jobs, None)):
                    (at, job), worker = following, self._take()
                    worker.begin(function, job, seconds if hangs < _PATIENCE else min(seconds, _SHORT_SECONDS))
                    busy[worker.pipe] = worker, at, job
                yield from arrived  # only now, so that no worker waits for whoever takes these
                if not busy:
                    break
                arrived = []
                for pipe in wait(list(busy)):
                    worker, at, job = busy.pop(pipe)
                    arrived.append((at, job, outcome := worker.outcome()))
                    hangs = hangs + 1 if outcome is Failure.HUNG else 0
                    if isinstance(outcome, Failure):
                        worker.stop()
                    else:
                        self._idle.append(worker)
            yield from ((at, job, Failure.NOT_TRIED) for at, job in jobs)
        finally:
            for worker, _, _ in busy.values():
                worker.stop()

    def _take(self) -> _Worker:
        with self._lock:  # a web app's threads share the workers
            return self._idle.pop() if self._idle else _Worker(fresh=self._fresh)

    def __exit__(self, *exception: object) -> None:
        while self._idle:
            self._idle.pop().stop()
