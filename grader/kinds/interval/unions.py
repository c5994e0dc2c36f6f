"""Intervals with others joined to them: (-inf, 2) U (3, inf)."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

from grader.errors import Unreadable, quote
from grader.kinds.base import RIGHT, Judgement, Prompt, Reading, wrong
from grader.kinds.diagnosis import Fault
from grader.kinds.interval.form import Ends, Interval
from grader.kinds.quiz_fields import Blanks
from grader.maths.spelling import plain_text
from grader.reading.clauses import check_not_retracted
from grader.reading.phrasing import split_outside_brackets
from grader.reading.question_words import QuestionWords

_MOST_PIECES = 10
_UNION = re.compile(r"∪|(?<=[\])}\[]) *(?:[Uu]|union) *(?=[\[({\]])")
_OR = re.compile(r",? +(?:or|OR|∨|\\lor|\\vee) +(?!more|less|greater|above|higher|fewer|below|lower|equal)")
_ALL_BUT = re.compile(r"[^\W\d]\w? ?(?:≠|!=) ?([^,]+)|R ?(?:\\setminus|\\|-|∖) ?\{([^,]+)\}")
_TWO_RAYS = re.compile(r"(\w ?[<≤]=? ?[-\d./]+)[,;] (\w ?[>≥]=? ?[-\d./]+)")
_TWO_IN_BRACKETS = re.compile(r"([\[(][^()\[\]]+[\])])(?:,? and |[,;] ?)([\[(][^()\[\]]+[\])])")
_NO_END = Fraction(10) ** 2000


def pieces_of(value: Ends) -> list[Ends]:
    return [value._replace(more=()), *value.more]


def _span(piece: Ends) -> tuple[Fraction, Fraction]:
    low, high = piece.ends
    return low.value if low else -_NO_END, high.value if high else _NO_END


def joined(pieces: list[Ends]) -> Ends:
    """In order, with those that meet made one."""
    merged: list[Ends] = []
    for piece in sorted(pieces, key=lambda each: (_span(each)[0], not each.closed[0])):
        gap = _span(piece)[0] - _span(merged[-1])[1] if merged else 1
        if gap > 0 or (gap == 0 and not (merged[-1].closed[1] or piece.closed[0])):
            merged.append(piece)
        else:
            far = max(merged[-1], piece, key=lambda each: (_span(each)[1], each.closed[1]))
            merged[-1] = Ends((merged[-1].ends[0], far.ends[1]), (merged[-1].closed[0], far.closed[1]))
    return merged[0]._replace(more=tuple(merged[1:]))


@dataclass(frozen=True)
class Union(Interval):
    def prompt(self) -> Prompt:
        plain = super().prompt()
        return plain._replace(how=f"{plain.how} Join several with U.") if self.strict else plain

    def quiz_field(self, value: Ends) -> Blanks | None:
        return None if value.more else super().quiz_field(value)

    def adopt(self, value: Any) -> Ends:
        if type(value).__name__ == "FiniteSet":
            return joined([Interval.adopt(self, (member, member)) for member in value.args])
        is_a_list = isinstance(value, list) and value and all(isinstance(each, list | tuple) for each in value)
        if type(value).__name__ == "Union" or is_a_list:
            return joined(
                [piece for each in (value if is_a_list else value.args) for piece in pieces_of(self.adopt(each))]
            )
        return super().adopt(value)

    def release(self, value: Ends) -> Any:
        return [Interval.release(self, piece) for piece in pieces_of(value)] if value.more else super().release(value)

    def _read(self, text: str, question: QuestionWords) -> Reading[Ends]:
        last = " ".join(plain_text(text.strip().rpartition("\n")[2]).split()).strip(".")
        if all_but := _ALL_BUT.fullmatch(last):
            point = all_but[1] or all_but[2]
            last = f"(-inf; {point}) U ({point}; inf)"
        typed = [each.strip() for piece in _UNION.split(last) for each in split_outside_brackets(piece, _OR)]
        may_be_a_union = self.strict or re.search("(?i)inf|∞", last)
        if apart := _TWO_RAYS.fullmatch(last) or (may_be_a_union and _TWO_IN_BRACKETS.fullmatch(last)):
            typed = list(apart.groups())
        if len(typed) == 1:
            return super()._read(text, question)
        check_not_retracted(text)
        if len(typed) > _MOST_PIECES:
            raise Unreadable(f"This has more than {_MOST_PIECES} intervals, which is the limit.")
        if len({name for each in typed for name in re.findall(r"(?<![\w\\])([^\W\d]) ?[<>≤≥]", each)}) > 1:
            raise Unreadable("These inequalities are about different letters. Use one.")
        pieces = [self._piece(each, question) for each in typed]
        union = joined(pieces)
        if not _UNION.search(last) and len(pieces_of(union)) < len(pieces) and (len(union.finite) == 2 or apart):
            raise Unreadable(f"{quote(typed[-1])} is offered as another answer. Give exactly one.")
        return Reading(union)

    def _piece(self, text: str, question: QuestionWords) -> Ends:
        if point := re.fullmatch(r"\{([^,;]+)\}|[^\W\d]\w? ?= ?([^,;<>\[\]]+)", text):
            text = f"[{point[1] or point[2]}; {point[1] or point[2]}]"
        reading = super()._read(text, question)
        if reading.false_steps or reading.rivals:
            raise Unreadable(f"{quote(text)} is not one interval. Give the union alone.")
        return reading.value

    def _each(self, value: Ends, spell: Callable[[Interval, Ends], str], sign: str = " U ") -> str:
        return sign.join(spell(self, piece) for piece in pieces_of(value))

    def show(self, value: Ends) -> str:
        return self._each(value, Interval.show)

    def as_key(self, value: Ends) -> str:
        return self._each(value, Interval.as_key)

    def typeset(self, value: Ends) -> str:
        return self._each(value, Interval.typeset, " ∪ ").replace("$ ∪ $", " \\cup ")

    def fingerprint(self, value: Ends) -> str:
        return self._each(value, Interval.fingerprint)

    def spelt(self, value: Ends, rng: Random) -> str:
        return self._each(value, lambda form, piece: Interval.spelt(form, piece, rng))

    def slip(self, value: Ends, rng: Random) -> str:
        return self._each(value, lambda form, piece: Interval.slip(form, piece, rng))

    def judge(self, answer: Ends, key: Ends) -> Judgement:
        """Each finite end of the key has an equal share."""
        if not (answer.more or key.more):
            return super().judge(answer, key)
        ours, theirs = pieces_of(answer), pieces_of(key)
        if [[*map(bool, each.ends)] for each in ours] != [[*map(bool, each.ends)] for each in theirs]:
            return wrong("This is not made of the right intervals.")
        judgements = [Interval.judge(self, a, b) for a, b in zip(ours, theirs, strict=True)]
        lost = sum(2 * (1 - each.credit) for each in judgements)
        complaints = (f"Interval {at}: {each.message}" for at, each in enumerate(judgements, 1) if each.credit < 1)
        return (
            Judgement(1 - Fraction(lost, sum(len(each.finite) for each in theirs)), " ".join(complaints))
            if lost
            else RIGHT
        )

    def faults(self, answer: Ends, key: Ends) -> Iterator[Fault]:
        if not (answer.more or key.more):
            yield from super().faults(answer, key)
            return
        ours, theirs = ([end for piece in pieces_of(each) for end in piece.finite] for each in (answer, key))
        is_near = len(ours) == len(theirs) and all(map(self.end.accepts, ours, theirs))
        if is_near and bool(answer.ends[0]) != bool(key.ends[0]):
            yield Fault("complement", "The ends are right, but this lies on the wrong side of each.")

    def may_pass_for(self, a: Ends, b: Ends) -> bool:
        pairs = zip(pieces_of(a), pieces_of(b), strict=False)
        return len(a.more) == len(b.more) and all(Interval.may_pass_for(self, *pair) for pair in pairs)

    def can_carry(self, answer: Ends, key: Ends) -> bool:
        pairs = zip(pieces_of(answer), pieces_of(key), strict=False)
        return len(answer.more) == len(key.more) and all(Interval.can_carry(self, *pair) for pair in pairs)

    def key_fault(self, key: Ends) -> str:
        spans = (piece for piece in pieces_of(key) if not key.more or len(set(_span(piece))) > 1)
        return next(filter(None, (Interval.key_fault(self, piece) for piece in spans)), "")
