"""list, sheet, key and check."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.app import ClassOption, CourseOption, VariantOption, app

PANEL = "One student"


@app.command("list", rich_help_panel=PANEL)
def list_course(course: CourseOption = None) -> None:
    """List the course's assignments and exercises."""
    from grader.cli import sheet_commands

    sheet_commands.list_course(course)


@app.command(rich_help_panel=PANEL)
def sheet(
    assignment: Annotated[str, typer.Argument(help="An assignment or an exercise; see `grader list`.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write sheet.html and answers.txt.")],
    variant: VariantOption = None,
    pdf: Annotated[bool, typer.Option("--pdf", help="Also write sheet.pdf.")] = False,
    course: CourseOption = None,
) -> None:
    """Write a question sheet and a blank answer file."""
    from grader.cli import sheet_commands

    sheet_commands.sheet(assignment, out, variant, course, with_pdf=pdf)


@app.command(rich_help_panel=PANEL)
def key(
    name: Annotated[
        str, typer.Argument(metavar="ASSIGNMENT|STUDENT", help="An assignment or, with --class, a student.")
    ],
    variant: VariantOption = None,
    class_: ClassOption = None,
    pdf: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the worked solutions as a PDF instead.")
    ] = None,
    course: CourseOption = None,
) -> None:
    """Print an answer file that earns full marks."""
    from grader.cli import sheet_commands

    sheet_commands.key(name, variant, class_, pdf, course)


@app.command(rich_help_panel=PANEL)
def check(
    file: Annotated[Path, typer.Argument(help="An answer file.")],
    assignment: Annotated[str | None, typer.Option(metavar="NAME", help="Overrides the file's header.")] = None,
    course: CourseOption = None,
    explain: Annotated[bool, typer.Option("--explain", help="Also list the reading rules that fired.")] = False,
) -> None:
    """Show how each answer is read, without any key."""
    from grader.cli import sheet_commands

    raise typer.Exit(sheet_commands.check(file, assignment, course, explain=explain))
