"""Optional for a kind: what it takes to name the cause of a wrong answer."""

from collections.abc import Collection, Iterator, Sequence
from enum import IntEnum
from fractions import Fraction
from typing import Any, Generic, NamedTuple

from grader.kinds.base import Form, V


class Evidence(IntEnum):
    """How unlikely it is that an answer has some value by chance."""

    NONE = 0
    THIN = 1  # two figures, rounded
    EXACT = 2  # just that value, but a short one
    STRONG = 3  # a fraction or a calculation that has that value, or three figures of it


class Fault(NamedTuple):
    """What is amiss with an answer, as far as that shows in the answer and the key alone."""

    name: str
    message: str  # Markdown, which gives nothing away
    detail: str = ""  # what may be said besides, where the solutions are shown
    is_habit: bool = False  # the value meant is right, and the fault is charged once in a submission
    is_arithmetic: bool = False  # the working is right
    is_in_writing: bool = False  # as a unit or a form is. No mistake in the method is then looked for


class Outcome(NamedTuple, Generic[V]):
    """What a part comes to, with this number for one of its quantities."""

    number: Fraction
    value: V


class Diagnosis(Generic[V]):
    """A form that inherits this overrides what it knows. Without it, only the author's mistakes are named."""

    def faults(self, answer: V, key: V) -> Iterator[Fault]:
        """Those that would each account for a wrong answer, the likeliest first."""
        return iter(())

    def marks_spell(self, key: V) -> bool:
        """Whether saying which pieces of an answer are wrong gives `key` away, as where each has two options."""
        return False

    def may_pass_for(self, a: V, b: V) -> bool:
        """Whether some honest rounding of `a` would be accepted for `b`."""
        return False

    def evidence(self, answer: V, value: V) -> Evidence:
        """That `answer` came from `value`, given that it would be accepted for it."""
        return Evidence.STRONG

    def rules_out(self, answer: V, value: V) -> bool:
        """Whether the working shows that `answer` did not come from `value`, though it would be accepted for it."""
        return False

    def evidence_of_slip(self, answer: V, slipped: Outcome[V], true: Outcome[V]) -> Evidence:
        """The most that the working allows for one number having been taken for another."""
        return Evidence.STRONG

    def evidence_for(self, answer: V, number: Fraction) -> Evidence:
        """That `answer` is this number."""
        return Evidence.NONE

    def is_precisely(self, answer: V, value: V) -> bool:
        """Whether `answer` is `value` itself, and written so that it can be no rounding of something else."""
        return False

    def size(self, value: V) -> Fraction | None:
        """One number that changes when `value` does, by which slips are searched for."""
        return None

    def numbers_in(self, answer: V) -> Sequence[Fraction]:
        """Those of the student's working."""
        return ()

    def with_exact_numbers(self, answer: V, known: Collection[Fraction]) -> Iterator[V]:
        """What the working comes to, if its decimals are roundings of `known` numbers."""
        return iter(())


_WITHOUT = Diagnosis[Any]()


def diagnosis(form: Form[V]) -> Diagnosis[V]:
    return form if isinstance(form, Diagnosis) else _WITHOUT
