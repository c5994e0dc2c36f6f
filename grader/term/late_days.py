"""A term's budget of free late days. Each class is told how many a student has left when their turn comes to it."""

from collections.abc import Mapping

from grader.classes.classroom import Classroom
from grader.classes.service.acting import Actor, Role, needs, rule
from grader.classes.store.facts import Ruling, Student
from grader.term.people import Person


def spent_in(room: Classroom, student: Student) -> int:
    """Work that is excused spends none."""
    sittings = room.roster.sittings(student) if room.roster.is_expected(student) else []
    return max((room.inbox.of(entrant).free_days_spent for entrant in sittings), default=0)


def spend_late_days(budget: int, rooms: Mapping[str, Classroom], people: Mapping[str, Person], actor: Actor) -> None:
    """In the term's order."""
    left = dict.fromkeys(people, budget)
    for name, room in rooms.items():
        students = {id: person.records[name] for id, person in people.items() if name in person.records}
        has_a_penalty = bool(room.assignment.terms.penalty)
        _offer(room, actor, {student.id: left[id] if has_a_penalty else 0 for id, student in students.items()})
        for id, student in students.items() if budget and has_a_penalty else ():
            left[id] -= spent_in(room, student)


@needs(Role.INSTRUCTOR)
def _offer(room: Classroom, actor: Actor, days: Mapping[str, int]) -> None:
    roster = room.roster
    held = {id: int(ruling.value) for id in days for ruling in roster.rulings(id, "late_days")}
    if changed := {id: number for id, number in days.items() if number != held.get(id, 0)}:
        with room.store.transaction():
            for id, number in changed.items():
                rule(room, actor, Ruling(id, "late_days", "", str(number or "")), f"free late days left: {number}")
