"""How each answer of a file is read, by the best forms that can be had without a class's secret."""

from functools import partial

from grader.answer_files.submission import Note, Submission
from grader.courses.course import Course
from grader.courses.variant import ORIGINAL, Variant
from grader.errors import BadFile
from grader.marking.by_edition import possible_sheets
from grader.marking.checking import Asked, Checked, asked_in_comments, readings
from grader.workers.pool import Workers
from grader.workers.tickets import Setup, Ticket, on_variant


def readings_of(submission: Submission, name: str | None, course: Course) -> tuple[list[Checked], list[Note]]:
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
    assignment = assignment.for_variant(submission.variant)
    forms = {part: assignment.exercises[part.exercise].forms[part.name] for part in assignment.points}
    asked = {str(part): Asked(form, part in assignment.by_person) for part, form in forms.items()}
    varying = {
        part: item
        for part, item in noted.items()
        if part not in asked or item.form.prompt().note.get("names") or asked[part].form.prompt().needs_its_variant
    }
    return readings(submission, asked | varying)


def _readings_in_variant(submission: Submission, variant: Variant) -> tuple[list[Checked], list[Note]]:
    sheet, asked = possible_sheets(variant, submission.editions)[0], {}
    for part in variant.assignment.points:
        question, by_person = sheet.questions[part.exercise], part in variant.assignment.by_person
        asked[str(part)] = Asked(question.form(part.name), by_person, question.words_of(part.name))
    return readings(submission, asked)
