"""The question as a blank answer file has it, so that `grader check` can read as grading does without the course."""

import re
from collections.abc import Sequence
from functools import cache

from grader.part_id import PartId
from grader.reading.question_words import QuestionWords, Wording

_FORM_NOTE = re.compile(r"# form of (\w+)\.(\w+):")


def question_in_comments(lines: Sequence[str], part: PartId) -> QuestionWords:
    return QuestionWords(part.name, cache(lambda: _wording(lines, part.exercise)))


def _wording(lines: Sequence[str], exercise: str) -> Wording:
    """A part's ask is the block of comments that ends in its form. The statement is the block under the title."""
    asks: dict[str, str] = {}
    block: list[str] = []
    statement = last_statement = ""
    for line in map(str.strip, lines):
        if note := _FORM_NOTE.match(line):
            if note[1] == exercise:
                asks[note[2]], statement = " ".join(block), last_statement
        elif line.startswith("#"):
            block.append(line[1:].strip())
        else:
            if block and block[0].startswith("===="):
                last_statement = " ".join(block[1:])
            block = []
    return Wording(asks, statement)
