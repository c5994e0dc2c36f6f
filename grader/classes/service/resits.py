"""A second sitting, on a fresh variant."""

import re
from collections.abc import Sequence
from datetime import datetime
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec.structs import replace

from grader.classes.classroom import Classroom
from grader.classes.issuing import drawing
from grader.classes.issuing.issued_sheets import discard, have_pdfs, sheets_of, write_sheets
from grader.classes.roster.roster import RESIT
from grader.classes.service.rulings import Grounds, rule
from grader.classes.store.facts import Resit, Ruling, Student
from grader.classes.times import typed_time
from grader.errors import GraderError, quote, some_of
from grader.marking.result import points
from grader.records import encode
from grader.workers.pool import Workers


class Asked(NamedTuple):
    """Terms as they were typed. What is empty stays as it is, and `none` removes a cap or a due date."""

    counts: str = ""
    cap: str = ""
    due: str = ""


def resit(room: Classroom, workers: Workers, students: Sequence[Student], asked: Asked, grounds: Grounds) -> str:
    """Setting one again changes its terms, and keeps its variant. Returns what was done."""
    if grounds.takes_back:
        return _take_back(room, students, grounds.checked())
    wanted = [(student, _terms(room, room.roster.resit_terms(student) or Resit(), asked)) for student in students]
    return _set(room, workers, wanted, grounds.checked())


def _terms(room: Classroom, old: Resit, asked: Asked) -> Resit:
    rules: dict[str, Literal["best", "latest"]] = {"": old.counts, "best": "best", "latest": "latest"}
    if asked.counts not in rules:
        raise GraderError(f"{quote(asked.counts)} is not a rule for which sitting counts. Choose best or latest.")
    cap = _cap(room, asked.cap) if asked.cap else old.cap
    return Resit(rules[asked.counts], cap, _due(room, asked.due) if asked.due else old.due)


def _cap(room: Classroom, text: str) -> Fraction | None:
    if text.strip().casefold() == "none":
        return None
    most = room.assignment.max_score
    if match := re.fullmatch(r"(\d{1,6}(?:[.,]\d{1,2})?) ?(%?)", text.strip()):
        if 0 < (share := Fraction(match[1].replace(",", ".")) / (100 if match[2] else most or 1)) <= 1:
            return share
    raise GraderError(f"{quote(text)} is not a cap. Give a share like 50%, or points up to {points(most)}.")


def _due(room: Classroom, text: str) -> str:
    if not (time := typed_time(text)):
        return ""
    terms = room.assignment.terms
    due = terms.local(time) if terms.zone else datetime.fromisoformat(time).astimezone()
    if terms.due and due <= terms.due:
        raise GraderError(f"A re-sit must be due after the assignment, which is due {terms.due:%Y-%m-%d %H:%M}.")
    return due.isoformat()


def in_words(room: Classroom, terms: Resit) -> str:
    most = room.assignment.max_score
    words = ["the better sitting counts" if terms.counts == "best" else "it counts once it is handed in"]
    words += [] if terms.cap is None else [f"it earns at most {points(terms.cap * most)} of {points(most)}"]
    words.append(f"it is due {datetime.fromisoformat(terms.due):%Y-%m-%d %H:%M}" if terms.due else "it has no due date")
    return "; ".join(words)


def _set(room: Classroom, workers: Workers, wanted: Sequence[tuple[Student, Resit]], grounds: Grounds) -> str:
    roster = room.roster
    names = {name.casefold() for student in roster.students for name in (student.id, student.folder)}
    for student, _ in wanted:
        if not roster.is_expected(student):
            raise GraderError(
                f"{student.id} is withdrawn or excused, so a re-sit would not count. Take that back first."
            )
        if names & {(student.id + RESIT).casefold(), (student.folder + RESIT).casefold()}:
            raise GraderError(f"{student.id}{RESIT} is another student, so {student.id}'s re-sit would have no name.")
    drawing.ensure(room, workers, [(student, ("resit", student.id)) for student, _ in wanted if not student.resit])
    since = max((collection.id for collection in room.store.collections()), default=0)
    with room.store.transaction():
        for student, terms in wanted:
            if not student.resit:
                label = drawing.label(room, ("resit", student.id))
                room.store.update_student(replace(student, resit=label, resit_since=since))
            event = f"has a re-sit ({in_words(room, terms)})"
            rule(room, Ruling(student.id, "resit", "", encode(terms), grounds.reason, grounds.who), event)
    sheets = [sheets_of(room, room.roster.people.by_id[student.id])[-1] for student, _ in wanted]
    for sheet in sheets:
        discard(room, sheet)  # it may show another due date
    write_sheets(room, workers, pdfs=have_pdfs(room, (student for student, _ in wanted)))
    lines = [
        f"{student.id} has a re-sit, in {sheet.folder}: {in_words(room, terms)}."
        for (student, terms), sheet in zip(wanted, sheets, strict=True)
    ]
    return "\n".join([*lines, f"To mail the new sheets: grader send {room.folder} sheets"])


def _take_back(room: Classroom, students: Sequence[Student], grounds: Grounds) -> str:
    """Its files and marks stay, and count again if it is set again."""
    ids = [student.id for student in students if room.roster.second(student)]
    with room.store.transaction():
        for id in ids:
            rule(room, Ruling(id, "resit", "", "", grounds.reason, grounds.who), "the re-sit was taken back")
    return f"The re-sit was taken back: {some_of(ids)}." if ids else "There was no re-sit to take back."
