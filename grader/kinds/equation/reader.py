"""One line of text as a statement: relations, joined by "and", "or", commas and ±."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from grader.errors import Unreadable, quote
from grader.kinds.equation.relations import EVERYTHING, NOTHING, Case, Relation, Statement, all_of
from grader.kinds.equation.solutions import compared
from grader.kinds.formula.form import has_rounded_digits
from grader.maths.calls import with_plain_calls
from grader.maths.domain import Domain
from grader.maths.equivalence import agree
from grader.maths.expression import variables
from grader.reading.clauses import bracketed
from grader.reading.phrasing import split_outside_brackets
from grader.reading.steps import step
from grader.reading.values import Notation, Value

Cases = tuple[Case, ...]
RELATION = re.compile("[=~≠<>≤≥]")
MOST_RELATIONS = 16
_OR, _AND, _COMMA = re.compile(r",? or "), re.compile(r",? and "), re.compile(r", ?(?=\D)|, |;")
_INTERVAL = re.compile(r"([\[(])([^,;]+)[,;]([^,;]+)([\])])")
_INFINITY = re.compile(r" ?[-+]? ?(?:∞|inf(?:inity)?|oo) ?")
_POINTS = re.compile(r"(?:,? (?:or|and) |, ?)?(\([^()=<>≤≥]+,[^()=<>≤≥]+\))")
_POINTS_ONLY = re.compile(f"(?:{_POINTS.pattern})+")
_ONE_VALUE = re.compile(r"(?P<name>[^\W\d]\w*?)_?\{?(?:\d|1,2|1/2)\}? ?(?==)")


class StatementReader(NamedTuple):
    domain: Domain
    log_base: int | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.domain.ranges)

    @property
    def notation(self) -> Notation:
        return Notation(self.names, self.domain.points[0], self.log_base)

    def read(self, line: str) -> Statement:
        """Raises Unreadable."""
        if len(RELATION.findall(line)) + line.count(",") + line.count("±") > MOST_RELATIONS:
            raise Unreadable(f"This has more than {MOST_RELATIONS} signs and commas in one line, which is the limit.")
        line = _ONE_VALUE.sub(self._without_index, line)
        line = re.sub(r"^([^\W\d])\(([^\W\d])\) ?(?==)", self._without_argument, line)
        line = re.sub(r"(= ?[-\d./]*\d) (?=[^\W\d] ?=)", r"\1, ", line)  # x = 2 x = 3
        line = re.sub(r"([\d.]+) ?°", r"radians(\1)", with_plain_calls(line, self.names))
        if self.names[1:] and self.names == tuple(sorted(self.names)):
            line = _POINTS.sub(self._with_names, line) if _POINTS_ONLY.fullmatch(line) else line
        statement = Statement(tuple(dict.fromkeys(self._any_of(line, ""))), has_rounded_digits(line))
        if len(list(statement.relations)) > MOST_RELATIONS:
            raise Unreadable(f"This comes to more than {MOST_RELATIONS} equations, which is the limit.")
        return statement

    def _without_index(self, match: re.Match[str]) -> str:
        """x_1 = 2, x_2 = 3 lists the values of x."""
        is_a_list = self.notation.is_maths(match["name"]) and not self.notation.is_maths(match[0].strip())
        return f"{match['name']} " if is_a_list and len(match["name"]) <= max(map(len, self.names)) else match[0]

    def _without_argument(self, match: re.Match[str]) -> str:
        """s(t) = … is about s."""
        return f"{match[1]} " if all(map(self.notation.is_maths, match.groups())) else match[0]

    def _with_names(self, point: re.Match[str]) -> str:
        return f"{' or ' * bool(point.start())}({', '.join(self.names)}) = {point[1]}"

    def _any_of(self, text: str, subject: str) -> Cases:
        cases: Cases = ()
        for piece in split_outside_brackets(text.removeprefix("either "), _OR):
            cases += self._all_of(piece, subject)
            subject = _subject_of(cases[-1:])
        return cases

    def _all_of(self, text: str, subject: str) -> Cases:
        pieces = [each for piece in split_outside_brackets(text, _AND) for each in self._listed(piece)]
        if text.count("±") + text.count("∓") > 1 and pieces[1:]:
            raise Unreadable("It is not clear whether the ± signs go together. Write the cases out, with “or”.")
        found: list[Cases] = []
        for piece in pieces:
            found.append(self._one(piece.strip(), subject))
            subject = _subject_of(found[-1])
        either = tuple(case for cases in found for case in cases)
        if len(found) == 1 or (_subject_of(either) and _subject_of(either) == subject):
            return either  # x = 2 and x = 3 lists two solutions
        both = Statement(all_of(found))
        is_a_list = (
            len(both.variables) == 1
            and (" and " not in text or not re.search("[<>≤≥≠]", text))
            and len(list(both.relations)) <= MOST_RELATIONS
        )
        if is_a_list and not any(trial.first for trial in compared(both, both, self.domain).trials):
            return either  # as x < 2, x > 3 can only be
        given = [subject for cases in found if (subject := _subject_of(cases))]
        if len(given) > len(set(given)):
            raise Unreadable("It is not clear which values go together. Put “or” between the solutions.")
        return both.cases

    def _listed(self, text: str) -> list[str]:
        if re.search(r"(?<![\d.,])\d+,\d+(?:,\d+)+(?![\d.])", text) or re.fullmatch(r"(?:[^=]*=)? ?-?\d+,\d+ ?", text):
            raise Unreadable("The comma may be a decimal mark, or part two solutions. Write 2.5, or x = 2 or x = 5.")
        return split_outside_brackets(text, _COMMA)

    def _one(self, text: str, subject: str) -> Cases:
        if text in (NOTHING, EVERYTHING):
            return () if text == NOTHING else ((),)
        if "±" in text or "∓" in text:
            spelt = (text.translate(str.maketrans("±∓", signs)) for signs in ("+-", "-+"))
            return tuple(case for each in spelt for case in self._one(each, subject))
        if text[:1] in "({" and (0, len(text)) in bracketed(text) and RELATION.search(text):
            return self._any_of(text[1:-1], subject)
        sides = [side.strip() for side in split_outside_brackets(text, re.compile(f"{RELATION.pattern}|∈"))]
        if len(sides) == 1:
            if not (subject := subject or self.names[0] * (len(self.names) == 1)):
                raise Unreadable(f"{quote(text)} is not an equation. Give both sides, with = or < between them.")
            if self._set_of_values(subject, text) is None and variables(self._value(text).expr):
                raise Unreadable(f"{quote(text)} is not an equation. Give both sides, with = or < between them.")
            text, sides = f"{subject} = {text}", [subject, text]
        if len(sides) == 2 and re.fullmatch(r"[^<>≤≥≠]*", text):
            if (cases := self._tuple(*sides) or self._set_of_values(*sides)) is not None:
                return cases
        signs, at = [], 0
        for side in split_outside_brackets(text, RELATION)[:-1]:
            at += len(side) + 1
            signs.append(text[at - 1])
        if len(signs) != len(sides) - 1:
            raise Unreadable(f"{quote(text)} cannot be read. After ∈, write a set like {{1, 2}} or [1, 2).")
        return (self._chain([self._value(side) for side in sides], signs, text),)

    def _value(self, text: str) -> Value:
        if not text.strip():
            raise Unreadable("A sign has nothing on one side. Write both sides in full.")
        if (value := self.notation.value(text.strip())).fault:
            raise Unreadable(value.fault)
        return value

    def _tuple(self, names: str, values: str) -> Cases | None:
        """(x, y) = (1, 2)."""
        if not (re.fullmatch(r"\(\w+(?:, ?\w+)+\)", names) and values[:1] + values[-1:] == "()"):
            return None
        lefts, rights = (split_outside_brackets(each[1:-1], re.compile("[,;]")) for each in (names, values))
        if len(lefts) != len(rights):
            raise Unreadable(f"{quote(names)} and {quote(values)} differ in length.")
        return all_of([self._one(f"{left} = {right}", "") for left, right in zip(lefts, rights, strict=True)])

    def _set_of_values(self, name: str, text: str) -> Cases | None:
        """{1, 2}, or intervals."""
        cases: list[Case] = []
        for piece in map(str.strip, re.split(r"∪|(?<=[\])}]) ?[Uu] ?(?=[\[({])", text)):
            if re.fullmatch(r"\{.*\}", piece) and (0, len(piece)) in bracketed(piece):
                members = filter(str.strip, split_outside_brackets(piece[1:-1], re.compile("[,;]")))
                cases += [case for member in members for case in self._one(f"{name} = {member}", "")]
            elif (ends := _INTERVAL.fullmatch(piece)) and (0, len(piece)) in bracketed(piece):
                bounds = [(ends[2], f"{ends[2]} {'≤' if ends[1] == '[' else '<'} {name}")]
                bounds.append((ends[3], f"{name} {'≤' if ends[4] == ']' else '<'} {ends[3]}"))
                cases += all_of([self._one(bound, "") for end, bound in bounds if not _INFINITY.fullmatch(end)])
            else:
                return None
        return tuple(cases)

    def _chain(self, sides: list[Value], signs: Sequence[str], text: str) -> Case:
        """In x = 6/2 = 3 and y = 2(x + 1) = 2x + 2, a side is only worked out further."""
        if not any(variables(side.expr) for side in sides):
            raise Unreadable(f"{quote(text)} has no variable in it, so it says nothing about {self.names[0]}.")
        kept, kept_signs = sides[:1], list[str]()
        for (before, side), sign in zip(pairwise(sides), signs, strict=True):
            are_numbers = not variables(before.expr) and not variables(side.expr)
            if sign in "=~" and are_numbers:
                if (checked := step(before, side, Notation())).is_false:
                    raise Unreadable(f"A step of the working is false, so the grader gives no mark: {checked.note}")
                kept[-1] = kept[-1] if has_rounded_digits(side.text) else side
            elif sign == "=" and len(sides) > 2 and _is_identity(before, side, self.domain):
                kept[-1] = side
            else:
                kept.append(side)
                kept_signs.append(sign.replace("~", "="))
        pairs = zip(pairwise(kept), kept_signs, strict=True)
        return tuple(Relation(left.expr, sign, right.expr) for (left, right), sign in pairs)


def _is_identity(left: Value, right: Value, domain: Domain) -> bool:
    return left.number is not None and right.number is not None and agree(left.expr, right.expr, domain)


def _subject_of(cases: Cases) -> str:
    """The one variable to which each of them gives a number."""
    if not all(len(case) == 1 and case[0].sign == "=" and len(variables(case[0].gap)) == 1 for case in cases):
        return ""
    subjects = {case[0].subject for case in cases}
    return subjects.pop() if len(subjects) == 1 else ""
