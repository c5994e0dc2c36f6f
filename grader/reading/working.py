"""An answer as working, with one final value. That is chosen here, where the key is not known."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from grader.errors import Unreadable, quote
from grader.maths.calls import with_plain_calls
from grader.maths.spelling import clean, with_accents_joined
from grader.maths.units import unit_at
from grader.reading import numerals
from grader.reading.clauses import Clause, Role, bracketed, clauses
from grader.reading.dialects import Line, around_boxes, plain_lines, unlisted
from grader.reading.final_answer import final_statement
from grader.reading.final_unit import check_unit
from grader.reading.rivals import other_scales, rivals
from grader.reading.rules import PERSON, rule
from grader.reading.statements import Statement, statements
from grader.reading.steps import Step, same, step
from grader.reading.values import Notation, Value

MAX_VALUES = 200
_MORE_THAN_A_VALUE = re.compile(r"[\n=:~≈]|^\s*[-−–]\s|[\d%}]\s+\(|\d{3} \d|\.\.\.")
Allows = Callable[[Fraction], bool]  # the part's range


class Working(NamedTuple):
    chain: tuple[Value, ...]  # its last member is the final answer
    line: int = 0
    steps: tuple[Step, ...] = ()  # of every chain outside remarks
    rivals: tuple[Value, ...] = ()  # what else the student may have meant, if the answer was picked out of prose
    values: tuple[Value, ...] = ()  # all that the text holds


def read_working(text: str, notation: Notation, allows: Allows = lambda value: True) -> Working:
    """Raises Unreadable."""
    refusal = None
    if not _MORE_THAN_A_VALUE.search(text):
        # Most answers are one value, which the grammar reads as it stands.
        plain = clean(text)
        value = notation.value((notation.names and _accent_in_words(plain, notation)) or plain)
        if not value.fault:
            return Working((value,), rivals=tuple(other_scales(value, notation)), values=(value,))
        if not notation.reads_units and not re.search(r"[^\W\d]{2}|[¼-¾⅐-⅞,?#°]|\) ", text):
            refusal = Unreadable(value.fault)  # the grammar says best what is wrong with plain mathematics
    try:
        first, *others = (_read(spelt, notation, allows) for spelt in numerals.comma_readings(numerals.in_digits(text)))
        return _comma_by_the_arithmetic(first, others[0], text, allows) if others else first
    except Unreadable as error:
        raise refusal or error from None


@rule(takes={"617 * 2 = 1,234": "1234", "1,234": PERSON}, leaves={"$1,234": "1234"})
def _comma_by_the_arithmetic(thousands: Working, decimals: Working, typed: str, allows: Allows) -> Working:
    """A number like 1,234 is read in the way that the part's range or the student's own arithmetic bears out."""
    if thousands.chain[-1].number == decimals.chain[-1].number:
        return min(thousands, decimals, key=lambda working: sum(bool(step.note) for step in working.steps))

    def faults(working: Working) -> tuple[bool, int, bool]:
        number = working.chain[-1].number
        unequal = sum(not same(left, right) for left, right in pairwise(working.chain))
        is_outside = number is not None and not allows(number)
        return is_outside, unequal + sum(step.is_false for step in working.steps), len(working.chain) == 1

    if faults(thousands) == faults(decimals):
        digits = ["1,234", *numerals.GROUPED.findall(typed)][-1]
        raise Unreadable(
            f"{quote(digits)} is ambiguous: the comma may group thousands or be a decimal mark. "
            f"Write {digits.replace(',', '')} or {digits.replace(',', '.')}."
        )
    return min(thousands, decimals, key=faults)


def _read(text: str, notation: Notation, allows: Allows) -> Working:
    parts = _clauses_of(text, notation, allows)
    groups = [statements(clause, notation) for clause in parts]
    everything = [statement for group in groups for statement in group]
    if sum(len(statement.chain) for statement in everything) > MAX_VALUES:
        raise Unreadable(f"This has more than {MAX_VALUES} values. Leave out some of the working.")
    final = final_statement(parts, groups, notation)
    if notation.question.is_key:
        _check_key(final, parts, notation)
    if notation.reads_units:
        check_unit(final, everything, notation)
    # Lines in variables may be equations to solve, so only a formula's own chain must hold.
    checked = [final] if notation.names else [final, *(s for s in everything if s.clause.role != Role.REMARK)]
    pairs = dict.fromkeys(pair for statement in checked for pair in pairwise(statement.chain))
    return Working(
        tuple(value for value in final.chain if not value.fault),
        final.clause.line,
        tuple(step(left, right, notation) for left, right in pairs),
        tuple(rivals(final, everything, text, notation)),
        tuple(value for statement in everything for value in statement.chain if not value.fault),
    )


def _check_key(key: Statement, parts: Sequence[Clause], notation: Notation) -> None:
    """No word of a key is passed over. It may have one symbol as its label, and the part's own unit."""
    has_one_label = re.fullmatch(r"(?:[^\W\d][\w{}\u0300-\u036f]*(?:\([^()]*\))? ?=)?", key.before)
    has_own_noun = key.after.lower().removesuffix("s") in ("", notation.unit.lower().removesuffix("s"))
    has_words = any(value.fault or value.nouns for value in key.chain)
    is_true = not any(step(left, right, notation).note for left, right in pairwise(key.chain))
    is_alone = all(clause.text == parts[0].text for clause in parts) and parts[0].role == Role.PLAIN
    if not (is_alone and has_one_label and has_own_noun and is_true) or has_words:
        text = " ".join(clause.text for clause in parts)
        raise Unreadable(f"{quote(text)} holds more than a value, and no word of a key is passed over. Give it alone.")


def _clauses_of(text: str, notation: Notation, allows: Allows) -> list[Clause]:
    can_be_negative = allows(Fraction(-1, 10**9)) or bool(notation.names)
    lines = _joined(unlisted(plain_lines(text), dashes=not can_be_negative))
    if len(lines) == 1 and re.match(r"⁃ [\d.(]", lines[0].text):
        raise Unreadable("The dash may be a bullet or a minus sign. Leave it out, or write it against the number.")
    lines = [Line(number, with_plain_calls(text.removeprefix("⁃ "), notation.names)) for number, text in lines]
    if notation.names:
        lines = [Line(number, _accent_in_words(text, notation) or text) for number, text in lines]
    else:
        lines = [Line(number, _unit_in_brackets(text, notation) or text) for number, text in lines]
    parts = list(_in_signs(clauses(lines, notation.is_maths), notation))
    for number, around in around_boxes(text).items():
        boxes = [at for at, clause in enumerate(parts) if clause.line == number and clause.role == Role.MARKED]
        if boxes:
            parts[boxes[-1]] = parts[boxes[-1]]._replace(around=around)
    return parts


@rule(
    takes={"y hat - y": "yhat - y", "2 y-hat": "2*yhat", "2*y (hat)": "2*yhat", "y bar - y": PERSON},
    leaves={"yhat - y": "yhat - y"},
    part={"kind": "formula", "variables": ["y", "yhat"]},
)
def _accent_in_words(line: str, notation: Notation) -> str:
    """A variable with "hat" or "bar" after it is another variable."""
    joined = with_accents_joined(line, notation.names)
    return joined if joined != line else ""


@rule(takes={"250 (cm)": "2.5 m", "250 [in cm]": "2.5 m"}, leaves={"2.5 (the wall)": "5/2"}, part={"unit": "m"})
def _unit_in_brackets(line: str, notation: Notation) -> str:
    """A unit in brackets just after a number is its unit."""

    def unwrapped(match: re.Match[str]) -> str:
        unit = unit_at(match[1])
        is_a_unit = unit and unit.text == match[1] and (notation.reads_units or not unit.is_letters)
        if not is_a_unit:
            return match[0]
        has_a_power = re.match(r" ?(?:\^|\*\*|squared|cubed)|\d", line[match.end() :])
        return f" ({match[1]})" if has_a_power else f" {match[1]}"

    without = re.sub(r"(?<=\d) ?[(\[](?:in )?((?:[^()\[\]]|\(-?\d\)){1,30})[)\]]", unwrapped, line)
    return without if without != line else ""


def _joined(lines: Sequence[Line]) -> list[Line]:
    joined: list[Line] = []
    for line in lines:
        if joined and _calculation_over_two_lines(joined[-1].text, line.text):
            joined[-1] = Line(line.number, f"{joined[-1].text} {line.text}")
        else:
            joined.append(line)
    return joined


@rule(takes={"1/2 +\n1/4": "3/4", "P = 2/4\n= 0.5": "1/2", "5\nkm": PERSON}, leaves={"N = 4\nP = 0.5": "1/2"})
def _calculation_over_two_lines(first: str, second: str) -> bool:
    """A line that ends or starts with an operator is joined to its neighbour, and so is a unit on its own."""
    if first.endswith(":"):
        return False
    if first[-1].isdigit() and len(second) < 30 and (unit := unit_at(second)) and unit.text == second:
        return True
    is_open = first.endswith(tuple("+-*/^=~(")) or (first.count("(") > first.count(")") and ")" in second)
    return is_open or bool(re.match(r"[=~+*/](?!>)", second))


def _in_signs(parts: Sequence[Clause], notation: Notation) -> Iterator[Clause]:
    """With words for numbers and arithmetic as signs."""
    main = " ".join(clause.text for clause in parts if clause.role != Role.REMARK)
    has_digits = bool(re.search(r"(?<![\w-])\d", main))
    for clause in parts:
        text = _numbers_in_words(clause.text, has_digits) or clause.text
        clause = clause._replace(text=numerals.with_operators(text, is_alone="=" not in main))
        yield from _value_again_in_brackets(clause, notation) or _amount_in_brackets(clause, notation) or [clause]


@rule(takes={"two and a half": "5/2", "3 * 4 = 12\nThat leaves eight": "8"}, leaves={"The two sides make 12": "12"})
def _numbers_in_words(text: str, has_digits: bool) -> str:
    """A number may be in words. Beside digits, "two" and "half" are mostly just English."""
    spelt = numerals.without_number_words(text)
    if spelt == text:
        return ""
    ends_in_a_number = not re.search(r"\d", text) and re.search(r"(?<![\d/])(?!1\b)\d+(?: \w+)?$", spelt)
    is_all_number = not re.search(r"[^\W\d]", spelt) or " out of " in spelt
    return spelt if is_all_number or ends_in_a_number or not has_digits else ""


@rule(takes={"0.5 (2/4)": "1/2", "20 (43/2)": PERSON}, leaves={"2 (1+3)": "8"})
def _value_again_in_brackets(clause: Clause, notation: Notation) -> list[Clause]:
    """A bracket that has the value before it says that value again, and is no factor."""
    if not clause.text.endswith(")"):
        return []
    start, end = max(bracketed(clause.text), default=(0, 0))
    if end != len(clause.text) or not re.search(r"[\d%})] \($", clause.text[: start + 1]):
        return []
    without = clause._replace(text=clause.text[:start].strip())
    outer, inner = statements(without, notation), notation.value(clause.text[start + 1 : end - 1])
    if not outer or inner.number is None or (number := outer[-1].result.number) is None:
        return []
    gap = abs(inner.number - number)
    if same(inner, outer[-1].result) or gap * 100 <= abs(number):
        return [without, clause._replace(text=inner.text, role=Role.REMARK)]
    if gap * 10 <= abs(number):
        raise Unreadable(f"{quote(clause.text)} may be a product or one value twice. Put * or = between the two.")
    return []


@rule(takes={"2 kg (2000 g)": "2 kg"}, leaves={"2 kg (1 + 1)": "4 kg"}, part={"unit": "kg"})
def _amount_in_brackets(clause: Clause, notation: Notation) -> list[Clause]:
    """A second amount of the same kind, in brackets, is no factor."""
    if not notation.reads_units or not clause.text.endswith(")"):
        return []
    start, end = max(bracketed(clause.text), default=(0, 0))
    if end != len(clause.text) or not clause.text[:start].endswith(" "):
        return []
    without = clause._replace(text=clause.text[:start].strip())
    remark = Clause(clause.text[start + 1 : end - 1], Role.REMARK, clause.line, "(")
    outer, inner = statements(without, notation), statements(remark, notation)
    if not outer or len(inner) != 1 or outer[-1].after:
        return []
    first, second = outer[-1].result, inner[0].result
    if first.fault or first.measures_something_else or not second.measure or second.measures_something_else:
        return []
    return [without, remark]
