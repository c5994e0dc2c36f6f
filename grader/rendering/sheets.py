"""What a student is given, and the key to it."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.courses.variant import Variant
from grader.errors import Unreadable
from grader.kinds import KINDS, read_answer
from grader.kinds.base import Form
from grader.reading.submission import Answer, Note, Submission
from grader.rendering.environment import page
from grader.rendering.views import views


def _page(variant: Variant, template: str, student: str, **context: object) -> str:
    assignment = variant._assignment
    context |= {"assignment": assignment, "variant": variant, "student": student, "questions": views(variant)}
    return page(assignment._course, template, due=assignment._terms.due, **context)


def sheet_files(variant: Variant, student: str = "", name: str = "") -> dict[str, str]:
    return {
        "sheet.html": _page(variant, "sheet.html", student, name=name),
        "answers.txt": _page(variant, "answers.txt", student),
    }


def key_file(variant: Variant, student: str = "") -> str:
    return _page(variant, "key.txt", student)


def forms_in_comments(submission: Submission) -> dict[str, Form]:
    """The forms that a blank answer file carries. Anyone can edit them, so grading never looks here."""
    forms = {}
    for line in submission._lines:
        if match := re.fullmatch(r"\s*# form of (\w+\.\w+): (\w+) ?(\{.*\})?\s*", line[:2000]):
            try:
                fields = json.loads(match[3] or "{}")
                names, optional = (tuple(map(str, fields.get(field, ()))) for field in ("names", "optional"))
                members = fields.get("members") if fields.get("members") in ("spans", "numbers") else "words"
                form = Form(match[2], names, members, str(fields.get("unit", "")), None, 0, optional)
            except (ValueError, TypeError, RecursionError):
                continue
            if form.kind in KINDS:
                forms[match[1]] = form
    return forms


class Reading(NamedTuple):
    id: str
    answer: Answer
    read_as: str = ""
    fault: str = ""


def readings(submission: Submission, forms: dict[str, Form]) -> tuple[list[Reading], list[Note]]:
    """How each answer is read. No key is involved."""
    answers, notes = submission._answers(forms, {name for name, form in forms.items() if form.kind == "prose"})

    def each() -> Iterator[Reading]:
        for name, form in forms.items():
            answer = answers.get(name, Answer(""))
            try:
                if answer.doubt or not answer.text:
                    yield Reading(name, answer, fault=answer.doubt)
                else:
                    text = KINDS[form.kind].show(read_answer(answer.text, form))
                    yield Reading(name, answer, f"prose, {len(text.split())} words" if form.kind == "prose" else text)
            except Unreadable as error:
                yield Reading(name, answer, fault=str(error))

    doubts = {answer.doubt for answer in answers.values()}
    return list(each()), [note for note in notes if note.message not in doubts]
