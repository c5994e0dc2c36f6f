"""Final grades and feedback files, as Canvas imports them."""

import re
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path, PurePosixPath

from grader.classes.classroom import Classroom
from grader.classes.store.facts import Student
from grader.classes.submissions.downloads import Origin
from grader.classes.tables import heading, to_csv
from grader.errors import GraderError, quote, some_of
from grader.integrations.base import Export, Options, zipped
from grader.integrations.finals import Finals
from grader.marking.result import points

EXCUSED = "EX"
_WITH_ID = re.compile(r"(.*?)\s*\((\d+)\)")
_A_TOTAL = re.compile(r"(?i)(current|final) (score|points|grade)|override (score|grade)")
# Canvas shows a feedback file under the name of the student's own, so it must be of that type.
_FORMATS = {
    **dict.fromkeys([".txt", ".text", ".yaml", ".yml", ""], "text"),
    **{".md": "markdown", ".json": "json", ".html": "html", ".zip": "html"},
}


def export(folder: str, options: Options) -> Export:
    with Classroom(Path(folder), options.course, options.workers) as room:
        finals = Finals(room, options)
        maxima, title = maxima_of(room), room.assignment.title
        column, maximum, steps = column_for(title, room.assignment.max_score, maxima, options)
        grades = [(f.student, f.downloaded_as("canvas"), finals.scaled(f, maximum)) for f in finals.students]
        grades += [(student, "", EXCUSED) for student in finals.excused]
        if options.graded_individually is not None:
            room.store.set("graded_individually", "yes" if options.graded_individually else "")
        if not room.store.setting("graded_individually"):
            _require_equal_members(room, {student.id: grade for student, _, grade in grades})
        finals.warnings += finals.about_scale(maximum)
        _warn_of_a_second_penalty(finals)
        return finals.export("canvas", gradebook(column, maximum, grades), _feedback(finals), steps)


def _require_equal_members(room: Classroom, grades: dict[str, str]) -> None:
    """Canvas gives each row to the whole group, also to a member who has no row."""
    roster = room.roster
    unequal = [
        group.id
        for group in roster.groups.values()
        if len({grades.get(member.id) for member in roster.members(group)}) > 1
    ]
    if unequal:
        raise GraderError(
            f"The members of {some_of(unequal)} do not all get the same grade, and Canvas would give one member's to "
            "the whole group. In the assignment's settings in Canvas, tick “Assign grades to each student "
            "individually”. Then, or if it is no group assignment there, export again with --graded-individually."
        )


def _warn_of_a_second_penalty(finals: Finals) -> None:
    late = [final.student.id for final in finals.students if finals.standings.outcome(final.student).penalty]
    finals.warn(
        late,
        "The late penalty is already taken off for {}. If the course has a late policy, Canvas will deduct its own on "
        "top. Before you import, turn that off under Late Policies in the gradebook's settings, or change the status "
        "of these submissions from Late to None.",
    )


def maxima_of(room: Classroom) -> dict[str, str]:
    """Of the gradebook's columns, if one has been the class's roster."""
    return room.store.record("canvas_maxima", dict[str, str]) or {}


def gradebook(column: str, maximum: Fraction, grades: Iterable[tuple[Student, str, str]]) -> str:
    """Each grade comes with the Canvas id of the student's download, if that is known.

    A blank cell would erase a grade, so students without a final one must get no row.
    """
    rows = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column]]
    rows.append(["    Points Possible", "", "", "", "", points(maximum)])
    for student, downloaded, grade in grades:
        sis = student.aliases.get("sis", "" if student.aliases.get("canvas") == student.id else student.id)
        login, id = student.aliases.get("login", student.email), student.aliases.get("canvas") or downloaded
        rows.append([student.name or student.id, id, sis, login, "", grade])
    return to_csv(rows)


def column_for(title: str, own: Fraction, maxima: dict[str, str], options: Options) -> tuple[str, Fraction, list[str]]:
    """Its heading and its maximum. An import never changes the maximum of an assignment that Canvas has already."""
    wanted = options.column or title
    known = {column: match for column in maxima if (match := _WITH_ID.fullmatch(column))}
    if named := _WITH_ID.fullmatch(wanted):
        found = [column for column, match in known.items() if match[2] == named[2]]
    else:
        found = [column for column, match in known.items() if heading(match[1]) == heading(wanted)]
    if len(found) > 1:
        raise GraderError(f"The gradebook has several such columns. Name one with --column: {', '.join(found)}")
    column = found[0] if found else wanted
    if total := _A_TOTAL.search(column):
        remedy = "Rename it in Canvas, or give another title with --column."
        raise GraderError(
            f"Canvas drops a column whose title holds {quote(total[0])}, as {quote(column)} does. {remedy}"
        )
    if maximum := options.out_of or (Fraction(maxima[column]) if found else None):
        return column, maximum, []
    if named and options.column:
        raise GraderError(
            f"The class does not know the maximum of {quote(column)}, and an import does not change it. "
            "Give it with --out-of, or issue again with a fresh gradebook export as the roster."
        )
    steps = [
        f"This makes a new assignment, {quote(column, 80)}, out of {points(own)}. To fill one that Canvas has already, "
        "which keeps its own maximum, export again with --column and --out-of."
    ]
    return column, own, [*steps, f"The roster's columns are: {', '.join(known)}"] if known else steps


def _feedback_name(source: Origin) -> str:
    """The upload's name, changed where Canvas would not find the ids in it.

    Canvas splits a name at each _ and takes the first two bare numbers for the user and the attachment, so
    `team_3_4071_880125_a.txt` becomes `for-team-3_4071_880125_a.txt`. It passes over a last piece like `links.txt`.
    """
    name, rest = source.name, source.upload.removeprefix(source.name)
    if any(piece.isdigit() or piece == "anon" for piece in name.split("_")):
        name = f"for-{name.replace('_', '-')}"
    return name + re.sub(r"_(?=link[^_]*$)", "_on-", rest)


def _feedback(finals: Finals) -> dict[str, bytes]:
    """A comment on a group's upload may go to all its members, so no member's own report is among these."""
    wanted, elsewhere, unfit, private = {}, [], [], []
    for student, _, _, entrant in finals.students:
        standing = finals.shared_standing(student) if student.group else finals.standings.outcome(student)
        source = standing.attempt.source if standing and standing.attempt else None
        if student.group and entrant.is_resit:
            private.append(student.id)
        if not (standing and source and source.attachment):
            elsewhere.append(student.id)
        elif format := _FORMATS.get(PurePosixPath(source.upload).suffix.lower()):
            wanted[_feedback_name(source)] = standing, format
        else:
            unfit.append(student.id)
    finals.warn(elsewhere, "No feedback file for {}: their work did not come as a file from Canvas.")
    finals.warn(unfit, "No feedback file for {}: it would not open under the name of their upload. Send their reports.")
    finals.warn(private, "No feedback file on the re-sit of {}: their group would see it. Send their reports.")
    reports = finals.reports(wanted).items()
    return {name: zipped({"feedback.html": text}) if name.lower().endswith(".zip") else text for name, text in reports}
