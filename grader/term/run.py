"""`grader term`, from its file to what it writes."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from grader.classes.classroom import Classroom
from grader.classes.results.following import Change, follow_up
from grader.classes.results.gate import require_current
from grader.classes.results.publish import publish
from grader.classes.roster.roster_file import RosterFile, read_roster
from grader.classes.service import local_user, take_in_drafts
from grader.classes.store.store import FILE
from grader.errors import GraderError
from grader.integrations import canvas, moodle
from grader.integrations.base import Export, Options
from grader.marking.result import points
from grader.term import enrolment, output
from grader.term.book import Book, book_of
from grader.term.late_days import spend_late_days
from grader.term.people import Person, people_of
from grader.term.term_file import Term, read_term

PAGE = "term.html"
Rooms = Mapping[str, Classroom]


class Choices(NamedTuple):
    out: Path
    system: str  # empty for the one that the classes' work came from
    as_of: datetime
    accept_changes: bool
    dry_run: bool


class Done(NamedTuple):
    book: Book
    changes: list[str]  # to the classes
    made: Export


def run_term(file: Path, choices: Choices, options: Options) -> Done:
    """All is tried on copies first, so that a fault in the last class leaves the first as it was."""
    term = read_term(file)
    if (choices.out / FILE).exists() or choices.out.is_file():
        raise GraderError(f"{choices.out} is a class or a file. Give --out a folder of the term's own.")
    roster = read_roster(term.roster) if term.roster else None
    with _opened(term, options, scratch=True) as rooms:
        people, changes, changed = _bring_into_line(term, roster, rooms, choices.accept_changes)
        for name in changed:
            changes += [_told(name, change) for change in follow_up(rooms[name]).changes]
        book = book_of(term, rooms, people, choices.as_of)
        maxima = {column: most for room in rooms.values() for column, most in canvas.maxima_of(room).items()}
        for_lms = output.for_lms(book, choices.system or _system_of(rooms), maxima, options)
        page = output.term_page(book, list(rooms.values())[-1].setup.course, partial(output.link_from, choices.out))
    if changed and not choices.dry_run:
        choices.out.mkdir(parents=True, exist_ok=True)
        with _opened(term, options, scratch=False) as rooms:
            _bring_into_line(term, roster, rooms, choices.accept_changes)
            for name in changed:
                follow_up(rooms[name])
                publish(rooms[name])
    files = {"grades.csv": output.gradebook(book), **for_lms.files, PAGE: page}
    return Done(book, [*(roster.remarks if roster else ()), *changes], for_lms._replace(files=files))


def _told(name: str, change: Change) -> str:
    after = "no score" if change.after is None else points(change.after)
    return f"{name}: {change.student.id} goes from {points(change.before)} to {after}."


@contextmanager
def _opened(term: Term, options: Options, *, scratch: bool) -> Iterator[Rooms]:
    with ExitStack() as stack:
        rooms = {
            name: stack.enter_context(Classroom(at, options.course, options.workers, scratch=scratch))
            for name, at in term.classes.items()
        }
        for room in rooms.values():
            room.store.check_integrity()
            require_current(room)
        yield rooms


def _bring_into_line(
    term: Term, roster: RosterFile | None, rooms: Rooms, accept_changes: bool
) -> tuple[dict[str, Person], list[str], list[str]]:
    """Returns who is in the term now, what to say of it, and which classes have changed."""
    revisions = {name: room.store.changes.latest() for name, room in rooms.items()}
    said: dict[str, list[str]] = {}  # by remark, the classes that it is true of
    for name, room in rooms.items():
        try:
            remarks = (
                enrolment.follow_roster(room, local_user(), roster, accept_changes=accept_changes) if roster else []
            )
        except GraderError as error:
            raise GraderError(f"{name}: {error}") from None
        for remark in remarks:
            said.setdefault(remark, []).append(name)
    people = people_of(rooms)
    for name, remark in enrolment.accommodate_all(term, rooms, people, local_user()):
        said.setdefault(remark, []).append(name)
    spend_late_days(term.late_days, rooms, people, local_user())  # first, since they keep drafts from being taken
    for room in rooms.values():
        take_in_drafts(room, local_user())
    spend_late_days(term.late_days, rooms, people, local_user())
    changed = [name for name, room in rooms.items() if room.store.changes.latest() != revisions[name]]
    return people, [f"{', '.join(names)}: {remark}" for remark, names in said.items()], changed


def _system_of(rooms: Rooms) -> str:
    sources = (placed.source for room in rooms.values() for own in room.inbox.owned.values() for placed in own)
    is_moodle = any(source and source.system == "moodle" for source in sources)
    return "moodle" if is_moodle or any(map(moodle.worksheet_of, rooms.values())) else "canvas"
