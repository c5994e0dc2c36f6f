"""Finding a list of lettered steps in an answer's words."""

import re

from grader.errors import Unreadable, quote
from grader.reading import phrasing
from grader.reading.clauses import Role, check_affirmed, main_lines
from grader.reading.english import found, pattern
from grader.reading.rules import rule

_LEAD_IN = r"^(?:I )?(?:[^\W\d]{2,}+[ ']*+){1,12}?(?:[:=]|<<copulas>>:?)"  # with no single letter in it
_SENTENCE_END = re.compile(r"(?<=[^\W\d]{2})\. |(?<=[A-Z])\. (?=\w\w|\w,|I \w\w)|; (?=\w\w)")
_LETTER = re.compile(r"\b(?:[A-HJ-Z]|I(?! [a-z]{2}))\b")


def letters_in_order(text: str) -> list[str]:
    """Raises Unreadable."""
    parts = phrasing.said(text, str.isupper, letters=False)
    for aside in (clause.text for clause in parts if clause.role == Role.REMARK):
        if pattern("<<signs>>").fullmatch(aside):
            raise Unreadable(f"{quote(aside)} changes the order. List the steps as you mean them.")
    check_affirmed(" ".join(clause.opener for clause in parts if clause.role == Role.ALTERNATIVE))
    sentences = [sentence for line in main_lines(parts) for sentence in _SENTENCE_END.split(line)]
    kept = [sentence for at, sentence in enumerate(sentences) if not at or not _is_beside_the_order(sentence)]
    body = " ".join(pattern(_LEAD_IN).sub("", sentence, count=1) for sentence in kept)
    check_affirmed(" ".join(kept))
    typed = phrasing.split(re.sub(r"[>.:\-]|\b\d+[.):]", " ", pattern("<<ordering>>").sub(" ", body)))
    return list(typed[0]) if len(typed) == 1 and typed[0].isalpha() and body.isupper() else typed


@rule(
    takes={"A, B. The others are false": "A, B"},
    leaves={"A, B": "A, B"},
    part={"kind": "proof", "steps": {"one": {"text": "1"}, "two": {"text": "2"}}},
)
def _is_beside_the_order(sentence: str) -> bool:
    """A later sentence that names no step, or names steps only to call them false, is a remark."""
    if not _LETTER.search(sentence):
        return len(sentence.split()) > 2 and not found(sentence, "signs") and not re.search(r"\b[b-z]\b", sentence)
    return bool(found(sentence, "rejecting")) and not found(sentence, "negations", "conclusions")
