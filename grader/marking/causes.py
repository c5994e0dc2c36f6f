"""Putting a slip into words. A cause is stated only on evidence; on less, the student is asked."""

from fractions import Fraction
from typing import NamedTuple

from grader.kinds.diagnosis import Evidence
from grader.marking.slips import Suspect
from grader.marking.trail import Case
from grader.maths import printing

SLIP = "slip:"  # starts the name of every cause that no author wrote down
_UNMISTAKABLE = 10  # a smaller count equals some other quantity by chance too often


class Cause(NamedTuple):
    name: str
    message: str  # which gives no number away
    full: str  # for where the solutions are shown


def is_evident(case: Case, suspect: Suspect) -> bool:
    """Whether the working shows it, or its digits make chance unlikely, or a second answer bears it out."""
    if not suspect.evidence:
        return False
    if suspect.support:
        return True
    if suspect.evidence < Evidence.STRONG:
        # Where the part asks for a count itself, one more or less is a miscount.
        true, size = case.question.single_quantities[suspect.slip.quantity], case.diagnosis.size(case.answer)
        return case.diagnosis.size(case.key.value) == true and size == suspect.slip.value and abs(size - true) == 1
    return suspect.is_shown or suspect.is_usual


def cause_of(case: Case, suspect: Suspect) -> Cause:
    question, (name, value) = case.question, suspect.slip
    known, what = question.single_quantities, question.quantity_text(name)
    used, true = _spelt(value), _spelt(known[name])
    others = [other for other, number in known.items() if number == value]
    is_miscount = known[name].denominator == 1 and abs(value - known[name]) <= 2
    if value in (0, 1) and not is_miscount and not suspect.is_shown:
        return Cause(f"{SLIP}{name}_left_out", f"This leaves out {what}.", f"This leaves out {what}, which is {true}.")
    other = question.quantity_text(others[0]) if len(others) == 1 and value > 1 and not is_miscount else ""
    if other and value >= _UNMISTAKABLE:
        return Cause(
            f"{SLIP}{others[0]}_for_{name}",
            f"This uses {other} in place of {what}.",
            f"You used {used}, {other}, in place of {what}, which is {true}.",
        )
    has, asked = (
        "Your working has" if suspect.is_shown else "This comes from using",
        other and f" Did you take {other}?",
    )
    return Cause(f"{SLIP}{name}", f"Check {what}.", f"{has} {used} for {what}, which is {true}.{asked}")


def question_on(case: Case, suspects: list[Suspect]) -> str:
    """What to ask, where causes tie or the evidence is thin."""
    quantities = dict.fromkeys(suspect.slip.quantity for suspect in suspects[:2])
    return " ".join(f"Did you check {case.question.quantity_text(quantity)}?" for quantity in quantities)


def another_quantity(case: Case) -> Cause | None:
    """The answer is a number from along the way, or a count where a share is asked for."""
    known = list(case.question.single_quantities.items())[: case.key.entry.quantities_before]
    for name, value in reversed(known):
        is_telling = value.denominator > 1 or (value >= _UNMISTAKABLE and case.form.tolerance.mode != "exact")
        if is_telling and case.diagnosis.evidence_for(case.answer, value) >= Evidence.EXACT:
            text = f"This is {case.question.quantity_text(name)}, which is not what the part asks for."
            return Cause(f"{SLIP}{name}_as_answer", text, text)
    if (key := case.diagnosis.size(case.key.value)) and not case.carrying.can_carry(case.answer, case.key.value):
        for name, value in reversed(known):
            if value > 1 and case.diagnosis.evidence_for(case.answer, key * value) >= Evidence.EXACT:
                text = f"This has not been divided by {case.question.quantity_text(name)}."
                return Cause(f"{SLIP}{name}_left_out", text, text)
    return None


def _spelt(value: Fraction) -> str:
    exact = printing.exact_decimal(value) or printing.number(value)
    return exact if len(exact) < 8 else printing.rounded(value)
