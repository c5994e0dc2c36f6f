"""One of a few named options."""

from collections.abc import Iterable
from random import Random
from typing import Any

from grader.errors import CourseError, suggest
from grader.kinds.base import RIGHT, Judgement, Pick, Reading, Spec, wrong
from grader.kinds.exact import is_truth
from grader.kinds.options import Listed, WithOptions, options_of
from grader.reading import words
from grader.reading.choosing import chosen, option_named
from grader.reading.spelling import clean


class ChoiceSpec(Spec, frozen=True):
    options: Listed = []

    def form(self) -> "Choice":
        return Choice(options_of(self.options))


class Choice(WithOptions[str]):
    noun = "a choice"
    easily_guessed = True

    def implied_options(self, value: Any) -> Iterable[str]:
        return ("yes", "no") if is_truth(value) else ()

    def describe(self) -> str:
        return f"One of: {', '.join(self.options)}."

    def quiz_field(self, value: str) -> Pick:
        return Pick(tuple(self.options), value)

    def key_from(self, value: Any) -> str:
        return self.adopt(value)

    def adopt(self, value: Any) -> str:
        text = {"True": "yes", "False": "no"}.get(str(value), str(value))
        if (found := self._option(text)) is None:
            raise CourseError(f"the key {text!r} is not among the part's options. {suggest(text, self.options)}")
        return found

    def parse(self, text: str, name: str) -> Reading[str]:
        if not self.options:
            return Reading(words.fold(clean(text)))
        if found := self._option(clean(text)) or self._option(text):
            return Reading(found)
        option, clause, taken = chosen(text, self.options, name)
        return Reading(option, taken, clause.line)

    def _option(self, text: str) -> str | None:
        return option_named(text, self.options)

    def show(self, value: str) -> str:
        return value

    def judge(self, answer: str, key: str) -> Judgement:
        return RIGHT if answer == key else wrong()

    def slip(self, value: str, rng: Random) -> str:
        return rng.choice([option for option in self.options if option != value] or [value])
