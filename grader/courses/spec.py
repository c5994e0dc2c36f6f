"""The TOML files of a course: what they may hold, and what is said when they hold something else."""

import re
import tomllib
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import msgspec
from msgspec import Meta, Struct

from grader.errors import CourseError, GraderError, suggest
from grader.files import decode
from grader.kinds import DEFAULT_KIND, KINDS
from grader.kinds.base import Spec

NAME = re.compile(r"[a-z][a-z0-9_]*")
Level = Literal["marks", "hints", "solutions"]
S = TypeVar("S", bound=Struct)
_TYPES = {"str": "text in quotes", "int": "a whole number", "bool": "true or false", "array": "a list in [ ]"}
_TYPES |= {"object": "a table", "decimal": "a number", "float": "a number", "Decimal": "a number"}


class RubricSpec(Struct, frozen=True):
    text: str
    points: Decimal


class _CommonKeys(Struct, frozen=True):
    ask: str
    kind: str = DEFAULT_KIND
    points: Decimal = Decimal(1)
    hint: str = ""
    solution: str = ""
    figure: str = ""
    carry: Decimal = Decimal(1)
    key: Any = None
    wrong: dict[str, Any] = {}
    conditions: dict[str, str] = {}
    rubric: dict[str, RubricSpec] = {}


class PartSpec(_CommonKeys, frozen=True, kw_only=True):
    own: Spec  # the keys of its kind


class ExerciseSpec(Struct, frozen=True):
    title: str
    parts: dict[str, PartSpec]
    statement: str = ""
    source: str = ""
    original: dict[str, Any] = {}
    mistakes: dict[str, str] = {}
    added_mistakes: dict[str, str] = {}  # adding one of these changes no numbered variant
    quantities: dict[str, str] = {}
    figures: dict[str, str] = {}  # for the texts to show as ![…](name)

    @property
    def all_mistakes(self) -> dict[str, str]:
        return self.added_mistakes | self.mistakes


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
    gradescope_late_penalty: str = ""  # in place of `late_penalty` there, where a due date is always known
    day_first: bool | None = None
    unreadable: Literal["zero", "hold"] | None = None  # None holds them too
    method: str = "0%"
    bonus: tuple[str, ...] = ()
    appeals_until: str = ""
    practice: Literal["never", "after", "always"] = "never"
    opens: str = ""
    closes: str = ""
    grace: str = ""
    time_limit: str = ""
    checks: int = 0
    check_cost: str = "0%"
    sittings: int | str = 1
    pick: int | None = None
    pick_from: tuple[str, ...] = ()
    on_paper: bool = False


def read_spec(path: Path) -> ExerciseSpec | AssignmentSpec:
    try:
        table = tomllib.loads(decode(path.read_bytes()), parse_float=Decimal)
        _check_escapes(table, "")
        return _assignment(table) if "exercises" in table else _exercise(table)
    except tomllib.TOMLDecodeError as error:
        raise CourseError(f"{path}: {error}. {_toml_remedy(str(error))}") from None
    except GraderError as error:
        raise CourseError(f"{path}: {error}") from None


def _toml_remedy(fault: str) -> str:
    if "\\" in fault:
        return "Put text with backslashes in single quotes."
    if "Expected newline" in fault:
        return 'Put a value like "10%" or "45min" in quotes, and give a time its seconds, like 2027-01-15T17:00:00.'
    return "Correct the TOML there."


def _check_escapes(value: Any, place: str) -> None:
    """In TOML's double quotes, the start of \\frac or \\times silently becomes a control character."""
    for name, inner in value.items() if isinstance(value, dict) else ():
        _check_escapes(inner, f"{place}.{name}".lstrip("."))
    if isinstance(value, str) and re.search(r"[\b\f]|\$[^$]*(\t|\r)[a-z]", value):
        raise CourseError(f"{place}: a backslash was read as an escape. Put text with backslashes in single quotes.")


def convert(table: Any, record: type[S], place: str) -> S:
    if not isinstance(table, dict):
        raise CourseError(f"{place}: this must be a table. Put its keys under a [{place}] heading.")
    for key in table:
        if key not in record.__struct_encode_fields__:
            raise CourseError(f"{place}: “{key}” is not a known key. {suggest(key, record.__struct_encode_fields__)}")
    try:
        return msgspec.convert(table | _inner_tables(table, record, place), record)
    except msgspec.ValidationError as error:
        raise CourseError(f"{place}: {_in_plain_words(str(error), table, record)}") from None


def _in_plain_words(fault: str, table: dict[str, Any], record: type[Struct]) -> str:
    if missing := re.search(r"missing required field (`\w+`)", fault):
        return f"add the key {missing[1]}."
    cause, _, path = fault.partition(" - at `$.")
    key = re.split(r"\W", path)[0]
    if (field := next((each for each in msgspec.structs.fields(record) if each.encode_name == key), None)) is None:
        return f"{cause}. See the manual for what this takes."
    literals = (each for each in (field.type, *get_args(field.type)) if get_origin(each) is Literal)
    if choices := [f'"{choice}"' for each in literals for choice in get_args(each) if choice]:
        return f"`{key}` cannot be {table[key]}. It takes {' or '.join(choices)}."
    cause = re.sub(
        r"`([\w |]+)`",
        lambda types: " or ".join(filter(None, map(_TYPES.get, types[1].split(" | ")))) or types[0],
        cause,
    )
    return f"`{path.rstrip('`')}`: {cause[0].lower()}{cause[1:]}. See the manual for what this key takes."


def _inner_tables(table: dict[str, Any], record: type[Struct], place: str) -> dict[str, Any]:
    """Those keys that hold named records, each converted with its own place, which msgspec would not name."""
    converted = {}
    for key, items in table.items():
        if isinstance(items, dict) and items:
            (kind,) = (field.type for field in msgspec.structs.fields(record) if field.encode_name == key)
            for inner in get_args(kind)[1:]:
                if isinstance(inner, type(Struct)):
                    converted[key] = {
                        name: convert(item, inner, f"{place}.{key}.{name}") for name, item in items.items()
                    }
    return converted


def _assignment(table: dict[str, Any]) -> AssignmentSpec:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", str(table.get("closes"))):
        table["closes"] = f"{table['closes']}T23:59:59"  # in quotes too, a date means its end
    for key in ("opens", "due", "closes", "appeals_until"):
        if isinstance(time := table.get(key), datetime):
            table[key] = time.isoformat()
        elif isinstance(time, date):
            table[key] = f"{time}T00:00:00" if key == "opens" else f"{time}T23:59:59"
    for key in ("grace", "time_limit", "check_cost", "late_penalty", "method"):
        if isinstance(table.get(key), int | Decimal):
            table[key] = str(table[key])  # so that the message asks for its unit
    for key in table.keys() & {"late_days", "extra_time", "extra_days", "accommodations"}:
        raise CourseError(f"{key}: this is for a whole term. Move it to the term's file.")
    if isinstance(table.get("attempts"), int):
        choices = f'`attempts` cannot be {table["attempts"]}. It takes "latest" or "best".'
        raise CourseError(f"{choices} For tries on new numbers, write sittings = 3.")
    if isinstance(points := table.get("points"), dict):
        nested = {f"{a}.{b}": v for a, inner in points.items() if isinstance(inner, dict) for b, v in inner.items()}
        table["points"] = {name: value for name, value in points.items() if not isinstance(value, dict)} | nested
    return convert(table, AssignmentSpec, "the assignment")


def _exercise(table: dict[str, Any]) -> ExerciseSpec:
    parts = table.get("parts")
    spec = convert({**table, "parts": {}}, ExerciseSpec, "top level")
    if not parts or not isinstance(parts, dict):
        raise CourseError("there are no parts. Add one under a heading like [parts.answer].")
    return msgspec.structs.replace(spec, parts={name: _part(name, part, spec) for name, part in parts.items()})


def _part(name: str, table: Any, exercise: ExerciseSpec) -> PartSpec:
    place = f"parts.{name}"
    if not isinstance(table, dict):
        raise CourseError(f"{place}: this must be a table. Put its keys under a [{place}] heading.")
    if isinstance(amount := table.get("tolerance"), int | Decimal):
        raise CourseError(f'{place}: a tolerance is text. Write "abs {amount}", or one like "2sf" or "rel 1%".')
    if (kind := KINDS.get(written := str(table.get("kind", DEFAULT_KIND)))) is None:
        raise CourseError(f"{place}: “{written}” is not a kind of answer. {suggest(written, KINDS)}")
    known = [*_CommonKeys.__struct_encode_fields__, *kind.__struct_encode_fields__]
    for key in (key for key in table if key not in known):
        if owners := [other for other, keys in KINDS.items() if key in keys.__struct_encode_fields__]:
            remedy = f"Remove it, or set `kind` to one that has it: {', '.join(owners)}."
            raise CourseError(f"{place}: “{key}” is not a key of a {written} part. {remedy}")
        raise CourseError(f"{place}: “{key}” is not a known key. {suggest(key, known)}")

    def keys_of(record: type[S]) -> S:
        return convert(
            {key: value for key, value in table.items() if key in record.__struct_encode_fields__}, record, place
        )

    part = PartSpec(**msgspec.structs.asdict(keys_of(_CommonKeys)), own=keys_of(kind))
    try:
        if not NAME.fullmatch(name):
            raise CourseError("a part's name is lower-case letters, digits and _. Rename it.")
        _check(part, exercise)
    except GraderError as error:
        raise CourseError(f"{place}: {error}") from None
    return part


def _check(part: PartSpec, exercise: ExerciseSpec) -> None:
    part.own.check()
    if not (part.points.is_finite() and part.points >= 0 and part.carry.is_finite() and 0 <= part.carry <= 1):
        raise CourseError("`points` must be 0 or more, and `carry` a share from 0 to 1.")
    if part.own.by_person and not part.solution:
        raise CourseError(f"a {part.kind} part needs `solution`. Add that key.")
    for mistake in part.wrong.keys() - exercise.all_mistakes.keys():
        raise CourseError(f"`wrong` names “{mistake}”. Add its message under [mistakes].")
