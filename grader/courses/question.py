"""One exercise with one variant's data: its keys, its mistakes' values and its texts."""

import string
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, NamedTuple, cast

from grader.courses.data import Given
from grader.courses.exercise import Exercise
from grader.courses.text import fill
from grader.courses.work import Entry, Finished, Unmet, Work
from grader.errors import CourseError, GraderError, suggest
from grader.kinds import KINDS, read_answer
from grader.kinds.base import Form, Judgement, Step
from grader.kinds.exact import is_truth

ORDERS = "$orders"  # in a variant's data: the order in which each proof's steps are shown


class Expected(NamedTuple):
    """What one run of the solver wants for one part."""

    value: Any
    entry: Entry


class Question:
    def __init__(self, exercise: Exercise, data: dict[str, Any], failure: str = "") -> None:
        self.exercise, self.data, self.spec = exercise, data, exercise.spec
        self._failure = failure
        self._runs: dict[frozenset[str], Work] = {}
        self._forms: dict[str, Form] = {}
        self._keys: dict[str, Expected] = {}

    @cached_property
    def given(self) -> Given:
        return Given({name: value for name, value in self.data.items() if name != ORDERS})

    @cached_property
    def solved(self) -> Work:
        """The run that gives the keys. Raises CourseError."""
        if not self._failure:
            try:
                return self._checked(self._solve(Work()))
            except CourseError as error:
                self._failure = str(error)
        raise CourseError(self._failure)

    def _solve(self, work: Work) -> Work:
        for name, part in self.spec.parts.items():
            if part.key is not None:
                slips = [value for mistake, value in part.wrong.items() if work.mistake(mistake)]
                work.part(name, _literal(slips[0] if slips else part.key))
        if solver := self.exercise.solver:
            with self.exercise.solving():
                solver.solve(self.given, work)
        return work

    def _checked(self, work: Work) -> Work:
        spec_path, solver_path, parts = self.exercise.spec_path, self.exercise.solver_path, self.spec.parts
        for name in work._entries.keys() - parts.keys():
            raise CourseError(f"{solver_path}: work.part({name!r}) is no part in {spec_path}. {suggest(name, parts)}")
        for name in work._asked.keys() - self.spec.mistakes.keys():
            raise CourseError(
                f"{solver_path}: work.mistake({name!r}) has no message. Add it to [mistakes] in {spec_path}."
            )
        for name, part in parts.items():
            if name not in work._entries and part.kind not in ("prose", "proof"):
                remedy = f"Call work.part({name!r}, ...) in {solver_path}, or give the part a `key`."
                raise CourseError(f"{spec_path}: parts.{name}: the part has no key. {remedy}")
        return work

    def explore(self, mistakes: frozenset[str], answers: Mapping[str, Any] | None = None, until: str = "") -> Work:
        """A run with these mistakes and a student's values. It ends early if a wrong method divides by zero."""
        if not answers and (known := self._runs.get(mistakes)) and known._until in ("", until):
            return known
        work = Work(mistakes, answers, until)
        with suppress(CourseError, Finished):
            self._solve(work)
        if not answers:
            self._runs[mistakes] = work
        return work

    def form(self, name: str) -> Form:
        if name not in self._forms:
            form = self.exercise.forms[name]
            if form.kind == "proof":
                steps = self._steps(name)
                form = replace(form, names=tuple(steps), steps=steps)
            elif form.kind in ("choice", "table", "set", "sentence") and not form.names:
                entry = self.solved._entries[name]
                labels = (
                    tuple(map(str, entry.value)) if form.kind == "table" and isinstance(entry.value, Mapping) else ()
                )
                yes_or_no = ("yes", "no") if is_truth(entry.value) else ()
                form = replace(form, names=entry.options or labels or yes_or_no)
            self._forms[name] = form
        return self._forms[name]

    def labels(self, name: str) -> dict[str, str]:
        """The letter of each step of a proof. A step added to the spec after the draw comes last."""
        steps = self.spec.parts[name].steps
        order = dict.fromkeys([*self.data.get(ORDERS, {}).get(name, ()), *steps])
        return {step: label for step, label in zip(order, string.ascii_uppercase, strict=False) if step in steps}

    def _steps(self, name: str) -> dict[str, Step]:
        labels = self.labels(name)
        steps: dict[str, Step] = {}
        for step_name, step in self.spec.parts[name].steps.items():
            direct = [labels[need] for need in step.needs]
            refute = partial(self.text, step.refute, f"parts.{name}.steps.{step_name}") if step.refute else None
            steps[labels[step_name]] = Step(frozenset(direct).union(*(steps[need].needs for need in direct)), refute)
        return dict(sorted(steps.items()))

    def key(self, name: str) -> Expected:
        """Raises CourseError."""
        if name not in self._keys:
            part, entry = self.spec.parts[name], self.solved._entries.get(name)
            if part.kind == "proof":
                labels = self.labels(name)
                entry = Entry([labels[step] for step, spec in part.steps.items() if not spec.refute], None, (), ())
            assert entry
            try:
                self._keys[name] = self._adopt(name, entry)
            except GraderError as error:
                solved = f"{self.exercise.solver_path}: work.part({name!r})"
                place = solved if part.key is None else f"{self.exercise.spec_path}: parts.{name}.key"
                raise CourseError(f"{place}: {error}") from None
        return self._keys[name]

    def expected(self, work: Work, name: str) -> Expected | None:
        """What `work` wants for the part: the key itself if that is the same, None if it has no sound value."""
        entry, key = work._entries.get(name), self.key(name)
        if entry is None:
            return None
        if entry.check is None and type(entry.value) is type(key.entry.value) and entry.value == key.entry.value:
            return key
        if name not in work._adopted:
            try:
                work._adopted[name] = self._adopt(name, entry)
            except GraderError:
                work._adopted[name] = None
        return cast(Expected | None, work._adopted[name])

    def accepts(self, name: str, answer: Any, expected: Expected) -> bool:
        """Whether `answer` would earn full marks, without the work of saying why not."""
        form = self.form(name)
        try:
            if expected.entry.check is None:
                return KINDS[form.kind].accepts(answer, expected.value, form)
            return self.judge(name, answer, expected).credit == 1
        except GraderError:
            return False

    def _adopt(self, name: str, entry: Entry) -> Expected:
        form = self.form(name)
        if isinstance(entry.value, str) and form.kind != "choice":
            return Expected(read_answer(entry.value, form), entry)
        return Expected(KINDS[form.kind].adopt(entry.value, form), entry)

    def judge(self, name: str, answer: Any, expected: Expected) -> Judgement:
        form = self.form(name)
        if expected.entry.check is None:
            with self.exercise.reading(f"parts.{name}", CourseError):
                return KINDS[form.kind].judge(answer, expected.value, form)
        return KINDS[form.kind].meets(answer, partial(self._complaint, name, expected.entry), form)

    def _complaint(self, name: str, entry: Entry, answer: Any) -> str | None:
        assert entry.check
        with self.exercise.solving():
            outcome = entry.check(answer)
            if not isinstance(outcome, Unmet):
                if outcome is not None and not is_truth(outcome):
                    raise CourseError(f"the check of {name} returned {outcome!r}. Return True, False or work.unmet().")
                return None if outcome is None or outcome else "This does not meet the condition."
        conditions = self.spec.parts[name].conditions
        place = f"parts.{name}.conditions.{outcome.condition}"
        if outcome.condition not in conditions:
            raise CourseError(f"{self.exercise.spec_path}: {place}: the solver names this condition. Add its message.")
        return self.text(conditions[outcome.condition], place, **outcome.values)

    @cached_property
    def _names(self) -> dict[str, Any]:
        keys = {name: entry.value for name, entry in self.solved._entries.items()}
        return {**keys, **vars(self.given), **self.solved._shown}

    def text(self, source: str, place: str, /, **names: Any) -> str:
        """One of the spec's texts, in this variant's numbers, as Markdown."""
        with self.exercise.reading(place):
            return fill(source, self._names | names if names else self._names)

    def part_text(self, name: str, field: str, /, **names: Any) -> str:
        entry = self.solved._entries.get(name)
        key = {"key": entry.value, "_tolerance": self.exercise.forms[name].tolerance} if entry else {}
        return self.text(getattr(self.spec.parts[name], field), f"parts.{name}.{field}", **key, **names)


def _literal(value: Any) -> Any:
    """A key as TOML gives it, with its decimals exact."""
    if isinstance(value, dict):
        return {label: _literal(cell) for label, cell in value.items()}
    if isinstance(value, list):
        return list(map(_literal, value))
    return Fraction(value) if isinstance(value, Decimal) else value
