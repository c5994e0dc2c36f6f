"""issue, send, override, extend, received, history, collections and export."""

from enum import StrEnum
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.app import ClassArgument, CourseOption, FeedbackOption, app, progress, say, warn

PANEL = "A class"
StudentArgument = Annotated[str, typer.Argument(metavar="STUDENT", help="An id or an email address.")]
TimeArgument = Annotated[
    str,
    typer.Argument(metavar="TIME", help="Like '2027-01-15 17:00'. A date alone means its end; 'none' takes it back."),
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
    rewrite: Annotated[
        bool, typer.Option("--rewrite", help="Write again the sheets whose wording is out of date.")
    ] = False,
    accept_changes: Annotated[
        bool, typer.Option("--accept-changes", help="Believe the roster where it gives a student another identity.")
    ] = False,
    course: CourseOption = None,
) -> None:
    """Give each student on a roster a variant, a sheet and a blank answer file."""
    from grader.classes.intake.issue import Choices
    from grader.cli import class_commands

    class_commands.issue(assignment, roster, out, course, Choices(seed, pdf, rewrite, accept_changes))


class Mail(StrEnum):
    SHEETS = "sheets"
    REPORTS = "reports"


@app.command(rich_help_panel=PANEL)
def send(
    folder: ClassArgument,
    what: Annotated[Mail, typer.Argument(metavar="sheets|reports", help="What to send.")],
    sender: Annotated[str, typer.Option("--from", envvar="GRADER_SMTP_FROM", metavar="ADDRESS", help="Yours.")] = "",
    server: Annotated[
        str, typer.Option(envvar="GRADER_SMTP_SERVER", metavar="HOST:PORT", help="With STARTTLS; on port 465, TLS.")
    ] = "",
    user: Annotated[
        str, typer.Option(envvar="GRADER_SMTP_USER", help="Its password is GRADER_SMTP_PASSWORD, or is asked for.")
    ] = "",
    rate: Annotated[int, typer.Option(min=1, metavar="N", help="Mails a minute, at most.")] = 30,
    to_me: Annotated[bool, typer.Option("--to-me", help="Send one sample, to you alone.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write .eml files, and send nothing.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Send solutions though a due date is still open.")] = False,
    course: CourseOption = None,
) -> None:
    """Mail each student their own files. A rerun sends only what is new, changed or failed."""
    from grader.cli import sending

    choices = sending.Choices(server, sender, user, rate, out, to_me, yes, force)
    raise typer.Exit(sending.send(folder, course, what.value, choices))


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
    from grader.cli import class_commands

    class_commands.override(folder, course, student, part, points, reason)


@app.command(rich_help_panel=PANEL)
def extend(
    folder: ClassArgument,
    student: StudentArgument,
    until: TimeArgument,
    reason: Annotated[str, typer.Option(help="Kept in the history.")] = "",
    course: CourseOption = None,
) -> None:
    """Give one student a due date of their own."""
    from grader.cli import class_commands

    class_commands.extend(folder, course, student, until, reason)


@app.command(rich_help_panel=PANEL)
def received(
    folder: ClassArgument,
    student: StudentArgument,
    time: TimeArgument,
    file: Annotated[str | None, typer.Option(metavar="NAME", help="Which file, where several could be meant.")] = None,
    course: CourseOption = None,
) -> None:
    """Say when a student handed in, where the download does not."""
    from grader.cli import class_commands

    class_commands.received(folder, course, student, time, file)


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
    from grader.cli import class_commands

    class_commands.history(folder, course, student, out)


@app.command(rich_help_panel=PANEL)
def collections(
    folder: ClassArgument,
    number: Annotated[int | None, typer.Argument(metavar="N", help="A collection, to list its files.")] = None,
    take_back: Annotated[bool, typer.Option("--take-back", help="Stop counting it. Nothing is deleted.")] = False,
    file: Annotated[str | None, typer.Option(metavar="NAME", help="With --take-back: just this file of it.")] = None,
    course: CourseOption = None,
) -> None:
    """List what each `grade` took in, or take it back."""
    from grader.cli import class_commands

    class_commands.collections(folder, course, number, take_back, file)


class Target(StrEnum):
    CANVAS = "canvas"
    MOODLE = "moodle"
    MOODLE_SHEETS = "moodle-sheets"
    PRINT = "print"
    GRADESCOPE = "gradescope"
    MOODLE_XML = "moodle-xml"
    QTI = "qti"


@app.command(rich_help_panel=PANEL)
def export(
    source: Annotated[
        str, typer.Argument(metavar="CLASS|ASSIGNMENT", help="A class; for moodle-xml and qti, an assignment.")
    ],
    to: Annotated[
        Target,
        typer.Option(
            metavar="FORMAT",
            help="canvas, moodle: grades and feedback. moodle-sheets, print: the sheets. "
            "gradescope: an autograder. moodle-xml, qti: a quiz.",
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A folder, or the main file. Default: CLASS/exports, or here.")
    ] = None,
    variants: Annotated[
        int, typer.Option(min=1, max=1000, metavar="N", help="For a quiz: variants of each exercise.")
    ] = 20,
    seed: Annotated[
        str | None, typer.Option(help="For a quiz: draws other variants than the public numbered ones.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="For grades: the gradebook's column, like 'Homework 1 (5520)'.")
    ] = None,
    out_of: Annotated[
        float | None, typer.Option(min=0.01, max=1e6, metavar="POINTS", help="For grades: that column's maximum.")
    ] = None,
    feedback: FeedbackOption = None,
    course: CourseOption = None,
) -> None:
    """Write grades, sheets, an autograder or a quiz in another system's format."""
    from grader.batch.workers import Workers
    from grader.files import write
    from grader.formats.base import Options
    from grader.formats.export import EXPORTS

    with progress() as show, Workers(show) as workers:
        level, maximum = feedback.value if feedback else None, Fraction(str(out_of)) if out_of else None
        options = Options(course, workers, variants, seed, column, level, maximum)
        made = EXPORTS[to.value](source, options)
    folder = out or (Path() if to in (Target.MOODLE_XML, Target.QTI) else Path(source) / "exports")
    for at, (name, content) in enumerate(made.files.items()):
        names_file = out and out.suffix in (".csv", ".pdf", ".xml", ".zip") and not out.is_dir()
        path = (folder if at == 0 else folder.parent / name) if names_file else folder / name
        write(path, content)
        say(f"Wrote {path}")
    for line in made.notes:
        say(line)
    for line in made.warnings:
        warn(line)
