"""The whole course of a class, on made-up students."""

import shutil
from pathlib import Path
from random import Random

from grader.authoring.simulation import answer_file, simulate
from grader.batch.workers import Workers
from grader.classes.classroom import Classroom
from grader.classes.collect import Collector
from grader.classes.grading import Grading
from grader.classes.issue import issue
from grader.classes.publish import CLASS_REPORT, publish
from grader.courses.course import Course
from grader.courses.spec import AssignmentSpec
from grader.errors import GraderError
from grader.files import write
from grader.rendering.environment import page

SIZE = 12
_MARKER = "ABOUT.txt"
_ABOUT = "`grader demo` made this folder, and replaces it when run again. The students and their answers are made up.\n"


def run_demo(folder: Path, course: Path | None, workers: Workers) -> str:
    """Returns what to tell the user."""
    if (folder / _MARKER).is_file() and (folder / _MARKER).read_bytes() == _ABOUT.encode():
        for made in ("class", "submissions"):
            shutil.rmtree(folder / made, ignore_errors=True)
    elif any((folder / made).exists() for made in ("class", "submissions", "roster.csv", _MARKER)):
        raise GraderError(f"{folder} has files that the demo would replace. Choose another folder with --out.")
    source = Course(course)
    assignments = [name for name in source.names() if isinstance(source.spec(name), AssignmentSpec)]
    name = next(iter(assignments or source.names()), "tutorial") if course else "tutorial"
    write(folder / _MARKER, _ABOUT)
    rows = (f"s{n:02},Made-up Student {n},s{n:02}@example.org\n" for n in range(1, SIZE + 1))
    write(folder / "roster.csv", "student,name,email\n" + "".join(rows))
    issue(name, folder / "roster.csv", folder / "class", course, workers, seed="demo")
    with Classroom(folder / "class", course) as room:
        _hand_in(room, folder / "submissions")
        Collector(room).collect([folder / "submissions"])
        grading = Grading(room, workers)
        grading.mark()
        grading.settle()
        publish(room, workers)
    return page(course, "demo.txt", folder=folder, assignment=name, size=SIZE, class_report=CLASS_REPORT)


def _hand_in(room: Classroom, folder: Path) -> None:
    """Most are honest, one copies, one hands in a PDF and one nothing."""
    rng = Random(4)
    *honest, copier, scanner, _ = room.students()
    sheets = {
        student.id: simulate(room.ticket(student).variant(), rng, 0.3 - at / 35) for at, student in enumerate(honest)
    }
    sheets[copier.id] = sheets[honest[-1].id]
    sheets[honest[1].id][next(iter(room.assignment.points))] = "about a half"
    for student, answers in sheets.items():
        write(folder / f"{student}.txt", answer_file(room.ticket(room.find(student)).variant(), student, answers))
    write(folder / f"{scanner.id}.pdf", b"%PDF-1.4\n%%EOF\n")
