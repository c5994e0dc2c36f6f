"""A class: issue, send, release, export, marks, term and review."""

from collections.abc import Sequence
from enum import StrEnum
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.app import (
    ClassArgument,
    CourseOption,
    FeedbackOption,
    HostOption,
    NoOpenOption,
    PortOption,
    app,
    count,
    progress,
    say,
    warn,
)
from grader.errors import BadFile, GraderError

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
    out: Annotated[Path, typer.Option(metavar="CLASS", help="The class folder. Issuing again adds new students.")],
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="CSV or xlsx: student,name,email, or an LMS's export. Not needed with LTI."),
    ] = None,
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
    sections: Annotated[
        str, typer.Option(metavar="COLUMN", help="The roster's column of sections, if that is not called Section.")
    ] = "",
    reason: Annotated[str, typer.Option(help="For changes of group: kept in the history.")] = "",
    course: CourseOption = None,
) -> None:
    """Give each student on a roster a sheet of their own."""
    from grader.classes import service
    from grader.classes.results.following import follow_up
    from grader.classes.results.gate import is_outdated
    from grader.classes.results.publish import publish
    from grader.workers.pool import Workers

    choices = service.IssueChoices(seed, pdf, rewrite, accept_changes, groups, reason, sections)
    with progress() as show, Workers(show) as workers:
        room, listed = service.open_to_issue(assignment, roster, out, course, workers, choices)
        with room:
            issued = service.issue(room, service.local_user(), assignment, listed, choices)
            if room.inbox.owned and not is_outdated(room):
                follow_up(room)
                publish(room)
            needs_the_site, is_on_paper = room.assignment.needs_the_site, room.assignment.terms.on_paper
    for remark in issued.remarks:
        say(remark)
    if not issued.total:
        say(f"{out} has no students yet. Issue again with --roster FILE, or serve it and link it in your LMS.")
        return
    with_groups = f", with {count(issued.groups, 'group')}" if issued.groups else ""
    say(f"Issued to {count(issued.new, 'new student')}; the class has {issued.total}{with_groups}.")
    if is_on_paper:
        say(f"To print the sheets: grader export {out} --to print. For the marks: grader marks {out} marks.csv --blank")
        return
    say(f"For students to answer on the site: grader serve {out}, or add it to your term's file.")
    if not needs_the_site:
        say(f"Or give each their own folder in {out / 'sheets'}, and keep the rest of {out} private.")
        say(f"To hand those out: grader send {out} sheets; or grader export {out} --to moodle-sheets, or --to print.")


class Mail(StrEnum):
    SHEETS = "sheets"
    REPORTS = "reports"
    LINKS = "links"


@app.command(rich_help_panel=PANEL)
def send(
    folder: Annotated[Path, typer.Argument(metavar="CLASS", help="A class; for links, what the site serves.")],
    what: Annotated[Mail, typer.Argument(metavar="sheets|reports|links", help="What to send.")],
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
    force: Annotated[bool, typer.Option("--force", help="Send solutions that are not yet due or released.")] = False,
    url: Annotated[str, typer.Option("--url", metavar="URL", help="For links: the site's address.")] = "",
    course: CourseOption = None,
) -> None:
    """Mail each student their sheet, their report or their link.

    A rerun sends only what is new, changed or failed.
    """
    from grader.cli import sending

    choices = sending.Choices(server, sender, user, rate, out, to_me, yes, force, url)
    raise typer.Exit(sending.send(folder, course, what.value, choices))


@app.command(rich_help_panel=PANEL)
def release(
    folder: ClassArgument,
    students: Annotated[list[str] | None, typer.Argument(metavar="STUDENT...", help="By default, everyone.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Even though a due date is still open.")] = False,
    hold: Annotated[bool, typer.Option("--hold", help="Let no report out, whatever the due dates.")] = False,
    take_back: Annotated[bool, typer.Option("--take-back", help="Undo a release or a hold.")] = False,
    course: CourseOption = None,
) -> None:
    """Let reports and solutions out, or hold them."""
    from grader.classes import service
    from grader.cli.class_session import opened, tell

    with opened(folder, course) as (room, actor):
        if hold or take_back:
            tell(room, service.hold(room, actor, students or [], take_back=take_back))
        else:
            tell(room, service.release(room, actor, students or [], force=force))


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
    REPORTS = "reports"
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
            "reports: to hand out yourself. gradescope: an autograder. moodle-xml, qti: a quiz.",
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
    graded_individually: Annotated[
        bool | None,
        typer.Option(
            "--graded-individually/--graded-together",
            help="For groups in Canvas: whether the assignment grades each student individually. The class remembers.",
        ),
    ] = None,
    feedback: FeedbackOption = None,
    course: CourseOption = None,
) -> None:
    """Write grades, sheets or a quiz for another system."""
    from grader.classes.service import local_user
    from grader.files import write
    from grader.integrations.base import Options
    from grader.integrations.export import EXPORTS
    from grader.workers.pool import Workers

    with progress() as show, Workers(show) as workers:
        level, maximum = feedback.value if feedback else None, _exact(out_of)
        options = Options(course, workers, local_user(), variants, seed, column, level, maximum, graded_individually)
        made = EXPORTS[to.value](source, options)
    folder = out or (Path() if to in (Target.MOODLE_XML, Target.QTI) else Path(source) / "exports")
    names_file = out and out.suffix in (".csv", ".pdf", ".xml", ".zip") and not out.is_dir()
    beside = folder.parent if names_file else folder
    for name in made.obsolete:
        (beside / name).unlink(missing_ok=True)
    for at, (name, content) in enumerate(made.files.items()):
        path = folder if names_file and at == 0 else beside / name
        write(path, content, private=True)
        say(f"Wrote {path}")
    _remark_on(made.notes, made.warnings)


@app.command(rich_help_panel=PANEL)
def marks(
    folder: ClassArgument,
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="CSV or xlsx: a row for each student.")],
    blank: Annotated[bool, typer.Option("--blank", help="Write that table, as CSV, for you to fill in.")] = False,
    reason: Annotated[str, typer.Option(help="Shown beside each mark. By default: Marked on paper.")] = "",
    course: CourseOption = None,
) -> None:
    """Take a paper exam's marks from a table, by student and part.

    If any cell is at fault, no mark is taken.
    """
    from grader.classes import service
    from grader.classes.decisions.marks_table import blank_table
    from grader.cli.class_session import opened, tell
    from grader.files import read_bytes, write
    from grader.workers.walk import MAX_KEPT

    with opened(folder, course) as (room, actor):
        if blank and (table.exists() or table.suffix.lower() != ".csv"):
            raise GraderError(f"{table} is there already, or is no CSV file. Choose a new name that ends in .csv.")
        if blank:
            write(table, blank_table(room.roster, room.assignment), private=True)
            say(f"Wrote {table}. Fill in the points, and then run this again without --blank.")
            return
        try:
            tell(room, service.marks_from_table(room, actor, read_bytes(table, MAX_KEPT), reason))
        except BadFile as error:
            raise GraderError(f"{table}: {error}") from None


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

    from grader.classes.service import local_user
    from grader.classes.times import typed_time
    from grader.files import write
    from grader.integrations.base import Options
    from grader.term.run import Choices, run_term
    from grader.workers.pool import Workers

    time = typed_time(as_of) if as_of else ""
    now = datetime.fromisoformat(time) if time else datetime.now().astimezone()
    with progress() as show, Workers(show) as workers:
        options = Options(course, workers, local_user(), column=column, out_of=_exact(out_of))
        book, changes, made = run_term(
            file, Choices(out, to.value if to else "", now, accept_changes, dry_run), options
        )
    totals = Counter(each.status for each in book.courses) + Counter(withdrawn=len(book.withdrawn))
    say(
        "\n".join(
            [*changes, *book.remarks, f"Totals: {', '.join(f'{n} {state}' for state, n in totals.items()) or 'none'}."]
        )
    )
    if dry_run:
        say("This was a dry run: nothing was saved.")
        return
    for name, content in made.files.items():
        write(out / name, content, private=True)
        say(f"Wrote {out / name}")
    _remark_on(made.notes, made.warnings)


@app.command(rich_help_panel=PANEL)
def review(
    folder: ClassArgument,
    port: PortOption = 8750,
    no_open: NoOpenOption = False,
    host: HostOption = "127.0.0.1",
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the queue as CSV, to mark in a spreadsheet.")
    ] = None,
    import_: Annotated[
        Path | None, typer.Option("--import", metavar="FILE", help="Take the marks from that spreadsheet.")
    ] = None,
    marker: Annotated[str | None, typer.Option(metavar="NAME", help="With --import: who gave them.")] = None,
    course: CourseOption = None,
) -> None:
    """Mark prose and unread answers in the browser."""
    from grader.classes import service
    from grader.classes.classroom import Classroom
    from grader.classes.hand_marking.marking_sheet import export_queue
    from grader.classes.hand_marking.queue import Queue
    from grader.classes.results.following import follow_up
    from grader.classes.results.publish import publish
    from grader.files import write

    if not (export or import_):
        from grader.web.running import run_review

        run_review(folder, course, host, port, say, open_browser=not no_open)
        return
    with Classroom(folder, course) as room:
        if import_:
            saved, refused = service.mark_from_sheet(room, service.local_user(marker or ""), import_)
            _remark_on([f"Saved {count(saved, 'mark')}."], refused)
            follow_up(room)
            publish(room)
            raise typer.Exit(1 if refused else 0)
        if export and export.exists():
            raise GraderError(f"{export} is there already, and may hold marks. Choose another name.")
        if export:
            table, rows = export_queue(Queue(room))
            write(export, table, private=True)
            say(f"Wrote {count(rows, 'answer')} to {export}.")
            say("Fill in items (like 1 2, or 0), points or meant; then --import it.")
