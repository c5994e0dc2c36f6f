"""Labelled numbers, with credit by cell."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from grader.errors import CourseError, Unreadable, quote
from grader.kinds.base import RIGHT, Check, Judgement, wrong
from grader.kinds.number import Measured, Number, Quantity
from grader.kinds.options import Listed, WithOptions, options_of
from grader.kinds.tolerance import Tolerance
from grader.markup import escape
from grader.reading import words
from grader.reading.chain import split_outside_brackets

Cells = dict[str, Quantity]
_ZERO = Quantity(Fraction(0), Fraction(0))
_LABEL = r"""(?:\\\w+\s*\{[^{}]*\}|[^\W\d]|[<"'])(?:[^\s=:~(){}]|\{[^{}]*\}|\s*\([^()]*\))*?"""
_CELL = re.compile(rf"({_LABEL})(?:\s*(?:[=:~]|->)|\s+(?=[\d.(\\-])(?!\([^()]*\)\s*[=:~]))\s*(.*)", re.S)
_BETWEEN_CELLS = re.compile(r"[\n;]|(?<!\d),|,(?!\d)|(?<=[\d%}])\s+(?=(?:and\s+)?(?:[^\W\d]|<)[^\s=]*\s*[=:])")


class TableSpec(Measured, frozen=True):
    options: Listed = []
    unit: str = ""

    def form(self) -> "Table":
        cell = self.number(self.unit)
        return Table(options_of(self.options), cell, cell.tolerance)


@dataclass(frozen=True)
class Table(WithOptions[Cells]):
    noun = "a table"

    cell: Number
    tolerance: Tolerance

    def implied_options(self, value: Any) -> Iterable[str]:
        return map(str, value) if isinstance(value, Mapping) else ()

    def describe(self) -> str:
        example = ", ".join(f"{name} = …" for name in (self.options if len(self.options) <= 5 else ("word", "word")))
        return f"A list, written like {example}; each value {self.tolerance}."

    def note(self) -> dict[str, Any]:
        return super().note() | self.cell.note()

    def parse(self, text: str) -> Cells:
        cells: Cells = {}
        for label, typed in _pairs(_cells(text), self.options):
            try:
                value = self.cell.parse(typed)
            except Unreadable as error:
                raise Unreadable(f"The value of {quote(label)} cannot be read. {error}") from None
            first = cells.setdefault(label, value)
            if {first.value, *first.earlier} != {value.value, *value.earlier}:
                raise Unreadable(f"{quote(label)} has two different values. Keep one.")
        return cells

    def show(self, value: Cells) -> str:
        return ", ".join(f"{label} = {self.cell.show(cell)}" for label, cell in value.items())

    def judge(self, answer: Cells, key: Cells) -> Judgement:
        """A label that the key leaves out counts as 0, so listing zeros neither earns nor costs."""
        labels = [*key, *(label for label, cell in answer.items() if label not in key and cell.value)]
        missing = sum(label not in answer for label in labels)
        bad = [
            label for label in labels if label in answer and not self.cell.accepts(answer[label], key.get(label, _ZERO))
        ]
        if not bad and not missing:
            return RIGHT
        complaints = []
        if bad:
            complaints.append(f"The value is not right for “{escape('”, “'.join(bad))}”.")
        if missing:
            complaints.append("Something is missing from it.")
        return Judgement(1 - Fraction(len(bad) + missing, len(labels)), " ".join(complaints))

    def meets(self, answer: Cells, check: Check) -> Judgement:
        if missing := [name for name in self.options if name not in answer]:
            return wrong(f"There is no value for {escape(', '.join(missing))}.")
        chains = (self.cell.meets(cell, lambda _: None) for cell in answer.values())
        return next((chain for chain in chains if not chain.credit), None) or super().meets(answer, check)

    def adopt(self, value: Any) -> Cells:
        if not isinstance(value, Mapping) or not value:
            raise CourseError(f"{value!r} is not a table. Give a dict from labels to numbers.")
        return {words.pick(str(label), self.options, "options"): self.cell.adopt(cell) for label, cell in value.items()}

    def release(self, value: Cells) -> Any:
        return {label: self.cell.release(cell) for label, cell in value.items()}

    def can_carry(self, answer: Cells, key: Cells) -> bool:
        total, expected = (sum((cell.value for cell in cells.values()), Fraction(0)) for cells in (answer, key))
        rounding = sum((self.tolerance.margin(cell.value) for cell in answer.values()), Fraction(0))
        is_distribution = expected == 1 and self.cell.bounds == (Fraction(0), Fraction(1))
        if is_distribution and abs(total - 1) > rounding:
            return False
        return all(self.cell.can_carry(cell, key.get(label, _ZERO)) for label, cell in answer.items())

    def fingerprint(self, value: Cells) -> str:
        return " ".join(f"{label}={self.cell.fingerprint(cell)}" for label, cell in sorted(value.items()) if cell.value)


def _cells(text: str) -> list[str]:
    rows = words.lines(text)
    if rows and all(row.startswith("|") for row in rows):
        grid = [split_outside_brackets(row.strip("|"), re.compile(r"\|")) for row in rows]
        rule = [index for index, row in enumerate(rows) if re.fullmatch(r"[|:\s-]+", row)]
        body = grid[rule[0] + 1 :] if rule else grid
        across = (
            rule == [1] and len(body) == 1 and len(body[0]) == len(grid[0]) and re.search(r"^\s*[\d.\\]", body[0][0])
        )
        return [" = ".join(row).strip() for row in (zip(grid[0], body[0], strict=True) if across else body)]
    body_text = re.sub(r"([./]\d+),(?=\d*[./])", r"\1, ", "\n".join(rows))
    if both := re.fullmatch(r"\(([^()]+,[^()]+)\)\s*=\s*\((.+)\)", body_text):
        labels, values = (split_outside_brackets(side, _BETWEEN_CELLS) for side in both.groups())
        if len(labels) == len(values):
            return [f"{label.strip()} = {value}" for label, value in zip(labels, values, strict=True)]
    wrapped = re.fullmatch(r"(?s)(?:[^\W\d]\w*\s*=\s*)?(?:\{(.*)\}|\[(.*)\]|\(([^()]*,[^()]*)\))", body_text)
    body_text = next(filter(None, wrapped.groups()), "") if wrapped else body_text
    return [cell.strip() for cell in split_outside_brackets(body_text, _BETWEEN_CELLS) if cell.strip()]


def _pairs(cells: list[str], names: Collection[str]) -> Iterator[tuple[str, str]]:
    matches = [_CELL.fullmatch(cell) or _CELL.fullmatch(cell.removeprefix("and").lstrip()) for cell in cells]
    if cells and len(cells) == len(names) and not any(matches) and not any("=" in cell for cell in cells):
        yield from zip(names, cells, strict=True)
        return
    if not cells:
        raise Unreadable("There are no entries. Write each as label = value.")
    for cell, match in zip(cells, matches, strict=True):
        if re.match(r"[^\s=:]+\s+-\s", cell):
            raise Unreadable(f"In {quote(cell)} the dash may be a minus sign. Write each entry as label = value.")
        label, _, value = cell.partition("=")
        if words.find(label.strip(), names) and value:
            label = label.strip()
        elif match:
            label, value = match.groups()
        elif cell == "and":
            continue
        else:
            raise Unreadable(f"{quote(cell)} is not an entry. Write each as label = value, with commas between.")
        while (shared := _CELL.fullmatch(value.strip())) and words.find(shared[1], names):
            value = shared[2]
            yield _label(shared[1], names), value.rpartition("=")[2]
        yield _label(label, names), value


def _label(text: str, names: Collection[str]) -> str:
    """The label that `text` names: `a` for a, P(a | b), P(X = a) or θ_a."""
    inner = re.search(r"\((?:\w+\s*=)?\s*([^|()]+?)\s*(?:\|[^()]*)?\)$|_\{?\s*([^\W\d_]+)\s*\}?$", text)
    text = re.sub(r"\s+", "", text) if text.startswith("<") else text
    word = inner[1] or inner[2] if inner and not words.find(text, names) else text
    word = word if words.find(word, names) else word.removeprefix("θ")
    return words.pick(word, names, "labels")
