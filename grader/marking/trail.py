"""What a student's earlier answers in one exercise showed, and what the solver makes of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from grader.courses.question import Expected, Question

Mistakes = frozenset[str]
Values = dict[str, Any]  # by part, as a solver takes them
NO_MISTAKES: Mistakes = frozenset()


class Earlier(NamedTuple):
    """One marked answer."""

    name: str
    is_right: bool
    is_carried: bool = False
    charged: tuple[str, ...] = ()  # the mistakes that cost marks here
    is_free: bool = False  # the part has many right answers, and later parts are about this one
    typed: Any = None  # its digits, if later parts may go on from them
    meant: Any = None  # the exact value behind those digits, if it is not right


@dataclass(frozen=True)
class Trail:
    earlier: tuple[Earlier, ...] = ()

    def then(self, answer: Earlier) -> "Trail":
        return Trail((*self.earlier, answer))

    @cached_property
    def chosen(self) -> Values:
        return {part.name: part.typed for part in self.earlier if part.is_free and part.typed is not None}

    @cached_property
    def charged(self) -> dict[str, str]:
        """Each mistake, with the part where it cost marks."""
        return {mistake: part.name for part in self.earlier for mistake in part.charged}

    @cached_property
    def lost(self) -> set[str]:
        """The parts that were not right."""
        return {part.name for part in self.earlier if not part.is_right}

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

    def __init__(self, question: Question, answers: Values, name: str, trail: Trail, last: str) -> None:
        """`answers` are all that the student gave in this exercise, and `last` is the solver's last part of those."""
        self.question, self.answers, self.name, self.trail, self.last = question, answers, name, trail, last
        self.answer, self.key, self.form = answers[name], question.key(name), question.form(name)
        self._known: list[tuple[Mistakes, Values, Expected | None]] = []

    def expected(self, mistakes: Mistakes, values: Values) -> Expected | None:
        """What this part comes to, for a student who makes these mistakes and goes on from these values."""
        if not mistakes and not values:
            return self.key
        for known_mistakes, known_values, outcome in self._known:
            if known_mistakes == mistakes and known_values == values:
                return outcome
        # Runs on the student's values seldom serve a second part, since those values grow: stop at this one.
        run = self.question.explore(mistakes, values, self.name if values else self.last)
        outcome = self.question.expected(run, self.name)
        self._known.append((mistakes, values, outcome))
        return outcome

    def under(self, mistake: str, name: str) -> Expected | None:
        """What any part comes to under one mistake alone."""
        return self.question.expected(self.question.explore(frozenset([mistake]), until=self.last), name)

    def matches(self, expected: Expected | None) -> bool:
        return expected is not None and self.question.accepts(self.name, self.answer, expected)

    def same(self, a: Expected, b: Expected | None) -> bool:
        return b is not None and self.form.show(a.value) == self.form.show(b.value)

    @cached_property
    def value_sets(self) -> list[Values]:
        """The trail's sets of values, without those that add nothing for this part."""
        useful, has_key, has_none = [], False, False
        for at, values in enumerate(self.trail.value_sets()):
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
