"""Who is in a class, and who hands in for them.

An *entrant* hands in work on one variant: a student alone, a group, or a student at their re-sit. Each is a `Student`
record, and files, marks and due dates are theirs. What a student gets from their entrants is their `outcome`.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from grader.classes.roster.lookup import Lookup
from grader.classes.store.facts import EVERYONE, Resit, Ruling, RulingKind, Student
from grader.records import decode

FIRST, RESIT = "-first", "-resit"  # after a student's id, these name one of their sittings


def group_id(name: str) -> str:
    """A group that is called 7 must not be taken for the student 7."""
    return name if re.match(r"(?i)group|team", name) else f"Group {name}"


def first_entrant(student: Student) -> Student:
    return Student(group_id(student.group), student.group, variant=student.variant) if student.group else student


def resit_entrant(student: Student) -> Student:
    return replace(student, id=student.id + RESIT, folder=student.folder + RESIT, variant=student.resit, group="")


class Roster:
    def __init__(self, students: Sequence[Student], rulings: Sequence[Ruling]) -> None:
        self.students, self.people = students, Lookup(students)
        self.entrants: dict[str, Student] = {}
        self._members: dict[str, list[Student]] = defaultdict(list)
        for student in students:
            for entrant in (first_entrant(student), *([resit_entrant(student)] if student.resit else [])):
                self.entrants.setdefault(entrant.id, entrant)
                self._members[entrant.id].append(student)
        self._rulings: dict[tuple[str, str], list[Ruling]] = defaultdict(list)
        for ruling in rulings:
            self._rulings[ruling.student, ruling.kind].append(ruling)
        self.credits = {ruling.subject: ruling for ruling in self.rulings(EVERYONE, "credit")}
        self.staying = [student for student in students if not self.is_withdrawn(student)]
        groups = {student.id: self.first(student) for student in students if student.group}
        self.groups = {group.id: group for group in groups.values()}
        # The same as `people`, but that whatever names a member finds their group.
        self.lookup = Lookup([*students, *self.groups.values()], groups) if groups else self.people

    def rulings(self, id: str, kind: RulingKind) -> list[Ruling]:
        return self._rulings.get((id, kind), [])

    def members(self, entrant: Student) -> list[Student]:
        return self._members[entrant.id]

    def first(self, student: Student) -> Student:
        return self.entrants[group_id(student.group) if student.group else student.id]

    def second(self, student: Student) -> Student | None:
        """The entrant of their re-sit, unless that has been taken back."""
        return self.entrants[student.id + RESIT] if self.rulings(student.id, "resit") else None

    def sittings(self, student: Student) -> list[Student]:
        return [self.first(student), *filter(None, [self.second(student)])]

    def resit_terms(self, student: Student) -> Resit | None:
        return next((decode(ruling.value, Resit) for ruling in self.rulings(student.id, "resit")), None)

    def is_resit(self, entrant: Student) -> bool:
        return entrant.variant == entrant.resit

    def is_withdrawn(self, student: Student) -> bool:
        return bool(self.rulings(student.id, "withdrawn"))

    def is_expected(self, student: Student) -> bool:
        """Whether their work counts."""
        return not (self.is_withdrawn(student) or self.rulings(student.id, "excused"))

    def counts(self, entrant: Student) -> bool:
        """Whether its work can bear on anyone's mark."""
        return any(self.is_expected(member) and entrant in self.sittings(member) for member in self.members(entrant))

    def is_plain(self, student: Student) -> bool:
        """Whether their outcome is just what their own file earns."""
        is_adjusted = self.rulings(student.id, "adjustment")
        return self.is_expected(student) and not (student.group or student.resit or is_adjusted)

    def name(self, entrant: Student) -> str:
        """What to call it in a command."""
        return entrant.id + FIRST if self.second(entrant) else entrant.id
