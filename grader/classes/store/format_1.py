"""From format 1, which kept conclusions, to format 2, which keeps facts."""

import re
from collections import defaultdict
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from grader.classes.store.database import Database
from grader.classes.store.facts import Arrival, Decision, Student, answer_key
from grader.classes.store.schema import STATEMENTS
from grader.errors import Failure
from grader.kinds.status import Status
from grader.marking.result import PartResult
from grader.records import encode

_RESHAPED = ("students", "variants", "submissions", "marks", "decisions", "rubric")
_READING = re.compile(r"A marker read this as “.*?”\. ")
_Answers = dict[tuple[str, str], dict[str, PartResult]]  # by part and key, the students who gave that answer


def upgrade(db: Database) -> None:
    for table in _RESHAPED:
        db.run(f"ALTER TABLE {table} RENAME TO old_{table}")
    for statement in STATEMENTS:
        db.run(statement)
    _students(db)
    _arrivals(db)
    _acts(db, _marks(db))
    _note_readings(db)
    for table in reversed(_RESHAPED):
        db.run(f"DROP TABLE old_{table}")


def _students(db: Database) -> None:
    columns = "id, name, email, aliases, folder, variant, extension, score, penalty"
    for id, name, email, aliases, folder, label, extension, score, penalty in db.run(
        f"SELECT {columns} FROM old_students ORDER BY rowid"
    ):
        student = Student(id, name, email, db.decode(aliases, dict[str, str]), (), folder, label)
        db.insert("students", id, encode(student), score, penalty, "")
        db.run("INSERT INTO variants SELECT ?, data, keys, '' FROM old_variants WHERE student = ?", label, id)
        if extension:
            db.insert("rulings", None, id, "extension", "", extension, "", "", "")


def _arrivals(db: Database) -> None:
    events = {(student, event) for student, event in db.run("SELECT student, event FROM history")}
    seen: set[tuple[Any, ...]] = set()
    collection, last_batch, last_table, last_row = 0, None, "", 0
    is_blank = """parts IS NOT NULL AND instr(parts, '"answer":') = 0"""
    columns = f"student, file, digest, batch, handed_in, late, fault, notice, {is_blank}"
    sql = f"SELECT {columns} FROM old_submissions LEFT JOIN old_marks ON submission = id ORDER BY id"
    for student, file, digest, batch, handed_in, late, fault, notice, blank in db.run(sql):
        table, row = (match[1], int(match[2])) if (match := re.fullmatch(r"(.*), row (\d+)", file)) else ("", 0)
        # Each row of a table had a batch of its own.
        if batch != last_batch and not (table and table == last_table and row > last_row):
            collection = db.insert("collections", None, "", "", table or file)
        last_batch, last_table, last_row = batch, table, row
        # Only --student stored the same file again.
        identity = student, digest, file.rpartition("/")[2], handed_in
        given_to = student if student and identity in seen else ""
        seen.add(identity)
        arrival = Arrival(file, digest, collection, fault, bool(blank), row=row, handed_in=handed_in, late=bool(late))
        arrival = replace(arrival, given_to=given_to, owner=student or "", notice=notice)
        db.insert("arrivals", None, collection, file, digest, encode(arrival))
        if (student, f"{file} was handed in at {handed_in}") in events:
            db.insert("rulings", None, student, "received", digest, handed_in, "", "", "")


def _marks(db: Database) -> _Answers:
    """Returns who gave each answer that a person has judged."""
    judged = {(part, key) for part, key in db.run("SELECT part, answer FROM old_decisions")}
    parts_judged, answers = {part for part, _ in judged}, defaultdict[tuple[str, str], dict[str, PartResult]](dict)
    joined = "old_marks JOIN old_submissions AS s ON submission = s.id JOIN old_students AS t ON student = t.id"
    for id, student, label, digest in db.run(f"SELECT s.id, student, variant, digest FROM {joined} ORDER BY s.id"):
        ((edition, notes, stored),) = db.run("SELECT edition, notes, parts FROM old_marks WHERE submission = ?", id)
        parts = db.decode(stored, list[PartResult])
        for part in parts:
            for owner in (student, "") if part.id in parts_judged else ():
                if (key := (part.id, answer_key(part.answer, owner))) in judged:
                    answers[key][student] = part
        own = [replace(p, feedback=_READING.sub("", p.feedback, count=1), marker="") if p.marker else p for p in parts]
        failure = Failure.HUNG.name if "(GRADER_TIMEOUT)" in notes else ""
        db.insert("marks", label, digest, edition, "", "", failure, notes, encode(own), on_conflict="REPLACE")
    return answers


def _acts(db: Database, answers: _Answers) -> None:
    """Format 1 had one place for each answer, its student's own or a shared one, and the last decision there held."""
    rows = db.run("SELECT id, part, answer, content, who, at, undoes FROM old_decisions ORDER BY id")
    in_force = {(part, key): content for _, part, key, content, *_ in rows}
    overrides = {
        (event.partition(":")[0], who, at[:16])
        for event, who, at in db.run("SELECT event, who, at FROM history WHERE event LIKE '%: override to %'")
    }
    layers = {}
    for _, part, key, content, who, at, _ in rows:
        if content != "null":
            is_points = db.decode(content, Decision).share is not None
            is_own = all(answer_key(p.answer, student) == key for student, p in answers[part, key].items())
            layers[part, key] = "override" if is_points and is_own and (part, who, at[:16]) in overrides else "mark"
    for id, part, key, content, who, at, undoes in rows:
        writers, layer = answers[part, key], layers.get((part, key), "mark")
        is_shared = any(answer_key(mark.answer) == key for mark in writers.values())
        db.insert("acts", id, layer, part, content, who, at, key if is_shared else "", undoes)
        if not writers:  # an override of a student with no file, or a mark on a part that has been left out
            db.insert("covers", id, "", key)
        for student, mark in writers.items():
            own = answer_key(mark.answer, student)
            has_own = in_force.get((part, own), "null") != "null" and layers[part, own] == "mark"
            waits = mark.status in (Status.PENDING, Status.UNREADABLE) or mark.marker
            if not is_shared or (waits and not has_own):
                db.insert("covers", id, student, own)
    for part, item, share in db.run("SELECT part, item, share FROM old_rubric"):
        id = db.insert("acts", None, "rubric", part, encode(Decision(share=Fraction(share))), "", "", "", None)
        db.insert("covers", id, "", item)


def _note_readings(db: Database) -> None:
    """The stored marks already follow the markers' readings, so they need not be made again."""
    readings = defaultdict[str, list[int]](list)
    latest = "SELECT student, max(id), decision FROM acts JOIN covers ON act = id WHERE layer = 'mark'"
    for student, id, decision in db.run(f"{latest} GROUP BY part, key"):
        if decision != "null" and db.decode(decision, Decision).meant:
            readings[student].append(id)
    for student, ids in readings.items():
        label = db.value("SELECT variant FROM old_students WHERE id = ?", student)
        db.run("UPDATE marks SET readings = ? WHERE variant = ?", " ".join(map(str, sorted(ids))), label)
