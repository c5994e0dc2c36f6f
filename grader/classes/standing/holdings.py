"""Who has handed in what, which attempts may count, and what a person must settle first."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PurePosixPath

from grader.classes.directory import Directory, letters
from grader.classes.standing.attempts import Attempt, are_rivals, attempts_of, in_order, without_repeats
from grader.classes.standing.corrected_rows import corrected
from grader.classes.standing.ownership import Ownership, Placement
from grader.classes.standing.worksheets import cautions_of_worksheets, doubts_of_worksheets, in_order_of_download
from grader.classes.store.records import Arrival, Listing, Ruling, Student
from grader.courses.assignment import Assignment


@dataclass(frozen=True)
class Holding:
    """One student's."""

    student: Student
    folder: Path  # the class's, for the commands that settle doubts
    attempts: tuple[Attempt, ...] = ()  # that can be graded, oldest first
    contenders: tuple[Attempt, ...] = ()  # those of them that may count
    rivals: tuple[Attempt, ...] = ()  # those that may each be the latest, if that is more than one
    refused: tuple[Attempt, ...] = ()
    extension: str = ""
    doubts: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()  # what may be amiss, though the facts do not disagree

    def command(self, name: str, *arguments: str) -> str:
        """Like `grader received class s01 ...`, ready to paste."""
        return shlex.join(["grader", name, str(self.folder), self.student.id, *arguments])

    def choosing(self, file: str) -> str:
        """The command by which a person says that this file is the student's, and counts."""
        safe = f"./{file}" if file.startswith("-") else file
        return shlex.join(["grader", "grade", "--class", str(self.folder), "--student", self.student.id, safe])


class Holdings:
    def __init__(
        self,
        folder: Path,
        assignment: Assignment,
        students: Sequence[Student],
        arrivals: Sequence[Arrival],
        listings: Sequence[Listing],
        rulings: Sequence[Ruling],
    ) -> None:
        self._folder, self._assignment = folder, assignment
        self.directory = Directory(students)
        self.ownership = Ownership(self.directory, assignment.name, listings)
        self._given: dict[str, list[Arrival]] = defaultdict(list)  # by digest
        for arrival in arrivals:
            if arrival.given_to:
                self._given[arrival.digest].append(arrival)
        self.owned: dict[str, list[Placement]] = defaultdict(list)
        self._disputed: dict[str, list[Placement]] = defaultdict(list)
        self.strays: list[Placement] = []
        outdated = corrected(arrivals)
        for placement in (self.ownership.place(arrival) for arrival in arrivals if arrival not in outdated):
            if placement.owner and not self._is_given_anew(placement):
                self.owned[placement.owner.id].append(placement)
            elif not placement.owner and not self.is_settled(placement):
                self.strays.append(placement)
                for student in placement.claimants:
                    self._disputed[student.id].append(placement)
        self._rulings: dict[str, list[Ruling]] = defaultdict(list)
        for ruling in rulings:
            self._rulings[ruling.student].append(ruling)
        self._listings: dict[str, list[Listing]] = defaultdict(list)
        self._listed_as = {(listing.participant, letters(listing.name)) for listing in listings}
        self._worksheets = in_order_of_download(listings, self._instant)
        by_number = {number: id for id in self.owned for number in self._participants(id)}
        for listing in listings:
            listed = self.ownership.listed(listing)
            if id := listed.id if listed else by_number.get(listing.participant):
                self._listings[id].append(listing)
        self._made: dict[str, Holding] = {}

    def __iter__(self) -> Iterator[Holding]:
        return map(self.of, self.directory.by_id.values())

    def of(self, student: Student) -> Holding:
        if student.id not in self._made:
            self._made[student.id] = self._holding(student)
        return self._made[student.id]

    def is_settled(self, placement: Placement) -> bool:
        """Whether a person has said whose this file without an owner is."""
        name, first = PurePosixPath(placement.arrival.file).name, [s.id for s in placement.claimants[:1]]
        return any(
            not first or given.given_to in first or given.file == placement.arrival.file
            or (PurePosixPath(given.file).name == name and placement.source)
            for given in self._given.get(placement.arrival.digest, ())
        )  # fmt: skip

    def _is_given_anew(self, placement: Placement) -> bool:
        """Whether a person gave this very file to one student, and then to another. A team's may go to several."""
        arrival = placement.arrival
        later = (given for given in self._given.get(arrival.digest, ()) if given.collection > arrival.collection)
        return bool(arrival.given_to and not placement.source) and any(
            (given.path or given.file) == (arrival.path or arrival.file) and given.given_to != arrival.given_to
            for given in later
        )

    def _participants(self, student: str) -> set[str]:
        """The numbers of the student's downloads. One that a person gave them may be a team's."""
        return {
            source.id
            for arrival, source, *_ in self.owned.get(student, ())
            if source and source.system == "moodle"
            and (not arrival.given_to or (source.id, letters(source.name)) in self._listed_as)
        }  # fmt: skip

    def _instant(self, time: str) -> float:
        return self._assignment.terms.instant(datetime.fromisoformat(time))

    def _holding(self, student: Student) -> Holding:
        placements, rulings = self.owned.get(student.id, []), self._rulings.get(student.id, [])
        numbers, all_listings = self._participants(student.id), self._listings.get(student.id, [])
        listings = [listing for listing in all_listings if not numbers or listing.participant in numbers]
        received = {ruling.subject: ruling.value for ruling in rulings if ruling.kind == "received"}
        everything = attempts_of(placements, listings, received, self._assignment.terms)
        extensions = [ruling.value for ruling in rulings if ruling.kind == "extension"]
        freshest = max(listings, key=lambda listing: self._worksheets.index(listing.collection), default=None)
        if freshest and freshest.extension:
            extensions.append(freshest.extension)
        choice = next((p.arrival for p in reversed(placements) if p.arrival.given_to and not p.arrival.fault), None)
        holding = Holding(
            student,
            self._folder,
            attempts=tuple(without_repeats([a for a in everything if not a.arrival.fault])),
            refused=tuple(attempt for attempt in everything if attempt.arrival.fault),
            extension=max(extensions, key=self._instant, default=""),
        )
        holding = self._with_contenders(holding, everything, choice)
        doubts = [*self._disputes(holding, choice), *self._doubts_of_order(holding, everything, choice)]
        cautions: list[str] = []
        if all_listings and self._assignment.terms.penalty:
            doubts += doubts_of_worksheets(holding.contenders, everything, listings, received, self._folder)
            cautions += cautions_of_worksheets(holding.contenders, everything, listings, received)
        flags = [f"{attempt.file}: {attempt.arrival.fault}" for attempt in holding.refused]
        if not everything and not doubts and any(listing.handed_in for listing in listings):
            flags.append("Moodle's worksheet has a time of handing in, but no download has had a file.")
        return replace(holding, doubts=tuple(doubts), flags=(*flags, *cautions), cautions=tuple(cautions))

    def _with_contenders(self, holding: Holding, everything: list[Attempt], choice: Arrival | None) -> Holding:
        """A person's choice of file puts aside all that had come by then, and settles the doubts about that file."""
        usable = [attempt for attempt in everything if not attempt.arrival.fault]
        usable = [attempt for attempt in usable if not attempt.arrival.is_blank] or usable
        is_best = self._assignment.spec.attempts == "best"
        if choice:
            chosen = [replace(a, is_foreign=False, is_draft=False) for a in everything if a.digest == choice.digest]
            others = [attempt for attempt in usable if attempt.digest != choice.digest]
            newer = [attempt for attempt in others if attempt.arrival.collection > choice.collection]
            # The file itself may come again under a new name, as an attempt of its own.
            again = [attempt for attempt in chosen if attempt.arrival.collection > choice.collection]
            later = sorted([*newer, *again], key=lambda attempt: attempt.arrival.collection)
            usable = [*others, *chosen] if is_best else in_order([without_repeats(chosen)[0], *later], self._instant)
        contenders = without_repeats(usable)
        if is_best or not contenders:
            return replace(holding, contenders=tuple(contenders))
        *earlier, latest = contenders
        rivals = [other for other in earlier if other.digest != latest.digest and are_rivals(other, latest)]
        return replace(holding, contenders=(latest,), rivals=(*rivals, latest) if rivals else ())

    def _disputes(self, holding: Holding, choice: Arrival | None) -> Iterator[str]:
        """Files that may be this student's. A copy of one that is theirs anyway changes nothing for them."""
        own, since = {attempt.digest for attempt in holding.attempts}, choice.collection if choice else 0
        first: dict[str, Placement] = {}
        for placement in self._disputed.get(holding.student.id, ()):
            first.setdefault(placement.arrival.digest, placement)
        for digest, (arrival, _, _, _, cause, *_) in first.items():
            if digest not in own and arrival.collection > since and not (own and (arrival.fault or arrival.is_blank)):
                yield f"{arrival.file}: {cause} If it is {holding.student.id}'s: {holding.choosing(arrival.file)}"
        for attempt in holding.contenders:
            for given in self._given.get(attempt.digest, ()):
                is_this_file = given.file == attempt.file and given.given_to != holding.student.id
                if is_this_file and len(own) > 1 and not attempt.source and given.collection > since:
                    other = next(other for other in reversed(holding.attempts) if other.digest != attempt.digest)
                    yield (
                        f"{attempt.file} was given to {given.given_to}, but its header says {holding.student.id}. "
                        f"To count their earlier file: {holding.choosing(other.file)}"
                    )

    def _doubts_of_order(self, holding: Holding, everything: list[Attempt], choice: Arrival | None) -> Iterator[str]:
        if holding.rivals:
            *others, last = (attempt.file for attempt in holding.rivals)
            remedy = f"Choose the one that counts, as in: {holding.choosing(last)}"
            yield f"Nothing shows that {last} is later than {', '.join(others)}. {remedy}"
        if not holding.contenders:
            return
        latest, since = holding.contenders[-1], choice.collection if choice else 0
        last_usable = max(at for at, attempt in enumerate(everything) if not attempt.arrival.fault)
        for refused in everything[last_usable + 1 :]:
            # A scan that came with the answers is no attempt of its own.
            is_companion = any(_came_with(refused, attempt) for attempt in holding.attempts)
            if refused.source and refused.arrival.collection > since and not (is_companion or refused.arrival.is_blank):
                yield (
                    f"{refused.file} came later, and cannot be graded. Retype it and grade that with --student. "
                    f"Or to count the earlier file: {holding.choosing(latest.file)}"
                )
                return


def _came_with(refused: Attempt, usable: Attempt) -> bool:
    if refused.handed_in and usable.handed_in:
        return refused.handed_in == usable.handed_in
    is_elsewhere = refused.attachment and PurePosixPath(refused.file).parent != PurePosixPath(usable.file).parent
    return bool(refused.collections & usable.collections) and not is_elsewhere
