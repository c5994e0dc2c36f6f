"""Labelled values, as a list, a dict, a Markdown table or sentences."""

import re
from collections.abc import Collection, Iterator

from grader.errors import Unreadable, quote
from grader.maths.spelling import canonical_name
from grader.reading import phrasing
from grader.reading.beside.before import check_lead_in
from grader.reading.beside.vocabulary import looks_like_a_function
from grader.reading.clauses import check_affirmed, main_lines
from grader.reading.english import pattern
from grader.reading.phrasing import split_outside_brackets
from grader.reading.question_words import QuestionWords
from grader.reading.rules import PERSON, rule
from grader.reading.values import Notation

_LABEL = r"""(?:\\\w+\s*\{[^{}]*\}|[^\W\d]|[<"'])(?:[^\s=:~(){}]|\{[^{}]*\}|\s*\([^()]*\))*?"""
_CELL = re.compile(rf"({_LABEL})(?:\s*(?:[=:~]|->)|\s+(?=[\d.(\\-])(?!\([^()]*\)\s*[=:~]))\s*(.*)", re.S)
_BETWEEN_CELLS = re.compile(
    r"[\n;]|(?<!\d),|,(?!\d)|\. |(?<=[\d%}])\s+(?=(?:and\s+)?(?:[^\W\d]|<)[^\s=]*\s*[=:]|and\s)"
)
_TABLE = {"kind": "table", "options": ["a", "b"]}


def pairs(text: str, names: Collection[str], shows_labels: bool, question: QuestionWords) -> list[tuple[str, str]]:
    """Each label, spelt as in `names` if it is one of them, with the text of its value."""
    cells = _cells(_rows(text, names))
    if "and" not in names:
        cells = [re.sub(r"^and (?=[\d.])", "", cell) for cell in cells]
    found = _values_in_order(cells, names, shows_labels)
    found = found or [pair for cell in cells if not _the_rest_are_zero(cell) for pair in _pairs(cell, names, question)]
    if not found:
        raise Unreadable("There are no entries. Write each as label = value.")
    return found


@rule(takes={"0.7, 0.3": "a = 7/10, b = 3/10", "0.7": PERSON}, leaves={"b = 0.3": "b = 3/10"}, part=_TABLE)
def _values_in_order(cells: list[str], names: Collection[str], shows_labels: bool) -> list[tuple[str, str]]:
    """Values without labels go with the sheet's labels in order, if there is one for each."""
    if not cells or any(re.search(r"(?<![\\\w])[^\W\d]|[=<]", cell) and Notation().value(cell).fault for cell in cells):
        return []
    if len(cells) != len(names) or not shows_labels:
        raise Unreadable("These values have no labels. Write each as label = value, with commas between.")
    return list(zip(names, cells, strict=True))


@rule(takes={"a = 1, everything else 0": "a = 1"}, leaves={"a = 1, b = 0": "a = 1, b = 0"}, part=_TABLE)
def _the_rest_are_zero(cell: str) -> bool:
    """A label that is left out counts as 0, so saying that of the rest changes nothing."""
    return bool(pattern(r"(?:and )?<<the_rest>> ?(?:[=:]|<<copulas>>)? ?0").fullmatch(cell))


def _rows(text: str, names: Collection[str]) -> list[str]:
    is_label, is_maths = phrasing.among(names), Notation().is_maths
    text = re.sub(r"[ \t]*(?:->|→|\\to\b)[ \t]*(?=[\d.\\])", " = ", text)
    return main_lines(phrasing.said(text, lambda word: is_label(word) or is_maths(word)))


def _cells(rows: list[str]) -> list[str]:
    if rows and all(row.startswith("|") for row in rows):
        grid = [split_outside_brackets(row.strip("|"), re.compile(r"\|")) for row in rows]
        rule = [index for index, row in enumerate(rows) if re.fullmatch(r"[|:\s-]+", row)]
        body = grid[rule[0] + 1 :] if rule else grid
        across = (
            rule == [1] and len(body) == 1 and len(body[0]) == len(grid[0]) and re.search(r"^\s*[\d.\\]", body[0][0])
        )
        return [" = ".join(row).strip() for row in (zip(grid[0], body[0], strict=True) if across else body)]
    text = re.sub(r"([./]\d+),(?=\d*[./])", r"\1, ", "\n".join(rows))
    if both := re.fullmatch(r"\(([^()]+,[^()]+)\)\s*=\s*\((.+)\)", text):
        labels, values = (split_outside_brackets(side, _BETWEEN_CELLS) for side in both.groups())
        if len(labels) == len(values):
            return [f"{label.strip()} = {value}" for label, value in zip(labels, values, strict=True)]
    wrapped = re.fullmatch(r"(?s)(?:[^\W\d][\w ]*[=:]\s*)?(?:\{(.*)\}|\[(.*)\]|\(([^()]*,[^()]*)\))", text)
    text = next(filter(None, wrapped.groups()), "") if wrapped else text
    return [cell.strip() for cell in split_outside_brackets(text, _BETWEEN_CELLS) if cell.strip()]


def _pairs(cell: str, names: Collection[str], question: QuestionWords) -> Iterator[tuple[str, str]]:
    label, _, value = cell.partition("=")
    match = _CELL.fullmatch(cell)
    if phrasing.find(label.strip(), names) and value:
        label = label.strip()
    elif match and (not names or _label(match[1], names) in names):
        label, value = match.groups()
    elif later := _label_in_a_sentence(cell, names, question):
        label, value = later
    elif match and re.match(r"[\d.(\\-]", match[2]):
        label, value = match.groups()
    elif not re.search(r"\d", cell) and not any(
        phrasing.find(w, names) and not phrasing.is_filler(w) for w in phrasing.split(cell)
    ):
        check_affirmed(cell)
        return
    else:
        raise Unreadable(f"{quote(cell)} is not an entry. Write each as label = value, with commas between.")
    while (shared := _CELL.fullmatch(value.strip())) and phrasing.find(shared[1], names):
        value = shared[2]
        yield _label(shared[1], names), value.rpartition("=")[2]
    # After a label and a space, the dash is a bullet's: the range tells whether it can be a minus sign.
    yield _label(label, names), f"⁃{value[1:]}" if value.startswith("- ") and "=" not in cell else value


@rule(
    takes={"I choose a = 0.2": "a = 1/5", "a has probability 0.2": "a = 1/5", "nicht a = 0.2": PERSON},
    leaves={"a = 0.2": "a = 1/5"},
    part=_TABLE,
)
def _label_in_a_sentence(cell: str, names: Collection[str], question: QuestionWords) -> tuple[str, str] | None:
    """The one label before a value is its label. The words on each side of it must change nothing."""
    without_arguments = re.sub(r"(?<=\w)\([^()]*\)", lambda match: "x" * len(match[0]), cell)
    if not (start := re.search(r"(?<![\w_{])(?:\d|\.\d|\\frac|\(\d)", without_arguments)):
        return None
    head = cell[: start.start()]
    check_affirmed(head, phrasing.among(names))
    known = [piece for piece in re.finditer(r"(?:[^\s=:~(]|\([^()]*\))+", head) if _label(piece[0], names) in names]
    if len(known) > 1 and head.startswith("and "):
        known = known[1:]
    if len(known) > 1:
        known = [piece for piece in known if not phrasing.is_filler(_label(piece[0], names))]
    if len(known) != 1 or head.rstrip().endswith(tuple("-+*/(")):
        return None
    check_lead_in(head[: known[0].start()], question)
    check_lead_in(head[known[0].end() :], question)
    return _label(known[0][0], names), cell[start.start() :]


def _label(text: str, names: Collection[str]) -> str:
    """The label that `text` names: `a` for a, P(a | b), P(X = a) or θ_a."""
    if looks_like_a_function(text.partition("(")[0]) and "(" in text:
        return text
    inner = re.search(r"\((?:\w+\s*=)?\s*([^|()]+?)\s*(?:\|[^()]*)?\)$|_\{?\s*([^\W\d_]+)\s*\}?$", text)
    text = re.sub(r"\s+", "", text) if text.startswith("<") else text
    word = inner[1] or inner[2] if inner and not phrasing.find(text, names) else text
    word = word if phrasing.find(word, names) else word.removeprefix("θ").lstrip("\u0302")
    return phrasing.find(word, names) or phrasing.fold(canonical_name(word))
