"""Digests that tell whether what was made earlier is still current."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from grader.courses.assignment import Assignment
from grader.courses.course import bundled
from grader.workers.tickets import Setup


def digest(*pieces: object) -> str:
    return hashlib.sha256(repr(pieces).encode()).hexdigest()[:16]


def _files_in(folder: Path) -> list[Path]:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [path for path in paths if not path.name.startswith(".") and "__pycache__" not in path.parts]


def _of_files(start: str, paths: Iterable[Path]) -> str:
    whole = hashlib.sha256(start.encode())
    for path in paths:
        whole.update(path.read_bytes())
    return whole.hexdigest()[:16]


def of_course(setup: Setup) -> str:
    """The assignment, its specs, and all that lies beside its solvers."""
    exercises = setup.assignment.exercises.values()
    folders = sorted({exercise.solver_path.parent for exercise in exercises})
    paths = [*(exercise.spec_path for exercise in exercises), *(p for folder in folders for p in _files_in(folder))]
    return _of_files(f"0.1.0{setup.spec}", paths)  # classes of format 1 hold digests that start so


@cache
def of_engine() -> str:
    """The grader's own code, which may change between releases that share a version."""
    package = Path(__file__).parent.parent
    return _of_files("", _files_in(package))


def of_templates(course: Path | None) -> str:
    """With the pictures and files that lie beside the specs."""
    folders = [bundled("templates"), *([course / "templates"] if course else [])]
    beside = [path for path in _files_in(course / "exercises") if path.suffix != ".toml"] if course else []
    return _of_files(of_engine(), [*(path for folder in folders for path in _files_in(folder)), *beside])


def of_wording(assignment: Assignment) -> str:
    """What the specs put on a sheet."""
    exercises = [(exercise.spec.title, exercise.spec.statement) for exercise in assignment.exercises.values()]
    parts = [(id, worth, assignment.part(id).ask, assignment.part(id).own) for id, worth in assignment.points.items()]
    terms = assignment.spec.due, assignment.spec.timezone
    return digest(assignment.title, *terms, exercises, parts, *sorted(assignment.bonus))
