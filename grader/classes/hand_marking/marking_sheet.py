"""The marker's queue as a spreadsheet, out and back in."""

import re
from pathlib import Path

from grader.classes.hand_marking.queue import Item, Pile, Queue
from grader.classes.service import marking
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
    rows = [_row(queue, pile, pile.items[key]) for pile in map(queue.pile, queue.progress()) for key in pile.waiting()]
    return "\ufeff" + to_csv([[*_COLUMNS, *_TO_FILL], *rows]), len(rows)


def _row(queue: Queue, pile: Pile, item: Item) -> list[str]:
    question, view = queue.view(queue.standing(item)).part(pile.part)
    available, shares = item.mark.max_score, pile.shares()
    rubric = (
        f"{n}. {to_text(text)} ({points(shares[name] * available)})"
        for n, (name, text) in enumerate(view.rubric.items(), 1)
    )
    return [
        f"t{item.key}-{pile.saved(item).id}",
        pile.part,
        str(len(item.students)),
        to_text(f"{question.statement}\n\n{view.ask}"),
        to_text(f"{view.solution}\n\n{view.answer}"),
        "\n".join(rubric),
        points(available),
        item.mark.answer,
        *("" for _ in _TO_FILL),
    ]


def import_queue(queue: Queue, path: Path, who: str) -> tuple[int, list[str]]:
    """Save each filled row. Returns how many were saved, and why each of the others was not."""
    try:
        tables = read_tables(read_bytes(path, MAX_KEPT), lambda row: {"ticket", "part"} <= set(map(heading, row)))
    except BadFile as error:
        raise GraderError(f"{path}: {error}") from None
    if not tables:
        raise GraderError(f"{path} has no “ticket” and “part” columns. Start from the file that --export writes.")
    saved, refused = 0, []
    for table in tables:
        for number, row in table.rows:
            try:
                saved += _import_row(queue, table, row, who)
            except GraderError as error:
                refused.append(f"{path}, row {number}: {error}")
    return saved, refused


def _import_row(queue: Queue, table: Table, row: list[str], who: str) -> bool:
    ticked, score, meant, comment = (table.cell(row, column) for column in _TO_FILL)
    if not (ticked or score or meant):
        if comment:
            raise GraderError("This has a comment but no mark. Fill in items, points or meant.")
        return False
    if not (ticket := re.fullmatch(r"t([0-9a-f]+)-([0-9]{1,12})", table.cell(row, "ticket").lower())):
        raise GraderError("Its ticket has been changed. Copy the marks into a fresh export.")
    pile = queue.pile(table.cell(row, "part").lower())
    item = pile.item(ticket[1] if ticket[1] in pile.items else marking.by_old_ticket(pile, ticket[1]))
    items = _rubric_items(pile, ticked)
    decision = marking.decision_from(
        queue, item, marking.Entered(items, bool(ticked) and not items, score, meant, comment)
    )
    if pile.saved(item).decision == decision:
        return False
    marking.save(queue, pile.part, item.key, decision, who, int(ticket[2]))
    return True


def _rubric_items(pile: Pile, cell: str) -> list[str]:
    """Items by number or by name, with anything between them: a spreadsheet may have made 1.2 of “1,2”."""
    names = {str(n): name for n, name in enumerate(pile.shares(), 1)}
    return [names.get(word, word) for word in re.findall(r"\w+", cell.lower()) if word not in ("0", "none")]
