"""A grid with the texts of its cells, written out."""

import re

from grader.markup import escape
from grader.reading import printing
from grader.reading.grids import Layout, Texts


def _cells(layout: Layout, texts: Texts, blank: str, unused: str) -> list[list[str]]:
    return [
        [texts.get((r, c), blank) if fixed is None else fixed or unused for c, fixed in enumerate(row)]
        for r, row in enumerate(layout.fixed)
    ]


def as_rows(layout: Layout, texts: Texts) -> str:
    """As a student would type it."""
    rows = _cells(layout, texts, "?", "-")
    if layout.rows:
        rows = [[label, *row] for label, row in zip(layout.rows, rows, strict=True)]
    if layout.columns:
        rows.insert(0, ["", *layout.columns] if layout.rows else layout.columns)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def as_markdown(layout: Layout, texts: Texts) -> str:
    """`texts` are Markdown. A table needs a header, so a grid without labels is numbered."""
    given = [[fixed and escape(fixed) for fixed in row] for row in layout.fixed]
    rows = _cells(Layout([], [], given), texts, "?", "–")
    header = list(map(escape, layout.columns)) or [str(n) for n in range(1, layout.width + 1)]
    if layout.rows or not layout.columns:
        labels = list(map(escape, layout.rows)) or [str(n) for n in range(1, layout.height + 1)]
        header, rows = ["", *header], [[f"**{label}**", *row] for label, row in zip(labels, rows, strict=True)]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def as_matrix(layout: Layout, texts: Texts) -> str:
    def latex(text: str) -> str:
        if re.fullmatch(r"-?[\d.]+(?:e-?\d+|/\d+)?", text):
            return printing.latex_digits(re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", text))
        return f"\\text{{{text}}}"

    rows = (" & ".join(map(latex, row)) for row in _cells(layout, texts, "?", "-"))
    return "$\\begin{pmatrix} " + " \\\\ ".join(rows) + " \\end{pmatrix}$"
