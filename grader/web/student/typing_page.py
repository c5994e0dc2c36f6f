"""The sheet, with its draft, its previews and its checks."""

import time
from typing import Annotated, TypeVar

import msgspec
from flask import Response, abort, make_response, request

from grader.answer_files.submission import Answer
from grader.classes import service
from grader.classes.issuing.issued_sheets import blank_answer_file, sheets_of
from grader.classes.results.left_drafts import an_edit_would_count
from grader.classes.service.answering import MAX_ANSWER, own_sitting, require_sheet
from grader.classes.service.checking import are_marks_out
from grader.classes.store.drafts import Edit
from grader.errors import Shut
from grader.files import printable
from grader.part_id import PartId
from grader.web.student.previews import previews
from grader.web.student.starting import before_the_sheet
from grader.web.student.state import clock_of, current_sitting, differs_from_hand_in, has_handed_in, lateness, view_of
from grader.web.visit import Page, Visit

T = TypeVar("T")
_Count = Annotated[int, msgspec.Meta(ge=0, le=2**53)]


class _Edit(msgspec.Struct):
    part: str
    text: str
    base: _Count
    page: Annotated[str, msgspec.Meta(min_length=1, max_length=40)]
    number: _Count


class _Saving(msgspec.Struct):
    variant: str
    since: _Count = 0  # the last version that the page knows
    edits: Annotated[list[_Edit], msgspec.Meta(max_length=500)] = []


class _Reading(msgspec.Struct):
    variant: str
    answers: dict[str, str]


class _Checking(msgspec.Struct):
    variant: str
    part: str
    text: str


def _posted(kind: type[T]) -> T:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        abort(400, f"This is not what the sheet sends: {error}.")


def sheet(visit: Visit) -> Page:
    with visit.served.room(files_too=True) as room:
        student = visit.student(room)
        entrant = current_sitting(room, student)
        handed = room.inbox.of(entrant)
        if not handed.window.shows_the_sheet(time.time()):
            return before_the_sheet(visit, room, student)
        view, draft = view_of(visit, room, entrant), room.drafts.of(entrant.variant)
        return visit.page(
            room.setup.course,
            "site/sheet.html",
            title=room.title_of(entrant),
            name=student.name or student.id,
            base=visit.own_base(),
            entrant=entrant,
            lateness=lateness(visit, room, entrant),
            window=handed.window,
            clock=clock_of(room, entrant),
            checks=handed.checks,
            can_check=handed.terms.checks and not are_marks_out(room, student, entrant),
            has_handed_in=has_handed_in(room, entrant),
            differs_from_hand_in=differs_from_hand_in(room, entrant),
            edits_count=an_edit_would_count(room, handed),
            questions=view.questions,
            draft={part: {"text": saved.text, "version": saved.version} for part, saved in draft.items()},
            longest=MAX_ANSWER,
            known_html=view.html,
            assets=view.assets,
        )


def blank_file(visit: Visit) -> Page:
    with visit.served.room(files_too=True) as room:
        require_sheet(room, current_sitting(room, student := visit.student(room)))
        own = sheets_of(room, student)[-1]
        text = blank_answer_file(room, own)
    return Response(text, mimetype="text/plain", headers={"Content-Disposition": 'attachment; filename="answers.txt"'})


def save(visit: Visit) -> Page:
    """The reply has each part that the page has not seen, and each that it sent."""
    posted = _posted(_Saving)
    with visit.served.room() as room:
        actor, edits = visit.student_actor(room), [Edit(*msgspec.structs.astuple(edit)) for edit in posted.edits]
        _, entrant = own_sitting(room, actor, posted.variant)
        try:
            refused = service.save_draft(room, actor, posted.variant, edits)
        except Shut as error:
            return make_response({"error": str(error), "shut": str(error)}, 403)
        draft, sent, news = room.drafts.of(posted.variant), {edit.part for edit in edits}, {}
        for part, saved in draft.items():
            if saved.version > posted.since or part in sent:
                other = room.roster.by_id.get(saved.student) if saved.student != actor.name else None
                by = (other.name or other.id) if other else ""
                news[part] = {"text": saved.text, "version": saved.version, "page": saved.page, "by": by}
        return {"draft": news, "refused": [edit.part for edit in refused], **clock_of(room, entrant)._asdict()}


def read(visit: Visit) -> Page:
    posted = _posted(_Reading)
    answers = {part: Answer(printable(text[:MAX_ANSWER]).strip()) for part, text in posted.answers.items()}
    with visit.served.room() as room:
        _, entrant = own_sitting(room, visit.student_actor(room), posted.variant)
        require_sheet(room, entrant)
        return {part: preview._asdict() for part, preview in previews(visit, room, entrant, answers).items()}


def check(visit: Visit) -> Page:
    """The reply has all of that part's checks."""
    posted = _posted(_Checking)
    with visit.served.room(files_too=True) as room:
        actor, text = visit.student_actor(room), printable(posted.text)
        with visit.limits.reading_for(visit.account.id, may_queue=True):
            service.check_answer(room, actor, posted.variant, posted.part, text, visit.site.lanes.run)
        _, entrant = own_sitting(room, actor, posted.variant)
        view, handed = view_of(visit, room, entrant), room.inbox.of(entrant)
        _, part = view.part(PartId(posted.part))
        context = {"part": part, "checks": handed.checks, "window": handed.window, "assets": view.assets}
        return {"html": visit.page(room.setup.course, "site/checks.html", can_check=True, **context)}
