"""An instructor's own points for one entrant's answer."""

from typing import NamedTuple

from grader.classes.classroom import Classroom
from grader.classes.decisions.doubts import Cause
from grader.classes.decisions.peoples_marks import Decisions
from grader.classes.decisions.typed import MAX_REASON, share_of
from grader.classes.results.standing import Standing, blank_parts
from grader.classes.results.standings import Standings
from grader.classes.roster.entrant import Entrant
from grader.classes.service.acting import Actor, Done, Role, needs
from grader.classes.store.facts import Act, AnswerRef, Decision, answer_key
from grader.courses.assignment import Assignment
from grader.errors import Conflict, GraderError, quote, suggest
from grader.marking.result import PartResult, points
from grader.part_id import PartId

REST = "rest"  # in place of a part: each that has no mark yet, of someone whose work is marked by hand


class Seen(NamedTuple):
    """What a page showed of the answer."""

    act: int
    answer: str  # its key


def last_act(decisions: Decisions, entrant: Entrant, part: PartResult, assignment: Assignment) -> Act:
    """Whether a marker's or an override."""
    acts = decisions.on("mark", entrant.id, part, assignment), decisions.on("override", entrant.id, part, assignment)
    return max(acts, key=lambda act: act.id)


@needs(Role.INSTRUCTOR)
def override(
    room: Classroom, actor: Actor, name: str, part: str, score: str | None, reason: str, seen: Seen | None = None
) -> Done:
    """Set a part's points, or with no `score` take an override back. It holds while the answer stays the same."""
    entrant, standings = room.roster.find_entrant(name), Standings(room)
    if not (reason := reason.strip()) or len(reason) > MAX_REASON:
        raise GraderError(f"An override needs a reason, of {MAX_REASON} characters at most. The student will see it.")
    with room.store.transaction():
        standing = standings.of(entrant)
        if not standing.automatic and room.inbox.of(entrant).contenders:
            raise GraderError(f"{entrant.id}'s file is not marked yet. First run: grader grade --class {room.folder}")
        said = [_override(room, actor, standing, mark, score, reason, seen) for mark in _named(room, standing, part)]
    if (counting := standings.of(entrant).attempt) and counting != standing.attempt:
        said.append(
            f"The best attempt counts, and now that is {counting.file}. Override its answer too, or use adjust."
        )
    if entrant.is_group:
        said.append(f"That is for all of {entrant.id}, and each member sees the reason.")
    return Done("\n".join(said) or "Every part has its mark already.", room.roster.members(entrant))


def _named(room: Classroom, standing: Standing, name: str) -> list[PartResult]:
    parts = {part.id: part for part in standing.automatic or blank_parts(room.assignment_of(standing.entrant))}
    if name.casefold() == REST and not room.inbox.of(standing.entrant).contenders:
        marked = {part.id for part in standing.parts if part.marker}
        return [part for part in parts.values() if part.id not in marked and part.id not in room.roster.credits]
    if (part := parts.get(PartId(name.casefold()))) is None:
        if name.casefold() in room.assignment.points:
            raise GraderError(f"{name} is not on {standing.entrant.id}'s sheet: other exercises were picked for them.")
        raise GraderError(f"{quote(name)} is not a part of this assignment. {suggest(name, parts)}")
    return [part]


def _override(
    room: Classroom,
    actor: Actor,
    standing: Standing,
    part: PartResult,
    score: str | None,
    reason: str,
    seen: Seen | None,
) -> str:
    entrant, decisions = standing.entrant, Standings(room).decisions(standing.entrant)
    if seen and seen.answer != answer_key(part.answer):
        raise Conflict("The student has handed in another answer in the meantime, so your override was not saved.")
    if score is not None and part.id in room.roster.credits:
        remedy = "Take that credit back first, or change this student's total with `grader adjust`."
        raise GraderError(f"Everyone has full marks for {part.id}, so an override would not count. {remedy}")
    decision = None if score is None else Decision(share=share_of(score, part.max_score), comment=reason)
    done = f"{part.id}: the override was {'saved' if decision else 'taken back'}."
    last, own = (
        last_act(decisions, entrant, part, room.assignment),
        decisions.on("override", entrant.id, part, room.assignment),
    )
    if seen and last.id != seen.act:
        if (last, last.who, last.decision) == (own, actor.name, decision):
            return done  # the form was sent twice
        raise Conflict(f"{last.who or 'Someone'} has changed this mark in the meantime, so yours was not saved.")
    has_lapsed = any(doubt.cause is Cause.OVERRIDE_LAPSED and part.id in doubt.names for doubt in standing.doubts)
    if decision == own.decision and not has_lapsed:
        return f"{part.id} has that override already." if decision else f"{part.id} has no override to take back."
    cover = AnswerRef(entrant.id, answer_key(part.answer, entrant.id))
    room.store.acts.add("override", part.id, decision, actor.name, [cover])
    what = "removed" if score is None else f"to {score} of {points(part.max_score)}"
    room.store.log(entrant.id, f"{part.id}: override {what}: {reason}")
    return done
