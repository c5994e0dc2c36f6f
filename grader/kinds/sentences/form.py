"""Words in order: one sentence, or several, a line each."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Annotated, Any

from msgspec import Meta

from grader.errors import CourseError, Unreadable
from grader.kinds.base import RIGHT, Check, Form, Judgement, Prompt, Reading, Setting, Spec, wrong
from grader.kinds.diagnosis import Diagnosis, Fault
from grader.kinds.options import Listed, WithOptions, options_of, prompt_with
from grader.kinds.sentences.reader import BRACKETS, SentenceReader
from grader.kinds.simulation import Simulation
from grader.markup import escape
from grader.reading import phrasing
from grader.reading.english import found
from grader.reading.question_words import QuestionWords

Words = tuple[str, ...]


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
class Sentence(WithOptions[Words], Diagnosis[Words], Simulation[Words]):
    noun = "a sentence"

    markers: tuple[str, ...]  # an opening and a closing one, which may be left out
    slots: tuple[tuple[str, ...], ...] = ()  # for each place in the answer, what students call it
    links: tuple[str, ...] = ()  # what may stand between its words, and keeps their order

    def prompt(self) -> Prompt:
        how = f"The words in order, with spaces between{self.about_markers()}."
        return prompt_with(self.options, how, optional=self.markers, slots=self.slots, links=self.links)

    def about_markers(self) -> str:
        return f"; {' and '.join(self.markers)} may be left out" if self.markers else ""

    def adopt(self, value: Any) -> Words:
        if not isinstance(value, str | list | tuple):
            raise CourseError(f"{value!r} is not a sentence. Give a string or a list of words.")
        return self.reader.key(value if isinstance(value, str) else " ".join(map(str, value)))

    @property
    def reader(self) -> SentenceReader:
        return SentenceReader(self.options, self.markers, self.slots, self.links)

    def parse(self, text: str, question: QuestionWords) -> Reading[Words]:
        taken = " ".join(self.reader.lines(text))
        if not (sentence := self.reader.words_of(taken)):
            raise Unreadable("There are no words here. Write them in order, with spaces between.")
        return Reading(sentence, taken)

    def show(self, value: Words) -> str:
        return " ".join(value)

    def judge(self, answer: Words, key: Words) -> Judgement:
        if answer == key:
            return RIGHT
        if not self.options and BRACKETS.isdisjoint(key):
            plain = tuple(word for word in answer if word not in BRACKETS)
            if not BRACKETS.isdisjoint(answer) and plain[: len(key)] == key:
                raise Unreadable("It is not clear whether what is in brackets belongs to the sentence.")
            if plain[: len(key)] == key and found(" ".join(plain[len(key) :][:1]), "reasons", "tails"):
                raise Unreadable("It is not clear where the sentence ends. Write it alone.")
            if plain[-len(key) :] == key and phrasing.is_filler(plain[0]):
                raise Unreadable("It is not clear where the sentence starts. Write it alone.")
        same = next((at for at, (a, b) in enumerate(zip(answer, key, strict=False)) if a != b), None)
        if same is None:
            return wrong("It stops too early." if len(answer) < len(key) else "It goes on too long.")
        return wrong(f"It goes astray at word {same + 1}, “{escape(answer[same])}”.")

    def faults(self, answer: Words, key: Words) -> Iterator[Fault]:
        if answer == key[::-1]:
            yield Fault("reversed", "These are the right words, in the opposite order.")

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

    def prompt(self) -> Prompt:
        one = self.sentence.prompt()
        how = f"{self.count} sentences, one on each line{self.sentence.about_markers()}."
        return Prompt(how, one.offers, note={"count": self.count, **one.note})

    def adopt(self, value: Any) -> tuple[Words, ...]:
        return tuple(map(self.sentence.adopt, value))

    def parse(self, text: str, question: QuestionWords) -> Reading[tuple[Words, ...]]:
        if not (sentences := self.sentence.reader.sentences(text)):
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
