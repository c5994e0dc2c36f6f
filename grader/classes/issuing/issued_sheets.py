"""The sheets in a class's folder: whose each is, and writing those that are missing or out of date."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from grader.answer_files.submission import read
from grader.classes import digests
from grader.classes.classroom import Classroom
from grader.classes.issuing.texts import Texts
from grader.classes.roster.entrant import group_id
from grader.classes.store.facts import Student
from grader.courses.variant import Variant
from grader.errors import BadFile
from grader.files import write
from grader.marking.mark import answers_to
from grader.records import encode
from grader.rendering.pdf import pdf
from grader.rendering.sheets import sheet_files
from grader.workers.tickets import Setup, Ticket, on_variant, on_variants

_NEEDED = ("sheet.html", "answers.txt")


class Sheet(NamedTuple):
    """One student's, for one sitting. Each member of a group has their own copy of its sheet."""

    student: str
    name: str
    variant: str
    setup: Setup  # a re-sit has its own title and due date
    folder: Path

    @property
    def paths(self) -> dict[str, Path]:
        own = {name: self.folder / name for name in (*_NEEDED, "sheet.pdf")}
        return own | {"key.pdf": self.folder.parent.parent / "keys" / f"{self.folder.name}.pdf"}


def first_sheet(room: Classroom, student: Student) -> Sheet:
    name = " · ".join(filter(None, [student.name, student.group and group_id(student.group)]))
    return Sheet(student.id, name, student.variant, room.setup, room.folder / "sheets" / student.folder)


def sheets_of(room: Classroom, student: Student) -> list[Sheet]:
    """The last is the one that they are to work on."""
    sheets = [first_sheet(room, student)]
    for entrant in room.roster.later_sittings(student):
        spec = structs.replace(room.assignment.spec, title=room.title_of(entrant))
        if terms := room.roster.resit_terms(entrant):
            due = terms.due[: len("2027-01-15T17:00:00")] if spec.timezone else terms.due  # a zone's name reads better
            penalty = spec.late_penalty if due and not room.assignment.terms.closes else "0%"
            spec = structs.replace(spec, due=due, late_penalty=penalty, opens="", closes="", grace="")
        setup, folder = (
            replace(room.setup, spec=encode(spec)),
            room.folder / "sheets" / (student.folder + entrant.suffix),
        )
        sheets.append(Sheet(student.id, student.name, entrant.variant, setup, folder))
    return sheets


def ticket_of(room: Classroom, sheet: Sheet) -> Ticket:
    return Ticket(sheet.setup, sheet.variant, room.store.data(sheet.variant))


def blank_answer_file(room: Classroom, sheet: Sheet) -> str:
    """Afresh, since someone may have typed into the one on the disk."""
    return on_variant(room.workers, ticket_of(room, sheet), partial(_files, Texts.of(room), sheet))["answers.txt"]


def _files(texts: Texts, sheet: Sheet, variant: Variant) -> dict[str, str]:
    return sheet_files(variant, sheet.student, sheet.name, texts.view(variant))


def _in_use(room: Classroom) -> list[Sheet]:
    if room.assignment.needs_the_site:
        return []
    return [sheet for student in room.roster.staying for sheet in sheets_of(room, student)]


def outdated_sheets(room: Classroom) -> list[str]:
    """A word to the instructor, if the questions or the terms have changed since sheets were written."""
    wording = digests.of_wording(room.assignment)
    with room.store.transaction():
        for variant in (variant for variant, known in room.store.wordings().items() if not known):
            room.store.set_wording(variant, wording.digest)
    stale = {variant for variant, known in room.store.wordings().items() if not wording.is_current(known)}
    if not stale or not (outdated := sum(sheet.variant in stale for sheet in _in_use(room))):
        return []
    name = room.store.setting("assignment_file") or room.setup.name
    return [
        f"The wording, points or due date have changed since {outdated:,} of the issued sheets were written. "
        f"To write them again, with the same numbers: grader issue {name} --out {room.folder} --rewrite"
    ]


def discard(room: Classroom, sheet: Sheet) -> None:
    """So that it is written afresh. Answers that someone has typed into it are kept."""
    for name, path in sheet.paths.items():
        if name == "answers.txt" and path.exists() and not _is_untouched(room, path):
            path.replace(path.with_name(f"answers-{sheet.variant}.txt"))
        path.unlink(missing_ok=True)


def have_pdfs(room: Classroom, students: Iterable[Student]) -> bool:
    """Whether any of these was issued one."""
    return any(first_sheet(room, student).paths["sheet.pdf"].exists() for student in students)


def write_sheets(room: Classroom, *, pdfs: bool = False, rewrite: bool = False) -> None:
    """Those that are missing and, if asked, those that are out of date."""
    wording, written = digests.of_wording(room.assignment), room.store.wordings()

    def wanted(sheet: Sheet) -> dict[str, Path]:
        paths, is_outdated = sheet.paths, rewrite and not wording.is_current(written[sheet.variant])
        if not (pdfs or (is_outdated and paths["sheet.pdf"].exists())):
            paths = {name: paths[name] for name in _NEEDED}
        if is_outdated and paths["answers.txt"].exists() and not _is_untouched(room, paths["answers.txt"]):
            del paths["answers.txt"]
        return {name: path for name, path in paths.items() if is_outdated or not path.exists()}

    due = [] if room.is_scratch else [(sheet, paths) for sheet in _in_use(room) if (paths := wanted(sheet))]
    jobs = ((ticket_of(room, sheet), (sheet, paths)) for sheet, paths in due)
    for (sheet, paths), _ in on_variants(
        room.workers, "Writing sheets", partial(_write, Texts.of(room)), jobs, len(due)
    ):
        if "sheet.html" in paths:
            room.store.set_wording(sheet.variant, wording.digest)


def _is_untouched(room: Classroom, path: Path) -> bool:
    try:
        return not any(answer.text for answer in answers_to(room.assignment, read(path))[0].values())
    except BadFile:
        return False


def _write(texts: Texts, variant: Variant, job: tuple[Sheet, dict[str, Path]]) -> None:
    sheet, paths = job
    files = _files(texts, sheet, variant)
    for name, path in paths.items():
        write(path, files.get(name) or pdf(variant, sheet.student, sheet.name, with_key=name == "key.pdf"))
