"""A class as a Gradescope autograder. It holds the issued variants, but not the class's secret."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import Struct

from grader.classes.classroom import Classroom
from grader.classes.results.gate import Gate
from grader.classes.store.facts import Student
from grader.courses.course import bundled
from grader.courses.terms import SITE_ONLY, refuse_if_set
from grader.errors import GraderError
from grader.integrations.base import Export, Options, zipped
from grader.integrations.wheel import constraints, files_under, own_wheel
from grader.records import encode
from grader.rendering.sheets import key_file
from grader.workers.tickets import on_variant


class Enrolled(Struct):
    student: Student
    data: dict[str, Any]
    extension: str


class Bundle(Struct):
    """The contents of class.json."""

    assignment: str
    spec: str
    parts: tuple[str, ...]
    feedback: str
    students: list[Enrolled]
    hold_solutions: bool = False  # until Gradescope's dates have passed, and
    last_due: str = ""  # the class's own


def bundle(folder: str, options: Options) -> Export:
    with Classroom(Path(folder), options.course, options.workers) as room:
        room.store.check_integrity()
        setup, roster = room.edited_setup(), room.roster
        students, remedy = roster.staying, "Serve the class, or set dates on Gradescope and remove such keys."
        refuse_if_set(setup.assignment.spec, (*SITE_ONLY, "opens", "closes", "on_paper"), "An autograder", remedy)
        if any(roster.rulings(student.id, "late_days") for student in students):
            raise GraderError("An autograder cannot keep the term's `late_days`. Serve the class, or grade its files.")
        for student in students[:1]:
            # A broken course should fail here, not on Gradescope.
            on_variant(options.workers, replace(room.ticket(roster.first(student)), setup=setup), key_file)
        # Students there see the feedback and then submit again, so solutions are shown only if someone chose them.
        level = options.feedback or room.store.setting("feedback") or setup.assignment.spec.feedback or "hints"
        enrolled = [Enrolled(s, room.store.data(s.variant), room.inbox.of(roster.first(s)).extension) for s in students]
        contents = Bundle(setup.name, setup.spec, setup.parts, level, enrolled)
        if level == "solutions" and not options.feedback:
            working = Gate(room).still_working
            contents.hold_solutions, contents.last_due = True, working.until.isoformat() if working else ""
    scripts, (wheel_name, wheel) = bundled("templates") / "gradescope", own_wheel()
    files: dict[str, str | bytes] = {
        "setup.sh": (scripts / "setup.sh").read_text("utf-8"),
        "run_autograder": (scripts / "run_autograder.sh").read_text("utf-8"),
        "constraints.txt": constraints(),
        "class.json": encode(contents),
        wheel_name: wheel,
    }
    if course := setup.course:
        for part in ("exercises", "solutions", "templates"):
            files |= files_under(course / part, f"course/{part}")
        if (course / "requirements.txt").is_file():
            files["course/requirements.txt"] = (course / "requirements.txt").read_bytes()
    warnings = []
    if roster.credits or any(roster.later_sittings(s) or roster.rulings(s.id, "adjustment") for s in students):
        warnings.append("The autograder knows nothing of this class's credits, re-sits, bonuses and deductions.")
    if contents.hold_solutions:
        warnings.append("Students will see hints. After the last due date, “Regrade All” adds the solutions.")
    elif level == "solutions":
        warnings.append("Students will see the solutions, and can then submit again. Consider --feedback hints.")
    if unreachable := [student.id for student in students if not student.email]:
        warnings.append(
            f"Gradescope names students by email, and the roster has none for {', '.join(unreachable[:20])}."
        )
    note = f"Upload it under Configure Autograder. It knows {len(students)} students, and shows them {level}."
    return Export({"autograder.zip": zipped(files, executable=["setup.sh", "run_autograder"])}, [note], warnings)
