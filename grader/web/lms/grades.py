"""What an LMS is to hold for a student: their grade, or why none can go."""

from datetime import UTC, datetime
from typing import NamedTuple

from grader.classes.classroom import Classroom
from grader.classes.results.gate import Gate, is_final, is_outdated
from grader.classes.results.outcome import Outcome
from grader.classes.results.standings import Standings
from grader.classes.store.facts import Student
from grader.integrations.lti.services import Score
from grader.marking.result import points
from grader.web.store.lms import Course, Link
from grader.web.student.state import released


class Withheld(NamedTuple):
    why: str
    remedy: str = ""
    page: str = ""  # of the class, on which that is done


class Grade(NamedTuple):
    score: Score
    outcome: Outcome


_RELEASING = "/decisions#released"
_BY_STATE = {
    "pending": Withheld("The grade is not final.", "Mark it, or settle it.", "/doubts"),
    "unreadable": Withheld("Their file cannot be graded.", "Settle it.", "/doubts"),
    "missing": Withheld("Nothing was handed in, and no 0 is sent."),
    "excused": Withheld("They are excused.", "Excuse them in the LMS too."),
    "withdrawn": Withheld("They are withdrawn."),
}
GROUPS = Withheld(
    "Canvas may give one member's grade to a whole group.",
    "If it is a group assignment there, assign grades to each student individually. Then tick the box above.",
)


class Grades:
    """Of one class, for one link."""

    def __init__(self, room: Classroom, course: Course, link: Link) -> None:
        self._room, self._course, self._link = room, course, link
        self._is_outdated = is_outdated(room)

    def of(self, student: Student, own_due: datetime | None) -> Grade | Withheld:
        """As the facts are at this moment. `own_due` is theirs in the LMS."""
        outcome = self._released(student)
        if isinstance(outcome, Withheld):
            return outcome
        if self._may_spread(outcome):
            return GROUPS
        given, maximum = float(points(outcome.earned)), float(outcome.max_score)
        time = self._time_to_report(outcome, own_due).astimezone(UTC).replace(microsecond=0)
        return Grade(Score(given, maximum, time), outcome)

    def _released(self, student: Student) -> Outcome | Withheld:
        room, gate = self._room, Gate(self._room)
        if self._is_outdated:
            return Withheld("The course or the assignment has changed.", "Regrade.", "/doubts#regrade")
        if gate.is_held(student):
            return Withheld("Their report is held.", "Release it.", _RELEASING)
        if not any(gate.is_open(student, entrant) for entrant in room.roster.sittings(student)):
            if gate.still_working:
                return Withheld("It waits for the due date.")
            return Withheld("It waits until reports are released.", "There is no due date: release them.", _RELEASING)
        outcome = Standings(room).outcome(student)
        if not is_final(outcome):
            return _BY_STATE[outcome.state]
        if outcome.entrant.is_resit or outcome.student.later:
            if outcome not in released(room, student):
                return Withheld("It waits until the re-sit's report is released.")
        return outcome if outcome.max_score else Withheld("The homework has no points.")

    def _may_spread(self, outcome: Outcome) -> bool:
        """Canvas's groups cannot be listed. Even where no launch has shown one, they may be the class's."""
        link, roster = self._link, self._room.roster
        if self._course.family != "canvas" or link.is_graded_individually:
            return False
        if link.has_groups is not False:
            return True
        others = (
            self._released(each) for each in roster.members(roster.first(outcome.student)) if each != outcome.student
        )
        return any(isinstance(other, Withheld) or other.earned != outcome.earned for other in others)

    def _time_to_report(self, outcome: Outcome, own_due: datetime | None) -> datetime:
        """Canvas deducts for lateness by this time. So it shows only lateness that is true, and is not yet charged."""
        handed, attempt = self._room.inbox.of(outcome.entrant), outcome.attempt
        dates = [each for each in (own_due, self._link.due, self._room.assignment.terms.due) if each]
        when = handed.counted_at(attempt.handed_in) if attempt else ""
        time = handed.terms.local(when).astimezone(UTC) if when else None
        if time is None or time > datetime.now(UTC):
            return min([self._link.made_at, *dates])
        only_the_lms_has_a_date = not handed.due and not outcome.entrant.is_resit
        if only_the_lms_has_a_date:
            return time
        if handed.due and handed.days_late(time.isoformat()) and not handed.terms.penalty and dates:
            return min(time, dates[0] + (time - handed.due - handed.terms.grace))
        return min([time, *dates])
