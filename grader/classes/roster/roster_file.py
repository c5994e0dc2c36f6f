"""Rosters: a plain table, a Canvas gradebook or list of groups, or Moodle's participants list or grading worksheet."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from grader.classes.roster.worksheet_file import is_worksheet, participant
from grader.classes.store.facts import Student
from grader.classes.tables import EMAIL, ID, LOGIN, NAME, Table, heading, is_aside, read_tables
from grader.classes.workbooks import is_workbook
from grader.errors import BadFile, GraderError, quote
from grader.files import on_one_line, read_bytes
from grader.workers.walk import MAX_KEPT

_FIRST, _LAST = ("firstname", "givenname", "forename"), ("lastname", "surname", "familyname")
_MAX_ID = 200
_PLACEHOLDER = re.compile(r"(?i)n/?a|none|null|nil|unknown|tb[acd]|#n/a|[-–—?.0x]*")


class RosterFile(NamedTuple):
    students: list[Student]
    table: Table
    remarks: list[str]  # for the instructor
    rows: list[list[str]]  # each student's

    def sections(self, column: str) -> dict[str, str] | None:
        """Each student's section, by the id that they have here. None if there is no such column."""
        if (at := self.table.column(heading(column))) is None:
            return None
        return {student.id: row[at] for student, row in zip(self.students, self.rows, strict=True)}

    def groups(self, column: str) -> dict[str, str] | None:
        """Each student's group, by the id that they have here. None if there is no such column."""
        if (at := self.table.column(heading(column))) is None:
            return None
        found = {student.id: row[at] for student, row in zip(self.students, self.rows, strict=True)}
        for id, group in found.items():
            if "," in group and heading(column) == "groups":  # as Moodle lists its participants
                raise GraderError(f"The roster puts {id} in several groups: {quote(group)}. Leave one.")
        return found


NO_ROSTER = RosterFile([], Table([], []), [], [])


def canvas_maxima(table: Table) -> dict[str, str]:
    """The points possible of each column of a Canvas gradebook."""
    row = next((row for _, row in table.rows if row[0] == "Points Possible"), [])
    cells = zip(table.header, row, strict=False)
    return {column: cell.replace(",", ".") for column, cell in cells if re.fullmatch(r"[1-9]\d*([.,]\d\d?)?", cell)}


def read_roster(path: Path) -> RosterFile:
    def is_header(row: list[str]) -> bool:
        return bool({*ID, *LOGIN, *EMAIL, "identifier", "canvasuserid"} & set(map(heading, row)))

    try:
        if not (tables := read_tables(data := read_bytes(path, MAX_KEPT), is_header)):
            raise BadFile("No row names the columns. Start the roster with a line like: student,name,email")
        students, rows = _students(tables[0])
    except BadFile as error:
        raise GraderError(f"{path}: {error}") from None
    remarks = [f"{path}: only its first list was read, and not the sheet {quote(t.sheet)}." for t in tables[1:]]
    accented = [student.name for student in students if not student.name.isascii()]
    if accented and not is_workbook(data) and b"\0" not in data and "\ufffd" in data.decode(errors="replace"):
        remedy = "If those are garbled, save it as “CSV UTF-8” and issue again with --accept-changes."
        remarks.append(
            f"{path} does not say how its accents are stored, and was read as: {'; '.join(accented[:5])}. {remedy}"
        )
    return RosterFile(students, tables[0], remarks, rows)


def _students(table: Table) -> tuple[list[Student], list[list[str]]]:
    is_canvas = table.column("id") is not None and table.column("section", "sisloginid", "sisuserid") is not None
    is_canvas = is_canvas and table.column("student", "lastname") == 0
    is_canvas = is_canvas or None not in (table.column("canvasuserid"), table.column("groupname"))
    students, rows = dict[str, Student](), dict[str, list[str]]()
    for number, row in table.rows:
        if any(row[len(table.header) :]):
            raise BadFile(f"Row {number} has more cells than the header. Put a name that has a comma in double quotes.")
        row = [unicodedata.normalize("NFC", on_one_line(cell)) for cell in row]
        if is_aside(row):
            continue
        student = _canvas_student(table, row) if is_canvas else _student(table, row)
        if student is None:
            continue
        if not student.id or len(student.id) > _MAX_ID:
            raise BadFile(
                f"Row {number} has {'too long a' if student.id else 'no'} student id. Mend the row, or remove it."
            )
        if re.fullmatch(r"\d[.,]\d+[eE]\+\d+", student.id):
            raise BadFile(f"Row {number}: a spreadsheet has rounded the id to {student.id}. Format the column as text.")
        if students.setdefault(student.id, student) != student:
            raise BadFile(f"Row {number} gives the id {quote(student.id)} to a second student. Each needs their own.")
        rows.setdefault(student.id, row)
    if not students:
        raise BadFile("There are no students below the header.")
    return list(students.values()), list(rows.values())


def _name(table: Table, row: list[str]) -> str:
    return table.cell(row, *NAME) or f"{table.cell(row, *_FIRST)} {table.cell(row, *_LAST)}".strip()


def _email(table: Table, row: list[str]) -> str:
    """Whatever is no address, such as n/a, identifies nobody."""
    return email if "@" in (email := table.cell(row, *EMAIL)) else ""


def _filled(**aliases: str) -> dict[str, str]:
    return {system: value for system, value in aliases.items() if not _PLACEHOLDER.fullmatch(value)}


def _canvas_student(table: Table, row: list[str]) -> Student | None:
    name, canvas = table.cell(row, "student") or _name(table, row), table.cell(row, "id", "canvasuserid")
    ids = _filled(sis=table.cell(row, "sisuserid", "userid"), login=table.cell(row, "sisloginid", "loginid"))
    sis, login = ids.get("sis", ""), ids.get("login", "")
    if not canvas or (name in ("Student, Test", "Test Student") and not sis):  # the points row, or Canvas's own pupil
        return None
    email = _email(table, row) or (login if "@" in login else "")
    return Student(sis or login or canvas, name, email, _filled(canvas=canvas, sis=sis, login=login))


def _student(table: Table, row: list[str]) -> Student:
    email, login = _email(table, row), _filled(login=table.cell(row, *LOGIN)).get("login", "")
    moodle = participant(table, row) if is_worksheet(table.header) else ""
    name = _name(table, row)
    # Beside a column of ids, a column called "Student" holds the names.
    named_by_student = table.column("student") is not None and not name and table.column(*ID[1:]) is not None
    own_column = table.column(*(ID[1:] if named_by_student else ID))
    own = "" if own_column is None else row[own_column]
    if table.column("student") is None or named_by_student:
        own = own or login or email or moodle or table.cell(row, "identifier")
    name = table.cell(row, "student") if named_by_student else name
    return Student(own, name, email, _filled(login=login, moodle=moodle, canvas=table.cell(row, "canvasid")))
