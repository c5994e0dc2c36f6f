"""A standing as a report. The class's own copies, mail, exports and pages all come from here."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from grader.answer_files.submission import Note
from grader.classes.classroom import Classroom
from grader.classes.issuing.texts import Texts
from grader.classes.results.gate import OWN_SOLUTIONS
from grader.classes.results.outcome import Outcome, for_student
from grader.classes.results.standing import Standing
from grader.classes.results.standings import Standings
from grader.courses.fixed_keys import parts_with_fixed_keys
from grader.courses.variant import Variant
from grader.files import write
from grader.marking.result import PartResult, Result, automatic_share
from grader.part_id import PartId
from grader.rendering.report import Report, report_of
from grader.rendering.report_formats import formatted, record
from grader.workers.loose import Graded
from grader.workers.tickets import on_variant, on_variants
from grader.workers.worker import renew_time_limit


class Wanted(NamedTuple):
    standing: Standing
    level: str  # of feedback
    format: str = "html"
    path: Path | None = None  # to write it to, in place of returning it


def reported(outcome: Outcome, standings: Standings) -> list[Outcome]:
    """What a student has a report on: the sitting that counts, and then each other one that has marks."""
    if not outcome.parts and outcome.state != "excused":
        return []
    sittings = standings.room.roster.sittings(outcome.student)
    others = (standings.of(entrant) for entrant in sittings if entrant != outcome.entrant)
    remark = ("This sitting is not the one that counts.",)
    return [outcome, *(on_its_own(other, outcome, remark) for other in others if other.parts)]


def on_its_own(sitting: Standing, outcome: Outcome, remarks: tuple[str, ...]) -> Outcome:
    """For a report on one of a student's sittings, with nothing of the others."""
    return replace(for_student(sitting, outcome.student), remarks=remarks, appeals=outcome.appeals)


def numbered(name: str, place: int) -> str:
    """For the report on a sitting that does not count, by its place among those."""
    return name if place == 1 else f"{name}-{place}"


def rendered(room: Classroom, wanted: Iterable[Wanted], total: int) -> Iterator[tuple[Wanted, str]]:
    jobs = ((room.ticket(each.standing.entrant, each.standing.failure), each) for each in wanted)
    return on_variants(room.workers, "Reports", partial(_render, Texts.of(room)), jobs, total)


def _render(texts: Texts, variant: Variant, wanted: Wanted) -> str:
    text = formatted(_report(wanted.standing, variant, texts, wanted.level), wanted.format)
    if wanted.path is None:
        return text
    write(wanted.path, text)
    return ""


def _report(standing: Standing, variant: Variant, texts: Texts, level: str) -> Report:
    remarks = (*standing.remarks, *map(str, standing.lapses))
    if standing.extension:
        until = variant.assignment.terms.local(standing.extension)
        remarks += (f"The due date was extended to {until:%d %B %Y, %H:%M %Z}.",)
    if standing.attempt and standing.attempt.arrival.on_site == "draft":
        saved = variant.assignment.terms.local(standing.attempt.handed_in)
        why = "Your time ran out" if variant.assignment.terms.time_limit else "Nothing was handed in"
        remarks += (f"{why}, so your draft counts, as it was saved on {saved:%d %B %Y, %H:%M %Z}.",)
    notes = (*map(Note, remarks), *standing.notes)
    if standing.state == "pending" and not standing.undecided:
        notes = (Note("This score is not final: your instructor still has something to settle."), *notes)
    held_back = _with_fixed_keys(variant) if level == OWN_SOLUTIONS else []
    if held_back:
        notes += (Note(f"These have the same answer for everyone, so their solutions wait: {', '.join(held_back)}."),)
    result = Result(standing.addressee, variant, _with_appeals(standing), notes, standing.penalty)
    report = report_of(result, "solutions" if level == OWN_SOLUTIONS else level, texts.view(variant), held_back)
    report = replace(report, score=standing.earned, undecided=standing.undecided)
    return replace(report, remarks=remarks, has_score=standing.score is not None)


def _with_fixed_keys(variant: Variant) -> list[PartId]:
    assignment = variant.assignment
    if variant.failure:  # no solver may run
        return list(assignment.points)
    fixed = {name: parts_with_fixed_keys(exercise, renew_time_limit) for name, exercise in assignment.exercises.items()}
    return [part for part in assignment.points if part.name in fixed[part.exercise]]


def _with_appeals(standing: Standing) -> tuple[PartResult, ...]:
    appeals = standing.appeals if isinstance(standing, Outcome) else ()
    said = {
        appeal.part: f"You asked: {appeal.message}\n{f'Reply: {appeal.reply}' if appeal.reply else 'No reply yet.'}"
        for appeal in appeals
        if appeal.entrant == standing.entrant
    }
    return tuple(
        structs.replace(part, comment=f"{part.comment}\n{said[part.id]}".strip()) if part.id in said else part
        for part in standing.parts
    )


def report_on(room: Classroom, standing: Standing, level: str) -> Report:
    """For a page that has more on it than the report."""
    ticket = room.ticket(standing.entrant, standing.failure)
    return on_variant(room.workers, ticket, partial(_report, standing, texts=Texts.of(room), level=level))


def graded(room: Classroom) -> Iterator[Graded]:
    """The JSON record of every student who has a score, for staff."""
    jobs = ((room.ticket(each.entrant, each.failure), each) for each in Standings(room) if each.score is not None)
    work = partial(_graded, Texts.of(room), room.feedback)
    return (item for _, item in on_variants(room.workers, "Results", work, jobs, len(room.inbox.owned)))


def _graded(texts: Texts, level: str, variant: Variant, standing: Standing) -> Graded:
    made = record(_report(standing, variant, texts, level), standing.attempt.file if standing.attempt else "")
    return Graded([], made, automatic_share(standing.parts, variant.assignment))
