"""issue, grading a class, override, extend, received, history and export."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.app import ClassArgument, CourseOption, FeedbackOption, app, count, progress, say, warn
from grader.errors import GraderError

if TYPE_CHECKING:
    from grader.batch.loose import Graded
    from grader.classes.classroom import Classroom
    from grader.classes.grading import Change
    from grader.classes.summary import Tally

PANEL = "A class"
StudentArgument = Annotated[str, typer.Argument(metavar="STUDENT", help="An id or an email address.")]
TimeArgument = Annotated[
    str, typer.Argument(metavar="TIME", help="Like '2027-01-15 17:00'. A date alone means its end.")
]


@app.command(rich_help_panel=PANEL)
def issue(
    assignment: Annotated[
        str, typer.Argument(help="An assignment, an exercise, or the path of an assignment's TOML file.")
    ],
    roster: Annotated[Path, typer.Option(metavar="FILE", help="CSV or xlsx: student,name,email, or an LMS's export.")],
    out: Annotated[Path, typer.Option(metavar="CLASS", help="The class folder. Issuing again adds new students.")],
    seed: Annotated[str | None, typer.Option(help="Reproduces a class. Whoever guesses it has every key.")] = None,
    pdf: Annotated[bool, typer.Option("--pdf", help="Also write printable sheets, and keys in CLASS/keys.")] = False,
    course: CourseOption = None,
) -> None:
    """Give each student on a roster a variant, a sheet and a blank answer file."""
    from grader.batch.workers import Workers
    from grader.classes.issue import issue as issue_class

    with progress() as show, Workers(show) as workers:
        issued = issue_class(assignment, roster, out, course, workers, seed=seed, pdfs=pdf)
    say(f"Issued to {count(issued.new, 'new student')}; the class has {issued.total}.")
    say(f"Give each student their own folder in {out / 'sheets'}. Keep the rest of {out} private.")


def grade_class(
    folder: Path,
    paths: list[Path],
    course: Path | None,
    *,
    feedback: str | None,
    student: str | None,
    dry_run: bool,
    records: bool,
    quiet: bool,
) -> "list[Graded]":
    from grader.batch.loose import Graded
    from grader.batch.workers import Workers
    from grader.classes import publish
    from grader.classes.classroom import Classroom
    from grader.classes.collect import Collector
    from grader.classes.grading import Grading
    from grader.classes.summary import Tally

    if student and not (len(paths) == 1 and paths[0].is_file()):
        raise GraderError("--student goes with exactly one file.")
    with Classroom(folder, course) as room:
        room.store.check_integrity()
        if dry_run:
            room.store.detach()
        with progress() as show, Workers(show) as workers:
            room.adopt_assignment()
            room.set_feedback(feedback)
            collector, grading = Collector(room, room.find(student) if student else None), Grading(room, workers)
            collector.collect(paths)
            grading.mark(everything=not paths)
            changes = grading.settle()
            tally = Tally(room).of_everyone() if dry_run else publish.publish(room, workers)
            results = list(publish.graded(room, workers)) if records else []
        _tell(room, collector.new if paths else None, changes, tally, dry_run, quiet)
    return [Graded(collector.problems + grading.problems), *results]


def _tell(
    room: "Classroom", new: int | None, changes: "list[Change]", tally: "Tally", dry_run: bool, quiet: bool
) -> None:
    from grader.classes.publish import CLASS_REPORT
    from grader.rendering.environment import page

    context = {"folder": room.folder, "class_report": CLASS_REPORT, "count": count}
    say(
        page(room.setup.course, "graded.txt", new=new, changes=changes, tally=tally, dry_run=dry_run, **context),
        err=quiet,
    )


def _follow(room: "Classroom", student: str) -> None:
    """Bring the reports and the gradebook up to date, and say where the student stands."""
    from grader.batch.workers import Workers
    from grader.classes.ledger import Ledger
    from grader.classes.publish import refresh
    from grader.marking.result import points

    with Workers() as workers:
        refresh(room, workers)
    standing = Ledger(room).standing(room.find(student))
    score = "no score" if standing.score is None else f"{points(standing.score)} of {points(standing.max_score)}"
    say(f"{standing.student.id} now has {score} ({standing.state}).")


@app.command(rich_help_panel=PANEL)
def override(
    folder: ClassArgument,
    student: StudentArgument,
    part: Annotated[str, typer.Argument(help="Like spans.f1.")],
    points: Annotated[str, typer.Argument(help="The points to give, or 'none' to take an override back.")],
    reason: Annotated[str, typer.Option(help="Shown to the student, and kept in the history.")],
    course: CourseOption = None,
) -> None:
    """Set one student's points on one part. Regrading keeps them."""
    from grader.classes import corrections
    from grader.classes.classroom import Classroom
    from grader.classes.store import user

    with Classroom(folder, course) as room:
        corrections.override(room, room.find(student), part, None if points == "none" else points, reason, user())
        _follow(room, student)


@app.command(rich_help_panel=PANEL)
def extend(
    folder: ClassArgument,
    student: StudentArgument,
    until: TimeArgument,
    reason: Annotated[str, typer.Option(help="Kept in the history.")] = "",
    course: CourseOption = None,
) -> None:
    """Give one student a due date of their own."""
    from grader.classes import corrections
    from grader.classes.classroom import Classroom

    with Classroom(folder, course) as room:
        corrections.extend(room, room.find(student), until, reason)
        _follow(room, student)


@app.command(rich_help_panel=PANEL)
def received(folder: ClassArgument, student: StudentArgument, time: TimeArgument, course: CourseOption = None) -> None:
    """Say when a student handed in, where the download does not."""
    from grader.classes import corrections
    from grader.classes.classroom import Classroom

    with Classroom(folder, course) as room:
        corrections.received(room, room.find(student), time)
        _follow(room, student)


@app.command(rich_help_panel=PANEL)
def history(
    folder: ClassArgument,
    student: StudentArgument,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write out every file that they handed in.")
    ] = None,
    course: CourseOption = None,
) -> None:
    """Show everything that has happened to one student's marks."""
    from grader.classes.classroom import Classroom
    from grader.files import safe_name, write

    with Classroom(folder, course) as room:
        who = room.find(student).id
        for at, by, event in room.store.run("SELECT at, who, event FROM history WHERE student = ? ORDER BY id", who):
            say(f"{at}  {by}  {event}")
        files = "SELECT file, data FROM submissions JOIN contents USING (digest) WHERE student = ? ORDER BY id"
        for number, (file, data) in enumerate(room.store.run(files, who) if out else [], 1):
            write(Path(out or "") / f"{number}-{safe_name(Path(file).name[-60:], set())}", data)


class Target(StrEnum):
    CANVAS = "canvas"
    MOODLE = "moodle"
    GRADESCOPE = "gradescope"
    MOODLE_XML = "moodle-xml"
    QTI = "qti"


@app.command(rich_help_panel=PANEL)
def export(
    source: Annotated[
        str, typer.Argument(metavar="CLASS|ASSIGNMENT", help="A class; for moodle-xml and qti, an assignment.")
    ],
    to: Annotated[
        Target, typer.Option(help="canvas, moodle: grades and feedback. gradescope: an autograder. Else: a quiz.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A folder, or the main file. Default: CLASS/exports, or here.")
    ] = None,
    variants: Annotated[
        int, typer.Option(min=1, max=1000, metavar="N", help="For a quiz: variants of each exercise.")
    ] = 20,
    seed: Annotated[
        str | None, typer.Option(help="For a quiz: reproduces its variants, which are otherwise secret.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="For grades: the gradebook's column, like 'Homework 1 (5520)'.")
    ] = None,
    feedback: FeedbackOption = None,
    course: CourseOption = None,
) -> None:
    """Write grades, an autograder or a quiz in another system's format."""
    from grader.batch.workers import Workers
    from grader.files import write
    from grader.formats.base import Options
    from grader.formats.export import EXPORTS

    with progress() as show, Workers(show) as workers:
        options = Options(course, workers, variants, seed, column, feedback.value if feedback else None)
        made = EXPORTS[to.value](source, options)
    folder = out or (Path() if to in (Target.MOODLE_XML, Target.QTI) else Path(source) / "exports")
    for at, (name, content) in enumerate(made.files.items()):
        names_file = out and out.suffix in (".csv", ".xml", ".zip") and not out.is_dir()
        path = (folder if at == 0 else folder.parent / name) if names_file else folder / name
        write(path, content)
        say(f"Wrote {path}")
    for line in made.notes:
        say(line)
    for line in made.warnings:
        warn(line)
