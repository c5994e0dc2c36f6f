"""The mathematics in a clause of prose: its values, and the chains of equalities that they make."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from grader.errors import Unreadable, quote
from grader.maths.expression import Expr, evaluate
from grader.maths.grammar import parse
from grader.maths.spelling import FUNCTIONS, canonical_name, mathematics
from grader.reading.clauses import Clause, bracketed
from grader.reading.english import pattern, phrases


class Notation(NamedTuple):
    """What a part's mathematics may hold."""

    names: tuple[str, ...] = ()
    point: Mapping[str, Fraction] = MappingProxyType({})  # where formulas are compared with each other
    log_base: int | None = None
    unit: str = ""

    def is_maths(self, word: str) -> bool:
        return _is_maths(word, self.names)

    def value(self, text: str, *, is_loose: bool = False) -> "Value":
        try:
            if text[:1] == "{" and re.fullmatch(r"\{[^{}]*\}|\{\s*\{[^{}]*\}\s*\}", text):
                raise Unreadable(f"{quote(text)} is written as a set. Give one value, without the braces.")
            expr = parse(text, self.names, self.log_base)
        except Unreadable as error:
            return Value(text, Fraction(0), None, str(error))
        try:
            return Value(text, expr, evaluate(expr, self.point), is_loose=is_loose)
        except Unreadable as error:  # a formula may have a value elsewhere
            return Value(text, expr, None, "" if self.names else str(error))


class Value(NamedTuple):
    text: str
    expr: Expr
    number: Fraction | None
    fault: str = ""  # why it cannot be read
    is_loose: bool = False  # words stand in it or beside it, so it need not equal its neighbour: "2 hours = 120"

    @property
    def is_literal(self) -> bool:
        return bool(re.fullmatch(r"-? ?[\d.,]+(?:e-?\d+)? ?%?", self.text))


class Claim(NamedTuple):
    """A value, with the chain that leads to it and the words on each side."""

    chain: tuple[Value, ...]
    clause: Clause
    before: str
    after: str
    is_stated: bool  # it follows an equals sign, a colon or "is"

    @property
    def result(self) -> Value:
        return self.chain[-1]

    @property
    def is_calculated(self) -> bool:
        return len(self.chain) > 1

    @property
    def is_bare(self) -> bool:
        return not self.before and not self.after


class _Token(NamedTuple):
    kind: str  # Number or variable, Word, Operator, Divide, Postfix, brackets, Equals, Soft equals, Comparison
    start: int
    end: int


_TOKEN = (
    r"(?P<C>[<>!]=|[<>≤≥≠])|(?P<E>(?:[=~] ?)*[=~])|(?P<S>:|<<copulas>>)"
    r"|(?P<label>\d+:\d\d\b|\d+(?:st|nd|rd|th)\b|\d+-[a-z]{3,}|[A-Za-z]{3,}-\d\b|[\"?])"
    r"|(?P<N>(?:\d+(?:[.,]\d+)*\.?|\.\d+)(?:[eE][+-]?\d+)?)"
    r"|(?P<name>\\?[^\W\d](?:[\w\u0300-\u036f]|'(?=[a-z]))*(?: ?_ ?(?:\{[^{}]*\}|\w+)|(?<=_)\{[^{}]*\})?)"
    r"|(?P<O>\*\*|[-+*^])|(?P<D>/)|(?P<P>[%!])|(?P<open>[(\[{])|(?P<close>[)\]}])|\S"
)
_KINDS = {"label": "W", "open": "(", "close": ")", None: "N"}  # what is unknown is for the grammar to refuse
_UNITS = re.compile(r"(?<=[NP)])(?:D?W){1,6}(?=\)*[OD]\(*N|\))")
_NEAR = 60  # characters: what stands further from a value says nothing about it
_RUN = re.compile(r"[NODP()u]+")


@lru_cache(maxsize=4096)
def _is_maths(word: str, names: tuple[str, ...]) -> bool:
    if word.startswith("\\"):
        return word in ("\\frac", "\\binom", "\\overline", "\\bar")
    pieces = re.findall(r"[^\W\d]\w*", mathematics(word, names))
    return bool(pieces) and all(_is_function(piece) or piece in (*names, "e", "pi") for piece in pieces)


def _is_function(word: str) -> bool:
    return word in FUNCTIONS or bool(re.fullmatch(r"(log|root)_\d+", word))


def _tokens(text: str, notation: Notation) -> list[_Token]:
    ends, tokens, at = dict(bracketed(text)), list[_Token](), 0
    while match := pattern(_TOKEN).search(text, at):
        kind, at = _KINDS.get(match.lastgroup, match.lastgroup or ""), match.end()
        if kind == "name":
            kind = _kind_of_name(match, notation)
            if kind == "W" and text[at : at + 1] in ("(", "{"):  # P(a | b) is one word
                at = at + next((end for start, end in bracketed(text[at:]) if not start), 0)
        elif match[0] == ":" and re.search(r"(?<!W)[N)]$", "".join(token.kind for token in tokens[-2:])):
            kind = "N" if re.match(r" ?[\d.]+ ?$|\d", text[at:]) else kind  # a ratio, which the grammar refuses
        elif kind in "ESC" and any(start < match.start() < end for start, end in ends.items()):
            kind = "W"
        tokens.append(_Token(kind, match.start(), at))
    return tokens


def _kind_of_name(match: re.Match[str], notation: Notation) -> str:
    word, before, after = match[0], match.string[: match.start()], match.string[match.end() :]
    if re.fullmatch(r"[xX](\d*)", word) and re.search(r"\d", before) and re.match(r" ?[\d(.]", word[1:] + after):
        is_times = "x" not in notation.names and re.search(r"(?:[\d)%]|[a-z]{2} ) ?$", before)
        if is_times or re.match(r" ?10 ?(\^|\*\*)", word[1:] + after):
            return "N" if word[1:] else "O"
    if word == "C" and re.match(r"\(\d+, ?\d+\)", after):
        return "N"
    if word.lower() in ("choose", "log", "exp", "abs", "floor", "e", "pi") and word not in notation.names:
        is_english = re.match(r"[ -][^\W\d]{3}|\.g", after) and not notation.is_maths(after.split()[0].strip("-"))
        if is_english or (word.lower() == "choose" and not after.startswith("(")):
            return "W"
    return "N" if notation.is_maths(word) else "W"


class _Run(NamedTuple):
    value: Value
    first: int  # places among the tokens
    stop: int


def claims(clause: Clause, notation: Notation) -> list[Claim]:
    text = clause.text
    tokens = _tokens(text, notation)
    kinds = _UNITS.sub(lambda match: _as_units(match, text, tokens), "".join(token.kind for token in tokens))
    chains: list[list[_Run]] = []
    for run in _runs(text, tokens, kinds, notation):
        last = chains[-1][-1] if chains else None
        if last and (link := _link(last, run, text, tokens, kinds)):
            if link == "label":
                chains[-1] = [run]
            else:
                is_beside_words = not kinds.startswith(("E", "S"), last.stop)
                chains[-1][-1] = last._replace(
                    value=last.value._replace(is_loose=last.value.is_loose or is_beside_words)
                )
                chains[-1].append(run)
        else:
            chains.append([run])
    found = []
    for chain in chains:
        before, after = text[: tokens[chain[0].first].start].strip(), text[tokens[chain[-1].stop - 1].end :].strip()
        if before and after.startswith(":") and len(chain) == 1 and chain[0].value.is_literal and "=" not in before:
            continue  # "Step 3:"
        is_stated = len(chain) > 1 or bool(
            pattern(r"(?:[=~:]|<<copulas>>)(?: ?<<roughly>>\.?)*$").search(before[-_NEAR:])
        )
        found.append(Claim(tuple(run.value for run in chain), clause, before, after, is_stated))
    return found


def _as_units(match: re.Match[str], text: str, tokens: list[_Token]) -> str:
    """Words within a calculation, as in `3 bags * 4 apples`, are passed over. Symbols, as in `3N + 1`, are not."""
    words = [text[token.start : token.end] for token in tokens[match.start() : match.end()] if token.kind == "W"]
    is_attached = tokens[match.start() - 1].end == tokens[match.start()].start and match[0][0] == "W"
    is_symbol = (len(words[0]) < 3 and (len(words) == 1 or is_attached)) or words[0].isupper()
    return match[0] if is_symbol or not all(word.replace("'", "").isalpha() for word in words) else "u" * len(match[0])


def _runs(text: str, tokens: list[_Token], kinds: str, notation: Notation) -> Iterator[_Run]:
    for match in _RUN.finditer(kinds):
        first, stop = match.span()
        after = text[tokens[stop - 1].end :]
        if kinds[stop - 1] == "D" and stop - first > 1 and _is_a_rate(after, kinds[:first]):
            stop, after = stop - 1, ""
        typed = _spelt(text, tokens[first:stop], kinds[first:stop])
        before = text[: tokens[first].start]
        is_label = re.fullmatch(r"[^\W\d]\w*(?: ?_ ?\{?\w+\}?)?", typed) and kinds.startswith(("E", "S"), stop)
        if (is_label and "N" not in kinds[:first]) or not _has_a_value(typed, notation):
            continue
        if _is_symbolic(typed, before, after, kinds[first - 1 : first], notation):
            whole = text[tokens[max(0, first - 1)].start : tokens[min(stop, len(tokens) - 1)].end]
            fault = f"{quote(whole)} has a word or a symbol in it that has no value here. Work it out to the end."
            yield _Run(Value(typed, Fraction(0), None, fault), first, stop)
        else:
            is_loose = "u" in match[0] or bool(pattern(r"(?:<<bounds|before>>|\bof) $").search(before[-_NEAR:]))
            yield _Run(notation.value(typed, is_loose=is_loose), first, stop)


def _spelt(text: str, tokens: list[_Token], kinds: str) -> str:
    pieces, at = [], tokens[0].start
    for token, kind in zip(tokens, kinds, strict=True):
        if kind != "u":
            piece = text[token.start : token.end]
            pieces.append(text[at : token.start] + ("*" if kind == "O" and piece in "xX" else piece))
        at = token.end
    return "".join(pieces)


def _has_a_value(typed: str, notation: Notation) -> bool:
    words = re.findall(r"[^\W\d]\w*", typed)
    return bool(re.search(r"(?<![\w])\d|\\frac\d", typed)) or any(not _is_function(canonical_name(w)) for w in words)


def _is_a_rate(after: str, kinds_before: str) -> bool:
    word = re.match(r" ?([a-z]*)", after)[1]  # type: ignore[index]
    return word in phrases("rates") or (len(word) > 2 and "N" in kinds_before and kinds_before.endswith("E"))


def _is_symbolic(typed: str, before: str, after: str, kind_before: str, notation: Notation) -> bool:
    """Whether the run is a piece of a formula in other symbols, as the 1 is in `N - 1` and the 2 in `2n`."""
    if kind_before == "W" and (re.match(r"[+*/^)\]}]|- ", typed) or not before.endswith((" ", '"'))):
        return True
    if not (word := re.match(r"( ?)([^\W\d][\w']*|\\)", after)):
        return False
    if re.search(r"[-+*/^(\[{|]$", typed):
        return True
    if notation.unit and word[2].lower().removesuffix("s") == notation.unit.lower().removesuffix("s"):
        return False
    is_english = word[1] and word[2] in ("a", "A", "I") and re.match(r" \w", after[word.end() :])
    is_measure = word[2] in phrases("measures") and "=" in before and re.search(r"\d", before)
    is_symbol = len(word[2]) == 1 or not word[2].replace("'", "").isalpha() or (not word[1] and not word[2].islower())
    return bool(is_symbol and not is_english and not is_measure) or (bool(notation.names) and not word[1])


def _link(left: _Run, right: _Run, text: str, tokens: list[_Token], kinds: str) -> str:
    """`step` if the two are neighbours in a chain, `label` if the left one only helps to name the right one."""
    between = text[tokens[left.stop - 1].end : tokens[right.first].start]
    signs = kinds[left.stop : right.first]
    if not pattern(r"(?:[=~:]|<<copulas>>)(?: ?<<roughly>>\.?)* ?$").search(between) or "C" in signs:
        return ""
    is_named = left.value.is_literal and kinds[left.first - 1 : left.first] == "W"  # "Day 1 = 5"
    if "E" in signs.rstrip("W")[-1:] and not is_named and not left.value.fault and len(signs) <= 7 and "S" not in signs:
        return "step"
    if not left.value.is_literal and left.value.number is not None and signs.startswith("S") and ":" not in between:
        return "step"
    return "label" if left.value.fault and kinds[left.first - 1 : left.first] != "E" else ""
