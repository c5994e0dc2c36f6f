"""Items in order, such as tags or the operations of an alignment, with credit by position."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import zip_longest
from random import Random
from typing import Any

import msgspec

from grader.errors import CourseError, Unreadable, quote
from grader.kinds.base import RIGHT, SLOT, Blanks, Fault, Form, Judgement, Reading, Setting, Spec
from grader.kinds.cells import looks_like_a_number
from grader.kinds.grid_text import as_markdown
from grader.kinds.number import Number
from grader.kinds.options import Listed, Options, options_of
from grader.kinds.ranking import Ranking, is_a_ranking
from grader.kinds.status import SIGNS, Status
from grader.kinds.tolerance import DEFAULT_TOLERANCE, Tolerance
from grader.kinds.word import Word
from grader.markup import escape, to_text
from grader.reading import words
from grader.reading.grids import Layout, is_blank
from grader.reading.series import listed

Items = tuple[str, ...]
_GAP = "?"


class SequenceSpec(Spec, frozen=True):
    options: Listed = []
    ranking: bool | None = None  # by default, whether the key is written as one
    tokens: str = ""  # the name, in the data, of the words that the items go with
    tolerance: str = DEFAULT_TOLERANCE

    def check(self) -> None:
        Tolerance.parse(self.tolerance)

    def form(self) -> Form[Any]:
        return Sequence(self, options_of(self.options), Tolerance.parse(self.tolerance))

    @classmethod
    def from_note(cls, note: Mapping[str, Any]) -> Form[Any]:
        options = options_of(msgspec.convert(note.get("names", []), list[str]))
        if note.get("ranking"):
            return Ranking(options)
        tokens = msgspec.convert(note.get("tokens", []), tuple[str, ...])
        return Sequence(cls(), options, Tolerance.parse(DEFAULT_TOLERANCE), tokens)


@dataclass(frozen=True)
class Sequence(Form[Items]):
    noun = "a sequence"

    spec: SequenceSpec
    options: Options
    tolerance: Tolerance
    tokens: Items = ()

    def in_variant(self, setting: Setting) -> Form[Any]:
        options, value = self.options or options_of(setting.options), setting.value
        if self.spec.ranking or (self.spec.ranking is None and is_a_ranking(value)):
            return Ranking(options).in_variant(setting)
        tokens: Iterable[str] = ()
        if self.spec.tokens:
            tokens = to_text(setting.fill(f"{{{{ {self.spec.tokens} }}}}", "tokens")).split()
        elif isinstance(value, str):
            tokens = listed(value, options, ())[1]
        elif isinstance(value, list | tuple) and all(isinstance(item, list | tuple) for item in value):
            tokens = (str(pair[0]) for pair in value)
        return replace(self, options=options, tokens=tuple(tokens))

    def describe(self) -> str:
        each = f", each one of: {', '.join(self.options)}" if self.options else ""
        if self.tokens:
            return f"One item for each word, in order, alone or like word/ITEM{each}."
        return f"The items in order, with spaces between{each}."

    def offers(self) -> Mapping[str, str]:
        return {name: text for name, text in self.options.items() if text is not None}

    def table(self) -> Layout | None:
        return Layout([], list(self.tokens), [[None] * len(self.tokens)]) if self.tokens else None

    def note(self) -> dict[str, Any]:
        return {"names": list(self.options), "tokens": list(self.tokens)}

    def quiz_field(self, value: Items) -> Blanks | None:
        """Without words to go with, the number of fields would give the length away."""
        if not (layout := self.table()):
            return None
        fields = {f"word {n}": Word(self.options).quiz_field(item) for n, item in enumerate(value, 1)}
        return Blanks.of(as_markdown(layout, dict.fromkeys(layout.asked, SLOT)), fields)

    def adopt(self, value: Any) -> Items:
        value = value.tolist() if hasattr(value, "tolist") else value
        if not isinstance(value, list | tuple) or not value:
            raise CourseError(f"{value!r} is not a sequence. Give a list of its items.")
        return self._checked([str(item[-1] if isinstance(item, list | tuple) else item) for item in value])

    def parse(self, text: str, name: str) -> Reading[Items]:
        items, tokens = listed(text, [*self.options, *self._described], self.tokens)
        if tokens and self.tokens and list(map(words.fold, tokens)) != list(map(words.fold, self.tokens)):
            raise Unreadable(f"The words here are {quote(' '.join(tokens), 80)}, which are not those of the question.")
        return Reading(self._checked(items))

    @property
    def _described(self) -> dict[str, str]:
        """An option whose text is one word may be given by that word."""
        return {text.casefold(): name for name, text in self.options.items() if text and text.isalpha()}

    def _checked(self, items: list[str]) -> Items:
        if len(items) == 1 and self.options and all(words.find(letter, self.options) for letter in items[0]):
            items = items if words.find(items[0], self.options) else list(items[0])
        if self.tokens and len(items) != len(self.tokens):
            raise Unreadable(f"There are {len(self.tokens)} words, and this has {len(items)} items. Give one for each.")
        if all(map(is_blank, items)):
            raise Unreadable("There are no items here. List them in order.")
        return tuple(map(self._item, items))

    def _item(self, item: str) -> str:
        if item in ("", _GAP):
            return _GAP
        return (
            self._described.get(item.casefold()) or words.pick(item, self.options, "options") if self.options else item
        )

    def show(self, value: Items) -> str:
        if self.tokens and all(item[0].isalpha() for item in value) and all(map(str.isalpha, self.tokens)):
            return " ".join(f"{token}/{item}" for token, item in zip(self.tokens, value, strict=True))
        return " ".join(value)

    def fingerprint(self, value: Items) -> str:
        return " ".join(value).casefold()

    def _is_same(self, item: str | None, key: str | None) -> bool:
        if item and key and not self.options and looks_like_a_number(item) and looks_like_a_number(key):
            with suppress(Unreadable):
                number = Number(Tolerance() if key.isdigit() else self.tolerance)
                return number.accepts(number.read(item), number.read(key))
        return item == key or (not self.options and (item or "").casefold() == (key or "").casefold())

    def judge(self, answer: Items, key: Items) -> Judgement:
        is_right = [self._is_same(a, b) for a, b in zip_longest(answer, key)]
        if all(is_right):
            return RIGHT
        places = [
            quote(self.tokens[at]) if self.tokens else str(at + 1) for at in range(len(answer)) if not is_right[at]
        ]
        complaints = (
            [f"This is not right at {'' if self.tokens else 'position '}{', '.join(places[:6])}."] if places else []
        )
        if len(answer) != len(key):
            complaints.append(f"It is too {'short' if len(answer) < len(key) else 'long'}.")
        signs = [SIGNS[Status.CORRECT if right else Status.WRONG] for right in is_right]
        layout = self.table() or Layout([], [str(n) for n in range(1, len(answer) + 1)], [[None] * len(answer)])
        marked = as_markdown(layout, {(0, at): f"{escape(item)} {signs[at]}" for at, item in enumerate(answer)})
        return Judgement(Fraction(sum(is_right), len(is_right)), escape(" ".join(complaints)), marked)

    def faults(self, answer: Items, key: Items) -> Iterator[Fault]:
        if len(key) > 2 and self.accepts(answer[::-1], key):
            yield Fault("reversed", "This is the right sequence backwards.")

    def can_carry(self, answer: Items, key: Items) -> bool:
        return _GAP not in answer and (bool(self.options) or len(answer) == len(key))

    def is_degenerate(self, value: Items, key: Items) -> bool:
        return len(set(value)) == 1 < len(set(key))

    def slip(self, value: Items, rng: Random) -> str:
        at = rng.randrange(len(value))
        return self.show((*value[:at], rng.choice(list(self.options or value)), *value[at + 1 :]))
