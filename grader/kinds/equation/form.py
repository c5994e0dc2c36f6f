"""An equation or an inequality, or several."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any, Literal

from msgspec import Meta, field

from grader.errors import CourseError, Unreadable
from grader.kinds.base import RIGHT, Form, Judgement, Prompt, Reading, Spec, wrong
from grader.kinds.carrying import Carrying
from grader.kinds.diagnosis import Diagnosis, Fault
from grader.kinds.equation import relations
from grader.kinds.equation.differences import differences
from grader.kinds.equation.lines import Lines, with_last_values_joined
from grader.kinds.equation.reader import StatementReader
from grader.kinds.equation.relations import Statement
from grader.kinds.equation.sameness import roughly_same, same
from grader.kinds.formula.form import check_declared, decimals_allowed, has_floats, is_modest, listed
from grader.kinds.number.calculation import literals, value_of
from grader.kinds.quiz_fields import SLOT, Band, Blanks, QuizExport
from grader.kinds.verifying import Verifying
from grader.maths import printing
from grader.maths.bounds import Range, ranges_of
from grader.maths.domain import domain
from grader.maths.expression import evaluate
from grader.maths.tolerance import WHOLE_IN_FULL, Tolerance
from grader.reading.question_words import QuestionWords

_NOT_SOLVED = "This has the right solutions, but is not solved as the question asks."


class EquationSpec(Spec, frozen=True):
    names_key = "variables"

    variables: dict[str, Range] | list[str] = []
    tolerance: str = ""
    written: Literal["", "solved"] = field(default="", name="form")
    log_base: Annotated[int, Meta(ge=2)] | None = None

    def check(self) -> None:
        if not self.variables:
            raise CourseError("an equation part needs `variables`. Add that key.")
        self.form()

    def as_answer(self, value: Any, options: tuple[str, ...]) -> Any:
        return self.read_back(value, options)

    def form(self) -> "Equation":
        tolerance = Tolerance.parse(self.tolerance) if self.tolerance else WHOLE_IN_FULL
        return Equation(
            StatementReader(domain(ranges_of(self.variables)), self.log_base), tolerance, bool(self.written)
        )


@dataclass(frozen=True)
class Equation(Form[Statement], Diagnosis[Statement], Carrying[Statement], QuizExport[Statement], Verifying[Statement]):
    noun = "an equation"

    reader: StatementReader
    tolerance: Tolerance = Form.tolerance
    must_be_solved: bool = False

    def prompt(self) -> Prompt:
        names = self.reader.names
        what = f"The solutions, like {names[0]} = … or {names[0]} < …" if self.must_be_solved else ""
        what = what or f"An equation or an inequality in {listed(names)}"
        decimals = decimals_allowed(self.tolerance)
        how = f"{what}. Join several with “and” or “or”; {decimals}."
        return Prompt(how, note={"names": list(names), "log_base": self.reader.log_base})

    def quiz_field(self, value: Statement) -> Blanks | None:
        """For one solution."""
        if len(value.cases) != 1 or not value.gives_numbers:
            return None
        found = {each.subject: value_of(each.number) for each in value.relations if each.number is not None}
        fields = [None if number is None else Band(number, self.tolerance.margin(number)) for number in found.values()]
        return Blanks.of(", ".join(f"${printing.latex(name)} =$ {SLOT}" for name in found), fields)

    def parse(self, text: str, question: QuestionWords) -> Reading[Statement]:
        """The last line is the answer. Those before it are working."""
        *earlier, last = lines = Lines(self.reader, question).statements(text)
        if isinstance(last, Unreadable):
            raise last
        start = max((at + 1 for at, line in enumerate(lines) if isinstance(line, Unreadable)), default=0)
        statements = [line for line in lines[start:] if isinstance(line, Statement)]
        final = with_last_values_joined(statements)[-1]
        if question.is_key and earlier and final == last:
            raise Unreadable("A key is one line. Join its equations with “and” or “or”.")
        rivals = [last] * (final != last) + self._with_the_lines_before(statements)
        return Reading(final, rivals=tuple(rivals), remedy="End with the whole answer on one line.")

    def _with_the_lines_before(self, statements: list[Statement]) -> list[Statement]:
        """A system, or several cases, may have been given on a line each."""
        found = []
        for count in range(2, min(len(statements), 4) + 1):
            cases = [each.cases for each in statements[-count:]]
            if sum(len(list(each.relations)) for each in statements[-count:]) <= 6:
                found += [Statement(relations.all_of(cases)), Statement(sum(cases, ()))]
        return [each for each in found if each.is_solved or len(each.variables) > 1]

    def adopt(self, value: Any) -> Statement:
        floats = self.tolerance.mode != "exact"
        parts = value if isinstance(value, list | tuple) else [value]
        key = Statement(relations.all_of([relations.from_sympy(each, floats=floats) for each in parts]))
        check_declared(key.variables, self.reader.names, "variables")
        return key

    def release(self, value: Statement) -> Any:
        return relations.to_sympy(value)

    def show(self, value: Statement) -> str:
        return relations.shown(value)

    def typeset(self, value: Statement) -> str:
        return relations.typeset(value)

    def fingerprint(self, value: Statement) -> str:
        """The same for a multiple of an equation, and for its cases in any order."""
        first, second = self.reader.domain.points[:2]
        try:
            ratios = ((each, evaluate(each.gap, first) / evaluate(each.gap, second)) for each in value.relations)
            return " ".join(sorted(printing.rounded(ratio, 8) + "=" * each.holds_for(0) for each, ratio in ratios))
        except (Unreadable, ZeroDivisionError):
            return self.show(value)

    def has_the_solutions(self, answer: Statement, key: Statement) -> bool:
        if same(answer, key, self.reader.domain):
            return True
        is_approximate = any(has_floats(each.gap) for each in key.relations)
        is_rough = self.tolerance.mode != "exact" and (answer.has_decimals or is_approximate)
        return is_rough and roughly_same(answer, key, self.reader.domain, self.tolerance)

    def judge(self, answer: Statement, key: Statement) -> Judgement:
        if not self.has_the_solutions(answer, key):
            return wrong("This has other solutions than it should.")
        fault = self.fault_in_writing(answer, key)
        return wrong(fault.message) if fault else RIGHT

    def fault_in_writing(self, answer: Statement, key: Statement) -> Fault | None:
        """Of an answer that has the right solutions."""
        if self._lists_a_stray(answer) and not self._lists_a_stray(key):
            return Fault("extra_solution", "One of these values is not allowed here, and must be ruled out.")
        is_amiss = self.must_be_solved and not answer.is_solved_as(key)
        return Fault("form", _NOT_SOLVED, is_in_writing=True) if is_amiss else None

    def _lists_a_stray(self, statement: Statement) -> bool:
        """A value that is outside its variable's range, or has none."""
        ranges = dict(self.reader.domain.ranges)
        values = ((each.subject, value_of(each.number)) for each in statement.relations if each.number is not None)
        return statement.gives_numbers and any(
            value is None or not ranges[name].allows(value) for name, value in values
        )

    def faults(self, answer: Statement, key: Statement) -> Iterator[Fault]:
        with suppress(Unreadable):
            if self.has_the_solutions(answer, key):
                yield from filter(None, [self.fault_in_writing(answer, key)])
            else:
                yield from differences(answer, key, self.reader.domain)

    def may_pass_for(self, a: Statement, b: Statement) -> bool:
        return self.has_the_solutions(a._replace(has_decimals=True), b)

    def size(self, value: Statement) -> Fraction | None:
        with suppress(Unreadable):
            return sum((evaluate(each.gap, self.reader.domain.points[0]) for each in value.relations), Fraction(0))
        return None

    def numbers_in(self, answer: Statement) -> list[Fraction]:
        return [number for each in answer.relations for number in literals(each.gap)]

    def can_carry(self, answer: Statement, key: Statement) -> bool:
        """A solver may take it apart, so it must be built as the key is."""
        is_alike = list(map(len, answer.cases)) == list(map(len, key.cases)) and answer.variables == key.variables
        return is_alike and all(is_modest(each.gap) for each in answer.relations)

    def key_fault(self, key: Statement) -> str:
        return "the key is not solved. Write it like x = 2." if self.must_be_solved and not key.is_solved else ""
