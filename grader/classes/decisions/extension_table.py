"""A table of extensions, as people save it."""

import re
from collections.abc import Iterator

from grader.classes.roster.entrant import Entrant, group_id
from grader.classes.roster.named_in import WHO, name_in
from grader.classes.roster.roster import Roster
from grader.classes.tables import Table, heading, is_aside, read_tables
from grader.classes.times import read_times
from grader.courses.assignment import Assignment
from grader.errors import BadFile, GraderError

_UNTIL = (
    "until", "newduedate", "newdeadline", "extension", "extendedto", "extendeduntil", "due", "duedate", "deadline",
    "date",
)  # fmt: skip
_DAYS = ("days", "extradays")
SPAN = re.compile(r"(?i)(?=\+|.*d)\+?\s*(\d{1,3}(?:[.,]\d)?)\s*(?:d|days?)?")


class ExtensionTable:
    def __init__(self, data: bytes, roster: Roster, assignment: Assignment) -> None:
        """Raises BadFile."""
        if len(tables := read_tables(data, _is_header)) > 1:
            raise BadFile("Several sheets have extensions. Leave one.")
        if not tables:
            raise BadFile("No row names the columns. Start with a line like: student,until,reason")
        self._table = tables[0]._replace(rows=[(number, row) for number, row in tables[0].rows if not is_aside(row)])
        self._roster, self._rows, self._times = roster, dict(self._table.rows), _times(assignment, self._table)

    def __iter__(self) -> Iterator[int]:
        """The rows' numbers."""
        return iter(self._rows)

    def row(self, number: int) -> tuple[Entrant, str, str]:
        """Whose it is, its time as it could be typed, and its reason. Raises GraderError."""
        table, row = self._table, self._rows[number]
        if any(row[len(table.header) :]):
            raise GraderError("It has more cells than the header. Put text that has a comma in double quotes.")
        if not self._times[number]:
            raise GraderError("It has neither a date nor days. Give one, or `none`, or remove the row.")
        reason = table.cell(row, "reason", "note", "notes", "comment")
        return _entrant(self._roster, table, row), self._times[number], reason


def _is_header(row: list[str]) -> bool:
    names = set(map(heading, row))
    return not (names.isdisjoint((*WHO, "group")) or names.isdisjoint((*_UNTIL, *_DAYS)))


def _entrant(roster: Roster, table: Table, row: list[str]) -> Entrant:
    cell = table.cell(row, "group") if roster.groups else ""
    entrant = roster.find_dated(name_in(table, row, roster) or (cell and group_id(cell)))
    if cell and entrant.is_group and entrant.id.casefold() != group_id(cell).casefold():
        raise GraderError(f"It names {group_id(cell)}, but the student is in {entrant.id}.")
    return entrant


def _times(assignment: Assignment, table: Table) -> dict[int, str]:
    """By row, what could be typed on the command line. Dates are read together, since one may show another's order."""
    cells = {}
    for number, row in table.rows:
        if table.cell(row, *_UNTIL) and table.cell(row, *_DAYS):
            raise BadFile(f"Row {number} has both a date and days. Leave one.")
        days = table.cell(row, *_DAYS)
        cells[number] = f"+{days}" if days[:1].isdigit() else days or table.cell(row, *_UNTIL)
    dates = {n: cell for n, cell in cells.items() if cell.casefold() != "none" and not SPAN.fullmatch(cell)}
    for number, time in read_times(dates, assignment.spec.day_first, assignment.terms.zone).items():
        has_hour = re.search(r"(?i):|\d\s*(h|[ap]\.?m)\b", cells[number])
        cells[number] = time[: len("2027-01-15")] if "T00:00:00" in time and not has_hour else time
    return cells
