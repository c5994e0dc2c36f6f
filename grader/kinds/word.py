"""One word, as a cell of a grid."""

from dataclasses import dataclass
from random import Random
from typing import Any

from grader.errors import Unreadable, quote
from grader.kinds.base import RIGHT, Judgement, Pick, Reading, Typed, wrong
from grader.kinds.options import WithOptions
from grader.reading import words
from grader.reading.spelling import clean


@dataclass(frozen=True)
class Word(WithOptions[str]):
    noun = "a word"

    def describe(self) -> str:
        return f"One of: {', '.join(self.options)}." if self.options else "One word."

    def quiz_field(self, value: str) -> Pick | Typed:
        return Pick(tuple(self.options), value) if self.options else Typed(value)

    def adopt(self, value: Any) -> str:
        return self.read(str(value))

    def parse(self, text: str, name: str) -> Reading[str]:
        if self.options:
            return Reading(words.find(text, self.options) or words.pick(clean(text), self.options, "options"))
        if len(clean(text).split()) != 1:
            raise Unreadable(f"{quote(text)} is not one word.")
        return Reading(clean(text))

    def show(self, value: str) -> str:
        return value

    def fingerprint(self, value: str) -> str:
        return value.casefold()

    def judge(self, answer: str, key: str) -> Judgement:
        return RIGHT if answer == key or (not self.options and answer.casefold() == key.casefold()) else wrong()

    def slip(self, value: str, rng: Random) -> str:
        return rng.choice([option for option in self.options if option != value] or [value])
