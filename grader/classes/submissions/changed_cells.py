"""Cells that a spreadsheet has changed.

It takes 1/6, 3-4 or a German 1.5 for a date, 1:6 for a time, and -x for a formula.
What was typed cannot be worked out: 01/06/26 was 1/6 or 6/1, by the locale, or 1-6, or 1.6.
"""

import re
import unicodedata
from datetime import date, timedelta

# Spreadsheets write these, or their first three or more letters. Accents are left off.
_MONTHS = """
january february march april may june july august september october november december
januar janner februar marz mrz mai juni juli oktober dezember januari februari maart mrt mei augustus
janvier fevrier mars avril juin juillet aout septembre octobre novembre decembre
enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
janeiro fevereiro marco maio junho julho setembro outubro novembro dezembro
gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre marts maj augusti desember
stycznia lutego marca kwietnia maja czerwca lipca sierpnia wrzesnia pazdziernika listopada grudnia
ocak subat mart nisan mayıs haziran temmuz agustos eylul ekim kasım aralık ianuarie iunie iulie noiembrie
января февраля марта апреля мая маи июня июля августа сентября октября ноября декабря
"""
_MONTH_WORDS = {name[:end] for name in _MONTHS.split() for end in range(3, len(name) + 1)}

_DAY = r"(?:0?[1-9]|[12]\d|3[01])"
_MONTH = r"(?:0?[1-9]|1[0-2])"
_YEAR = r"(?:\d\d|[12]\d{3})"
_PADDED = r"0[1-9]"  # no student writes a fraction so
_GAP = r"(?:[/-]|\. ?)"
_NAME = "@"  # stands for a month's name
_DATES = [
    rf"(?:{_DAY}{_GAP}{_MONTH}|{_MONTH}{_GAP}{_DAY}){_GAP}{_YEAR}\.?",  # 01/06/26, 6.1.2026
    rf"[12]\d{{3}}{_GAP}{_MONTH}{_GAP}{_DAY}\.?",  # 2026-01-06
    rf"\d\d{_GAP}\d\d{_GAP}{_PADDED}|\d\d{_GAP}{_PADDED}{_GAP}\d\d",  # 40-03-01
    rf"{_PADDED}{_GAP}(?:{_DAY}|{_YEAR})\.?|(?:{_DAY}|{_YEAR})[/-]{_PADDED}",  # 01/06, 01.05., 2026-01
    rf"{_DAY}[ ./-]*{_NAME}[ ./,-]*{_YEAR}?",  # 1-Jun, 01. Mai, 6 January 2026
    rf"{_NAME}[ ./-]*(?:{_DAY}(?:[ ./,-]+{_YEAR})?|{_YEAR})",  # Jan-06, Mar-40, January 6, 2026
    rf"{_YEAR}[ ./-]+{_NAME}(?:[ ./-]+{_DAY})?\.?",  # 2026-Jan-06
    r"(?:\d+ ?[年년] ?)?\d+ ?[月월](?: ?\d+ ?[日일])?",  # 1月6日
]
_TIME = r"\d+:[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?(?:z|[+-]\d\d:?\d\d)?"
_DATE_OR_TIME = re.compile(rf"(?:{'|'.join(_DATES)})(?:(?:,? |t){_TIME})?|(?:\d+ days?, )?{_TIME}")
_WEEKDAY = re.compile(r"^[^\W\d]+\.?, (?=.*\d{4}$)")  # Tuesday, January 6, 2026
_ERROR = re.compile(r"#[^\W\d]+[?!]|#div/0!|#n/[av]|#{3,}|(?:err|fehler): ?5\d\d")
_DAY_ZERO = date(1899, 12, 30)


def is_changed(cell: str, year: int) -> bool:
    """Whether this is what a spreadsheet makes of some other answer, in about that year."""
    if len(cell) > 60:
        return False
    letters = unicodedata.normalize("NFKD", " ".join(cell.casefold().split()))
    text = unicodedata.normalize("NFC", "".join(letter for letter in letters if not unicodedata.combining(letter)))
    if re.fullmatch(r"[0-9]{5}", text):  # a date that has lost its format is a count of days
        return abs((_DAY_ZERO + timedelta(int(text))).year - year) <= 1
    dated = re.sub(r"[^\W\d]+", _month_or_word, _WEEKDAY.sub("", text).replace(" de ", " "))
    return bool(_DATE_OR_TIME.fullmatch(dated) or _ERROR.fullmatch(text))


def _month_or_word(word: re.Match[str]) -> str:
    return _NAME if word[0] in _MONTH_WORDS else word[0]
