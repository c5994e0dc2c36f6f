"""One exercise with one variant's data: its keys, its mistakes' values and its texts."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, NamedTuple

from grader.courses.data import Given
from grader.courses.exercise import Exercise
from grader.courses.text import fill
from grader.courses.work import Entry, Finished, Mistakes, Run, Unmet, Work, run_of
from grader.edition import EDITION, FIRST_EDITION
from grader.errors import CourseError, GraderError, PlacedError, suggest
from grader.kinds.base import Form, Judgement, Setting
from grader.maths.expression import evaluate
from grader.maths.solver_values import from_solver, is_truth
from grader.reading.question_words import QuestionWords, Wording

ORDERS = "$orders"  # in a variant's data: the order of what each part shuffles
LABELLINGS = "$labellings"  # and what its other numbers and letters follow from
_NO_ENTRY = Entry(None, None, (), ())
Orders = Mapping[str, Sequence[str]]  # by part


def given_in(data: Mapping[str, Any]) -> dict[str, Any]:
    """What an exercise's solver and texts are given, without how its options were ordered and labelled."""
    return {name: value for name, value in data.items() if name not in (ORDERS, LABELLINGS)}


class Expected(NamedTuple):
    """What one run of the solver wants for one part."""

    value: Any
    entry: Entry
    is_key: bool = False


class Question:
    def __init__(
        self,
        exercise: Exercise,
        data: dict[str, Any],
        failure: str = "",
        edition: int = EDITION,
        orders: Orders | None = None,
    ) -> None:
        """With a `failure`, the solver is never run, and whatever needs it raises that.

        `orders` are those of the options that the solver passes.
        """
        self.exercise, self.data, self.spec = exercise, data, exercise.spec
        self.edition, self.orders = edition, orders or {}
        self._failure = failure
        self.runs: dict[Mistakes, Run] = {}  # those on no student's values
        self._forms: dict[str, Form[Any]] = {}
        self._keys: dict[str, Expected] = {}

    def in_edition(self, edition: int, orders: Orders | None = None) -> "Question":
        """The same data, asked by other rules. No run of the solver depends on those, so none is made again."""
        other = Question(self.exercise, self.data, self._failure, edition, orders or self.orders)
        other.runs = {mistakes: replace(run, expected={}) for mistakes, run in self.runs.items()}
        if "solved" in vars(self):
            other.solved = replace(self.solved, expected={})
        return other

    @cached_property
    def given(self) -> Given:
        return Given(given_in(self.data))

    @cached_property
    def _seed(self) -> int:
        """The same whether the data was just drawn or was stored."""
        return zlib.crc32(json.dumps(self.data, sort_keys=True).encode())

    @cached_property
    def solved(self) -> Run:
        """The run that gives the keys. Raises CourseError."""
        if not self._failure:
            try:
                self._solve(work := Work(parts=self.spec.parts))
                return self._checked(run_of(work))
            except CourseError as error:
                self._failure = str(error)
        raise PlacedError(self._failure)

    def _solve(self, work: Work) -> None:
        for name, part in self.spec.parts.items():
            if part.key is not None:
                slips = [value for mistake, value in part.wrong.items() if work.mistake(mistake)]
                work.part(name, _literal(slips[0] if slips else part.key))
        if solver := self.exercise.solver:
            with self.exercise.solving(self._seed):
                solver.solve(self.given, work)

    def _checked(self, run: Run) -> Run:
        spec_path, solver_path, parts = self.exercise.spec_path, self.exercise.solver_path, self.spec.parts
        for name in run.entries.keys() - parts.keys():
            raise PlacedError(f"{solver_path}: work.part({name!r}) is no part in {spec_path}. {suggest(name, parts)}")
        for name in run.asked.keys() - self.spec.all_mistakes.keys():
            raise PlacedError(
                f"{solver_path}: work.mistake({name!r}) has no message. Add it to [mistakes] in {spec_path}."
            )
        for name in run.quantities.keys() - self.spec.quantities.keys():
            raise PlacedError(
                f"{solver_path}: work.quantity({name!r}) has no words. Add it to [quantities] in {spec_path}."
            )
        for name, part in parts.items():
            if name not in run.entries and part.own.solver_gives_key:
                remedy = f"Call work.part({name!r}, ...) in {solver_path}, or give the part a `key`."
                raise PlacedError(f"{spec_path}: parts.{name}: the part has no key. {remedy}")
        return run

    def explore(self, mistakes: Mistakes, answers: Mapping[str, Any] | None = None, until: str = "") -> Run:
        """A run with these mistakes and a student's values. It ends early if a wrong method divides by zero."""
        known = None if answers else self.runs.get(mistakes)
        if known and (known.until in ("", until) or until in known.entries):
            return known
        work = Work(mistakes, answers, until, self.spec.parts)
        try:
            self._solve(work)
        except Finished:
            pass
        except CourseError as error:
            run_of(work).fault = str(error)
        if not answers:
            self.runs[mistakes] = run_of(work)
        return run_of(work)

    @cached_property
    def quantities(self) -> dict[str, tuple[Fraction, ...]]:
        """The true value or values of each, in the solver's order. Raises CourseError."""
        found = {}
        for name, value in self.solved.quantities.items():
            try:
                members = value if isinstance(value, list | tuple) else [value]
                found[name] = tuple(evaluate(from_solver(member, floats=True)) for member in members)
            except (GraderError, KeyError) as error:
                cause = error if isinstance(error, GraderError) else "It has a variable in it. Give a number."
                raise PlacedError(f"{self.exercise.solver_path}: work.quantity({name!r}): {cause}") from None
        return found

    @cached_property
    def single_quantities(self) -> dict[str, Fraction]:
        """Those that are one number, and so can slip."""
        lists = {name for name, value in self.solved.quantities.items() if isinstance(value, list | tuple)}
        return {name: values[0] for name, values in self.quantities.items() if name not in lists}

    def following(self, choices: Mapping[str, Any]) -> "Question":
        """The question as it is for a student who gave these answers to the parts that have many right ones."""
        own = Question(self.exercise, self.data, edition=self.edition, orders=self.orders)
        run = self.explore(frozenset(), choices)
        if run.fault:
            raise PlacedError(run.fault)
        run.entries.update({name: run.entries[name]._replace(value=value) for name, value in choices.items()})
        own.solved = run
        return own

    def words_of(self, name: str) -> QuestionWords:
        return QuestionWords(name, lambda: self._wording)

    @cached_property
    def _wording(self) -> Wording:
        asks = {name: self.part_text(name, "ask") for name in self.spec.parts}
        return Wording(asks, self.text(self.spec.statement, "statement"), tuple(self.spec.quantities))

    def form(self, name: str) -> Form[Any]:
        if name not in self._forms:
            entry = self.solved.entries[name] if self.spec.parts[name].own.solver_gives_key else _NO_ENTRY
            setting = Setting(
                entry.value,
                entry.options,
                self._order(name),
                lambda source, place: self.text(source, f"parts.{name}.{place}"),
                self.edition,
                dict(self.data.get(LABELLINGS, {}).get(name, ())),
            )
            with self.exercise.reading(f"parts.{name}"):
                self._forms[name] = self.exercise.forms_in(self.edition)[name].in_variant(setting)
        return self._forms[name]

    def _order(self, name: str) -> tuple[str, ...]:
        if name in self.orders and max(self.edition, self.spec.parts[name].own.since_edition) > FIRST_EDITION:
            return tuple(self.orders[name])
        return tuple(self.data.get(ORDERS, {}).get(name, ()))

    def key(self, name: str) -> Expected:
        """Raises CourseError."""
        if name not in self._keys:
            entries, form = self.solved.entries, self.form(name)
            entry = entries[name] if self.spec.parts[name].own.solver_gives_key else _NO_ENTRY
            try:
                self._keys[name] = Expected(form.key_from(entry.value), entry, is_key=True)
            except GraderError as error:
                solved = f"{self.exercise.solver_path}: work.part({name!r})"
                in_spec = f"{self.exercise.spec_path}: parts.{name}.key"
                raise PlacedError(f"{solved if self.spec.parts[name].key is None else in_spec}: {error}") from None
        return self._keys[name]

    def expected(self, run: Run, name: str) -> Expected | None:
        """What `run` wants for the part: the key itself if that is the same, None if it has no sound value."""
        if name not in run.expected:
            run.expected[name] = self._expected(run.entries.get(name), name)
        found: Expected | None = run.expected[name]
        return found

    def under(self, mistake: str, name: str) -> Expected | None:
        """What the part comes to under this mistake alone."""
        return self.expected(self.explore(frozenset([mistake])), name)

    def _expected(self, entry: Entry | None, name: str) -> Expected | None:
        key = self.key(name)
        if entry is None:
            return None
        if entry.check is None and entry.has_value_of(key.entry):
            return key
        try:
            return Expected(self.form(name).key_from(entry.value), entry)
        except GraderError:
            return None

    def accepts(self, name: str, answer: Any, expected: Expected) -> bool:
        """Whether `answer` would earn full marks, without the work of saying why not."""
        try:
            if expected.entry.check is None:
                return self.form(name).accepts(answer, expected.value)
            return self.judge(name, answer, expected).credit == 1
        except GraderError:
            return False

    def credit(self, name: str, answer: Any, expected: Expected) -> Fraction:
        """The share that `answer` would earn, which is 0 if only a person could tell."""
        try:
            return self.judge(name, answer, expected).credit
        except GraderError:
            return Fraction(0)

    def judge(self, name: str, answer: Any, expected: Expected) -> Judgement:
        if expected.entry.check is None:
            with self.exercise.reading(f"parts.{name}", CourseError):
                return self.form(name).judge(answer, expected.value)
        return self.form(name).meets(answer, partial(self._complaint, name, expected.entry))

    def _complaint(self, name: str, entry: Entry, answer: Any) -> str | None:
        assert entry.check
        with self.exercise.solving(self._seed):
            outcome = entry.check(entry.as_checked(answer))
            if not isinstance(outcome, Unmet):
                if outcome is not None and not is_truth(outcome):
                    raise CourseError(f"the check of {name} returned {outcome!r}. Return True, False or work.unmet().")
                return None if outcome is None or outcome else "This does not meet the condition."
        conditions = self.spec.parts[name].conditions
        place = f"parts.{name}.conditions.{outcome.condition}"
        if outcome.condition not in conditions:
            raise PlacedError(f"{self.exercise.spec_path}: {place}: the solver names this condition. Add its message.")
        return self.text(conditions[outcome.condition], place, **outcome.values)

    @cached_property
    def names(self) -> dict[str, Any]:
        """What the spec's texts can use."""
        keys = {name: entry.value for name, entry in self.solved.entries.items()}
        return {**keys, **vars(self.given), **self.solved.shown}

    def text(self, source: str, place: str, /, **names: Any) -> str:
        """One of the spec's texts, in this variant's numbers, as Markdown."""
        with self.exercise.reading(place):
            return fill(source, self.names | names if names else self.names)

    def part_text(self, name: str, field: str) -> str:
        entry = self.solved.entries.get(name)
        key = {"key": entry.value, "_tolerance": self.form(name).tolerance} if entry else {}
        return self.text(getattr(self.spec.parts[name], field), f"parts.{name}.{field}", **key)

    def mistake_text(self, mistake: str) -> str:
        return self.text(self.spec.all_mistakes[mistake], f"mistakes.{mistake}")

    def quantity_text(self, quantity: str) -> str:
        return self.text(self.spec.quantities[quantity], f"quantities.{quantity}")


def _literal(value: Any) -> Any:
    """A key as TOML gives it, with its decimals exact."""
    if isinstance(value, dict):
        return {label: _literal(cell) for label, cell in value.items()}
    if isinstance(value, list):
        return list(map(_literal, value))
    return Fraction(value) if isinstance(value, Decimal) else value
