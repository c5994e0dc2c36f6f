"""The clock of a timed quiz: a student starts it, and an instructor adds to it."""

import time
from collections.abc import Sequence
from datetime import timedelta

from grader.classes.classroom import Classroom
from grader.classes.decisions.typed import checked_reason, minutes_of
from grader.classes.decisions.window import Stage
from grader.classes.results.gate import Gate
from grader.classes.roster.entrant import Entrant
from grader.classes.service.acting import Actor, Done, Role, needs, rule
from grader.classes.service.answering import own_sitting
from grader.classes.store.database import exactly_now
from grader.classes.store.facts import EVERYONE, Ruling, RulingKind, Student
from grader.courses.durations import in_words
from grader.errors import GraderError, Shut, some_of

_ADDED: dict[RulingKind, str] = {"minutes": "the added minutes were", "reopened": "the reopening was"}


def why_not_start(room: Classroom, student: Student, entrant: Entrant) -> str:
    """Empty if they can start their clock now."""
    if (stage := room.stage_of(entrant)) is not Stage.NOT_STARTED:
        return stage.value or "Your time has started already."
    if Gate(room).is_too_late_to_start(student, entrant):
        return "The solutions are out, so this can no longer be started."
    return ""


@needs(Role.STUDENT)
def start_clock(room: Classroom, actor: Actor, variant: str) -> None:
    """Doing so again, from another tab or device, changes nothing."""
    with room.store.transaction():
        student, entrant = own_sitting(room, actor, variant)
        if room.inbox.of(entrant).started:
            return
        if why := why_not_start(room, student, entrant):
            raise Shut(why)
        rule(room, actor, Ruling(entrant.id, "started", "", exactly_now()), "started the clock")


@needs(Role.INSTRUCTOR)
def add_time(room: Classroom, actor: Actor, names: Sequence[str], amount: str, reason: str = "") -> Done:
    """For some students' current sittings, or for everyone. It adds to what was added before; `none` takes that back.

    A named student whose time is up has the minutes from now.
    """
    if (limit := room.assignment.terms.time_limit) is None:
        raise GraderError("This assignment has no `time_limit` to add to. For a later due date, use `grader extend`.")
    minutes, reason = minutes_of(amount, limit), checked_reason(reason, is_needed=False)
    with room.store.transaction():
        if not names:
            if minutes and any(map(Gate(room).were_solutions_given, room.roster.entrants.values())):
                raise GraderError("Solutions have gone out, so this cannot reopen for everyone. Name the students.")
            for handed in list(room.inbox) if minutes else ():
                if handed.window.is_reopened_at(time.time()) and not handed.window.has_handed_in:
                    _add_for_one(room, actor, handed.entrant, minutes, reason)
            total = _add(room, actor, EVERYONE, minutes, reason)
            said = f"Everyone has {in_words(limit + timedelta(minutes=total))}, and any time of their own."
            return Done(f"{said} {_still_out_of_time(room)}".strip())
        entrants = list(dict.fromkeys(_current(room, name) for name in names))
        for entrant in entrants:
            _add_for_one(room, actor, entrant, minutes, reason)
    students = [student for entrant in entrants for student in room.roster.members(entrant)]
    return Done("\n".join(_time_of(room, entrant) for entrant in entrants), students)


@needs(Role.INSTRUCTOR)
def take_back_time(room: Classroom, actor: Actor, name: str, kind: RulingKind) -> Done:
    """The minutes or the reopening, and not the other. With no name, everyone's minutes."""
    _take_back(room, actor, _current(room, name).id if name else EVERYONE, kind)
    return Done(f"{_ADDED[kind].capitalize()} taken back.")


def _take_back(room: Classroom, actor: Actor, id: str, kind: RulingKind) -> None:
    rule(room, actor, Ruling(id, kind, "", ""), f"{_ADDED[kind]} taken back")


def _still_out_of_time(room: Classroom) -> str:
    last = (room.roster.sittings(student)[-1] for student in room.roster.staying)
    over = dict.fromkeys(each.id for each in last if room.stage_of(each) is Stage.TIME_UP)
    return f"Time is still up for {some_of(list(over))}. Name them, and their minutes run from now." if over else ""


def _current(room: Classroom, name: str) -> Entrant:
    """A student's own name stands for their last sitting."""
    roster = room.roster
    student = roster.people.find(name.strip())
    return roster.sittings(student)[-1] if student else roster.find_entrant(name)


def _add_for_one(room: Classroom, actor: Actor, entrant: Entrant, minutes: int, reason: str) -> None:
    window, now = room.inbox.of(entrant).window, time.time()
    if not minutes:
        for kind in _ADDED:
            _take_back(room, actor, entrant.id, kind)
    elif window.stage(now) is Stage.HANDED_IN:
        number = room.inbox.owned[entrant.id][-1].arrival.collection
        remedy = f"To let them go on, first run: grader collections {room.folder} {number} --take-back"
        raise GraderError(f"{entrant.id} has handed in, so more time would be of no use. {remedy}")
    elif window.stage(now) is Stage.TIME_UP or window.is_reopened_at(now):
        since = window.ends if window.ends and window.is_reopened_at(now) else window.terms.local(exactly_now())
        until = window.terms.after(since, timedelta(minutes=minutes))
        rule(
            room, actor, Ruling(entrant.id, "reopened", "", until.isoformat(), reason), f"reopened until {until:%H:%M}"
        )
    else:
        _add(room, actor, entrant.id, minutes, reason)


def _add(room: Classroom, actor: Actor, id: str, minutes: int, reason: str) -> int:
    """Returns how many have been added in all."""
    total = minutes and minutes + int(room.store.ruling(id, "minutes", "").value or 0)
    event = f"the minutes added to the time limit came to {total}"
    rule(room, actor, Ruling(id, "minutes", "", str(total or ""), reason), event)
    return total


def _time_of(room: Classroom, entrant: Entrant) -> str:
    window = room.inbox.of(entrant).window
    if window.ends:
        held = " They have seen their marks, so what they change counts only if you agree."
        return f"{entrant.id} has until {window.ends:%Y-%m-%d %H:%M}.{held if window.has_seen_marks else ''}"
    if room.stage_of(entrant) is Stage.CLOSED:
        return f"{entrant.id} never started, and it has closed. To let them start, give them an extension too."
    return f"{entrant.id} has {in_words(window.terms.time_limit or timedelta())}, from when they start."
