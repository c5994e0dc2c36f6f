"""A new sitting on fresh numbers, which a student starts for themselves under `sittings`."""

import time

from grader.classes.classroom import Classroom
from grader.classes.issuing import drawing
from grader.classes.results.gate import Gate
from grader.classes.service.acting import Actor, Role, needs
from grader.classes.service.answering import own_sitting, take_in_draft
from grader.classes.store.facts import Student
from grader.errors import Shut


def why_no_new_sitting(room: Classroom, student: Student) -> str:
    """Empty if they can start one now."""
    sittings = room.roster.sittings(student)
    first = room.inbox.of(sittings[0]).window
    if sittings[-1].is_resit or not first.terms.is_mastery:
        return "Only your instructor can give you another sitting."
    if len(sittings) >= first.terms.sittings:
        return f"You have used all {first.terms.sittings} sittings."
    if first.first_closes and time.time() > first.first_closes.timestamp():
        return "This has closed, so no new sitting can be started."
    if Gate(room).is_too_late_to_start(student, sittings[0]):
        return "All the solutions are out, so no new sitting can be started."
    if not room.stage_of(sittings[-1]).is_finished:
        return "Hand this sitting in before you start another."
    return ""


@needs(Role.STUDENT)
def new_sitting(room: Classroom, actor: Actor, after: str) -> None:
    """`after` is the variant of their last sitting, so that pressing the button twice starts only one."""
    student, finished = own_sitting(room, actor, after)
    if finished != room.roster.sittings(student)[-1]:
        return
    if why := why_no_new_sitting(room, student):
        raise Shut(why)
    take_in_draft(room, finished)
    number = len(student.later) + 2
    purpose = drawing.later_sitting(student, number)
    drawing.ensure(room, [(student, purpose)])
    with room.store.transaction():
        if room.roster.by_id[student.id] == student:  # another tab may have got there first
            room.store.add_own_sitting(student, drawing.label(room, purpose))
            room.store.log(student.id, f"started sitting {number}")
