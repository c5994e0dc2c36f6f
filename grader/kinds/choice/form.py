"""One of a few named options."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from random import Random
from typing import Any

from grader.errors import CourseError, suggest
from grader.kinds.base import RIGHT, Judgement, Prompt, Reading, Setting, wrong
from grader.kinds.choice.reader import chosen, option_named
from grader.kinds.diagnosis import Diagnosis, Fault
from grader.kinds.options import WithOptions, in_order, prompt_with
from grader.kinds.quiz_fields import Pick, QuizExport
from grader.kinds.simulation import Simulation
from grader.kinds.verifying import Verifying
from grader.maths.solver_values import is_truth
from grader.maths.spelling import clean
from grader.reading import phrasing
from grader.reading.question_words import QuestionWords


def about(option: str, reason: str) -> str:
    """A reason may use the wrong option as `answer`."""
    return f"{{% set answer = {option!r} %}}{reason}"


class Several(str):
    """A key with more than one right option. It is shown as the first of them."""

    options: frozenset[str]


@dataclass(frozen=True)
class Choice(WithOptions[str], Diagnosis[str], QuizExport[str], Verifying[str], Simulation[str]):
    noun = "a choice"
    widget = "buttons"
    easily_guessed = True

    reasons: Mapping[str, str] = field(default_factory=dict)
    credit: Mapping[str, Fraction] = field(default_factory=dict)
    fill: Callable[[str, str], str] = field(default=lambda text, place: text, compare=False)
    key_is_an_example: bool = False

    def in_variant(self, setting: Setting) -> "Choice":
        ordered = setting._replace(options=tuple(in_order(setting.options, setting.order)))
        posed = super().in_variant(ordered)
        return replace(posed, fill=setting.fill, key_is_an_example=len(posed.right_in(setting.value)) > 1)

    def implied_options(self, value: Any) -> Iterable[str]:
        return ("yes", "no") if is_truth(value) else ()

    def prompt(self) -> Prompt:
        how = f"One of: {', '.join(self.options)}."
        return prompt_with(self.options, how)._replace(choices=list(self.options))

    def quiz_field(self, value: str) -> Pick | None:
        return None if self.credit or isinstance(value, Several) else Pick(tuple(self.options), value)

    def right_in(self, value: Any) -> list[Any]:
        """The options that a key lists. An option may itself be a list, like (0, 1)."""
        if not isinstance(value, list | tuple | set | frozenset):
            return [value]
        # [4] is not the option 4 in brackets.
        is_one_option = str(value) in self._names if len(value) == 1 else option_named(str(value), self._names)
        if is_one_option:
            return [value]
        return list(value) if isinstance(value, list | tuple) else sorted(value, key=str)

    @property
    def _names(self) -> list[str]:
        return list(self.options)

    def key_from(self, value: Any) -> str:
        right = list(dict.fromkeys(map(self.adopt, self.right_in(value))))
        if not right:
            raise CourseError("the key is an empty list. Name at least one right option.")
        if len(right) == 1:
            return right[0]
        key = Several(right[0])
        key.options = frozenset(right)
        return key

    def adopt(self, value: Any) -> str:
        text = {"True": "yes", "False": "no"}.get(str(value), str(value))
        if (found := self._option(text)) is None:
            raise CourseError(f"the key {text!r} is not among the part's options. {suggest(text, self.options)}")
        return found

    def parse(self, text: str, question: QuestionWords) -> Reading[str]:
        if not self.options:
            return Reading(phrasing.fold(clean(text)))
        if found := self._option(clean(text)) or self._option(text):
            return Reading(found)
        option, clause, taken = chosen(text, self.options, question.name)
        return Reading(option, taken, clause.line)

    def _option(self, text: str) -> str | None:
        return option_named(text, self.options)

    def release(self, value: str) -> str:
        return str(value)

    def show(self, value: str) -> str:
        return str(value)

    def judge(self, answer: str, key: str) -> Judgement:
        share = self.credit.get(self.release(answer))
        if answer in (key.options if isinstance(key, Several) else [key]) or share == 1:
            return RIGHT
        return Judgement(share, "There is a better option.") if share else wrong()

    def faults(self, answer: str, key: str) -> Iterator[Fault]:
        answer = self.release(answer)
        listed = answer if answer in self.reasons else "*"
        if reason := self.reasons.get(listed):
            name = "wrong_option" if listed == "*" else "chose_" + re.sub(r"\W+", "_", answer.casefold())
            # A reason is about the options, and so points to the right one.
            yield Fault(name, "This is not the right option.", self.fill(about(answer, reason), f"reasons.{listed}"))

    def key_fault(self, key: str) -> str:
        names = [self.release(option) for option in self.options]
        for table, named in (("reasons", self.reasons.keys() - {"*"}), ("credit", set(self.credit))):
            if option := min(named - set(names), default=""):
                return f"`{table}` names “{option}”, which is no option. {suggest(option, names)}"
        has_several = self.credit or isinstance(key, Several)
        return "every option earns full marks." if has_several and not self._others(key) else ""

    def _others(self, key: str) -> list[str]:
        return [option for option in self.options if not self.accepts(option, key)]

    def slip(self, value: str, rng: Random) -> str:
        return rng.choice(self._others(value) or [value])
