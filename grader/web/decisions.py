"""The page of `grader review` for everyday decisions. It calls what the commands call."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from grader.classes.classroom import Classroom
from grader.classes.issuing import groups
from grader.classes.results.outcome import adjustment_in_words
from grader.classes.service import extensions, resits, rulings
from grader.classes.service.overrides import Conflict
from grader.classes.service.rulings import Grounds
from grader.classes.store.facts import Resit, Ruling
from grader.errors import GraderError, quote
from grader.marking.result import points
from grader.records import decode
from grader.workers.pool import Workers


class InForce(NamedTuple):
    ruling: Ruling
    what: str
    action: str  # that takes it back, if this page can
    student: str  # as a form names them


def in_force(room: Classroom) -> Iterator[InForce]:
    """The latest first."""
    roster = room.roster
    for ruling in reversed(room.store.rulings()):
        id, kind, value = ruling.student, ruling.kind, ruling.value
        if kind == "credit":
            yield InForce(ruling, f"Full marks for {ruling.subject}", kind, id)
        elif kind in ("excused", "withdrawn"):
            yield InForce(ruling, kind.capitalize(), kind, id)
        elif kind == "adjustment":
            yield InForce(ruling, adjustment_in_words(Fraction(value)), kind, id)
        elif kind == "resit":
            yield InForce(ruling, f"Re-sit: {resits.in_words(room, decode(value, Resit))}", kind, id)
        elif kind == "extra_days":
            yield InForce(ruling, f"Extra days, from the term's file: {points(Fraction(value))}", "", id)
        elif kind == "extension" and id in roster.entrants:
            until = room.inbox.of(roster.entrants[id]).terms.local(value)
            yield InForce(ruling, f"Extension until {until:%Y-%m-%d %H:%M}", kind, roster.name(roster.entrants[id]))


def decide(room: Classroom, workers: Workers, action: str, form: Mapping[str, str], who: str) -> str:
    """Returns what was done."""
    grounds = Grounds(form.get("reason", ""), who, "take_back" in form)
    name, value = form.get("student", ""), form.get("value", "").strip()
    if grounds.takes_back and (action, name, form.get("subject", ""), form.get("seen", "")) not in (
        (each.action, each.student, each.ruling.subject, each.ruling.value) for each in in_force(room)
    ):
        raise Conflict("Someone has changed that decision in the meantime, so it was not taken back.")
    match action:
        case "credit":
            return rulings.credit(room, value, grounds)
        case "excused" | "withdrawn":
            return rulings.set_status(room, room.find(name), action, grounds)
        case "adjustment":
            return rulings.adjust(room, room.find(name), value, grounds, subject=form.get("subject"))
        case "extension":
            wanted = extensions.extension(
                room, room.find_entrant(name), "none" if grounds.takes_back else value, grounds
            )
            return " ".join(extensions.grant(room, [wanted]))
        case "extensions":
            return " ".join(extensions.grant(room, extensions.from_table(room, value.encode(), grounds)))
        case "resit":
            asked = resits.Asked(*(form.get(field, "").strip() for field in ("counts", "cap", "due")))
            return resits.resit(room, workers, room.find(name), asked, grounds)
        case "group":
            return groups.regroup(room, workers, room.find(name), value, grounds.checked().reason, who)
    raise GraderError(f"{quote(action)} is not a decision.")
