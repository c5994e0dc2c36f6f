"""Finding students by any name that they go by."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from grader.classes.store.facts import Student

_LONGEST_MENTION = 6  # words


class Lookup:
    def __init__(self, students: Iterable[Student], groups: Mapping[str, Student] | None = None) -> None:
        """`groups` has, by a student's id, the group that is to be found in their place."""
        self.by_id: dict[str, Student] = {}
        self._current: dict[tuple[str, str], dict[str, Student]] = {}
        self._former: dict[tuple[str, str], dict[str, Student]] = {}
        self._mentions: dict[str, dict[str, Student]] = {}
        for student in students:
            self.by_id[student.id] = meant = groups.get(student.id, student) if groups else student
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
        self.systems = {system for system, _ in self._current}

    def all(self, system: str, value: str) -> list[Student]:
        key = system, letters(value) if system == "name" else _folded(value)
        return list((self._current.get(key) or self._former.get(key, {})).values())

    def one(self, value: str, *systems: str) -> Student | None:
        """The only student whom `value` names in the first of the systems that knows it."""
        if "id" in systems and value in self.by_id:
            return self.by_id[value]
        found = next(filter(None, (self.all(system, value) for system in systems)), [])
        return found[0] if len(found) == 1 else None

    def find(self, value: str) -> Student | None:
        return self.one(value, "id", "email", "sis", "login", "number", "canvas", "name")

    def mentioned(self, text: str) -> list[Student]:
        """Those whom a file's or a folder's name is, or holds, as `hw1_s02 (1)` holds s02."""
        if whole := self.one(text, "id", "email"):
            return [whole]
        words = [letters(word) for word in re.split(r"[\W_]+", unicodedata.normalize("NFC", text[:200])) if word]
        found: dict[str, Student] = {}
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
