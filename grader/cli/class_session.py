"""Opening a class for one command, and telling what came of it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from grader.classes.classroom import Classroom
from grader.classes.results.following import Change, follow_up
from grader.classes.results.gate import is_outdated
from grader.classes.results.notes import with_its_command
from grader.classes.results.publish import CLASS_REPORT, Survey, publish, survey
from grader.classes.results.standings import Standings
from grader.classes.service import Actor, Done, grade, local_user
from grader.cli.app import count, progress, say, warn
from grader.errors import some_of
from grader.marking.result import points
from grader.rendering.environment import page
from grader.workers.loose import Graded
from grader.workers.pool import Workers
from grader.workers.walk import Problem

_SHOWN = 20  # students


@contextmanager
def opened(folder: Path, course: Path | None, *, scratch: bool = False) -> Iterator[tuple[Classroom, Actor]]:
    with progress() as show, Workers(show) as workers, Classroom(folder, course, workers, scratch=scratch) as room:
        yield room, local_user()


def tell(room: Classroom, done: Done) -> None:
    """Bring the reports and the gradebook up to date, and say where the students stand."""
    lines, changes = [done.message], follow_up(room).changes
    for student in done.students[:_SHOWN]:
        outcome = Standings(room).outcome(room.roster.by_id[student.id])
        score = "no score" if outcome.score is None else f"{points(outcome.score)} of {points(outcome.max_score)}"
        lines.append(f"{student.id} now has {score} ({outcome.state}).")
        lines += [with_its_command(doubt, room) for doubt in outcome.doubts]
    if changes and (not done.students or done.students[_SHOWN:]):
        lines.append(f"Marks changed for {count(len(changes), 'student')}.")
    say("\n".join(filter(None, lines)))
    if is_outdated(room):
        warn(f"The course or the assignment has changed. To take that up: grader grade --class {room.folder}")
    publish(room)


def tell_of_the_class(
    room: Classroom, remarks: Sequence[str], changes: Sequence[Change], new: int | None = None, *, err: bool = False
) -> None:
    """`new` is the number of files that were taken in."""
    found = survey(room)
    context = {"folder": room.folder, "class_report": CLASS_REPORT, "count": count, "dry_run": room.is_scratch}
    told = page(
        room.setup.course,
        "graded.txt",
        new=new,
        changes=changes,
        tally=found.tally,
        doubts=_doubts(room, found),
        **context,
    )
    say("\n".join([*remarks, told]), err=err)
    if not room.is_scratch:
        publish(room, found)


def _doubts(room: Classroom, found: Survey) -> list[str]:
    """The first few of each cause. The gradebook has them all."""
    lines = []
    for cause in dict.fromkeys(doubt.cause for doubt in found.tally.doubts):
        alike = [doubt for doubt in found.tally.doubts if doubt.cause is cause]
        lines += [f"{doubt.entrant.owner}: {with_its_command(doubt, room)}" for doubt in alike[:_SHOWN]]
        if alike[_SHOWN:]:
            lines.append(f"The same goes for {len(alike) - _SHOWN:,} more, as their notes in grades.csv say.")
    return lines


def grade_class(room: Classroom, actor: Actor, paths: list[Path], student: str | None, *, quiet: bool) -> Graded:
    """With `quiet`, stdout is kept for JSON."""
    room.workers.warm_up()
    collected, changes, withheld, problems, remarks = grade(room, actor, paths, student)
    if collected.worksheets:
        remarks.append(f"Took in {count(collected.worksheets, 'Moodle worksheet')}.")
    if collected.own:
        remarks.append(f"Passed over {count(collected.own, 'file')} that the grader wrote itself.")
    tell_of_the_class(room, remarks, changes, collected.new if paths else None, err=quiet)
    if withheld:
        message = (
            "The course or the assignment has changed, and that would change the marks of "
            f"{some_of([change.student.id for change in withheld])}. So the files were kept, but nothing was marked. "
            f"To see what would change: grader grade --class {room.folder} --dry-run. "
            "Then run that without --dry-run, after undoing the edit if it was not meant."
        )
        problems.append(Problem(str(room.folder), message))
    return Graded(problems)
