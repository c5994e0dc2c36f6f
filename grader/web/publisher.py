"""Keeping the reports and the gradebook in step with the markers, in a process of its own so that nobody waits."""

import os
import signal
import sys
import threading
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from multiprocessing import get_context, parent_process
from pathlib import Path

from grader.classes.classroom import Classroom
from grader.classes.results.following import follow_up
from grader.classes.results.publish import publish
from grader.errors import GraderError

_PAUSE = 0.5  # seconds in which further marks join the same round


def _end_with_parent() -> None:
    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _follow(folder: Path, course: Path | None) -> None:
    with Classroom(folder, course) as room:
        follow_up(room)
        publish(room)


class Publisher(AbstractContextManager["Publisher"]):
    def __init__(self, folder: Path, course: Path | None) -> None:
        self._job = partial(_follow, folder, course)
        os.environ["PYTHONSAFEPATH"] = "1"  # the new Python must not import from the current folder
        self._pool = ProcessPoolExecutor(1, get_context("spawn"), _end_with_parent)
        self._wanted, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()
        self.soon()  # an earlier run may have been killed before it had followed up

    def soon(self) -> None:
        self._wanted.set()

    def now(self) -> None:
        try:
            self._pool.submit(self._job).result()
        except (OSError, BrokenExecutor) as error:
            raise GraderError(f"The marks are saved, but the reports could not be written: {error}") from None

    def _run(self) -> None:
        while self._wanted.wait() and not self._stopping.wait(_PAUSE):
            self._wanted.clear()
            try:
                self.now()
            except GraderError as error:
                print(f"grader: {error}", file=sys.stderr)

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        self._wanted.set()
        self._thread.join()
        try:
            self.now()
        finally:
            self._pool.shutdown()
