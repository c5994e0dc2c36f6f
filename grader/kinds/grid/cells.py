"""A grid's labels and cells, from whatever a solver or a spec gives for them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from grader.errors import CourseError, suggest
from grader.kinds.cell_layout import Place
from grader.kinds.grid.reader import is_blank
from grader.kinds.grid.rows import splittings
from grader.maths.functions import ANY_FUNCTION

_NOISE = 1e-13


class Cells:
    """What `work.grid` returns. Read each cell back from it, and a student's own cells are carried forward.

    A place is `[row, column]`, each a label or a position from 0. A cell that is never set is unused.
    """

    def __init__(self, rows: Iterable[object], columns: Iterable[object], typed: Any = None) -> None:
        self.rows, self.columns = list(map(str, rows)), list(map(str, columns))
        self.worked: dict[Place, Any] = {}
        self.given: set[Place] = set()
        self._typed = typed

    def _place(self, place: tuple[int | str, int | str]) -> Place:
        return position(place[0], self.rows, len(self.rows)), position(place[1], self.columns, len(self.columns))

    def __setitem__(self, place: tuple[int | str, int | str], value: Any) -> None:
        self.worked[self._place(place)] = value

    def __getitem__(self, place: tuple[int | str, int | str]) -> Any:
        row, column = self._place(place)
        if (row, column) not in self.worked:
            raise CourseError(f"the cell {place} is read before it is set.")
        typed = self._typed[row][column] if self._typed and (row, column) not in self.given else None
        return self.worked[row, column] if typed is None else typed

    def give(self, row: int | str, column: int | str, value: Any) -> None:
        """Set a cell that the sheet shows filled in."""
        self[row, column] = value
        self.given.add(self._place((row, column)))

    def tolist(self) -> list[list[Any]]:
        return [[self.worked.get((r, c)) for c in range(len(self.columns))] for r in range(len(self.rows))]


def position(index: int | str, labels: Sequence[str], count: int) -> int:
    if isinstance(index, str):
        if labels.count(index) != 1:
            raise CourseError(f"“{index}” does not name one row or column. {suggest(index, labels)}")
        return labels.index(index)
    if not -count <= index < count:
        raise CourseError(f"the grid has no row or column {index}. Positions start at 0.")
    return index % count


class Contents(NamedTuple):
    cells: list[list[Any]]  # None where unused
    rows: list[str]
    columns: list[str]
    given: frozenset[Place] = frozenset()
    is_flat: bool = False  # the solver's value is a vector
    has_keys: bool = False  # it is a dict


def contents_of(value: Any) -> Contents:
    """Raises CourseError."""
    if isinstance(value, Cells):
        return Contents(value.tolist(), value.rows, value.columns, frozenset(value.given))
    if isinstance(value, Mapping) and value:
        if not all(isinstance(row, Mapping) for row in value.values()):
            return Contents([list(value.values())], [], list(map(str, value)), is_flat=True, has_keys=True)
        columns = list(dict.fromkeys(column for row in value.values() for column in row))
        cells = [[row.get(column) for column in columns] for row in value.values()]
        return Contents(cells, list(map(str, value)), list(map(str, columns)), has_keys=True)
    value = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(value, list | tuple) or not value:
        raise CourseError(f"{value!r} is not a grid. Give a list of rows, a matrix, or what work.grid() returns.")
    value = [row.tolist() if getattr(row, "ndim", 0) else row for row in value]
    if not all(isinstance(row, list | tuple) for row in value):
        return Contents(_without_noise([value]), [], [], is_flat=True)
    if len(set(map(len, value))) > 1 or not value[0]:
        raise CourseError("the rows differ in length. Put None in a cell that is unused.")
    return Contents(_without_noise(value), [], [])


def _without_noise(rows: list[Any]) -> list[list[Any]]:
    """A float that is lost beside the largest, as in a matrix times its inverse, stands for 0."""
    largest = max((abs(cell) for row in rows for cell in row if isinstance(cell, float)), default=0)
    return [[0.0 if isinstance(cell, float) and abs(cell) < _NOISE * largest else cell for cell in row] for row in rows]


def contents_in(text: str, rows: list[str], columns: list[str]) -> Contents:
    """Of a key that is written as a student would. A dash is an unused cell. Raises CourseError."""
    for lines in splittings(text, [*rows, *columns]):
        head, body = lines[0], lines[1:]
        is_header = _are_labels(head[1:], [cell for line in body for cell in line[1:]], columns)
        lines = body if body and is_header else lines
        has_labels = _are_labels([line[0] for line in lines], [cell for line in lines for cell in line[1:]], rows)
        cells = [
            [None if is_blank(cell) and not cell.isalpha() else cell for cell in line[has_labels:]] for line in lines
        ]
        if len(set(map(len, cells))) == 1 and cells[0]:
            labels = [line[0].rstrip(":") for line in lines] if has_labels else []
            return Contents(cells, labels, head[-len(cells[0]) :] if lines is body else [], is_flat=len(cells) == 1)
    raise CourseError("the rows of the key differ in length. Put | between cells, and - in one that is unused.")


def _are_labels(cells: list[str], rest: list[str], declared: list[str]) -> bool:
    """They are the spec's, or are words beside numbers."""
    if not cells or not rest:
        return False
    if declared:
        return [cell.rstrip(":") for cell in cells] == declared[-len(cells) :]
    return not any(looks_like_a_number(cell) or is_blank(cell) for cell in cells) and any(
        map(looks_like_a_number, rest)
    )


def looks_like_a_number(cell: str) -> bool:
    return bool(re.match(rf"[-−+.($]*(?:[0-9√]|\\frac|\\sqrt|(?:{ANY_FUNCTION})\()", cell))
