"""Checking one answer before handing in."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from grader.answer_files.submission import Answer
from grader.classes.classroom import Classroom
from grader.classes.decisions.checks import numbered_checks
from grader.classes.issuing.texts import Texts
from grader.classes.results.gate import Gate
from grader.classes.roster.entrant import Entrant
from grader.classes.service.acting import Actor, Role, needs, rule
from grader.classes.service.answering import own_sitting, require_open
from grader.classes.store.database import exactly_now
from grader.classes.store.facts import Check, Ruling, Student
from grader.courses.assignment import Assignment
from grader.courses.variant import Variant
from grader.errors import Conflict, Forbidden, GraderError
from grader.kinds.status import Status
from grader.marking.mark import mark_answers
from grader.marking.previews import preview
from grader.part_id import PartId
from grader.records import encode
from grader.rendering.report import report_of
from grader.workers.tickets import Ticket, on_variants

InAWorker = Callable[[Ticket, Callable[[Variant], Check | str]], Check | str]


@needs(Role.STUDENT)
def check_answer(room: Classroom, actor: Actor, variant: str, part: str, text: str, run: InAWorker) -> None:
    """Marks that part of their draft, whose `text` their page shows, and records what they are to be told.

    Raises GraderError, and uses no check, if there is nothing to tell them.
    """
    student, entrant = own_sitting(room, actor, variant)
    assignment, draft, now = room.assignment_of(entrant), room.drafts.of(variant), exactly_now()
    answers = {name: Answer(saved.text.strip()) for name, saved in draft.items()}
    require_open(room, entrant, now)
    if part not in assignment.points or part in assignment.by_person:
        raise GraderError("This part cannot be checked.")
    if not text.strip():
        raise GraderError("There is no answer to check.")
    if answers.get(part) != Answer(text.strip()):
        raise Conflict("This answer is not saved yet, or was changed on another page. Try again.")
    checked = _bearing_on(PartId(part), answers, assignment)
    if not _is_a_new_check(room, student, entrant, part, checked):
        return
    level = "marks" if room.feedback == "marks" else "hints"
    found = run(room.ticket(entrant), partial(_checked, Texts.of(room), answers, PartId(part), level))
    if isinstance(found, str):
        raise GraderError(f"{found} No check was used.")
    with room.store.transaction():
        if _is_a_new_check(room, student, entrant, part, checked):  # another tab may have used the last one meanwhile
            number = max(numbered_checks(entrant, room.roster).get(part, ()), default=0) + 1
            ruling = Ruling(entrant.id, "check", f"{part} {number}", encode(found))
            rule(room, actor, ruling, f"{part}: check {number} found “{text.strip()[:200]}” {found.status}")


@needs(Role.INSTRUCTOR)
def give_back_false_checks(room: Classroom, actor: Actor) -> int:
    """At a regrade: those that would now say something else. Returns how many there were."""
    entrants = [handed.entrant for handed in room.inbox if handed.checks]
    jobs = [(room.ticket(entrant), (entrant, numbered_checks(entrant, room.roster))) for entrant in entrants]
    count = 0
    for (entrant, _), false in on_variants(room.workers, "Checking checks", _false_checks, jobs, len(jobs)):
        for part, number in false:
            event = f"{part}: check {number} was given back, since the key has changed"
            rule(room, actor, Ruling(entrant.id, "check", f"{part} {number}", ""), event)
        count += len(false)
    return count


def _false_checks(variant: Variant, job: tuple[Entrant, Mapping[str, Mapping[int, Check]]]) -> list[tuple[str, int]]:
    """The part and the number of each."""
    false = []
    for part, checks in job[1].items():
        for number, check in checks.items():
            answers = {name: Answer(text) for name, text in check.answers.items() if name in variant.assignment.points}
            now = next((mark for mark in mark_answers(variant, answers).parts if mark.id == part), None)
            if now is None or now.status is Status.ERROR:
                continue
            if now.status is not check.status or (now.status is Status.PARTIAL and now.score != check.score):
                false.append((part, number))
    return false


def are_marks_out(room: Classroom, student: Student, entrant: Entrant) -> bool:
    """Then a check could only lower a mark that has been given."""
    return bool(room.inbox.disclosure(entrant)) or Gate(room).is_too_late_to_start(student, entrant)


def _bearing_on(part: PartId, answers: Mapping[str, Answer], assignment: Assignment) -> dict[str, str]:
    parts = [each for each in assignment.points if each.exercise == part.exercise]
    return {str(each): answers[each].text if each in answers else "" for each in parts[: parts.index(part) + 1]}


def _is_a_new_check(room: Classroom, student: Student, entrant: Entrant, part: str, checked: dict[str, str]) -> bool:
    """Raises Forbidden if it would be one, and they can have none."""
    handed = room.inbox.of(entrant)
    made = handed.checks.get(part, [])
    if made and made[-1].answers == checked:
        return False
    if len(made) >= handed.terms.checks:
        raise Forbidden("You have no checks left for this part.")
    if are_marks_out(room, student, entrant):
        raise Forbidden("The marks are out, so there are no more checks.")
    return True


def _checked(texts: Texts, answers: Mapping[str, Answer], part: PartId, level: str, variant: Variant) -> Check | str:
    """Or why it cannot be checked.

    Only what the preview shows too is free. A doubt that the key raises would tell a student about the key.
    """
    failed = "The grader cannot mark this answer by itself, so a person will."
    if variant.failure:
        return failed
    if not (read := preview(part, answers[part], variant)).html:
        return f"This cannot be read. {read.fault}" if read.fault else failed
    result = mark_answers(variant, answers)
    mark = next(mark for mark in result.parts if mark.id == part)
    if mark.status is Status.ERROR:
        return failed
    report = report_of(replace(result, parts=(mark,)), level, texts.view(variant))
    shown, hint = report.parts[0], report.questions[0].parts[0].hint
    marked = shown.typeset if shown.typeset == mark.marked else ""
    return Check(
        _bearing_on(part, answers, variant.assignment), shown.status, shown.score, marked, shown.feedback, hint
    )
