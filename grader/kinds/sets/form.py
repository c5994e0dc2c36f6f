"""A set of spans, numbers or words."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from grader.errors import CourseError, Unreadable, quote
from grader.kinds.base import RIGHT, Form, Judgement, Prompt, Reading, Spec
from grader.kinds.carrying import Carrying
from grader.kinds.diagnosis import Diagnosis, Fault
from grader.kinds.number.form import Number
from grader.kinds.options import Listed, WithOptions, options_of, prompt_with
from grader.kinds.sets.reader import SetReader, is_empty, listed
from grader.markup import escape
from grader.maths import printing
from grader.maths.expression import Approximate, Expr, evaluate
from grader.maths.grammar import parse_members
from grader.maths.solver_values import to_solver
from grader.maths.tolerance import TWO_FIGURES, WHOLE_IN_FULL, Tolerance
from grader.reading import phrasing
from grader.reading.english import phrases
from grader.reading.question_words import QuestionWords

Member: TypeAlias = str | Fraction | tuple[Fraction, ...]
Members = frozenset[Member]
_EXAMPLES = {"spans": "{(2,4), (8,8)}", "numbers": "{1, 2.5}", "words": "{one, two}"}


class SetSpec(Spec, frozen=True):
    members: Literal["spans", "numbers", "words"] = "words"
    options: Listed = []
    tolerance: str = ""
    tokens: str = ""

    def check(self) -> None:
        self.form()

    def form(self) -> "Set":
        default = WHOLE_IN_FULL if self.members == "numbers" else TWO_FIGURES
        tolerance = Tolerance.parse(self.tolerance) if self.tolerance else default
        return Set(options_of(self.options), self.members, tolerance, self.tokens)


@dataclass(frozen=True)
class Set(WithOptions[Members], Diagnosis[Members], Carrying[Members]):
    noun = "a set"

    members: str
    tolerance: Tolerance = Form.tolerance
    tokens: str = ""  # the name, in the data, of the words that spans count

    def prompt(self) -> Prompt:
        precision = f", each {self.tolerance}" if self.members == "numbers" else ""
        how = f"A set of {self.members}, written like {_EXAMPLES[self.members]}{precision}."
        return prompt_with(self.options, how, members=self.members)._replace(tokens=self.tokens)

    def parse(self, text: str, question: QuestionWords) -> Reading[Members]:
        reader = SetReader(self.members, self.options, question)
        *others, taken = reader.sets(text)
        sides = reader.sides_of_a_sentence(taken)
        rivals = []
        for other in (*others, *sides):
            with suppress(Unreadable):
                rivals.append(self._members(other))
        reading = Reading(self._members(taken), taken, rivals=tuple(rivals))
        return reading._replace(remedy="List the members alone.", is_by_piece=True) if sides else reading

    def _members(self, body: str) -> Members:
        if is_empty(body) and not phrasing.find(body, self.options):
            return frozenset()
        if self.members == "words":
            spare = phrases("filler") if self.options else ("and",)
            typed = [
                word for word in phrasing.split(body) if word not in (*spare, "&") or phrasing.find(word, self.options)
            ]
            if not typed or (not self.options and "or" in typed):
                raise Unreadable(f"{quote(body)} is not one set of words. Write it like {_EXAMPLES['words']}.")
            return frozenset(phrasing.pick(word, self.options, "words in the question") for word in typed)
        try:
            members = frozenset(map(_value, parse_members(listed(body, self.members == "spans"))))
        except Unreadable as error:
            cause = re.sub(r"(Write it like|Give a number|Give one value).*", "", str(error)).rstrip()
            raise Unreadable(f"{cause} Write the set like {_EXAMPLES[self.members]}.") from None
        if self.members == "spans" and not all(map(_is_span, members)):
            raise Unreadable(f"Each span is a pair of whole numbers. Write the set like {_EXAMPLES['spans']}.")
        return members

    def show(self, value: Members) -> str:
        return f"{{{_list(value)}}}"

    def judge(self, answer: Members, key: Members) -> Judgement:
        extra, missing = set(answer - key), set(key - answer)
        for member in _ordered(extra):
            for expected in _ordered(missing):
                if _close(member, expected, self.tolerance):
                    extra.remove(member)
                    missing.remove(expected)
                    break
        if not extra and not missing:
            return RIGHT
        complaints = []
        if extra:
            complaints.append(f"Not in the set: {escape(_list(extra))}.")
        if missing:  # how many may be the key to another part
            complaints.append("Something is missing from it.")
        return Judgement(Fraction(len(key) - len(missing), len(key) + len(extra)), " ".join(complaints))

    def faults(self, answer: Members, key: Members) -> Iterator[Fault]:
        if answer and answer < key and len(key - answer) == 1:
            yield Fault(
                "member_missed",
                "All of these belong, but something is missing.",
                f"It lacks “{escape(_list(key - answer))}”.",
            )
        if key and answer > key and len(answer - key) == 1:
            yield Fault("extra_member", f"Nothing is missing, but “{escape(_list(answer - key))}” does not belong.")

    def adopt(self, value: Any) -> Members:
        if not isinstance(value, Iterable):
            raise CourseError(f"{value!r} is not a collection. Give a set or a list of {self.members}.")
        if self.members == "words":
            return frozenset(phrasing.pick(str(word), self.options, "options") for word in value)
        number = Number(self.tolerance)
        return frozenset(
            tuple(number.adopt(item).value for item in member)
            if isinstance(member, tuple | list)
            else number.adopt(member).value
            for member in value
        )

    def release(self, value: Members) -> Any:
        def released(member: Member) -> Any:
            if isinstance(member, tuple):
                return tuple(map(released, member))
            return member if isinstance(member, str) else int(member) if member.denominator == 1 else to_solver(member)

        return frozenset(map(released, value))

    def can_carry(self, answer: Members, key: Members) -> bool:
        spans = [member for member in answer if isinstance(member, tuple) and self.members == "spans"]
        return all(0 <= start <= end < 10**4 for start, end in spans)


def _value(expr: Expr) -> Member:
    return tuple(map(evaluate, expr[1:])) if isinstance(expr, tuple) and expr[0] == "tuple" else evaluate(expr)


def _is_span(member: Member) -> bool:
    return isinstance(member, tuple) and len(member) == 2 and all(end.denominator == 1 for end in member)


def _close(member: Member, key: Member, tolerance: Tolerance) -> bool:
    """Numbers have a tolerance; whole numbers in a tuple are positions, and have none."""
    if isinstance(member, tuple) and isinstance(key, tuple) and len(member) == len(key):
        return all(a == b or (b.denominator > 1 and _close(a, b, tolerance)) for a, b in zip(member, key, strict=True))
    return isinstance(member, Fraction) and isinstance(key, Fraction) and tolerance.accepts(member, key)


def _ordered(members: Iterable[Member]) -> list[Member]:
    return sorted(members, key=lambda member: (isinstance(member, tuple), member))


def _list(members: Iterable[Member]) -> str:
    def spelt(member: Member) -> str:
        if isinstance(member, tuple):
            return f"({','.join(map(spelt, member))})"
        if isinstance(member, str):
            return member
        return printing.rounded(member, 50) if type(member) is Approximate else printing.number(member)

    return ", ".join(map(spelt, _ordered(members)))
