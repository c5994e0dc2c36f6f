"""The commands that correct a class, and those that show what has happened to it."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.app import ClassArgument, CourseOption, app

if TYPE_CHECKING:
    from grader.classes.service.rulings import Grounds

PANEL = "Corrections"
_TIME = "Like '2027-01-15 17:00'. A date alone means its end; 'none' takes it back."
StudentArgument = Annotated[str, typer.Argument(metavar="STUDENT", help="An id, an email address or a group.")]
StudentsArgument = Annotated[list[str], typer.Argument(metavar="STUDENT...", help="Ids, email addresses or groups.")]
PartArgument = Annotated[str, typer.Argument(help="Like spans.f1.")]
ReasonOption = Annotated[str, typer.Option(help="Shown in the report, and kept in the history. Required.")]
TakeBackOption = Annotated[bool, typer.Option("--take-back", help="Undo this decision. That needs no reason.")]


def _grounds(reason: str, *, takes_back: bool = False) -> "Grounds":
    from grader.classes.service.rulings import Grounds

    return Grounds(reason, takes_back=takes_back)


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
    from grader.cli import correction_commands

    correction_commands.override(folder, course, student, part, points, reason)


@app.command(rich_help_panel=PANEL)
def credit(
    folder: ClassArgument,
    part: PartArgument,
    reason: ReasonOption = "",
    take_back: TakeBackOption = False,
    course: CourseOption = None,
) -> None:
    """Give full marks on a part to everyone who hands in."""
    from grader.cli import correction_commands

    correction_commands.credit(folder, course, part, _grounds(reason, takes_back=take_back))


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
    from grader.cli import correction_commands

    correction_commands.adjust(folder, course, student, points, _grounds(reason, takes_back=take_back))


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
    from grader.cli import correction_commands

    correction_commands.extend(folder, course, student, until, table, _grounds(reason))


@app.command(rich_help_panel=PANEL)
def received(
    folder: ClassArgument,
    student: StudentArgument,
    time: Annotated[str, typer.Argument(metavar="TIME", help=_TIME)],
    file: Annotated[str | None, typer.Option(metavar="NAME", help="Which file, where several could be meant.")] = None,
    course: CourseOption = None,
) -> None:
    """Say when a student handed in, where the download does not."""
    from grader.cli import correction_commands

    correction_commands.received(folder, course, student, time, file)


@app.command(rich_help_panel=PANEL)
def excuse(
    folder: ClassArgument,
    students: StudentsArgument,
    reason: ReasonOption = "",
    take_back: TakeBackOption = False,
    course: CourseOption = None,
) -> None:
    """Let this assignment not count for a student."""
    from grader.cli import correction_commands

    correction_commands.set_status(folder, course, students, "excused", _grounds(reason, takes_back=take_back))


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
    from grader.cli import correction_commands

    correction_commands.set_status(folder, course, students, "withdrawn", _grounds(reason, takes_back=take_back))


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
    reason: ReasonOption = "",
    take_back: TakeBackOption = False,
    course: CourseOption = None,
) -> None:
    """Give a student a second sitting, on a fresh variant.

    Running it again changes the terms that it names, and keeps the variant.
    """
    from grader.classes.service.resits import Asked
    from grader.cli import correction_commands

    asked = Asked(counts.value if counts else "", cap, due)
    correction_commands.resit(folder, course, students, asked, _grounds(reason, takes_back=take_back))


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
