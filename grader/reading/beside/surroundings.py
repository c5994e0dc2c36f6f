"""All the checks on what touches the final value, in order."""

import re
from collections.abc import Sequence

from grader.errors import Unreadable, quote
from grader.maths.units import unit_at
from grader.reading.beside.after import check_after
from grader.reading.beside.before import changed_by, check_before
from grader.reading.beside.labels import check_labels
from grader.reading.beside.later import check_later
from grader.reading.beside.vocabulary import WORD, Vocabulary
from grader.reading.clauses import Clause, Role, check_affirmed
from grader.reading.english import found, pattern
from grader.reading.question_units import fits
from grader.reading.rules import PERSON, rule
from grader.reading.statements import Statement
from grader.reading.values import Notation

_MAX_WORDS_IN_A_LABEL = 4


def check_surroundings(
    final: Statement,
    clauses: Sequence[Clause],
    everything: Sequence[Statement],
    notation: Notation,
    *,
    is_borne_out: bool,
) -> None:
    """`everything` is what all the `clauses` state. Raises Unreadable."""
    check_its_clause(final)
    at = clauses.index(final.clause)
    words = Vocabulary(notation.question, " ".join(clause.text for clause in clauses), notation.unit)
    is_worked = final.is_calculated or len(everything) > 1
    check_before(final, words, is_borne_out=is_borne_out)
    check_after(final, notation, words, is_worked=is_worked)
    check_later(final, clauses[at + 1 :])
    with_values = {statement.clause for statement in everything}
    heading = [clause for clause in clauses[at - 1 : at] if not final.before and clause.role != Role.REMARK]
    asides = [
        clause for clause in clauses[at + 1 :] if clause.line == final.clause.line and clause.opener in ("(", ", ")
    ]
    notes = [
        clause.text
        for clause in (*heading, *asides)
        if clause not in with_values and len(clause.text.split()) <= _MAX_WORDS_IN_A_LABEL
    ]
    if heading and heading[0].text in notes and final.clause.role == Role.PLAIN:
        _heading_that_changes_it(heading[0].text)
    trailing = re.split(r"\d", final.after)[0] if len(final.after.split()) <= _MAX_WORDS_IN_A_LABEL else ""
    check_labels([final.before, trailing, *notes], notation.question)
    if not final.result.measure and not notation.names:
        for text in (final.before, final.after, *notes):
            _unit_apart_from_the_value(text, notation, is_note=text in notes, is_worked=is_worked)


@rule(takes={"I doubt that 2/4 = 0.5": PERSON, "Subtract to get 5": PERSON}, leaves={"Subtract to get 7 - 2 = 5": "5"})
def check_its_clause(statement: Statement) -> None:
    """The value must be readable, and its clause must not deny it or work on it in words."""
    if statement.result.fault:
        raise Unreadable(statement.result.fault)
    check_affirmed(found(statement.clause.text, "denials"))
    is_in_prose = not statement.is_calculated and not statement.is_boxed and "=" not in statement.before
    if is_in_prose and (changer := found(statement.clause.text, "changers")):
        raise changed_by(changer)


@rule(takes={"not\n0.5": PERSON, "at least\n0.5": PERSON}, leaves={"Not found:\n6": "6"})
def _heading_that_changes_it(heading: str) -> None:
    """A word on the line above is before the value too."""
    if changer := pattern("<<negations|bounds|before>>:?$").search(heading):
        raise changed_by(changer[0])


@rule(
    takes={"2.5 (km)": PERSON, "Length in km: 2.5": PERSON, "2.5 in km": PERSON},
    leaves={"Length (m): 2.5": "5/2"},
    part={"unit": "m"},
)
def _unit_apart_from_the_value(text: str, notation: Notation, *, is_note: bool, is_worked: bool) -> None:
    """A unit in the label, or in brackets, must be the part's own."""
    starts = [lead.end() for lead in re.finditer(r"\b[Ii]n |\[|/ ", text)] + ([0] if is_note else [])
    for start in starts:
        unit = unit_at(text, start)
        if not unit or not unit.numerator or WORD.match(text[start + len(unit.text) :].removeprefix(" is").lstrip()):
            continue
        if notation.target:
            is_own = unit.powers == notation.target.powers and not notation.needs_unit
        else:
            is_own = unit.is_letters or (fits(unit, notation.question, is_worked=is_worked) and not notation.needs_unit)
        if not is_own:
            raise Unreadable(f"{quote(unit.text)} stands apart from the value. Write the unit just after the number.")
