"""Words that keep a value from being an answer: they deny it, bound it, change it or take it back."""

import re
from collections.abc import Sequence

from grader.errors import Unreadable, quote
from grader.reading.claims import Claim
from grader.reading.clauses import Clause, Role, check_affirmed
from grader.reading.english import found, pattern
from grader.reading.numerals import without_number_words

_RANGE = "Give one value, not a range or an inequality."


def check_claim(claim: Claim) -> None:
    """By the words of its own clause. Raises Unreadable."""
    if claim.result.fault:
        raise Unreadable(claim.result.fault)
    if re.search(r"[=~]$", claim.after):
        raise Unreadable(f"{quote(claim.clause.text)} stops before the value. Write the value after the equals sign.")
    before = pattern(r"(?: ?<<roughly>>\.?)*$").sub("", re.sub(r"\{[^{}]*\}", "", claim.before), count=1)
    is_in_prose = not claim.is_calculated and "=" not in before
    is_compared = re.match(r"[<>≤≥≠]|!=", claim.after) and not claim.is_stated
    if is_compared or re.search(r"[<>≤≥≠]|!=", before[-2:] if claim.is_calculated else before):
        raise Unreadable(_RANGE)
    changer = pattern("<<bounds>>$" if claim.is_calculated else "<<bounds|before>>$").search(before)
    changer = changer or pattern(r"<<after>>|(?:\w+ )?<<remainders>>").match(claim.after)
    if is_in_prose:
        changer = changer or pattern("<<changers>>").search(claim.clause.text)
        changer = changer or re.match(r"(?:\w+ )?and \d\S*(?: \w+)?$", without_number_words(claim.after))
    if changer:
        raise Unreadable(f"{quote(changer[0])} changes the value beside it. Work that out, and give the result.")
    check_affirmed(found(claim.clause.text, "denials"))
    if negation := pattern(r"<<negations>>(?: be| equal(?: to)?)? ?[=~]?$").search(before):
        check_affirmed(negation[0])
    if is_in_prose:
        # "6 words were not found" denies nothing about the 6.
        is_about_it = pattern("<<copulas|modals|negations|hedges>>").match(claim.after)
        check_affirmed(f"{before} {claim.after if is_about_it else found(claim.after, 'hedges')}")


def check_later(clauses: Sequence[Clause]) -> None:
    """By the clauses that follow the answer. Raises Unreadable."""
    for clause in clauses:
        is_remark = clause.role == Role.REMARK
        further = pattern(r"<<after|changers|signs>>$|<<operators>> \d").match(clause.text)
        if word := further[0] if further else "" if is_remark else found(clause.text, "changers", "operations"):
            raise Unreadable(f"With {quote(word)} the working goes on after its last value. Give the result.")
        if clause.role == Role.ALTERNATIVE and not re.search(r"\d|^so$", clause.text):
            raise Unreadable(f"{quote(clause.text)} is offered as another answer. Give exactly one.")
        if not is_remark and pattern(r"(?:\w+ )?<<negations|noes>>").fullmatch(clause.text):
            raise Unreadable(f"{quote(clause.text)} takes something back. Delete what does not count.")
