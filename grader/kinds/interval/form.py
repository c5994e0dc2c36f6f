"""An interval of numbers, with half the credit for each end."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple

from grader.errors import CourseError, Unreadable, quote
from grader.kinds.base import RIGHT, Form, Judgement, Prompt, Reading
from grader.kinds.carrying import Carrying
from grader.kinds.diagnosis import Diagnosis, Evidence, Fault
from grader.kinds.interval.reader import INFINITY, Typed, intervals
from grader.kinds.number.calculation import Quantity
from grader.kinds.number.form import Number, Rescale
from grader.kinds.number.wrong_values import shared_unit_fault
from grader.kinds.quiz_fields import SLOT, Blanks, QuizExport
from grader.kinds.simulation import Simulation
from grader.kinds.verifying import Verifying
from grader.markup import escape
from grader.maths import printing
from grader.maths.tolerance import Tolerance
from grader.reading.question_words import QuestionWords

_SIDES = ("lower", "upper")


class Ends(NamedTuple):
    ends: tuple[Quantity | None, Quantity | None]  # None is infinite
    closed: tuple[bool, bool] = (True, True)
    is_centred: bool = False  # it was typed as a centre ± a half-width
    more: tuple["Ends", ...] = ()  # the later intervals of a union

    @property
    def finite(self) -> list[Quantity]:
        return [end for end in self.ends if end]

    def rescaled(self, rescale: Rescale) -> "Ends":
        low, high = (end and rescale(end) for end in self.ends)
        return self._replace(ends=(low, high), more=tuple(piece.rescaled(rescale) for piece in self.more))


@dataclass(frozen=True)
class Interval(Form[Ends], Diagnosis[Ends], Carrying[Ends], QuizExport[Ends], Verifying[Ends], Simulation[Ends]):
    noun = "an interval"

    end: Number
    tolerance: Tolerance
    strict: bool = False

    def prompt(self) -> Prompt:
        spelling = "like [a, b), with a round bracket where the end is left out"
        how = f"An interval {spelling}" if self.strict else "An interval, written like [a, b] or m ± h"
        return Prompt(
            f"{how}; each end{self.end.in_what} {self.tolerance}.",
            note={**self.end.prompt().note, "strict": self.strict},
        )

    def quiz_field(self, value: Ends) -> Blanks | None:
        fields = [end and self.end.quiz_field(end) for end in value.ends]
        return None if self.strict else Blanks.of(f"From {SLOT} to {SLOT}.", fields)

    def adopt(self, value: Any) -> Ends:
        closed = (True, True)
        if hasattr(value, "left_open"):  # sympy's
            value, closed = (value.start, value.end), (not value.left_open, not value.right_open)
        value = value.tolist() if hasattr(value, "tolist") else value
        if not isinstance(value, list | tuple) or len(value) != 2:
            raise CourseError(f"{value!r} is not an interval. Give its two ends, as in (low, high).")
        low, high = (None if INFINITY.fullmatch(str(end)) else self.end.key_from(end) for end in value)
        if low and high and low.value > high.value:
            raise CourseError("the lower end is above the upper one.")
        return Ends((low, high), (closed[0] and bool(low), closed[1] and bool(high)))

    def release(self, value: Ends) -> Any:
        from sympy import oo

        return tuple(self.end.release(end) if end else far for end, far in zip(value.ends, (-oo, oo), strict=True))

    def parse(self, text: str, question: QuestionWords) -> Reading[Ends]:
        return self.end.with_all_as_shares(self._read(text, question), Ends.rescaled)

    def _read(self, text: str, question: QuestionWords) -> Reading[Ends]:
        *earlier, typed = intervals(text, question)
        chain = [self._ends(member, question) for member in typed]
        rivals = []
        for other in earlier:
            with suppress(Unreadable):  # working in symbols
                rivals.append(self._ends(other[-1], question))
        fault = "the intervals on the two sides of = differ."
        false = [(fault, a, b) for a, b in pairwise(chain) if not self._is_roughly(a, b)]
        return Reading(chain[-1], false_steps=tuple(false), rivals=tuple(rivals))

    def _ends(self, typed: Typed, question: QuestionWords) -> Ends:
        first, second = self._number(typed.first, question), self._number(typed.second, question)
        if self.strict and not typed.closed:
            raise Unreadable("This does not say whether the ends belong to it. Write it like [a, b) or a <= x < b.")
        if typed.is_centred:
            return _around(first, second)
        is_reversed = first is not None and second is not None and first.value > second.value
        if is_reversed and not typed.is_ordered:
            first, second = second, first
        elif is_reversed or (not first and "-" not in typed.first) or (not second and "-" in typed.second):
            raise Unreadable("The ends are the wrong way round, so nothing lies between them. Put the lower one first.")
        closed = typed.closed or (True, True)
        return Ends((first, second), (closed[0] and bool(first), closed[1] and bool(second)))

    def _number(self, text: str, question: QuestionWords) -> Quantity | None:
        if INFINITY.fullmatch(text.strip()):
            return None
        try:
            reading = self.end.parse(text.strip(), question)
        except Unreadable as error:
            raise Unreadable(f"{quote(text)} in this interval cannot be read. {error}") from None
        if reading.false_steps:
            raise Unreadable(
                f"A step of the working is false, so the grader gives no mark: {reading.false_steps[0][0]}"
            )
        return reading.value

    def _is_roughly(self, a: Ends, b: Ends) -> bool:
        if len(a.finite) != len(b.finite):
            return False
        scale = max((abs(end.value) for end in a.finite), default=0)
        return all(abs(x.value - y.value) * 20 <= scale for x, y in zip(a.finite, b.finite, strict=True))

    def _written(self, value: Ends, texts: list[str], infinity: str) -> str:
        low, high = (texts.pop(0) if end else sign + infinity for end, sign in zip(value.ends, ("-", ""), strict=True))
        return f"{'[' if value.closed[0] else '('}{low}, {high}{']' if value.closed[1] else ')'}"

    def show(self, value: Ends) -> str:
        return self._written(value, list(map(self.end.show, value.finite)), "inf")

    def as_key(self, value: Ends) -> str:
        return self._written(value, list(map(self.end.brief, value.finite)), "inf")

    def typeset(self, value: Ends) -> str:
        texts = [printing.latex_digits(self.end.brief(end)) for end in value.finite]
        is_plain = not any(" " in text or "(" in text for text in map(self.end.brief, value.finite))
        return "$" + self._written(value, texts, "\\infty") + "$" if is_plain else escape(self.as_key(value))

    def fingerprint(self, value: Ends) -> str:
        return self._written(value, list(map(self.end.fingerprint, value.finite)), "inf")

    def judge(self, answer: Ends, key: Ends) -> Judgement:
        has_centre, has_width = self._centred(answer, key)
        pairs = zip(answer.ends, key.ends, strict=True)
        near = [self.end.accepts(a, b) if a and b else a is b for a, b in pairs]
        is_sound = not any(end.has_unit_fault for end in answer.finite)
        if answer.is_centred and has_centre and has_width and is_sound:  # rounding both may put an end outside its band
            near = [True, True]
        complaints = [
            f"The {side} end is not right." if not is_near else f"Check whether the {side} end belongs to it."
            for side, is_near, ours, theirs in zip(_SIDES, near, answer.closed, key.closed, strict=True)
            if not is_near or (self.strict and ours != theirs)
        ]
        if not complaints:
            return RIGHT
        if not any(near) and has_centre != has_width:
            right, other = ("centre", "width") if has_centre else ("width", "centre")
            return Judgement(Fraction(0), f"The {right} is right, but the {other} is not.")
        return Judgement(1 - Fraction(len(complaints), 2), " ".join(complaints))

    def _centred(self, answer: Ends, key: Ends) -> tuple[bool, bool]:
        """Whether the centre is right, and whether the width is."""
        if len(answer.finite) < 2 or len(key.finite) < 2:
            return False, False
        (a, b), (low, high) = ([end.value for end in value.finite] for value in (answer, key))
        return self.tolerance.accepts((a + b) / 2, (low + high) / 2), self.tolerance.accepts(
            (b - a) / 2, (high - low) / 2
        )

    def _pairs(self, a: Ends, b: Ends) -> Iterator[tuple[Quantity, Quantity]]:
        return ((x, y) for x, y in zip(a.ends, b.ends, strict=True) if x and y)

    def faults(self, answer: Ends, key: Ends) -> Iterator[Fault]:
        return shared_unit_fault(self.end, list(self._pairs(answer, key)))

    def may_pass_for(self, a: Ends, b: Ends) -> bool:
        if len(a.finite) != len(b.finite) or (self.strict and a.closed != b.closed):
            return False
        return all(self.end.may_pass_for(x, y) for x, y in self._pairs(a, b))

    def evidence(self, answer: Ends, value: Ends) -> Evidence:
        """Two ends that are both accepted are as telling as one with more figures."""
        return Evidence.STRONG if len(answer.finite) == 2 else Evidence.THIN

    def size(self, value: Ends) -> Fraction:
        return sum((weight * end.value for weight, end in zip((-1, 2), value.finite, strict=False)), Fraction(0))

    def can_carry(self, answer: Ends, key: Ends) -> bool:
        is_alike = list(map(bool, answer.ends)) == list(map(bool, key.ends))
        return is_alike and all(self.end.can_carry(a, b) for a, b in self._pairs(answer, key))

    def is_rounded(self, answer: Ends, key: Ends) -> bool:
        return any(self.end.is_rounded(a, b) for a, b in self._pairs(answer, key))

    def is_degenerate(self, value: Ends, key: Ends) -> bool:
        return len(value.finite) == 2 and value.finite[0].value == value.finite[1].value

    def key_fault(self, key: Ends) -> str:
        if len(key.finite) == 2 and self.end.may_pass_for(*key.finite):
            return "one number would pass for both ends. Tighten the `tolerance`."
        return next(filter(None, map(self.end.key_fault, key.finite)), "")

    def spelt(self, value: Ends, rng: Random) -> str:
        return self._written(value, [self.end.spelt(end, rng) for end in value.finite], "inf")

    def slip(self, value: Ends, rng: Random) -> str:
        return self._written(value, [self.end.slip(end, rng) for end in value.finite], "inf")


def _around(centre: Quantity | None, half: Quantity | None) -> Ends:
    if not (centre and half):
        raise Unreadable("The two sides of ± must be numbers.")
    if (half.measure.amount if half.measure else half.value) < 0:
        raise Unreadable("The number after ± is negative. Give the distance from the centre to each end.")
    if half.has_unit_fault != centre.has_unit_fault or bool(half.measure) != bool(centre.measure):
        raise Unreadable("The two sides of ± differ in their units. Give one unit for both.")
    change = half.measure and half.measure.conversion
    width = half.value - change.offset if change else half.value  # a difference of temperatures
    return Ends((_moved(centre, -width), _moved(centre, width)), is_centred=True)


def _moved(centre: Quantity, gap: Fraction) -> Quantity:
    measure = centre.measure
    if measure:
        scale = measure.conversion.scale if measure.conversion else 1
        measure = measure._replace(amount=measure.amount + gap / scale)
    return Quantity(centre.value + gap, centre.value + gap, measure=measure, lacks_unit=centre.lacks_unit)
