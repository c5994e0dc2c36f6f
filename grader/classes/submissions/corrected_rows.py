"""Rows of a form's table that a later edition of the same table has corrected."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.classes.store.facts import Arrival


class _Claim(NamedTuple):
    digest: str
    names: tuple[str, ...]
    minute: str  # a spreadsheet drops the seconds


Edition = dict[_Claim, list[Arrival]]


def corrected(arrivals: Sequence[Arrival], resits: Collection[str]) -> set[Arrival]:
    """A row is corrected if it is gone, and a new one differs only in its answers, its student or its time.

    `resits` are those variants. Their rows neither correct a first sitting's nor are corrected by them.
    """
    of_resits = [arrival for arrival in arrivals if arrival.variant in resits]
    return _corrected([arrival for arrival in arrivals if arrival.variant not in resits]) | _corrected(of_resits)


def _corrected(arrivals: Sequence[Arrival]) -> set[Arrival]:
    editions: dict[tuple[int, str], Edition] = defaultdict(dict)
    for arrival in arrivals:
        if arrival.row and not arrival.given_to:
            table = PurePosixPath(arrival.file.rpartition(", row ")[0]).name
            claim = _Claim(arrival.digest, arrival.names, arrival.handed_in[: len("2027-01-15T17:00")])
            editions[arrival.collection, table].setdefault(claim, []).append(arrival)
    found: set[Arrival] = set()
    for ((earlier, old_name), old), ((later, new_name), new) in combinations(editions.items(), 2):
        if earlier < later and (old_name == new_name or not old.keys().isdisjoint(new)):
            added = {trait for claim in new.keys() - old.keys() for trait in _traits(claim, new[claim][0])}
            gone = (claim for claim in old.keys() - new.keys() if not added.isdisjoint(_traits(claim, old[claim][0])))
            found.update(arrival for claim in gone for arrival in old[claim])
    return found


def _traits(claim: _Claim, row: Arrival) -> Iterator[tuple[object, ...]]:
    """What is left of a row when one thing about it is changed."""
    when = claim.minute or row.row
    yield claim.names, when
    yield claim.digest, when
    yield claim.digest, claim.names
