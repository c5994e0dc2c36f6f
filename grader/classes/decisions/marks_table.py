"""A paper exam's marks: a table with a row for each student and a column for each part."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from grader.classes.roster.entrant import Entrant
from grader.classes.roster.named_in import WHO, name_in
from grader.classes.roster.roster import Roster
from grader.classes.tables import heading, is_aside, read_tables, to_csv
from grader.courses.assignment import Assignment
from grader.errors import BadFile, GraderError, quote, suggest
from grader.marking.result import points
from grader.part_id import PartId

_PASSED_OVER = (
    "", "total", "sum", "score", "percent", "section", "group", "variant", "firstname", "lastname", "note", "notes",
    "remark", "remarks", "comment", "comments",
)  # fmt: skip
_SUMMARIES = ("total", "sum", "mean", "average", "median", "max", "maximum", "outof", "pointspossible")  # of rows
_OUT_OF = re.compile(r"(?i)\s*[(\[/]\s*(?:out of|max\.?|/)?\s*[\d.,]+\s*(?:points?|pts?|marks?)?\s*[)\]]?$")


def blank_table(roster: Roster, assignment: Assignment) -> str:
    header = ["student", "name", *(f"{part} ({points(worth)})" for part, worth in assignment.points.items())]
    names = [(roster.name(roster.sittings(each)[-1]) if each.later else each.id, each.name) for each in roster.staying]
    return to_csv([header, *([*row, *[""] * len(assignment.points)] for row in names)], for_excel=True)


class MarksTable:
    def __init__(self, data: bytes, roster: Roster, assignment: Assignment, issued: Sequence[str]) -> None:
        """`issued` are the parts as the sheets first had them. Raises BadFile."""
        self._roster, self._headings = roster, _headings_of(assignment)
        if len(tables := read_tables(data, self._is_header)) > 1:
            raise BadFile("Several sheets have marks. Leave one.")
        if not tables:
            first = next(iter(assignment.points))
            raise BadFile(f"No row names the columns. Start with a line like: student,{first}")
        self._table = tables[0]
        self._rows = {number: row for number, row in self._table.rows if not (is_aside(row) or self._is_a_summary(row))}
        self._columns = {at: part for at, cell in enumerate(self._table.header) if (part := self._part(cell))}
        for at, cell in enumerate(self._table.header):
            is_filled = any(row[at] for row in self._rows.values())
            if at not in self._columns and is_filled and (not cell or heading(cell) not in (*WHO, *_PASSED_OVER)):
                named = f"The column {quote(cell)} names" if cell else f"Column {at + 1} has no heading, and so names"
                raise BadFile(f"{named} no part. {suggest(cell, assignment.points)} Rename it or remove it.")
        numbered = [
            self._table.header[at] for at in self._columns if re.match(r"(?i)\W*q?\W*\d", self._table.header[at])
        ]
        if numbered and list(assignment.points) != list(issued):
            raise BadFile(
                f"The assignment's parts have changed since it was issued, so {quote(numbered[0])} may be another "
                "part than on the sheets. Head each column with its part's name, as the blank table does."
            )
        for part, count in Counter(self._columns.values()).items():
            if count > 1:
                raise BadFile(f"{part} has {count} columns. Leave one.")

    def _part(self, cell: str) -> PartId | None:
        return self._headings.get(heading(_OUT_OF.sub("", cell[:200])))

    def _is_a_summary(self, row: list[str]) -> bool:
        name = self._table.cell(row, *WHO)
        return heading(name) in _SUMMARIES and not self._roster.people.find(name)

    def _is_header(self, row: list[str]) -> bool:
        return len(row) > 1 and any(heading(cell) in WHO for cell in row)

    def __iter__(self) -> Iterator[int]:
        """The numbers of the rows that have any mark."""
        return (number for number, row in self._rows.items() if any(row[at] for at in self._columns))

    def row(self, number: int) -> tuple[Entrant, dict[PartId, str]]:
        """Whose it is, and each mark as it was typed. Raises GraderError."""
        table, row = self._table, self._rows[number]
        if any(row[len(table.header) :]):
            raise GraderError("It has more cells than the header. Write 1.5 with a point, or put 1,5 in double quotes.")
        if not (name := name_in(table, row, self._roster)):
            raise GraderError("It has marks, and names no student.")
        return self._roster.find_entrant(name), {part: row[at] for at, part in self._columns.items() if row[at]}


def points_in(cell: str, worth: Fraction) -> str:
    """Markers write 2/3 for two points out of three. Raises GraderError."""
    if not (match := re.fullmatch(r"([\d.,]+) ?(?:/|(?:out )?of) ?([\d.,]+)", cell[:40])):
        return cell
    if re.fullmatch(r"\d+/\d+", cell) and int(match[1]) > int(match[2]) != worth:
        return cell  # a fraction, like 5/2
    if match[2].replace(",", ".") != points(worth):
        raise GraderError(f"{quote(cell)} is not out of {points(worth)}, which this is worth. Give just the points.")
    return match[1]


def _headings_of(assignment: Assignment) -> dict[str, PartId]:
    """A part goes by its name, by the end of that if no other shares it, and by its number on the sheet, like 1(a)."""
    ends = Counter(heading(part.name) for part in assignment.points)
    names = {heading(part.name): part for part in assignment.points if ends[heading(part.name)] == 1}
    names = {name: part for name, part in names.items() if name not in (*WHO, *_PASSED_OVER)}
    if assignment.spec.pick is None:  # or else each sheet numbers them in its own way
        for part, number in assignment.numbers.items():
            names |= {heading(number): part, f"q{heading(number)}": part}
    return names | {heading(part): part for part in assignment.points}
