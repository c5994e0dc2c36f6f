"""Marking the files that need it, with one job for each entrant."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from grader.answer_files.submission import Answer, Note, Submission
from grader.classes import digests
from grader.classes.classroom import Classroom
from grader.classes.decisions.peoples_marks import Decisions, is_shareable
from grader.classes.issuing.keys import keys_of
from grader.classes.roster.entrant import Entrant
from grader.classes.store.facts import AnswerRef, Basis, Key, Marks, answer_key
from grader.classes.submissions.attempts import Attempt
from grader.classes.submissions.downloads import read_download
from grader.courses.variant import Variant
from grader.errors import BadFile
from grader.kinds.status import Status
from grader.marking.by_edition import mark_by_edition
from grader.marking.mark import answers_to, check_data, mark_answers, unmarkable
from grader.marking.result import PartResult, Result, points
from grader.markup import to_text
from grader.part_id import PartId
from grader.workers.pool import batches
from grader.workers.tickets import on_variants
from grader.workers.walk import Problem

# What to mark: nothing; what has no marks; that and what failed; or also what an older course or grader marked.
Scope = Literal["nothing", "unmarked", "failed", "outdated"]
Reasons = dict[str, str]  # by part, why its mark changed


class _Paper(NamedTuple):
    """A file that is to be marked."""

    file: str
    submission: Submission
    answers: dict[str, Answer]
    notes: list[Note]
    fault: str = ""


class _Job(NamedTuple):
    entrant: Entrant
    decisions: Decisions
    papers: dict[str, _Paper]  # by digest


class _Marked(NamedTuple):
    marks: dict[str, Marks]
    keys: dict[str, Key]


class Grading:
    def __init__(self, room: Classroom, scope: Scope) -> None:
        self.room, self.store, self.scope = room, room.store, scope
        self._course = digests.of_course(room.setup)
        self.problems: list[Problem] = []
        self.reasons: dict[tuple[str, str], Reasons] = {}  # by entrant and digest

    def run(self, entrants: Sequence[Entrant]) -> None:
        room, inbox, due = self.room, self.room.inbox, []
        for entrant in entrants if self.scope != "nothing" else ():
            if contenders := inbox.of(entrant).contenders:
                decisions = Decisions(self.store.acts.about(entrant.id))
                if unmarked := [attempt for attempt in contenders if self._is_due(entrant, attempt, decisions)]:
                    due.append((entrant, decisions, unmarked))
        jobs = (
            (
                room.ticket(entrant),
                _Job(entrant, decisions, {each.digest: self._paper(entrant, each) for each in unmarked}),
            )
            for entrant, decisions, unmarked in due
        )
        for batch in batches(on_variants(room.workers, "Marking", _mark, jobs, len(due))):
            with self.store.transaction():
                for job, done in batch:
                    self._save(job, done)
        self._share_marks(entrants)

    def _is_due(self, entrant: Entrant, attempt: Attempt, decisions: Decisions) -> bool:
        basis, readings = self.store.basis(entrant.variant, attempt.digest), decisions.readings_basis()
        if basis is None or basis.readings != readings:
            return True
        if not basis.course:
            return self.scope in ("failed", "outdated")
        return self.scope == "outdated" and basis != Basis(self._course, digests.of_engine(), readings)

    def _paper(self, entrant: Entrant, attempt: Attempt) -> _Paper:
        try:
            submission = read_download(attempt.file, self.store.content(attempt.digest))
            return _Paper(attempt.file, submission, *answers_to(self.room.assignment_of(entrant), submission))
        except BadFile as error:  # it was read when it was collected, so the fault is not the student's
            return _Paper(attempt.file, Submission(), {}, [], f"The stored file can no longer be read. {error}")

    def _save(self, job: _Job, done: _Marked) -> None:
        store, entrant = self.store, job.entrant
        for digest, marks in done.marks.items():
            file = job.papers[digest].file
            self.problems += [Problem(file, note.message, note.for_student, note.line) for note in marks.notes]
            if (old := store.marks(entrant.variant, digest)) and old.parts != marks.parts:
                reasons = dict(_differences(old.parts, marks.parts, store.keys(entrant.variant), done.keys))
                self.reasons[entrant.id, digest] = reasons
                for part, reason in reasons.items():
                    store.log(entrant.id, f"{part}: {reason}")
            course = self._course if all(note.for_student for note in marks.notes) else ""
            basis = Basis(course, digests.of_engine(), job.decisions.readings_basis())
            store.set_marks(entrant.id, entrant.variant, digest, basis, marks)
        if done.keys:
            store.set_keys(entrant.variant, done.keys)

    def _share_marks(self, entrants: Iterable[Entrant]) -> None:
        """Give each the mark that the same words have had, though they were not in the queue at the time."""
        assignment, acts = self.room.assignment, self.store.acts
        shared = {part for part in assignment.by_person if acts.has_shared(part) and is_shareable(assignment, part)}
        for batch in batches(iter(entrants if shared else ())):
            with self.store.transaction():
                for entrant in batch:
                    for part in self._waiting(entrant):
                        if part.id in shared:
                            cover = AnswerRef(entrant.id, answer_key(part.answer, entrant.id))
                            acts.share_with(part.id, answer_key(part.answer), cover)

    def _waiting(self, entrant: Entrant) -> Iterator[PartResult]:
        for attempt in self.room.inbox.of(entrant).contenders:
            if marks := self.store.marks(entrant.variant, attempt.digest):
                yield from (part for part in marks.parts if part.status is Status.PENDING)


def _mark(variant: Variant, job: _Job) -> _Marked:
    results = {digest: _marked(variant, job, paper) for digest, paper in job.papers.items()}
    made = {digest: Marks(result.parts, result.notes, variant.failure) for digest, result in results.items()}
    return _Marked(made, keys_of(variant))


def _marked(variant: Variant, job: _Job, paper: _Paper) -> Result:
    """With each answer that a marker has read for the grader in that reading."""
    student, answers, readings = job.entrant.id, dict(paper.answers), job.decisions.readings()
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
