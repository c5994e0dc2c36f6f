"""Running jobs in worker processes, so that a solver that hangs or dies costs only its own job."""

import faulthandler
import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import AbstractContextManager, redirect_stdout
from functools import cache, partial
from typing import TextIO, TypeVar

from grader.errors import GraderError

J = TypeVar("J")
R = TypeVar("R")
Progress = Callable[[str, int, int], None]

DEFAULT_SECONDS = 10.0
FAILED = "The grader failed: a solver ran past its time limit (GRADER_TIMEOUT) or ended its process."
_WINDOW = 512  # jobs handed over at once, which bounds the memory that waiting results take


def _seconds() -> float:
    try:
        if 0 < (seconds := float(os.environ.get("GRADER_TIMEOUT", DEFAULT_SECONDS))) < 1e6:
            return seconds
    except ValueError:
        pass
    raise GraderError("GRADER_TIMEOUT must be a number of seconds.")


@cache
def _nowhere() -> TextIO:
    return open(os.devnull, "w")  # noqa: PTH123  # stays open for the life of the worker


def _start_worker() -> None:
    import multiprocessing
    import threading

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
    gc.disable()
    import sympy  # noqa: F401  # outside any job's time limit

    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()


def process_pool(size: int) -> Executor:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # A spawned Python would otherwise import from the current folder, which in CI is a student's repository.
    os.environ["PYTHONSAFEPATH"] = "1"
    return ProcessPoolExecutor(size, get_context("spawn"), _start_worker)


def _limited(function: Callable[[J], R], seconds: float, job: J) -> R:
    # A watchdog thread in C: it ends the process even in the middle of one endless multiplication.
    faulthandler.dump_traceback_later(seconds, exit=True, file=_nowhere())
    try:
        return _quietly(function, job)
    finally:
        faulthandler.cancel_dump_traceback_later()


def _quietly(function: Callable[[J], R], job: J) -> R:
    with redirect_stdout(sys.stderr):  # a solver's print must not spoil --json
        return function(job)


class Workers(AbstractContextManager["Workers"]):
    """A pool that starts on first use. With `isolated` off, jobs run in this process, with no time limit."""

    def __init__(self, progress: Progress | None = None, *, isolated: bool = True) -> None:
        self._progress, self._isolated = progress, isolated
        self._pool: Executor | None = None
        self._size = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else min(os.cpu_count() or 1, 60)

    def map(self, label: str, function: Callable[[J], R], jobs: Sequence[J]) -> Iterator[R | None]:
        """Each job's result in order; None for a job that hung or died."""
        return self.each(label, function, len(jobs), jobs.__getitem__)

    def each(self, label: str, function: Callable[[J], R], total: int, job: Callable[[int], J]) -> Iterator[R | None]:
        """As `map`, for jobs that are made as they are needed."""
        in_process = (_quietly(function, job(at)) for at in range(total))
        results = self._in_pool(function, total, job) if self._isolated else in_process
        for done, result in enumerate(results, 1):
            if self._progress:
                self._progress(label, done, total)
            yield result

    def _in_pool(self, function: Callable[[J], R], total: int, job: Callable[[int], J]) -> Iterator[R | None]:
        call = partial(_limited, function, _seconds())
        done = singly = 0
        while done < total:
            window = list(map(job, range(done, min(total, done + (1 if singly else _WINDOW)))))
            chunk = max(1, min(8, len(window) // (4 * self._size)))
            try:
                for result in self._executor().map(call, window, chunksize=chunk):
                    done, singly = done + 1, max(0, singly - 1)
                    yield result
            except BrokenExecutor:
                self.close()
                if len(window) == 1:
                    done, singly = done + 1, max(0, singly - 1)
                    yield None
                else:
                    singly = 2 * chunk * self._size  # any job in flight may be the culprit: try them one by one

    def _executor(self) -> Executor:
        self._pool = self._pool or process_pool(self._size)
        return self._pool

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    def __exit__(self, *exception: object) -> None:
        self.close()
