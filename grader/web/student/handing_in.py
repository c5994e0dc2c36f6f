"""Handing in: what the student is told first, and their receipt."""

import base64
import binascii
from collections.abc import Mapping

from flask import abort, request
from werkzeug.exceptions import TooManyRequests

from grader.answer_files.submission import MAX_FILE_SIZE, Answer
from grader.classes import service
from grader.classes.classroom import Classroom
from grader.classes.roster.entrant import Entrant
from grader.classes.service.answering import own_sitting, require_open
from grader.classes.store.database import exactly_now
from grader.classes.store.drafts import Saved
from grader.classes.submissions.downloads import read_download
from grader.classes.submissions.site_files import SiteFile, from_draft, uploaded
from grader.courses.assignment import Assignment
from grader.errors import BadFile
from grader.marking.mark import answers_to
from grader.web.student.previews import previews
from grader.web.student.state import (
    current_sitting,
    fate_of,
    has_handed_in,
    lateness,
    on_the_clock,
    typed_but_not_in,
)
from grader.web.visit import Page, Visit, number_in


def _version(draft: Mapping[str, Saved]) -> int:
    return max((saved.version for saved in draft.values()), default=0)


def check_draft(visit: Visit) -> Page:
    with visit.served.room() as room:
        return _of_draft(visit, room, current_sitting(room, visit.student(room)))


def _of_draft(visit: Visit, room: Classroom, entrant: Entrant, error: str = "") -> Page:
    draft = room.drafts.of(entrant.variant)
    file = from_draft(room.assignment_of(entrant), entrant.variant, draft)
    return _check(visit, room, entrant, file, {"version": str(_version(draft))}, error)


def check_upload(visit: Visit) -> Page:
    if not (sent := request.files.get("file")):
        abort(400, "Choose a file to upload.")
    file = uploaded(sent.filename or "", sent.read(MAX_FILE_SIZE + 1))
    fields = {"suffix": file.suffix, "file": base64.b64encode(file.data).decode()}
    with visit.served.room() as room:
        return _check(visit, room, current_sitting(room, visit.student(room)), file, fields)


def _check(
    visit: Visit, room: Classroom, entrant: Entrant, file: SiteFile, fields: dict[str, str], error: str = ""
) -> Page:
    """`fields` let the next form say just what is handed in."""
    require_open(room, entrant, exactly_now())
    assignment = room.assignment_of(entrant)
    context = {"title": room.title_of(entrant), "base": visit.base, "is_upload": file.how == "upload"}
    try:
        answers, notes = file.answers(assignment, entrant.variant)
    except BadFile as fault:
        return visit.page(room.setup.course, "site/refused.html", error=str(fault), **context), 400
    try:
        read = previews(visit, room, entrant, answers, may_queue=True)
    except TooManyRequests:  # a rush must not keep anyone from handing in
        read = {}
    to_read = (part for part in assignment.points.keys() - assignment.by_person if part in answers)
    page = visit.page(
        room.setup.course,
        "site/check.html",
        entrant=entrant,
        lateness=lateness(visit, room, entrant),
        window=room.inbox.of(entrant).window,
        has_counted_draft=bool(room.inbox.of(entrant).contenders),
        earlier=has_handed_in(room, entrant),
        left_out=typed_but_not_in(room, entrant, answers) if file.how == "upload" else [],
        best_counts=room.assignment.spec.attempts == "best",
        rows=[(*row, read.get(row[0])) for row in _rows(assignment, answers)],
        is_checked=all(part in read for part in to_read if answers[part].text),
        notes=[note for note in notes if note.for_student],
        fields=fields | {"variant": entrant.variant},
        error=error,
        **context,
    )
    return page, 409 if error else 200


def _rows(assignment: Assignment, answers: Mapping[str, Answer]) -> list[tuple[str, str]]:
    return [(part, answers[part].text if part in answers else "") for part in assignment.points]


def confirm(visit: Visit) -> Page:
    at, variant = exactly_now(), request.form["variant"]  # before any waiting for the store
    with visit.served.room() as room:
        actor = visit.student_actor(room)
        _, entrant = own_sitting(room, actor, variant)
        if "file" in request.form:
            try:
                file = uploaded(f"file{request.form['suffix']}", base64.b64decode(request.form["file"], validate=True))
            except (binascii.Error, ValueError):
                abort(400, "The file did not arrive whole. Upload it again.")
        elif _version(draft := room.drafts.of(variant)) == number_in("version"):
            file = from_draft(room.assignment_of(entrant), variant, draft)
        else:
            changed = "Nothing was handed in: your answers have changed since that page was made. Look them over again."
            return _of_draft(visit, room, entrant, changed)
        return visit.go_to(f"/receipt/{service.hand_in(room, actor, variant, file, at)}")


def receipt(visit: Visit, number: int) -> Page:
    with visit.served.room() as room:
        student, inbox = visit.student(room), room.inbox
        own = (
            (entrant, each.arrival)
            for entrant in room.roster.drawn(student)
            for each in inbox.owned.get(entrant.id, ())
        )
        found = next((each for each in own if each[1].collection == number and each[1].on_site), None)
        entrant, arrival = found or abort(404, "You have no such receipt.")
        assignment = room.assignment_of(entrant)
        answers, _ = answers_to(assignment, read_download(arrival.file, room.store.content(arrival.digest)))
        handed, sender = inbox.of(entrant), room.roster.by_id[arrival.student]
        # The same answers twice running are one attempt, at the earlier time.
        same = (each for each in handed.attempts if each.digest == arrival.digest and number in each.collections)
        counts_as_of = next((each.handed_in for each in same), arrival.handed_in)
        return visit.page(
            room.setup.course,
            "site/receipt.html",
            title=room.title_of(entrant),
            name=student.name or student.id,
            base=visit.own_base(),
            number=number,
            entrant=entrant,
            sender=sender.name or sender.id,
            how=arrival.on_site,
            time=on_the_clock(room, entrant, arrival.handed_in),
            unchanged_since=counts_as_of != arrival.handed_in and on_the_clock(room, entrant, counts_as_of),
            penalty=handed.penalty_at(counts_as_of),
            late_days=handed.free_days_at(counts_as_of),
            terms=handed.terms,
            fate=fate_of(room, entrant, arrival.digest),
            rows=_rows(assignment, answers),
        )
