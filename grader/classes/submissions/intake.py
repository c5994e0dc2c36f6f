"""Taking in what students handed in: keeping its bytes, and noting all that it claims."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from grader.answer_files.submission import Answer, Submission
from grader.classes import digests
from grader.classes.roster.entrant import Entrant
from grader.classes.roster.lookup import Lookup
from grader.classes.roster.worksheet_file import is_worksheet, listings
from grader.classes.store.facts import Arrival, Listing
from grader.classes.store.store import Store
from grader.classes.submissions import downloads
from grader.classes.submissions.attempts import identity
from grader.classes.submissions.key_mark import key_in
from grader.classes.submissions.own_output import OwnOutput, is_our_table
from grader.classes.submissions.responses import Responses, part_columns
from grader.classes.tables import SUFFIXES, Table, read_tables
from grader.courses.assignment import Assignment
from grader.errors import BadFile, GraderError, quote
from grader.marking.mark import answers_to
from grader.rendering.report_formats import looks_like_ours
from grader.workers.walk import Found, Problem, walk

_UNTOUCHED = "This is the blank answer file, with nothing filled in."


@dataclass
class Collected:
    new: int = 0
    worksheets: int = 0
    own: int = 0  # files that the grader wrote itself, which were passed over
    problems: list[Problem] = field(default_factory=list)


def digest_of_answers(variant: str, answers: Mapping[str, Answer]) -> str:
    return digests.digest(variant, sorted((part, answer.text) for part, answer in answers.items()))


class Intake:
    """One collection, as it is read."""

    def __init__(self, store: Store, folder: Path, assignment: Assignment, lookup: Lookup[Entrant]) -> None:
        self.store, self.folder, self.assignment, self.lookup = store, folder, assignment, lookup
        self.own_output = OwnOutput(store)
        self.known = store.arrivals()
        self._digests = {arrival.digest for arrival in self.known}
        self.arrivals: list[Arrival] = []
        self.worksheets: list[tuple[Arrival, list[Listing]]] = []
        self.outcome = Collected()

    def take(self, found: Found) -> None:
        source = downloads.origin(found.name, self.lookup)
        try:
            if found in self.own_output or (not source and looks_like_ours(found.data)):
                self.outcome.own += 1
            elif found.fault and not source:
                raise BadFile(found.fault)
            elif not source and PurePosixPath(found.name).suffix.lower() in SUFFIXES:
                self._take_tables(found)
            elif not _is_empty_receipt(found):
                arrival = self._arrival(found)
                # `grader history --out` numbers the files that it writes.
                is_written_out = re.match(r"\d+-", Path(found.name).name) and arrival.digest in self._digests
                if not source and (arrival.fault == _UNTOUCHED or is_written_out or arrival.key == "whole"):
                    self.outcome.own += 1
                else:
                    self.arrivals.append(arrival)
        except BadFile as error:
            self.outcome.problems.append(Problem(found.name, str(error)))

    def give(self, path: Path, entrant: Entrant) -> None:
        """A file on disk or, by the name under which it came, one that the class has already."""
        stored = [each for each in self.known if path.as_posix() in (each.file, each.stored_name)]
        if path.is_dir() or not (path.exists() or stored):
            raise GraderError(f"--student goes with one file, and {path} is none.")
        files = list(walk([path])) if path.exists() else []
        if any(found in self.own_output for found in files):
            raise GraderError(f"The grader wrote {path} itself, so it is no submission.")
        if not files and len({arrival.digest for arrival in stored}) > 1:
            names = ", ".join({arrival.digest: arrival.stored_name for arrival in stored}.values())
            raise GraderError(f"The class has several files called {path}. Name one of: {names}")
        options = list(map(self._arrival, files)) or stored[-1:]
        usable = {arrival.digest: arrival for arrival in options if not arrival.fault}
        if len(usable) > 1:
            raise GraderError(f"--student goes with one file, and {path} holds {len(usable)} answer files.")
        chosen = next(iter(usable.values()), options[0])
        where = path.resolve().as_posix() if files else chosen.path
        self.arrivals = [replace(chosen, given_to=entrant.id, path=where, owner="", collection=0)]

    def _arrival(self, found: Found) -> Arrival:
        submission, fault, is_blank, said = Submission(), found.fault, False, ""
        try:
            if not fault:
                submission = downloads.read_download(found.name, found.data)
                answers, _ = answers_to(self.assignment, submission)
                is_blank = not any(answer.text for answer in answers.values())
                said = digest_of_answers(submission.variant, answers)
                fault = _UNTOUCHED if is_blank and (submission.form_notes or self._is_a_sheet(found)) else ""
        except BadFile as error:
            is_anothers = submission.assignment not in ("", self.assignment.name)
            fault = (
                f"This file is for another assignment, {quote(submission.assignment)}." if is_anothers else str(error)
            )
        claims = {"student": submission.student, "variant": submission.variant, "assignment": submission.assignment}
        arrival = Arrival(found.name, self.store.keep(found.data), fault=fault, is_blank=is_blank, answers=said)
        return replace(arrival, key=key_in(found.data), **claims)

    def _is_a_sheet(self, found: Found) -> bool:
        return Path(found.name).absolute().parent.parent == (self.folder / "sheets").absolute()

    def _take_tables(self, found: Found) -> None:
        parts = self.assignment.points

        def is_header(row: list[str]) -> bool:
            return is_our_table(row) or is_worksheet(row) or (len(row) > 1 and bool(part_columns(row, parts)))

        if not (tables := read_tables(found.data, is_header)):
            raise BadFile(f"No column of this table is named for a part, like {next(iter(parts))}. Name them so.")
        if is_our_table(tables[0].header):
            self.outcome.own += 1
        elif is_worksheet(tables[0].header):
            rows, fault = listings(tables[0], self.assignment)
            self.worksheets.append((Arrival(found.name, self.store.keep(found.data)), rows))
            if fault:
                raise BadFile(fault)
        else:
            self.arrivals += list(self._rows(found.name, [t for t in tables if not is_our_table(t.header)]))

    def _rows(self, file: str, tables: list[Table]) -> Iterator[Arrival]:
        if len(tables) > 1:
            sheets = ", ".join(quote(table.sheet) for table in tables)
            self.remark(file, f"More than one sheet has answers, and all were read: {sheets}.")
        for table in tables:
            name, responses = f"{file}, {table.sheet}" if tables[1:] else file, Responses(table, self.assignment)
            for remark in responses.remarks:
                self.remark(name, remark)
            for row, email, names, handed_in, data in responses:
                arrival = self._arrival(Found(f"{name}, row {row}", data))
                yield replace(arrival, row=row, email=email, names=names, handed_in=handed_in, absent=responses.absent)

    def remark(self, file: str, message: str) -> None:
        self.outcome.problems.append(Problem(file, message, graded=True))

    def save(self, source: str, *, even_again: bool = False) -> list[Arrival]:
        """Returns the arrivals that are new."""
        digests = {arrival.digest for arrival in self.arrivals}
        seen = {self._claim(arrival) for arrival in self.known if arrival.digest in digests}
        fresh = [arrival for arrival in self.arrivals if self._claim(arrival) not in seen]
        if not even_again and self._is_a_repeat():
            return []
        collection = self.store.add_collection(source, self.arrivals)
        for sheet, rows in self.worksheets:
            self.store.add_worksheet(collection, sheet.file, sheet.digest, rows)
        fresh = [arrival for arrival in self.arrivals if arrival.given_to] or fresh
        self.outcome.new, self.outcome.worksheets = len(fresh), len(self.worksheets)
        return fresh

    def _claim(self, arrival: Arrival) -> tuple[object, ...]:
        """What makes it the same arrival again."""
        folder = [student.id for student in self.lookup.mentioned(PurePosixPath(arrival.file).parent.name)]
        source = downloads.origin(arrival.file, self.lookup)
        return *identity(arrival), arrival.names, arrival.given_to, arrival.fault, source, *folder

    def _is_a_repeat(self) -> bool:
        """Whether an earlier collection had just this. A person's choice of file is new if anything has come since."""
        earlier: dict[int, set[object]] = defaultdict(set)
        for arrival in self.known:
            earlier[arrival.collection].add(arrival.digest)
        for sheet in self.store.worksheets():
            earlier[sheet.collection].add(sheet.digest)
        whole = {arrival.digest for arrival in (*self.arrivals, *(sheet for sheet, _ in self.worksheets))}
        alike = [collection for collection, digests in earlier.items() if digests == whole]
        if any(arrival.given_to for arrival in self.arrivals):
            alike = [collection for collection in alike if collection == max(earlier)]
        claims, rows = set(map(self._claim, self.arrivals)), {row for _, listed in self.worksheets for row in listed}
        return not whole or any(
            claims == {self._claim(arrival) for arrival in self.known if arrival.collection == collection}
            and rows == {replace(row, collection=0) for row in self.store.listings() if row.collection == collection}
            for collection in alike
        )


def _is_empty_receipt(found: Found) -> bool:
    if not downloads.is_receipt(found.name):
        return False
    return not re.search(rb"\w\.\w+\s*:", downloads.typed_text(found.name, found.data) or b"")
