"""One student: list, sheet, key and check."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.app import ClassOption, CourseOption, VariantOption, app, count, say, warn
from grader.errors import BadFile, GraderError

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
                found = source.assignment(name)
                table.add_row(
                    *map(Text, (name, found.title, str(len(found.for_variant("1").points)), points(found.max_score)))
                )
        Console().print(table, "")


@app.command(rich_help_panel=PANEL)
def sheet(
    assignment: Annotated[str, typer.Argument(help="An assignment or an exercise; see `grader list`.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write sheet.html and answers.txt.")],
    variant: VariantOption = None,
    with_pdf: Annotated[bool, typer.Option("--pdf", help="Also write sheet.pdf.")] = False,
    course: CourseOption = None,
) -> None:
    """Write a question sheet and a blank answer file."""
    from grader.courses.terms import SITE_ONLY, keys_set
    from grader.files import decode, write
    from grader.rendering.pdf import pdf
    from grader.rendering.sheets import sheet_files
    from grader.workers.pool import Workers
    from grader.workers.tickets import Ticket, on_variant

    ticket = Ticket.named(course, assignment, variant)
    with Workers() as workers:
        files: dict[str, str | bytes] = {**on_variant(workers, ticket, sheet_files)}
        if with_pdf:
            files["sheet.pdf"] = on_variant(workers, ticket, pdf)
    if (existing := out / "answers.txt").exists() and _has_answers(decode(existing.read_bytes())):
        raise GraderError(f"{existing} has answers in it. Move it, or choose another --out.")
    for name, content in files.items():
        write(out / name, content)
    if keys := keys_set(ticket.setup.assignment.spec, SITE_ONLY):
        say(f"Open {out / 'sheet.html'} to look it over. It is not for students: only the site can keep `{keys[0]}`.")
        return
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
    pdf_file: Annotated[
        Path | None, typer.Option("--pdf", metavar="FILE", help="Write the worked solutions as a PDF instead.")
    ] = None,
    course: CourseOption = None,
) -> None:
    """Print an answer file that earns full marks."""
    from functools import partial

    from grader.classes.classroom import Classroom
    from grader.classes.submissions.key_mark import marked_as_key
    from grader.files import write
    from grader.rendering.pdf import pdf
    from grader.rendering.sheets import key_file
    from grader.workers.pool import Workers
    from grader.workers.tickets import Ticket, on_variant

    if class_ and variant:
        raise GraderError("In a class, each student has a variant of their own. Leave out --variant.")
    if class_:
        with Classroom(class_, course) as room:
            entrant = room.roster.find_entrant(name)
            student = room.roster.people.find(name) or room.roster.members(entrant)[0]
            ticket, who = room.ticket(entrant), student.id
    else:
        ticket, who = Ticket.named(course, name, variant), ""
    with Workers() as workers:
        if pdf_file:
            write(pdf_file, on_variant(workers, ticket, partial(pdf, student=who, with_key=True)), private=bool(class_))
            return
        text = on_variant(workers, ticket, partial(key_file, student=who))
    say(marked_as_key(text) if class_ else text)


@app.command(rich_help_panel=PANEL)
def check(
    file: Annotated[Path, typer.Argument(help="An answer file.")],
    assignment: Annotated[str | None, typer.Option(metavar="NAME", help="Overrides the file's header.")] = None,
    course: CourseOption = None,
    explain: Annotated[bool, typer.Option("--explain", help="Also list the reading rules that fired.")] = False,
) -> None:
    """Show how each answer is read, without any key."""
    from grader.answer_files.submission import read
    from grader.courses.course import Course
    from grader.integrations import ci
    from grader.rendering.environment import page
    from grader.workers.checking_files import readings_of
    from grader.workers.walk import Problem

    if not file.is_file():
        raise GraderError(f"{file} is not a file. Check the path.")
    try:
        found, notes = readings_of(read(file), assignment, Course(course))
    except BadFile as error:
        problems = [Problem(str(file), str(error))]
        warn(f"{file}: {error}")
    else:
        problems = [Problem(str(file), f"{r.id}: {r.fault}", False, r.answer.line) for r in found if r.fault]
        problems += [Problem(str(file), note.message, False, note.line) for note in notes]
        faults = count(len(problems), "fault")
        say(page(course, "check.txt", readings=found, notes=notes, explain=explain, faults=faults))
    if ci.on_github():
        ci.append_summary([], problems, course)
        for line in ci.annotations([], problems):
            typer.echo(line)
    raise typer.Exit(1 if problems else 0)
