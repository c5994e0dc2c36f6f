"""Settling what keeps a grade from being final, and taking files in."""

import re
import shutil
from pathlib import Path
from tempfile import mkdtemp

from flask import request

from grader.classes import service
from grader.classes.classroom import Classroom
from grader.classes.decisions.doubts import Cause, Doubt
from grader.classes.results.notes import described, file_of
from grader.classes.service import Actor
from grader.classes.submissions.site_files import SOURCE
from grader.errors import GraderError, some_of
from grader.web.server import status_of
from grader.web.staff.decision_forms import Fields
from grader.web.staff.desk import Desk, still_seen
from grader.web.student.state import on_the_clock
from grader.web.visit import Page, number_in

_CHOOSE, _TIME = ("count", "keep"), ("time", "collection")
# The forms that the page offers for each cause.
REMEDIES: dict[Cause, tuple[str, ...]] = {
    Cause.DISPUTED: ("count", "files"),
    Cause.GIVEN_TO_ANOTHER: ("keep", "files"),
    Cause.SEVERAL_PARTICIPANTS: ("files",),
    Cause.TEAMS_DIFFER: ("count",),
    Cause.FROM_WITHDRAWN: _CHOOSE,
    Cause.FOREIGN: ("count", "files"),
    Cause.ANOTHERS_SHEET: _CHOOSE,
    Cause.FROM_THE_KEY: (*_CHOOSE, "leave"),
    Cause.UNORDERED: ("count", "others"),
    Cause.MEMBERS_UNORDERED: _CHOOSE,
    Cause.LATER_UNREADABLE: ("keep", "retype"),
    Cause.LATER_FOR_ANOTHER_ASSIGNMENT: ("keep", "files"),
    Cause.DRAFT: ("count", "files"),
    Cause.AFTER_SOLUTIONS: (*_CHOOSE, "leave", "time"),
    Cause.AFTER_CLOSING: (*_CHOOSE, "leave", "time"),
    Cause.RESIT_UNREADABLE: ("retype",),
    Cause.EARLIER_SITTING_UNREADABLE: ("retype",),
    Cause.LATE_BY_UNKNOWN_TIME: ("time",),
    Cause.TIME_UNKNOWN: _TIME,
    Cause.TIME_MOVED: (*_TIME, "listed", "files"),
    Cause.TIME_IN_THE_FUTURE: ("time",),
    Cause.WORKSHEET_OF_ANOTHER: ("time", "files"),
    Cause.WORKSHEET_OLDER: ("time", "files"),
    Cause.ONE_TIME_FOR_TWO: ("time", "files"),
    Cause.NOT_MARKED: ("regrade",),
    Cause.NO_COLUMN: ("marks", "files"),
    Cause.UNREADABLE: ("queue",),
    Cause.MOSTLY_UNREADABLE: ("queue", "retype"),
    Cause.PARTLY_BY_HAND: ("rest", "marks", "retype"),
    Cause.PARTLY_WITHOUT_A_FILE: ("rest", "marks"),
    Cause.OVERRIDE_LAPSED: ("lapse",),
}
_MOST_FILES = 2000


def doubts(desk: Desk, error: str = "", seen: int | None = None) -> str:
    room, standings = desk.room, desk.queue.standings
    outcomes = list(standings)
    found = dict.fromkeys(doubt for outcome in outcomes for doubt in outcome.doubts)
    collections = [each for each in room.store.collections() if each.source != SOURCE and not each.is_taken_back]
    numbers = {each.id for each in collections}
    arrivals = [arrival for arrival in room.store.arrivals() if arrival.collection in numbers]
    return desk.page(
        "doubts.html",
        doubts=[_card(room, doubt) for doubt in found],
        waiting=sum(outcome.state == "pending" and not outcome.doubts for outcome in outcomes),
        unreadable=list(dict.fromkeys(each.entrant for each in outcomes if each.state == "unreadable")),
        strays=room.inbox.strays,
        collections=collections,
        files=[arrival.stored_name for arrival in arrivals[-_MOST_FILES:]],
        roster=room.roster,
        seen=room.store.last_ruling() if seen is None else seen,
        error=error,
    )


def _card(room: Classroom, doubt: Doubt) -> tuple[Doubt, str, str, tuple[str, ...]]:
    """With its words, what to call its file, and its remedies. On the site there was no file, and the time is known."""
    held = next((each for each in room.inbox.of(doubt.entrant).held if each.stored_name == doubt.file), None)
    if doubt.cause is Cause.AFTER_SOLUTIONS and held and held.arrival.on_site:
        when = on_the_clock(room, doubt.entrant, held.handed_in)
        words = f"They handed in on the site on {when:%d %B at %H:%M}, after they had their marks or solutions."
        return doubt, words, "this hand-in", (*_CHOOSE, "leave")
    return doubt, described(doubt), file_of(doubt), REMEDIES[doubt.cause]


def settle(desk: Desk, action: str) -> Page:
    try:
        said = _settle(desk, desk.visit.staff_actor(number_in("seen")), action, Fields.of(request.form))
    except GraderError as error:
        return doubts(desk, str(error), still_seen(error)), status_of(error)
    desk.did(said, can_be_undone=False)
    return desk.visit.go_to("/doubts")


def _settle(desk: Desk, actor: Actor, action: str, form: Fields) -> str:
    room = desk.room
    match action:
        case "count":
            return _graded(desk, actor, [Path(_stored(desk, form.value))], form.student, "That now counts.")
        case "leave":
            file, _, number = _stored(desk, form.value).rpartition("@")
            return " ".join([f"{file} was taken back.", *service.take_back_files(room, actor, int(number), file)])
        case "take-back":
            return " ".join(["It was taken back.", *service.take_back_files(room, actor, form.number)])
        case "time":
            return service.received(room, actor, form.student, form.value, form.subject or None).message
        case "collection":
            return service.received_together(room, actor, form.number, form.value).message
        case "override":
            score = None if form.value == "none" else form.value
            return service.override(room, actor, form.student, form.subject, score, form.reason).message
        case "regrade":
            return _graded(desk, actor, [], "")
        case "upload":
            return _uploaded(desk, actor, form.student)
    raise GraderError("There is no such remedy.")


def _stored(desk: Desk, name: str) -> str:
    """A form may name only what the class has, and never a file on the server."""
    if name not in {arrival.stored_name for arrival in desk.room.store.arrivals()} or Path(name).exists():
        raise GraderError("The class has no such file now. Choose one from the list.")
    return name


def _uploaded(desk: Desk, actor: Actor, student: str) -> str:
    if not (files := [file for file in request.files.getlist("files") if file.filename]):
        raise GraderError("Choose the files to take in.")
    folder = Path(mkdtemp(prefix="upload-", dir=desk.room.folder))
    try:
        names = [re.sub(r"[/\\\0]", "_", file.filename or "")[-200:].lstrip(".") or "file" for file in files]
        if len(set(names)) < len(names):
            raise GraderError("Two of these files have one name. Upload them one at a time, or in a zip.")
        for name, file in zip(names, files, strict=True):
            file.save(folder / name)
        return _graded(desk, actor, [folder / name for name in names], student).replace(f"{folder}/", "")
    finally:
        shutil.rmtree(folder)


def _graded(desk: Desk, actor: Actor, paths: list[Path], student: str, done: str = "") -> str:
    marked = service.grade(desk.room, actor, paths, student or None)
    said = [done or f"Took in {marked.collected.new:,} new."] if paths else []
    if marked.withheld:
        said.append("Nothing was marked, since the course or the assignment has changed. Regrade first.")
    said.append(f"Marks changed for {some_of([change.student.id for change in marked.changes]) or 'nobody'}.")
    said += [f"{problem.file}: {problem.message}" for problem in marked.problems[:20]]
    return " ".join([*said, *marked.remarks])
