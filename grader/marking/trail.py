"""What a student's earlier answers in one exercise showed, and what the solver makes of them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import takewhile
from types import MappingProxyType
from typing import Any, NamedTuple

from grader.courses.question import Expected, Question
from grader.courses.work import Mistakes, Run, Slip
from grader.kinds.carrying import carrying
from grader.kinds.diagnosis import Evidence, diagnosis

Values = dict[str, Any]  # by part, as a solver takes them
NO_MISTAKES: Mistakes = frozenset()


def together(mistakes: Iterable[str | Slip]) -> Mistakes:
    """A quantity has one value in a run, so of two slips in it the later stands."""
    return frozenset({(m.quantity,) if isinstance(m, Slip) else m: m for m in mistakes}.values())


class Earlier(NamedTuple):
    """One marked answer."""

    name: str
    is_right: bool
    is_carried: bool = False
    charged: tuple[str | Slip, ...] = ()  # the mistakes that cost marks here
    suspected: tuple[Slip, ...] = ()  # other slips that give it, which a later answer may bear out
    cause: str | None = None  # the name under which it was explained
    is_free: bool = False  # the part has many right answers, and later parts are about this one
    typed: Any = None  # its digits, if later parts may go on from them
    meant: Any = None  # the exact value behind those digits, if it is not right


class Sheet(NamedTuple):
    """What marking one exercise needs to know beyond it."""

    method: Fraction = Fraction(0)  # the share that right working earns, without the right result
    habits: Mapping[str, str] = MappingProxyType({})  # each with the part where it was charged


@dataclass(frozen=True)
class Trail:
    earlier: tuple[Earlier, ...] = ()

    def then(self, answer: Earlier) -> "Trail":
        return Trail((*self.earlier, answer))

    @cached_property
    def chosen(self) -> Values:
        return {part.name: part.typed for part in self.earlier if part.is_free and part.typed is not None}

    @cached_property
    def charged(self) -> dict[str | Slip, str]:
        """Each mistake, with the part where it cost marks."""
        return {mistake: part.name for part in self.earlier for mistake in part.charged}

    @cached_property
    def suspected(self) -> dict[str | Slip, str]:
        return {slip: part.name for part in self.earlier for slip in part.suspected}

    @cached_property
    def causes(self) -> set[str]:
        return {part.cause for part in self.earlier if part.cause}

    @cached_property
    def lost(self) -> set[str]:
        """The parts that were not right."""
        return {part.name for part in self.earlier if not part.is_right}

    @cached_property
    def exact(self) -> set[str]:
        """The parts whose answers are just the key."""
        return {part.name for part in self.earlier if part.is_right and part.typed is None}

    @cached_property
    def carried(self) -> set[str]:
        return {part.name for part in self.earlier if part.is_carried}

    def value_sets(self) -> Iterator[Values]:
        """What the student may have gone on from: just their free choices, the values they meant, those they typed."""
        meant = self.chosen | {part.name: part.meant for part in self.earlier if part.meant is not None}
        typed = {part.name: part.typed for part in self.earlier if part.typed is not None}
        yield self.chosen
        if meant != self.chosen:
            yield meant
        if (typed := self.chosen | typed) not in (self.chosen, meant):
            yield typed


class Case:
    """One answer that is being marked, with those before it."""

    def __init__(self, question: Question, answers: Values, name: str, trail: Trail, last: str, sheet: Sheet) -> None:
        """`answers` are all that the student gave in this exercise, and `last` is the last that is not the key."""
        self.question, self.answers, self.name, self.trail, self.last = question, answers, name, trail, last
        self.sheet = sheet
        order = list(question.solved.entries)
        self._horizon = max((name, last), key=lambda part: order.index(part) if part in order else -1)
        self.answer, self.key, self.form = answers[name], question.key(name), question.form(name)
        self.diagnosis, self.carrying = diagnosis(self.form), carrying(self.form)
        self._known: list[tuple[Mistakes, Values, Run]] = []

    def expected(self, mistakes: Mistakes, values: Values) -> Expected | None:
        """What this part comes to, for a student who makes these mistakes and goes on from these values."""
        if not mistakes and not values:
            return self.key
        return self.question.expected(self._run(mistakes, values), self.name)

    def _run(self, mistakes: Mistakes, values: Values) -> Run:
        if not values:
            return self.question.explore(mistakes, until=self._horizon)
        for known_mistakes, known_values, run in self._known:
            if known_mistakes == mistakes and known_values == values:
                return run
        # Runs on the student's values seldom serve a second part, since those values grow: stop at this one.
        self._known.append((mistakes, values, run := self.question.explore(mistakes, values, self.name)))
        return run

    def under(self, mistake: str | Slip, name: str) -> Expected | None:
        """What any part comes to under one mistake alone."""
        return self.question.expected(self.question.explore(frozenset([mistake]), until=self._horizon), name)

    def matches(self, expected: Expected | None) -> bool:
        return expected is not None and self.question.accepts(self.name, self.answer, expected)

    @cached_property
    def bearing(self) -> Mistakes:
        """The charged mistakes and slips that change this part."""
        return together(mistake for mistake in self.trail.charged if self.is_moved_by(mistake))

    def is_moved_by(self, mistake: str | Slip) -> bool:
        value = self.expected(frozenset([mistake]), {})
        return value is not None and not value.is_key

    def evidence(self, expected: Expected | None) -> Evidence:
        if expected is None or not self.may_come_from(expected):
            return Evidence.NONE
        if expected.entry.check or self.works_out_to(expected):
            return Evidence.STRONG
        return Evidence.EXACT if self.form.easily_guessed else self.diagnosis.evidence(self.answer, expected.value)

    def may_come_from(self, expected: Expected, name: str = "") -> bool:
        """Whether this answer, or that to another part, matches `expected` and has no working against it."""
        name = name or self.name
        if not self.question.accepts(name, self.answers[name], expected):
            return False
        if expected.entry.check:
            return True
        return not diagnosis(self.question.form(name)).rules_out(self.answers[name], expected.value)

    def works_out_to(self, expected: Expected) -> bool:
        """Whether the working has just that value, if its decimals are roundings of the exercise's own numbers."""
        target = self.diagnosis.size(expected.value) if self._unrounded else None
        return target is not None and any(abs(size - target) * 10**9 <= abs(target) for size in self._unrounded)

    @cached_property
    def _unrounded(self) -> list[Fraction]:
        if not self.diagnosis.numbers_in(self.answer):
            return []
        question = self.question
        known = [value for values in question.quantities.values() for value in values]
        for name in self.answers:
            if name != self.name and (size := diagnosis(question.form(name)).size(question.key(name).value)):
                known.append(size)
        sizes = map(self.diagnosis.size, self.diagnosis.with_exact_numbers(self.answer, known))
        return [size for size in sizes if size is not None]

    def support(self, mistake: str | Slip) -> int:
        """How many of the student's other answers this accounts for, where the key does not."""
        values = {name: self.under(mistake, name) for name in self.answers if name != self.name}
        if isinstance(mistake, Slip):  # of so many, one would account for any choice
            values = {name: value for name, value in values.items() if not self.question.form(name).easily_guessed}
        accepts, key = self.question.accepts, self.question.key
        return sum(
            self.may_come_from(value, name) and not accepts(name, self.answers[name], key(name))
            for name, value in values.items()
            if value and not value.is_key
        )

    def contradicts(self, mistake: str | Slip) -> bool:
        """Whether an earlier answer is right that would not be, with this mistake."""
        right = {part.name: self.under(mistake, part.name) for part in self.trail.earlier if part.is_right}
        return any(
            value and not value.is_key and not self.question.accepts(name, self.answers[name], value)
            for name, value in right.items()
        )

    def same(self, a: Expected, b: Expected | None) -> bool:
        return b is not None and self.form.show(a.value) == self.form.show(b.value)

    def _candidate_sets(self) -> Iterator[Values]:
        """A right answer, or none, may stand between a wrong one and this part, which may go on from either."""
        for values in self.trail.value_sets():
            yield values
            if values.keys() & self.trail.lost:
                run, solved = self._run(NO_MISTAKES, values), self.question.solved.entries
                between = set(takewhile(lambda name: name != self.name, run.entries)) - values.keys() - self.trail.lost
                moved = [
                    name for name in solved if name in between and not run.entries[name].has_value_of(solved[name])
                ]
                if moved:
                    yield values | {
                        name: self.question.form(name).release(self.question.key(name).value) for name in moved
                    }

    @cached_property
    def value_sets(self) -> list[Values]:
        """The trail's sets of values, without those that add nothing for this part."""
        useful, has_key, has_none = [], False, False
        for at, values in enumerate(self._candidate_sets()):
            outcome = self.expected(NO_MISTAKES, values)
            if outcome is None:
                if not has_none:
                    useful.append(values)
                has_none = True
            elif not outcome.is_key:
                useful.append(values)
            elif not has_key:
                # The part does not depend on these values. It may yet depend on a free choice under a mistake.
                useful.append(values if at == 0 and self.trail.charged else {})
                has_key = True
        return useful
