"""The gradebook, the exports and a backup."""

import io
import re
from fractions import Fraction
from tempfile import TemporaryFile

from flask import abort, request, send_file

from grader.classes.decisions.marks_table import blank_table
from grader.classes.results.following import follow_up
from grader.classes.results.publish import survey
from grader.errors import GraderError
from grader.files import write
from grader.integrations import canvas
from grader.integrations.base import Options
from grader.integrations.export import EXPORTS
from grader.term import output
from grader.web.backup import write_backup
from grader.web.server import status_of
from grader.web.staff.desk import Desk
from grader.web.staff.overview import term_book
from grader.web.visit import Page, Visit

OFFERED = {
    "canvas": "Canvas: grades and feedback",
    "moodle": "Moodle: grades and feedback",
    "reports": "The reports, to hand out yourself",
    "moodle-sheets": "The sheets, for Moodle",
    "print": "The sheets, for the printer",
    "gradescope": "A Gradescope autograder",
}


def as_download(name: str, content: str | bytes) -> Page:
    data = content.encode() if isinstance(content, str) else content
    return send_file(io.BytesIO(data), as_attachment=True, download_name=name)


def offer(desk: Desk, error: str = "", **made: object) -> str:
    return desk.page(
        "downloads.html", **({"offered": OFFERED, "entered": request.form, "made": None, "error": error} | made)
    )


def _maximum(text: str) -> Fraction | None:
    if text and not re.fullmatch(r"[1-9]\d{0,5}([.,]\d\d?)?", text):
        raise GraderError("The column's maximum is a number of points, like 20.")
    return Fraction(text.replace(",", ".")) if text else None


def export(desk: Desk) -> Page:
    form, room = request.form, desk.room
    if form["to"] not in OFFERED:
        abort(404, "There is no such export.")
    try:
        options = Options(
            room.named_course,
            room.workers,
            desk.visit.staff_actor(),
            column=form.get("column", "").strip() or None,
            out_of=_maximum(form.get("out_of", "").strip()),
            graded_individually=True if "individually" in form else None,
        )
        made = EXPORTS[form["to"]](str(room.folder), options)
    except GraderError as error:
        return offer(desk, str(error)), status_of(error)
    for name in made.obsolete:
        (room.folder / "exports" / name).unlink(missing_ok=True)
    for name, content in made.files.items():
        write(room.folder / "exports" / name, content, private=True)
    return offer(desk, made=made)


def exported(visit: Visit, name: str) -> Page:
    files = {path.name: path for path in (visit.served.folder / "exports").glob("[!.]*") if path.is_file()}
    return as_download(name, (files.get(name) or abort(404, "There is no such export.")).read_bytes())


def gradebook(visit: Visit) -> Page:
    with visit.served.room(files_too=True) as room:
        follow_up(room)
        return as_download("grades.csv", survey(room).gradebook)


def blank_marks(visit: Visit) -> Page:
    with visit.served.room() as room:
        return as_download("marks.csv", blank_table(room.roster, room.assignment))


def of_the_term(visit: Visit, which: str) -> Page:
    book = term_book(visit)
    if which == "grades":
        return as_download("grades.csv", output.gradebook(book))
    with visit.site.rooms() as rooms:
        maxima = {column: most for room in rooms.values() for column, most in canvas.maxima_of(room).items()}
    made = output.for_lms(book, which, maxima, Options(visit.site.course, visit.site.workers, visit.staff_actor()))
    return as_download(*next(iter(made.files.items())))


def backup(visit: Visit) -> Page:
    whole = TemporaryFile()  # noqa: SIM115  # the response closes it
    write_backup(visit.site, visit.accounts, visit.staff_actor(), whole)
    whole.seek(0)
    return send_file(whole, as_attachment=True, download_name="backup.zip")
