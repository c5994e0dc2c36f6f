"""An explanation, which only a person can mark."""

from random import Random
from typing import Any

from grader.errors import Unreadable
from grader.kinds.base import Form, Judgement, Reading, Spec


class ProseSpec(Spec, frozen=True):
    solver_gives_key = False
    by_person = True

    def form(self) -> "Prose":
        return Prose()


class Prose(Form[str]):
    noun = "prose"
    widget = "box"
    max_length = 20_000

    def describe(self) -> str:
        return "A few sentences, which a person will mark."

    def adopt(self, value: Any) -> str:
        return str(value)

    def parse(self, text: str, name: str) -> Reading[str]:
        return Reading(text)

    def show(self, value: str) -> str:
        return value

    def summary(self, value: str) -> str:
        return f"prose, {len(value.split())} words"

    def judge(self, answer: str, key: str) -> Judgement:
        raise Unreadable("A person must mark this.")

    def spelt(self, value: str, rng: Random) -> str:
        sentences = value.replace("\n", " ").split(". ")
        return ". ".join(sentences[: rng.randint(1, len(sentences))])
