"""Due dates of an entrant's own, given one at a time or from a table."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from grader.classes.classroom import Classroom
from grader.classes.decisions.due_dates import accommodations, dates_in_the_lms
from grader.classes.decisions.extension_table import SPAN, ExtensionTable
from grader.classes.decisions.typed import checked_reason
from grader.classes.roster.entrant import Entrant
from grader.classes.service.acting import Actor, Done, Role, needs, rule
from grader.classes.store.facts import Ruling
from grader.classes.times import typed_time
from grader.courses.terms import Terms
from grader.errors import BadFile, GraderError


class _Extension(NamedTuple):
    entrant: Entrant
    until: str  # empty to take it back
    reason: str


@needs(Role.INSTRUCTOR)
def extend(room: Classroom, actor: Actor, name: str, until: str, reason: str = "") -> Done:
    """`until` is a time, or days like +2d, or `none`."""
    terms = room.edited_setup().assignment.terms
    return _grant(room, actor, [_checked(room, terms, room.roster.find_dated(name), until, reason)])


@needs(Role.INSTRUCTOR)
def extend_from_table(room: Classroom, actor: Actor, data: bytes, reason: str = "") -> Done:
    """Raises BadFile, with every faulty row."""
    table, terms = ExtensionTable(data, room.roster, room.assignment), room.edited_setup().assignment.terms
    found, faults = dict[str, _Extension](), []
    for number in table:
        try:
            entrant, until, own_reason = table.row(number)
            new = _checked(room, terms, entrant, until, own_reason or reason)
            if found.setdefault(entrant.id, new).until != new.until:
                raise GraderError(f"An earlier row gives {entrant.id} another date. Leave one.")
        except GraderError as error:
            faults.append(f"Row {number}: {error}")
    if faults or not found:
        raise BadFile("\n".join([*(faults[:20] or ["There are no rows below the header."]), "Nothing was changed."]))
    return _grant(room, actor, list(found.values()))


def _checked(room: Classroom, terms: Terms, entrant: Entrant, until: str, reason: str) -> _Extension:
    terms = room.inbox.of(entrant).terms if entrant.is_resit else terms
    days = SPAN.fullmatch(until.strip())
    value = "" if days else typed_time(until)
    if (days or value) and not terms.due:
        if entrant.is_resit:
            raise GraderError("This re-sit has no due date to extend. Set one with `grader resit --due`.")
        raise GraderError("This assignment has no due date to extend. Add `due` to its file, and regrade.")
    if days:
        value = terms.later_by(Fraction(days[1].replace(",", ".")))
    if value and terms.due and terms.seconds(value) <= terms.instant(terms.due):
        due = terms.due.strftime("%Y-%m-%d %H:%M")
        raise GraderError(f"{value.replace('T', ' ')} is no extension: it is not later than the due date, {due}.")
    return _Extension(entrant, value, checked_reason(reason, is_needed=False))


def _grant(room: Classroom, actor: Actor, extensions: Sequence[_Extension]) -> Done:
    with room.store.transaction():
        for entrant, until, reason in extensions:
            event = f"has an extension until {until}" if until else "has no extension"
            rule(room, actor, Ruling(entrant.id, "extension", "", until, reason), event)
    students = [student for each in extensions for student in room.roster.members(each.entrant)]
    return Done("\n".join(_granted(room, entrant, until) for entrant, until, _ in extensions), students)


def _granted(room: Classroom, entrant: Entrant, asked: str) -> str:
    handed = room.inbox.of(entrant)
    if not handed.extension:
        return f"{entrant.id} has no extension."
    until = f"{handed.terms.local(handed.extension):%Y-%m-%d %H:%M}"
    if handed.extension == asked:
        return f"{entrant.id} has until {until}."
    if handed.extension in accommodations(entrant, room.roster, handed.terms):
        return f"An accommodation in the term's file gives {entrant.id} until {until}, and that counts."
    if handed.extension in dates_in_the_lms(entrant, room.roster):
        return f"The LMS gives {entrant.id} until {until}, and that counts."
    remedy = "To shorten it, change it in Moodle and grade a fresh worksheet."
    return f"Moodle's worksheet gives {entrant.id} until {until}, and that counts. {remedy}"
