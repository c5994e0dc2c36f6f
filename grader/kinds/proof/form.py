"""Steps of a proof, to pick and put in order."""

import string
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from random import Random
from typing import Any, NamedTuple

import msgspec

from grader.errors import CourseError, Unreadable, suggest
from grader.kinds.base import RIGHT, Form, Judgement, Prompt, Reading, Setting, Spec
from grader.kinds.carrying import Carrying
from grader.kinds.diagnosis import Diagnosis, Fault
from grader.kinds.proof.reader import letters_in_order
from grader.kinds.simulation import Simulation
from grader.reading import phrasing
from grader.reading.question_words import QuestionWords

MAX_STEPS = 20
Order = tuple[str, ...]


class StepSpec(msgspec.Struct, frozen=True):
    text: str
    needs: tuple[str, ...] = ()
    refute: str = ""


class ProofSpec(Spec, frozen=True):
    solver_gives_key = False

    steps: dict[str, StepSpec] = {}

    def form(self) -> "Proof":
        return Proof(self, {})

    def check(self) -> None:
        if not self.steps:
            raise CourseError("a proof part needs `steps`. Add that key.")
        if all(step.refute for step in self.steps.values()) or len(self.steps) > MAX_STEPS:
            raise CourseError(f"a proof needs a true step, and takes {MAX_STEPS} steps at most.")
        true: list[str] = []
        for name, step in self.steps.items():
            if need := next((need for need in step.needs if need not in true), None):
                raise CourseError(
                    f"step “{name}” needs “{need}”, which is no true step above it. {suggest(need, true)}"
                )
            if not step.refute:
                true.append(name)

    def shuffled(self) -> list[str]:
        return list(self.steps)

    def texts(self) -> dict[str, str]:
        return {f"steps.{name}": step.refute for name, step in self.steps.items()}

    @classmethod
    def from_note(cls, note: Mapping[str, Any]) -> "Proof":
        labels = msgspec.convert(note.get("names", []), list[str])
        return Proof(cls(), {label: Step("", frozenset(), None) for label in labels})


class Step(NamedTuple):
    """A step on offer. A false one can `refute` itself."""

    name: str
    needs: frozenset[str]  # the labels of all the steps that it rests on, however indirectly
    refute: Callable[[], str] | None


@dataclass(frozen=True)
class Proof(Form[Order], Diagnosis[Order], Carrying[Order], Simulation[Order]):
    noun = "a proof"
    widget = "order"
    key_is_an_example = True

    spec: ProofSpec
    steps: dict[str, Step]  # by label

    def in_variant(self, setting: Setting) -> "Proof":
        # A step added to the spec after the draw comes last.
        labels = dict(zip(dict.fromkeys([*setting.order, *self.spec.steps]), string.ascii_uppercase, strict=False))
        steps: dict[str, Step] = {}
        for name, step in self.spec.steps.items():
            direct = [labels[need] for need in step.needs]
            refute = partial(setting.fill, step.refute, f"steps.{name}") if step.refute else None
            steps[labels[name]] = Step(name, frozenset(direct).union(*(steps[need].needs for need in direct)), refute)
        return Proof(self.spec, steps)

    def prompt(self) -> Prompt:
        labels = sorted(self.steps)
        # A form that was made from a note has no texts.
        offers = {label: self.spec.steps[self.steps[label].name].text for label in labels if self.spec.steps}
        how = "The letters of the steps that you use, in order, with commas between."
        return Prompt(how, offers, labels, note={"names": labels})

    def adopt(self, value: Any) -> Order:
        """Without a value, the true steps in the order of the spec."""
        true = (label for label, step in self.steps.items() if not step.refute)
        return tuple(true if value is None else value)

    def parse(self, text: str, question: QuestionWords) -> Reading[Order]:
        typed = letters_in_order(text)
        order = tuple(phrasing.pick(word, sorted(self.steps), "steps").upper() for word in typed)
        if not order:
            raise Unreadable("There are no steps here. List their letters in order, like C, A, B.")
        if repeated := [label for label in order if order.count(label) > 1]:
            raise Unreadable(f"Step {repeated[0]} is listed twice. List each step once.")
        return Reading(order)

    def show(self, value: Order) -> str:
        return ", ".join(value)

    def judge(self, answer: Order, key: Order) -> Judgement:
        """Each step that must be added or struck out to reach a valid proof costs one step's share."""
        edits = len(answer) + len(key) - 2 * self._most_kept(answer)
        if not edits:
            return RIGHT
        return Judgement(max(Fraction(0), 1 - Fraction(edits, len(key))), self._complaint(answer, len(key)))

    def _most_kept(self, answer: Order) -> int:
        """The longest subsequence of `answer` that some valid order contains."""
        true = [label for label in answer if not self.steps[label].refute]

        @cache
        def best(at: int, too_late: frozenset[str]) -> int:
            if at == len(true):
                return 0
            without = best(at + 1, too_late)
            if true[at] in too_late:
                return without
            barred = (too_late | self.steps[true[at]].needs).intersection(true[at + 1 :])
            return max(without, 1 + best(at + 1, barred))

        return best(0, frozenset())

    def _complaint(self, answer: Order, length: int) -> str:
        complaints = {}  # by place in the answer: the first step that is early, and the first that is false
        for at, label in enumerate(answer):
            if not self.steps[label].refute and (unmet := self.steps[label].needs - set(answer[:at])):
                later = sorted(unmet & set(answer))
                cause = f"step {later[0]} must come before it" if later else "it rests on a step that you left out"
                complaints[at] = f"Step {label} does not follow yet: {cause}."
                break
        for at, label in enumerate(answer):
            if refute := self.steps[label].refute:
                complaints[at] = f"Step {label} is false. {refute()}"
                break
        unfinished = f"Each step follows, but the proof is not finished: it needs {length - len(answer)} more."
        return " ".join(complaints[at] for at in sorted(complaints)) or unfinished

    def faults(self, answer: Order, key: Order) -> Iterator[Fault]:
        false = [self.steps[label].name for label in answer if self.steps[label].refute]
        name = f"false_step_{false[0]}" if false else "step_missed" if len(answer) < len(key) else "step_order"
        yield Fault(name, self._complaint(answer, len(key)))

    def can_carry(self, answer: Order, key: Order) -> bool:
        return False

    def slip(self, value: Order, rng: Random) -> str:
        return " ".join(rng.sample(value, len(value)))
