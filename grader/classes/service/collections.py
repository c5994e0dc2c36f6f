"""Listing what each command took in, and taking it back."""

from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath

from grader.classes.classroom import Classroom
from grader.classes.service.acting import Actor, Role, needs
from grader.classes.store.facts import Collection, Ruling
from grader.classes.submissions.site_files import SOURCE
from grader.errors import GraderError, quote


@needs(Role.INSTRUCTOR)
def list_collections(room: Classroom, actor: Actor) -> Iterator[str]:
    counts = Counter(arrival.collection for arrival in (*room.store.arrivals(), *room.store.worksheets()))
    everything = room.store.collections()
    for id, at, who, source, is_taken_back in (each for each in everything if each.source != SOURCE):
        state = "taken back" if is_taken_back else f"{counts[id]:,} in force"
        yield "  ".join(filter(None, [f"{id:>3}", at, who, source, f"({state})"]))
    if on_site := sum(each.source == SOURCE for each in everything):
        yield f"On the site: {on_site:,}. A student's history has the number of each."


def collection_numbered(room: Classroom, number: int) -> Collection:
    if found := next((each for each in room.store.collections() if each.id == number), None):
        return found
    raise GraderError(f"There is no collection {number}. List them with: grader collections {room.folder}")


@needs(Role.INSTRUCTOR)
def list_files(room: Classroom, actor: Actor, number: int) -> Iterator[str]:
    """Each file, with whose it is."""
    id, in_force = collection_numbered(room, number).id, set(room.store.arrivals())
    for arrival in room.store.arrivals(taken_back_too=True):
        if arrival.collection == id:
            placement = room.inbox.ownership.place(arrival)
            whose = placement.owner.id if placement.owner else " or ".join(s.id for s in placement.claimants)
            yield f"{arrival.file}: {whose or 'nobody'}" + ("" if arrival in in_force else " (taken back)")
    yield from (f"{sheet.file}: a worksheet" for sheet in room.store.worksheets() if sheet.collection == id)


@needs(Role.INSTRUCTOR)
def take_back_files(room: Classroom, actor: Actor, number: int, file: str | None = None) -> list[str]:
    """The whole collection, or one file of it. Nothing is deleted. Returns what else the instructor should know."""
    store, id = room.store, collection_numbered(room, number).id
    with store.transaction():
        inside = [a for a in (*store.arrivals(taken_back_too=True), *store.worksheets()) if a.collection == id]
        if file:
            inside = [a for a in inside if a.file == file] or [a for a in inside if PurePosixPath(a.file).name == file]
            if len(inside) != 1:
                remedy = f"Copy its whole name from: grader collections {room.folder} {id}"
                raise GraderError(
                    f"Collection {id} has {'several files' if inside else 'no file'} {quote(file)}. {remedy}"
                )
        for arrival in set(inside) & set(store.arrivals()):
            owner = room.inbox.ownership.place(arrival).owner
            store.log(owner.id if owner else None, f"{arrival.file} was taken back")
            if owner and any(attempt.digest == arrival.digest for attempt in room.inbox.of(owner).held):
                store.add_ruling(Ruling(owner.id, "aside", arrival.digest, "aside"))  # in case it comes again
        store.take_back(id, inside[0].file if file else "")
    gone = {(arrival.digest, PurePosixPath(arrival.file).name) for arrival in inside}
    again = Counter(a.collection for a in store.arrivals() if (a.digest, PurePosixPath(a.file).name) in gone)
    return [f"Collection {other} has {count:,} of the same files, and still counts." for other, count in again.items()]
