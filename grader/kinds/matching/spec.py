"""The keys of a matching."""

from collections.abc import Mapping
from typing import Any

import msgspec

from grader.errors import CourseError, quote, suggest
from grader.kinds.base import Spec
from grader.kinds.matching.form import Matching, Rules
from grader.kinds.matching.lists import Entry, as_issued
from grader.kinds.options import Listed, options_of
from grader.markup import escape


class MatchingSpec(Spec, frozen=True):
    since_edition = 2

    items: dict[str, str] = {}  # the texts of those whose names are not their texts
    options: Listed = []  # all of them. By default they are those that the key names
    spare: list[str] = []  # more options, which are right for no item
    all_or_nothing: bool = False
    # Every part may have these two. Here the options follow from them, before any solver has run.
    key: Any = None
    wrong: dict[str, Any] = {}

    def check(self) -> None:
        if self.key is None:
            if self.spare and not self.options:
                raise CourseError("`spare` goes with a `key`. A solver passes its spare options in `options=`.")
            return
        self._check_table("key", self.key)
        for name, table in self.wrong.items():
            self._check_table(f"wrong.{name}", table)
        for option in self.spare:
            if option in self.key.values():
                raise CourseError(f"`spare` has {quote(option)}, which the key uses. Remove it from `spare`.")

    def _check_table(self, place: str, table: Any) -> None:
        if not isinstance(table, dict) or not all(isinstance(option, str) for option in table.values()):
            example = f'{place} = {{ "New Zealand" = "Wellington", Peru = "Lima" }}'
            raise CourseError(f"`{place}` is a table of items and their options. Write it like {example}.")
        options = self._options()
        for item, option in table.items():
            if item not in self.key:
                raise CourseError(f"`{place}` names {quote(item)}, which is no item. {suggest(item, self.key)}")
            if option not in options:
                raise CourseError(f"`{place}` names {quote(option)}, which is no option. {suggest(option, options)}")

    def _options(self) -> dict[str, str | None]:
        listed = self.options or list((self.key or {}).values())
        return {**options_of(self.spare), **options_of(listed)}

    def as_answer(self, value: Any, options: tuple[str, ...]) -> Any:
        return self.read_back(value, options)

    def form(self) -> Matching:
        return Matching(Rules(self.items, self._options(), self.key or {}, self.all_or_nothing), {}, {})

    def shuffled(self) -> list[str]:
        return sorted(self._options())

    def labelling(self) -> list[tuple[str, str]]:
        items = {name: self.items.get(name) for name in self.key or ()}
        options = sorted(as_issued("options", self._options()))  # their order in the spec would give the key away
        return [*as_issued("items", items), *options]

    def shuffles_options(self) -> bool:
        return not self._options()

    @classmethod
    def from_note(cls, note: Mapping[str, Any]) -> Matching:
        def entries(name: str) -> dict[str, Entry]:
            listed = msgspec.convert(note.get(name, {}), dict[str, str])
            return {label: Entry(label, escape(words), escape(words)) for label, words in listed.items()}

        return Matching(Rules({}, {}, {}), entries("items"), entries("names"))
