"""Words in order: one sentence, or several, a line each."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from random import Random
from typing import Annotated, Any

from msgspec import Meta

from grader.errors import CourseError, Unreadable
from grader.kinds.base import RIGHT, Check, Form, Judgement, Reading, Setting, Spec, wrong
from grader.kinds.options import Listed, WithOptions, options_of
from grader.markup import escape
from grader.reading import words
from grader.reading.clauses import bracketed, check_affirmed, main_lines
from grader.reading.dialects import plain_lines, unlisted
from grader.reading.wording import pattern

Words = tuple[str, ...]
_LINKS = ("and", "as", "then", "-", "|")
_BRACKETS = frozenset("()[]{}")


class _WordsSpec(Spec, frozen=True):
    options: Listed = []
    optional: tuple[str, ...] = ()
    slots: tuple[tuple[str, ...], ...] = ()
    links: tuple[str, ...] = ()

    def sentence(self) -> "Sentence":
        return Sentence(options_of(self.options), self.optional, self.slots, self.links)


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
    slots: tuple[tuple[str, ...], ...] = ()  # for each place in the answer, what students call it
    links: tuple[str, ...] = ()  # what may stand between its words, and keeps their order

    def describe(self) -> str:
        return f"The words in order, with spaces between{self.about_markers()}."

    def about_markers(self) -> str:
        return f"; {' and '.join(self.markers)} may be left out" if self.markers else ""

    def note(self) -> dict[str, Any]:
        return super().note() | {"optional": self.markers, "slots": self.slots, "links": self.links}

    def adopt(self, value: Any) -> Words:
        if not isinstance(value, str | list | tuple):
            raise CourseError(f"{value!r} is not a sentence. Give a string or a list of words.")
        return self._known(self._tokens(value if isinstance(value, str) else " ".join(map(str, value))))

    def parse(self, text: str, name: str) -> Reading[Words]:
        taken = " ".join(self.lines(text))
        if not (sentence := self.words_of(taken)):
            raise Unreadable("There are no words here. Write them in order, with spaces between.")
        return Reading(sentence, taken)

    def lines(self, text: str) -> list[str]:
        """Without labels and remarks. Without options, only what no sentence could hold is a remark."""
        if self.options:
            is_own = words.among([*self.options, *self.markers, *self.links, *chain(*self.slots), "then", "as"])
            lines = main_lines(words.said(text, is_own), self._has_words)
        else:
            plain = unlisted(plain_lines(text), dashes=True)
            lines = [re.sub(r"^([^()]+) \([^()]*[\d=][^()]*\)$| (?:#|//) .*", r"\1", line.text) for line in plain]
        return [line for line in map(self._without_label, lines) if line]

    def _has_words(self, text: str) -> bool:
        return any(words.find(word, self.options) and not words.is_filler(word) for word in words.split(text))

    def _without_label(self, line: str) -> str:
        if not self.options:
            return re.sub(r"^[^\W\d]\w*(?: \w+)? ?(?::|(?<= )=)(?: |$)", "", line)
        # "The sentence is …" may use words of the sentence, but has one that is none of them.
        start = 0
        for end in pattern(r"[:=]|<<copulas>>:?").finditer(line):
            head = words.split(line[start : end.start()])
            own = [word for word in head if words.find(word, self.options)]
            if not all(map(words.is_filler, own)) or any(
                pattern(_any(slot)).search(line[: end.end()]) for slot in self.slots
            ):
                break
            if len(own) < len(head) and not words.find(head[-1], self.options):
                start = end.end()
        check_affirmed(line[:start])
        return line[start:].strip()

    def words_of(self, line: str) -> Words:
        if not self.options:
            return self._known(self._tokens(line))
        if ordered := self._by_slots(line):
            return ordered
        line = (
            pattern(rf"(?:<<copulas>> (?:most )?(?:often )?)?{_any(self.links)}").sub(" ", line) if self.links else line
        )
        typed = self._tokens(line)
        return self._known([word for word in typed if word not in _LINKS or words.find(word, self.options)])

    def _by_slots(self, line: str) -> Words:
        """`second: b, first: a` in the order of the slots. Nothing, unless each slot is named."""
        slots = [list(pattern(_any(slot)).finditer(line)) for slot in self.slots]
        if not slots or any(len(matches) != 1 for matches in slots):
            return ()
        check_affirmed(line)
        named = [(m.start(), word) for m in re.finditer(r"[\w'-]+", line) if (word := words.find(m[0], self.options))]
        labels = [(matches[0].start(), place) for place, matches in enumerate(slots)]
        kinds = [isinstance(what, int) for _, what in sorted([*named, *labels], key=lambda item: item[0])]
        if len(named) != len(labels) or any(a == b for a, b in zip(kinds[::2], kinds[1::2], strict=True)):
            raise Unreadable(f"It is not clear which word is {self.slots[0][0]}. Write just the words, in order.")
        by_place = {place: word for (_, place), (_, word) in zip(sorted(labels), named, strict=True)}
        return tuple(by_place[place] for place in sorted(by_place))

    def _tokens(self, line: str) -> list[str]:
        """Brackets count, as in a tree, but for one pair around the whole."""
        line = line.strip()
        if (0, len(line)) in bracketed(line):
            line = line[1:-1]
        return [
            token
            for piece in re.split(r"([(){}\[\]])", line)
            for token in ([piece] if piece in _BRACKETS else words.split(piece))
        ]

    def _known(self, typed: list[str]) -> Words:
        while typed and typed[0] in self.markers[:1]:
            typed.pop(0)
        while typed and typed[-1] in self.markers[-1:]:
            typed.pop()
        return (
            tuple(words.pick(word, self.options, "words on offer") for word in typed) if self.options else tuple(typed)
        )

    def show(self, value: Words) -> str:
        return " ".join(value)

    def judge(self, answer: Words, key: Words) -> Judgement:
        if answer == key:
            return RIGHT
        if not self.options and _BRACKETS.isdisjoint(key):
            plain = tuple(word for word in answer if word not in _BRACKETS)
            if not _BRACKETS.isdisjoint(answer) and plain[: len(key)] == key:
                raise Unreadable("It is not clear whether what is in brackets belongs to the sentence.")
            if plain[-len(key) :] == key and words.is_filler(plain[0]):
                raise Unreadable("It is not clear where the sentence starts. Write it alone.")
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

    def in_variant(self, setting: Setting) -> "Sentences":
        return Sentences(self.sentence.in_variant(setting), self.count)

    def describe(self) -> str:
        return f"{self.count} sentences, one on each line{self.sentence.about_markers()}."

    def offers(self) -> Mapping[str, str]:
        return self.sentence.offers()

    def note(self) -> dict[str, Any]:
        return {"count": self.count} | self.sentence.note()

    def adopt(self, value: Any) -> tuple[Words, ...]:
        return tuple(map(self.sentence.adopt, value))

    def parse(self, text: str, name: str) -> Reading[tuple[Words, ...]]:
        lines, markers = self.sentence.lines(text), self.sentence.markers
        if len(lines) == 1:
            line = lines[0][1:-1] if (0, len(lines[0])) in bracketed(lines[0]) else lines[0]
            if re.fullmatch(r"(?:\[[^][]*\],? ?)+", line):  # as Python prints lists
                lines = [line[start:end] for start, end in bracketed(line)]
            elif len(markers) > 1 and markers[-1] in line:  # then sentences end at the closing marker
                lines = line.split(markers[-1])
            else:
                lines = re.split(r"[;,.|]|(?<!<)/", line)
        if not (sentences := tuple(filter(None, map(self.sentence.words_of, lines)))):
            raise Unreadable("There are no sentences here. Write one on each line.")
        return Reading(sentences)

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


def _any(phrases: tuple[str, ...]) -> str:
    return rf"(?i:\b(?:{'|'.join(map(re.escape, sorted(phrases, key=len, reverse=True)))})\b)"
