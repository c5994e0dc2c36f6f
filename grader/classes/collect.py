"""Taking in what students handed in: whose each file is, and keeping its bytes."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from grader.batch.walk import Found, Problem, walk
from grader.classes import downloads
from grader.classes.classroom import Classroom, Directory, Student
from grader.classes.responses import part_columns, read_times, responses, unmatched_columns
from grader.classes.roster import EMAIL, NAME, is_worksheet, participant
from grader.classes.store import encode
from grader.classes.tables import SUFFIXES, Table, heading, read_table
from grader.errors import BadFile, quote
from grader.marking.mark import answers_to
from grader.reading.submission import Submission

_ASSIGN = "Add them to the roster and issue again, or grade this file with --student."


class Arrival(NamedTuple):
    file: str
    data: bytes
    student: Student | None
    fault: str = ""
    notice: str = ""
    handed_in: str = ""
    late: bool = False


class Collector:
    def __init__(self, room: Classroom, student: Student | None = None) -> None:
        self.room, self.store, self.forced = room, room.store, student
        self.directory = Directory(room.students())
        self.problems: list[Problem] = []
        self.new = 0
        self._worksheet: tuple[str, Table] | None = None
        self._batch = 0
        self._passed_over: dict[str | None, Problem] = {}

    def collect(self, paths: Sequence[Path]) -> None:
        """One transaction: a run that is cut short has taken in nothing, and can simply be repeated."""
        with self.store.transaction():
            self._batch = (self.store.value("SELECT max(batch) FROM submissions") or 0) + 1
            # Tables go first, since a Moodle worksheet says whose the numbered files are.
            for found in walk(sorted(paths, key=lambda path: path.suffix.lower() not in SUFFIXES)):
                try:
                    for arrival in self._arrivals(found):
                        self._keep(arrival)
                except BadFile as error:
                    self.problems.append(Problem(found.name, str(error)))
            if self._worksheet:
                self._take_times(*self._worksheet)
            self.problems += self._passed_over.values()

    def _arrivals(self, found: Found) -> Iterator[Arrival]:
        source = downloads.origin(found.name)
        if source is None and found.fault:
            raise BadFile(found.fault)
        if source is None and PurePosixPath(found.name).suffix.lower() in SUFFIXES and not self.forced:
            yield from self._rows(found)
            return
        if (
            source
            and source.is_receipt
            and not re.search(rb"\w\.\w+\s*:", downloads.typed_text(found.name, found.data) or b"")
        ):
            return
        submission, fault = self._read(found)
        student, doubt = self._owner(found.name, source, submission)
        notice = self._mismatch(student, submission) if student else ""
        when = (source.handed_in, source.late) if source else ("", False)
        yield Arrival(found.name, found.data, student, fault or doubt, notice, *when)

    def _read(self, found: Found) -> tuple[Submission, str]:
        submission = Submission()
        try:
            if not found.fault:
                submission = downloads.read_download(found.name, found.data)
                answers_to(self.room.assignment, submission)
        except BadFile as error:
            return submission, str(error)
        return submission, found.fault

    def _owner(self, path: str, source: downloads.Origin | None, submission: Submission) -> tuple[Student | None, str]:
        """The student, or else why there is none."""
        if self.forced:
            return self.forced, ""
        directory = self.directory
        by_variant = directory.one(submission.variant, "variant")
        claimed = directory.find(submission.student) if submission.student else by_variant
        if source and (candidates := downloads.candidates(source, directory)) is not None:
            if len(candidates) == 1 or (claimed and claimed in candidates):
                return candidates[0] if len(candidates) == 1 else claimed, ""
            cause = "fits several students" if candidates else "is an unknown student, not on the roster"
            return None, f"{source.system.title()}'s {quote(f'{source.name} {source.id}')} {cause}. {_ASSIGN}"
        file = PurePosixPath(path)
        named = directory.one(file.stem, "id", "email") or directory.one(file.parent.name, "id", "email")
        if submission.student and not claimed:
            whose = f" The variant is {by_variant.id}'s." if by_variant else ""
            return None, f"{quote(submission.student)} is an unknown student, not on the roster.{whose} {_ASSIGN}"
        if claimed and named and claimed != named:
            return (
                None,
                f"Mismatch: the file is named for {named.id}, but its header says {claimed.id}. "
                "Grade it with --student.",
            )
        return (
            claimed or named,
            "" if claimed or named else "This file does not say whose it is. Grade it with --student.",
        )

    def _mismatch(self, student: Student, submission: Submission) -> str:
        claims = []
        if submission.student and self.directory.find(submission.student) != student:
            claims.append(f"student {quote(submission.student)}")
        if submission.variant and submission.variant != student.variant:
            owner = self.directory.one(submission.variant, "variant")
            claims.append(f"{owner.id}'s variant" if owner else f"variant {quote(submission.variant)}")
        if submission.assignment and submission.assignment != self.room.setup.name:
            claims.append(f"assignment {quote(submission.assignment)}")
        marked = f"It was marked against {student.id}'s own variant."
        return f"Mismatch: this is {student.id}'s file, but it names {' and '.join(claims)}. {marked}" if claims else ""

    def _rows(self, found: Found) -> Iterator[Arrival]:
        parts = self.room.assignment.points

        def is_header(row: list[str]) -> bool:
            return (len(row) > 1 and bool(part_columns(row, parts))) or {"identifier", "grade"} <= set(
                map(heading, row)
            )

        if (table := read_table(found.data, is_header)) is None:
            raise BadFile(f"No column of this table is named for a part, like {next(iter(parts))}. Name them so.")
        if is_worksheet(table):
            self._take_worksheet(found.name, table)
            return
        if gap := unmatched_columns(table, parts):
            self.problems.append(Problem(found.name, gap, graded=True))
        for response in responses(table, self.room.assignment):
            self._batch += 1  # a later row is a later attempt
            row = Found(f"{found.name}, row {response.row}", response.data)
            submission, fault = self._read(row)
            people = list({s.id: s for name in response.names if (s := self.directory.find(name))}.values())
            if not people:
                who = quote(next(iter(response.names), ""))
                yield Arrival(
                    row.name, row.data, None, f"{who} is an unknown student, not on the roster. Correct the row."
                )
            elif len(people) > 1 and not (response.email and self.directory.find(response.email)):
                yield Arrival(
                    row.name, row.data, None, f"This row names both {people[0].id} and {people[1].id}. Correct it."
                )
            else:
                notice = self._mismatch(people[0], Submission(variant=submission.variant, student=people[-1].id))
                yield Arrival(row.name, row.data, people[0], fault, notice, response.handed_in)

    def _take_worksheet(self, name: str, table: Table) -> None:
        self._worksheet = name, table
        self.store.set("worksheet", encode(table))
        for _, row in table.rows:
            if student := self.directory.one(table.cell(row, *EMAIL), "email") or self.directory.find(
                table.cell(row, *NAME)
            ):
                aliases = encode(student.aliases | {"moodle": participant(table, row)})
                self.store.run("UPDATE students SET aliases = ? WHERE id = ?", aliases, student.id)
        self.directory = Directory(self.room.students())

    def _take_times(self, name: str, table: Table) -> None:
        """A worksheet's time belongs to the files that came last from that student."""
        cells = [(number, table.cell(row, "lastmodifiedsubmission")) for number, row in table.rows]
        try:
            times = read_times(cells, bool(self.room.assignment.terms.due), self.room.assignment.spec.day_first)
        except BadFile as error:
            self.problems.append(Problem(name, str(error)))
            return
        for number, row in table.rows:
            if number in times and (student := self.directory.one(participant(table, row), "moodle")):
                last = "SELECT max(batch) FROM submissions WHERE student = ?1"
                sql = (
                    f"UPDATE submissions SET handed_in = ?2 WHERE student = ?1 AND handed_in = '' AND batch = ({last})"
                )
                self.store.run(sql, student.id, times[number])
                self.store.touch(student.id)

    def _keep(self, arrival: Arrival) -> None:
        if message := arrival.fault or arrival.notice:
            self.problems.append(Problem(arrival.file, message, graded=not arrival.fault))
        store, digest = self.store, hashlib.sha256(arrival.data).hexdigest()
        owner = arrival.student.id if arrival.student else None
        sql = (
            "SELECT id, file, digest, handed_in FROM submissions WHERE student IS ? AND (digest = ? OR NOT ? AND "
            "fault = '') ORDER BY id"
        )
        rows = store.run(sql, owner, digest, owner is None)
        same = {time: id for id, _, other, time in rows if other == digest}
        name = PurePosixPath(arrival.file).name
        # Going back to an earlier file is a new attempt if something shows it to be one: a new time, or a new name.
        is_return = bool(owner and same and rows[-1][2] != digest)
        is_renamed = not any(other == digest and PurePosixPath(file).name == name for _, file, other, _ in rows)
        self._passed_over.pop(owner, None)
        if self.forced:
            self._withdraw(digest, self.forced)
        if same and arrival.handed_in and "" in same:
            store.run("UPDATE submissions SET handed_in = ? WHERE id = ?", arrival.handed_in, same[""])
            store.log(owner, f"{arrival.file} was handed in at {arrival.handed_in}")
        elif (
            not same
            or self.forced
            or (arrival.handed_in not in same if arrival.handed_in else is_return and is_renamed)
        ):
            store.run("INSERT OR IGNORE INTO contents VALUES (?, ?)", digest, arrival.data)
            when = (arrival.handed_in or max(same, default=""), arrival.late)
            row = (owner, arrival.file, digest, self._batch, *when, arrival.fault, arrival.notice)
            store.run("INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", *row)
            store.log(owner, f"handed in {arrival.file}" + (f" at {arrival.handed_in}" if arrival.handed_in else ""))
            self.new += 1
        elif is_return and not arrival.handed_in and not arrival.fault:
            notice = (
                f"This was graded before, and {rows[-1][1]} came after it. "
                "To make it count again, grade it with --student."
            )
            self._passed_over[owner] = Problem(arrival.file, notice, graded=True)

    def _withdraw(self, digest: str, owner: Student) -> None:
        """Take a file back from whomever it was wrongly given to. An LMS's word on who handed it in stands."""
        sql = "SELECT id, student, file FROM submissions WHERE digest = ? AND student != ?"
        for id, other, file in self.store.run(sql, digest, owner.id):
            if downloads.origin(file) is None:
                self.store.run("DELETE FROM marks WHERE submission = ?", id)
                self.store.run("UPDATE submissions SET student = NULL, fault = 'Reassigned.' WHERE id = ?", id)
                self.store.log(other, f"{file} turned out to be {owner.id}'s")
