"""Files that may have been written from the solutions, or that came too late. They count only if a person says so."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from grader.classes.decisions.doubts import Cause, Doubt
from grader.classes.store.facts import Disclosure, Listing
from grader.classes.submissions.attempts import Attempt
from grader.classes.submissions.contenders import HandedIn

_FURTHEST_WEST = timedelta(hours=12)  # of any zone, behind UTC


class Evidence(NamedTuple):
    """What is known of one entrant's files, besides their own times."""

    disclosure: Disclosure | None
    counted: Collection[str]  # the digests that a person has said count, having seen why they are held
    timed: Collection[str]  # and those to which a person has given a time
    listings: Sequence[Listing]
    first_came: Mapping[str, int]  # by digest


def to_hold(handed: HandedIn, evidence: Evidence) -> dict[Attempt, Cause]:
    held = {}
    for attempt in handed.attempts:
        if attempt.digest in evidence.counted or attempt.arrival.is_blank:
            continue
        if evidence.disclosure and _may_follow_the_solutions(attempt, handed, evidence.disclosure, evidence):
            held[attempt] = Cause.AFTER_SOLUTIONS
        elif _came_after_closing(attempt, handed):
            held[attempt] = Cause.AFTER_CLOSING
        elif not attempt.arrival.given_to and _may_be_a_stray_key(attempt, handed.attempts):
            held[attempt] = Cause.FROM_THE_KEY
    return held


def _came_after_closing(attempt: Attempt, handed: HandedIn) -> bool:
    """The site takes nothing then, so this is for files. What it took stands, though `closes` is moved afterwards."""
    if not attempt.handed_in or attempt.arrival.on_site:
        return False
    return handed.window.is_closed_at(handed.terms.seconds(attempt.handed_in))


def _may_follow_the_solutions(attempt: Attempt, handed: HandedIn, disclosure: Disclosure, evidence: Evidence) -> bool:
    """Canvas's word that a file is not late shows nothing here: its due date may not be ours."""
    if attempt.arrival.given_to:  # it had come with no owner, and has no time of its own
        return evidence.first_came[attempt.digest] > disclosure.collection
    before = [other for other in handed.attempts if other.first_seen <= disclosure.collection]
    said = attempt.arrival.answers
    if any(other.digest == attempt.digest or (said and other.arrival.answers == said) for other in before):
        return False
    sent = handed.terms.local(disclosure.at)
    if attempt.handed_in:
        is_own = attempt.digest in evidence.timed or not _may_be_anothers_time(attempt, before, disclosure, evidence)
        has_zone = handed.terms.zone or datetime.fromisoformat(attempt.handed_in).tzinfo
        latest = handed.terms.local(attempt.handed_in) + (timedelta() if has_zone else _FURTHEST_WEST)
        return latest >= sent or not is_own
    if any(0 < attempt.attachment < other.attachment for other in before):
        return False
    return not (attempt.is_on_time and attempt.digest in evidence.timed and handed.due and handed.due <= sent)


def _may_be_anothers_time(attempt: Attempt, before: list[Attempt], disclosure: Disclosure, evidence: Evidence) -> bool:
    """A stale worksheet gives a new download the time of the old."""
    rows = [row for row in evidence.listings if row.handed_in == attempt.handed_in]
    was_listed_before = any(row.collection <= disclosure.collection for row in rows)
    return was_listed_before or (bool(rows) and any(other.handed_in in ("", attempt.handed_in) for other in before))


def _may_be_a_stray_key(attempt: Attempt, attempts: Sequence[Attempt]) -> bool:
    """An instructor may edit a key to try a class out. That is harmless unless it takes the place of real work."""
    has_real_work = any(not other.arrival.key and not other.arrival.is_blank for other in attempts)
    return attempt.arrival.key == "whole" or (attempt.arrival.key == "edited" and has_real_work)


def doubts_of_held(handed: HandedIn, held: dict[Attempt, Cause], since: int, aside: Collection[str]) -> Iterator[Doubt]:
    """A person who chose a file, in the collection `since`, has seen all that had come by then."""
    counting = handed.contenders[-1].stored_name if handed.contenders else ""
    for attempt, cause in held.items():
        came = attempt.arrival.collection if attempt.arrival.given_to else attempt.first_seen
        if came > since and attempt.digest not in aside:
            yield Doubt(cause, handed.entrant, attempt.stored_name, counting, collection=attempt.arrival.collection)
