"""An open class: its store, its assignment, and where its course is."""

import os
import re
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from grader.classes.roster.roster import FIRST, RESIT, Roster
from grader.classes.store.facts import Student
from grader.classes.store.store import Store
from grader.classes.submissions.inbox import Inbox
from grader.courses.assignment import Assignment
from grader.courses.course import Course
from grader.courses.spec import AssignmentSpec, read_spec
from grader.errors import GraderError, closest, quote
from grader.records import encode
from grader.workers.tickets import Setup, Ticket

Place = Literal["course", "assignment_file"]


class Classroom(AbstractContextManager["Classroom"]):
    def __init__(
        self, folder: Path, course: Path | None = None, *, create: bool = False, scratch: bool = False
    ) -> None:
        """A `scratch` class saves nothing and writes no file."""
        self.folder, self.named_course, self.is_scratch = folder, course, scratch
        self.store = Store(folder, create=create, scratch=scratch)
        self.remarks: list[str] = []  # for the instructor, about the course and the assignment's file
        self._found_file: Path | None = None
        self._inbox: tuple[tuple[str, str], Inbox] | None = None

    def __exit__(self, *exception: object) -> None:
        self.store.close()

    @cached_property
    def setup(self) -> Setup:
        store = self.store
        if not store.setting("assignment"):
            raise GraderError(f"{self.folder} has no assignment yet. Run `grader issue` again.")
        found = [place for place in self._places("course") if (place / "exercises").exists()]
        if found[1:] and not self.named_course:
            self.remarks.append(
                f"This class has moved, and uses the course in {found[0]}. For {found[1]}, add --course."
            )
        if (course := self.named_course or next(iter(found), None)) is None and store.setting("course"):
            raise GraderError(f"This class's course is no longer at {store.setting('course')}. Name it with --course.")
        parts = store.record("parts", tuple[str, ...]) or ()
        return Setup(course, store.setting("assignment"), store.setting("spec"), parts)

    @property
    def assignment(self) -> Assignment:
        return self.setup.assignment

    @property
    def inbox(self) -> Inbox:
        """Who has handed in what. It is worked out again whenever a fact has been added."""
        store, revision = self.store, (self.store.setting("revision"), self.setup.spec)
        if self._inbox is None or self._inbox[0] != revision:
            facts = Roster(store.students(), store.rulings()), store.arrivals(), store.listings()
            self._inbox = revision, Inbox(self.folder, self.assignment, *facts)
        return self._inbox[1]

    @property
    def roster(self) -> Roster:
        return self.inbox.roster

    def forget_setup(self) -> None:
        """Read the assignment and the course afresh on next use: another grader may have changed them."""
        vars(self).pop("setup", None)
        vars(self).pop("edited_setup", None)

    def remember(self, name: Place, path: Path) -> None:
        """Note where something is, in a way that survives a move of the class alone or of both together."""
        same_drive = path.resolve().drive == self.folder.resolve().drive
        nearby = os.path.relpath(path.resolve(), self.folder.resolve()) if same_drive else ""
        self.store.set(name, str(path.resolve()))
        self.store.set("course_nearby" if name == "course" else "assignment_file_nearby", nearby)

    def _places(self, name: Place) -> list[Path]:
        """Where it is if it has moved with the class, and where it was."""
        nearby = self.store.setting("course_nearby" if name == "course" else "assignment_file_nearby")
        paths = [self.folder.resolve() / nearby] if nearby else []
        paths += [Path(self.store.setting(name))] if self.store.setting(name) else []
        return list(dict.fromkeys(path.resolve() for path in paths))

    def _assignment_file(self) -> Path | None:
        """A file of the same name beside a moved class may be another's, so it counts only if it is recognised."""
        *moved, original = self._places("assignment_file")
        for beside in filter(Path.is_file, moved):
            stored = self.assignment.spec
            with suppress(GraderError):
                spec = read_spec(beside)
                is_edited = isinstance(spec, AssignmentSpec) and spec.exercises == stored.exercises
                if not original.is_file() and is_edited:
                    return beside
                if spec == stored and not (original.is_file() and read_spec(original) != stored):
                    return beside
            self.remarks.append(
                f"{beside} may not be this class's assignment, and was not used. "
                f"If it is, say so with: grader issue {beside} --roster ROSTER --out {self.folder}"
            )
        if original.is_file():
            return original
        self.remarks.append(f"{original} is gone, so the class's own copy of the assignment stands.")
        return None

    @cached_property
    def edited_setup(self) -> Setup:
        """The assignment as its file has it now. If the file is gone, the stored copy stands."""
        course, name = Course(self.setup.course), self.setup.name
        if self.store.setting("assignment_file"):
            if (file := self._assignment_file()) is None:
                return self.setup
            self._found_file, name = file, str(file)
        elif name not in course:
            return self.setup
        spec = course.named_by_instructor(name).spec
        return self.setup if spec == self.assignment.spec else replace(self.setup, spec=encode(spec))

    def adopt_assignment(self) -> None:
        """Take up changes to the assignment's file, such as points."""
        edited = self.edited_setup
        with self.store.transaction():
            if edited.assignment.spec != self.assignment.spec:
                self.store.log(None, f"the assignment changed from {self.setup.spec} to {edited.spec}")
                self.store.set("spec", edited.spec)
            if self._found_file and len(self._places("assignment_file")) > 1:
                self.remember("assignment_file", self._found_file)
        self.setup = edited

    @property
    def feedback(self) -> str | None:
        """How much this class's reports show, if someone has chosen."""
        return self.store.setting("feedback") or None

    def set_feedback(self, level: str | None) -> None:
        if level and level != self.feedback:
            self.store.set("feedback", level)

    def find(self, *names: str) -> list[Student]:
        """The students who go by these names. A group's name stands for its members."""
        return list({student.id: student for name in names for student in self._named(name)}.values())

    def _named(self, name: str) -> list[Student]:
        roster, name = self.roster, name.strip()
        if student := roster.people.find(name) or next((s for s in roster.students if s.folder == name), None):
            return [student]
        if (group := roster.lookup.find(name)) and group.id in roster.groups:
            return roster.members(group)
        if namesakes := roster.people.all("name", name):
            raise GraderError(f"{quote(name)} fits several students: {', '.join(s.id for s in namesakes)}. Give an id.")
        unpadded = {re.sub(r"(?<!\d)0+", "", id.casefold()): id for id in roster.lookup.by_id}
        near = unpadded.get(name.casefold()) or closest(name, roster.lookup.by_id)
        raise GraderError(f"{quote(name)} is not in this class." + (f" Did you mean {near}?" if near else ""))

    def find_entrant(self, name: str) -> Student:
        """Whoever hands in for that student or group. With a re-sit, the name must say which sitting."""
        roster, (stem, dash, end) = self.roster, name.strip().rpartition("-")
        if (student := roster.people.find(stem)) and student.resit and dash + end in (FIRST, RESIT):
            return roster.first(student) if dash + end == FIRST else roster.entrants[student.id + RESIT]
        student = self.find(name)[0]
        if roster.second(student) and not (student.group and roster.people.find(name) is None):
            raise GraderError(f"{student.id} has a re-sit. Say which: {student.id}{FIRST} or {student.id}{RESIT}.")
        return roster.first(student)

    def ticket(self, entrant: Student) -> Ticket:
        return Ticket(self.setup, entrant.variant, self.store.data(entrant.variant))

    def report_path(self, student: Student) -> Path:
        return self.folder / "reports" / f"{student.folder}.html"
