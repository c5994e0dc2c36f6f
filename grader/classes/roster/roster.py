"""Who is in a class, who hands in for them, and what has been ruled about each."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from grader.classes.roster.entrant import FIRST, Entrant, entrants_of
from grader.classes.roster.lookup import Lookup, lookup_of
from grader.classes.store.facts import EVERYONE, TEST_STUDENT, Resit, Ruling, RulingKind, Student
from grader.errors import GraderError, closest, quote
from grader.records import decode


class Roster:
    def __init__(self, students: Sequence[Student], rulings: Iterable[Ruling]) -> None:
        self.students, self.by_id = list(students), {student.id: student for student in students}
        self._drawn = {student.id: entrants_of(student) for student in students}
        self.entrants: dict[str, Entrant] = {}
        self._members: dict[str, list[Student]] = defaultdict(list)
        for student in students:
            for entrant in self._drawn[student.id]:
                self.entrants.setdefault(entrant.id, entrant)
                self._members[entrant.id].append(student)
        self.groups = {id: entrant for id, entrant in self.entrants.items() if entrant.is_group}
        self.resits = [entrant for entrant in self.entrants.values() if entrant.is_resit]
        self.by_variant = {entrant.variant: entrant for entrant in self.entrants.values()}
        self._rulings: dict[str, list[Ruling]] = defaultdict(list)
        for ruling in rulings:
            self._rulings[ruling.student].append(ruling)
        self.credits = {ruling.subject: ruling for ruling in self.rulings(EVERYONE, "credit")}

    # Rulings

    def rulings(self, id: str, kind: RulingKind) -> list[Ruling]:
        return [ruling for ruling in self._rulings.get(id, ()) if ruling.kind == kind]

    def replace_rulings(self, id: str, rulings: list[Ruling]) -> None:
        """One student's or entrant's."""
        self._rulings[id] = rulings

    def is_withdrawn(self, student: Student) -> bool:
        return bool(self.rulings(student.id, "withdrawn"))

    def is_test_student(self, student: Student) -> bool:
        """An LMS's, by which staff see what students see. It is withdrawn from the start, and in no list."""
        return any(ruling.value == TEST_STUDENT for ruling in self.rulings(student.id, "withdrawn"))

    def may_use_the_site(self, student: Student) -> bool:
        return not self.is_withdrawn(student) or self.is_test_student(student)

    def is_expected(self, student: Student) -> bool:
        """Whether their work counts."""
        return not (self.is_withdrawn(student) or self.rulings(student.id, "excused"))

    @property
    def staying(self) -> list[Student]:
        return [student for student in self.students if not self.is_withdrawn(student)]

    # Entrants

    def add_own_sittings(self, student: Student) -> None:
        """`student` is the stored record, which may have sittings that were started since this was read."""
        known = self.by_id[student.id]
        if not (new := entrants_of(student)[len(self._drawn[student.id]) :]):
            return
        self.students[self.students.index(known)] = self.by_id[student.id] = student
        self._drawn[student.id] += new
        for entrant in self._drawn[student.id]:
            self.entrants[entrant.id] = self.by_variant[entrant.variant] = entrant
            self._members[entrant.id] = [student]
        vars(self).pop("people", None)

    def members(self, entrant: Entrant) -> list[Student]:
        return self._members[entrant.id]

    def first(self, student: Student) -> Entrant:
        return self.entrants[self._drawn[student.id][0].id]

    def drawn(self, student: Student) -> list[Entrant]:
        """All their sittings, with those that have been taken back."""
        return [self.first(student), *self._drawn[student.id][1:]]

    def sittings(self, student: Student) -> list[Entrant]:
        return [entrant for entrant in self.drawn(student) if not self.is_taken_back(entrant)]

    def later_sittings(self, student: Student) -> list[Entrant]:
        return self.sittings(student)[1:]

    def resit_ruling(self, entrant: Entrant) -> Ruling | None:
        return next((r for r in self.rulings(entrant.owner, "resit") if r.subject == str(entrant.sitting)), None)

    def resit_terms(self, entrant: Entrant) -> Resit | None:
        ruling = self.resit_ruling(entrant)
        return decode(ruling.value, Resit) if ruling else None

    def is_taken_back(self, entrant: Entrant) -> bool:
        return entrant.is_resit and not self.resit_ruling(entrant)

    def counts(self, entrant: Entrant) -> bool:
        """Whether its work can bear on anyone's mark."""
        return not self.is_taken_back(entrant) and any(map(self.is_expected, self.members(entrant)))

    def concerned(self, id: str) -> list[Entrant]:
        """The entrants that a fact about this student or entrant bears on."""
        if id in self.by_id:
            return self.drawn(self.by_id[id])
        return [self.entrants[id]] if id in self.entrants else []

    # Names

    @cached_property
    def people(self) -> Lookup[Student]:
        return lookup_of(self.students)

    @cached_property
    def first_sittings(self) -> Lookup[Entrant]:
        """Whatever names a member finds their group."""
        groups = ((Student(group.id, group.name, variant=group.variant), group) for group in self.groups.values())
        return Lookup([*((student, self.first(student)) for student in self.students), *groups])

    def name(self, entrant: Entrant) -> str:
        """What to call it in a command."""
        is_one_of_several = entrant.id in self.by_id and self.later_sittings(self.by_id[entrant.id])
        return entrant.id + FIRST if is_one_of_several else entrant.id

    def find(self, *names: str) -> list[Student]:
        """The students who go by these names. A group's name stands for its members."""
        return list({student.id: student for name in names for student in self._named(name.strip())}.values())

    def _named(self, name: str) -> list[Student]:
        if student := self.people.find(name) or next((s for s in self.students if s.folder == name), None):
            return [student]
        if (group := self.first_sittings.find(name)) and group.is_group:
            return self.members(group)
        if namesakes := self.people.all("name", name):
            raise GraderError(f"{quote(name)} fits several students: {', '.join(s.id for s in namesakes)}. Give an id.")
        known = self.first_sittings.by_id
        unpadded = {re.sub(r"(?<!\d)0+", "", id.casefold()): id for id in known}
        near = unpadded.get(name.casefold()) or closest(name, known)
        raise GraderError(f"{quote(name)} is not in this class." + (f" Did you mean {near}?" if near else ""))

    def find_entrant(self, name: str) -> Entrant:
        """Whoever hands in for that student or group. With a re-sit, the name must say which sitting."""
        stem, dash, end = name.strip().rpartition("-")
        if (student := self.people.find(stem)) and student.later:
            by_suffix = {entrant.suffix or FIRST: entrant for entrant in self.drawn(student)}
            if entrant := by_suffix.get(dash + end):
                if self.is_taken_back(entrant):
                    raise GraderError(f"{student.id}'s {entrant.occasion} was taken back. Set it again first.")
                return entrant
        student = self.find(name)[0]
        is_the_groups_name = student.group and self.people.find(name) is None
        if (later := self.later_sittings(student)) and not is_the_groups_name:
            names = " or ".join([student.id + FIRST, *(entrant.id for entrant in later)])
            what = "a re-sit" if later[-1].is_resit else "several sittings"
            raise GraderError(f"{student.id} has {what}. Say which: {names}.")
        return self.first(student)

    def find_dated(self, name: str) -> Entrant:
        """The same, for a due date. The sittings that a student starts all have that of their first."""
        student = self.people.find(name.strip())
        if student and not any(entrant.is_resit for entrant in self.sittings(student)):
            return self.first(student)
        entrant = self.find_entrant(name)
        return self.first(self.by_id[entrant.owner]) if entrant.is_own else entrant
