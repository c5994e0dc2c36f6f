"""Who has handed in what, and which files are in dispute."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import PurePosixPath

from msgspec import structs

from grader.classes.decisions.checks import checks_of
from grader.classes.decisions.doubts import Cause, Doubt
from grader.classes.decisions.due_dates import extension_of, terms_of
from grader.classes.roster.entrant import Entrant
from grader.classes.roster.lookup import letters
from grader.classes.roster.roster import Roster
from grader.classes.store.facts import EVERYONE, Arrival, Disclosure, Listing, Student, Upgrade
from grader.classes.submissions.attempts import Attempt, Collections, attempts_of, in_order, without_repeats
from grader.classes.submissions.contenders import HandedIn, doubts_of_order, with_contenders
from grader.classes.submissions.corrected_rows import corrected
from grader.classes.submissions.downloads import UNNAMED
from grader.classes.submissions.held_files import Evidence, doubts_of_held, to_hold
from grader.classes.submissions.ownership import Ownership, Placement
from grader.classes.submissions.senders import doubts_of_a_group, doubts_of_numbers
from grader.classes.submissions.worksheet_times import (
    by_sitting,
    doubts_of_worksheets,
    in_order_of_download,
    time_that_moved,
)
from grader.courses.assignment import Assignment
from grader.records import decode


class Inbox:
    def __init__(
        self,
        assignment: Assignment,
        roster: Roster,
        arrivals: Sequence[Arrival],
        listings: Sequence[Listing],
        collected_at: Mapping[int, str],
        upgrade: Upgrade,
    ) -> None:
        self._assignment, self.roster, self._upgrade = assignment, roster, upgrade
        self.ownership = Ownership(roster, assignment.name, listings, arrivals)
        self._collected_at = dict(collected_at)
        said = {int(ruling.subject): ruling.value for ruling in roster.rulings(EVERYONE, "collected")}
        self._collections = Collections(self._collected_at, said, self.ownership.first_came)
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
        self._deadlines: dict[str, float] = {}
        self._undated = set(roster.entrants)  # those whose deadline is still to be worked out

    def __iter__(self) -> Iterator[HandedIn]:
        return map(self.of, self.roster.entrants.values())

    def of(self, entrant: Entrant) -> HandedIn:
        if entrant.id not in self._made:
            self._made[entrant.id] = self._handed_in(entrant)
        return self._made[entrant.id]

    def forget(self, entrant: Entrant) -> None:
        """After a new fact about them."""
        self._made.pop(entrant.id, None)
        self._undated.add(entrant.id)

    def deadlines(self) -> Mapping[str, float]:
        """In seconds since 1970, by the id of each entrant who counts and has a last chance."""
        for id in self._undated:
            entrant = self.roster.entrants[id]
            self._deadlines.pop(id, None)
            if self.roster.counts(entrant) and (last := self.of(entrant).window.last_chance):
                self._deadlines[id] = last.timestamp()
        self._undated.clear()
        return self._deadlines

    def add(self, arrivals: Sequence[Arrival], collected_at: Mapping[int, str]) -> list[Entrant] | None:
        """Take in later files, and return their owners. None if they may bear on others, so that all must be redone."""
        owners = []
        self._collected_at.update(collected_at)
        for arrival in arrivals:
            self.ownership.first_came.setdefault(arrival.digest, arrival.collection)
            placement = self.ownership.place(arrival)
            if not placement.stands_alone or not (owner := placement.owner):
                return None
            own = [*self.owned[owner.id], placement]
            self.owned[owner.id] = _as_one_file(own) if owner.is_group else own
            owners.append(owner)
        return owners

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
        resits = {entrant.variant for entrant in self.roster.entrants.values() if entrant.is_resit}

        @cache
        def corrected_by(last: float) -> set[Arrival]:
            return corrected([arrival for arrival in arrivals if arrival.collection <= last], resits)

        for placement in map(self.ownership.place, arrivals):
            arrival, members = placement.arrival, self.roster.members(placement.owner) if placement.owner else []
            times = [resit.since for member in members for resit in member.later if arrival.collection <= resit.since]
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

    def _listings_of(self, entrant: Entrant) -> list[Listing]:
        """A worksheet has one row for all of a student's sittings."""
        roster, members = self.roster, self.roster.members(entrant)
        rest = self._listings.get(roster.first(members[0]).id, [])
        if entrant.is_group:
            rest = [row for row in rest if letters(row.group) == letters(entrant.name)] or rest
        resits = [resit for member in members for resit in roster.drawn(member)[1:]]
        resits = [resit for resit in resits if not roster.is_taken_back(resit) or resit.id in self.owned]
        shares, current = {}, 1
        for number in sorted({resit.sitting for resit in resits}):
            these = [resit for resit in resits if resit.sitting == number]
            came = [placed.arrival.collection for resit in these for placed in self.owned.get(resit.id, ())]
            shares[current], rest = by_sitting(rest, min(resit.since for resit in these), min(came, default=None))
            current = number
        return (shares | {current: rest}).get(entrant.sitting, [])

    def _moodles_extensions(self, listings: list[Listing]) -> list[str]:
        freshest = max((listing.collection for listing in listings), key=self._worksheets.index, default=None)
        return [listing.extension for listing in listings if listing.collection == freshest]

    def _freshest(self, entrant: Entrant) -> list[Listing]:
        """Its members' rows on the latest worksheet."""
        rows = self._listings.get(entrant.id, [])
        return [row for row in rows if row.collection == self._worksheets[-1]]

    @cached_property
    def _as_people(self) -> Ownership:
        alone = Roster([structs.replace(student, group="", later=()) for student in self.roster.students], ())
        return Ownership(alone, self._assignment.name, [row for rows in self._listings.values() for row in rows], ())

    def _sender(self, attempt: Attempt) -> Student | None:
        """Which member of a group handed it in."""
        found = self._as_people.place(structs.replace(attempt.arrival, variant=""))
        sender = found.owner or next(iter(found.claimants), None)
        return self.roster.by_id[sender.owner] if sender else None

    def _attempts(self, entrant: Entrant, listings: list[Listing], received: dict[str, str]) -> list[Attempt]:
        """Where a group's members hand in one by one, each has times of their own."""
        placements, terms = self.owned.get(entrant.id, []), self._assignment.terms
        if not entrant.is_group or len(self._participants(entrant.id)) < 2:
            return attempts_of(placements, listings, received, self._collections, terms)
        by_number: dict[str, list[Placement]] = defaultdict(list)
        for placement in placements:
            by_number[placement.source.id if placement.source else ""].append(placement)
        found = []
        for number, own in by_number.items():
            rows = [row for row in listings if row.participant == number]
            found += attempts_of(own, rows, received, self._collections, terms)
        return in_order(sorted(found, key=lambda attempt: attempt.arrival.collection), terms.seconds)

    def disclosure(self, entrant: Entrant) -> Disclosure | None:
        """When its solutions first went out, to any of its members."""
        rulings = (
            each for member in self.roster.members(entrant) for each in self.roster.rulings(member.id, "solutions")
        )
        noted = [decode(ruling.value, Disclosure) for ruling in rulings if ruling.subject == entrant.variant]
        if not noted:
            return None
        first = min(noted, key=lambda each: (each.collection, each.at))
        return Disclosure(first.at, first.collection, any(each.has_solutions for each in noted))

    def _handed_in(self, entrant: Entrant) -> HandedIn:
        received = {ruling.subject: ruling.value for ruling in self.roster.rulings(entrant.id, "received")}
        handed = self._as_timed(entrant, received)
        moved = next((doubt for doubt in handed.doubts if doubt.cause is Cause.TIME_MOVED), None)
        if moved and (said := self._collections.said.get(moved.collection)):
            digest = next(attempt.digest for attempt in handed.contenders if attempt.file == moved.file)
            return self._as_timed(entrant, received | {digest: said})
        return handed

    def _as_timed(self, entrant: Entrant, received: dict[str, str]) -> HandedIn:
        """`received` has a person's word on when files were handed in, by digest."""
        placements, terms = self.owned.get(entrant.id, []), terms_of(entrant, self.roster, self._assignment.terms)
        numbers, all_listings = self._participants(entrant.id), self._listings_of(entrant)
        listings = [listing for listing in all_listings if not numbers or listing.participant in numbers]
        everything = self._attempts(entrant, listings, received)
        granted = self._moodles_extensions(all_listings if entrant.is_group else listings)
        handed = HandedIn(
            entrant,
            terms,
            self.roster.credits,
            self._upgrade,
            attempts=tuple(without_repeats([a for a in everything if not a.arrival.fault])),
            refused=tuple(attempt for attempt in everything if attempt.arrival.fault),
            extension=extension_of(entrant, self.roster, terms, granted),
            started=next((ruling.value for ruling in self.roster.rulings(entrant.id, "started")), ""),
            reopened=next((ruling.value for ruling in self.roster.rulings(entrant.id, "reopened")), ""),
            has_seen_marks=self.disclosure(entrant) is not None,
            checks=checks_of(entrant, self.roster),
        )
        handed = self._with_choice(handed, everything, listings, received)
        doubts = list(handed.doubts)
        flags = [f"{attempt.file}: {attempt.arrival.fault}" for attempt in handed.refused]
        if not entrant.is_group:
            doubts += doubts_of_numbers(handed, placements)
        if all_listings and (terms.penalty or terms.closes):
            doubts += doubts_of_worksheets(handed, everything, listings, received)
        if moved := time_that_moved(handed, everything, listings, received, self._collected_at):
            if moved.collection > self._upgrade.collection:
                doubts.append(moved)
            elif terms.penalty:
                flags.append(f"Moodle's time went to {moved.detail} with no new file.")
        if not everything and not doubts and any(listing.handed_in for listing in listings):
            flags.append("Moodle's worksheet has a time of handing in, but no download has had a file.")
        return replace(handed, doubts=tuple(doubts), flags=tuple(flags))

    def _with_choice(
        self, handed: HandedIn, everything: list[Attempt], listings: list[Listing], timed: Collection[str]
    ) -> HandedIn:
        """With the files that may count, and the doubts about that."""
        entrant, first_came = handed.entrant, self.ownership.first_came
        arrivals = [placement.arrival for placement in self.owned.get(entrant.id, ())]
        choices = [arrival for arrival in arrivals if arrival.given_to and not arrival.fault]
        # To say whose a stray file is, is not yet to say that it counts though it came after the solutions.
        came_in = {arrival.digest: arrival.collection for arrival in reversed(arrivals)}
        counted = {
            c.digest for c in choices if c.collection == first_came[c.digest] or c.collection > came_in[c.digest]
        }
        held = to_hold(handed, Evidence(self.disclosure(entrant), counted, timed, listings, first_came))
        digests = {attempt.digest for attempt in held}
        choice = next((each for each in reversed(choices) if each.digest not in digests), None)
        since, aside = choice.collection if choice else 0, {r.subject for r in self.roster.rulings(entrant.id, "aside")}
        everything = [attempt for attempt in everything if attempt.digest not in digests]
        handed = with_contenders(replace(handed, held=tuple(held)), everything, choice, self._assignment)
        doubts = [
            *self._disputes(handed, since),
            *doubts_of_order(handed, everything, choice, self._assignment),
            *doubts_of_held(handed, held, since, aside),
        ]
        if entrant.is_group:
            doubts += doubts_of_a_group(handed, self._sender, self._freshest(entrant), since, self.roster)
        return replace(handed, doubts=tuple(doubts))

    def _disputes(self, handed: HandedIn, since: int) -> Iterator[Doubt]:
        """Files that may be this student's. A copy of one that is theirs anyway changes nothing for them."""
        entrant, own = handed.entrant, {attempt.digest for attempt in handed.attempts}
        first: dict[str, Placement] = {}
        for placement in self._disputed.get(entrant.id, ()):
            first.setdefault(placement.arrival.digest, placement)
        for digest, (arrival, _, _, _, cause, *_) in first.items():
            if digest not in own and arrival.collection > since and not (own and (arrival.fault or arrival.is_blank)):
                yield Doubt(Cause.DISPUTED, entrant, arrival.stored_name, detail=cause)
        for attempt in handed.contenders:
            for given in self._given.get(attempt.digest, ()):
                is_this_file = given.file == attempt.file and given.given_to != entrant.id
                if is_this_file and len(own) > 1 and not attempt.source and given.collection > since:
                    other = next(other for other in reversed(handed.attempts) if other.digest != attempt.digest)
                    instead = other.stored_name
                    yield Doubt(Cause.GIVEN_TO_ANOTHER, entrant, attempt.file, instead, detail=given.given_to)


def _as_one_file(placements: list[Placement]) -> list[Placement]:
    """Members often each hand in the group's answers, under their own names."""
    first: dict[str, str] = {}
    digests = (first.setdefault(p.arrival.answers or p.arrival.digest, p.arrival.digest) for p in placements)
    return [p._replace(arrival=structs.replace(p.arrival, digest=d)) for p, d in zip(placements, digests, strict=True)]
