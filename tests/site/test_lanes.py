import os
import time

from support import load

from grader.web.lanes import SLOW, Lanes
from grader.workers.pool import Workers
from grader.workers.tickets import Setup, Ticket


def quick(variant):
    return os.getpid()


def slow(variant):
    until = time.process_time() + SLOW
    while time.process_time() <= until + 0.01:
        pass
    return os.getpid()


def dies(variant):
    return variant.failure or os._exit(1)


def test_slow_work_moves_to_a_worker_apart_until_it_is_quick_again(course):
    one, other = (Ticket.public(Setup.of(load("hw", course)), name) for name in "12")
    with Workers(size=1) as workers, Lanes(workers) as lanes:
        shared = lanes.run(other, quick)
        assert [lanes.run(one, slow), lanes.run(one, slow), lanes.run(other, quick)] == [shared] * 3
        assert lanes.run(one, quick) != shared
        assert lanes.run(one, quick) == shared
        lanes.run(one, dies)
        lanes.run(one, quick)
        assert (lanes.is_slow("1"), lanes.is_slow("2")) == (True, False)
