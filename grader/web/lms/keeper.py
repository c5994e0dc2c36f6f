"""Keeping each tied course in step, in the background: its roster comes in, and its grades go out."""

import sys
import threading
import time
import traceback
from contextlib import suppress
from functools import partial

from filelock import FileLock, Timeout

from grader.classes.results.gate import Gate
from grader.classes.store.facts import Student
from grader.errors import GraderError, StoreError
from grader.integrations.lti import names
from grader.integrations.lti.calls import CallFailed
from grader.integrations.lti.launch import time_in
from grader.integrations.lti.registration import Registration
from grader.integrations.lti.services import Services
from grader.web.lms import people
from grader.web.lms.refusals import CHECK_THE_TOOL, back_off, refusal_of
from grader.web.lms.sending import Sender
from grader.web.lms.signing import own_key
from grader.web.site import Served, Site, accounts_file, lms_file
from grader.web.store.accounts import Accounts
from grader.web.store.lms import Course, Link, Pause

_BETWEEN_ROUNDS, _AFTER_A_FAULT = 1, 10  # seconds
_READ_EVERY = 3600  # seconds, for a roster and for a gradebook
_AFTER_A_REFUSAL = 600  # of a roster, or of grades for an assignment that is not yet published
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
        try:
            listed = lms.members(course.roster_url)
        except GraderError as error:
            if isinstance(error, CallFailed) and error.may_pass:
                self._pause(course, error)
            courses.change(course.id, course, fault=str(error), read_at=time.time())
            return
        people.take_roster(self._site, course, listed)
        courses.change(course.id, course, fault="", read_at=time.time())
        self._store.pauses.remove(course.lms)
        with Accounts(accounts_file(self._site.path)) as accounts:
            people.shut_out_former_staff(self._site, accounts, course.issuer)

    def _follow(self, lms: Services, course: Course, link: Link, served: Served) -> None:
        members, kept = self._store.members(course.id).all(), self._store.students(course.issuer).all()
        students = {id: kept[id] for id, member in members.items() if id in kept and people.is_a_student(member)}
        with served.room() as room:
            facts = room.store.changes.latest(), Gate(room).last_due > time.time()
            state, (done, until) = (facts, link, list(students)), self._done.get(link.id, (None, 0))
            if state == done and time.time() < until:
                return
            self._give_sheets(served, list(students.values()))
            if self._is_paused(course):
                return
            until = float("inf")
            try:
                if not link.remedy:
                    until = self._send(lms, course, link, served, students)
            except StoreError:
                raise
            except GraderError as error:
                until = self._note_failure(course, link, error)
        self._done[link.id] = state, until

    def _give_sheets(self, served: Served, students: list[Student]) -> None:
        for start in range(0, len(students), _SHEETS_AT_ONCE):
            if not self._stopping.is_set():
                people.give_sheets(self._site, served, students[start : start + _SHEETS_AT_ONCE])

    def _send(self, lms: Services, course: Course, link: Link, served: Served, students: dict[str, Student]) -> float:
        """Returns when to look again, if nothing changes."""
        is_stale = time.time() > link.read_at + _READ_EVERY
        if is_stale or not link.column or link.fault:
            link = self._find_columns(lms, link)
        if not link.column:
            age = time.time() - link.made_at.timestamp()
            return time.time() + min(max(age, 2), _READ_EVERY)  # the LMS makes it once the instructor has saved
        with served.room(files_too=True) as room:
            sender = Sender(self._store, lms, room, course, link, people.records_in(self._site, served, students))
            sender.run(reads_anyway=is_stale)
            if is_stale:
                self._store.change_link(link, read_at=time.time())
            link = self._store.change_link(link, fault="", waiting=sender.needing_a_person())
            return min(sender.next_try(), link.read_at + _READ_EVERY)

    def _find_columns(self, lms: Services, link: Link) -> Link:
        scope = next((each for each in (names.COLUMNS, names.COLUMNS_TO_READ) if each in link.scopes), "")
        if not (scope and link.columns_url):
            return link
        listed = lms.columns(link.columns_url, scope)
        with self._store.transaction():
            links = self._store.links(link.course).all()
            link = links.pop(link.homework)
            places = {place for other in links.values() for place in other.places}
            tagged = (each for each in listed if each.resource_id == link.id and each.resource_link_id not in places)
            own = [*tagged, *(each for each in listed if each.resource_link_id in link.places)]
            columns = tuple(dict.fromkeys([*link.columns, *(each.url for each in own)]))
            due = next((time_in(each.end_date_time) for each in listed if each.url in columns[:1]), link.due)
            return self._store.change_link(link, columns=columns, due=due)

    def _note_failure(self, course: Course, link: Link, error: GraderError) -> float:
        reach, remedy = refusal_of(error)
        link = self._store.links(link.course).get(link.homework) or link
        if isinstance(error, CallFailed) and error.status in (404, 410) and link.columns[1:]:
            self._store.change_link(link, columns=link.columns[1:], read_at=0)  # it was deleted, and linked again
        elif remedy or reach == "column":
            self._store.change_link(link, fault=str(error), remedy=remedy if reach == "column" else CHECK_THE_TOOL)
            return time.time() + _AFTER_A_REFUSAL
        else:
            self._pause(course, error)
        return 0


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
