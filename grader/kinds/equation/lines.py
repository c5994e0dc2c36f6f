"""The lines of an answer that state equations, without the words beside them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from grader.errors import Unreadable, quote
from grader.kinds.equation.reader import RELATION, StatementReader
from grader.kinds.equation.relations import EVERYTHING, NOTHING, Relation, Statement
from grader.kinds.number.calculation import is_calculation, value_of
from grader.reading.beside.vocabulary import Vocabulary, is_listed
from grader.reading.clauses import WORD, bracketed, check_affirmed, check_not_retracted
from grader.reading.dialects import plain_lines, unlisted
from grader.reading.english import found, pattern
from grader.reading.phrasing import split_outside_brackets
from grader.reading.question_words import QuestionWords
from grader.reading.rules import Rewrite, rewritten
from grader.reading.steps import step
from grader.reading.values import Notation

MOST_LINES = 20
_REWRITES = [
    Rewrite(
        "a next equation",
        r"<=+>|<->|[⇔⟺↔]|=+>|\\(?:iff|Leftrightarrow)\b",
        " -> ",
        takes=("a<=>b", "a -> b"),
        leaves="a<=b",
    ),
    Rewrite("less or equal", r"<=|=<|⩽|≦|\\leqslant", "≤", takes=("a <= b", "a ≤ b"), leaves="a < b"),
    Rewrite("greater or equal", r">=|⩾|≧|\\geqslant", "≥", takes=("a >= b", "a ≥ b"), leaves="a > b"),
    Rewrite("not equal", r"(?<![\d)])!=|<>|=/=", "≠", takes=("a != b", "a ≠ b"), leaves="3!=6"),
    Rewrite("Python's equals sign", "==", "=", takes=("a == b", "a = b"), leaves="a = b"),
    Rewrite("plus and minus", r"\+ ?/ ?-|(?<==) ?\+-|(?<= )\+-(?= )", "±", takes=("x = +/-2", "x = ±2"), leaves="x+-2"),
    Rewrite("a sign for or", r"∨|\\(?:lor|vee)\b|\bOR\b", " or ", takes=("a∨b", "a or b"), leaves="a v b"),
    Rewrite("a sign for and", r"∧|\\(?:land|wedge)\b|&&|\bAND\b", " and ", takes=("a∧b", "a and b"), leaves="a^b"),
    Rewrite(
        "a member of",
        r"\\in\b|(?<=\b[^\W\d] )in(?= [\[({])",
        "∈",
        takes=("x in (1, 2)", "x ∈ (1, 2)"),
        leaves=r"\infty",
    ),
    Rewrite("a break in Markdown", r"(?m)(?<!\\)\\$", "", takes=("x = 1\\", "x = 1"), leaves="x = 1"),
    Rewrite(
        "an operation in the margin",
        r"(?m)(?<=\S)(?: {3,}|\t+)\(?[-+*/:÷×]\S+$|^([^|\n]*=[^|\n]*)\|\|? ?[-+*/:÷×·][^|\n]*$",
        lambda match: match[1] or "",
        takes=("2x = 6 | :2", "2x = 6 "),
        leaves="2x = 6 / 2",
    ),
    Rewrite("no end", r"\\infty\b", "∞", takes=(r"\infty", "∞"), leaves="inf"),
    Rewrite(
        "no solution",
        r"(?i)\b(?:there (?:is|are) )?no (?:real )?(?:solution|root)s?\b|^none$",
        "∄",
        takes=("No real roots", "∄"),
        leaves="no x",
    ),
    Rewrite(
        "every number",
        r"(?i)\ball real(?: number)?s\b|\ball (?:real )?x\b|\w ?∈ ?(?:[Rℝ]\b|\\mathbb\{R\})|^ℝ$",
        "∀",
        takes=("all reals", "∀"),
        leaves="all of it",
    ),
    Rewrite(
        "a line's number", r"(?im)^\s*step \d\d?[:.)]|(?<=\S) {2,}\(\d\)$", "", takes=("Step 2:x", "x"), leaves="x (2)"
    ),
]
_OPERATION = (
    r"(?i:add|subtract|divid|multipl|expand|factor|simplif|collect|combin|rearrang|squar|substitut|cancel|isolat|mov|flip"
    r"|revers|distribut|tak|using|by|since|because|from|both sides|quadratic formula)"
)
_BREAK = r"->|(?:^|[,.;]? )(?:<<inferences>>|which gives|giving|then|i\.e\.)[,:]? |\. (?=[A-Z][a-z])"
_NAMES = ("equation", "line", "plane", "circle", "curve", "tangent", "normal", "root", "inequality", "solve", "give")
_OWN_WORDS = ("and", "or", "either", "inf", "infinity", "oo")


class Lines:
    def __init__(self, reader: StatementReader, question: QuestionWords) -> None:
        self._reader, self._question = reader, question

    def statements(self, text: str) -> list[Statement | Unreadable]:
        """One for each line that has mathematics, or else why that line cannot be read."""
        found: list[Statement | Unreadable] = []
        for line in self._all(text):
            try:
                found.append(self._reader.read(self._without_words(line)))
            except Unreadable as error:
                found.append(error)
        return found

    def steps(self, text: str) -> list[Statement]:
        """Every line but those of arithmetic on the side. Raises Unreadable."""
        lines = [self._without_words(line) for line in self._all(text)]
        if len(self._reader.names) == 1:
            lines = [piece for line in lines for piece in _listed_equations(line)]
        found = []
        for line, following in zip(lines, [*lines[1:], ""], strict=True):
            try:
                if not (following and self._is_on_the_side(line, following)):
                    found.append(self._reader.read(line))
            except Unreadable as error:
                raise Unreadable(f"The line {quote(line)} cannot be read. {error}") from None
        return found

    def _is_on_the_side(self, line: str, following: str) -> bool:
        """Like `-4 -4`, `10 - 4 = 6` and `a = 1, b = -5`."""
        if not RELATION.search(line):
            return bool(re.fullmatch(r"(?:[-+*/:] ?[\w.]+ ?)+", line))
        if helper := re.match(r"([^\W\d]) ?=", line):
            return not self._reader.notation.is_maths(helper[1]) and helper[1].swapcase() not in self._reader.names
        sides = [Notation().value(side.strip()) for side in line.split("=")]
        if any(side.fault for side in sides):
            return False
        return following == NOTHING or not any(step(*pair, Notation()).is_false for pair in pairwise(sides))

    def _all(self, text: str) -> list[str]:
        check_not_retracted(text)
        lines = list(self._algebra(text))
        if len(lines) > MOST_LINES:
            raise Unreadable(f"This has more than {MOST_LINES} lines, which is the limit.")
        if not lines:
            raise Unreadable(f"There is no equation in {quote(text)}. Give one, like x = 2.")
        return lines

    def _english(self, text: str) -> list[re.Match[str]]:
        is_maths = self._reader.notation.is_maths
        return [word for word in WORD.finditer(text) if word[0] not in _OWN_WORDS and not is_maths(word[0])]

    def _algebra(self, text: str) -> Iterator[str]:
        joined: list[str] = []
        for _, line in unlisted(plain_lines(rewritten(text, _REWRITES)), dashes=False, letters=False):
            if joined and (re.match(r"[=~]|(?:or|and)\b", line) or re.search(r"(?:[-+*/=]| or| and)$", joined[-1])):
                joined[-1] += f" {line}"
            elif not (joined and pattern(r"<<notes>> ?[:,]|(?i:check|verify)").match(line)):
                joined.append(line)
        for line in joined:
            for piece in map(str.strip, split_outside_brackets(line, pattern(_BREAK))):
                has_a_claim = RELATION.search(piece) or re.search("[∄∀∈]", piece)
                if has_a_claim or (piece and not self._english(piece)):
                    yield piece
                elif not re.match(_OPERATION, piece):
                    self._check_harmless(piece)

    def _check_harmless(self, words: str) -> None:
        check_affirmed(words)
        vocabulary = Vocabulary(self._question)
        for word in WORD.findall(words):
            is_known = is_listed(
                word, "filler", "harmless", "copulas", "roughly", "amounts", "markers", "places", "endings"
            )
            is_known = is_known or word.lower().removesuffix("s") in _NAMES or vocabulary.is_in_the_question(word)
            if not is_known or found(word, "changers", "excluding", "rejecting", "noes") or self._question.is_key:
                raise Unreadable(f"With {quote(word)} it is not clear what is stated. Give the equation alone.")
        if re.search(r"\d", words):
            raise Unreadable(f"It is not clear what {quote(words)} states. Give the equation alone.")

    def _without_words(self, line: str) -> str:
        """Without a lead-in, and a reason that names an operation."""
        if not self._question.is_key:
            line = self._without_reason(line)
            label, colon, rest = line.rpartition(":")
            if colon and not RELATION.search(label) and (re.match(_OPERATION, label) or not self._english(label)):
                check_affirmed(label)
                line = rest
        first_sign = re.search(f"{RELATION.pattern}|[∄∀∈]|$", line)
        if first_sign and (lead := self._english(line[: first_sign.start()])):
            self._check_harmless(line[: lead[-1].end()])
            line = line[lead[-1].end() :].lstrip(":, ")
        return line.replace("∄", NOTHING).replace("∀", EVERYTHING).strip(" .,")

    def _without_reason(self, line: str) -> str:
        start, end = max(bracketed(line), default=(0, 0))
        reason = re.search(rf"(?:,| #| --|<-|(?<=\S)(?= (?:since|because|by|after) )) ?(?:after )?{_OPERATION}.*", line)
        if end == len(line) and start and re.match(_OPERATION, line[start + 1 :]):
            reason = re.compile(".*").match(line, start)
        if not reason or not RELATION.search(line[: reason.start()]):
            return line
        check_affirmed(reason[0])
        return line[: reason.start()]


def _listed_equations(line: str) -> list[str]:
    """`2x = 6, x = 3` may be two steps or two cases. On lines of their own they can be either."""
    pieces = [piece.strip() for piece in split_outside_brackets(line, re.compile("[,;] "))]
    is_a_list = all("=" in piece and not re.search(r"\b(?:or|and)\b", piece) for piece in pieces)
    return pieces if is_a_list and not all(re.match(r"[^\W\d]\w* ?=", piece) for piece in pieces) else [line]


def with_last_values_joined(lines: list[Statement]) -> list[Statement]:
    """`x = 1` and `y = 2` on lines of their own are one solution, and `x = 1` and `x = 2` are two."""
    start = len(lines)
    while start and _gives_a_number(lines[start - 1]):
        start -= 1
    values = [line.cases[0][0] for line in lines[start:]]
    if len(values) < 2:
        return lines
    is_rough = any(line.has_decimals for line in lines[start:])
    latest = {value.subject: value for value in values}
    if len(latest) > 1:
        return [*lines[:start], Statement((tuple(latest.values()),), is_rough)]
    distinct = [
        value for value, after in zip(values, [*values[1:], None], strict=True) if not _goes_on_to(value, after)
    ]
    if len(distinct) == 1:
        return lines
    return [*lines[:start], Statement(tuple((value,) for value in distinct), is_rough)]


def _gives_a_number(line: Statement) -> bool:
    return line.gives_numbers and len(list(line.relations)) == 1


def _goes_on_to(value: Relation, after: Relation | None) -> bool:
    """As x = 6/2 does to x = 3."""
    if after is None:
        return False
    ours, theirs = (each.right if each.left == each.subject else each.left for each in (value, after))
    first, second = value_of(ours), value_of(theirs)
    if first is None or second is None:
        return False
    return first == second or (is_calculation(ours) and abs(first - second) * 20 <= abs(first))
