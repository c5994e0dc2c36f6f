"""What the commands that correct a class do, and what they say."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from grader.classes.classroom import Classroom
from grader.classes.results.publish import follow_up, is_outdated, publish
from grader.classes.results.standings import Standings
from grader.classes.service import extensions, overrides, resits, rulings
from grader.classes.service.rulings import Grounds
from grader.classes.store.database import user
from grader.classes.store.facts import Student
from grader.cli.app import count, progress, say, warn
from grader.errors import BadFile, GraderError
from grader.files import read_bytes
from grader.marking.result import points
from grader.workers.pool import Workers
from grader.workers.walk import MAX_KEPT

_SHOWN = 20  # students


def _follow(room: Classroom, students: Sequence[Student], remark: str = "") -> None:
    """Bring the reports and the gradebook up to date, and say where the students stand."""
    lines = [remark]
    with progress() as show, Workers(show) as workers:
        found = follow_up(room, workers)
        for standing in map(Standings(room).standing, (room.roster.people.by_id[s.id] for s in students[:_SHOWN])):
            score = (
                "no score" if standing.score is None else f"{points(standing.score)} of {points(standing.max_score)}"
            )
            lines += [f"{standing.student.id} now has {score} ({standing.state}).", *standing.doubts]
        if not students or students[_SHOWN:]:
            lines.append(f"Marks changed for {count(len(found.changes), 'student')}.")
        say("\n".join(filter(None, lines)))
        if is_outdated(room):
            warn(f"The course or the assignment has changed. To take that up: grader grade --class {room.folder}")
        publish(room, workers, found)


def override(folder: Path, course: Path | None, name: str, part: str, score: str, reason: str) -> None:
    with Classroom(folder, course) as room:
        entrant = room.find_entrant(name)
        given = None if score.casefold() == "none" else score
        _follow(room, room.roster.members(entrant), overrides.override(room, entrant, part, given, reason, user()))


def received(folder: Path, course: Path | None, name: str, time: str, file: str | None) -> None:
    with Classroom(folder, course) as room:
        entrant = room.find_entrant(name)
        _follow(room, room.roster.members(entrant), overrides.received(room, entrant, time, file))


def extend(folder: Path, course: Path | None, name: str, until: str, table: Path | None, grounds: Grounds) -> None:
    if (name or until) if table else not (name and until):
        raise GraderError("Give a student and a time, or else a table with --from.")
    with Classroom(folder, course) as room:
        try:
            if table:
                wanted = extensions.from_table(room, read_bytes(table, MAX_KEPT), grounds)
            else:
                wanted = [extensions.extension(room, room.find_entrant(name), until, grounds)]
        except BadFile as error:
            raise GraderError(f"{table}: {error}") from None
        students = [student for each in wanted for student in room.roster.members(each.entrant)]
        _follow(room, students, "\n".join(extensions.grant(room, wanted)))


def credit(folder: Path, course: Path | None, part: str, grounds: Grounds) -> None:
    with Classroom(folder, course) as room:
        _follow(room, [], rulings.credit(room, part, grounds))


def set_status(
    folder: Path, course: Path | None, names: list[str], status: Literal["excused", "withdrawn"], grounds: Grounds
) -> None:
    with Classroom(folder, course) as room:
        students = room.find(*names)
        _follow(room, students, rulings.set_status(room, students, status, grounds))


def adjust(folder: Path, course: Path | None, name: str, amount: str, grounds: Grounds) -> None:
    with Classroom(folder, course) as room:
        students = room.find(name)
        _follow(room, students, rulings.adjust(room, students, amount, grounds))


def resit(folder: Path, course: Path | None, names: list[str], asked: resits.Asked, grounds: Grounds) -> None:
    with Classroom(folder, course) as room:
        students = room.find(*names)
        with progress() as show, Workers(show) as workers:
            done = resits.resit(room, workers, students, asked, grounds)
        _follow(room, students, done)
