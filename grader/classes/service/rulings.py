"""An instructor's everyday decisions. Each needs a reason, can be taken back, and says what it did."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from grader.classes.classroom import Classroom
from grader.classes.results.outcome import adjustment_in_words
from grader.classes.results.standings import Standings
from grader.classes.store.facts import EVERYONE, Ruling, Student
from grader.errors import GraderError, quote, some_of, suggest
from grader.files import on_one_line
from grader.marking.result import points
from grader.part_id import PartId

MAX_REASON = 2000


class Grounds(NamedTuple):
    """Who decides, and why."""

    reason: str = ""
    who: str = ""
    takes_back: bool = False

    def checked(self, *, is_needed: bool = True) -> "Grounds":
        reason = on_one_line(self.reason)
        if is_needed and not (reason or self.takes_back):
            raise GraderError('This needs a reason, as in --reason "Ill, with a note". The report will show it.')
        if len(reason) > MAX_REASON:
            raise GraderError(f"A reason can have {MAX_REASON} characters at most.")
        return self._replace(reason=reason)


def rule(room: Classroom, ruling: Ruling, event: str) -> None:
    """Saves it and notes it in the history, unless just that holds already."""
    with room.store.transaction():
        old = room.store.ruling(ruling.student, ruling.kind, ruling.subject)
        if old.value != ruling.value or (ruling.value and ruling.reason not in ("", old.reason)):
            room.store.add_ruling(ruling)
            room.store.log(ruling.student, f"{event}: {ruling.reason}" if ruling.reason else event, ruling.who)


def credit(room: Classroom, name: str, grounds: Grounds) -> str:
    """Full marks on a part, for everyone who hands in."""
    grounds, part = grounds.checked(), PartId(name.strip().casefold())
    if part not in room.assignment.points and part not in room.roster.credits:
        raise GraderError(f"{quote(name)} is not a part of this assignment. {suggest(name, room.assignment.points)}")
    if grounds.takes_back:
        if part not in room.roster.credits:
            return f"{part} had not been given to everyone."
        rule(
            room,
            Ruling(EVERYONE, "credit", part, "", grounds.reason, grounds.who),
            f"{part}: the credit was taken back",
        )
        return f"{part} is marked as it was before the credit."
    standings, overridden = Standings(room), []
    for entrant in room.roster.entrants.values():
        acts = standings.decisions(entrant).latest.items()
        if any(key[:2] == ("override", part) and act.decision and act.decision.share != 1 for key, act in acts):
            overridden.append(entrant.id)
    rule(
        room, Ruling(EVERYONE, "credit", part, "full", grounds.reason, grounds.who), f"{part}: full marks for everyone"
    )
    remark = f" That goes for those who had an override too: {some_of(overridden)}." if overridden else ""
    return f"Everyone who hands in has full marks for {part}.{remark}"


def set_status(
    room: Classroom, students: Sequence[Student], status: Literal["excused", "withdrawn"], grounds: Grounds
) -> str:
    grounds = grounds.checked()
    was = {student.id for student in students if room.roster.rulings(student.id, status)}
    changed = [student.id for student in students if student.id in was or not grounds.takes_back]
    value, state = ("", f"no longer {status}") if grounds.takes_back else (status, status)
    with room.store.transaction():
        for id in changed:
            rule(room, Ruling(id, status, "", value, grounds.reason, grounds.who), f"is {state}")
    if not changed:
        return f"Not {status} in the first place: {some_of([student.id for student in students])}."
    return f"{state.capitalize()}: {some_of(changed)}."


def _amount(text: str, most: Fraction) -> Fraction:
    spelt = text.strip().replace("−", "-").replace("–", "-").replace(",", ".")
    if not re.fullmatch(r"[+-]?(\d{1,6}(\.\d{1,2})?|\.\d\d?)", spelt):
        raise GraderError(f"{quote(text)} is not a number of points. Write it like +2 or -1.5, or `none`.")
    if abs(Fraction(spelt)) > most:
        raise GraderError(f"{spelt} is more than the whole assignment is worth, which is {points(most)} points.")
    return Fraction(spelt)


def adjust(
    room: Classroom, students: Sequence[Student], amount: str, grounds: Grounds, subject: str | None = None
) -> str:
    """A bonus or a deduction on each one's total. Those with different reasons add up.

    `none` takes back the one that has this reason or `subject`; or else the only one; or, with no reason, them all.
    """
    grounds = grounds._replace(takes_back=grounds.takes_back or amount.strip().casefold() == "none").checked()
    value = Fraction(0) if grounds.takes_back else _amount(amount, room.assignment.max_score)
    earlier = {student.id: room.roster.rulings(student.id, "adjustment") for student in students}
    takes_all = grounds.takes_back and subject is None
    subject = subject or grounds.reason.casefold().rstrip(".") or "."
    with room.store.transaction():
        for id, rulings in earlier.items():
            same = [ruling for ruling in rulings if ruling.subject == subject]
            if takes_all and grounds.reason and rulings[1:] and not same:
                listed = "; ".join(quote(ruling.reason, 100) for ruling in rulings)
                raise GraderError(f"{id} has several: {listed}. Repeat one's reason, or give none to take back all.")
            if value:
                event = adjustment_in_words(value).lower()
                rule(room, Ruling(id, "adjustment", subject, str(value), grounds.reason, grounds.who), event)
            for old in () if value else same or (rulings if takes_all else ()):
                event = f"the {adjustment_in_words(Fraction(old.value)).lower()} was taken back"
                rule(room, old._replace(value="", reason=grounds.reason, who=grounds.who), event)
    standings = Standings(room)
    return "\n".join(_adjustments(standings, student) for student in students)


def _adjustments(standings: Standings, student: Student) -> str:
    rulings = standings.inbox.roster.rulings(student.id, "adjustment")
    listed = "; ".join(f"{adjustment_in_words(Fraction(r.value)).lower()} ({r.reason})" for r in rulings)
    waits = " That counts once they have a score." if rulings and not standings.standing(student).parts else ""
    return f"{student.id}: {listed or 'no bonus or deduction'}.{waits}"
