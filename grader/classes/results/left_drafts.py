"""Drafts on the site that were never handed in: whether they count, and when they are taken in as attempts.

Of the drafts that were taken in, the best counts.
"""

import time
from datetime import datetime
from typing import NamedTuple

from grader.classes.classroom import Classroom
from grader.classes.decisions.window import Stage
from grader.classes.results.gate import Gate
from grader.classes.roster.entrant import Entrant
from grader.classes.store.drafts import Saved
from grader.classes.submissions.contenders import HandedIn
from grader.classes.submissions.site_files import SiteFile, from_draft


class LeftDraft(NamedTuple):
    file: SiteFile
    last: Saved


def left_draft(room: Classroom, entrant: Entrant) -> LeftDraft | None:
    """None if they have handed in, or if their draft has been taken in already."""
    handed = room.inbox.of(entrant)
    if not room.has_drafts or handed.has_more_than_drafts:
        return None
    draft, assignment = room.drafts.of(entrant.variant), room.assignment_of(entrant)
    if not any(saved.text.strip() for part, saved in draft.items() if part in assignment.points):
        return None
    last = max(draft.values(), key=lambda saved: saved.at)
    if not (last.counts or _is_in_their_own_time(handed, handed.terms.seconds(last.at))):  # by a later extension
        return None
    file = from_draft(assignment, entrant.variant, draft)._replace(how="draft")
    return None if _is_dealt_with(room, handed, file) else LeftDraft(file, last)


def an_edit_would_count(room: Classroom, handed: HandedIn) -> bool:
    """One made now, without handing in. Once a draft has been taken, that ends when the reports go out.

    The answer is saved with the edit, since a classmate's extension may move the release either way.
    """
    if handed.started or not _has_a_taken_draft(handed) or _is_in_their_own_time(handed, time.time()):
        return True
    return not handed.has_seen_marks and not _is_released(room, Gate(room), handed.entrant)


def is_to_be_kept(room: Classroom, entrant: Entrant, at: str) -> bool:
    """Whether to take the draft in before a write `at` that time. One more keystroke must not make it late."""
    handed = room.inbox.of(entrant)
    if not (days := handed.days_late(at)) or not (left := left_draft(room, entrant)):
        return False
    days_so_far = handed.days_late(left.last.at)
    costs_more = bool(handed.terms.penalty) and days_so_far < days
    return not days_so_far or costs_more or not an_edit_would_count(room, handed)


def is_to_be_taken(room: Classroom, gate: Gate, entrant: Entrant, saved_at: str, idle_since: float | None) -> bool:
    """Whether a draft's turn has come. With `idle_since`, one that they may still be working on is left."""
    handed, now = room.inbox.of(entrant), time.time()
    if is_out_of_time(room, entrant):
        return True
    if idle_since is None:  # marks are about to leave, and none may be of an older draft
        return _has_a_taken_draft(handed) or _is_released(room, gate, entrant)
    if _is_in_their_own_time(handed, now) or not _is_released(room, gate, entrant):
        return False
    saved = datetime.fromisoformat(saved_at).timestamp()
    return saved <= idle_since or saved <= gate.last_due <= now


def is_out_of_time(room: Classroom, entrant: Entrant) -> bool:
    return room.stage_of(entrant) in (Stage.TIME_UP, Stage.CLOSED)


def _is_in_their_own_time(handed: HandedIn, moment: float) -> bool:
    own = handed.window.last_chance
    return own is not None and moment <= own.timestamp()


def _has_a_taken_draft(handed: HandedIn) -> bool:
    return any(attempt.arrival.on_site == "draft" for attempt in handed.attempts)


def _is_released(room: Classroom, gate: Gate, entrant: Entrant) -> bool:
    return room.roster.counts(entrant) and all(gate.is_open(member, entrant) for member in room.roster.members(entrant))


def _is_dealt_with(room: Classroom, handed: HandedIn, file: SiteFile) -> bool:
    """Whether it has been taken in already, even if a person has taken it back since.

    Under a time limit the student was promised that what is saved counts, though their hand-in was taken back.
    """
    if not room.store.has_content(file.data):
        return False
    if handed.attempts and room.store.content(handed.attempts[-1].digest) == file.data:
        return True
    return any(arrival.on_site == "draft" or not handed.started for arrival in room.store.taken_back(file.data))
