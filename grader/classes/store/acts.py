"""The store's record of people's decisions on answers."""

from collections.abc import Iterable, Sequence
from typing import Any

from grader.classes.store.changes import Changes
from grader.classes.store.database import Database, now
from grader.classes.store.facts import Act, AnswerRef, Decision, Layer
from grader.part_id import PartId
from grader.records import encode

_ACT = "id, layer, part, decision, who, at, shared"
_STANDS = "undoes IS NULL AND NOT EXISTS (SELECT 1 FROM acts AS undo WHERE undo.undoes = acts.id)"


class Acts:
    def __init__(self, db: Database, changes: Changes) -> None:
        self._db, self._changes = db, changes

    def _act(self, row: Sequence[Any]) -> Act:
        id, layer, part, text, who, at, shared = row
        decision = None if text == "null" else self._db.decode(text, Decision)
        return Act(id, layer, PartId(part), decision, who, at, bool(shared))

    def add(
        self,
        layer: Layer,
        part: PartId,
        decision: Decision | None,
        who: str,
        covers: Iterable[AnswerRef],
        *,
        shared: str = "",
        undoes: int | None = None,
    ) -> None:
        """`shared` is the key of the answer's text, if whoever else writes that is to get the same mark."""
        id = self._db.insert("acts", None, layer, str(part), encode(decision), who, now(), shared, undoes)
        for cover in covers:
            self._db.insert("covers", id, *cover)
            self._changes.note(cover.student)

    def share_with(self, part: PartId, shared: str, cover: AnswerRef) -> None:
        """Let the shared marks on this text cover one more student, unless they have a mark of their own."""
        theirs = "SELECT act FROM covers WHERE student = ?1 AND key = ?2"
        own = f"SELECT 1 FROM acts WHERE id IN ({theirs}) AND part = ?3 AND layer = 'mark' AND shared = ''"
        lacking = f"part = ?3 AND shared = ?4 AND {_STANDS} AND id NOT IN ({theirs}) AND NOT EXISTS ({own})"
        for (id,) in self._db.run(f"SELECT id FROM acts WHERE {lacking}", *cover, str(part), shared):
            with self._db.transaction():
                self._db.insert("covers", id, *cover, on_conflict="IGNORE")
                self._changes.note(cover.student)

    def has_shared(self, part: PartId) -> bool:
        return bool(self._db.value("SELECT 1 FROM acts WHERE part = ? AND shared > '' LIMIT 1", str(part)))

    def overridden(self) -> list[str]:
        """The entrants who have ever had an override."""
        sql = "SELECT DISTINCT student FROM covers JOIN acts ON act = id WHERE layer = 'override' AND student != ''"
        return [row[0] for row in self._db.run(sql)]

    def about(self, student: str) -> list[tuple[Act, str]]:
        """Those on one student's answers and on rubrics, oldest first, each with its cover's key."""
        sql = f"SELECT key, {_ACT} FROM covers JOIN acts ON act = id WHERE student IN (?, '') ORDER BY id"
        return [(self._act(row), key) for key, *row in self._db.run(sql, student)]

    def on(self, part: PartId) -> list[tuple[Act, str]]:
        """The same for one part, across the class."""
        sql = f"SELECT key, {_ACT} FROM acts JOIN covers ON act = id WHERE part = ? ORDER BY id"
        return [(self._act(row), key) for key, *row in self._db.run(sql, str(part))]

    def latest_id(self) -> int:
        return int(self._db.value("SELECT max(id) FROM acts") or 0)

    def last_by(self, who: str) -> Act | None:
        """This person's last act that is no undo and has not been undone."""
        sql = f"SELECT {_ACT} FROM acts WHERE who = ? AND {_STANDS} ORDER BY id DESC"
        return next(map(self._act, self._db.run(f"{sql} LIMIT 1", who)), None)

    def undone_and_undos(self) -> set[int]:
        return {id for row in self._db.run("SELECT id, undoes FROM acts WHERE undoes IS NOT NULL") for id in row}

    def covers(self, act: Act) -> list[AnswerRef]:
        return [AnswerRef(*row) for row in self._db.run("SELECT student, key FROM covers WHERE act = ?", act.id)]

    def shared_key(self, act: Act) -> str:
        return str(self._db.value("SELECT shared FROM acts WHERE id = ?", act.id))
