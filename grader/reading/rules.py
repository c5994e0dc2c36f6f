"""Reading rules have names and examples. The examples run as tests, and `grader check --explain` lists what fired."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property, wraps
from types import MappingProxyType
from typing import Any, NamedTuple, ParamSpec, TypeVar

from grader.errors import Unreadable
from grader.reading.english import pattern

P = ParamSpec("P")
R = TypeVar("R")
PERSON = "a person"  # in an example: the answer goes to one
FALSE_STEP = "a false step"  # in an example: it goes to one if its value is right


class Fired(NamedTuple):
    name: str
    says: str


_fired: ContextVar[dict[Fired, None] | None] = ContextVar("fired", default=None)


@contextmanager
def recording() -> Iterator[Mapping[Fired, None]]:
    """The rules that fire within, in order."""
    fired: dict[Fired, None] = {}
    token = _fired.set(fired)
    try:
        yield fired
    finally:
        _fired.reset(token)


def _record(rule: Fired) -> None:
    if (fired := _fired.get()) is not None:
        fired[rule] = None


class Examples(NamedTuple):
    """Whole answers, each with what it is read as."""

    rule: Fired
    takes: Mapping[str, str]  # the rule fires on these
    leaves: Mapping[str, str]  # and not on these
    part: Mapping[str, Any]  # the part's keys, as in a spec; `other` is the ask of a part called "other"


def rule(
    takes: Mapping[str, str], leaves: Mapping[str, str], part: Mapping[str, Any] = MappingProxyType({})
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Makes a function a rule, which fires if it returns something true or raises Unreadable.

    The function's name and the first line of its docstring are what a student sees.
    """

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        fired = Fired(function.__name__.strip("_").replace("_", " "), (function.__doc__ or "").partition("\n")[0])

        @wraps(function)
        def apply(*args: P.args, **kwargs: P.kwargs) -> R:
            try:
                result = function(*args, **kwargs)
            except Unreadable:
                _record(fired)
                raise
            if result:
                _record(fired)
            return result

        vars(apply)["examples"] = Examples(fired, takes, leaves, part)
        return apply

    return decorate


class Rewrite:
    """A rule that respells text. Its pattern may name lists of english.toml, as <<copulas>>."""

    def __init__(
        self,
        name: str,
        old: str,
        new: str | Callable[[re.Match[str]], str],
        takes: tuple[str, str],
        leaves: str,
    ) -> None:
        """`takes` is a text, before and after. `leaves` is one much like it that stays as it is."""
        self.old, self.new, self.takes, self.leaves = old, new, takes, leaves
        self.rule = Fired(name, f"As {takes[0]} is read as {takes[1].strip() or 'nothing'}.".replace("\n", " "))

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return pattern(self.old)


def rewritten(text: str, rewrites: Sequence[Rewrite]) -> str:
    for rewrite in rewrites:
        if rewrite.compiled.search(text):
            text, before = rewrite.compiled.sub(rewrite.new, text), text
            if text != before:
                _record(rewrite.rule)
    return text
