"""Finding students whose wrong answers are another student's right ones. It is evidence for a person, and no mark."""

import math
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from grader.kinds.status import Status
from grader.marking.causes import SLIP
from grader.marking.result import PartResult
from grader.part_id import PartId

Fingerprints = Mapping[str, str]  # by part
# The expected number of honest pairs, in a whole class, with evidence as strong as the weakest that is listed.
THRESHOLD = 0.002
_MAX_CANDIDATES = 20


class Match(NamedTuple):
    student: str
    source: str
    parts: list[str]
    chance: float  # of a coincidence this strong between any two students of the class


class _Keys:
    """For each part and value, the set of students whose key it is, as the bits of an integer."""

    def __init__(self, keys: Mapping[str, Fingerprints]) -> None:
        self.students = list(keys)
        self.others = max(1, len(keys) - 1)
        self.holders: dict[tuple[str, str], list[int]] = {}
        for at, student in enumerate(self.students):
            for item in keys[student].items():
                self.holders.setdefault(item, []).append(at)
        exercises = ({PartId(part).exercise for part in own} for own in keys.values())
        self.set_to = Counter(exercise for own in exercises for exercise in own)  # how many students have each
        self._common: dict[tuple[str, str], int] = {}

    def bits(self, item: tuple[str, str]) -> int:
        if item in self._common:
            return self._common[item]
        holders = self.holders.get(item, [])
        bits = sum(1 << at for at in holders)
        if len(holders) > 8:
            self._common[item] = bits
        return bits


def unexplained(parts: Iterable[PartResult]) -> dict[str, str]:
    """The wrong or unreadable answers that no named mistake and no carried error accounts for."""
    lost = (Status.WRONG, Status.PARTIAL, Status.UNREADABLE)
    wrong = (part for part in parts if part.status in lost and part.fingerprint)
    # Another variant's key often looks like a slip, since its counts are nearly the same.
    return {part.id: sys.intern(part.fingerprint) for part in wrong if (part.mistake or SLIP).startswith(SLIP)}


def find_copying(wrong: Mapping[str, Fingerprints], keys: Mapping[str, Fingerprints]) -> list[Match]:
    """`wrong` holds each student's `unexplained` answers."""
    index, pairs = _Keys(keys), len(wrong) * max(1, len(keys) - 1)
    place = {student: at for at, student in enumerate(index.students)}
    matches = []
    for student, answers in wrong.items():
        holders = {part: index.bits((part, value)) & ~(1 << place[student]) for part, value in answers.items()}
        found = []
        for at in _candidates(holders, index.others, THRESHOLD / pairs):
            parts = [part for part, bits in holders.items() if bits >> at & 1]
            found.append(Match(student, index.students[at], parts, pairs * _chance(parts, holders, index)))
        if found and (best := min(found, key=lambda match: match.chance)).chance < THRESHOLD:
            matches.append(best)
    return sorted(matches, key=lambda match: match.chance)


def _candidates(holders: dict[str, int], others: int, needed: float) -> Iterator[int]:
    """The students whose matches are rare enough together, found for the whole class at once, the rarest first."""
    weights = {part: math.ceil(math.log2(others / bits.bit_count())) for part, bits in holders.items() if bits}
    goal, most = math.floor(-math.log2(needed)), sum(weights.values())
    if most < goal:
        return
    top = min(most, 2 * goal)
    reached = [-1] + [0] * top  # reached[w]: those whose matches so far weigh at least w
    for part, weight in weights.items():
        for level in range(top, 0, -1):
            reached[level] |= reached[max(0, level - weight)] & holders[part]
    given = 0
    for level in range(top, goal - 1, -1):
        while (fresh := reached[level] & ~given) and given.bit_count() < _MAX_CANDIDATES:
            given |= fresh & -fresh
            yield (fresh & -fresh).bit_length() - 1


def _chance(parts: list[str], holders: dict[str, int], index: _Keys) -> float:
    """That one honest student's wrong answers would match one given other's key as well as this."""
    exercises: dict[str, list[str]] = {}
    for part in holders:
        exercises.setdefault(PartId(part).exercise, []).append(part)
    chance, matched, others = 1.0, 0, index.others
    for exercise, wrong in exercises.items():
        if not (hits := [part for part in wrong if part in parts]):
            continue
        together = -1
        for part in hits:
            together &= holders[part]
        # Exercises are drawn independently, but their parts are not: trust the class's own count if it is higher.
        # Where exercises are picked, having this one is a single coincidence, however many of its parts match.
        having = max(1, index.set_to[exercise] - 1)
        apart = having / others * math.prod(holders[part].bit_count() / having for part in hits)
        alone = max(apart, (together.bit_count() - 1) / others) * math.comb(len(wrong), len(hits))
        if alone < 1 / len(exercises) or len(exercises) == 1:
            chance, matched = chance * alone, matched + 1
    return chance * math.comb(len(exercises), matched)
