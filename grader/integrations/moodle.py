"""Final grades and feedback files, as Moodle imports them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from grader.classes import digests
from grader.classes.classroom import Classroom
from grader.classes.results.reports import numbered, reported
from grader.classes.roster.entrant import group_id
from grader.classes.roster.worksheet_file import participant, stored_worksheet
from grader.classes.store.facts import Student
from grader.classes.tables import EMAIL, NAME, Table, heading, to_csv
from grader.errors import GraderError, quote, some_of
from grader.integrations.base import Export, Options
from grader.integrations.finals import Final, Finals
from grader.marking.result import points

_FRESH = "Download a fresh grading worksheet, pass it to `grader grade --class {}`, and export again."
_ZEROS = "moodle-zeros.csv"
IMPORTED_OUT_OF = Fraction(100)

Share = tuple[Student, Fraction]  # of the maximum. A bonus can take it above 1


def export(folder: str, options: Options) -> Export:
    with Classroom(Path(folder), options.course, options.workers) as room:
        finals = Finals(room, options)
        if sheet := worksheet_of(room):
            numbers = _participants(sheet, finals)
            grades, steps = to_csv(_filled(sheet, finals, numbers)), _steps(room, sheet, finals)
        else:
            numbers = {final.student.id: final.id_in("moodle") for final in finals.students}
            grades, steps = _for_the_gradebook(finals, options)
        finals.warn(
            [s.id for s in finals.excused], "Left out: {} are excused. Exclude this grade in Moodle's gradebook."
        )
        is_for_teams = sheet and is_for_groups(sheet)
        feedback = _for_teams(finals) if is_for_teams else _for_each(finals, numbers)
        zeros = _zeros(finals, numbers) if sheet else {}
        made = finals.export("moodle", grades, feedback, steps)
        return made._replace(files={**made.files, **zeros}, obsolete=() if zeros else [_ZEROS])


def _zeros(finals: Finals, numbers: dict[str, str]) -> dict[str, str]:
    """Moodle's newest worksheet importer takes a 0 for no change. Grades > Import does not."""
    students = [final.student for final in finals.students if not final.score and final.student.id in numbers]
    if not students:
        return {}
    text, warnings = gradebook(
        finals.room.assignment.title, IMPORTED_OUT_OF, [(each, Fraction(0)) for each in students]
    )
    finals.warn(
        [student.id for student in students],
        "Moodle may skip the 0 of {} on a worksheet, and leave an earlier grade or none. "
        "If so, put moodle-zeros.csv into the assignment's column with Grades > Import.",
    )
    finals.warnings += warnings
    finals.room.store.note_output(text.encode())
    return {_ZEROS: text}


def _for_each(finals: Finals, numbers: dict[str, str]) -> dict[str, bytes]:
    wanted = {}
    for student in (final.student for final in finals.students if numbers.get(final.student.id)):
        folder = folder_for(student.name, numbers[student.id])
        for place, standing in enumerate(reported(finals.standings.outcome(student), finals.standings)):
            wanted[f"{folder}/{numbered('other-sitting', place) if place else 'feedback'}.html"] = standing, "html"
    unknown = [final.student.id for final in finals.students if not numbers.get(final.student.id)]
    finals.warn(unknown, "No feedback file for {}: their work did not come from Moodle.")
    return finals.reports(wanted)


def _for_teams(finals: Finals) -> dict[str, bytes]:
    """Moodle then takes the number in a folder's name for a group's, and gives the file to all its members."""
    wanted, alone = {}, []
    for student, _, source, entrant in finals.students:
        standing = finals.shared_standing(student) if entrant.is_group else None
        if standing and source and source.system == "moodle":
            wanted[f"{folder_for(entrant.name, source.id)}/feedback.html"] = standing, "html"
        else:
            alone.append(student.id)
    finals.warn(alone, "No feedback file for {}: here Moodle gives those to whole groups only. Send their reports.")
    return finals.reports(wanted)


def is_for_groups(sheet: Table) -> bool:
    return sheet.column("group") is not None


def worksheet_of(room: Classroom) -> Table | None:
    """The latest that was collected, or else the roster if that was one."""
    collected = room.store.worksheets()
    sheet = stored_worksheet(room.store.content(collected[-1].digest)) if collected else None
    return sheet or room.store.record("worksheet", Table)


def folder_for(name: str, number: str) -> str:
    """In a zip of feedback files."""
    who = re.sub(r"[_/\\]", " ", name or "Participant").lstrip(".~ ")
    return f"{who}_{number}_assignsubmission_file_"


def listed_on(sheet: Table, room: Classroom) -> dict[str, str]:
    """Each student's number on this worksheet, by their address or name."""
    lookup, numbers = room.roster.people, {}
    for _, row in sheet.rows:
        listed = lookup.one(sheet.cell(row, *EMAIL), "email", "id") or lookup.find(sheet.cell(row, *NAME))
        if listed:
            numbers[listed.id] = participant(sheet, row)
    return numbers


def _participants(sheet: Table, finals: Finals) -> dict[str, str]:
    """The same, and where marking is blind, by their download."""
    numbers = listed_on(sheet, finals.room)
    is_blind = sheet.column(*EMAIL, *NAME) is None
    if is_for_groups(sheet):
        return _by_group_alone(sheet, finals) if is_blind else numbers
    on_sheet = {participant(sheet, row) for _, row in sheet.rows}
    for final in finals.students:
        id, downloaded = final.student.id, final.downloaded_as("moodle")
        if id not in numbers and (own := final.id_in("moodle")) in on_sheet and own not in numbers.values():
            numbers[id] = own
        if downloaded and numbers.get(id, "" if is_blind else downloaded) != downloaded:
            raise GraderError(
                f"The worksheet is another assignment's: in the download, {id} is participant {downloaded}, "
                f"and on the worksheet they are not. {_FRESH.format(finals.room.folder)}"
            )
    return numbers


def _by_group_alone(sheet: Table, finals: Finals) -> dict[str, str]:
    """Nothing says which of a group's rows is whose, so they are filled only if that makes no difference."""
    roster, rows, numbers = finals.room.roster, defaultdict(list), dict[str, str]()
    for _, row in sheet.rows:
        rows[group_id(sheet.cell(row, "group")).casefold()].append(participant(sheet, row))
    scores = {final.student.id: final.score for final in finals.students}
    for group in roster.groups.values():
        ids, own = [member.id for member in roster.members(group)], rows[group.id.casefold()]
        if len(ids) == len(own) and len({scores.get(id) for id in ids}) == 1:
            numbers.update(zip(ids, own, strict=True))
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
        grade = _on_the_worksheet(finals, final, sheet.cell(row, "maximumgrade")) if final else ""
        rows.append([grade if at == grade_at else row[at] for at in kept])
    finals.warnings += _about_the_cap([(final.student, _share(finals, final)) for final in by_number.values()])
    absent = [final.student.id for final in finals.students if final.student.id not in numbers]
    finals.warn(absent, "Left out: {} are not on the worksheet, or not by name. Grade again with a newer one.")
    return rows


def _share(finals: Finals, final: Final) -> Fraction:
    return final.score / (finals.room.assignment.max_score or 1)


def _grade(share: Fraction, maximum: Fraction) -> str:
    """Moodle takes none above the maximum."""
    return points(min(share, Fraction(1)) * maximum)


def _about_the_cap(shares: Sequence[Share]) -> list[str]:
    if above := [student.id for student, share in shares if share > 1]:
        return [
            f"Moodle takes no grade above the maximum, so {some_of(above)} get that, and lose the rest of their bonus."
        ]
    return []


def _on_the_worksheet(finals: Finals, final: Final, maximum: str) -> str:
    """`maximum` is the worksheet's cell, which also shows the teacher's decimal mark."""
    if maximum and not re.fullmatch(r"\d+([.,]\d+)?", maximum):
        raise GraderError(f"The worksheet's maximum grade, {quote(maximum)}, is not a number. Set it to use points.")
    out_of = Fraction(maximum.replace(",", ".")) if maximum else finals.room.assignment.max_score
    grade = _grade(_share(finals, final), out_of)
    return grade.replace(".", ",") if "," in maximum else grade


def _steps(room: Classroom, sheet: Table, finals: Finals) -> list[str]:
    fresh = _FRESH.format(room.folder)
    if room.store.setting("worksheet_used") == (used := digests.digest(sheet.rows)):
        finals.warnings.append(
            f"This worksheet was exported before. If you imported that, Moodle will skip these. {fresh}"
        )
    room.store.set("worksheet_used", used)
    return [
        "In Moodle, upload the grades first, as a grading worksheet, and only then the zip, as feedback files.",
        f"Moodle skips the grades if it has had feedback or grades since the worksheet was downloaded. If so: {fresh}",
    ]


def gradebook(column: str, maximum: Fraction, shares: Sequence[Share]) -> tuple[str, list[str]]:
    """For Grades > Import, with its warnings. One row without an address would make Moodle refuse the whole file."""
    matched = [(student, share) for student, share in shares if student.email]
    rows = [[student.email, student.id, student.name, _grade(share, maximum)] for student, share in matched]
    warnings = _about_the_cap(matched)
    if unmatched := [f"{student.id} ({_grade(share, maximum)})" for student, share in shares if not student.email]:
        warnings.append(
            f"Left out, with no email address for Moodle to match: {', '.join(unmatched)}. "
            "Enter these grades by hand, or issue again with their addresses in the roster."
        )
    return to_csv([["Email address", "ID number", "Full name", column], *rows]), warnings


def _for_the_gradebook(finals: Finals, options: Options) -> tuple[str, list[str]]:
    maximum = options.out_of or IMPORTED_OUT_OF
    shares = [(final.student, _share(finals, final)) for final in finals.students]
    grades, warnings = gradebook(options.column or finals.room.assignment.title, maximum, shares)
    finals.warnings.append(
        "The class has seen no grading worksheet, so this CSV is for Grades > Import, matched by email. Its scores are "
        f"out of {points(maximum)}. A new column there is out of 100; for one with another maximum, give --out-of."
    )
    finals.warnings += warnings
    return grades, []
