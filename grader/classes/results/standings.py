"""The standings of a class, read from its store."""

from collections.abc import Iterator

from grader.classes.classroom import Classroom
from grader.classes.decisions.peoples_marks import Decisions
from grader.classes.results.outcome import outcome
from grader.classes.results.standing import Standing, standing_of
from grader.classes.store.facts import Marks, Student
from grader.classes.submissions.contenders import HandedIn


class Standings:
    def __init__(self, room: Classroom) -> None:
        self.room, self.inbox, self.bases = room, room.inbox, room.store.bases()

    def __iter__(self) -> Iterator[Standing]:
        return map(self.standing, self.inbox.roster.students)

    def decisions(self, entrant: Student) -> Decisions:
        return Decisions(self.room.store.acts.about(entrant.id))

    def marks(self, handed: HandedIn, decisions: Decisions) -> dict[str, Marks]:
        """Those that the standing needs, unless a marker has since said that an answer meant something else."""
        variant, readings, found = handed.student.variant, decisions.readings_basis(), {}
        for attempts in (handed.contenders, handed.attempts):
            for attempt in attempts:
                basis = self.bases.get((variant, attempt.digest))
                if basis and basis.readings == readings and (marks := self.room.store.marks(variant, attempt.digest)):
                    found[attempt.digest] = marks
            if found:
                break
        return found

    def standing(self, student: Student) -> Standing:
        return outcome(student, self.inbox.roster, self.sitting)

    def sitting(self, entrant: Student) -> Standing:
        handed, decisions = self.inbox.of(entrant), self.decisions(entrant)
        return standing_of(handed, self.marks(handed, decisions), decisions, self.room.assignment)

    def is_marked_by(self, edition: str) -> bool:
        """Whether all the marks that may count were given by that edition of the course."""
        keys = ((handed.student.variant, a.digest) for handed in self.inbox for a in handed.contenders)
        return all(self.bases[key].course in ("", edition) for key in keys if key in self.bases)
