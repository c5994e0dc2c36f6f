"""What stands between two names of an answer file: the first one's answer, the next question, and things astray."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from grader.errors import quote
from grader.reading.english import found, pattern
from grader.reading.numerals import without_number_words

_FORM = re.compile(r"# form of \w+\.\w+: \w+(?: \{.*\})?(?P<more>.*)")
_TITLED = r"(?i:exercise|question|problem|part|section|task|ex\.?|q) ?\d+[a-z]?\b[.:)]?"
_HEADING = re.compile(rf"[*_= -]*(?:(?P<titled>{_TITLED})[^\d=]*|\d+[.)] [A-Z][^=/]*[^\d=/.]|\*\*[^\d=]+\*\*)[*_= -]*")


class Margin(NamedTuple):
    own: list[str]  # the rest of the answer above
    next: list[str]  # typed under the next question, above its name
    astray: str = ""  # typed where no answer is looked for, and perhaps meant for the next part


def is_comment(line: str) -> bool:
    return line.startswith("#") and not re.match(r"#\d", line)


def divide(lines: Sequence[str], *, has_text: bool, next_is_empty: bool) -> Margin:
    """`has_text` is about the name above, and `next_is_empty` about the one below."""
    typed = [at for at, line in enumerate(lines) if line.strip() and not is_comment(line)]
    # The next question starts at the last comment after a blank line that has its two comments still to come.
    comments = [at for at, line in enumerate(lines) if is_comment(line) and not _FORM.match(line)]
    starts = [at for at in comments if at and not lines[at - 1].strip()]
    has_form = any(map(_FORM.match, lines))
    start = max((at for at in starts if not has_form or at < comments[-1]), default=len(lines))
    if not has_form and not (next_is_empty and (has_text or any(at < start for at in typed))):
        start = len(lines)  # these are the student's own comments
    if has_form and len(comments) == 1 and comments[0] - 1 in typed and len(lines[comments[0] - 1].split()) > 3:
        # The question has lost its #.
        blank = max((at for at in range(comments[0]) if not lines[at].strip()), default=None)
        if blank is not None and (has_text or typed[0] < blank):
            return Margin(list(lines[:blank]), [], lines[comments[0] - 1].partition("?")[2].strip())
    title = next((at for at in comments if lines[at].startswith("# ====") and at <= start), start)
    astray = " ".join(lines[at].strip() for at in typed if title < at < start)
    return Margin(
        list(lines[:title]), [lines[at] for at in typed if at > start], astray or _on_a_comment(lines[start:])
    )


def _on_a_comment(lines: Sequence[str]) -> str:
    """What has been added to the end of a question's comment. Those end in a full stop or a question mark."""
    comments = [line.rstrip() for line in lines if is_comment(line)]
    # Indented comments are the rows of a table or a list, or lines that only look typed.
    rows = [line[1:] for line in comments if line.startswith("#   ")]
    for line, following in pairwise([*comments, ""]):
        if form := _FORM.match(line):
            asked = line.partition('"fixed"')[2].count("null")  # the cells of a grid, which the question shows as ?
            is_filled_in = rows and asked > " ".join(rows).split().count("?")
            return form["more"].strip() or (" ".join(rows[-1].split()) if is_filled_in else "")
        if line[1:] in rows:
            continue
        is_last = bool(_FORM.match(following)) or comments[-3:-1] == [line, following]
        if typed := typed_on(line, is_last=is_last, ends_in_a_stop=bool(_FORM.match(following))):
            return typed
    return ""


def typed_on(comment: str, *, is_last: bool, ends_in_a_stop: bool = False) -> str:
    """What looks like a value on a comment line. `is_last` is about its question's lines."""
    if re.fullmatch(r"#(?: ?(?i:answer|ans):.*| [^A-Za-z=]*\d[^A-Za-z=.]*)", comment[:200]):
        return comment[1:].strip()
    if (is_last or (len(comment) < 80 and "?" in comment)) and (match := re.match(r".*[?.] +(\S.*)", comment[:500])):
        words = re.findall(r"[^\W\d]{3,}", tail := match[1])
        is_value = len(words) < 2 and not re.fullmatch(r"(?!Yes|No)[A-Z][a-z]+|[(\[].* \w{3,}[)\]]|.*[.?:,;]", tail)
        if is_value or (ends_in_a_stop and not tail.endswith(".")):
            return tail
    return ""


def below_the_name(lines: Sequence[str]) -> str:
    """A comment straight under a name may be its answer."""
    is_alone = len(lines) == 1 or (len(lines) > 1 and not lines[1].strip())
    return lines[0].lstrip("# ") if is_alone and lines[0].startswith("#") and not lines[0].startswith("##") else ""


def doubt(text: str) -> str:
    return f"This part has no answer after its name, but {quote(text)} stands near its question. Move it there."


def without_trimmings(lines: list[str], exercises: set[str]) -> list[str]:
    """An answer's lines, without a heading for the next ones or a sign-off."""
    filled = [at for at, line in enumerate(lines) if line.strip()]
    for at in filled[1:][-4:]:
        is_sign_off = pattern(r"<<sign_offs>>(?: [^\W\d]+){0,3}(?:[,.!](?! ?\d)[^=/]*)?").fullmatch(lines[at][:200])
        if is_sign_off and (not lines[at - 1].strip() or lines[at].rstrip().endswith((",", "!"))):
            return lines[:at]
    if len(filled) > 1 and len(last := lines[filled[-1]].rstrip()) < 200:
        is_apart, is_numbered = filled[-2] < filled[-1] - 1, re.match(r"\s*\d+[.)] ", lines[filled[-2]])
        has_a_value = found(last, "alternatives") or without_number_words(last) != last
        heading = None if has_a_value else _HEADING.fullmatch(last)
        is_heading = (heading and not is_numbered) or last.casefold().rstrip(":") in exercises
        if (is_heading and is_apart) or (heading and heading["titled"]):
            return lines[: filled[-1]]
    return lines
