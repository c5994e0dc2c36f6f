"""One student's arrivals as attempts: when each was handed in, and in what order."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.classes.store.facts import AS_LISTED, ON_TIME, Arrival, Listing
from grader.classes.submissions.downloads import Origin
from grader.classes.submissions.ownership import Placement
from grader.courses.terms import Terms


@dataclass(frozen=True)
class Attempt:
    arrival: Arrival  # as it first came
    source: Origin | None
    collections: frozenset[int]  # all that it came in
    handed_in: str
    late: bool  # by the LMS's word, whether or not the time is known
    notice: str = ""
    is_foreign: bool = False
    is_draft: bool = False
    first_seen: int = 0  # the collection
    seen_at: str = ""  # the time of that, so it was handed in no later
    is_on_time: bool = False  # by a person's word

    @property
    def file(self) -> str:
        return self.arrival.file

    @property
    def stored_name(self) -> str:
        return self.arrival.stored_name

    @property
    def digest(self) -> str:
        return self.arrival.digest

    @property
    def attachment(self) -> int:
        return self.source.attachment if self.source else 0

    @property
    def is_from_canvas(self) -> bool:
        """Canvas says of each upload whether it was late."""
        return bool(self.source and self.source.system == "canvas")

    @property
    def participant(self) -> str:
        return self.source.id if self.source and self.source.system == "moodle" else ""


class Collections(NamedTuple):
    """What is known of when files came."""

    times: Mapping[int, str]  # at which each collection was taken in
    said: Mapping[int, str]  # by a person, of when its files were handed in
    first_came: Mapping[str, int]  # by digest


def identity(arrival: Arrival) -> tuple[str, str, str]:
    """A file that comes again is a new attempt only if something shows that: a new name, or a new time."""
    return arrival.digest, str(arrival.row or PurePosixPath(arrival.file).name), arrival.handed_in


def attempts_of(
    placements: Sequence[Placement],
    listings: Sequence[Listing],
    received: Mapping[str, str],
    collections: Collections,
    terms: Terms,
) -> list[Attempt]:
    """Oldest first, files that cannot be graded among them. `received` has the times that a person gave, by digest."""
    instant = terms.seconds
    found = _timed_by_moodle(_distinct(placements), listings, instant)
    found = [_timed_by_its_collection(attempt, collections) for attempt in found]
    found = [_at(received[a.digest], a) if a.digest in received else a for a in found]
    found = [_as_retyped(attempt, found[:at], instant) for at, attempt in enumerate(found)]
    return in_order(found, instant)


def _at(time: str, attempt: Attempt) -> Attempt:
    if time == ON_TIME:
        return replace(attempt, handed_in="", late=False, is_on_time=True)
    return attempt if time == AS_LISTED else replace(attempt, handed_in=time)


def _timed_by_its_collection(attempt: Attempt, collections: Collections) -> Attempt:
    """A person's word on a collection is for the files that have no time. It never contradicts the LMS."""
    first = attempt.arrival.collection
    if attempt.arrival.given_to:
        first = collections.first_came.get(attempt.digest, first)
    attempt = replace(attempt, first_seen=first, seen_at=collections.times.get(first, ""))
    if attempt.handed_in or (attempt.is_from_canvas and not attempt.late):
        return attempt
    if (said := collections.said.get(first, "")) not in ("", ON_TIME, AS_LISTED):
        return _at(said, attempt)
    is_on_time = any(collections.said.get(each) == ON_TIME for each in (first, *attempt.collections))
    return _at(ON_TIME, attempt) if is_on_time and not attempt.late else attempt


def _distinct(placements: Sequence[Placement]) -> list[Attempt]:
    known = {placement.arrival.digest for placement in placements if not placement.arrival.given_to}
    found: dict[tuple[str, ...], Attempt] = {}
    for arrival, source, _, _, _, notice, is_foreign in placements:
        if arrival.given_to and arrival.digest in known:
            continue  # a person chose among files that were there already
        key = (arrival.digest,) if arrival.given_to else identity(arrival)
        time, late = arrival.handed_in or (source.handed_in if source else ""), bool(source and source.late)
        first = found.get(key) or Attempt(arrival, source, frozenset(), time, late or arrival.late, notice, is_foreign)
        found[key] = replace(first, collections=first.collections | {arrival.collection})
    return list(found.values())


def _timed_by_moodle(
    found: list[Attempt], listings: Sequence[Listing], instant: Callable[[str], float]
) -> list[Attempt]:
    """A worksheet says when the student last handed in. Each file gets the latest time that is its own."""
    listed = [listing for listing in listings if listing.handed_in or listing.late]
    places = [at for at, attempt in enumerate(found) if attempt.participant]
    places = places or [at for at, a in enumerate(found) if not (a.source or a.arrival.row or a.arrival.on_site)]
    if not listed or not places:
        return found

    def freshness(listing: Listing) -> tuple[float, bool]:
        return instant(listing.handed_in) if listing.handed_in else 0, not listing.is_draft

    # Files that came together are one download, and share their times.
    downloads: dict[int, list[Listing]] = {max(found[at].collections): [] for at in places}
    for at in places:
        own = downloads[max(found[at].collections)]
        own += [listing for listing in listed if listing.collection in found[at].collections]
        if time := found[at].arrival.handed_in:
            own.append(Listing("", handed_in=time))
    order = sorted(downloads)
    for listing in listed:
        times = {download: [row.handed_in for row in rows] for download, rows in downloads.items()}
        before = [download for download in order if download <= listing.collection] or order[:1]
        if holders := [download for download in order if listing.handed_in in times[download]]:
            download = holders[-1]
        elif not downloads[before[-1]]:
            download = before[-1]
        else:
            download = max(reversed(before), key=lambda d: max(map(freshness, downloads[d]), default=(0, False)))
        downloads[download].append(listing)
    for earlier, later in pairwise(order):
        # A fresh worksheet that was passed ahead of its download belongs to that download.
        rows = sorted(downloads[earlier], key=freshness)
        if not downloads[later] and rows and rows[0].handed_in != rows[-1].handed_in and rows[-1].collection > earlier:
            downloads[earlier] = [row for row in rows if row.handed_in != rows[-1].handed_in]
            downloads[later] = [rows[-1]]
    timed = list(found)
    for at in places:
        if row := max(downloads[max(found[at].collections)], key=freshness, default=None):
            timed[at] = replace(found[at], handed_in=row.handed_in, late=row.late, is_draft=row.is_draft)
    return timed


def _as_retyped(attempt: Attempt, before: list[Attempt], instant: Callable[[str], float]) -> Attempt:
    """A file that a person gave to the student stands in for what the student last handed in, and is as late."""
    originals = in_order([earlier for earlier in before if not earlier.arrival.given_to], instant)
    if not attempt.arrival.given_to or attempt.source or not originals:
        return attempt
    last = originals[-1]
    attempt = replace(attempt, source=last.source, first_seen=last.first_seen, seen_at=last.seen_at)
    if attempt.is_on_time:
        return attempt
    return replace(attempt, handed_in=attempt.handed_in or last.handed_in, late=last.late, is_on_time=last.is_on_time)


def in_order(attempts: list[Attempt], instant: Callable[[str], float]) -> list[Attempt]:
    """As they were collected; but those with Canvas's numbers by those, and those with times by those."""
    ordered = list(attempts)
    numbered = [at for at, attempt in enumerate(ordered) if attempt.attachment]
    for at, attempt in zip(numbered, sorted((ordered[at] for at in numbered), key=lambda a: a.attachment), strict=True):
        ordered[at] = attempt
    timed = [at for at, attempt in enumerate(ordered) if attempt.handed_in]
    by_time = sorted((ordered[at] for at in timed), key=lambda attempt: instant(attempt.handed_in))
    for at, attempt in zip(timed, by_time, strict=True):
        ordered[at] = attempt
    return ordered


def without_repeats(attempts: Sequence[Attempt]) -> list[Attempt]:
    """The same file twice running is one attempt: at its first time or, without times, as it last came."""
    merged = []
    for _, group in groupby(attempts, key=lambda attempt: attempt.digest):
        same = list(group)
        time = next((attempt.handed_in for attempt in same if attempt.handed_in), "")
        by_lms = [attempt for attempt in same if attempt.source]
        collections = frozenset[int]().union(*(attempt.collections for attempt in same))
        late = all(attempt.late for attempt in by_lms or same)
        first = min(same, key=lambda attempt: attempt.first_seen)
        one = replace((by_lms or same)[-1], handed_in=time, late=late, collections=collections)
        merged.append(replace(one, first_seen=first.first_seen, seen_at=first.seen_at, is_on_time=first.is_on_time))
    return merged


def are_rivals(a: Attempt, b: Attempt) -> bool:
    """Whether nothing shows which of the two is the later."""
    together = a.arrival.collection == b.arrival.collection
    if a.arrival.row and b.arrival.row:
        # A later row is a later attempt, and so is a row of a table that has been corrected since.
        is_one_table = a.file.rpartition(", row ")[0] == b.file.rpartition(", row ")[0]
        return together and not is_one_table and (a.handed_in == b.handed_in or not (a.handed_in and b.handed_in))
    if a.arrival.given_to or b.arrival.given_to:
        return False
    if a.handed_in and b.handed_in:
        return a.handed_in == b.handed_in
    if a.arrival.on_site and not b.handed_in:  # a file may lie in an inbox for days before it is collected
        return b.arrival.collection > a.arrival.collection
    if a.attachment and b.attachment:  # one download holds one submission, whatever its files' numbers
        return together and PurePosixPath(a.file).parent == PurePosixPath(b.file).parent
    return together
