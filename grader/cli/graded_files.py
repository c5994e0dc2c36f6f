"""What `grade` does with files that belong to no class, and how any grading ends."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import typer

from grader.cli.app import count, progress, say, warn
from grader.courses.course import Course
from grader.files import read_bytes, safe_name, write
from grader.integrations import ci
from grader.marking.result import points
from grader.rendering.report_formats import as_json, looks_like_ours
from grader.workers.loose import Graded, Request, grade_files
from grader.workers.pool import Workers
from grader.workers.walk import walk

_REPORTS = {"html": ".html", "markdown": ".md"}


def grade(paths: list[Path], course: Path | None, request: Request, out: Path | None, *, quiet: bool) -> list[Graded]:
    request = request._replace(formats=(*(() if quiet else ("text",)), *(_REPORTS if out else ())), brief=bool(out))
    files, done, taken = list(walk(paths)), [], _names_in_use(out) if out else set()
    with progress() as show, Workers(show) as workers:
        for graded in grade_files(files, Course(course), request, workers):
            done.append(graded._replace(pages=None))
            if not (record := graded.record) or graded.pages is None:
                continue
            where = ""
            if out:
                stem = safe_name(record["student"] or Path(record["file"]).stem, taken)
                write(out / f"{stem}.json", as_json([record], []))
                for name, suffix in _REPORTS.items():
                    write(out / f"{stem}{suffix}", graded.pages[name])
                where = f"Report: {out / stem}.html"
            if not quiet and len(files) == 1:
                say(graded.pages["text"] + where)
            elif not quiet:
                score = "/".join(points(Fraction(record[field])) for field in ("score", "max_score"))
                say(f"{record['file']}: {score}{' so far' if record['undecided'] else ''}. {where}")
    return done


def _names_in_use(out: Path) -> set[str]:
    """The names that reports must not take: those of files that are not earlier reports."""
    files = (path for path in out.glob("*") if path.suffix.lower() in (".json", *_REPORTS.values()))
    return {path.stem.casefold() for path in files if not (path.is_file() and looks_like_ours(read_bytes(path, 1000)))}


def conclude(
    graded: Iterable[Graded], course: Path | None, junit: Path | None, bar: Fraction | None, *, quiet: bool
) -> int:
    """Report the problems, write what CI wants, and return the exit status. With `quiet`, stdout gets only JSON."""
    graded = list(graded)
    records = [item.record for item in graded if item.record]
    problems = [problem for item in graded for problem in item.problems]
    if quiet:
        typer.echo(as_json(records, [{**p._asdict(), "line": p.line or None} for p in problems]), nl=False)
    for problem in problems:
        warn(f"{problem.file}{f', line {problem.line}' if problem.line else ''}: {problem.message}")
    if junit:
        write(junit, ci.junit(records, problems))
    if ci.on_github():
        ci.append_summary(records, problems, course)
        for line in ci.annotations(records, problems):
            typer.echo(line, err=quiet)
    below = [item for item in graded if item.record and bar is not None and item.share * 100 < bar]
    if below and bar is not None:
        lowest = points(min(item.share for item in below) * 100)
        warn(f"{count(len(below), 'result')} below {points(bar)}% of the automatic points; the lowest is {lowest}%.")
    return 1 if below or not all(problem.graded for problem in problems) else 0
