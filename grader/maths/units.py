"""Units as people spell them. Reading one needs no Pint: only conversion.py loads that."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

Powers = tuple[tuple[str, int], ...]  # Pint's names, in order, each with its exponent

_NAME = re.compile(r"(?:[^\W\d_]|[°¢])+")
_LONG_NAME = re.compile(r"(?:[^\W\d_]|°)+[ -][^\W\d_]+")  # light year
_POWER_BEFORE = re.compile(r"(?i)(square|sq\.?|cubic|cu\.?) ")
_POWER_AFTER = re.compile(r" ?(?:\^|\*\*) ?[({]? ?(-? ?\d) ?[)}]?(?![\d.]\d)| (squared|cubed)\b|([23])(?![\w.]\w|\w)")
_PASTED_POWER = re.compile(r"-[123](?![\w.]\w|\w)")  # the superscript of m s-2
_POWERS = {"square": 2, "sq": 2, "squared": 2, "cubic": 3, "cu": 3, "cubed": 3}
_OVER = re.compile(r" ?/ ?(\()? ?| per (?!cent\b)")
_TIMES = re.compile(r" ?\* ?|[ .-]")
_IS_ENGLISH = {"in": r" [\w(]", "A": r" [a-z]{2}", "min": r"\(", "H": r"\(", "F": r"\(|_|\d", "C": r"\("}
_MAX_FACTORS = 6


class Unit(NamedTuple):
    text: str  # as it was typed
    powers: Powers

    @property
    def measures(self) -> str:
        """Such as "length". Empty for a compound unit."""
        return _spellings().measures[self.powers[0][0]] if [power for _, power in self.powers] == [1] else ""

    @property
    def is_letters(self) -> bool:
        """Whether it could as well be a formula, as `m` and `N/V` could."""
        return not re.search(r"[^\W\d]{2}|[°¢ΩÅ]", self.text)

    @property
    def numerator(self) -> Powers:
        return tuple((name, power) for name, power in self.powers if power > 0)


class _Spellings(NamedTuple):
    symbols: dict[str, str]
    words: dict[str, str]  # in lower case
    hints: dict[str, str]
    compounds: dict[str, str]
    measures: dict[str, str]


@cache
def _spellings() -> _Spellings:
    table = tomllib.loads(Path(__file__).with_name("units.toml").read_text("utf-8"))
    known = _Spellings({}, {}, {}, table["compounds"], {})
    for measured, units in table["units"].items():
        for name, entry in units.items():
            known.hints.update(dict.fromkeys(_listed(entry.get("hints", "")), name))
            for letter in ["", *entry.get("prefixes", "").split()]:
                prefix = table["prefixes"].get(letter, "")
                known.measures[prefix + name] = measured
                for symbol in _listed(entry.get("symbols", "")):
                    known.symbols[letter + symbol] = prefix + name
                for word in _listed(entry.get("words", "")):
                    known.words[prefix + word] = known.words[f"{prefix}{word}s"] = prefix + name
    for symbol, name in known.symbols.items():
        # Case tells milli from mega, and nano from newton.
        if len(symbol) > 1 and symbol[0] not in "mMnp" and symbol[1:] != "B" and symbol not in _IS_ENGLISH:
            known.words.setdefault(symbol.lower(), name)
    return known


def _listed(text: str) -> list[str]:
    return text.split(", ") if text else []


def in_order(powers: Iterable[tuple[str, int]]) -> Powers:
    total = Counter[str]()
    for name, power in powers:
        total[name] += power
    return tuple(sorted((name, power) for name, power in total.items() if power))


def unit_at(text: str, start: int = 0) -> Unit | None:
    """The longest unit that starts there in cleaned text. All that follows a slash is below the line.

    >>> unit_at("J/mol K at most")
    Unit(text='J/mol K', powers=(('joule', 1), ('kelvin', -1), ('mole', -1)))
    """
    powers: list[tuple[str, int]] = []
    at, end, side, is_bracketed = start, start, 1, False
    if per := re.match(r"/ ?|per (?!cent\b)", text[start : start + 9]):
        at, side = start + per.end(), -1
    while len(powers) < _MAX_FACTORS and (factor := _factor_at(text, at, is_first=not powers)):
        found, at = factor
        powers += [(name, side * power) for name, power in found]
        if is_bracketed and text[at : at + 1] == ")":
            at, is_bracketed = at + 1, False
        if not is_bracketed:
            end, whole = at, in_order(powers)
        if over := _OVER.match(text, at):
            at, side, is_bracketed = over.end(), -1, is_bracketed or bool(over[1])
        elif times := _TIMES.match(text, at):
            at = times.end()
        else:
            break
    return Unit(text[start:end], whole) if end > start and whole else None


def _factor_at(text: str, at: int, *, is_first: bool) -> tuple[Powers, int] | None:
    """One name with its power, and where that ends."""
    before = _POWER_BEFORE.match(text, at)
    named = _name_at(text, before.end() if before else at)
    if not named:
        return None
    powers, at = named
    power = _POWERS[before[1].lower().rstrip(".")] if before else 1
    if after := _POWER_AFTER.match(text, at):
        typed = after[1] or after[2] or after[3]
        power, at = _POWERS.get(typed) or int(typed.replace(" ", "")), after.end()
    elif not is_first and (pasted := _PASTED_POWER.match(text, at)):
        power, at = int(pasted[0]), pasted.end()
    elif re.match(r"[\w']", text[at : at + 1]):
        return None
    if power < 0 and powers == (("millisecond", 1),) and is_first:  # schools write ms^-1 for m/s
        return (("meter", 1), ("second", power)), at
    return tuple((name, own * power) for name, own in powers), at


def _name_at(text: str, at: int) -> tuple[Powers, int] | None:
    known = _spellings()
    for match in filter(None, (_LONG_NAME.match(text, at), _NAME.match(text, at))):
        typed = re.sub("^(?:μ|mu )", "u", match[0]).replace("μ", "")
        if typed in _IS_ENGLISH and re.match(_IS_ENGLISH[typed], text[match.end() :]):
            return None
        if typed in known.compounds and (compound := unit_at(known.compounds[typed])):
            return compound.powers, match.end()
        if name := known.symbols.get(typed) or known.words.get(typed.lower()):
            return ((name, 1),), match.end()
    return None


def units_named_in(text: str) -> Iterator[Unit]:
    """Those that a question's words speak of. A symbol counts only after a number, a bracket or "in"."""
    for match in re.finditer(r"(?<![^\W\d])(?:[^\W\d]+|[°¢$£€])", text):
        before = text[max(0, match.start() - 4) : match.start()]
        if hinted := _spellings().hints.get(match[0].lower()):
            yield Unit(match[0], ((hinted, 1),))
        elif unit := unit_at(text, match.start()):
            if len(match[0]) > 2 or re.search(r"(?:[\d(\[]|\b[Ii]n) ?$", before):
                yield unit


@lru_cache(maxsize=256)
def unit_of_a_part(text: str) -> Unit | None:
    """What an author's cleaned `unit` converts as: bits for "bits per word". None if it is only a noun."""
    unit = unit_at(text)
    if unit and re.fullmatch(r"(?:(?: ?/ ?| (?:per|of|for each) )[^\W\d][\w ]*)?", text[len(unit.text) :]):
        return unit._replace(text=text)
    return None
