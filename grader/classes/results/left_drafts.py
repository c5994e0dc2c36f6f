"""Drafts on the site that were never handed in, and that count once time is up or the reports are released."""

from typing import NamedTuple

from grader.classes.classroom import Classroom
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
    if not an_edit_would_count(room, handed, last.at):
        return None
    file = from_draft(assignment, entrant.variant, draft)._replace(how="draft")
    return None if _is_dealt_with(room, handed, file) else LeftDraft(file, last)


def an_edit_would_count(room: Classroom, handed: HandedIn, at: str) -> bool:
    """Without handing in. Once a draft has been taken, that ends when the reports go out."""
    if handed.started or not any(attempt.arrival.on_site == "draft" for attempt in handed.attempts):
        return True
    if not (own := handed.window.last_chance):
        return False
    time = handed.terms.seconds(at)
    return time <= own.timestamp() or (not handed.has_seen_marks and time <= Gate(room).last_due)


def _is_dealt_with(room: Classroom, handed: HandedIn, file: SiteFile) -> bool:
    """Whether it has been taken in already, even if a person has taken it back since.

    Under a time limit the student was promised that what is saved counts, though their hand-in was taken back.
    """
    if not room.store.has_content(file.data):
        return False
    if handed.attempts and room.store.content(handed.attempts[-1].digest) == file.data:
        return True
    return any(arrival.on_site == "draft" or not handed.started for arrival in room.store.taken_back(file.data))
