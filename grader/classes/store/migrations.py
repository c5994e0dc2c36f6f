"""Creating a store, and bringing an older one up to the current format."""

from itertools import count

from grader.classes.store import format_1, format_2
from grader.classes.store.database import Database
from grader.classes.store.schema import FORMAT, STATEMENTS
from grader.errors import GraderError

_APPLICATION = 0x47524452  # "GRDR"
_UPGRADES = {1: format_1.upgrade, 2: format_2.upgrade}  # each from that format to the next


def create(db: Database) -> None:
    with db.transaction():
        if not db.value("SELECT count(*) FROM sqlite_master"):
            for statement in STATEMENTS:
                db.run(statement)
            db.run(f"PRAGMA user_version = {FORMAT}")
            db.run(f"PRAGMA application_id = {_APPLICATION}")


def bring_up_to_date(db: Database, *, keep_backup: bool) -> None:
    if _format(db) < FORMAT:
        with db.transaction():
            found = _format(db)  # another grader may have got there first
            if found < FORMAT and keep_backup:
                names = (f"class.format-{found}{f'-{n}' if n > 1 else ''}.sqlite" for n in count(1))
                db.back_up(next(path for path in map(db.path.with_name, names) if not path.exists()))
            for older in range(found, FORMAT):
                _UPGRADES[older](db)
            db.run(f"PRAGMA user_version = {FORMAT}")
    db.run("PRAGMA foreign_keys = ON")


def _format(db: Database) -> int:
    found: int = db.value("PRAGMA user_version")
    if found > FORMAT:
        raise GraderError(f"{db.path} has format {found}, which is newer than this grader's ({FORMAT}). Upgrade it.")
    if found < 1 or db.value("PRAGMA application_id") != _APPLICATION:
        raise db.damaged("it is empty, or is some other database")
    return found
