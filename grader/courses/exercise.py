"""An exercise: a spec and, unless its keys are all in the spec, a solver."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.courses.spec import ExerciseSpec
from grader.edition import EDITION
from grader.errors import GraderError, PlacedError
from grader.files import stamp_of
from grader.kinds.base import Form


@dataclass(frozen=True, eq=False)
class Exercise:
    name: str
    spec: ExerciseSpec
    spec_path: Path
    solver_path: Path
    bundled: bool
    _forms: dict[int, dict[str, Form[Any]]] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def solver(self) -> ModuleType | None:
        if not self.solver_path.is_file():
            return None
        package = "grader.solutions" if self.bundled else _package_for(self.solver_path.parent)
        with self.solving():
            module = import_module(f"{package}.{self.name}")
        if not callable(getattr(module, "solve", None)):
            raise PlacedError(f"{self.solver_path}: there is no `solve`. Define solve(given, work).")
        return module

    @property
    def forms(self) -> dict[str, Form[Any]]:
        """What each part takes, as far as that is the same in every variant."""
        return self.forms_in(EDITION)

    def forms_in(self, edition: int) -> dict[str, Form[Any]]:
        if edition not in self._forms:
            forms = {}
            for name, part in self.spec.parts.items():
                with self.reading(f"parts.{name}"):
                    forms[name] = part.own.in_edition(edition).form()
            self._forms[edition] = forms
        return self._forms[edition]

    @contextmanager
    def reading(self, place: str, faults: type[GraderError] = GraderError) -> Iterator[None]:
        """Name the place in the spec in any fault raised inside."""
        try:
            yield
        except faults as error:
            placed = isinstance(error, PlacedError)
            raise PlacedError(str(error) if placed else f"{self.spec_path}: {place}: {error}") from None

    @contextmanager
    def solving(self, seed: int | str = 0) -> Iterator[None]:
        """Run the author's code repeatably, and turn whatever it raises into a fault that names its line."""
        try:
            with _sympy_seeded(seed):
                yield
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if Path(frame.filename).name == self.solver_path.name]
            line = error.lineno if isinstance(error, SyntaxError) else lines[-1] if lines else None
            cause = (
                str(error) if isinstance(error, GraderError) else f"{type(error).__name__}: {error}. Mend the solver."
            )
            raise PlacedError(f"{self.solver_path}{f', line {line}' if line else ''}: {cause}") from None


@contextmanager
def _sympy_seeded(seed: int | str) -> Iterator[None]:
    """`equals` and `simplify` try random points, and a verdict that varied would make another draw the fair one."""
    from sympy.core.random import rng

    state = rng.getstate()
    rng.seed(seed)
    try:
        yield
    finally:
        rng.setstate(state)


def _package_for(folder: Path) -> str:
    """A package whose path is a course's solutions/, so that solvers can import each other without sys.path.

    Its name changes with any file there. Otherwise a site that runs for weeks would mark by code that was corrected.
    """
    name = f"_grader_course_{stamp_of(folder)}"
    package = sys.modules.setdefault(name, ModuleType(name))
    package.__path__ = [str(folder.resolve())]
    return name
