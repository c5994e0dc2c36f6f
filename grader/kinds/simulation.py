"""Optional for a kind: how made-up students type its answers."""

from random import Random
from typing import Generic

from grader.kinds.base import Form, V


class Simulation(Generic[V]):
    """None leaves it to the functions below."""

    def spelt(self, value: V, rng: Random) -> str | None:
        return None

    def slip(self, value: V, rng: Random) -> str | None:
        return None


def spelt(form: Form[V], value: V, rng: Random) -> str:
    """`value` as some honest student would type it."""
    text = form.spelt(value, rng) if isinstance(form, Simulation) else None
    return form.show(value) if text is None else text


def slipped(form: Form[V], value: V, rng: Random) -> str:
    """A careless student's try at `value`: by default, with one digit changed."""
    if isinstance(form, Simulation) and (text := form.slip(value, rng)) is not None:
        return text
    text = form.show(value)
    digits = [at for at, character in enumerate(text) if character.isdigit() and text[at - 1] != "_"]
    if not digits:
        return text
    at = rng.choice(digits)
    return f"{text[:at]}{int(text[at]) % 9 + 1}{text[at + 1 :]}"
