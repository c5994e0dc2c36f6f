"""Rows of cells, as they are typed or pasted from Python, LaTeX, Markdown or a spreadsheet."""

import re
from collections.abc import Iterator

from grader.errors import Unreadable, quote
from grader.reading.clauses import bracketed
from grader.reading.phrasing import split_outside_brackets

Rows = list[list[str]]
BLANKS = ("", "-", "--", "–", "—", "⁃", "?", "_", ".", "·", "none", "nan", "n/a")

_LATEX = re.compile(
    r"\\begin\{(?:array|tabular)\}\s*\{[^{}]*\}|\\(?:begin|end)\{\w+\*?\}|\\(?:hline|\w+rule|centering)\b"
    r"|\\left\s*[(\[](?=\s*\\begin)|\\right\s*[)\]](?=[\s$]*(?:\\\]\s*)?$)|\\[\[\]]|\$"
)
_CALL = re.compile(r"(?s)(?:\w+\.)?(?:array|[Mm]atrix|tensor)\((.*?)(?:,\s*dtype=[\w.'<]+)?\)")
_FACTOR = re.compile(
    r"[$ ]*([-−]?(?:\\d?frac ?(?:\d\d|\{[^{}]*\}\{[^{}]*\})|\(?-?\d+/\d+\)?|[\d.]+(?= ?[*·×\\]))|[-−])"
    r" ?(?:[*·×]|\\cdot)? ?(?=\[|\\begin|\\left)"
)
_RULE = re.compile(r"[\s|:+]*+[-=─]{3}[-=─\s|:+]*+|\s*\|(?:\s*:?-+:|\s*:-+|--)[-\s|:]*")
_SEPARATORS = [re.compile(sign) for sign in (r"(?<!\\)\|", "&", "\t", ";", ",", r",?\s+")]


def splittings(text: str) -> Iterator[Rows]:
    """Each way to cut `text` into cells. Which is meant shows only when they are laid over a grid."""
    if (scaled := _FACTOR.match(text)) and "=" not in text and not re.match(r"- ", text):
        factor = "-1" if scaled[1] in "-−" else scaled[1]
        yield from (
            [[f"({factor})*({cell})" for cell in row] for row in rows] for rows in splittings(text[scaled.end() :])
        )
        return
    lines = _lines(text)
    signs = [sign for sign in _SEPARATORS if any(split_outside_brackets(line, sign)[1:] for line in lines)]
    # A bar, an ampersand or a tab is there for no other reason. A comma may be a decimal mark, or a set's.
    is_ruled = signs and signs[0] in _SEPARATORS[:3]
    for sign in signs[:1] if is_ruled else signs:
        yield [_cells(line, sign) for line in lines]
    if not is_ruled:
        yield [[line] for line in lines]
    elif signs[0] is _SEPARATORS[0] and not lines[0].lstrip().startswith("|"):  # a bar at the start ends an empty cell
        yield [[cell.strip() for cell in line.split("|")] for line in lines]
    elif signs[0].pattern == "\t":  # tabs that only line the columns up
        yield [_cells(line, _SEPARATORS[-1]) for line in lines]


def _lines(text: str) -> list[str]:
    text = re.sub(r"(?m)^ *(?:\[,\d+\] *)+$|^ *\[\d+,\]|\A\[1\](?= +-?\d)", "", text)  # as R prints
    if around := re.fullmatch(r"(?s)(.*?)\\begin.*\\end\{[^{}]*\}(.*)", text):
        if outside := re.sub(r"\\left\s*[(\[]|\\right\s*[)\]]|\\[\[\]]|[\s$.,]", "", around[1] + around[2]):
            raise Unreadable(f"{quote(outside)} stands outside the matrix. Work it into the cells.")
    if "\\begin" in text or "&" in text:
        text = re.sub(r"\s*\n\s*", " ", text) if "\\\\" in text else text
        text = re.sub(r"\\\\(?:\[\w+\])?", "\n", _LATEX.sub(" ", text.replace("\\\\[", "\\\\ [")))
    text = re.sub(
        r"\s*\^\s*(?:T|\\top|\{(?:T|\\top)\})$|ᵀ$",
        "ᵀ",
        re.sub(r"(?s)^[$`]{1,3}(.*?)[$`]{1,3}$", r"\1", text.strip()).strip(),
    )
    if result := re.fullmatch(r"[^\n]*= ?(\[[^=]*\])\.?", text):  # of a calculation with vectors
        text = result[1]
    text = re.sub(r"^[<⟨]([^<>]*,[^<>]*)[>⟩]$", r"[\1]", text).replace("set()", "{}")
    if call := _CALL.fullmatch(text.removesuffix(".")):
        text = call[1].strip()
    body = _inside(text)
    if text.endswith("ᵀ") and not re.search(r"[\n;\[]", vector := _inside(text[:-1])):
        body = vector  # a column, written as a row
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
