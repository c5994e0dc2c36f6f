"""What a site knows of its LMSs: registrations, courses, who is who, and what has been sent."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from grader.classes.store.database import side_store
from grader.classes.store.facts import Student
from grader.integrations.lti.registration import Registration, short_id
from grader.integrations.lti.services import Score
from grader.integrations.lti.users import User
from grader.records import encode

T = TypeVar("T")
MANY_FAILURES = 5  # in a row
_TABLES = [
    """CREATE TABLE IF NOT EXISTS records (
        kind TEXT, scope TEXT, key TEXT, record TEXT NOT NULL, PRIMARY KEY (kind, scope, key))""",
    "CREATE TABLE IF NOT EXISTS tickets (digest TEXT PRIMARY KEY, expires REAL NOT NULL)",
    "CREATE INDEX IF NOT EXISTS tickets_by_expiry ON tickets (expires)",
]


class Key(Struct, frozen=True):
    pem: str
    retired_at: float = 0


class Course(Struct, frozen=True):
    """An LMS's. It signs nobody in until an instructor of the site has tied it."""

    id: str
    lms: str  # its registration's id
    issuer: str
    context: str
    title: str = ""
    family: str = ""  # like "canvas" or "moodle"
    opened_by: str = ""
    copied_from: tuple[str, ...] = ()  # contexts
    is_tied: bool = False
    roster_url: str = ""
    read_at: float = 0  # when its roster was last asked for
    fault: str = ""  # why that did not come
    doubts: int = 0  # members who wait to be matched


class Member(Struct, frozen=True):
    user: User
    is_listed: bool = False  # on a roster, at some time
    has_left: bool = False
    doubt: str = ""  # why it is not sure who they are
    may_be: tuple[str, ...] = ()  # students' ids


class Link(Struct, frozen=True):
    """A homework in a course."""

    course: str
    homework: str  # the class's key
    made_at: datetime
    places: tuple[str, ...] = ()  # the LMS's ids of the links that lead to it
    columns: tuple[str, ...] = ()  # grades go to the first
    taken_over: tuple[str, ...] = ()  # those of them that a launch has moved here from another homework
    columns_url: str = ""
    scopes: tuple[str, ...] = ()
    due: datetime | None = None  # the column's
    has_groups: bool | None = None  # as far as students' launches show
    is_graded_individually: bool = False
    read_at: float = 0  # when the LMS's gradebook was last read
    nudges: int = 0  # each makes the grades be gone over again
    fault: str = ""
    remedy: str = ""
    is_stopped: bool = False  # until someone acts
    waiting: int = 0  # grades that need a person

    @property
    def id(self) -> str:
        """It is also the tag that the LMS keeps with the link. A copy of the course has another."""
        return f"{self.course}-{self.homework}"

    @property
    def column(self) -> str:
        return self.columns[0] if self.columns else ""


class Delivery(Struct, frozen=True):
    """Of one student's grade to one link. What is still to be sent is whatever differs from this."""

    column: str = ""
    score: Score | None = None  # the last that was posted
    is_accepted: bool = False
    stamp: int = 0
    ours: tuple[float, ...] = ()  # shares of the maximum that the LMS may have had from us, and we may replace
    holds: tuple[float, float] | None = None  # the LMS's points, and its maximum
    is_read_back: bool = False
    failures: int = 0  # in a row
    next_at: float = 0
    fault: str = ""
    remedy: str = ""  # with one, it is not tried again until it changes or someone acts


class Pause(Struct, frozen=True):
    """In calling an LMS that is down or throttles."""

    until: float = 0
    failures: int = 0
    fault: str = ""
    is_asked_for: bool = False


class Records(Generic[T]):
    """Of one kind, each by its key, in the order in which they came."""

    def __init__(self, store: "LmsStore", name: str, kind: type[T], scope: str = "") -> None:
        self._store, self._kind, self._where = store, kind, (name, scope)

    def _run(self, sql: str, *values: object) -> list[Any]:
        with self._store.lock:
            return self._store.db.run(sql, *self._where, *values)

    def get(self, key: str) -> T | None:
        rows = self._run("SELECT record FROM records WHERE kind = ? AND scope = ? AND key = ?", key)
        return self._store.db.decode(rows[0][0], self._kind) if rows else None

    def all(self) -> dict[str, T]:
        rows = self._run("SELECT key, record FROM records WHERE kind = ? AND scope = ? ORDER BY rowid")
        return {key: self._store.db.decode(record, self._kind) for key, record in rows}

    def put(self, key: str, record: T) -> T:
        update = "DO UPDATE SET record = excluded.record WHERE record != excluded.record"
        self._run(
            f"INSERT INTO records VALUES (?, ?, ?, ?) ON CONFLICT (kind, scope, key) {update}", key, encode(record)
        )
        return record

    def change(self, key: str, first: T, /, **fields: object) -> T:
        """Only those fields, since the pages and the sender write the same records. `first` is for a new key."""
        with self._store.transaction():
            old: Any = self.get(key) or first
            return self.put(key, replace(old, **fields))

    def remove(self, key: str) -> None:
        self._run("DELETE FROM records WHERE kind = ? AND scope = ? AND key = ?", key)


class LmsStore:
    """Threads can share this. Nothing in it is a mark: those are the classes'."""

    def __init__(self, path: Path) -> None:
        self.db, self.lock = side_store(path, _TABLES), threading.RLock()
        self.keys = Records(self, "key", Key)
        self.registrations = Records(self, "registration", Registration)
        self.courses = Records(self, "course", Course)
        self.pauses = Records(self, "pause", Pause)  # by registration
        settings = Records(self, "setting", str)
        with self.transaction():
            self.secret = settings.get("secret") or settings.put("secret", secrets.token_hex(32))

    def close(self) -> None:
        self.db.close()

    def back_up(self, target: Path) -> None:
        self.db.back_up(target)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.lock, self.db.transaction():
            yield

    def tied(self) -> list[Course]:
        return [course for course in self.courses.all().values() if course.is_tied]

    def waiting(self) -> int:
        """How many things need an instructor."""
        courses = self.tied()
        links = (link for course in courses for link in self.links(course.id).all().values())
        failing = sum(pause.failures >= MANY_FAILURES for pause in self.pauses.all().values())
        return (
            failing + sum(course.doubts for course in courses) + sum(link.waiting + bool(link.fault) for link in links)
        )

    def links(self, course: str) -> Records[Link]:
        """By homework."""
        return Records(self, "link", Link, course)

    def change_link(self, link: Link, **fields: object) -> Link:
        return self.links(link.course).change(link.homework, link, **fields)

    # These go by the LMS's id of a user

    def members(self, course: str) -> Records[Member]:
        return Records(self, "member", Member, course)

    def students(self, issuer: str) -> Records[Student]:
        return Records(self, "student", Student, issuer)

    def unmatched(self, issuer: str) -> Records[str]:
        """The students that an instructor has said they are not. Only an instructor matches these again."""
        return Records(self, "unmatched", str, issuer)

    def staff(self, issuer: str) -> Records[int]:
        """Their accounts' ids."""
        return Records(self, "staff", int, issuer)

    def own_dates(self, link: Link) -> Records[datetime]:
        return Records(self, "due", datetime, link.id)

    def deliveries(self, link: Link) -> Records[Delivery]:
        return Records(self, "delivery", Delivery, link.id)

    # What works once: a nonce is added when it is used, and an invitation is taken

    def add_ticket(self, ticket: str, expires: float, now: float) -> bool:
        """False if it is there already."""
        with self.transaction():
            self.db.run("DELETE FROM tickets WHERE expires < ?", now)
            if self.ticket_expires(ticket):
                return False
            self.db.insert("tickets", short_id(ticket), expires)
        return True

    def ticket_expires(self, ticket: str) -> float:
        with self.lock:
            return float(self.db.value("SELECT expires FROM tickets WHERE digest = ?", short_id(ticket)) or 0)

    def take_ticket(self, ticket: str) -> float:
        """Returns when it expires, or 0 if it was not there."""
        with self.transaction():
            expires = self.ticket_expires(ticket)
            self.db.run("DELETE FROM tickets WHERE digest = ?", short_id(ticket))
        return expires
