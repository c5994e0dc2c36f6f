"""Whether Moodle's worksheets and downloads are of the same day, as the times that they give must be."""

from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.classes.store.facts import Listing
from grader.classes.submissions.attempts import Attempt

_FRESH = "Download both afresh, and grade them together. Or give the time with `grader received`."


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
    counting: Sequence[Attempt],
    everything: Sequence[Attempt],
    listings: Sequence[Listing],
    received: Collection[str],
    folder: Path,
) -> Iterator[str]:
    """`listings` are those with the number of the student's download, and `received` the files that a person timed."""
    for attempt in counting:
        if attempt.digest in received or not attempt.participant:
            continue
        # A time that was known before this file came may be that of an earlier file, which has none.
        known = {listing.handed_in for listing in listings if listing.collection < min(attempt.collections)}
        times = (attempt.handed_in, "") if attempt.handed_in in known else (attempt.handed_in,)
        twins = (other for other in everything if other.participant and other.handed_in in times)
        if not listings:
            remedy = f"Grade the right worksheet, or take back what is wrong: grader collections {folder}"
            yield f"The worksheet and the download are not of one assignment: their numbers differ. {remedy}"
        elif not attempt.handed_in and not attempt.late:
            yield f"The worksheet is older than the download: it has no time for {attempt.file}. {_FRESH}"
        elif attempt.handed_in and any(_came_apart(other, attempt) for other in twins):
            yield f"The worksheet has one time for two downloads' files, so it does not fit both. {_FRESH}"


def _came_apart(a: Attempt, b: Attempt) -> bool:
    return a.digest != b.digest and a.collections.isdisjoint(b.collections) and not b.arrival.given_to


def cautions_of_worksheets(
    counting: Sequence[Attempt], everything: Sequence[Attempt], listings: Sequence[Listing], received: Collection[str]
) -> Iterator[str]:
    """A later time for the same file corrects a stale worksheet, unless it is the download that is stale."""
    unclaimed = {listing.handed_in for listing in listings} - {attempt.handed_in for attempt in everything} - {""}
    if unclaimed and counting and counting[-1].participant and counting[-1].digest not in received:
        was, now = (time.replace("T", " ") for time in (max(unclaimed), counting[-1].handed_in))
        yield f"Moodle's time went from {was} to {now} with no new file. If they handed in again, download again."
