"""The `options` that several kinds take: the choices, labels or words on offer."""

import string
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from grader.kinds.base import Form, Prompt, Setting, V

Listed = dict[str, str] | list[str]  # as a spec gives them: with descriptions, or without
Options = Mapping[str, str | None]
MAX_OPTIONS = 26  # where each has a letter


def options_of(listed: Mapping[str, str] | Iterable[str]) -> Options:
    return listed if isinstance(listed, Mapping) else dict.fromkeys(listed)


def in_order(options: Collection[str], order: Iterable[str]) -> list[str]:
    """An option that was added after the order was drawn comes last."""
    return list(dict.fromkeys([*(name for name in order if name in options), *options]))


def lettered(names: list[str]) -> dict[str, str]:
    """The names by their labels. Options that are letters keep them, or one letter could mean two."""
    labels = names if any(len(name) == 1 and name.isalpha() for name in names) else string.ascii_uppercase
    return dict(zip(labels, names, strict=False))


@dataclass(frozen=True)
class WithOptions(Form[V]):
    """Without any options, every word is taken."""

    options: Options

    def in_variant(self, setting: Setting) -> Self:
        if self.options:
            return self
        return replace(self, options=options_of(setting.options or self.implied_options(setting.value)))

    def implied_options(self, value: Any) -> Iterable[str]:
        """Those that the solver's value implies, where neither spec nor solver lists any."""
        return ()


def prompt_with(options: Options, how: str, **note: Any) -> Prompt:
    """The sheet lists those options that have descriptions."""
    offers = {name: text for name, text in options.items() if text is not None}
    return Prompt(how, offers, note={"names": list(options), **note})
