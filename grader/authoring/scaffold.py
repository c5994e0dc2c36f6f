"""New courses and new exercises."""

from pathlib import Path

from grader.courses.course import Course, bundled
from grader.courses.spec import NAME
from grader.errors import GraderError, quote, suggest
from grader.files import write
from grader.kinds import DEFAULT_KIND, KINDS

_COURSE = {
    "exercises/marbles.toml": "exercise.toml",
    "solutions/marbles.py": "exercise.py",
    "exercises/homework.toml": "assignment.toml",
    "test_course.py": "verify.py",
    "README.md": "README.md",
}


def _copy(folder: Path, sources: dict[str, Path]) -> list[Path]:
    targets = [folder / name for name in sources]
    if existing := [target for target in targets if target.exists()]:
        raise GraderError(f"{existing[0]} is there already, and nothing was written. Choose another name.")
    for target, source in zip(targets, sources.values(), strict=True):
        write(target, source.read_bytes())
    return targets


def init(folder: Path) -> list[Path]:
    starters = bundled("templates") / "course"
    has_readme = (folder / "README.md").exists()
    return _copy(folder, {name: starters / file for name, file in _COURSE.items() if not (has_readme and name == file)})


def new(course: Course, name: str, model: str | None, kind: str | None = None) -> list[Path]:
    assert course.folder
    if not NAME.fullmatch(name):
        raise GraderError(f"{quote(name)} cannot name an exercise. Start with a letter, and use only a-z, 0-9 and _.")
    spec, solver = (bundled("templates") / "course" / f"exercise.{suffix}" for suffix in ("toml", "py"))
    if model and kind:
        raise GraderError("Give --from or --kind, and not both.")
    if kind and kind not in KINDS:
        raise GraderError(f"{quote(kind)} is not a kind of answer. {suggest(kind, KINDS)}")
    if kind and kind != DEFAULT_KIND:
        spec, solver = (bundled("templates") / "kinds" / f"{kind}.{suffix}" for suffix in ("toml", "py"))
    if model:
        spec, solver = course.exercise(model).spec_path, course.exercise(model).solver_path
    return _copy(
        course.folder, {f"exercises/{name}.toml": spec} | ({f"solutions/{name}.py": solver} if solver.exists() else {})
    )
