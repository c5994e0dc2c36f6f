"""Who does something to a class, whether they may, and what it came to."""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import wraps
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from grader.classes.classroom import Classroom
from grader.classes.store.database import user
from grader.classes.store.facts import Ruling, Student
from grader.errors import Conflict, Forbidden

P = ParamSpec("P")
R = TypeVar("R")


class Role(IntEnum):
    """Each may do all that those before it may."""

    STUDENT = 1
    MARKER = 2
    INSTRUCTOR = 3


class Actor(NamedTuple):
    name: str  # of a student, their id in the class
    role: Role
    seen: int | None = None  # the last ruling that their page showed. A command acts on things as they are
    sections: frozenset[str] = frozenset()  # to which a marker is limited, if any

    def may_mark(self, students: Sequence[Student]) -> bool:
        """Canvas lists a student of two sections as "A and B"."""
        theirs = (name for student in students for name in (student.section, *re.split(",| and ", student.section)))
        return not self.sections or any(name.strip().casefold() in self.sections for name in theirs)


def local_user(name: str = "") -> Actor:
    """Whoever can open a class's folder is its instructor."""
    return Actor(name or user(), Role.INSTRUCTOR)


class Done(NamedTuple):
    message: str
    students: Sequence[Student] = ()  # whom it was about, unless that is everyone


Service = Callable[Concatenate[Classroom, Actor, P], R]


def needs(role: Role) -> Callable[[Service[P, R]], Service[P, R]]:
    """Refuses any lesser role, and makes the actor the author of all that is written."""

    def decorate(function: Service[P, R]) -> Service[P, R]:
        @wraps(function)
        def act(room: Classroom, actor: Actor, /, *args: P.args, **kwargs: P.kwargs) -> R:
            if actor.role < role:
                raise Forbidden(f"Only {'an instructor' if role is Role.INSTRUCTOR else 'staff'} can do that.")
            room.refresh()
            author, room.store.author = room.store.author, actor.name
            try:
                result = function(room, actor, *args, **kwargs)
            finally:
                room.store.author = author
            room.remember_course()
            return result

        vars(act)["role"] = role
        return act

    return decorate


def rule(room: Classroom, actor: Actor, ruling: Ruling, event: str) -> None:
    """Saves it and notes it in the history, unless just that holds already. Raises Conflict."""
    with room.store.transaction():
        old = room.store.ruling(ruling.student, ruling.kind, ruling.subject)
        if old.value == ruling.value and (not ruling.value or ruling.reason in ("", old.reason)):
            return
        check_seen(actor, old)
        room.store.add_ruling(ruling)
        room.store.log(ruling.student, f"{event}: {ruling.reason}" if ruling.reason else event)


def check_seen(actor: Actor, ruling: Ruling) -> None:
    if actor.seen is not None and ruling.id > actor.seen:
        whose = f" about {ruling.student}" if ruling.student else ""
        raise Conflict(
            f"{ruling.who or 'Someone'} has made a decision{whose} in the meantime, so yours was not saved. "
            "Look at what is in force, and then make it again if it still stands."
        )
