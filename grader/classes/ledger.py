"""The standings of a class, read from its store."""

from collections.abc import Iterator

from grader.classes.classroom import Classroom
from grader.classes.standing.contenders import Holding
from grader.classes.standing.decisions import Decisions
from grader.classes.standing.outcome import outcome
from grader.classes.standing.standing import Standing, standing_of
from grader.classes.store.records import Marks, Student


class Ledger:
    def __init__(self, room: Classroom) -> None:
        self.room, self.holdings, self.bases = room, room.holdings, room.store.bases()

    def __iter__(self) -> Iterator[Standing]:
        return map(self.standing, self.holdings.roll.students)

    def decisions(self, entrant: Student) -> Decisions:
        return Decisions(self.room.store.acts.about(entrant.id))

    def marks(self, holding: Holding, decisions: Decisions) -> dict[str, Marks]:
        """Those that the standing needs, unless a marker has since said that an answer meant something else."""
        variant, readings, found = holding.student.variant, decisions.readings_basis(), {}
        for attempts in (holding.contenders, holding.attempts):
            for attempt in attempts:
                basis = self.bases.get((variant, attempt.digest))
                if basis and basis.readings == readings and (marks := self.room.store.marks(variant, attempt.digest)):
                    found[attempt.digest] = marks
            if found:
                break
        return found

    def standing(self, student: Student) -> Standing:
        return outcome(student, self.holdings.roll, self.sitting)

    def sitting(self, entrant: Student) -> Standing:
        holding, decisions = self.holdings.of(entrant), self.decisions(entrant)
        return standing_of(holding, self.marks(holding, decisions), decisions, self.room.assignment)

    def is_marked_by(self, edition: str) -> bool:
        """Whether all the marks that may count were given by that edition of the course."""
        keys = ((holding.student.variant, a.digest) for holding in self.holdings for a in holding.contenders)
        return all(self.bases[key].course in ("", edition) for key in keys if key in self.bases)
