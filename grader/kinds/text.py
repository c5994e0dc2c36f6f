"""Exact text, such as a token or a regular expression. No character of it is passed over."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from grader.errors import CourseError, Unreadable
from grader.kinds.base import RIGHT, Form, Judgement, Prompt, Reading, Spec, wrong
from grader.kinds.diagnosis import Diagnosis, Fault
from grader.kinds.quiz_fields import SLOT, Blanks, QuizExport, TypedWord
from grader.reading.question_words import QuestionWords

Texts = tuple[str, ...]  # an answer has one, and a key each that is right
_IN_BACKTICKS = re.compile(r"(`+)(?!`)(.+?)(?<!`)\1")
_RESTYLED = str.maketrans(
    {"“": '"', "”": '"', "‘": "'", "’": "'", "–": "-", "−": "-", "—": "--", "…": "...", "\xa0": " "}
    | {"→": "->", "←": "<-", "⇒": "=>", "≤": "<=", "≥": ">=", "≠": "!="}
)


class TextSpec(Spec, frozen=True):
    ignore_case: bool = False

    def as_answer(self, value: Any, options: tuple[str, ...]) -> Any:
        return self.read_back(value, options)

    def form(self) -> "Text":
        return Text(self.ignore_case)


@dataclass(frozen=True)
class Text(Form[Texts], Diagnosis[Texts], QuizExport[Texts]):
    noun = "exact text"
    takes_any_words = True

    ignore_case: bool = False

    def prompt(self) -> Prompt:
        case = "does not matter" if self.ignore_case else "matters"
        return Prompt(f"Exact text, alone or between `backticks`. Letter case {case}.")

    def quiz_field(self, value: Texts) -> Blanks | None:
        """A quiz ignores case, and trims spaces."""
        is_a_word = self.ignore_case and len(value) == 1 and re.fullmatch(r"\w+(?: \w+)*", value[0])
        return Blanks.of(SLOT, [TypedWord(value[0])]) if is_a_word else None

    def key_from(self, value: Any) -> Texts:
        return self.adopt(value)

    def adopt(self, value: Any) -> Texts:
        texts = (
            sorted(value)
            if isinstance(value, set | frozenset)
            else value
            if isinstance(value, list | tuple)
            else [value]
        )
        if not texts or not all(isinstance(text, str) and text and text.splitlines() == [text] for text in texts):
            raise CourseError(f"{value!r} is not one line of text, or a list of such. Put each in quotes.")
        return tuple(unicodedata.normalize("NFC", text) for text in texts)

    def release(self, value: Texts) -> str:
        return value[0]

    def parse(self, text: str, question: QuestionWords) -> Reading[Texts]:
        text = unicodedata.normalize("NFC", text).strip()
        if len(text.splitlines()) != 1:
            raise Unreadable("This is not one line. Give the text alone.")
        if quoted := _IN_BACKTICKS.fullmatch(text):
            is_padded = len(quoted[1]) > 1 and quoted[2][0] == quoted[2][-1] == " "  # as around a backtick
            return Reading((quoted[2][1:-1] if is_padded else quoted[2],))
        rivals = tuple((each,) for each in _other_readings(text) if each and each != text)
        return Reading((text,), rivals=rivals, remedy="Give the text alone, between `backticks`.")

    def show(self, value: Texts) -> str:
        ticks = "`" * (1 + max(map(len, re.findall("`+", value[0])), default=0))
        return f"{ticks} {value[0]} {ticks}" if len(ticks) > 1 else f"`{value[0]}`"

    def typeset(self, value: Texts) -> str:
        return self.show(value)

    def fingerprint(self, value: Texts) -> str:
        return self._folded(value[0])

    def _folded(self, text: str) -> str:
        return text.casefold() if self.ignore_case else text

    def judge(self, answer: Texts, key: Texts) -> Judgement:
        return RIGHT if self._folded(answer[0]) in map(self._folded, key) else wrong()

    def faults(self, answer: Texts, key: Texts) -> Iterator[Fault]:
        if answer[0].casefold() in (text.casefold() for text in key):
            yield Fault("letter_case", "Only the letter case is wrong.")
        elif self._folded(answer[0]).replace(" ", "") in (self._folded(text).replace(" ", "") for text in key):
            yield Fault("spaces", "Only the spaces are wrong.")


def _other_readings(text: str) -> Iterator[str]:
    """What may be meant, if quotes, a label or a word processor have dressed it."""
    plain = text.translate(_RESTYLED)
    unlabelled = re.sub(r"^[A-Za-z' ]+?(?: ?[:=] ?| is )", "", plain)
    for each in (plain, plain.removesuffix("."), unlabelled, unlabelled.removesuffix(".")):
        yield each
        yield each.partition(" (")[0] if each.endswith(")") else re.split(r",? (?:because|since) ", each)[0]
        if wrapped := re.fullmatch(r"r?(\"|'|/|\*\*|\$)(.+)\1", each):
            yield wrapped[2]
    yield re.sub(" ?([→←⇒]) ?", r" \1 ", text).translate(_RESTYLED)
    if len(quoted := _IN_BACKTICKS.findall(text)) == 1:
        yield quoted[0][1]
