"""Random weeks of typing and deciding, in which a student never hands in. The parts are worth 1 and 3."""

from datetime import datetime, timedelta
from fractions import Fraction
from math import ceil
from random import Random

import pytest
from support import TERMS, run, standing

DUE = datetime(2027, 1, 15, 17)
DECISIONS = [
    "extend class s_2 2027-01-25",
    "extend class s_2 none",
    "release class --hold",
    "release class --force",
    "send class reports --from staff@example.org --out mail --force",
    "grade --class class",
]


def worth(points, time):
    days_late = max(0, ceil((time - DUE) / timedelta(days=1)))
    return points * max(0, 1 - Fraction(days_late, 4))


@pytest.mark.parametrize("seed", range(25))
def test_the_mark_is_that_of_a_draft_that_counted_and_no_less_than_was_promised(issued, start, clock, seed):
    rng = Random(seed)
    issued(terms=TERMS + rng.choice(["", "closes = 2027-01-25\n"]))
    site = start()
    zoe, now = site.student("007"), DUE - timedelta(hours=20)
    counted = []  # the time and the worth of each edit that the sheet said would count
    expected_state = "final"
    for step in range(8):
        now += timedelta(minutes=rng.choice([7, 131, 709, 1201]))
        clock(f"{now:%Y-%m-%d %H:%M}")
        if step and rng.random() < 0.4:
            run(*rng.choice(DECISIONS).split(), status=None)
        site.follow()
        would_count = "counts only if you hand in" not in zoe.open("/sheet")
        would_be_held = "instructor agrees" in zoe.page
        is_right = rng.random() < 0.5
        zoe.type(total=zoe.total, third=f"{zoe.total}/3 + {step} - {step}" if is_right else str(1000 + step))
        if would_count and would_be_held:
            expected_state = "pending"
        elif would_count:
            counted.append((now, worth(4 if is_right else 1, now)))
    clock("2027-02-05 09:00")
    run("release", "class")
    site.follow()
    state, mark = standing("007")
    on_time = [value for time, value in counted if time <= DUE]
    assert state == expected_state
    assert Fraction(mark) in [value for _, value in counted]
    assert Fraction(mark) >= max([counted[-1][1], *on_time[-1:]])
