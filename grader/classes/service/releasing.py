"""Letting reports out: how much they show, releasing their solutions, and mailing them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from filelock import FileLock, Timeout

from grader.classes.classroom import Classroom
from grader.classes.issuing.issued_sheets import outdated_sheets
from grader.classes.results import letters
from grader.classes.results.following import follow_up
from grader.classes.results.gate import FORCED, Gate, require_current
from grader.classes.results.letters import Letter, What
from grader.classes.results.publish import publish, survey
from grader.classes.service.acting import Actor, Done, Role, check_seen, needs, rule
from grader.classes.store.facts import EVERYONE, Ruling, Student
from grader.errors import GraderError, some_of


@needs(Role.INSTRUCTOR)
def set_feedback(room: Classroom, actor: Actor, level: str) -> None:
    if level != room.store.setting("feedback"):
        room.store.set("feedback", level)


@needs(Role.INSTRUCTOR)
def release(room: Classroom, actor: Actor, *, force: bool = False, take_back: bool = False) -> Done:
    """For each sitting that has no due date; with `force`, for all."""
    if take_back:
        rule(room, actor, Ruling(EVERYONE, "released", "", ""), "the release of the solutions was taken back")
        return Done("The solutions are held again, from those who have not had them yet.")
    if room.feedback != "solutions":
        remedy = f"First run: grader grade --class {room.folder} --feedback solutions"
        raise GraderError(f"This class's reports show {room.feedback}, and no solutions. {remedy}")
    with room.store.transaction():
        gate = Gate(room)
        if gate.waits_for_a_date and not force:
            raise GraderError(f"{gate.why_held()} The solutions go out after that by themselves. Or add --force.")
        check_seen(actor, room.store.ruling(EVERYONE, "released", ""))
        room.store.add_ruling(Ruling(EVERYONE, "released", "", FORCED if gate.still_working else "released"))
        room.store.log(EVERYONE, "the solutions were released")
    return Done("The solutions are released: they are in the reports that you send or export from now on.")


class Outbox:
    """The letters that a class has for its students. Each is made when it is wanted."""

    def __init__(self, room: Classroom, what: What, gate: Gate) -> None:
        self._room, self._what, self._gate = room, what, gate
        self.remarks: list[str] = []
        self.warnings: list[str] = []
        self.faults: dict[str, str] = {}  # by student: why they can get no mail
        self.addressed: list[Student] = []  # who has a letter and an address
        self.due: list[Student] = []  # those of them who have not had it as it is now

    def letters(self, students: Sequence[Student]) -> Iterator[Letter]:
        if self._what == "sheets":
            return letters.with_sheets(self._room, students)
        return letters.with_reports(self._room, students, self._gate)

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
            if any(self._gate.level(entrant) != self._room.feedback for entrant in letter.reported):
                held.append(student.id)
        if held:
            self.warnings.append(f"The reports for {some_of(held)} have no solutions yet. {self._gate.why_held()}")

    def note_written(self, letter: Letter) -> None:
        """It has left the class, if only as a file."""
        for entrant in letter.reported:
            self._gate.note_seen(letter.student, entrant)

    def note_sent(self, letter: Letter) -> None:
        store, student = self._room.store, letter.student
        with store.transaction():
            store.add_delivery(student.id, self._what, letter.digest())
            store.log(student.id, f"was sent {', '.join(letter.attachments)} at {student.email}")
            self.note_written(letter)

    def note_refused(self, letter: Letter, why: str) -> None:
        student = letter.student
        self._room.store.log(student.id, f"{self._what} could not be sent to {student.email}. {why}")


@contextmanager
def sole_sender(room: Classroom) -> Iterator[None]:
    """Two at once would each mail everyone."""
    try:
        lock = FileLock(room.folder / ".sending").acquire(blocking=False)
    except Timeout:
        raise GraderError("Another grader is sending this class's mail. Try again when that has finished.") from None
    with lock:
        yield


@needs(Role.INSTRUCTOR)
def outbox(room: Classroom, actor: Actor, what: What, *, force: bool = False) -> Outbox:
    """With `force`, reports have their solutions whatever is still due."""
    if what == "sheets":
        box = Outbox(room, what, Gate(room))
        box.warnings += outdated_sheets(room)
    else:
        require_current(room)
        if (gate := Gate(room, force=force)).waits_for_a_date:
            raise GraderError(
                f"These reports have the solutions, and {gate.why_held()} Wait; or hold the solutions back, with "
                f"`grader grade --class {room.folder} --feedback hints`; or add --force."
            )
        follow_up(room, everyone=True)
        publish(room, found := survey(room))
        box, states = Outbox(room, what, gate), found.tally.states
        if without := [*states["missing"], *states["unreadable"]]:
            box.remarks.append(f"There is no report for {some_of(without)}: nothing that can be graded was handed in.")
        if pending := states["pending"]:
            box.warnings.append(
                f"Marks are still pending for {some_of(pending)}. Send again later, and they get the rest."
            )
    box.sort()
    return box
