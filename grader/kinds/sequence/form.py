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
from grader.kinds.base import RIGHT, Check, Form, Judgement, Prompt, Reading, Setting, Spec, wrong
from grader.kinds.carrying import Carrying
from grader.kinds.cell_layout import Layout, as_markdown
from grader.kinds.diagnosis import Diagnosis, Fault
from grader.kinds.grid.cells import looks_like_a_number
from grader.kinds.grid.word import Word
from grader.kinds.number.form import Number
from grader.kinds.options import Listed, Options, options_of, prompt_with
from grader.kinds.quiz_fields import SLOT, Blanks, QuizExport
from grader.kinds.sequence.ranking import Ranking, is_a_ranking
from grader.kinds.sequence.reader import has_signs, listed, listed_with_signs
from grader.kinds.simulation import Simulation
from grader.kinds.status import SIGNS, Status
from grader.markup import escape, to_text
from grader.maths.tolerance import Tolerance
from grader.reading import phrasing
from grader.reading.question_words import QuestionWords

Items = tuple[str, ...]
_GAP = "?"


class SequenceSpec(Spec, frozen=True):
    options: Listed = []
    ranking: bool | None = None  # by default, whether the key is written as one
    tokens: str = ""  # the name, in the data, of the words that the items go with
    tolerance: str = "2sf"

    def check(self) -> None:
        Tolerance.parse(self.tolerance)

    def as_answer(self, value: Any, options: tuple[str, ...]) -> Any:
        return self.read_back(value, options)

    def form(self) -> Form[Any]:
        return Sequence(self, options_of(self.options), Tolerance.parse(self.tolerance))

    @classmethod
    def from_note(cls, note: Mapping[str, Any]) -> Form[Any]:
        options = options_of(msgspec.convert(note.get("names", []), list[str]))
        if note.get("ranking"):
            return Ranking(options)
        tokens = msgspec.convert(note.get("tokens", []), tuple[str, ...])
        return Sequence(cls(), options, Tolerance.parse("2sf"), tokens, bool(note.get("signs")))


@dataclass(frozen=True)
class Sequence(Form[Items], Diagnosis[Items], Carrying[Items], QuizExport[Items], Simulation[Items]):
    noun = "a sequence"
    easily_guessed = True

    spec: SequenceSpec
    options: Options
    tolerance: Tolerance
    tokens: Items = ()
    has_signs: bool | None = None  # among its items, so that only spaces can part them

    def in_variant(self, setting: Setting) -> Form[Any]:
        options, value = self.options or options_of(setting.options), setting.value
        if self.spec.ranking or (self.spec.ranking is None and is_a_ranking(value)):
            return Ranking(options).in_variant(setting)
        if isinstance(value, str) and not options:
            with_signs = has_signs(value)
        else:
            with_signs = any(not any(map(str.isalnum, item)) for item in options or _tags(value))
        tokens: Iterable[str] = ()
        if self.spec.tokens:
            tokens = to_text(setting.fill(f"{{{{ {self.spec.tokens} }}}}", "tokens")).split()
        elif isinstance(value, str):
            tokens = (listed_with_signs(value, ()) if with_signs else listed(value, options, ()))[1]
        elif isinstance(value, list | tuple) and all(isinstance(item, list | tuple) for item in value):
            tokens = (str(pair[0]) for pair in value)
        return replace(self, options=options, tokens=tuple(tokens), has_signs=with_signs)

    def prompt(self) -> Prompt:
        each = f", each one of: {', '.join(self.options)}" if self.options else ""
        if self.tokens:
            how = f"One item for each word, in order, alone or like word/ITEM{each}."
        else:
            how = f"The items in order, with spaces between{each}."
        prompt = prompt_with(self.options, how, tokens=list(self.tokens), signs=self.has_signs)
        return prompt._replace(table=self._table(), needs_its_variant=self.has_signs is None)

    def _table(self) -> Layout | None:
        return Layout([], list(self.tokens), [[None] * len(self.tokens)]) if self.tokens else None

    def quiz_field(self, value: Items) -> Blanks | None:
        """Without words to go with, the number of fields would give the length away."""
        if not (layout := self._table()):
            return None
        fields = [Word(self.options).quiz_field(item) for item in value]
        return Blanks.of(as_markdown(layout, dict.fromkeys(layout.asked, SLOT)), fields)

    def adopt(self, value: Any) -> Items:
        return self._checked(_tags(value))

    def parse(self, text: str, question: QuestionWords) -> Reading[Items]:
        known = [*self.options, *self._described]
        items, tokens = listed_with_signs(text, self.tokens) if self.has_signs else listed(text, known, self.tokens)
        if tokens and self.tokens and list(map(phrasing.fold, tokens)) != list(map(phrasing.fold, self.tokens)):
            raise Unreadable(f"The words here are {quote(' '.join(tokens), 80)}, which are not those of the question.")
        return Reading(self._checked(items))

    @property
    def _described(self) -> dict[str, str]:
        """An option whose text is one word may be given by that word."""
        return {text.casefold(): name for name, text in self.options.items() if text and text.isalpha()}

    def _checked(self, items: list[str]) -> Items:
        if len(items) == 1 and self.options and all(phrasing.find(letter, self.options) for letter in items[0]):
            items = items if phrasing.find(items[0], self.options) else list(items[0])
        if self.tokens and len(items) != len(self.tokens):
            raise Unreadable(f"There are {len(self.tokens)} words, and this has {len(items)} items. Give one for each.")
        if all(item in ("", _GAP) for item in items):
            raise Unreadable("There are no items here. List them in order.")
        return tuple(map(self._item, items))

    def _item(self, item: str) -> str:
        if item in ("", _GAP):
            return _GAP
        return (
            self._described.get(item.casefold()) or phrasing.pick(item, self.options, "options")
            if self.options
            else item
        )

    def show(self, value: Items) -> str:
        if self.tokens and all(item[0].isalpha() for item in value) and all(map(str.isalpha, self.tokens)):
            return " ".join(f"{token}/{item}" for token, item in zip(self.tokens, value, strict=True))
        return " ".join(value)

    def fingerprint(self, value: Items) -> str:
        return " ".join(value).casefold()

    def _is_same(self, item: str | None, key: str | None, *, case_matters: bool = False) -> bool:
        if item and key and not self.options and looks_like_a_number(item) and looks_like_a_number(key):
            with suppress(Unreadable):
                number = Number(Tolerance() if key.isdigit() else self.tolerance)
                return number.accepts(number.read(item).value, number.read(key).value)
        return item == key or (not (self.options or case_matters) and (item or "").casefold() == (key or "").casefold())

    def judge(self, answer: Items, key: Items) -> Judgement:
        case_matters = phrasing.has_twins(key)
        is_right = [self._is_same(a, b, case_matters=case_matters) for a, b in zip_longest(answer, key)]
        if all(is_right):
            return RIGHT
        if not self.options and len(answer) != len(key):
            if strays := [item for item in answer if not any(self._is_same(item, other) for other in key)]:
                raise Unreadable(f"It is not clear whether {quote(strays[0])} is an item. List the items alone.")
        if len(self.options) == 2 and len(answer) == len(key):  # to say where would be to give the key
            return Judgement(Fraction(sum(is_right), len(key)), f"{sum(is_right)} of the {len(key)} are right.")
        places = [self._place(at) for at in range(len(answer)) if not is_right[at]]
        complaints = [f"This is not right at {', '.join(places[:6])}."] if places else []
        if len(answer) != len(key):
            complaints.append(f"It is too {'short' if len(answer) < len(key) else 'long'}.")
        signs = [SIGNS[Status.CORRECT if right else Status.WRONG] for right in is_right]
        layout = self._table() or Layout([], [str(n) for n in range(1, len(answer) + 1)], [[None] * len(answer)])
        marked = as_markdown(layout, {(0, at): f"{escape(item)} {signs[at]}" for at, item in enumerate(answer)})
        return Judgement(Fraction(sum(is_right), len(is_right)), escape(" ".join(complaints)), marked)

    def _place(self, at: int) -> str:
        is_named = self.tokens and self.tokens.count(self.tokens[at]) == 1
        return quote(self.tokens[at]) if is_named else f"position {at + 1}"

    def meets(self, answer: Items, check: Check) -> Judgement:
        return (
            wrong(f"There is nothing at position {answer.index(_GAP) + 1}.")
            if _GAP in answer
            else super().meets(answer, check)
        )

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


def _tags(value: Any) -> list[str]:
    value = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(value, list | tuple) or not value:
        raise CourseError(f"{value!r} is not a sequence. Give a list of its items.")
    return [str(item[-1] if isinstance(item, list | tuple) else item) for item in value]
