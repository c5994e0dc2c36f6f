"""How a student's answer is read. No key is asked for."""

from typing import NamedTuple

from grader.answer_files.submission import Answer
from grader.courses.variant import Variant
from grader.errors import CourseError, Undecided, Unreadable
from grader.markup import to_inline_html
from grader.part_id import PartId


class Preview(NamedTuple):
    """With neither, there is nothing to say: it is prose, or could not be checked."""

    html: str = ""
    fault: str = ""


def preview(part: PartId, answer: Answer, variant: Variant) -> Preview:
    if answer.doubt:
        return Preview(fault=answer.doubt)
    try:
        question = variant.questions[part.exercise]
        form = question.form(part.name)
        reading = form.read(answer.text, question.words_of(part.name))
    except (Undecided, CourseError):
        return Preview()
    except Unreadable as error:
        return Preview(fault=str(error))
    if reading.false_steps:
        return Preview(fault=f"A step of the working is false: {reading.false_steps[0][0]}")
    return Preview(to_inline_html(form.typeset(reading.value)))
