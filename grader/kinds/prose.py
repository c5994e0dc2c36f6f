"""An explanation, which only a person can mark."""

from random import Random
from typing import Any

from grader.errors import Unreadable
from grader.kinds.base import Form, Judgement, Prompt, Reading, Spec
from grader.kinds.simulation import Simulation
from grader.reading.question_words import QuestionWords


class ProseSpec(Spec, frozen=True):
    solver_gives_key = False
    by_person = True

    def form(self) -> "Prose":
        return Prose()


class Prose(Form[str], Simulation[str]):
    noun = "prose"
    takes_any_words = True
    widget = "box"
    max_length = 20_000

    def prompt(self) -> Prompt:
        return Prompt("A few sentences, which a person will mark.")

    def adopt(self, value: Any) -> str:
        return str(value)

    def parse(self, text: str, question: QuestionWords) -> Reading[str]:
        return Reading(text)

    def show(self, value: str) -> str:
        return value

    def judge(self, answer: str, key: str) -> Judgement:
        raise Unreadable("A person must mark this.")

    def spelt(self, value: str, rng: Random) -> str:
        sentences = value.replace("\n", " ").split(". ")
        return ". ".join(sentences[: rng.randint(1, len(sentences))])
