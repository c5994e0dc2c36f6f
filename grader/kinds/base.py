"""What every kind of answer provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Generic, NamedTuple, TypeVar

from grader.kinds.domain import Domain
from grader.kinds.tolerance import Tolerance
from grader.markup import escape

V = TypeVar("V")


class Step(NamedTuple):
    """A step on offer in a proof. A false one can `refute` itself."""

    needs: frozenset[str]
    refute: Callable[[], str] | None


@dataclass(frozen=True)
class Form:
    """What one part takes for an answer. The fields down to `optional` are all that reading needs."""

    kind: str
    names: tuple[str, ...] = ()  # variables, options, labels, known words or step labels
    members: str = ""
    unit: str = ""
    log_base: int | None = None
    count: int = 0
    optional: tuple[str, ...] = ()
    tolerance: Tolerance = field(default_factory=Tolerance)
    bounds: tuple[Fraction | None, Fraction | None] = (None, None)
    domain: Domain | None = None
    steps: dict[str, Step] = field(default_factory=dict)

    def allows(self, value: Fraction) -> bool:
        low, high = self.bounds
        return (low is None or value >= low) and (high is None or value <= high)


class Judgement(NamedTuple):
    """The share of the points that an answer earns against one key, and why, in Markdown."""

    credit: Fraction
    message: str = ""


RIGHT = Judgement(Fraction(1))


def wrong(message: str = "") -> Judgement:
    return Judgement(Fraction(0), message)


Check = Callable[[Any], str | None]


class Kind(ABC, Generic[V]):
    """One kind of answer, whose values are of type V."""

    @abstractmethod
    def describe(self, form: Form) -> str:
        """How to write the answer, in plain text."""

    @abstractmethod
    def read(self, text: str, form: Form) -> V:
        """The value of what a student typed. Raises Unreadable."""

    @abstractmethod
    def show(self, value: V) -> str:
        """Text that reads back as `value`."""

    @abstractmethod
    def judge(self, answer: V, key: V, form: Form) -> Judgement:
        """Raises Unreadable if only a person can tell."""

    @abstractmethod
    def adopt(self, value: Any, form: Form) -> V:
        """The value for what a solver gave. Raises CourseError."""

    def accepts(self, answer: V, key: V, form: Form) -> bool:
        return self.judge(answer, key, form).credit == 1

    def apart(self, a: V, b: V, form: Form) -> bool:
        """Whether no honest way to write `a`, rounding included, would pass for `b`."""
        return not self.accepts(a, b, form)

    def release(self, value: V) -> Any:
        """`value` as a solver takes it."""
        return value

    def meets(self, answer: V, check: Check, form: Form) -> Judgement:
        """Judge by a condition. `check` returns the complaint, if it has one."""
        complaint = check(self.release(answer))
        return RIGHT if complaint is None else wrong(complaint)

    def possible(self, answer: V, key: V, form: Form) -> bool:
        """Whether `answer` could have been right at all, and so may be carried forward."""
        return True

    def typeset(self, value: V, form: Form) -> str:
        """`value` in Markdown."""
        return escape(self.show(value)).replace("\n", "\\\n")

    def fingerprint(self, value: V) -> str:
        """Text that a key shares with the usual ways to copy it."""
        return self.show(value)
