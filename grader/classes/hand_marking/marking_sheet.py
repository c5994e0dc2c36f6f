"""The marker's queue as a spreadsheet, out and back in."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grader.classes.hand_marking.entered import Entered
from grader.classes.hand_marking.queue import Item, Pile, Queue
from grader.classes.store.facts import answer_key
from grader.classes.tables import Table, heading, read_tables, to_csv
from grader.errors import BadFile, GraderError
from grader.files import read_bytes
from grader.marking.result import points
from grader.markup import to_text
from grader.workers.walk import MAX_KEPT

_COLUMNS = ["ticket", "part", "students", "question", "model_answer", "rubric", "max_points", "answer"]
_TO_FILL = ["items", "points", "meant", "comment"]


def export_queue(queue: Queue) -> tuple[str, int]:
    """The answers that wait, as CSV, and how many they are."""
    rows = []
    for pile in map(queue.pile, queue.progress()):
        waiting = pile.waiting()
        rows += [_row(queue, pile, item) for item in list(pile.items.values()) if item.key in waiting]
    return "\ufeff" + to_csv([[*_COLUMNS, *_TO_FILL], *rows]), len(rows)


def _row(queue: Queue, pile: Pile, item: Item) -> list[str]:
    question, view = queue.view(queue.standing(item)).part(pile.part)
    available, shares = item.mark.max_score, pile.shares()
    rubric = (
        f"{n}. {to_text(text)} ({points(shares[name] * available)})"
        for n, (name, text) in enumerate(view.rubric.items(), 1)
    )
    return [
        f"t{item.key}-{item.saved.id}",
        pile.part,
        str(len(item.students)),
        to_text(f"{question.statement}\n\n{view.ask}"),
        to_text(f"{view.solution}\n\n{view.answer}"),
        "\n".join(rubric),
        points(available),
        item.mark.answer,
        *("" for _ in _TO_FILL),
    ]


class Filled(NamedTuple):
    part: str
    key: str
    entered: Entered
    seen: int  # the mark that the answer had when the sheet was written


def rows_of(path: Path) -> Iterator[tuple[int, Table, list[str]]]:
    """Each with its number and its table."""
    try:
        tables = read_tables(read_bytes(path, MAX_KEPT), lambda row: {"ticket", "part"} <= set(map(heading, row)))
    except BadFile as error:
        raise GraderError(f"{path}: {error}") from None
    if not tables:
        raise GraderError(f"{path} has no “ticket” and “part” columns. Start from the file that --export writes.")
    return ((number, table, row) for table in tables for number, row in table.rows)


def filled_in(queue: Queue, table: Table, row: list[str]) -> Filled | None:
    """None for a row that has been left empty."""
    ticked, score, meant, comment = (table.cell(row, column) for column in _TO_FILL)
    if not (ticked or score or meant):
        if comment:
            raise GraderError("This has a comment but no mark. Fill in items, points or meant.")
        return None
    if not (ticket := re.fullmatch(r"t([0-9a-f]+)-([0-9]{1,12})", table.cell(row, "ticket").lower())):
        raise GraderError("Its ticket has been changed. Copy the marks into a fresh export.")
    pile = queue.pile(table.cell(row, "part").lower())
    key, items = ticket[1] if ticket[1] in pile.items else _by_old_ticket(pile, ticket[1]), _rubric_items(pile, ticked)
    return Filled(pile.part, key, Entered(items, bool(ticked) and not items, score, meant, comment), int(ticket[2]))


def _by_old_ticket(pile: Pile, key: str) -> str:
    """The item's key for a ticket of format 1, which named an answer by its text alone."""
    alike = [item.key for item in pile.items.values() if answer_key(item.mark.answer) == key]
    return alike[0] if len(alike) == 1 else key


def _rubric_items(pile: Pile, cell: str) -> list[str]:
    """Items by number or by name, with anything between them: a spreadsheet may have made 1.2 of “1,2”."""
    names = {str(n): name for n, name in enumerate(pile.shares(), 1)}
    return [names.get(word, word) for word in re.findall(r"\w+", cell.lower()) if word not in ("0", "none")]
