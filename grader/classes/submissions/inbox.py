"""Who has handed in what, and which files are in dispute."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from msgspec import structs

from grader.classes.decisions.due_dates import extension_of, terms_of
from grader.classes.roster.lookup import letters
from grader.classes.roster.roster import RESIT, Roster
from grader.classes.store.facts import Arrival, Listing, Student
from grader.classes.submissions.attempts import Attempt, attempts_of, in_order, without_repeats
from grader.classes.submissions.contenders import HandedIn, doubts_of_order, with_contenders
from grader.classes.submissions.corrected_rows import corrected
from grader.classes.submissions.downloads import UNNAMED
from grader.classes.submissions.ownership import Ownership, Placement
from grader.classes.submissions.senders import doubts_of_a_group, doubts_of_numbers
from grader.classes.submissions.worksheet_times import (
    by_sitting,
    cautions_of_worksheets,
    doubts_of_worksheets,
    in_order_of_download,
)
from grader.courses.assignment import Assignment


class Inbox:
    def __init__(
        self,
        folder: Path,
        assignment: Assignment,
        roster: Roster,
        arrivals: Sequence[Arrival],
        listings: Sequence[Listing],
    ) -> None:
        self._folder, self._assignment, self.roster = folder, assignment, roster
        self.ownership = Ownership(roster, assignment.name, listings, arrivals)
        self._given: dict[str, list[Arrival]] = defaultdict(list)  # by digest
        for arrival in arrivals:
            if arrival.given_to:
                self._given[arrival.digest].append(arrival)
        self.owned: dict[str, list[Placement]] = defaultdict(list)
        self._disputed: dict[str, list[Placement]] = defaultdict(list)
        self.strays: list[Placement] = []
        for placement in self._uncorrected(arrivals):
            if placement.owner and not (self._is_given_anew(placement) or self._is_given_away(placement)):
                self.owned[placement.owner.id].append(placement)
            elif not placement.owner and not self.is_settled(placement):
                self.strays.append(placement)
                for student in placement.claimants:
                    self._disputed[student.id].append(placement)
        for group in self.owned.keys() & roster.groups.keys():
            self.owned[group] = _as_one_file(self.owned[group])
        self._listings: dict[str, list[Listing]] = defaultdict(list)
        self._listed_as = {(listing.participant, letters(listing.name or UNNAMED)) for listing in listings}
        self._worksheets = in_order_of_download(listings, self._assignment.terms.seconds)
        firsts = {id: roster.first(roster.members(roster.entrants[id])[0]).id for id in self.owned}
        by_number = {number: first for id, first in firsts.items() for number in self._participants(id)}
        for listing in listings:
            listed = self.ownership.listed(listing)
            if id := listed.id if listed else by_number.get(listing.participant):
                self._listings[id].append(listing)
        self._made: dict[str, HandedIn] = {}

    def __iter__(self) -> Iterator[HandedIn]:
        return map(self.of, self.roster.entrants.values())

    def of(self, student: Student) -> HandedIn:
        if student.id not in self._made:
            self._made[student.id] = self._handed(student)
        return self._made[student.id]

    def is_settled(self, placement: Placement) -> bool:
        """Whether a person has said whose this file without an owner is."""
        name, first = PurePosixPath(placement.arrival.file).name, [s.id for s in placement.claimants[:1]]
        return any(
            not first or given.given_to in first or given.file == placement.arrival.file
            or (PurePosixPath(given.file).name == name and placement.source)
            for given in self._given.get(placement.arrival.digest, ())
        )  # fmt: skip

    def _uncorrected(self, arrivals: Sequence[Arrival]) -> Iterator[Placement]:
        """Once a re-sit is set, a changed row may be the re-sit, so it no longer puts the first one aside."""
        resits = {student.resit for student in self.roster.students} - {""}

        @cache
        def corrected_by(last: float) -> set[Arrival]:
            return corrected([arrival for arrival in arrivals if arrival.collection <= last], resits)

        for placement in map(self.ownership.place, arrivals):
            arrival, members = placement.arrival, self.roster.members(placement.owner) if placement.owner else []
            times = [
                member.resit_since for member in members if member.resit and arrival.collection <= member.resit_since
            ]
            if arrival not in corrected_by(min(times, default=math.inf)):
                yield placement

    def _is_given_anew(self, placement: Placement) -> bool:
        """Whether a person gave this very file to one student, and then to another. A team's may go to several."""
        arrival = placement.arrival
        later = (given for given in self._given.get(arrival.digest, ()) if given.collection > arrival.collection)
        return bool(arrival.given_to and not placement.source) and any(
            (given.path or given.file) == (arrival.path or arrival.file) and given.given_to != arrival.given_to
            for given in later
        )

    def _is_given_away(self, placement: Placement) -> bool:
        """Where marking is blind only the header says whose a file is, and a person may know better."""
        arrival, source, owner, *_ = placement
        givens = [given for given in self._given.get(arrival.digest, ()) if given.file == arrival.file]
        return bool(owner and source and source.name == UNNAMED and givens and givens[-1].given_to != owner.id)

    def _participants(self, entrant: str) -> set[str]:
        """The numbers of the entrant's downloads, but for those that are a team's."""
        may_be_a_teams = entrant in self.roster.groups
        return {
            source.id
            for arrival, source, *_ in self.owned.get(entrant, ())
            if source and source.system == "moodle"
            and (not (arrival.given_to or may_be_a_teams) or (source.id, letters(source.name)) in self._listed_as)
        }  # fmt: skip

    def _listings_of(self, entrant: Student) -> list[Listing]:
        roster, members = self.roster, self.roster.members(entrant)
        listings = self._listings.get(roster.first(members[0]).id, [])
        if entrant.id in roster.groups:
            listings = [row for row in listings if letters(row.group) == letters(entrant.name)] or listings
        if not (sitters := [m for m in members if m.resit and (roster.second(m) or m.id + RESIT in self.owned)]):
            return [] if roster.is_resit(entrant) else listings
        came = [placed.arrival.collection for sitter in sitters for placed in self.owned.get(sitter.id + RESIT, ())]
        first, second = by_sitting(listings, min(sitter.resit_since for sitter in sitters), min(came, default=None))
        return second if roster.is_resit(entrant) else first

    def _moodles_extensions(self, listings: list[Listing]) -> list[str]:
        freshest = max((listing.collection for listing in listings), key=self._worksheets.index, default=None)
        return [listing.extension for listing in listings if listing.collection == freshest]

    def _freshest(self, entrant: Student) -> list[Listing]:
        """Its members' rows on the latest worksheet."""
        rows = self._listings.get(entrant.id, [])
        return [row for row in rows if row.collection == self._worksheets[-1]]

    @cached_property
    def _as_people(self) -> Ownership:
        alone = Roster([structs.replace(student, group="", resit="") for student in self.roster.students], ())
        return Ownership(alone, self._assignment.name, [row for rows in self._listings.values() for row in rows], ())

    def _sender(self, attempt: Attempt) -> Student | None:
        """Which member of a group handed it in."""
        found = self._as_people.place(structs.replace(attempt.arrival, variant=""))
        return found.owner or next(iter(found.claimants), None)

    def _attempts(self, entrant: Student, listings: list[Listing], received: dict[str, str]) -> list[Attempt]:
        """Where a group's members hand in one by one, each has times of their own."""
        placements, terms = self.owned.get(entrant.id, []), self._assignment.terms
        if entrant.id not in self.roster.groups or len(self._participants(entrant.id)) < 2:
            return attempts_of(placements, listings, received, terms)
        by_number: dict[str, list[Placement]] = defaultdict(list)
        for placement in placements:
            by_number[placement.source.id if placement.source else ""].append(placement)
        found = [
            attempt
            for number, own in by_number.items()
            for attempt in attempts_of(own, [row for row in listings if row.participant == number], received, terms)
        ]
        return in_order(sorted(found, key=lambda attempt: attempt.arrival.collection), self._assignment.terms.seconds)

    def _handed(self, student: Student) -> HandedIn:
        placements, terms = self.owned.get(student.id, []), terms_of(student, self.roster, self._assignment.terms)
        numbers, all_listings = self._participants(student.id), self._listings_of(student)
        listings = [listing for listing in all_listings if not numbers or listing.participant in numbers]
        received = {ruling.subject: ruling.value for ruling in self.roster.rulings(student.id, "received")}
        everything = self._attempts(student, listings, received)
        granted = self._moodles_extensions(all_listings if student.id in self.roster.groups else listings)
        choice = next((p.arrival for p in reversed(placements) if p.arrival.given_to and not p.arrival.fault), None)
        handed = HandedIn(
            student,
            self.roster.name(student),
            self._folder,
            terms,
            self.roster.credits,
            attempts=tuple(without_repeats([a for a in everything if not a.arrival.fault])),
            refused=tuple(attempt for attempt in everything if attempt.arrival.fault),
            extension=extension_of(student, self.roster, terms, granted),
        )
        handed = with_contenders(handed, everything, choice, self._assignment)
        doubts = [
            *self._disputes(handed, choice),
            *doubts_of_order(handed, everything, choice, self._assignment),
        ]
        since = choice.collection if choice else 0
        if student.id in self.roster.groups:
            doubts += doubts_of_a_group(handed, self._sender, self._freshest(student), since, self.roster)
        else:
            doubts += doubts_of_numbers(handed, placements)
        cautions: list[str] = []
        if all_listings and terms.penalty:
            doubts += doubts_of_worksheets(handed.contenders, everything, listings, received, self._folder)
            cautions += cautions_of_worksheets(handed.contenders, everything, listings, received)
        flags = [f"{attempt.file}: {attempt.arrival.fault}" for attempt in handed.refused]
        if not everything and not doubts and any(listing.handed_in for listing in listings):
            flags.append("Moodle's worksheet has a time of handing in, but no download has had a file.")
        return replace(handed, doubts=tuple(doubts), flags=(*flags, *cautions), cautions=tuple(cautions))

    def _disputes(self, handed: HandedIn, choice: Arrival | None) -> Iterator[str]:
        """Files that may be this student's. A copy of one that is theirs anyway changes nothing for them."""
        own, since = {attempt.digest for attempt in handed.attempts}, choice.collection if choice else 0
        first: dict[str, Placement] = {}
        for placement in self._disputed.get(handed.student.id, ()):
            first.setdefault(placement.arrival.digest, placement)
        for digest, (arrival, _, _, _, cause, *_) in first.items():
            if digest not in own and arrival.collection > since and not (own and (arrival.fault or arrival.is_blank)):
                yield f"{arrival.file}: {cause} If it is {handed.name}'s: {handed.choosing(arrival.file)}"
        for attempt in handed.contenders:
            for given in self._given.get(attempt.digest, ()):
                is_this_file = given.file == attempt.file and given.given_to != handed.student.id
                if is_this_file and len(own) > 1 and not attempt.source and given.collection > since:
                    other = next(other for other in reversed(handed.attempts) if other.digest != attempt.digest)
                    yield (
                        f"{attempt.file} was given to {given.given_to}, but its header says {handed.student.id}. "
                        f"To count their earlier file: {handed.choosing(other.file)}"
                    )


def _as_one_file(placements: list[Placement]) -> list[Placement]:
    """Members often each hand in the group's answers, under their own names."""
    first: dict[str, str] = {}
    digests = (first.setdefault(p.arrival.answers or p.arrival.digest, p.arrival.digest) for p in placements)
    return [p._replace(arrival=structs.replace(p.arrival, digest=d)) for p, d in zip(placements, digests, strict=True)]
