"""demo and grade."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from grader.cli.app import ClassOption, CourseOption, FeedbackOption, VariantOption, app, count, progress, say, warn
from grader.errors import GraderError

if TYPE_CHECKING:
    from grader.batch.loose import Graded, Request

_REPORTS = {"html": ".html", "markdown": ".md"}


@app.command(rich_help_panel="Start here")
def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to put it.")] = Path("grader-demo"),
    course: CourseOption = None,
) -> None:
    """Issue, answer and grade the tutorial for a small made-up class."""
    from grader.batch.workers import Workers
    from grader.classes.demo import run_demo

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
    student: Annotated[str | None, typer.Option(metavar="ID", help="With --class: whose the one file is.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="With --class: show what would change, and save nothing.")
    ] = False,
    course: CourseOption = None,
) -> None:
    """Mark answer files and give feedback. With --class and no PATH, regrade the class."""
    from grader.batch.loose import Request
    from grader.formats import ci

    level = feedback.value if feedback else None
    if class_:
        from grader.cli.classes import grade_class

        if assignment or variant or out:
            raise GraderError(
                "A class has its own assignment, variants and reports. Leave out --assignment, --variant and --out."
            )
        wanted = bool(as_json or junit or fail_under is not None or ci.on_github())
        graded = grade_class(
            class_, paths or [], course, feedback=level, student=student, dry_run=dry_run, records=wanted, quiet=as_json
        )
    elif not paths or dry_run or student:
        raise GraderError(
            "--dry-run and --student go with --class."
            if paths
            else "Name an answer file to grade, or a class with --class."
        )
    else:
        formats = (*(() if as_json else ("text",)), *(_REPORTS if out else ()))
        graded = _grade_loose(paths, course, Request(assignment, variant, level, formats, brief=bool(out)), out)
    raise typer.Exit(_conclude(graded, course, as_json, junit, fail_under))


def _grade_loose(paths: list[Path], course: Path | None, request: "Request", out: Path | None) -> "list[Graded]":
    from grader.batch.loose import grade_files
    from grader.batch.walk import walk
    from grader.batch.workers import Workers
    from grader.courses.course import Course
    from grader.files import safe_name, write
    from grader.marking.result import points
    from grader.rendering.report_formats import as_json

    files = list(walk(paths))
    sources = {Path(file.name).resolve() for file in files}
    # A report must not replace the answer file that it is about.
    taken = {source.stem.casefold() for source in sources if out and source.parent == out.resolve()}
    done = []
    with progress() as show, Workers(show) as workers:
        for graded in grade_files(files, Course(course), request, workers):
            done.append(graded._replace(pages=None))
            if not (record := graded.record) or graded.pages is None:
                continue
            where = ""
            if out:
                stem = safe_name(record["student"] or Path(record["file"]).stem, taken)
                for name, suffix in _REPORTS.items():
                    write(out / f"{stem}{suffix}", graded.pages[name])
                write(out / f"{stem}.json", as_json([record], []))
                where = f"Report: {out / stem}.html"
            if "text" in graded.pages and len(files) == 1:
                say(graded.pages["text"] + where)
            elif "text" in graded.pages:
                score = "/".join(points(Fraction(record[field])) for field in ("score", "max_score"))
                say(f"{record['file']}: {score}{' so far' if record['undecided'] else ''}. {where}")
    return done


def _conclude(
    graded: "Iterable[Graded]", course: Path | None, as_json: bool, junit: Path | None, bar: Fraction | None
) -> int:
    """Report the problems, write what CI wants, and return the exit status."""
    from grader.files import write
    from grader.formats import ci
    from grader.marking.result import points
    from grader.rendering.report_formats import as_json as dumps

    graded = list(graded)
    records: list[dict[str, Any]] = [item.record for item in graded if item.record]
    problems = [problem for item in graded for problem in item.problems]
    if as_json:
        typer.echo(dumps(records, [{**p._asdict(), "line": p.line or None} for p in problems]), nl=False)
    for problem in problems:
        warn(f"{problem.file}{f', line {problem.line}' if problem.line else ''}: {problem.message}")
    if junit:
        write(junit, ci.junit(records, problems))
    if ci.on_github():
        ci.append_summary(records, problems, course)
        for line in ci.annotations(records, problems):
            typer.echo(line, err=as_json)
    below = [item for item in graded if item.record and bar is not None and item.share * 100 < bar]
    if below and bar is not None:
        lowest = points(min(item.share for item in below) * 100)
        warn(f"{count(len(below), 'result')} below {points(bar)}% of the automatic points; the lowest is {lowest}%.")
    return 1 if below or not all(problem.graded for problem in problems) else 0
