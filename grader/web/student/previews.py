"""How a student's answers are read. No key is asked for."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from grader.answer_files.submission import Answer
from grader.classes.classroom import Classroom
from grader.classes.roster.entrant import Entrant
from grader.courses.variant import Variant
from grader.errors import CourseError, Undecided, Unreadable
from grader.markup import to_inline_html
from grader.part_id import PartId
from grader.web.visit import Visit


class Preview(NamedTuple):
    """With neither, there is nothing to say: it is prose, or could not be checked."""

    html: str = ""
    fault: str = ""


def previews(
    visit: Visit, room: Classroom, entrant: Entrant, answers: Mapping[str, Answer], *, may_queue: bool = False
) -> dict[str, Preview]:
    readable = room.assignment.points.keys() - room.assignment.by_person
    wanted = {part: answer for part, answer in answers.items() if part in readable and answer.text}
    if not wanted:
        return {}
    with visit.limits.reading_for(visit.account.id, may_queue=may_queue):
        return visit.site.lanes.run(room.ticket(entrant), partial(_previews, wanted))


def _previews(answers: Mapping[str, Answer], variant: Variant) -> dict[str, Preview]:
    return {} if variant.failure else {part: _preview(PartId(part), each, variant) for part, each in answers.items()}


def _preview(part: PartId, answer: Answer, variant: Variant) -> Preview:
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
