"""Final grades and feedback files, as Moodle imports them."""

import re
from fractions import Fraction
from pathlib import Path

from grader.classes import editions
from grader.classes.classroom import Classroom
from grader.classes.directory import Directory
from grader.classes.intake.tables import EMAIL, NAME, Table, heading, to_csv
from grader.classes.intake.worksheets import participant, stored_worksheet
from grader.classes.store.records import Student
from grader.errors import GraderError, quote
from grader.formats.base import Export, Options
from grader.formats.finals import Final, Finals
from grader.marking.result import points

_FRESH = "Download a fresh grading worksheet, pass it to `grader grade --class {}`, and export again."
_IMPORTED_OUT_OF = Fraction(100)


def export(folder: str, options: Options) -> Export:
    with Classroom(Path(folder), options.course) as room:
        finals = Finals(room, options)
        if sheet := worksheet_of(room):
            numbers = _participants(sheet, finals)
            grades, steps = to_csv(_filled(sheet, finals, numbers)), _steps(room, sheet, finals)
        else:
            numbers = {final.student.id: final.id_in("moodle") for final in finals.students}
            grades, steps = _for_the_gradebook(finals, options)
        feedback = {}
        for student, _, _ in finals.students:
            if number := numbers.get(student.id):
                feedback[f"{folder_for(student, number)}/feedback.html"] = room.report_path(student).read_bytes()
        unknown = [final.student.id for final in finals.students if not numbers.get(final.student.id)]
        finals.warn(unknown, "No feedback file for {}: their work did not come from Moodle.")
        return finals.export("moodle", grades, feedback, steps)


def worksheet_of(room: Classroom) -> Table | None:
    """The latest that was collected, or else the roster if that was one."""
    collected = room.store.worksheets()
    sheet = stored_worksheet(room.store.content(collected[-1].digest)) if collected else None
    return sheet or room.store.record("worksheet", Table)


def folder_for(student: Student, number: str) -> str:
    """In a zip of feedback files."""
    who = re.sub(r"[_/\\]", " ", student.name or "Participant").lstrip(".~ ")
    return f"{who}_{number}_assignsubmission_file_"


def listed_on(sheet: Table, room: Classroom) -> dict[str, str]:
    """Each student's number on this worksheet, by their address or name."""
    directory, numbers = Directory(room.store.students()), {}
    for _, row in sheet.rows:
        listed = directory.one(sheet.cell(row, *EMAIL), "email", "id") or directory.find(sheet.cell(row, *NAME))
        if listed:
            numbers[listed.id] = participant(sheet, row)
    return numbers


def _participants(sheet: Table, finals: Finals) -> dict[str, str]:
    """The same, and where marking is blind, by their download."""
    numbers = listed_on(sheet, finals.room)
    on_sheet, is_for_teams = {participant(sheet, row) for _, row in sheet.rows}, sheet.column("group") is not None
    is_blind = sheet.column(*EMAIL, *NAME) is None
    for final in finals.students:
        id, downloaded = final.student.id, final.source.id if final.source and final.source.system == "moodle" else ""
        if id not in numbers and (own := final.id_in("moodle")) in on_sheet and own not in numbers.values():
            numbers[id] = own
        if downloaded and not is_for_teams and numbers.get(id, "" if is_blind else downloaded) != downloaded:
            raise GraderError(
                f"The worksheet is another assignment's: in the download, {id} is participant {downloaded}, "
                f"and on the worksheet they are not. {_FRESH.format(finals.room.folder)}"
            )
    return numbers


def _filled(sheet: Table, finals: Finals, numbers: dict[str, str]) -> list[list[str]]:
    """The worksheet with its grades filled in. Moodle skips a blank grade, and rewrites any comment that is sent."""
    if sheet.column("scale") is not None:
        remedy = "Set its grade type to Point, and grade with a fresh worksheet."
        raise GraderError(f"This Moodle assignment is graded on a scale, and the grader gives points. {remedy}")
    by_number = {numbers[final.student.id]: final for final in finals.students if final.student.id in numbers}
    kept = [at for at, cell in enumerate(sheet.header) if heading(cell) != "feedbackcomments"]
    rows, grade_at = [[sheet.header[at] for at in kept]], sheet.column("grade")
    for _, row in sheet.rows:
        final = by_number.get(participant(sheet, row))
        grade = _grade(finals, final, sheet.cell(row, "maximumgrade")) if final else ""
        rows.append([grade if at == grade_at else row[at] for at in kept])
    absent = [final.student.id for final in finals.students if final.student.id not in numbers]
    finals.warn(absent, "Left out: {} are not on the worksheet. Grade again with a newer one.")
    return rows


def _grade(finals: Finals, final: Final, maximum: str) -> str:
    if not maximum:
        return points(final.score)
    if not re.fullmatch(r"\d+([.,]\d+)?", maximum):
        raise GraderError(f"The worksheet's maximum grade, {quote(maximum)}, is not a number. Set it to use points.")
    return finals.scaled(final, Fraction(maximum.replace(",", "."))).replace(".", "," if "," in maximum else ".")


def _steps(room: Classroom, sheet: Table, finals: Finals) -> list[str]:
    fresh = _FRESH.format(room.folder)
    if room.store.setting("worksheet_used") == (used := editions.digest(sheet.rows)):
        finals.warnings.append(
            f"This worksheet was exported before. If you imported that, Moodle will skip these. {fresh}"
        )
    room.store.set("worksheet_used", used)
    return [
        "In Moodle, upload the grades first, as a grading worksheet, and only then the zip, as feedback files.",
        f"Moodle skips the grades if it has had feedback or grades since the worksheet was downloaded. If so: {fresh}",
    ]


def _for_the_gradebook(finals: Finals, options: Options) -> tuple[str, list[str]]:
    maximum = options.out_of or _IMPORTED_OUT_OF
    rows = [["Email address", "ID number", "Full name", options.column or finals.room.assignment.title]]
    rows += [[f.student.email, f.student.id, f.student.name, finals.scaled(f, maximum)] for f in finals.students]
    finals.warnings.append(
        "The class has seen no grading worksheet, so this CSV is for Grades > Import, matched by email. Its scores are "
        f"out of {points(maximum)}. A new column there is out of 100; for one with another maximum, give --out-of."
    )
    return to_csv(rows), []
