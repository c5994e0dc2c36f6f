"""CSV and xlsx tables as people save them, and CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime
from typing import NamedTuple

from grader.batch.walk import MAX_KEPT
from grader.errors import BadFile
from grader.files import decode

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
MAX_UNPACKED = 500_000_000
_HEADER_WITHIN = 30


class Table(NamedTuple):
    header: list[str]
    rows: list[tuple[int, list[str]]]  # with the row's number in the file; each as long as the header or longer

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


def read_table(data: bytes, is_header: Callable[[list[str]], bool]) -> Table | None:
    """The table below the first row that `is_header`, or None if there is no such row."""
    if len(data) > MAX_KEPT:
        raise BadFile(f"This table is larger than the limit of {MAX_KEPT // 10**6} MB.")
    is_workbook = data.startswith(
        (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
    )  # not by name: some systems call plain text .xls
    found = []
    for rows in _workbook(data) if is_workbook else _separated(decode(data), is_header):
        start = next((at for at, row in enumerate(rows[:_HEADER_WITHIN]) if is_header(row)), None)
        if start is not None:
            header = rows[start]
            body = [(at, row + [""] * (len(header) - len(row))) for at, row in enumerate(rows, 1) if at > start + 1]
            found.append(Table(header, [(at, row) for at, row in body if any(row) and row != header]))
    return found[0] if found else None


def _separated(text: str, is_header: Callable[[list[str]], bool]) -> Iterator[list[list[str]]]:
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
    yield rows


def _workbook(data: bytes) -> Iterator[list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED:
                raise BadFile(f"This spreadsheet unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB.")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in book.sheet_names:
            yield [list(map(_text, row)) for row in book.get_sheet_by_name(sheet).to_python(skip_empty_area=False)]
    except (CalamineError, zipfile.BadZipFile):
        raise BadFile("This spreadsheet is damaged or has a password. Save it again, or as CSV.") from None


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return cell.isoformat() if isinstance(cell, date | datetime) else str(cell).strip()


def as_text(cell: object) -> str:
    """A cell that no spreadsheet will run as a formula."""
    text = str(cell)
    return f"'{text}" if re.match(r"\s*[=+\-@＝＋－＠]|[\t\r]", text) and text != "-" else text


def to_csv(rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    # A spreadsheet set to split on ; or tab would find a new cell in the middle of this one, unless it is quoted.
    for row in rows:
        cells = map(as_text, row)
        out.write(
            ",".join(f'"{c.replace(chr(34), chr(34) * 2)}"' if re.search(r'[",;\t\r\n]', c) else c for c in cells)
        )
        out.write("\r\n")
    return out.getvalue()
