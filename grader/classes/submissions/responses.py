"""One table with a row for each student, as a form exports it."""

import json
import re
from collections.abc import Collection, Iterator
from datetime import date
from typing import NamedTuple

from grader.answer_files.submission import CHANGED
from grader.classes.submissions.changed_cells import is_changed
from grader.classes.tables import EMAIL, ID, LOGIN, NAME, Table, heading
from grader.classes.times import are_in_order, looks_like_a_time, read_times
from grader.courses.assignment import Assignment
from grader.errors import BadFile, closest, quote
from grader.part_id import PartId

_TIME = ("timestamp", "completiontime", "submittedat", "submitted", "submissiontime", "completed", "time", "date")
_OTHER_KNOWN = ("starttime", "lastmodifiedtime", "variant", "score", "totalscore", "totalpoints", "quizfeedback", "")
# Beside each question of a quiz, Google and Microsoft put its points and its feedback.
_ABOUT_AN_ANSWER = re.compile(
    r"(?i)^\s*(score|points?|marks?|feedback|comments?)\s*[-–—:]"
    r"|[-–—\[(]\s*(score|points?|marks?|feedback|comments?)\s*[\])]?\s*$"
)


class Response(NamedTuple):
    row: int
    email: str
    names: tuple[str, ...]  # the surest first: a form collects the email address, and a student types the rest
    handed_in: str
    data: bytes  # the row as a JSON answer file


def part_columns(header: list[str], parts: Collection[str]) -> dict[int, str]:
    """The columns whose heading is, or holds, the name of a part. A misspelt name is passed on, to be reported."""
    plain = {heading(part): part for part in parts}
    columns = {}
    for at, cell in enumerate(header):
        dotted = [] if _ABOUT_AN_ANSWER.search(cell[:500]) else re.findall(r"\w+\.\w+", cell[:500].casefold())
        exact = next((name for name in dotted if name in parts), None) or plain.get(heading(cell))
        if name := exact or next((name for name in dotted if closest(name, parts, cutoff=0.75)), None):
            columns[at] = name
    # Beside a column that is just the name, any other that holds it is the form's own.
    bare = {name for at, name in columns.items() if heading(header[at]) == heading(name)}
    return {at: name for at, name in columns.items() if name not in bare or heading(header[at]) == heading(name)}


class Responses:
    def __init__(self, table: Table, assignment: Assignment) -> None:
        """Raises BadFile."""
        self._table, self._assignment = table, assignment
        self._columns = part_columns(table.header, assignment.points)
        # In a Microsoft form, "ID" numbers the responses.
        ids = [name for name in ID if name not in ("id", "userid") or table.column("completiontime") is None]
        self._who = [*EMAIL, *ids, *LOGIN, *NAME]
        if table.column(*self._who) is None:
            raise BadFile("This table does not say whose each row is. Add a column called student or email.")
        for number, row in table.rows:
            if any(row[len(table.header) :]):
                remedy = "Put an answer that has a comma in double quotes."
                raise BadFile(f"Row {number} has more cells than the header. {remedy}")
        known = {*EMAIL, *ID, *LOGIN, *NAME, *_TIME, *_OTHER_KNOWN}
        self._spare = {
            at: cell
            for at, cell in enumerate(table.header)
            if at not in self._columns and heading(cell) not in known and not _ABOUT_AN_ANSWER.search(cell[:500])
        }
        given = set(self._columns.values())
        misspelt = {closest(name, assignment.points, cutoff=0.75) for name in given - assignment.points.keys()}
        self.absent = tuple(str(part) for part in assignment.points if part not in given | misspelt)
        self.remarks = [self._about_absent()] if self.absent else []
        self._times = self._read_times()

    def _about_absent(self) -> str:
        absent, remedy = ", ".join(self.absent), "Put each part's name in its column's heading, and grade again."
        if not self._spare:
            return f"These parts have no column: {absent}. {remedy}"
        spare = ", ".join(map(quote, self._spare.values()))
        return f"These columns name no part: {spare}. These parts have none: {absent}. {remedy}"

    def _read_times(self) -> dict[int, str]:
        """Times that cannot be read matter only if they could change a penalty, or which of two rows is the later."""
        table, terms = self._table, self._assignment.terms
        has_repeats = len({table.cell(row, *self._who).casefold() for _, row in table.rows}) < len(table.rows)
        cells = {number: table.cell(row, *_TIME) for number, row in table.rows}
        timelike = [
            cell for at, cell in self._spare.items() if any(looks_like_a_time(row[at]) for _, row in table.rows)
        ]
        if timelike and any(cells.values()):
            self.remarks.append(f"The column {quote(timelike[0])} holds times too, and was not used.")
        elif timelike:
            message = (
                f"The column {quote(timelike[0])} holds times. If they are those of handing in, call it Timestamp."
            )
            if terms.penalty or has_repeats:
                raise BadFile(f"{message} If not, remove it.")
            self.remarks.append(message)
        try:
            return read_times(cells, self._assignment.spec.day_first, terms.zone)
        except BadFile:
            if terms.due or (has_repeats and not are_in_order(cells)):
                raise
            return {}

    def _answers(self, number: int, row: list[str]) -> Iterator[tuple[str, str]]:
        when = self._times.get(number) or self._assignment.terms.due or date.today()
        year = int(str(when)[:4])
        for at, part in self._columns.items():
            is_in_doubt = is_changed(row[at], year) and not self._is_meant(part, row[at])
            yield part + CHANGED if is_in_doubt else part, row[at]

    def _is_meant(self, name: str, cell: str) -> bool:
        """Whether a cell that looks like a date is one of the part's options."""
        if name not in self._assignment.points:
            return False
        part = PartId(name)
        return cell in self._assignment.exercises[part.exercise].forms[part.name].prompt().choices

    def __iter__(self) -> Iterator[Response]:
        table = self._table
        for number, row in table.rows:
            names = tuple(name for column in self._who if (name := table.cell(row, column)))
            pairs = [("variant", table.cell(row, "variant")), *self._answers(number, row)]
            lines = ", ".join(f"{json.dumps(name)}: {json.dumps(text)}" for name, text in pairs)
            yield Response(number, table.cell(row, *EMAIL), names, self._times.get(number, ""), f"{{{lines}}}".encode())
