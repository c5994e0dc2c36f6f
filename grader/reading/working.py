"""An answer as working, with one final value. That is chosen here, where the key is not known."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from grader.errors import Unreadable, quote
from grader.maths.spelling import clean
from grader.reading import numerals
from grader.reading.claims import Claim, Notation, Value, claims
from grader.reading.clauses import Clause, Role, bracketed, clauses
from grader.reading.dialects import Line, plain_lines, unlisted
from grader.reading.english import pattern
from grader.reading.final_answer import final_claim
from grader.reading.steps import Step, same, step

MAX_VALUES = 200
_MORE_THAN_A_VALUE = re.compile(r"[\n=:~≈]|^\s*[-−–]\s|[\d%}]\s+\(|\d{3} \d|\.\.\.")


class Working(NamedTuple):
    chain: tuple[Value, ...]  # its last member is the final answer
    line: int = 0
    steps: tuple[Step, ...] = ()  # of every chain outside remarks
    rivals: tuple[Value, ...] = ()  # what else the student may have meant, if the answer was picked out of prose
    values: tuple[Value, ...] = ()  # all that the text holds


def read_working(
    text: str, notation: Notation, name: str = "", allows: Callable[[Fraction], bool] = lambda value: True
) -> Working:
    """`name` is the part's, and `allows` its range. Raises Unreadable."""
    refusal = None
    if not _MORE_THAN_A_VALUE.search(text):
        # Most answers are one value, which the grammar reads as it stands.
        if not (value := notation.value(clean(text))).fault:
            return Working((value,), values=(value,))
        refusal = None if re.search(r"[^\W\d]{2}|[¼-¾⅐-⅞,?#]|\) ", text) else Unreadable(value.fault)
    try:
        return _settled(numerals.comma_readings(numerals.in_digits(text)), text, notation, name, allows)
    except Unreadable as error:
        raise refusal or error from None


def _settled(
    readings: list[str], typed: str, notation: Notation, name: str, allows: Callable[[Fraction], bool]
) -> Working:
    """Of the two ways to read `1,234`, the one that the range or the student's own arithmetic bears out."""
    first, *others = (_read(text, notation, name, allows) for text in readings)
    if not others or first.chain[-1].number == others[0].chain[-1].number:
        return min([first, *others], key=lambda working: sum(bool(step.note) for step in working.steps))

    def faults(working: Working) -> tuple[bool, int]:
        number = working.chain[-1].number
        steps = (pair for pair in pairwise(working.chain) if not same(*pair))
        return number is not None and not allows(number), len(list(steps)) + sum(s.is_false for s in working.steps)

    if faults(first) == faults(others[0]):
        digits = numerals.GROUPED.findall(typed)[-1:] or ["1,234"]
        raise Unreadable(
            f"{quote(digits[0])} is ambiguous: the comma may group thousands or be a decimal mark. "
            f"Write {digits[0].replace(',', '')} or {digits[0].replace(',', '.')}."
        )
    return min(first, others[0], key=faults)


def _read(text: str, notation: Notation, name: str, allows: Callable[[Fraction], bool]) -> Working:
    lines = _joined(unlisted(plain_lines(text), dashes=not allows(Fraction(-1, 10**9)) and not notation.names))
    if len(lines) == 1 and re.match(r"⁃ [\d.(]", lines[0].text):
        raise Unreadable("The dash may be a bullet or a minus sign. Leave it out, or write it against the number.")
    lines = [Line(number, text.removeprefix("⁃ ")) for number, text in lines]
    parts = list(_in_signs(clauses(lines, notation.is_maths), notation))
    found = [claims(clause, notation) for clause in parts]
    everything = [claim for group in found for claim in group]
    if sum(len(claim.chain) for claim in everything) > MAX_VALUES:
        raise Unreadable(f"This has more than {MAX_VALUES} values. Leave out some of the working.")
    final = final_claim(parts, found, notation, name)
    chains = [final] if notation.names else [final, *(c for c in everything if c.clause.role != Role.REMARK)]
    pairs = dict.fromkeys(pair for claim in chains for pair in pairwise(claim.chain))
    values = tuple(value for claim in everything for value in claim.chain if not value.fault)
    return Working(
        tuple(value for value in final.chain if not value.fault),
        final.clause.line,
        tuple(step(left, right, notation) for left, right in pairs),
        tuple(value for value in _rivals(final, everything, text, notation) if not value.fault),
        values,
    )


def _joined(lines: Sequence[Line]) -> list[Line]:
    """A calculation that goes on over several lines, as one."""
    joined: list[Line] = []
    for line in lines:
        last = joined[-1].text if joined else ""
        is_open = last.endswith((*"+-*/^=~(", ":")) or (last.count("(") > last.count(")") and ")" in line.text)
        if last and (is_open or re.match(r"[=~+*/](?!>)", line.text)) and not last.endswith(":"):
            joined[-1] = Line(line.number, f"{last} {line.text}")
        else:
            joined.append(line)
    return joined


def _in_signs(parts: Sequence[Clause], notation: Notation) -> Iterator[Clause]:
    """With words for numbers and arithmetic as signs. Beside digits, "two" and "half" are mostly just English."""
    has_digits = any(re.search(r"(?<![\w-])\d", clause.text) for clause in parts if clause.role != Role.REMARK)
    is_alone = not any("=" in clause.text for clause in parts if clause.role != Role.REMARK)
    for clause in parts:
        spelt = numerals.without_number_words(clause.text)
        ends_in_one = not re.search(r"\d", clause.text) and re.search(r"(?<![\d/])(?!1\b)\d+(?: \w+)?$", spelt)
        is_all_number = not re.search(r"[^\W\d]", spelt) or " out of " in spelt or ends_in_one
        text = numerals.with_operators(spelt if is_all_number or not has_digits else clause.text, is_alone=is_alone)
        yield from _without_restatement(clause._replace(text=text), notation)


def _without_restatement(clause: Clause, notation: Notation) -> Iterator[Clause]:
    """`0.5 (2/4)` is one value twice, and no product."""
    start, end = max(bracketed(clause.text), default=(0, 0))
    if end == len(clause.text) and re.search(r"[\d%})] \($", clause.text[: start + 1]):
        outer = claims(clause._replace(text=clause.text[:start].strip()), notation)
        inner = notation.value(clause.text[start + 1 : end - 1])
        if outer and inner.number is not None and (number := outer[-1].result.number) is not None:
            if same(inner, outer[-1].result) or abs(inner.number - number) * 100 <= abs(number):
                yield clause._replace(text=clause.text[:start].strip())
                yield clause._replace(text=inner.text, role=Role.REMARK)
                return
            if abs(inner.number - number) * 10 <= abs(number):
                raise Unreadable(
                    f"{quote(clause.text)} may be a product or one value twice. Put * or = between the two."
                )
    yield clause


def _rivals(final: Claim, everything: list[Claim], typed: str, notation: Notation) -> Iterator[Value]:
    text, is_prose = final.result.text, len(everything) > 1 or bool(re.search(r"[^\W\d]{2}", final.clause.text))
    marked = [
        at for at, claim in enumerate(everything) if claim.clause == final.clause and claim.clause.role == Role.MARKED
    ]
    for claim in everything[marked[0] if marked else 0 :]:
        if claim.result not in final.chain:
            yield claim.result
    if text.startswith("- "):  # a bullet
        yield notation.value(text[2:])
    elif re.search(rf"(?m)^\s*[-−⁃] {re.escape(text)}\s*$", typed):  # or no bullet
        yield notation.value(f"-{text}")
    if product := re.fullmatch(rf"({re.escape(text)}) (\([\d +*/.-]+\))", typed):
        yield notation.value(f"{product[1]}*{product[2]}")
    if start := re.match(r"[\d./]+(?= \()" + (r"|[\d./]+(?= - |!$)" if is_prose else ""), text):
        yield notation.value(start[0])
    if re.search(r"\d (?:\w+ ){0,2}(?:out of|of|in) ", typed) and "/" in text:  # "8 out of 14" may give a count
        yield notation.value(text.partition("/")[0])
    if share := re.match(r"(?:of the|of|in|over) (\d+)", final.after):
        yield notation.value(f"({text})/{share[1]}")
    if re.fullmatch(r"\d+-\d/\d", text):  # a mixed number
        yield notation.value(text.replace("-", "+"))
    if text.endswith("%") and (final.after or re.search(r"[^\W\d]{2}", final.before) or len(everything) > 1):
        yield notation.value(text[:-1])
    hundredfold = any(re.search(r"\* ?100\b", value.text) for value in final.chain) or any(
        a.number and b.number and same(a._replace(number=a.number * 100), b) for a, b in pairwise(final.chain)
    )
    if hundredfold or pattern("<<percent_points>>").match(final.after):  # a percentage without its sign
        yield notation.value(f"({text})%")
