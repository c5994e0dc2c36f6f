"""Saying when work was handed in, where the download does not."""

from pathlib import PurePosixPath

from grader.classes.classroom import Classroom
from grader.classes.service.acting import Actor, Done, Role, needs, rule
from grader.classes.service.collections import collection_numbered
from grader.classes.store.facts import AS_LISTED, EVERYONE, ON_TIME, Ruling
from grader.classes.submissions.attempts import Attempt
from grader.classes.submissions.contenders import HandedIn
from grader.classes.times import typed_time
from grader.errors import GraderError
from grader.marking.result import points


def _when(text: str) -> str:
    word = "-".join(text.casefold().split())
    return word if word in (ON_TIME, AS_LISTED) else typed_time(text)


def _in_words(when: str) -> str:
    return {ON_TIME: "on time", AS_LISTED: "when Moodle's worksheet says"}.get(when, f"at {when}")


@needs(Role.INSTRUCTOR)
def received(room: Classroom, actor: Actor, name: str, when: str, file: str | None = None) -> Done:
    """`when` is a time, or `on-time`, or `none`."""
    entrant, value = room.roster.find_entrant(name), _when(when)
    handed, members = room.inbox.of(entrant), room.roster.members(entrant)
    attempts = {attempt.digest: attempt for attempt in (*handed.refused, *handed.attempts)}
    ruled = {ruling.subject: ruling.value for ruling in room.roster.rulings(entrant.id, "received")}
    if file:
        options = [
            a for a in attempts.values() if file in (a.file, PurePosixPath(a.file).name, a.stored_name, a.digest)
        ]
    elif not value or value in ruled.values():
        options = [a for digest, a in attempts.items() if digest in ruled and value in ("", ruled[digest])]
        if not options and not value:
            return Done(f"No time had been given for {entrant.id}.", members)
    else:
        options = [*handed.held, *(handed.rivals or handed.contenders or handed.refused[-1:])]
        untimed = [attempt for attempt in options if not attempt.handed_in]
        options = [attempt for attempt in untimed if not handed.is_known_to_be_on_time(attempt)] or untimed or options
    attempt = _only(options, list(attempts.values()), handed)
    event = f"{attempt.file} was handed in {_in_words(value)}"
    event = event if value else f"the time given for {attempt.file} was taken back"
    rule(room, actor, Ruling(entrant.id, "received", attempt.digest, value), event)
    is_a_time, said = value not in ("", ON_TIME, AS_LISTED), f"{entrant.id}: {event}"
    if is_a_time and (lost := handed.penalty_at(value)):
        return Done(f"{said}, which costs {points(lost * 100)}% for lateness.", members)
    if is_a_time and attempt.late and handed.terms.penalty and not (handed.extension or entrant.is_resit):
        return Done(f"{said}. That is on time, though the download says that it was late: check the date.", members)
    return Done(f"{said}.", members)


def _only(options: list[Attempt], all_of: list[Attempt], handed: HandedIn) -> Attempt:
    entrant = handed.entrant
    if not all_of:
        raise GraderError(f"{entrant.id} has handed in nothing.")
    if len(options) != 1:
        files = ", ".join(each.stored_name for each in options or all_of)
        raise GraderError(f"Say with --file which of {entrant.id}'s files is meant: {files}")
    return options[0]


@needs(Role.INSTRUCTOR)
def received_together(room: Classroom, actor: Actor, number: int, when: str) -> Done:
    """For each file of a collection whose time is unknown or in doubt."""
    id, value = collection_numbered(room, number).id, _when(when)
    event = f"the files of collection {id} whose time is not known were handed in {_in_words(value)}"
    event = event if value else f"the time given for collection {id} was taken back"
    rule(room, actor, Ruling(EVERYONE, "collected", str(id), value), event)
    exception = " Any that the LMS calls late still need a time." if value == ON_TIME else ""
    return Done(f"{event[0].upper()}{event[1:]}.{exception}")
