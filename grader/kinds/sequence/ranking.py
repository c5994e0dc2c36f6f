"""A sequence that ranks its items, with credit by pairs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, groupby
from random import Random
from typing import Any

from grader.errors import CourseError, Unreadable, quote
from grader.kinds.base import RIGHT, Judgement, Prompt, Reading
from grader.kinds.carrying import Carrying
from grader.kinds.diagnosis import Diagnosis, Fault
from grader.kinds.options import WithOptions, prompt_with
from grader.kinds.quiz_fields import SLOT, Blanks, Pick, QuizExport
from grader.kinds.sequence.reader import ranked
from grader.kinds.simulation import Simulation
from grader.markup import escape
from grader.maths.expression import evaluate
from grader.maths.solver_values import from_solver
from grader.reading import phrasing
from grader.reading.question_words import QuestionWords

Groups = tuple[tuple[str, ...], ...]  # of ties, from the top down


def is_a_ranking(value: Any) -> bool:
    """Whether it is written with >, or has a set of ties, or is a dict of scores."""
    if isinstance(value, str):
        return bool(re.search(r"(?<![-\w/<])[<>≻](?![\w/]+>)|\w>\w", value))
    return isinstance(value, Mapping) or (
        isinstance(value, list | tuple) and any(isinstance(item, set | frozenset) for item in value)
    )


def _is_scored(item: Any) -> bool:
    return (
        isinstance(item, list | tuple) and len(item) == 2 and isinstance(item[0], str) and not isinstance(item[1], str)
    )


def _groups(value: Any) -> list[list[str]]:
    if isinstance(value, str):
        return ranked(value, ())[0]
    if isinstance(value, list | tuple) and value and all(map(_is_scored, value)):
        value = dict(value)
    if isinstance(value, Mapping):
        scores = {str(item): -evaluate(from_solver(score, floats=True)) for item, score in value.items()}
        return [list(ties) for _, ties in groupby(sorted(scores, key=scores.__getitem__), scores.__getitem__)]
    if not isinstance(value, list | tuple) or not value:
        raise CourseError(f"{value!r} is not a ranking. Give a list from the top down, or a dict of scores.")
    return [list(map(str, item)) if isinstance(item, set | frozenset | list | tuple) else [str(item)] for item in value]


@dataclass(frozen=True)
class Ranking(WithOptions[Groups], Diagnosis[Groups], Carrying[Groups], QuizExport[Groups], Simulation[Groups]):
    noun = "a ranking"
    widget = "ranking"
    easily_guessed = True

    def implied_options(self, value: Any) -> Iterable[str]:
        return sorted(item for group in _groups(value) for item in group)

    def prompt(self) -> Prompt:
        how = f"A ranking of {', '.join(self.options)} from the top down, written like a > b > c, with = for a tie."
        return prompt_with(self.options, how, ranking=True)._replace(choices=list(self.options))

    def quiz_field(self, value: Groups) -> Blanks | None:
        """A place for each item. Ties have no one right order."""
        if any(group[1:] for group in value):
            return None
        fields = [Pick(tuple(self.options), item) for (item,) in value]
        return Blanks.of("From the top down: " + " then ".join(SLOT for _ in value), fields)

    def adopt(self, value: Any) -> Groups:
        return self._checked(_groups(value))

    def release(self, value: Groups) -> Any:
        return [frozenset(group) if group[1:] else group[0] for group in value]

    def parse(self, text: str, question: QuestionWords) -> Reading[Groups]:
        groups, may_be_reversed = ranked(text, self.options)
        value = self._checked(groups)
        return Reading(
            value,
            rivals=(value[::-1],) if may_be_reversed else (),
            remedy="Write just a chain from the top down, like a > b > c.",
        )

    def _checked(self, groups: list[list[str]]) -> Groups:
        def known(item: str) -> str:
            return phrasing.find(re.sub("[_{}]", "", item), self.options) or phrasing.pick(item, self.options, "items")

        value = tuple(tuple(sorted(map(known, group))) for group in groups)
        items = [item for group in value for item in group]
        if not items:
            raise Unreadable("There is no ranking here. Write one like a > b > c.")
        if repeated := [item for item in items if items.count(item) > 1]:
            raise Unreadable(f"{quote(repeated[0])} is ranked twice. Write one chain, like a > b > c.")
        return value

    def show(self, value: Groups) -> str:
        return " > ".join(" = ".join(group) for group in value)

    def judge(self, answer: Groups, key: Groups) -> Judgement:
        """The share of the key's ordered pairs that are in that order. Its ties may come in any."""
        ours, theirs = ({item: at for at, group in enumerate(value) for item in group} for value in (answer, key))
        pairs = [(a, b) for a, b in combinations(theirs, 2) if theirs[a] < theirs[b]]
        lost = [(a, b) for a, b in pairs if not (a in ours and b in ours and ours[a] < ours[b])]
        missing, extra = theirs.keys() - ours.keys(), sorted(ours.keys() - theirs.keys())
        if not (lost or missing or extra):
            return RIGHT
        complaints = ["Something is missing from it."] if missing else []
        if extra:
            complaints.append(f"Not in the ranking: {escape(', '.join(extra))}.")
        if disordered := sum(missing.isdisjoint(pair) for pair in lost):
            complaints.append(f"Of {len(pairs)} pairs, {disordered} {'is' if disordered == 1 else 'are'} out of order.")
        credit = Fraction(len(pairs) - len(lost), len(pairs) + len(extra) or 1)
        return Judgement(credit, " ".join(complaints))

    def faults(self, answer: Groups, key: Groups) -> Iterator[Fault]:
        if len(key) > 2 and self.accepts(answer[::-1], key):
            yield Fault("reversed", "This is the right ranking backwards. Start with the top.")

    def can_carry(self, answer: Groups, key: Groups) -> bool:
        return sum(map(len, answer)) == sum(map(len, key))

    def is_degenerate(self, value: Groups, key: Groups) -> bool:
        return len(value) == 1

    def slip(self, value: Groups, rng: Random) -> str:
        return self.show(tuple(rng.sample(value, len(value))))
