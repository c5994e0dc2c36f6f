"""A formula in vectors and matrices, in which order and transposes count."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, reduce
from random import Random
from typing import Any

from grader.errors import CourseError, GraderError, Unreadable
from grader.kinds.base import RIGHT, Form, Judgement, Prompt, Reading, Setting, wrong
from grader.kinds.diagnosis import Diagnosis, Fault
from grader.kinds.formula.form import check_declared, listed
from grader.kinds.formula.matrix_reader import SIGNS, as_typed, with_signs, with_signs_as_names
from grader.maths import printing
from grader.maths.domain import Domain
from grader.maths.expression import Expr, subtrees, variables
from grader.maths.matrices import Evaluator, Matrix, Misfit, Size, identity, size_of
from grader.maths.solver_values import real_from_solver
from grader.maths.spelling import canonical_name
from grader.reading.question_words import QuestionWords
from grader.reading.values import Notation
from grader.reading.working import read_working

Shape = tuple[str | int, ...]  # a vector's length, or a matrix's rows and columns
IDENTITY = "I"
_POINTS, _LARGEST_SIZE = 3, 7
_FROM_SYMPY = {"MatAdd": "add", "MatMul": "mul", "Transpose": "transpose", "MatPow": "pow"}
_CLOSE = Fraction(1, 10**30)


@dataclass(frozen=True)
class MatrixFormula(Form[Expr], Diagnosis[Expr]):
    noun = "a formula"

    numbers: Domain
    shapes: Mapping[str, Shape]
    first_is_longest: bool = False

    def in_variant(self, setting: Setting) -> "MatrixFormula":
        """X^T X has an inverse only if X has more rows than columns."""
        forms = (self, replace(self, first_is_longest=True))
        return next((form for form in forms if form.can_work_out(setting.value)), self)

    def can_work_out(self, key: Any) -> bool:
        with suppress(GraderError, Misfit):
            self._values(self.key_from(key))
            return True
        return False

    @cached_property
    def _sizes(self) -> dict[str | int, int]:
        """Each length gets a small one of its own, so that no two fit by chance."""
        lengths = list(dict.fromkeys(length for shape in self.shapes.values() for length in shape if length != 1))
        if len(lengths) >= _LARGEST_SIZE:
            raise CourseError(f"`shapes` can have {_LARGEST_SIZE - 1} different lengths at most.")
        return {1: 1} | {
            length: size for size, length in enumerate(lengths[::-1] if self.first_is_longest else lengths, 2)
        }

    @cached_property
    def _points(self) -> list[dict[str, Matrix]]:
        rng, points = Random(0), []
        for at, numbers in enumerate(self.numbers.points[:_POINTS]):
            point: dict[str, Matrix] = {name: ((value,),) for name, value in numbers.items()}
            lowest = -999 if at else 1  # the first is for logarithms, and the others for abs and max
            for name, shape in self.shapes.items():
                rows, columns = (self._sizes[length] for length in (*shape, 1)[:2])
                cells = [[Fraction(rng.randrange(lowest, 999, 2), 1009) for _ in range(columns)] for _ in range(rows)]
                point[name] = identity(rows) if name == IDENTITY else tuple(map(tuple, cells))
            points.append(point)
        return points

    def prompt(self) -> Prompt:
        names = [name for name, _ in self.numbers.ranges]
        how = (
            f"A formula in {listed([*self.shapes, *names])}. Vectors are columns. "
            "Write A^T for a transpose, and .* or ⊙ for a product cell by cell."
        )
        return Prompt(how, note={"names": names, "shapes": self.shapes})

    def parse(self, text: str, question: QuestionWords) -> Reading[Expr]:
        point = {name: matrix[0][0] for name, matrix in self._points[0].items()} | SIGNS
        try:
            working = read_working(with_signs_as_names(text), Notation(tuple(point), point, question=question))
        except Unreadable as error:
            raise Unreadable(as_typed(str(error)).replace(f", {', '.join(SIGNS)}", "")) from None
        if false := next((step for step in working.steps if step.is_false), None):
            raise Unreadable(f"A step of the working is false, so the grader gives no mark: {as_typed(false.note)}")
        return Reading(
            with_signs(working.chain[-1].expr), rivals=tuple(with_signs(each.expr) for each in working.rivals)
        )

    def adopt(self, value: Any) -> Expr:
        expr = _from_sympy(value)
        check_declared(variables(expr), self._points[0], "shapes")
        return expr

    def release(self, value: Expr) -> str:
        return self.show(value)

    def show(self, value: Expr) -> str:
        return printing.text(value)

    def typeset(self, value: Expr) -> str:
        return f"${self._latex(value)}$"

    def _latex(self, value: Expr) -> str:
        """Only a dot that was typed is shown, since between vectors it means something else."""
        has_a_dot = any(tree[0] == "dot" for tree in subtrees(value))
        has_two_numbers = any(
            sum(not variables(each) for each in tree[1:]) > 1 for tree in subtrees(value) if tree[0] == "mul"
        )
        latex = printing.latex(value)
        return latex if has_a_dot or has_two_numbers else latex.replace(" \\cdot ", " \\, ")

    def _values(self, expr: Expr, *, is_lenient: bool = False) -> list[Matrix | None]:
        """At each point. Raises Misfit, or Unreadable if there is none."""
        found: list[Matrix | None] = []
        faults = []
        for point in self._points:
            try:
                found.append(Evaluator(point, is_lenient=is_lenient).value(expr))
            except Unreadable as error:
                found.append(None)
                faults.append(error)
        if not any(found):
            raise faults[0]
        return found

    def _same(self, answer: Expr, key: Expr, *, is_lenient: bool = False) -> bool:
        try:
            pairs = zip(self._values(answer, is_lenient=is_lenient), self._values(key), strict=True)
        except Misfit:
            return False
        shared = [_are_close(ours, theirs) for ours, theirs in pairs if ours and theirs]
        return bool(shared) and all(shared)

    def accepts(self, answer: Expr, key: Expr) -> bool:
        return answer == key or self._same(answer, key)  # a named mistake's shapes may not fit

    def judge(self, answer: Expr, key: Expr) -> Judgement:
        if self._same(answer, key):
            return RIGHT
        if self._same(answer, key, is_lenient=True):
            raise Unreadable("This fits only if a product is taken cell by cell. Write that with .* or ⊙.")
        return wrong(next((fault.message for fault in self.faults(answer, key)), ""))

    def _named(self, size: Size) -> str:
        lengths = {size: str(length) for length, size in self._sizes.items()}
        return " × ".join(lengths[each] for each in size)

    def faults(self, answer: Expr, key: Expr) -> Iterator[Fault]:
        try:
            ours = next(filter(None, self._values(answer)))
        except Misfit as misfit:
            sizes = f"{self._named(misfit.left)} with {self._named(misfit.right)}"
            yield Fault("shapes", f"The shapes in ${self._latex(misfit.expr)}$ do not fit: it has {sizes}.")
            return
        with suppress(Misfit, Unreadable):
            theirs = next(filter(None, self._values(key)))
            if self._same(("transpose", answer), key):
                yield Fault("transposed", "This is the transpose of what is asked for.")
            elif self._same(("neg", answer), key):
                yield Fault("sign", "This has the wrong sign.")
            elif size_of(ours) != size_of(theirs):
                yield Fault("shape", f"This is {self._named(size_of(ours))}, which is not the shape that is asked for.")
            elif self._would_do_for_numbers(answer, key):
                yield Fault("order", "This would do for numbers. With matrices, check the order and the transposes.")

    def _would_do_for_numbers(self, answer: Expr, key: Expr) -> bool:
        points = ({name: (matrix[0][:1],) for name, matrix in point.items()} for point in self._points)
        has_a_bend = any(tree[0] in ("max", "min", "abs", "relu") for tree in (*subtrees(answer), *subtrees(key)))
        return not has_a_bend and all(
            _are_close(each.value(answer), each.value(key)) for each in map(Evaluator, points)
        )


def _are_close(a: Matrix, b: Matrix) -> bool:
    if size_of(a) != size_of(b):
        return False
    pairs = (pair for rows in zip(a, b, strict=True) for pair in zip(*rows, strict=True))
    return all(abs(ours - theirs) <= _CLOSE * (1 + abs(theirs)) for ours, theirs in pairs)


def _from_sympy(value: Any) -> Expr:
    name = type(value).__name__
    if name == "MatrixSymbol":
        return canonical_name(value.name)
    if name == "Identity":
        return IDENTITY
    if name == "Inverse":
        return ("pow", _from_sympy(value.arg), ("neg", Fraction(1)))
    if name == "HadamardProduct":
        return reduce(lambda left, right: ("hadamard", left, right), map(_from_sympy, value.args))
    if name == "MatMul" and value.args[0] == -1:
        return ("neg", _from_sympy(-value))
    if name in _FROM_SYMPY:
        return (_FROM_SYMPY[name], *map(_from_sympy, value.args))
    return real_from_solver(value)
