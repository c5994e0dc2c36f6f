"""Giving each student on a roster a variant of their own."""

import hmac
import secrets
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from grader.batch.tickets import Ticket, on_variants
from grader.batch.workers import Workers, batches
from grader.classes import editions
from grader.classes.classroom import Classroom
from grader.classes.directory import Directory
from grader.classes.intake.identities import match
from grader.classes.intake.roster import Roster, canvas_maxima, read_roster
from grader.classes.intake.worksheets import is_worksheet
from grader.classes.keys import keys_of
from grader.classes.store.records import Key, Student
from grader.classes.store.store import FILE
from grader.classes.texts import Texts
from grader.courses.course import Course
from grader.courses.variant import Variant
from grader.errors import BadFile, GraderError
from grader.files import safe_name, write
from grader.marking.mark import answers_to
from grader.reading.submission import read
from grader.records import encode
from grader.rendering.pdf import pdf, require_typst
from grader.rendering.sheets import sheet_files


class Choices(NamedTuple):
    seed: str | None = None
    pdfs: bool = False
    rewrite: bool = False  # the sheets whose wording is out of date
    accept_changes: bool = False  # of identity, where they are doubtful


class Issued(NamedTuple):
    new: int
    total: int
    remarks: list[str]


class _Drawn(NamedTuple):
    data: dict[str, Any]
    keys: dict[str, Key]
    files: dict[str, str]


def issue(name: str, roster: Path, folder: Path, course: Path | None, workers: Workers, choices: Choices) -> Issued:
    listed = read_roster(roster)
    if choices.pdfs:
        require_typst()
    is_new = not (folder / FILE).exists() or not (folder / FILE).stat().st_size
    if is_new:
        if (folder / "sheets").exists():
            raise GraderError(f"{folder} has sheets, but its {FILE} is missing or empty. Restore that from a backup.")
        Course(course).named_by_instructor(name)
    with Classroom(folder, course, create=is_new) as room:
        with room.store.transaction():
            _begin(room, name, course, choices.seed)
            new, changes = _take_roster(room, listed, choices.accept_changes)
        texts = Texts.of(room)
        _enrol(room, workers, texts, new)
        _write_sheets(room, workers, texts, choices)
        remarks = [*listed.remarks, *changes, *outdated_sheets(room)]
        if room.edited_setup != room.setup:
            remarks.append(f"The assignment's file has changed. To take that up: grader grade --class {folder}")
        return Issued(len(new), len(room.store.students()), remarks)


def _derive(secret: str, *purpose: str) -> str:
    return hmac.new(secret.encode(), "\0".join(purpose).encode(), "sha256").hexdigest()


def _begin(room: Classroom, name: str, course: Path | None, seed: str | None) -> None:
    store = room.store
    secret = secrets.token_hex(32) if seed is None else _derive(seed, "secret")
    if store.students():
        if Path(name).stem.casefold() != room.setup.name:
            remedy = "Give another assignment another --out."
            raise GraderError(f"{room.folder} is the class for “{room.setup.name}”. {remedy}")
        if seed is not None and secret != store.setting("secret"):
            raise GraderError(f"{room.folder} was issued with another seed. Leave out --seed to add students to it.")
    else:
        assignment = Course(course).named_by_instructor(name)
        secret = secret if seed is not None else store.setting("secret") or secret
        store.clear_settings()
        store.set("secret", secret)
        store.set("assignment", assignment.name)
        store.set("spec", encode(assignment.spec))
        store.set("parts", encode(list(assignment.points)))
        if course:
            room.remember("course", course)
    if name.endswith(".toml") and Path(name).is_file():
        room.remember("assignment_file", Path(name))


def _take_roster(room: Classroom, roster: Roster, accept_changes: bool) -> tuple[list[Student], list[str]]:
    """Returns those not yet in the class, and what has changed for the others."""
    store, known = room.store, room.store.students()
    matched = match(roster.students, Directory(known), accept_changes=accept_changes)
    for student in matched.updated:
        store.update_student(student)
    for id, change in matched.changes:
        store.log(id, change)
    if is_worksheet(roster.table.header):
        store.set("worksheet", encode(roster.table))
    if maxima := canvas_maxima(roster.table):
        store.set("canvas_maxima", encode(maxima))
    taken, secret = {student.folder.casefold() for student in known}, store.setting("secret")
    new = [
        replace(
            student, folder=safe_name(student.id, taken), variant=f"class-{_derive(secret, 'label', student.id)[:10]}"
        )
        for student in matched.new
    ]
    return new, [f"{id}: {change}." for id, change in matched.changes]


def _enrol(room: Classroom, workers: Workers, texts: Texts, new: list[Student]) -> None:
    """The store first, and then the files: a sheet never exists without the data to mark it by."""
    store, setup, wording = room.store, room.setup, editions.of_wording(room.assignment)
    secret = store.setting("secret")
    jobs = ((Ticket(setup, s.variant, seed=_derive(secret, "data", setup.name, s.id)), s) for s in new)
    for batch in batches(on_variants(workers, "Drawing variants", partial(_draw, texts), jobs, len(new))):
        with store.transaction():
            # Another grader may be issuing too.
            fresh = [(student, drawn) for student, drawn in batch if not store.has_student(student.id)]
            for student, drawn in fresh:
                store.enrol(student, drawn.data, drawn.keys, wording)
                store.log(student.id, f"was issued variant {student.variant}")
        for student, drawn in fresh:
            for name, content in drawn.files.items():
                write(room.folder / "sheets" / student.folder / name, content)


def _draw(texts: Texts, variant: Variant, student: Student) -> _Drawn:
    files = sheet_files(variant, student.id, student.name, texts.view(variant))  # raises if the draw failed
    return _Drawn(variant.data, keys_of(variant), files)


def outdated_sheets(room: Classroom) -> list[str]:
    """A word to the instructor, if the questions or the terms have changed since sheets were written."""
    wording = editions.of_wording(room.assignment)
    with room.store.transaction():
        for variant in (variant for variant, known in room.store.wordings().items() if not known):
            room.store.set_wording(variant, wording)
    if not (outdated := sum(known != wording for known in room.store.wordings().values())):
        return []
    name = room.store.setting("assignment_file") or room.setup.name
    return [
        f"The wording, points or due date have changed since {outdated:,} of the issued sheets were written. "
        f"To write them again, with the same numbers: grader issue {name} --roster ROSTER --out {room.folder} --rewrite"
    ]


def _write_sheets(room: Classroom, workers: Workers, texts: Texts, choices: Choices) -> None:
    """Those that are missing and, if asked, those that are out of date."""
    wording, written = editions.of_wording(room.assignment), room.store.wordings()

    def is_outdated(student: Student) -> bool:
        return choices.rewrite and written[student.variant] != wording

    def wanted(student: Student) -> dict[str, Path]:
        paths = {name: room.folder / "sheets" / student.folder / name for name in ("sheet.html", "answers.txt")}
        if choices.pdfs or (is_outdated(student) and paths["sheet.html"].with_suffix(".pdf").exists()):
            paths["sheet.pdf"] = paths["sheet.html"].with_suffix(".pdf")
            paths["key.pdf"] = room.folder / "keys" / f"{student.folder}.pdf"
        if is_outdated(student) and paths["answers.txt"].exists() and not _is_untouched(room, paths["answers.txt"]):
            del paths["answers.txt"]
        return {name: path for name, path in paths.items() if is_outdated(student) or not path.exists()}

    due = [(student, paths) for student in room.store.students() if (paths := wanted(student))]
    jobs = ((room.ticket(student), (student, paths)) for student, paths in due)
    for (student, paths), _ in on_variants(workers, "Writing sheets", partial(_write, texts), jobs, len(due)):
        if "sheet.html" in paths:
            room.store.set_wording(student.variant, wording)


def _is_untouched(room: Classroom, path: Path) -> bool:
    try:
        return not any(answer.text for answer in answers_to(room.assignment, read(path))[0].values())
    except BadFile:
        return False


def _write(texts: Texts, variant: Variant, job: tuple[Student, dict[str, Path]]) -> None:
    student, paths = job
    files = sheet_files(variant, student.id, student.name, texts.view(variant))
    for name, path in paths.items():
        write(path, files.get(name) or pdf(variant, student.id, student.name, with_key=name == "key.pdf"))
