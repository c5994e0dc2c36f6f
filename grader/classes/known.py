"""What one connection knows of a class. A new fact is worked out only for the entrants that it bears on."""

from typing import NamedTuple

from grader.classes.roster.entrant import Entrant
from grader.classes.roster.roster import Roster
from grader.classes.store.changes import NEW_FILES
from grader.classes.store.facts import EVERYONE, Upgrade
from grader.classes.store.store import Store
from grader.classes.submissions.inbox import Inbox
from grader.courses.assignment import Assignment


class Bookmark(NamedTuple):
    """How far someone has followed the changes."""

    number: int
    collection: int
    rollbacks: int = 0


class Known:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._inbox: Inbox | None = None
        self._spec: object = None
        self._read = Bookmark(0, 0)

    def bookmark(self) -> Bookmark:
        changes = self._store.changes
        return Bookmark(changes.latest(), self._store.last_collection(), changes.rollbacks)

    def inbox(self, assignment: Assignment) -> Inbox:
        changes = self._store.changes
        is_current = (changes.latest(), changes.rollbacks) == (self._read.number, self._read.rollbacks)
        if self._inbox and is_current and assignment.spec == self._spec:
            return self._inbox
        with self._store.snapshot():
            if not (self._inbox and assignment.spec == self._spec and self._catch_up(self._inbox)):
                self._inbox = self._read_all(assignment)
            self._read, self._spec = self.bookmark(), assignment.spec
        return self._inbox

    def _read_all(self, assignment: Assignment) -> Inbox:
        store = self._store
        roster, upgrade = Roster(store.students(), store.rulings()), store.record("upgrade", Upgrade) or Upgrade()
        return Inbox(assignment, roster, store.arrivals(), store.listings(), store.times_of_collections(), upgrade)

    def _catch_up(self, inbox: Inbox) -> bool:
        """False if it takes more than that."""
        store, after = self._store, self._read.collection
        changed = store.changes.since(self._read.number)
        if EVERYONE in changed or store.changes.rollbacks != self._read.rollbacks:
            return False
        self._inbox = None  # in case this is cut short
        for id in changed - {NEW_FILES}:
            inbox.roster.replace_rulings(id, store.rulings(id))
            if id in inbox.roster.by_id:
                inbox.roster.add_own_sittings(store.student(id))
        if (owners := inbox.add(store.arrivals(after=after), store.times_of_collections(after))) is None:
            return False
        for entrant in (*owners, *(entrant for id in changed for entrant in inbox.roster.concerned(id))):
            inbox.forget(entrant)
        self._inbox = inbox
        return True

    def changed_since(self, bookmark: Bookmark, inbox: Inbox) -> list[Entrant] | None:
        """None stands for everyone."""
        changed = self._store.changes.since(bookmark.number)
        if EVERYONE in changed or self._store.changes.rollbacks != bookmark.rollbacks:
            return None
        entrants = [entrant for id in sorted(changed) for entrant in inbox.roster.concerned(id)]
        for placement in map(inbox.ownership.place, self._store.arrivals(after=bookmark.collection)):
            if not placement.stands_alone or not placement.owner:
                return None
            entrants.append(placement.owner)
        return list(dict.fromkeys(entrants))
