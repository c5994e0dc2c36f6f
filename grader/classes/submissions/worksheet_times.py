"""Whether Moodle's worksheets and downloads are of the same day, as the times that they give must be."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from msgspec.structs import replace

from grader.classes.decisions.doubts import Cause, Doubt
from grader.classes.store.facts import Listing
from grader.classes.submissions.attempts import Attempt
from grader.classes.submissions.contenders import HandedIn


def in_order_of_download(listings: Sequence[Listing], instant: Callable[[str], float]) -> list[int]:
    """The collections that have a worksheet, stalest first: by the last time on each, and then as they came."""
    last: dict[int, float] = {}
    for listing in listings:
        time = instant(listing.handed_in) if listing.handed_in else 0
        last[listing.collection] = max(time, last.get(listing.collection, 0))
    return sorted(last, key=lambda collection: (last[collection], collection))


def by_sitting(listings: Sequence[Listing], set_after: int, came_in: int | None) -> tuple[list[Listing], list[Listing]]:
    """A student's rows, as the first sitting's and the re-sit's: a worksheet has one time and one extension for both.

    The re-sit was set after one collection, and came in another. What is new since it was set is the re-sit's; but if
    the first sitting had no time by then, it gets the next worksheet that comes ahead of the re-sit's file.
    """
    timed = [row.collection for row in listings if row.handed_in and (came_in is None or row.collection < came_in)]
    last = max(set_after, min(timed, default=0))
    first = [row for row in listings if row.collection <= last]
    known, later = {row.handed_in for row in first}, (row for row in listings if row.collection > last)
    return first, [replace(row, handed_in="") if row.handed_in in known else row for row in later]


def doubts_of_worksheets(
    handed: HandedIn, everything: Sequence[Attempt], listings: Sequence[Listing], received: Collection[str]
) -> Iterator[Doubt]:
    """`listings` are those with the number of the student's download, and `received` the files that a person timed."""
    for attempt in handed.contenders:
        if attempt.digest in received or attempt.is_on_time or not attempt.participant:
            continue
        # A time that was known before this file came may be that of an earlier file, which has none.
        known = {listing.handed_in for listing in listings if listing.collection < min(attempt.collections)}
        times = (attempt.handed_in, "") if attempt.handed_in in known else (attempt.handed_in,)
        twins = (other for other in everything if other.participant and other.handed_in in times)
        twins = (other for other in twins if not _falls_between(attempt.handed_in, other, attempt, handed))
        if not listings:
            if not attempt.handed_in:
                yield Doubt(Cause.WORKSHEET_OF_ANOTHER, handed.entrant, attempt.file)
        elif not attempt.handed_in and not attempt.late:
            yield Doubt(Cause.WORKSHEET_OLDER, handed.entrant, attempt.file)
        elif attempt.handed_in and any(_came_apart(other, attempt) for other in twins):
            yield Doubt(Cause.ONE_TIME_FOR_TWO, handed.entrant, attempt.file)


def _falls_between(time: str, earlier: Attempt, later: Attempt, handed: HandedIn) -> bool:
    """A time after one file was collected cannot be that file's."""
    if not (time and earlier.seen_at and later.seen_at):
        return False
    instant = handed.terms.seconds
    return instant(earlier.seen_at) < instant(time) <= instant(later.seen_at)


def _came_apart(a: Attempt, b: Attempt) -> bool:
    return a.digest != b.digest and a.collections.isdisjoint(b.collections) and not b.arrival.given_to


def time_that_moved(
    handed: HandedIn,
    everything: Sequence[Attempt],
    listings: Sequence[Listing],
    received: Collection[str],
    collected_at: Mapping[int, str],
) -> Doubt | None:
    """A later time for the same file corrects a stale worksheet, unless it is the download that is stale."""
    attempt = next((each for each in reversed(handed.contenders) if each.participant), None)
    rows = [row for row in listings if attempt and row.handed_in and row.handed_in == attempt.handed_in]
    if attempt is None or not rows or attempt.digest in received:
        return None
    collection, instant = min(row.collection for row in rows), handed.terms.seconds
    unclaimed = {row.handed_in for row in listings} - {each.handed_in for each in everything} - {""}
    if any(other.participant and other.first_seen < attempt.first_seen for other in everything):
        unclaimed -= {row.handed_in for row in listings if row.collection < attempt.first_seen}  # that file's
    times = attempt.seen_at, attempt.handed_in, collected_at.get(collection, "")
    is_after_the_file_came = all(times) and instant(times[0]) < instant(times[1]) <= instant(times[2])
    # Where lateness costs nothing, all that matters is that no newer file is left in Moodle.
    is_harmless = not handed.terms.penalty and max(attempt.collections) >= collection
    if is_harmless or not (unclaimed or is_after_the_file_came):
        return None
    time = attempt.handed_in.replace("T", " ")
    return Doubt(Cause.TIME_MOVED, handed.entrant, attempt.file, detail=time, collection=collection)
