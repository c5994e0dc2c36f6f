"""Taking a roster into a class, and giving each new student a variant and a sheet."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.classes.classroom import Classroom
from grader.classes.issuing import drawing, groups
from grader.classes.roster.entrant import RESIT, group_id
from grader.classes.roster.matching import check_nothing_is_shared, match
from grader.classes.roster.roster_file import RosterFile, canvas_maxima
from grader.classes.store.facts import Student
from grader.errors import GraderError, quote
from grader.files import safe_name, write
from grader.records import encode


class Taken(NamedTuple):
    """What a roster means for a class."""

    new: list[Student]
    moved: list[Student]  # to another group
    listed: set[str]  # by the class's ids
    remarks: list[str]


def take_roster(room: Classroom, roster_file: RosterFile, accept_changes: bool) -> Taken:
    """Saves what has changed in names and addresses. New students and moves are left to the caller."""
    store = room.store
    sections = roster_file.sections(store.setting("sections") or "section") or {}
    listed = [replace(student, section=sections.get(student.id, "")) for student in roster_file.students]
    matched = match(listed, room.roster.people, accept_changes=accept_changes)
    everyone = room.roster.by_id | {student.id: student for student in (*matched.updated, *matched.new)}
    taking_part = (student for student in everyone.values() if not room.roster.is_withdrawn(student))
    check_nothing_is_shared(taking_part, set(matched.ids.values()))
    for student in matched.updated:
        store.update_student(student)
    for id, change in matched.changes:
        store.log(id, change)
    if maxima := canvas_maxima(roster_file.table):
        store.set("canvas_maxima", encode(maxima))
    remarks, known = [f"{id}: {change}." for id, change in matched.changes], room.roster.students
    new = with_folders(room, matched.new)
    column = store.setting("groups")
    if (cells := roster_file.groups(column) if column else {}) is None and new:
        remarks.append(f"The roster has no column {quote(column)}, so the new students are in no group.")
    placed = groups.grouped(room, [*known, *new], {matched.ids[id]: cell for id, cell in (cells or {}).items()})
    moved = [after for before, after in zip(known, placed, strict=False) if after != before]
    return Taken(placed[len(known) :], moved, set(matched.ids.values()), remarks)


def with_folders(room: Classroom, new: Sequence[Student]) -> list[Student]:
    if clashes := [student.id for student in new if student.id in room.roster.entrants]:
        raise GraderError(f"The roster's {quote(clashes[0])} is the name of a group or a re-sit here. Give another id.")
    taken = {folder.casefold() for student in room.roster.students for folder in _folders(room, student)}
    return [replace(student, folder=safe_name(student.id, taken)) for student in new]


def _folders(room: Classroom, student: Student) -> list[str]:
    """Those that their sheets have, or may soon have."""
    return [student.folder + suffix for suffix in (RESIT, *(entrant.suffix for entrant in room.roster.drawn(student)))]


def enrol(room: Classroom, new: list[Student]) -> None:
    """The store first, and then the files: a sheet never exists without the data to mark it by."""
    store = room.store
    for batch in drawing.draw(room, [(student, drawing.first_sitting(student)) for student in new]):
        with store.transaction():
            # Another grader may be issuing too.
            fresh = [(student, drawn) for student, drawn in batch if not store.has_student(student.id)]
            for student, _ in fresh:
                store.enrol(student)
                group = f", that of {group_id(student.group)}" if student.group else ""
                store.log(student.id, f"was issued variant {student.variant}{group}")
        for student, drawn in () if room.is_scratch or room.assignment.needs_the_site else fresh:
            for name, content in drawn.files.items():
                write(room.folder / "sheets" / student.folder / name, content)
