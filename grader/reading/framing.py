"""An answer that has a structure of its own, such as a grid or a tree, without the words around it."""

import re

from grader.errors import Unreadable, quote
from grader.reading import phrasing
from grader.reading.beside.labels import check_labels
from grader.reading.clauses import IsOwn, check_affirmed, check_not_retracted
from grader.reading.english import found, pattern
from grader.reading.question_words import QuestionWords
from grader.reading.rules import PERSON, rule

_DRESS = re.compile(
    r"\s*(?:```\w*|\$\$?|\\[\[\]])\s*|\s*(?:>>>|> [^\W\d]\S*(?:\(| <-)|In ?\[\d+\]:|(?:Name: .*, )?dtype: ).*"
)
_LEAD_IN = r"\s*(?:Out ?\[\d+\]:|[$*]*[^\W\d][\w' ^()\\{}*-]{0,80}?(?:[:=](?!=)|(?<= )<<copulas>>:?)\**)"
_REASON = r"(?:^|,? )(?:<<reasons>>|#(?= [^\W\d]{2}))(?= ).*"
_ASIDE = re.compile(r"(?:^|(?<=\S) {1,9})\(([^\W\d]{1,20}(?: [^()]{1,100})?)\)\.?$")
_CONCLUSION = r"(?:.{0,200}, )?<<inferences>>,? [^\d=]{0,60}(?:<<copulas>>:?|:)\s*"
_CLOSING = r"\s*<<inferences|notes>>[,:]? [^\[{|]+"
_GRID = {"kind": "grid", "key": "[1, 2]"}
_ROW = "| 1 | 2 |"


def unframed(text: str, is_own: IsOwn) -> str:
    """Without a lead-in, lines of prose and remarks. Raises Unreadable if those change what is said."""
    check_not_retracted(text)
    kept: list[str] = []
    for line in (line for line in text.splitlines() if not _DRESS.fullmatch(line)):
        line = line.removesuffix(_reason_after_a_line(line, is_own))
        line = line.rstrip().removesuffix(aside) if (aside := _aside_after_a_line(line, is_own)) else line
        if _so_the_answer_is(line, is_own):
            kept = []  # that was working
            continue
        if not kept:
            line = line.removeprefix(_lead_in(line, is_own))
        if not _line_of_prose(line, is_own, follows_it=bool(kept)) and line.strip():
            kept.append(line)
    if not kept:
        raise Unreadable(f"No answer was found in {quote(text)}.")
    return "\n".join(kept)


def check_its_name(text: str, question: QuestionWords) -> None:
    """The name that an answer starts with, as in `forward = …`, must be no other part's."""
    if name := re.match(r"\s*([^\W\d]\w+) ?[=:](?: ?[\[(]| *\n)", text):
        check_labels([name[1]], question)


@rule(takes={"[2, 1] or w = [1, 2]": PERSON}, leaves={"[2, 1] times 2 - [3, 0] = [1, 2]": _ROW}, part=_GRID)
def check_nothing_else_offered(calculation: str) -> None:
    """The calculation that leads up to the answer must not deny it, or offer another."""
    check_affirmed(calculation)
    if word := found(calculation, "alternatives"):
        raise _not_clear(word)


@rule(takes={"[1, 2] because that is it": _ROW}, leaves={"[1, 2]": _ROW}, part=_GRID)
def _reason_after_a_line(line: str, is_own: IsOwn) -> str:
    """What follows "because" or # is a remark."""
    reason = pattern(_REASON).search(line)
    if not reason or _has_own_words(reason[0].strip(", ").split()[0], is_own):
        return ""
    is_inside_the_answer = sum(map(reason[0].count, ")]|")) > sum(map(reason[0].count, "(["))
    return "" if is_inside_the_answer or len(reason[0].split()) <= 2 else reason[0]


@rule(takes={"[1, 2] (from the table)": _ROW, "[1, 2] (times two)": PERSON}, leaves={"(1, 2)": _ROW}, part=_GRID)
def _aside_after_a_line(line: str, is_own: IsOwn) -> str:
    """Words in brackets at the end of a line are a remark, unless they change the answer."""
    aside = _ASIDE.search(line.rstrip())
    if not aside or _has_own_words(aside[1], is_own):
        return ""
    is_english = aside[1].islower() and re.search("[a-z]{3} [a-z]{2}", aside[1])
    if not is_english and not re.search(r"= ?-?\.?\d", aside[1]):
        return ""
    _check(aside[1])
    return aside[0]


@rule(takes={"[2, 4]\nSo the result is:\n[1, 2]": _ROW}, leaves={"The result is:\n[1, 2]": _ROW}, part=_GRID)
def _so_the_answer_is(line: str, is_own: IsOwn) -> bool:
    """All before a line like "So the result is:" was working."""
    if not pattern(_CONCLUSION).fullmatch(line) or _has_own_words(line.rpartition(",")[2], is_own):
        return False
    check_affirmed(line)
    _check(pattern("<<changers>>").sub("", line))  # "so the inverse is" names the answer
    return True


@rule(takes={"w = [1, 2]": _ROW, "The transpose is [1, 2]": PERSON}, leaves={"[1, 2]": _ROW}, part=_GRID)
def _lead_in(line: str, is_own: IsOwn) -> str:
    """Words up to "is", = or a colon lead in to the answer, unless they change it."""
    lead = pattern(_LEAD_IN).match(line)
    if not lead or _has_own_words(lead[0], is_own):
        return ""
    _check(lead[0])
    return lead[0]


@rule(takes={"[1, 2]\nThat is my answer.": _ROW, "[1, 2]\nThat is not it.": PERSON}, leaves={"1 2": _ROW}, part=_GRID)
def _line_of_prose(line: str, is_own: IsOwn, *, follows_it: bool) -> bool:
    """A line of plain English is passed over, unless it denies or changes the answer."""
    is_closing = follows_it and pattern(_CLOSING).fullmatch(line) and len(re.findall(r"[\d.]*\d", line)) < 2
    if not _is_prose(line, is_own) and (not is_closing or _has_own_words(line, is_own)):
        return False
    _check(line)
    return True


def _has_own_words(text: str, is_own: IsOwn) -> bool:
    """One filler word alone may be a label; among others it is English."""
    typed = re.findall(r"\w+", text)
    return any(is_own(word) and (len(typed) == 1 or not phrasing.is_filler(word.casefold())) for word in typed)


def _is_prose(line: str, is_own: IsOwn) -> bool:
    if not re.fullmatch(r"(?:[^\W\d]|[ ',.:!-])+", line) or _has_own_words(line, is_own):
        return False
    others = [word for word in line.casefold().split() if not is_own(word)]
    return line.rstrip().endswith(":") or (len(others) >= 3 and bool(found(line, "filler", "tails")))


def _check(text: str) -> None:
    check_affirmed(text)
    if word := found(text, "alternatives", "changers", "operators", "signs", "turned", "correcting"):
        raise _not_clear(word)


def _not_clear(word: str) -> Unreadable:
    return Unreadable(f"With {quote(word)} it is not clear what the answer is. Give the answer alone.")
