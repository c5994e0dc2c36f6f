"""The connection: transactions, and SQLite's errors in an instructor's words."""

import getpass
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from grader import records
from grader.errors import StoreError

T = TypeVar("T")
_PATIENCE = 60  # seconds
# By file. Threads queue at these, since SQLite makes a waiting writer sleep for longer and longer while others pass it.
_WRITING: dict[Path, threading.Lock] = {}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def exactly_now() -> str:
    """So that no two of one student's hand-ins tie."""
    return datetime.now(UTC).isoformat(timespec="microseconds")


def user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._writing = _WRITING.setdefault(path.absolute(), threading.Lock())
        self.rollbacks = 0  # that undid a write: whatever was read in them may be untrue
        with self._translating():
            self._connection = sqlite3.connect(path, timeout=_PATIENCE, isolation_level=None, check_same_thread=False)

    def damaged(self, cause: object) -> StoreError:
        return StoreError(f"{self.path} is damaged ({cause}). Restore it from a backup.")

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            code = getattr(error, "sqlite_errorname", "")
            if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
                cause = "is in use by another grader. Try again when that has finished"
            elif code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                cause = "cannot be written: the disk may be full. What was saved is safe"
            elif code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
                cause = "cannot be written: it or its folder is read-only"
            else:
                raise self.damaged(error) from None
            raise StoreError(f"{self.path} {cause}.") from None

    def run(self, sql: str, *values: object) -> list[Any]:
        with self._translating():
            return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.run(sql, *values)
        return rows[0][0] if rows else None

    def insert(self, table: str, *values: object, on_conflict: str = "ABORT") -> int:
        """Returns the row's id."""
        self.run(f"INSERT OR {on_conflict} INTO {table} VALUES ({', '.join('?' for _ in values)})", *values)
        return int(self.value("SELECT last_insert_rowid()"))

    def decode(self, text: str | None, kind: type[T]) -> T:
        try:
            return records.decode(text or "", kind)
        except (msgspec.DecodeError, TypeError) as error:
            raise self.damaged(error) from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self._connection.in_transaction:
            yield
            return
        if not self._writing.acquire(timeout=_PATIENCE):
            raise StoreError(f"{self.path} is busy. Try again in a moment.")
        try:
            with self._committing():
                yield
        finally:
            self._writing.release()

    @contextmanager
    def _committing(self) -> Iterator[None]:
        self.run("BEGIN IMMEDIATE")
        written = self._connection.total_changes
        try:
            yield
            self.run("COMMIT")
        except BaseException:
            self.rollbacks += self._connection.total_changes != written
            with suppress(sqlite3.Error):  # SQLite finishes the rollback from its journal on the next opening
                self._connection.rollback()
            raise

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """For several reads that must see the same facts. Nothing may be written in it."""
        if self._connection.in_transaction:
            yield
            return
        self.run("BEGIN")
        try:
            yield
        finally:
            self._connection.rollback()

    def back_up(self, target: Path) -> None:
        """Copy what has been committed. The copy is whole, or is not there."""
        partial = target.with_name(f".{target.name}.part")
        partial.unlink(missing_ok=True)
        partial.touch(0o600)
        with self._translating(), closing(sqlite3.connect(self.path)) as old, closing(sqlite3.connect(partial)) as new:
            old.backup(new)
        partial.replace(target)

    def detach(self) -> None:
        """Go on in a temporary copy, which vanishes on closing."""
        copy = sqlite3.connect("", isolation_level=None)
        with self._translating(), closing(self._connection):
            self._connection.backup(copy)
        self._connection, self._writing = copy, threading.Lock()

    def close(self) -> None:
        self._connection.close()


def side_store(path: Path, *formats: Sequence[str]) -> Database:
    """For what changes often, and so is kept apart from the facts. Here a reader never waits for a writer.

    Each of `formats` is the statements that lead to that format from the one before.
    """
    try:
        if not path.exists():
            path.touch(0o600)
    except OSError as error:
        raise StoreError(f"{path} cannot be made: {error.strerror}.") from None
    db = Database(path)
    if (found := db.value("PRAGMA user_version")) > len(formats):
        raise StoreError(f"{path} has format {found}, which is newer than this grader's. Upgrade it.")
    db.run("PRAGMA journal_mode = WAL")
    if found < len(formats):
        with db.transaction():
            for statements in formats[db.value("PRAGMA user_version") :]:  # another process may have been first
                for statement in statements:
                    db.run(statement)
            db.run(f"PRAGMA user_version = {len(formats)}")
    return db
