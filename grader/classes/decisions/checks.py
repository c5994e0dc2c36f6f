"""The checks that an entrant has made before handing in, and what they cost."""

from collections import defaultdict
from fractions import Fraction

from msgspec.structs import replace

from grader.classes.roster.entrant import Entrant
from grader.classes.roster.roster import Roster
from grader.classes.store.facts import Check
from grader.marking.result import PartResult, points
from grader.records import decode


def checks_of(entrant: Entrant, roster: Roster) -> dict[str, list[Check]]:
    """By part, the oldest first."""
    made = defaultdict(list)
    for ruling in roster.rulings(entrant.id, "check"):
        made[ruling.subject.partition(" ")[0]].append(decode(ruling.value, Check))
    return dict(made)


def after_checks(part: PartResult, count: int, cost: Fraction) -> PartResult:
    """Each costs a share of the part's points. They never cost more than the part has earned."""
    if not (lost := min(part.score, count * cost * part.max_score)):
        return part
    said = f"{count} check{'' if count == 1 else 's'} cost {points(lost)} point{'' if lost == 1 else 's'}."
    return replace(part, score=part.score - lost, comment=f"{part.comment}\n{said}".strip())
