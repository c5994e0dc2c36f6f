"""An open class: its students, its assignment and their variants."""

import hashlib
import os
import unicodedata
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from grader.batch.tickets import Setup, Ticket
from grader.classes.store import Store, encode
from grader.courses.assignment import Assignment
from grader.courses.course import Course
from grader.errors import GraderError, closest, quote
from grader.version import __version__


class Student(NamedTuple):
    id: str
    name: str = ""
    email: str = ""
    aliases: dict[str, str] = {}  # noqa: RUF012  # never changed. By system: canvas, sis, login, moodle
    folder: str = ""
    variant: str = ""
    extension: str = ""


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


class Directory:
    """Finds students by any name that they go by."""

    def __init__(self, students: Iterable[Student]) -> None:
        self.by_id = {student.id: student for student in students}
        self._index: dict[tuple[str, str], list[Student]] = {}
        for student in self.by_id.values():
            fields = {"id": student.id, "email": student.email, "variant": student.variant, **student.aliases}
            fields |= {"mailbox": student.email.partition("@")[0], "number": student.id.lstrip("0")}
            for system, value in [*fields.items(), *(("name", spelling) for spelling in _name_orders(student.name))]:
                if value:
                    self._index.setdefault((system, _folded(value)), []).append(student)
        self.systems = {system for system, _ in self._index}

    def all(self, system: str, value: str) -> list[Student]:
        return self._index.get((system, _letters(value) if system == "name" else _folded(value)), [])

    def one(self, value: str, *systems: str) -> Student | None:
        """The only student whom `value` names in the first of the systems that knows it."""
        if "id" in systems and value in self.by_id:
            return self.by_id[value]
        found = next(filter(None, (self.all(system, value) for system in systems)), [])
        return found[0] if len(found) == 1 else None

    def find(self, value: str) -> Student | None:
        return self.one(value, "id", "email", "sis", "login", "number", "canvas", "name")


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def _name_orders(name: str) -> set[str]:
    """The name's letters with any of its words first, since systems disagree on where the surname goes."""
    words = name.replace(",", " ").split()[:8]
    return {_letters("".join(words[at:] + words[:at])) for at in range(len(words))}


class Classroom(AbstractContextManager["Classroom"]):
    def __init__(self, folder: Path, course: Path | None = None, *, create: bool = False) -> None:
        self.folder, self._course = folder, course
        self.store = Store(folder, create=create)

    def __exit__(self, *exception: object) -> None:
        self.store.close()

    @cached_property
    def setup(self) -> Setup:
        store = self.store
        if not store.setting("assignment"):
            raise GraderError(f"{self.folder} has no assignment yet. Run `grader issue` again.")
        course = self._course or self._recall("course")
        if course is None and store.setting("course"):
            raise GraderError(f"This class's course is no longer at {store.setting('course')}. Name it with --course.")
        parts = store.decode(store.setting("parts"), tuple[str, ...])
        return Setup(course, store.setting("assignment"), store.setting("spec"), parts)

    @property
    def assignment(self) -> Assignment:
        return self.setup.assignment

    def forget_setup(self) -> None:
        """Read the assignment and the course afresh on next use: another grader may have changed them."""
        vars(self).pop("setup", None)

    def remember(self, name: str, path: Path) -> None:
        """Note where something is, in a way that survives a move of the class alone or of both together."""
        self.store.set(name, str(path.resolve()))
        same_drive = path.resolve().drive == self.folder.resolve().drive
        self.store.set(f"{name}_nearby", os.path.relpath(path.resolve(), self.folder.resolve()) if same_drive else "")

    def _recall(self, name: str) -> Path | None:
        if not self.store.setting(name):
            return None
        places = [self.folder.resolve() / nearby for nearby in [self.store.setting(f"{name}_nearby")] if nearby]
        places.append(Path(self.store.setting(name)))
        return next((p.resolve() for p in places if (p / "exercises" if name == "course" else p).exists()), None)

    def adopt_assignment(self) -> None:
        """Take up changes to the assignment's file, such as points. If the file is gone, the stored copy stands."""
        course, file = Course(self.setup.course), self._recall("assignment_file")
        if file or (not self.store.setting("assignment_file") and self.setup.name in course):
            current = course.named_by_instructor(str(file) if file else self.setup.name)
            if (spec := encode(current.spec)) != self.setup.spec:
                adopted = replace(self.setup, spec=spec)
                _ = adopted.assignment
                with self.store.transaction():
                    self.store.log(None, f"the assignment changed from {self.setup.spec} to {spec}")
                    self.store.set("spec", spec)
                self.setup = adopted

    def set_feedback(self, level: str | None) -> None:
        """Choose how much this class's reports show from now on."""
        if level and level != self.store.setting("feedback"):
            with self.store.transaction():
                self.store.set("feedback", level)
                self.store.run("UPDATE students SET revision = revision + 1")

    @property
    def is_up_to_date(self) -> bool:
        """Whether the stored marks were given by the course as it is now."""
        return not self.store.value("SELECT 1 FROM marks WHERE edition NOT IN ('', ?) LIMIT 1", self.edition)

    @property
    def edition(self) -> str:
        """A digest of all that automatic marks depend on."""
        digest = hashlib.sha256(f"{__version__}{self.setup.spec}".encode())
        exercises = self.assignment.exercises.values()
        folders = sorted({exercise.solver_path.parent for exercise in exercises})
        for path in [
            *(e.spec_path for e in exercises),
            *(p for folder in folders for p in sorted(folder.rglob("*.py"))),
        ]:
            digest.update(path.read_bytes())
        return digest.hexdigest()[:16]

    def students(self, where: str = "1", *values: object) -> list[Student]:
        sql = f"SELECT id, name, email, aliases, folder, variant, extension FROM students WHERE {where} ORDER BY rowid"
        rows = self.store.run(sql, *values)
        return [Student(*row[:3], self.store.decode(row[3], dict[str, str]), *row[4:]) for row in rows]  # type: ignore[call-arg]

    def find(self, name: str) -> Student:
        directory = Directory(self.students())
        if student := directory.find(name) or next((s for s in directory.by_id.values() if s.folder == name), None):
            return student
        near = closest(name, directory.by_id)
        raise GraderError(f"{quote(name)} is not in this class." + (f" Did you mean {near}?" if near else ""))

    def data(self, student: str) -> dict[str, Any]:
        return self.store.decode(
            self.store.value("SELECT data FROM variants WHERE student = ?", student), dict[str, Any]
        )

    def ticket(self, student: Student) -> Ticket:
        return Ticket(self.setup, student.variant, self.data(student.id))
