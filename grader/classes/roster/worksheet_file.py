"""Moodle's grading worksheet: who each participant is, and what Moodle knows of their submission."""

import re

from grader.classes.store.facts import Listing
from grader.classes.tables import EMAIL, NAME, Table, heading, read_tables
from grader.classes.times import read_times
from grader.courses.assignment import Assignment
from grader.errors import BadFile

_EXTENSION = re.compile(r"(?i)extension granted until:?\s*(.+?\d:\d\d(?:\s?[AP]M)?)")


def is_worksheet(header: list[str]) -> bool:
    return {"identifier", "grade"} <= set(map(heading, header))


def stored_worksheet(data: bytes) -> Table:
    return read_tables(data, is_worksheet)[0]


def participant(table: Table, row: list[str]) -> str:
    """The number in the Identifier."""
    match = re.search(r"\d+$", table.cell(row, "identifier"))
    return match[0] if match else ""


def listings(table: Table, assignment: Assignment) -> tuple[list[Listing], str]:
    """Its rows and, if their times matter and cannot be read, why."""
    statuses = {number: table.cell(row, "status") for number, row in table.rows}
    modified = {number: table.cell(row, "lastmodifiedsubmission") for number, row in table.rows}
    granted = {number: match[1] for number, status in statuses.items() if (match := _EXTENSION.search(status[:500]))}
    times, extensions, fault = dict[int, str](), dict[int, str](), ""
    try:
        times, extensions = (
            read_times(c, assignment.spec.day_first, assignment.terms.zone) for c in (modified, granted)
        )
    except BadFile as error:
        fault = str(error) if assignment.terms.due else ""
    found = [
        Listing(
            participant(table, row),
            name=table.cell(row, *NAME),
            email=table.cell(row, *EMAIL),
            group=table.cell(row, "group"),
            handed_in=times.get(number, ""),
            late=bool(fault) and modified[number] not in ("", "-"),
            extension=extensions.get(number, ""),
            is_draft=statuses[number].casefold().startswith("draft"),
        )
        for number, row in table.rows
    ]
    return found, fault
