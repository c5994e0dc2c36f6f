"""What one entrant has handed in: which attempts may count, and what a person must settle first."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from fractions import Fraction
from functools import cached_property
from pathlib import PurePosixPath

from grader.classes.decisions.doubts import Cause, Doubt
from grader.classes.decisions.window import Window
from grader.classes.roster.entrant import Entrant
from grader.classes.store.facts import Arrival, Check, Ruling, Upgrade
from grader.classes.submissions.attempts import Attempt, are_rivals, in_order, without_repeats
from grader.courses.assignment import Assignment
from grader.courses.terms import Terms


@dataclass(frozen=True)
class HandedIn:
    entrant: Entrant
    terms: Terms
    credits: Mapping[str, Ruling]  # by part
    upgrade: Upgrade
    attempts: tuple[Attempt, ...] = ()  # that can be graded, oldest first
    contenders: tuple[Attempt, ...] = ()  # those of them that may count
    rivals: tuple[Attempt, ...] = ()  # those that may each be the latest, if that is more than one
    held: tuple[Attempt, ...] = ()  # those that count only if a person says so
    refused: tuple[Attempt, ...] = ()
    extension: str = ""
    doubts: tuple[Doubt, ...] = ()
    flags: tuple[str, ...] = ()  # what may be amiss, though it leaves no doubt about the grade
    started: str = ""  # under a time limit
    reopened: str = ""  # until then
    has_seen_marks: bool = False
    checks: Mapping[str, list[Check]] = field(default_factory=dict)  # by part

    @property
    def due(self) -> datetime | None:
        """With any extension."""
        due = self.terms.due
        return due and max(map(self.terms.local, filter(None, [due.isoformat(), self.extension])))

    @property
    def has_more_than_drafts(self) -> bool:
        """Whether anything has come besides drafts that were taken in, even if it cannot be graded."""
        arrivals = (attempt.arrival for attempt in (*self.attempts, *self.refused))
        return any(arrival.on_site != "draft" and not arrival.is_blank for arrival in arrivals)

    @cached_property
    def window(self) -> Window:
        started = self.terms.local(self.started) if self.started else None
        reopened = self.terms.local(self.reopened) if self.reopened else None
        return Window(self.terms, self.due, started, self.has_more_than_drafts, self.has_seen_marks, reopened)

    def days_late(self, time: str) -> int:
        return self.terms.days_late(self.counted_at(time), self.extension)

    def free_days_at(self, time: str) -> int:
        """Those that handing in then spends. Work that is too late to earn anything spends none."""
        if not self.terms.free_days or self.penalty_at(time) == 1:
            return 0
        return min(self.days_late(time), self.terms.free_days)

    @property
    def free_days_spent(self) -> int:
        """Whether or not the late attempt is the best. Otherwise the count would tell a student which is."""
        return max((self.free_days_at(attempt.handed_in) for attempt in self.contenders), default=0)

    def penalty_at(self, time: str) -> Fraction:
        return self.terms.lost(self.counted_at(time), self.extension)

    def counted_at(self, time: str) -> str:
        return self.window.counted_at(time) if self.reopened else time

    def is_known_to_be_on_time(self, attempt: Attempt) -> bool:
        """For one that has no time."""
        came_by_then = self.due and attempt.seen_at and not self.days_late(attempt.seen_at)
        if attempt.late:  # the LMS does not know of a date that is the entrant's own
            return bool(came_by_then and (self.extension or self.entrant.is_resit) and not attempt.arrival.given_to)
        return bool(attempt.is_on_time or attempt.is_from_canvas or came_by_then)

    def is_from_before_the_upgrade(self, attempt: Attempt) -> bool:
        return attempt.arrival.collection <= self.upgrade.collection


def with_contenders(
    handed: HandedIn, everything: list[Attempt], choice: Arrival | None, assignment: Assignment
) -> HandedIn:
    """A person's choice of file puts aside all that had come by then, and settles the doubts about that file."""
    usable = [attempt for attempt in everything if not attempt.arrival.fault]
    usable = [attempt for attempt in usable if not attempt.arrival.is_blank] or usable
    if any(not attempt.arrival.on_site for attempt in everything if not attempt.arrival.is_blank):
        usable = [attempt for attempt in usable if attempt.arrival.on_site != "draft"]  # they did hand in, elsewhere
    is_best = assignment.spec.attempts == "best"
    if choice:
        chosen = [replace(a, is_foreign=False, is_draft=False) for a in everything if a.digest == choice.digest]
        others = [attempt for attempt in usable if attempt.digest != choice.digest]
        newer = [attempt for attempt in others if attempt.arrival.collection > choice.collection]
        # The file itself may come again under a new name, as an attempt of its own.
        again = [attempt for attempt in chosen if attempt.arrival.collection > choice.collection]
        later = sorted([*newer, *again], key=lambda attempt: attempt.arrival.collection)
        usable = (
            [*others, *chosen] if is_best else in_order([without_repeats(chosen)[0], *later], assignment.terms.seconds)
        )
    contenders = without_repeats(usable)
    are_all_drafts = not choice and all(attempt.arrival.on_site == "draft" for attempt in contenders)
    if is_best or are_all_drafts or not contenders:  # a student never chose between drafts, so the best counts
        return replace(handed, contenders=tuple(contenders))
    *earlier, latest = contenders
    rivals = [other for other in earlier if other.digest != latest.digest and are_rivals(other, latest)]
    return replace(handed, contenders=(latest,), rivals=(*rivals, latest) if rivals else ())


def doubts_of_order(
    handed: HandedIn, everything: list[Attempt], choice: Arrival | None, assignment: Assignment
) -> Iterator[Doubt]:
    if handed.rivals:
        *others, last = (each.stored_name for each in handed.rivals)
        yield Doubt(Cause.UNORDERED, handed.entrant, last, names=tuple(others))
    if not handed.contenders:
        return
    latest, since = handed.contenders[-1], choice.collection if choice else 0
    own = [attempt for attempt in handed.attempts if attempt.arrival.variant == handed.entrant.variant]
    is_anothers = latest.arrival.variant not in ("", handed.entrant.variant) and not latest.is_foreign
    is_new = latest.arrival.collection > max(since, handed.upgrade.collection)
    if own and is_anothers and is_new and not handed.contenders[1:] and not latest.arrival.given_to:
        yield Doubt(Cause.ANOTHERS_SHEET, handed.entrant, latest.stored_name, own[-1].stored_name)
    last_usable = max(at for at, attempt in enumerate(everything) if not attempt.arrival.fault)
    for refused in everything[last_usable + 1 :]:
        # A scan that came with the answers is no attempt of its own.
        is_companion = any(_came_with(refused, attempt) for attempt in handed.attempts)
        if refused.source and refused.arrival.collection > since and not (is_companion or refused.arrival.is_blank):
            is_anothers = refused.arrival.assignment not in ("", assignment.name)
            cause = Cause.LATER_FOR_ANOTHER_ASSIGNMENT if is_anothers else Cause.LATER_UNREADABLE
            yield Doubt(cause, handed.entrant, refused.file, latest.stored_name, collection=refused.arrival.collection)
            return


def _came_with(refused: Attempt, usable: Attempt) -> bool:
    if refused.handed_in and usable.handed_in:
        return refused.handed_in == usable.handed_in
    is_elsewhere = refused.attachment and PurePosixPath(refused.file).parent != PurePosixPath(usable.file).parent
    return bool(refused.collections & usable.collections) and not is_elsewhere
