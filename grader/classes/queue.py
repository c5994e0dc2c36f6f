"""The marker's queue: answers that wait for a person, part by part, and what a marker can do to them."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

from grader.batch.tickets import on_variant
from grader.batch.workers import Workers
from grader.classes.classroom import Classroom
from grader.classes.corrections import share_of
from grader.classes.decisions import Conflict, Decision, Decisions, Saved, answer_key, decide, rubric_is_shared
from grader.classes.grading import Grading
from grader.classes.ledger import Ledger
from grader.classes.publish import ticket_for
from grader.classes.similarity import chain
from grader.errors import GraderError, Unreadable, quote
from grader.kinds.status import Status
from grader.marking.result import PartResult, points
from grader.part_id import PartId
from grader.rendering.views import PartView, QuestionView, view_of

MAX_COMMENT = 5000
_WAITING = (Status.PENDING, Status.UNREADABLE, Status.ERROR)


@dataclass
class Item:
    """One answer, with everyone who gave it."""

    key: str
    mark: PartResult  # the grader's own, for the first of them
    students: list[str] = field(default_factory=list)


class Queue:
    def __init__(self, room: Classroom, workers: Workers) -> None:
        self.room, self.store, self.workers = room, room.store, workers
        self._items: dict[str, dict[str, Item]] = {}
        self._ordered: set[str] = set()
        self._marked_at: object = None

    def _load(self) -> None:
        """Gather the queue, unless no submission has been marked since the last time."""
        if (marked_at := self.store.setting("markings")) == self._marked_at:
            return
        self.room.forget_setup()
        assignment = self.room.assignment
        shared = {part: rubric_is_shared(assignment, part) for part in assignment.points}
        self._items, self._ordered, self._marked_at = {part: {} for part in shared}, set(), marked_at
        ledger = Ledger(self.room)
        for standing in ledger:
            student = standing.student.id
            for mark in standing.automatic:
                if mark.id in shared and (mark.status in _WAITING or mark.marker):
                    own = answer_key(mark.answer, student)
                    alone = (
                        mark.status == Status.ERROR or not shared[mark.id] or (mark.id, own) in ledger.decisions.saved
                    )
                    key = own if alone else answer_key(mark.answer)
                    self._items[mark.id].setdefault(key, Item(key, mark)).students.append(student)

    def reload(self) -> None:
        self._marked_at = None

    def progress(self) -> dict[str, tuple[int, int]]:
        """For each part that needs a person: how many different answers are marked, and how many there are."""
        self._load()
        done = {key for key, saved in Decisions(self.room).saved.items() if saved.decision}
        return {
            part: (sum((part, key) in done for key in items), len(items))
            for part, items in self._items.items()
            if items
        }

    def items(self, part: str) -> dict[str, Item]:
        """The part's answers, with like ones together."""
        self._load()
        if part not in self._items:
            raise GraderError(f"{quote(part)} is not a part of this assignment.")
        if part not in self._ordered:
            items = list(self._items[part].values())
            self._items[part] = {items[at].key: items[at] for at in chain([item.mark.answer for item in items])}
            self._ordered.add(part)
        return self._items[part]

    def item(self, part: str, key: str) -> Item:
        if key not in (items := self.items(part)):
            raise Conflict(
                "This answer is no longer in the queue: the student has handed in another, or it was regraded."
            )
        return items[key]

    def view(self, item: Item) -> tuple[QuestionView, PartView]:
        """The question as the first of the item's students had it."""
        (student,) = self.room.students("id = ?", item.students[0])
        ticket = ticket_for(self.room, Ledger(self.room, item.mark.id).standing(student))
        return on_variant(self.workers, ticket, view_of).part(item.mark.id)

    def comments(self, decisions: Decisions) -> list[str]:
        """Those given so far, the commonest first."""
        used = Counter(
            saved.decision.comment for saved in decisions.saved.values() if saved.decision and saved.decision.comment
        )
        return [comment for comment, _ in used.most_common(30)]

    def decision(self, item: Item, *, ticked: list[str], score: str, meant: str, comment: str) -> Decision:
        """What a marker entered, checked."""
        part, rubric = item.mark.id, self.room.assignment.part(item.mark.id).rubric
        is_prose, comment = part in self.room.assignment.by_person, comment.strip().replace("\r\n", "\n")
        if len(comment) > MAX_COMMENT:
            raise GraderError(f"A comment can have {MAX_COMMENT} characters at most.")
        if unknown := [name for name in ticked if name not in rubric]:
            raise GraderError(f"{quote(unknown[0])} is not an item of this rubric.")
        if meant.strip() and not is_prose:
            try:
                ticket = self.room.ticket(self.room.find(item.students[0]))
                ticket.variant().questions[part.exercise].form(part.name).read(meant)
            except Unreadable as error:
                raise GraderError(f"That cannot be read either. {error}") from None
            return Decision(meant=meant.strip(), comment=comment)
        if score.strip() and ticked:
            raise GraderError("Tick rubric items or give points, not both.")
        if score.strip():
            share = share_of(score, item.mark.max_score)
            if share and len(item.students) > 1 and not is_prose:
                raise GraderError(
                    "Several students wrote this, on different variants. Type what it means, or override each."
                )
            return Decision(share=share, comment=comment)
        if not rubric:
            raise GraderError("Give the points." if is_prose else "Type what was meant, or give the points.")
        return Decision(items=tuple(name for name in rubric if name in ticked), comment=comment)

    def save(self, item: Item, decision: Decision | None, who: str, seen: int, undoes: int | None = None) -> None:
        """Raises Conflict if the mark is no longer the one with id `seen`."""
        part, decisions = item.mark.id, Decisions(self.room, item.mark.id)
        before = decisions.saved.get((part, item.key), Saved()).decision
        event = "the mark was taken back"
        if decision:
            given = (
                f"marked {points(decisions.share(part, decision) * item.mark.max_score)} of "
                f"{points(item.mark.max_score)}"
            )
            event = (
                f"read as {quote(decision.meant, 200)}" if decision.meant else given
            ) + f" {decision.comment}".rstrip()
        rereads = any(made and made.meant for made in (before, decision))
        with self.store.transaction():
            decide(
                self.room,
                part,
                item.key,
                decision,
                who=who,
                students=item.students,
                event=event,
                seen=seen,
                undoes=undoes,
            )
            if rereads:
                # In the same transaction, so that a reading is never stored without its marks.
                Grading(self.room, self.workers).mark(students=item.students)
                self._marked_at = self.store.setting("markings")

    def undo(self, who: str) -> Item:
        """Take back this marker's last mark, and return its item."""
        not_undone = "id NOT IN (SELECT undoes FROM decisions WHERE undoes IS NOT NULL)"
        sql = (
            f"SELECT id, part, answer FROM decisions WHERE who = ? AND undoes IS NULL AND {not_undone} ORDER BY "
            "id DESC LIMIT 1"
        )
        if not (rows := self.store.run(sql, who)):
            raise GraderError("You have no mark to undo.")
        id, part, key = rows[0]
        trail = self.store.run(
            "SELECT id, content, who FROM decisions WHERE part = ? AND answer = ? ORDER BY id", part, key
        )
        if others := [by for later, _, by in trail if later > id and by != who]:
            raise Conflict(f"{others[-1]} has changed that mark since, so it was not undone.")
        earlier = [content for before, content, _ in trail if before < id]
        restored = self.store.decode(earlier[-1], Decision) if earlier and earlier[-1] != "null" else None
        self.save(item := self.item(part, key), restored, who, trail[-1][0], undoes=id)
        return item

    def reweigh(self, part: str, name: str, score: str, who: str, seen: str) -> None:
        """Change a rubric item's points, for everyone who has it. `seen` is its points as the marker saw them."""
        items, available = self.items(part), self.room.assignment.points[PartId(part)]
        with self.store.transaction():
            decisions = Decisions(self.room, part)
            if (old := decisions.rubric(part).get(name)) is None:
                raise GraderError(f"{quote(name)} is not an item of this rubric.")
            if points(old * available) != seen:
                raise Conflict(
                    f"Someone has changed this item to {points(old * available)} in the meantime, so yours "
                    "was not saved."
                )
            share: Fraction = share_of(score, available)
            self.store.run("INSERT OR REPLACE INTO rubric VALUES (?, ?, ?)", part, name, str(share))
            event = f"{part}: the rubric item {name} went from {seen} to {points(share * available)}"
            self.store.log(None, event, who)
            for key, item in items.items():
                if (decision := decisions.saved.get((part, key), Saved()).decision) and name in decision.items:
                    for student in item.students:
                        self.store.log(student, event, who)
