"""The store, behind typed methods. Every write is part of a transaction."""

import hashlib
import stat
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, TypeVar

from msgspec.structs import replace

from grader.answer_files.submission import Note
from grader.classes.store import migrations
from grader.classes.store.acts import Acts
from grader.classes.store.changes import NEW_FILES, Changes
from grader.classes.store.database import Database, now, user
from grader.classes.store.facts import (
    EVERYONE,
    Announced,
    Arrival,
    Basis,
    Collection,
    Event,
    Key,
    Listing,
    Marks,
    Ruling,
    RulingKind,
    Sitting,
    Student,
)
from grader.errors import Failure, GraderError
from grader.marking.result import PartResult
from grader.records import encode

T = TypeVar("T")
FILE = "class.sqlite"
Setting = Literal[
    "secret", "assignment", "spec", "parts", "feedback", "course", "assignment_file", "worksheet", "worksheet_used",
    "canvas_maxima", "graded_individually", "groups", "upgrade", "followed", "sections", "lms_key",
]  # fmt: skip
_RULING = "student, kind, subject, value, reason, who, id"
_IN_FORCE = (
    "NOT EXISTS (SELECT 1 FROM take_backs AS t WHERE t.collection = own.collection AND t.file IN ('', own.file))"
)


def _keep_private(path: Path) -> None:
    """Shut out the machine's other users. Rights that were given to a group alone are meant, and stay."""
    with suppress(OSError):  # only its owner can
        if (mode := path.stat().st_mode) & stat.S_IRWXO:
            path.chmod(mode & stat.S_IRWXU)


class Store:
    """One connection. Each thread opens its own."""

    def __init__(self, folder: Path, *, create: bool = False, scratch: bool = False) -> None:
        """With `scratch`, all that is written goes to a copy, and vanishes."""
        if create:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            (folder / FILE).touch(0o600)
        elif not (folder / FILE).is_file():
            remedy = "Check the path, or make one with `grader issue`."
            raise GraderError(f"{folder} is not a class: it has no {FILE}. {remedy}")
        for path in (folder, *folder.glob("class*.sqlite")):
            _keep_private(path)
        self._db = Database(folder / FILE)
        self.changes = Changes(self._db)
        self.acts = Acts(self._db, self.changes)
        self.author = user()  # of what is written
        try:
            if create:
                migrations.create(self._db)
            if scratch:
                self._db.detach()
            migrations.bring_up_to_date(self._db, keep_backup=not scratch)
        except GraderError:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()

    def transaction(self) -> AbstractContextManager[None]:
        return self._db.transaction()

    def snapshot(self) -> AbstractContextManager[None]:
        return self._db.snapshot()

    def back_up(self, target: Path) -> None:
        self._db.back_up(target)

    def check_integrity(self) -> None:
        """Reads the whole file, so it is for runs that do that anyway."""
        if (verdict := self._db.value("PRAGMA quick_check(1)")) != "ok":
            raise self._db.damaged(" ".join(verdict.split()))

    # Settings and history

    def setting(self, name: Setting) -> str:
        return str(self._db.value("SELECT value FROM settings WHERE name = ?", name) or "")

    def record(self, name: Setting, kind: type[T]) -> T | None:
        """A setting that holds JSON."""
        return self._db.decode(text, kind) if (text := self.setting(name)) else None

    def set(self, name: Setting, value: str) -> None:
        self._db.insert("settings", name, value, on_conflict="REPLACE")

    def clear_settings(self) -> None:
        self._db.run("DELETE FROM settings")

    def log(self, student: str | None, event: str) -> None:
        self._db.insert("history", None, now(), self.author, student, event)

    def history(self, *students: str) -> list[Event]:
        among = ", ".join("?" for _ in students)
        rows = self._db.run(
            f"SELECT at, who, student, event FROM history WHERE student IN ({among}) ORDER BY id", *students
        )
        return [Event(*row) for row in rows]

    # Students and their variants

    def students(self) -> list[Student]:
        return [self._db.decode(row[0], Student) for row in self._db.run("SELECT record FROM students ORDER BY rowid")]

    def student(self, id: str) -> Student:
        return self._db.decode(self._db.value("SELECT record FROM students WHERE id = ?", id), Student)

    def has_student(self, id: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM students WHERE id = ?", id))

    def add_variant(self, label: str, data: dict[str, Any], keys: dict[str, Key], wording: str) -> None:
        """One that is there already stays as it is."""
        self._db.insert("variants", label, encode(data), encode(keys), wording, on_conflict="IGNORE")

    def enrol(self, student: Student) -> None:
        self._db.insert("students", student.id, encode(student), "", "0", "")
        self.changes.note(EVERYONE)

    def update_student(self, student: Student) -> None:
        self._db.run("UPDATE students SET record = ? WHERE id = ?", encode(student), student.id)
        self.changes.note(EVERYONE)

    def add_own_sitting(self, student: Student, variant: str) -> None:
        """It bears on nobody else: no file that has come can be for it."""
        sittings = (*student.later, Sitting(variant, self.last_collection(), is_own=True))
        self._db.run(
            "UPDATE students SET record = ? WHERE id = ?", encode(replace(student, later=sittings)), student.id
        )
        self.changes.note(student.id)

    def has_variant(self, label: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM variants WHERE label = ?", label))

    def data(self, variant: str) -> dict[str, Any]:
        return self._db.decode(self._db.value("SELECT data FROM variants WHERE label = ?", variant), dict[str, Any])

    def keys(self, variant: str) -> dict[str, Key]:
        return self._db.decode(self._db.value("SELECT keys FROM variants WHERE label = ?", variant), dict[str, Key])

    def set_keys(self, variant: str, keys: dict[str, Key]) -> None:
        self._db.run("UPDATE variants SET keys = ? WHERE label = ?", encode(keys), variant)

    def wordings(self) -> dict[str, str]:
        """By variant, a digest of the wording that its sheet was written from. Format 1 kept none."""
        return dict(self._db.run("SELECT label, wording FROM variants"))

    def set_wording(self, variant: str, wording: str) -> None:
        self._db.run("UPDATE variants SET wording = ? WHERE label = ?", wording, variant)

    # What was handed in

    def keep(self, data: bytes) -> str:
        """Returns the digest by which `content` finds it."""
        self._db.insert("contents", digest := hashlib.sha256(data).hexdigest(), data, on_conflict="IGNORE")
        return digest

    def has_content(self, data: bytes) -> bool:
        return bool(self._db.value("SELECT 1 FROM contents WHERE digest = ?", hashlib.sha256(data).hexdigest()))

    def content(self, digest: str) -> bytes:
        if (data := self._db.value("SELECT data FROM contents WHERE digest = ?", digest)) is None:
            raise self._db.damaged("a file has lost its contents")
        return bytes(data)

    def add_collection(self, source: str, arrivals: Sequence[Arrival]) -> int:
        id = self._db.insert("collections", None, now(), self.author, source)
        for arrival in arrivals:
            self._db.insert("arrivals", None, id, arrival.file, arrival.digest, encode(replace(arrival, collection=id)))
        self.changes.note(NEW_FILES)
        return id

    def add_worksheet(self, collection: int, file: str, digest: str, listings: Sequence[Listing]) -> None:
        rows = encode([replace(listing, collection=collection) for listing in listings])
        self._db.insert("worksheets", None, collection, file, digest, rows)
        self.changes.note(EVERYONE)

    def collections(self) -> list[Collection]:
        whole = "id IN (SELECT collection FROM take_backs WHERE file = '')"
        rows = self._db.run(f"SELECT id, at, who, source, {whole} FROM collections ORDER BY id")
        return [Collection(id, at, who, source, bool(gone)) for id, at, who, source, gone in rows]

    def last_collection(self) -> int:
        return int(self._db.value("SELECT max(id) FROM collections") or 0)

    def times_of_collections(self, after: int = 0) -> dict[int, str]:
        return dict(self._db.run("SELECT id, at FROM collections WHERE id > ?", after))

    def arrivals(self, *, after: int = 0, taken_back_too: bool = False) -> list[Arrival]:
        """`after` is a collection."""
        sql = f"SELECT record FROM arrivals AS own WHERE collection > ? AND (? OR {_IN_FORCE}) ORDER BY collection, id"
        return [self._db.decode(row[0], Arrival) for row in self._db.run(sql, after, taken_back_too)]

    def taken_back(self, data: bytes) -> list[Arrival]:
        """The arrivals of these contents that no longer count."""
        sql = f"SELECT record FROM arrivals AS own WHERE digest = ? AND NOT {_IN_FORCE}"
        return [self._db.decode(row[0], Arrival) for row in self._db.run(sql, hashlib.sha256(data).hexdigest())]

    def listings(self) -> list[Listing]:
        rows = self._db.run(f"SELECT listings FROM worksheets AS own WHERE {_IN_FORCE} ORDER BY id")
        return [listing for row in rows for listing in self._db.decode(row[0], list[Listing])]

    def worksheets(self) -> list[Arrival]:
        rows = self._db.run(f"SELECT file, digest, collection FROM worksheets AS own WHERE {_IN_FORCE} ORDER BY id")
        return [Arrival(*row) for row in rows]

    def take_back(self, collection: int, file: str = "") -> None:
        """One file, or with none the whole collection."""
        self._db.insert("take_backs", collection, file, on_conflict="IGNORE")
        self.changes.note(EVERYONE)

    def add_ruling(self, ruling: Ruling) -> None:
        student, kind, subject, value, reason, *_ = ruling
        self._db.insert("rulings", None, student, kind, subject, value, reason, self.author, now())
        self.changes.note(EVERYONE if kind == "resit" else student)  # a re-sit bears on whose a file is

    def ruling(self, student: str, kind: RulingKind, subject: str) -> Ruling:
        """The latest on that subject. Its value is empty if none is in force."""
        sql = f"SELECT {_RULING} FROM rulings WHERE student = ? AND kind = ? AND subject = ? ORDER BY id DESC LIMIT 1"
        rows = self._db.run(sql, student, kind, subject)
        return Ruling(*rows[0]) if rows else Ruling(student, kind, subject, "")

    def rulings(self, student: str | None = None) -> list[Ruling]:
        """Those in force, on one student or on any."""
        where, values = ("", []) if student is None else ("WHERE student = ?", [student])
        latest = f"SELECT max(id) FROM rulings {where} GROUP BY student, kind, subject"
        sql = f"SELECT {_RULING} FROM rulings WHERE id IN ({latest}) AND value != '' ORDER BY id"
        return [Ruling(*row) for row in self._db.run(sql, *values)]

    def appellants(self) -> list[str]:
        return [row[0] for row in self._db.run("SELECT DISTINCT student FROM rulings WHERE kind = 'appeal'")]

    def last_ruling(self) -> int:
        return int(self._db.value("SELECT max(id) FROM rulings") or 0)

    def add_delivery(self, student: str, what: str, digest: str) -> None:
        self._db.insert("deliveries", None, student, what, digest, now())

    def deliveries(self, what: str) -> dict[str, str]:
        """By student, the digest of what was last mailed to them."""
        return dict(self._db.run("SELECT student, digest FROM deliveries WHERE what = ? ORDER BY id", what))

    # What follows from the facts

    def basis(self, variant: str, digest: str) -> Basis | None:
        """None if that file has not been marked."""
        sql = "SELECT course, engine, readings FROM marks WHERE variant = ? AND digest = ?"
        return next((Basis(*row) for row in self._db.run(sql, variant, digest)), None)

    def marked_by_another(self, course: str) -> list[tuple[str, str]]:
        """Each variant and file whose marks are from another edition of the course."""
        return self._db.run(
            "SELECT variant, digest FROM marks WHERE course > '' AND course < ?1 OR course > ?1", course
        )

    def marks(self, variant: str, digest: str) -> Marks | None:
        sql = "SELECT parts, notes, failure FROM marks WHERE variant = ? AND digest = ?"
        for parts, notes, failure in self._db.run(sql, variant, digest):
            decode = self._db.decode
            failed = Failure[failure] if failure else None
            return Marks(decode(parts, tuple[PartResult, ...]), decode(notes, tuple[Note, ...]), failed)
        return None

    def set_marks(self, entrant: str, variant: str, digest: str, basis: Basis, marks: Marks) -> None:
        row = (*basis, marks.failure.name if marks.failure else "", encode(marks.notes), encode(marks.parts))
        self._db.insert("marks", variant, digest, *row, on_conflict="REPLACE")
        self.changes.note(entrant)

    def announced(self, student: str) -> Announced:
        ((score, lost, stamp),) = self._db.run("SELECT score, penalty, report FROM students WHERE id = ?", student)
        return Announced(Fraction(score) if score else None, Fraction(lost), stamp)

    def announce(self, student: str, announced: Announced) -> None:
        score, penalty, report = announced
        row = "" if score is None else str(score), str(penalty), report
        self._db.run("UPDATE students SET score = ?, penalty = ?, report = ? WHERE id = ?", *row, student)

    def note_output(self, data: bytes) -> None:
        """Remember a file that was exported, so that it is never taken for a student's."""
        self._db.insert("outputs", hashlib.sha256(data).hexdigest(), on_conflict="IGNORE")

    def is_output(self, data: bytes) -> bool:
        return bool(self._db.value("SELECT 1 FROM outputs WHERE digest = ?", hashlib.sha256(data).hexdigest()))
