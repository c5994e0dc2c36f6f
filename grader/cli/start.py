"""Start here: demo, grade and practice."""

from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.app import (
    ClassOption,
    CourseOption,
    FeedbackOption,
    HostOption,
    NoOpenOption,
    PortOption,
    VariantOption,
    app,
    progress,
    say,
)
from grader.errors import GraderError

PANEL = "Start here"


@app.command(rich_help_panel=PANEL)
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


@app.command(rich_help_panel=PANEL)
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
    from grader.cli import graded_files
    from grader.integrations.ci import on_github
    from grader.workers.loose import Request

    level = feedback.value if feedback else None
    if class_:
        if assignment or variant or out:
            raise GraderError(
                "A class has its own assignment, variants and reports. Leave out --assignment, --variant and --out."
            )
        from grader.classes import service
        from grader.classes.results import reports
        from grader.cli.class_session import grade_class, opened

        with opened(class_, course, scratch=dry_run) as (room, actor):
            if level:
                service.set_feedback(room, actor, level)
            graded = [grade_class(room, actor, paths or [], student, quiet=as_json)]
            if as_json or junit or fail_under is not None or on_github():
                graded += reports.graded(room)
    elif not paths:
        raise GraderError("Name an answer file to grade, or a class with --class.")
    elif dry_run or student:
        raise GraderError("--dry-run and --student go with --class.")
    else:
        graded = graded_files.grade(paths, course, Request(assignment, variant, level), out, quiet=as_json)
    raise typer.Exit(graded_files.conclude(graded, course, junit, fail_under, quiet=as_json))


@app.command(rich_help_panel=PANEL)
def practice(
    port: PortOption = 8751, no_open: NoOpenOption = False, host: HostOption = "127.0.0.1", course: CourseOption = None
) -> None:
    """Practise on endless variants in the browser."""
    from grader.courses.course import Course
    from grader.web.address import Address
    from grader.web.practice import practice_app
    from grader.web.server import invite, listen, serve
    from grader.workers.pool import Workers

    with Workers() as workers, listen(address := Address(host), port) as listener:
        url = f"http://{host}:{listener.getsockname()[1]}/"
        workers.warm_up()
        pages = practice_app(Course(course), workers, address)
        serve(pages, listener, address, lambda: invite(url, say, open_browser=not no_open))
