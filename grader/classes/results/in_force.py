"""The decisions that hold in a class, for a person to look over."""

from collections.abc import Iterator
from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

from grader.classes.classroom import Classroom
from grader.classes.results.gate import HELD
from grader.classes.results.outcome import adjustment_in_words
from grader.classes.results.standings import Standings
from grader.classes.roster.entrant import Entrant
from grader.classes.store.facts import Act, Resit, Ruling
from grader.marking.result import PartResult, points
from grader.records import decode


class InForce(NamedTuple):
    ruling: Ruling
    what: str
    student: str  # as a command names them

    @property
    def action(self) -> str:
        return self.ruling.kind


class Override(NamedTuple):
    entrant: Entrant
    part: PartResult
    act: Act


def rulings_in_force(room: Classroom) -> Iterator[InForce]:
    """The latest first."""
    roster = room.roster
    for ruling in reversed(room.store.rulings()):
        is_an_entrants = ruling.kind in ("extension", "received", "minutes", "reopened")
        entrant = roster.entrants.get(ruling.student) if is_an_entrants else None
        if what := _in_words(room, ruling, entrant):
            yield InForce(ruling, what, roster.name(entrant) if entrant else ruling.student)


def _in_words(room: Classroom, ruling: Ruling, entrant: Entrant | None) -> str:
    value = ruling.value
    match ruling.kind:
        case "credit":
            return f"Full marks for {ruling.subject}"
        case "excused" | "withdrawn":
            return ruling.kind.capitalize()
        case "adjustment":
            return adjustment_in_words(Fraction(value))
        case "resit":
            return f"Re-sit: {resit_in_words(room, decode(value, Resit))}"
        case "extra_days":
            return f"Extra days, from the term's file: {points(Fraction(value))}"
        case "extra_time":
            return f"Extra time, from the term's file: {points(Fraction(value) * 100)}%"
        case "reopened" if entrant:
            return f"Reopened until {room.inbox.of(entrant).terms.local(value):%Y-%m-%d %H:%M}"
        case "minutes":
            return f"Minutes added to the time limit: {value}"
        case "lms_due":
            return f"Their due date in the LMS: {room.assignment.terms.local(value):%Y-%m-%d %H:%M}"
        case "extension" if entrant:
            return f"Extension until {room.inbox.of(entrant).terms.local(value):%Y-%m-%d %H:%M}"
        case "received" if entrant:
            return f"Handed in: {value.replace('T', ' ')}"
        case "collected":
            return f"Collection {ruling.subject} was handed in: {value.replace('T', ' ')}"
        case "moved":
            return f"Moved {value}"
        case "released":
            return "Reports are held" if value == HELD else "Reports are released"
    return ""


def overrides_in_force(room: Classroom) -> Iterator[Override]:
    standings = Standings(room)
    for entrant in filter(None, map(room.roster.entrants.get, room.store.acts.overridden())):
        decisions = standings.decisions(entrant)
        for part in standings.of(entrant).parts:
            act = decisions.on("override", entrant.id, part, room.assignment)
            if act.decision and part.id not in room.roster.credits and not room.roster.is_taken_back(entrant):
                yield Override(entrant, part, act)


def resit_in_words(room: Classroom, terms: Resit) -> str:
    most = room.assignment.max_score
    words = ["the better sitting counts" if terms.counts == "best" else "it counts once it is handed in"]
    words += [] if terms.cap is None else [f"it earns at most {points(terms.cap * most)} of {points(most)}"]
    words.append(f"it is due {datetime.fromisoformat(terms.due):%Y-%m-%d %H:%M}" if terms.due else "it has no due date")
    return "; ".join(words)
