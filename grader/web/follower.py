"""Marking what is handed in, and keeping reports and gradebooks in step, in a process of its own so that nobody waits.

It watches the stores, so it follows the command line as well as the site.
"""

import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path

from grader.classes import service
from grader.classes.results.following import follow_up
from grader.classes.results.publish import publish
from grader.classes.service.answering import IDLE
from grader.errors import GraderError
from grader.web.site import THE_SITE, Served, Site
from grader.workers.cores import cores
from grader.workers.pool import Workers

_PAUSE = 0.2  # seconds between looks
_DRAFTS_EVERY, _LATE_DAYS_EVERY, _RETRY_AFTER = 3, 3, 5  # seconds
_PUBLISH_WITHIN = 30  # seconds, where a rush leaves no quiet moment


class Watch:
    """On one class."""

    def __init__(self, served: Served) -> None:
        self._served, self._followed = served, -1
        self._drafts_due = self._resumes = 0.0
        self._unpublished_since: float | None = None
        self._last_fault = ""

    def look(self, *, is_last: bool = False) -> None:
        if time.monotonic() < self._resumes and not is_last:
            return
        try:
            self._follow(is_last=is_last)
        except Exception as error:  # a full disk or a broken course must not stop the other classes, or last
            fault = f"grader: {error}" if isinstance(error, GraderError | OSError) else traceback.format_exc()
            if fault != self._last_fault:
                print(fault, file=sys.stderr, flush=True)
            self._last_fault, self._resumes = fault, time.monotonic() + _RETRY_AFTER

    def _follow(self, *, is_last: bool) -> None:
        with self._served.room() as room:
            if (now := time.monotonic()) > self._drafts_due:
                service.take_in_drafts(room, THE_SITE, idle_since=time.time() - IDLE)
                self._drafts_due = now + _DRAFTS_EVERY
            is_quiet = (number := room.store.changes.latest()) == self._followed
            if not is_quiet:
                room.refresh(files_too=True)
                follow_up(room)
                self._followed, self._unpublished_since = number, self._unpublished_since or now
            if (since := self._unpublished_since) and (is_quiet or is_last or now - since > _PUBLISH_WITHIN):
                publish(room)
                self._unpublished_since = None


def _watch(path: Path, course: Path | None, parent: Connection, with_lms: bool) -> None:
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)  # the parent says when to end, after one last round
    if hasattr(os, "nice"):
        os.nice(10)
    watches: dict[Served, Watch] = {}
    size = max(1, cores() - 1)  # one core is left to the pages
    with Workers(size=size) as workers, Site(path, course, workers) as site, ExitStack() as keeping:
        is_last, late_days_due = False, 0.0
        while not is_last:
            is_last = parent.poll(_PAUSE)  # its end of the pipe closes when it stops or dies
            site.refresh()
            for served in site.classes.values():
                watches.setdefault(served, Watch(served)).look(is_last=is_last)
            if time.monotonic() > late_days_due:
                with suppress(GraderError):  # the watch on the class at fault says so
                    site.spend_late_days()
                late_days_due = time.monotonic() + _LATE_DAYS_EVERY
            if with_lms and site.has_lms:
                keeping.enter_context(_keeping_lms_in_step(site))
                with_lms = False


@contextmanager
def _keeping_lms_in_step(site: Site) -> Iterator[None]:
    """In a thread, so that marking never waits for an LMS."""
    from grader.web.lms.keeper import keep_in_step

    site.workers.warm_up()  # while it can still fork
    stopping = threading.Event()
    (thread := threading.Thread(target=keep_in_step, args=[site, stopping])).start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


class Follower(AbstractContextManager["Follower"]):
    def __init__(self, path: Path, course: Path | None, *, with_lms: bool = False) -> None:
        os.environ["PYTHONSAFEPATH"] = "1"  # the new Python must not import from the current folder
        self._far_end, self._pipe = get_context("spawn").Pipe(duplex=False)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._keep_running, args=[path, course, with_lms], daemon=True)
        self._thread.start()

    def _keep_running(self, path: Path, course: Path | None, with_lms: bool) -> None:
        while True:
            process = get_context("spawn").Process(target=_watch, args=[path, course, self._far_end, with_lms])
            process.start()
            process.join()
            if self._stopping.wait(_RETRY_AFTER):
                return

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        self._pipe.close()
        self._thread.join()
