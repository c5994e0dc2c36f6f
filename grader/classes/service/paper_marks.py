"""Taking a paper exam's marks from a table."""

from grader.classes.classroom import Classroom
from grader.classes.decisions.marks_table import MarksTable, points_in
from grader.classes.results.standings import Standings
from grader.classes.roster.entrant import Entrant
from grader.classes.service.acting import Actor, Done, Role, needs
from grader.classes.service.overrides import override
from grader.errors import BadFile, GraderError, some_of
from grader.part_id import PartId

REASON = "Marked on paper."


@needs(Role.INSTRUCTOR)
def marks_from_table(room: Classroom, actor: Actor, data: bytes, reason: str = "") -> Done:
    """Each mark is an override. Raises BadFile, with every faulty row, and then none is saved."""
    table, faults = MarksTable(data, room.roster, room.assignment, room.setup.parts), []
    given: dict[Entrant, dict[PartId, str]] = {}
    with room.store.transaction():
        for number in table:
            try:
                entrant, marks = table.row(number)
                if given.setdefault(entrant, marks) != marks:
                    raise GraderError(f"An earlier row gives {entrant.id} other marks. Leave one.")
                faults += [f"Row {number}, {fault}" for fault in _give(room, actor, entrant, marks, reason or REASON)]
            except GraderError as error:
                faults.append(f"Row {number}: {error}")
        if faults or not given:
            more = [f"There are {len(faults) - 20} more faults."] if faults[20:] else []
            raise BadFile("\n".join([*(faults[:20] or ["No row has a mark."]), *more, "Nothing was changed."]))
    parts = [part for marks in given.values() for part in marks]
    count = sum(part not in room.roster.credits for part in parts)
    said = [f"Marks taken: {count:,}, for {len(given):,} of the students."]
    said += [f"Everyone keeps full marks for {part}." for part in room.roster.credits if part in parts]
    return Done(" ".join([*said, *_still_lacking(room)]))


def _give(room: Classroom, actor: Actor, entrant: Entrant, marks: dict[PartId, str], reason: str) -> list[str]:
    """Returns the faults."""
    faults = []
    for part, cell in marks.items():
        if part in room.roster.credits:
            continue  # everyone has full marks for it
        try:
            score = points_in(cell, room.assignment.points[part])
            override(room, actor, room.roster.name(entrant), part, score, reason)
        except GraderError as error:
            faults.append(f"{part}: {error}")
    return faults


def _still_lacking(room: Classroom) -> list[str]:
    outcomes = list(Standings(room))
    lacking = {
        "No marks for {}.": [each.student.id for each in outcomes if each.state == "missing"],
        "Still pending: {}. An empty cell is no mark, so give 0 where that is meant.": [
            each.student.id for each in outcomes if each.state == "pending"
        ],
    }
    return [words.format(some_of(ids)) for words, ids in lacking.items() if ids]
