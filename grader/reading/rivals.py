"""What else a student may have meant. A rival never earns a mark: if it is the key, a person looks."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from grader.reading.clauses import Role
from grader.reading.english import pattern
from grader.reading.statements import Statement
from grader.reading.steps import same
from grader.reading.values import Notation, Value


def rivals(final: Statement, everything: Sequence[Statement], typed: str, notation: Notation) -> list[Value]:
    is_alone = len(everything) == 1
    respelt = [*_other_dashes_and_brackets(final, typed, is_alone), *_other_shares(final, typed, is_alone)]
    found = [*_other_results(final, everything), *map(notation.value, respelt), *other_scales(final.result, notation)]
    return [value for value in found if not value.fault]


def _other_results(final: Statement, everything: Sequence[Statement]) -> Iterator[Value]:
    """Those before a marked answer are only working."""
    start = 0
    if final.clause.role == Role.MARKED:
        start = next(at for at, statement in enumerate(everything) if statement.clause == final.clause)
    return (statement.result for statement in everything[start:] if statement.result not in final.chain)


def _other_dashes_and_brackets(final: Statement, typed: str, is_alone: bool) -> Iterator[str]:
    text = final.result.text
    if text.startswith("- "):  # a bullet
        yield text[2:]
    elif any(line.strip()[2:] == text and line.strip()[0] in "-−⁃" for line in typed.split("\n")):
        yield f"-{text}"  # or no bullet
    if typed.startswith(text) and (factor := re.fullmatch(r" (\([\d +*/.-]+\))", typed[len(text) :])):
        yield f"{text}*{factor[1]}"
    if start := re.match(r"[\d./]+(?= \()", text):  # a remark in brackets, and no factor
        yield start[0]
    is_in_prose = not is_alone or re.search(r"[^\W\d]{2}", final.clause.text)
    if is_in_prose and (start := re.match(r"[\d./]+(?= - |!$)", text)):  # punctuation
        yield start[0]
    if re.fullmatch(r"\d+-\d/\d", text):  # a mixed number
        yield text.replace("-", "+")


def _other_shares(final: Statement, typed: str, is_alone: bool) -> Iterator[str]:
    text = final.result.text
    if "/" in text and re.search(r"\d (?:\w+ ){0,2}(?:out of|of|in) ", typed):  # "8 out of 14" may give a count
        yield text.partition("/")[0]
    if whole := re.match(r"(?:of the|of|in|over) (\d+)", final.after):
        yield f"({text})/{whole[1]}"
    if text.endswith("%") and (final.after or re.search(r"[^\W\d]{2}", final.before) or not is_alone):
        yield text[:-1]
    if _is_hundredfold(final.chain) or pattern("<<percent_points>>").match(final.after):  # the % sign is left off
        yield f"({text})%"


def _is_hundredfold(chain: Sequence[Value]) -> bool:
    if any(re.search(r"\* ?100\b", value.text) for value in chain):
        return True
    return any(a.number and b.number and same(a._replace(number=a.number * 100), b) for a, b in pairwise(chain))


def other_scales(value: Value, notation: Notation) -> list[Value]:
    """Where the part's unit is %, 0.25 may be meant as 25%, and 25% as the share 0.25."""
    if not notation.is_in_percent or value.number is None:
        return []
    number = value.measure.amount if value.measure else value.number * 100
    return [value._replace(expr=number, number=number, measure=None)]
