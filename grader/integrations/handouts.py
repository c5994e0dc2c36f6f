"""A class's sheets, for Moodle to hand out or for the printer, and its reports, to hand out some other way."""

import io
from pathlib import Path

from grader.classes.classroom import Classroom
from grader.classes.issuing.issued_sheets import Sheet, sheets_of, ticket_of
from grader.classes.results.letters import with_sheets
from grader.classes.results.reports import numbered, reported
from grader.courses.terms import SITE_ONLY, refuse_if_set
from grader.courses.variant import Variant
from grader.errors import GraderError
from grader.integrations import moodle
from grader.integrations.base import Export, Options, zipped
from grader.integrations.finals import Finals
from grader.rendering.pdf import pdf, require_typst
from grader.workers.tickets import on_variants


def for_moodle(folder: str, options: Options) -> Export:
    with Classroom(Path(folder), options.course, options.workers) as room:
        refuse_if_set(room.assignment.spec, SITE_ONLY, "A sheet in Moodle", "Serve the class, and link it in Moodle.")
        if (sheet := moodle.worksheet_of(room)) is None:
            raise GraderError(
                "Moodle knows students by their numbers on the assignment's grading worksheet. Download that, and run: "
                f"grader grade --class {folder} WORKSHEET"
            )
        if moodle.is_for_groups(sheet):
            raise GraderError(
                "This Moodle assignment takes work in groups, so its feedback files go by the groups' numbers, which "
                "no worksheet has. Mail the sheets, or hand them out through an assignment without groups."
            )
        numbers, files, absent = moodle.listed_on(sheet, room), dict[str, bytes](), []
        for letter in with_sheets(room, room.roster.staying):
            student = letter.student
            if number := numbers.get(student.id):
                folder_name = moodle.folder_for(student.name, number)
                files |= {f"{folder_name}/{name}": content for name, content in letter.attachments.items()}
            else:
                absent.append(student.id)
        if not files:
            raise GraderError(
                "No student of this class is on the worksheet. Blind marking hides them: turn it off first."
            )
    notes = [
        "In Moodle, choose “Upload multiple feedback files in a zip”. Students see them once feedback is released.",
        "Before you export grades, download a fresh worksheet: Moodle skips one from before this upload.",
    ]
    warnings = [f"Left out: {', '.join(absent)} are not on the worksheet."] if absent else []
    return Export({"moodle-sheets.zip": zipped(files)}, notes, warnings)


def for_the_printer(folder: str, options: Options) -> Export:
    require_typst()
    try:
        import pypdf
    except ImportError:
        raise GraderError('This needs the pdf extra. In the grader\'s folder, run: pip install ".[pdf]"') from None
    whole, out = pypdf.PdfWriter(), io.BytesIO()
    with Classroom(Path(folder), options.course, options.workers) as room:
        refuse_if_set(room.assignment.spec, SITE_ONLY, "Paper", "Serve the class, or issue one with on_paper = true.")
        students = room.roster.staying
        jobs = ((ticket_of(room, sheet), sheet) for sheet in (sheets_of(room, student)[-1] for student in students))
        for _, pages in on_variants(options.workers, "Typesetting", _leaves, jobs, len(students)):
            whole.append(io.BytesIO(pages), import_outline=False)
    whole.write(out)
    note = f"{len(students)} sheets on {len(whole.pages)} pages. Printed on both sides, each starts on a fresh leaf."
    return Export({"sheets.pdf": out.getvalue()}, [note])


def _leaves(variant: Variant, sheet: Sheet) -> bytes:
    return pdf(variant, sheet.student, sheet.name, whole_leaves=True)


def reports(folder: str, options: Options) -> Export:
    with Classroom(Path(folder), options.course, options.workers) as room:
        finals, wanted = Finals(room, options), {}
        for student in (final.student for final in finals.students):
            for place, standing in enumerate(reported(finals.standings.outcome(student), finals.standings)):
                other = f"-{numbered('other-sitting', place)}" if place else ""
                wanted[f"{student.folder}{other}.html"] = standing, "html"
        files = finals.reports(wanted)
        finals.note_exported(*files.values())
    return Export(
        {"reports.zip": zipped(files)}, [f"Reports: {len(files)}. Give each student their own."], finals.warnings
    )
