"""What spreadsheets do to answers, and what their files can ask of memory."""

import io
import tracemalloc
import zipfile
from datetime import date, time
from pathlib import Path

import openpyxl
import pytest
import xlwt
from support import exercise_with, grade, hand_in, report, run, standing, total_of

from grader.classes.submissions.changed_cells import is_changed
from grader.classes.tables import read_tables
from grader.errors import BadFile

HEADER = ["student", "sums.total", "sums.third"]
CAUSE = "a spreadsheet made of the answer"
CHANGED = """
    01/06/26 | 1/6/26 | 1/6/2026 | 13/6/2026 | 6/13/26 | 2026-01-06 | 2026/1/6 | 06.01.2026 | 1.5.26
    | 06-01-2026 | 2026. 1. 6. | 03/01/40 | 40-03-01 | 01/06 | 01.05. | 2026-01 | 01/2026 | 1-Jun | 06-Jan-26
    | Jan-06 | Mar-40 | 6 Jan | Jan 6 | 01. Mai | 03. Mrz | 1. März 2026 | Jan 25 | 06-janv. | 01-févr | 06-ene
    | 6 de enero de 2026 | 06.янв | 1月6日 | 1월 6일 | January 6, 2026 | Tuesday, January 6, 2026 | 2026-Jan-06
    | 1/6/2026 0:00:00 | 2026-01-06T00:00:00Z | 1:06 | 01:06:00 | 1:06:00 AM | 1:06 PM | 30:07:00
    | 1 day, 6:07:00 | 46028 | #NAME? | #WERT! | #DIV/0! | ##### | Err:509
"""
TYPED = """
    1/6 | 3-4 | 1.5 | 1.05 | 0.05 | 10.12 | 1.5. | 1,5 | 1/2/3 | 1-2-3 | 1:6 | 1:100 | 3/40 | 1/2026 | 1 1/2
    | 2026 | 12345 | 99999 | 460280 | 2205/256 | 50/20/10 | 1.000.000 | 6 marks | 5 m | 2 min | 3 bits | 1-p
    | 1-exp(2) | may | march | 25% | 1e-05 | 1, 6, 26 | #3 | 0.1 0.2 | -1/6
"""


@pytest.mark.parametrize(("cells", "expected"), [(CHANGED, True), (TYPED, False)], ids=["changed", "typed"])
def test_which_cells_a_spreadsheet_has_changed(cells, expected):
    assert [cell for cell in map(str.strip, cells.split("|")) if is_changed(cell, 2026) != expected] == []


def ods(*rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    table = f'<table:table table:name="Form">{"".join(rows)}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")
    return out.getvalue()


def row(*cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'


def cell(value="", times=1):
    if isinstance(value, date):
        return f'<table:table-cell office:value-type="date" office:date-value="{value}"/>'
    if isinstance(value, time):
        return f'<table:table-cell office:value-type="time" office:time-value="{value:PT%HH%MM%SS}"/>'
    if isinstance(value, int | float):
        return f'<table:table-cell office:value="{value}"><text:p>as shown</text:p></table:table-cell>'
    return f'<table:table-cell table:number-columns-repeated="{times}"><text:p>{value}</text:p></table:table-cell>'


def saved(suffix, rows, far=None):
    """`far` is the row and the column of one more cell, counted from 1."""
    out = io.BytesIO()
    if suffix == "csv":
        return "\n".join(",".join(map(str, values)) for values in rows).encode()
    if suffix == "ods":
        more = (
            [row(cell(times=16384), times=far[0] - len(rows) - 1), row(cell(times=far[1] - 1), cell("x"))]
            if far
            else []
        )
        return ods(*(row(*map(cell, values)) for values in rows), *more)
    placed = {(r, c): value for r, values in enumerate(rows, 1) for c, value in enumerate(values, 1)}
    placed |= {far: "x"} if far else {}
    if suffix == "xlsx":
        book = openpyxl.Workbook()
        for (r, c), value in placed.items():
            book.active.cell(r, c, value)
    else:
        sheet = (book := xlwt.Workbook()).add_sheet("Form")
        for (r, c), value in placed.items():
            shown = {date: "D-MMM", time: "h:mm"}.get(type(value), "General")
            sheet.write(r - 1, c - 1, value, xlwt.easyxf(num_format_str=shown))
    book.save(out)
    return out.getvalue()


def rows_of(data):
    (table,) = read_tables(data, lambda cells: cells[0] == "student")
    return table.rows


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "xls", "ods"])
def test_a_date_or_a_time_in_a_form_waits_for_a_person(issued, suffix):
    issued(terms='unreadable = "hold"\n')
    thirds = {"007": date(2026, 1, 6), "s_2": time(1, 6), "s3": f"{total_of('s3')}/3"}
    rows = [[student, total_of(student), third] for student, third in thirds.items()]
    Path(f"form.{suffix}").write_bytes(saved(suffix, [HEADER, *rows]))
    grade(f"form.{suffix}")
    assert list(map(standing, thirds)) == [("pending", "1"), ("pending", "1"), ("final", "4")]
    assert all(words in report("007") for words in (CAUSE, "2026-01-06"))
    assert CAUSE in report("s_2")

    rows[0][2] = f"{total_of('007')}/3"
    Path(f"form.{suffix}").write_bytes(saved(suffix, [HEADER, *rows]))
    grade(f"form.{suffix}")
    assert standing("007") == ("final", "4")


def test_a_date_earns_nothing_by_luck_but_a_file_or_an_option_means_what_it_says(course):
    exercise_with(
        course,
        value={"key": "1/156"},
        day={"kind": "choice", "options": ["6 Jan", "7 Jan"], "key": "6 Jan"},
    )
    Path("roster.csv").write_text("student\na\nb\n")
    run("issue", "case", "--roster", "roster.csv", "--out", "class", "--course", course)
    Path("form.csv").write_text("student,case.value,case.day\na,1/6/26,6 Jan\n")
    grade("form.csv")
    hand_in(b="student: b\ncase.value: 1/6/26\ncase.day: 6 Jan")
    assert (standing("a")[1], standing("b")) == ("1", ("final", "2"))
    assert CAUSE in report("a")


@pytest.mark.parametrize(("suffix", "far"), [("ods", (1048576, 1024)), ("xls", (65536, 256)), ("xlsx", (100000, 1024))])
def test_a_far_cell_takes_no_memory(suffix, far):
    data = saved(suffix, [HEADER, ["007", 3, 0.25]], far)
    tracemalloc.start()
    try:
        rows, peak = rows_of(data), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert rows == [(2, ["007", "3", "0.25"]), (far[0], [""] * (far[1] - 1) + ["x"])]
    assert peak < 50_000_000


@pytest.mark.parametrize(
    "data",
    [
        ods(row(cell("student")), row(cell("x"), times=10**9)),
        ods(row(cell("student")), row(cell("x", times=10**9), times=2000)),
        ods(row(cell("student")), row(cell("x" * 100_000), times=2000)),
        ods(row(cell("student"), cell(times=4000), cell("x")), row(cell("x"), times=2000)),
        b"student" + b"," * 5000 + b"\nx" * 2000,
    ],
    ids=["rows", "columns", "text", "header", "csv"],
)
def test_what_is_repeated_without_end_is_refused(data):
    with pytest.raises(BadFile, match="larger than the limit"):
        rows_of(data)


def test_a_percentage_keeps_its_sign():
    formats = ["0.00%", '0.00"%"']
    new, old = openpyxl.Workbook(), xlwt.Workbook()
    new.active.append(["student"])
    (sheet := old.add_sheet("Form")).write(0, 0, "student")
    for at, shown in enumerate(formats):
        new.active.cell(2, at + 1, 0.07).number_format = shown
        sheet.write(1, at, 0.07, xlwt.easyxf(num_format_str=shown))
    new.save("a.xlsx")
    old.save("a.xls")
    percentage = '<table:table-cell office:value-type="percentage" office:value="0.07"/>'
    Path("a.ods").write_bytes(ods(row(cell("student")), row(percentage, cell(0.07))))
    for name in ("a.xlsx", "a.xls", "a.ods"):
        assert rows_of(Path(name).read_bytes()) == [(2, ["7%", "0.07"])]


def test_the_cells_of_an_ods():
    spaced = 'a<text:s text:c="2"/><text:span>b</text:span><text:line-break/>c</text:p><text:p>d'
    noted = "<table:table-cell><office:annotation><text:p>Hm</text:p></office:annotation></table:table-cell>"
    data = ods(
        row(cell("student")), row(cell(), times=3), row(cell(spaced), noted, cell("x", times=2), cell(1 / 8), times=2)
    )
    assert rows_of(data) == [(number, ["a  b\nc\nd", "", "x", "x", "0.125"]) for number in (5, 6)]


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_half_a_workbook_is_called_damaged(suffix):
    data = saved(suffix, [HEADER])
    with pytest.raises(BadFile, match="damaged"):
        rows_of(data[: len(data) // 4])
