"""Whom each write bears on, so that what follows from the facts is worked out again only for them."""

from grader.classes.store.database import Database

NEW_FILES = "\n"  # in place of an id: a collection has been added, and whose its files are is still to be seen


class Changes:
    def __init__(self, db: Database) -> None:
        self._db = db

    def note(self, about: str) -> None:
        """`about` is a student's id, an entrant's, EVERYONE or NEW_FILES."""
        self._db.run("INSERT OR REPLACE INTO changes SELECT ?, coalesce(max(number), 0) + 1 FROM changes", about)

    def latest(self) -> int:
        return int(self._db.value("SELECT max(number) FROM changes") or 0)

    def last_about(self, about: str) -> int:
        return int(self._db.value("SELECT number FROM changes WHERE about = ?", about) or 0)

    def since(self, number: int) -> set[str]:
        return {row[0] for row in self._db.run("SELECT about FROM changes WHERE number > ?", number)}

    @property
    def rollbacks(self) -> int:
        """After one of these, a number may be given out a second time."""
        return self._db.rollbacks
