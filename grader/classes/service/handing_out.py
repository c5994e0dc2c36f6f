"""Issuing a class to a roster, and moving students between groups."""

import secrets
import time
from pathlib import Path
from typing import NamedTuple

from grader.classes.classroom import Classroom
from grader.classes.decisions.typed import checked_reason
from grader.classes.issuing import groups
from grader.classes.issuing.drawing import derive
from grader.classes.issuing.enrolling import enrol, take_roster
from grader.classes.issuing.issued_sheets import outdated_sheets, write_sheets
from grader.classes.roster.entrant import group_id
from grader.classes.roster.matching import check_nothing_is_shared
from grader.classes.roster.roster_file import NO_ROSTER, RosterFile, read_roster
from grader.classes.roster.worksheet_file import is_worksheet
from grader.classes.service.acting import Actor, Done, Role, check_seen, needs
from grader.classes.store.facts import Student
from grader.classes.store.store import FILE
from grader.classes.tables import heading
from grader.courses.assignment import Assignment
from grader.courses.course import Course
from grader.courses.terms import SITE_ONLY, refuse_if_set
from grader.errors import GraderError, quote, some_of, suggest
from grader.records import encode
from grader.rendering.pdf import require_typst
from grader.workers.pool import Workers


class IssueChoices(NamedTuple):
    seed: str | None = None
    pdfs: bool = False
    rewrite: bool = False  # the sheets whose wording is out of date
    accept_changes: bool = False  # of identity, where they are doubtful, and of group
    groups: str = ""  # the roster's column
    reason: str = ""  # for changes of group
    sections: str = ""  # the roster's column


class Issued(NamedTuple):
    new: int
    total: int
    groups: int
    remarks: list[str]


def open_to_issue(
    name: str, roster: Path | None, folder: Path, course: Path | None, workers: Workers, choices: IssueChoices
) -> tuple[Classroom, RosterFile]:
    """Makes the class if there is none, but only once all that it takes has been checked."""
    if roster is None and (choices.groups or choices.sections):
        raise GraderError("--groups and --sections name columns of a roster. Give that with --roster.")
    listed = read_roster(roster) if roster else NO_ROSTER
    if choices.pdfs:
        require_typst()
    for column in filter(None, [choices.groups, choices.sections]):
        if listed.table.column(heading(column)) is None:
            raise GraderError(f"{roster} has no column {quote(column)}. {suggest(column, listed.table.header)}")
    if choices.groups:
        listed.groups(choices.groups)  # raises if someone is in several
    is_new = not (folder / FILE).exists() or not (folder / FILE).stat().st_size
    if is_new:
        if (folder / "sheets").exists():
            raise GraderError(f"{folder} has sheets, but its {FILE} is missing or empty. Restore that from a backup.")
        _check_choices(Course(course).named_by_instructor(name), choices)
        check_nothing_is_shared(listed.students, {student.id for student in listed.students})
    return Classroom(folder, course, workers, create=is_new), listed


@needs(Role.INSTRUCTOR)
def issue(room: Classroom, actor: Actor, name: str, listed: RosterFile, choices: IssueChoices) -> Issued:
    with room.store.transaction():
        _begin(room, name, choices.seed)
        _check_choices(room.assignment, choices)
        if choices.groups:
            room.store.set("groups", choices.groups)
        if choices.sections:
            room.store.set("sections", choices.sections)
        if is_worksheet(listed.table.header):
            room.store.set("worksheet", encode(listed.table))
        taken = take_roster(room, listed, choices.accept_changes)
        _check_moves(room, taken.moved, choices.accept_changes)
    joining = groups.joining_finished_work(room, [*taken.new, *taken.moved])
    enrol(room, taken.new)
    moves = groups.move(room, taken.moved, choices.reason)
    write_sheets(room, pdfs=choices.pdfs, rewrite=choices.rewrite)
    absent = _absent(room, taken.listed) if listed.students else []
    remarks = [*listed.remarks, *taken.remarks, *moves, *absent, *outdated_sheets(room)]
    remarks += [f"{s.id} gets the mark of {group_id(s.group)}, which has handed in already." for s in joining]
    if taken.new and (due := room.assignment.terms.due) and due.timestamp() < time.time():
        remarks.append(f"This was due on {due:%Y-%m-%d}, which has passed. Check `due`, or give extensions.")
    inbox = room.inbox
    if room.edited_setup() != room.setup:
        remarks.append(f"The assignment's file has changed. To take that up: grader grade --class {room.folder}")
    return Issued(len(taken.new), len(inbox.roster.students), len(inbox.roster.groups), remarks)


def _check_choices(assignment: Assignment, choices: IssueChoices) -> None:
    if choices.pdfs:
        refuse_if_set(assignment.spec, SITE_ONLY, "Paper", "Leave out --pdf, and serve the class.")
    if choices.groups:
        _refuse_groups_in_mastery(assignment)


def _refuse_groups_in_mastery(assignment: Assignment) -> None:
    refuse_if_set(assignment.spec, ("sittings",), "A group", "Each student starts their own, so they must work alone.")


def _begin(room: Classroom, name: str, seed: str | None) -> None:
    store, course = room.store, room.named_course
    secret = secrets.token_hex(32) if seed is None else derive(seed, "secret")
    if store.students() or store.setting("lms_key"):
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
            store.set("course", str(course.resolve()))
    if name.endswith(".toml") and Path(name).is_file():
        store.set("assignment_file", str(Path(name).resolve()))


def _check_moves(room: Classroom, moved: list[Student], accept_changes: bool) -> None:
    groups.check_moves(room, moved)
    if moved and not accept_changes:
        before = room.roster.by_id
        lines = [f"{student.id} would move {groups.described(before[student.id], student)}." for student in moved[:20]]
        remedy = (
            "That gives them another sheet. Nothing was changed. If it is right, issue again with --accept-changes."
        )
        raise GraderError("\n".join([*lines, remedy]))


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


@needs(Role.INSTRUCTOR)
def regroup(room: Classroom, actor: Actor, name: str, group: str, reason: str) -> Done:
    """A move that no roster asks for. With an empty `group` they work alone."""
    students, reason = room.roster.find(name), checked_reason(reason, is_needed=True)
    _refuse_groups_in_mastery(room.assignment)
    placed = groups.grouped(room, students, {student.id: group for student in students})
    if not (moved := [student for student in placed if student not in students]):
        return Done("That changes nobody's group.", students)
    for student in moved:
        check_seen(actor, room.store.ruling(student.id, "moved", ""))
    groups.check_moves(room, moved)
    done = groups.move(room, moved, reason)
    write_sheets(room)
    return Done(" ".join([*done, "Change the roster to match."]), students)
