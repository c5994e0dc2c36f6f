"""Asking for a part to be looked at again, and replying."""

import time

from grader.classes.classroom import Classroom
from grader.classes.decisions.appeals import Appeal, appeals_of, subject_of
from grader.classes.decisions.typed import MAX_REASON
from grader.classes.results.gate import Gate
from grader.classes.results.standings import Standings
from grader.classes.service.acting import Actor, Role, needs, rule
from grader.classes.service.answering import own_sitting
from grader.classes.service.overrides import Seen, override
from grader.classes.store.facts import Ruling
from grader.errors import Conflict, Forbidden, GraderError
from grader.files import printable


def appeals_are_open(room: Classroom) -> bool:
    until = room.assignment.terms.appeals_until
    return until is None or time.time() <= until.timestamp()


def _checked(text: str, what: str) -> str:
    if not 0 < len(text := printable(text.replace("\r\n", "\n")).strip()) <= MAX_REASON:
        raise GraderError(f"Write {what}, in {MAX_REASON:,} characters at most.")
    return text


@needs(Role.STUDENT)
def appeal(room: Classroom, actor: Actor, variant: str, part: str, message: str) -> None:
    """Once for each part."""
    message = _checked(message, "what should be looked at")
    with room.store.transaction():
        student, entrant = own_sitting(room, actor, variant)
        is_marked = any(mark.id == part for mark in Standings(room).of(entrant).parts)
        if not (is_marked and Gate(room).is_open(student, entrant)):
            raise Forbidden("You can ask about a part once you have your report on it.")
        if not appeals_are_open(room):
            raise Forbidden("The time for asking has passed.")
        if room.store.ruling(student.id, "appeal", subject_of(entrant, part)).value not in ("", message):
            raise Conflict("You have asked about this part already.")
        rule(
            room,
            actor,
            Ruling(student.id, "appeal", subject_of(entrant, part), message),
            f"asked about {part}: {message}",
        )


@needs(Role.MARKER)
def list_appeals(room: Classroom, actor: Actor) -> list[Appeal]:
    """Of the sections that the actor marks, the oldest first."""
    roster = room.roster
    students = (roster.by_id[id] for id in room.store.appellants())
    found = (each for student in students if actor.may_mark([student]) for each in appeals_of(student, roster))
    return sorted((each for each in found if not roster.is_taken_back(each.entrant)), key=lambda each: each.id)


@needs(Role.MARKER)
def reply(room: Classroom, actor: Actor, id: int, text: str, score: str, seen: Seen) -> None:
    """With a `score`, the part gets those points. That is the one override that a marker can make."""
    text = _checked(text, "a reply to the student")
    with room.store.transaction():
        asked = next((each for each in list_appeals(room, actor) if each.id == id), None)
        if asked is None:
            raise Forbidden("There is no such appeal in the sections that you mark.")
        ruling = Ruling(asked.student.id, "reply", subject_of(asked.entrant, asked.part), text)
        rule(room, actor, ruling, f"had a reply about {asked.part}: {text}")
        if score:
            _respect_overrides(room, actor, asked)
            entitled, name = actor._replace(role=Role.INSTRUCTOR), room.roster.name(asked.entrant)
            override(room, entitled, name, asked.part, score, "Changed on appeal.", seen)


def _respect_overrides(room: Classroom, actor: Actor, asked: Appeal) -> None:
    if actor.role is Role.INSTRUCTOR:
        return
    standings = Standings(room)
    decisions = standings.decisions(asked.entrant)
    for part in standings.of(asked.entrant).automatic:
        act = decisions.on("override", asked.entrant.id, part, room.assignment)
        if part.id == asked.part and act.decision and act.who != actor.name:
            raise Forbidden(f"{act.who} has set these points, so only they or an instructor can change them.")
