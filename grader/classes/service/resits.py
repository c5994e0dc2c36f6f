"""A later sitting, on a fresh variant."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from msgspec.structs import replace

from grader.classes.classroom import Classroom
from grader.classes.decisions.typed import cap_of, checked_reason
from grader.classes.issuing import drawing
from grader.classes.issuing.issued_sheets import discard, have_pdfs, sheets_of, write_sheets
from grader.classes.results.in_force import resit_in_words
from grader.classes.roster.entrant import suffix_of
from grader.classes.service.acting import Actor, Done, Role, needs, rule
from grader.classes.store.facts import Resit, Ruling, Sitting, Student
from grader.classes.times import typed_time
from grader.errors import GraderError, quote, some_of
from grader.records import encode


class ResitTerms(NamedTuple):
    """As they were typed. What is empty stays as it is, and `none` removes a cap or a due date."""

    counts: str = ""
    cap: str = ""
    due: str = ""
    another: bool = False  # a further sitting, and not a change to their last one


class _Wanted(NamedTuple):
    student: Student
    number: int
    terms: Resit

    @property
    def is_new(self) -> bool:
        return self.number > len(self.student.later) + 1


@needs(Role.INSTRUCTOR)
def resit(room: Classroom, actor: Actor, names: Sequence[str], asked: ResitTerms, reason: str) -> Done:
    """Setting one again changes its terms, and keeps its variant."""
    students = room.roster.find(*names)
    wanted, reason = [_wanted(room, student, asked) for student in students], checked_reason(reason, is_needed=True)
    drawing.ensure(room, [(each.student, drawing.later_sitting(each.student, each.number)) for each in wanted])
    with room.store.transaction():
        for each in wanted:
            student, number, terms = each
            event = f"has a re-sit ({resit_in_words(room, terms)})"
            rule(room, actor, Ruling(student.id, "resit", str(number), encode(terms), reason), event)
            if each.is_new:
                label = drawing.label(room, drawing.later_sitting(student, number))
                later = (*student.later, Sitting(label, room.store.last_collection()))
                room.store.update_student(replace(student, later=later))
    sheets = [sheets_of(room, room.roster.by_id[student.id])[-1] for student in students]
    for sheet in sheets:
        discard(room, sheet)  # it may show another due date
    write_sheets(room, pdfs=have_pdfs(room, students))
    if room.assignment.needs_the_site or room.assignment.terms.on_paper:
        said = (f"{each.student.id} has a re-sit: {resit_in_words(room, each.terms)}." for each in wanted)
        return Done("\n".join(said), students)
    lines = [
        f"{each.student.id} has a re-sit, in {sheet.folder}: {resit_in_words(room, each.terms)}."
        for each, sheet in zip(wanted, sheets, strict=True)
    ]
    return Done("\n".join([*lines, f"To mail the new sheets: grader send {room.folder} sheets"]), students)


def _wanted(room: Classroom, student: Student, asked: ResitTerms) -> _Wanted:
    roster = room.roster
    if not roster.is_expected(student):
        raise GraderError(f"{student.id} is withdrawn or excused, so a re-sit would not count. Take that back first.")
    last = roster.sittings(student)[-1]
    number = last.sitting if last.is_resit and not asked.another else last.sitting + 1
    taken = {name.casefold() for other in roster.students for name in (other.id, other.folder)}
    if taken & {(name + suffix_of(number)).casefold() for name in (student.id, student.folder)}:
        raise GraderError(
            f"{student.id}{suffix_of(number)} is another student, so {student.id}'s re-sit would have no name."
        )
    old = (roster.resit_terms(last) if number == last.sitting else None) or Resit()
    rules: dict[str, Literal["best", "latest"]] = {"": old.counts, "best": "best", "latest": "latest"}
    if asked.counts not in rules:
        raise GraderError(f"{quote(asked.counts)} is not a rule for which sitting counts. Choose best or latest.")
    cap = cap_of(asked.cap, room.assignment.max_score) if asked.cap else old.cap
    return _Wanted(student, number, Resit(rules[asked.counts], cap, _due(room, asked.due) if asked.due else old.due))


def _due(room: Classroom, text: str) -> str:
    if not (time := typed_time(text)):
        return ""
    terms = room.assignment.terms
    due = terms.local(time) if terms.zone else datetime.fromisoformat(time).astimezone()
    if terms.due and due <= terms.due:
        raise GraderError(f"A re-sit must be due after the assignment, which is due {terms.due:%Y-%m-%d %H:%M}.")
    return due.isoformat()


@needs(Role.INSTRUCTOR)
def take_back_resit(
    room: Classroom, actor: Actor, names: Sequence[str], reason: str = "", *, sitting: str = ""
) -> Done:
    """Each one's last, which must be the `sitting` with that number if one is given.

    Its files and marks stay, and count again if it is set again.
    """
    students, reason = room.roster.find(*names), checked_reason(reason, is_needed=False)
    lasts = [last for student in students if (last := room.roster.sittings(student)[-1]).is_resit]
    if later := next((last for last in lasts if sitting.isdecimal() and last.sitting > int(sitting)), None):
        raise GraderError(f"{later.owner} has a later re-sit. Take that back first.")
    lasts = [last for last in lasts if sitting in ("", str(last.sitting))]
    with room.store.transaction():
        for last in lasts:
            ruling = Ruling(last.owner, "resit", str(last.sitting), "", reason)
            rule(room, actor, ruling, f"the {last.occasion} was taken back")
    if not lasts:
        return Done("There was no re-sit to take back.", students)
    return Done(f"The re-sit was taken back: {some_of([last.owner for last in lasts])}.", students)
