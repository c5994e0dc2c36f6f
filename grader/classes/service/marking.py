"""What a marker can do in the queue: give a mark, change a rubric's points, and undo. Each says what it did."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from grader.classes.hand_marking.queue import Item, Pile, Queue
from grader.classes.results.grading import Grading
from grader.classes.results.publish import require_current
from grader.classes.service.overrides import Conflict, share_of
from grader.classes.store.facts import Act, Cover, Decision, answer_key
from grader.courses.variant import Variant
from grader.errors import GraderError, Unreadable, quote
from grader.marking.result import points
from grader.part_id import PartId
from grader.workers.tickets import on_variant

MAX_COMMENT = 5000


class Entered(NamedTuple):
    """What a marker typed and ticked."""

    ticked: Sequence[str] = ()
    has_none: bool = False  # they said that the answer has none of the rubric's items
    score: str = ""
    meant: str = ""
    comment: str = ""


def decision_from(queue: Queue, item: Item, entered: Entered) -> Decision:
    part, assignment = item.mark.id, queue.room.assignment
    rubric, ticked, comment = (
        assignment.part(part).rubric,
        entered.ticked,
        entered.comment.strip().replace("\r\n", "\n"),
    )
    meant = "" if part in assignment.by_person else entered.meant.strip()
    if len(comment) > MAX_COMMENT:
        raise GraderError(f"A comment can have {MAX_COMMENT} characters at most.")
    if unknown := [name for name in ticked if name not in rubric]:
        raise GraderError(f"{quote(unknown[0])} is not an item of this rubric.")
    if meant and (entered.score.strip() or ticked or entered.has_none):
        raise GraderError("Type what was meant, which the grader then marks, or give the points. Not both.")
    if meant:
        require_current(queue.room)
        on_variant(
            queue.workers, queue.room.ticket(queue.student(item.students[0])), partial(_try_reading, part, meant)
        )
        return Decision(meant=meant, comment=comment)
    if bool(ticked) + entered.has_none + bool(entered.score.strip()) > 1:
        raise GraderError("Tick rubric items, or say that it has none, or give points: just one of these.")
    if entered.score.strip():
        return Decision(share=share_of(entered.score, item.mark.max_score), comment=comment)
    if rubric and (ticked or entered.has_none):
        return Decision(items=tuple(name for name in rubric if name in ticked), comment=comment)
    if rubric:
        raise GraderError("Nothing is ticked. For no marks, press 0 or give 0 points.")
    raise GraderError(
        "Give the points." if part in assignment.by_person else "Type what was meant, or give the points."
    )


def _try_reading(part: PartId, text: str, variant: Variant) -> None:
    question = variant.questions[part.exercise]
    try:
        question.form(part.name).read(text, question.words_of(part.name))
    except Unreadable as error:
        raise GraderError(f"That cannot be read either. {error}") from None


def save(queue: Queue, part: str, key: str, decision: Decision, who: str, seen: int) -> str:
    """Raises Conflict if the mark is no longer the one with id `seen`."""
    store = queue.room.store
    with store.transaction():
        pile = queue.pile(part)
        item = pile.item(key)
        if (last := pile.saved(item)).id != seen:
            raise Conflict(f"{last.who or 'Someone'} has changed this mark in the meantime, so yours was not saved.")
        event = _described(queue, pile, item.mark.max_score, decision)
        if decision != last.decision:
            covers = [Cover(student, own) for student, own in item.own_keys.items()]
            store.acts.add("mark", pile.part, decision, who, covers, shared=key if item.is_shared else "")
            for student in item.students:
                store.log(student, f"{part}: {event} {decision.comment}".rstrip(), who)
    if decision.meant or (last.decision and last.decision.meant):
        Grading(queue.room, queue.workers).run("unmarked", only=item.students)
    if decision.meant:
        earned = next(mark for mark in queue.standing(item).parts if mark.id == part)
        event += f", which is {earned.status} and earns {points(earned.score)} of {points(earned.max_score)}"
    return f"{part}: {quote(item.mark.answer)} was {event}."


def _described(queue: Queue, pile: Pile, available: Fraction, decision: Decision) -> str:
    if decision.meant:
        return f"read as {quote(decision.meant, 200)}"
    share = pile.decisions.share(pile.part, decision, queue.room.assignment)
    return f"marked {points(share * available)} of {points(available)}"


def reweigh(queue: Queue, part: str, name: str, score: str, who: str, seen: str) -> str:
    """Change a rubric item's points, for everyone who has it. `seen` is its points as the marker saw them."""
    store = queue.room.store
    with store.transaction():
        pile = queue.pile(part)
        available = queue.room.assignment.points[pile.part]
        if (old := pile.shares().get(name)) is None:
            raise GraderError(f"{quote(name)} is not an item of this rubric.")
        if (now := points(old * available)) != seen:
            raise Conflict(f"Someone has changed this item to {now} in the meantime, so yours was not saved.")
        share = share_of(score, available)
        event = f"{part}: the rubric item {name} went from {seen} to {points(share * available)}"
        if share != old:
            store.acts.add("rubric", pile.part, Decision(share=share), who, [Cover("", name)])
            for student in [None, *_ticked(pile, name)]:
                store.log(student, event, who)
    return f"{event}."


def _ticked(pile: Pile, name: str) -> Iterator[str]:
    """The students who have this rubric item."""
    for item in pile.items.values():
        if (decision := pile.saved(item).decision) and name in decision.items:
            yield from item.students


def rubric_warning(pile: Pile, available: Fraction) -> str:
    if (whole := sum(pile.shares().values(), Fraction(0))) == 1 or not pile.shares():
        return ""
    effect = f"nobody gets more than {points(available)}" if whole > 1 else "nobody can get full marks by it"
    worth = f"the part is worth {points(available)}"
    return f"The rubric's points add up to {points(whole * available)}, but {worth}: {effect}."


class Undone(NamedTuple):
    message: str
    part: PartId
    key: str  # of its item in the queue, if it has one


def undo(queue: Queue, who: str) -> Undone:
    """Take back this marker's last act. One that another has changed since is passed over, and they are told so."""
    store = queue.room.store
    with store.transaction():
        if (act := store.acts.last_by(who)) is None:
            raise GraderError("You have no mark to undo.")
        covers, what = store.acts.covers(act), _named(act)
        keys = {cover.key for cover in covers}
        trail = [(other, key) for other, key in store.acts.on(act.part) if other.layer == act.layer and key in keys]
        void = store.acts.undone_and_undos()
        others = [other.who for other, _ in trail if other.id > act.id and other.who != who and other.id not in void]
        before = {key: other for other, key in trail if other.id < act.id}
        restored: dict[Act, list[Cover]] = defaultdict(list)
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
                    store.log(student, f"{what} was undone", who)
    if others:
        raise Conflict(
            f"{others[-1]} has changed that mark since, so {what} was not undone. Undo again to go further back."
        )
    students = [cover.student for cover in covers if cover.student]
    if students and any(each.decision and each.decision.meant for each in (act, *restored)):
        Grading(queue.room, queue.workers).run("unmarked", only=students)
    items = queue.pile(act.part).items.values() if act.part in queue.room.assignment.points else ()
    item = next((item for item in items if keys.intersection(item.own_keys.values())), None)
    whose = f", on {quote(item.mark.answer)}" if item else ""
    return Undone(f"Undone: {what}{whose}.", act.part, item.key if item else "")


def _named(act: Act) -> str:
    kinds = {"mark": "mark for", "override": "override of", "rubric": "change to the rubric of"}
    return f"the {kinds[act.layer]} {act.part}"


def by_old_ticket(pile: Pile, key: str) -> str:
    """The item's key for a ticket of format 1, which named an answer by its text alone."""
    alike = [item.key for item in pile.items.values() if answer_key(item.mark.answer) == key]
    return alike[0] if len(alike) == 1 else key
