"""Giving each student on a roster a variant of their own."""

import hmac
import secrets
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from grader.batch.tickets import Ticket, on_variants
from grader.batch.workers import Workers
from grader.classes.classroom import Classroom, Directory, Student
from grader.classes.roster import canvas_maxima, is_worksheet, read_roster
from grader.classes.store import FILE, encode
from grader.courses.course import Course
from grader.courses.variant import Variant
from grader.errors import CourseError, GraderError
from grader.files import safe_name, write
from grader.rendering.pdf import pdf, require_typst
from grader.rendering.sheets import sheet_files

T = TypeVar("T")
Keys = dict[str, tuple[str, str, str]]  # by part: the key as shown, its tolerance and its fingerprint


class Issued(NamedTuple):
    new: int
    total: int


def keys_of(variant: Variant) -> Keys:
    """The keys, kept for explaining a regrade and for the search for copying. Marking never uses them."""
    keys = {}
    for exercise, question in variant.questions.items():
        for part in variant.parts(exercise):
            try:
                if part not in variant.assignment.by_person:
                    form, value = question.form(part.name), question.key(part.name).value
                    keys[str(part)] = (form.show(value), form.tolerance.written, form.fingerprint(value))
            except CourseError:
                continue
    return keys


def batches(items: Iterator[T], size: int = 100) -> Iterator[list[T]]:
    while batch := list(islice(items, size)):
        yield batch


def issue(
    name: str,
    roster: Path,
    folder: Path,
    course: Path | None,
    workers: Workers,
    *,
    seed: str | None,
    pdfs: bool = False,
) -> Issued:
    listed, table = read_roster(roster)
    if pdfs:
        require_typst()
    is_new = not (folder / FILE).exists() or not (folder / FILE).stat().st_size
    if is_new:
        if (folder / "sheets").exists():
            raise GraderError(f"{folder} has sheets, but its {FILE} is missing or empty. Restore that from a backup.")
        Course(course).named_by_instructor(name)
    with Classroom(folder, course, create=is_new) as room:
        with room.store.transaction():
            _begin(room, name, course, seed)
            if is_worksheet(table):
                room.store.set("worksheet", encode(table))
            if maxima := canvas_maxima(table):
                room.store.set("canvas_maxima", encode(maxima))
        new = _newcomers(room, listed)
        secret = room.store.setting("secret")
        seeds = {student.id: _derive(secret, "data", room.setup.name, student.id) for student in new}
        jobs = [(Ticket(room.setup, student.variant, seed=seeds[student.id]), student) for student in new]
        for batch in batches(on_variants(workers, "Drawing variants", _draw, jobs, len(jobs))):
            _enrol(room, batch)
        _write_missing(room, workers, pdfs)
        return Issued(len(new), len(room.students()))


def _derive(secret: str, *purpose: str) -> str:
    return hmac.new(secret.encode(), "\0".join(purpose).encode(), "sha256").hexdigest()


def _begin(room: Classroom, name: str, course: Path | None, seed: str | None) -> None:
    store = room.store
    secret = secrets.token_hex(32) if seed is None else _derive(seed, "secret")
    if store.value("SELECT count(*) FROM students"):
        if Path(name).stem.casefold() != room.setup.name:
            raise GraderError(
                f"{room.folder} is the class for “{room.setup.name}”. Give another assignment another --out."
            )
        if seed is not None and secret != store.setting("secret"):
            raise GraderError(f"{room.folder} was issued with another seed. Leave out --seed to add students to it.")
        return
    assignment = Course(course).named_by_instructor(name)
    secret = secret if seed is not None else store.setting("secret") or secret
    store.run("DELETE FROM settings")
    store.set("secret", secret)
    store.set("assignment", assignment.name)
    store.set("spec", encode(assignment.spec))
    store.set("parts", encode(list(assignment.points)))
    if course:
        room.remember("course", course)
    if name.endswith(".toml"):
        room.remember("assignment_file", Path(name))


def _newcomers(room: Classroom, listed: Sequence[Student]) -> list[Student]:
    """Those not yet in the class. The others gain whatever ids this roster adds."""
    directory, secret = Directory(room.students()), room.store.setting("secret")
    ids, new = {student.id for student in listed}, []
    with room.store.transaction():
        for student in listed:
            known = directory.by_id.get(student.id)
            if known is None:
                # The same person in another system's roster, unless this roster lists them under their old id as well.
                others = [
                    directory.one(value, system)
                    for system, value in [("email", student.email), *student.aliases.items()]
                ]
                others += [
                    directory.one(student.id, "id", "sis", "login"),
                    directory.one(student.id.lstrip("0"), "number"),
                ]
                known = next((other for other in others if other and other.id not in ids), None)
            if known is None:
                new.append(student._replace(variant=f"class-{_derive(secret, 'label', student.id)[:10]}"))
            else:
                details = (
                    student.name or known.name,
                    student.email or known.email,
                    encode(known.aliases | student.aliases),
                )
                room.store.run("UPDATE students SET name = ?, email = ?, aliases = ? WHERE id = ?", *details, known.id)
    taken = {student.folder.casefold() for student in directory.by_id.values()}
    return [student._replace(folder=safe_name(student.id, taken)) for student in new]


def _draw(variant: Variant, student: Student) -> tuple[str, str, dict[str, str]]:
    files = sheet_files(variant, student.id, student.name)  # raises if an exercise could not be drawn
    return encode(variant.data), encode(keys_of(variant)), files


def _enrol(room: Classroom, batch: list[tuple[Student, tuple[str, str, dict[str, str]]]]) -> None:
    """The store first, and then the files: a sheet never exists without the data to mark it by."""
    sheets = {}
    with room.store.transaction():
        for student, drawn in batch:
            if not room.students("id = ?", student.id):  # another grader may be issuing too
                columns = "id, name, email, aliases, folder, variant"
                row = (*student[:3], encode(student.aliases), student.folder, student.variant)
                room.store.run(f"INSERT INTO students ({columns}) VALUES (?, ?, ?, ?, ?, ?)", *row)
                room.store.run("INSERT INTO variants VALUES (?, ?, ?)", student.id, *drawn[:2])
                room.store.log(student.id, f"was issued variant {student.variant}")
                sheets[student.folder] = drawn[2]
    for folder, files in sheets.items():
        for name, content in files.items():
            write(room.folder / "sheets" / folder / name, content)


def _write_missing(room: Classroom, workers: Workers, pdfs: bool) -> None:
    def wanted(student: Student) -> dict[str, Path]:
        names = ["sheet.html", "answers.txt", "sheet.pdf"] if pdfs else ["sheet.html", "answers.txt"]
        paths = {name: room.folder / "sheets" / student.folder / name for name in names}
        paths |= {"key.pdf": room.folder / "keys" / f"{student.folder}.pdf"} if pdfs else {}
        return {name: path for name, path in paths.items() if not path.exists()}

    jobs = [(room.ticket(student), (student, paths)) for student in room.students() if (paths := wanted(student))]
    list(on_variants(workers, "Writing sheets", _write, jobs, len(jobs)))


def _write(variant: Variant, job: tuple[Student, dict[str, Path]]) -> bool:
    student, paths = job
    for name, path in paths.items():
        if name.endswith(".pdf"):
            write(path, pdf(variant, student.id, student.name, with_key=name == "key.pdf"))
        else:
            write(path, sheet_files(variant, student.id, student.name)[name])
    return True
