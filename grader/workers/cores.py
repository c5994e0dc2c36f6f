"""Which cores a process runs on. Only Linux lets it choose."""

import os

_ALL = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set()


def cores() -> int:
    return len(_ALL) or min(os.cpu_count() or 1, 60)


def keep_to_one_core() -> None:
    """This thread and those that it starts. Python runs one at a time, and changing cores at each turn is slow."""
    if _ALL:
        os.sched_setaffinity(0, {sorted(_ALL)[os.getpid() % len(_ALL)]})


def allow_every_core(pid: int) -> None:
    if _ALL:
        os.sched_setaffinity(pid, _ALL)
