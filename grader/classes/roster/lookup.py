"""Finding students by any name that they go by."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Generic, Protocol, TypeVar

from grader.classes.store.facts import Student

_LONGEST_MENTION = 6  # words


class _HasId(Protocol):
    @property
    def id(self) -> str: ...


T = TypeVar("T", bound=_HasId)


def lookup_of(students: Iterable[Student]) -> "Lookup[Student]":
    return Lookup((student, student) for student in students)


class Lookup(Generic[T]):
    def __init__(self, named: Iterable[tuple[Student, T]]) -> None:
        """Each student comes with what their names are to find: themselves, or whoever hands in for them."""
        self.by_id: dict[str, T] = {}
        self._current: dict[tuple[str, str], dict[str, T]] = {}
        self._former: dict[tuple[str, str], dict[str, T]] = {}
        self._mentions: dict[str, dict[str, T]] = {}
        for student, meant in named:
            self.by_id[student.id] = meant
            self._add(student, meant)
        self.systems = {system for system, _ in self._current}

    def _add(self, student: Student, meant: T) -> None:
        fields = {"id": student.id, "email": student.email, "variant": student.variant, "name": student.name}
        fields |= {"mailbox": student.email.partition("@")[0], "number": student.id.lstrip("0"), **student.aliases}
        for index, pairs in ((self._current, fields.items()), (self._former, student.former)):
            for system, value in pairs:
                for spelling in _name_orders(value) if system == "name" else [_folded(value)]:
                    if spelling:
                        index.setdefault((system, spelling), {})[meant.id] = meant
        full_names = _name_orders(student.name) if len(student.name.split()) > 1 else ()
        for mention in (*full_names, *map(letters, (student.id, student.email, student.aliases.get("login", "")))):
            if _is_distinctive(mention):
                self._mentions.setdefault(mention, {})[meant.id] = meant

    def all(self, system: str, value: str) -> list[T]:
        key = system, letters(value) if system == "name" else _folded(value)
        return list((self._current.get(key) or self._former.get(key, {})).values())

    def one(self, value: str, *systems: str) -> T | None:
        """The only student whom `value` names in the first of the systems that knows it."""
        if "id" in systems and value in self.by_id:
            return self.by_id[value]
        found = next(filter(None, (self.all(system, value) for system in systems)), [])
        return found[0] if len(found) == 1 else None

    def find(self, value: str) -> T | None:
        return self.one(value, "id", "email", "sis", "login", "number", "canvas", "name")

    def mentioned(self, text: str) -> list[T]:
        """Those whom a file's or a folder's name is, or holds, as `hw1_s02 (1)` holds s02."""
        if whole := self.one(text, "id", "email"):
            return [whole]
        words = [letters(word) for word in re.split(r"[\W_]+", unicodedata.normalize("NFC", text[:200])) if word]
        found: dict[str, T] = {}
        for start in range(len(words)):
            for end in range(start + 1, min(len(words), start + _LONGEST_MENTION) + 1):
                # Numbers that only stand side by side, as in a date, do not spell an id.
                if end == start + 1 or not all(map(str.isdigit, words[start:end])):
                    found |= self._mentions.get("".join(words[start:end]), {})
        return list(found.values())


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def _name_orders(name: str) -> set[str]:
    """The name's letters with any of its words first, since systems disagree on where the surname goes."""
    words = [letters(word) for word in name.replace(",", " ").split()[:8]]
    return {"".join(words[at:] + words[:at]) for at in range(len(words))}


def _is_distinctive(mention: str) -> bool:
    """Whether it is unlikely to be in a file's name by chance, as the 1 of `hw_1` is."""
    if mention.isdigit():
        return len(mention) >= 5 or (len(mention) >= 3 and mention.startswith("00"))
    return len(mention) >= (4 if mention.isalpha() else 2)
