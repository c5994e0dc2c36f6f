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
_POWER_AFTER = re.compile(
    r" ?(?:\^|\*\*) ?(?:[({] ?(-? ?\d) ?[)}]|(-? ?\d)(?!\.?\d))| (squared|cubed)\b|([23])(?![\w.]\w|\w)"
)
_PASTED_POWER = re.compile(r"-[123](?![\w.]\w|\w)")  # the superscript of m s-2
_POWERS = {"square": 2, "sq": 2, "squared": 2, "cubic": 3, "cu": 3, "cubed": 3}
_OVER = re.compile(r" ?/ ?| per (?!cent\b)")
_TIMES = re.compile(r" ?\* ?|[ .-]|(?<=[\d)}])")
_CYCLES = re.compile(r"cycles?(?= ?/| per )")
_IS_ENGLISH = {"in": r" [\w(]", "A": r" [a-z]{2}", "min": r"\(", "H": r"\(", "F": r"\(|_|\d", "C": r"\("}
_IN_A_COMPOUND = {"C": "degC", "F": "degF", "degree": "degC"}  # J/kg C, and J per kg per degree
_DIFFERENCES = {"delta_degC": "°C", "delta_degF": "°F", "delta_K": "K"}
_MAX_FACTORS = 6
_MAX_READINGS = 16


class Unit(NamedTuple):
    text: str  # as it was typed
    powers: Powers
    others: tuple[Powers, ...] = ()  # what else the text may mean, as ms^-1 may be per millisecond
    is_difference: bool = False  # of two temperatures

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
    prefixes: dict[str, str]


class _Found(NamedTuple):
    """A piece of a unit."""

    readings: list[Powers]  # the likeliest first
    end: int


@cache
def _spellings() -> _Spellings:
    table = tomllib.loads(Path(__file__).with_name("units.toml").read_text("utf-8"))
    known = _Spellings({}, {}, {}, table["compounds"], {}, table["prefixes"])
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

    >>> unit_at("J/mol K at most")[:2]
    ('J/mol K', (('joule', 1), ('kelvin', -1), ('mole', -1)))
    """
    found = _product_at(text, start, may_nest=True)
    if not found or not found.readings[0]:
        return None
    return Unit(text[start : found.end], found.readings[0], tuple(found.readings[1:]))


def _product_at(text: str, start: int, *, may_nest: bool) -> _Found | None:
    at, side, whole = start, 1, _Found([()], start)
    if per := re.match(r"/ ?|per (?!cent\b)", text[start : start + 9]):
        at, side = start + per.end(), -1
    for _ in range(_MAX_FACTORS):
        if may_nest and text.startswith("(", at) and (at == start or side < 0):
            factor = _group_at(text, at)
        else:
            factor = _factor_at(text, at, is_first=at == start and may_nest)
        if not factor:
            break
        whole = _Found(_products(whole.readings, _raised(factor.readings, side)), factor.end)
        if over := _OVER.match(text, factor.end):
            at, side = over.end(), -1
        elif times := _TIMES.match(text, factor.end):
            at = times.end()
        else:
            break
    if whole.end == start:
        return None
    return _Found([*whole.readings, *_with_a_prefix_apart(text[start : whole.end])], whole.end)


def _products(left: list[Powers], right: list[Powers]) -> list[Powers]:
    return [in_order([*first, *second]) for first in left for second in right][:_MAX_READINGS]


def _raised(readings: list[Powers], power: int) -> list[Powers]:
    return [tuple((name, own * power) for name, own in powers) for powers in readings]


def _with_a_prefix_apart(typed: str) -> list[Powers]:
    """Kilohms for "K ohm", and milliwatts for "m W"."""
    if not re.match(r"[KmM] [^\W\d]", typed) or re.match(r". . ", typed):
        return []
    joined = typed[0].replace("K", "k") + typed[2:]
    unit = unit_at(joined)
    return [unit.powers] if unit and unit.text == joined else []


def _group_at(text: str, at: int) -> _Found | None:
    """A unit in brackets, with the power of the whole."""
    inner = _product_at(text, at + 1 + text.startswith(" ", at + 1), may_nest=False)
    if not inner or not (close := re.match(r" ?\)", text[inner.end :])):
        return None
    power, end = _power_at(text, inner.end + close.end()) or (1, inner.end + close.end())
    return _Found(_raised(inner.readings, power), end)


def _power_at(text: str, at: int) -> tuple[int, int] | None:
    """A power, and where it ends."""
    if not (after := _POWER_AFTER.match(text, at)):
        return None
    typed = next(filter(None, after.groups()))
    return _POWERS.get(typed) or int(typed.replace(" ", "")), after.end()


def _factor_at(text: str, at: int, *, is_first: bool) -> _Found | None:
    """One name with its power."""
    if is_first and (cycles := _CYCLES.match(text, at)):
        return _Found([()], cycles.end())
    before = _POWER_BEFORE.match(text, at)
    start = before.end() if before else at
    named = _name_at(text, start)
    pair = None if is_first else _two_symbols_at(text, start)
    if not (found := named or pair):
        return None
    typed, end = text[start : found.end], found.end
    power = _POWERS[before[1].lower().rstrip(".")] if before else 1
    if after := _power_at(text, end):
        power, end = after
    elif (typed == "ms" or not is_first) and (pasted := _PASTED_POWER.match(text, end)):
        power, end = int(pasted[0]), pasted.end()
    elif re.match(r"[\w']", text[end : end + 1]):
        return None
    readings = _raised(named.readings, power) if named else []
    if power != 1 and " " in (symbols := _spellings().compounds.get(typed, "")):  # Nm^2 is N m^2, and kWh^-1 is not
        readings.append(_last_raised(symbols.split(), power))
    if pair and pair.end == found.end:
        readings += [(first, (second, power)) for first, (second, _) in pair.readings]
    if typed == "ms" and power < 0:  # schools write ms^-1 for m/s
        readings.insert(0 if is_first else 1, _last_raised(["m", "s"], power))
    if not is_first:
        readings += _raised(_as_a_temperature(typed, found.readings[0]), power)
    return _Found(readings, end)


def _last_raised(symbols: list[str], power: int) -> Powers:
    *names, last = (_spellings().symbols[symbol] for symbol in symbols)
    return in_order([*((name, 1) for name in names), (last, power)])


def _as_a_temperature(typed: str, powers: Powers) -> list[Powers]:
    name = _IN_A_COMPOUND.get(typed) or _IN_A_COMPOUND.get(powers[0][0])
    return [((name, 1),)] if name else []


def _name_at(text: str, at: int) -> _Found | None:
    known = _spellings()
    for match in filter(None, (_LONG_NAME.match(text, at), _NAME.match(text, at))):
        typed = re.sub("^(?:μ|mu )", "u", match[0]).replace("μ", "")
        if typed in _IS_ENGLISH and re.match(_IS_ENGLISH[typed], text[match.end() :]):
            return None
        if typed in known.compounds and (compound := unit_at(known.compounds[typed])):
            return _Found([compound.powers], match.end())
        if name := known.symbols.get(typed) or known.words.get(typed.lower()) or _prefixed_name(typed):
            return _Found([((name, 1),)], match.end())
    return None


def _prefixed_name(typed: str) -> str | None:
    """As in "kilo ohms", "micro-farad" and "k ohm"."""
    known = _spellings()
    prefix, _, rest = typed.replace("-", " ").partition(" ")
    name = known.symbols.get(rest) or known.words.get(rest.lower())
    prefix = "kilo" if prefix == "k" else prefix.lower()
    if name and prefix in known.prefixes.values() and prefix + name in known.measures:
        return prefix + name
    return None


def _two_symbols_at(text: str, at: int) -> _Found | None:
    """As in J/molK. One of them must have a capital or a degree sign, or "has" would be hectare-seconds."""
    match = _NAME.match(text, at)
    if not match or match[0].islower() or not text[:at].endswith(("/", "/ ", "/(", "per ")):
        return None
    symbols, typed = _spellings().symbols, match[0]
    if typed in symbols:
        return None
    readings: list[Powers] = []
    for first, second in ((typed[:cut], typed[cut:]) for cut in range(1, len(typed))):
        if first in symbols and second in symbols and first != "°":
            names = filter(None, (symbols[second], _IN_A_COMPOUND.get(second)))
            readings += [((symbols[first], 1), (name, 1)) for name in names]
    return _Found(readings, match.end()) if readings else None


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
    if text in _DIFFERENCES and (scale := unit_at(_DIFFERENCES[text])):
        return scale._replace(is_difference=True)
    unit = unit_at(text)
    if unit and re.fullmatch(r"(?:(?: ?/ ?| (?:per|of|for each) )[^\W\d][\w ]*)?", text[len(unit.text) :]):
        return unit._replace(text=text)
    return None


def as_shown(unit: str) -> str:
    """A part's `unit` as students see it: °C for delta_degC."""
    return _DIFFERENCES.get(unit, unit)
