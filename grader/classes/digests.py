"""Digests that tell whether what was made earlier is still current."""

import hashlib
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from grader.courses.assignment import Assignment
from grader.courses.course import bundled
from grader.files import files_in
from grader.kinds.base import Spec
from grader.workers.tickets import Setup


def digest(*pieces: object) -> str:
    return hashlib.sha256(repr(pieces).encode()).hexdigest()[:16]


@cache
def _bundled_solvers() -> list[Path]:
    """These stay as they are while the grader runs."""
    return files_in(bundled("solutions"))


def _of_files(start: str, paths: Iterable[Path]) -> str:
    whole = hashlib.sha256(start.encode())
    for path in paths:
        whole.update(path.read_bytes())
    return whole.hexdigest()[:16]


def of_course(setup: Setup) -> str:
    """The assignment, its specs, and all that lies beside its solvers."""
    exercises = setup.assignment.exercises.values()
    paths = [exercise.spec_path for exercise in exercises]
    for folder, is_bundled in sorted({(exercise.solver_path.parent, exercise.bundled) for exercise in exercises}):
        paths += _bundled_solvers() if is_bundled else files_in(folder)
    # Stored classes hold digests that start so, and that spell an unset `unreadable` so.
    return _of_files("0.1.0" + setup.spec.replace('"unreadable":null', '"unreadable":"zero"'), paths)


@cache
def of_engine() -> str:
    """The grader's own code, which may change between releases that share a version."""
    package = Path(__file__).parent.parent
    return _of_files("", files_in(package))


def of_templates(course: Path | None) -> str:
    """With the pictures and files that lie beside the specs."""
    own = files_in(course / "templates") if course else []
    beside = [path for path in files_in(course / "exercises") if path.suffix != ".toml"] if course else []
    return _of_files(_of_bundled_templates(), [*own, *beside])


@cache
def _of_bundled_templates() -> str:
    return _of_files(of_engine(), files_in(bundled("templates")))


class Wording(NamedTuple):
    """What the specs put on a sheet."""

    digest: str
    former: str  # as classes from 0.2.0 hold it

    def is_current(self, stored: str) -> bool:
        return stored in self


def of_wording(assignment: Assignment) -> Wording:
    exercises = [(exercise.spec.title, exercise.spec.statement) for exercise in assignment.exercises.values()]
    terms = assignment.spec.due, assignment.spec.timezone

    def with_keys(keys: Callable[[Spec], object]) -> str:
        specs = {id: assignment.part(id) for id in assignment.points}
        parts = [(id, assignment.points[id], spec.ask, keys(spec.own)) for id, spec in specs.items()]
        return digest(assignment.title, *terms, exercises, parts, *sorted(assignment.bonus))

    return Wording(with_keys(lambda spec: (type(spec).__name__, _chosen_keys(spec))), with_keys(_FormerKeys))


def _chosen_keys(spec: Spec) -> list[tuple[str, object]]:
    """Without those at their defaults, so that no sheet is outdated when a kind gains a key."""
    plain = type(spec)()
    names = sorted(spec.__struct_fields__)
    return [(name, getattr(spec, name)) for name in names if getattr(spec, name) != getattr(plain, name)]


# Classes from 0.2.0 hold digests of just these keys, in this order, with their defaults written out.
_FORMER_KEYS = {
    "ChoiceSpec": "options reasons",
    "DerivationSpec": "variables constraints whole terms definitions milestones log_base",
    "FormulaSpec": "tolerance range log_base variables constraints",
    "GridSpec": "tolerance range log_base rows columns cells options given",
    "IntervalSpec": "tolerance range log_base unit strict",
    "NumberSpec": "tolerance range log_base unit",
    "ProofSpec": "steps",
    "SelectSpec": "options reasons",
    "SentenceSpec": "options optional slots links",
    "SentencesSpec": "options optional slots links count",
    "SequenceSpec": "options ranking tokens tolerance",
    "SetSpec": "members options tolerance tokens",
    "TableSpec": "tolerance range log_base options unit",
    "TreeSpec": "options",
}


class _FormerKeys(NamedTuple):
    spec: Spec

    def __repr__(self) -> str:
        kind = type(self.spec).__name__
        keys = {name: getattr(self.spec, name) for name in _FORMER_KEYS.get(kind, "").split()}
        keys.update(_chosen_keys(self.spec))
        if keys.get("tolerance") == "":
            keys["tolerance"] = "2sf"
        return f"{kind}({', '.join(f'{name}={value!r}' for name, value in keys.items())})"
