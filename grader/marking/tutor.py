"""Marking one exercise as a tutor does: against the key, then from the student's own values, then by known mistakes."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from grader.courses.question import Expected, Question
from grader.courses.work import Work
from grader.kinds import KINDS
from grader.kinds.status import Status

_NONE: frozenset[str] = frozenset()
Values = dict[str, Any]


class Mark(NamedTuple):
    status: Status
    credit: Fraction = Fraction(0)
    feedback: str = ""
    mistake: str | None = None


_CORRECT = Mark(Status.CORRECT, Fraction(1), "This is right.")


class Tutor:
    """Call `mark` for each part in `order`: it remembers what the earlier parts showed."""

    def __init__(self, question: Question, answers: dict[str, Any]) -> None:
        self.question, self.answers = question, answers
        solved = question.solved._entries
        self.order = [name for name in {**solved, **answers} if name in answers]
        self._last = next((name for name in reversed(self.order) if name in solved), "")
        self._runs: dict[frozenset[str], list[tuple[Values, Work]]] = {}
        self._chosen: Values = {}  # answers to parts with many right answers: later parts are about these
        self._typed: Values = {}  # the digits of each answer that is not exactly the key
        self._matched: Values = {}  # the exact value behind each answer that is not right
        self._lost: list[str] = []
        self._followed: set[str] = set()
        self._charged: dict[str, str] = {}  # mistake: the part where it cost marks

    def mark(self, name: str) -> Mark:
        key, answer = self.question.key(name), self.answers[name]
        own = (self._expected(name, _NONE, self._chosen) if self._chosen and not key.entry.check else None) or key
        credit, complaint = self.question.judge(name, answer, own)
        if credit == 1 and (own is key or not self._chosen.keys() & self._lost or self._matches(name, key)):
            self._remember(name, None, right=True)
            return _CORRECT
        if carried := self._carry(name):
            return carried
        if credit == 1:
            credit, complaint = Fraction(0), "This follows from an earlier answer that leaves nothing to work out."
        status = Status.PARTIAL if credit else Status.WRONG
        if suspects := self._suspects(name):
            support = {mistake: self._support(mistake) if len(suspects) > 1 else 0 for mistake in suspects}
            # Of equals, the one that the solver asks about last is nearest to this part.
            likeliest = [mistake for mistake in reversed(suspects) if support[mistake] == max(support.values())]
            self._charged.update(dict.fromkeys(likeliest, name))
            self._remember(name, suspects[likeliest[0]])
            feedback = " Another slip gives the same answer. ".join(map(self._describe, likeliest))
            return Mark(status, credit, feedback, likeliest[0])
        self._remember(name, None)
        return Mark(status, credit, complaint or "This is not the expected answer.")

    def _carry(self, name: str) -> Mark | None:
        """A mark for an answer that repeats a charged mistake, or follows from the student's earlier values."""
        singles = [frozenset([mistake]) for mistake in self._charged]
        credit = Fraction(self.question.spec.parts[name].carry)
        for values in self._value_sets(name):
            for mistakes in dict.fromkeys([*singles, _NONE, frozenset(self._charged)]):
                expected = self._expected(name, mistakes, values)
                if expected is None or not self._matches(name, expected):
                    continue
                if mistakes and self._same(name, expected, self._expected(name, _NONE, values)):
                    continue  # the mistake has no part in it
                sources = self._sources(name, mistakes, values, expected)
                if self._trivial(name, expected, sources, values) if sources else not mistakes:
                    continue
                self._remember(name, expected)
                self._followed.add(name)
                if mistakes:
                    mistake = min(mistakes)
                    feedback = f"This repeats the mistake in `{self._charged[mistake]}`, which has been charged there."
                    return Mark(Status.CARRIED, credit, feedback, mistake)
                listed = " and ".join(f"`{source}`" for source in sources)
                if not set(sources) & set(self._lost):
                    feedback = f"This follows from your rounded answer to {listed}. Keep more digits until the end."
                    return Mark(Status.CARRIED, Fraction(1), feedback)
                return Mark(Status.CARRIED, credit, f"Your method is right: this follows from your answer to {listed}.")
        return None

    def _suspects(self, name: str) -> dict[str, Expected]:
        """The mistakes, not yet charged, that would give this answer."""
        key = self.question.key(name)
        suspects: dict[str, Expected] = {}
        value_sets = list(self._value_sets(name))
        for mistake in key.entry.mistakes_before:
            alone = frozenset([mistake])
            if mistake in self._charged or self._expected(name, alone, {}) is key:
                continue
            # A choice is too easily hit by chance to blame on a mistake that would have shown before it.
            if self.question.form(name).kind == "choice" and self._shows_before(name, alone):
                continue
            for values in value_sets:
                for mistakes in dict.fromkeys([alone, alone.union(self._charged)]):
                    expected = self._expected(name, mistakes, values)
                    if expected and self._matches(name, expected):
                        without = self._expected(name, mistakes - alone, values)
                        if not (without and self._matches(name, without)):
                            suspects.setdefault(mistake, expected)
        return suspects

    def _support(self, mistake: str) -> int:
        """How many of the student's answers this mistake accounts for."""
        expected = {name: self._expected(name, frozenset([mistake]), {}) for name in self.order}
        return sum(self._matches(name, value) for name, value in expected.items() if value)

    def _shows_before(self, name: str, mistakes: frozenset[str]) -> bool:
        earlier = list(self.question.solved._entries)
        return any(
            self._expected(part, mistakes, {}) is not self.question.key(part)
            and not self.question.key(part).entry.check
            for part in earlier[: earlier.index(name)]
        )

    def _describe(self, mistake: str) -> str:
        return self.question.text(self.question.spec.mistakes[mistake], f"mistakes.{mistake}")

    def _value_sets(self, name: str) -> Iterator[Values]:
        """The student's earlier values: none but their free choices, those they meant, then those they typed."""
        seen: list[Values] = []
        outcomes: list[Expected | None] = []
        for values in (self._chosen, self._matched, self._typed):
            if (merged := self._chosen | values) in seen:
                continue
            seen.append(merged)
            outcome = self._expected(name, _NONE, merged)
            # Values that this part does not depend on add nothing. It may yet depend on a free choice under a mistake.
            if outcome is self.question.key(name) and not (self._charged and len(seen) == 1):
                merged = {}
            if not any(earlier is outcome for earlier in outcomes):
                outcomes.append(outcome)
                yield merged

    def _sources(self, name: str, mistakes: frozenset[str], values: Values, expected: Expected) -> list[str]:
        """The earlier answers that the value rests on: drop each in turn, and keep those that are missed."""
        for source in list(values):
            rest = {part: value for part, value in values.items() if part != source}
            if self._same(name, expected, self._expected(name, mistakes, rest)):
                values = rest
        return list(values)

    def _trivial(self, name: str, expected: Expected, sources: list[str], values: Values) -> bool:
        """Whether the carried values leave no work: they are 0, give 0 or a bound, or all equal the result."""
        form, key = self.question.form(name), self.question.key(name)
        if any(values[source] == 0 and source in self._lost for source in sources):
            return True
        if form.kind != "number":
            return False
        value = expected.value.value
        if not form.allows(value) or (value != key.value.value and value in (0, *form.bounds)):
            return True
        if len(sources) < 2 or set(sources) & self._followed:
            return False
        inputs = [self.answers[source] for source in sources]
        return all(self.question.form(s).kind == "number" for s in sources) and all(
            form.tolerance.accepts(given.value, value) for given in inputs
        )

    def _remember(self, name: str, matched: Expected | None, *, right: bool = False) -> None:
        key, form, answer = self.question.key(name), self.question.form(name), self.answers[name]
        kind = KINDS[form.kind]
        if not right:
            self._lost.append(name)
        exactly_right = right and not key.entry.check and (form.kind != "number" or answer.value == key.value.value)
        if exactly_right or name == self._last or form.kind == "proof" or not kind.possible(answer, key.value, form):
            return
        self._typed[name] = typed = kind.release(answer)
        if key.entry.check:
            self._chosen[name] = typed
        elif not right:
            self._matched[name] = kind.release(matched.value) if matched else typed

    def _expected(self, name: str, mistakes: frozenset[str], values: Values) -> Expected | None:
        if not mistakes and not values:
            return self.question.key(name)
        runs = self._runs.setdefault(mistakes, [])
        work = next((work for given, work in runs if given == values and (not values or work._until == name)), None)
        if work is None:
            # Runs on the student's values seldom serve a second part, since those values grow: stop at this one.
            work = self.question.explore(mistakes, dict(values), name if values else self._last)
            runs.append((dict(values), work))
        return self.question.expected(work, name)

    def _matches(self, name: str, expected: Expected) -> bool:
        return self.question.accepts(name, self.answers[name], expected)

    def _same(self, name: str, a: Expected, b: Expected | None) -> bool:
        show = KINDS[self.question.form(name).kind].show
        return b is not None and show(a.value) == show(b.value)
