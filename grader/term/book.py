"""A term's gradebook, read from its classes."""

from collections.abc import Mapping
from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from grader.classes.classroom import Classroom
from grader.classes.results.gate import Gate
from grader.classes.results.left_drafts import left_draft
from grader.classes.results.notes import with_its_command
from grader.classes.results.outcome import Outcome
from grader.classes.results.standings import Standings
from grader.classes.store.facts import Student
from grader.marking.result import points
from grader.term.people import Person
from grader.term.same_mistakes import charged
from grader.term.term_file import Term
from grader.term.totals import Entry, Transcript, transcript_of


class Book(NamedTuple):
    term: Term
    titles: dict[str, str]  # of the classes
    courses: list[Transcript]
    withdrawn: list[Student]
    remarks: list[str]
    as_of: datetime


class _Class:
    def __init__(self, name: str, room: Classroom, now: datetime, *, is_closed: bool) -> None:
        self.room, self.standings, self._name, self._now = room, Standings(room), name, now
        inbox = room.inbox
        expected = [each for each in inbox.roster.entrants.values() if inbox.roster.counts(each) and not each.is_later]
        with_work = inbox.owned.keys() | room.store.acts.overridden()
        self._has_work, self._is_closed = bool(with_work), is_closed or Gate(room).is_released
        has_strays = any(not (stray.claimants or stray.arrival.fault) for stray in inbox.strays)
        lacking = sum(entrant.id not in with_work for entrant in expected)
        takes_no_files = room.assignment.needs_the_site  # so nothing can be waiting to be collected
        self._is_mostly_in = takes_no_files or (
            self._has_work and lacking <= max(2, len(expected) / 3) and not has_strays
        )

    def entry(self, student: Student | None) -> Entry:
        room = self.room
        if student is None:
            return Entry(
                "pending", note="not in this class. Add them to it, and excuse them if need be; or withdraw them."
            )
        if room.roster.is_withdrawn(student):
            return Entry("pending", note="withdrawn here, but not from a later class. Excuse them here instead.")
        standing = self.standings.outcome(room.roster.by_id[student.id])
        report = str(path) if (path := room.report_path(student)).exists() else ""
        return self._entry(standing)._replace(mistakes=charged(standing.parts, room.assignment), report=report)

    def _entry(self, standing: Outcome) -> Entry:
        percent = None if standing.score is None else 100 * standing.score / (standing.max_score or 1)
        if standing.state == "excused":
            return Entry("excused")
        if standing.state == "unreadable":
            return Entry("pending", note="the file that they handed in cannot be graded.")
        if standing.state == "pending":
            waiting = f"points still to be marked: {points(standing.undecided)}." if standing.undecided else ""
            doubts = [with_its_command(doubt, self.room) for doubt in standing.doubts]
            best = None if percent is None else 100 * standing.at_best / (standing.max_score or 1)
            return Entry("pending", percent, " ".join(filter(None, [waiting, *doubts])), at_best=best)
        first, *later = map(self.room.inbox.of, self.room.roster.sittings(standing.student))
        is_due = self._has_passed(first.window.last_chance) if first.due else self._has_work or self._is_closed
        ended = [each for each in later if self._has_passed(each.window.last_chance)] + ([first] if is_due else [])
        if any(left_draft(self.room, each.entrant) for each in ended):
            note = "their draft on the site counts once the reports are released and they have left it for an hour."
            return Entry("pending", percent, note)
        if percent is not None:
            entry = Entry("final", percent)
        elif standing.flags:
            return Entry("pending", note=f"{' '.join(standing.flags)} Grade that file, or give a mark with override.")
        elif not is_due:
            return Entry("open", note="not due yet.")
        elif not (self._is_closed or (first.due and self._is_mostly_in)):
            why = "some work may not have been collected or placed" if first.due else "it has no due date"
            remedy = f'Once all is in, release its reports, or add closed = ["{self._name}"] to the term\'s file.'
            return Entry("pending", note=f"nothing handed in, and {why}. {remedy}")
        else:
            entry = Entry("missing", Fraction(0), "nothing handed in.")
        is_open = standing.awaits_resit and not self._has_passed(later[-1].window.last_chance)
        return Entry("open", entry.percent, "a re-sit is open.") if is_open else entry

    def _has_passed(self, due: datetime | None) -> bool:
        return due is not None and due.timestamp() < self.room.assignment.terms.instant(self._now)

    def canvas_id(self, student: Student) -> str:
        """That of their own download. A group's has only one member's."""
        sources = (attempt.source for attempt in self.room.inbox.of(self.room.roster.first(student)).contenders)
        return next((s.id for s in sources if s and s.system == "canvas" and not student.group), "")


def book_of(term: Term, rooms: Mapping[str, Classroom], people: Mapping[str, Person], now: datetime) -> Book:
    """Whoever has withdrawn from the last class that they are in has left the term."""
    classes = {name: _Class(name, room, now, is_closed=name in term.closed) for name, room in rooms.items()}
    book = Book(term, {name: room.assignment.title for name, room in rooms.items()}, [], [], [], now)
    for student, records in people.values():
        last = list(records)[-1]
        if rooms[last].roster.is_test_student(records[last]):
            continue
        if rooms[last].roster.is_withdrawn(records[last]):
            book.withdrawn.append(student)
            continue
        for id in filter(None, (classes[name].canvas_id(record) for name, record in records.items())):
            student = replace(student, aliases={"canvas": id} | student.aliases)
        entries = {name: each.entry(records.get(name)) for name, each in classes.items()}
        book.courses.append(transcript_of(student, entries, term.weights, term.dropping))
    for name, room in rooms.items():
        if strays := {stray.arrival.digest for stray in room.inbox.strays if not stray.claimants}:
            book.remarks.append(f"{name}: files that belong to nobody: {len(strays)}. Its class report lists them.")
    return book
