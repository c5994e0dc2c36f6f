"""What the exports of grades share: whose marks are final, and scaling them."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from grader.classes import service
from grader.classes.classroom import Classroom
from grader.classes.results.gate import Gate, is_final
from grader.classes.results.publish import publish, survey
from grader.classes.results.reports import Wanted, rendered
from grader.classes.results.standing import Standing
from grader.classes.results.standings import Standings
from grader.classes.roster.entrant import Entrant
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
    entrant: Entrant

    def downloaded_as(self, system: str) -> str:
        """A group's download has one member's id or the group's. Moodle's number for a re-sit may be another."""
        is_own = self.entrant.id == self.student.id or (system == "canvas" and self.entrant.is_resit)
        return self.source.id if is_own and self.source and self.source.system == system else ""

    def id_in(self, system: str) -> str:
        """The download's own, where it has one: a roster's may be out of date."""
        return self.downloaded_as(system) or self.student.aliases.get(system, "")


class Finals:
    """The students whose marks are final, with what to say of the rest."""

    def __init__(self, room: Classroom, options: Options) -> None:
        room.store.check_integrity()
        if options.feedback:
            service.set_feedback(room, options.actor, options.feedback)
        changes, found = service.bring_up_to_date(room, options.actor), survey(room)
        self.room, self.standings, self.warnings = room, Standings(room), list(room.remarks)
        self._gate, self._given = Gate(room), list[Wanted]()
        try:
            publish(room, found)
        except GraderError as error:  # an open grades.csv need not stop an export
            self.warnings.append(str(error))
        for student, before, after, _ in changes:
            now = "no score" if after is None else points(after)
            self.warnings.append(
                f"{student.id}'s score has gone from {points(before)} to {now} since the last grading."
            )
        self.students: list[Final] = []
        self.excused = [room.roster.by_id[id] for id in found.tally.states["excused"]]
        resitting = []
        for standing in self.standings:
            if is_final(standing):
                source = standing.attempt.source if standing.attempt else None
                self.students.append(Final(standing.student, standing.earned, source, standing.entrant))
                if standing.awaits_resit:
                    resitting.append(standing.student.id)
        self.warn(resitting, "{} have not handed in their re-sit, so their first sitting counts for now.")
        for state, why in _HELD.items():
            self.warn(found.tally.states[state], f"Left out: {{}} {why}.")
        self.warn(found.tally.states["withdrawn"], "Withdrawn, and left out: {}.")
        self.warn(found.tally.without_time, "No late penalty for {}: it is not known when they handed in.")
        unread = found.tally.unread_in_finals
        self.warn(unread, "{} have unreadable answers that earn nothing. See them with `grader review`.")

    def warn(self, ids: list[str], message: str) -> None:
        """`message` has {} where the students go."""
        if ids:
            self.warnings.append(message.replace("{}", some_of(ids), 1))

    def shared_standing(self, student: Student) -> Standing | None:
        """For a file that their whole group will see: on the group's own work, and with nothing about any member."""
        standing = self.standings.of(self.room.roster.first(student))
        return standing if is_final(standing) else None

    def reports(self, wanted: Mapping[str, tuple[Standing, str]]) -> dict[str, bytes]:
        """By its file's name, each standing's report in the format beside it, as far as the gate lets it out."""
        levels = {name: self._gate.level(standing) for name, (standing, _) in wanted.items()}
        jobs = {
            name: Wanted(standing, level, format)
            for name, (standing, format) in wanted.items()
            if (level := levels[name])
        }
        texts = [text.encode() for _, text in rendered(self.room, jobs.values(), len(jobs))]
        self._given += jobs.values()
        self.warn([wanted[name][0].addressee for name in wanted if name not in jobs], "The reports for {} are held.")
        if waiting := {each.standing.addressee: None for each in jobs.values() if each.level != self.room.feedback}:
            self.warnings.append(
                f"The feedback for {some_of(list(waiting))} has no solutions yet. {self._gate.why_waiting()}"
            )
        return dict(zip(jobs, texts, strict=True))

    def note_exported(self, *contents: bytes) -> None:
        with self.room.store.transaction():
            for content in contents:
                self.room.store.note_output(content)
            for each in self._given:
                self._gate.note_seen(each.standing, each.level)

    def scaled(self, final: Final, maximum: Fraction) -> str:
        return points(final.score * maximum / (self.room.assignment.max_score or 1))

    def about_scale(self, maximum: Fraction) -> list[str]:
        own = self.room.assignment.max_score
        return [] if maximum == own else [f"Scores are scaled from {points(own)} points to {points(maximum)}."]

    def export(self, system: str, grades: str, feedback: Mapping[str, bytes], steps: list[str]) -> Export:
        self.note_exported(grades.encode(), *feedback.values())
        files: dict[str, str | bytes] = {f"{system}-grades.csv": grades, f"{system}-feedback.zip": zipped(feedback)}
        excused = f" Excused: {len(self.excused)}." if self.excused else ""
        counts = f"Final grades: {len(self.students)}.{excused} Feedback files: {len(feedback)}."
        return Export(files, [counts, *steps], self.warnings)
