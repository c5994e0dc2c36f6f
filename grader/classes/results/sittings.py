"""How each student's sittings went, and which of their mistakes went away."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from grader.classes.results.outcome import Outcome
from grader.classes.results.standing import Standing
from grader.classes.results.standings import Standings
from grader.kinds.status import Status
from grader.part_id import PartId


class Mistake(NamedTuple):
    part: PartId
    name: str


class Tries(NamedTuple):
    outcome: Outcome
    sittings: list[Standing]
    gone: list[Mistake]
    remaining: list[Mistake]


class Lesson(NamedTuple):
    mistake: Mistake
    made_by: int
    gone_for: int
    told: str  # to one of them, in Markdown


def tries_of(outcome: Outcome, standings: Standings) -> Tries:
    """A mistake has gone once its part was right in the last sitting that asked it. A blank shows nothing."""
    sittings = [standings.of(entrant) for entrant in standings.room.roster.sittings(outcome.student)]
    parts = [part for sitting in sittings for part in sitting.parts]
    charged = (part for part in parts if part.status is not Status.CARRIED)
    made = dict.fromkeys(Mistake(part.id, part.mistake) for part in charged if part.mistake)
    last = {part.id: part for part in parts}
    gone = [each for each in made if last[each.part].status in (Status.CORRECT, Status.CARRIED)]
    gone = [each for each in gone if last[each.part].mistake != each.name]
    return Tries(outcome, sittings, gone, [each for each in made if each not in gone])


def lessons_of(everyone: Sequence[Tries]) -> list[Lesson]:
    """Those that remain for most students first."""
    gone = Counter(mistake for tries in everyone for mistake in tries.gone)
    made = gone + Counter(mistake for tries in everyone for mistake in tries.remaining)
    parts = (part for tries in everyone for sitting in tries.sittings for part in sitting.parts)
    told = {(part.id, part.mistake): part.feedback for part in parts if part.status is not Status.CARRIED}
    lessons = [Lesson(mistake, count, gone[mistake], told[mistake]) for mistake, count in made.items()]
    return sorted(lessons, key=lambda lesson: (lesson.gone_for - lesson.made_by, -lesson.made_by))
