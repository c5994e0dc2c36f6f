"""The two lists of a matching, as one variant labels them. No label may be mistaken for another entry's words."""

import re
import string
from collections.abc import Sequence
from typing import NamedTuple

from grader.errors import CourseError
from grader.markup import to_text

_PICTURE = re.compile(r"!\[([^\[\]]*)\]\([^()]*\)")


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


def numbered(items: Sequence[Entry], order: Sequence[str]) -> Entries:
    """1, 2, 3; or Q1, Q2, Q3 where an item is itself one of those numbers. Those in `order` keep their places."""
    by_name = {item.name: item for item in items}
    places = {str(number): name for number, name in enumerate(dict.fromkeys([*order, *by_name]), 1)}
    found = {number: by_name[name] for number, name in places.items() if name in by_name}
    clashes = any(item.words in places and item.words != number for number, item in found.items())
    return {f"Q{number}" if clashes else number: item for number, item in found.items()}


def lettered(options: Sequence[Entry], order: Sequence[str], items: Sequence[Entry]) -> Entries:
    """A, B, C, without any letter that is itself an item or an option. Options that are all letters keep those."""
    words = {option.words for option in options}
    if len(words) == len(options) and all(len(word) == 1 and word in string.ascii_letters for word in words):
        return {option.words: option for option in sorted(options, key=lambda option: option.words)}
    taken = {entry.words.upper() for entry in [*options, *items]}
    letters = [letter for letter in string.ascii_uppercase if letter not in taken]
    by_name = {option.name: option for option in options}
    # An option that was removed after the order was drawn keeps its place, so that the others keep their letters.
    places = list(dict.fromkeys([*order, *sorted(by_name)]))
    if len(places) > len(letters):
        raise CourseError(f"there are letters for {len(letters)} options, and no more. Remove some `options`.")
    return {letter: by_name[name] for letter, name in zip(letters, places, strict=False) if name in by_name}
