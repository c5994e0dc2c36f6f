"""Doubts that arise when several people's files have come to one entrant."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from grader.classes.decisions.doubts import Cause, Doubt
from grader.classes.roster.roster import Roster
from grader.classes.store.facts import Listing, Student
from grader.classes.submissions.attempts import Attempt
from grader.classes.submissions.contenders import HandedIn
from grader.classes.submissions.downloads import UNNAMED
from grader.classes.submissions.ownership import Placement


def doubts_of_numbers(handed: HandedIn, placements: Sequence[Placement]) -> Iterator[Doubt]:
    """In a blind download, two participants may hand in files with one student's header."""
    files: dict[int, dict[str, str]] = defaultdict(dict)
    for arrival, source, *_ in placements:
        if source and source.name == UNNAMED:
            files[arrival.collection][source.id] = arrival.file
    if names := next((tuple(by_number.values()) for by_number in files.values() if len(by_number) > 1), None):
        yield Doubt(Cause.SEVERAL_PARTICIPANTS, handed.entrant, names=names)


def doubts_of_a_group(
    handed: HandedIn, sender: Callable[[Attempt], Student | None], rows: Sequence[Listing], since: int, roster: Roster
) -> Iterator[Doubt]:
    """`rows` are its members' on the latest worksheet. A person chose its file in the collection `since`."""
    group = handed.entrant
    if len(teams := {row.group for row in rows if row.group and row.collection > since}) > 1 and handed.contenders:
        yield Doubt(Cause.TEAMS_DIFFER, group, handed.contenders[-1].stored_name, names=tuple(sorted(teams)))
    attempts = [attempt for attempt in handed.attempts if attempt not in handed.held]
    if not attempts[1:] or not handed.contenders or handed.contenders[-1].arrival.collection <= since:
        return
    *_, earlier, latest = attempts
    writer = sender(latest)
    are_untimed_rows = latest.arrival.row and earlier.arrival.row and latest.handed_in == earlier.handed_in
    if writer and roster.is_withdrawn(writer):
        yield Doubt(Cause.FROM_WITHDRAWN, group, latest.stored_name, earlier.stored_name, detail=writer.id)
    elif are_untimed_rows and latest.collections & earlier.collections and writer != sender(earlier):
        yield Doubt(Cause.MEMBERS_UNORDERED, group, latest.stored_name, earlier.stored_name)
