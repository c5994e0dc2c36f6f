"""One of a few named options."""

import re
from collections.abc import Iterable
from random import Random
from typing import Any

from grader.errors import CourseError, Unreadable, quote, suggest
from grader.kinds.base import RIGHT, Judgement, Pick, Spec, wrong
from grader.kinds.exact import is_truth
from grader.kinds.options import Listed, WithOptions, options_of
from grader.reading import words
from grader.reading.chain import is_label, links
from grader.reading.spelling import clean

_SYNONYMS = [("yes", "y", "true"), ("no", "n", "false")]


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

    def parse(self, text: str) -> str:
        typed = clean(text)
        if not self.options:
            return words.fold(typed)
        if found := self._option(typed) or self._option(text):
            return found
        *labels, last = links(typed)
        named = {word for label in labels for word in words.split(label) if self._option(word)}
        if all(map(is_label, labels)) and not named and (found := self._option(last)):
            return found
        raise Unreadable(f"{quote(text)} is not one of the options. Write just one of: {', '.join(self.options)}.")

    def _option(self, text: str) -> str | None:
        word, names = words.fold(text).rstrip("!"), self.options
        spellings = [text, word, re.sub(r"^[(\[]?([^()\[\]]+)[)\]]$", r"\1", word)]
        spellings.append(re.sub(r"^(the|option|choice|model|system|stage|class|genre) |(?:'s)?(?: test)?$", "", word))
        spellings += [name for name in names if re.sub(r"[\s_-]", "", name.casefold()) == re.sub(r"[\s_-]", "", word)]
        spellings += next((group for group in _SYNONYMS if word in group and len(names) == 2), ())
        return next(filter(None, (words.find(spelling, names) for spelling in spellings)), None)

    def show(self, value: str) -> str:
        return value

    def judge(self, answer: str, key: str) -> Judgement:
        return RIGHT if answer == key else wrong()

    def slip(self, value: str, rng: Random) -> str:
        return rng.choice([option for option in self.options if option != value] or [value])
