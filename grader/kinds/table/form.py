"""Labelled numbers, with credit by cell."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from grader.errors import CourseError, Unreadable, quote
from grader.kinds.base import RIGHT, Check, Judgement, Prompt, Reading, reading_of_cells, wrong
from grader.kinds.carrying import Carrying
from grader.kinds.diagnosis import Diagnosis, Fault
from grader.kinds.number.calculation import Quantity
from grader.kinds.number.form import Number, Rescale, WithUnit
from grader.kinds.number.wrong_values import shared_unit_fault
from grader.kinds.options import Listed, WithOptions, options_of, prompt_with
from grader.kinds.table.reader import pairs
from grader.markup import escape
from grader.maths.tolerance import Tolerance
from grader.reading import phrasing
from grader.reading.english import phrases
from grader.reading.question_words import QuestionWords

Cells = dict[str, Quantity]
_ZERO = Quantity(Fraction(0), Fraction(0))


class TableSpec(WithUnit, frozen=True):
    options: Listed = []

    def form(self) -> "Table":
        cell = self.number()
        return Table(options_of(self.options), cell, cell.tolerance)


@dataclass(frozen=True)
class Table(WithOptions[Cells], Diagnosis[Cells], Carrying[Cells]):
    noun = "a table"

    cell: Number
    tolerance: Tolerance

    def implied_options(self, value: Any) -> Iterable[str]:
        return map(str, value) if isinstance(value, Mapping) else ()

    @property
    def _shows_labels(self) -> bool:
        return len(self.options) <= 5

    def prompt(self) -> Prompt:
        example = ", ".join(f"{name} = …" for name in (self.options if self._shows_labels else ("word", "word")))
        how = f"A list, written like {example}; each value{self.cell.in_what} {self.tolerance}."
        return prompt_with(self.options, how, **self.cell.prompt().note)

    def parse(self, text: str, question: QuestionWords) -> Reading[Cells]:
        found: dict[str, Reading[Quantity]] = {}
        for label, typed in pairs(text, self.options, self._shows_labels, question):
            try:
                reading = self.cell.parse(self._with_values(typed, found), question)
            except Unreadable as error:
                raise Unreadable(f"The value of {quote(label)} cannot be read. {error}") from None
            first = found.get(label)
            # Counts that come before the shares are working.
            if first and self.cell.bounds.allows(first.value.value) and first.value.value != reading.value.value:
                raise Unreadable(f"{quote(label)} has two different values. Keep one.")
            found[label] = reading
        cells = {
            self._label(label): r.value for label, r in found.items() if not self._is_working(label, r.value, found)
        }
        note = next((reading.note for reading in found.values() if reading.note), "")
        return self.cell.with_all_as_shares(reading_of_cells(cells, found)._replace(note=note), _rescaled)

    def _with_values(self, typed: str, found: Mapping[str, Reading[Quantity]]) -> str:
        """`1 - a` with the value that the student has given a."""

        def value(match: re.Match[str]) -> str:
            label = phrasing.find(match[0], found) if re.search(r"\d ?[-+*/]|[-+*/] ?\d", typed) else None
            return f"({self.cell.show(found[label].value)})" if label else match[0]

        return re.sub(r"(?<=[-+*/]) ?[^\W\d]\w*|[^\W\d]\w*(?= ?[-+*/])", value, typed)

    def _is_working(self, label: str, value: Quantity, found: Mapping[str, object]) -> bool:
        """Like `N = 25`: no label of the table, and no value that it could hold."""
        is_known = not self.options or label in self.options
        is_a_total = label in phrases("totals") or not self.cell.bounds.allows(value.value)
        return not is_known and len(found) > 1 and is_a_total

    def _label(self, label: str) -> str:
        return phrasing.pick(label, self.options, "labels")

    def show(self, value: Cells) -> str:
        return ", ".join(f"{label} = {self.cell.show(cell)}" for label, cell in value.items())

    def judge(self, answer: Cells, key: Cells) -> Judgement:
        """A label that the key leaves out counts as 0, so listing zeros neither earns nor costs."""
        labels = [*key, *(label for label, cell in answer.items() if label not in key and cell.value)]
        missing = sum(label not in answer for label in labels)
        bad = [
            label for label in labels if label in answer and not self.cell.accepts(answer[label], key.get(label, _ZERO))
        ]
        if not bad and not missing:
            return RIGHT
        complaints = []
        if bad:
            complaints.append(f"The value is not right for “{escape('”, “'.join(bad))}”.")
        if missing:
            complaints.append("Something is missing from it.")
        return Judgement(1 - Fraction(len(bad) + missing, len(labels)), " ".join(complaints))

    def meets(self, answer: Cells, check: Check) -> Judgement:
        if missing := [name for name in self.options if name not in answer]:
            return wrong(f"There is no value for {escape(', '.join(missing))}.")
        return super().meets(answer, check)

    def faults(self, answer: Cells, key: Cells) -> Iterator[Fault]:
        yield from shared_unit_fault(self.cell, [(cell, key[label]) for label, cell in answer.items() if label in key])
        ours, theirs = (sum((cell.value for cell in cells.values()), Fraction(0)) for cells in (answer, key))
        if theirs == 1 and ours > 0 and all(cell.value.denominator == 1 for cell in answer.values()):
            if self.accepts({label: Quantity(cell.value / ours, cell.expr) for label, cell in answer.items()}, key):
                yield Fault("not_normalised", "These are counts. Divide each by their total.")
        if (
            len(key) > 1
            and answer.keys() < key.keys()
            and all(self.cell.accepts(c, key[label]) for label, c in answer.items())
        ):
            yield Fault("entry_missed", "What is here is right, but something is missing.")

    def size(self, value: Cells) -> Fraction:
        """The weights keep a change in one cell from cancelling one in another."""
        filled = [cell.value for _, cell in sorted(value.items()) if cell.value]
        return sum((weight * weight * cell for weight, cell in enumerate(filled, 1)), Fraction(0))

    def numbers_in(self, answer: Cells) -> list[Fraction]:
        return [number for cell in answer.values() for number in self.cell.numbers_in(cell)]

    def adopt(self, value: Any) -> Cells:
        if not isinstance(value, Mapping) or not value:
            raise CourseError(f"{value!r} is not a table. Give a dict from labels to numbers.")
        return {
            phrasing.pick(str(label), self.options, "options"): self.cell.key_from(cell)
            for label, cell in value.items()
        }

    def release(self, value: Cells) -> Any:
        return {label: self.cell.release(cell) for label, cell in value.items()}

    def can_carry(self, answer: Cells, key: Cells) -> bool:
        total, expected = (sum((cell.value for cell in cells.values()), Fraction(0)) for cells in (answer, key))
        rounding = sum((self.tolerance.margin(cell.value) for cell in answer.values()), Fraction(0))
        is_distribution = expected == 1 and self.cell.bounds == (Fraction(0), Fraction(1))
        if is_distribution and abs(total - 1) > rounding:
            return False
        return all(self.cell.can_carry(cell, key.get(label, _ZERO)) for label, cell in answer.items())

    def fingerprint(self, value: Cells) -> str:
        return " ".join(f"{label}={self.cell.fingerprint(cell)}" for label, cell in sorted(value.items()) if cell.value)


def _rescaled(cells: Cells, rescale: Rescale) -> Cells:
    return {label: rescale(cell) for label, cell in cells.items()}
