"""How each answer of a file is read. No key is involved."""

import json
from typing import Any, NamedTuple

import msgspec

from grader.answer_files.comments import question_in_comments
from grader.answer_files.submission import Answer, Note, Submission
from grader.errors import GraderError, Unreadable
from grader.kinds import KINDS
from grader.kinds.base import Form
from grader.part_id import PartId
from grader.reading.question_words import QuestionWords
from grader.reading.rules import Fired, recording


class Asked(NamedTuple):
    form: Form[Any]
    by_person: bool
    question: QuestionWords | None = None  # without it, the words are taken from the file's comments


class Checked(NamedTuple):
    id: str
    answer: Answer
    read_as: str = ""
    fault: str = ""
    taken: str = ""  # the words that were taken as the answer
    rules: tuple[Fired, ...] = ()  # those that fired


def asked_in_comments(submission: Submission) -> dict[str, Asked]:
    """The forms that a blank answer file carries. Anyone can edit them, so grading never relies on them."""
    asked = {}
    for part, (kind, note) in submission.form_notes.items():
        try:
            asked[part] = Asked(KINDS[kind].from_note(json.loads(note)), KINDS[kind].by_person)
        except (KeyError, ValueError, RecursionError, GraderError, msgspec.ValidationError):
            continue
    return asked


def readings(submission: Submission, asked: dict[str, Asked]) -> tuple[list[Checked], list[Note]]:
    answers, notes = submission.answers(asked, {part for part, item in asked.items() if item.by_person})
    doubts = {answer.doubt for answer in answers.values()}
    found = []
    for part, item in asked.items():
        question = item.question or question_in_comments(submission.lines, PartId(part))
        with recording() as fired:
            checked = _reading(part, answers.get(part, Answer("")), item, question)
        found.append(checked._replace(rules=tuple(fired)))
    return found, [note for note in notes if note.message not in doubts]


def _reading(part: str, answer: Answer, asked: Asked, question: QuestionWords) -> Checked:
    form = asked.form
    if answer.doubt or not answer.text:
        return Checked(part, answer, fault=answer.doubt)
    if form.prompt().needs_its_variant:
        return Checked(part, answer, "(not checked: the file lacks this part's “# form of” comment)")
    try:
        reading = form.read(answer.text, question)
        if reading.false_steps:
            return Checked(part, answer, fault=f"A step of the working is false: {reading.false_steps[0][0]}")
        if asked.by_person:
            return Checked(part, answer, f"prose, {len(answer.text.split())} words")
        read_as = form.as_key(reading.value) if form.prompt().table else form.show(reading.value)
        return Checked(part, answer, read_as, taken=reading.taken)
    except Unreadable as error:
        return Checked(part, answer, fault=str(error))
