"""Files that may have been written from the solutions. They count only if a person says so."""

from collections.abc import Collection, Iterator, Sequence

from grader.classes.decisions.doubts import Cause, Doubt
from grader.classes.store.facts import Disclosure
from grader.classes.submissions.attempts import Attempt
from grader.classes.submissions.contenders import HandedIn


def to_hold(handed: HandedIn, disclosure: Disclosure | None, chosen: Collection[str]) -> dict[Attempt, Cause]:
    """`chosen` are the digests of the files that a person has said count."""
    held = {}
    for attempt in handed.attempts:
        if attempt.digest in chosen or attempt.arrival.is_blank:
            continue
        if disclosure and _may_follow_the_solutions(attempt, handed, disclosure):
            held[attempt] = Cause.AFTER_SOLUTIONS
        elif _may_be_a_stray_key(attempt, handed.attempts):
            held[attempt] = Cause.FROM_THE_KEY
    return held


def _may_follow_the_solutions(attempt: Attempt, handed: HandedIn, disclosure: Disclosure) -> bool:
    before = [other for other in handed.attempts if other.first_seen <= disclosure.collection]
    said = attempt.arrival.answers
    if any(other.digest == attempt.digest or (said and other.arrival.answers == said) for other in before):
        return False
    sent = handed.terms.local(disclosure.at)
    if attempt.handed_in:
        return handed.terms.local(attempt.handed_in) >= sent
    if any(0 < attempt.attachment < other.attachment for other in before):
        return False
    was_due_by_then = handed.due and handed.due <= sent
    return not (was_due_by_then and handed.is_known_to_be_on_time(attempt))


def _may_be_a_stray_key(attempt: Attempt, attempts: Sequence[Attempt]) -> bool:
    """An instructor may edit a key to try a class out. That is harmless unless it takes the place of real work."""
    has_real_work = any(not other.arrival.key and not other.arrival.is_blank for other in attempts)
    return attempt.arrival.key == "whole" or (attempt.arrival.key == "edited" and has_real_work)


def doubts_of_held(handed: HandedIn, held: dict[Attempt, Cause], since: int) -> Iterator[Doubt]:
    """A person who chose a file, in the collection `since`, has seen all that had come by then."""
    counting = handed.name_of(handed.contenders[-1]) if handed.contenders else ""
    for attempt, cause in held.items():
        if attempt.first_seen > since:
            yield Doubt(cause, handed.entrant, handed.name_of(attempt), counting)
