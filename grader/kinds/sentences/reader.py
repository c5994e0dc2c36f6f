"""Finding sentences in an answer's words. Where the words on offer are known, far more can be told from them."""

import re
from collections.abc import Collection
from itertools import chain
from typing import NamedTuple

from grader.errors import Unreadable
from grader.reading import phrasing
from grader.reading.clauses import bracketed, check_affirmed, main_lines
from grader.reading.dialects import plain_lines, unlisted
from grader.reading.english import pattern, phrases
from grader.reading.rules import rule

Words = tuple[str, ...]
BRACKETS = frozenset("()[]{}")
_REMARK = re.compile(r"^([^()]+) \((?:[^()]*=[^()]*|\d[^()]*)\)$| (?:#|//) .*")
_LABEL = r"^(?:<<filler>> )*[^\W\d]\w*(?: \d+)? ?(?::|(?<= )=)(?: |$)"


class SentenceReader(NamedTuple):
    options: Collection[str]
    markers: tuple[str, ...]
    slots: tuple[tuple[str, ...], ...]
    links: tuple[str, ...]

    def key(self, text: str) -> Words:
        return self._known(_tokens(text))

    def sentences(self, text: str) -> tuple[Words, ...]:
        if len(lines := self.lines(text)) == 1:
            line = _unwrapped(lines[0])
            if re.fullmatch(r"(?:\[[^][]*\],? ?)+", line):  # as Python prints lists
                lines = [line[start:end] for start, end in bracketed(line)]
            elif len(self.markers) > 1 and self.markers[-1] in line:
                lines = line.split(self.markers[-1])
            else:
                lines = re.split(r"[;,](?: and (?!.*[;,]))?|[.|]|(?<!<)/", line)
        return tuple(filter(None, map(self.words_of, lines)))

    def lines(self, text: str) -> list[str]:
        """Without labels and remarks. Without options, only what no sentence could hold is a remark."""
        if self.options:
            own = [*self.options, *self.markers, *self.links, *chain(*self.slots), *phrases("links")]
            lines = map(self._without_lead_in, main_lines(phrasing.said(text, phrasing.among(own)), self._has_words))
        else:
            plain = unlisted(plain_lines(text), dashes=True)
            lines = map(_without_label, (line.text for line in plain))
        return list(filter(None, lines))

    def _has_words(self, text: str) -> bool:
        return any(phrasing.find(word, self.options) and not phrasing.is_filler(word) for word in phrasing.split(text))

    def _without_lead_in(self, line: str) -> str:
        """A lead-in may use words of the sentence, as "The sentence is" does, but has one that is none of them."""
        start = 0
        for end in pattern(r"[:=]|<<copulas>>:?").finditer(line[: phrasing.LONGEST_LEAD_IN]):
            head = phrasing.split(line[start : end.start()])
            has_a_slot = any(pattern(_any(slot)).search(line[: end.end()]) for slot in self.slots)
            if has_a_slot or self._has_words(line[start : end.start()]):
                break
            if head and not phrasing.find(head[-1], self.options):
                start = end.end()
        check_affirmed(line[:start])
        return line[start:].strip()

    def words_of(self, line: str) -> Words:
        if not self.options:
            return self.key(line)
        if ordered := self._by_slots(line):
            return ordered
        if self.links:
            line = pattern(rf"(?:<<copulas>> (?:<<frequency>> )?)?{_any(self.links)}").sub(" ", line)
        links = {*phrases("links"), "-", "|"}
        return self._known([word for word in _tokens(line) if word not in links or phrasing.find(word, self.options)])

    @rule(
        takes={"second: no, first: yes": "yes no"},
        leaves={"no yes": "no yes"},
        part={"kind": "sentence", "options": ["yes", "no"], "slots": [["first"], ["second"]]},
    )
    def _by_slots(self, line: str) -> Words:
        """Where each word is labelled with its place, the labels give the order."""
        slots = [list(pattern(_any(slot)).finditer(line)) for slot in self.slots]
        if not slots or any(len(matches) != 1 for matches in slots):
            return ()
        check_affirmed(line)
        labels = {matches[0].start(): place for place, matches in enumerate(slots)}
        named = {m.start(): word for m in re.finditer(r"[\w'-]+", line) if (word := phrasing.find(m[0], self.options))}
        are_labels = [start in labels for start in sorted([*labels, *named])]
        if len(named) != len(labels) or any(a == b for a, b in zip(are_labels[::2], are_labels[1::2], strict=True)):
            raise Unreadable(f"It is not clear which word is {self.slots[0][0]}. Write just the words, in order.")
        by_place = {labels[start]: word for start, word in zip(sorted(labels), named.values(), strict=True)}
        return tuple(by_place[place] for place in sorted(by_place))

    def _known(self, typed: list[str]) -> Words:
        while typed and typed[0] in self.markers[:1]:
            typed.pop(0)
        while typed and typed[-1] in self.markers[-1:]:
            typed.pop()
        if not self.options:
            return tuple(typed)
        return tuple(phrasing.pick(word, self.options, "words on offer") for word in typed)


def _without_label(line: str) -> str:
    return pattern(_LABEL).sub("", _REMARK.sub(r"\1", line))


def _unwrapped(line: str) -> str:
    return line[1:-1] if (0, len(line)) in bracketed(line) else line


def _tokens(line: str) -> list[str]:
    """Brackets count, as in a tree, but for one pair around the whole."""
    pieces = re.split(r"([(){}\[\]])", _unwrapped(line.strip()))
    return [token for piece in pieces for token in ([piece] if piece in BRACKETS else phrasing.split(piece))]


def _any(options: tuple[str, ...]) -> str:
    return rf"(?i:\b(?:{'|'.join(map(re.escape, sorted(options, key=len, reverse=True)))})\b)"
