"""All the checks on what touches the final value, in order."""

import re
from collections.abc import Sequence

from grader.errors import Unreadable, quote
from grader.maths.units import unit_at
from grader.reading.beside.after import check_after, check_tail
from grader.reading.beside.before import changed_by, check_before, check_word_before
from grader.reading.beside.labels import check_labels
from grader.reading.beside.later import check_later
from grader.reading.beside.vocabulary import WORD, Vocabulary, looks_like_a_function
from grader.reading.clauses import Clause, Role, check_affirmed
from grader.reading.english import found, pattern
from grader.reading.numerals import is_a_number_word
from grader.reading.question_units import fits, is_named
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
    is_worked = final.is_calculated or len(everything) > 1
    answer = " ".join(dict.fromkeys(clause.text for clause in clauses if not clause.around))  # each thing once
    words = Vocabulary(notation.question, answer, notation.unit, is_worked=is_worked)
    check_before(final, words, is_borne_out=is_borne_out, is_a_formula=bool(notation.names))
    check_after(final, notation, words)
    check_later(final, clauses[at + 1 :])
    with_values = {statement.clause for statement in everything}
    heading = _heading(final, [clause for clause in clauses[at - 1 : at] if clause not in with_values])
    asides = [aside.text for aside in _asides(final, clauses[at + 1 :]) if aside not in with_values]
    trailing = re.split(r"\d", final.after)[0] if _is_short(final.after) else ""
    check_labels([final.before, trailing, heading, *asides], notation.question)
    if not final.result.measure and not notation.names:
        for text in (final.before, final.after):
            _unit_apart_from_the_value(text, notation, is_note=False, is_worked=is_worked)
        for text in (heading, *asides):
            _unit_apart_from_the_value(text, notation, is_note=True, is_worked=is_worked)
    if heading and final.clause.role == Role.PLAIN:
        _heading_that_changes_it(heading, words, is_alone=at == 1 and clauses[0].line != final.clause.line)
    for aside in _asides(final, clauses[at + 1 :]):
        _unit_goes_on_in_brackets(final, aside.text, notation)
        if WORD.fullmatch(aside.text) and not unit_at(aside.text) and _touches_the_value(aside, is_worked=is_worked):
            check_tail(aside.text, words)


def _touches_the_value(word: Clause, *, is_worked: bool) -> bool:
    """A word in brackets is a remark, unless it is mathematics. After a comma, with no working, it is beside it."""
    if found(word.text, "relative") or is_a_number_word(word.text) or looks_like_a_function(word.text):
        return True
    return word.opener == ", " and not is_worked


def _is_short(text: str) -> bool:
    return len(text.split()) <= _MAX_WORDS_IN_A_LABEL


def _heading(final: Statement, previous: Sequence[Clause]) -> str:
    """A few words in the clause before a value that has none of its own."""
    if final.before or not previous or previous[0].role == Role.REMARK:
        return ""
    return previous[0].text if _is_short(previous[0].text) else ""


def _asides(final: Statement, later: Sequence[Clause]) -> list[Clause]:
    """A few words in brackets, or after a comma, on the value's line."""
    on_its_line = (clause for clause in later if clause.line == final.clause.line)
    return [clause for clause in on_its_line if clause.opener in ("(", ", ") and _is_short(clause.text)]


@rule(takes={"5 J (per kg)": PERSON}, leaves={"5 J (per lift)": "5 J"}, part={"unit": "J"})
def _unit_goes_on_in_brackets(final: Statement, aside: str, notation: Notation) -> None:
    """With "(per kg)" after it, a unit may be another."""
    rate = unit_at(aside) if final.result.measure and aside.startswith(("per ", "/")) else None
    if rate and not is_named(rate, notation.unit.replace("/", " (")):
        raise Unreadable(f"{quote(aside)} stands apart from the unit. Write the whole unit just after the number.")


@rule(takes={"I doubt that 2/4 = 0.5": PERSON, "Subtract to get 5": PERSON}, leaves={"Subtract to get 7 - 2 = 5": "5"})
def check_its_clause(statement: Statement) -> None:
    """The value must be readable, and its clause must not deny it or work on it in words."""
    if statement.result.fault:
        raise Unreadable(statement.result.fault)
    check_affirmed(found(statement.clause.text, "denials"))
    is_in_prose = not statement.is_calculated and not statement.is_boxed and "=" not in statement.before
    unit = unit_at(statement.after)  # "per second squared" changes nothing
    beside = f"{statement.before} {statement.after.removeprefix(unit.text if unit else '')}"
    if is_in_prose and (changer := found(beside, "changers")):
        raise changed_by(changer)


@rule(takes={"not\n0.5": PERSON, "at least\n0.5": PERSON, "cos\n0.5": PERSON}, leaves={"Not found:\n6": "6"})
def _heading_that_changes_it(heading: str, words: Vocabulary, *, is_alone: bool) -> None:
    """A word on the line above is before the value too."""
    if changer := pattern("<<negations|bounds|before>>:?$").search(heading):
        raise changed_by(changer[0])
    if is_alone and WORD.fullmatch(heading) and heading.islower() and len(heading) > 1:
        check_word_before(heading, words.question)


@rule(
    takes={"2.5, km": PERSON, "Length in km: 2.5": PERSON, "2.5 in km": PERSON},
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
