"""A course: a folder with exercises/ and solutions/. Whatever it lacks comes from the bundled one."""

from importlib import import_module
from pathlib import Path

from grader.courses.assignment import Assignment, chosen_points
from grader.courses.exercise import Exercise
from grader.courses.pool import check_pool, listed_exercises, pool_of
from grader.courses.spec import NAME, AssignmentSpec, ExerciseSpec, read_spec
from grader.courses.terms import Terms
from grader.errors import CourseError, GraderError, quote, suggest


def bundled(folder: str) -> Path:
    """Where the package keeps exercises, solutions or templates."""
    return Path(import_module(f"grader.{folder}").__path__[0])


class Course:
    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = None if folder is None else Path(folder)
        if self.folder and not (self.folder / "exercises").is_dir():
            raise GraderError(f"{folder} is not a course: it has no exercises folder. Make one with `grader init`.")
        self._own = _specs_in(self.folder / "exercises" if self.folder else bundled("exercises"))
        self._paths = _specs_in(bundled("exercises")) | self._own
        self._specs: dict[str, ExerciseSpec | AssignmentSpec] = {}
        self._exercises: dict[str, Exercise] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._paths

    def names(self) -> list[str]:
        """Its own exercises and assignments."""
        return sorted(self._own)

    def _suggest(self, name: str) -> str:
        return suggest(name, self._paths) + ("" if self.folder else " For a course of your own, add --course.")

    def spec(self, name: str) -> ExerciseSpec | AssignmentSpec:
        if name not in self._paths:
            raise GraderError(f"There is no assignment or exercise {quote(name)}. {self._suggest(name)}")
        if name not in self._specs:
            self._specs[name] = read_spec(self._paths[name])
        return self._specs[name]

    def exercise(self, name: str) -> Exercise:
        if name not in self._exercises:
            spec, path = self.spec(name), self._paths[name]
            if not isinstance(spec, ExerciseSpec):
                raise GraderError(f"“{name}” is an assignment. Name an exercise here.")
            if not NAME.fullmatch(path.stem):
                raise CourseError(f"{path}: an exercise's name is lower-case letters, digits and _. Rename the file.")
            own = self.folder if name in self._own else None
            solver = (own / "solutions" if own else bundled("solutions")) / f"{name}.py"
            self._exercises[name] = Exercise(name, spec, path, solver, own is None)
        return self._exercises[name]

    def assignment(self, name: str, issued: AssignmentSpec | None = None) -> Assignment:
        """An exercise's name gives an assignment of that one exercise."""
        spec = self.spec(name := name.casefold())
        if isinstance(spec, ExerciseSpec):
            spec = AssignmentSpec([name], spec.title)
        return self._from_file(name, spec, str(self._paths[name]), issued)

    def _from_file(self, name: str, spec: AssignmentSpec, source: str, issued: AssignmentSpec | None) -> Assignment:
        """`issued` is a class's stored copy. The terms that its students were given are never refused."""
        assignment = self.assemble(name, spec, source)
        is_as_issued = issued and (issued.due, issued.late_penalty) == (spec.due, spec.late_penalty)
        if assignment.terms.penalty and not spec.due and not is_as_issued:
            raise CourseError(
                f"{source}: late_penalty: there is no `due`, so nothing would ever be late. Add that key. "
                "To go by Gradescope's due date, rename this one gradescope_late_penalty."
            )
        if issued and (issued.pick, pool_of(issued)) != (spec.pick, pool_of(spec)):
            raise CourseError(
                f"{source}: pick: students have their exercises already, so neither `pick` nor what it picks from "
                "can change. Undo that edit, or issue a new class."
            )
        return assignment

    def assemble(self, name: str, spec: AssignmentSpec, source: str) -> Assignment:
        exercises = {}
        for wanted in listed_exercises(spec):
            if wanted not in self:
                raise CourseError(f"{source}: exercises: there is no “{wanted}”. {self._suggest(wanted)}")
            exercises[wanted] = self.exercise(wanted)
        try:
            Terms.of(spec)
            points = chosen_points(spec, exercises)
            assignment = Assignment(name, spec, exercises, points, self.folder).with_only(points)
            check_pool(spec, assignment.exercise_points)
        except CourseError as error:
            raise CourseError(f"{source}: {error}") from None
        return assignment

    def named_by_instructor(self, name: str, issued: AssignmentSpec | None = None) -> Assignment:
        """An assignment by name or by the path of its TOML file. An answer file's header gets no such choice."""
        if not name.endswith(".toml"):
            return self.assignment(name, issued)
        if not Path(name).is_file() or not isinstance(spec := read_spec(Path(name)), AssignmentSpec):
            raise GraderError(f"{name} is not an assignment file. It needs a list of `exercises`.")
        return self._from_file(Path(name).stem.casefold(), spec, name, issued)


def _specs_in(folder: Path) -> dict[str, Path]:
    return {path.stem.casefold(): path for path in sorted(folder.glob("[!._]*.toml"))}
