"""What a clause states: its values, and the chains of equalities that they make."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from grader.errors import Unreadable, quote
from grader.maths.functions import ANY_FUNCTION, is_function
from grader.maths.spelling import canonical_name
from grader.reading.clauses import Clause
from grader.reading.english import pattern, phrases
from grader.reading.rules import PERSON, rule
from grader.reading.tokens import RELATIONS, Kind, Token, tokens_of
from grader.reading.values import Notation, Value, unreadable

NEAR = 60  # characters: what stands further from a value says nothing about it
_STATES = r"(?:[=~:]|<<copulas>>)(?: ?<<roughly>>\.?)* ?$"
_SIGNS = (Kind.EQUALS, Kind.COPULA)
_MAX_WORDS_IN_A_STEP = 7


class Statement(NamedTuple):
    """A value, with the chain that leads to it and the words on each side."""

    chain: tuple[Value, ...]
    clause: Clause
    before: str
    after: str
    is_stated: bool  # it follows an equals sign, a colon or "is"
    is_restated: bool = False  # its chain stands in an earlier clause, and `before` is just before the last value
    is_boxed: bool = False

    @property
    def result(self) -> Value:
        return self.chain[-1]

    @property
    def is_calculated(self) -> bool:
        return len(self.chain) > 1

    @property
    def is_bare(self) -> bool:
        return not self.before and not self.after

    @property
    def is_a_count(self) -> bool:
        number = self.result.number
        return number is not None and number.denominator == 1 and "%" not in self.result.text


class _Run(NamedTuple):
    """Mathematics with no word in it but nouns and units."""

    value: Value
    first: int  # places among the tokens
    stop: int


def statements(clause: Clause, notation: Notation) -> list[Statement]:
    text = clause.text
    tokens = tokens_of(text, notation)
    found = []
    for chain in _chains(text, tokens, notation):
        before = text[: tokens[chain[0].first].start].strip()
        after = text[tokens[chain[-1].stop - 1].end :].strip()
        if after.startswith(":") and len(chain) == 1 and _number_of_a_heading(chain[0].value, before):
            continue
        is_stated = len(chain) > 1 or bool(pattern(_STATES).search(before[-NEAR:]))
        found.append(Statement(tuple(run.value for run in chain), clause, before, after, is_stated))
    return found


@rule(takes={"Step 3: 12": "12"}, leaves={"P = 3: three hits": "3"})
def _number_of_a_heading(value: Value, before: str) -> bool:
    """The number in "Step 3:" is no value."""
    return bool(before) and value.is_literal and "=" not in before


def _chains(text: str, tokens: Sequence[Token], notation: Notation) -> list[list[_Run]]:
    chains: list[list[_Run]] = []
    for run in _runs(text, tokens, notation):
        last = chains[-1][-1] if chains else None
        if last and last.value.fault and tokens[last.stop].kind == Kind.EQUALS:
            _function_that_cannot_be_read(last.value)
        if last is None or not _are_joined(last, run, text, tokens):
            chains.append([run])
        elif _step_of_a_chain(last, run, tokens):
            if tokens[last.stop].kind not in _SIGNS:  # "2 hours = 120 minutes"
                chains[-1][-1] = last._replace(value=last.value._replace(is_loose=True))
            chains[-1].append(run)
        elif last.value.fault and _kind_before(last.first, tokens) != Kind.EQUALS:
            chains[-1] = [run]  # what could not be read only names the value, as in `2x = 10`
        else:
            chains.append([run])
    return chains


@rule(takes={"cos 1/2 = 0.5": PERSON, "ln 5/2 = 0.9": PERSON}, leaves={"2x = 10": "10"})
def _function_that_cannot_be_read(value: Value) -> None:
    """A function of a number is no label, so it must be understood."""
    if re.match(rf"(?:{ANY_FUNCTION}) \d[\d./ ]*$", value.text):
        raise Unreadable(value.fault)


def _are_joined(left: _Run, right: _Run, text: str, tokens: Sequence[Token]) -> bool:
    if any(token.kind == Kind.COMPARISON for token in tokens[left.stop : right.first]):
        return False
    return bool(pattern(_STATES).search(text[tokens[left.stop - 1].end : tokens[right.first].start]))


@rule(takes={"2/4 = 0.5": "1/2", "2/4 is 0.5": "1/2"}, leaves={"Day 1 = 5": "5"})
def _step_of_a_chain(left: _Run, right: _Run, tokens: Sequence[Token]) -> bool:
    """Values with = between them, or a calculation and "is", make a chain. Its last member is its result."""
    between = tokens[left.stop : right.first]
    signs = [token.kind for token in between if token.kind != Kind.WORD]
    if Kind.COPULA not in signs:
        is_a_name = left.value.is_literal and _kind_before(left.first, tokens) == Kind.WORD
        is_near = len(between) <= _MAX_WORDS_IN_A_STEP
        return signs[-1:] == [Kind.EQUALS] and is_near and not is_a_name and not left.value.fault
    is_a_calculation = not left.value.is_literal and left.value.number is not None
    return is_a_calculation and between[0].kind == Kind.COPULA and all(token.text != ":" for token in between)


def _kind_before(at: int, tokens: Sequence[Token]) -> Kind | None:
    return tokens[at - 1].kind if at else None


def _runs(text: str, tokens: Sequence[Token], notation: Notation) -> Iterator[_Run]:
    stop = 0
    for is_prose, group in groupby(tokens, lambda token: token.kind == Kind.WORD or token.kind in RELATIONS):
        first, stop = stop, stop + len(list(group))
        if not is_prose and (run := _run(text, tokens, first, stop, notation)):
            yield run


def _run(text: str, tokens: Sequence[Token], first: int, stop: int, notation: Notation) -> _Run | None:
    before, after = text[: tokens[first].start], text[tokens[stop - 1].end :]
    following = tokens[stop] if stop < len(tokens) else None
    if tokens[stop - 1].kind == Kind.SLASH and stop - first > 1 and _slash_for_per(after, tokens[: stop - 1], first):
        stop, after = stop - 1, ""
    own = tokens[first:stop]
    typed = _spelt(text, own)
    is_a_name = following and following.kind in _SIGNS and re.fullmatch(r"[^\W\d]\w*(?: ?_ ?\{?\w+\}?)?", typed)
    if is_a_name and all(token.kind != Kind.OPERAND for token in tokens[:first]):
        return None
    if not _has_a_value(typed):
        return None
    is_after_a_word = _kind_before(first, tokens) == Kind.WORD
    if following and following.unit:
        after = ""
    is_a_piece = _piece_of_a_formula(typed, before if is_after_a_word else "", after, notation)
    if is_a_piece or _word_that_may_be_an_index(typed, after, notation) or _word_that_cannot_be_dropped(own, notation):
        whole = text[tokens[max(0, first - 1)].start : tokens[min(stop, len(tokens) - 1)].end]
        fault = f"{quote(whole)} has a word or a symbol in it that has no value here. Work it out to the end."
        return _Run(unreadable(typed, fault), first, stop)
    units = [token.unit for token in own if token.kind == Kind.UNIT and token.unit]
    value = notation.measured(typed, units) if units else notation.value(typed)
    nouns = tuple(token.text for token in own if token.kind == Kind.NOUN)
    if nouns or pattern(r"(?:<<bounds|before>>|\bof) $").search(before[-NEAR:]):
        value = value._replace(is_loose=True, nouns=nouns)
    return _Run(value, first, stop)


@rule(takes={"3 tiles^2": PERSON, "3 cm^12": PERSON}, leaves={"(3 tiles)^2": "9"})
def _word_that_cannot_be_dropped(tokens: Sequence[Token], notation: Notation) -> bool:
    """No word is passed over in a formula, or before a power."""
    if notation.names:
        return any(token.kind == Kind.NOUN for token in tokens)
    return any(word.kind == Kind.NOUN and sign.text in ("^", "**") for word, sign in pairwise(tokens))


@rule(
    takes={"1 - y new": PERSON},
    leaves={"2y steps": "2*y", "2y exactly": "2*y"},
    part={"kind": "formula", "variables": ["y"]},
)
def _word_that_may_be_an_index(typed: str, after: str, notation: Notation) -> bool:
    """One last word after a variable may make it another, as in "y new" and "y true"."""
    word = re.fullmatch(r" ([^\W\d]+)", after)
    if not notation.names or not word or not typed[-1].isalpha():
        return False
    is_plural = word[1].endswith("s") and not word[1].endswith("us")
    return not is_plural and word[1].lower() not in phrases("roughly", "endings", "copulas")


def _spelt(text: str, tokens: Sequence[Token]) -> str:
    """Without its nouns, and with §0, §1, … for its units."""
    pieces, at, units = [], tokens[0].start, 0
    is_a_sum = len(tokens) > 3 and _amounts_to_add(tokens)
    for token in tokens:
        gap, at = text[at : token.start], token.end
        if token.kind == Kind.UNIT:
            pieces.append(f" §{units} +" if is_a_sum and token is not tokens[-1] else f" §{units}")
            units += 1
        elif token.kind != Kind.NOUN:
            pieces.append(" " * bool(gap) + token.text)
    return "".join(pieces)


@rule(
    takes={"1 h 30 min": "90 min", "1 hour and 30 minutes": "90 min"},
    leaves={"1 h + 30 min": "90 min"},
    part={"unit": "min"},
)
def _amounts_to_add(tokens: Sequence[Token]) -> bool:
    """Amounts side by side, in different units of one kind, are added."""
    units = [token.unit for token in tokens[1::2] if token.kind == Kind.UNIT and token.unit]
    if len(units) * 2 != len(tokens) or len({unit.powers for unit in units}) < len(units):
        return False
    return all(unit.measures and unit.measures == units[0].measures for unit in units)


def _has_a_value(typed: str) -> bool:
    if re.search(r"(?<![\w])\d|\\frac\d", typed):
        return True
    return any(not is_function(canonical_name(word)) for word in re.findall(r"[^\W\d]\w*", typed))


@rule(takes={"12/day": "12", "24/2 = 12/shirt": "12"}, leaves={"12/total": PERSON}, part={"ask": "How many a day?"})
def _slash_for_per(after: str, before: Sequence[Token], first: int) -> bool:
    """A slash before "day", or before a noun at the end of a calculation, means "per"."""
    word = re.split("[^a-z]", after.lstrip(), maxsplit=1)[0]
    if word in phrases("rates"):
        return True
    has_working = any(token.kind == Kind.OPERAND for token in before[:first])
    is_a_result = has_working and _kind_before(first, before) == Kind.EQUALS
    return len(word) > 2 and (is_a_result or before[-1].kind == Kind.UNIT)


@rule(takes={"N - 1": PERSON, "2n": PERSON}, leaves={"2 a day": "2", "2 hits": "2"})
def _piece_of_a_formula(typed: str, word_before: str, after: str, notation: Notation) -> bool:
    """A number that is tied to an unknown symbol, like the 1 of N - 1, is no value of its own."""
    if word_before and (re.match(r"[+*/^)\]}]|- ", typed) or not word_before.endswith((" ", '"'))):
        return True
    if not (next_word := re.match(r"( ?)([^\W\d][\w']*|\\)", after)):
        return False
    is_attached, word = not next_word[1], next_word[2]
    if re.search(r"[-+*/^(\[{|]$", typed) or (is_attached and notation.names):
        return True
    if notation.unit and word.lower().removesuffix("s") == notation.unit.lower().removesuffix("s"):
        return False
    if not is_attached and word in ("a", "A", "I", "i") and re.match(r" \w", after[next_word.end() :]):
        return False
    return len(word) == 1 or not word.replace("'", "").isalpha() or (is_attached and not word.islower())
