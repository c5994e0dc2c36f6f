"""Going over the whole class once, for the gradebook and the class report."""

from pathlib import Path
from typing import NamedTuple

from grader.classes.classroom import Classroom
from grader.classes.results.class_report import class_report
from grader.classes.results.notes import with_its_command
from grader.classes.results.outcome import Outcome
from grader.classes.results.standings import Standings
from grader.classes.results.summary import Tally
from grader.classes.tables import to_csv
from grader.courses.assignment import Assignment
from grader.errors import GraderError
from grader.files import write
from grader.marking.result import UNDECIDED, points

CLASS_REPORT = "class-report.html"


class Survey(NamedTuple):
    tally: Tally
    gradebook: str


def survey(room: Classroom) -> Survey:
    tally, rows = Tally(room), [_headings(room.assignment)]
    for outcome in Standings(room):
        tally.add(outcome)
        rows.append(_row(outcome, room))
    return Survey(tally, to_csv(rows, for_excel=True))


def _headings(assignment: Assignment) -> list[str]:
    totals = ["student", "name", "score", "max_score", "status", "pending", "late_penalty", "attempts"]
    return [*totals, *assignment.points, "notes"]


def _row(standing: Outcome, room: Classroom) -> list[str]:
    parts = () if standing.score is None else standing.parts
    marks = {part.id: part.status if part.status in UNDECIDED else points(part.score) for part in parts}
    unread = [f"{part.id} is unreadable." for part in standing.unread] if parts else []
    doubts = (with_its_command(doubt, room) for doubt in standing.doubts)
    return [
        standing.student.id,
        standing.student.name,
        "" if standing.score is None else points(standing.score),
        points(standing.max_score),
        standing.state,
        points(standing.undecided) if parts else "",
        f"{points(standing.penalty * 100)}%" if standing.penalty and parts else "",
        str(standing.attempts),
        *(marks.get(part, "") for part in room.assignment.points),
        " ".join([*doubts, *standing.flags, *map(str, standing.lapses), *unread, *standing.remarks]),
    ]


def publish(room: Classroom, found: Survey | None = None) -> None:
    found = found or survey(room)
    _write_if_changed(room.folder / CLASS_REPORT, class_report(found.tally))
    _write_if_changed(room.folder / "grades.csv", found.gradebook)


def _write_if_changed(path: Path, text: str) -> None:
    try:
        if not (path.is_file() and path.read_bytes() == text.encode()):
            write(path, text)
    except OSError as error:
        remedy = f"If a spreadsheet has it open, close that, and run: grader grade --class {path.parent}"
        raise GraderError(f"The marks are saved, but {path} cannot be written: {error.strerror}. {remedy}") from None
