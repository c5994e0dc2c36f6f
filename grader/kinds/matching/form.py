"""An option for each item, with credit by item."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from grader.errors import CourseError, quote, suggest
from grader.kinds.base import RIGHT, Check, Form, Judgement, Prompt, Reading, Setting, wrong
from grader.kinds.carrying import Carrying
from grader.kinds.matching.lists import Entries, Entry, lettered, numbered
from grader.kinds.matching.mentions import Spellings
from grader.kinds.matching.reader import Pairs, pairs_in
from grader.kinds.options import Options, options_of
from grader.kinds.quiz_fields import SLOT, Blanks, Pick, QuizExport
from grader.kinds.simulation import Simulation
from grader.kinds.status import SIGNS, Status
from grader.kinds.verifying import Verifying
from grader.reading.question_words import QuestionWords


class Rules(NamedTuple):
    """What the spec says, by name."""

    items: Mapping[str, str]
    options: Options
    key: Mapping[str, str]  # unless a solver gives it
    all_or_nothing: bool = False


@dataclass(frozen=True)
class Matching(Form[Pairs], Carrying[Pairs], QuizExport[Pairs], Verifying[Pairs], Simulation[Pairs]):
    noun = "a matching"
    widget = "menus"
    max_length = 10_000  # both lists may be written out
    easily_guessed = True
    is_lettered = True

    rules: Rules
    items: Entries
    options: Entries

    def in_variant(self, setting: Setting) -> "Matching":
        def entries(names: Iterable[str], texts: Options, place: str) -> list[Entry]:
            sources = {name: texts.get(name) or name for name in names}
            return [Entry(name, text, setting.fill(text, f"{place}.{name}")) for name, text in sources.items()]

        key, offered = self._by_name(setting.value), self.rules.options or options_of(setting.options)
        if len(key) < 2:
            raise CourseError("a matching needs 2 items or more in its key. For one, use a choice.")
        if len(offered) < 2:
            raise CourseError("a matching needs 2 options or more. List them all in `options`, here or in work.part().")
        if self.rules.key and (name := min(self.rules.items.keys() - key.keys(), default="")):
            raise CourseError(f"`items` names {quote(name)}, which is not in the key. {suggest(name, key)}")
        items, options = entries(key, self.rules.items, "items"), entries(offered, offered, "options")
        issued = setting.labelling
        return Matching(self.rules, numbered(items, issued), lettered(options, setting.order, items, issued))

    def _by_name(self, value: Any) -> dict[str, str]:
        """A spec's `wrong` need only list the items in which it differs from the key."""
        if not isinstance(value, Mapping):
            raise CourseError(f"{value!r} is not a matching. Give a dict from each item to its option.")
        return {**self.rules.key, **{str(item): str(option) for item, option in value.items()}}

    def prompt(self) -> Prompt:
        example = ", ".join(f"{label}-…" for label in list(self.items)[:2])
        how = f"A letter for each item, written like {example}; a letter may fit several items, or none."
        if self.rules.all_or_nothing:
            how += " Only the whole right list earns marks."
        return Prompt(
            how,
            {label: option.source for label, option in self.options.items()},
            list(self.options),
            note={"items": _words(self.items), "names": _words(self.options)},
            needs_its_variant=not self.items,
            to_match={label: item.source for label, item in self.items.items()},
            menu=self._menu,
        )

    @property
    def _menu(self) -> dict[str, str]:
        words = _words(self.options)
        return {label: label if words[label] in ("", label) else f"{label}: {words[label]}" for label in words}

    def quiz_field(self, value: Pairs) -> Blanks | None:
        if self.rules.all_or_nothing:
            return None
        menu = self._menu
        fields = [Pick(tuple(menu.values()), menu[value[item]]) for item in self.items]
        return Blanks.of(self._table(dict.fromkeys(self.items, SLOT)), fields)

    def key_from(self, value: Any) -> Pairs:
        """A key names its items and options, since the letters of a variant mean nothing in a spec."""
        return self.adopt(value)

    def adopt(self, value: Any) -> Pairs:
        given, letters = self._by_name(value), {option.name: label for label, option in self.options.items()}
        if given.keys() != {item.name for item in self.items.values()}:
            raise CourseError("these are not the items of the key. Give an option for each of those.")
        for name in given.values():
            if name not in letters:
                raise CourseError(f"{quote(name)} is not among the part's options. {suggest(name, letters)}")
        return {label: letters[given[item.name]] for label, item in self.items.items()}

    def release(self, value: Pairs) -> Any:
        return {self.items[item].name: self.options[option].name for item, option in value.items()}

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(_words(self.items), _words(self.options))

    def parse(self, text: str, question: QuestionWords) -> Reading[Pairs]:
        return Reading(pairs_in(text, self._spellings))

    def show(self, value: Pairs) -> str:
        return ", ".join(f"{item}-{option}" for item, option in value.items())

    def typeset(self, value: Pairs) -> str:
        lines = (f"{_named(item, self.items)} → {_named(option, self.options)}" for item, option in value.items())
        return "\\\n".join(lines)

    def _table(self, cells: Mapping[str, str]) -> str:
        rows = [("Item", "Option"), ("---", "---"), *((_named(item, self.items), cells[item]) for item in self.items)]
        return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows)

    def judge(self, answer: Pairs, key: Pairs) -> Judgement:
        # Two options that a variant's numbers make alike cannot be told apart on the sheet.
        right = [item for item in answer if self.options[answer[item]].text == self.options[key[item]].text]
        if len(right) == len(key):
            return RIGHT
        complaints = []
        if lost := [item for item in answer if item not in right]:
            complaints.append(f"This is not right for {_some_items(lost)}.")
        if left_out := [item for item in key if item not in answer]:
            complaints.append(f"There is no option for {_some_items(left_out)}.")
        cells = dict.fromkeys(key, SIGNS[Status.WRONG])
        for item, option in answer.items():
            cells[item] = f"{_named(option, self.options)} {SIGNS[Status.CORRECT if item in right else Status.WRONG]}"
        credit = Fraction(0) if self.rules.all_or_nothing else Fraction(len(right), len(key))
        return Judgement(credit, " ".join(complaints), self._table(cells), self._leaves_one_option(len(right)))

    def _leaves_one_option(self, right: int) -> bool:
        """For an item that is marked wrong. Where there are options enough, a student expects to use each once."""
        used = right if len(self.options) >= len(self.items) else 0
        return len(self.options) - used <= 2

    def meets(self, answer: Pairs, check: Check) -> Judgement:
        if left_out := [item for item in self.items if item not in answer]:
            return wrong(f"There is no option for {_some_items(left_out)}.")
        return super().meets(answer, check)

    def can_carry(self, answer: Pairs, key: Pairs) -> bool:
        return answer.keys() == key.keys()

    def is_degenerate(self, value: Pairs, key: Pairs) -> bool:
        return len(set(value.values())) == 1 < len(set(key.values()))

    def key_fault(self, key: Pairs) -> str:
        for place, entries in (("items", self.items), ("options", self.options)):
            texts = [entry.text for entry in entries.values()]
            if twice := next((text for text in texts if texts.count(text) > 1), ""):
                return f"two of the {place} read {quote(twice)}. Reword one, or draw again with work.require()."
        return ""

    def spelt(self, value: Pairs, rng: Random) -> str:
        joint, gap = rng.choice([("-", ", "), (": ", "\n"), ("", " "), (" -> ", "; ")])
        return gap.join(f"{item}{joint}{option}" for item, option in value.items())

    def slip(self, value: Pairs, rng: Random) -> str:
        item = rng.choice(list(value))
        return self.show(value | {item: rng.choice([option for option in self.options if option != value[item]])})


def _words(entries: Entries) -> dict[str, str]:
    return {label: entry.words for label, entry in entries.items()}


def _named(label: str, entries: Entries) -> str:
    line = entries[label].line
    return f"**{label}**" if line in ("", label) else f"**{label}** ({line})"


def _some_items(labels: list[str]) -> str:
    return f"item {labels[0]}" if len(labels) == 1 else f"items {', '.join(labels[:-1])} and {labels[-1]}"
