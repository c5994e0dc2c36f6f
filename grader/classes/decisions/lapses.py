"""Overrides that no longer apply, because the student has handed in another answer."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from grader.classes.decisions.peoples_marks import NO_ACT, Decisions
from grader.classes.roster.entrant import Entrant
from grader.classes.store.facts import answer_key
from grader.marking.result import PartResult, points
from grader.part_id import PartId


class Lapse(NamedTuple):
    part: PartId
    points: Fraction  # that the override gave
    may_hold: bool  # the grader marks the new answer as it marked the old, so the reason for the override may stand

    def __str__(self) -> str:
        return f"The override of {self.part} to {points(self.points)} no longer applies, since the answer has changed."


def lapses_of(
    entrant: Entrant, parts: Sequence[PartResult], earlier: Sequence[PartResult], decisions: Decisions
) -> Iterator[Lapse]:
    """`parts` count now, and `earlier` are the grader's marks on all their files."""
    if not (overrides := decisions.overrides()):
        return
    for part in parts:
        own = answer_key(part.answer, entrant.id)
        others = [(act, key) for (id, key), act in overrides.items() if id == part.id]
        act, key = max(others, key=lambda other: other[0].id, default=(NO_ACT, own))
        on_this_answer = (decisions.latest.get((layer, part.id, own), NO_ACT) for layer in ("override", "mark"))
        is_settled = (part.id, own) in overrides or any(later.id > act.id for later in on_this_answer)
        if is_settled or not act.decision or (given := (act.decision.share or 0) * part.max_score) == part.score:
            continue
        old = next((old for old in earlier if old.id == part.id and answer_key(old.answer, entrant.id) == key), None)
        if old or key == answer_key("", entrant.id):
            yield Lapse(part.id, given, may_hold=_may_hold(old, part))


def _may_hold(old: PartResult | None, new: PartResult) -> bool:
    """With no `old` answer the override was on work that the grader never saw, such as a paper copy."""
    if new.marker or new.status in ("pending", "unreadable"):  # a person has looked at it, or will
        return False
    return old is None or old.status in ("blank", "unreadable") or old.score == new.score
