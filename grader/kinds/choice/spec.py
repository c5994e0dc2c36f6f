"""The keys of a choice."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import msgspec

from grader.errors import CourseError
from grader.kinds.base import Form, Spec
from grader.kinds.choice.form import Choice, about
from grader.kinds.choice.lettered import Lettered
from grader.kinds.options import Listed, options_of


class ChoiceSpec(Spec, frozen=True):
    options: Listed = []
    reasons: dict[str, str] = {}  # why each option is wrong, when it is; "*" is for any other
    credit: dict[str, float] = {}  # the share that an option earns when it is not the key
    shuffle: bool = False

    def check(self) -> None:
        for option, share in self.credit.items():
            if not 0 <= share <= 1:
                raise CourseError(f"`credit.{option}` is a share of the points, from 0 to 1.")

    def as_answer(self, value: Any, options: tuple[str, ...]) -> Any:
        """Of several right options, later parts go on from the first."""
        return next(iter(Choice(options_of(self.options or options)).right_in(value)), value)

    def form(self) -> Choice:
        credit = {option: Fraction(str(share)) for option, share in self.credit.items()}
        return (Lettered if self.shuffle else Choice)(options_of(self.options), self.reasons, credit)

    def shuffled(self) -> list[str]:
        return list(self.options) if self.shuffle else []

    def shuffles_options(self) -> bool:
        return not self.options

    def texts(self) -> dict[str, str]:
        return {f"reasons.{option}": about(option, text) for option, text in self.reasons.items() if option != "*"}

    @classmethod
    def from_note(cls, note: Mapping[str, Any]) -> Form[Any]:
        if "words" not in note:
            return super().from_note(note)
        letters = msgspec.convert(note.get("names", []), list[str])
        words = msgspec.convert(note["words"], dict[str, str])
        return Lettered({letter: words.get(letter) for letter in letters}, names={letter: letter for letter in letters})
