"""An open class: its store, its assignment, and where its course is."""

import time
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from grader.classes import digests
from grader.classes.decisions.window import Stage
from grader.classes.known import Bookmark, Known
from grader.classes.roster.entrant import Entrant
from grader.classes.roster.roster import Roster
from grader.classes.store.drafts import FILE as DRAFTS_FILE
from grader.classes.store.drafts import Drafts
from grader.classes.store.facts import EVERYONE, Student
from grader.classes.store.store import Store
from grader.classes.submissions.inbox import Inbox
from grader.courses.assignment import Assignment
from grader.courses.course import Course
from grader.courses.spec import read_spec
from grader.errors import Failure, GraderError
from grader.records import encode
from grader.workers.pool import Workers
from grader.workers.tickets import Setup, Ticket


class Classroom(AbstractContextManager["Classroom"]):
    """One connection to a class, for one thread at a time. Any number can be open at once, and share their workers."""

    def __init__(
        self,
        folder: Path,
        course: Path | None = None,
        workers: Workers | None = None,
        *,
        create: bool = False,
        scratch: bool = False,
    ) -> None:
        """A `scratch` class saves nothing and writes no file."""
        self.folder, self.named_course, self.is_scratch = folder, course, scratch
        self.store = Store(folder, create=create, scratch=scratch)
        self._closing = ExitStack()
        self._closing.callback(self.store.close)
        self.workers = workers or self._closing.enter_context(Workers())
        self.remarks: list[str] = []  # for the instructor, about the assignment's file
        self._known = Known(self.store)
        self._read_at, self._read_from = self.store.changes.last_about(EVERYONE), ""  # when and from what `setup` was

    def __exit__(self, *exception: object) -> None:
        self._closing.close()

    # The assignment

    @cached_property
    def setup(self) -> Setup:
        store = self.store
        if not store.setting("assignment"):
            raise GraderError(f"{self.folder} has no assignment yet. Run `grader issue` again.")
        if self._has_lost_its_course() and not self.named_course:
            raise GraderError(f"This class's course is no longer at {store.setting('course')}. Name it with --course.")
        course = self.named_course or (Path(store.setting("course")) if store.setting("course") else None)
        parts = store.record("parts", tuple[str, ...]) or ()
        return Setup(course, store.setting("assignment"), store.setting("spec"), parts)

    def _has_lost_its_course(self) -> bool:
        stored = self.store.setting("course")
        return bool(stored) and not (Path(stored) / "exercises").exists()

    def remember_course(self) -> None:
        """Keep the path that was named, if the course has moved. An assignment's file inside it has moved too."""
        if not (self.named_course and self._has_lost_its_course()):
            return
        old, new = Path(self.store.setting("course")), self.named_course.resolve()
        with self.store.transaction():
            self.store.set("course", str(new))
            if (file := Path(self.store.setting("assignment_file"))).is_relative_to(old):
                self.store.set("assignment_file", str(new / file.relative_to(old)))

    @property
    def assignment(self) -> Assignment:
        return self.setup.assignment

    def assignment_of(self, entrant: Entrant) -> Assignment:
        """With just the exercises that were picked for them."""
        return self.assignment.for_variant(entrant.variant)

    def forget_setup(self) -> None:
        """Read the assignment and the course afresh on next use: another grader may have changed them."""
        vars(self).pop("setup", None)

    def refresh(self, *, files_too: bool = False) -> None:
        """For a connection that stays open: notice another's regrade and, if asked, an edit to the course's files."""
        if (number := self.store.changes.last_about(EVERYONE)) != self._read_at:
            self.forget_setup()
        self._read_at = number
        if files_too and (files := digests.of_course(self.setup)) != self._read_from:
            self.forget_setup()
            self._read_from = files

    def edited_setup(self) -> Setup:
        """The assignment as its file has it now. If the file is gone, the stored copy stands."""
        course, name = Course(self.setup.course), self.setup.name
        if file := self.store.setting("assignment_file"):
            if not Path(file).is_file():
                remedy = f"If it has moved: grader issue FILE --roster ROSTER --out {self.folder}"
                self.remarks = [f"{file} is gone, so the class's own copy of the assignment stands. {remedy}"]
                return self.setup
            name = file
        elif name not in course:
            return self.setup
        if (read_spec(Path(file)) if file else course.spec(name)) == self.assignment.spec:
            return self.setup  # without reading its exercises again
        spec = course.named_by_instructor(name, issued=self.assignment.spec).spec
        return self.setup if spec == self.assignment.spec else replace(self.setup, spec=encode(spec))

    def adopt_assignment(self) -> None:
        """Take up changes to the assignment's file, such as points."""
        edited = self.edited_setup()
        if edited.assignment.terms.is_mastery and self.roster.groups:
            raise GraderError("sittings: this class has groups, and each student starts their own. Remove that key.")
        if edited.assignment.spec != self.assignment.spec:
            with self.store.transaction():
                self.store.log(None, f"the assignment changed from {self.setup.spec} to {edited.spec}")
                self.store.set("spec", edited.spec)
                self.store.changes.note(EVERYONE)
        self.setup = edited

    def title_of(self, entrant: Entrant) -> str:
        return f"{self.assignment.title} ({entrant.occasion})" if entrant.is_later else self.assignment.title

    @property
    def feedback(self) -> str:
        """How much this class's reports show, once the gate lets it all out."""
        return self.store.setting("feedback") or self.assignment.spec.feedback or "solutions"

    # The people and their files

    @property
    def inbox(self) -> Inbox:
        return self._known.inbox(self.assignment)

    @property
    def roster(self) -> Roster:
        return self.inbox.roster

    def stage_of(self, entrant: Entrant) -> Stage:
        """At this moment."""
        return self.inbox.of(entrant).window.stage(time.time())

    @cached_property
    def drafts(self) -> Drafts:
        self._closing.callback((opened := Drafts(self.folder)).close)
        return opened

    @property
    def has_drafts(self) -> bool:
        return (self.folder / DRAFTS_FILE).exists()

    def bookmark(self) -> Bookmark:
        return self._known.bookmark()

    def changed_since(self, bookmark: Bookmark) -> list[Entrant] | None:
        """The entrants that later facts bear on. None stands for everyone."""
        return self._known.changed_since(bookmark, self.inbox)

    def ticket(self, entrant: Entrant, failure: Failure | None = None) -> Ticket:
        """With a `failure`, its solver is known to hang or die, and is not run again just to show the marks."""
        return Ticket(self.setup, entrant.variant, self.store.data(entrant.variant), failure=failure)

    def report_path(self, student: Student) -> Path:
        return self.folder / "reports" / f"{student.folder}.html"
