"""One word, or a set of them, as a cell of a grid. A sign like $ is a word too."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from typing import Any

from grader.errors import CourseError, Unreadable, quote
from grader.kinds.base import RIGHT, Form, Judgement, Pick, Reading, Typed, wrong
from grader.kinds.options import WithOptions
from grader.kinds.sets.reader import is_empty
from grader.maths.spelling import clean
from grader.reading import phrasing


@dataclass(frozen=True)
class Word(WithOptions[str]):
    noun = "a word"

    case_matters: bool = False

    def describe(self) -> str:
        return f"One of: {', '.join(self.options)}." if self.options else "One word."

    def quiz_field(self, value: str) -> Pick | Typed | None:
        return Pick(tuple(self.options), value) if self.options else None if self.case_matters else Typed(value)

    def adopt(self, value: Any) -> str:
        return self.read(str(value))

    def parse(self, text: str, name: str) -> Reading[str]:
        word = text.strip()
        if word not in self.options and re.search(r"\\|^\$.+\$$", word):
            word = "$" if word == "\\$" else clean(word)
        if self.options:
            return Reading(phrasing.pick(word, self.options, "options"))
        if len(word.split()) != 1:
            raise Unreadable(f"{quote(text)} is not one word.")
        return Reading(word)

    def show(self, value: str) -> str:
        return value

    def fingerprint(self, value: str) -> str:
        return value if self.options or self.case_matters else value.casefold()

    def judge(self, answer: str, key: str) -> Judgement:
        return RIGHT if self.fingerprint(answer) == self.fingerprint(key) else wrong()

    def slip(self, value: str, rng: Random) -> str:
        return rng.choice([option for option in self.options if option != value] or [value])


@dataclass(frozen=True)
class Words(Form[frozenset[str]]):
    noun = "a set"

    word: Word

    def describe(self) -> str:
        return "A set, with commas between its members, or - if it is empty."

    def note(self) -> dict[str, Any]:
        return self.word.note()

    def adopt(self, value: Any) -> frozenset[str]:
        if not isinstance(value, Iterable):
            raise CourseError(f"{value!r} is not a collection. Give a set of words.")
        return frozenset(map(self.word.adopt, value))

    def parse(self, text: str, name: str) -> Reading[frozenset[str]]:
        if is_empty(clean(text)) and text not in self.word.options:
            return Reading(frozenset())
        body = re.sub(r"^(?:\\?\{(.*?)\\?\}|\((.+,.+)\)|\[(.+)\])$", r"\1\2\3", text.strip())
        if self.word.options and not any("/" in option for option in self.word.options):
            body = re.sub(r" ?\([\d.e-]+\)|/| and ", " ", body)  # with probabilities, as a chart may have them
        members = (re.sub(r"^(['\"])(.+)\1$", r"\2", member) for member in re.split(r"[\s,;]+", body) if member)
        return Reading(frozenset(map(self.word.read, members)))

    def show(self, value: frozenset[str]) -> str:
        return f"{{{', '.join(sorted(value))}}}"

    def fingerprint(self, value: frozenset[str]) -> str:
        return self.show(frozenset(map(self.word.fingerprint, value)))

    def judge(self, answer: frozenset[str], key: frozenset[str]) -> Judgement:
        return RIGHT if self.fingerprint(answer) == self.fingerprint(key) else wrong()

    def is_empty(self, value: frozenset[str]) -> bool:
        return not value

    def slip(self, value: frozenset[str], rng: Random) -> str:
        return self.show(value ^ {rng.choice(sorted(self.word.options or value or "x"))})
