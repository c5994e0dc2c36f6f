"""Finding an interval in an answer's words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.errors import Unreadable, quote
from grader.maths.functions import ANY_FUNCTION
from grader.maths.units import unit_at
from grader.reading import phrasing
from grader.reading.beside.before import check_lead_in
from grader.reading.beside.labels import check_labels
from grader.reading.beside.vocabulary import looks_like_a_function
from grader.reading.clauses import check_affirmed, main_lines
from grader.reading.english import found, pattern
from grader.reading.question_words import QuestionWords
from grader.reading.rules import PERSON, Rewrite, rewritten, rule
from grader.reading.values import Notation

INFINITY = re.compile(r"([-+]?) ?(?:∞|(?i:inf(?:inity)?)|oo)")
_NAME = r"[^\W\d][\w ]{0,30}?"
_END = "[^<>≤≥]+"
_INTERVAL = {"kind": "interval"}
_BOUNDS = {
    **dict.fromkeys(["at least", "no less than", "not less than", "greater than or equal to", "or more"], "≥"),
    **dict.fromkeys(["at most", "no more than", "not more than", "less than or equal to", "or less"], "≤"),
    **dict.fromkeys(["or greater", "or above", "or higher", "and above"], "≥"),
    **dict.fromkeys(["or fewer", "or below", "or lower", "and below"], "≤"),
    **dict.fromkeys(["more than", "greater than", "larger than", "above"], ">"),
    **dict.fromkeys(["less than", "fewer than", "smaller than", "below"], "<"),
}
_LEADING = "|".join(
    sorted((words for words in _BOUNDS if not words.startswith(("or ", "and "))), key=len, reverse=True)
)
_TRAILING = "|".join(words for words in _BOUNDS if words.startswith(("or ", "and ")))
_REWRITES = [
    Rewrite("LaTeX's infinity", r"\\infty\b", "∞", takes=(r"\infty", "∞"), leaves="inf"),
    Rewrite("not in", r"!=|≠|∉|\\notin\b|\\neq?\b", " is not ", takes=("x∉I", "x is not I"), leaves="x = 1"),
    Rewrite("plus or minus", r"\+ ?/ ?-|\+-|plus or minus", "±", takes=("3 +/- 2", "3 ± 2"), leaves="3 + -2"),
    Rewrite("at most, in signs", r"<=|=<|⩽|\\leqslant", "≤", takes=("x <= 2", "x ≤ 2"), leaves="x < 2"),
    Rewrite("at least, in signs", r">=|⩾|\\geqslant", "≥", takes=("x >= 2", "x ≥ 2"), leaves="x > 2"),
    Rewrite("is in", r"\\in\b|∈", ":", takes=("x∈I", "x:I"), leaves=r"\inf"),
    Rewrite(
        "a bound in words",
        rf"(?i)\b({_LEADING}) (?=[-−$]?\.?\d)",
        lambda match: f"{_BOUNDS[match[1].lower()]} ",
        takes=("at least 2", "≥ 2"),
        leaves="at least I tried",
    ),
    Rewrite(
        "a bound in words, afterwards",
        rf"(?i)(?<![\w./])(-?[\d./]+%?(?: [^\W\d][\w/]*)??) ({_TRAILING})\b(?! ?[-\d])",
        lambda match: f"{_BOUNDS[match[2].lower()]} {match[1]}",
        takes=("2 or more", "≥ 2"),
        leaves="2 or 3",
    ),
    Rewrite(
        "two bounds",
        r"(?:\b([^\W\d]\w{0,2}) ?)?([>≥]) ?(\S+?),? (?:and|but) (?:\1 ?)?([<≤])",
        lambda match: f"{match[3]} {'<' if match[2] == '>' else '≤'} {match[1] or 'x'} {match[4]}",
        takes=("x > 1 and x < 5", "1 < x < 5"),
        leaves="x > 1 and y < 5",
    ),
    Rewrite(
        "Python's Interval",
        r"\w*Interval\((?:low=)?(.*?),\s*(?:high=)?(.*)\)",
        r"[\1, \2]",
        takes=("Interval(1, 5)", "[1, 5]"),
        leaves="Interval: 1 to 5",
    ),
    Rewrite(
        "a bracket turned outwards at the start",
        r"\]([^\[\]]+[,;][^\[\]]+)([\[\]])",
        lambda match: f"({match[1]}{match[2].replace('[', ')')}",
        takes=("]1, 5[", "(1, 5)"),
        leaves="[1, 5]",
    ),
    Rewrite(
        "a bracket turned outwards at the end",
        r"\[([^\[\]]+[,;][^\[\]]+)\[",
        r"[\1)",
        takes=("[1, 5[", "[1, 5)"),
        leaves="[1, 5]",
    ),
    Rewrite(
        "a dash or dots between the ends",
        r"(?<=[\d%]) ?(?:–|--|\.\.\.?|…) ?(?=[-−]?\.?\d)",
        " to ",
        takes=("1–5", "1 to 5"),
        leaves="1.5",
    ),
    Rewrite(
        "lower and upper",
        r"(?i)(?:the )?<<lower>>(?: \w+)? ?[:=]? ?(.{1,150}?)[,;]?\s(?:and )?(?:the )?<<upper>>(?: \w+)? ?[:=]? ?(.+)",
        r"[\1; \2]",
        takes=("lower = 1, upper = 5", "[1; 5]"),
        leaves="lower = 1",
    ),
]


class Typed(NamedTuple):
    """Two ends, or a centre and a half-width."""

    first: str
    second: str
    is_centred: bool = False
    closed: tuple[bool, bool] | None = None  # if the spelling says
    is_ordered: bool = True  # "between 5 and 1" is not

    def with_unit(self, unit: str) -> "Typed":
        first, second = (end if INFINITY.fullmatch(end.strip()) else f"{end} {unit}" for end in self[:2])
        return self._replace(first=first, second=second) if unit else self


def intervals(text: str, question: QuestionWords) -> list[list[Typed]]:
    """The chains of intervals in the working. The last of the last is the answer. Raises Unreadable."""
    is_maths = Notation().is_maths
    said = phrasing.said(rewritten(text, _REWRITES), lambda word: is_maths(word) or bool(INFINITY.fullmatch(word)))
    if question.is_key:
        phrasing.check_nothing_is_passed_over(said)
    lines = re.sub(r"\n(?=[=~])|(?<=[=~])\n", " ", "\n".join(main_lines(said))).splitlines()
    chains = [list(_chain(line, question)) for line in lines]
    if not any(chains):
        raise Unreadable(f"{quote(text)} is not an interval. Write one like [0.25, 0.75] or 0.5 ± 0.25.")
    while not chains[-1]:
        check_affirmed(line := lines.pop())
        if re.search(r"\d", line):
            raise Unreadable(f"{quote(line)} comes after the interval. End with the interval.")
        chains.pop()
    if sum("∞" in typed.first + typed.second for chain in chains for typed in chain[-1:]) > 1:
        raise Unreadable("There are several inequalities here. Write one, like 2 < x < 5.")
    return list(filter(None, chains))


def _chain(line: str, question: QuestionWords) -> Iterator[Typed]:
    signs = pattern(r"[=~:]|<<copulas>>|<<lying>>|, <<inferences>>")
    members = [member.strip(" ,") for member in phrasing.split_outside_brackets(line, signs)]
    typed = [_interval(member, question) for member in members]
    if any(typed):
        check_affirmed(line)
        if changer := found(line, "changers", "excluding"):
            raise Unreadable(f"With {quote(changer)} it is not clear what the interval is. Give it alone.")
        if not typed[-1] and re.search(r"\d", members[-1]):
            raise Unreadable(f"{quote(members[-1])} is not an interval. Write one like [0.25, 0.75].")
        if not any(re.search(r"\d", member) for member, interval in zip(members, typed, strict=True) if not interval):
            check_labels([member for member, interval in zip(members, typed, strict=True) if not interval], question)
    yield from filter(None, typed)


def _interval(text: str, question: QuestionWords) -> Typed | None:
    text = pattern(r"^(?:<<roughly>> |(?:[^\W\d]+ )*\d\d(?:\.\d)? ?% (?i:c\.?i\.?|confidence interval) )").sub("", text)
    lead = re.match(rf"(?:(?!(?:{ANY_FUNCTION}) )[^\W\d]{{2,}} |I )+?(?=[\[(].*[,;]|(?i:from|between) )", text)
    text = text[lead.end() :] if lead else text
    typed = _in_brackets(text, question) or _centre_and_half_width(text) or _inequality(text) or _two_ends(text)
    if typed and lead:
        check_affirmed(lead[0])
        check_lead_in(lead[0], question)
    return typed and (_one_unit_for_both(typed) or typed)


@rule(takes={"[1, 5)": "[1, 5)", "(1; 5)": "(1, 5)"}, leaves={"1 to 5": "[1, 5]"}, part=_INTERVAL)
def _in_brackets(text: str, question: QuestionWords) -> Typed | None:
    """Two ends in brackets make an interval. A round bracket leaves its end out."""
    if not (whole := re.fullmatch(r"([\[(])(.*)([\])]) ?(%|[^\W\d][\w/^ -]*|°\w?)?", text)):
        return None
    for sign in (";", ", ", ",", " to ", " +"):
        ends = phrasing.split_outside_brackets(whole[2].strip(), re.compile(sign))
        is_balanced = all(end.count("(") == end.count(")") for end in ends)
        if len(ends) == 2 and is_balanced and not re.search("[-+*/±]$", ends[0]):
            return Typed(ends[0], ends[1], closed=(whole[1] == "[", whole[3] == "]")).with_unit(whole[4])
    inner = None if "(" in whole[2] else _interval(whole[2], question)
    return inner and inner.with_unit(whole[4])


@rule(takes={"3 ± 2": "[1, 5]", "3 ± 2%": PERSON}, leaves={"[1, 5]": "[1, 5]"}, part=_INTERVAL)
def _centre_and_half_width(text: str) -> Typed | None:
    """m ± h runs from m - h to m + h."""
    if text.count("±") != 1:
        return None
    centre, _, half = text.partition("±")
    if "%" in half and "%" not in centre:
        raise Unreadable(f"In {quote(text)} the % may be of the centre, or points. Write both without it.")
    return Typed(centre, half, is_centred=True)


@rule(
    takes={"1 < x ≤ 5": "(1, 5]", "5 > x > 1": "(1, 5)", "at least 2": "[2, inf)", "1 < sin x < 5": PERSON},
    leaves={"1 to 5": "[1, 5]"},
    part=_INTERVAL,
)
def _inequality(text: str) -> Typed | None:
    """An inequality in one name, with one bound or two, makes an interval."""
    if match := re.fullmatch(rf"({_END})([<≤]) ?({_NAME}) ?([<≤])({_END})", text):
        name, typed = match[3], Typed(match[1], match[5], closed=(match[2] == "≤", match[4] == "≤"))
    elif match := re.fullmatch(rf"({_END})([>≥]) ?({_NAME}) ?([>≥])({_END})", text):
        name, typed = match[3], Typed(match[5], match[1], closed=(match[4] == "≥", match[2] == "≥"))
    elif match := re.fullmatch(rf"({_NAME})? ?([>≥])({_END})", text):
        name, typed = match[1] or "", Typed(match[3], "∞", closed=(match[2] == "≥", False))
    elif match := re.fullmatch(rf"({_NAME})? ?([<≤])({_END})", text):
        name, typed = match[1] or "", Typed("-∞", match[3], closed=(False, match[2] == "≤"))
    elif match := re.fullmatch(rf"({_END})([<≤]) ?([^\W\d])", text):
        name, typed = match[3], Typed(match[1], "∞", closed=(match[2] == "≤", False))
    elif match := re.fullmatch(rf"({_END})([>≥]) ?([^\W\d])", text):
        name, typed = match[3], Typed("-∞", match[1], closed=(False, match[2] == "≥"))
    else:
        return None
    if any(looks_like_a_function(word) or found(word, "noes") for word in name.split()):
        raise Unreadable(f"{quote(text)} is about {quote(name)}. Give the interval of the value itself.")
    return typed


@rule(takes={"from 1 to 5": "[1, 5]", "between 5 and 1": "[1, 5]"}, leaves={"[1, 5]": "[1, 5]"}, part=_INTERVAL)
def _two_ends(text: str) -> Typed | None:
    """Two ends with "to", a dash or a comma between them make an interval."""
    if re.search("[<>≤≥]", text):
        return None
    between = re.fullmatch("(?i)between (.+?) and (.+)", text)
    ends = list(between.groups()) if between else re.sub("(?i)^from ", "", text).split(" to ")
    if plain := re.fullmatch(
        r"([\d.]+%?) ?- ?([\d.]+(?:%| ?[^\W\d]\S*)?)|(-?[\d.,/]+%?)(?:; ?|, )(-?[\d.,/]+%?)", text
    ):
        ends = [end for end in plain.groups() if end]
    if len(ends) != 2 or not all(re.search(r"\d|∞|inf", end) for end in ends):
        return None
    first = f"{ends[0]}%" if ends[1].endswith("%") and "%" not in ends[0] else ends[0]
    return Typed(first, ends[1], is_ordered=not between)


@rule(
    takes={"100 to 500 cm": "[1 m, 5 m]", "300 ± 200 cm": "[1 m, 5 m]"},
    leaves={"1 m to 500 cm": "[1 m, 5 m]"},
    part=_INTERVAL | {"unit": "m"},
)
def _one_unit_for_both(typed: Typed) -> Typed | None:
    """A unit after the second number is that of the first too."""
    number = re.match(r" ?-?[\d.,/]+(?:e-?\d+)? ?", typed.second)
    unit = number and unit_at(typed.second, number.end())
    if unit and re.fullmatch(r" ?-?[\d.,/]+(?:e-?\d+)? ?", typed.first):
        return typed._replace(first=f"{typed.first.strip()} {unit.text}")
    return None
