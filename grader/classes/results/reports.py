"""A student's standing as a report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from grader.answer_files.submission import Note
from grader.classes import digests
from grader.classes.classroom import Classroom
from grader.classes.issuing.texts import Texts
from grader.classes.results.standing import Standing
from grader.classes.results.standings import Standings
from grader.classes.store.facts import Student
from grader.courses.variant import Variant
from grader.errors import Failure
from grader.files import write
from grader.marking.result import Result, automatic_share
from grader.rendering.report import Report, report_of
from grader.rendering.report_formats import formatted, record
from grader.workers.loose import Graded
from grader.workers.pool import Workers
from grader.workers.tickets import Ticket, on_variants


def ticket_for(room: Classroom, entrant: Student, failure: Failure | None) -> Ticket:
    """A solver that hung or died in marking is not run again just to show the marks."""
    return replace(room.ticket(entrant), failure=failure)


def report_on(standing: Standing, variant: Variant, texts: Texts, feedback: str | None) -> Report:
    remarks = standing.remarks
    if standing.extension:
        until = variant.assignment.terms.local(standing.extension)
        remarks += (f"The due date was extended to {until:%d %B %Y, %H:%M %Z}.",)
    notes = (*map(Note, remarks), *standing.notes)
    result = Result(standing.student.id, variant, standing.parts, notes, standing.penalty)
    report = report_of(result, feedback, texts.view(variant))
    return replace(report, score=standing.earned, remarks=remarks, has_score=standing.score is not None)


def report_paths(room: Classroom, student: Student) -> tuple[Path, Path]:
    """Their report, and that on whichever of two sittings does not count."""
    path = room.report_path(student)
    return path, path.parent / "other-sittings" / path.name


def write_outcomes(room: Classroom, workers: Workers, students: Sequence[Student], look: str) -> None:
    """The reports of those whose mark takes more than one file's marks, where they are out of date."""
    standings, told, stamps = Standings(room), room.store.told(), {}
    wanted: dict[Path, Standing] = {}
    for student in students:
        standing, sittings = standings.standing(student), room.roster.sittings(student)
        others = (standings.sitting(entrant) for entrant in sittings if entrant != standing.entrant)
        remark = ("This sitting is not the one that counts.",)
        reported = [standing, *(replace(other, student=student, remarks=remark) for other in others if other.parts)]
        bases = [standings.bases.get((each.entrant.variant, each.attempt.digest)) for each in reported if each.attempt]
        shown = reported if standing.parts or standing.state == "excused" else []
        own = dict(zip(paths := report_paths(room, student), shown, strict=False))
        stamp = digests.digest(look, reported, bases)
        if stamp != told[student.id].report or not all(path.exists() for path in own):
            wanted |= own
            stamps[student.id] = stamp
            for path in set(paths) - set(own):
                path.unlink(missing_ok=True)
    for path, text in zip(wanted, in_formats(room, workers, [(each, "html") for each in wanted.values()]), strict=True):
        write(path, text)
    with room.store.transaction():
        for id, stamp in stamps.items():
            room.store.set_report(id, stamp)


def graded(room: Classroom, workers: Workers) -> Iterator[Graded]:
    """The JSON record of every student who has a score."""
    jobs = ((ticket_for(room, each.entrant, each.failure), each) for each in Standings(room) if each.score is not None)
    work = partial(_graded, Texts.of(room), room.feedback)
    return (item for _, item in on_variants(workers, "Results", work, jobs, len(room.inbox.owned)))


def _graded(texts: Texts, feedback: str | None, variant: Variant, standing: Standing) -> Graded:
    made = record(report_on(standing, variant, texts, feedback), standing.attempt.file if standing.attempt else "")
    return Graded([], made, automatic_share(standing.parts, variant.assignment))


def in_formats(room: Classroom, workers: Workers, wanted: Sequence[tuple[Standing, str]]) -> Iterator[str]:
    """Each of these students' reports, in the format beside them."""
    jobs = ((ticket_for(room, standing.entrant, standing.failure), (standing, format)) for standing, format in wanted)
    work = partial(_formatted, Texts.of(room), room.feedback)
    return (text for _, text in on_variants(workers, "Feedback files", work, jobs, len(wanted)))


def _formatted(texts: Texts, feedback: str | None, variant: Variant, job: tuple[Standing, str]) -> str:
    standing, format = job
    return formatted(report_on(standing, variant, texts, feedback), format)
