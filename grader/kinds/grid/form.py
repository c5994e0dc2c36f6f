"""Rows and columns of numbers, words or sets, with a mark for each cell."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from random import Random
from typing import Any, Literal

import msgspec

from grader.errors import CourseError, Unreadable, quote
from grader.kinds.base import Check, Form, Judgement, Prompt, Reading, Setting, reading_of_cells, wrong
from grader.kinds.carrying import Carrying, Followed
from grader.kinds.cell import Cell
from grader.kinds.cell_layout import Layout, Place, Texts, as_markdown
from grader.kinds.diagnosis import Diagnosis, Fault
from grader.kinds.grid.calculation import false_step_with_vectors
from grader.kinds.grid.cells import Contents, contents_in, contents_of, looks_like_a_number, position
from grader.kinds.grid.marks import Filled, Rerun, followed, is_idle, is_nothing, summed_up
from grader.kinds.grid.reader import MAX_CELLS, is_blank, laid_out
from grader.kinds.grid.word import Word, Words
from grader.kinds.grid.writing_out import as_matrix, as_rows
from grader.kinds.number.form import Measured, Number
from grader.kinds.options import options_of
from grader.kinds.quiz_fields import SLOT, Blanks, QuizExport, quiz_field
from grader.kinds.simulation import Simulation, slipped, spelt
from grader.kinds.verifying import Verifying, verifying
from grader.markup import escape
from grader.maths.tolerance import Tolerance
from grader.reading import phrasing
from grader.reading.framing import check_its_name
from grader.reading.question_words import QuestionWords

_ONE_CELL = Layout([], [], [[None]])


class GridSpec(Measured, frozen=True):
    rows: list[str] = []
    columns: list[str] = []
    cells: Literal["", "numbers", "words", "sets"] = ""  # by default, what the key holds
    options: list[str] = []
    given: list[tuple[int | str, int | str]] = []

    def form(self) -> "Grid":
        cell = self.number()
        return Grid(self, cell, _ONE_CELL, cell.tolerance)

    def as_answer(self, value: Any, options: tuple[str, ...]) -> Any:
        return self.read_back(value, options) if isinstance(value, str) else value

    def cell(self, cells: str, options: tuple[str, ...] = (), *, case_matters: bool = False) -> Cell[Any]:
        if cells == "numbers":
            return self.number()
        word = Word(options_of(self.options or options), case_matters)
        return word if cells == "words" else Words(word)

    @classmethod
    def from_note(cls, note: Mapping[str, Any]) -> "Grid":
        spec = msgspec.convert({"options": note.get("names", []), **note}, cls)
        layout = _checked(msgspec.convert({"rows": [], "columns": [], **note}, Layout))
        return replace(spec.form(), cell=spec.cell(spec.cells), layout=layout)


def _checked(layout: Layout) -> Layout:
    if len(set(map(len, layout.fixed))) != 1 or not layout.asked or layout.height * layout.width > MAX_CELLS:
        raise CourseError(f"a grid needs a cell to fill in, and takes {MAX_CELLS} cells at most.")
    if len(layout.rows) not in (0, layout.height) or len(layout.columns) not in (0, layout.width):
        raise CourseError(f"the key has {layout.size}. Give as many labels in `rows` and `columns`.")
    return layout


def _held_by(contents: Contents) -> str:
    cells = [cell for row in contents.cells for cell in row if cell is not None]
    if any(isinstance(cell, set | frozenset | list | tuple) or str(cell)[:1] in ("{", "∅") for cell in cells):
        return "sets"
    return "words" if any(isinstance(cell, str) and not looks_like_a_number(cell) for cell in cells) else "numbers"


@dataclass(frozen=True)
class Grid(
    Form[Filled], Diagnosis[Filled], Carrying[Filled], QuizExport[Filled], Verifying[Filled], Simulation[Filled]
):
    noun = "a grid"
    widget = "grid"
    max_length = 12_000

    spec: GridSpec
    cell: Cell[Any]
    layout: Layout
    tolerance: Tolerance = Form.tolerance
    contents: Contents | None = None  # of the key

    def in_variant(self, setting: Setting) -> "Grid":
        spec, value = self.spec, setting.value
        contents = contents_in(value, spec.rows, spec.columns) if isinstance(value, str) else contents_of(value)
        if contents.is_flat and len(spec.rows) > 1:
            contents = contents._replace(
                cells=[[cell] for cell in contents.cells[0]], rows=contents.columns, columns=[]
            )
        rows, columns, cells = spec.rows or contents.rows, spec.columns or contents.columns, contents.cells
        given = {(position(r, rows, len(cells)), position(c, columns, len(cells[0]))) for r, c in spec.given}
        case_matters = phrasing.has_twins(re.findall(r"[^\W\d]+", str([cell for row in cells for cell in row if cell])))
        cell = spec.cell(spec.cells or _held_by(contents), setting.options, case_matters=case_matters)

        def fixed(place: Place, held: Any) -> str | None:
            if held is None:
                return ""
            is_given = place in given or place in contents.given
            return cell.brief(cell.key_from(held)) if is_given else None

        layout = [[fixed((r, c), held) for c, held in enumerate(row)] for r, row in enumerate(cells)]
        return replace(self, cell=cell, contents=contents, layout=_checked(Layout(rows, columns, layout)))

    @property
    def _holds(self) -> str:
        if isinstance(self.cell, Number):
            return "numbers"
        return "words" if isinstance(self.cell, Word) else "sets"

    def prompt(self) -> Prompt:
        cell = self.cell.prompt()
        rows = ", a row on each line" if self.layout.height > 1 else ""
        each = cell.how[0].lower() + cell.how[1:]
        return Prompt(
            f"A grid of {self.layout.size}{rows}, with | between the cells. Each is {each}",
            table=self.layout,
            note={**cell.note, **msgspec.structs.asdict(self.layout), "cells": self._holds},
            needs_its_variant=self.layout is _ONE_CELL,
        )

    def quiz_field(self, value: Filled) -> Blanks | None:
        fields = [quiz_field(self.cell, cell) for cell in value.values()]
        return Blanks.of(as_markdown(self.layout, dict.fromkeys(value, SLOT)), fields)

    def adopt(self, value: Any) -> Filled:
        cells = contents_of(value).cells
        if (len(cells), len(cells[0])) == (1, self.layout.height) and self.layout.width == 1:
            cells = [[cell] for cell in cells[0]]
        if (len(cells), len(cells[0])) != (self.layout.height, self.layout.width):
            raise CourseError(f"this has another shape than the key, which has {self.layout.size}.")
        return {(r, c): self.cell.key_from(cells[r][c]) for r, c in self.layout.asked if cells[r][c] is not None}

    def release(self, value: Filled) -> Any:
        """In the shape that the solver gave, with None for a cell that is blank."""
        assert self.contents
        rows = [list(row) for row in self.contents.cells]
        for r, c in self.layout.asked:
            rows[r][c] = self.cell.release(value[r, c]) if (r, c) in value else None
        flat, labels = [cell for row in rows for cell in row], self.contents.columns or self.contents.rows
        if not self.contents.has_keys:
            return flat if self.contents.is_flat else rows
        if self.contents.is_flat:
            return dict(zip(labels, flat, strict=True))
        return {name: dict(zip(labels, row, strict=True)) for name, row in zip(self.contents.rows, rows, strict=True)}

    def parse(self, text: str, question: QuestionWords) -> Reading[Filled]:
        check_its_name(text, question)
        read = cache(partial(self.cell.read, question=question))
        texts = laid_out(text, self.layout, self._is_own, lambda fit: self.show(_values(self._readings(read, fit))))
        readings = self._readings(read, texts)
        reading = reading_of_cells(_values(readings), readings)
        if self._holds == "numbers" and (step := false_step_with_vectors(text, reading.value, self.layout)):
            return reading._replace(false_steps=(*reading.false_steps, step))
        return reading

    def _is_own(self, word: str) -> bool:
        if not isinstance(cell := self.cell.word if isinstance(self.cell, Words) else self.cell, Word):
            return False
        return bool(phrasing.find(word, cell.options)) if cell.options else not phrasing.is_filler(word.casefold())

    def _is_left_blank(self, text: str) -> bool:
        """In a grid of words, a dash or "none" may be one of them."""
        return text in ("", "?") or (is_blank(text) and not (isinstance(self.cell, Word) and self._is_own(text)))

    def _readings(self, read: Callable[[str], Reading[Any]], texts: Texts) -> dict[Place, Reading[Any]]:
        readings = {}
        for place, text in sorted(texts.items()):
            fixed = self.layout.fixed[place[0]][place[1]]
            try:
                if fixed is None and (self._holds == "sets" or not self._is_left_blank(text)):
                    readings[place] = read("{}" if self._is_left_blank(text) else text)
                elif fixed and not is_blank(text) and not self.cell.accepts(read(text).value, read(fixed).value):
                    raise Unreadable(f"The sheet gives it as {fixed}. Check that the cells line up.")
                elif fixed == "" and not is_blank(text) and text.casefold() not in ("x", "0", "0.", "0.0", "∅", "{}"):
                    raise Unreadable("That cell is unused. Check that the cells line up.")
            except Unreadable as error:
                raise Unreadable(f"There is {quote(text)} in {self.layout.name(place)}. {error}") from None
        if not readings:
            raise Unreadable("No cell of the grid is filled in.")
        return readings

    def _texts(self, value: Filled, spell: Callable[[Any], str]) -> Texts:
        return {place: spell(cell) for place, cell in value.items()}

    def show(self, value: Filled) -> str:
        return as_rows(self.layout, self._texts(value, self.cell.show))

    def as_key(self, value: Filled) -> str:
        return as_rows(self.layout, self._texts(value, self.cell.brief))

    def typeset(self, value: Filled) -> str:
        texts = self._texts(value, self.cell.brief)
        if self._holds == "numbers" and not self.layout.rows and not self.layout.columns:
            return as_matrix(self.layout, texts)
        return as_markdown(self.layout, {place: escape(text) for place, text in texts.items()})

    def fingerprint(self, value: Filled) -> str:
        return as_rows(self.layout, self._texts(value, self.cell.fingerprint))

    def accepts(self, answer: Filled, key: Filled) -> bool:
        return all(place in answer and self.cell.accepts(answer[place], cell) for place, cell in key.items())

    def judge(self, answer: Filled, key: Filled) -> Judgement:
        return self.follow(answer, key, lambda own: None, Fraction(1)).judgement

    def follow(self, answer: Filled, key: Filled, rerun: Rerun, carry: Fraction) -> Followed:
        return summed_up(followed(self.cell, answer, key, rerun), self.cell, self.layout, answer, key, carry)

    def meets(self, answer: Filled, check: Check) -> Judgement:
        if blank := [place for place in self.layout.asked if place not in answer]:
            return wrong(f"There is nothing in {escape(self.layout.name(blank[0]))}.")
        return super().meets(answer, check)

    def faults(self, answer: Filled, key: Filled) -> Iterator[Fault]:
        # Two options fit a transposition by chance too often, and naming one would spell the key.
        if not self.marks_spell(key) and self.accepts({(c, r): cell for (r, c), cell in answer.items()}, key):
            yield Fault("transposed", "This is transposed: its rows are the grid's columns.")

    def marks_spell(self, key: Filled) -> bool:
        """Whether a cell has just two values to choose from: those that are offered, or else those of the key."""
        cell = self.cell
        if isinstance(cell, Words):
            return len(cell.word.options or frozenset().union(*key.values())) <= 1
        if isinstance(cell, Word):
            return len(cell.options or set(map(cell.fingerprint, key.values()))) <= 2
        numbers = {cell.size(value) for value in key.values()}
        is_whole = all(number is not None and number.denominator == 1 for number in numbers)
        return numbers <= {0, 1} or numbers <= {-1, 1} or (is_whole and len(numbers) <= 2 < len(key))

    def rules_out(self, answer: Filled, value: Filled) -> bool:
        return any(self.cell.rules_out(answer[place], cell) for place, cell in value.items())

    def size(self, value: Filled) -> Fraction | None:
        """The weights keep a change in one cell from cancelling one in another."""
        sizes = [self.cell.size(value[place]) if place in value else None for place in self.layout.asked]
        known = [n * size for n, size in enumerate(sizes, 1) if size is not None]
        return sum(known, Fraction(0)) if len(known) == len(sizes) else None

    def can_carry(self, answer: Filled, key: Filled) -> bool:
        is_sound = all(place in answer and self.cell.can_carry(answer[place], cell) for place, cell in key.items())
        return is_sound and not self.is_degenerate(answer, key)

    def is_rounded(self, answer: Filled, key: Filled) -> bool:
        return any(self.cell.is_rounded(answer[place], key[place]) for place in answer.keys() & key.keys())

    def is_degenerate(self, value: Filled, key: Filled) -> bool:
        """All its cells are alike, or half of those that take work have none in them."""
        ours, theirs = ({self.cell.fingerprint(cell) for cell in cells.values()} for cells in (value, key))
        if len(ours) == 1 < len(theirs):
            return True
        idle = [place for place in value.keys() & key.keys() if is_idle(self.cell, value[place], key[place])]
        with_work = [place for place in key if not is_nothing(self.cell, key[place])]
        return bool(idle) and 2 * len(idle) >= len(with_work)

    def key_fault(self, key: Filled) -> str:
        return next(filter(None, map(verifying(self.cell).key_fault, key.values())), "")

    def spelt(self, value: Filled, rng: Random) -> str:
        return as_rows(self.layout, self._texts(value, partial(spelt, self.cell, rng=rng)))

    def slip(self, value: Filled, rng: Random) -> str:
        place = rng.choice(sorted(value))
        return as_rows(self.layout, self._texts(value, self.cell.show) | {place: slipped(self.cell, value[place], rng)})


def _values(readings: Mapping[Place, Reading[Any]]) -> Filled:
    return {place: reading.value for place, reading in readings.items()}
