"""Optional for a kind: which of its wrong answers later work may go on from."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, Generic, NamedTuple

from grader.kinds.base import Form, Judgement, V


class Followed(NamedTuple):
    """The judgement of an answer whose pieces may follow from one another."""

    judgement: Judgement
    wrong: int  # pieces that neither are right nor follow


class Carrying(Generic[V]):
    """A form that inherits this overrides what it knows. Without it, every wrong answer is carried whole."""

    def can_carry(self, answer: V, key: V) -> bool:
        """Whether `answer` could have been right at all, so that later parts may go on from it."""
        return True

    def follow(self, answer: V, key: V, rerun: Callable[[V | None], V | None], carry: Fraction) -> Followed | None:
        """For a kind whose pieces follow from one another. `rerun` gives what the solver makes of some, or of none."""
        return None

    def is_rounded(self, answer: V, key: V) -> bool:
        """Whether a right `answer` differs from the key enough to change later parts."""
        return False

    def is_degenerate(self, value: V, key: V) -> bool:
        """Whether `value` is one that wrong inputs give without any work."""
        return False

    def repeats(self, value: V, earlier: object) -> bool:
        """Whether `value` is just an earlier answer again."""
        return False


_WITHOUT = Carrying[Any]()


def carrying(form: Form[V]) -> Carrying[V]:
    return form if isinstance(form, Carrying) else _WITHOUT
