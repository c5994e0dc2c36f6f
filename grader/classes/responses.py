"""One table with a row for each student, as a form exports it, and the times in such tables."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

from grader.classes.roster import EMAIL, ID, LOGIN, NAME
from grader.classes.tables import Table, heading
from grader.courses.assignment import Assignment
from grader.errors import BadFile, closest, quote

_TIME = ("timestamp", "completiontime", "submittedat", "submitted", "submissiontime", "completed", "time", "date")
_ZONES = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}
_DAY_AND_MONTH = re.compile(r"\b(\d\d?)([/.-])(\d\d?)[/.-]\d{2,4}\b(?<!\d{4}-\d\d-\d\d)")


class Response(NamedTuple):
    row: int
    email: str
    names: list[str]  # the surest first: a form collects the email address, and a student types the rest
    handed_in: str
    data: bytes  # the row as a JSON answer file


def part_columns(header: list[str], parts: Collection[str]) -> dict[int, str]:
    """The columns whose heading is, or holds, the name of a part. A misspelt name is passed on, to be reported."""
    plain = {heading(part): part for part in parts}
    columns = {}
    for at, cell in enumerate(header):
        dotted = re.findall(r"\w+\.\w+", cell[:500].casefold())
        exact = next((name for name in dotted if name in parts), None) or plain.get(heading(cell))
        if name := exact or next((name for name in dotted if closest(name, parts, cutoff=0.75)), None):
            columns[at] = name
    # Beside a column that is just the name, one like "spans.f1 [Score]" is the form's own.
    bare = {name for at, name in columns.items() if heading(header[at]) == heading(name)}
    return {at: name for at, name in columns.items() if name not in bare or heading(header[at]) == heading(name)}


def unmatched_columns(table: Table, parts: Collection[str]) -> str:
    """A message, if some parts have no column while some columns have no part."""
    columns, known = part_columns(table.header, parts), {*EMAIL, *ID, *LOGIN, *NAME, *_TIME, "starttime", "variant", ""}
    spare = [quote(cell) for at, cell in enumerate(table.header) if at not in columns and heading(cell) not in known]
    absent = [part for part in parts if part not in columns.values()]
    remedy = "Put each part's name in its column's heading, and grade again."
    return (
        f"These columns were not used: {', '.join(spare)}. These parts have none: {', '.join(absent)}. {remedy}"
        * bool(spare and absent)
    )


def responses(table: Table, assignment: Assignment) -> Iterator[Response]:
    columns = part_columns(table.header, assignment.points)
    # In a Microsoft form, "ID" numbers the responses.
    who = [*EMAIL, *ID[: -2 if table.column("completiontime") is not None else None], *LOGIN, *NAME]
    if table.column(*who) is None:
        raise BadFile("This table does not say whose each row is. Add a column called student or email.")
    for number, row in table.rows:
        if any(row[len(table.header) :]):
            raise BadFile(
                f"Row {number} has more cells than the header. Put an answer that has a comma in double quotes."
            )
    cells = [(number, table.cell(row, *_TIME)) for number, row in table.rows]
    has_repeats = len({table.cell(row, *who) for _, row in table.rows}) < len(table.rows)
    # Times that cannot be read matter only if they could change a penalty, or which of two rows is the later.
    needed = bool(assignment.terms.due) or (has_repeats and not _are_in_order(cells))
    times = read_times(cells, needed, assignment.spec.day_first)
    for number, row in table.rows:
        names = [name for column in who if (name := table.cell(row, column))]
        pairs = [("variant", table.cell(row, "variant")), *((part, row[at]) for at, part in columns.items())]
        lines = ", ".join(f"{json.dumps(name)}: {json.dumps(text)}" for name, text in pairs)
        yield Response(number, table.cell(row, *EMAIL), names, times.get(number, ""), f"{{{lines}}}".encode())


def _are_in_order(cells: list[tuple[int, str]]) -> bool:
    """Whether the rows are in order of time under some reading of their dates, as a form leaves them."""
    for day_first in (True, False):
        times = list(read_times(cells, False, day_first).values())
        if times and times == sorted(times):
            return True
    return False


def read_times(cells: list[tuple[int, str]], needed: bool, stated: bool | None = None) -> dict[int, str]:
    """ISO times by row. Whether the day or the month comes first is settled for the whole column, never by guess."""
    numeric = [match for _, text in cells if (match := _DAY_AND_MONTH.search(text[:100]))]
    day_first = stated is True or any(int(match[1]) > 12 or match[2] == "." for match in numeric)
    month_first = stated is False or any(int(match[3]) > 12 for match in numeric)
    try:
        if day_first == month_first and (doubtful := [m[0] for m in numeric if int(m[1]) != int(m[3])]):
            raise BadFile(
                f"In the date {doubtful[0]} either the day or the month may be first. "
                "Set `day_first` in the assignment."
            )
        return {number: _time(number, text, day_first) for number, text in cells if text not in ("", "-")}
    except BadFile:
        if needed:
            raise
        return {}


def _zone(name: str | None, offset: int | None) -> timezone | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    return timezone(timedelta(hours=_ZONES[name])) if name else None


def _time(row: int, text: str, day_first: bool) -> str:
    from dateutil.parser import parse

    # dateutil reads GMT+1 as POSIX does, an hour behind; forms mean an hour ahead.
    spelt = re.sub(r"\b(?:GMT|UTC)(?=[+-])", "", text[:100])
    first = day_first and not re.match(r"\d{4}", spelt)
    with suppress(ValueError, OverflowError, KeyError):
        # Two defaults: a time that depends on the default lacks part of its date.
        a, b = (parse(spelt, dayfirst=first, default=datetime(2000 + n, n, n), tzinfos=_zone) for n in (1, 2))
        if a == b:
            return a.isoformat()
    raise BadFile(
        f"Row {row}: the time “{text[:60]}” cannot be read. Write it like 2027-01-15 17:00, or add +01:00 for a zone."
    )
