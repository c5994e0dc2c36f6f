"""What runs on Gradescope: from a submission and its metadata to results.json."""

import json
import math
import sys
import time
import traceback
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from grader.answer_files.submission import Answer, Note, read_submission
from grader.classes.roster.lookup import Lookup, lookup_of
from grader.classes.store.facts import Student
from grader.courses.terms import daily_share
from grader.courses.variant import Variant
from grader.errors import BadFile, GraderError
from grader.files import write
from grader.integrations.gradescope import Bundle
from grader.marking.mark import answers_to, mark_answers
from grader.marking.result import points
from grader.rendering.report import report_of
from grader.rendering.report_formats import record
from grader.rendering.sheets import sheet_files
from grader.workers.pool import Workers
from grader.workers.tickets import Setup, Ticket, on_variant
from grader.workers.walk import walk

Json = dict[str, Any]


class _Job(NamedTuple):
    student: Student
    answers: dict[str, Answer]
    notes: list[Note]
    penalty: Fraction
    feedback: str


def main(root: Path) -> int:
    try:
        results, status = _results(root), 0
    except Exception as error:  # whatever it is, the student gets a message
        traceback.print_exc()
        cause = error if isinstance(error, GraderError) else "Staff can see the cause in the autograder's output."
        results, status = (
            _failure(root, f"The autograder failed. This is not your fault: tell your instructor. {cause}"),
            1,
        )
    formats = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
    write(root / "results" / "results.json", json.dumps(results | formats, indent=1))
    return status


def _failure(root: Path, message: str) -> Json:
    """Gradescope takes no result without a score, so the student's last one stands."""
    earlier: list[float] = []
    with suppress(Exception):  # the metadata may be what failed
        earlier = _earlier_scores(json.loads((root / "submission_metadata.json").read_bytes()))
    kept = "Your earlier score stands until then." if earlier else "The score is 0 only until then."
    test = {"name": "The autograder failed", "status": "failed", "output": message}
    return {"score": earlier[-1] if earlier else 0, "output": f"{message} {kept}", "tests": [test]}


def _results(root: Path) -> Json:
    try:
        bundle = msgspec.json.decode((root / "source" / "class.json").read_bytes(), type=Bundle)
    except (OSError, msgspec.DecodeError):
        raise GraderError("The class in this autograder is missing or damaged. Export and upload it again.") from None
    try:
        metadata = json.loads((root / "submission_metadata.json").read_bytes())
    except (OSError, ValueError):
        raise GraderError("The submission's metadata is missing or damaged.") from None
    course = root / "source" / "course"
    setup = Setup(course if course.exists() else None, bundle.assignment, bundle.spec, bundle.parts)
    earlier = _earlier_scores(metadata)
    is_best = setup.assignment.spec.attempts == "best"
    standing = (max(earlier) if is_best else earlier[-1]) if earlier else 0
    kept = (
        f" Your earlier score, {points(Fraction(standing))}, stands." if earlier else " The score is 0 only until then."
    )
    try:
        student = _student(metadata, lookup_of(each.student for each in bundle.students))
    except BadFile as error:
        return {"score": standing, "output": f"{error}{kept}"}
    enrolled = next(each for each in bundle.students if each.student == student)
    ticket = Ticket(setup, student.variant, enrolled.data)
    with Workers() as workers:
        try:
            answers, notes = _answers(root / "submission", setup, student)
        except BadFile as error:
            sheet = on_variant(workers, ticket, partial(_blank_file, student))
            invitation = "Your own sheet is below: save it as answers.txt, fill it in and submit it."
            return {"score": standing, "output": f"{error}\n{invitation}{kept}\n\n{sheet}"}
        job = _Job(student, answers, notes, _lateness(metadata, setup, enrolled.extension), _level(metadata, bundle))
        results = _from_record(on_variant(workers, ticket, partial(_mark, job)))
    if is_best and standing > results["score"]:
        results |= {"score": standing, "output": f"{results['output']}\nThe best attempt counts.{kept}"}
    return results


def _earlier_scores(metadata: Json) -> list[float]:
    attempts = [
        a
        for a in metadata.get("previous_submissions") or []
        if a.get("score") is not None and not a.get("autograder_error")
    ]
    return [float(a["score"]) for a in sorted(attempts, key=lambda a: datetime.fromisoformat(a["submission_time"]))]


def _student(metadata: Json, lookup: Lookup[Student]) -> Student:
    """By the account that submitted. The file's header is the student's own word, and counts for nothing here."""
    users = metadata.get("users") or []
    found = {
        student.id: student
        for user in users
        if (
            student := lookup.one(str(user.get("email") or ""), "email", "id", "login")
            or lookup.one(str(user.get("sid") or ""), "id", "sis")
        )
    }
    if len({student.variant for student in found.values()}) > 1:
        raise BadFile("These students have different variants, so a group cannot be marked. Submit on your own.")
    if not found:
        who = ", ".join(str(user.get("email")) for user in users) or "This account"
        raise BadFile(
            f"{who} is not on the roster of this autograder, so nothing was marked. Ask your instructor to add you."
        )
    return next(iter(found.values()))


def _answers(folder: Path, setup: Setup, student: Student) -> tuple[dict[str, Answer], list[Note]]:
    usable, faults = {}, []
    for found in walk([folder]) if folder.is_dir() and any(folder.iterdir()) else ():
        name = Path(found.name).relative_to(folder).as_posix()
        try:
            if found.fault:
                raise BadFile(found.fault)
            submission = read_submission(found.data, found.name)
            answers, notes = answers_to(setup.assignment.for_variant(student.variant), submission)
        except BadFile as error:
            faults.append(f"{name}: {error}")
            continue
        if submission.variant not in ("", student.variant):
            notes.append(Note("The file names another variant. It was marked against your own."))
        if any(answer.text for answer in answers.values()):
            usable[name] = answers, notes
    usable = {name: found for name, found in usable.items() if Path(name).stem.lower() == "answers"} or usable
    if len({tuple(sorted((part, a.text) for part, a in answers.items())) for answers, _ in usable.values()}) > 1:
        raise BadFile(f"These files have different answers: {', '.join(usable)}. Submit just one.")
    if not usable:
        raise BadFile("\n".join(["This submission has no answers to mark.", *faults[:5]]))
    return next(iter(usable.values()))


def _lateness(metadata: Json, setup: Setup, extension: str) -> Fraction:
    terms, general = setup.assignment.terms, (metadata.get("assignment") or {}).get("due_date")
    if share := setup.assignment.spec.gradescope_late_penalty:
        terms = replace(terms, penalty=daily_share(share, "gradescope_late_penalty"))
    if not terms.due and general:
        due = datetime.fromisoformat(general)
        terms = replace(terms, due=due, zone=terms.zone or due.tzinfo)
    # Each user comes with a due date, which differs from the assignment's if they have an extension on Gradescope.
    own = [(user.get("assignment") or {}).get("due_date") for user in metadata.get("users") or []]
    extensions = [extension, *(due for due in own if due and due != general)]
    return min(terms.lost(metadata.get("created_at") or "", until) for until in extensions)


def _level(metadata: Json, bundle: Bundle) -> str:
    if not bundle.hold_solutions:
        return bundle.feedback
    terms = [each.get("assignment") or {} for each in (metadata, *(metadata.get("users") or []))]
    dates = [bundle.last_due, *(each.get(name) for each in terms for name in ("due_date", "late_due_date"))]
    last = max((datetime.fromisoformat(date).timestamp() for date in dates if date), default=math.inf)
    return bundle.feedback if last < time.time() else "hints"


def _mark(job: _Job, variant: Variant) -> Json:
    result = mark_answers(variant, job.answers, job.student.id, job.notes)
    for note in result.notes:
        print(note.message, file=sys.stderr)  # only staff see this
    return record(report_of(replace(result, penalty=job.penalty), job.feedback))


def _blank_file(student: Student, variant: Variant) -> str:
    return sheet_files(variant, student.id, student.name)["answers.txt"]


def _from_record(marked: Json) -> Json:
    score, available, undecided, late = (
        Fraction(marked[key]) for key in ("score", "max_score", "undecided", "late_penalty")
    )
    lines = [f"{points(score)} of {points(available)} points."]
    if undecided:
        lines.append(f"{points(undecided)} of the points are still to be marked by a person.")
    if late:
        lines.append(f"This is after {points(late * 100)}% off for lateness.")
    lines += [note["message"] for note in marked["notes"]]
    return {"score": marked["score"], "output": "\n".join(lines), "tests": list(map(_test, marked["parts"]))}


def _test(part: Json) -> Json:
    is_right = part["status"] in ("correct", "carried", "pending")
    texts = {"": part["question"], "You wrote: ": part["answer"], "Read as: ": part["read_as"]}
    texts |= {f"{part['status'].capitalize()}. ": part["feedback"] or " ", "Hint: ": part["hint"]}
    texts |= {"Solution: ": part["solution"]}
    test = {"name": part["id"], "status": "passed" if is_right else "failed"}
    test["output"] = "\n\n".join(f"{label}{text}".rstrip() for label, text in texts.items() if text)
    if part["status"] in ("pending", "error"):
        return test | {"name": f"{part['id']} (still to be marked)"}
    return test | {"score": part["score"], "max_score": 0 if part["bonus"] else part["max_score"]}


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
