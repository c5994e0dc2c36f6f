"""The word lists of english.toml, as sets and as patterns."""

import re
import tomllib
from functools import cache
from pathlib import Path

_LISTS = tomllib.loads(Path(__file__).with_name("english.toml").read_text("utf-8"))
FAMILIES: dict[str, list[str]] = _LISTS.pop("families")
_LISTS["statistics"] = ", ".join(member for family in FAMILIES.values() for member in family)


@cache
def phrases(*lists: str) -> frozenset[str]:
    return frozenset(" ".join(phrase.split()) for name in lists for phrase in _LISTS[name].split(","))


def any_of(*lists: str) -> str:
    """A pattern for one whole phrase of these lists, the longest first."""
    options = sorted(phrases(*lists), key=lambda phrase: (-len(phrase), phrase))
    return rf"(?<![\w'-])(?i:{'|'.join(map(re.escape, options))})(?![\w'-])"


@cache
def pattern(template: str) -> re.Pattern[str]:
    """`template`, with each `<<name|name>>` standing for a phrase of those lists. It is compiled when first needed."""
    return re.compile(re.sub(r"<<([a-z_|]+)>>", lambda match: any_of(*match[1].split("|")), template))


def found(text: str, *lists: str) -> str:
    """The first phrase of these lists that `text` holds."""
    match = pattern(f"<<{'|'.join(lists)}>>").search(text)
    return match[0] if match else ""
