"""An answer that has a structure of its own, such as a grid or a tree, without the words around it."""

import re

from grader.errors import Unreadable, quote
from grader.reading import phrasing
from grader.reading.clauses import IsOwn, check_affirmed, check_not_retracted
from grader.reading.english import found, pattern

_DRESS = re.compile(
    r"\s*(?:```\w*|\$\$?|\\[\[\]])\s*|\s*(?:>>>|> [^\W\d]\S*(?:\(| <-)|In ?\[\d+\]:|(?:Name: .*, )?dtype: ).*"
)
_LEAD_IN = r"\s*(?:Out ?\[\d+\]:|[$*]*[^\W\d][\w' ^()\\{}*-]{0,80}?(?:[:=](?!=)|(?<= )<<copulas>>:?)\**)"
_REASON = r"(?:^|,? )(?:<<reasons>>|#(?= [^\W\d]{2}))(?= ).*"
_ASIDE = re.compile(r"(?:^|(?<=\S) {1,9})\(([^\W\d]{1,20}(?: [^()]{1,100})?)\)\.?$")
_CONCLUSION = r"(?:.{0,200}, )?<<inferences>>,? [^\d=]{0,60}(?:<<copulas>>:?|:)\s*"
_CLOSING = r"\s*<<inferences|notes>>[,:]? [^\[{|]+"


def unframed(text: str, is_own: IsOwn) -> str:
    """Without a lead-in, lines of prose and remarks. Raises Unreadable if those change what is said."""
    check_not_retracted(text)
    kept: list[str] = []
    for line in (line for line in text.splitlines() if not _DRESS.fullmatch(line)):
        line = _without_remark(line, is_own)
        if pattern(_CONCLUSION).fullmatch(line) and not _has_own_words(line.rpartition(",")[2], is_own):
            check_affirmed(line)
            _check(pattern("<<changers>>").sub("", line))  # "so the inverse is" names the answer
            kept = []  # that was working
            continue
        if not kept and (lead := pattern(_LEAD_IN).match(line)) and not _has_own_words(lead[0], is_own):
            _check(lead[0])
            line = line[lead.end() :]
        is_closing = kept and pattern(_CLOSING).fullmatch(line) and len(re.findall(r"[\d.]*\d", line)) < 2
        if _is_prose(line, is_own) or (is_closing and not _has_own_words(line, is_own)):
            _check(line)
        elif line.strip():
            kept.append(line)
    if not kept:
        raise Unreadable(f"No answer was found in {quote(text)}.")
    return "\n".join(kept)


def _without_remark(line: str, is_own: IsOwn) -> str:
    if (reason := pattern(_REASON).search(line)) and not _has_own_words(reason[0].strip(", ").split()[0], is_own):
        is_inside = sum(map(reason[0].count, ")]|")) > sum(map(reason[0].count, "(["))
        if not is_inside and len(reason[0].split()) > 2:
            line = line[: reason.start()]
    if (aside := _ASIDE.search(line.rstrip())) and not _has_own_words(aside[1], is_own):
        if re.search(r"= ?-?\.?\d", aside[1]) or (aside[1].islower() and re.search("[a-z]{3} [a-z]{2}", aside[1])):
            _check(aside[1])
            return line[: aside.start()]
    return line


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
        raise Unreadable(f"With {quote(word)} it is not clear what the answer is. Give the answer alone.")
