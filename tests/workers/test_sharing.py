"""Several callers of one `Workers`. A deadlock shows as a test that never ends."""

import multiprocessing
import operator
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, takewhile
from pathlib import Path

import pytest

from grader.errors import CourseError
from grader.workers import pool
from grader.workers.pool import Workers

CORES = 2


@pytest.fixture
def workers(monkeypatch):
    monkeypatch.setattr(pool, "cores", lambda: CORES)
    monkeypatch.setenv("GRADER_TIMEOUT", "60")
    with Workers() as shared:
        yield shared


def test_many_threads_get_their_own_results_from_no_more_processes_than_cores(workers):
    together = threading.Barrier(6)

    def call(start):
        together.wait()
        workers.warm_up()
        jobs = [job for n in range(start, start + 20) for job in (partial(abs, -n), os.getpid)]
        return [outcome for _, outcome in workers.map("", operator.call, jobs, len(jobs))]

    with ThreadPoolExecutor(6) as threads:
        found = [outcome for outcomes in threads.map(call, range(0, 120, 20)) for outcome in outcomes]
    assert found[::2] == list(range(120))
    assert len(set(found[1::2])) <= CORES


def test_one_job_is_done_while_another_callers_map_goes_on(workers):
    is_going, is_served = threading.Event(), threading.Event()

    def until_served():
        for _ in workers.map("", abs, takewhile(lambda _: not is_served.is_set(), count()), 0):
            is_going.set()

    with ThreadPoolExecutor(1) as threads:
        endless = threads.submit(until_served)
        is_going.wait()
        try:
            assert workers.one(abs, -7) == 7
        finally:
            is_served.set()
        endless.result()


def test_a_job_on_a_free_worker_does_not_wait_for_another_callers_job(workers, tmp_path):
    os.mkfifo(fifo := tmp_path / "fifo")
    with ThreadPoolExecutor(1) as threads:
        held = threads.submit(workers.one, Path.read_text, fifo)
        with fifo.open("w") as stream:  # which opens once that job has begun, and holds it until closed
            assert workers.one(abs, -7) == 7
            with pytest.raises(CourseError):
                workers.one(os._exit, 3)
            stream.write("released")
        assert held.result() == "released"


def test_a_caller_may_start_jobs_while_it_iterates(workers):
    outer = workers.map("", operator.call, [os.getpid] * 6, 6)
    found = [(process, workers.one(operator.call, os.getpid)) for _, process in outer]
    assert len(found) == 6
    assert len({process for pair in found for process in pair}) <= CORES


def test_the_generator_of_jobs_may_start_jobs(workers):
    jobs = (sum(size for _, size in workers.map("", abs, [-n] * 3, 3)) for n in range(5))
    assert [text for _, text in workers.map("", str, jobs, 5)] == ["0", "3", "6", "9", "12"]


def test_a_map_that_is_left_unfinished_holds_nobody_up(workers):
    paused = workers.map("", abs, range(10), 10)
    assert next(paused) == (0, 0)
    with ThreadPoolExecutor(1) as threads:
        assert threads.submit(workers.one, abs, -7).result() == 7
    assert [size for _, size in paused] == list(range(1, 10))


def test_a_map_that_is_given_up_ends_its_jobs_and_frees_their_places(workers):
    before = set(multiprocessing.active_children())
    given_up = workers.map("", time.sleep, [0, 600, 600, 600], 4)
    next(given_up)
    given_up.close()
    assert set(multiprocessing.active_children()) <= before
    assert [size for _, size in workers.map("", abs, [-1, -2, -3], 3)] == [1, 2, 3]
