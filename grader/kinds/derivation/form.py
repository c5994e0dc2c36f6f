"""Typed algebra: each step is tried on the part's domain, and the author's milestones must be passed."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from random import Random
from typing import Annotated, Any, NamedTuple

import msgspec

from grader.errors import CourseError, Undecided, Unreadable, quote
from grader.kinds.base import RIGHT, Check, Form, Judgement, Prompt, Reading, Setting, Spec
from grader.kinds.carrying import Carrying
from grader.kinds.derivation.reader import typed_steps
from grader.kinds.derivation.sums import Symbols, parse_with_sums
from grader.kinds.derivation.trials import Counterexample, Trials
from grader.kinds.diagnosis import Diagnosis, Fault
from grader.kinds.formula import is_modest
from grader.kinds.simulation import Simulation
from grader.kinds.status import SIGNS, Status
from grader.kinds.verifying import Verifying
from grader.maths import printing
from grader.maths.bounds import Range, ranges_of
from grader.maths.expression import Expr, variables
from grader.maths.solver_values import from_solver, to_solver
from grader.maths.spelling import clean
from grader.reading.question_words import QuestionWords
from grader.reading.values import Notation

_SPELT = {"=": "=", "≤": "<=", "≥": ">="}
_TYPESET = {"=": "=", "≤": "\\le", "≥": "\\ge"}
_TURNED = {"=": "=", "≤": "≥", "≥": "≤"}
_MAX_WORK = 4000  # operations in all lines, written out; a logarithm or a power counts as twenty
_trials = lru_cache(maxsize=64)(Trials)  # its points are the same in every variant


class Step(NamedTuple):
    left: Expr
    relation: str
    right: Expr


Steps = tuple[Step, ...]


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

    def check(self) -> None:
        if not self.variables:
            raise CourseError("a derivation part needs `variables`. Add that key.")

    def as_answer(self, value: Any, options: tuple[str, ...]) -> Any:
        return self.read_back(value, options)

    def form(self, terms: str = "") -> "Derivation":
        ranges = ranges_of(self.variables)
        families = tuple(name[:-2] for name, _ in ranges if name.endswith("_i"))
        names = [name for name, _ in ranges if not name.endswith("_i")]
        terms = (
            self.terms or terms or next((name for name in "nkm" if families and name not in (*names, *families)), "")
        )
        symbols = Symbols(tuple(dict.fromkeys(filter(None, [*names, terms]))), families, terms, self.log_base)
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

    def in_variant(self, setting: Setting) -> "Derivation":
        limit = re.search(r"=\s*\d\s*(?:[})]\s*\^\s*[{(]?|\.\.|to )\s*([A-Za-z])\b", str(setting.value))
        return replace(
            self, trials=self.spec.form(limit[1] if limit else "").trials, fill=setting.fill, example=setting.value
        )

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

    def adopt(self, value: Any) -> Steps:
        if not isinstance(value, list | tuple) or not value:
            raise CourseError(f"{value!r} is not a derivation. Give its lines as text, or a list of equal formulas.")
        if all(isinstance(line, str) for line in value):
            return self.read("\n".join(value)).value
        triples = value if isinstance(value[0], list | tuple) else [(a, "=", b) for a, b in pairwise(value)]
        signs = {spelt: sign for sign, spelt in _SPELT.items()} | {sign: sign for sign in _SPELT}
        return tuple(Step(from_solver(a), signs[sign], from_solver(b)) for a, sign, b in triples)

    def release(self, value: Steps) -> Any:
        """As (left, sign, right) for each step, with sums written out for three terms."""

        def released(line: Expr) -> Any:
            return to_solver(self.trials.written_out(line, 3))

        return [(released(step.left), _SPELT[step.relation], released(step.right)) for step in value]

    def parse(self, text: str, question: QuestionWords) -> Reading[Steps]:
        typed = typed_steps(text, self._is_maths, {clean(a): clean(b) for a, b in self.spec.definitions.items()})
        lines = {line: self._line(line) for step in typed for line in (step.left, step.right)}
        work = 0
        for line in lines.values():
            if (work := work + _work(self.trials.written_out(line, 4 if self.trials.symbols.terms else 0))) > _MAX_WORK:
                raise Unreadable("This is past the limit of what can be checked. Leave out some of the steps.")
        return Reading(tuple(Step(lines[step.left], step.relation, lines[step.right]) for step in typed))

    def _is_maths(self, word: str) -> bool:
        symbols = self.trials.symbols
        names = (*symbols.names, *symbols.families, *(f"{family}_i" for family in symbols.families), "i", "j")
        is_own = word.casefold() in ("sum", "prod") or word.rstrip("_0123456789") in symbols.families
        return is_own or word in self.spec.definitions or Notation(names).is_maths(word)

    def _line(self, text: str) -> Expr:
        try:
            return parse_with_sums(text, self.trials.symbols)
        except Unreadable as error:
            raise Unreadable(f"The line {quote(text)} cannot be read. {error}") from None

    def _rows(self, value: Steps) -> Iterator[tuple[int | None, str, Expr]]:
        """Each line with its step and its sign. The first of a chain has neither."""
        for at, step in enumerate(value):
            if not at or step.left != value[at - 1].right:
                yield None, "", step.left
            yield at, step.relation, step.right

    def show(self, value: Steps) -> str:
        return "\n".join(f"{_SPELT.get(sign, '')} {printing.text(line)}".strip() for _, sign, line in self._rows(value))

    def typeset(self, value: Steps, marks: Mapping[int | None, Status] | None = None) -> str:
        return "\\\n".join(
            f"${_TYPESET.get(sign, '')} {printing.latex(line)}$".replace("$ ", "$", 1)
            + (f" {SIGNS[marks[at]]}" if marks and at in marks else "")
            for at, sign, line in self._rows(value)
        )

    def _first_false(self, value: Steps) -> tuple[int, Counterexample] | None:
        found = ((at, self.trials.counterexample(*step)) for at, step in enumerate(value))
        return next(((at, example) for at, example in found if example), None)

    def _milestones(self, key: Steps) -> list[frozenset[str]]:
        lines = [key[0].left, *(step.right for step in key)]

        def form_of(line: int | str) -> str:
            if isinstance(line, str):
                return self.trials.form_of(self._line(clean(self.fill(line, "milestones"))))
            if not 1 <= line <= len(lines):
                raise CourseError(f"`milestones` are lines of the key, which has {len(lines)}. Count them from 1.")
            return self.trials.form_of(lines[line - 1])

        listed = self.spec.milestones or range(1, len(lines) + 1)
        groups = (frozenset(map(form_of, item if isinstance(item, tuple) else [item])) for item in listed)
        return list(filter(None, dict.fromkeys(forms - {form_of(1), form_of(len(lines))} for forms in groups)))

    def _reached(self, steps: Steps, starts: Iterable[str], direction: str, stop: str = "") -> set[str]:
        """The lines that these steps lead to, in this direction, however they are written, and not beyond `stop`."""
        links = [(self.trials.form_of(a), sign, self.trials.form_of(b)) for a, sign, b in steps]
        links += [(b, _TURNED[sign], a) for a, sign, b in links]
        reached = set(starts)
        while more := {b for a, sign, b in links if a in reached - {stop} and sign in ("=", direction)} - reached:
            reached |= more
        return reached

    def accepts(self, answer: Steps, key: Steps) -> bool:
        """A key with a false step is a named mistake, and an answer matches it by taking that step."""
        if not (theirs := self._first_false(key)):
            return self.judge(answer, key).credit == 1
        if not (ours := self._first_false(answer)):
            return False
        a, b = answer[ours[0]], key[theirs[0]]
        return a.relation == b.relation and self.trials.form_of(a.right) == self.trials.form_of(b.right)

    def judge(self, answer: Steps, key: Steps) -> Judgement:
        form_of, milestones, false = self.trials.form_of, self._milestones(key), self._first_false(answer)
        given = Step(key[0].left, "=", answer[0].left)  # the question has the start, so it may be left out
        implied = () if self._first_false((given,)) or form_of(given.right) == form_of(key[-1].right) else (given,)
        start, end = form_of(key[0].left), form_of(key[-1].right)
        direction = next((step.relation for step in key if step.relation != "="), "=")
        true = answer[: false[0]] if false else answer
        links = (*implied, *true)
        reached = self._reached(links, [start], direction, end)
        towards_the_end = self._reached(links, [end], _TURNED[direction], start)
        passed = [forms for forms in milestones if forms & (reached | towards_the_end)]
        credit = Fraction(len(passed), len(milestones) + 1)
        marks: dict[int | None, Status] = dict.fromkeys(range(len(true)), Status.CORRECT)
        known = {start, *(form_of(step.right) for step in key)}.union(*milestones)
        if false:
            joined = self._reached(true, known, "≤") | self._reached(true, known, "≥")
            if joined.isdisjoint(map(form_of, (answer[false[0]].left, answer[false[0]].right))):
                raise Undecided("A line here is not always true, but it may be a remark. A person will mark this.")
            marked = self.typeset(answer, marks | {false[0]: Status.WRONG})
            return Judgement(credit, self._refutation(answer, *false), marked)
        here = {start}
        for forms in (*milestones, {end}):
            here = self._reached(links, here, direction, end).intersection(forms)
        if here:
            return RIGHT
        if passed == milestones or any(
            form_of(line) not in known for step in answer for line in (step.left, step.right)
        ):
            raise Undecided("Every step is true, but this is not the route that was foreseen. A person will mark it.")
        cause = "the chain does not join the start to the end" if end not in reached else "it jumps over the work"
        return Judgement(credit, f"Every step is true, but {cause}. Show each step.", self.typeset(answer, marks))

    def _refutation(self, answer: Steps, at: int, example: Counterexample) -> str:
        (size, point, _), step = example.trial, answer[at]
        used = {name for line in (step.left, step.right) for name in variables(self.trials.written_out(line, size))}
        values = {self.trials.symbols.terms: Fraction(size)} if size else {}
        values |= {name: value for name, value in point.items() if name in used}
        where = ", ".join(f"${printing.latex(name)} = {_number(value)}$" for name, value in values.items())
        figures = next((n for n in range(4, 60) if len({printing.rounded(x, n) for x in example[1:]}) > 1), 4)
        left, right = (printing.latex_digits(printing.rounded(side, figures)) for side in example[1:])
        opening = f"At {where} its" if where else "Its"
        return f"Step {at + 1} is false. {opening} left side is ${left}$ and its right side ${right}$."

    def meets(self, answer: Steps, check: Check) -> Judgement:
        if false := self._first_false(answer):
            return Judgement(Fraction(0), self._refutation(answer, *false))
        start = self.trials.form_of(self.key_from(self.example)[0].left)
        reached = self._reached(answer, [start], "≤") | self._reached(answer, [start], "≥")
        if len(reached) < 2 or any(self.trials.form_of(step.right) not in reached for step in answer):
            raise Undecided("Every step is true, but not all lead on from the given start. A person will mark this.")
        if not self.can_carry(answer, answer):
            raise Undecided("Every step is true, but the powers are too large to check further. A person will mark it.")
        return super().meets(answer, check)

    def faults(self, answer: Steps, key: Steps) -> Iterator[Fault]:
        yield Fault("false_step" if self._first_false(answer) else "step_missed", self.judge(answer, key).message)

    def can_carry(self, answer: Steps, key: Steps) -> bool:
        return all(is_modest(self.trials.written_out(line, 3)) for step in answer for line in (step.left, step.right))

    def key_fault(self, key: Steps) -> str:
        if {step.relation for step in key} >= {"≤", "≥"} or any(a.right != b.left for a, b in pairwise(key)):
            return "the key is not one chain in one direction. Join its lines with =, and with either <= or >=."
        return (
            ""
            if self._milestones(key)
            else "a jump to the end earns full marks. Put a line between the key's ends that has other terms."
        )

    def slip(self, value: Steps, rng: Random) -> str:
        at = rng.randrange(len(value))
        return self.show((*value[:at], value[at]._replace(right=("add", value[at].right, Fraction(-1)))))


def _work(expr: Expr) -> int:
    if not isinstance(expr, tuple):
        return 1
    is_cheap = expr[0] in ("add", "mul", "div", "neg") or (expr[0] == "pow" and expr[2] in range(10))
    return (1 if is_cheap else 20) + sum(map(_work, expr[1:]))


def _number(value: Fraction) -> str:
    decimal = printing.exact_decimal(value)
    return decimal if decimal and len(decimal) < 7 else printing.latex(value)
