"""CSV and xlsx tables as people save them, and CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime, time
from itertools import islice
from typing import NamedTuple

from python_calamine import CalamineError, CalamineWorkbook

from grader.errors import BadFile
from grader.files import TABLE_ENCODINGS, decode
from grader.workers.walk import MAX_KEPT

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
MAX_UNPACKED = 500_000_000
MAX_COLUMNS = 5000
_HEADER_WITHIN = 30
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_DAMAGED = "This spreadsheet is damaged or has a password. Save it again, or as CSV."

# The headings of the columns that say who a student is.
ID = ("student", "studentid", "studentnumber", "studentno", "idnumber", "sid", "matriculationnumber", "id", "userid")
LOGIN = ("sisloginid", "username", "login", "netid")
EMAIL = ("email", "emailaddress", "mail", "studentemail", "emailadresse")
NAME = ("name", "fullname", "studentname")

_Sheet = tuple[str, Iterator[list[str]]]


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


def is_workbook(data: bytes) -> bool:
    """Not by name: some systems call plain text .xls."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_tables(data: bytes, is_header: Callable[[list[str]], bool]) -> list[Table]:
    """From each sheet that has a row that `is_header`, the table below it."""
    if len(data) > MAX_KEPT:
        raise BadFile(f"This table is larger than the limit of {MAX_KEPT // 10**6} MB.")
    tables = []
    for sheet, rows in (
        _workbook(data) if is_workbook(data) else [("", _separated(decode(data, TABLE_ENCODINGS), is_header))]
    ):
        numbered = enumerate(rows, 1)
        if header := next((row for _, row in islice(numbered, _HEADER_WITHIN) if is_header(row)), None):
            body = [(at, row + [""] * (len(header) - len(row))) for at, row in numbered if any(row)]
            tables.append(Table(header, [(at, row) for at, row in body if row != header], sheet))
    return tables


def _separated(text: str, is_header: Callable[[list[str]], bool]) -> Iterator[list[str]]:
    """The rows, under the separator that gives the widest header."""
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
    return iter(rows)


def _workbook(data: bytes) -> Iterator[_Sheet]:
    try:
        entries = zipfile.ZipFile(io.BytesIO(data)).infolist() if data.startswith(b"PK") else []
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED:
            raise BadFile(f"This spreadsheet unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB.")
        if any(entry.filename == "xl/workbook.xml" for entry in entries):
            yield from _xlsx(data)
            return
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            yield name, map(_texts, book.get_sheet_by_name(name).to_python(skip_empty_area=False))
    except (CalamineError, zipfile.BadZipFile):
        raise BadFile(_DAMAGED) from None


def _xlsx(data: bytes) -> list[_Sheet]:
    """Row by row. Calamine would make a cell for every empty one up to a stray space in the last row."""
    import openpyxl  # it is slow to import, and most runs read no workbook

    sheets: list[_Sheet] = []
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not matter here
            for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()
                empty: list[str] = []
                sheets.append((sheet.title, iter([_texts(row) if row else empty for row in sheet.values])))
    except Exception:  # a damaged workbook can raise anything
        raise BadFile(_DAMAGED) from None
    return sheets


def _texts(row: Sequence[object]) -> list[str]:
    texts = list(map(_text, row[:MAX_COLUMNS]))
    while texts and not texts[-1]:
        texts.pop()
    return texts


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return cell.isoformat() if isinstance(cell, date) else "" if cell is None else str(cell).strip()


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
