"""The marker's queue as a spreadsheet, out and back in."""

import re
from pathlib import Path

from grader.batch.walk import MAX_KEPT
from grader.classes.decisions import Decisions, Saved
from grader.classes.queue import Item, Queue
from grader.classes.tables import Table, heading, read_table, to_csv
from grader.errors import BadFile, GraderError
from grader.files import read_bytes
from grader.marking.result import points
from grader.markup import to_text

_COLUMNS = ["ticket", "part", "students", "question", "model_answer", "rubric", "max_points", "answer"]
_TO_FILL = ["items", "points", "meant", "comment"]


def export_queue(queue: Queue) -> tuple[str, int]:
    """The answers that wait, as CSV, and how many they are."""
    rows: list[list[object]] = [[*_COLUMNS, *_TO_FILL]]
    for part in queue.progress():
        decisions = Decisions(queue.room, part)
        shares = decisions.rubric(part)
        for item in queue.items(part).values():
            if (saved := decisions.saved.get((part, item.key), Saved())).decision:
                continue
            (question, view), available = queue.view(item), item.mark.max_score
            rubric = [
                f"{n}. {to_text(text)} ({points(shares[name] * available)})"
                for n, (name, text) in enumerate(view.rubric.items(), 1)
            ]
            texts = [
                to_text(f"{question.statement}\n\n{view.ask}"),
                to_text(f"{view.solution}\n\n{view.answer}"),
                "\n".join(rubric),
            ]
            rows.append(
                [
                    f"t{item.key}-{saved.id}",
                    part,
                    len(item.students),
                    *texts,
                    points(available),
                    item.mark.answer,
                    *[""] * 4,
                ]
            )
    return "\ufeff" + to_csv(rows), len(rows) - 1


def import_queue(queue: Queue, path: Path, who: str) -> tuple[int, list[str]]:
    """Save each filled row. Returns how many were saved, and why each of the others was not."""
    try:
        table = read_table(read_bytes(path, MAX_KEPT), lambda row: {"ticket", "part"} <= set(map(heading, row)))
    except BadFile as error:
        raise GraderError(f"{path}: {error}") from None
    if table is None:
        raise GraderError(f"{path} has no “ticket” and “part” columns. Start from the file that --export writes.")
    saved, refused = 0, []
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
    item = queue.item(table.cell(row, "part").lower(), ticket[1])
    decision = queue.decision(
        item, ticked=_rubric_items(queue, item, ticked), score=score, meant=meant, comment=comment
    )
    if Decisions(queue.room, item.mark.id).saved.get((item.mark.id, item.key), Saved()).decision == decision:
        return False
    queue.save(item, decision, who, int(ticket[2]))
    return True


def _rubric_items(queue: Queue, item: Item, cell: str) -> list[str]:
    """Items by number or by name, with anything between them: a spreadsheet may have made 1.2 of “1,2”."""
    names = {str(n): name for n, name in enumerate(queue.room.assignment.part(item.mark.id).rubric, 1)}
    return [names.get(word, word) for word in re.findall(r"\w+", cell.lower()) if word not in ("0", "none")]
