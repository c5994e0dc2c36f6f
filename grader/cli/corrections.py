"""Corrections: the commands that correct a class, and those that show what has happened to it."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.app import ClassArgument, CourseOption, app, say
from grader.errors import BadFile, GraderError

PANEL = "Corrections"
_TIME = "Like '2027-01-15 17:00'. A date alone means its end; 'none' takes it back."
StudentArgument = Annotated[str, typer.Argument(metavar="STUDENT", help="An id, an email address or a group.")]
StudentsArgument = Annotated[list[str], typer.Argument(metavar="STUDENT...", help="Ids, email addresses or groups.")]
PartArgument = Annotated[str, typer.Argument(help="Like spans.f1.")]
ReasonOption = Annotated[str, typer.Option(help="Shown in the report, and kept in the history. Required.")]
TakeBackOption = Annotated[bool, typer.Option("--take-back", help="Undo this decision. That needs no reason.")]


@app.command(rich_help_panel=PANEL)
def override(
    folder: ClassArgument,
    student: StudentArgument,
    part: PartArgument,
    points: Annotated[str, typer.Argument(help="The points to give, or 'none' to take an override back.")],
    reason: Annotated[str, typer.Option(help="Shown to the student, and kept in the history.")],
    course: CourseOption = None,
) -> None:
    """Set one student's points on one part."""
    from grader.classes import service
    from grader.cli.class_session import opened, tell

    with opened(folder, course) as (room, actor):
        tell(
            room, service.override(room, actor, student, part, None if points.casefold() == "none" else points, reason)
        )


@app.command(rich_help_panel=PANEL)
def credit(
    folder: ClassArgument,
    part: PartArgument,
    reason: ReasonOption = "",
    take_back: TakeBackOption = False,
    course: CourseOption = None,
) -> None:
    """Give full marks on a part to everyone who hands in."""
    from grader.classes import service
    from grader.cli.class_session import opened, tell

    with opened(folder, course) as (room, actor):
        tell(room, service.credit(room, actor, part, reason, take_back=take_back))


# So that -2 is taken for a number.
@app.command(rich_help_panel=PANEL, context_settings={"ignore_unknown_options": True})
def adjust(
    folder: ClassArgument,
    student: StudentArgument,
    points: Annotated[str, typer.Argument(help="Like +2 or -1.5; or 'none', to take it back.")] = "",
    reason: ReasonOption = "",
    take_back: TakeBackOption = False,
    course: CourseOption = None,
) -> None:
    """Add a bonus to a student's total, or make a deduction.

    Those with different reasons add up. One with the same reason replaces the earlier.
    """
    from grader.classes import service
    from grader.cli.class_session import opened, tell

    with opened(folder, course) as (room, actor):
        tell(room, service.adjust(room, actor, student, points, reason, take_back=take_back))


@app.command(rich_help_panel=PANEL)
def extend(
    folder: ClassArgument,
    student: StudentArgument = "",
    until: Annotated[str, typer.Argument(metavar="TIME", help=f"{_TIME} Or days, like +2d.")] = "",
    table: Annotated[
        Path | None, typer.Option("--from", metavar="TABLE", help="Many at once: student,until,reason.")
    ] = None,
    reason: Annotated[str, typer.Option(help="Kept in the history. The report shows only the date.")] = "",
    course: CourseOption = None,
) -> None:
    """Give a student, or a table of them, a later due date."""
    from grader.classes import service
    from grader.cli.class_session import opened, tell
    from grader.files import read_bytes
    from grader.workers.walk import MAX_KEPT

    if (student or until) if table else not (student and until):
        raise GraderError("Give a student and a time, or else a table with --from.")
    with opened(folder, course) as (room, actor):
        if not table:
            tell(room, service.extend(room, actor, student, until, reason))
            return
        try:
            tell(room, service.extend_from_table(room, actor, read_bytes(table, MAX_KEPT), reason))
        except BadFile as error:
            raise GraderError(f"{table}: {error}") from None


@app.command("add-time", rich_help_panel=PANEL)
def add_time(
    folder: ClassArgument,
    amount: Annotated[str, typer.Argument(metavar="TIME", help="Like 10min, or 25%; or 'none', to take it back.")],
    students: Annotated[list[str] | None, typer.Argument(metavar="STUDENT...", help="By default, everyone.")] = None,
    reason: Annotated[str, typer.Option(help="Kept in the history.")] = "",
    course: CourseOption = None,
) -> None:
    """Add minutes to a timed quiz, for some students or for all.

    They add to any that were added before. A named student whose time is up has them from now.
    """
    from grader.classes import service
    from grader.cli.class_session import opened, tell

    with opened(folder, course) as (room, actor):
        tell(room, service.add_time(room, actor, students or [], amount, reason))


@app.command(rich_help_panel=PANEL)
def received(
    folder: ClassArgument,
    student: StudentArgument,
    time: Annotated[str, typer.Argument(metavar="TIME", help=f"{_TIME} Or on-time.")],
    file: Annotated[str | None, typer.Option(metavar="NAME", help="Which file, where several could be meant.")] = None,
    course: CourseOption = None,
) -> None:
    """Say when a student handed in, where the download does not."""
    from grader.classes import service
    from grader.cli.class_session import opened, tell

    with opened(folder, course) as (room, actor):
        tell(room, service.received(room, actor, student, time, file))


@app.command(rich_help_panel=PANEL)
def excuse(
    folder: ClassArgument,
    students: StudentsArgument,
    reason: ReasonOption = "",
    take_back: TakeBackOption = False,
    course: CourseOption = None,
) -> None:
    """Let this assignment not count for a student."""
    from grader.classes import service
    from grader.cli.class_session import opened, tell

    with opened(folder, course) as (room, actor):
        tell(room, service.excuse(room, actor, students, reason, take_back=take_back))


@app.command(rich_help_panel=PANEL)
def withdraw(
    folder: ClassArgument,
    students: StudentsArgument,
    reason: ReasonOption = "",
    take_back: TakeBackOption = False,
    course: CourseOption = None,
) -> None:
    """Leave a student out of mail, exports and statistics.

    Nothing is deleted.
    """
    from grader.classes import service
    from grader.cli.class_session import opened, tell

    with opened(folder, course) as (room, actor):
        tell(room, service.withdraw(room, actor, students, reason, take_back=take_back))


class Counts(StrEnum):
    BEST = "best"
    LATEST = "latest"


@app.command(rich_help_panel=PANEL)
def resit(
    folder: ClassArgument,
    students: StudentsArgument,
    counts: Annotated[Counts | None, typer.Option(help="Which sitting counts. At first it is the best.")] = None,
    cap: Annotated[str, typer.Option(metavar="50%|POINTS", help="The most that the re-sit can earn, or 'none'.")] = "",
    due: Annotated[str, typer.Option(metavar="TIME", help="Without one, a re-sit is never late.")] = "",
    another: Annotated[bool, typer.Option("--another", help="Add a further sitting, after their re-sit.")] = False,
    reason: ReasonOption = "",
    take_back: TakeBackOption = False,
    course: CourseOption = None,
) -> None:
    """Give a student a second sitting, on a fresh variant.

    Running it again changes the terms that it names, and keeps the variant.
    """
    from grader.classes import service
    from grader.cli.class_session import opened, tell

    with opened(folder, course) as (room, actor):
        if take_back:
            tell(room, service.take_back_resit(room, actor, students, reason))
        else:
            terms = service.ResitTerms(counts.value if counts else "", cap, due, another)
            tell(room, service.resit(room, actor, students, terms, reason))


@app.command(rich_help_panel=PANEL)
def history(
    folder: ClassArgument,
    student: StudentArgument,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write out every file that they handed in.")
    ] = None,
    course: CourseOption = None,
) -> None:
    """Show all that has happened to one student's marks."""
    from grader.classes import service
    from grader.cli.class_session import opened
    from grader.files import safe_name, write

    with opened(folder, course) as (room, actor):
        for at, who, whose, event in service.history(room, actor, student):
            say(f"{at}  {who}  {f'{whose}: ' if whose else ''}{event}")
        if out:
            for number, (file, content) in enumerate(service.files_handed_in(room, actor, student), 1):
                write(out / f"{number}-{safe_name(file[-60:], set())}", content, private=True)


@app.command(rich_help_panel=PANEL)
def collections(
    folder: ClassArgument,
    number: Annotated[int | None, typer.Argument(metavar="N", help="A collection, to list its files.")] = None,
    take_back: Annotated[bool, typer.Option("--take-back", help="Stop counting it. Nothing is deleted.")] = False,
    file: Annotated[str | None, typer.Option(metavar="NAME", help="With --take-back: just this file of it.")] = None,
    received: Annotated[
        str,
        typer.Option(metavar="TIME", help="For its files whose time is in doubt: a time, on-time, as-listed or none."),
    ] = "",
    course: CourseOption = None,
) -> None:
    """List what each `grade` took in, say when it was handed in, or take it back."""
    from grader.classes import service
    from grader.classes.results.following import follow_up
    from grader.cli.class_session import opened, tell_of_the_class

    if ((take_back or received) and number is None) or (file and not take_back) or (take_back and received):
        raise GraderError(f"Name one collection and one thing to do, as in: grader collections {folder} 2 --take-back")
    with opened(folder, course) as (room, actor):
        if number is None:
            say("\n".join(service.list_collections(room, actor)) or "Nothing has been collected.")
        elif take_back:
            remarks = service.take_back_files(room, actor, number, file)
            tell_of_the_class(room, remarks, follow_up(room).changes)
        elif received:
            done = service.received_together(room, actor, number, received)
            tell_of_the_class(room, [done.message], follow_up(room).changes)
        else:
            say("\n".join(service.list_files(room, actor, number)) or "Nothing has been collected.")
