"""What a marker can do in the queue: give a mark, change a rubric's points, and undo. Each says what it did."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from grader.classes.classroom import Classroom
from grader.classes.decisions.typed import share_of
from grader.classes.hand_marking.entered import Entered, decision_from
from grader.classes.hand_marking.marking_sheet import filled_in, rows_of
from grader.classes.hand_marking.queue import Item, Pile, Queue
from grader.classes.results.grading import Grading
from grader.classes.roster.entrant import Entrant
from grader.classes.service.acting import Actor, Role, needs
from grader.classes.store.facts import EVERYONE, Act, AnswerRef, Decision
from grader.errors import Conflict, Forbidden, GraderError, quote
from grader.marking.result import points
from grader.part_id import PartId


def writers_for(room: Classroom, actor: Actor, item: Item) -> list[Entrant]:
    """Those who gave this answer, of the sections that the actor marks."""
    roster = room.roster
    return [entrant for id in item.students if actor.may_mark(roster.members(entrant := roster.entrants[id]))]


@needs(Role.MARKER)
def mark(room: Classroom, actor: Actor, queue: Queue, part: str, key: str, entered: Entered, seen: int) -> str:
    """Raises Conflict if the answer's mark is no longer the one with id `seen`."""
    if not writers_for(room, actor, queue.pile(part).item(key)):
        raise Forbidden("This answer is from a section that you do not mark.")
    store, decision = room.store, decision_from(queue, queue.pile(part).item(key), entered)
    with store.transaction():
        pile = queue.pile(part)
        item = pile.item(key)
        last, answer, students = item.saved, item.mark, item.students
        is_sent_twice = (last.who, last.decision) == (actor.name, decision)
        if last.id != seen and not is_sent_twice:
            raise Conflict(f"{last.who or 'Someone'} has changed this mark in the meantime, so yours was not saved.")
        if last.id == seen and last.decision == decision:
            return f"{part}: {quote(answer.answer)} has that mark already."
        event = _described(room, pile, answer.max_score, decision)
        if last.decision != decision:
            covers = [AnswerRef(student, own) for student, own in item.own_keys.items()]
            store.acts.add("mark", pile.part, decision, actor.name, covers, shared=key if item.is_shared else "")
            for student in students:
                store.log(student, f"{part}: {event} {decision.comment}".rstrip())
    if decision.meant or (last.decision and last.decision.meant):
        _mark_again(room, students)
    if decision.meant:
        earned = next(each for each in queue.standings.of(room.roster.entrants[students[0]]).parts if each.id == part)
        event += f", which is {earned.status} and earns {points(earned.score)} of {points(earned.max_score)}"
    return f"{part}: {quote(answer.answer)} was {event}."


def _mark_again(room: Classroom, ids: list[str]) -> None:
    Grading(room, "unmarked").run([entrant for id in ids if (entrant := room.roster.entrants.get(id))])


def _described(room: Classroom, pile: Pile, available: Fraction, decision: Decision) -> str:
    if decision.meant:
        return f"read as {quote(decision.meant, 200)}"
    return (
        f"marked {points(pile.rubric.share(pile.part, decision, room.assignment) * available)} of {points(available)}"
    )


@needs(Role.MARKER)
def mark_from_sheet(room: Classroom, actor: Actor, path: Path) -> tuple[int, list[str]]:
    """Save each filled row. Returns how many were saved, and why each of the others was not."""
    queue, saved, refused = Queue(room), 0, []
    for number, table, row in rows_of(path):
        try:
            if filled := filled_in(queue, table, row):
                item = queue.pile(filled.part).item(filled.key)
                if item.saved.decision != decision_from(queue, item, filled.entered):
                    mark(room, actor, queue, *filled)
                    saved += 1
        except GraderError as error:
            refused.append(f"{path}, row {number}: {error}")
    return saved, refused


@needs(Role.INSTRUCTOR)
def reweigh(room: Classroom, actor: Actor, queue: Queue, part: str, name: str, score: str, seen: str) -> str:
    """Change a rubric item's points, for everyone who has it. `seen` is its points as the marker saw them."""
    with room.store.transaction():
        pile = queue.pile(part)
        available = room.assignment.points[pile.part]
        if (old := pile.shares().get(name)) is None:
            raise GraderError(f"{quote(name)} is not an item of this rubric.")
        share = share_of(score, available)
        if (now := points(old * available)) != seen and share != old:
            raise Conflict(f"Someone has changed this item to {now} in the meantime, so yours was not saved.")
        event = f"{part}: the rubric item {name} went from {seen} to {points(share * available)}"
        if share != old:
            for student in [None, *_ticked(pile, name)]:
                room.store.log(student, event)
            room.store.acts.add("rubric", pile.part, Decision(share=share), actor.name, [AnswerRef(EVERYONE, name)])
    return f"{event}."


def _ticked(pile: Pile, name: str) -> Iterator[str]:
    """The entrants who have this rubric item."""
    for item in pile.items.values():
        if (decision := item.saved.decision) and name in decision.items:
            yield from item.students


class Undone(NamedTuple):
    message: str
    part: PartId
    key: str  # of its item in the queue, if it has one


@needs(Role.MARKER)
def undo(room: Classroom, actor: Actor, queue: Queue, seen: int | None = None) -> Undone:
    """Take back this marker's last act, if it is still the one with id `seen`.

    One that another has changed since is passed over, and they are told so.
    """
    store, who = room.store, actor.name
    with store.transaction():
        if (act := store.acts.last_by(who)) is None:
            raise GraderError("You have no mark to undo.")
        if seen not in (None, act.id):
            raise Conflict(f"That page was out of date, so nothing was undone. Your last act is {named(act)}.")
        covers, what = store.acts.covers(act), named(act)
        keys = {cover.key for cover in covers}
        trail = [(other, key) for other, key in store.acts.on(act.part) if other.layer == act.layer and key in keys]
        void = store.acts.undone_and_undos()
        others = [other.who for other, _ in trail if other.id > act.id and other.who != who and other.id not in void]
        before = {key: other for other, key in trail if other.id < act.id}
        restored: dict[Act, list[AnswerRef]] = defaultdict(list)
        for cover in covers:
            restored[before.get(cover.key, Act(who=who))].append(cover)
        if others or not covers:
            store.acts.add(act.layer, act.part, None, who, [], undoes=act.id)
        else:
            shared = store.acts.shared_key(act)
            for earlier, group in restored.items():
                store.acts.add(act.layer, act.part, earlier.decision, earlier.who, group, shared=shared, undoes=act.id)
            for cover in covers:
                for student in [cover.student] if cover.student else [None, *_ticked(queue.pile(act.part), cover.key)]:
                    store.log(student, f"{what} was undone")
    if others:
        raise Conflict(
            f"{others[-1]} has changed that mark since, so {what} was not undone. Undo again to go further back."
        )
    students = [cover.student for cover in covers if cover.student]
    if students and any(each.decision and each.decision.meant for each in (act, *restored)):
        _mark_again(room, students)
    pile = queue.pile(act.part) if act.part in room.assignment.points else None
    key = next(filter(None, map(pile.key_of, students)), "") if pile else ""
    whose = f", on {quote(pile.item(key).mark.answer)}" if pile and key else ""
    return Undone(f"Undone: {what}{whose}.", act.part, key)


def named(act: Act) -> str:
    kinds = {"mark": "mark for", "override": "override of", "rubric": "change to the rubric of"}
    return f"the {kinds[act.layer]} {act.part}"
