"""An instructor's everyday decisions. Each needs a reason, and can be taken back."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from grader.classes.classroom import Classroom
from grader.classes.decisions.peoples_marks import Decisions
from grader.classes.decisions.typed import amount_of, checked_reason
from grader.classes.results.outcome import adjustment_in_words
from grader.classes.results.standings import Standings
from grader.classes.service.acting import Actor, Done, Role, needs, rule
from grader.classes.store.facts import EVERYONE, Ruling, Student
from grader.errors import GraderError, quote, some_of, suggest
from grader.part_id import PartId


@needs(Role.INSTRUCTOR)
def credit(room: Classroom, actor: Actor, name: str, reason: str = "", *, take_back: bool = False) -> Done:
    """Full marks on a part, for everyone who hands in."""
    reason, part = checked_reason(reason, is_needed=not take_back), PartId(name.strip().casefold())
    if part not in room.assignment.points and part not in room.roster.credits:
        raise GraderError(f"{quote(name)} is not a part of this assignment. {suggest(name, room.assignment.points)}")
    if take_back:
        if part not in room.roster.credits:
            return Done(f"{part} had not been given to everyone.")
        rule(room, actor, Ruling(EVERYONE, "credit", part, "", reason), f"{part}: the credit was taken back")
        return Done(f"{part} is marked as it was before the credit.")
    rule(room, actor, Ruling(EVERYONE, "credit", part, "full", reason), f"{part}: full marks for everyone")
    overridden = [id for id in room.store.acts.overridden() if _has_less_by_override(room, id, part)]
    remark = f" That goes for those who had an override too: {some_of(overridden)}." if overridden else ""
    return Done(f"Everyone who hands in has full marks for {part}.{remark}")


def _has_less_by_override(room: Classroom, id: str, part: PartId) -> bool:
    overrides = Decisions(room.store.acts.about(id)).overrides().items()
    return any(on == part and act.decision and act.decision.share != 1 for (on, _), act in overrides)


@needs(Role.INSTRUCTOR)
def excuse(room: Classroom, actor: Actor, names: Sequence[str], reason: str = "", *, take_back: bool = False) -> Done:
    return _set_status(room, actor, room.roster.find(*names), "excused", reason, take_back=take_back)


@needs(Role.INSTRUCTOR)
def withdraw(room: Classroom, actor: Actor, names: Sequence[str], reason: str = "", *, take_back: bool = False) -> Done:
    return _set_status(room, actor, room.roster.find(*names), "withdrawn", reason, take_back=take_back)


def _set_status(
    room: Classroom,
    actor: Actor,
    students: Sequence[Student],
    status: Literal["excused", "withdrawn"],
    reason: str,
    *,
    take_back: bool,
) -> Done:
    reason = checked_reason(reason, is_needed=not take_back)
    changed = [student.id for student in students if not take_back or room.roster.rulings(student.id, status)]
    value, state = ("", f"no longer {status}") if take_back else (status, status)
    with room.store.transaction():
        for id in changed:
            rule(room, actor, Ruling(id, status, "", value, reason), f"is {state}")
    if not changed:
        return Done(f"Not {status} in the first place: {some_of([student.id for student in students])}.", students)
    return Done(f"{state.capitalize()}: {some_of(changed)}.", students)


@needs(Role.INSTRUCTOR)
def adjust(
    room: Classroom,
    actor: Actor,
    name: str,
    amount: str,
    reason: str = "",
    *,
    take_back: bool = False,
    subject: str | None = None,
) -> Done:
    """A bonus or a deduction on a total. Those with different reasons add up.

    `none` takes back the one that has this reason or `subject`; or else the only one; or, with no reason, them all.
    """
    students, take_back = room.roster.find(name), take_back or amount.strip().casefold() == "none"
    reason = checked_reason(reason, is_needed=not take_back)
    value = Fraction(0) if take_back else amount_of(amount, room.assignment.max_score)
    earlier = {student.id: room.roster.rulings(student.id, "adjustment") for student in students}
    takes_all = take_back and subject is None
    subject = subject or reason.casefold().rstrip(".") or "."
    with room.store.transaction():
        for id, rulings in earlier.items():
            same = [ruling for ruling in rulings if ruling.subject == subject]
            if takes_all and reason and rulings[1:] and not same:
                listed = "; ".join(quote(ruling.reason, 100) for ruling in rulings)
                raise GraderError(f"{id} has several: {listed}. Repeat one's reason, or give none to take back all.")
            if value:
                event = adjustment_in_words(value).lower()
                rule(room, actor, Ruling(id, "adjustment", subject, str(value), reason), event)
                continue
            for old in same or (rulings if takes_all else ()):
                event = f"the {adjustment_in_words(Fraction(old.value)).lower()} was taken back"
                rule(room, actor, old._replace(value="", reason=reason), event)
    return Done("\n".join(_adjustments(room, student) for student in students), students)


def _adjustments(room: Classroom, student: Student) -> str:
    rulings = room.roster.rulings(student.id, "adjustment")
    listed = "; ".join(f"{adjustment_in_words(Fraction(r.value)).lower()} ({r.reason})" for r in rulings)
    waits = " That counts once they have a score." if rulings and not Standings(room).outcome(student).parts else ""
    return f"{student.id}: {listed or 'no bonus or deduction'}.{waits}"
