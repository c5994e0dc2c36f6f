"""All the options that apply."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import Any

import msgspec

from grader.errors import CourseError, Unreadable, suggest
from grader.kinds.base import RIGHT, Form, Judgement, Prompt, Reading, Setting, Spec
from grader.kinds.carrying import Carrying
from grader.kinds.diagnosis import Diagnosis, Fault
from grader.kinds.options import MAX_OPTIONS, Listed, in_order, lettered, options_of
from grader.kinds.quiz_fields import QuizExport, Ticks
from grader.kinds.select.reader import as_labels
from grader.kinds.sets.form import Set
from grader.kinds.simulation import Simulation
from grader.kinds.verifying import Verifying
from grader.reading.question_words import QuestionWords

Chosen = frozenset[str]  # labels


class SelectSpec(Spec, frozen=True):
    options: Listed = []
    reasons: dict[str, str] = {}  # why each option applies, or does not
    all_or_nothing: bool = False

    def check(self) -> None:
        if len(self.options) > MAX_OPTIONS:
            raise CourseError(f"a select part takes {MAX_OPTIONS} options at most.")
        if self.options and (option := min(self.reasons.keys() - set(self.options), default="")):
            raise CourseError(f"`reasons` names “{option}”, which is no option. {suggest(option, self.options)}")

    def as_answer(self, value: Any, options: tuple[str, ...]) -> Any:
        return self.read_back(value, options)

    def form(self) -> "Select":
        return Select(self, {})

    def shuffled(self) -> list[str]:
        return list(self.options)

    def shuffles_options(self) -> bool:
        return not self.options

    def texts(self) -> dict[str, str]:
        return {f"reasons.{option}": text for option, text in self.reasons.items()}

    @classmethod
    def from_note(cls, note: Mapping[str, Any]) -> "Select":
        names = msgspec.convert(note.get("names", {}), dict[str, str])
        return Select(cls(), {label: name or label for label, name in names.items()})


@dataclass(frozen=True)
class Select(
    Form[Chosen], Diagnosis[Chosen], Carrying[Chosen], QuizExport[Chosen], Verifying[Chosen], Simulation[Chosen]
):
    noun = "a selection"
    widget = "boxes"
    easily_guessed = True
    is_lettered = True

    spec: SelectSpec
    names: dict[str, str]  # of the options, by label, in this variant's order
    fill: Callable[[str, str], str] = field(default=lambda text, place: text, compare=False)

    def in_variant(self, setting: Setting) -> "Select":
        options = list(self.spec.options or setting.options)
        if not 1 < len(options) <= MAX_OPTIONS:
            raise CourseError(f"a select part needs 2 to {MAX_OPTIONS} `options`.")
        return Select(self.spec, lettered(in_order(options, setting.order)), setting.fill)

    def prompt(self) -> Prompt:
        how = f"All that apply, of {', '.join(sorted(self.names))}, with commas between; or “none”."
        if self.spec.all_or_nothing:
            how += " Only the whole right list earns marks."
        # In the note an option's text stands for its name, which may give it away.
        plain = {label: "" if "{" in text or "$" in text else text for label, text in self._texts.items()}
        return Prompt(how, self._texts, list(self.names), note={"names": plain}, needs_its_variant=not self.names)

    @property
    def _texts(self) -> Mapping[str, str]:
        texts = options_of(self.spec.options)
        return {label: texts.get(name) or name for label, name in self.names.items()}

    def quiz_field(self, value: Chosen) -> Ticks | None:
        return Ticks(tuple(self.names), value) if value and not self.spec.all_or_nothing else None

    def key_from(self, value: Any) -> Chosen:
        if not isinstance(value, str):
            return self.adopt(value)
        # The letters of a variant mean nothing in a spec.
        by_name = Select(self.spec, {f"option{n}": name for n, name in enumerate(self.names.values())})
        try:
            return self.adopt(by_name.release(by_name.read(value).value))
        except Unreadable:
            raise CourseError(f"{value!r} is not a list of options. {suggest(value, self.names.values())}") from None

    def adopt(self, value: Any) -> Chosen:
        if not isinstance(value, Iterable):
            raise CourseError(f"{value!r} is not a collection. Give a set or a list of the options that apply.")
        names = {str(name) for name in value if not isinstance(value, Mapping) or value[name]}
        if name := min(names - set(self.names.values()), default=""):
            raise CourseError(f"{name!r} is not among the part's options. {suggest(name, self.names.values())}")
        return frozenset(label for label, name in self.names.items() if name in names)

    def release(self, value: Chosen) -> Any:
        return frozenset(self.names[label] for label in value)

    def parse(self, text: str, question: QuestionWords) -> Reading[Chosen]:
        texts = {label: text for label, text in self._texts.items() if "{" not in text}
        spellings = [*self.names.items(), *texts.items()]
        reading = Set(options_of(list(self.names)), "words").parse(as_labels(text, spellings, question), question)
        chosen, *rivals = (frozenset(map(str, members)) for members in (reading.value, *reading.rivals))
        return Reading(chosen, rivals=tuple(rivals))

    def show(self, value: Chosen) -> str:
        return ", ".join(sorted(value)) or "none"

    def judge(self, answer: Chosen, key: Chosen) -> Judgement:
        """The share of right options that are ticked, less the share of wrong ones: all, or none, earns nothing."""
        if answer == key:
            return RIGHT
        found = Fraction(len(answer & key), len(key)) if key else Fraction(0)
        false = Fraction(len(answer - key), len(self.names) - len(key) or 1)
        complaints = ["Not all of these apply."] if answer - key else []
        if key - answer:
            complaints.append("Something that applies is missing.")
        earns_a_share = found > false and not self.spec.all_or_nothing
        return Judgement(found - false if earns_a_share else Fraction(0), " ".join(complaints))

    def faults(self, answer: Chosen, key: Chosen) -> Iterator[Fault]:
        sentences = []
        for label in sorted(answer ^ key):
            reason = self.fill(self.spec.reasons.get(self.names[label], ""), f"reasons.{self.names[label]}")
            sentences.append(f"**{label}** {'applies' if label in key else 'does not apply'}. {reason}".strip())
        first = min(self.release(answer - key or key - answer))
        name = ("chose_" if answer - key else "missed_") + re.sub(r"\W+", "_", first.casefold())
        yield Fault(name, self.judge(answer, key).message, " ".join(sentences))

    def is_degenerate(self, value: Chosen, key: Chosen) -> bool:
        return len(value) in (0, len(self.names))

    def key_fault(self, key: Chosen) -> str:
        is_all = len(key) == len(self.names)
        return "every option applies, so ticking them all earns full marks. Add one that does not." if is_all else ""

    def slip(self, value: Chosen, rng: Random) -> str:
        return self.show(value ^ {rng.choice(sorted(self.names))})
