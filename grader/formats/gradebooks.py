"""Final grades and feedback files, as Canvas and Moodle import them."""

import re
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from grader.classes.classroom import Classroom, Directory, Student
from grader.classes.downloads import Origin, origin
from grader.classes.ledger import Ledger
from grader.classes.publish import refresh
from grader.classes.roster import EMAIL, participant
from grader.classes.tables import Table, to_csv
from grader.errors import GraderError
from grader.formats.base import Export, Options, zipped
from grader.marking.result import points

_HELD = {
    "pending": "have marks pending, and are not final",
    "unreadable": "handed in no readable file",
    "missing": "handed in nothing",
}


class Final(NamedTuple):
    student: Student
    score: Fraction
    source: Origin | None
    report: Path


def _finals(room: Classroom, options: Options) -> tuple[list[Final], list[str]]:
    """The students whose marks are final, and a warning for each kind of the rest."""
    room.store.check_integrity()
    if not room.is_up_to_date:
        raise GraderError(
            f"The course has changed since this class was graded. First run: grader grade --class {room.folder}"
        )
    room.set_feedback(options.feedback)
    refresh(room, options.workers)
    finals, held = [], {state: list[str]() for state in _HELD}
    unread: list[str] = []
    for standing in Ledger(room):
        if standing.state != "final" or (score := standing.score) is None:
            held[standing.state].append(standing.student.id)
        else:
            unread += [standing.student.id] * bool(standing.unread)
            source = origin(standing.attempt.file) if standing.attempt else None
            finals.append(
                Final(standing.student, score, source, room.folder / "reports" / f"{standing.student.folder}.html")
            )
    warnings = [f"Left out: {_some(ids)} {_HELD[state]}." for state, ids in held.items() if ids]
    warnings += [f"{_some(unread)} have unreadable answers that earn nothing. See them with `grader review`."] * bool(
        unread
    )
    return finals, warnings


def _some(ids: list[str]) -> str:
    return ", ".join(ids[:20]) + (f" and {len(ids) - 20} more" if len(ids) > 20 else "")


def _id_in(system: str, final: Final) -> str:
    downloaded = final.source.id if final.source and final.source.system == system else ""
    return final.student.aliases.get(system, downloaded)


def _export(system: str, grades: str, finals: list[Final], warnings: list[str], name: Callable[[Final], str]) -> Export:
    reports = {path: final.report.read_bytes() for final in finals if (path := name(final))}
    if without := [final.student.id for final in finals if not name(final)]:
        warnings = [
            *warnings,
            f"No feedback file for {_some(without)}: their work did not come as a file from {system.title()}.",
        ]
    files: dict[str, str | bytes] = {f"{system}-grades.csv": grades, f"{system}-feedback.zip": zipped(reports)}
    return Export(files, [f"Final grades: {len(finals)}. Feedback files: {len(reports)}."], warnings)


def canvas(folder: str, options: Options) -> Export:
    with Classroom(Path(folder), options.course) as room:
        finals, warnings = _finals(room, options)
        column, available = options.column or room.assignment.title, sum(room.assignment.points.values(), Fraction(0))
        maxima = room.store.decode(room.store.setting("canvas_maxima") or "{}", dict[str, str])
    # The Points Possible row sets the column's maximum, so keep the one that Canvas has, and scale to it.
    maximum = Fraction(maxima.get(column, available))
    if column in maxima and maximum != available:
        warnings.append(f"Scores are scaled from {points(available)} points to the column's {points(maximum)}.")
    elif options.column and column not in maxima:
        warnings.append(f"Importing this sets the maximum of “{column}” to {points(available)} points.")
    # A blank cell would erase a grade, so students without a final one get no row.
    rows: list[list[str]] = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column]]
    rows.append(["    Points Possible", "", "", "", "", points(maximum)])
    for final in finals:
        student = final.student
        sis = student.aliases.get("sis", "" if student.aliases.get("canvas") == student.id else student.id)
        login = student.aliases.get("login", student.email)
        score = points(final.score * maximum / (available or 1))
        rows.append([student.name or student.id, _id_in("canvas", final), sis, login, "", score])

    def name(final: Final) -> str:
        is_canvas = final.source and final.source.system == "canvas" and final.source.prefix
        return f"{final.source.prefix}_feedback.html" if final.source and is_canvas else ""

    return _export("canvas", to_csv(rows), finals, warnings, name)


def moodle(folder: str, options: Options) -> Export:
    with Classroom(Path(folder), options.course) as room:
        finals, warnings = _finals(room, options)
        column, available = options.column or room.assignment.title, sum(room.assignment.points.values(), Fraction(0))
        if stored := room.store.setting("worksheet"):
            rows = _filled_worksheet(room.store.decode(stored, Table), finals, available, warnings)
        else:
            rows = [["Email address", "ID number", "Full name", column]]
            rows += [[f.student.email, f.student.id, f.student.name, points(f.score)] for f in finals]
            warnings.append(
                "The class has seen no grading worksheet, so this CSV is for Grades > Import, matched by email."
            )

    def name(final: Final) -> str:
        who = re.sub(r"[_/\\]", " ", final.student.name or "Participant").lstrip(".~ ")
        return f"{who}_{number}_assignsubmission_file_/feedback.html" if (number := _id_in("moodle", final)) else ""

    return _export("moodle", to_csv(rows), finals, warnings, name)


def _filled_worksheet(sheet: Table, finals: list[Final], available: Fraction, warnings: list[str]) -> list[list[str]]:
    """The downloaded worksheet with only its grades changed. Moodle skips a blank grade."""
    by_number = {_id_in("moodle", final): final for final in finals}
    by_id, directory = {final.student.id: final for final in finals}, Directory(final.student for final in finals)
    at, rows, filled = sheet.column("grade"), [sheet.header], set()
    assert at is not None
    for _, row in sheet.rows:
        named = directory.one(sheet.cell(row, *EMAIL), "email")
        final = by_number.get(participant(sheet, row)) or (by_id[named.id] if named else None)
        maximum, grade = sheet.cell(row, "maximumgrade"), ""
        if final and maximum and not re.fullmatch(r"\d+([.,]\d+)?", maximum):
            raise GraderError(
                f"The worksheet's maximum grade, “{maximum}”, is not a number. Set the assignment to use points."
            )
        if final:
            scale = Fraction(maximum.replace(",", ".")) / available if maximum and available else 1
            grade = points(final.score * scale).replace(".", "," if "," in maximum else ".")
            filled.add(final.student.id)
        rows.append([*row[:at], grade, *row[at + 1 :]])
    if absent := [final.student.id for final in finals if final.student.id not in filled]:
        warnings.append(f"Left out: {_some(absent)} are not on the worksheet. Grade again with a newer one.")
    return rows
