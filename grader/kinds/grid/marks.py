"""A mark for each cell of a grid. One that follows from the student's own cells is carried."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from grader.kinds.base import Judgement
from grader.kinds.carrying import Followed
from grader.kinds.cell import Cell
from grader.kinds.layout import Layout, Place, as_markdown
from grader.kinds.status import SIGNS, Status
from grader.markup import escape

Filled = dict[Place, Any]  # the cells that are asked for, but for those left blank
Rerun = Callable[[Filled | None], Filled | None]  # what the solver makes of these cells, or of none
_MOST_NAMED = 3


def followed(cell: Cell[Any], answer: Filled, key: Filled, rerun: Rerun) -> dict[Place, Status]:
    marks = {
        place: Status.CORRECT if place in answer and cell.accepts(answer[place], value) else Status.WRONG
        for place, value in key.items()
        if not (cell.is_empty(value) and place in answer and cell.is_empty(answer[place]))  # no work, so no mark
    }
    if Status.WRONG not in marks.values():
        return marks
    sound = {place: value for place, value in answer.items() if place in key and cell.can_carry(value, key[place])}
    # The student may have gone on from the digits typed, or from more of them.
    ends = {
        place: (key[place], key[place]) if marks.get(place) == Status.CORRECT else cell.rounded_from(value)
        for place, value in sound.items()
    }
    plain, typed = rerun(None) or {}, rerun(sound) or {}
    low, high = (rerun({place: pair[end] for place, pair in ends.items()}) or {} for end in (0, 1))

    def follows(place: Place) -> bool:
        if any(place in run and cell.accepts(answer[place], run[place]) for run in (plain, typed, low, high)):
            return True
        sizes = [cell.size(run[place]) if place in run else None for run in (low, answer, high)]
        known = [size for size in sizes if size is not None]
        return len(known) == 3 and known in (sorted(known), sorted(known, reverse=True))

    carried = [place for place, mark in marks.items() if mark == Status.WRONG and place in sound and follows(place)]
    # Zeros follow from zeros without any work, so they count only in a grid that is mostly right.
    idle = {place for place in carried if cell.is_empty(answer[place]) or cell.is_degenerate(answer[place], key[place])}
    earned = sum(mark == Status.CORRECT and cell.size(key[place]) != 0 for place, mark in marks.items())
    is_mostly_right = earned >= len(marks) - earned - len(carried)
    return marks | {place: Status.CARRIED for place in carried if is_mostly_right or place not in idle}


def summed_up(marks: dict[Place, Status], cell: Cell[Any], layout: Layout, answer: Filled, carry: Fraction) -> Followed:
    counts = Counter(marks.values())
    credit = (counts[Status.CORRECT] + carry * counts[Status.CARRIED]) / len(marks) if marks else Fraction(1)
    texts = {place: escape(cell.brief(value)) for place, value in answer.items()}
    texts |= {place: f"{texts.get(place, '')} {SIGNS[mark]}".strip() for place, mark in marks.items()}
    lost = [escape(layout.name(place)) for place, mark in marks.items() if mark == Status.WRONG]
    sentences = []
    if len(lost) > _MOST_NAMED:
        sentences.append(f"{len(lost)} of the {len(marks)} cells are not right.")
    elif lost:
        sentences.append(f"This is not right in {'; '.join(lost)}.")
    if carried := counts[Status.CARRIED]:
        others = "One other cell follows" if carried == 1 else f"{carried} other cells follow"
        sentences.append(f"{others} from your own values ({SIGNS[Status.CARRIED]}).")
    return Followed(Judgement(credit, " ".join(sentences), as_markdown(layout, texts)), len(lost))
