"""Optional for a kind: the faults that `grader verify` can find in its keys and worked solutions."""

from typing import Any, Generic

from grader.kinds.base import Form, V


class Verifying(Generic[V]):
    def key_fault(self, key: V) -> str:
        return ""

    def values_in(self, text: str, *, is_maths: bool) -> list[str]:
        """The pieces of a worked solution that may state the answer."""
        return []


_WITHOUT = Verifying[Any]()


def verifying(form: Form[V]) -> Verifying[V]:
    return form if isinstance(form, Verifying) else _WITHOUT
