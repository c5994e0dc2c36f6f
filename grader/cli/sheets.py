"""list, sheet, key and check."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.app import ClassOption, CourseOption, VariantOption, app, count, say, warn
from grader.errors import BadFile, GraderError

if TYPE_CHECKING:
    from grader.kinds.base import Form
    from grader.reading.submission import Submission

PANEL = "One student"


@app.command("list", rich_help_panel=PANEL)
def list_course(course: CourseOption = None) -> None:
    """List the course's assignments and exercises."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from grader.courses.course import Course
    from grader.courses.spec import ExerciseSpec
    from grader.marking.result import points

    source = Course(course)
    for heading, exercises in (("Assignment", False), ("Exercise", True)):
        table = Table(heading, "Title", "Parts", "Points", box=None, pad_edge=False)
        for name in source.names():
            if isinstance(source.spec(name), ExerciseSpec) == exercises:
                worth = (assignment := source.assignment(name))._points.values()
                table.add_row(*map(Text, (name, assignment.title, str(len(worth)), points(sum(worth)))))  # type: ignore[arg-type]
        Console().print(table, "")


@app.command(rich_help_panel=PANEL)
def sheet(
    assignment: Annotated[str, typer.Argument(help="An assignment or an exercise; see `grader list`.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write sheet.html and answers.txt.")],
    variant: VariantOption = None,
    pdf: Annotated[bool, typer.Option("--pdf", help="Also write sheet.pdf.")] = False,
    course: CourseOption = None,
) -> None:
    """Write a question sheet and a blank answer file."""
    from grader.courses.course import Course
    from grader.courses.variant import draw
    from grader.files import decode, write
    from grader.rendering.pdf import pdf as typeset
    from grader.rendering.sheets import sheet_files

    drawn = draw(Course(course).named_by_instructor(assignment), variant or "")
    files: dict[str, str | bytes] = {**sheet_files(drawn), **({"sheet.pdf": typeset(drawn)} if pdf else {})}
    if (existing := out / "answers.txt").exists() and _has_answers(decode(existing.read_bytes())):
        raise GraderError(f"{existing} has answers in it. Move it, or choose another --out.")
    for name, content in files.items():
        write(out / name, content)
    say(f"Open {out / 'sheet.html'}, or fill in {out / 'answers.txt'}.")


def _has_answers(text: str) -> bool:
    lines = (line.strip() for line in text.splitlines())
    return any(
        line and not line.startswith(("#", "assignment:", "variant:", "student:")) and line[-1] != ":" for line in lines
    )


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
    from grader.classes.classroom import Classroom
    from grader.courses.course import Course
    from grader.courses.variant import draw
    from grader.files import write
    from grader.rendering.pdf import pdf as typeset
    from grader.rendering.sheets import key_file

    student = ""
    if class_ and variant:
        raise GraderError("In a class, each student has a variant of their own. Leave out --variant.")
    if class_:
        with Classroom(class_, course) as room:
            student = room.find(name).id
            drawn = room.variant(student)
    else:
        drawn = draw(Course(course).named_by_instructor(name), variant or "")
    if pdf:
        write(pdf, typeset(drawn, student, with_key=True))
    else:
        say(key_file(drawn, student))


@app.command(rich_help_panel=PANEL)
def check(
    file: Annotated[Path, typer.Argument(help="An answer file.")],
    assignment: Annotated[str | None, typer.Option(metavar="NAME", help="Overrides the file's header.")] = None,
    course: CourseOption = None,
) -> None:
    """Show how each answer is read. This needs no key, and shows none."""
    from grader.batch.walk import Problem
    from grader.formats import ci
    from grader.reading.submission import read
    from grader.rendering.environment import page
    from grader.rendering.sheets import readings

    if not file.is_file():
        raise GraderError(f"{file} is not a file. Check the path.")
    try:
        submission = read(file)
        found, notes = readings(submission, _forms(submission, assignment, course))
    except BadFile as error:
        problems = [Problem(str(file), str(error))]
        warn(f"{file}: {error}")
    else:
        problems = [Problem(str(file), f"{r.id}: {r.fault}", False, r.answer.line) for r in found if r.fault]
        problems += [Problem(str(file), note.message, False, note.line) for note in notes]
        say(page(course, "check.txt", readings=found, notes=notes, faults=count(len(problems), "fault")))
    if ci.on_github():
        ci.append_summary([], problems, course)
        for line in ci.annotations([], problems):
            typer.echo(line)
    raise typer.Exit(1 if problems else 0)


def _forms(submission: "Submission", name: str | None, folder: Path | None) -> "dict[str, Form]":
    """The forms in the file's comments; for parts without one, the course's, if it has the assignment."""
    from grader.courses.course import Course
    from grader.courses.variant import ORIGINAL, draw
    from grader.rendering.sheets import forms_in_comments

    noted, course = forms_in_comments(submission), Course(folder)
    if not name and submission.assignment not in course:
        if not noted:
            raise BadFile(
                "This file has neither the comments of a blank answer file nor an “assignment:” line that the course "
                "knows. Start from the answers.txt that came with the sheet, or pass --assignment and --course."
            )
        return noted
    assignment = course.named_by_instructor(name) if name else course.assignment(submission.assignment)
    if noted and not noted.keys() < assignment._points.keys():
        return noted
    is_public = submission.variant in ("", ORIGINAL) or (submission.variant.isascii() and submission.variant.isdigit())
    variant = draw(assignment, submission.variant[:30]) if is_public else None
    forms = {}
    for part_id in assignment._points:
        key, _, part = part_id.partition(".")
        forms[part_id] = variant._questions[key].form(part) if variant else assignment._exercises[key].forms[part]
    return forms | noted
