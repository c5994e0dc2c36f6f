"""Finding an interval in an answer's words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.errors import Unreadable, quote
from grader.reading import phrasing
from grader.reading.claims import Notation
from grader.reading.clauses import check_affirmed, main_lines
from grader.reading.english import found, pattern

INFINITY = re.compile(r"([-+]?) ?(?:∞|inf(?:inity)?|oo)")
_REWRITES = [
    (r"\\infty\b", "∞"),
    (r"!=|≠|∉|\\notin\b|\\neq?\b", " is not "),
    (r"\+/?-|\+ ?/ ?-|plus or minus", "±"),
    (r"<=|=<|⩽|\\leqslant", "≤"),
    (r">=|⩾|\\geqslant", "≥"),
    (r"\\in\b|∈", ":"),
    (r"\b([^\W\d]\w*) ?> ?(\S+?),? and \1 ?([<≤])", r"\2 < \1 \3"),
    (r"\b([^\W\d]\w*) ?≥ ?(\S+?),? and \1 ?([<≤])", r"\2 ≤ \1 \3"),
    (r"\w*Interval\((?:low=)?(.*?),\s*(?:high=)?(.*)\)", r"[\1, \2]"),
    (r"\]([^\[\]]+[,;][^\[\]]+)([\[\]])", lambda match: f"({match[1]}{match[2].replace('[', ')')}"),
    (r"\[([^\[\]]+[,;][^\[\]]+)\[", r"[\1)"),
    (r"(?<=[\d%]) ?(?:–|--|\.\.\.?|…) ?(?=[-−]?\.?\d)", " to "),
    (r"(?i)\bbetween (.+?) and ", r"from \1 to "),
]
_LOWER_AND_UPPER = (
    r"(?i)(?:the )?<<lower>>(?: \w+)? ?[:=]? ?(.{1,150}?)[,;]?\s(?:and )?(?:the )?<<upper>>(?: \w+)? ?[:=]? ?(.+)"
)
_NAME = r"[^\W\d][\w ]{0,30}?"
_SIGNS = "<>≤≥"


class Typed(NamedTuple):
    """Two ends, or a centre and a half-width."""

    first: str
    second: str
    is_centred: bool = False
    closed: tuple[bool, bool] | None = None  # if the spelling says


def intervals(text: str) -> list[list[Typed]]:
    """The chains of intervals in the working. The last of the last is the answer. Raises Unreadable."""
    for old, new in _REWRITES:
        text = re.sub(old, new, text)  # type: ignore[call-overload]
    text = pattern(_LOWER_AND_UPPER).sub(r"[\1; \2]", text)
    is_maths = Notation().is_maths
    lines = main_lines(phrasing.said(text, lambda word: is_maths(word) or bool(INFINITY.fullmatch(word))))
    joined = re.sub(r"\n(?=[=~])|(?<=[=~])\n", " ", "\n".join(lines)).splitlines()
    chains = [list(_chain(line)) for line in joined]
    if not any(chains):
        raise Unreadable(f"{quote(text)} is not an interval. Write one like [0.25, 0.75] or 0.5 ± 0.25.")
    while not chains[-1]:
        check_affirmed(line := joined.pop())
        if re.search(r"\d", line):
            raise Unreadable(f"{quote(line)} comes after the interval. End with the interval.")
        chains.pop()
    if sum("∞" in typed.first + typed.second for chain in chains for typed in chain[-1:]) > 1:
        raise Unreadable("There are several inequalities here. Write one, like 2 < x < 5.")
    return list(filter(None, chains))


def _chain(line: str) -> Iterator[Typed]:
    members = phrasing.split_outside_brackets(line, pattern(r"[=~:]|<<copulas>>|<<lying>>"))
    typed = [_interval(member.strip(" ,")) for member in members]
    if any(typed):
        check_affirmed(line)
        if changer := found(line, "changers", "excluding"):
            raise Unreadable(f"With {quote(changer)} it is not clear what the interval is. Give it alone.")
        if not typed[-1] and re.search(r"\d", members[-1]):
            raise Unreadable(f"{quote(members[-1])} is not an interval. Write one like [0.25, 0.75].")
    yield from filter(None, typed)


def _interval(text: str) -> Typed | None:
    text = pattern(r"^(?:<<roughly>> |(?:[^\W\d]+ )*\d\d(?:\.\d)? ?% (?i:c\.?i\.?|confidence interval) )").sub("", text)
    text = re.sub(r"^(?:(?!(?:exp|log|ln|sqrt) )[^\W\d]{2,} |I )+(?=[\[(].*[,;])", "", text)
    if whole := re.fullmatch(r"([\[(])(.*)([\])]) ?(%|[^\W\d][\w/]*)?", text):
        unit = f" {whole[4]}" if whole[4] else ""
        for sign in (";", ", ", ",", " to ", " +"):
            if len(ends := phrasing.split_outside_brackets(whole[2].strip(), re.compile(sign))) == 2:
                if all(end.count("(") == end.count(")") for end in ends) and not re.search("[-+*/±]$", ends[0]):
                    return Typed(ends[0] + unit, ends[1] + unit, closed=(whole[1] == "[", whole[3] == "]"))
        if (inner := _interval(whole[2])) and whole[2].count("(") == 0:
            return inner._replace(first=inner.first + unit, second=inner.second + unit)
    if text.count("±") == 1:
        centre, _, half = text.partition("±")
        if "%" in half and "%" not in centre:
            raise Unreadable(f"In {quote(text)} the % may be of the centre, or points. Write both without it.")
        return Typed(centre, half, is_centred=True)
    if re.search(f"[{_SIGNS}]", text):
        return _inequality(text)
    ends = re.split(" to ", re.sub(r"^(?:[^\W\d]+ )*?(?i:from) ", "", text))
    if plain := re.fullmatch(r"([\d.]+%?) ?- ?([\d.]+%?)|(-?[\d.,/]+%?)(?:; ?|, )(-?[\d.,/]+%?)", text):
        ends = [end for end in plain.groups() if end]
    if len(ends) != 2 or not all(re.search(r"\d|∞|inf", end) for end in ends):
        return None
    return Typed(ends[0] + "%" if ends[1].endswith("%") and "%" not in ends[0] else ends[0], ends[1])


def _inequality(text: str) -> Typed | None:
    if both := re.fullmatch(rf"([^{_SIGNS}]+)([<≤]) ?{_NAME} ?([<≤])([^{_SIGNS}]+)", text):
        return Typed(both[1], both[4], closed=(both[2] == "≤", both[3] == "≤"))
    if both := re.fullmatch(rf"([^{_SIGNS}]+)([>≥]) ?{_NAME} ?([>≥])([^{_SIGNS}]+)", text):
        return Typed(both[4], both[1], closed=(both[3] == "≥", both[2] == "≥"))
    if one := re.fullmatch(rf"{_NAME} ?([{_SIGNS}])([^{_SIGNS}]+)", text):
        if one[1] in ">≥":
            return Typed(one[2], "∞", closed=(one[1] == "≥", False))
        return Typed("-∞", one[2], closed=(False, one[1] == "≤"))
    return None
