"""Keeping each tied course in step, in the background: its roster comes in, and its grades go out."""

import sys
import threading
import time
import traceback
from contextlib import suppress
from functools import partial

from filelock import FileLock, Timeout
from msgspec.structs import replace

from grader.classes import service
from grader.classes.results.gate import Gate
from grader.classes.store.facts import Student
from grader.errors import GraderError, StoreError
from grader.integrations.lti import names
from grader.integrations.lti.calls import CallFailed
from grader.integrations.lti.registration import Registration
from grader.integrations.lti.services import Services
from grader.web.lms import people
from grader.web.lms.courses import note_columns
from grader.web.lms.refusals import CHECK_THE_TOOL, back_off, refusal_of
from grader.web.lms.sending import Sender
from grader.web.lms.signing import own_key
from grader.web.site import Served, Site, accounts_file, lms_file
from grader.web.store.accounts import Accounts
from grader.web.store.lms import Course, Link, Pause

_BETWEEN_ROUNDS, _AFTER_A_FAULT = 1, 10  # seconds
_READ_EVERY = 3600  # seconds, for a roster and for a gradebook
_AFTER_A_REFUSAL = 600  # of a roster, or of grades for an assignment that is not yet published
_BEFORE_THE_END = 120
_SHEETS_AT_ONCE = 50


class Keeper:
    def __init__(self, site: Site, stopping: threading.Event) -> None:
        self._site, self._store, self._stopping = site, site.lms, stopping
        self._services: dict[Registration, Services] = {}
        self._done: dict[str, tuple[object, float]] = {}  # by link: for what it is in step, and until when

    def round(self) -> None:
        served = people.homeworks(self._site)
        for course in self._store.tied():
            links = [link for link in self._store.links(course.id).all().values() if link.homework in served]
            if not (links and (registration := self._store.registrations.get(course.lms))):
                continue
            lms = self._services.setdefault(
                registration, Services(registration, partial(own_key, self._store), self._stopping)
            )
            interval = _AFTER_A_REFUSAL if course.fault else _READ_EVERY
            if course.roster_url and time.time() > course.read_at + interval and not self._is_paused(course):
                self._read_roster(lms, course)
            for link in links:
                self._follow(lms, course, link, served[link.homework])

    def _is_paused(self, course: Course) -> bool:
        return self._stopping.is_set() or time.time() < (self._store.pauses.get(course.lms) or Pause()).until

    def _pause(self, course: Course, error: GraderError) -> None:
        failures = (self._store.pauses.get(course.lms) or Pause()).failures + 1
        asked = error.wait if isinstance(error, CallFailed) else 0
        until = time.time() + max(asked, back_off(failures))
        self._store.pauses.put(course.lms, Pause(until, failures, str(error), is_asked_for=bool(asked)))

    def _read_roster(self, lms: Services, course: Course) -> None:
        courses = self._store.courses
        courses.change(course.id, course, read_at=time.time())
        try:
            people.take_roster(self._site, course, lms.members(course.roster_url))
        except GraderError as error:
            if isinstance(error, CallFailed) and error.may_pass:
                self._pause(course, error)
            courses.change(course.id, course, fault=str(error))
            return
        courses.change(course.id, course, fault="")
        self._store.pauses.remove(course.lms)
        with Accounts(accounts_file(self._site.path)) as accounts:
            people.shut_out_former_staff(self._site, accounts, course.issuer)

    def _follow(self, lms: Services, course: Course, link: Link, served: Served) -> None:
        members, kept = self._store.members(course.id).all(), self._store.students(course.issuer).all()
        students = {id: kept[id] for id, member in members.items() if id in kept and people.is_a_student(member)}
        with served.room() as room:
            last_due = Gate(room).last_due
            state = room.store.changes.latest(), last_due > time.time(), replace(link, read_at=0), students
        done, until = self._done.get(link.id, (None, 0))
        if state == done and time.time() < until:
            return
        try:
            self._give_sheets(served, list(students.values()))
            if self._is_paused(course):
                return
            until = float("inf") if link.is_stopped else self._send(lms, course, link, served, students, last_due)
        except StoreError:
            raise
        except GraderError as error:
            until = self._note_failure(course, link, error)
        self._done[link.id] = state, until

    def _give_sheets(self, served: Served, students: list[Student]) -> None:
        for start in range(0, len(students), _SHEETS_AT_ONCE):
            if not self._stopping.is_set():
                people.give_sheets(self._site, served, students[start : start + _SHEETS_AT_ONCE])

    def _send(
        self, lms: Services, course: Course, link: Link, served: Served, students: dict[str, Student], last_due: float
    ) -> float:
        """Returns when to look again, if nothing changes."""
        records = people.records_in(self._site, served, students)
        with served.room(files_too=True) as room:
            is_stale = time.time() >= _next_reading(link, last_due)
            # The date may have been moved there, or the column given to another homework.
            if (
                is_stale
                or not link.column
                or Sender(self._store, lms, room, course, link, records).has_grades_to_send()
            ):
                link = self._find_columns(lms, link)
            if link.due:
                service.take_lms_due(room, people.THE_LMS, list(records.values()), f"{course.id} column", link.due)
            sender = Sender(self._store, lms, room, course, link, records)
            if link.column:
                sender.run(reads_anyway=is_stale)
            link = self._store.change_link(link, fault="", remedy="", waiting=sender.needing_a_person())
        if not link.column:  # the LMS makes it once the instructor has saved
            return time.time() + min(max(time.time() - link.made_at.timestamp(), 2), _READ_EVERY)
        return min(sender.next_try(), _next_reading(link, last_due))

    def _find_columns(self, lms: Services, link: Link) -> Link:
        link = self._store.change_link(link, read_at=time.time())
        scope = next((each for each in (names.COLUMNS, names.COLUMNS_TO_READ) if each in link.scopes), "")
        return (
            note_columns(self._store, link, lms.columns(link.columns_url, scope))
            if scope and link.columns_url
            else link
        )

    def _note_failure(self, course: Course, link: Link, error: GraderError) -> float:
        reach, remedy, may_pass = refusal_of(error)
        link = self._store.links(link.course).get(link.homework) or link
        if isinstance(error, CallFailed) and error.status in (404, 410, 412) and link.columns[1:]:
            self._store.change_link(link, columns=link.columns[1:], read_at=0)  # the homework has been linked again
        elif reach == "column" or not may_pass:
            remedy = remedy if reach == "column" else CHECK_THE_TOOL
            self._store.change_link(link, fault=str(error), remedy=remedy, is_stopped=not may_pass)
            return time.time() + (_AFTER_A_REFUSAL if remedy else _AFTER_A_FAULT)
        else:
            self._pause(course, error)
        return 0


def _next_reading(link: Link, last_due: float) -> float:
    """Of the LMS's gradebook: each hour, and just before the solutions go out."""
    last_call = last_due - _BEFORE_THE_END
    return min(link.read_at + _READ_EVERY, last_call if link.read_at < last_call else float("inf"))


def keep_in_step(site: Site, stopping: threading.Event) -> None:
    """Until told to stop. Of two graders that serve one class, only one sends."""
    keeper, lock, last_fault = Keeper(site, stopping), FileLock(lms_file(site.path).with_suffix(".lock")), ""
    while not stopping.wait(_BETWEEN_ROUNDS):
        try:
            with suppress(Timeout), lock.acquire(blocking=False):
                keeper.round()
        except Exception as error:  # a full disk or a broken course must not end it
            fault = f"grader: {error}" if isinstance(error, GraderError | OSError) else traceback.format_exc()
            if fault != last_fault:
                print(fault, file=sys.stderr, flush=True)
            last_fault = fault
            stopping.wait(_AFTER_A_FAULT)
