"""The TOML files of a course: what they may hold, and what is said when they hold something else."""

import re
import tomllib
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from grader.errors import CourseError, GraderError, suggest
from grader.files import decode
from grader.kinds import KINDS
from grader.kinds.tolerance import Tolerance

NAME = re.compile(r"[a-z][a-z0-9_]*")
MAX_STEPS = 20
Level = Literal["marks", "hints", "solutions"]
Range = tuple[Decimal, Decimal]
S = TypeVar("S", bound=Struct)


class StepSpec(Struct, frozen=True):
    text: str
    needs: tuple[str, ...] = ()
    refute: str = ""


class RubricSpec(Struct, frozen=True):
    text: str
    points: Decimal


class PartSpec(Struct, frozen=True):
    ask: str
    kind: str = "number"
    points: Decimal = Decimal(1)
    tolerance: str = "2sf"
    hint: str = ""
    solution: str = ""
    figure: str = ""
    carry: Decimal = Decimal(1)
    key: Any = None
    wrong: dict[str, Any] = {}
    range: Range | None = None
    unit: str = ""
    log_base: Annotated[int, Meta(ge=2)] | None = None
    variables: dict[str, Range] | list[str] = []
    constraints: tuple[str, ...] = ()
    options: dict[str, str] | list[str] = []
    members: Literal["spans", "numbers", "words"] = "words"
    tokens: str = ""
    count: Annotated[int, Meta(ge=1)] = 1
    optional: tuple[str, ...] = ()
    conditions: dict[str, str] = {}
    steps: dict[str, StepSpec] = {}
    rubric: dict[str, RubricSpec] = {}


class ExerciseSpec(Struct, frozen=True):
    title: str
    parts: dict[str, PartSpec]
    statement: str = ""
    source: str = ""
    original: dict[str, Any] = {}
    mistakes: dict[str, str] = {}


class AssignmentSpec(Struct, frozen=True):
    exercises: Annotated[list[str], Meta(min_length=1)]
    title: str = ""
    leave_out: tuple[str, ...] = ()
    prose: bool = True
    points: dict[str, Decimal] = {}
    feedback: Level | None = None
    attempts: Literal["latest", "best"] = "latest"
    due: str = ""
    timezone: str = ""
    late_penalty: str = "0%"
    day_first: bool | None = None


def read_spec(path: Path) -> ExerciseSpec | AssignmentSpec:
    try:
        table = tomllib.loads(decode(path.read_bytes()), parse_float=Decimal)
        _check_escapes(table, "")
        return _assignment(table) if "exercises" in table else _exercise(table)
    except tomllib.TOMLDecodeError as error:
        remedy = "Put text with backslashes in single quotes." if "\\" in str(error) else "Correct the TOML there."
        raise CourseError(f"{path}: {error}. {remedy}") from None
    except GraderError as error:
        raise CourseError(f"{path}: {error}") from None


def _check_escapes(value: Any, place: str) -> None:
    """In TOML's double quotes, the start of \\frac or \\times silently becomes a control character."""
    for name, inner in value.items() if isinstance(value, dict) else ():
        _check_escapes(inner, f"{place}.{name}".lstrip("."))
    if isinstance(value, str) and re.search(r"[\b\f]|\$[^$]*(\t|\r)[a-z]", value):
        raise CourseError(f"{place}: a backslash was read as an escape. Put text with backslashes in single quotes.")


def _convert(table: Any, record: type[S], place: str) -> S:
    if not isinstance(table, dict):
        raise CourseError(f"{place}: this must be a table. Put its keys under a [{place}] heading.")
    for key in table:
        if key not in record.__struct_fields__:
            raise CourseError(f"{place}: “{key}” is not a known key. {suggest(key, record.__struct_fields__)}")
    try:
        return msgspec.convert(table, record)
    except msgspec.ValidationError as error:
        cause = str(error).replace("Object missing required field", "add the key").replace("`$.", "`")
        raise CourseError(f"{place}: {cause}. See the spec reference for what this key takes.") from None


def _assignment(table: dict[str, Any]) -> AssignmentSpec:
    if isinstance(due := table.get("due"), date):
        table["due"] = due.isoformat() if isinstance(due, datetime) else f"{due}T23:59:59"
    if isinstance(points := table.get("points"), dict):
        nested = {f"{a}.{b}": v for a, inner in points.items() if isinstance(inner, dict) for b, v in inner.items()}
        table["points"] = {name: value for name, value in points.items() if not isinstance(value, dict)} | nested
    return _convert(table, AssignmentSpec, "the assignment")


def _exercise(table: dict[str, Any]) -> ExerciseSpec:
    parts = table.get("parts")
    spec = _convert({**table, "parts": {}}, ExerciseSpec, "top level")
    if not parts or not isinstance(parts, dict):
        raise CourseError("there are no parts. Add one under a heading like [parts.answer].")
    return msgspec.structs.replace(spec, parts={name: _part(name, part, spec) for name, part in parts.items()})


def _part(name: str, table: Any, exercise: ExerciseSpec) -> PartSpec:
    place = f"parts.{name}"
    if isinstance(table, dict):
        if isinstance(amount := table.get("tolerance"), int | Decimal):
            raise CourseError(f'{place}: a tolerance is text. Write "abs {amount}", or one like "2sf" or "rel 1%".')
        for field, record in (("steps", StepSpec), ("rubric", RubricSpec)):
            if isinstance(items := table.get(field), dict):
                table[field] = {key: _convert(item, record, f"{place}.{field}.{key}") for key, item in items.items()}
    part = _convert(table, PartSpec, place)
    try:
        if not NAME.fullmatch(name):
            raise CourseError("a part's name is lower-case letters, digits and _. Rename it.")
        _check(part, exercise)
    except GraderError as error:
        raise CourseError(f"{place}: {error}") from None
    return part


def _check(part: PartSpec, exercise: ExerciseSpec) -> None:
    Tolerance.parse(part.tolerance)
    if part.kind not in KINDS:
        raise CourseError(f"“{part.kind}” is not a kind of answer. {suggest(part.kind, KINDS)}")
    if not (part.points.is_finite() and part.points >= 0 and part.carry.is_finite() and 0 <= part.carry <= 1):
        raise CourseError("`points` must be 0 or more, and `carry` a share from 0 to 1.")
    needed = {"formula": "variables", "proof": "steps", "prose": "solution"}.get(part.kind)
    if needed and not getattr(part, needed):
        raise CourseError(f"a {part.kind} part needs `{needed}`. Add that key.")
    for mistake in part.wrong.keys() - exercise.mistakes.keys():
        raise CourseError(f"`wrong` names “{mistake}”. Add its message under [mistakes].")
    if part.steps and not 0 < sum(not step.refute for step in part.steps.values()) <= len(part.steps) <= MAX_STEPS:
        raise CourseError(f"a proof needs a true step, and takes {MAX_STEPS} steps at most.")
    earlier: list[str] = []
    for name, step in part.steps.items():
        for need in set(step.needs) - set(earlier):
            raise CourseError(f"step “{name}” needs “{need}”, which is no true step above it. {suggest(need, earlier)}")
        earlier += [] if step.refute else [name]
