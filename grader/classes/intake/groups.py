"""Putting students into groups, and moving them."""

import re
import shlex
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from grader.batch.workers import Workers
from grader.classes.classroom import Classroom
from grader.classes.intake import drawing
from grader.classes.intake.sheets import discard, first_sheet
from grader.classes.standing.ownership import Ownership
from grader.classes.standing.roll import Roll, group_id
from grader.classes.store.records import Student
from grader.errors import GraderError, quote
from grader.files import printable

MAX_NAME = 200
_ALONE = re.compile(r"(?i)n/?a|none|no group|default group|unassigned|#n/a|[-–—?]*")


def grouped(room: Classroom, students: Sequence[Student], groups: Mapping[str, str]) -> list[Student]:
    """The same students, each in the group that `groups` has for their id, and with its variant."""
    spellings = {group.id.casefold(): group.name for group in room.roll.groups.values()}
    ids, placed = {student.id.casefold() for student in (*room.roll.students, *students)}, []
    for student in students:
        name = " ".join(printable(groups.get(student.id, student.group)).split())
        if len(name) > MAX_NAME:
            raise GraderError(f"The name of {student.id}'s group is longer than the limit of {MAX_NAME} characters.")
        name = "" if _ALONE.fullmatch(name) else spellings.setdefault(group_id(name).casefold(), name)
        if name and group_id(name).casefold() in ids:
            raise GraderError(f"The group {quote(name)} has the name of a student's id. Rename the group.")
        if name != student.group or not student.variant:
            student = replace(student, group=name)
            student = replace(student, variant=drawing.label(room, drawing.first_sitting(student)))
        placed.append(student)
    return placed


def described(before: Student, after: Student) -> str:
    old, new = (group_id(student.group) if student.group else "no group" for student in (before, after))
    return f"from {old} to {new}"


def check_moves(room: Classroom, moved: Sequence[Student]) -> None:
    """Work that has been handed in stays with those whose it is."""
    store, changed = room.store, {student.id: student for student in moved}
    roll, arrivals = Roll([changed.get(s.id, s) for s in room.roll.students], store.rulings()), store.arrivals()
    afterwards = Ownership(roll, room.assignment.name, store.listings(), arrivals)
    for arrival in arrivals if moved else ():
        if owner := room.holdings.ownership.place(arrival).owner:
            if not (then := afterwards.place(arrival).owner) or then.variant != owner.variant:
                raise GraderError(
                    f"{arrival.file} is {owner.id}'s work, and after this move it would not be. Nothing was changed. "
                    f"Take it back with `grader collections`. To leave it with them, first grade it with --student "
                    f"{shlex.quote(owner.id)}."
                )


def move(room: Classroom, workers: Workers, moved: Sequence[Student], reason: str, who: str = "") -> list[str]:
    """`moved` come from `grouped`. Their sheets are left to be written again. Returns what was done."""
    drawing.ensure(room, workers, [(student, drawing.first_sitting(student)) for student in moved])
    before, done = room.roll.people.by_id, []
    for student in moved:
        discard(room, first_sheet(room, before[student.id]))
    with room.store.transaction():
        for student in moved:
            room.store.update_student(student)
            event = f"moved {described(before[student.id], student)}"
            room.store.log(student.id, f"{event}: {reason}" if reason else event, who)
            done.append(f"{student.id} {event}, and has a new sheet.")
    return done
