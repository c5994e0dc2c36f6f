"""Drawing a class's variants. Each follows from the class's secret, and from whom it is for."""

import hmac
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from grader.classes import digests
from grader.classes.classroom import Classroom
from grader.classes.issuing.issued_sheets import Sheet, first_sheet
from grader.classes.issuing.keys import keys_of
from grader.classes.issuing.texts import Texts
from grader.classes.roster.entrant import entrants_of, group_id
from grader.classes.store.facts import Key, Student
from grader.courses.variant import Variant
from grader.rendering.sheets import sheet_files
from grader.workers.pool import batches
from grader.workers.tickets import Ticket, on_variants

Purpose = tuple[str, ...]


class Drawn(NamedTuple):
    data: dict[str, Any]
    keys: dict[str, Key]
    files: dict[str, str]  # of the student's first sheet


def derive(secret: str, *purpose: str) -> str:
    return hmac.new(secret.encode(), "\0".join(purpose).encode(), "sha256").hexdigest()


def first_sitting(student: Student) -> Purpose:
    return ("group", group_id(student.group).casefold()) if student.group else (student.id,)


def later_sitting(student: Student, number: int) -> Purpose:
    return ("resit", student.id) if number == 2 else ("resit", student.id, str(number))


def label(room: Classroom, purpose: Purpose) -> str:
    return f"class-{derive(room.store.setting('secret'), 'label', *purpose)[:10]}"


def draw(room: Classroom, wanted: Sequence[tuple[Student, Purpose]]) -> Iterator[list[tuple[Student, Drawn]]]:
    """Saves each variant, and gives them a few at a time. A variant that the class has already is kept."""
    store, wording = room.store, digests.of_wording(room.assignment)

    def ticket(student: Student, purpose: Purpose) -> Ticket:
        if store.has_variant(name := label(room, purpose)):
            return Ticket(room.setup, name, store.data(name))
        seed = derive(store.setting("secret"), "data", room.setup.name, *purpose)
        earlier = [] if purpose == first_sitting(student) else entrants_of(student)
        return Ticket(room.setup, name, seed=seed, unlike=tuple(store.data(each.variant) for each in earlier))

    jobs = ((ticket(student, purpose), (student, purpose, first_sheet(room, student))) for student, purpose in wanted)
    for batch in batches(
        on_variants(room.workers, "Drawing variants", partial(_draw, Texts.of(room)), jobs, len(wanted))
    ):
        with store.transaction():
            for (_, purpose, _), drawn in batch:
                store.add_variant(label(room, purpose), drawn.data, drawn.keys, wording.digest)
        yield [(student, drawn) for (student, _, _), drawn in batch]


def ensure(room: Classroom, wanted: Sequence[tuple[Student, Purpose]]) -> None:
    for _ in draw(room, wanted):
        pass


def _draw(texts: Texts, variant: Variant, job: tuple[Student, Purpose, Sheet]) -> Drawn:
    _, _, sheet = job
    files = sheet_files(variant, sheet.student, sheet.name, texts.view(variant))  # raises if the draw failed
    return Drawn(variant.data, keys_of(variant), files)
