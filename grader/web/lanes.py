"""Work on one student's variant. Whoever's has proved slow gets a worker apart, so that nobody else waits for it."""

import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import NamedTuple, TypeVar

from grader.courses.variant import Variant
from grader.workers.pool import Workers
from grader.workers.tickets import Ticket, on_variant

R = TypeVar("R")
SLOW = 0.25  # seconds of a worker's own time
_PATIENCE = 2  # slow jobs in a row. A worker's first job is slow for anyone


class _Cost(NamedTuple):
    seconds: float
    has_failed: bool


def _timed(action: Callable[[Variant], R], variant: Variant) -> tuple[R, _Cost]:
    start = time.process_time()
    result = action(variant)
    return result, _Cost(time.process_time() - start, variant.failure is not None)


class Lanes(AbstractContextManager["Lanes"]):
    def __init__(self, workers: Workers) -> None:
        self._shared, self._apart = workers, Workers(size=1, gives_way=True)
        self._slow_jobs: Counter[str] = Counter()  # in a row, by variant
        self._failed: set[str] = set()  # a quick preview does not show that their solver has been mended
        self._turns: dict[str, threading.Lock] = {}

    def __exit__(self, *exception: object) -> None:
        self._apart.__exit__()

    def is_slow(self, variant: str) -> bool:
        return variant in self._failed or self._slow_jobs[variant] >= _PATIENCE

    def run(self, ticket: Ticket, action: Callable[[Variant], R]) -> R:
        """One job at a time for each variant, so that even its first hang holds up only one worker."""
        with self._turns.setdefault(ticket.name, threading.Lock()):
            workers = self._apart if self.is_slow(ticket.name) else self._shared
            result, cost = on_variant(workers, ticket, partial(_timed, action))
            if cost.has_failed:
                self._failed.add(ticket.name)
            elif cost.seconds > SLOW:
                self._slow_jobs[ticket.name] += 1
            else:
                self._slow_jobs.pop(ticket.name, 0)
        return result
