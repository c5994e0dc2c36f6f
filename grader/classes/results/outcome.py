"""A student's mark, from their entrants' standings and from what has been decided about them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from fractions import Fraction

from grader.classes.decisions.appeals import Appeal, appeals_of
from grader.classes.decisions.doubts import Cause, Doubt
from grader.classes.results.standing import Standing
from grader.classes.roster.entrant import Entrant, group_id
from grader.classes.roster.roster import Roster
from grader.classes.store.facts import Resit, Ruling, Student
from grader.marking.result import points, total


@dataclass(frozen=True, kw_only=True)
class Outcome(Standing):
    """The standing of the sitting that counts, made one student's."""

    student: Student
    awaits_resit: bool = False
    appeals: tuple[Appeal, ...] = ()  # on any of their sittings

    @property
    def addressee(self) -> str:
        return self.student.id


def for_student(standing: Standing, student: Student) -> Outcome:
    return Outcome(**{field.name: getattr(standing, field.name) for field in fields(Standing)}, student=student)


def outcome_of(student: Student, roster: Roster, standing_of: Callable[[Entrant], Standing]) -> Outcome:
    standing, awaits_resit = standing_of(roster.first(student)), False
    remarks = [f"This was group work, in {group_id(student.group)}."] if student.group else []
    if own := [standing_of(entrant) for entrant in roster.drawn(student) if entrant.is_own]:
        remarks.append(_sittings_in_words([standing, *own]))
        standing = _best_of([standing, *own])
    for entrant in (entrant for entrant in roster.drawn(student) if entrant.is_resit):
        later, ruling, terms = standing_of(entrant), roster.resit_ruling(entrant), roster.resit_terms(entrant)
        if ruling and terms:
            standing, compared = _with_resit(standing, later, terms)
            remarks.append(f"{_said(entrant.occasion.capitalize(), ruling)} {compared}")
            awaits_resit = not later.parts
        elif later.attempt:
            flag = f"{later.attempt.file} is for the {entrant.occasion} that was taken back, and does not count."
            standing = replace(standing, flags=(*standing.flags, flag))
    if days := standing.free_days_spent:
        remarks.append(f"Handing in late used {days} free late day{'' if days == 1 else 's'}.")
    if adjustments := roster.rulings(student.id, "adjustment"):
        remarks += [_said(adjustment_in_words(Fraction(ruling.value)), ruling) for ruling in adjustments]
        standing = replace(standing, adjustment=sum((Fraction(ruling.value) for ruling in adjustments), Fraction(0)))
    if standing.parts and (standing.adjustment or standing.cap is not None):
        remarks.append(_steps(standing))
    for ruling in roster.rulings(student.id, "withdrawn") or roster.rulings(student.id, "excused"):
        standing = replace(standing, state="excused" if ruling.kind == "excused" else "withdrawn", doubts=())
        remarks = [_said(f"{ruling.kind.capitalize()}, so this assignment does not count", ruling), *remarks]
    outcome = replace(for_student(standing, student), remarks=tuple(remarks), awaits_resit=awaits_resit)
    return replace(outcome, appeals=tuple(appeals_of(student, roster)))


def adjustment_in_words(amount: Fraction) -> str:
    return f"{'Bonus' if amount > 0 else 'Deduction'} of {points(abs(amount))} point{'' if abs(amount) == 1 else 's'}"


def _steps(standing: Standing) -> str:
    raw = total(standing.parts)
    steps = {"lateness": raw * (1 - standing.penalty)} if standing.penalty else {}
    if standing.cap is not None:
        steps["the cap"] = replace(standing, adjustment=Fraction(0)).earned
    if standing.adjustment:
        steps["bonuses and deductions"] = standing.earned
    after = "".join(f"; after {step}, {points(score)}" for step, score in steps.items())
    return f"The parts add up to {points(raw)}{after}."


def _said(what: str, ruling: Ruling) -> str:
    return f"{what}: {ruling.reason}" + ("" if ruling.reason.endswith((".", "!", "?")) else ".")


def _best_of(sittings: Sequence[Standing]) -> Standing:
    """An answer that waits for a person keeps the mark pending only if its sitting may yet be the best."""
    marked = [each for each in sittings if each.parts] or sittings[:1]
    best = max(marked, key=lambda each: (each.at_best, each.state == "final"))
    others = (doubt for each in sittings if each is not best for doubt in each.doubts)
    doubts = [doubt for doubt in others if doubt.cause not in (Cause.UNREADABLE, Cause.MOSTLY_UNREADABLE)]
    spent = max(each.free_days_spent for each in sittings)
    best = replace(best, attempts=sum(each.attempts for each in sittings), free_days_spent=spent)
    return replace(best, state="pending", doubts=(*best.doubts, *doubts)) if doubts else best


def _sittings_in_words(sittings: Sequence[Standing]) -> str:
    scores = (f"Sitting {each.entrant.sitting}: {_earned(each)}." for each in sittings)
    return " ".join(["The best sitting counts.", *scores])


def _with_resit(so_far: Standing, resit: Standing, terms: Resit) -> tuple[Standing, str]:
    """The one that counts, and how it was chosen."""
    cap = None if terms.cap is None else terms.cap * resit.max_score
    capped, is_replaced = replace(resit, cap=cap), terms.counts == "latest" and bool(resit.parts)
    is_better = resit.parts and (not so_far.parts or capped.at_best > so_far.at_best)
    standing = capped if is_replaced or is_better else so_far
    doubts = resit.doubts if is_replaced else (*resit.doubts, *so_far.doubts)
    if resit.state == "unreadable":
        doubts += (Doubt(Cause.RESIT_UNREADABLE, resit.entrant),)
    is_lost = so_far.state == "unreadable" and so_far.attempt and not so_far.attempt.arrival.is_blank
    if is_lost and resit.parts and not is_replaced:
        doubts += (Doubt(Cause.EARLIER_SITTING_UNREADABLE, so_far.entrant),)
    standing = replace(standing, doubts=doubts, flags=(*so_far.flags, *resit.flags))
    rule = (
        "The better sitting is kept" if terms.counts == "best" else f"The re-sit replaces the {so_far.entrant.occasion}"
    )
    words = [rule + ("." if cap is None else f", and the re-sit can earn {points(cap)} at most.")]
    words += [f"{each.entrant.occasion.capitalize()}: {_earned(each)}." for each in (so_far, resit)]
    if resit.parts:
        words.append(f"The {standing.entrant.occasion} is the one that counts.")
    return replace(standing, state="pending") if doubts else standing, " ".join(words)


def _earned(standing: Standing) -> str:
    if not standing.parts:
        return "nothing handed in" if standing.state == "missing" else "not marked"
    return points(standing.earned) + (" so far" if standing.state == "pending" else "")
