"""Letting reports out: how much they show, releasing their solutions, and mailing them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from email.headerregistry import Address
from email.message import EmailMessage
from pathlib import Path

from filelock import FileLock, Timeout

from grader.classes.classroom import Classroom
from grader.classes.issuing.issued_sheets import outdated_sheets
from grader.classes.results import letters
from grader.classes.results.following import Change, follow_up
from grader.classes.results.gate import FORCED, HELD, RELEASED, Gate, require_current
from grader.classes.results.letters import Letter, What
from grader.classes.results.publish import publish, survey
from grader.classes.service.acting import Actor, Done, Role, check_seen, needs, rule
from grader.classes.service.answering import take_in_drafts
from grader.classes.store.facts import EVERYONE, Ruling, Student
from grader.errors import GraderError, some_of


@needs(Role.INSTRUCTOR)
def set_feedback(room: Classroom, actor: Actor, level: str) -> None:
    if level != room.store.setting("feedback"):
        with room.store.transaction():
            room.store.set("feedback", level)
            room.store.log(EVERYONE, f"reports were set to show {level}")
            room.store.changes.note(EVERYONE)


@needs(Role.INSTRUCTOR)
def release(room: Classroom, actor: Actor, names: Sequence[str] = (), *, force: bool = False) -> Done:
    """Some students' reports, or everyone's. Everyone's wait for the last due date, unless with `force`."""
    students = room.roster.find(*names)
    with room.store.transaction():
        gate = Gate(room)
        if not students and gate.waits_for_a_date and not force:
            raise GraderError(
                f"{gate.why_waiting()} Reports are released after that by themselves. To release them now, force it."
            )
        for id in [student.id for student in students] or [EVERYONE]:
            check_seen(actor, room.store.ruling(id, "released", ""))
            room.store.add_ruling(Ruling(id, "released", "", FORCED if gate.still_working else RELEASED))
            room.store.log(id, "the reports were released")
    taken = take_in_drafts(room, actor)
    drafts = f" Drafts that were never handed in now count for {some_of(taken)}." if taken else ""
    return Done(f"Released{_for(students)}: on the site, and in all that you send or export.{drafts}", students)


@needs(Role.INSTRUCTOR)
def hold(room: Classroom, actor: Actor, names: Sequence[str] = (), *, take_back: bool = False) -> Done:
    """Let no report out. `take_back` undoes a hold or a release, so that the due dates decide again."""
    students = room.roster.find(*names)
    value, event = ("", "the release or hold was taken back") if take_back else (HELD, "the reports were held")
    with room.store.transaction():
        for id in [student.id for student in students] or [EVERYONE]:
            rule(room, actor, Ruling(id, "released", "", value), event)
    return Done(f"{event.capitalize()}{_for(students)}.", students)


def _for(students: Sequence[Student]) -> str:
    return f" for {some_of([student.id for student in students])}" if students else ""


@needs(Role.INSTRUCTOR)
def bring_up_to_date(room: Classroom, actor: Actor) -> list[Change]:
    """Before grades or reports leave the class."""
    require_current(room)
    take_in_drafts(room, actor)
    return follow_up(room, everyone=True).changes


class Outbox:
    """The letters that a class has for its students. Each is made when it is wanted."""

    def __init__(self, room: Classroom, what: What, gate: Gate) -> None:
        self._room, self._what, self._gate = room, what, gate
        self.label = room.setup.name  # for the names of files
        self.remarks: list[str] = []
        self.warnings: list[str] = []
        self.faults: dict[str, str] = {}  # by student: why they can get no mail
        self.addressed: list[Student] = []  # who has a letter and an address
        self.due: list[Student] = []  # those of them who have not had it as it is now

    def letters(self, students: Sequence[Student]) -> Iterator[Letter]:
        if self._what == "sheets":
            return letters.with_sheets(self._room, students)
        return letters.with_reports(self._room, students, self._gate)

    def message(self, letter: Letter, sender: Address) -> EmailMessage:
        return letters.message(self._room, self._what, letter, sender)

    def sort(self) -> None:
        staying, sent = self._room.roster.staying, self._room.store.deliveries(self._what)
        unreachable, held = letters.unreachable(staying), []
        for letter in self.letters(staying):
            student = letter.student
            if student.id in unreachable:
                self.faults[student.id] = unreachable[student.id]
                continue
            self.addressed.append(student)
            if sent.get(student.id) != letter.digest():
                self.due.append(student)
            if any(each.level != self._room.feedback for each in letter.reports):
                held.append(student.id)
        if held:
            self.warnings.append(f"The reports for {some_of(held)} have no solutions yet. {self._gate.why_waiting()}")

    def note_leaving(self, letter: Letter) -> None:
        """Before it is sent, or written as a file."""
        for each in letter.reports:
            self._gate.note_seen(each.standing, each.level)

    def note_sent(self, letter: Letter) -> None:
        store, student = self._room.store, letter.student
        with store.transaction():
            store.add_delivery(student.id, self._what, letter.digest())
            store.log(student.id, f"was sent {', '.join(letter.attachments)} at {student.email}")

    def note_refused(self, letter: Letter, why: str) -> None:
        student = letter.student
        self._room.store.log(student.id, f"{self._what} could not be sent to {student.email}. {why}")


@contextmanager
def sole_sender(path: Path) -> Iterator[None]:
    """For a class's folder or a term's file. Two at once would each mail everyone."""
    try:
        lock = FileLock(path / ".sending" if path.is_dir() else path.with_suffix(".sending")).acquire(blocking=False)
    except Timeout:
        raise GraderError("Another grader is sending this mail. Try again when that has finished.") from None
    with lock:
        yield


@needs(Role.INSTRUCTOR)
def outbox(room: Classroom, actor: Actor, what: What, *, force: bool = False) -> Outbox:
    """With `force`, reports have their solutions whatever is still due."""
    if what == "sheets":
        box = Outbox(room, what, Gate(room))
        box.warnings += outdated_sheets(room)
    else:
        if (gate := Gate(room, force=force)).waits_for_a_date and room.feedback == "solutions":
            raise GraderError(
                f"These reports have the solutions, and {gate.why_waiting()} Wait; or hold the solutions back, with "
                f"`grader grade --class {room.folder} --feedback hints`; or add --force."
            )
        bring_up_to_date(room, actor)
        publish(room, found := survey(room))
        box, states = Outbox(room, what, gate), found.tally.states
        if without := [*states["missing"], *states["unreadable"]]:
            box.remarks.append(f"There is no report for {some_of(without)}: nothing that can be graded was handed in.")
        if held := [student.id for student in room.roster.staying if gate.is_held(student)]:
            box.warnings.append(f"The reports for {some_of(held)} are held, and stay here.")
        if pending := states["pending"]:
            box.warnings.append(
                f"Marks are still pending for {some_of(pending)}. Send again later, and they get the rest."
            )
    box.sort()
    return box
