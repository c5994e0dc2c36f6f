"""Due dates of a student's own, given one at a time or from a table."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from grader.classes.classroom import Classroom
from grader.classes.decisions.due_dates import accommodations
from grader.classes.roster.roster import group_id
from grader.classes.service.rulings import Grounds, rule
from grader.classes.store.facts import Ruling, Student
from grader.classes.tables import EMAIL, ID, LOGIN, NAME, Table, heading, is_aside, read_tables
from grader.classes.times import read_times, typed_time
from grader.errors import BadFile, GraderError

_WHO = (*ID, *EMAIL, *LOGIN, *NAME)
_UNTIL = (
    "until",
    "newduedate",
    "newdeadline",
    "extension",
    "extendedto",
    "extendeduntil",
    "due",
    "duedate",
    "deadline",
    "date",
)
_DAYS = ("days", "extradays")
_SPAN = re.compile(r"(?i)(?=\+|.*d)\+?\s*(\d{1,3}(?:[.,]\d)?)\s*(?:d|days?)?")


class Extension(NamedTuple):
    entrant: Student
    until: str  # empty to take it back
    grounds: Grounds


def extension(room: Classroom, entrant: Student, until: str, grounds: Grounds) -> Extension:
    """Checks it, and saves nothing."""
    is_resit = room.roster.is_resit(entrant)
    terms = room.inbox.of(entrant).terms if is_resit else room.edited_setup.assignment.terms
    days = _SPAN.fullmatch(until.strip())
    value = "" if days else typed_time(until)
    if (days or value) and not terms.due:
        remedy = "Set one with `grader resit --due`." if is_resit else "Add `due` to its file, and regrade."
        raise GraderError(f"This {'re-sit' if is_resit else 'assignment'} has no due date to extend. {remedy}")
    if days:
        value = terms.later_by(Fraction(days[1].replace(",", ".")))
    if value and terms.due and terms.seconds(value) <= terms.instant(terms.due):
        due = terms.due.strftime("%Y-%m-%d %H:%M")
        raise GraderError(f"{value.replace('T', ' ')} is no extension: it is not later than the due date, {due}.")
    return Extension(entrant, value, grounds.checked(is_needed=False))


def grant(room: Classroom, extensions: Sequence[Extension]) -> list[str]:
    """Returns what each now has."""
    with room.store.transaction():
        for entrant, until, grounds in extensions:
            event = f"has an extension until {until}" if until else "has no extension"
            rule(room, Ruling(entrant.id, "extension", "", until, grounds.reason, grounds.who), event)
    return [_granted(room, entrant, until) for entrant, until, _ in extensions]


def _granted(room: Classroom, entrant: Student, asked: str) -> str:
    handed = room.inbox.of(entrant)
    if not handed.extension:
        return f"{entrant.id} has no extension."
    until = f"{handed.terms.local(handed.extension):%Y-%m-%d %H:%M}"
    if handed.extension == asked:
        return f"{entrant.id} has until {until}."
    if handed.extension in accommodations(entrant, room.roster, handed.terms):
        return f"An accommodation in the term's file gives {entrant.id} until {until}, and that counts."
    remedy = "To shorten it, change it in Moodle and grade a fresh worksheet."
    return f"Moodle's worksheet gives {entrant.id} until {until}, and that counts. {remedy}"


def from_table(room: Classroom, data: bytes, grounds: Grounds) -> list[Extension]:
    """Raises BadFile, with every faulty row."""

    def is_header(row: list[str]) -> bool:
        names = set(map(heading, row))
        return not (names.isdisjoint((*_WHO, "group")) or names.isdisjoint((*_UNTIL, *_DAYS)))

    if len(tables := read_tables(data, is_header)) != 1:
        several = "Several sheets have extensions. Leave one."
        raise BadFile(several if tables else "No row names the columns. Start with a line like: student,until,reason")
    table = tables[0]._replace(rows=[(number, row) for number, row in tables[0].rows if not is_aside(row)])
    found, faults = dict[str, Extension](), []
    cells = _cells(room, table)
    for number, row in table.rows:
        try:
            if any(row[len(table.header) :]):
                raise GraderError("It has more cells than the header. Put text that has a comma in double quotes.")
            if not cells[number]:
                raise GraderError("It has neither a date nor days. Give one, or `none`, or remove the row.")
            own = grounds._replace(reason=table.cell(row, "reason", "note", "notes", "comment") or grounds.reason)
            new = extension(room, _entrant(room, table, row), cells[number], own)
            if (old := found.setdefault(new.entrant.id, new)).until != new.until:
                raise GraderError(f"An earlier row gives {old.entrant.id} another date. Leave one.")
        except GraderError as error:
            faults.append(f"Row {number}: {error}")
    if faults or not found:
        raise BadFile("\n".join([*(faults[:20] or ["There are no rows below the header."]), "Nothing was changed."]))
    return list(found.values())


def _entrant(room: Classroom, table: Table, row: list[str]) -> Student:
    roster, cell = room.roster, table.cell(row, "group") if room.roster.groups else ""
    named = {student.id for column in _WHO if (student := roster.people.find(table.cell(row, column)))}
    if len(named) > 1:
        raise GraderError(f"It names both {' and '.join(sorted(named))}.")
    entrant = room.find_entrant(table.cell(row, *_WHO) or (cell and group_id(cell)))
    if cell and entrant.id in roster.groups and entrant.id.casefold() != group_id(cell).casefold():
        raise GraderError(f"It names {group_id(cell)}, but the student is in {entrant.id}.")
    return entrant


def _cells(room: Classroom, table: Table) -> dict[int, str]:
    """By row, what could be typed on the command line. Dates are read together, since one may show another's order."""
    cells = {}
    for number, row in table.rows:
        if table.cell(row, *_UNTIL) and table.cell(row, *_DAYS):
            raise BadFile(f"Row {number} has both a date and days. Leave one.")
        days = table.cell(row, *_DAYS)
        cells[number] = f"+{days}" if days[:1].isdigit() else days or table.cell(row, *_UNTIL)
    dates = {n: cell for n, cell in cells.items() if cell.casefold() != "none" and not _SPAN.fullmatch(cell)}
    for number, time in read_times(dates, room.assignment.spec.day_first, room.assignment.terms.zone).items():
        has_hour = re.search(r"(?i):|\d\s*(h|[ap]\.?m)\b", cells[number])
        cells[number] = time[: len("2027-01-15")] if "T00:00:00" in time and not has_hour else time
    return cells
