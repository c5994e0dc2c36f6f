"""When an entrant can work on their sheet."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum

from grader.courses.terms import Terms


class Stage(Enum):
    """Each comes with what a student is told who tries to answer then."""

    ON_PAPER = "This is answered on paper, and not here."
    NOT_OPEN = "This has not opened yet."
    NOT_STARTED = "Your time has not started. Open the sheet, and start there."
    OPEN = ""
    HANDED_IN = "You have handed this in, so it can no longer be changed."
    TIME_UP = "Your time is up. What was saved by then counts as handed in."
    CLOSED = "This has closed, so it can no longer be changed or handed in."

    @property
    def is_finished(self) -> bool:
        """Whether the student ended the sitting, or time did."""
        return self in (Stage.HANDED_IN, Stage.TIME_UP, Stage.CLOSED)


@dataclass(frozen=True)
class Window:
    terms: Terms  # the entrant's own
    due: datetime | None  # with any extension
    started: datetime | None  # under a time limit
    has_handed_in: bool
    has_seen_marks: bool
    reopened: datetime | None  # until then, by an instructor, after their time was up

    @property
    def closes(self) -> datetime | None:
        return self._or_as_reopened(self.first_closes)

    @property
    def ends(self) -> datetime | None:
        """When their time is up, once they have started."""
        return self._or_as_reopened(self._first_ends)

    @property
    def late_after(self) -> datetime | None:
        return self.due and self.terms.after(self.due, self.terms.grace)

    @property
    def first_closes(self) -> datetime | None:
        """Apart from any reopening. An extension holds it open."""
        if not (self.terms.closes and self.late_after):
            return None
        return max(self.terms.closes, self.late_after, key=datetime.timestamp)

    @property
    def _first_ends(self) -> datetime | None:
        if not (self.started and self.terms.time_limit):
            return None
        in_full = self.terms.after(self.started, self.terms.time_limit)
        return min(in_full, self.first_closes or in_full, key=datetime.timestamp)

    def _or_as_reopened(self, time: datetime | None) -> datetime | None:
        return time and max(time, self.reopened or time, key=datetime.timestamp)

    def counted_at(self, time: str) -> str:
        """What is done in a reopened quiz is no later than the end of the time that it makes up for."""
        if time and self.reopened and (ends := self._first_ends):
            if ends.timestamp() < self.terms.seconds(time) <= self.reopened.timestamp():
                return ends.isoformat()
        return time

    @property
    def last_chance(self) -> datetime | None:
        """Until when they are expected to be at work, so that no solution may go out."""
        if self.closes:
            return self.closes
        if self.late_after:
            return self.late_after + timedelta(days=self.terms.free_days)
        return None if self.has_handed_in else self.ends

    def is_closed_at(self, time: float) -> bool:
        return bool(self.closes and time > self.closes.timestamp())

    def is_reopened_at(self, time: float) -> bool:
        return bool(self.reopened and time <= self.reopened.timestamp())

    def stage(self, now: float) -> Stage:
        """`now` is in seconds since 1970."""
        terms = self.terms
        if terms.on_paper:
            return Stage.ON_PAPER
        if self.has_handed_in and terms.takes_one_hand_in:
            return Stage.HANDED_IN
        if terms.is_yet_to_open(now):
            return Stage.NOT_OPEN
        if self.ends and now > self.ends.timestamp():
            return Stage.TIME_UP
        if self.ends and self.has_seen_marks and not self.is_reopened_at(now):
            return Stage.TIME_UP  # though minutes have been added for everyone since
        if self.is_closed_at(now):
            return Stage.CLOSED
        return Stage.NOT_STARTED if terms.time_limit and not self.started else Stage.OPEN

    def shows_the_sheet(self, now: float) -> bool:
        if self.stage(now) in (Stage.ON_PAPER, Stage.NOT_OPEN):
            return False
        return bool(self.started or not self.terms.time_limit)
