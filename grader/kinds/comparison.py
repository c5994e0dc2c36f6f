"""One answer against one key, outside any course."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from grader.errors import CourseError, GraderError, Unreadable, quote
from grader.kinds.base import Form, Setting, Spec
from grader.kinds.diagnosis import diagnosis
from grader.kinds.formula.form import Formula, Member
from grader.kinds.grid.form import GridSpec
from grader.kinds.interval.spec import IntervalSpec
from grader.kinds.number.calculation import Quantity
from grader.kinds.number.form import Number
from grader.kinds.sets.form import Set
from grader.kinds.status import Status
from grader.markup import to_text
from grader.maths.bounds import Bounds
from grader.maths.calls import with_plain_calls
from grader.maths.domain import domain
from grader.maths.expression import evaluate, variables
from grader.maths.grammar import MAX_LENGTH, check_length, parse
from grader.maths.spelling import GREEK, canonical_name, clean
from grader.maths.tolerance import TWO_FIGURES, WHOLE_IN_FULL, Tolerance
from grader.reading.beside.vocabulary import looks_like_a_function
from grader.reading.clauses import bracketed
from grader.reading.phrasing import split_outside_brackets

_GREEK = "|".join([*GREEK, *GREEK.values()])
_NAME = re.compile(rf"(?<![A-Za-z\\])(?:(?:{_GREEK})(?:_?\{{\d+\}}|_?\d+)?|[A-Za-z](?:_\d+)?)(?![A-Za-z(])")
_MIXED = re.compile(r"(?<![\w.^/_])(\d{1,9}) *(?:\\[, ])?\\[dt]?frac *(?:\{(\d{1,9})\}|(\d)) *(?:\{(\d{1,9})\}|(\d))")
_DEGREES = re.compile(r"[^=]*[\d})] ?(?:°|degrees)")


@dataclass(frozen=True)
class Verdict:
    status: Status
    read_as: str = ""
    message: str = ""


def compare(answer: str, key: str, tolerance: str = "") -> Verdict:
    """Whether `answer` is the number, angle, formula, set, tuple, matrix or union of intervals that `key` is.

    A bad key or tolerance raises GraderError.
    The default tolerance is a part's: two significant figures, and a whole number in full.

    >>> print(grader.compare("0.33", "1/3").status, grader.compare("0.33", "1/3", "3dp").status)
    correct wrong
    """
    if _MIXED.search(key):  # then that is what a whole number before a fraction means
        answer, key = (_MIXED.sub(_mixed, text) for text in (answer[: 2 * MAX_LENGTH], key))
    if "\\left" in key + answer and "," in key and "\\begin" not in key + answer:
        answer, key = (re.sub(r"\\(?:left|right)(?=[(\[\])])", "", text) for text in (answer, key))
    try:
        form, expected = _read_key(key, Tolerance.parse(tolerance) if tolerance else None)
    except (Unreadable, CourseError) as error:
        raise GraderError(f"The key cannot be read. {error}") from None
    if not answer.strip():
        return Verdict(Status.BLANK, "", "There is no answer.")
    try:
        try:
            reading = form.read(answer)
        except Unreadable:
            if not isinstance(form, Formula):
                raise
            form = _in_variables({*form.variables, *_other_letters(answer, form)}, form.tolerance)
            reading = form.read(answer)
        value = reading.value
        credit, message, *_ = form.judge(value, expected)
        reading.check(credit == 1, lambda other: form.accepts(other, expected))
    except Unreadable as error:
        return Verdict(Status.UNREADABLE, "", str(error))
    except CourseError:
        raise GraderError(f"The key {key!r} has no value for most values of its variables.") from None
    if credit == 1:
        return Verdict(Status.CORRECT, form.show(value), f"This is right. {reading.note}".strip())
    if fault := next(diagnosis(form).faults(value, expected), None):
        message = f"{fault.message} {fault.detail}".strip()
    return Verdict(Status.WRONG, form.show(value), to_text(message) or "This is not the expected value.")


def _read_key(key: str, tolerance: Tolerance | None) -> tuple[Form[Any], Any]:
    check_length(key)
    text = clean(key)
    if text.startswith("{") and text.endswith("}"):
        members = _members_of(text)
        form = Set({}, members, tolerance or (WHOLE_IN_FULL if members == "numbers" else TWO_FIGURES))
        return form, form.key_from(key)
    if spec := _structure_of(key, text, tolerance.written if tolerance else ""):
        structure = spec.form().in_variant(Setting(key, (), (), lambda text, place: text))
        return structure, structure.key_from(key)
    if _DEGREES.fullmatch(text) and with_plain_calls(text) == text:
        angle = Number(tolerance or WHOLE_IN_FULL, unit="°")
        return angle, angle.key_from(key)
    expr = parse(_without_label(text), None)
    if names := variables(expr):
        if unknown := sorted(filter(looks_like_a_function, names)):
            raise Unreadable(f"{quote(unknown[0])} is not a function that is known here.")
        return _in_variables(names, tolerance or TWO_FIGURES), (Member(expr),)
    return Number(tolerance or WHOLE_IN_FULL), Quantity(evaluate(expr), expr)


def _mixed(match: re.Match[str]) -> str:
    whole, top, bottom = (int(digits) for digits in match.groups() if digits)
    return f"({whole}+{top}/{bottom})" if top < bottom else match[0]


def _structure_of(key: str, text: str, tolerance: str) -> Spec | None:
    """(1, 2) may be a pair or an interval. Either way, it is right if both numbers are."""
    if re.search(r"\\begin\{[pb]matrix\}|^\[\s*\[", key.strip()):
        return GridSpec(tolerance, cells="numbers")
    is_in_brackets = re.fullmatch(r"(?:\w ?(?:\\in|∈) ?)?[\[(].*,.*[\])]", text)
    has_a_closed_end = text[:1] + text[-1:] != "()" and text.count(",") == 1
    if is_in_brackets and (has_a_closed_end or re.search(r"∪|[\])] ?U|inf|∞", text)):
        return IntervalSpec(tolerance, strict=True)
    is_a_tuple = is_in_brackets and len(split_outside_brackets(text[1:-1], re.compile(","))) > 1
    return GridSpec(tolerance, cells="numbers") if is_a_tuple and (0, len(text)) in bracketed(text) else None


def _members_of(key: str) -> Literal["words", "spans", "numbers"]:
    are_words = re.fullmatch(r"\{[^\d()]*[^\W\d]{2}[^\d()]*\}", key) and not re.search(r"\bpi\b", key)
    are_letters = re.fullmatch(r"\{\s*[a-z](\s*,\s*[a-z])+\s*\}|\{\s*[a-df-z]\s*\}", key)
    if are_words or are_letters:
        return "words"
    are_spans = re.fullmatch(r"\{(\s*[(<]\s*\d+\s*,\s*\d+\s*[)>]\s*,?)+\s*\}", key)
    return "spans" if are_spans else "numbers"


def _without_label(key: str) -> str:
    """No word of a key is passed over, so only one name may stand before an equals sign."""
    *label, value = key.replace("~", "=").split("=")
    if label and not re.fullmatch(r"(?:[^\W\d][\w{}]*(?:\([^()]*\))?)?", "=".join(label).strip()):
        raise Unreadable(f"{quote(key)} is an equation. Give one value or formula.")
    return value.strip()


def _other_letters(answer: str, form: Formula) -> set[str]:
    """With no declared variables, a formula in some other letter is wrong, not unreadable."""
    letters = {canonical_name(name) for name in _NAME.findall(clean(answer[:2000]))} - {"pi", "e"}
    doubtful = {spelling for name in form.variables for spelling in (name.swapcase(), name.partition("_")[0])}
    return set(sorted(letters - doubtful)[:6])


def _in_variables(names: set[str], tolerance: Tolerance) -> Formula:
    return Formula(domain(tuple((name, Bounds()) for name in sorted(names))), tolerance)
