"""The rows and columns of an answer that is filled in cell by cell."""

from msgspec import Struct

from grader.errors import quote
from grader.markup import escape

Place = tuple[int, int]
Texts = dict[Place, str]


class Layout(Struct, frozen=True):
    rows: list[str]  # the labels, or none
    columns: list[str]
    fixed: list[list[str | None]]  # for each cell: None if it is asked for, "" if it is unused, or what is given

    @property
    def height(self) -> int:
        return len(self.fixed)

    @property
    def width(self) -> int:
        return len(self.fixed[0])

    @property
    def asked(self) -> list[Place]:
        return [(r, c) for r, row in enumerate(self.fixed) for c, cell in enumerate(row) if cell is None]

    @property
    def size(self) -> str:
        return size_in_words(self.height, self.width)

    def name(self, place: Place) -> str:
        """A cell, as a person would point to it."""
        sides = (("row", self.rows, place[0], self.height), ("column", self.columns, place[1], self.width))
        return ", ".join(
            f"{side} {quote(labels[at]) if labels and labels.count(labels[at]) == 1 else at + 1}"
            for side, labels, at, count in sides
            if count > 1 or self.height == self.width
        )

    def transposed(self) -> "Layout":
        return Layout(self.columns, self.rows, [list(column) for column in zip(*self.fixed, strict=True)])


def size_in_words(height: int, width: int) -> str:
    return f"{height} row{'s' * (height != 1)} and {width} column{'s' * (width != 1)}"


def cell_texts(layout: Layout, texts: Texts, blank: str, unused: str) -> list[list[str]]:
    return [
        [texts.get((r, c), blank) if fixed is None else fixed or unused for c, fixed in enumerate(row)]
        for r, row in enumerate(layout.fixed)
    ]


def as_markdown(layout: Layout, texts: Texts) -> str:
    """`texts` are Markdown. A table needs a header, so a grid without labels is numbered."""
    given = [[fixed and escape(fixed) for fixed in row] for row in layout.fixed]
    rows = cell_texts(Layout([], [], given), texts, "?", "–")
    header = list(map(escape, layout.columns)) or [str(n) for n in range(1, layout.width + 1)]
    if layout.rows or not layout.columns:
        labels = list(map(escape, layout.rows)) or [str(n) for n in range(1, layout.height + 1)]
        header, rows = ["", *header], [[f"**{label}**", *row] for label, row in zip(labels, rows, strict=True)]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
