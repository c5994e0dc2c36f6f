"""What a student does on the site: saving a draft, handing in, and seeing their mark."""

import time
from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from grader.classes.classroom import Classroom
from grader.classes.decisions.window import Stage
from grader.classes.results.gate import Gate, marks_can_be_shown
from grader.classes.results.grading import Grading
from grader.classes.results.left_drafts import (
    LeftDraft,
    an_edit_would_count,
    is_out_of_time,
    is_to_be_kept,
    is_to_be_taken,
    left_draft,
)
from grader.classes.results.outcome import Outcome
from grader.classes.roster.entrant import Entrant
from grader.classes.service.acting import Actor, Role, needs
from grader.classes.store.database import exactly_now
from grader.classes.store.drafts import Edit
from grader.classes.store.facts import Student
from grader.classes.submissions.contenders import HandedIn
from grader.classes.submissions.site_files import SOURCE, SiteFile
from grader.errors import Conflict, Forbidden, GraderError, Shut
from grader.files import printable

MAX_ANSWER = 20_000  # characters
MAX_ATTEMPTS = 100
IDLE = 3600  # seconds after which a draft is taken to have been left


def own_sitting(room: Classroom, actor: Actor, variant: str) -> tuple[Student, Entrant]:
    roster = room.roster
    student = roster.by_id.get(actor.name) if actor.role is Role.STUDENT else None
    if student is None or not roster.may_use_the_site(student):
        raise Forbidden("Only a student of this class can do that.")
    if (entrant := roster.by_variant.get(variant)) is None or entrant not in roster.sittings(student):
        raise Conflict("This is not your sheet, or is no longer. Go back to your homework, and open it again.")
    return student, entrant


def require_open(room: Classroom, entrant: Entrant, at: str) -> None:
    if (stage := room.inbox.of(entrant).window.stage(datetime.fromisoformat(at).timestamp())) is not Stage.OPEN:
        raise Shut(stage.value)


def require_sheet(room: Classroom, entrant: Entrant) -> None:
    """Call this before anything of a sheet is shown to its student."""
    window, now = room.inbox.of(entrant).window, time.time()
    if not window.shows_the_sheet(now):
        raise Shut(window.stage(now).value)


@needs(Role.STUDENT)
def save_draft(room: Classroom, actor: Actor, variant: str, edits: Sequence[Edit]) -> list[Edit]:
    """Returns the edits that were refused, because their page had not seen the part's latest text."""
    student, entrant = own_sitting(room, actor, variant)
    now, parts = exactly_now(), room.assignment_of(entrant).points
    if edits:
        require_open(room, entrant, now)
    if any(len(edit.text) > MAX_ANSWER for edit in edits):
        raise GraderError(f"An answer can have {MAX_ANSWER:,} characters at most.")
    known = [edit._replace(text=printable(edit.text)) for edit in edits if edit.part in parts]
    if not known:
        return []
    if is_to_be_kept(room, entrant, now):
        take_in_draft(room, entrant)
    counts = an_edit_would_count(room, room.inbox.of(entrant))
    return room.drafts.save(variant, student.id, known, now, counts=counts)


@needs(Role.STUDENT)
def hand_in(room: Classroom, actor: Actor, variant: str, file: SiteFile, at: str) -> int:
    """Returns the collection, once it is safely stored. The same answers twice running are one attempt."""
    with room.store.transaction():
        student, entrant = own_sitting(room, actor, variant)
        attempts = room.inbox.of(entrant).attempts
        if (
            attempts
            and attempts[-1].arrival.on_site == file.how
            and room.store.content(attempts[-1].digest) == file.data
        ):
            return attempts[-1].arrival.collection
        require_open(room, entrant, at)
        if sum(attempt.arrival.on_site != "draft" for attempt in attempts) >= MAX_ATTEMPTS:
            raise GraderError(f"You have handed in {MAX_ATTEMPTS} times, which is the limit. The last of those stands.")
        if is_to_be_kept(room, entrant, at):
            take_in_draft(room, entrant)
        if _would_throw_away_marks(room, room.inbox.of(entrant), file, at):
            raise GraderError(
                "This is too late to earn anything, and would take the place of the answers that count now. "
                "So it was not handed in. If you should have more time, ask your instructor."
            )
        return _arrive(room, student, entrant, file, at)


def _would_throw_away_marks(room: Classroom, handed: HandedIn, file: SiteFile, at: str) -> bool:
    if room.assignment.spec.attempts == "best" or handed.penalty_at(at) < 1 or room.inbox.disclosure(handed.entrant):
        return False
    earning = (attempt for attempt in handed.contenders if handed.penalty_at(attempt.handed_in) < 1)
    return any(room.store.content(attempt.digest) != file.data for attempt in earning)


def _arrive(room: Classroom, student: Student, entrant: Entrant, file: SiteFile, at: str) -> int:
    arrival = file.arrival(room.assignment_of(entrant), entrant.variant, room.store.keep(file.data))
    arrival = replace(arrival, student=student.id, owner=entrant.owner, handed_in=at)
    collection = room.store.add_collection(SOURCE, [arrival])
    why = "ran out of time" if room.stage_of(entrant) is Stage.TIME_UP else "had not handed in"
    did = f"{why}, so their draft was taken" if file.how == "draft" else "handed in on the site"
    room.store.log(entrant.id, f"{did}, as of {at} (collection {collection})")
    return collection


@needs(Role.INSTRUCTOR)
def take_in_drafts(room: Classroom, actor: Actor, *, idle_since: float | None = None) -> list[str]:
    """The drafts of those who have handed in nothing, once their time is up or their reports are released.

    Returns whose they were. With `idle_since`, one that they may still be working on is left.
    """
    if not room.has_drafts:
        return []
    gate, taken = Gate(room), []
    for variant, (_, saved_at) in room.drafts.overview().items():
        entrant = room.roster.by_variant.get(variant)
        if entrant is None or room.inbox.of(entrant).has_more_than_drafts:
            continue  # before asking the gate, which goes over every due date
        if is_to_be_taken(room, gate, entrant, saved_at, idle_since) and take_in_draft(room, entrant):
            taken.append(entrant.id)
    return taken


@needs(Role.INSTRUCTOR)
def catch_up(room: Classroom, actor: Actor, student: Student) -> None:
    """So that a page need not wait for the marking process to see that time ran out, or to mark a finished sitting."""
    sittings = room.roster.sittings(student)
    if room.has_drafts and is_out_of_time(room, sittings[-1]):
        take_in_draft(room, sittings[-1])
    if room.assignment.terms.is_mastery and room.inbox.of(sittings[-1]).contenders and marks_can_be_shown(room):
        room.refresh(files_too=True)  # or marks by a solver that has been corrected would pass for current
        Grading(room, "unmarked").run(sittings)


def take_in_draft(room: Classroom, entrant: Entrant) -> bool:
    """Returns whether there was one to take."""
    if not left_draft(room, entrant):
        return False
    with room.store.transaction():
        if left := left_draft(room, entrant):  # they may have handed in meanwhile
            _take_in(room, entrant, left)
    return left is not None


def _take_in(room: Classroom, entrant: Entrant, left: LeftDraft) -> None:
    _arrive(room, room.roster.by_id[left.last.student], entrant, left.file, left.last.at)


@needs(Role.STUDENT)
def note_seen(room: Classroom, actor: Actor, outcome: Outcome, level: str) -> None:
    """Call this before a student is shown their mark or their report."""
    Gate(room).note_seen(outcome, level, on_site=True)
