"""An assignment's terms: when it can be worked on, what lateness costs, and how a student may try again."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from fractions import Fraction
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from grader.courses.durations import duration, in_words
from grader.courses.spec import AssignmentSpec
from grader.errors import CourseError, GraderError

MAX_SITTINGS = 100
MAX_CHECKS = 20
UNLIMITED = "unlimited"
SITE_ONLY = ("time_limit", "checks", "sittings")  # the keys that only the site can keep


@dataclass(frozen=True)
class Terms:
    """The assignment's, or one entrant's with what has been granted to them."""

    due: datetime | None
    zone: tzinfo | None
    penalty: Fraction  # for each day begun
    method: Fraction = Fraction(0)  # what right working earns without its result
    appeals_until: datetime | None = None
    opens: datetime | None = None
    closes: datetime | None = None
    grace: timedelta = timedelta()
    time_limit: timedelta | None = None
    checks: int = 0  # for each part
    check_cost: Fraction = Fraction(0)  # a share of the part's points
    sittings: int = 1  # that a student may take without asking
    on_paper: bool = False
    free_days: int = 0  # of lateness: what is left of a term's `late_days`

    @staticmethod
    def of(spec: AssignmentSpec) -> "Terms":
        try:
            zone = ZoneInfo(spec.timezone) if spec.timezone else None
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise CourseError(f"timezone: “{spec.timezone}” is not known. Write it like Europe/London.") from None
        due, closes = _time("due", spec.due, zone), _time("closes", spec.closes, zone)
        if spec.time_limit or spec.sittings != 1:
            closes = closes or due
        due = due or closes
        zone = zone or (due.tzinfo if due else None)  # type: ignore[assignment]
        if spec.gradescope_late_penalty:
            daily_share(spec.gradescope_late_penalty, "gradescope_late_penalty")
        terms = Terms(
            due=due,
            zone=zone,
            penalty=daily_share(spec.late_penalty, "late_penalty"),
            method=_share(spec.method, 'method: write the share that right working earns like "50%".'),
            appeals_until=_time("appeals_until", spec.appeals_until, zone),
            opens=_time("opens", spec.opens, zone),
            closes=closes,
            grace=_length("grace", spec.grace, "10min") or timedelta(),
            time_limit=_length("time_limit", spec.time_limit, "45min"),
            checks=spec.checks,
            check_cost=_share(spec.check_cost, 'check_cost: write the share of a part\'s points like "10%".'),
            sittings=_sittings(spec.sittings),
            on_paper=spec.on_paper,
        )
        for conflict in _conflicts(terms, spec):
            raise CourseError(conflict)
        return terms

    @property
    def is_mastery(self) -> bool:
        return self.sittings > 1

    @property
    def is_unlimited(self) -> bool:
        return self.sittings == MAX_SITTINGS

    @property
    def takes_one_hand_in(self) -> bool:
        """Whether handing in ends a sitting."""
        return self.is_mastery or self.time_limit is not None

    def is_yet_to_open(self, now: float) -> bool:
        return bool(self.opens and now < self.opens.timestamp())

    def days_late(self, handed_in: str, extension: str = "") -> int:
        """The days begun since the grace ran out. Times are in ISO form, or empty."""
        if not (handed_in and self.due):
            return 0
        due = max(self.due, datetime.fromisoformat(extension) if extension else self.due, key=self.instant)
        start, end = self.instant(due) + self.grace.total_seconds(), self.seconds(handed_in)
        if end <= start:
            return 0
        # Between two times in one zone, Python counts on that zone's clock: a day stays a day when the clocks change.
        late = datetime.fromtimestamp(end, self.zone or UTC) - datetime.fromtimestamp(start, self.zone or UTC)
        return max(1, math.ceil(late / timedelta(days=1)))

    def lost(self, handed_in: str, extension: str = "") -> Fraction:
        """The share of the score that lateness costs."""
        charged = max(0, self.days_late(handed_in, extension) - self.free_days)
        return min(Fraction(1), charged * self.penalty)

    def later_by(self, days: Fraction) -> str:
        """The due date, so many days on by its zone's clock. Empty if there is none."""
        return (self.due.astimezone(self.zone) + timedelta(days=float(days))).isoformat() if self.due else ""

    def after(self, time: datetime, length: timedelta) -> datetime:
        """As a stopwatch counts, whether or not the clocks change meanwhile."""
        return datetime.fromtimestamp(self.instant(time) + length.total_seconds(), self.zone or UTC)

    def local(self, time: str) -> datetime:
        """An ISO time, on the assignment's clock."""
        return datetime.fromtimestamp(self.seconds(time), self.zone or UTC)

    def seconds(self, time: str) -> float:
        return self.instant(datetime.fromisoformat(time))

    def instant(self, time: datetime) -> float:
        """Seconds since 1970. A time without a zone is in the assignment's."""
        return time.replace(tzinfo=time.tzinfo or self.zone or UTC).timestamp()


def keys_set(spec: AssignmentSpec, keys: tuple[str, ...]) -> list[str]:
    """Those of these keys that the assignment's file sets."""
    plain = AssignmentSpec(spec.exercises)
    return [key for key in keys if getattr(spec, key) != getattr(plain, key)]


def refuse_if_set(spec: AssignmentSpec, keys: tuple[str, ...], way: str, remedy: str) -> None:
    """For a way of handing out or handing in that would lose these rules."""
    if lost := keys_set(spec, keys):
        raise GraderError(f"{way} cannot keep this assignment's {' and '.join(f'`{key}`' for key in lost)}. {remedy}")


def _conflicts(terms: Terms, spec: AssignmentSpec) -> Iterator[str]:
    opens, due, closes = terms.opens, terms.due, terms.closes
    if re.fullmatch(r"\d{4}-\d\d-\d\d", spec.due) and (closes or terms.grace):
        yield "due: in quotes, a date alone means the start of that day. For its end, leave out the quotes."
    if due and closes and closes < due:
        yield "closes: this is before `due`. Work is taken until `closes`, so make it the same or later."
    if opens and due and due <= opens:
        yield f"opens: this is not before `{'due' if spec.due else 'closes'}`, so nobody could hand in on time."
    if terms.grace and not due:
        yield "grace: there is no `due` for it to follow. Add that key."
    if terms.time_limit == timedelta():
        yield "time_limit: this leaves no time at all. For no limit, remove the key."
    if opens and closes and terms.time_limit and terms.after(opens, terms.time_limit) > closes:
        yield f"time_limit: it closes less than {in_words(terms.time_limit)} after it opens, so nobody would get that."
    if terms.penalty and spec.due and terms.takes_one_hand_in and not spec.closes:
        key = "time_limit" if terms.time_limit else "sittings"
        yield f"late_penalty: with `{key}`, no work is taken after `due`. To take it late, add `closes`."
    if not 0 <= terms.checks <= MAX_CHECKS:
        yield f"checks: give a number from 0 to {MAX_CHECKS}."
    if terms.check_cost and not terms.checks:
        yield "check_cost: there are no `checks` to pay for. Add that key, like checks = 3."
    for key in keys_set(spec, SITE_ONLY) if terms.on_paper else ():
        yield f"on_paper: only the site can keep `{key}`. Remove one of the two."


def daily_share(text: str, key: str) -> Fraction:
    if not re.fullmatch(r"\d+(\.\d+)? ?%", text):
        raise CourseError(f'{key}: write the share lost each day like "10%".')
    return Fraction(text.rstrip(" %")) / 100


def _share(text: str, fault: str) -> Fraction:
    if not re.fullmatch(r"(100|\d\d?(\.\d+)?) ?%", text):
        raise CourseError(fault)
    return Fraction(text.rstrip(" %")) / 100


def _length(key: str, text: str, example: str) -> timedelta | None:
    if text and duration(text) is None:
        raise CourseError(f'{key}: write it with its unit, like "{example}" or "1h 30min".')
    return duration(text)


def _sittings(written: int | str) -> int:
    if isinstance(written, str) and written.casefold() == UNLIMITED:
        return MAX_SITTINGS
    if isinstance(written, str) or not 1 <= written <= MAX_SITTINGS:
        raise CourseError(f'sittings: give a number from 1 to {MAX_SITTINGS}, or "{UNLIMITED}".')
    return written


def _time(key: str, text: str, zone: tzinfo | None) -> datetime | None:
    if not text:
        return None
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        raise CourseError(f"{key}: write it like 2027-01-15T17:00:00.") from None
    if not (time.tzinfo or zone):
        raise CourseError(f'{key}: this has no time zone. Add a key like timezone = "Europe/London".')
    return time.replace(tzinfo=time.tzinfo or zone)
