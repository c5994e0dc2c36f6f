"""The kinds of answer: how each is read, judged and shown. A new kind is one module and one entry in KINDS."""

from typing import Any

from grader.kinds.base import Form, Kind
from grader.kinds.choice import Choice
from grader.kinds.formula import FORMULA
from grader.kinds.number import NUMBER
from grader.kinds.proof import Proof
from grader.kinds.prose import Prose
from grader.kinds.sentences import Sentence, Sentences
from grader.kinds.sets import SET
from grader.kinds.table import Table
from grader.reading.grammar import MAX_LENGTH, check_length

MAX_PROSE_LENGTH = 20_000

KINDS: dict[str, Kind[Any]] = {
    "number": NUMBER,
    "formula": FORMULA,
    "choice": Choice(),
    "set": SET,
    "table": Table(),
    "sentence": Sentence(),
    "sentences": Sentences(),
    "proof": Proof(),
    "prose": Prose(),
}


def read_answer(text: str, form: Form) -> Any:
    """The value of what a student typed. Raises Unreadable."""
    check_length(text, MAX_PROSE_LENGTH if form.kind == "prose" else MAX_LENGTH)
    return KINDS[form.kind].read(text, form)
