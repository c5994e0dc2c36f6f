"""Whose an arrival is, from what it claims and from the roster. Claims that disagree are never resolved by guess."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from grader.classes.roster.entrant import Entrant
from grader.classes.roster.roster import Roster
from grader.classes.store.facts import Arrival, Listing
from grader.classes.submissions.downloads import UNNAMED, Origin, origin
from grader.errors import quote

_ASSIGN = "Add them to the roster and issue again, or grade this file with --student."
_TEAM = re.compile(r"(?i)(default )?(team|group)\b.*")


class Placement(NamedTuple):
    """An arrival has one `owner`; or several `claimants`, and a person must choose; or neither."""

    arrival: Arrival
    source: Origin | None
    owner: Entrant | None = None
    claimants: tuple[Entrant, ...] = ()
    cause: str = ""  # why it has no owner
    notice: str = ""  # where its header disagrees with its owner
    is_foreign: bool = False  # it seems to answer another class's sheet, or another group's

    @property
    def stands_alone(self) -> bool:
        """Whether it can bear on nobody but its owner. A table's row may correct another, and a download time it."""
        return not (self.arrival.row or self.arrival.given_to or self.source)


class _Whose(NamedTuple):
    students: tuple[Entrant, ...]
    cause: str = ""


class Ownership:
    """Owners and claimants are entrants."""

    def __init__(
        self, roster: Roster, assignment: str, listings: Sequence[Listing], arrivals: Sequence[Arrival]
    ) -> None:
        self._roster, self._lookup, self._assignment = roster, roster.first_sittings, assignment
        self._groups = {group.strip() for listing in listings for group in listing.group.split(",")} - {""}
        self._participants = {row.participant: student for row in listings if (student := self.listed(row))}
        self.first_came = {arrival.digest: arrival.collection for arrival in reversed(arrivals)}

    def listed(self, listing: Listing) -> Entrant | None:
        """Where marking is blind, a row still names its group."""
        find = self._lookup.find
        named = self._lookup.one(listing.email, "email", "id") or find(listing.name)
        return named or (self._roster.groups.get(group.id) if (group := find(listing.group)) else None)

    def place(self, arrival: Arrival) -> Placement:
        if arrival.given_to:
            sitting = self._roster.entrants.get(arrival.given_to)
        else:
            sitting = self._roster.by_variant.get(arrival.variant.strip().casefold())
        if sitting and sitting.is_later:
            return self._at_resit(arrival, sitting)
        return self._unless_resitting(self._at_first(arrival))

    def _at_resit(self, arrival: Arrival, resit: Entrant) -> Placement:
        """It is the re-sit's if, but for its variant, it would be the first sitting's."""
        roster, (student,) = self._roster, self._roster.members(resit)
        first = roster.first(student)
        found = self._at_first(replace(arrival, variant=first.variant, given_to=arrival.given_to and first.id))
        claimants = tuple(resit if claimant == first else claimant for claimant in found.claimants)
        found = found._replace(arrival=arrival, claimants=claimants)
        if found.owner != first:
            return self._unless_resitting(found)
        names = (arrival.student, arrival.email, *arrival.names) if student.group and not arrival.given_to else ()
        if (other := next(filter(None, (roster.people.find(name) for name in names)), student)) != student:
            cause = f"Mismatch: it names {other.id}, but the variant is that of {student.id}'s re-sit."
            return Placement(arrival, found.source, None, (resit, *roster.later_sittings(other)), cause)
        return found._replace(owner=resit)

    def _unless_resitting(self, found: Placement) -> Placement:
        """A new file from someone who has a re-sit may be either sitting's, if it lacks the re-sit's variant."""
        arrival, first = found.arrival, found.owner
        if not (self._roster.resits and first) or arrival.given_to or arrival.on_site:
            return found
        came = self.first_came.get(arrival.digest, arrival.collection)
        set_for_them = (
            resit for member in self._roster.members(first) for resit in self._roster.later_sittings(member)
        )
        if not (resits := [resit for resit in set_for_them if resit.since < came]):
            return found
        cause = "It came after the re-sit was set, and does not name the re-sit's variant."
        return Placement(arrival, found.source, None, (*resits, first), cause)

    def _at_first(self, arrival: Arrival) -> Placement:
        source = None if arrival.row else origin(arrival.file, self._lookup)
        if settled := self._lookup.by_id.get(arrival.given_to or arrival.owner):
            return self._owned(arrival, source, settled)
        if arrival.row:
            whose = self._of_row(arrival)
        else:
            whose = (source and self._of_download(arrival, source)) or self._of_file(arrival, source)
        if len(whose.students) == 1 and not whose.cause:
            return self._owned(arrival, source, whose.students[0])
        return Placement(arrival, source, None, whose.students, whose.cause)

    def _owned(self, arrival: Arrival, source: Origin | None, student: Entrant) -> Placement:
        find, claims = self._lookup.find, []
        others = [name for name in arrival.names if (named := find(name)) and named != student]
        if others or (arrival.student and find(arrival.student) != student):
            claims.append(f"student {quote(arrival.student or others[-1])}")
        holder = self._lookup.one(arrival.variant, "variant")
        if arrival.variant and holder != student:
            claims.append(f"{holder.id}'s variant" if holder else f"variant {quote(arrival.variant)}")
        if is_other_assignment := arrival.assignment not in ("", self._assignment):
            claims.append(f"assignment {quote(arrival.assignment)}")
        notice = arrival.notice
        if claims:
            marked = f"It was marked against {student.id}'s own variant."
            notice = f"Mismatch: this is {student.id}'s file, but it names {' and '.join(claims)}. {marked}"
        # One member's wrong sheet must not settle the marks of the others.
        is_known = holder == student if student.is_group else bool(holder)
        is_foreign = not is_known and bool(arrival.variant or is_other_assignment) and not arrival.given_to
        return Placement(arrival, source, student, notice=notice, is_foreign=is_foreign)

    def _of_row(self, arrival: Arrival) -> _Whose:
        if vouched := self._lookup.find(arrival.email):
            return _Whose((vouched,))
        people = tuple({s.id: s for name in arrival.names if (s := self._lookup.find(name))}.values())
        if not people:
            who = quote(next(iter(arrival.names), ""))
            return _Whose((), f"{who} is an unknown student, not on the roster. Correct the row.")
        return _Whose(people, f"This row names both {people[0].id} and {people[1].id}." if people[1:] else "")

    def _in_header(self, arrival: Arrival) -> Entrant | None:
        lookup = self._lookup
        return lookup.find(arrival.student) if arrival.student else lookup.one(arrival.variant, "variant")

    def _of_file(self, arrival: Arrival, source: Origin | None) -> _Whose:
        lookup, file = self._lookup, PurePosixPath(arrival.file)
        claimed, holder = self._in_header(arrival), lookup.one(arrival.variant, "variant")
        named = lookup.mentioned(file.stem) or lookup.mentioned(file.parent.name.removesuffix(".zip"))
        if arrival.student and not claimed:
            whose = f" The variant is {holder.id}'s." if holder else ""
            cause = f"{quote(arrival.student)} is an unknown student, not on the roster.{whose} {_ASSIGN}"
            return _Whose((holder,) if holder else tuple(named), cause)
        if claimed is None:
            cause = "" if len(named) == 1 else "This file does not say whose it is. Grade it with --student."
            return _Whose(tuple(named), cause)
        if named and claimed not in named:
            cause = f"Mismatch: the file is named for {named[0].id}, but its header says {claimed.id}."
            return _Whose((named[0], claimed), cause)
        if holder and holder != claimed and not named:
            return _Whose(
                (claimed, holder), f"Mismatch: its header says {claimed.id}, but the variant is {holder.id}'s."
            )
        return _Whose((claimed,))

    def _of_download(self, arrival: Arrival, source: Origin) -> _Whose | None:
        """None if the download gives nothing that the roster can be searched for."""
        lookup, claimed = self._lookup, self._in_header(arrival)
        what = f"{source.system.title()}'s {quote(f'{source.name} {source.id}')}"
        named = lookup.all("name", source.name)
        if source.system == "moodle" and not named and (source.name in self._groups or _TEAM.fullmatch(source.name)):
            if claimed and claimed.is_group:
                return None
            cause = f"{what} is a team that this class does not have. Grade it with --student."
            return _Whose((claimed,) if claimed else (), cause)
        if (found := self._by_number(source, named)) is None:
            return None
        if claimed in found and claimed:
            return _Whose((claimed,))
        if len(found) != 1:
            cause = "fits several students" if found else "is an unknown student, not on the roster"
            return _Whose(tuple(found), f"{what} {cause}. {_ASSIGN}")
        # A number alone may be a group's, another assignment's, or no id at all.
        is_confirmed = found[0] in named or source.system == "blackboard" or source.name == UNNAMED
        if claimed and not is_confirmed and found[0].name:
            return _Whose((found[0], claimed), f"Mismatch: {what} is {found[0].id}, but its header says {claimed.id}.")
        return _Whose((found[0],))

    def _by_number(self, source: Origin, named: list[Entrant]) -> list[Entrant] | None:
        lookup = self._lookup
        if source.system == "blackboard":
            # The title and the user name may both hold underscores, so try the longest user name first.
            pieces = source.id.split("_")
            names = ("_".join(pieces[at:]) for at in range(1, len(pieces)))
            return [student for name in names if (student := lookup.one(name, "id", "login", "sis", "mailbox"))][:1]
        if not source.id:
            return None
        if source.system == "moodle":
            # Moodle numbers participants afresh for each assignment, so a name outranks a number.
            listed = self._participants.get(source.id)
            numbered = [listed] if listed else lookup.all("moodle", source.id)
            found = [student for student in numbered if student in named] or named or numbered
            return found if found or (source.name != UNNAMED and "name" in lookup.systems) else None
        found = lookup.all("canvas", source.id) or list(filter(self._lacks_a_canvas_id, named))
        if not found and "canvas" not in lookup.systems:
            found = lookup.all("id", source.id) or lookup.all("id", source.name)
        return found if found or {"name", "canvas"} & lookup.systems else None

    def _lacks_a_canvas_id(self, entrant: Entrant) -> bool:
        return entrant.is_group or "canvas" not in self._roster.by_id[entrant.owner].aliases
