"""A choice whose options each variant shuffles and letters. Its values are the letters."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from grader.errors import CourseError
from grader.kinds.base import Prompt, Reading, Setting
from grader.kinds.choice.form import Choice
from grader.kinds.options import MAX_OPTIONS, in_order, lettered, options_of
from grader.reading import phrasing
from grader.reading.question_words import QuestionWords


@dataclass(frozen=True)
class Lettered(Choice):
    is_lettered = True

    names: Mapping[str, str] = field(default_factory=dict)  # of the options, by letter

    def in_variant(self, setting: Setting) -> "Lettered":
        posed = super().in_variant(setting)
        texts = posed.options
        if not 1 < len(texts) <= MAX_OPTIONS:
            raise CourseError(f"with `shuffle`, a choice needs 2 to {MAX_OPTIONS} `options`.")
        names = lettered(in_order(texts, setting.order))
        options = {letter: texts[name] or name for letter, name in names.items()}
        return replace(self, options=options, names=names, fill=setting.fill, key_is_an_example=posed.key_is_an_example)

    def prompt(self) -> Prompt:
        # Only words that the sheet shows as they are: an option's name, or its Jinja, may give it away.
        words = {letter: text for letter, text in self.options.items() if text and not re.search(r"\{[{%#]", text)}
        prompt = super().prompt()
        return prompt._replace(note={**prompt.note, "words": words}, needs_its_variant=not self.names)

    @property
    def _names(self) -> list[str]:
        return list(self.names.values() or self.options)

    def adopt(self, value: Any) -> str:
        """A key names its option, since the letters of a variant mean nothing in a spec."""
        letters = {name: letter for letter, name in self.names.items()}
        return letters[Choice(options_of(list(letters))).adopt(value)]

    def release(self, value: str) -> str:
        return self.names[value]

    def parse(self, text: str, question: QuestionWords) -> Reading[str]:
        """An option's own words stand for its letter."""
        meant = [letter for letter, words in self.options.items() if phrasing.find(text.strip(), [words or ""])]
        is_a_letter = phrasing.find(text.strip(), self.options)
        return Reading(meant[0]) if len(meant) == 1 and not is_a_letter else super().parse(text, question)
