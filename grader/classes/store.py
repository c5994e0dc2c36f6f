"""The class's one SQLite file. Every write is a transaction."""

import getpass
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from grader.errors import GraderError

T = TypeVar("T")
FILE = "class.sqlite"
FORMAT = 1
_APPLICATION = 0x47524452  # "GRDR"

_SCHEMA = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE students (
    id TEXT PRIMARY KEY, folder TEXT NOT NULL UNIQUE, name TEXT NOT NULL, email TEXT NOT NULL,
    aliases TEXT NOT NULL, variant TEXT NOT NULL, extension TEXT NOT NULL DEFAULT '',
    score TEXT NOT NULL DEFAULT '', penalty TEXT NOT NULL DEFAULT '0', revision INTEGER NOT NULL DEFAULT 0,
    published INTEGER NOT NULL DEFAULT 0);
CREATE TABLE variants (student TEXT PRIMARY KEY REFERENCES students, data TEXT NOT NULL, keys TEXT NOT NULL);
CREATE TABLE contents (digest TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY, student TEXT REFERENCES students, file TEXT NOT NULL,
    digest TEXT NOT NULL REFERENCES contents, batch INTEGER NOT NULL, handed_in TEXT NOT NULL, late INTEGER NOT NULL,
    fault TEXT NOT NULL, notice TEXT NOT NULL);
CREATE INDEX submissions_by_student ON submissions (student);
CREATE INDEX submissions_by_digest ON submissions (digest);
CREATE TABLE marks (
    submission INTEGER PRIMARY KEY REFERENCES submissions, edition TEXT NOT NULL, notes TEXT NOT NULL,
    parts TEXT NOT NULL);
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY, part TEXT NOT NULL, answer TEXT NOT NULL, content TEXT NOT NULL, who TEXT NOT NULL,
    at TEXT NOT NULL, undoes INTEGER REFERENCES decisions);
CREATE INDEX decisions_by_answer ON decisions (part, answer);
CREATE TABLE rubric (part TEXT, item TEXT, share TEXT NOT NULL, PRIMARY KEY (part, item));
CREATE TABLE history (id INTEGER PRIMARY KEY, at TEXT NOT NULL, who TEXT NOT NULL, student TEXT, event TEXT NOT NULL);
CREATE INDEX history_by_student ON history (student)
"""


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


def encode(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=str).decode()


@lru_cache(maxsize=1024)
def _fraction(kind: type, text: str) -> Any:
    return kind(text)


class Store:
    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.path = folder / FILE
        if create:
            folder.mkdir(parents=True, exist_ok=True)
        elif not self.path.is_file():
            raise GraderError(
                f"{folder} is not a class: it has no {FILE}. Check the path, or make one with `grader issue`."
            )
        with self._translating():
            self._db = sqlite3.connect(self.path, timeout=60, isolation_level=None, check_same_thread=False)
        try:
            self._check_format(create)
        except GraderError:
            self.close()
            raise

    def _check_format(self, create: bool) -> None:
        if create:
            with self.transaction():
                if not self.value("SELECT count(*) FROM sqlite_schema"):
                    for statement in _SCHEMA.split(";"):
                        self.run(statement)
                    self.run(f"PRAGMA user_version = {FORMAT}")
                    self.run(f"PRAGMA application_id = {_APPLICATION}")
        if (found := self.value("PRAGMA user_version")) > FORMAT:
            raise GraderError(
                f"{self.path} has format {found}, which is newer than this grader's ({FORMAT}). Upgrade the grader."
            )
        if found < 1 or self.value("PRAGMA application_id") != _APPLICATION:
            raise self.damaged("it is empty, or is some other database")
        self.run("PRAGMA foreign_keys = ON")

    def check_integrity(self) -> None:
        """Reads the whole file, so it is for runs that do that anyway."""
        if (verdict := self.value("PRAGMA quick_check(1)")) != "ok":
            raise self.damaged(" ".join(verdict.split()))

    def damaged(self, cause: object) -> GraderError:
        return GraderError(f"{self.path} is damaged ({cause}). Restore it from a backup.")

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            code = getattr(error, "sqlite_errorname", "")
            if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
                raise GraderError(
                    f"{self.path} is in use by another grader. Try again when that has finished."
                ) from None
            if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                raise GraderError(
                    f"{self.path} cannot be written: the disk may be full. What was saved is safe."
                ) from None
            if code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
                raise GraderError(f"{self.path} cannot be written: it or its folder is read-only.") from None
            raise self.damaged(error) from None

    def run(self, sql: str, *values: object) -> list[Any]:
        with self._translating():
            return self._db.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.run(sql, *values)
        return rows[0][0] if rows else None

    def decode(self, text: str | None, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(text or "", type=kind, dec_hook=_fraction)
        except (msgspec.DecodeError, TypeError) as error:
            raise self.damaged(error) from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self._db.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        except BaseException:
            with suppress(sqlite3.Error):  # SQLite finishes the rollback from its journal on the next opening
                self._db.rollback()
            raise

    def setting(self, name: str) -> str:
        return str(self.value("SELECT value FROM settings WHERE name = ?", name) or "")

    def set(self, name: str, value: str) -> None:
        self.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)

    def log(self, student: str | None, event: str, who: str = "") -> None:
        """Add to the history. A student's entry also means that their report must be written again."""
        self.run("INSERT INTO history VALUES (NULL, ?, ?, ?, ?)", now(), who or user(), student, event)
        self.touch(student)

    def touch(self, student: str | None) -> None:
        self.run("UPDATE students SET revision = revision + 1 WHERE id = ?", student)

    def detach(self) -> None:
        """Go on in a temporary copy, which vanishes on closing."""
        copy = sqlite3.connect("", isolation_level=None)
        with self._translating(), closing(self._db):
            self._db.backup(copy)
        self._db = copy

    def close(self) -> None:
        self._db.close()
