"""init, new and verify."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.app import CourseOption, app, count, progress, say
from grader.errors import GraderError

PANEL = "Writing exercises"


@app.command(rich_help_panel=PANEL)
def init(
    folder: Annotated[Path | None, typer.Argument(metavar="DIR", help="Where to make it.")] = None,
    course: CourseOption = None,
) -> None:
    """Make a private course, with a working example."""
    from grader.authoring import scaffold

    if not (target := folder or course):
        raise GraderError("Name the folder for the course, as in: grader init my-course")
    say("".join(f"Wrote {path}\n" for path in scaffold.init(target)) + f"Next: grader verify --course {target}")


@app.command(rich_help_panel=PANEL)
def new(
    name: Annotated[str, typer.Argument(help="Lower-case letters, digits and _.")],
    model: Annotated[
        str | None, typer.Option("--from", metavar="EXERCISE", help="Start from a copy of this one.")
    ] = None,
    course: CourseOption = None,
    kind: Annotated[
        str | None, typer.Option("--kind", metavar="KIND", help="Start from an example of this kind, such as grid.")
    ] = None,
) -> None:
    """Add a spec and a solver that already pass."""
    from grader.authoring import scaffold
    from grader.courses.course import Course

    if course is None:
        raise GraderError(f"Name the course to add it to, as in: grader new {name} --course .")
    written = scaffold.new(Course(course), name, model, kind)
    say("".join(f"Wrote {path}\n" for path in written) + f"Edit them, then: grader verify {name} --course {course}")


@app.command(rich_help_panel=PANEL)
def verify(
    name: Annotated[
        str | None, typer.Argument(help="An exercise, an assignment or its file. By default, the whole course.")
    ] = None,
    variants: Annotated[
        int, typer.Option(min=1, max=100_000, metavar="N", help="How many to try of each exercise.")
    ] = 40,
    course: CourseOption = None,
) -> None:
    """Try many variants, and report faults and weak parts."""
    from grader.authoring.verification import verify as verify_course
    from grader.rendering.environment import page

    faulty = checked = 0
    with progress() as show:
        for found in verify_course(course, name, variants, show):
            say(page(course, "verify.txt", found=found))
            for warning in found.warnings:
                say(f"  warning: {warning}")
            faulty, checked = faulty + bool(found.faults), checked + 1
    say(f"{count(checked, 'spec')} checked, {faulty} faulty.")
    raise typer.Exit(1 if faulty else 0)
