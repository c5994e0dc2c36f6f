"""Matching a roster to the students that a class has already, so that nobody's marks get another's name."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.classes.roster.lookup import Lookup, letters, lookup_of
from grader.classes.store.facts import Student
from grader.errors import GraderError, quote


class Doubtful(GraderError):
    def __init__(self, doubts: list[str]) -> None:
        remedy = "Nothing was changed. Correct the roster or, if it is right, run this again with --accept-changes."
        super().__init__("\n".join([*doubts, remedy]))
        self.doubts = doubts


class Matched(NamedTuple):
    new: list[Student]
    updated: list[Student]
    changes: list[tuple[str, str]]  # by student: each name, email or id that is replaced
    ids: dict[str, str]  # by the roster's id, the class's


def match(listed: Sequence[Student], lookup: Lookup[Student], *, accept_changes: bool) -> Matched:
    """Raises Doubtful if it is unsure that a row is the student whom it seems to name."""
    matched, roster, doubts = Matched([], [], [], {}), lookup_of(listed), list[str]()
    taken: dict[str, str] = {}
    for row in listed:
        known = _known(row, roster, lookup)
        matched.ids[row.id] = (known or row).id
        if known is None:
            matched.new.append(row)
            if twins := [s for s in lookup.all("id", row.id) if s.name and row.name and not names_agree(s, row)]:
                doubts.append(f"{row.id} ({row.name}) differs only in case from {twins[0].id} ({twins[0].name}).")
            continue
        if taken.setdefault(known.id, row.id) != row.id:
            raise GraderError(f"The roster's {taken[known.id]} and {row.id} both seem to be {known.id}. Correct one.")
        if _is_doubtful(row, known, lookup):
            doubts.append(f"{_described(row)} would take the place and the marks of {_described(known)}.")
        if (updated := _updated(known, row)) != known:
            matched.updated.append(updated)
            matched.changes.extend((known.id, change) for change in _changes(known, row))
    if doubts and not accept_changes:
        raise Doubtful(doubts[:20])
    return matched


def check_nothing_is_shared(students: Iterable[Student], changed: Collection[str]) -> None:
    """Mail and grades go by address and by the LMS's ids. `changed` are the ids of those whom a roster lists."""
    holders: dict[tuple[str, str], Student] = {}
    for student in students:
        for system, value in {"email": student.email, **student.aliases}.items():
            other = holders.setdefault((system, value.casefold()), student)
            is_theirs_to_mend = student.id in changed or other.id in changed
            # Moodle numbers its participants afresh for each assignment.
            if value and other is not student and is_theirs_to_mend and system != "moodle":
                what = "address" if system == "email" else f"{system} id"
                raise GraderError(
                    f"{other.id} and {student.id} would both have the {what} {quote(value, 80)}, so one could get the "
                    "other's sheet or marks. Nothing was changed. Give each their own, or leave the cell empty."
                )


def _known(row: Student, roster: Lookup[Student], lookup: Lookup[Student]) -> Student | None:
    """By id; or the same person in another system's roster, unless this roster lists their old id as well."""
    if known := lookup.by_id.get(row.id):
        return known
    claims = [("email", row.email), *row.aliases.items()]
    # Moodle numbers its participants afresh for each assignment.
    others = [lookup.one(v, system) for system, v in claims if system != "moodle" and roster.one(v, system)]
    others += [lookup.one(row.id, "id", "sis", "login", "email"), lookup.one(row.id.lstrip("0"), "number")]
    return next((other for other in others if other and other.id not in roster.by_id), None)


def name_words(student: Student) -> set[str]:
    return set(map(letters, student.name.replace(",", " ").split())) - {""}


def names_agree(a: Student, b: Student) -> bool:
    """Whether the names are one person's: the same words in any order, perhaps with more on one side."""
    return name_words(a) <= name_words(b) or name_words(b) <= name_words(a) or letters(a.name) == letters(b.name)


def _is_doubtful(row: Student, known: Student, lookup: Lookup[Student]) -> bool:
    has_same_email = bool(row.email) and row.email.casefold() == known.email.casefold()
    has_other_email = bool(row.email and known.email) and not has_same_email
    if has_other_email and any(
        other.email.casefold() == row.email.casefold() for other in lookup.all("email", row.email)
    ):
        return True
    if names_agree(row, known):
        return has_other_email and row.id != known.id and not (row.name and known.name)
    if any(other.id != known.id and names_agree(other, row) for other in lookup.all("name", row.name)):
        return True
    # A new name is believed if two other things say that this is the same person.
    signs = [row.id == known.id, has_same_email, bool(name_words(row) & name_words(known)) and not has_other_email]
    return sum(signs) < 2


def _replaced(known: Student, row: Student) -> Iterator[tuple[str, str, str]]:
    pairs = {"name": (known.name, row.name), "email": (known.email, row.email)}
    pairs |= {system: (known.aliases.get(system, ""), value) for system, value in row.aliases.items()}
    return ((system, old, new) for system, (old, new) in pairs.items() if old and new and old != new)


def _updated(known: Student, row: Student) -> Student:
    former = [*known.former, *((system, old) for system, old, _ in _replaced(known, row) if system != "moodle")]
    return replace(
        known,
        name=row.name or known.name,
        email=row.email or known.email,
        section=row.section or known.section,
        aliases=known.aliases | row.aliases,
        former=tuple(dict.fromkeys(former)),
    )


def _changes(known: Student, row: Student) -> Iterator[str]:
    if row.id != known.id:
        yield f"is the roster's {row.id}"
    for system, old, new in _replaced(known, row):
        if system != "moodle":
            yield f"{system} changed from {quote(old, 80)} to {quote(new, 80)}"


def _described(student: Student) -> str:
    details = ", ".join(filter(None, [student.name, student.email]))
    return f"{student.id} ({details})" if details else student.id
