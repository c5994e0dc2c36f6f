"""Giving each student on a roster a variant of their own."""

import secrets
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.classes.classroom import Classroom
from grader.classes.issuing import drawing, groups
from grader.classes.issuing.drawing import derive
from grader.classes.issuing.issued_sheets import outdated_sheets, write_sheets
from grader.classes.roster.matching import match
from grader.classes.roster.roster import RESIT, first_entrant
from grader.classes.roster.roster_file import RosterFile, canvas_maxima, read_roster
from grader.classes.roster.worksheet_file import is_worksheet
from grader.classes.store.facts import Student
from grader.classes.store.store import FILE
from grader.courses.course import Course
from grader.errors import GraderError, quote, some_of, suggest
from grader.files import safe_name, write
from grader.records import encode
from grader.rendering.pdf import require_typst
from grader.workers.pool import Workers


class Choices(NamedTuple):
    seed: str | None = None
    pdfs: bool = False
    rewrite: bool = False  # the sheets whose wording is out of date
    accept_changes: bool = False  # of identity, where they are doubtful, and of group
    groups: str = ""  # the roster's column
    reason: str = ""  # for changes of group


class Issued(NamedTuple):
    new: int
    total: int
    groups: int
    remarks: list[str]


class Taken(NamedTuple):
    """What a roster means for a class."""

    new: list[Student]
    moved: list[Student]  # to another group
    listed: set[str]  # by the class's ids
    remarks: list[str]


def issue(
    name: str, roster_file: Path, folder: Path, course: Path | None, workers: Workers, choices: Choices
) -> Issued:
    listed = read_roster(roster_file)
    if choices.pdfs:
        require_typst()
    if choices.groups and listed.groups(choices.groups) is None:
        raise GraderError(
            f"{roster_file} has no column {quote(choices.groups)}. {suggest(choices.groups, listed.table.header)}"
        )
    is_new = not (folder / FILE).exists() or not (folder / FILE).stat().st_size
    if is_new:
        if (folder / "sheets").exists():
            raise GraderError(f"{folder} has sheets, but its {FILE} is missing or empty. Restore that from a backup.")
        Course(course).named_by_instructor(name)
    with Classroom(folder, course, create=is_new) as room:
        with room.store.transaction():
            _begin(room, name, course, choices.seed)
            if choices.groups:
                room.store.set("groups", choices.groups)
            if is_worksheet(listed.table.header):
                room.store.set("worksheet", encode(listed.table))
            taken = take_roster(room, listed, choices.accept_changes)
            _check_moves(room, taken.moved, choices.accept_changes)
        joining = groups.joining_finished_work(room, [*taken.new, *taken.moved])
        enrol(room, workers, taken.new)
        moves = groups.move(room, workers, taken.moved, choices.reason)
        write_sheets(room, workers, pdfs=choices.pdfs, rewrite=choices.rewrite)
        remarks = [*listed.remarks, *taken.remarks, *moves, *_absent(room, taken.listed), *outdated_sheets(room)]
        remarks += [f"{s.id} gets the mark of {first_entrant(s).id}, which has handed in already." for s in joining]
        if room.edited_setup != room.setup:
            remarks.append(f"The assignment's file has changed. To take that up: grader grade --class {folder}")
        elif moves or any(first_entrant(student).id in room.inbox.owned for student in taken.new):
            remarks.append(f"To bring marks and reports up to date: grader grade --class {folder}")
        return Issued(len(taken.new), len(room.roster.students), len(room.roster.groups), remarks)


def _begin(room: Classroom, name: str, course: Path | None, seed: str | None) -> None:
    store = room.store
    secret = secrets.token_hex(32) if seed is None else derive(seed, "secret")
    if store.students():
        if Path(name).stem.casefold() != room.setup.name:
            remedy = "Give another assignment another --out."
            raise GraderError(f"{room.folder} is the class for “{room.setup.name}”. {remedy}")
        if seed is not None and secret != store.setting("secret"):
            raise GraderError(f"{room.folder} was issued with another seed. Leave out --seed to add students to it.")
    else:
        assignment = Course(course).named_by_instructor(name)
        secret = secret if seed is not None else store.setting("secret") or secret
        store.clear_settings()
        store.set("secret", secret)
        store.set("assignment", assignment.name)
        store.set("spec", encode(assignment.spec))
        store.set("parts", encode(list(assignment.points)))
        if course:
            room.remember("course", course)
    if name.endswith(".toml") and Path(name).is_file():
        room.remember("assignment_file", Path(name))


def take_roster(room: Classroom, roster_file: RosterFile, accept_changes: bool) -> Taken:
    """Saves what has changed in names and addresses. New students and moves are left to the caller."""
    store = room.store
    matched = match(roster_file.students, room.roster.people, accept_changes=accept_changes)
    for student in matched.updated:
        store.update_student(student)
    for id, change in matched.changes:
        store.log(id, change)
    if maxima := canvas_maxima(roster_file.table):
        store.set("canvas_maxima", encode(maxima))
    remarks, known = [f"{id}: {change}." for id, change in matched.changes], room.roster.students
    if clashes := [student.id for student in matched.new if student.id in room.roster.entrants]:
        raise GraderError(f"The roster's {quote(clashes[0])} is the name of a group or a re-sit here. Give another id.")
    taken = {folder.casefold() for student in known for folder in (student.folder, student.folder + RESIT)}
    new = [replace(student, folder=safe_name(student.id, taken)) for student in matched.new]
    column = store.setting("groups")
    if (cells := roster_file.groups(column) if column else {}) is None and new:
        remarks.append(f"The roster has no column {quote(column)}, so the new students are in no group.")
    placed = groups.grouped(room, [*known, *new], {matched.ids[id]: cell for id, cell in (cells or {}).items()})
    moved = [after for before, after in zip(known, placed, strict=False) if after != before]
    return Taken(placed[len(known) :], moved, set(matched.ids.values()), remarks)


def _check_moves(room: Classroom, moved: list[Student], accept_changes: bool) -> None:
    groups.check_moves(room, moved)
    if moved and not accept_changes:
        before = room.roster.people.by_id
        lines = [f"{student.id} would move {groups.described(before[student.id], student)}." for student in moved[:20]]
        remedy = (
            "That gives them another sheet. Nothing was changed. If it is right, issue again with --accept-changes."
        )
        raise GraderError("\n".join([*lines, remedy]))


def enrol(room: Classroom, workers: Workers, new: list[Student]) -> None:
    """The store first, and then the files: a sheet never exists without the data to mark it by."""
    store = room.store
    for batch in drawing.draw(room, workers, [(student, drawing.first_sitting(student)) for student in new]):
        with store.transaction():
            # Another grader may be issuing too.
            fresh = [(student, drawn) for student, drawn in batch if not store.has_student(student.id)]
            for student, _ in fresh:
                store.enrol(student)
                group = f", that of {first_entrant(student).id}" if student.group else ""
                store.log(student.id, f"was issued variant {student.variant}{group}")
        for student, drawn in () if room.is_scratch else fresh:
            for name, content in drawn.files.items():
                write(room.folder / "sheets" / student.folder / name, content)


def _absent(room: Classroom, listed: set[str]) -> list[str]:
    """Where the roster and the class disagree on who takes part."""
    roster, remarks = room.roster, []
    if gone := [s.id for s in roster.staying if s.id not in listed]:
        command = f'grader withdraw {room.folder} STUDENT --reason "..."'
        remarks.append(
            f"No longer on the roster, but still in the class: {some_of(gone)}. If they have left: {command}"
        )
    if back := [s.id for s in roster.students if s.id in listed and roster.is_withdrawn(s)]:
        command = f"grader withdraw {room.folder} STUDENT --take-back"
        remarks.append(f"On the roster, but withdrawn: {some_of(back)}. If they are back: {command}")
    return remarks
