"""demo and grade."""

from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.app import ClassOption, CourseOption, FeedbackOption, VariantOption, app, progress, say
from grader.errors import GraderError


@app.command(rich_help_panel="Start here")
def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to put it.")] = Path("grader-demo"),
    course: CourseOption = None,
) -> None:
    """Issue, answer and grade the tutorial for a small made-up class."""
    from grader.classes.demo import run_demo
    from grader.workers.pool import Workers

    with progress() as show, Workers(show) as workers:
        say(run_demo(out, course, workers))


def _percent(text: str) -> Fraction:
    try:
        if len(text) < 12 and "e" not in text.lower() and 0 <= (percent := Fraction(text.rstrip("% "))) <= 100:
            return percent
    except (ValueError, ZeroDivisionError):
        pass
    raise typer.BadParameter("Give a percentage from 0 to 100.")


@app.command(rich_help_panel="Start here")
def grade(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="Answer files, folders or zips; for a class, tables too."),
    ] = None,
    class_: ClassOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each report as HTML, Markdown and JSON.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON, and nothing else.")] = False,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the results as JUnit XML.")] = None,
    fail_under: Annotated[
        Fraction | None,
        typer.Option(metavar="PERCENT", parser=_percent, help="Exit with 1 below this share of the automatic points."),
    ] = None,
    assignment: Annotated[str | None, typer.Option(metavar="NAME", help="Overrides the files' headers.")] = None,
    variant: VariantOption = None,
    feedback: FeedbackOption = None,
    student: Annotated[
        str | None, typer.Option(metavar="ID", help="With --class: whose the one file is. It then counts.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="With --class: show what would change, and save nothing.")
    ] = False,
    course: CourseOption = None,
) -> None:
    """Mark answer files, and give feedback.

    With --class and no PATH, regrade the class.
    """
    from grader.cli import loose_commands
    from grader.integrations.ci import on_github
    from grader.workers.loose import Request

    level = feedback.value if feedback else None
    if class_:
        from grader.cli import class_commands

        if assignment or variant or out:
            raise GraderError(
                "A class has its own assignment, variants and reports. Leave out --assignment, --variant and --out."
            )
        wanted = bool(as_json or junit or fail_under is not None or on_github())
        choices = class_commands.GradeChoices(level, student, dry_run, records=wanted, quiet=as_json)
        graded = class_commands.grade(class_, paths or [], course, choices)
    elif not paths:
        raise GraderError("Name an answer file to grade, or a class with --class.")
    elif dry_run or student:
        raise GraderError("--dry-run and --student go with --class.")
    else:
        graded = loose_commands.grade(paths, course, Request(assignment, variant, level), out, quiet=as_json)
    raise typer.Exit(loose_commands.conclude(graded, course, junit, fail_under, quiet=as_json))
