"""The previews of a student's answers, made in a worker."""

from collections.abc import Mapping
from functools import partial

from grader.answer_files.submission import Answer
from grader.classes.classroom import Classroom
from grader.classes.roster.entrant import Entrant
from grader.courses.variant import Variant
from grader.marking.previews import Preview, preview
from grader.part_id import PartId
from grader.web.visit import Visit


def previews(
    visit: Visit, room: Classroom, entrant: Entrant, answers: Mapping[str, Answer], *, may_queue: bool = False
) -> dict[str, Preview]:
    assignment = room.assignment_of(entrant)
    readable = assignment.points.keys() - assignment.by_person
    wanted = {part: answer for part, answer in answers.items() if part in readable and answer.text}
    if not wanted:
        return {}
    with visit.limits.reading_for(visit.account.id, may_queue=may_queue):
        return visit.site.lanes.run(room.ticket(entrant), partial(_previews, wanted))


def _previews(answers: Mapping[str, Answer], variant: Variant) -> dict[str, Preview]:
    return {} if variant.failure else {part: preview(PartId(part), each, variant) for part, each in answers.items()}
