"""The instructor's pages for overrides and decisions."""

from urllib.parse import quote

from flask import abort, request

from grader.classes import service
from grader.classes.results.in_force import overrides_in_force, rulings_in_force
from grader.classes.results.notes import described
from grader.classes.results.standing import blank_parts
from grader.classes.roster.entrant import Entrant
from grader.classes.service.overrides import Seen, last_act
from grader.classes.store.facts import answer_key
from grader.errors import Conflict, GraderError
from grader.files import printable
from grader.web.server import status_of
from grader.web.staff.decision_forms import MAKING, TAKING_BACK, Fields
from grader.web.staff.desk import Desk, still_seen, with_feedback
from grader.web.visit import Page, number_in


def students(desk: Desk) -> Page:
    roster = desk.room.roster
    entrants = [entrant for entrant in roster.entrants.values() if not roster.is_taken_back(entrant)]
    return desk.page(
        "students.html", students=entrants if desk.shows_names else sorted(entrants, key=lambda e: e.variant[-6:])
    )


def _entrant(desk: Desk, label: str) -> Entrant:
    if (entrant := desk.room.roster.by_variant.get(label)) is None:
        abort(404, "There is no such student.")
    if desk.room.roster.is_taken_back(entrant):
        abort(409, "This re-sit has been taken back, so it takes no marks.")
    return entrant


def student(desk: Desk, label: str, error: str = "", seen: Seen | None = None) -> str:
    entrant, standings = _entrant(desk, label), desk.queue.standings
    assignment = desk.room.assignment_of(entrant)
    standing, decisions = standings.of(entrant), standings.decisions(entrant)
    view = desk.queue.view(standing)
    shown = with_feedback(standing, view) or {part.id: part for part in blank_parts(assignment)}
    showing = {
        str(id): Seen(last_act(decisions, entrant, part, assignment).id, answer_key(part.answer))
        for id, part in shown.items()
    }
    if seen:
        showing[request.form["part"]] = seen
    return desk.page(
        "student.html",
        standing=standing,
        doubts=list(map(described, standing.doubts)),
        outcomes=[standings.outcome(member) for member in desk.room.roster.members(entrant)],
        marks=shown,
        questions=view.questions,
        seen=showing,
        overridden={part for part, _ in decisions.overrides()},
        entered=request.form if error else None,
        error=error,
        known_html=view.html,
        assets=view.assets,
    )


def override(desk: Desk, label: str) -> Page:
    form, entrant = request.form, _entrant(desk, label)
    seen, score, reason = (
        Seen(number_in("seen"), form["answer"]),
        form["score"].strip() or None,
        printable(form["reason"]),
    )
    try:
        done = service.override(
            desk.room, desk.visit.staff_actor(), desk.room.roster.name(entrant), form["part"], score, reason, seen
        )
    except GraderError as error:
        return student(desk, label, str(error), None if isinstance(error, Conflict) else seen), status_of(error)
    acts = (act for act, _ in desk.room.store.acts.about(entrant.id) if act.part == form["part"])
    has_changed = any(act.id > seen.act and act.layer == "override" for act in acts)
    if score is None and not has_changed:
        return student(desk, label, f"Give the points: {done.message}", seen), 400
    desk.did(done.message, can_be_undone=has_changed)
    return desk.visit.go_to(f"/student/{label}#{quote(form['part'])}")


def decisions(desk: Desk, error: str = "", action: str = "", seen: int | None = None) -> str:
    return desk.page(
        "decisions.html",
        seen=desk.room.store.last_ruling() if seen is None else seen,
        in_force=list(rulings_in_force(desk.room)),
        overrides=list(overrides_in_force(desk.room)),
        can_be_taken_back=TAKING_BACK,
        roster=desk.room.roster,
        assignment=desk.room.assignment,
        parts=[(part, part) for part in desk.room.assignment.points],
        action=action,
        entered=request.form,
        error=error,
    )


def decide(desk: Desk, action: str) -> Page:
    takes_back = "take_back" in request.form
    form = (TAKING_BACK if takes_back else MAKING).get(action) or abort(404, "There is no such decision.")
    try:
        done = form(desk.room, desk.visit.staff_actor(number_in("seen")), Fields.of(request.form))
    except GraderError as error:
        return decisions(desk, str(error), "" if takes_back else action, still_seen(error)), status_of(error)
    desk.did(done.message, can_be_undone=False)
    return desk.visit.go_to("/decisions")
