"""Who hands in: a student alone, a group, or a student at a later sitting."""

import re
from dataclasses import dataclass

from grader.classes.store.facts import Student

FIRST, RESIT = "-first", "-resit"  # after a student's id, these name one of their sittings


@dataclass(frozen=True)
class Entrant:
    """Each has one variant. Files, marks and due dates are an entrant's, and a student's mark follows from those."""

    owner: str  # a student's id, or a group's
    name: str
    variant: str
    sitting: int = 1
    since: int = 0  # the last collection before a later sitting was drawn
    is_group: bool = False
    is_own: bool = False  # a later sitting that the student started, under `sittings`

    @property
    def is_later(self) -> bool:
        return self.sitting > 1

    @property
    def is_resit(self) -> bool:
        """Whether an instructor set it, on terms of its own."""
        return self.is_later and not self.is_own

    @property
    def suffix(self) -> str:
        return f"-sitting{self.sitting}" if self.is_own else suffix_of(self.sitting)

    @property
    def id(self) -> str:
        """The store and the commands know it by this."""
        return self.owner + self.suffix

    @property
    def occasion(self) -> str:
        if self.is_own:
            return f"sitting {self.sitting}"
        return {1: "first sitting", 2: "re-sit"}.get(self.sitting) or f"re-sit {self.sitting - 1}"


def suffix_of(sitting: int) -> str:
    return {1: "", 2: RESIT}.get(sitting, f"{RESIT}{sitting - 1}")


def group_id(name: str) -> str:
    """A group that is called 7 must not be taken for the student 7."""
    return name if re.match(r"(?i)group|team", name) else f"Group {name}"


def entrants_of(student: Student) -> list[Entrant]:
    """One for each sitting that has been drawn."""
    if student.group:
        first = Entrant(group_id(student.group), student.group, student.variant, is_group=True)
    else:
        first = Entrant(student.id, student.name, student.variant)
    later = (
        Entrant(student.id, student.name, each.variant, number, each.since, is_own=each.is_own)
        for number, each in enumerate(student.later, 2)
    )
    return [first, *later]
