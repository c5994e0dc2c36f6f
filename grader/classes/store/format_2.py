"""From format 2 to format 3, which numbers a student's sittings and knows who has had the solutions."""

from collections.abc import Iterator
from typing import Any

from grader.classes.store.database import Database
from grader.classes.store.facts import Disclosure, Upgrade
from grader.classes.store.schema import STATEMENTS
from grader.records import encode


def upgrade(db: Database) -> None:
    for statement in STATEMENTS:
        db.run(statement)
    collection, act = (db.value(f"SELECT max(id) FROM {table}") or 0 for table in ("collections", "acts"))
    last = Upgrade(collection, act, frozenset(_unreadable(db)))
    db.insert("settings", "upgrade", encode(last))
    db.run("DELETE FROM settings WHERE name IN ('revision', 'course_nearby', 'assignment_file_nearby')")
    # The old default was written out, so it would pass for the instructor's choice.
    unset = '"unreadable":"zero"', '"unreadable":null'
    db.run("UPDATE settings SET value = replace(value, ?, ?) WHERE name = 'spec'", *unset)
    _sittings(db)
    _mailed_solutions(db, last.collection)


def _unreadable(db: Database) -> Iterator[tuple[str, str]]:
    for digest, parts in db.run("SELECT digest, parts FROM marks WHERE instr(parts, 'unreadable')"):
        marks = db.decode(parts, list[dict[str, Any]])
        yield from ((digest, mark["id"]) for mark in marks if mark["status"] == "unreadable")


def _sittings(db: Database) -> None:
    for id, text in db.run("SELECT id, record FROM students"):
        record = db.decode(text, dict[str, Any])
        variant, since = record.pop("resit", ""), record.pop("resit_since", 0)
        record["resits"] = [{"variant": variant, "since": since}] if variant else []
        db.run("UPDATE students SET record = ? WHERE id = ?", encode(record), id)
    db.run("UPDATE rulings SET subject = '2' WHERE kind = 'resit'")


def _mailed_solutions(db: Database, collection: int) -> None:
    settings = dict(db.run("SELECT name, value FROM settings"))
    level = settings.get("feedback") or db.decode(settings.get("spec", "{}"), dict[str, Any]).get("feedback")
    if level not in (None, "solutions"):
        return
    mailed = "deliveries JOIN students ON student = students.id WHERE what = 'reports'"
    for id, record, at in db.run(f"SELECT student, record, min(at) FROM {mailed} GROUP BY student"):
        variant = db.decode(record, dict[str, Any])["variant"]
        db.insert("rulings", None, id, "solutions", variant, encode(Disclosure(at, collection)), "", "", at)
