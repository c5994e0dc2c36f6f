"""Where one entrant stands: the attempt that counts, with people's marks and any late penalty."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from fractions import Fraction
from functools import cached_property
from typing import Literal

from msgspec import structs

from grader.answer_files.submission import Note
from grader.classes.decisions.checks import after_checks
from grader.classes.decisions.doubts import Cause, Doubt
from grader.classes.decisions.lapses import Lapse, lapses_of
from grader.classes.decisions.peoples_marks import Decisions
from grader.classes.roster.entrant import Entrant
from grader.classes.store.facts import Marks
from grader.classes.submissions.attempts import Attempt
from grader.classes.submissions.contenders import HandedIn
from grader.courses.assignment import Assignment
from grader.errors import Failure
from grader.kinds.status import Status
from grader.marking.result import UNDECIDED, PartResult, available, out_of, points, total, undecided

State = Literal["final", "pending", "missing", "unreadable", "excused", "withdrawn"]
_MISTYPED = timedelta(days=60)  # a time so long after its file was collected has the wrong month or year


@dataclass(frozen=True)
class Standing:
    entrant: Entrant
    state: State
    max_score: Fraction
    automatic: tuple[PartResult, ...] = ()
    parts: tuple[PartResult, ...] = ()
    notes: tuple[Note, ...] = ()
    flags: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()  # what keeps the score from being final, besides pending parts
    lapses: tuple[Lapse, ...] = ()
    penalty: Fraction = Fraction(0)
    free_days_spent: int = 0
    extension: str = ""
    attempt: Attempt | None = None
    attempts: int = 0
    failure: Failure | None = None
    cap: Fraction | None = None
    adjustment: Fraction = Fraction(0)
    remarks: tuple[str, ...] = ()  # what has been decided about the student, as they are told it

    @property
    def addressee(self) -> str:
        """Whom a report on this is for."""
        return self.entrant.owner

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
        """The points that wait for a person."""
        is_held = any(doubt.cause in (Cause.UNREADABLE, Cause.MOSTLY_UNREADABLE) for doubt in self.doubts)
        by_hand = (Cause.PARTLY_BY_HAND, Cause.PARTLY_WITHOUT_A_FILE)
        unmarked = {name for doubt in self.doubts if doubt.cause in by_hand for name in doubt.names}
        waiting = [*(self.unread if is_held else ()), *(part for part in self.parts if part.id in unmarked)]
        return undecided(self.parts) + available(waiting)

    @property
    def at_best(self) -> Fraction:
        """What it earns if all that waits gets full marks."""
        return self.after_terms(total(self.parts) + self.undecided)


def standing_of(handed: HandedIn, marks: Mapping[str, Marks], decisions: Decisions, assignment: Assignment) -> Standing:
    """`marks` are the grader's current ones, by file digest. Work that is not fully marked may yet be the best."""
    marked = [attempt for attempt in handed.contenders if attempt.digest in marks]
    doubts = handed.doubts
    if len(marked) < len(handed.contenders):
        doubts += (Doubt(Cause.NOT_MARKED, handed.entrant),)
        marked = marked or [attempt for attempt in handed.attempts if attempt.digest in marks][-1:]
    options = [_scored(handed, attempt, marks[attempt.digest], decisions, assignment) for attempt in marked]
    if options:
        standing = max(reversed(options), key=lambda option: option.at_best)
        standing = _with_lapses(standing, handed, list(marks.values()), decisions)
    else:
        standing = _by_hand(handed, decisions, assignment)
    return replace(standing, state="pending", doubts=(*doubts, *standing.doubts)) if doubts else standing


def _with_lapses(standing: Standing, handed: HandedIn, marks: Sequence[Marks], decisions: Decisions) -> Standing:
    """An override is on one answer. If the new answer may be that one respelt, a person says whether it holds."""
    entrant, earlier = handed.entrant, [part for each in marks for part in each.parts]
    if not (lapses := tuple(lapses_of(entrant, standing.parts, earlier, decisions))):
        return standing
    if standing.attempt and handed.is_from_before_the_upgrade(standing.attempt):
        return standing
    doubts = [
        Doubt(Cause.OVERRIDE_LAPSED, entrant, names=(lapse.part,), detail=points(lapse.points))
        for lapse in lapses
        if lapse.may_hold
    ]
    state = "pending" if doubts else standing.state
    certain = tuple(lapse for lapse in lapses if not lapse.may_hold)
    return replace(standing, state=state, doubts=(*standing.doubts, *doubts), lapses=certain)


def _credited(part: PartResult, handed: HandedIn) -> PartResult:
    if (credit := handed.credits.get(part.id)) is None:
        return part
    full = structs.replace(part, status=Status.CORRECT, score=part.max_score, mistake=None, feedback="", ticked=None)
    comment = f"Everyone has full marks for this part: {credit.reason}"
    return structs.replace(full, meant="", comment=comment, marker=credit.who)


def _decided(part: PartResult, handed: HandedIn, decisions: Decisions, assignment: Assignment) -> PartResult:
    """With a person's mark, and less what checks cost. An override gives just its points."""
    marked, checks = decisions.applied(handed.entrant.id, part, assignment), handed.checks.get(part.id)
    if not checks or decisions.on("override", handed.entrant.id, part, assignment).decision:
        return marked
    return after_checks(marked, len(checks), handed.terms.check_cost)


def _scored(handed: HandedIn, attempt: Attempt, marks: Marks, decisions: Decisions, assignment: Assignment) -> Standing:
    entrant = handed.entrant
    parts = tuple(_credited(_decided(part, handed, decisions, assignment), handed) for part in marks.parts)
    doubts = (*_doubts_of_file(handed, attempt), *_doubts_of_parts(handed, attempt, marks, parts, assignment))
    flags = [*handed.flags, attempt.notice]
    if attempt.arrival.on_site == "draft" and not handed.started:
        flags.append("They never handed in, so their draft on the site counts, as of its last save.")
    return Standing(
        entrant,
        "pending" if doubts or any(part.status in UNDECIDED for part in parts) else "final",
        out_of(parts, assignment),
        automatic=marks.parts,
        parts=parts,
        notes=marks.notes,
        flags=tuple(filter(None, flags)),
        doubts=doubts,
        penalty=handed.penalty_at(attempt.handed_in),
        free_days_spent=handed.free_days_spent,
        extension=handed.extension,
        attempt=attempt,
        attempts=len(handed.attempts),
        failure=marks.failure,
    )


def _doubts_of_file(handed: HandedIn, attempt: Attempt) -> Iterator[Doubt]:
    if _time_matters(handed, attempt) and not attempt.handed_in and _may_be_late(handed, attempt):
        cause = Cause.LATE_BY_UNKNOWN_TIME if attempt.late else Cause.TIME_UNKNOWN
        yield Doubt(cause, handed.entrant, attempt.stored_name, collection=attempt.first_seen)
    if handed.terms.penalty and attempt.handed_in and attempt.seen_at and handed.due:
        when, seen = handed.terms.local(attempt.handed_in), handed.terms.local(attempt.seen_at)
        if when - max(seen, handed.due) > _MISTYPED and not handed.is_from_before_the_upgrade(attempt):
            yield Doubt(Cause.TIME_IN_THE_FUTURE, handed.entrant, attempt.stored_name, detail=f"{when:%Y-%m-%d}")
    if attempt.is_draft:
        yield Doubt(Cause.DRAFT, handed.entrant, attempt.stored_name)
    if attempt.is_foreign:
        yield Doubt(Cause.FOREIGN, handed.entrant, attempt.stored_name)


def _time_matters(handed: HandedIn, attempt: Attempt) -> bool:
    may_be_too_late = attempt.seen_at and handed.window.is_closed_at(handed.terms.seconds(attempt.seen_at))
    return bool(handed.terms.penalty or may_be_too_late)


def _may_be_late(handed: HandedIn, attempt: Attempt) -> bool:
    if attempt.is_on_time or (attempt.late and handed.is_known_to_be_on_time(attempt)):
        return False
    before = (other for other in (*handed.attempts, *handed.refused) if _precedes(other, attempt))
    if attempt.late or any(other.handed_in or other.late for other in before if not other.arrival.on_site):
        return True
    return not (handed.is_known_to_be_on_time(attempt) or handed.is_from_before_the_upgrade(attempt))


def _precedes(other: Attempt, attempt: Attempt) -> bool:
    """Canvas says of each upload whether it was late, so for those nothing follows from the others."""
    if attempt.arrival.given_to and not attempt.source:  # given again, it may stand in for a file that came since
        return other.arrival.collection < max(attempt.collections)
    return not attempt.is_from_canvas and other.arrival.collection < attempt.arrival.collection


def _doubts_of_parts(
    handed: HandedIn, attempt: Attempt, marks: Marks, parts: tuple[PartResult, ...], assignment: Assignment
) -> Iterator[Doubt]:
    if absent := tuple(part.id for part in parts if part.id in attempt.arrival.absent and not part.marker):
        yield Doubt(Cause.NO_COLUMN, handed.entrant, attempt.file, names=absent)
    if not (waiting := tuple(part.id for part in parts if part.status is Status.UNREADABLE)):
        return
    answered = [(own, now) for own, now in zip(marks.parts, parts, strict=True) if own.answer]
    answered = [(own, now) for own, now in answered if own.status != Status.PENDING]
    unread = sum(own.status == Status.UNREADABLE or bool(now.meant) for own, now in answered)
    by_default = "zero" if handed.upgrade.unreadable.issuperset((attempt.digest, id) for id in waiting) else "hold"
    if 2 * unread > len(answered):
        yield Doubt(Cause.MOSTLY_UNREADABLE, handed.entrant, names=waiting)
    elif (assignment.spec.unreadable or by_default) == "hold":
        yield Doubt(Cause.UNREADABLE, handed.entrant, names=waiting)


def blank_parts(assignment: Assignment) -> tuple[PartResult, ...]:
    return tuple(PartResult(part, Status.BLANK, Fraction(0), worth) for part, worth in assignment.points.items())


def _by_hand(handed: HandedIn, decisions: Decisions, assignment: Assignment) -> Standing:
    """A student with no usable file has a score only if a person has given marks."""
    entrant, blank, attempt = handed.entrant, blank_parts(assignment), next(reversed(handed.refused), None)
    parts = tuple(decisions.applied(entrant.id, part, assignment) for part in blank)
    standing = Standing(entrant, "missing", assignment.max_score, flags=handed.flags)
    if parts == blank:
        state: State = "unreadable" if attempt else "missing"
        return replace(standing, state=state, attempt=attempt, attempts=len(handed.attempts))
    parts = tuple(_credited(part, handed) for part in parts)
    unmarked = tuple(part.id for part in parts if not part.marker)
    if attempt:
        standing = _scored(handed, attempt, Marks(blank, ()), decisions, assignment)
        doubt = Doubt(Cause.PARTLY_BY_HAND, entrant, attempt.file, names=unmarked)
    else:
        standing = replace(standing, state="final", automatic=blank, parts=parts)
        doubt = Doubt(Cause.PARTLY_WITHOUT_A_FILE, entrant, names=unmarked)
    is_from_before_the_upgrade = all(act.id <= handed.upgrade.act for act in decisions.overrides().values())
    was_final = is_from_before_the_upgrade and (attempt is None or attempt.arrival.is_blank)
    if unmarked and not was_final:
        return replace(standing, state="pending", doubts=(*standing.doubts, doubt))
    return standing
