"""A student's request that a part be looked at again, and the reply."""

from typing import NamedTuple

from grader.classes.roster.entrant import Entrant
from grader.classes.roster.roster import Roster
from grader.classes.store.facts import Student
from grader.part_id import PartId


class Appeal(NamedTuple):
    id: int
    student: Student
    entrant: Entrant
    part: PartId
    message: str
    reply: str = ""
    replied_by: str = ""


def subject_of(entrant: Entrant, part: str) -> str:
    return f"{entrant.variant} {part}"


def appeals_of(student: Student, roster: Roster) -> list[Appeal]:
    """Each is the student's own, though it may be about their group's work."""
    replies, appeals = {ruling.subject: ruling for ruling in roster.rulings(student.id, "reply")}, []
    for ruling in roster.rulings(student.id, "appeal"):
        variant, _, part = ruling.subject.partition(" ")
        if entrant := roster.by_variant.get(variant):
            appeal, reply = Appeal(ruling.id, student, entrant, PartId(part), ruling.value), replies.get(ruling.subject)
            appeals.append(appeal._replace(reply=reply.value, replied_by=reply.who) if reply else appeal)
    return appeals
