"""A student's mark, from their entrants' standings and from what has been decided about them."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from grader.classes.results.standing import Standing, at_best
from grader.classes.roster.roster import FIRST, RESIT, Roster, group_id
from grader.classes.store.facts import Resit, Ruling, Student
from grader.marking.result import points, total


def outcome(student: Student, roster: Roster, standing_of: Callable[[Student], Standing]) -> Standing:
    standing = standing_of(roster.first(student))
    if roster.is_plain(student):
        return standing
    remarks = [f"This was group work, in {group_id(student.group)}."] if student.group else []
    if (second := roster.second(student)) and (terms := roster.resit_terms(student)):
        standing, compared = _with_resit(standing, standing_of(second), terms)
        remarks += [f"{_said('Re-sit', ruling)} {compared}" for ruling in roster.rulings(student.id, "resit")]
    adjustments = roster.rulings(student.id, "adjustment")
    remarks += [_said(adjustment_in_words(Fraction(ruling.value)), ruling) for ruling in adjustments]
    standing = replace(standing, student=student, adjustment=sum((Fraction(r.value) for r in adjustments), Fraction(0)))
    if standing.parts and (standing.adjustment or standing.cap is not None):
        remarks.append(_steps(standing))
    for ruling in roster.rulings(student.id, "withdrawn") or roster.rulings(student.id, "excused"):
        standing = replace(standing, state="excused" if ruling.kind == "excused" else "withdrawn", doubts=())
        remarks = [_said(f"{ruling.kind.capitalize()}, so this assignment does not count", ruling), *remarks]
    return replace(standing, remarks=tuple(remarks))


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


def _with_resit(first: Standing, second: Standing, terms: Resit) -> tuple[Standing, str]:
    """The one that counts, and how it was chosen."""
    cap = None if terms.cap is None else terms.cap * second.max_score
    rule = "The better sitting is kept" if terms.counts == "best" else "The re-sit replaces the first sitting"
    rule += "." if cap is None else f", and the re-sit can earn {points(cap)} at most."
    capped = replace(second, cap=cap)
    if not second.parts:
        standing = replace(first, awaits_resit=True)
    elif terms.counts == "latest" or not first.parts or at_best(capped) > at_best(first):
        standing = capped
    else:
        standing = first
    doubts = (*second.doubts, *(first.doubts if terms.counts == "best" or not second.parts else ()))
    if second.state == "unreadable":
        doubts += (f"The re-sit cannot be graded. Retype it, and grade that with --student {second.entrant.id}",)
    is_lost = first.state == "unreadable" and first.attempt and not first.attempt.arrival.is_blank
    if is_lost and second.parts and terms.counts == "best":
        remedy = f"Retype it and grade that with --student {second.entrant.id.removesuffix(RESIT)}{FIRST}"
        doubts += (f"The first sitting cannot be graded, and may be the better. {remedy}, or use --counts latest.",)
    standing = replace(standing, doubts=doubts, flags=(*first.flags, *second.flags))
    earned = f"First sitting: {_earned(first)}. Re-sit: {_earned(second)}."
    if second.parts:
        earned += f" The {'re-sit' if standing.entrant == second.entrant else 'first sitting'} is the one that counts."
    return replace(standing, state="pending") if doubts else standing, f"{rule} {earned}"


def _earned(standing: Standing) -> str:
    if not standing.parts:
        return "nothing handed in" if standing.state == "missing" else "not marked"
    return points(standing.earned) + (" so far" if standing.state == "pending" else "")
