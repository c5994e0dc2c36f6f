"""The filled rows of .xlsx, .xls and .ods files. An empty cell costs no memory, however far away a filled one is."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from typing import Any
from xml.etree.ElementTree import Element, iterparse

from grader.errors import BadFile

MAX_UNPACKED = 500_000_000
MAX_COLUMNS = 5000  # any beyond are passed over
_LAST_ROW = 2**24  # of the longest sheet that any spreadsheet makes
_DAMAGED = "This spreadsheet is damaged or has a password. Save it again, or as CSV."
_TABLE, _OFFICE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text")
)

Row = tuple[str, int, list[str]]  # its sheet's name, its number, and its cells up to the last filled one


def is_workbook(data: bytes) -> bool:
    """Not by name: some systems call plain text .xls."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def filled_rows(data: bytes) -> Iterator[Row]:
    """Sheet after sheet. A date is in ISO form, and a percentage has its sign. Raises BadFile."""
    try:
        yield from _zipped(data) if data.startswith(b"PK") else _xls(data)
    except BadFile:
        raise
    except Exception:  # a damaged workbook can raise anything
        raise BadFile(_DAMAGED) from None


def _zipped(data: bytes) -> Iterator[Row]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
        raise BadFile(f"This spreadsheet unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB.")
    return _ods(archive) if "content.xml" in archive.namelist() else _xlsx(data)


def _xlsx(data: bytes) -> Iterator[Row]:
    import openpyxl  # it is slow to import, and most runs read no workbook

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not matter here
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            for number, row in enumerate(sheet.rows, 1):
                if number > _LAST_ROW:
                    raise BadFile(_DAMAGED)
                if row and (cells := _texts([_as_shown(cell.value, cell.number_format) for cell in row[:MAX_COLUMNS]])):
                    yield sheet.title, number, cells


def _xls(data: bytes) -> Iterator[Row]:
    import xlrd

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            when = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return when.time() if cell.value < 1 else when
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        if cell.ctype == xlrd.XL_CELL_NUMBER:
            return _as_shown(cell.value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str)
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    with xlrd.open_workbook(
        file_contents=data, logfile=io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
    ) as book:
        for name in book.sheet_names():
            for number, row in enumerate(book.sheet_by_name(name).get_rows(), 1):
                if cells := _texts(list(map(value, row))):
                    yield name, number, cells
            book.unload_sheet(name)


def _ods(archive: zipfile.ZipFile) -> Iterator[Row]:
    """The libraries for this format fill in every empty cell, and a file of 2 kB can have a billion."""
    sheet, last = "", 0
    for event, element in iterparse(archive.open("content.xml"), ("start", "end")):
        if (event, element.tag) == ("start", f"{_TABLE}table"):
            sheet, last = element.get(f"{_TABLE}name", ""), 0
        elif (event, element.tag) == ("end", f"{_TABLE}table-row"):
            first = last + 1
            last += int(element.get(f"{_TABLE}number-rows-repeated", 1))
            if cells := _ods_cells(element):
                yield from ((sheet, number, list(cells)) for number in range(first, last + 1))
            element.clear()


def _ods_cells(row: Element) -> list[str]:
    cells: list[str] = []
    end = 0
    for cell in row:
        start = end
        end = min(start + int(cell.get(f"{_TABLE}number-columns-repeated", 1)), MAX_COLUMNS)
        if start < end and (text := _text(_ods_value(cell))):
            cells += [""] * (start - len(cells)) + [text] * (end - start)
    return cells


def _ods_value(cell: Element) -> object:
    if number := cell.get(f"{_OFFICE}value"):
        return _as_shown(float(number), "%" if cell.get(f"{_OFFICE}value-type") == "percentage" else "")
    if day := cell.get(f"{_OFFICE}date-value"):
        return datetime.fromisoformat(day)
    if clock := re.match(r"PT(\d+)H(\d+)M(\d+)", cell.get(f"{_OFFICE}time-value", "")):
        return ":".join(piece.zfill(2) for piece in clock.groups())
    if truth := cell.get(f"{_OFFICE}boolean-value"):
        return truth == "true"
    return cell.get(f"{_OFFICE}string-value") or "\n".join(map(_ods_words, cell.findall(f"{_TEXT}p")))


def _ods_words(element: Element) -> str:
    if element.tag == f"{_TEXT}s":
        return " " * min(int(element.get(f"{_TEXT}c", 1)), 100)
    if element.tag == f"{_TEXT}tab":
        return "\t"
    if element.tag == f"{_TEXT}line-break":
        return "\n"
    return (element.text or "") + "".join(_ods_words(inner) + (inner.tail or "") for inner in element)


def _as_shown(value: object, number_format: str | None) -> object:
    """A typed 25% is kept as 0.25, which is another answer where the unit is %. A quoted % scales nothing."""
    if isinstance(value, int | float) and "%" in re.sub(r'"[^"]*"|\\.', "", number_format or ""):
        return f"{value * 100:.15g}%"
    return value


def _texts(row: Sequence[object]) -> list[str]:
    texts = list(map(_text, row))
    while texts and not texts[-1]:
        texts.pop()
    return texts


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return cell.isoformat() if isinstance(cell, date) else "" if cell is None else str(cell).strip()
