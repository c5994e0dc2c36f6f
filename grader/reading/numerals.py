"""Numbers as people write them, in digits that the grammar reads."""

import re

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
_REWRITES = [
    (r"(?<![\w.,/])(\d+) ?([¼-¾⅐-⅞])", r"(\1+\2)"),
    (r"(?m)(^|[=≈:] ?|^[-−])\s*,(?=\d)", r"\g<1>0."),
    (r"(?<![\d.])(\d+)[.,]\((\d+)\)", r"\1.\\overline{\2}"),
    (r"(\d[.,]\d*?)(\d)\2+(?:\.\.\.|…)", r"\1\\overline{\2}"),
    (r"(\d[.,]\d*?)(\d)(?:[\u0304\u0305\u0307]| (?:recurring|repeating)\b)", r"\1\\overline{\2}"),
    (r"(?<=\d),(?=\d*\\overline)", "."),
    (r"(?<=\d)(?:\.\.\.|…)", ""),
    (r"(?<=[.,])((?:\d{3}[ \u2009\u202f])+\d{1,3})(?![\d./,])", lambda match: re.sub(r"\s", "", match[0])),
    (r"(?i)(?<=\d) ?(?:\((?:in )?(?:per ?cent|%)\)|(?:percentage points?|per ?cent)\b)", "%"),
]
_OPERATORS = {"plus": "+", "minus": "-", "times": "*", "multiplied by": "*", "divided by": "/"}
GROUPED = re.compile(r"(?<![\w.,])[1-9]\d{0,2},\d{3}(?![\d]|[.,]\d)")


def in_digits(text: str) -> str:
    """Raw `text`, with its mixed numbers, recurring decimals, spaced decimals and percentages in one spelling."""
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)  # type: ignore[call-overload]
    return text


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
    text = re.sub(rf"(?ai)(?<=[\d)%]) ({'|'.join(_OPERATORS)}) (?=[\d(.])", lambda m: _OPERATORS[m[1].lower()], text)
    text = re.sub(
        r"(?i)(?<![\w.,/^])([\d.]+)(?: [a-z]+){0,2}? out of (?:the |all |a total of )?([\d.]*\d)", r"\1/\2", text
    )
    if not is_alone:
        return re.sub(r"(?<![\w.])([\d.]+) ?: ?([\d.]+)(?= ?[=~])", lambda m: _ratio(m, text), text)
    return re.sub(r"(?i)(?<![\w.,/^])(\d+) (?:of the|of|in|over) (\d+)(?![\d.,/]\d|\d)", r"\1/\2", text)


def _ratio(match: re.Match[str], text: str) -> str:
    """A colon divides in `2 : 5 = 0.4`, but not in `Step 2: 5 = x`."""
    return match[0] if re.search(r"[^\W\d] $", text[: match.start()]) else f"{match[1]}/{match[2]}"


def comma_readings(text: str) -> list[str]:
    """Raw `text` with each `1,234` settled: in one way if the rest of it shows which, and otherwise in both."""
    if not (doubtful := GROUPED.findall(text)):
        return [text]
    thousands, decimals = (GROUPED.sub(lambda match, m=mark: match[0].replace(",", m), text) for mark in ("", "."))  # type: ignore[misc]
    rest = GROUPED.sub("", text)
    is_money = re.search(r"[£¥]|\b(?:dollars|pounds|USD|GBP)\b|\$ ?\d", text) and not re.search(
        r"\S\$(?![\d(.<])", text
    )
    is_round = len(doubtful) > 1 and all(digits.endswith("0") for digits in doubtful)
    for_thousands = is_money or is_round or re.search(r"\d?\.\d|\d,\d{3},\d{3}", rest)
    for_decimals = re.search(r"(?<![\d,(\[{])(?:0,\d+|\d+,(?:\d{1,2}|\d{4,}))(?![\d,])", rest)
    if bool(for_thousands) == bool(for_decimals):
        return [thousands, decimals]
    return [thousands if for_thousands else decimals]
