"""Going over the whole class once: whose totals have moved, the gradebook, and the class report."""

from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from grader.classes import digests
from grader.classes.classroom import Classroom
from grader.classes.results.class_report import class_report
from grader.classes.results.grading import Grading, Scope
from grader.classes.results.standing import Standing
from grader.classes.results.standings import Standings
from grader.classes.results.summary import Tally
from grader.classes.store.facts import Announced, Student
from grader.classes.tables import to_csv
from grader.courses.assignment import Assignment
from grader.errors import GraderError
from grader.files import write
from grader.marking.result import UNDECIDED, points
from grader.workers.pool import Workers

CLASS_REPORT = "class-report.html"


class Change(NamedTuple):
    student: Student
    before: Fraction
    after: Fraction | None
    reasons: list[str]


class Survey(NamedTuple):
    changes: list[Change]  # to marks that had been given before
    tally: Tally
    gradebook: str


def is_outdated(room: Classroom) -> bool:
    """Whether the assignment or the course has been edited since marks were given."""
    return room.edited_setup != room.setup or not Standings(room).is_marked_by(digests.of_course(room.setup))


def require_current(room: Classroom) -> None:
    if is_outdated(room):
        remedy = f"First run: grader grade --class {room.folder}"
        raise GraderError(f"The assignment or the course has changed since this class was graded. {remedy}")


def survey(grading: Grading) -> Survey:
    """Records each total that has moved."""
    room, told = grading.room, grading.store.told()
    tally, rows, changes, moved = Tally(room), [_headings(room.assignment)], [], []
    for standing in Standings(room):
        tally.add(standing)
        rows.append(_row(standing, room.assignment))
        before = told[standing.student.id]
        if (before.score, before.penalty) != (standing.score, standing.penalty):
            moved.append((standing.student.id, before.score, standing.score, standing.penalty))
        if change := _change(standing, before, grading):
            changes.append(change)
    if moved:
        with room.store.transaction():
            for student, old, new, penalty in moved:
                room.store.set_total(student, new, penalty)
                room.store.log(student, f"the score went from {_shown(old)} to {_shown(new)}")
    return Survey(changes, tally, to_csv(rows, for_excel=True))


def _change(standing: Standing, before: Announced, grading: Grading) -> Change | None:
    attempt, by_hand = standing.attempt, {part.id for part in standing.parts if part.marker and not part.meant}
    found = grading.reasons.get((standing.entrant.id, attempt.digest), {}) if attempt else {}
    reasons = [f"{part}: {why}" for part, why in found.items() if part not in by_hand]
    if before.penalty != standing.penalty:
        old, new = (points(share * 100) for share in (before.penalty, standing.penalty))
        reasons.append(f"the late penalty went from {old}% to {new}%")
    if before.score is None or (before.score == standing.score and not reasons):
        return None
    counted = f"{attempt.file} counts" if attempt and standing.parts else "no file counts"
    if standing.student.resit or not reasons:
        reasons.insert(0, counted)
    return Change(standing.student, before.score, standing.score, reasons)


def _shown(score: Fraction | None) -> str:
    return "nothing" if score is None else points(score)


def _headings(assignment: Assignment) -> list[str]:
    totals = ["student", "name", "score", "max_score", "status", "pending", "late_penalty", "attempts"]
    return [*totals, *assignment.points, "notes"]


def _row(standing: Standing, assignment: Assignment) -> list[str]:
    parts = () if standing.score is None else standing.parts
    marks = {part.id: part.status if part.status in UNDECIDED else points(part.score) for part in parts}
    unread = [f"{part.id} is unreadable." for part in standing.unread] if parts else []
    return [
        standing.student.id,
        standing.student.name,
        "" if standing.score is None else points(standing.score),
        points(standing.max_score),
        standing.state,
        points(standing.undecided) if parts else "",
        f"{points(standing.penalty * 100)}%" if standing.penalty and parts else "",
        str(standing.attempts),
        *(marks.get(part, "") for part in assignment.points),
        " ".join([*standing.doubts, *standing.flags, *unread, *standing.remarks]),
    ]


def publish(room: Classroom, workers: Workers, found: Survey) -> None:
    _write_if_changed(room.folder / CLASS_REPORT, class_report(found.tally, workers))
    _write_if_changed(room.folder / "grades.csv", found.gradebook)


def _write_if_changed(path: Path, text: str) -> None:
    try:
        if not (path.is_file() and path.read_bytes() == text.encode()):
            write(path, text)
    except OSError as error:
        remedy = f"If a spreadsheet has it open, close that, and run: grader grade --class {path.parent}"
        raise GraderError(f"The marks are saved, but {path} cannot be written: {error.strerror}. {remedy}") from None


def follow_up(room: Classroom, workers: Workers) -> Survey:
    """Bring marks and reports into line with what people have decided. An edited course marks nothing here."""
    scope: Scope = "nothing" if is_outdated(room) else "unmarked"
    (grading := Grading(room, workers)).run(scope)
    return survey(grading)


def refresh(room: Classroom, workers: Workers) -> None:
    publish(room, workers, follow_up(room, workers))
