"""The two lists of a matching, as one variant labels them. No label may be mistaken for another entry's words."""

import re
import string
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grader.errors import CourseError
from grader.markup import to_text

_PICTURE = re.compile(r"!\[([^\[\]]*)\]\([^()]*\)")
_VARIES = "{}"  # in place of words that may have each variant's own numbers in them


class Entry(NamedTuple):
    """An item or an option."""

    name: str  # in specs and solvers
    source: str  # its text, not yet filled in
    text: str  # Markdown, in the variant's numbers

    @property
    def line(self) -> str:
        """Its text on one line, with a picture's description in its place."""
        return " ".join(_PICTURE.sub(r"\1", self.text).split())

    @property
    def words(self) -> str:
        """As a student would type it."""
        # After a label, "1. Peru" and "- x" are not the start of a list.
        return " ".join(to_text(f": {self.line}")[1:].split())


Entries = dict[str, Entry]  # by label


def as_issued(place: str, texts: Mapping[str, str | None]) -> list[tuple[str, str]]:
    """Each entry's place and name, with its words if they could be taken for a label."""
    pairs = []
    for name, text in texts.items():
        words = Entry(name, text or name, text or name).words
        is_filled_in = "{{" in (text or name) or "{%" in (text or name)
        looks_like_a_label = len(words) == 1 or words.isdigit()
        pairs.append((f"{place}.{name}", _VARIES if is_filled_in else words if looks_like_a_label else ""))
    return pairs


def _words_at_issue(place: str, entries: Sequence[Entry], issued: Mapping[str, str]) -> dict[str, str]:
    """By name, in the order issued, as far as the labels depend on them. Entries that were added since have no say."""
    kept = {key.removeprefix(f"{place}."): words for key, words in issued.items() if key.startswith(f"{place}.")}
    now = {entry.name: entry.words for entry in entries}
    return {name: now.get(name, "") if words == _VARIES else words for name, words in (kept or now).items()}


def numbered(items: Sequence[Entry], issued: Mapping[str, str]) -> Entries:
    """1, 2, 3; or Q1, Q2, Q3 where an item is itself one of those numbers. Those issued keep their places."""
    by_name, words = {item.name: item for item in items}, _words_at_issue("items", items, issued)
    places = {str(number): name for number, name in enumerate(dict.fromkeys([*words, *by_name]), 1)}
    found = {number: by_name[name] for number, name in places.items() if name in by_name}
    clashes = any(words.get(name, number) in places.keys() - {number} for number, name in places.items())
    return {f"Q{number}" if clashes else number: item for number, item in found.items()}


def lettered(
    options: Sequence[Entry], order: Sequence[str], items: Sequence[Entry], issued: Mapping[str, str]
) -> Entries:
    """A, B, C, without any letter that is itself an item or an option. Options that are all letters keep those."""
    words = _words_at_issue("options", options, issued)
    if len(set(words.values())) == len(words) and all(re.fullmatch("[A-Za-z]", each) for each in words.values()):
        unused = (letter for letter in string.ascii_uppercase if letter not in map(str.upper, words.values()))
        added = sorted(option.name for option in options if option.name not in words)
        labels = words | dict(zip(added, unused, strict=False))
        return dict(sorted((labels[option.name], option) for option in options if option.name in labels))
    taken = {each.upper() for each in [*words.values(), *_words_at_issue("items", items, issued).values()]}
    letters = [letter for letter in string.ascii_uppercase if letter not in taken]
    by_name = {option.name: option for option in options}
    # An option that was removed after the order was drawn keeps its place, so that the others keep their letters.
    places = list(dict.fromkeys([*order, *sorted(by_name)]))
    if len(places) > len(letters):
        raise CourseError(f"there are letters for {len(letters)} options, and no more. Remove some `options`.")
    return {letter: by_name[name] for letter, name in zip(letters, places, strict=False) if name in by_name}
