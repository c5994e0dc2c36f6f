"""issue, send, export and term."""

from collections.abc import Sequence
from enum import StrEnum
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.app import ClassArgument, CourseOption, FeedbackOption, app, progress, say, warn

PANEL = "A class"
ColumnOption = Annotated[str | None, typer.Option(help="For grades: the gradebook's column, like 'Homework 1 (5520)'.")]
OutOfOption = Annotated[
    float | None, typer.Option(min=0.01, max=1e6, metavar="POINTS", help="For grades: that column's maximum.")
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
        bool,
        typer.Option("--accept-changes", help="Believe the roster where it gives a student another identity or group."),
    ] = False,
    groups: Annotated[
        str,
        typer.Option(metavar="COLUMN", help="The roster's column of groups. Each group shares a variant and a file."),
    ] = "",
    reason: Annotated[str, typer.Option(help="For changes of group: kept in the history.")] = "",
    course: CourseOption = None,
) -> None:
    """Give each student on a roster a sheet of their own."""
    from grader.classes.issuing.enrolling import Choices
    from grader.cli import class_commands

    class_commands.issue(assignment, roster, out, course, Choices(seed, pdf, rewrite, accept_changes, groups, reason))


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
    """Mail each student their sheet or their report.

    A rerun sends only what is new, changed or failed.
    """
    from grader.cli import sending

    choices = sending.Choices(server, sender, user, rate, out, to_me, yes, force)
    raise typer.Exit(sending.send(folder, course, what.value, choices))


def _remark_on(notes: Sequence[str], warnings: Sequence[str]) -> None:
    for line in notes:
        say(line)
    for line in warnings:
        warn(line)


def _exact(maximum: float | None) -> Fraction | None:
    return Fraction(str(maximum)) if maximum else None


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
    column: ColumnOption = None,
    out_of: OutOfOption = None,
    feedback: FeedbackOption = None,
    course: CourseOption = None,
) -> None:
    """Write grades, sheets or a quiz for another system."""
    from grader.files import write
    from grader.integrations.base import Options
    from grader.integrations.export import EXPORTS
    from grader.workers.pool import Workers

    with progress() as show, Workers(show) as workers:
        level, maximum = feedback.value if feedback else None, _exact(out_of)
        options = Options(course, workers, variants, seed, column, level, maximum)
        made = EXPORTS[to.value](source, options)
    folder = out or (Path() if to in (Target.MOODLE_XML, Target.QTI) else Path(source) / "exports")
    for at, (name, content) in enumerate(made.files.items()):
        names_file = out and out.suffix in (".csv", ".pdf", ".xml", ".zip") and not out.is_dir()
        path = (folder if at == 0 else folder.parent / name) if names_file else folder / name
        write(path, content)
        say(f"Wrote {path}")
    _remark_on(made.notes, made.warnings)


class System(StrEnum):
    CANVAS = "canvas"
    MOODLE = "moodle"


@app.command(rich_help_panel=PANEL)
def term(
    file: Annotated[Path, typer.Argument(metavar="TERM.toml", help='It needs one key: classes = ["hw1", "hw2"]')],
    out: Annotated[Path, typer.Option(metavar="DIR", help="For grades.csv, the LMS's file and a page.")],
    to: Annotated[System | None, typer.Option(help="The LMS. Default: the one that work came from.")] = None,
    column: ColumnOption = None,
    out_of: OutOfOption = None,
    as_of: Annotated[str, typer.Option(metavar="TIME", help="Judge what is due by this time, and not now.")] = "",
    accept_changes: Annotated[
        bool, typer.Option("--accept-changes", help="Believe a roster that changes identities, or withdraws many.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and save nothing.")] = False,
    course: CourseOption = None,
) -> None:
    """Total several classes, and keep them to one roster.

    A roster or accommodations in the file are carried into each class. Without them, no class is changed.
    """
    from collections import Counter
    from datetime import datetime

    from grader.classes.times import typed_time
    from grader.files import write
    from grader.integrations.base import Options
    from grader.term.run import Choices, run_term
    from grader.workers.pool import Workers

    time = typed_time(as_of) if as_of else ""
    now = datetime.fromisoformat(time) if time else datetime.now().astimezone()
    with progress() as show, Workers(show) as workers:
        options = Options(course, workers, column=column, out_of=_exact(out_of))
        book, changes, made = run_term(
            file, Choices(out, to.value if to else "", now, accept_changes, dry_run), options
        )
    totals = Counter(each.status for each in book.courses) + Counter(withdrawn=len(book.withdrawn))
    say("\n".join([*changes, *book.remarks, f"Totals: {', '.join(f'{n} {state}' for state, n in totals.items())}."]))
    if dry_run:
        say("This was a dry run: nothing was saved.")
        return
    for name, content in made.files.items():
        write(out / name, content)
        say(f"Wrote {out / name}")
    _remark_on(made.notes, made.warnings)
