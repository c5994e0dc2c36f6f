"""What the commands on a class do, and what they say."""

from pathlib import Path
from typing import NamedTuple

from grader.classes.classroom import Classroom
from grader.classes.issuing import enrolling as issuing
from grader.classes.issuing.issued_sheets import outdated_sheets
from grader.classes.results import reports
from grader.classes.results.grading import Grading, Scope
from grader.classes.results.publish import CLASS_REPORT, Change, Survey, follow_up, is_outdated, publish, survey
from grader.classes.roster.roster import RESIT
from grader.classes.service import collections as collected
from grader.classes.store.facts import EVERYONE
from grader.classes.submissions.intake import collect
from grader.cli.app import count, progress, say
from grader.errors import GraderError
from grader.files import safe_name, write
from grader.marking.result import points
from grader.rendering.environment import page
from grader.workers.loose import Graded
from grader.workers.pool import Workers
from grader.workers.walk import Problem

_CHANGES_SHOWN = 10


def issue(assignment: str, roster: Path, out: Path, course: Path | None, choices: issuing.Choices) -> None:
    with progress() as show, Workers(show) as workers:
        issued = issuing.issue(assignment, roster, out, course, workers, choices)
    for remark in issued.remarks:
        say(remark)
    groups = f", with {count(issued.groups, 'group')}" if issued.groups else ""
    say(f"Issued to {count(issued.new, 'new student')}; the class has {issued.total}{groups}.")
    say(f"Give each student their own folder in {out / 'sheets'}. Keep the rest of {out} private.")
    say(f"To hand them out: grader send {out} sheets; or grader export {out} --to moodle-sheets, or --to print.")


class GradeChoices(NamedTuple):
    feedback: str | None
    student: str | None
    dry_run: bool
    records: bool  # each student's JSON record is wanted
    quiet: bool  # stdout is kept for that


def grade(folder: Path, paths: list[Path], course: Path | None, choices: GradeChoices) -> list[Graded]:
    if choices.student and len(paths) != 1:
        raise GraderError("--student goes with exactly one file.")
    with progress() as show, Workers(show) as workers:
        workers.warm_up()
        with Classroom(folder, course, scratch=choices.dry_run) as room:
            room.store.check_integrity()
            room.set_feedback(choices.feedback)
            student = room.find_entrant(choices.student) if choices.student else None
            is_edited = is_outdated(room)
            held = _changes_of_a_regrade(room, workers) if paths and is_edited else []
            was_out_of = room.assignment.max_score
            if not held:
                room.adopt_assignment()
            taken = collect(room, paths, student)
            scope: Scope = "nothing" if held else "outdated" if is_edited or not paths else "failed"
            (grading := Grading(room, workers)).run(scope)
            found = survey(grading)
            remarks = [*room.remarks, *outdated_sheets(room)]
            if (out_of := room.assignment.max_score) != was_out_of:
                remarks.append(f"Every score is out of {points(out_of)} now, and not {points(was_out_of)}.")
            if taken.worksheets:
                remarks.append(f"Took in {count(taken.worksheets, 'Moodle worksheet')}.")
            if taken.own:
                remarks.append(f"Passed over {count(taken.own, 'file')} that the grader wrote itself.")
            say("\n".join([*remarks, _told(room, found, taken.new if paths else None)]), err=choices.quiet)
            if not choices.dry_run:
                publish(room, workers, found)
            results = list(reports.graded(room, workers)) if choices.records else []
    problems = [*taken.problems, *grading.problems, *([_holding_back(folder, held)] if held else [])]
    return [Graded(problems), *results]


def _changes_of_a_regrade(room: Classroom, workers: Workers) -> list[Change]:
    with Classroom(room.folder, room.named_course, scratch=True) as trial:
        trial.adopt_assignment()
        (grading := Grading(trial, workers)).run("outdated")
        return survey(grading).changes


def _holding_back(folder: Path, changes: list[Change]) -> Problem:
    students = ", ".join(change.student.id for change in changes[:_CHANGES_SHOWN])
    more = f" and {len(changes) - _CHANGES_SHOWN} more" if changes[_CHANGES_SHOWN:] else ""
    return Problem(
        str(folder),
        f"The course or the assignment has changed, and that would change the marks of {students}{more}. "
        f"So the files were kept, but nothing was marked. To see what would change: grader grade --class {folder} "
        "--dry-run. Then run that without --dry-run, after undoing the edit if it was not meant.",
    )


def _told(room: Classroom, found: Survey, new: int | None) -> str:
    context = {"folder": room.folder, "class_report": CLASS_REPORT, "count": count, "dry_run": room.is_scratch}
    return page(room.setup.course, "graded.txt", new=new, changes=found.changes, tally=found.tally, **context)


def history(folder: Path, course: Path | None, name: str, out: Path | None) -> None:
    with Classroom(folder, course) as room:
        entrants = room.roster.entrants
        students = room.roster.members(entrants[name]) if name in entrants else room.find(name)
        ids = {id for s in students for id in (s.id, room.roster.first(s).id, *([s.id + RESIT] if s.resit else []))}
        for at, who, whose, event in room.store.history(EVERYONE, *ids):
            say(f"{at}  {who}  {f'{whose}: ' if whose and len(ids) > 1 else ''}{event}")
        if out:
            placements = map(room.inbox.ownership.place, room.store.arrivals(taken_back_too=True))
            theirs = (p.arrival for p in placements if ids.intersection(s.id for s in (p.owner, *p.claimants) if s))
            files = dict.fromkeys((Path(arrival.file).name, arrival.digest) for arrival in theirs)
            for number, (file, digest) in enumerate(files, 1):
                write(out / f"{number}-{safe_name(file[-60:], set())}", room.store.content(digest))


def collections(folder: Path, course: Path | None, number: int | None, take_back: bool, file: str | None) -> None:
    if (take_back and number is None) or (file and not take_back):
        raise GraderError(f"To take something back, name its collection: grader collections {folder} 2 --take-back")
    with Classroom(folder, course) as room:
        if number is None or not take_back:
            lines = collected.listed(room) if number is None else collected.contents(room, number)
            say("\n".join(lines) or "Nothing has been collected.")
            return
        remarks = collected.take_back(room, number, file)
        with Workers() as workers:
            found = follow_up(room, workers)
            say("\n".join([*remarks, _told(room, found, None)]))
            publish(room, workers, found)
