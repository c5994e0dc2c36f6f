"""A calculation with whole vectors and matrices that leads up to a grid, as in `2 * [1, 2] = [2, 4]`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import product

from grader.errors import Unreadable, quote
from grader.kinds.cell_layout import Layout, Place
from grader.kinds.number.calculation import Quantity
from grader.maths.expression import Expr, evaluate
from grader.maths.grammar import check_length, parse
from grader.maths.matrices import Evaluator, Matrix, Misfit, size_of, transposed
from grader.maths.spelling import clean
from grader.reading.clauses import bracketed
from grader.reading.rules import FALSE_STEP, rule
from grader.reading.steps import MOST_DRIFT

Numbers = dict[Place, Quantity]
_TWO_MEANINGS = re.compile(r"^[-*−–] |\*\*|\] ?× ?\[")  # a bullet, NumPy's power of each cell, a cross product
_NAMES = "ABCDFG"  # for the vectors and matrices of one calculation
_LONGEST_SIDE = 10  # past it a calculation is not checked, since powers and products grow dear


@rule(
    takes={"2 * [1, 2] = [1, 2]": FALSE_STEP, "[[1, 0], [1, 1]] * [1, 2] = [1, 2]": FALSE_STEP},
    leaves={"[2, 4]/2 = [1, 2]": "| 1 | 2 |", "w - [1, 1] = [1, 2]": "| 1 | 2 |"},
    part={"kind": "grid", "key": "[1, 2]"},
)
def false_step_with_vectors(text: str, cells: Numbers, layout: Layout) -> tuple[str, Numbers, Numbers] | None:
    """A calculation in plain numbers must come to the grid that follows it."""
    working, _, result = text.rpartition("=")
    if not re.fullmatch(r" ?\[.*\]\.?", result.rstrip(), re.DOTALL):
        return None
    calculation = re.split(r"[=:\n]", working)[-1].strip()
    if _TWO_MEANINGS.search(calculation):
        return None
    drift = MOST_DRIFT if re.search(r"\.\d", calculation) else Fraction(0)
    matrices = (transposed(matrix) if layout.height == 1 else matrix for matrix in _values(calculation))
    ways = [matrix for matrix in matrices if size_of(matrix) == (layout.height, layout.width)]
    if not ways:
        return None
    for way, scale in product(ways, (1, 100)):  # the result may be in percent
        if all(_agrees(cell, way[r][c] * scale, drift) for (r, c), cell in cells.items()):
            return None
    worked = {(r, c): Quantity(ways[0][r][c], ways[0][r][c]) for r, c in cells}
    return f"{quote(calculation)} does not equal {quote(result.strip())}.", worked, cells


def _agrees(cell: Quantity, exact: Fraction, drift: Fraction) -> bool:
    """A cell may be rounded, and a decimal may be cut short."""
    gap, last_place = abs(cell.value - exact), cell.last_place or 0
    return gap <= drift * abs(exact) or 2 * gap <= last_place or gap < last_place < 1


def _values(calculation: str) -> Iterator[Matrix]:
    """By the rules of algebra, and by NumPy's. One with letters in it, or whose shapes do not fit, has no value."""
    with suppress(Unreadable, Misfit):
        check_length(calculation)
        text = clean(calculation)
        spans = _in_square_brackets(text)
        if not 0 < len(spans) <= len(_NAMES) or re.search(r"[^\W\d]", text):
            return
        matrices = {}
        for name, (start, end) in zip(_NAMES, reversed(spans), strict=False):
            matrices[name] = _matrix(text[start + 1 : end - 1])
            text = f"{text[:start]} {name} {text[end:]}"
        expr = parse(text.replace("@", "*").strip(), list(matrices))
        evaluator = Evaluator(matrices, is_lenient=True)
        yield evaluator.value(expr)
        if "*" in text:
            yield evaluator.value(_cell_by_cell(expr))


def _cell_by_cell(expr: Expr) -> Expr:
    if not isinstance(expr, tuple):
        return expr
    return ("hadamard" if expr[0] == "mul" else expr[0], *map(_cell_by_cell, expr[1:]))


def _in_square_brackets(text: str) -> list[tuple[int, int]]:
    return list(bracketed(re.sub("[(){}]", " ", text)))


def _matrix(inside: str) -> Matrix:
    """A vector is a column. Raises Unreadable."""
    rows = [inside[start + 1 : end - 1] for start, end in _in_square_brackets(inside)]
    matrix = tuple(tuple(evaluate(parse(cell.strip())) for cell in row.split(",")) for row in rows or [inside])
    if len(set(map(len, matrix))) > 1:
        raise Unreadable("The rows differ in length.")
    if max(size_of(matrix)) > _LONGEST_SIDE:
        raise Unreadable("This is too large to check.")
    return matrix if rows else transposed(matrix)
