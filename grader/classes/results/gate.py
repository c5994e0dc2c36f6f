"""The one gate out of a class: whether a grade is final, and how much of a report its student may see now."""

import time
from datetime import datetime
from typing import NamedTuple

from grader.classes import digests
from grader.classes.classroom import Classroom
from grader.classes.results.outcome import Outcome
from grader.classes.results.standing import Standing
from grader.classes.results.standings import Standings
from grader.classes.roster.entrant import Entrant
from grader.classes.store.database import now
from grader.classes.store.facts import EVERYONE, Disclosure, Ruling, Student
from grader.errors import GraderError
from grader.records import decode, encode

# The values of a `released` ruling. A forced one was made though work was still due.
RELEASED, FORCED, HELD = "released", "forced", "held"
# A level of feedback: the solutions, but for those of parts whose key is the same for everyone.
OWN_SOLUTIONS = "own solutions"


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


def marks_can_be_shown(room: Classroom) -> bool:
    """For students' pages, which must outlast a file that is half edited."""
    try:
        return not is_outdated(room)
    except GraderError:
        return False


def require_current(room: Classroom) -> None:
    if is_outdated(room):
        remedy = f"First run: grader grade --class {room.folder}"
        raise GraderError(f"The assignment or the course has changed since this class was graded. {remedy}")


class Gate:
    """Each answer is for the facts as they are at that moment.

    Worked solutions show the method, though their numbers are each student's own. So reports are released once every
    due date and extension has passed or, for a sitting that has no due date, once the instructor says so.
    Under `sittings`, a student has the report on each one as soon as they have finished it.
    """

    def __init__(self, room: Classroom, *, force: bool = False) -> None:
        self._room, self._force = room, force
        room.refresh()

    @property
    def last_due(self) -> float:
        """Of anyone who counts, in seconds since 1970."""
        terms = self._room.assignment.terms
        due = None if self._room.roster.students else terms.closes or terms.due  # an LMS is yet to bring them
        return max(self._room.inbox.deadlines().values(), default=due.timestamp() if due else 0)

    @property
    def still_working(self) -> StillWorking | None:
        inbox, moment = self._room.inbox, time.time()
        working = {id: due for id, due in inbox.deadlines().items() if due > moment}
        if not working:
            return None
        last = inbox.of(inbox.roster.entrants[max(working, key=working.__getitem__)])
        until = last.window.last_chance
        return StillWorking(last.entrant, until, len(working) - 1) if until else None

    def word_on(self, id: str, entrant: Entrant | None = None) -> str:
        """The instructor's, on a student's reports or EVERYONE's. A release is for sittings set by then."""
        roster = self._room.roster
        ruling = next(iter(roster.rulings(id, "released")), Ruling(id, "released", "", ""))
        set_by = roster.resit_ruling(entrant) if entrant else None
        return "" if set_by and set_by.id > ruling.id and ruling.value != HELD else ruling.value

    @property
    def is_released(self) -> bool:
        return self.word_on(EVERYONE) not in ("", HELD)

    @property
    def waits_for_a_date(self) -> bool:
        """Whether only time keeps the class's reports back."""
        return not self._force and self.word_on(EVERYONE) != FORCED and self.last_due > time.time()

    @property
    def is_over(self) -> bool:
        """Whether nobody can still be working on it, at any sitting."""
        roster, word = self._room.roster, self.word_on(EVERYONE)
        if word == HELD or self.last_due > time.time() or not (word or self._room.assignment.terms.due):
            return False
        undated = (each for each in roster.resits if roster.counts(each) and not self._room.inbox.of(each).due)
        return all(
            self.word_on(EVERYONE, each) or self.word_on(each.owner, each) in (RELEASED, FORCED) for each in undated
        )

    def is_held(self, student: Student) -> bool:
        """Then no report goes to them at all."""
        return (self.word_on(student.id) or self.word_on(EVERYONE)) == HELD

    def is_open(self, student: Student, entrant: Entrant) -> bool:
        """Whether their report on that sitting is released. What is out cannot be called back."""
        is_out = self._room.inbox.disclosure(entrant) is not None or self._is_a_finished_sitting(entrant)
        return not self.is_held(student) and (is_out or self._is_due_out(student, entrant))

    def _is_a_finished_sitting(self, entrant: Entrant) -> bool:
        return self._room.inbox.of(entrant).terms.is_mastery and self._room.stage_of(entrant).is_finished

    def were_solutions_given(self, entrant: Entrant) -> bool:
        disclosure = self._room.inbox.disclosure(entrant)
        return bool(disclosure and disclosure.has_solutions)

    def solutions_are_out(self, student: Student, entrant: Entrant) -> bool:
        """Whether they have had all of that sitting's, or may have them now."""
        return self.were_solutions_given(entrant) or self._is_due_out(student, entrant)

    def is_too_late_to_start(self, student: Student, entrant: Entrant) -> bool:
        """A classmate's re-sit holds reports back again after a release, but it does not unsay the solutions."""
        was_released = self.word_on(EVERYONE, entrant) == RELEASED and not self._room.inbox.of(entrant).due
        return was_released or self.solutions_are_out(student, entrant)

    def _is_due_out(self, student: Student, entrant: Entrant) -> bool:
        for_all = self.word_on(EVERYONE, entrant)
        if self._force or self.word_on(student.id, entrant) in (RELEASED, FORCED) or for_all == FORCED:
            return True
        may_go = for_all == RELEASED or self._room.inbox.of(entrant).due is not None
        return may_go and self.last_due <= time.time()

    def readers(self, standing: Standing) -> list[Student]:
        return [standing.student] if isinstance(standing, Outcome) else self._room.roster.members(standing.entrant)

    def level(self, standing: Standing) -> str | None:
        """Of feedback, for a report that the instructor sends or exports. None if it is held."""
        readers, entrant = self.readers(standing), standing.entrant
        if any(map(self.is_held, readers)):
            return None
        if self._room.feedback != "solutions" or all(self.solutions_are_out(reader, entrant) for reader in readers):
            return self._room.feedback
        return OWN_SOLUTIONS if self._is_a_finished_sitting(entrant) else "hints"

    def note_seen(self, standing: Standing, level: str, *, on_site: bool = False) -> None:
        """Call this before a report goes out. A file that comes after the solutions is held.

        So is one that comes after any marks on the site, where they would otherwise be a free check of each guess.
        """
        if not (on_site or level in ("solutions", OWN_SOLUTIONS)):
            return
        for student in self.readers(standing):
            sittings = [standing.entrant]
            if level == "solutions" and self._room.assignment.terms.is_mastery and not standing.entrant.is_resit:
                # These have the keys that are the same in every sitting.
                sittings = [each for each in self._room.roster.sittings(student) if not each.is_resit]
            for entrant in sittings:
                self._note(student, entrant, "solutions" if level == "solutions" else "marks")

    def _note(self, student: Student, entrant: Entrant, what: str) -> None:
        store = self._room.store
        noted = store.ruling(student.id, "solutions", entrant.variant).value
        if noted and (what == "marks" or decode(noted, Disclosure).has_solutions):
            return
        with store.transaction():
            first = decode(noted, Disclosure) if noted else Disclosure(now(), store.last_collection())
            disclosure = Disclosure(first.at, first.collection, has_solutions=what == "solutions")
            store.add_ruling(Ruling(student.id, "solutions", entrant.variant, encode(disclosure)))
            store.log(student.id, f"was given the {what}" + f" ({entrant.occasion})" * entrant.is_later)

    def why_waiting(self) -> str:
        """For the instructor, when a report has gone out without its solutions."""
        if working := self.still_working:
            others = f", and {working.others} more may still hand in" if working.others else ""
            return f"{self._room.roster.name(working.last)} has until {working.until:%Y-%m-%d %H:%M}{others}."
        return f"There is no due date. Once everyone has handed in: grader release {self._room.folder}"
