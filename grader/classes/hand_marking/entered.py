"""What a marker typed and ticked, as a decision."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from grader.classes.decisions.typed import share_of
from grader.classes.hand_marking.queue import Item, Pile, Queue
from grader.classes.results.gate import require_current
from grader.classes.store.facts import Decision
from grader.courses.variant import Variant
from grader.errors import GraderError, Unreadable, quote
from grader.files import printable
from grader.marking.result import points
from grader.markup import to_inline_html
from grader.part_id import PartId
from grader.workers.tickets import on_variant

MAX_COMMENT = 5000


class Entered(NamedTuple):
    """What a marker typed and ticked."""

    ticked: Sequence[str] = ()
    has_none: bool = False  # they said that the answer has none of the rubric's items
    score: str = ""
    meant: str = ""
    comment: str = ""


def as_typed(text: str) -> str:
    """With its lines, however a browser or a spreadsheet ended them."""
    return printable("\n".join(text.splitlines())).strip()


def decision_from(queue: Queue, item: Item, entered: Entered) -> Decision:
    part, assignment = item.mark.id, queue.room.assignment
    rubric, ticked = assignment.part(part).rubric, entered.ticked
    comment, meant = as_typed(entered.comment), as_typed(entered.meant)
    has_points = bool(entered.score.strip() or ticked or entered.has_none)
    is_untouched = meant == as_typed(item.mark.answer)  # the field may start from the student's own text
    if part in assignment.by_person or (has_points and is_untouched):
        meant = ""
    if len(comment) > MAX_COMMENT:
        raise GraderError(f"A comment can have {MAX_COMMENT} characters at most.")
    if unknown := [name for name in ticked if name not in rubric]:
        raise GraderError(f"{quote(unknown[0])} is not an item of this rubric.")
    if meant and has_points:
        raise GraderError("Type what was meant, which the grader then marks, or give the points. Not both.")
    if meant:
        require_current(queue.room)
        reading_of(queue, item, meant)
        return Decision(meant=meant, comment=comment)
    if bool(ticked) + entered.has_none + bool(entered.score.strip()) > 1:
        raise GraderError("Tick rubric items, or say that it has none, or give points: just one of these.")
    if entered.score.strip():
        return Decision(share=share_of(entered.score, item.mark.max_score), comment=comment)
    if rubric and (ticked or entered.has_none):
        return Decision(items=tuple(name for name in rubric if name in ticked), comment=comment)
    if rubric:
        raise GraderError("Nothing is ticked. For no marks, press 0 or give 0 points.")
    if part in assignment.by_person:
        raise GraderError("Give the points.")
    raise GraderError("Type what was meant, or give the points.")


def reading_of(queue: Queue, item: Item, meant: str) -> str:
    """What the part's own reader makes of `meant`, as HTML. Raises GraderError if it cannot be read."""
    ticket = queue.room.ticket(queue.room.roster.entrants[item.students[0]])
    return on_variant(queue.room.workers, ticket, partial(_read, item.mark.id, meant))


def _read(part: PartId, text: str, variant: Variant) -> str:
    question = variant.questions[part.exercise]
    form = question.form(part.name)
    try:
        return to_inline_html(form.typeset(form.read(text, question.words_of(part.name)).value))
    except Unreadable as error:
        raise GraderError(f"That cannot be read either. {error}") from None


def rubric_warning(pile: Pile, available: Fraction) -> str:
    if (whole := sum(pile.shares().values(), Fraction(0))) == 1 or not pile.shares():
        return ""
    effect = f"nobody gets more than {points(available)}" if whole > 1 else "nobody can get full marks by it"
    worth = f"the part is worth {points(available)}"
    return f"The rubric's points add up to {points(whole * available)}, but {worth}: {effect}."
