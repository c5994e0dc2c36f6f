"""A formula up to a constant, for which any letter may stand."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from grader.kinds.base import Prompt, Reading
from grader.kinds.diagnosis import Fault
from grader.kinds.formula.form import Chain, Formula, Member
from grader.maths.domain import Domain, with_constants
from grader.maths.equivalence import agree
from grader.maths.expression import Expr, is_complex, substitute, terms_of, variables
from grader.maths.spelling import canonical_name, plain_text
from grader.reading.question_words import QuestionWords
from grader.reading.rules import Rewrite, rewritten

_LETTER = r"[^\W\d_](?:_?\{?\d\}?|[₀-₉])?"
_ADDED = re.compile(rf"[-+] ?\d* ?({_LETTER})(?![\w('])|(?<![\w^\\])({_LETTER}) ?[-+]")
_USUAL = ("C", "c", "K", "k")
_MOST_CONSTANTS = 4
_REWRITES = [
    Rewrite(
        "an integral before its value",
        r"(?:∫|\\int\b|(?i:\bint(?:egral)?\b))[^=\n]*?(?<![A-Za-z])(?:\\mathrm\{d\}|d)[^\W\d]\)?\s*(?==|$|\n)",
        "integral ",
        takes=("∫ 2x dx = x^2", "integral = x^2"),
        leaves="∫ 2x dx + 1",
    ),
    Rewrite(
        "a constant in words",
        r"(?<=\+) ?(?:\\text\{ ?)?(?:an? |some )?(?i:const(?:ant)?(?: of integration)?)\b\.?\}?",
        " C",
        takes=("x + const", "x + C"),
        leaves="x, a constant",
    ),
]


@dataclass(frozen=True)
class Antiderivative(Formula):
    needs_constant: bool = False

    def prompt(self) -> Prompt:
        plain = super().prompt()
        return plain._replace(note={**plain.note, "up_to": "constant"})

    def _up_to(self) -> str:
        """To ask for the constant would give that mark away."""
        return "" if self.needs_constant else ", with or without a constant"

    def _is_free(self, letter: str) -> bool:
        """X may be a slip for x."""
        return letter.casefold() not in {name.casefold() for name in (*self.variables, *self.imaginary, "e", "pi")}

    def parse(self, text: str, question: QuestionWords) -> Reading[Chain]:
        text = rewritten(text, _REWRITES)
        added = (canonical_name(match[1] or match[2]) for match in _ADDED.finditer(plain_text(text)))
        letters = list(filter(self._is_free, dict.fromkeys([*added, *(each for each in _USUAL if each in text)])))
        return self._read(text, question, self.domain.points[0] | dict.fromkeys(letters[:_MOST_CONSTANTS], Fraction(1)))

    def _constants(self, *values: Chain) -> set[str]:
        return {name for value in values for member in value for name in variables(member.expr)} - set(self.variables)

    def _domain_for(self, *values: Chain) -> Domain:
        return with_constants(self.domain, tuple(sorted(self._constants(*values))))

    def key_from(self, value: Any) -> Chain:
        key = super().key_from(value)[-1]
        letter = next(filter(self._is_free, (*_USUAL, "C_1")))
        if self._constants((key,)) or is_complex(key.expr):
            return (key,)
        return (key._replace(expr=("add", *terms_of(key.expr), letter)),)

    def _fault_in_writing(self, answer: Chain, key: Chain) -> Fault | None:
        if self.needs_constant and not self._has_a_constant(answer):
            return Fault("constant_missing", "This is one antiderivative. Add the constant, + C.", is_habit=True)
        return super()._fault_in_writing((self._without_constant(answer),), (self._without_constant(key),))

    def _has_a_constant(self, value: Chain) -> bool:
        """And not just + C - C."""
        expr, where = value[-1].expr, self._domain_for(value)
        return any(not agree(substitute(expr, name, Fraction(5)), expr, where) for name in self._constants(value[-1:]))

    def _without_constant(self, value: Chain) -> Member:
        own = set(self.variables)
        terms = [term for term in terms_of(value[-1].expr) if variables(term) & own or not variables(term)]
        expr: Expr = terms[0] if len(terms) == 1 else ("add", *terms) if terms else Fraction(0)
        for name in self._constants(value):
            expr = substitute(expr, name, Fraction(1))
        return Member(expr)

    def key_fault(self, key: Chain) -> str:
        return super().key_fault((self._without_constant(key),))

    def release(self, value: Chain) -> Any:
        return super().release((self._without_constant(value),))

    def fingerprint(self, value: Chain) -> str:
        return super().fingerprint((self._without_constant(value),))
