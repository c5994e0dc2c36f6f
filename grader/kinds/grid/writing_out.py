"""A grid with the texts of its cells, written out."""

import re

from grader.kinds.cell_layout import Layout, Texts, cell_texts
from grader.maths import printing


def as_rows(layout: Layout, texts: Texts) -> str:
    """As a student would type it."""
    rows = cell_texts(layout, texts, "?", "-")
    if layout.rows:
        rows = [[label, *row] for label, row in zip(layout.rows, rows, strict=True)]
    if layout.columns:
        rows.insert(0, ["", *layout.columns] if layout.rows else layout.columns)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def as_matrix(layout: Layout, texts: Texts) -> str:
    def latex(text: str) -> str:
        if re.fullmatch(r"-?[\d.]+(?:e-?\d+|/\d+)?", text):
            return printing.latex_digits(re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", text))
        return f"\\text{{{text}}}"

    rows = (" & ".join(map(latex, row)) for row in cell_texts(layout, texts, "?", "-"))
    return "$\\begin{pmatrix} " + " \\\\ ".join(rows) + " \\end{pmatrix}$"
