"""Optional for a kind: the field with which a quiz system takes its answers."""

from abc import abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import Generic, NamedTuple

from grader.kinds.base import Form, V

SLOT = "QUIZFIELD"  # stands for a field in the text of Blanks


class Band(NamedTuple):
    """A field of a quiz system that takes a decimal."""

    centre: Fraction
    margin: Fraction


class Pick(NamedTuple):
    """A field of a quiz system that takes one option."""

    options: tuple[str, ...]
    right: str


class TypedWord(NamedTuple):
    """A field of a quiz system that takes one word."""

    right: str


class Ticks(NamedTuple):
    """A field of a quiz system that takes several options."""

    options: tuple[str, ...]
    right: frozenset[str]


class Blanks(NamedTuple):
    """Several fields for one part, which share its points."""

    text: str  # Markdown, with a SLOT for each
    fields: list[Band | Pick | TypedWord]

    @staticmethod
    def of(text: str, fields: Sequence["QuizField | None"]) -> "Blanks | None":
        """None unless each is a simple field."""
        simple = [field for field in fields if isinstance(field, Band | Pick | TypedWord)]
        return Blanks(text, simple) if len(simple) == len(fields) else None


QuizField = Band | Pick | TypedWord | Ticks | Blanks


class QuizExport(Generic[V]):
    @abstractmethod
    def quiz_field(self, value: V) -> QuizField | None:
        """The field with which a quiz system accepts `value`, if it has one."""


def quiz_field(form: Form[V], value: V) -> QuizField | None:
    return form.quiz_field(value) if isinstance(form, QuizExport) else None
