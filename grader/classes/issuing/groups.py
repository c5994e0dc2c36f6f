"""Putting students into groups, and moving them."""

import re
import shlex
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from grader.classes.classroom import Classroom
from grader.classes.decisions.peoples_marks import Decisions
from grader.classes.issuing import drawing
from grader.classes.issuing.issued_sheets import discard, first_sheet
from grader.classes.roster.entrant import group_id
from grader.classes.roster.roster import Roster
from grader.classes.store.facts import Ruling, Student, answer_key
from grader.classes.submissions.ownership import Ownership
from grader.errors import GraderError, quote
from grader.files import on_one_line

MAX_NAME = 200
_ALONE = re.compile(r"(?i)n/?a|none|no group|default group|unassigned|#n/a|[-–—?]*")


def grouped(room: Classroom, students: Sequence[Student], groups: Mapping[str, str]) -> list[Student]:
    """The same students, each in the group that `groups` has for their id, and with its variant."""
    spellings = {group.id.casefold(): group.name for group in room.roster.groups.values()}
    ids, placed = {student.id.casefold() for student in (*room.roster.students, *students)}, []
    for student in students:
        name = on_one_line(groups.get(student.id, student.group))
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


def joining_finished_work(room: Classroom, students: Sequence[Student]) -> list[Student]:
    """Those whose new group has handed in."""
    return [student for student in students if student.group and group_id(student.group) in room.inbox.owned]


def described(before: Student, after: Student) -> str:
    old, new = (group_id(student.group) if student.group else "no group" for student in (before, after))
    return f"from {old} to {new}"


def check_moves(room: Classroom, moved: Sequence[Student]) -> None:
    """Work that has been handed in stays with those whose it is."""
    if not moved:
        return
    store, changed = room.store, {student.id: student for student in moved}
    roster, arrivals = Roster([changed.get(s.id, s) for s in room.roster.students], store.rulings()), store.arrivals()
    afterwards = Ownership(roster, room.assignment.name, store.listings(), arrivals)
    for id in sorted(room.roster.entrants.keys() - roster.entrants.keys()):
        marks = Decisions(store.acts.about(id)).latest.items()
        if any(act.decision and key == answer_key("", id) for (_, _, key), act in marks):
            raise GraderError(
                f"{id} has marks given by hand, which this move would lose. Take those overrides back first."
            )
    for arrival in arrivals:
        if owner := room.inbox.ownership.place(arrival).owner:
            if not (then := afterwards.place(arrival).owner) or then.variant != owner.variant:
                raise GraderError(
                    f"{arrival.file} is {owner.id}'s work, and after this move it would not be. Nothing was changed. "
                    f"Take it back with `grader collections`. To leave it with them, first grade it with --student "
                    f"{shlex.quote(owner.id)}."
                )


def move(room: Classroom, moved: Sequence[Student], reason: str) -> list[str]:
    """`moved` come from `grouped`. Their sheets are left to be written again. Returns what was done."""
    drawing.ensure(room, [(student, drawing.first_sitting(student)) for student in moved])
    roster, before, done = room.roster, room.roster.by_id, []
    for student in moved:
        discard(room, first_sheet(room, before[student.id]))
    with room.store.transaction():
        for student in moved:
            room.store.update_student(student)
            event = f"moved {described(before[student.id], student)}"
            room.store.log(student.id, f"{event}: {reason}" if reason else event)
            room.store.add_ruling(Ruling(student.id, "moved", "", described(before[student.id], student), reason))
            done.append(f"{student.id} {event}, and has a new sheet.")
            if room.has_drafts and room.drafts.of(before[student.id].variant):
                done.append("What was typed on the site stays with the old sheet, and is back if they move back.")
            if roster.rulings(roster.first(before[student.id]).id, "extension"):
                done.append("Their extension does not go with them.")
    return done
