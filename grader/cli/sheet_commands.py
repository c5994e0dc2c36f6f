"""What list, sheet, key and check do."""

from functools import partial
from pathlib import Path

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from grader.answer_files.submission import Note, Submission, read
from grader.classes.classroom import Classroom
from grader.cli.app import count, say, warn
from grader.courses.course import Course
from grader.courses.spec import ExerciseSpec
from grader.courses.variant import ORIGINAL, Variant
from grader.errors import BadFile, GraderError
from grader.files import decode, write
from grader.integrations import ci
from grader.marking.checking import Asked, Checked, asked_in_comments, readings
from grader.marking.editions import possible_sheets
from grader.marking.result import points
from grader.rendering.environment import page
from grader.rendering.pdf import pdf
from grader.rendering.sheets import key_file, sheet_files
from grader.workers.pool import Workers
from grader.workers.tickets import Setup, Ticket, on_variant
from grader.workers.walk import Problem


def list_course(folder: Path | None) -> None:
    course = Course(folder)
    for heading, exercises in (("Assignment", False), ("Exercise", True)):
        table = Table(heading, "Title", "Parts", "Points", box=None, pad_edge=False)
        for name in course.names():
            if isinstance(course.spec(name), ExerciseSpec) == exercises:
                found = course.assignment(name)
                table.add_row(*map(Text, (name, found.title, str(len(found.points)), points(found.max_score))))
        Console().print(table, "")


def _public(course: Path | None, assignment: str, variant: str | None) -> Ticket:
    return Ticket.public(Setup.of(Course(course).named_by_instructor(assignment)), variant or "")


def sheet(assignment: str, out: Path, variant: str | None, course: Path | None, *, with_pdf: bool) -> None:
    ticket = _public(course, assignment, variant)
    with Workers() as workers:
        files: dict[str, str | bytes] = {**on_variant(workers, ticket, sheet_files)}
        if with_pdf:
            files["sheet.pdf"] = on_variant(workers, ticket, pdf)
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


def key(name: str, variant: str | None, folder: Path | None, pdf_file: Path | None, course: Path | None) -> None:
    if folder and variant:
        raise GraderError("In a class, each student has a variant of their own. Leave out --variant.")
    if folder:
        with Classroom(folder, course) as room:
            entrant = room.find_entrant(name)
            student = room.roster.people.find(name) or room.roster.members(entrant)[0]
            ticket, who = room.ticket(entrant), student.id
    else:
        ticket, who = _public(course, name, variant), ""
    with Workers() as workers:
        if pdf_file:
            write(pdf_file, on_variant(workers, ticket, partial(pdf, student=who, with_key=True)))
        else:
            say(on_variant(workers, ticket, partial(key_file, student=who)))


def check(file: Path, assignment: str | None, course: Path | None, *, explain: bool) -> int:
    """Returns the exit status."""
    if not file.is_file():
        raise GraderError(f"{file} is not a file. Check the path.")
    try:
        found, notes = _readings(read(file), assignment, Course(course))
    except BadFile as error:
        problems = [Problem(str(file), str(error))]
        warn(f"{file}: {error}")
    else:
        problems = [Problem(str(file), f"{r.id}: {r.fault}", False, r.answer.line) for r in found if r.fault]
        problems += [Problem(str(file), note.message, False, note.line) for note in notes]
        say(
            page(
                course, "check.txt", readings=found, notes=notes, explain=explain, faults=count(len(problems), "fault")
            )
        )
    if ci.on_github():
        ci.append_summary([], problems, course)
        for line in ci.annotations([], problems):
            typer.echo(line)
    return 1 if problems else 0


def _readings(submission: Submission, name: str | None, course: Course) -> tuple[list[Checked], list[Note]]:
    """By the course's forms if it has the assignment, and otherwise by those in the file's comments."""
    noted = asked_in_comments(submission)
    if not name and submission.assignment not in course:
        if not noted:
            raise BadFile(
                "This file has neither the comments of a blank answer file nor an “assignment:” line that the course "
                "knows. Start from the answers.txt that came with the sheet, or pass --assignment and --course."
            )
        return readings(submission, noted)
    assignment = course.named_by_instructor(name) if name else course.assignment(submission.assignment)
    if noted and not noted.keys() <= assignment.points.keys():
        return readings(submission, noted)
    if submission.variant in ("", ORIGINAL) or (submission.variant.isascii() and submission.variant.isdigit()):
        with Workers() as workers:
            ticket = Ticket.public(Setup.of(assignment), submission.variant[:30])
            return on_variant(workers, ticket, partial(_readings_in_variant, submission))
    # A class's variant is secret, so only the file's comments know the options that come from its data.
    forms = {part: assignment.exercises[part.exercise].forms[part.name] for part in assignment.points}
    asked = {str(part): Asked(form, part in assignment.by_person) for part, form in forms.items()}
    varying = {
        part: item
        for part, item in noted.items()
        if item.form.prompt().note.get("names") or asked[part].form.prompt().needs_its_variant
    }
    return readings(submission, asked | varying)


def _readings_in_variant(submission: Submission, variant: Variant) -> tuple[list[Checked], list[Note]]:
    sheet, asked = possible_sheets(variant, submission.editions)[0], {}
    for part in variant.assignment.points:
        question, by_person = sheet.questions[part.exercise], part in variant.assignment.by_person
        asked[str(part)] = Asked(question.form(part.name), by_person, question.words_of(part.name))
    return readings(submission, asked)
