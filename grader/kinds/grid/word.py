"""One word, or a set of them, as a cell of a grid. A sign like $ is a word too."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from typing import Any

from grader.errors import CourseError, Unreadable, quote
from grader.kinds.base import RIGHT, Judgement, Prompt, Reading, wrong
from grader.kinds.cell import Cell
from grader.kinds.options import WithOptions, prompt_with
from grader.kinds.quiz_fields import Pick, QuizExport, TypedWord
from grader.kinds.sets.reader import is_empty
from grader.kinds.simulation import Simulation
from grader.maths.spelling import clean
from grader.reading import phrasing
from grader.reading.question_words import QuestionWords


@dataclass(frozen=True)
class Word(WithOptions[str], Cell[str], QuizExport[str], Simulation[str]):
    noun = "a word"

    case_matters: bool = False

    def prompt(self) -> Prompt:
        return prompt_with(self.options, f"One of: {', '.join(self.options)}." if self.options else "One word.")

    def quiz_field(self, value: str) -> Pick | TypedWord | None:
        return Pick(tuple(self.options), value) if self.options else None if self.case_matters else TypedWord(value)

    def adopt(self, value: Any) -> str:
        return self.read(str(value)).value

    def parse(self, text: str, question: QuestionWords) -> Reading[str]:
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
class Words(Cell[frozenset[str]], Simulation[frozenset[str]]):
    noun = "a set"

    word: Word

    def prompt(self) -> Prompt:
        return Prompt("A set, with commas between its members, or - if it is empty.", note=self.word.prompt().note)

    def adopt(self, value: Any) -> frozenset[str]:
        if not isinstance(value, Iterable):
            raise CourseError(f"{value!r} is not a collection. Give a set of words.")
        return frozenset(map(self.word.adopt, value))

    def parse(self, text: str, question: QuestionWords) -> Reading[frozenset[str]]:
        if is_empty(clean(text)) and text not in self.word.options:
            return Reading(frozenset())
        body = re.sub(r"^(?:\\?\{(.*?)\\?\}|\((.+,.+)\)|\[(.+)\])$", r"\1\2\3", text.strip())
        if self.word.options and not any("/" in option for option in self.word.options):
            body = re.sub(r" ?\([\d.e-]+\)|/| and ", " ", body)  # with probabilities, as a chart may have them
        members = (re.sub(r"^(['\"])(.+)\1$", r"\2", member) for member in re.split(r"[\s,;]+", body) if member)
        return Reading(frozenset(self.word.read(member).value for member in members))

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
