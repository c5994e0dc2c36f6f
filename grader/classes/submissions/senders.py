"""Doubts that arise when several people's files have come to one entrant."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from grader.classes.roster.roster import Roster
from grader.classes.store.facts import Listing, Student
from grader.classes.submissions.attempts import Attempt
from grader.classes.submissions.contenders import HandedIn
from grader.classes.submissions.downloads import UNNAMED
from grader.classes.submissions.ownership import Placement


def doubts_of_numbers(handed: HandedIn, placements: Sequence[Placement]) -> Iterator[str]:
    """In a blind download, two participants may hand in files with one student's header."""
    files: dict[int, dict[str, str]] = defaultdict(dict)
    for arrival, source, *_ in placements:
        if source and source.name == UNNAMED:
            files[arrival.collection][source.id] = arrival.file
    if names := next((list(by_number.values()) for by_number in files.values() if len(by_number) > 1), None):
        remedy = "Grade the one that is another's with --student and that student's id, or take it back."
        yield f"Several participants' files say that they are {handed.student.id}'s: {', '.join(names)}. {remedy}"


def doubts_of_a_group(
    handed: HandedIn, sender: Callable[[Attempt], Student | None], rows: Sequence[Listing], since: int, roster: Roster
) -> Iterator[str]:
    """`rows` are its members' on the latest worksheet. A person chose its file in the collection `since`."""
    if len(teams := {row.group for row in rows if row.group and row.collection > since}) > 1 and handed.contenders:
        remedy = f"Correct the roster and issue again, or to leave it so: {handed.choosing(handed.contenders[-1].file)}"
        yield f"Moodle has its members in different groups: {', '.join(sorted(teams))}. {remedy}"
    if not handed.attempts[1:] or not handed.contenders or handed.contenders[-1].arrival.collection <= since:
        return
    *_, earlier, latest = handed.attempts
    writer, remedy = sender(latest), f"Choose the file that counts, as in: {handed.choosing(earlier.file)}"
    are_untimed_rows = latest.arrival.row and earlier.arrival.row and latest.handed_in == earlier.handed_in
    if writer and roster.is_withdrawn(writer):
        yield f"The group's latest file, {latest.file}, is from {writer.id}, who has withdrawn. {remedy}"
    elif are_untimed_rows and latest.collections & earlier.collections and writer != sender(earlier):
        yield f"Nothing shows that {latest.file} is later than another member's. {remedy}"
