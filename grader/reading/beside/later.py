"""The clauses after the final value must not go on with the working, or take it back."""

import re
from collections.abc import Sequence

from grader.errors import Unreadable, quote
from grader.reading.beside.vocabulary import is_listed, looks_like_a_function
from grader.reading.clauses import Clause, Role
from grader.reading.english import found, pattern
from grader.reading.numerals import without_number_words
from grader.reading.rules import PERSON, rule
from grader.reading.statements import Statement


def check_later(final: Statement, clauses: Sequence[Clause]) -> None:
    is_marked = final.clause.role == Role.MARKED
    for at, clause in enumerate(clauses):
        # Prose after a marked answer explains it, unless it is in the same breath.
        is_apart = is_marked and (at > 0 or clause.line != final.clause.line or len(clause.text.split()) > 4)
        _working_goes_on(clause, is_apart=is_apart)
        if not is_apart or len(clause.text.split()) < 4:
            _something_else_is_offered(clause)
        _taken_back(clause)
        if not is_apart:
            _conclusion_in_words(clause, final)


@rule(
    takes={
        "132 (minus another 27)": PERSON,
        "0.5 (times 2)": PERSON,
        "4/11. Then halve it": PERSON,
        "0.5. Now cube it": PERSON,
        "1/2\nerf(0.5)": PERSON,
    },
    leaves={"4/11, since we divide by 11": "4/11"},
)
def _working_goes_on(clause: Clause, *, is_apart: bool) -> None:
    """An operation after the last value shows that it was not the end."""
    further = pattern(r"<<after|changers|signs>>$|<<operators>> (?:<<harmless>> )*\d").match(clause.text)
    word = further[0] if further else ""
    if not word and clause.role != Role.REMARK and not is_apart:
        word = found(clause.text, "changers", "operations")
        call = re.search(r"(\\?[^\W\d]\w*)[({][^()]*\d[^()]*[)}]$", clause.text)  # erf(0.5)
        if call and (not call.start() or looks_like_a_function(call[1].lstrip("\\"))):
            word = word or call[0]
        order = re.fullmatch(r"(?i)(?:now )?([a-z]+) (?:it|that|this)", clause.text)  # "now cube it"
        if order and not is_listed(order[1], "verbs", "copulas", "places", "notes", "filler"):
            word = word or order[1]
    if word:
        raise Unreadable(f"With {quote(word)} the working goes on after its last value. Give the result.")


@rule(takes={"0.5 or something else": PERSON}, leaves={"0.5 or 50%": "1/2"})
def _something_else_is_offered(clause: Clause) -> None:
    """An "or" after the value offers another answer."""
    if clause.role == Role.ALTERNATIVE and not re.search(r"\d|^so$", clause.text):
        raise Unreadable(f"{quote(clause.text)} is offered as another answer. Give exactly one.")


@rule(takes={"0.5. No": PERSON, "0.5 (not)": PERSON}, leaves={"0.5, not 0.4": "1/2"})
def _taken_back(clause: Clause) -> None:
    """A "no" after the value takes it back."""
    lead = "" if clause.role == Role.REMARK else r"(?:\w+ )?"
    if pattern(f"{lead}<<negations|noes>>").fullmatch(clause.text):
        raise Unreadable(f"{quote(clause.text)} takes something back. Delete what does not count.")


@rule(
    takes={"150/2 = 75. All 75 are eaten, so none flower": PERSON, "3 + 4 = 7, so one is left": PERSON},
    leaves={"5 - 5 = 0, so none are left": "0", "3 + 4 = 7, so she has enough": "7"},
)
def _conclusion_in_words(clause: Clause, final: Statement) -> None:
    """A later conclusion with another number in it, even in words, may be the answer."""
    if clause.role != Role.CONCLUSION or not final.is_a_count or re.search(r"\d", clause.text):
        return
    spelt = pattern("<<nothing>>").sub("0", without_number_words(clause.text))
    numbers = re.findall(r"(?<!the )(?<![\d/])\d+(?![\d/])", spelt)
    if numbers and str(final.result.number) not in numbers:
        raise Unreadable(f"{quote(clause.text)} comes after the last value. End with the answer, in digits.")
