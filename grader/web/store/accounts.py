"""Who can sign in to a site: each person's link, and their sessions."""

import hashlib
import secrets
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

from grader.classes.service import Role
from grader.classes.store.database import side_store
from grader.errors import GraderError, quote
from grader.files import on_one_line

SESSION_SECONDS = 60 * 24 * 3600
_MOST_SESSIONS = 20  # of one person
_TABLES = [
    """CREATE TABLE IF NOT EXISTS accounts (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, role INTEGER NOT NULL, sections TEXT NOT NULL,
        link TEXT NOT NULL UNIQUE, mailed TEXT NOT NULL)""",
    "CREATE UNIQUE INDEX IF NOT EXISTS accounts_by_name ON accounts (name, role = 1)",
    "CREATE TABLE IF NOT EXISTS sessions (digest TEXT PRIMARY KEY, account INTEGER NOT NULL, expires REAL NOT NULL)",
    "CREATE INDEX IF NOT EXISTS sessions_by_account ON sessions (account)",
]


class Account(NamedTuple):
    id: int
    name: str  # of a student, their id in the term
    role: Role
    sections: tuple[str, ...] = ()
    link: str = ""
    mailed: str = ""  # a digest of the last mail with their link

    @property
    def token(self) -> str:
        """Each form carries it, which another site's cannot."""
        return _digest(f"form {self.link}")

    def link_at(self, url: str) -> str:
        return f"{url}/in/{self.link}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def _account(row: Sequence[Any]) -> Account:
    id, name, role, sections, link, mailed = row
    return Account(id, name, Role(role), tuple(sections.splitlines()), link, mailed)


def _new_link() -> str:
    return secrets.token_hex(16)  # letters and digits alone, so that no mail program ends it early


class Accounts(AbstractContextManager["Accounts"]):
    """Threads can share this."""

    def __init__(self, path: Path) -> None:
        self.path, self._db, self._lock = path, side_store(path, _TABLES), threading.RLock()

    def __exit__(self, *exception: object) -> None:
        self._db.close()

    def _where(self, condition: str, *values: object) -> list[Account]:
        with self._lock:
            return list(map(_account, self._db.run(f"SELECT * FROM accounts WHERE {condition} ORDER BY id", *values)))

    def back_up(self, target: Path) -> None:
        self._db.back_up(target)

    # Links

    def of_students(self, ids: Iterable[str]) -> dict[str, Account]:
        """Those who have no link yet get one."""
        with self._lock, self._db.transaction():
            found = {}
            for id in ids:
                self._db.insert("accounts", None, id, Role.STUDENT.value, "", _new_link(), "", on_conflict="IGNORE")
                (found[id],) = self._where("name = ? AND role = 1", id)
        return found

    def staff(self) -> list[Account]:
        return self._where("role > 1")

    def staff_named(self, name: str) -> Account | None:
        return next((each for each in self.staff() if each.name.casefold() == on_one_line(name).casefold()), None)

    def add_staff(self, name: str, role: Role, sections: Sequence[str] = ()) -> Account:
        """Someone who is there already keeps their link, and gets this role and these sections."""
        if not 0 < len(name := on_one_line(name)) <= 40:
            raise GraderError(f"{quote(name)} will not do as a name. Give 40 characters at most.")
        listed = "\n".join(filter(None, map(on_one_line, sections)))
        with self._lock, self._db.transaction():
            if known := self.staff_named(name):
                self._db.run("UPDATE accounts SET role = ?, sections = ? WHERE id = ?", role.value, listed, known.id)
            id = known.id if known else self._db.insert("accounts", None, name, role.value, listed, _new_link(), "")
            return self._where("id = ?", id)[0]

    def replace_link(self, account: Account) -> Account:
        with self._lock, self._db.transaction():
            self._db.run("UPDATE accounts SET link = ? WHERE id = ?", link := _new_link(), account.id)
            self.end_sessions(account)
        return account._replace(link=link)

    def remove(self, account: Account) -> None:
        with self._lock, self._db.transaction():
            self.end_sessions(account)
            self._db.run("DELETE FROM accounts WHERE id = ?", account.id)

    def note_mailed(self, account: Account, digest: str) -> None:
        with self._lock:
            self._db.run("UPDATE accounts SET mailed = ? WHERE id = ?", digest, account.id)

    def with_id(self, id: int) -> Account | None:
        return next(iter(self._where("id = ?", id)), None)

    def with_link(self, link: str) -> Account | None:
        return next(iter(self._where("link = ?", link)), None) if link.isascii() else None

    # Sessions

    def sign_in(self, account: Account, seconds: int = SESSION_SECONDS) -> str:
        """Returns the new session's secret."""
        session = secrets.token_urlsafe(24)
        newest = "SELECT digest FROM sessions WHERE account = ?1 ORDER BY rowid DESC"
        with self._lock, self._db.transaction():
            if not self._where("link = ?", account.link):
                raise GraderError("This link has just been replaced.")
            self._db.insert("sessions", _digest(session), account.id, time.time() + seconds)
            self._db.run(
                f"DELETE FROM sessions WHERE account = ?1 AND digest NOT IN ({newest} LIMIT ?2)",
                account.id,
                _MOST_SESSIONS,
            )
        return session

    def sign_out(self, session: str) -> None:
        with self._lock:
            self._db.run("DELETE FROM sessions WHERE digest = ?", _digest(session))

    def end_sessions(self, account: Account) -> None:
        with self._lock:
            self._db.run("DELETE FROM sessions WHERE account = ?", account.id)

    def with_session(self, session: str) -> Account | None:
        holder = "SELECT account FROM sessions WHERE digest = ? AND expires > ?"
        return next(iter(self._where(f"id = ({holder})", _digest(session), time.time())), None)
