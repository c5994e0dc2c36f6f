"""The standings of a class, read from its store one entrant at a time."""

from collections.abc import Iterator, Sequence

from grader.classes.classroom import Classroom
from grader.classes.decisions.peoples_marks import Decisions
from grader.classes.results.outcome import Outcome, outcome_of
from grader.classes.results.standing import Standing, standing_of
from grader.classes.roster.entrant import Entrant
from grader.classes.store.facts import Marks, Student
from grader.classes.submissions.attempts import Attempt
from grader.classes.submissions.contenders import HandedIn


class Standings:
    def __init__(self, room: Classroom) -> None:
        self.room, self._store = room, room.store

    def __iter__(self) -> Iterator[Outcome]:
        roster = self.room.roster
        return (self.outcome(student) for student in roster.students if not roster.is_test_student(student))

    def outcome(self, student: Student) -> Outcome:
        return outcome_of(student, self.room.roster, self.of)

    def of(self, entrant: Entrant) -> Standing:
        handed, decisions = self.room.inbox.of(entrant), self.decisions(entrant)
        return standing_of(handed, self._marks(handed, decisions), decisions, self.room.assignment_of(entrant))

    def decisions(self, entrant: Entrant) -> Decisions:
        return Decisions(self._store.acts.about(entrant.id))

    def _marks(self, handed: HandedIn, decisions: Decisions) -> dict[str, Marks]:
        """Those that the standing needs, unless a marker has since said that an answer meant something else."""
        variant, readings = handed.entrant.variant, decisions.readings_basis()
        others = [attempt for attempt in handed.attempts if attempt not in (*handed.held, *handed.contenders)]
        found = self._stored(variant, handed.contenders, readings)
        if not found:
            return self._stored(variant, others, readings)
        return found | self._stored(variant, others) if decisions.overrides() else found

    def _stored(self, variant: str, attempts: Sequence[Attempt], readings: str | None = None) -> dict[str, Marks]:
        found = {}
        for attempt in attempts:
            basis = self._store.basis(variant, attempt.digest)
            if basis and readings in (None, basis.readings) and (marks := self._store.marks(variant, attempt.digest)):
                found[attempt.digest] = marks
        return found

    def are_marked_by(self, edition: str) -> bool:
        """Whether all the marks that may count were given by that edition of the course."""
        inbox = self.room.inbox
        for variant, digest in self._store.marked_by_another(edition):
            entrant = inbox.roster.by_variant.get(variant)
            if entrant and any(attempt.digest == digest for attempt in inbox.of(entrant).contenders):
                return False
        return True
