"""Whom a row of an instructor's table names."""

from grader.classes.roster.roster import Roster
from grader.classes.tables import EMAIL, ID, LOGIN, NAME, Table
from grader.errors import GraderError

WHO = (*ID, *EMAIL, *LOGIN, *NAME)


def name_in(table: Table, row: list[str], roster: Roster) -> str:
    """As it is typed there, or empty. Raises GraderError if two of its cells name different students."""
    named = {student.id for column in WHO if (student := roster.people.find(table.cell(row, column)))}
    if len(named) > 1:
        raise GraderError(f"It names both {' and '.join(sorted(named))}.")
    return table.cell(row, *WHO)
