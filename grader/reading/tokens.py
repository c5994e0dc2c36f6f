"""A clause as tokens: which of its pieces are mathematics, which are words, and which join the two."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from grader.maths.functions import ARCS, CIRCULAR, HYPERBOLIC, SYNONYMS
from grader.maths.units import Unit, unit_at
from grader.reading.clauses import bracketed
from grader.reading.english import pattern, phrases
from grader.reading.question_units import fits
from grader.reading.rules import PERSON, rule
from grader.reading.values import Notation


class Kind(Enum):
    OPERAND = auto()  # a number, a variable or a function; or an unknown sign, which the grammar will refuse
    OPERATOR = auto()
    SLASH = auto()
    POSTFIX = auto()  # % and !
    OPEN = auto()
    CLOSE = auto()
    UNIT = auto()  # on a part that converts units. On any other, a unit is a word
    NOUN = auto()  # a word within a calculation
    WORD = auto()
    EQUALS = auto()
    COPULA = auto()  # "is", "gives" or a colon
    COMPARISON = auto()


class Token(NamedTuple):
    kind: Kind
    text: str
    start: int
    end: int
    unit: Unit | None = None


_TOKEN = "|".join(
    [
        r"(?P<COMPARISON>[<>!]=|[<>≤≥≠])",
        r"(?P<EQUALS>(?:[=~] ?)*[=~])",
        r"(?P<COPULA>:|<<copulas>>)",
        # Digits that are no values: 3:45, 2nd, 5-fold, add-1. And the dot of "approx." is no decimal point.
        r"(?P<WORD>\d+:\d\d\b|\d+(?:st|nd|rd|th)\b|\d+-[a-z]{3,}|[A-Za-z]{3,}-\d\b|<<abbreviations>>\.(?= )|[\"?])",
        r"(?P<number>(?:\d+(?:[.,]\d+)*\.?|\.\d+)(?:[eE][+-]?\d+)?)",
        r"(?P<name>\\?[^\W\d](?:[\w\u0300-\u036f]|'(?=[a-z]))*(?: ?_ ?(?:\{[^{}]*\}|\w+)|(?<=_)\{[^{}]*\})?)",
        r"(?P<OPERATOR>\*\*|[-+*^])",
        r"(?P<SLASH>/)",
        r"(?P<POSTFIX>[%!])",
        r"(?P<OPEN>[(\[{])",
        r"(?P<CLOSE>[)\]}])",
        r"(?P<sign>\S)",
    ]
)
_KINDS = {**Kind.__members__, "number": Kind.OPERAND, "sign": Kind.OPERAND, "name": Kind.WORD}
RELATIONS = (Kind.EQUALS, Kind.COPULA, Kind.COMPARISON)
_ENDS_A_VALUE = (Kind.OPERAND, Kind.POSTFIX, Kind.CLOSE, Kind.UNIT)
_ALSO_ENGLISH = ("choose", "log", "exp", "abs", "floor", "e", "pi", "sigmoid", "tanh", "relu")
_ALSO_LABELS = {*CIRCULAR, *ARCS, *HYPERBOLIC, "sigmoid", "relu", "σ", "sigma", "min", "max"}
_STARTS_A_UNIT = ("name", "sign", "SLASH", "OPEN")
_UNITS_SQUARED = re.compile(r"units?(?:\^|\*\*)(?:[23]\b(?!\.\d)|[({][23][)}])")
_MAX_NOUNS = 6


def tokens_of(text: str, notation: Notation) -> list[Token]:
    brackets = list(bracketed(text))
    tokens: list[Token] = []
    at = 0
    while match := pattern(_TOKEN).search(text, at):
        token = Token(_KINDS[match.lastgroup or ""], match[0], *match.span())
        if match.lastgroup in _STARTS_A_UNIT and (unit := _unit_token(token, text, tokens, notation)):
            token = unit
        elif match.lastgroup == "name" and (word := _word_with_its_power(text, token.start, tokens, notation)):
            token = Token(Kind.WORD, word, token.start, token.start + len(word))
        elif match.lastgroup == "name":
            token = _named(token, text, notation)
        elif token.text == ":" and _is_a_ratio(tokens, text[token.end :]):
            token = token._replace(kind=Kind.OPERAND)
        elif token.kind in RELATIONS and any(start < token.start < end for start, end in brackets):
            token = token._replace(kind=Kind.WORD)
        if not (token.text == "and" and _joins_two_amounts(tokens, text[token.end :])):
            tokens.append(token)
        at = token.end
    return _with_nouns(tokens)


def _named(token: Token, text: str, notation: Notation) -> Token:
    word, after = token.text, text[token.end :]
    if word[0] in "xX" and _x_for_times(word, text[: token.start], after, notation):
        return token._replace(kind=Kind.OPERAND) if word[1:] else token._replace(kind=Kind.OPERATOR, text="*")
    if word == "C" and re.match(r"\(\d+, ?\d+\)", after):
        return token._replace(kind=Kind.OPERAND)
    is_english = word.lower() in _ALSO_ENGLISH and _function_name_as_english(word, after, notation)
    is_called = after.startswith(("(", "{", "^")) and not word.startswith("\\") and notation.is_maths(f"{word}(")
    if (is_called or notation.is_maths(word)) and not is_english and not _function_as_a_label(word, after, notation):
        return token._replace(kind=Kind.OPERAND)
    if after.startswith(("(", "{")):  # P(a | b) is one word
        end = token.end + next((end for start, end in bracketed(after) if not start), 0)
        return token._replace(text=text[token.start : end], end=end)
    return token


@rule(takes={"She pays 4 x 3 = 12": "12"}, leaves={"x = 12": "12"})
def _x_for_times(word: str, before: str, after: str, notation: Notation) -> bool:
    """An x between two numbers multiplies them."""
    rest = word[1:] + after
    if not re.fullmatch(r"[xX]\d*", word) or not re.search(r"\d", before) or not re.match(r" ?[\d(.]", rest):
        return False
    if re.match(r" ?10 ?(\^|\*\*)", rest):
        return True
    return "x" not in notation.names and bool(re.search(r"(?:[\d)%°]|[a-z]{2} |\d [A-Za-z] ) ?$", before))


@rule(takes={"The log probability is -3": "-3", "I choose 5": "5"}, leaves={"So log 1": "0"})
def _function_name_as_english(word: str, after: str, notation: Notation) -> bool:
    """Before an English word, "log" and "floor" are English too."""
    if word in notation.names:
        return False
    if word.lower() == "choose":
        return not after.startswith("(")
    return bool(re.match(r"[ -][^\W\d]{3}|\.g", after)) and not notation.is_maths(after.split()[0].strip("-"))


@rule(takes={"cos(q, d) = 0.5": "1/2", "σ(z) = 0.5": "1/2"}, leaves={"So cos(0) = 1": "1"})
def _function_as_a_label(word: str, after: str, notation: Notation) -> bool:
    """Where a number is asked for, a function of symbols only names it."""
    name = SYNONYMS.get(word.lower(), word.lower())
    if notation.names or name not in _ALSO_LABELS:
        return False
    argument = re.sub(r"^ ?\^ ?[({]?-?\d[)}]?", "", after).lstrip()
    if end := next((end for start, end in bracketed(argument) if not start), 0):
        return not all(notation.is_maths(f"{inner}(") for inner in re.findall(r"(?<![\w\\])[^\W\d]+", argument[:end]))
    return not re.match(r"-?\.?\d|pi\b|π|\\frac|sqrt", argument)


@rule(takes={"3:4": PERSON}, leaves={"Step 3: 4": "4"})
def _is_a_ratio(before: Sequence[Token], after: str) -> bool:
    """A colon between two numbers makes a ratio, which could be meant in two ways."""
    if not before or before[-1].kind not in (Kind.OPERAND, Kind.CLOSE):
        return False
    is_a_heading = len(before) > 1 and before[-2].kind == Kind.WORD
    return not is_a_heading and bool(re.match(r" ?[\d.]+ ?$|\d", after))


def _unit_token(token: Token, text: str, before: Sequence[Token], notation: Notation) -> Token | None:
    if not before or notation.names or not (before[-1].kind == Kind.CLOSE or _is_an_amount(before[-1])):
        return None
    if token.kind in (Kind.SLASH, Kind.OPEN) and not notation.reads_units:
        return None
    if token.text == "in" and (own := _in_the_parts_unit(text, token.end + 1, notation)):
        end = token.end + 1 + len(own.text)
        return Token(Kind.UNIT, text[token.start : end], token.start, end, own)
    unit = _unit_after_a_number(text, token.start, notation)
    if unit is None:
        return None
    kind = Kind.UNIT if notation.reads_units else Kind.WORD
    return Token(kind, unit.text, token.start, token.start + len(unit.text), unit)


@rule(takes={"9 units^2": "9", "9 in m^2": "9"}, leaves={"3 tiles^2": PERSON}, part={"ask": "What is its area in m^2?"})
def _word_with_its_power(text: str, start: int, before: Sequence[Token], notation: Notation) -> str:
    """The power in "units^2" or "in m^2" belongs to the unit."""
    if not before or notation.names:
        return ""
    if squared := _UNITS_SQUARED.match(text, start):
        return squared[0]
    unit = unit_at(text, start) if before[-1].text == "in" else None
    return unit.text if unit and re.search(r"\d", unit.text) else ""


@rule(takes={"9.8 in m/s^2": "9.8 m/s^2"}, leaves={"9.8 in cm/s^2": PERSON}, part={"unit": "m/s^2"})
def _in_the_parts_unit(text: str, start: int, notation: Notation) -> Unit | None:
    """The part's own unit may follow the value with "in"."""
    unit, target = unit_at(text, start), notation.target
    is_last = unit and start + len(unit.text) == len(text)
    return unit if unit and target and is_last and unit.powers == target.powers else None


def _joins_two_amounts(before: Sequence[Token], after: str) -> bool:
    """As in "2 m and 50 cm"."""
    if not before or before[-1].kind != Kind.UNIT or not (number := re.match(r" [\d.]+ ?", after)):
        return False
    first, second = before[-1].unit, unit_at(after, number.end())
    return bool(first and second and first.powers != second.powers and first.measures == second.measures != "")


def _is_an_amount(token: Token) -> bool:
    return token.kind == Kind.OPERAND and (token.text[-1] in "0123456789." or token.text in ("pi", "π"))


@rule(
    takes={"5 m": "5", "9 - 4 = 5 metres": "5"},
    leaves={"5 N": PERSON},
    part={"ask": "How long is the wall, in metres?"},
)
def _unit_after_a_number(text: str, start: int, notation: Notation) -> Unit | None:
    """A unit is read as one. Single letters could be symbols, so the part or the question must have a use for them."""
    unit = unit_at(text, start)
    if unit is None or notation.reads_units:
        return unit
    if not unit.numerator:  # "per day" is for the words after the value
        return None
    if not unit.is_letters:
        return unit
    is_in_working = re.search(r"\d.*=", text[:start]) or (text[start - 1] == " " and "=" in text[start:])
    follows_working = bool(is_in_working) and unit.text in phrases("measures")
    is_asked_for = notation.question.is_known and fits(unit, notation.question, is_worked=False)
    return unit if follows_working or is_asked_for else None


def _with_nouns(tokens: list[Token]) -> list[Token]:
    for at, token in enumerate(tokens[:-2], 1):
        if token.kind in _ENDS_A_VALUE and tokens[at].kind in (Kind.WORD, Kind.SLASH):
            stop = at + _nouns_in_a_calculation(tokens, at)
            tokens[at:stop] = [noun._replace(kind=Kind.NOUN) for noun in tokens[at:stop]]
    return tokens


@rule(takes={"3 bags * 4 apples/bag + 1": "13"}, leaves={"3N + 1": PERSON, "12 apples": "12"})
def _nouns_in_a_calculation(tokens: Sequence[Token], first: int) -> int:
    """Nouns between a number and the next operator are passed over. Symbols are not."""
    stop, words = first, list[Token]()
    while stop < len(tokens):
        at = stop + 1 if tokens[stop].kind == Kind.SLASH else stop
        if at == len(tokens) or tokens[at].kind != Kind.WORD:
            break
        words.append(tokens[at])
        stop = at + 1
    if not 0 < len(words) <= _MAX_NOUNS or not _calculation_goes_on(tokens[stop:]):
        return 0
    if not words[0].unit:
        is_attached = tokens[first - 1].end == words[0].start
        is_short = len(words[0].text) < 3 and (len(words) == 1 or is_attached)
        if is_short or words[0].text.isupper():
            return 0
    return stop - first if all(word.unit or word.text.replace("'", "").isalpha() for word in words) else 0


def _calculation_goes_on(rest: Sequence[Token]) -> bool:
    """With a closing bracket, or an operator and another operand."""
    if rest and rest[0].kind == Kind.CLOSE:
        return True
    if not rest or rest[0].kind not in (Kind.OPERATOR, Kind.SLASH):
        return False
    return next((token.kind for token in rest[1:] if token.kind != Kind.OPEN), None) == Kind.OPERAND
