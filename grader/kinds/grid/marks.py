"""A mark for each cell of a grid. One that follows from the student's own cells is carried."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from grader.kinds.base import Judgement
from grader.kinds.carrying import Followed
from grader.kinds.cell import Cell
from grader.kinds.cell_layout import Layout, Place, as_markdown
from grader.kinds.status import SIGNS, Status
from grader.markup import escape

Filled = dict[Place, Any]  # the cells that are asked for, but for those left blank
Rerun = Callable[[Filled | None], Filled | None]  # what the solver makes of these cells, or of none
_MOST_NAMED = 3


def is_nothing(cell: Cell[Any], value: Any) -> bool:
    """Whether it is what a student puts in without any work: an empty set, or 0."""
    return cell.is_empty(value) or cell.size(value) == 0


def is_idle(cell: Cell[Any], value: Any, key: Any) -> bool:
    """Whether it is nothing, or a bound of the range, where the key has more."""
    if is_nothing(cell, value):
        return not is_nothing(cell, key)
    return cell.is_degenerate(value, key)


def is_uniform(cell: Cell[Any], answer: Filled, key: Filled) -> bool:
    """Whether one value has been put in every cell, where the key has several."""
    ours, theirs = ({cell.fingerprint(value) for value in cells.values()} for cells in (answer, key))
    return len(answer) > 2 and len(ours) == 1 < len(theirs)


def followed(cell: Cell[Any], answer: Filled, key: Filled, rerun: Rerun) -> dict[Place, Status]:
    right = {place for place, value in key.items() if place in answer and cell.accepts(answer[place], value)}
    marks = {place: Status.CORRECT if place in right else Status.WRONG for place in key}
    if len(right) == len(key) or is_uniform(cell, answer, key):
        return marks
    sound = {place: value for place, value in answer.items() if place in key and cell.can_carry(value, key[place])}
    idle = {place for place in sound.keys() - right if is_idle(cell, sound[place], key[place])}
    carried = _following(cell, sound, key, rerun) - right - idle
    # A 0 may come of work, as 3 - 3 does. Then it follows without the student's other zeros, in a grid that shows work.
    zeros = {place for place in idle if not cell.is_empty(sound[place])}
    worked = {place for place in right | carried if not is_nothing(cell, answer[place])}
    if zeros and len(zeros) < len(worked):
        carried |= zeros & _following(cell, sound, key, lambda own: rerun(_without(own, zeros)))
    return marks | dict.fromkeys(carried, Status.CARRIED)


def _without(cells: Filled | None, places: set[Place]) -> Filled | None:
    return cells and {place: value for place, value in cells.items() if place not in places}


def _following(cell: Cell[Any], answer: Filled, key: Filled, rerun: Rerun) -> set[Place]:
    """The cells that the solver gets too, if it goes on from the digits typed, or from more of them."""
    ends = {
        place: (key[place], key[place]) if cell.accepts(value, key[place]) else cell.rounded_from(value)
        for place, value in answer.items()
    }
    plain, typed = rerun(None) or {}, rerun(answer) or {}
    low, high = (rerun({place: pair[end] for place, pair in ends.items()}) or {} for end in (0, 1))

    def follows(place: Place) -> bool:
        if any(place in run and cell.accepts(answer[place], run[place]) for run in (plain, typed, low, high)):
            return True
        sizes = [cell.size(run[place]) if place in run else None for run in (low, answer, high)]
        known = [size for size in sizes if size is not None]
        return len(known) == 3 and known in (sorted(known), sorted(known, reverse=True))

    return set(filter(follows, answer))


def summed_up(
    marks: dict[Place, Status], cell: Cell[Any], layout: Layout, answer: Filled, key: Filled, carry: Fraction
) -> Followed:
    # A cell that is rightly empty or 0 would be right on a blank sheet too, so it counts neither way.
    right = [place for place, mark in marks.items() if mark == Status.CORRECT]
    free = {place for place in right if is_nothing(cell, answer[place]) or is_nothing(cell, key[place])}
    counts = Counter(mark for place, mark in marks.items() if place not in free)
    earned = counts[Status.CORRECT] + carry * counts[Status.CARRIED]
    credit = earned / counts.total() if counts else Fraction(1)
    texts = {place: escape(cell.brief(value)) for place, value in answer.items()}
    texts |= {place: f"{texts.get(place, '')} {SIGNS[mark]}".strip() for place, mark in marks.items()}
    lost = [escape(layout.name(place)) for place, mark in marks.items() if mark == Status.WRONG]
    sentences = []
    if len(lost) > _MOST_NAMED:
        cells = "cells that count" if free else "cells"
        sentences.append(f"{len(lost)} of the {counts.total()} {cells} are not right.")
    elif lost:
        sentences.append(f"This is not right in {'; '.join(lost)}.")
    if carried := counts[Status.CARRIED]:
        others = "One other cell follows" if carried == 1 else f"{carried} other cells follow"
        sentences.append(f"{others} from your own values ({SIGNS[Status.CARRIED]}).")
    return Followed(Judgement(credit, " ".join(sentences), as_markdown(layout, texts)), len(lost))
