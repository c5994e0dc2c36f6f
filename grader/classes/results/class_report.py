"""The class report: what to teach again, and what needs a person."""

import statistics
import sys
from collections import Counter
from typing import NamedTuple

from grader.classes.issuing.texts import Texts
from grader.classes.results.copying import Match, find_copying
from grader.classes.results.standings import Standings
from grader.classes.results.summary import MAX_LISTED, Tally
from grader.classes.roster.entrant import Entrant
from grader.classes.store.facts import Key, Student
from grader.part_id import PartId
from grader.rendering import figures
from grader.rendering.environment import page

_LESSONS = 8
_TRAITS = 30
_FEWEST = 3  # students who make a pattern


class Mistake(NamedTuple):
    name: str
    told: str  # what one of the students was told, in Markdown
    students: list[Student]


class Lesson(NamedTuple):
    """A part that cost the class marks."""

    id: PartId
    question: str  # as the first of the students had it, in Markdown
    points: float
    students: list[Student]
    mistakes: list[Mistake]


class Pattern(NamedTuple):
    """What several unexplained answers to one part have in common."""

    id: PartId
    trait: str  # in Markdown
    students: list[Entrant]
    unexplained: int


class Evidence(NamedTuple):
    part: str
    answer: str
    own_key: str
    source_key: str


def class_report(tally: Tally) -> str:
    room, standings = tally.room, Standings(tally.room)
    course, parts, matches = room.assignment.course, tally.parts(), _copying(tally)
    bins = Counter(min(9, int(score // 10)) for score in tally.scores)
    spread = figures.bars("score from, in %", "Students", {str(10 * at): bins[at] for at in range(10)})
    plotted = {
        str(p.id): (p.earned, p.discrimination) for p in parts if p.earned is not None and p.discrimination is not None
    }
    quality = figures.scatter("share of the points earned", "Discrimination", plotted) if plotted else None
    strays = {(stray.arrival.file, stray.arrival.fault or stray.cause): None for stray in room.inbox.strays}
    return page(
        course,
        "class-report.html",
        assignment=room.assignment,
        tally=tally,
        parts=parts,
        lessons=_lessons(tally, standings),
        being_marked=[part for part in parts if tally.is_being_marked(part.id)],
        patterns=_patterns(tally),
        median=statistics.median(tally.scores) if tally.scores else None,
        spread=figures.drawn(spread, course),
        quality=figures.drawn(quality, course) if quality else "",
        matches=[(match, _evidence(match, standings)) for match in matches[:MAX_LISTED]],
        match_count=len(matches),
        same_files=_same_files(tally),
        strays=list(strays),
        credits=room.roster.credits.values(),
        most=MAX_LISTED,
    )


def _lessons(tally: Tally, standings: Standings) -> list[Lesson]:
    """The parts that cost most."""
    costly = {part: each.first for part, each in tally.losses.items() if each.first and not tally.is_being_marked(part)}
    lessons, texts = [], Texts.of(tally.room)
    for part in sorted(costly, key=lambda part: -tally.losses[part].points)[:_LESSONS]:
        losses, first = tally.losses[part], standings.of(costly[part])
        _, view = texts.view_for(tally.room.ticket(first.entrant, first.failure), tally.room.workers).part(part)
        mistakes = [Mistake(name, tally.examples[part.exercise, name], who) for name, who in losses.mistakes.items()]
        mistakes.sort(key=lambda mistake: -len(mistake.students))
        lessons.append(Lesson(part, view.prompt, losses.points, losses.students, mistakes))
    return lessons


def _patterns(tally: Tally) -> list[Pattern]:
    """The commonest first. A student counts towards one pattern of a part, which needs a tenth of its answers."""
    found = []
    for part, losses in tally.losses.items():
        counted: set[str] = set()
        for trait, everyone in sorted(losses.traits.items(), key=lambda item: -len(item[1]))[:_TRAITS]:
            students = [student for student in everyone if student.id not in counted]
            if len(students) >= max(_FEWEST, losses.unexplained / 10):
                found.append(Pattern(part, trait, students, losses.unexplained))
                counted.update(student.id for student in students)
    return sorted(found, key=lambda pattern: -len(pattern.students))[:_LESSONS]


def _copying(tally: Tally) -> list[Match]:
    keys = {}
    for student in tally.room.roster.entrants.values():
        own = tally.room.store.keys(student.variant)
        keys[student.id] = {sys.intern(part): sys.intern(key.fingerprint) for part, key in own.items()}
    return find_copying(tally.wrong, keys)


def _evidence(match: Match, standings: Standings) -> list[Evidence]:
    student, source = (standings.room.roster.entrants[id] for id in (match.student, match.source))
    answers = {str(part.id): part.answer for part in standings.of(student).parts}
    own, theirs = (standings.room.store.keys(each.variant) for each in (student, source))
    return [Evidence(part, answers[part], own.get(part, Key()).shown, theirs[part].shown) for part in match.parts]


def _same_files(tally: Tally) -> list[list[str]]:
    """Each group of students whose files are the same to the byte, with those that such a file is only named for."""
    writers = {digest: dict.fromkeys(students) for digest, students in tally.writers.items()}
    for stray in tally.room.inbox.strays:
        writers.get(stray.arrival.digest, {}).update(dict.fromkeys(student.id for student in stray.claimants))
    return [list(students) for students in writers.values() if len(students) > 1]
