"""The store, behind typed methods. Every write is part of a transaction."""

import hashlib
import secrets
from collections.abc import Sequence
from contextlib import AbstractContextManager
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, TypeVar

from msgspec.structs import replace

from grader.answer_files.submission import Note
from grader.classes.store import migrations
from grader.classes.store.acts import Acts
from grader.classes.store.database import Database, now, user
from grader.classes.store.facts import (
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
    Student,
)
from grader.errors import Failure, GraderError
from grader.marking.result import PartResult
from grader.records import encode

T = TypeVar("T")
FILE = "class.sqlite"
Setting = Literal[
    "secret", "assignment", "spec", "parts", "feedback", "revision", "course", "course_nearby", "assignment_file",
    "assignment_file_nearby", "worksheet", "worksheet_used", "canvas_maxima", "groups",
]  # fmt: skip
_IN_FORCE = (
    "NOT EXISTS (SELECT 1 FROM take_backs AS t WHERE t.collection = own.collection AND t.file IN ('', own.file))"
)


class Store:
    def __init__(self, folder: Path, *, create: bool = False, scratch: bool = False) -> None:
        """With `scratch`, all that is written goes to a copy, and vanishes."""
        if create:
            folder.mkdir(parents=True, exist_ok=True)
        elif not (folder / FILE).is_file():
            remedy = "Check the path, or make one with `grader issue`."
            raise GraderError(f"{folder} is not a class: it has no {FILE}. {remedy}")
        self._db = Database(folder / FILE)
        self.acts = Acts(self._db)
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

    def _revise(self) -> None:
        """Tell whoever keeps what they worked out from students, arrivals, rulings or marks that it is out of date."""
        self.set("revision", secrets.token_hex(8))

    def log(self, student: str | None, event: str, who: str = "") -> None:
        self._db.insert("history", None, now(), who or user(), student, event)

    def history(self, *students: str) -> list[Event]:
        among = ", ".join("?" for _ in students)
        rows = self._db.run(
            f"SELECT at, who, student, event FROM history WHERE student IN ({among}) ORDER BY id", *students
        )
        return [Event(*row) for row in rows]

    # Students and their variants

    def students(self) -> list[Student]:
        return [self._db.decode(row[0], Student) for row in self._db.run("SELECT record FROM students ORDER BY rowid")]

    def has_student(self, id: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM students WHERE id = ?", id))

    def add_variant(self, label: str, data: dict[str, Any], keys: dict[str, Key], wording: str) -> None:
        """One that is there already stays as it is."""
        self._db.insert("variants", label, encode(data), encode(keys), wording, on_conflict="IGNORE")

    def enrol(self, student: Student) -> None:
        self._db.insert("students", student.id, encode(student), "", "0", "")
        self._revise()

    def update_student(self, student: Student) -> None:
        self._db.run("UPDATE students SET record = ? WHERE id = ?", encode(student), student.id)
        self._revise()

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

    def content(self, digest: str) -> bytes:
        if (data := self._db.value("SELECT data FROM contents WHERE digest = ?", digest)) is None:
            raise self._db.damaged("a file has lost its contents")
        return bytes(data)

    def add_collection(self, source: str, arrivals: Sequence[Arrival]) -> int:
        id = self._db.insert("collections", None, now(), user(), source)
        for arrival in arrivals:
            self._db.insert("arrivals", None, id, arrival.file, arrival.digest, encode(replace(arrival, collection=id)))
        self._revise()
        return id

    def add_worksheet(self, collection: int, file: str, digest: str, listings: Sequence[Listing]) -> None:
        rows = encode([replace(listing, collection=collection) for listing in listings])
        self._db.insert("worksheets", None, collection, file, digest, rows)
        self._revise()

    def collections(self) -> list[Collection]:
        whole = "id IN (SELECT collection FROM take_backs WHERE file = '')"
        rows = self._db.run(f"SELECT id, at, who, source, {whole} FROM collections ORDER BY id")
        return [Collection(id, at, who, source, bool(gone)) for id, at, who, source, gone in rows]

    def arrivals(self, *, taken_back_too: bool = False) -> list[Arrival]:
        rows = self._db.run(f"SELECT record FROM arrivals AS own WHERE ? OR {_IN_FORCE} ORDER BY id", taken_back_too)
        return [self._db.decode(row[0], Arrival) for row in rows]

    def listings(self) -> list[Listing]:
        rows = self._db.run(f"SELECT listings FROM worksheets AS own WHERE {_IN_FORCE} ORDER BY id")
        return [listing for row in rows for listing in self._db.decode(row[0], list[Listing])]

    def worksheets(self) -> list[Arrival]:
        rows = self._db.run(f"SELECT file, digest, collection FROM worksheets AS own WHERE {_IN_FORCE} ORDER BY id")
        return [Arrival(*row) for row in rows]

    def take_back(self, collection: int, file: str = "") -> None:
        """One file, or with none the whole collection."""
        self._db.insert("take_backs", collection, file, on_conflict="IGNORE")
        self._revise()

    def add_ruling(self, ruling: Ruling) -> None:
        self._db.insert("rulings", None, *ruling._replace(who=ruling.who or user()), now())
        self._revise()

    def ruling(self, student: str, kind: RulingKind, subject: str) -> Ruling:
        """The latest on that subject. Its value is empty if none is in force."""
        sql = "SELECT value, reason, who FROM rulings WHERE student = ? AND kind = ? AND subject = ? ORDER BY id DESC"
        rows = self._db.run(f"{sql} LIMIT 1", student, kind, subject)
        return Ruling(student, kind, subject, *(rows[0] if rows else [""]))

    def rulings(self) -> list[Ruling]:
        """Those in force."""
        latest = "SELECT max(id) FROM rulings GROUP BY student, kind, subject"
        columns = "student, kind, subject, value, reason, who"
        sql = f"SELECT {columns} FROM rulings WHERE id IN ({latest}) AND value != '' ORDER BY id"
        return [Ruling(*row) for row in self._db.run(sql)]

    def add_delivery(self, student: str, what: str, digest: str) -> None:
        self._db.insert("deliveries", None, student, what, digest, now())

    def deliveries(self, what: str) -> dict[str, str]:
        """By student, the digest of what was last mailed to them."""
        return dict(self._db.run("SELECT student, digest FROM deliveries WHERE what = ? ORDER BY id", what))

    # What follows from the facts

    def bases(self) -> dict[tuple[str, str], Basis]:
        """By variant and file digest, for all that has been marked."""
        rows = self._db.run("SELECT variant, digest, course, engine, readings FROM marks")
        return {(variant, digest): Basis(*basis) for variant, digest, *basis in rows}

    def marks(self, variant: str, digest: str) -> Marks | None:
        sql = "SELECT parts, notes, failure FROM marks WHERE variant = ? AND digest = ?"
        for parts, notes, failure in self._db.run(sql, variant, digest):
            decode = self._db.decode
            failed = Failure[failure] if failure else None
            return Marks(decode(parts, tuple[PartResult, ...]), decode(notes, tuple[Note, ...]), failed)
        return None

    def set_marks(self, variant: str, digest: str, basis: Basis, marks: Marks) -> None:
        row = (*basis, marks.failure.name if marks.failure else "", encode(marks.notes), encode(marks.parts))
        self._db.insert("marks", variant, digest, *row, on_conflict="REPLACE")
        self._revise()

    def told(self) -> dict[str, Announced]:
        rows = self._db.run("SELECT id, score, penalty, report FROM students")
        return {
            id: Announced(Fraction(score) if score else None, Fraction(lost), stamp) for id, score, lost, stamp in rows
        }

    def set_total(self, student: str, score: Fraction | None, penalty: Fraction) -> None:
        total = "" if score is None else str(score)
        self._db.run("UPDATE students SET score = ?, penalty = ? WHERE id = ?", total, str(penalty), student)

    def set_report(self, student: str, stamp: str) -> None:
        self._db.run("UPDATE students SET report = ? WHERE id = ?", stamp, student)

    def note_output(self, data: bytes) -> None:
        """Remember a file that was exported, so that it is never taken for a student's."""
        self._db.insert("outputs", hashlib.sha256(data).hexdigest(), on_conflict="IGNORE")

    def is_output(self, data: bytes) -> bool:
        return bool(self._db.value("SELECT 1 FROM outputs WHERE digest = ?", hashlib.sha256(data).hexdigest()))
