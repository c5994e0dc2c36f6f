"""How much each person may ask of the site. A lecture hall shares one address, so nothing here goes by that."""

import math
import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from werkzeug.exceptions import TooManyRequests

from grader.web.server import THREADS

PER_SECOND, AT_A_STRETCH = 10, 200  # requests
_AT_ONCE = 4


def _too_many(seconds: float) -> TooManyRequests:
    return TooManyRequests("That was too many requests. Wait a moment, and try again.", retry_after=math.ceil(seconds))


class Limits:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._allowances: dict[Hashable, tuple[float, float]] = {}  # what was left, and when
        self._under_way: dict[Hashable, int] = {}
        self._being_read: list[Hashable] = []

    @contextmanager
    def request_by(self, person: Hashable) -> Iterator[None]:
        with self._lock:
            now = time.monotonic()
            left, then = self._allowances.get(person, (AT_A_STRETCH, now))
            left = min(AT_A_STRETCH, left + (now - then) * PER_SECOND)
            if left < 1 or self._under_way.get(person, 0) >= _AT_ONCE:
                raise _too_many(1)
            self._allowances[person] = left - 1, now
            self._under_way[person] = self._under_way.get(person, 0) + 1
        try:
            yield
        finally:
            with self._lock:
                self._under_way[person] -= 1

    @contextmanager
    def reading_for(self, person: Hashable, *, may_queue: bool = False) -> Iterator[None]:
        """Reading can be slow. One person has one worker at most, and saving always has threads left.

        A page that cannot ask again `may_queue` behind the person's own previews.
        """
        with self._lock:
            is_refused = person in self._being_read and not may_queue
            if is_refused or len(self._being_read) >= THREADS * 3 // 4:
                raise _too_many(1)
            self._being_read.append(person)
        try:
            yield
        finally:
            with self._lock:
                self._being_read.remove(person)
