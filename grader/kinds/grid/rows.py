"""Rows of cells, as they are typed or pasted from Python, LaTeX, Markdown or a spreadsheet."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from grader.errors import Unreadable
from grader.kinds.grid import wrapping
from grader.reading.clauses import bracketed
from grader.reading.framing import check_nothing_else_offered
from grader.reading.phrasing import split_outside_brackets

Rows = list[list[str]]
BLANKS = ("", "-", "--", "–", "—", "⁃", "?", "_", ".", "·", "none", "nan", "n/a")

_LATEX = re.compile(
    r"\\begin\{(?:array|tabular)\}\s*\{[^{}]*\}|\\(?:begin|end)\{\w+\*?\}|\\(?:hline|\w+rule|centering)\b"
    r"|\\left\s*[(\[](?=\s*\\begin)|\\right\s*[)\]](?=[\s$]*(?:\\\]\s*)?$)|\\[\[\]]|\$"
)
_RESULT = re.compile(r"(?:[^\n]*(?<![!<>/])=|\w+ ?<-) ?(\[[^=]*\]|c\([^=]*\))\.?")  # of a calculation with vectors
_RULE = re.compile(r"[\s|:+]*+[-=─]{3}[-=─\s|:+]*+|\s*\|(?:\s*:?-+:|\s*:-+|--)[-\s|:]*")
_GAP = re.compile(r" {2,}")
_SEPARATORS = [re.compile(sign) for sign in (r"(?<!\\)\|", "&", "\t", ";", ",", r",?\s+")]


def splittings(text: str, labels: Iterable[str] = ()) -> Iterator[Rows]:
    """Each way to cut `text` into cells. Which is meant shows only when they are laid over a grid."""
    # A label of several words is one cell, whatever parts the others. So it is cut out, and put back afterwards.
    phrases = [label for label in labels if is_phrase(label)]
    if phrases and (found := list(dict.fromkeys(pattern_of(phrases).findall(text)))):
        marked = pattern_of(phrases).sub(lambda label: f"\0{found.index(label[0])}\0", text.replace("\0", ""))
        restored = partial(re.sub, r"\0(\d+)\0", lambda place: found[int(place[1])])
        for rows in _unwrapped(marked):
            yield [list(map(restored, row)) for row in rows]
    yield from _unwrapped(text)


def is_phrase(label: str) -> bool:
    return len(label.split()) > 1


def pattern_of(phrases: Iterable[str]) -> re.Pattern[str]:
    """Finds them in any case and spacing, the longest first."""
    spellings = (" +".join(map(re.escape, phrase.split())) for phrase in sorted(phrases, key=len, reverse=True))
    return re.compile(rf"(?<!\w)(?:{'|'.join(spellings)})(?!\w|\.\d)", re.IGNORECASE)


def _unwrapped(text: str) -> Iterator[Rows]:
    if product := wrapping.scaled(text):
        factor, grid = product
        for rows in _turned_back(grid):
            yield [[f"({factor})*({cell})" for cell in row] for row in rows]
    else:
        yield from _turned_back(text)


def _turned_back(text: str) -> Iterator[Rows]:
    """A vector is the same as a row or a column. A matrix is not."""
    if (inner := wrapping.transposed(text)) is None:
        yield from _cut(text)
        return
    ways = list(_cut(inner))
    if any(len(rows) > 1 and max(map(len, rows)) > 1 for rows in ways):
        raise Unreadable("This is the transpose of a matrix. Write out the rows that it has once it is transposed.")
    yield from ways


def _cut(text: str) -> Iterator[Rows]:
    lines = _lines(text)
    signs = [sign for sign in _SEPARATORS if any(split_outside_brackets(line, sign)[1:] for line in lines)]
    # A bar, an ampersand or a tab is there for no other reason. A comma may be a decimal mark, or a set's.
    is_ruled = signs and signs[0] in _SEPARATORS[:3]
    for sign in signs[:1] if is_ruled else signs:
        yield [_cells(line, sign) for line in lines]
    if not is_ruled:
        yield [[line] for line in lines]
        if len(lines) > 1 and any("  " in line.strip() for line in lines):  # columns lined up, as in a text report
            yield [split_outside_brackets(line.strip(), _GAP) for line in lines]
    elif signs[0] is _SEPARATORS[0] and not lines[0].lstrip().startswith("|"):  # a bar at the start ends an empty cell
        yield [[cell.strip() for cell in line.split("|")] for line in lines]
    elif signs[0].pattern == "\t":  # tabs that only line the columns up
        yield [_cells(line, _SEPARATORS[-1]) for line in lines]


def _lines(text: str) -> list[str]:
    text = re.sub(r"(?m)^ *(?:\[,\d+\] *)+$|^ *\[\d+,\]|\A\[1\](?= +-?\d)", "", text)  # as R prints
    wrapping.check_nothing_outside_latex(text)
    if "\\begin" in text or "&" in text:
        text = re.sub(r"\s*\n\s*", " ", text) if "\\\\" in text else text
        text = re.sub(r"\\\\(?:\[\w+\])?", "\n", _LATEX.sub(" ", text.replace("\\\\[", "\\\\ [")))
    text = re.sub(r"(?s)^[$`]{1,3}(.*?)[$`]{1,3}$", r"\1", text.strip()).strip()
    if result := _RESULT.fullmatch(text):
        check_nothing_else_offered(text[: result.start(1)])
        text = result[1]
    text = re.sub(r"^[<⟨]([^<>]*,[^<>]*)[>⟩]$", r"[\1]", text).replace("set()", "{}")
    text = wrapping.without_constructor(text)
    wrapping.check_nothing_outside_brackets(text)
    body = _inside(text)
    groups = [body[start:end] for start, end in bracketed(body)]
    is_nested = groups and all(group[0] in "[(" and re.search(r"[\s,]|^\[", group) for group in groups)
    if is_nested and not re.sub(r"[\s,;]", "", body).replace(re.sub(r"[\s,;]", "", "".join(groups)), ""):
        return [" ".join(group[1:-1].split()) for group in groups]
    lines = [line for line in body.splitlines() if line.strip() and not _RULE.fullmatch(line)]
    if len(lines) == 1:
        lines = split_outside_brackets(lines[0], re.compile(";"))
    return [line.strip(" ").rstrip(";") for line in lines if line.strip()]


def _inside(text: str) -> str:
    is_wrapped = text[:1] in "[(" and next(bracketed(text), None) == (0, len(text.removesuffix(".")))
    return text.removesuffix(".")[1:-1] if is_wrapped else text


def _cells(line: str, sign: re.Pattern[str]) -> list[str]:
    if sign is _SEPARATORS[0]:
        line = line.strip().removeprefix("|").removesuffix("|")
    elif sign is _SEPARATORS[-1]:
        line = re.sub(r" ?([/*=^×·≈]) ?", r"\1", " ".join(line.split()))
        line = re.sub(r"(?<=\d) %", "%", line).removesuffix(",")
    # A row's label may end in a colon, with no separator after it.
    if sign in _SEPARATORS[3:5] and (label := re.match(r"\s*([^\s:,;]+):(?![,;])", line)):
        return [label[1], *_cells(line[label.end() :], sign)]
    if '"' in line:  # as a CSV file quotes a cell
        line = re.sub(r'"([^"]*[,;][^"]*)"', lambda m: m[1] if re.fullmatch(r"\{.*\}", m[1]) else f"({m[1]})", line)
    cells = sign.split(line) if sign in _SEPARATORS[:3] else split_outside_brackets(line, sign)
    return [re.sub(r"^(\*\*|[\"'])(.*)\1$", r"\2", cell.strip()).strip() for cell in cells]
