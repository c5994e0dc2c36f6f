"""Running jobs in worker processes, so that a solver that hangs or dies costs only its own job."""

import os
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from itertools import islice
from typing import Any, TypeVar

from grader.errors import CourseError, Failure, GraderError
from grader.workers.cores import cores
from grader.workers.scheduler import Scheduler, Task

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


class Workers(AbstractContextManager["Workers"]):
    """Processes that start when they are needed: by default at most one for each core, however many threads share them.

    `fresh` ones share nothing with this process, not even its hash seed. One that `gives_way` has the lowest priority.
    """

    def __init__(
        self, progress: Progress | None = None, *, size: int = 0, fresh: bool = False, gives_way: bool = False
    ) -> None:
        self._progress, self._size = progress, size or cores()
        self._scheduler = Scheduler(self._size, fresh=fresh, gives_way=gives_way)

    def warm_up(self, count: int = 1) -> None:
        """Start some now, so that they are ready by the time that there is a job."""
        self._scheduler.warm_up(count)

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
        """With no more jobs under way than there are workers, so that another caller's is never far back in line."""
        under_way: dict[Task, tuple[int, J]] = {}
        seconds, hangs = _seconds(), 0
        arrived: list[tuple[int, J, Any]] = []
        try:
            while True:
                while len(under_way) < self._size and hangs < _GIVE_UP and (following := next(jobs, None)):
                    at, job = following
                    limit = seconds if hangs < _PATIENCE else min(seconds, _SHORT_SECONDS)
                    task = Task(pickle.dumps((function, job)), limit)
                    under_way[task] = at, job
                    self._scheduler.submit(task)
                yield from arrived  # only now, so that no worker waits for whoever takes these
                if not under_way:
                    break
                arrived = []
                for task in self._scheduler.wait_for_any(under_way):
                    arrived.append((*under_way.pop(task), task.outcome))
                    hangs = hangs + 1 if task.outcome is Failure.HUNG else 0
            yield from ((at, job, Failure.NOT_TRIED) for at, job in jobs)
        finally:
            for task in under_way:
                self._scheduler.cancel(task)

    def __exit__(self, *exception: object) -> None:
        self._scheduler.stop_idle()
