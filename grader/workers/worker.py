"""One worker process, which does one job at a time within a time limit."""

import faulthandler
import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from grader.errors import Failure
from grader.workers.cores import allow_every_core

_GRACE = 0.1  # seconds beyond the limit, within which it need not be renewed: that starts a thread, and is slow


class _Watchdog:
    """A thread in C: it ends the process even in the middle of one endless multiplication."""

    seconds = 0.0  # of the job in hand, in a worker
    started = 0.0
    nowhere = -1

    @classmethod
    def start(cls) -> None:
        cls.started = time.monotonic()
        faulthandler.dump_traceback_later(cls.seconds + _GRACE, exit=True, file=cls.nowhere)


def renew_time_limit() -> None:
    """For a job that has many rounds, each of which may take as long as another job. Outside a worker it is idle."""
    if _Watchdog.seconds and time.monotonic() > _Watchdog.started + _GRACE:
        _Watchdog.start()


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
            _Watchdog.seconds = jobs.recv()
            function, job = jobs.recv()
            _Watchdog.start()
            try:
                outcome = function(job)
            except Exception as error:
                error.add_note(traceback.format_exc())
                outcome = error
            faulthandler.cancel_dump_traceback_later()
            jobs.send(outcome)


class Worker:
    def __init__(self, *, fresh: bool, gives_way: bool) -> None:
        # A fork has the engine's imports already, but is safe only on Linux and without other threads.
        can_fork = sys.platform == "linux" and threading.active_count() == 1 and not fresh
        context = multiprocessing.get_context("fork") if can_fork else multiprocessing.get_context("spawn")
        # A spawned Python would otherwise import from the current folder, which in CI is a student's repository.
        os.environ["PYTHONSAFEPATH"] = "1"
        self.pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=[far_end], daemon=True)
        self._process.start()
        far_end.close()
        assert self._process.pid
        allow_every_core(self._process.pid)
        if gives_way and hasattr(os, "setpriority"):
            os.setpriority(os.PRIO_PROCESS, self._process.pid, 19)
        self._deadline = 0.0

    def begin(self, call: bytes, seconds: float) -> None:
        """`call` is a function and its argument, pickled."""
        self._deadline = time.monotonic() + seconds
        with suppress(ConnectionError):  # it has died, which `outcome` will tell
            self.pipe.send(seconds)
            self.pipe.send_bytes(call)

    def outcome(self) -> Any:
        """What the function returned or raised, or a Failure."""
        try:
            return self.pipe.recv()
        except (EOFError, OSError):
            return Failure.HUNG if time.monotonic() >= self._deadline else Failure.DIED
        except Exception as error:  # it could not be unpickled, which is for the job's own caller to hear
            return error

    def kill(self) -> None:
        """Whoever waits on its pipe is woken."""
        self._process.kill()
        self._process.join()

    def stop(self) -> None:
        self.kill()
        self.pipe.close()
