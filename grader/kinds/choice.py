"""One of a few named options."""

import re
from typing import Any

from grader.errors import CourseError, Unreadable, quote, suggest
from grader.kinds.base import RIGHT, Form, Judgement, Kind, wrong
from grader.reading import words
from grader.reading.chain import is_label, links
from grader.reading.spelling import clean

_SYNONYMS = [("yes", "y", "true"), ("no", "n", "false")]


class Choice(Kind[str]):
    def describe(self, form: Form) -> str:
        return f"One of: {', '.join(form.names)}."

    def read(self, text: str, form: Form) -> str:
        typed = clean(text)
        if not form.names:
            return words.fold(typed)
        if found := _option(typed, form) or _option(text, form):
            return found
        *labels, last = links(typed)
        named = {word for label in labels for word in words.split(label) if _option(word, form)}
        if all(map(is_label, labels)) and not named and (found := _option(last, form)):
            return found
        raise Unreadable(f"{quote(text)} is not one of the options. Write just one of: {', '.join(form.names)}.")

    def show(self, value: str) -> str:
        return value

    def judge(self, answer: str, key: str, form: Form) -> Judgement:
        return RIGHT if answer == key else wrong()

    def adopt(self, value: Any, form: Form) -> str:
        text = {"True": "yes", "False": "no"}.get(str(value), str(value))
        if (found := _option(text, form)) is None:
            raise CourseError(f"the key {text!r} is not among the part's options. {suggest(text, form.names)}")
        return found


def _option(text: str, form: Form) -> str | None:
    word = words.fold(text).rstrip("!")
    spellings = [text, word, re.sub(r"^[(\[]?([^()\[\]]+)[)\]]$", r"\1", word)]
    spellings.append(re.sub(r"^(the|option|choice|model|system|stage|class|genre) |(?:'s)?(?: test)?$", "", word))
    spellings += [name for name in form.names if re.sub(r"[\s_-]", "", name.casefold()) == re.sub(r"[\s_-]", "", word)]
    spellings += next((group for group in _SYNONYMS if word in group and len(form.names) == 2), ())
    return next(filter(None, (words.find(spelling, form.names) for spelling in spellings)), None)
