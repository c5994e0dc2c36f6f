"""The checks that an entrant has made before handing in, and what they cost."""

from collections import defaultdict
from fractions import Fraction

from msgspec.structs import replace

from grader.classes.roster.entrant import Entrant
from grader.classes.roster.roster import Roster
from grader.classes.store.facts import Check
from grader.marking.result import PartResult, points
from grader.records import decode


def numbered_checks(entrant: Entrant, roster: Roster) -> dict[str, dict[int, Check]]:
    """By part and number, the oldest first. One that was given back leaves a gap."""
    made: dict[str, dict[int, Check]] = defaultdict(dict)
    for ruling in roster.rulings(entrant.id, "check"):
        part, _, number = ruling.subject.partition(" ")
        made[part][int(number)] = decode(ruling.value, Check)
    return dict(made)


def checks_of(entrant: Entrant, roster: Roster) -> dict[str, list[Check]]:
    """By part, the oldest first."""
    return {part: list(checks.values()) for part, checks in numbered_checks(entrant, roster).items()}


def after_checks(part: PartResult, count: int, cost: Fraction) -> PartResult:
    """Each costs a share of the part's points. They never cost more than the part has earned."""
    if not (lost := min(part.score, count * cost * part.max_score)):
        return part
    said = f"{count} check{'' if count == 1 else 's'} cost {points(lost)} point{'' if lost == 1 else 's'}."
    return replace(part, score=part.score - lost, comment=f"{part.comment}\n{said}".strip())
