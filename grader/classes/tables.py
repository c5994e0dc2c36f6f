"""Tables as people save them, and CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from grader.classes.workbooks import Row, filled_rows, is_workbook
from grader.errors import BadFile
from grader.files import TABLE_ENCODINGS, decode
from grader.workers.walk import MAX_KEPT

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
MAX_ROWS = 100_000
MAX_CELLS = 5_000_000
_HEADER_WITHIN = 30
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_TOO_LARGE = (
    f"This table is larger than the limit of {MAX_ROWS:,} rows, {MAX_CELLS:,} cells or {MAX_KEPT // 10**6} MB. "
    "Delete what is not part of it."
)

# The headings of the columns that say who a student is.
ID = ("student", "studentid", "studentnumber", "studentno", "idnumber", "sid", "matriculationnumber", "id", "userid")
LOGIN = ("sisloginid", "username", "login", "netid")
EMAIL = ("email", "emailaddress", "mail", "studentemail", "emailadresse")
NAME = ("name", "fullname", "studentname")


class Table(NamedTuple):
    header: list[str]
    rows: list[tuple[int, list[str]]]  # with the row's number in the file; each as long as the header or longer
    sheet: str = ""

    def column(self, *names: str) -> int | None:
        """The first of these columns that the table has."""
        keys = [heading(cell) for cell in self.header]
        return next((keys.index(name) for name in names if name in keys), None)

    def cell(self, row: list[str], *names: str) -> str:
        """The first filled cell among these columns."""
        return next((row[at] for name in names if (at := self.column(name)) is not None and row[at]), "")


def heading(cell: str) -> str:
    """A column's name without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", cell[:200].casefold())


def is_aside(row: list[str]) -> bool:
    """A comment, or the fence of a table that was pasted from Markdown."""
    return row[0].startswith(("#", "```")) and not any(row[1:])


def read_tables(data: bytes, is_header: Callable[[list[str]], bool]) -> list[Table]:
    """From each sheet that has a row that `is_header`, the table below it."""
    if len(data) > MAX_KEPT:
        raise BadFile(f"This table is larger than the limit of {MAX_KEPT // 10**6} MB.")
    rows = filled_rows(data) if is_workbook(data) else _separated(decode(data, TABLE_ENCODINGS), is_header)
    tables: dict[str, Table] = {}
    count = size = characters = 0
    for sheet, number, row in rows:
        if table := tables.get(sheet):
            row += [""] * (len(table.header) - len(row))
            if row != table.header:
                table.rows.append((number, row))
        elif number <= _HEADER_WITHIN and is_header(row):
            tables[sheet] = Table(row, [], sheet)
        # A small file can ask for a row or a cell to be repeated without end.
        count, size, characters = count + 1, size + len(row), characters + sum(map(len, row))
        if count > MAX_ROWS or size > MAX_CELLS or characters > MAX_KEPT:
            raise BadFile(_TOO_LARGE)
    return list(tables.values())


def _separated(text: str, is_header: Callable[[list[str]], bool]) -> Iterator[Row]:
    """The filled rows, under the separator that gives the widest header."""
    csv.field_size_limit(MAX_KEPT)

    def width(separator: str) -> int:
        top = csv.reader(text[:100_000].split("\n")[:_HEADER_WITHIN], delimiter=separator, skipinitialspace=True)
        return max((len(row) for row in top if is_header([cell.strip() for cell in row])), default=0)

    reader = csv.reader(io.StringIO(text + "\n\0"), delimiter=max(",;\t|", key=width), skipinitialspace=True)
    rows = [[cell.strip() for cell in row] for row in reader]
    if rows.pop() != ["\0"]:
        raise BadFile(
            f"Row {len(rows) + 1} opens a quotation mark that is never closed. Close it, or save the table again."
        )
    return (("", number, row) for number, row in enumerate(rows, 1) if any(row))


def as_text(cell: str) -> str:
    """A cell that no spreadsheet will run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and cell != "-" else cell


def to_csv(rows: Iterable[Sequence[str]], *, for_excel: bool = False) -> str:
    """`for_excel` is for rows that start with an id and a name."""
    rows = list(rows)
    # Excel reads accents only after a byte-order mark, which other programs trip over: so only for names.
    mark = "\ufeff" if for_excel and not all((id + name).isascii() for id, name, *_ in rows) else ""
    out = io.StringIO()
    plain, quoted = csv.writer(out), csv.writer(out, quoting=csv.QUOTE_ALL)
    for row in rows:
        # A spreadsheet set to split on ; or tab would find a new cell in the middle of one, unless that is quoted.
        (quoted if re.search(r"[;\t]", "".join(row)) else plain).writerow(map(as_text, row))
    return mark + out.getvalue()
