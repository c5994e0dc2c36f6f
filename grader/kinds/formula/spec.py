"""The keys of a formula part."""

from typing import Annotated, Any, Literal

from msgspec import Meta, field

from grader.errors import CourseError, quote, suggest
from grader.kinds.base import Form
from grader.kinds.formula.antiderivative import Antiderivative
from grader.kinds.formula.comparers import UP_TO
from grader.kinds.formula.form import Formula
from grader.kinds.formula.matrix_form import MatrixFormula
from grader.kinds.number.form import Measured
from grader.kinds.number.spec import Imaginary, imaginary_letters
from grader.maths.bounds import Bounds, Range, ranges_of
from grader.maths.domain import domain
from grader.maths.spelling import canonical_name
from grader.maths.tolerance import Tolerance


class FormulaSpec(Measured, frozen=True):
    names_key = "variables"

    variables: dict[str, Range] | list[str] = []
    constraints: tuple[str, ...] = ()
    shapes: dict[str, Annotated[tuple[str | int, ...], Meta(min_length=1, max_length=2)]] = {}
    up_to: str = ""
    with_respect_to: str = ""
    require_constant: bool = False
    written: Literal["", "expanded", "factored", "lowest terms"] = field(default="", name="form")
    imaginary: Imaginary = ""

    def check(self) -> None:
        super().check()
        names = [name for name, _ in ranges_of(self.variables)]
        if not (names or self.shapes):
            raise CourseError("a formula part needs `variables`. Add that key.")
        if self.up_to not in UP_TO:
            raise CourseError(f"up_to: {quote(self.up_to)} is not known. {suggest(self.up_to, filter(None, UP_TO))}")
        if (self.require_constant or self.with_respect_to) and self.up_to != "constant":
            raise CourseError('`require_constant` and `with_respect_to` go with up_to = "constant". Add that key.')
        if self.with_respect_to and canonical_name(self.with_respect_to) not in names:
            raise CourseError(f"with_respect_to: {quote(self.with_respect_to)} is not one of the `variables`.")
        if self.imaginary in names:
            raise CourseError(f"{self.imaginary} is the imaginary unit, so take it out of `variables`.")
        if self.shapes and (self.up_to or self.written or self.imaginary):
            raise CourseError("a formula with `shapes` takes no `up_to`, `form` or `imaginary`. Remove that key.")

    def as_answer(self, value: Any, options: tuple[str, ...]) -> Any:
        return self.read_back(value, options) if self.shapes else value

    def form(self) -> Form[Any]:
        shapes = {canonical_name(name): shape for name, shape in self.shapes.items()}
        ranges = tuple(each for each in ranges_of(self.variables) if each[0] not in shapes)
        where = domain(ranges, self.constraints)
        if shapes:
            return MatrixFormula(where, shapes)
        tolerance = Tolerance.parse(self.tolerance) if self.tolerance else Form.tolerance
        comparer = UP_TO[self.up_to](canonical_name(self.with_respect_to))
        letters = imaginary_letters(self.imaginary, [name for name, _ in ranges])
        keys = where, tolerance, Bounds.of(self.range), self.log_base, comparer, self.written, letters
        return Antiderivative(*keys, self.require_constant) if self.up_to == "constant" else Formula(*keys)
