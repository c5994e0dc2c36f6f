"""The whole course of a class, on made-up students."""

import shutil
from functools import partial
from pathlib import Path
from random import Random

from grader.authoring.made_up_answers import answer_file, simulate
from grader.classes import service
from grader.classes.classroom import Classroom
from grader.classes.results.publish import CLASS_REPORT, publish
from grader.courses.course import Course
from grader.courses.spec import AssignmentSpec
from grader.courses.variant import Variant
from grader.errors import GraderError
from grader.files import write
from grader.rendering.environment import page
from grader.workers.pool import Workers
from grader.workers.tickets import on_variant

SIZE = 12
_MARKER = "ABOUT.txt"
_ABOUT = "`grader demo` made this folder, and replaces it when run again. The students and their answers are made up.\n"


def is_the_demos(class_folder: Path) -> bool:
    marker = class_folder.absolute().parent / _MARKER
    return class_folder.absolute().name == "class" and marker.is_file() and marker.read_bytes() == _ABOUT.encode()


def run_demo(folder: Path, course: Path | None, workers: Workers) -> str:
    """Returns what to tell the user."""
    if is_the_demos(folder / "class"):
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
    choices, actor = service.IssueChoices(seed="demo"), service.local_user()
    room, roster = service.open_to_issue(name, folder / "roster.csv", folder / "class", course, workers, choices)
    with room:
        service.issue(room, actor, name, roster, choices)
        _hand_in(room, folder / "submissions")
        service.grade(room, actor, [folder / "submissions"])
        publish(room)
    return page(course, "demo.txt", folder=folder, assignment=name, size=SIZE, class_report=CLASS_REPORT)


def _hand_in(room: Classroom, folder: Path) -> None:
    """Most are honest, one copies, one hands in a PDF and one nothing."""
    *honest, copier, scanner, _ = room.roster.entrants.values()
    sheets = {s.id: on_variant(room.workers, room.ticket(s), partial(_answers, at)) for at, s in enumerate(honest)}
    sheets[copier.id] = sheets[honest[-1].id]
    sheets[honest[1].id][next(iter(room.assignment.points))] = "a half, or a bit less"
    for student in (*honest, copier):
        write(folder / f"{student.id}.txt", answer_file(room.ticket(student).variant(), student.id, sheets[student.id]))
    write(folder / f"{scanner.id}.pdf", b"%PDF-1.4\n%%EOF\n")


def _answers(place: int, variant: Variant) -> dict[str, str]:
    return simulate(variant, Random(place), 0.3 - place / 35)
