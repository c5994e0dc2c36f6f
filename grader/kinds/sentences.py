"""Words in order: one sentence, or several, a line each."""

import re
from fractions import Fraction
from typing import Any

from grader.errors import CourseError, Unreadable
from grader.kinds.base import RIGHT, Check, Form, Judgement, Kind, wrong
from grader.markup import escape
from grader.reading import words

Words = tuple[str, ...]
_LINKS = ("and", "as", "then", "-", "true", "true:", "predicted", "predicted:")


def _sentence(text: str, form: Form) -> Words:
    found = words.split(text)
    while found and found[0] in form.optional[:1]:
        found.pop(0)
    while found and found[-1] in form.optional[-1:]:
        found.pop()
    if form.names:
        found = [word for word in found if word not in _LINKS or words.find(word, form.names)]
        return tuple(words.pick(word, form.names, "words on offer") for word in found)
    return tuple(found)


def _adopt(value: Any, form: Form) -> Words:
    if not isinstance(value, str | list | tuple):
        raise CourseError(f"{value!r} is not a sentence. Give a string or a list of words.")
    return _sentence(value if isinstance(value, str) else " ".join(map(str, value)), form)


def _markers(form: Form) -> str:
    return f"; {' and '.join(form.optional)} may be left out" if form.optional else ""


class Sentence(Kind[Words]):
    def describe(self, form: Form) -> str:
        return f"The words in order, with spaces between{_markers(form)}."

    def read(self, text: str, form: Form) -> Words:
        if not (sentence := _sentence(" ".join(words.lines(text)), form)):
            raise Unreadable("There are no words here. Write them in order, with spaces between.")
        return sentence

    def show(self, value: Words) -> str:
        return " ".join(value)

    def judge(self, answer: Words, key: Words, form: Form) -> Judgement:
        if answer == key:
            return RIGHT
        same = next((at for at, (a, b) in enumerate(zip(answer, key, strict=False)) if a != b), None)
        if same is None:
            return wrong("It stops too early." if len(answer) < len(key) else "It goes on too long.")
        return wrong(f"It goes astray at word {same + 1}, “{escape(answer[same])}”.")

    def adopt(self, value: Any, form: Form) -> Words:
        return _adopt(value, form)


class Sentences(Kind[tuple[Words, ...]]):
    """Credit is by sentence. Lines beyond the number asked for count too, so guessing does not pay."""

    def describe(self, form: Form) -> str:
        return f"{form.count} sentences, one on each line{_markers(form)}."

    def read(self, text: str, form: Form) -> tuple[Words, ...]:
        lines = words.lines(re.sub(r"(?m)^\s*\(?[a-z]\)\s", "", text))
        if len(lines) == 1:
            # On one line, sentences end at the closing marker or, without markers, at punctuation.
            marked = len(form.optional) > 1 and form.optional[-1] in lines[0]
            lines = lines[0].split(form.optional[-1]) if marked else re.split(r"[;,.|]|(?<!<)/", lines[0])
        if not (sentences := tuple(filter(None, (_sentence(line, form) for line in lines)))):
            raise Unreadable("There are no sentences here. Write one on each line.")
        return sentences

    def show(self, value: tuple[Words, ...]) -> str:
        return "\n".join(map(" ".join, value))

    def judge(self, answer: tuple[Words, ...], key: tuple[Words, ...], form: Form) -> Judgement:
        left = list(key)
        return self.meets(answer, lambda line: left.remove(line) if line in left else "This is not one of them.", form)

    def meets(self, answer: tuple[Words, ...], check: Check, form: Form) -> Judgement:
        complaints = [f"Sentence {at}: {fault}" for at, line in enumerate(answer, 1) if (fault := check(line))]
        credit = Fraction(len(answer) - len(complaints), max(len(answer), form.count))
        if len(answer) < form.count:
            complaints.append(f"The part asks for {form.count} sentences, and this has {len(answer)}.")
        return Judgement(credit, " ".join(complaints[:6]))

    def adopt(self, value: Any, form: Form) -> tuple[Words, ...]:
        return tuple(_adopt(line, form) for line in value)
