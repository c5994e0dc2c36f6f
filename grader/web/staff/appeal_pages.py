"""Students' requests that a part be looked at again."""

from flask import abort, request

from grader.classes import service
from grader.classes.service.overrides import Seen, last_act
from grader.classes.store.facts import answer_key
from grader.errors import GraderError
from grader.web.server import status_of
from grader.web.staff.desk import Desk, still_seen, with_feedback
from grader.web.visit import Page, number_in


def listing(desk: Desk) -> Page:
    appeals = service.list_appeals(desk.room, desk.visit.staff_actor())
    return desk.page("appeals.html", appeals=sorted(appeals, key=lambda appeal: bool(appeal.reply)))


def one(desk: Desk, id: int, error: str = "", seen: int | None = None) -> str:
    room, standings = desk.room, desk.queue.standings
    appeal = next((each for each in service.list_appeals(room, desk.visit.staff_actor()) if each.id == id), None)
    if appeal is None:
        abort(404, "There is no such appeal in the sections that you mark.")
    standing = standings.of(appeal.entrant)
    whole = desk.queue.view(standing)
    if (mark := with_feedback(standing, whole).get(appeal.part)) is None:
        abort(409, "That part has no mark just now: the work was taken back, or the part was left out.")
    question, part = whole.part(appeal.part)
    return desk.page(
        "appeal.html",
        appeal=appeal,
        question=question,
        part=part,
        mark=mark,
        seen=room.store.last_ruling() if seen is None else seen,
        act=last_act(standings.decisions(appeal.entrant), appeal.entrant, mark, room.assignment).id,
        answer=answer_key(mark.answer),
        entered=request.form,
        error=error,
        known_html=whole.html,
        assets=whole.assets,
    )


def reply(desk: Desk, id: int) -> Page:
    form, actor = request.form, desk.visit.staff_actor(number_in("seen"))
    try:
        service.reply(
            desk.room, actor, id, form["comment"], form["score"].strip(), Seen(number_in("act"), form["answer"])
        )
    except GraderError as error:
        return one(desk, id, str(error), still_seen(error)), status_of(error)
    desk.did("The reply is saved, and shows in the student's report.", can_be_undone=bool(form["score"].strip()))
    return desk.visit.go_to("/appeals")
