"""A term's file."""

import re
import tomllib
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct

from grader.classes.store.store import FILE
from grader.courses.spec import convert
from grader.errors import GraderError, quote, suggest
from grader.files import decode, read_bytes
from grader.term.totals import DropBy, Dropping

DEFAULT_TITLE = "Term total"
MAX_SIZE = 1_000_000
MAX_CLASSES = 200
MAX_EXTRA_DAYS = 365
OWN_COLUMNS = ("student", "name", "percent", "status", "dropped", "notes")


class Accommodation(Struct, frozen=True):
    extra_days: Decimal = Decimal(0)
    extra_time: str = "0%"  # of each time limit
    reason: str = ""

    @property
    def time_share(self) -> Fraction:
        return Fraction(self.extra_time.rstrip(" %")) / 100


class _Keys(Struct, frozen=True):
    classes: Annotated[list[str], Meta(min_length=1, max_length=MAX_CLASSES)]
    title: str = ""
    weights: dict[str, Decimal] | list[Decimal] | None = None
    drop_lowest: Annotated[int, Meta(ge=0)] = 0
    drop_by: DropBy = "total"
    never_drop: tuple[str, ...] = ()
    roster: str = ""
    closed: tuple[str, ...] = ()
    late_days: Annotated[int, Meta(ge=0, le=MAX_EXTRA_DAYS)] = 0


class Term(NamedTuple):
    title: str
    classes: dict[str, Path]  # by the name of their column, in order
    weights: dict[str, Fraction]
    drop_lowest: int
    drop_by: DropBy
    roster: Path | None
    accommodations: dict[str, Accommodation] | None  # by any name of a student; None if the file has no such table
    closed: frozenset[str] = frozenset()  # the classes whose work has all been collected
    late_days: int = 0  # the free ones that each student has for the whole term
    never_drop: frozenset[str] = frozenset()

    @property
    def dropping(self) -> Dropping:
        return Dropping(self.drop_lowest, self.drop_by, self.never_drop)


def read_term(path: Path) -> Term:
    try:
        if len(data := read_bytes(path, MAX_SIZE)) > MAX_SIZE:
            raise GraderError(f"This is larger than the limit of {MAX_SIZE // 10**6} MB. Is it a term's file?")
        return _term(tomllib.loads(decode(data), parse_float=Decimal), path.parent)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        remedy = 'A term\'s file starts like: classes = ["hw1", "hw2"]. Write folders with /, and names in quotes.'
        raise GraderError(f"{path}: {error}. {remedy}") from None
    except GraderError as error:
        raise GraderError(f"{path}: {error}") from None


def _term(table: dict[str, Any], beside: Path) -> Term:
    for heading in ("weights", "accommodations"):
        for key in table[heading] if isinstance(table.get(heading), dict) else ():
            if key in _Keys.__struct_fields__:
                raise GraderError(f"{key} has slipped into [{heading}]. Move it above the first [heading].")
    known = [*_Keys.__struct_fields__, "accommodations"]
    if unknown := [key for key in table if key not in known]:
        raise GraderError(f"{quote(unknown[0])} is not a known key. Choose from: {', '.join(known)}.")
    granted = table.pop("accommodations", None)
    keys = convert(table | {"weights": _without_percent_signs(table.get("weights"))}, _Keys, "the term")
    classes = _classes(keys.classes, beside)
    weights = _weights(keys, list(classes))
    if keys.drop_lowest >= (counting := sum(map(bool, weights.values()))):
        raise GraderError(f"drop_lowest: dropping {keys.drop_lowest} of {counting} would leave nothing.")
    roster = beside / Path(keys.roster).expanduser() if keys.roster else None
    accommodations = None if granted is None else _accommodations(granted)
    title = keys.title.strip() or DEFAULT_TITLE
    closed = _some_of("closed", keys.closed, keys, list(classes))
    never_drop = _some_of("never_drop", keys.never_drop, keys, list(classes))
    return Term(
        title,
        classes,
        weights,
        keys.drop_lowest,
        keys.drop_by,
        roster,
        accommodations,
        closed,
        keys.late_days,
        never_drop,
    )


def _some_of(key: str, listed: tuple[str, ...], keys: _Keys, names: list[str]) -> frozenset[str]:
    spellings = dict(zip(keys.classes, names, strict=True))
    found = frozenset(spellings.get(name, name) for name in listed)
    if unknown := sorted(found.difference(names)):
        raise GraderError(f"{key}: {quote(unknown[0])} is not one of the classes. {suggest(unknown[0], names)}")
    return found


def _without_percent_signs(weights: Any) -> Any:
    """Only where all have one: beside 0.3, nothing shows what 20% is meant as."""
    values = list(weights.values()) if isinstance(weights, dict) else weights
    if not (isinstance(values, list) and all(isinstance(value, str) for value in values)):
        return weights
    bare = [value.strip(" %") for value in values]
    return dict(zip(weights, bare, strict=True)) if isinstance(weights, dict) else bare


def _classes(written: list[str], beside: Path) -> dict[str, Path]:
    """Each is called as its folder is or, where that would not tell them apart, by its path."""
    folders = [beside / Path(text).expanduser() for text in written]
    names, places = Counter(folder.name for folder in folders), Counter(folder.resolve() for folder in folders)
    found = {}
    for text, folder in zip(written, folders, strict=True):
        if not (folder / FILE).is_file():
            remedy = "Paths start at the term's file. List a class once it has been issued."
            raise GraderError(f"classes: {folder} is not a class: it has no {FILE}. {remedy}")
        if places[folder.resolve()] > 1:
            raise GraderError(f"classes: {quote(text)} is listed twice.")
        name = folder.name if names[folder.name] == 1 and folder.name else text
        found[f"{name}/" if name.casefold() in OWN_COLUMNS else name] = folder
    return found


def _weights(keys: _Keys, names: list[str]) -> dict[str, Fraction]:
    given = [Decimal(1)] * len(names) if keys.weights is None else keys.weights
    if isinstance(given, list):
        if len(given) != len(names):
            raise GraderError(f"weights: there are {len(given)}, for {len(names)} classes.")
        given = dict(zip(names, given, strict=True))
    spellings = dict(zip(keys.classes, names, strict=True))
    given = {spellings.get(name, name): weight for name, weight in given.items()}
    for name, weight in given.items():
        if name not in names:
            raise GraderError(f"weights: {quote(name)} is not one of the classes. {suggest(name, names)}")
        if not (weight.is_finite() and 0 <= weight <= 10**6):
            raise GraderError(f"weights: that of {name} must be from 0 to a million.")
    if missing := [name for name in names if name not in given]:
        raise GraderError(f"weights: {', '.join(missing)} must have one too. It may be 0.")
    if not any(given.values()):
        raise GraderError("weights: they are all 0.")
    return {name: Fraction(round(given[name], 9)) for name in names}


def _accommodations(table: Any) -> dict[str, Accommodation]:
    shape = 'Under [accommodations], write each like: "s01" = { extra_days = 2, extra_time = "25%" }'
    if not isinstance(table, dict):
        raise GraderError(f"accommodations: this must be a table. {shape}")
    found = {}
    for name, keys in table.items():
        if not isinstance(keys, dict) or any(isinstance(value, dict) for value in keys.values()):
            raise GraderError(f"accommodations: {quote(name)} is not understood. {shape}")
        if not keys.keys() - {"reason"}:
            raise GraderError(f"accommodations.{name}: add the key `extra_days` or `extra_time`.")
        if not re.fullmatch(r"\d{1,3}(\.\d\d?)? ?%", str(keys.get("extra_time", "0%"))):
            raise GraderError(f'accommodations.{name}: write extra_time as a share of the time limit, like "25%".')
        found[name] = convert(keys, Accommodation, f"accommodations.{name}")
        if not (found[name].extra_days.is_finite() and 0 <= found[name].extra_days <= MAX_EXTRA_DAYS):
            raise GraderError(f"accommodations.{name}: extra_days must be from 0 to {MAX_EXTRA_DAYS}.")
    return found
