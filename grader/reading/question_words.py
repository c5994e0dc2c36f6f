"""The words of the question that an answer is for. They are not the key, so the reader may have them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class QuestionWords:
    name: str = ""  # the part's


NO_QUESTION = QuestionWords()
