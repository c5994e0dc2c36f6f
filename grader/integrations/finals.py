"""What the exports of grades share: whose marks are final, and scaling them."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from grader.classes.classroom import Classroom
from grader.classes.results.publish import follow_up, publish, require_current
from grader.classes.results.standing import Standing
from grader.classes.results.standings import Standings
from grader.classes.store.facts import Student
from grader.classes.submissions.downloads import Origin
from grader.errors import GraderError, some_of
from grader.integrations.base import Export, Options, zipped
from grader.marking.result import points

_HELD = {
    "pending": "have marks pending, and are not final",
    "unreadable": "handed in no readable file",
    "missing": "handed in nothing",
}


class Final(NamedTuple):
    student: Student
    score: Fraction
    source: Origin | None
    entrant: Student

    def downloaded_as(self, system: str) -> str:
        """A group's download has one member's id or the group's. Moodle's number for a re-sit may be another."""
        is_own = self.entrant.id == self.student.id or (system == "canvas" and self.entrant.resit)
        return self.source.id if is_own and self.source and self.source.system == system else ""

    def id_in(self, system: str) -> str:
        """The download's own, where it has one: a roster's may be out of date."""
        return self.downloaded_as(system) or self.student.aliases.get(system, "")


class Finals:
    """The students whose marks are final, with what to say of the rest."""

    def __init__(self, room: Classroom, options: Options) -> None:
        room.store.check_integrity()
        require_current(room)
        room.set_feedback(options.feedback)
        found = follow_up(room, options.workers)
        self.room, self.standings, self.warnings = room, Standings(room), list(room.remarks)
        try:
            publish(room, options.workers, found)
        except GraderError as error:  # an open grades.csv need not stop an export
            self.warnings.append(str(error))
        for student, before, after, _ in found.changes:
            now = "no score" if after is None else points(after)
            self.warnings.append(
                f"{student.id}'s score has gone from {points(before)} to {now} since the last grading."
            )
        self.students: list[Final] = []
        self.excused = [room.roster.people.by_id[id] for id in found.tally.states["excused"]]
        unread, resitting = [], []
        for standing in self.standings:
            if standing.state == "final" and standing.score is not None:
                source = standing.attempt.source if standing.attempt else None
                self.students.append(Final(standing.student, standing.score, source, standing.entrant))
                if standing.unread:
                    unread.append(standing.student.id)
                if standing.awaits_resit:
                    resitting.append(standing.student.id)
        self.warn(resitting, "{} have not handed in their re-sit, so their first sitting counts for now.")
        for state, why in _HELD.items():
            self.warn(found.tally.states[state], f"Left out: {{}} {why}.")
        self.warn(found.tally.states["withdrawn"], "Withdrawn, and left out: {}.")
        if room.assignment.terms.penalty:
            self.warn(found.tally.without_time, "No late penalty for {}: it is not known when they handed in.")
        self.warn(unread, "{} have unreadable answers that earn nothing. See them with `grader review`.")

    def warn(self, ids: list[str], message: str) -> None:
        """`message` has {} where the students go."""
        if ids:
            self.warnings.append(message.replace("{}", some_of(ids), 1))

    def standing(self, final: Final) -> Standing:
        """For a feedback file. A group shares one, so that has nothing about any one member."""
        is_group = final.entrant.id in self.room.roster.groups
        return self.standings.sitting(final.entrant) if is_group else self.standings.standing(final.student)

    def scaled(self, final: Final, maximum: Fraction) -> str:
        return points(final.score * maximum / (self.room.assignment.max_score or 1))

    def about_scale(self, maximum: Fraction) -> list[str]:
        own = self.room.assignment.max_score
        return [] if maximum == own else [f"Scores are scaled from {points(own)} points to {points(maximum)}."]

    def export(self, system: str, grades: str, feedback: Mapping[str, bytes], steps: list[str]) -> Export:
        with self.room.store.transaction():
            for content in (grades.encode(), *feedback.values()):
                self.room.store.note_output(content)
        files: dict[str, str | bytes] = {f"{system}-grades.csv": grades, f"{system}-feedback.zip": zipped(feedback)}
        excused = f" Excused: {len(self.excused)}." if self.excused else ""
        counts = f"Final grades: {len(self.students)}.{excused} Feedback files: {len(feedback)}."
        return Export(files, [counts, *steps], self.warnings)
