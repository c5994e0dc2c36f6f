"""The one door into a class: who may do what, and several connections at once."""

import inspect
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from unittest import mock

import pytest
from support import TERMS, answers, grade, hand_in, run, scores, standing

from grader.classes import service
from grader.classes.classroom import Classroom
from grader.classes.hand_marking.entered import Entered
from grader.classes.hand_marking.queue import Queue
from grader.classes.results.following import follow_up
from grader.classes.results.standings import Standings
from grader.classes.service import Actor, Role
from grader.classes.store.store import Store
from grader.errors import Conflict, Forbidden

ANN, BEN = Actor("ann", Role.INSTRUCTOR), Actor("ben", Role.INSTRUCTOR)
FOR_STUDENTS = {"appeal", "check_answer", "new_sitting", "start_clock", "hand_in", "note_seen", "save_draft"}
FOR_MARKERS = {"list_appeals", "mark", "mark_from_sheet", "reply", "undo"}
ACTS = [
    name
    for name, act in vars(service).items()
    if inspect.isfunction(act) and "actor" in inspect.signature(act).parameters
]


@pytest.mark.parametrize("name", sorted(set(ACTS) - FOR_STUDENTS))
def test_a_lesser_role_is_refused_before_anything_is_touched(name):
    with pytest.raises(Forbidden):
        getattr(service, name)(None, Actor("cy", Role.STUDENT if name in FOR_MARKERS else Role.MARKER))


def test_every_act_has_its_author(issued):
    issued(terms=TERMS)
    Path("a.txt").write_text(answers("007"))
    with Classroom(Path("class")) as room:
        service.grade(room, ANN, [Path("a.txt")])
        service.extend(room, BEN, "007", "+1d")
        events = service.history(room, ANN, "007")
    assert [(event.who, event.text.split()[0]) for event in events[1:]] == [
        ("ann", "handed"),
        ("ann", "the"),
        ("ben", "has"),
    ]


def test_a_decision_says_what_it_saw(issued):
    issued(terms=TERMS)
    with Classroom(Path("class")) as room:
        stale = BEN._replace(seen=room.store.last_ruling())
        service.extend(room, ANN, "007", "+5d")
        service.extend(room, stale, "s3", "+1d")
        service.extend(room, stale, "007", "+5d")
        for until in ("+1d", "none"):
            with pytest.raises(Conflict):
                service.extend(room, stale, "007", until)
        assert room.inbox.of(room.roster.entrants["007"]).due.day == 20


def test_a_new_fact_is_worked_out_for_its_own_entrant_alone(issued):
    issued("sums")
    hand_in(a=answers("007", why="One."), b=answers("s_2", why="Two."))
    with Classroom(Path("class")) as room, Classroom(Path("class")) as other:
        queue = Queue(room)
        assert queue.progress() == {"sums.why": (0, 2)}
        service.excuse(other, ANN, ["007"], "Ill.")
        service.override(other, ANN, "s_2", "sums.why", "1", "Half.")
        with (
            mock.patch.object(Store, "students", side_effect=AssertionError),
            mock.patch.object(Standings, "of", autospec=True, side_effect=Standings.of) as worked_out,
        ):
            assert queue.progress() == {}
            assert {change.student.id for change in follow_up(room).changes} == {"007", "s_2"}
        assert {call.args[1].id for call in worked_out.call_args_list} == {"007", "s_2"}
        hand_in(c=answers("s3", why="Three."))
        assert queue.progress() == {"sums.why": (0, 1)}


def test_what_was_rolled_back_is_forgotten(issued):
    issued()
    with Classroom(Path("class")) as room:
        with suppress(KeyboardInterrupt), room.store.transaction():
            service.withdraw(room, ANN, ["007"], "Left.")
            assert len(room.roster.staying) == 2
            raise KeyboardInterrupt
        service.adjust(room, ANN, "s3", "+1", "Neat.")
        assert len(room.roster.staying) == 3


def test_several_connections_lose_nothing(issued):
    issued()
    hand_in(a=answers("007", third="1"))

    def add_bonuses(marker):
        with Classroom(Path("class")) as room:
            for number in range(5):
                service.adjust(room, ANN, "007", "+0.1", f"Bonus {marker}.{number}")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_bonuses, range(4)))
    grade()
    assert scores()["007"] == "3"


@pytest.mark.parametrize(
    ("away", "back"),
    [
        (("excuse", "s3", "--reason", "Ill."), ("excuse", "s3", "--take-back")),
        (("withdraw", "s3", "--reason", "Left."), ("withdraw", "s3", "--take-back")),
        (
            ("override", "s3", "sums.why", "0", "--reason", "No."),
            ("override", "s3", "sums.why", "none", "--reason", "Yes."),
        ),
    ],
)
@pytest.mark.parametrize("was_marked", [False, True])
def test_a_shared_mark_reaches_whoever_was_out_of_the_queue(issued, away, back, was_marked):
    issued("sums")
    hand_in(**{f"f{id}": answers(id, why="It commutes.") for id in ("007", "s_2", "s3")})
    with Classroom(Path("class")) as room:
        queue = Queue(room)

        def mark(score):
            (item,) = queue.pile("sums.why").items.values()
            service.mark(room, ANN, queue, "sums.why", item.key, Entered(score=score), item.saved.id)

        if was_marked:
            mark("2")
        run(away[0], "class", *away[1:])
        mark("1")
        run(back[0], "class", *back[1:])
        assert queue.progress() == {"sums.why": (1, 1)}
    assert standing("s3") == standing("007") == ("final", "5")
