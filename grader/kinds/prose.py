"""An explanation, which only a person can mark."""

from typing import Any

from grader.errors import Unreadable
from grader.kinds.base import Form, Judgement, Kind


class Prose(Kind[str]):
    def describe(self, form: Form) -> str:
        return "A few sentences, which a person will mark."

    def read(self, text: str, form: Form) -> str:
        return text

    def show(self, value: str) -> str:
        return value

    def judge(self, answer: str, key: str, form: Form) -> Judgement:
        raise Unreadable("A person must mark this.")

    def adopt(self, value: Any, form: Form) -> str:
        return str(value)
