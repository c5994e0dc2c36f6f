"""The one gate out of a class: whether a grade is final, and how much of a report its student may see now."""

import time
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from grader.classes import digests
from grader.classes.classroom import Classroom
from grader.classes.results.standing import Standing
from grader.classes.results.standings import Standings
from grader.classes.roster.entrant import Entrant
from grader.classes.store.database import now
from grader.classes.store.facts import EVERYONE, Disclosure, Ruling, Student
from grader.errors import GraderError
from grader.records import encode

FORCED = "forced"  # the value of a release that was made though work was still due


class StillWorking(NamedTuple):
    last: Entrant
    until: datetime
    others: int


def is_final(standing: Standing) -> bool:
    """Only such a grade leaves the class."""
    return standing.state == "final" and standing.score is not None


def is_outdated(room: Classroom) -> bool:
    """Whether the assignment or the course has been edited since marks were given."""
    return room.edited_setup() != room.setup or not Standings(room).are_marked_by(digests.of_course(room.setup))


def require_current(room: Classroom) -> None:
    if is_outdated(room):
        remedy = f"First run: grader grade --class {room.folder}"
        raise GraderError(f"The assignment or the course has changed since this class was graded. {remedy}")


class Gate:
    """As things stand at one moment.

    Worked solutions show the method, though their numbers are each student's own. So they wait until every due date
    and extension has passed or, for a sitting that has no due date, until the instructor releases them.
    """

    def __init__(self, room: Classroom, *, force: bool = False) -> None:
        self._room, self._force = room, force
        self._release = room.store.ruling(EVERYONE, "released", "")

    @property
    def is_released(self) -> bool:
        return bool(self._release.value)

    @cached_property
    def still_working(self) -> StillWorking | None:
        inbox, moment = self._room.inbox, time.time()
        dates = {handed.entrant: handed.due for handed in inbox if handed.due and inbox.roster.counts(handed.entrant)}
        working = {entrant: due for entrant, due in dates.items() if due.timestamp() > moment}
        if not working:
            return None
        last = max(working, key=working.__getitem__)
        return StillWorking(last, working[last], len(working) - 1)

    @property
    def waits_for_a_date(self) -> bool:
        """Whether the class has solutions that only time keeps back."""
        is_waived = self._force or self._release.value == FORCED
        return self._room.feedback == "solutions" and not is_waived and self.still_working is not None

    def level(self, entrant: Entrant) -> str:
        """Of feedback, for a report on this sitting."""
        if (chosen := self._room.feedback) != "solutions":
            return chosen
        if self._force or self._room.inbox.disclosure(entrant):  # what is out cannot be called back
            return chosen
        return "hints" if self.waits_for_a_date or self.waits_for_release(entrant) else chosen

    def waits_for_release(self, entrant: Entrant) -> bool:
        """A release is for the sittings that had been set by then."""
        if self._room.inbox.of(entrant).due:
            return False
        set_by = self._room.roster.resit_ruling(entrant)
        return not self.is_released or (set_by is not None and set_by.id > self._release.id)

    def note_seen(self, student: Student, entrant: Entrant) -> None:
        """Call this once their report on that sitting has gone out. A file that comes after the solutions is held."""
        store = self._room.store
        if self.level(entrant) == "solutions" and not store.ruling(student.id, "solutions", entrant.variant).value:
            with store.transaction():
                disclosure = encode(Disclosure(now(), store.last_collection()))
                store.add_ruling(Ruling(student.id, "solutions", entrant.variant, disclosure))
                store.log(student.id, "was given the solutions" + f" of the {entrant.occasion}" * entrant.is_resit)

    def why_held(self) -> str:
        """For the instructor, when a report has gone out without its solutions."""
        if self.waits_for_a_date and (working := self.still_working):
            others = f", and {working.others} more may still hand in" if working.others else ""
            return f"{self._room.roster.name(working.last)} has until {working.until:%Y-%m-%d %H:%M}{others}."
        return f"There is no due date. Once everyone has handed in: grader release {self._room.folder}"
