"""Words in order: one sentence, or several, a line each."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Annotated, Any

from msgspec import Meta

from grader.errors import CourseError, Unreadable
from grader.kinds.base import RIGHT, Check, Form, Judgement, Spec, wrong
from grader.kinds.options import Listed, WithOptions, options_of
from grader.markup import escape
from grader.reading import words

Words = tuple[str, ...]
_LINKS = ("and", "as", "then", "-", "true", "true:", "predicted", "predicted:")


class _WordsSpec(Spec, frozen=True):
    options: Listed = []
    optional: tuple[str, ...] = ()

    def sentence(self) -> "Sentence":
        return Sentence(options_of(self.options), self.optional)


class SentenceSpec(_WordsSpec, frozen=True):
    def form(self) -> "Sentence":
        return self.sentence()


class SentencesSpec(_WordsSpec, frozen=True):
    count: Annotated[int, Meta(ge=1)] = 1

    def form(self) -> "Sentences":
        return Sentences(self.sentence(), self.count)


@dataclass(frozen=True)
class Sentence(WithOptions[Words]):
    noun = "a sentence"

    markers: tuple[str, ...]  # an opening and a closing one, which may be left out

    def describe(self) -> str:
        return f"The words in order, with spaces between{self.about_markers()}."

    def about_markers(self) -> str:
        return f"; {' and '.join(self.markers)} may be left out" if self.markers else ""

    def note(self) -> dict[str, Any]:
        return super().note() | {"optional": self.markers}

    def adopt(self, value: Any) -> Words:
        if not isinstance(value, str | list | tuple):
            raise CourseError(f"{value!r} is not a sentence. Give a string or a list of words.")
        return self.words_of(value if isinstance(value, str) else " ".join(map(str, value)))

    def parse(self, text: str) -> Words:
        if not (sentence := self.words_of(" ".join(words.lines(text)))):
            raise Unreadable("There are no words here. Write them in order, with spaces between.")
        return sentence

    def words_of(self, line: str) -> Words:
        found = words.split(line)
        while found and found[0] in self.markers[:1]:
            found.pop(0)
        while found and found[-1] in self.markers[-1:]:
            found.pop()
        if self.options:
            found = [word for word in found if word not in _LINKS or words.find(word, self.options)]
            return tuple(words.pick(word, self.options, "words on offer") for word in found)
        return tuple(found)

    def show(self, value: Words) -> str:
        return " ".join(value)

    def judge(self, answer: Words, key: Words) -> Judgement:
        if answer == key:
            return RIGHT
        same = next((at for at, (a, b) in enumerate(zip(answer, key, strict=False)) if a != b), None)
        if same is None:
            return wrong("It stops too early." if len(answer) < len(key) else "It goes on too long.")
        return wrong(f"It goes astray at word {same + 1}, “{escape(answer[same])}”.")

    def slip(self, value: Words, rng: Random) -> str:
        return " ".join(rng.sample(value, len(value)))


@dataclass(frozen=True)
class Sentences(Form[tuple[Words, ...]]):
    """Credit is by sentence. Lines beyond the number asked for count too, so guessing does not pay."""

    noun = "sentences"
    widget = "box"

    sentence: Sentence
    count: int

    def describe(self) -> str:
        return f"{self.count} sentences, one on each line{self.sentence.about_markers()}."

    def offers(self) -> Mapping[str, str]:
        return self.sentence.offers()

    def note(self) -> dict[str, Any]:
        return {"count": self.count} | self.sentence.note()

    def adopt(self, value: Any) -> tuple[Words, ...]:
        return tuple(map(self.sentence.adopt, value))

    def parse(self, text: str) -> tuple[Words, ...]:
        lines, markers = words.lines(re.sub(r"(?m)^\s*\(?[a-z]\)\s", "", text)), self.sentence.markers
        if len(lines) == 1:
            # On one line, sentences end at the closing marker or, without markers, at punctuation.
            marked = len(markers) > 1 and markers[-1] in lines[0]
            lines = lines[0].split(markers[-1]) if marked else re.split(r"[;,.|]|(?<!<)/", lines[0])
        if not (sentences := tuple(filter(None, map(self.sentence.words_of, lines)))):
            raise Unreadable("There are no sentences here. Write one on each line.")
        return sentences

    def show(self, value: tuple[Words, ...]) -> str:
        return "\n".join(map(" ".join, value))

    def judge(self, answer: tuple[Words, ...], key: tuple[Words, ...]) -> Judgement:
        left = list(key)
        return self.meets(answer, lambda line: left.remove(line) if line in left else "This is not one of them.")

    def meets(self, answer: tuple[Words, ...], check: Check) -> Judgement:
        complaints = [f"Sentence {at}: {fault}" for at, line in enumerate(answer, 1) if (fault := check(line))]
        credit = Fraction(len(answer) - len(complaints), max(len(answer), self.count))
        if len(answer) < self.count:
            complaints.append(f"The part asks for {self.count} sentences, and this has {len(answer)}.")
        return Judgement(credit, " ".join(complaints[:6]))
