"""Sharing a few workers among any number of callers, first come first served.

There is no thread for this, since a process with threads cannot fork. Instead, one of the callers who are waiting
listens to every worker, and hands out everyone's tasks. So nobody depends on a caller who is busy with other things.
"""

import multiprocessing
import threading
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import wait
from typing import Any

from grader.errors import Failure
from grader.workers.worker import Worker


@dataclass(eq=False)
class Task:
    call: bytes  # a function and its argument, pickled
    seconds: float  # counted from when a worker takes it
    outcome: Any = None
    is_done: bool = False
    is_cancelled: bool = False


class Scheduler:
    def __init__(self, size: int, *, fresh: bool, gives_way: bool = False) -> None:
        self._size, self._new_worker = size, partial(Worker, fresh=fresh, gives_way=gives_way)
        self._queue: deque[Task] = deque()
        self._busy: dict[Task, Worker] = {}
        self._idle: list[Worker] = []
        self._turn = threading.Condition()  # its lock guards all of the state
        self._is_listening = False
        self._bell, self._bell_push = multiprocessing.Pipe(duplex=False)  # tells the listener of a new task

    def warm_up(self, count: int) -> None:
        with self._turn:
            while len(self._idle) + len(self._busy) < min(count, self._size):
                self._idle.append(self._new_worker())

    def submit(self, task: Task) -> None:
        with self._turn:
            self._queue.append(task)
            self._hand_out()
            if self._is_listening and not self._bell.poll():
                self._bell_push.send(None)

    def wait_for_any(self, tasks: Collection[Task]) -> list[Task]:
        """Those that are done, as soon as one is."""
        with self._turn:
            while not (done := [task for task in tasks if task.is_done]):
                if self._is_listening:
                    self._turn.wait()
                else:
                    self._listen()
            return done

    def cancel(self, task: Task) -> None:
        with self._turn:
            task.is_cancelled = True
            if task in self._busy:
                self._busy[task].kill()  # the next listener clears it away

    def stop_idle(self) -> None:
        with self._turn:
            while self._idle:
                self._idle.pop().stop()

    def _hand_out(self) -> None:
        while self._queue and len(self._busy) < self._size:
            task = self._queue[0]
            if not task.is_cancelled:
                self._busy[task] = self._idle.pop() if self._idle else self._new_worker()
                self._busy[task].begin(task.call, task.seconds)
            self._queue.popleft()  # only now, so that it is not lost if no process could be started

    def _listen(self) -> None:
        """Until a task ends or a new one comes. The lock is free meanwhile."""
        self._hand_out()
        tasks = {worker.pipe: task for task, worker in self._busy.items()}
        self._is_listening = True
        self._turn.release()
        try:
            ready = wait([*tasks, self._bell])
        finally:
            self._turn.acquire()
            self._is_listening = False
            self._turn.notify_all()
        if self._bell in ready:
            self._bell.recv()
        for pipe, task in tasks.items():
            if pipe in ready:
                self._finish(task)
        self._hand_out()

    def _finish(self, task: Task) -> None:
        task.outcome = self._busy[task].outcome()
        task.is_done = True
        worker = self._busy.pop(task)
        if task.is_cancelled or isinstance(task.outcome, Failure):
            worker.stop()
        else:
            self._idle.append(worker)
