"""Bringing a class's marks and reports up to date, with one job for each student who needs it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from grader.answer_files.submission import Answer, Note, Submission
from grader.classes import digests
from grader.classes.classroom import Classroom
from grader.classes.decisions.peoples_marks import Decisions, is_shareable
from grader.classes.issuing.keys import keys_of
from grader.classes.issuing.texts import Texts
from grader.classes.results.reports import report_on, ticket_for, write_outcomes
from grader.classes.results.standing import standing_of
from grader.classes.results.standings import Standings
from grader.classes.store.facts import Announced, Basis, Cover, Key, Marks, answer_key
from grader.classes.submissions.attempts import Attempt
from grader.classes.submissions.contenders import HandedIn
from grader.classes.submissions.downloads import read_download
from grader.courses.variant import Variant
from grader.errors import BadFile
from grader.files import write
from grader.marking.editions import mark_by_edition
from grader.marking.mark import answers_to, check_data, mark_answers, unmarkable
from grader.marking.result import PartResult, Result, points
from grader.markup import to_text
from grader.part_id import PartId
from grader.rendering.report_formats import formatted
from grader.workers.pool import Workers, batches
from grader.workers.tickets import Ticket, on_variants
from grader.workers.walk import Problem

# What to mark: nothing; what has no marks; that and what failed; or also what an older course or grader marked.
Scope = Literal["nothing", "unmarked", "failed", "outdated"]
Reasons = dict[str, str]  # by part, why its mark changed


class _Paper(NamedTuple):
    """A file that is to be marked."""

    submission: Submission
    answers: dict[str, Answer]
    notes: list[Note]
    fault: str = ""


class _Job(NamedTuple):
    handed: HandedIn
    decisions: Decisions
    papers: dict[str, _Paper]  # by digest
    marks: dict[str, Marks]  # those that stand
    report: Path | None


class _Done(NamedTuple):
    marks: dict[str, Marks]
    keys: dict[str, Key]


class Grading:
    def __init__(self, room: Classroom, workers: Workers) -> None:
        self.room, self.store, self.workers = room, room.store, workers
        self.problems: list[Problem] = []
        self.reasons: dict[tuple[str, str], Reasons] = {}  # by student and digest

    def run(self, scope: Scope, only: Sequence[str] = ()) -> None:
        """Mark, and write the reports that are out of date: for everyone, or `only` for some entrants."""
        room, standings, told = self.room, Standings(self.room), self.store.told()
        self._course, self._shared = digests.of_course(room.setup), self.store.acts.parts_with_shared()
        self._look = digests.digest(digests.of_templates(room.setup.course), room.feedback, room.setup.spec)
        roster, due = standings.inbox.roster, []
        # Most students' reports follow from one file, and are written by the job that marks it.
        self._plain = (
            set() if room.is_scratch else {student.id for student in roster.students if roster.is_plain(student)}
        )
        for handed in (each for each in standings.inbox if not only or each.student.id in only):
            decisions, id = standings.decisions(handed.student), handed.student.id
            unmarked = [a for a in handed.contenders if self._is_due(standings, handed, a, decisions, scope)]
            stamp = told[id].report if id in self._plain else ""
            has_report = id in self._plain and bool(handed.contenders or decisions.latest)
            if unmarked or (
                has_report and not (stamp == self._stamp(handed, decisions) and self._is_there(handed, told))
            ):
                due.append((handed, unmarked))
            elif stamp and not has_report:
                room.report_path(handed.student).unlink(missing_ok=True)
                self.store.set_report(id, "")
        jobs = (self._job(standings, handed, unmarked) for handed, unmarked in due)
        work = partial(_mark_and_report, Texts.of(room), room.feedback)
        for batch in batches(on_variants(self.workers, "Marking", work, jobs, len(due))):
            with self.store.transaction():
                for job, done in batch:
                    self._save(job, done)
        rest = [student for student in roster.students if student.id not in self._plain]
        if rest and not (only or room.is_scratch):
            write_outcomes(room, self.workers, rest, self._look)

    def _is_there(self, handed: HandedIn, told: Mapping[str, Announced]) -> bool:
        return told[handed.student.id].score is None or self.room.report_path(handed.student).exists()

    def _is_due(
        self, standings: Standings, handed: HandedIn, attempt: Attempt, decisions: Decisions, scope: Scope
    ) -> bool:
        basis, readings = standings.bases.get((handed.student.variant, attempt.digest)), decisions.readings_basis()
        if basis is None or basis.readings != readings:
            return scope != "nothing"
        if not basis.course:
            return scope in ("failed", "outdated")
        return scope == "outdated" and basis != Basis(self._course, digests.of_engine(), readings)

    def _stamp(self, handed: HandedIn, decisions: Decisions) -> str:
        """All that the report depends on, but for the marks, which are never saved without the report."""
        attempts = [(attempt.digest, attempt.handed_in) for attempt in (*handed.contenders, *handed.refused)]
        acts = [act.id for act in decisions.latest.values()]
        return digests.digest(self._look, attempts, handed.extension, acts, handed.credits)

    def _job(self, standings: Standings, handed: HandedIn, unmarked: list[Attempt]) -> tuple[Ticket, _Job]:
        student = handed.student
        papers = {attempt.digest: self._paper(attempt) for attempt in unmarked}
        for paper in papers.values():
            self._share_marks(student.id, paper.answers)
        decisions = standings.decisions(student)
        marks = {digest: kept for digest, kept in standings.marks(handed, decisions).items() if digest not in papers}
        failure = None if papers else next((kept.failure for kept in marks.values() if kept.failure), None)
        report = self.room.report_path(student) if student.id in self._plain else None
        return ticket_for(self.room, student, failure), _Job(handed, decisions, papers, marks, report)

    def _paper(self, attempt: Attempt) -> _Paper:
        try:
            submission = read_download(attempt.file, self.store.content(attempt.digest))
            return _Paper(submission, *answers_to(self.room.assignment, submission))
        except BadFile as error:  # it was read when it was collected, so the fault is not the student's
            return _Paper(Submission(), {}, [], f"The stored file can no longer be read. {error}")

    def _share_marks(self, student: str, answers: Mapping[str, Answer]) -> None:
        """Give a newcomer the mark that the same words have had already, where it must be the same."""
        assignment = self.room.assignment
        for part in assignment.by_person:
            if part in self._shared and part in answers and is_shareable(assignment, part):
                text = answers[part].text
                self.store.acts.share_with(part, answer_key(text), Cover(student, answer_key(text, student)))

    def _save(self, job: _Job, done: _Done) -> None:
        store, student = self.store, job.handed.student
        files = {attempt.digest: attempt.file for attempt in job.handed.contenders}
        for digest, marks in done.marks.items():
            self.problems += [Problem(files[digest], note.message, note.for_student, note.line) for note in marks.notes]
            if (old := store.marks(student.variant, digest)) and old.parts != marks.parts:
                reasons = dict(_differences(old.parts, marks.parts, store.keys(student.variant), done.keys))
                self.reasons[student.id, digest] = reasons
                for part, reason in reasons.items():
                    store.log(student.id, f"{part}: {reason}")
            course = self._course if all(note.for_student for note in marks.notes) else ""
            basis = Basis(course, digests.of_engine(), job.decisions.readings_basis())
            store.set_marks(student.variant, digest, basis, marks)
        if done.keys:
            store.set_keys(student.variant, done.keys)
        if job.report:
            store.set_report(student.id, self._stamp(job.handed, job.decisions))


def _mark_and_report(texts: Texts, feedback: str | None, variant: Variant, job: _Job) -> _Done:
    results = {digest: _marked(variant, job, paper) for digest, paper in job.papers.items()}
    made = {digest: Marks(result.parts, result.notes, variant.failure) for digest, result in results.items()}
    if job.report:
        standing = standing_of(job.handed, job.marks | made, job.decisions, variant.assignment)
        if standing.parts:
            write(job.report, formatted(report_on(standing, variant, texts, feedback), "html"))
        else:
            job.report.unlink(missing_ok=True)
    return _Done(made, keys_of(variant) if made else {})


def _marked(variant: Variant, job: _Job, paper: _Paper) -> Result:
    """With each answer that a marker has read for the grader in that reading."""
    student, answers, readings = job.handed.student.id, dict(paper.answers), job.decisions.readings()
    try:
        if paper.fault:
            raise BadFile(paper.fault)
        check_data(variant, paper.submission)
    except BadFile as error:
        return unmarkable(variant, str(error))
    for part, answer in paper.answers.items() if readings else ():
        if (act := readings.get((PartId(part), answer_key(answer.text, student)))) and act.decision:
            answers[part] = answer.read_as(act.decision.meant)
    return mark_by_edition(
        variant, paper.submission.editions, lambda sheet: mark_answers(sheet, answers, student, paper.notes)
    )


def _differences(
    before: Sequence[PartResult], after: Sequence[PartResult], old_keys: dict[str, Key], keys: dict[str, Key]
) -> Iterator[tuple[str, str]]:
    now = {part.id: part for part in after}
    for old in before:
        new = now.pop(old.id, None)
        if new is None:
            yield old.id, f"no longer in the assignment; it had earned {points(old.score)}"
        elif (old.status, old.score, old.max_score) != (new.status, new.score, new.max_score):
            was, is_now = old_keys.get(old.id, Key()), keys.get(old.id, Key())
            pairs = {"key": (was.shown, is_now.shown), "tolerance": (was.tolerance, is_now.tolerance)}
            pairs["points"] = points(old.max_score), points(new.max_score)
            causes = [f"the {name} went from {a} to {b}" for name, (a, b) in pairs.items() if a and b and a != b]
            marks = (f"{part.status} {points(part.score)}/{points(part.max_score)}" for part in (old, new))
            yield old.id, f"{' → '.join(marks)} ({'; '.join(causes) or to_text(new.feedback)})"
    for new in now.values():
        yield new.id, f"back in the assignment, where it earns {points(new.score)}"
