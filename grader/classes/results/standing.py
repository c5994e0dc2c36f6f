"""Where one entrant stands: the attempt that counts, with people's marks and any late penalty."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal

from msgspec import structs

from grader.answer_files.submission import Note
from grader.classes.decisions.peoples_marks import Decisions
from grader.classes.store.facts import Marks, Student
from grader.classes.submissions.attempts import Attempt
from grader.classes.submissions.contenders import HandedIn
from grader.courses.assignment import Assignment
from grader.errors import Failure
from grader.kinds.status import Status
from grader.marking.result import UNDECIDED, PartResult, available, out_of, total, undecided

State = Literal["final", "pending", "missing", "unreadable", "excused", "withdrawn"]


@dataclass(frozen=True)
class Standing:
    student: Student  # the same as `entrant`, until `outcome` makes it one member's
    entrant: Student
    state: State
    max_score: Fraction
    automatic: tuple[PartResult, ...] = ()
    parts: tuple[PartResult, ...] = ()
    notes: tuple[Note, ...] = ()
    flags: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()  # what keeps the score from being final, besides pending parts
    cautions: tuple[str, ...] = ()  # those flags that are worth saying aloud
    penalty: Fraction = Fraction(0)
    extension: str = ""
    attempt: Attempt | None = None
    attempts: int = 0
    failure: Failure | None = None
    cap: Fraction | None = None
    adjustment: Fraction = Fraction(0)
    awaits_resit: bool = False
    remarks: tuple[str, ...] = ()  # what has been decided about the student, as they are told it

    @property
    def unread(self) -> list[PartResult]:
        return [part for part in self.parts if part.status is Status.UNREADABLE]

    def after_terms(self, raw: Fraction) -> Fraction:
        """Lateness first, then a re-sit's cap, then bonuses and deductions."""
        kept = raw * (1 - self.penalty)
        return max(Fraction(0), (kept if self.cap is None else min(kept, self.cap)) + self.adjustment)

    @cached_property
    def earned(self) -> Fraction:
        return self.after_terms(total(self.parts))

    @property
    def score(self) -> Fraction | None:
        """None for a student with nothing to score, which is not the same as 0."""
        return self.earned if self.parts and self.state not in ("excused", "withdrawn") else None

    @property
    def undecided(self) -> Fraction:
        return undecided(self.parts)


def standing_of(handed: HandedIn, marks: Mapping[str, Marks], decisions: Decisions, assignment: Assignment) -> Standing:
    """`marks` are the grader's current ones, by file digest."""
    marked = [attempt for attempt in handed.contenders if attempt.digest in marks]
    doubts = handed.doubts
    if len(marked) < len(handed.contenders):
        doubts += (f"Not marked yet. Run: grader grade --class {handed.folder}",)
        marked = marked or [attempt for attempt in handed.attempts if attempt.digest in marks][-1:]
    options = [_scored(handed, attempt, marks[attempt.digest], decisions, assignment) for attempt in marked]
    standing = max(reversed(options), key=at_best) if options else _by_hand(handed, decisions, assignment)
    return replace(standing, state="pending", doubts=(*doubts, *standing.doubts)) if doubts else standing


def at_best(standing: Standing) -> Fraction:
    """Work that is not fully marked may yet be the best, so it counts until it is."""
    held = available(standing.unread) if standing.doubts else 0
    return standing.after_terms(total(standing.parts) + standing.undecided + held)


def _credited(part: PartResult, handed: HandedIn) -> PartResult:
    if (credit := handed.credits.get(part.id)) is None:
        return part
    full = structs.replace(part, status=Status.CORRECT, score=part.max_score, mistake=None, feedback="", ticked=None)
    comment = f"Everyone has full marks for this part: {credit.reason}"
    return structs.replace(full, meant="", comment=comment, marker=credit.who)


def _scored(handed: HandedIn, attempt: Attempt, marks: Marks, decisions: Decisions, assignment: Assignment) -> Standing:
    student = handed.student
    parts = tuple(_credited(decisions.applied(student.id, part, assignment), handed) for part in marks.parts)
    doubts = (*_doubts_of_file(handed, attempt), *_doubts_of_parts(handed, attempt, marks, parts, assignment))
    return Standing(
        student,
        student,
        "pending" if doubts or any(part.status in UNDECIDED for part in parts) else "final",
        out_of(parts, assignment),
        automatic=marks.parts,
        parts=parts,
        notes=marks.notes,
        flags=(*handed.flags, attempt.notice) if attempt.notice else handed.flags,
        doubts=doubts,
        cautions=handed.cautions,
        penalty=handed.terms.lost(attempt.handed_in, handed.extension),
        extension=handed.extension,
        attempt=attempt,
        attempts=len(handed.attempts),
        failure=marks.failure,
    )


def _doubts_of_file(handed: HandedIn, attempt: Attempt) -> Iterator[str]:
    others = (*handed.attempts, *handed.refused)
    may_be_late = attempt.late or any(other.handed_in or other.late for other in others if _precedes(other, attempt))
    if handed.terms.penalty and not attempt.handed_in and may_be_late:
        command = handed.command("received", "TIME", *(["--file", attempt.file] if handed.attempts[1:] else []))
        yield f"{'Late' if attempt.late else 'Perhaps late'} by an unknown time. Give it with: {command}"
    if attempt.is_draft:
        remedy = f"Grade a fresh worksheet, or to count it as it is: {handed.choosing(attempt.file)}"
        yield f"Moodle has this as a draft, not submitted. {remedy}"
    if attempt.is_foreign:
        remedy = f"Take it back with `grader collections`, or to count it: {handed.choosing(attempt.file)}"
        yield f"{attempt.file} answers a sheet that is not of this class, or not their group's. {remedy}"


def _precedes(other: Attempt, attempt: Attempt) -> bool:
    """Canvas says of each upload whether it was late, so for those nothing follows from the others."""
    is_canvas = attempt.source and attempt.source.system == "canvas"
    if attempt.arrival.given_to and not attempt.source:  # given again, it may stand in for a file that came since
        return other.arrival.collection < max(attempt.collections)
    return not is_canvas and other.arrival.collection < attempt.arrival.collection


def _doubts_of_parts(
    handed: HandedIn, attempt: Attempt, marks: Marks, parts: tuple[PartResult, ...], assignment: Assignment
) -> Iterator[str]:
    if absent := [part.id for part in parts if part.id in attempt.arrival.absent and not part.marker]:
        remedy = "Grade the table again with that column, or leave the part out of the assignment, or override it."
        yield f"The table has no column for {', '.join(absent)}. {remedy}"
    if not any(part.status is Status.UNREADABLE for part in parts):
        return
    answered = [(own, now) for own, now in zip(marks.parts, parts, strict=True) if own.answer]
    answered = [(own, now) for own, now in answered if own.status != Status.PENDING]
    unread = sum(own.status == Status.UNREADABLE or bool(now.meant) for own, now in answered)
    if (is_most := 2 * unread > len(answered)) or assignment.spec.unreadable == "hold":
        what = "Most of the answers are" if is_most else "An answer is"
        yield f"{what} unreadable. Mark with: grader review {handed.folder}"


def blank_parts(assignment: Assignment) -> tuple[PartResult, ...]:
    return tuple(PartResult(part, Status.BLANK, Fraction(0), worth) for part, worth in assignment.points.items())


def _by_hand(handed: HandedIn, decisions: Decisions, assignment: Assignment) -> Standing:
    """A student with no usable file has a score only if a person has given marks."""
    student, blank, attempt = handed.student, blank_parts(assignment), next(reversed(handed.refused), None)
    parts = tuple(decisions.applied(student.id, part, assignment) for part in blank)
    nothing = Standing(student, student, "missing", assignment.max_score, flags=handed.flags)
    if parts == blank:
        state: State = "unreadable" if attempt else "missing"
        return replace(nothing, state=state, attempt=attempt, attempts=len(handed.attempts))
    parts = tuple(_credited(part, handed) for part in parts)
    if attempt is None:
        return replace(nothing, state="final", automatic=blank, parts=parts)
    standing = _scored(handed, attempt, Marks(blank, ()), decisions, assignment)
    if (unmarked := [part.id for part in parts if not part.marker]) and not attempt.arrival.is_blank:
        remedy = f"Override {', '.join(unmarked)} too, or retype it and grade that with --student."
        doubt = f"Only some parts of {attempt.file} have been marked by hand. {remedy}"
        return replace(standing, state="pending", doubts=(*standing.doubts, doubt))
    return standing
