"""Carrying a term's roster and accommodations into each of its classes, as decisions like any other."""

import time
from collections.abc import Mapping
from fractions import Fraction

from msgspec.structs import replace

from grader.classes.classroom import Classroom
from grader.classes.issuing import groups
from grader.classes.issuing.enrolling import enrol, take_roster
from grader.classes.issuing.issued_sheets import have_pdfs, write_sheets
from grader.classes.roster.entrant import group_id
from grader.classes.roster.lookup import lookup_of
from grader.classes.roster.roster_file import RosterFile
from grader.classes.service.acting import Actor, Role, needs, rule
from grader.classes.store.facts import Ruling, RulingKind, Student
from grader.errors import GraderError, closest, quote, some_of
from grader.marking.result import points
from grader.term.people import Person
from grader.term.term_file import Accommodation, Term

_BY_THE_ROSTER = "roster"  # the value of a withdrawal that the roster made, and so may take back
_GRANTED: tuple[RulingKind, ...] = ("extra_days", "extra_time")


@needs(Role.INSTRUCTOR)
def follow_roster(room: Classroom, actor: Actor, roster_file: RosterFile, *, accept_changes: bool) -> list[str]:
    """Groups that the class has formed stay as they are: they may have been others for each homework."""
    # Moodle numbers its participants afresh for each assignment.
    listed = [replace(s, aliases={k: v for k, v in s.aliases.items() if k != "moodle"}) for s in roster_file.students]
    with room.store.transaction():
        taken = take_roster(room, roster_file._replace(students=listed), accept_changes)
        roster = room.roster
        staying = [student.id for student in roster.staying]
        gone = [id for id in staying if id not in taken.listed]
        if len(gone) > max(2, len(staying) / 4) and not accept_changes:
            raise GraderError(
                f"The roster lacks {len(gone)} of the {len(staying)} students, who would be withdrawn: "
                f"{some_of(gone)}. Nothing was changed. "
                "Correct the roster or, if it is right, run this again with --accept-changes."
            )
        withdrawn = (ruling for id in sorted(taken.listed) for ruling in roster.rulings(id, "withdrawn"))
        back = [ruling.student for ruling in withdrawn if ruling.value == _BY_THE_ROSTER]
        for id in gone:
            rule(
                room,
                actor,
                Ruling(id, "withdrawn", "", _BY_THE_ROSTER, "No longer on the term's roster."),
                "is withdrawn",
            )
        for id in back:
            rule(room, actor, Ruling(id, "withdrawn", "", "", "Back on the term's roster."), "is no longer withdrawn")
    too_late = groups.joining_finished_work(room, taken.new)
    enrol(room, groups.grouped(room, taken.new, {student.id: "" for student in too_late}))
    if taken.new or back:
        write_sheets(room, pdfs=have_pdfs(room, roster.students))
    done = {
        "Withdrawn, being no longer on the roster: {}.": gone,
        "No longer withdrawn: {}.": back,
        "Added: {}. " + _for_newcomers(room): [student.id for student in taken.new],
    }
    alone = [f"{s.id} works alone, since {group_id(s.group)} has handed in already." for s in too_late]
    return [*taken.remarks, *(text.replace("{}", some_of(ids), 1) for text, ids in done.items() if ids), *alone]


def _for_newcomers(room: Classroom) -> str:
    if (due := room.assignment.terms.due) and due.timestamp() < time.time():
        return "It is past due, so they get 0 unless you use `grader excuse` or `grader extend`."
    return f"To mail their sheets: grader send {room.folder} sheets"


def accommodate_all(
    term: Term, rooms: Mapping[str, Classroom], people: Mapping[str, Person], actor: Actor
) -> list[tuple[str, str]]:
    """Returns what there is to say, each with its class's name."""
    granted = _accommodated(term.accommodations or {}, people)
    remarks = []
    for name, room in rooms.items():
        here = [(person.records[name], accommodation) for person, accommodation in granted if name in person.records]
        remarks += [(name, said) for said in accommodate(room, actor, None if term.accommodations is None else here)]
    return remarks


def _accommodated(
    wanted: Mapping[str, Accommodation], people: Mapping[str, Person]
) -> list[tuple[Person, Accommodation]]:
    lookup, found = lookup_of(person.student for person in people.values()), {}
    by_any_id = {record.id: person.student for person in people.values() for record in person.records.values()}
    for name, accommodation in wanted.items():
        if (student := lookup.find(name) or by_any_id.get(name)) is None:
            near = closest(name, people)
            remedy = f" Did you mean {near}?" if near else ""
            raise GraderError(f"accommodations: {quote(name)} is not one student of this term.{remedy}")
        if student.id in found:
            raise GraderError(f"accommodations: {student.id} is listed twice.")
        found[student.id] = people[student.id], accommodation
    return list(found.values())


@needs(Role.INSTRUCTOR)
def accommodate(room: Classroom, actor: Actor, wanted: list[tuple[Student, Accommodation]] | None) -> list[str]:
    """The class's extra days and extra time become just these. With None they stay as they are."""
    if wanted is None:
        roster = room.roster
        holding = [s.id for s in roster.students if any(roster.rulings(s.id, kind) for kind in _GRANTED)]
        remark = f"Accommodations still hold for {some_of(holding)}. An empty [accommodations] takes them back."
        return [remark] if holding else []
    days = {student.id: (Fraction(round(granted.extra_days, 2)), granted.reason) for student, granted in wanted}
    is_timed = room.assignment.terms.time_limit is not None
    shares = {student.id: (granted.time_share, granted.reason) for student, granted in wanted if is_timed}
    return [*_grant(room, actor, "extra_days", days), *_grant(room, actor, "extra_time", shares)]


def _grant(room: Classroom, actor: Actor, kind: RulingKind, amounts: Mapping[str, tuple[Fraction, str]]) -> list[str]:
    """By student, how much and why. Returns what has changed."""
    roster, done = room.roster, []
    before = {student.id: ruling.value for student in roster.students for ruling in roster.rulings(student.id, kind)}
    for id in before | dict(amounts):
        amount, reason = amounts.get(id, (Fraction(0), ""))
        ruling, event = Ruling(id, kind, "", str(amount or ""), " ".join(reason.split())), _in_words(kind, amount)
        rule(room, actor, ruling, event)
        if ruling.value != before.get(id, ""):
            done.append(f"{id} {event}.")
    return done


def _in_words(kind: RulingKind, amount: Fraction) -> str:
    if kind == "extra_time":
        return f"has {points(amount * 100)}% extra time" if amount else "has no extra time"
    return f"has {points(amount) if amount else 'no'} extra day{'' if amount == 1 else 's'}"
