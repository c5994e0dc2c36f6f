"""The record of one run of a solver."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from grader.courses.spec import PartSpec
from grader.kinds.grid.cells import Cells
from grader.maths.solver_values import is_float, is_truth, to_solver


class Unmet(NamedTuple):
    condition: str
    values: dict[str, Any]


class Slip(NamedTuple):
    """One of the solver's quantities, with another value."""

    quantity: str
    value: Fraction


Mistakes = frozenset[str | Slip]  # the author's, by name, and slips


class Entry(NamedTuple):
    value: Any
    check: Callable[[Any], Any] | None
    options: tuple[str, ...]
    mistakes_before: tuple[str, ...]
    quantities_before: int = 0

    def as_checked(self, answer: Any) -> Any:
        """A student's answer as `check` gets it: an array or a matrix if the example is one."""
        return _like(self.value, answer) if hasattr(self.value, "shape") or is_float(self.value) else answer

    def has_value_of(self, other: "Entry") -> bool:
        if type(self.value) is not type(other.value):
            return False
        if hasattr(self.value, "tolist"):  # an array's == compares cell by cell
            return bool(self.value.tolist() == other.value.tolist())
        try:
            return bool(self.value == other.value)
        except ValueError:  # a list of arrays
            return False


class Finished(BaseException):
    """Ends a run that has reached the last part of interest."""


@dataclass
class Run:
    """What a solver was told, and what it did."""

    mistakes: Mistakes
    answers: Mapping[str, Any]
    until: str  # the last part of interest, or "" for all
    asked: dict[str, None] = field(default_factory=dict)  # the mistakes, in order
    entries: dict[str, Entry] = field(default_factory=dict)
    quantities: dict[str, Any] = field(default_factory=dict)
    shown: dict[str, Any] = field(default_factory=dict)
    attached: dict[str, Any] = field(default_factory=dict)
    expected: dict[str, Any] = field(default_factory=dict)  # by part: its entry, as the part's kind holds values
    fault: str = ""  # what ended it early, with the solver's line
    is_acceptable: bool = True


class Work:
    """What `solve(given, work)` writes on.

    The key is one run of the solver. A named mistake is a run in which `mistake` says yes, and a slip one in which
    `quantity` returns another value. Error carried forward is a run in which `part` returns the student's values.

    docs/python.md has a small solver that uses every method, with the marks that it gives.
    """

    def __init__(
        self,
        mistakes: Mistakes = frozenset(),
        answers: Mapping[str, Any] | None = None,
        until: str = "",
        parts: Mapping[str, PartSpec] | None = None,
    ) -> None:
        self._parts = parts or {}
        self._run = Run(mistakes, answers or {}, until)
        self._slips = dict(slip for slip in mistakes if isinstance(slip, Slip))

    def mistake(self, name: str) -> bool:
        """True only in a run that explores this mistake."""
        self._run.asked[name] = None
        return name in self._run.mistakes

    def quantity(self, name: str, value: Any) -> Any:
        """Name a number of the working, and return the value to go on with: this one, or one that a student used.

        A list of numbers is never slipped, but a student may round its members.
        """
        if name in self._run.quantities:
            raise ValueError(f"work.quantity({name!r}) is called twice. Give each quantity its own name")
        if name in self._slips:
            value = _like(value, self._slips[name])
        self._run.quantities[name] = value = to_solver(value) if type(value) in (int, Fraction) else value
        return value

    def part(
        self, name: str, value: Any, *, check: Callable[[Any], Any] | None = None, options: Iterable[object] = ()
    ) -> Any:
        """Record a part's key, and return the value to go on with: the key, or the student's own answer.

        With `check`, any answer for which it returns None or True is right, and `value` is an example.
        `options` are the choices, labels or words that the part takes, where they differ by variant.
        """
        if name in self._run.entries:
            raise ValueError(f"work.part({name!r}) is called twice. Call it once")
        listed = tuple(map(str, options)) if options else ()
        self._run.entries[name] = Entry(value, check, listed, tuple(self._run.asked), len(self._run.quantities))
        if name == self._run.until:
            raise Finished
        if name in self._parts:
            value = self._parts[name].own.as_answer(value, listed)
        if name in self._run.answers:
            return _like(value, self._run.answers[name])
        return to_solver(value) if type(value) in (int, Fraction) else value

    def grid(self, name: str, *, rows: Iterable[object], columns: Iterable[object]) -> Cells:
        """An empty grid with these labels, to fill in cell by cell and then give to `part` under the same name."""
        return Cells(rows, columns, self._run.answers.get(name))

    def show(self, **values: Any) -> None:
        """Make values available to the spec's texts."""
        self._run.shown.update(values)

    def attach(self, name: str, content: str | bytes | Callable[[], str | bytes]) -> None:
        """Make a file of this variant's, for the texts to show as `![…](name)` or offer as `[…](name)`.

        A function is called only when a sheet is made, and not in every run.
        """
        self._run.attached[name] = content

    def unmet(self, condition: str, **values: Any) -> object:
        """What a `check` returns to name the condition that failed. Its message can use `values`."""
        return Unmet(condition, values)

    def require(self, condition: object) -> None:
        """Have the data drawn again unless `condition` holds. The original data is exempt."""
        if self._run.is_acceptable and not condition:
            self._run.is_acceptable = False


def _like(key: Any, value: Any) -> Any:
    """A student's `value` in the type that the solver has for it, so that the solver's own library takes it."""
    if is_truth(key):
        return value in ("yes", "true")
    if isinstance(key, Cells):
        return key  # it reads the student's cells already
    if is_float(key) and value is not None:
        return float(value)
    if getattr(key, "is_Matrix", False):
        return type(key)(value)
    if getattr(key, "ndim", 0) and key.dtype.kind in "fiu":
        array = key.astype(float)
        array[...] = value
        return array
    if isinstance(key, dict) and isinstance(value, dict):
        return {label: _like(key.get(label), cell) for label, cell in value.items()}
    if isinstance(key, list | tuple) and isinstance(value, list | tuple) and len(key) == len(value):
        cells = list(map(_like, key, value))
        return key._make(cells) if hasattr(key, "_make") else type(value)(cells)
    return value


def run_of(work: Work) -> Run:
    """The record that `work` keeps. Solvers have no use for it, so it is no attribute that they see."""
    return work._run
