"""Where an answer names an item or an option, by its label or in its own words."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from grader.errors import Unreadable, quote
from grader.reading.clauses import check_affirmed, check_not_retracted
from grader.reading.english import found, pattern

GAP = "?"  # in place of an option
_SIGNS = str.maketrans(dict.fromkeys("−–—‐‑‒⁃", "-") | dict.fromkeys("“”", '"') | dict.fromkeys("‘’", "'"))
_LINKS = r"(?i:goes with|matches(?: with)?|is|to|with|\\to|\\rightarrow|\\mapsto)"
_LEAD_IN = r"\s*\**(?i:(?:<<markers>>|(?:my |the )?(?:answers|matches|matching|pairs))(?: is| are)? ?[:=]?|i think)\**"


class Meaning(NamedTuple):
    is_item: bool
    label: str


class Mention(NamedTuple):
    is_item: bool
    label: str
    typed: str
    before: str  # the signs since the last mention, with a dash as -, any other link as =, and "and" as a comma
    is_label: bool


def plain(text: str) -> str:
    return "\n".join(" ".join(line.split()) for line in text.translate(_SIGNS).splitlines()).strip()


def _pieces(words: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+|\S", words))


def _as_a_pattern(pieces: tuple[str, ...]) -> str:
    """Spaces matter only between two words."""
    spaced = re.sub(r"(?<!\w) | (?!\w)", "\0", " ".join(pieces))
    start = r"(?<!\w)" if pieces[0][0].isalnum() else ""
    end = r"(?!\w)" if pieces[-1][-1].isalnum() else ""
    return start + " ?".join(map(re.escape, spaced.split("\0"))) + end


class Spellings:
    """`items` and `options` give each one's words by its label."""

    def __init__(self, items: Mapping[str, str], options: Mapping[str, str]) -> None:
        self.items, self.options = list(items), list(options)
        self.option_words = set(options.values())
        self._meanings: dict[tuple[str, ...], set[Meaning]] = defaultdict(set)
        self._in_any_case: dict[tuple[str, ...], set[Meaning]] = defaultdict(set)
        labels = {label.casefold() for label in [*items, *options]}
        for is_item, entries in ((True, items), (False, options)):
            for number, (label, text) in enumerate(entries.items(), 1):
                words = plain(text)
                spellings = [label, f"{label} ({words})", *([str(number)] if is_item else [])]
                if words.rstrip(".").casefold() not in labels:
                    spellings.append(words.rstrip("."))
                for pieces in filter(None, map(_pieces, spellings)):
                    self._meanings[pieces].add(Meaning(is_item, label))
                    self._in_any_case[tuple(map(str.casefold, pieces))].add(Meaning(is_item, label))
        longest_first = sorted(self._meanings, key=lambda pieces: -len("".join(pieces)))
        known = "|".join([*map(_as_a_pattern, longest_first), r"(?<![a-z])q\d+"])
        # A prime or a star may be part of a name, so only a pair of them is dress.
        self._pattern = re.compile(rf"""(?i)(?P<dress>\*\*|["'`*$]?)(?P<name>{known}|\d+|[^\W\d]+|\?)(?P=dress)""")

    def meanings(self, typed: str) -> set[Meaning]:
        """Letter case matters only where two spellings differ in nothing else."""
        if exact := self._meanings.get(_pieces(typed)):
            return exact
        return self._in_any_case.get(_pieces(typed.casefold()), set())

    def mentions(self, text: str) -> tuple[list[Mention], str]:
        """And the signs after the last. Raises Unreadable at any word that names nothing, or two things."""
        mentions, start = [], 0
        for match in self._pattern.finditer(text := self._without_a_lead_in(text)):
            typed = match["name"]
            meanings = {Meaning(False, GAP)} if typed == GAP else self.meanings(typed)
            if len(meanings) > 1:
                raise Unreadable(f"{quote(typed)} may mean more than one item or option. Give numbers and letters.")
            if meanings:
                ((is_item, label),) = meanings
                before = self._signs(text[start : match.start()])
                mentions.append(Mention(is_item, label, typed, before, typed.casefold() == label.casefold()))
                start = match.end()
        return mentions, self._signs(text[start:])

    def _without_a_lead_in(self, text: str) -> str:
        lead_in = pattern(_LEAD_IN).match(text)
        if not lead_in:
            return text
        names = (match for match in self._pattern.finditer(text) if match.start() < lead_in.end())
        is_own = any(self.meanings(match["name"]) for match in names)
        return text if is_own else text[lead_in.end() :]

    def _signs(self, between: str) -> str:
        signs = re.sub(rf"(?<![a-z]){_LINKS}(?![a-z])|<?[-=]{{1,3}}>|[:→⇒↔↦⟶]", "=", between)
        signs = re.sub(r"(?i)\b(?:item|option)\b", "", re.sub(r"(?i)\band\b|&", ",", signs))
        signs = re.sub(r"(?m)^ ?[*•] ", "", signs)
        if stray := re.search(r"\w+", signs) or re.search(r"[^-=,;.()\[\]{} \n]", signs):
            check_not_retracted(between)
            check_affirmed(between)
            raise Unreadable(self._complaint(stray[0], between))
        return signs

    def _complaint(self, stray: str, between: str) -> str:
        if other := found(between, "alternatives") or (stray in "/|+" and stray):
            return f"With {quote(other)} an item has more than one option. Give one for each."
        items, options = ", ".join(self.items), ", ".join(self.options)
        if stray.isdigit():
            return f"There is no item {quote(stray)}. The items are {items}, and the options {options}."
        if len(stray) == 1 and stray.isalpha():
            return f"There is no option {quote(stray)}. The options are {options}."
        return f"{quote(stray)} is neither an item nor an option. Give only numbers and letters, of {options}."
