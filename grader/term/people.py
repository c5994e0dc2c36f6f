"""Who takes a term, though its classes may know them by different ids."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from grader.classes.classroom import Classroom
from grader.classes.roster.lookup import lookup_of
from grader.classes.roster.matching import Doubtful, match
from grader.classes.store.facts import Student
from grader.errors import GraderError


class Person(NamedTuple):
    student: Student  # with the id of their first class, and the name and address of their last
    records: dict[str, Student]  # by class


def people_of(rooms: Mapping[str, Classroom]) -> dict[str, Person]:
    """By id. Raises GraderError where it is doubtful that two classes mean the same student."""
    people: dict[str, Person] = {}
    for name, room in rooms.items():
        known = lookup_of(person.student for person in people.values())
        try:
            matched = match(room.roster.students, known, accept_changes=False)
        except Doubtful as error:
            remedy = "If they are one person, issue again with one roster for both; if two, they need different ids."
            cause = f"{name} does not agree with the classes before it on who is who."
            raise GraderError("\n".join([cause, *error.doubts, remedy])) from None
        for student in matched.new:
            people[student.id] = Person(replace(student, variant=""), {})
        for student in matched.updated:
            people[student.id] = people[student.id]._replace(student=student)
        for student in room.roster.students:
            people[matched.ids[student.id]].records[name] = student
    return people
