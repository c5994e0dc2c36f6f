"""A term's three files."""

import os
import statistics
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from urllib.parse import quote

from grader.classes.tables import to_csv
from grader.errors import some_of
from grader.integrations import canvas, moodle
from grader.integrations.base import Export, Options
from grader.marking.result import points
from grader.rendering.environment import page
from grader.term import insights
from grader.term.book import Book
from grader.term.totals import Entry, Transcript

_WHOLE = Fraction(100)


def gradebook(book: Book) -> str:
    rows = [["student", "name", *book.titles, "percent", "status", "dropped", "notes"]]
    for course in book.courses:
        cells, percent = map(_cell, course.entries.values()), "" if course.percent is None else points(course.percent)
        about = [course.status, " ".join(course.dropped), " ".join(course.notes)]
        rows.append([course.student.id, course.student.name, *cells, percent, *about])
    return to_csv(rows, for_excel=True)


def _cell(entry: Entry) -> str:
    if entry.state in ("pending", "excused"):
        return entry.state
    return "" if entry.percent is None else points(entry.percent)


def _with(book: Book, status: str) -> list[Transcript]:
    return [course for course in book.courses if course.status == status]


def for_lms(book: Book, system: str, maxima: dict[str, str], options: Options) -> Export:
    """One column, with each total that waits for nobody. `maxima` are those of Canvas's columns."""
    ready = {c.student.id: c.percent for c in book.courses if c.percent is not None and c.status != "pending"}
    students = {course.student.id: course.student for course in book.courses}
    pending, excused = ([course.student.id for course in _with(book, status)] for status in ("pending", "excused"))
    warnings = [f"Left out of the file for {system.title()}, being pending: {some_of(pending)}."] if pending else []
    if system == "canvas":
        column, maximum, notes = canvas.column_for(book.term.title, _WHOLE, maxima, options)
        grades = [(students[id], "", points(percent * maximum / _WHOLE)) for id, percent in ready.items()]
        text = canvas.gradebook(column, maximum, [*grades, *((students[id], "", canvas.EXCUSED) for id in excused)])
    else:
        maximum = options.out_of or moodle.IMPORTED_OUT_OF
        shares = [(students[id], percent / _WHOLE) for id, percent in ready.items()]
        text, remarks = moodle.gradebook(options.column or book.term.title, maximum, shares)
        notes = [f"That is for Moodle's Grades > Import, matched by email, and out of {points(maximum)}."]
        warnings += remarks
        if excused:
            warnings.append(f"Excused from everything, and left out: {some_of(excused)}.")
    return Export({f"{system}-grades.csv": text}, notes, warnings)


def link_from(out: Path, path: str | Path) -> str:
    """From a page in `out`, so that the two can be moved together."""
    target = Path(path).resolve()
    is_near = target.drive == out.resolve().drive
    return quote(Path(os.path.relpath(target, out.resolve())).as_posix()) if is_near else target.as_uri()


def term_page(book: Book, course: Path | None, link: Callable[[str | Path], str]) -> str:
    """`link` gives the address of a class's file."""

    def median(percents: list[Fraction | None]) -> Fraction | None:
        known = [percent for percent in percents if percent is not None]
        return statistics.median(known) if known else None

    handed_in = {
        name: [c.entries[name] for c in book.courses if c.entries[name].state == "final"] for name in book.titles
    }
    medians = {name: median([entry.percent for entry in entries]) for name, entries in handed_in.items()}
    return page(
        course,
        "term.html",
        book=book,
        link=link,
        medians=medians,
        median=median([each.percent for each in book.courses if each.status != "pending"]),
        pending=_with(book, "pending"),
        behind=sorted(insights.falling_behind(book.courses), key=lambda item: item[0].percent or 0),
        persisting=insights.persisting(book.courses),
        repeated=insights.repeated,
        low=insights.LOW,
        fall=insights.FALL,
    )
