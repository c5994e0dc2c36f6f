"""Typed algebra: each step is tried on the part's domain, and the author's milestones must be passed."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from random import Random
from typing import Annotated, Any

import msgspec

from grader.errors import CourseError, Undecided
from grader.kinds.base import Check, Form, Judgement, Prompt, Reading, Setting, Spec
from grader.kinds.carrying import Carrying
from grader.kinds.derivation import printed_steps, verdict
from grader.kinds.derivation.links import Links
from grader.kinds.derivation.printed_steps import SPELT, START, Step, Steps, step_of
from grader.kinds.derivation.reader import read_line, read_steps
from grader.kinds.derivation.route import Route
from grader.kinds.derivation.shapes import shape_of
from grader.kinds.derivation.solving import Solving, is_a_solution
from grader.kinds.derivation.sums import Symbols
from grader.kinds.derivation.trials import Counterexample, Trials
from grader.kinds.diagnosis import Diagnosis, Fault
from grader.kinds.equation.form import Equation, EquationSpec
from grader.kinds.formula.form import is_modest
from grader.kinds.simulation import Simulation
from grader.kinds.verifying import Verifying
from grader.maths.bounds import Range, ranges_of
from grader.maths.expression import Expr
from grader.maths.solver_values import from_solver, to_solver
from grader.maths.spelling import clean
from grader.reading.question_words import QuestionWords

_UPPER_LIMIT = re.compile(r"=\s*\d\s*(?:[})]\s*\^\s*[{(]?|\.\.|to )\s*([A-Za-z])\b")  # the n of sum_{i=1}^n
_RELATIONS = {spelling: relation for relation, spelt in SPELT.items() for spelling in (relation, spelt)}
_RELEASED_TERMS = 3
_trials = lru_cache(maxsize=64)(Trials)  # its points are the same in every variant


class DerivationSpec(Spec, frozen=True):
    names_key = "variables"

    variables: dict[str, Range] | list[str] = []  # p_i stands for p_1, p_2, …
    constraints: tuple[str, ...] = ()
    whole: tuple[str, ...] = ()
    terms: str = ""  # the name of the number of terms in a sum; by default, the key's
    definitions: dict[str, str] = {}
    # Lines of the key, by number or written out; by default all. Of those in an inner list, any one will do.
    milestones: tuple[int | str | tuple[int | str, ...], ...] = ()
    log_base: Annotated[int, msgspec.Meta(ge=2)] | None = None
    solving: bool = False  # from equation to equation. A key of that shape implies it

    def check(self) -> None:
        if not self.variables:
            raise CourseError("a derivation part needs `variables`. Add that key.")

    def as_answer(self, value: Any, options: tuple[str, ...]) -> Any:
        return self.read_back(value, options)

    def form(self) -> Form[Any]:
        return Solving(self.equation()) if self.solving else self.chain()

    def equation(self) -> Equation:
        return EquationSpec(self.variables, log_base=self.log_base).form()

    def chain(self, terms: str = "") -> "Derivation":
        ranges = ranges_of(self.variables)
        families = tuple(name.removesuffix("_i") for name, _ in ranges if name.endswith("_i"))
        names = [name for name, _ in ranges if not name.endswith("_i")]
        terms = self.terms or terms
        if families and not terms:
            terms = next((name for name in "nkm" if name not in (*names, *families)), "")
        if terms and terms not in names:
            names.append(terms)
        symbols = Symbols(tuple(names), families, terms, self.log_base)
        return Derivation(self, _trials(symbols, ranges, self.constraints, self.whole))


@dataclass(frozen=True)
class Derivation(Form[Steps], Diagnosis[Steps], Carrying[Steps], Verifying[Steps], Simulation[Steps]):
    noun = "a derivation"
    widget = "box"
    max_length = 6000
    key_is_an_example = True

    spec: DerivationSpec
    trials: Trials
    fill: Callable[[str, str], str] = field(default=lambda text, place: text, compare=False)
    example: Any = field(default=None, compare=False)  # the key, as the solver gave it

    def in_variant(self, setting: Setting) -> Form[Any]:
        if not (self.trials.symbols.terms or self.spec.constraints) and is_a_solution(
            setting.value, self.spec.equation()
        ):
            return Solving(self.spec.equation())
        limit = _UPPER_LIMIT.search(str(setting.value))
        trials = self.spec.chain(limit[1] if limit else "").trials
        return replace(self, trials=trials, fill=setting.fill, example=setting.value)

    def prompt(self) -> Prompt:
        symbols, spec = self.trials.symbols, self.spec
        names = ", ".join([*(f"{family}_i" for family in symbols.families), *symbols.names])
        sums = " Write sums and products like sum_i (…) and prod_i (…)." if symbols.terms else ""
        note = {
            "names": [name for name, _ in self.trials.ranges],
            "terms": symbols.terms,
            "definitions": spec.definitions,
            "log_base": spec.log_base,
        }
        return Prompt(f"A chain in {names}: one step on each line, starting with =, <= or >=.{sums}", note=note)

    def key_from(self, value: Any) -> Steps:
        key = super().key_from(value)
        if len(key) > 1 and key[0][:2] == (START, "="):  # every line has its sign, the first too
            key = key[1:]
        if any(step.left == START for step in key):
            raise CourseError("the key of a derivation has no first line. Write the start out in full.")
        return key

    def adopt(self, value: Any) -> Steps:
        if not isinstance(value, list | tuple) or not value:
            raise CourseError(f"{value!r} is not a derivation. Give its lines as text, or a list of equal formulas.")
        if all(isinstance(line, str) for line in value):
            return self.read("\n".join(value)).value
        triples = value if isinstance(value[0], list | tuple) else [(a, "=", b) for a, b in pairwise(value)]
        return tuple(step_of(from_solver(a), _RELATIONS[sign], from_solver(b)) for a, sign, b in triples)

    def release(self, value: Steps) -> Any:
        """As (left, sign, right) for each step, with sums written out for three terms."""

        def released(line: Expr) -> Any:
            return to_solver(self.trials.written_out(line, _RELEASED_TERMS))

        return [(released(step.left), SPELT[step.sign], released(step.right)) for step in self._with_start(value)]

    def parse(self, text: str, question: QuestionWords) -> Reading[Steps]:
        return Reading(read_steps(text, self.trials.symbols, self.spec.definitions))

    def show(self, value: Steps) -> str:
        return printed_steps.shown(value)

    def typeset(self, value: Steps) -> str:
        return printed_steps.typeset(value, {})

    def judge(self, answer: Steps, key: Steps) -> Judgement:
        judgement = verdict.judged(self._route(key), answer)
        is_weaker = any(step.is_strict for step in key) and not any(step.is_strict for step in answer)
        if judgement.credit == 1 and is_weaker:
            return Judgement(Fraction(1, 2), "This allows the two ends to be equal. Show which step is strict.")
        return judgement

    def accepts(self, answer: Steps, key: Steps) -> bool:
        """A key with a false step is a named mistake. An answer matches it by going astray in the same step."""
        if not self._false_steps(key):
            return self.judge(answer, key).credit == 1
        route = Route(self.trials, key, ())
        ours = self._first_astray(route, printed_steps.with_start(answer, route.start))
        theirs = self._first_astray(route, key)
        if not ours or not theirs or ours.relation != theirs.relation:
            return False
        return route.shape(theirs.right) in route.stands_for(ours.right)

    def meets(self, answer: Steps, check: Check) -> Judgement:
        key = self.key_from(self.example)
        whole = self._with_start(answer)
        if false := self._false_steps(answer):
            at = min(false)
            return Judgement(Fraction(0), verdict.refutation(self.trials, whole, at, false[at]))
        links = Links(self.trials, whole)
        start = [shape_of(self.trials, key[0].left)]
        reached = links.reached(start, "≤") | links.reached(start, "≥")
        if len(reached) < 2 or any(shape_of(self.trials, step.right) not in reached for step in answer):
            raise Undecided("No step is false, but not all lead on from the given start.")
        if not self.can_carry(answer, key):
            raise Undecided("No step is false, but the powers are too large to check further.")
        return super().meets(answer, check)

    def faults(self, answer: Steps, key: Steps) -> Iterator[Fault]:
        yield Fault("false_step" if self._false_steps(answer) else "step_missed", self.judge(answer, key).message)

    def can_carry(self, answer: Steps, key: Steps) -> bool:
        return all(is_modest(self.trials.written_out(line, _RELEASED_TERMS)) for line in printed_steps.lines_of(answer))

    def key_fault(self, key: Steps) -> str:
        if self._false_steps(key):
            return ""  # its mark names the step
        if not printed_steps.is_one_way(key) or len(printed_steps.chains_of(key)) > 1:
            return "the key is not one chain in one direction. Join its lines with =, and with either <= or >=."
        if not self._route(key).milestones:
            return "a jump to the end earns full marks. Put a line between the key's ends that has other terms."
        return ""

    def slip(self, value: Steps, rng: Random) -> str:
        at = rng.randrange(len(value))
        spoilt = value[at]._replace(right=("add", value[at].right, Fraction(-1)))
        return self.show((*value[:at], spoilt))

    def _route(self, key: Steps) -> Route:
        lines = [key[0].left, *(step.right for step in key)]

        def line_for(item: int | str) -> Expr:
            if isinstance(item, str):
                return read_line(clean(self.fill(item, "milestones")), self.trials.symbols)
            if not 1 <= item <= len(lines):
                raise CourseError(f"`milestones` are lines of the key, which has {len(lines)}. Count them from 1.")
            return lines[item - 1]

        listed = self.spec.milestones or range(1, len(lines) + 1)
        groups = [item if isinstance(item, tuple) else (item,) for item in listed]
        return Route(self.trials, key, [[line_for(item) for item in group] for group in groups])

    def _with_start(self, value: Steps) -> Steps:
        if START not in printed_steps.lines_of(value):
            return value
        return printed_steps.with_start(value, self.key_from(self.example)[0].left)

    def _false_steps(self, value: Steps) -> dict[int, Counterexample]:
        return verdict.false_steps(self.trials, value, self._with_start(value))

    def _first_astray(self, route: Route, value: Steps) -> Step | None:
        astray = (step for step in value if not self.trials.holds(*step) or verdict.is_too_weak(route, step))
        return next(astray, None)
