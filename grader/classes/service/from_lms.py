"""What an LMS brings to a class: students, and their own due dates."""

import secrets
from collections.abc import Collection, Sequence
from datetime import datetime

from msgspec.structs import replace

from grader.classes.classroom import Classroom
from grader.classes.issuing import groups
from grader.classes.issuing.enrolling import enrol, with_folders
from grader.classes.service.acting import Actor, Role, needs, rule
from grader.classes.store.facts import TEST_STUDENT, Ruling, Student


@needs(Role.INSTRUCTOR)
def lms_key(room: Classroom, actor: Actor) -> str:
    """What an LMS's links know the class by. Next year's has another, whatever its name and its seed."""
    with room.store.transaction():
        if not room.store.setting("lms_key"):
            room.store.set("lms_key", secrets.token_hex(6))
    return room.store.setting("lms_key")


@needs(Role.INSTRUCTOR)
def add_students(room: Classroom, actor: Actor, students: Sequence[Student], tests: Collection[str] = ()) -> None:
    """Each works alone. `tests` are the ids of the LMS's test students."""
    known = room.roster.by_id
    if not (new := [replace(each, group="", later=()) for each in students if each.id not in known]):
        return
    for student in new:
        if student.id in tests:
            ruling = Ruling(student.id, "withdrawn", "", TEST_STUDENT, "This is the LMS's test student.")
            rule(room, actor, ruling, "does not count")
    enrol(room, groups.grouped(room, with_folders(room, new), {}))


@needs(Role.INSTRUCTOR)
def take_lms_due(room: Classroom, actor: Actor, students: Sequence[Student], source: str, due: datetime) -> None:
    """It counts as an extension, so only where it is later than the assignment's. It replaces that source's last."""
    terms = room.assignment.terms
    value = due.astimezone(terms.zone).isoformat() if terms.due and due > terms.due else ""
    event = f"has until {value} in the LMS" if value else "has no later date in the LMS"
    with room.store.transaction():
        for student in students:
            rule(room, actor, Ruling(student.id, "lms_due", source, value), event)
