"""Numbers as people write them, in digits that the grammar reads."""

import re

from grader.reading.rules import Rewrite, rewritten

_SMALL = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
]  # fmt: skip
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_ORDINALS = [
    "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh", "twelfth", "thirteenth",
    "fourteenth", "fifteenth", "sixteenth", "seventeenth", "eighteenth", "nineteenth", "twentieth",
]  # fmt: skip
_CARDINALS = dict(zip(_SMALL, range(20), strict=True)) | dict(zip(_TENS, range(20, 100, 10), strict=True))
_DENOMINATORS = dict(zip(_ORDINALS, range(3, 21), strict=True)) | {
    "half": 2,
    "halve": 2,
    "quarter": 4,
    "hundredth": 100,
}

_DIGIT = "|".join(_SMALL[:10])
_TO_99 = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(_SMALL[1:10])}))?|{'|'.join(reversed(_SMALL))})\b"
_TO_999 = rf"(?:(?:{_TO_99}|a) hundred(?: (?:and )?{_TO_99})?|{_TO_99})\b"
_WHOLE = rf"(?:(?:{_TO_999}|a) thousand(?: (?:and )?{_TO_999})?|{_TO_999})"
_IN_WORDS = (
    rf"(?ai)(?<![\w'-])(?:(?:(?P<mixed>{_WHOLE}) and )?(?P<top>{_TO_99}|an?)[ -](?P<part>{'|'.join(_DENOMINATORS)})s?"
    rf"|(?P<whole>{_WHOLE})(?: point(?P<decimals>(?: (?:{_DIGIT}))+))?|half$)(?![\w'-])"
)
_SCALES = ["hundred", "thousand", "million", "billion", "trillion", "lakh", "crore", "dozen", "bn", "mn", "mil"]
_REWRITES = [
    Rewrite("mixed numbers", r"(?<![\w.,/])(\d+) ?([¼-¾⅐-⅞])", r"(\1+\2)", takes=("2½", "(2+½)"), leaves="1/2 ½"),
    Rewrite(
        "a leading decimal comma", r"(?m)(^|[=≈:] ?|^[-−])\s*,(?=\d)", r"\g<1>0.", takes=(",35", "0.35"), leaves="1,35"
    ),
    Rewrite(
        "a period in brackets",
        r"(?<![\d.])(\d+)[.,]\((\d+)\)",
        r"\1.\\overline{\2}",
        takes=("0.(6)", r"0.\overline{6}"),
        leaves="0.5(6)",
    ),
    Rewrite(
        "a repeated digit and dots",
        r"(\d[.,]\d*?)(\d)\2+(?:\.\.\.|…)",
        r"\1\\overline{\2}",
        takes=("0.666...", r"0.\overline{6}"),
        leaves="0.618...",
    ),
    Rewrite(
        "a recurring digit",
        r"(\d[.,]\d*?)(\d)(?:[\u0304\u0305\u0307]| (?:recurring|repeating)\b)",
        r"\1\\overline{\2}",
        takes=("0.3 recurring", r"0.\overline{3}"),
        leaves="3 recurring",
    ),
    Rewrite(
        "a comma before a period",
        r"(?<=\d),(?=\d*\\overline)",
        ".",
        takes=(r"0,\overline{3}", r"0.\overline{3}"),
        leaves="0,3",
    ),
    Rewrite("dots after digits", r"(?<=\d)(?:\.\.\.|…)", "", takes=("0.618...", "0.618"), leaves="1, ..."),
    Rewrite(
        "spaced decimals",
        r"(?<=[.,])((?:\d{3}[ \u2009\u202f])+\d{1,3})(?![\d./,])",
        lambda match: re.sub(r"\s", "", match[0]),
        takes=("78.539 816", "78.539816"),
        leaves="78.5 816",
    ),
    Rewrite(
        "per cent",
        r"(?i)(?<=\d) ?(?:\((?:in )?(?:per ?cent|%)\)|(?:percentage points?|per ?cent)\b)",
        "%",
        takes=("50 per cent", "50%"),
        leaves="50 per century",
    ),
]
_OPERATORS = {"plus": "+", "minus": "-", "times": "*", "multiplied by": "*", "divided by": "/"}
GROUPED = re.compile(r"(?<![\w.,])[1-9]\d{0,2},\d{3}(?![\d]|[.,]\d)")


def in_digits(text: str) -> str:
    """Raw `text`, with its mixed numbers, recurring decimals, spaced decimals and percentages in one spelling."""
    return rewritten(text, _REWRITES)


def is_a_number_word(word: str) -> bool:
    """Such as "million" or "tenths". "Quarters" are mostly coins."""
    singular = word.lower().removesuffix("s")
    if singular.removesuffix("th") in _SCALES or (singular in _CARDINALS and word.lower() != "ones"):
        return True
    return singular in _DENOMINATORS and singular != "quarter" and word.endswith("s")


def without_number_words(text: str) -> str:
    return re.sub(r"(?i)(?<=[\d)]) per ?cent\b", "%", re.sub(_IN_WORDS, _spelt, text))


def _spelt(match: re.Match[str]) -> str:
    if match["part"]:
        fraction = f"{_whole(match['top'])}/{_DENOMINATORS[match['part'].lower()]}"
        return f"({_whole(match['mixed'])}+{fraction})" if match["mixed"] else fraction
    if not match["whole"]:
        return "1/2"
    before = match.string[: match.start()].lower()
    if match[0].lower() == "one" and before.endswith(("the ", "this ", "that ", "no ", "which ", "last ", "add ")):
        return match[0]
    decimals = "".join(str(_CARDINALS[word]) for word in (match["decimals"] or "").lower().split())
    return f"{_whole(match['whole'])}.{decimals}".rstrip(".")


def _whole(words: str) -> int:
    total = 0
    for word in re.split("[ -]", words.lower()):
        if word == "thousand":
            total *= 1000
        elif word == "hundred":
            total += total % 1000 * 99
        elif word != "and":
            total += _CARDINALS.get(word, 1)
    return total


def with_operators(text: str, *, is_alone: bool) -> str:
    """A cleaned clause, with the words for arithmetic between two numbers as signs.

    "2 of the 4" is a fraction only if it `is_alone`, with no equation in the answer.
    """
    return rewritten(text, _ALONE if is_alone else _IN_WORKING)


def _ratio(match: re.Match[str]) -> str:
    """A colon divides in `2 : 5 = 0.4`, but not in `Step 2: 5 = x`."""
    return match[0] if re.search(r"[^\W\d] $", match.string[: match.start()]) else f"{match[1]}/{match[2]}"


_IN_WORDS_OF_ARITHMETIC = [
    Rewrite(
        "operators in words",
        rf"(?ai)(?<=[\d)%]) ({'|'.join(_OPERATORS)}) (?=[\d(.])",
        lambda match: _OPERATORS[match[1].lower()],
        takes=("3 times 4", "3*4"),
        leaves="3 times a day",
    ),
    Rewrite(
        "out of",
        r"(?i)(?<![\w.,/^])([\d.]+)(?: [a-z]+){0,2}? out of (?:the |all |a total of )?([\d.]*\d)",
        r"\1/\2",
        takes=("2 hits out of 6", "2/6"),
        leaves="2 out of luck",
    ),
]
_IN_WORKING = [
    *_IN_WORDS_OF_ARITHMETIC,
    Rewrite(
        "a colon that divides",
        r"(?<![\w.])([\d.]+) ?: ?([\d.]+)(?= ?[=~])",
        _ratio,
        takes=("2 : 5 = 0.4", "2/5 = 0.4"),
        leaves="Step 2: 5 = x",
    ),
]
_ALONE = [
    *_IN_WORDS_OF_ARITHMETIC,
    Rewrite(
        "a share in words",
        r"(?i)(?<![\w.,/^])(\d+) (?:of the|of|in|over) (\d+)(?![\d.,/]\d|\d)",
        r"\1/\2",
        takes=("2 of the 4", "2/4"),
        leaves="2 of them",
    ),
]


def comma_readings(text: str) -> list[str]:
    """Raw `text` with each `1,234` settled: in one way if the rest of it shows which, and otherwise in both."""
    if not (doubtful := GROUPED.findall(text)):
        return [text]
    thousands = GROUPED.sub(lambda match: match[0].replace(",", ""), text)
    decimals = GROUPED.sub(lambda match: match[0].replace(",", "."), text)
    rest = GROUPED.sub("", text)
    is_latex = re.search(r"\S\$(?![\d(.<])", text)
    is_money = re.search(r"[£¥]|\b(?:dollars|pounds|USD|GBP)\b|\$ ?\d", text) and not is_latex
    is_round = len(doubtful) > 1 and all(digits.endswith("0") for digits in doubtful)
    for_thousands = is_money or is_round or re.search(r"\d?\.\d|\d,\d{3},\d{3}", rest)
    for_decimals = re.search(r"(?<![\d,(\[{])(?:0,\d+|\d+,(?:\d{1,2}|\d{4,}))(?![\d,])", rest)
    if bool(for_thousands) == bool(for_decimals):
        return [thousands, decimals]
    return [thousands if for_thousands else decimals]
