"""All that has happened to one student's marks."""

from pathlib import Path

from grader.classes.classroom import Classroom
from grader.classes.service.acting import Actor, Role, needs
from grader.classes.store.facts import EVERYONE, Event


def _ids(room: Classroom, name: str) -> set[str]:
    roster = room.roster
    students = roster.members(roster.entrants[name]) if name in roster.entrants else roster.find(name)
    return {student.id for student in students} | {each.id for student in students for each in roster.drawn(student)}


@needs(Role.INSTRUCTOR)
def history(room: Classroom, actor: Actor, name: str) -> list[Event]:
    """An event says whose it is only where the name stands for several."""
    events = room.store.history(EVERYONE, *(ids := _ids(room, name)))
    return events if len(ids) > 1 else [event._replace(student="") for event in events]


@needs(Role.INSTRUCTOR)
def files_handed_in(room: Classroom, actor: Actor, name: str) -> list[tuple[str, bytes]]:
    """Each that is or may be theirs, by its name, with those that were taken back."""
    ids, files = _ids(room, name), {}
    for arrival, _, owner, claimants, *_ in map(room.inbox.ownership.place, room.store.arrivals(taken_back_too=True)):
        if any(entrant and entrant.id in ids for entrant in (owner, *claimants)):
            files[Path(arrival.file).name, arrival.digest] = room.store.content(arrival.digest)
    return [(name, content) for (name, _), content in files.items()]
