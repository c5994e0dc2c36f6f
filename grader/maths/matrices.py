"""Formulas in vectors and matrices: their values, in small matrices of fractions."""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce

from grader.errors import Unreadable
from grader.maths.expression import OPERATIONS, Expr, evaluate, subtrees, variables

Matrix = tuple[tuple[Fraction, ...], ...]  # a number is 1 by 1, and a vector is a column
Size = tuple[int, int]
_LARGEST_POWER, _MOST_BITS = 8, 4000


class Misfit(Exception):
    """Two shapes that an operation cannot take."""

    def __init__(self, expr: Expr, left: Size, right: Size) -> None:
        super().__init__()
        self.expr, self.left, self.right = expr, left, right


def size_of(matrix: Matrix) -> Size:
    return len(matrix), len(matrix[0])


def transposed(matrix: Matrix) -> Matrix:
    return tuple(zip(*matrix, strict=True))


def identity(size: int) -> Matrix:
    return tuple(tuple(Fraction(row == column) for column in range(size)) for row in range(size))


def _cell_by_cell(function: Callable[..., Fraction], expr: Expr, *operands: Matrix) -> Matrix:
    """A number goes with every cell."""
    sizes = list(dict.fromkeys(size for size in map(size_of, operands) if size != (1, 1))) or [(1, 1)]
    if sizes[1:]:
        raise Misfit(expr, *sizes[:2])
    rows, columns = sizes[0]
    return tuple(
        tuple(
            function(*(each[row % len(each)][column % len(each[0])] for each in operands)) for column in range(columns)
        )
        for row in range(rows)
    )


def _inverse(matrix: Matrix) -> Matrix:
    rows = [[*row, *unit] for row, unit in zip(matrix, identity(len(matrix)), strict=True)]
    for at in range(len(rows)):
        rows[at:] = sorted(rows[at:], key=lambda row: not row[at])
        if not (pivot := rows[at][at]):
            raise Unreadable("This has no value: it inverts a matrix that has no inverse.")
        rows[at] = lead = [cell / pivot for cell in rows[at]]
        rows = [row if row is lead else [a - row[at] * b for a, b in zip(row, lead, strict=True)] for row in rows]
    return tuple(tuple(row[len(rows) :]) for row in rows)


def _is_square(matrix: Matrix) -> bool:
    return len(matrix) == len(matrix[0]) > 1


def _is_a_plain_number(expr: Expr) -> bool:
    return not variables(expr) and all(tree[0] in OPERATIONS for tree in subtrees(expr))


class Evaluator:
    """With `is_lenient`, a product whose shapes are the same and do not fit is taken cell by cell, as NumPy's * is."""

    def __init__(self, point: Mapping[str, Matrix], *, is_lenient: bool = False) -> None:
        self._point, self._is_lenient = point, is_lenient

    def value(self, expr: Expr) -> Matrix:
        """Raises Misfit, or Unreadable."""
        if isinstance(expr, str):
            return self._point[expr]
        if isinstance(expr, Fraction) or _is_a_plain_number(expr):
            return ((evaluate(expr),),)
        result = self._operation(expr, expr[0], list(map(self.value, expr[1:])))
        if any(max(abs(cell.numerator), cell.denominator).bit_length() > _MOST_BITS for row in result for cell in row):
            raise Unreadable("This is past the limit of what can be checked. Simplify it.")
        return result

    def _operation(self, expr: Expr, name: str, operands: list[Matrix]) -> Matrix:
        first = operands[0]
        if name == "transpose":
            return transposed(first)
        if name == "diag":
            if 1 not in size_of(first):
                raise Unreadable("diag takes a vector here.")
            cells = [cell for row in first for cell in row]
            return tuple(
                tuple(unit * cell for unit in row) for row, cell in zip(identity(len(cells)), cells, strict=True)
            )
        if name == "mul":
            return reduce(lambda left, right: self._product(expr, left, right), operands)
        if name == "dot":
            is_of_vectors = size_of(first) == size_of(operands[1]) and len(first[0]) == 1
            return self._product(expr, transposed(first) if is_of_vectors else first, operands[1])
        if name == "pow" and _is_square(first):
            return self._power(expr, first, operands[1])
        if name in ("add", "div") and any(map(_is_square, operands[1:])) and size_of(first) == (1, 1):
            raise Unreadable("It is not clear how a number and a matrix go together here. Write I, or the inverse.")
        if name == "div" and _is_square(operands[1]):
            raise Unreadable("A matrix cannot be divided by. Write its inverse, on the side where it belongs.")
        name = "mul" if name == "hadamard" else name
        return _cell_by_cell(lambda *cells: evaluate((name, *cells)), expr, *operands)

    def _product(self, expr: Expr, left: Matrix, right: Matrix) -> Matrix:
        sizes = size_of(left), size_of(right)
        if (1, 1) in sizes or (self._is_lenient and sizes[0] == sizes[1] and not _is_square(left)):
            return _cell_by_cell(operator.mul, expr, left, right)
        if sizes[0][1] != sizes[1][0]:
            raise Misfit(expr, *sizes)
        columns = transposed(right)
        return tuple(tuple(sum(map(operator.mul, row, column), Fraction(0)) for column in columns) for row in left)

    def _power(self, expr: Expr, base: Matrix, exponent: Matrix) -> Matrix:
        power = exponent[0][0]
        if size_of(exponent) != (1, 1) or power.denominator > 1 or abs(power) > _LARGEST_POWER:
            raise Unreadable(f"The power of a matrix must be a whole number, of {_LARGEST_POWER} at most.")
        factors = [_inverse(base) if power < 0 else base] * abs(int(power))
        return reduce(lambda left, right: self._product(expr, left, right), factors, identity(len(base)))
