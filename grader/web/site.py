"""What a site serves: one class, or the classes of a term's file, and the people in them."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from grader.classes.classroom import Classroom
from grader.classes.results.gate import Gate
from grader.classes.service import Actor, Role
from grader.classes.store.facts import EVERYONE
from grader.errors import GraderError
from grader.files import safe_name
from grader.term.enrolment import accommodate_all
from grader.term.late_days import spend_late_days
from grader.term.people import Person, people_of
from grader.term.term_file import DEFAULT_TITLE, Term, read_term
from grader.web.lanes import Lanes
from grader.workers.pool import Workers

if TYPE_CHECKING:
    from grader.web.store.lms import LmsStore

THE_SITE = Actor("the site", Role.INSTRUCTOR)  # the author of what nobody does by hand


def accounts_file(path: Path) -> Path:
    """Of a class's folder or a term's file."""
    return path / "site.sqlite" if path.is_dir() else path.with_suffix(".site.sqlite")


def lms_file(path: Path) -> Path:
    return path / "lms.sqlite" if path.is_dir() else path.with_suffix(".lms.sqlite")


class Served:
    """One class, with as many connections as have been needed at once."""

    def __init__(self, name: str, slug: str, folder: Path, course: Path | None, workers: Workers) -> None:
        self.name, self.slug, self.folder = name, slug, folder  # with no slug, its pages are at the site's root
        self._course, self._workers = course, workers
        self._idle: list[Classroom] = []
        # When a hall starts a quiz, they queue here. Each open connection would have to follow every start.
        self.starting = threading.Lock()

    @property
    def base(self) -> str:
        return f"/c/{self.slug}" if self.slug else ""

    def open(self) -> Classroom:
        return Classroom(self.folder, self._course, self._workers)

    @contextmanager
    def room(self, *, files_too: bool = False) -> Iterator[Classroom]:
        try:
            room = self._idle.pop()
        except IndexError:
            room = self.open()
        try:
            room.refresh(files_too=files_too)
            yield room
        finally:
            self._idle.append(room)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().__exit__()


class Site(AbstractContextManager["Site"]):
    def __init__(self, path: Path, course: Path | None, workers: Workers) -> None:
        """Raises GraderError if `path` is neither a class nor a term's file."""
        if not path.exists():
            raise GraderError(f"{path} is not there. Name a class's folder, or a term's file.")
        self.path, self.course, self.workers = path, course, workers
        self.lanes = Lanes(workers)
        self.term: Term | None = None
        self.classes: dict[str, Served] = {}  # by slug
        self.fault = ""  # why the last change to the term could not be taken up
        self._people: dict[str, Person] = {}
        self._stamp: object = None
        self._rosters: object = None
        self._accommodated: object = None
        self._spent_at: object = None
        self._lms: LmsStore | None = None
        self._lock = threading.RLock()
        self.read_classes()

    def __exit__(self, *exception: object) -> None:
        self.lanes.__exit__()
        if self._lms:
            self._lms.close()
        for served in self.classes.values():
            served.close()

    @property
    def has_lms(self) -> bool:
        return lms_file(self.path).exists()

    @property
    def lms(self) -> "LmsStore":
        """Its libraries take 13 MB, which a site with no LMS is spared."""
        from grader.web.store.lms import LmsStore

        with self._lock:
            self._lms = self._lms or LmsStore(lms_file(self.path))
            return self._lms

    def read_classes(self) -> None:
        if self.path.is_dir():
            self.classes = self.classes or {
                "": Served(self.path.resolve().name, "", self.path, self.course, self.workers)
            }
            return
        stat = self.path.stat()
        if (stamp := (stat.st_mtime_ns, stat.st_size)) == self._stamp:
            return
        term, taken, classes = read_term(self.path), set[str](), {}
        for name, folder in term.classes.items():
            known = self.classes.get(slug := safe_name(name, taken))
            is_same = known and (known.name, known.folder) == (name, folder)
            classes[slug] = known if known and is_same else Served(name, slug, folder, self.course, self.workers)
        self.term, self.classes, self._stamp = term, classes, stamp

    @contextmanager
    def rooms(self) -> Iterator[dict[str, Classroom]]:
        """By the classes' names."""
        with ExitStack() as stack:
            yield {served.name: stack.enter_context(served.room()) for served in self.classes.values()}

    def read_people(self) -> dict[str, Person]:
        """By id, as things are now. Raises GraderError."""
        with self._lock:
            self.read_classes()
            with self.rooms() as rooms:
                rosters = [(name, room.folder, room.store.changes.last_about(EVERYONE)) for name, room in rooms.items()]
                if rosters != self._rosters:
                    self._people, self._rosters = people_of(rooms), rosters
            return self._people

    def follow_the_term(self) -> None:
        """Its accommodations are due dates, so they cannot wait for `grader term`. Raises GraderError."""
        with self._lock:
            people = self.read_people()
            if self.term and (self._stamp, self._rosters) != self._accommodated:
                with self.rooms() as rooms:
                    accommodate_all(self.term, rooms, people, THE_SITE)
                    spend_late_days(self.term.late_days, rooms, people, THE_SITE)
                self._accommodated = self._stamp, self._rosters

    def spend_late_days(self) -> None:
        """Work that was late in one class leaves fewer for the next. It goes over everyone: not for a request."""
        if self.term and self.term.late_days:
            with self.rooms() as rooms:
                if (numbers := [room.store.changes.latest() for room in rooms.values()]) != self._spent_at:
                    spend_late_days(self.term.late_days, rooms, self.read_people(), THE_SITE)
                    self._spent_at = numbers

    def refresh(self) -> None:
        """A file that is half edited must not take the site down, so after a fault it goes on as it was."""
        try:
            self.follow_the_term()
        except (GraderError, OSError) as error:
            self.fault = str(error)
        else:
            self.fault = ""

    def person(self, id: str) -> Person | None:
        if id not in self._people:
            self.refresh()
        return self._people.get(id)

    def staying(self) -> list[Person]:
        """Those who have not withdrawn from every class."""
        people = self.read_people().values()
        with self.rooms() as rooms:
            rosters = {name: room.roster for name, room in rooms.items()}
            return [
                each for each in people if not all(rosters[name].is_withdrawn(s) for name, s in each.records.items())
            ]

    def being_assessed(self, *, apart_from: Served | None = None) -> set[str]:
        """The exercises on which someone may still be working for marks."""
        exercises: set[str] = set()
        for served in self.classes.values():
            if served is not apart_from:
                with served.room() as room:
                    if room.assignment.spec.practice != "always" and not Gate(room).is_over:
                        exercises.update(room.assignment.exercises)
        return exercises

    @property
    def templates(self) -> Path | None:
        """The course whose look the site's own pages have."""
        with next(reversed(self.classes.values())).room() as room:
            return room.setup.course

    @property
    def title(self) -> str:
        if self.term:
            return self.term.title if self.term.title != DEFAULT_TITLE else "Homework"
        with self.classes[""].room() as room:
            return room.assignment.title
