"""The points, caps, minutes and reasons that a person types, checked."""

import math
import re
from datetime import timedelta
from fractions import Fraction

from grader.courses.durations import duration
from grader.errors import GraderError, quote
from grader.files import on_one_line
from grader.marking.result import points

MAX_REASON = 2000


def checked_reason(text: str, *, is_needed: bool) -> str:
    reason = on_one_line(text)
    if is_needed and not reason:
        raise GraderError('This needs a reason, as in --reason "Ill, with a note". The report will show it.')
    if len(reason) > MAX_REASON:
        raise GraderError(f"A reason can have {MAX_REASON} characters at most.")
    return reason


def share_of(text: str, available: Fraction) -> Fraction:
    """The share of a part that so many points are."""
    match = re.fullmatch(r"\d{1,6}(?:[.,]\d{1,9}|/[1-9]\d{0,5})?|[.,]\d{1,9}", text.strip())
    if not match or (given := Fraction(match[0].replace(",", "."))) > available:
        raise GraderError(f"{quote(text)} is not a number of points from 0 to {points(available)}.")
    if available > 1 and match[0].partition("/")[2] == points(available):
        out_of = match[0].partition("/")[0]
        raise GraderError(f"{quote(text)} may mean {out_of} points or {points(given)}. Give just the points.")
    return given / available if available else Fraction(1)


def amount_of(text: str, most: Fraction) -> Fraction:
    spelt = text.strip().replace("−", "-").replace("–", "-").replace(",", ".")
    if not re.fullmatch(r"[+-]?(\d{1,6}(\.\d{1,2})?|\.\d\d?)", spelt):
        raise GraderError(f"{quote(text)} is not a number of points. Write it like +2 or -1.5, or `none`.")
    if abs(Fraction(spelt)) > most:
        raise GraderError(f"{spelt} is more than the whole assignment is worth, which is {points(most)} points.")
    return Fraction(spelt)


def cap_of(text: str, most: Fraction) -> Fraction | None:
    if text.strip().casefold() == "none":
        return None
    if match := re.fullmatch(r"(\d{1,6}(?:[.,]\d{1,2})?) ?(%?)", text.strip()):
        if 0 < (share := Fraction(match[1].replace(",", ".")) / (100 if match[2] else most or 1)) <= 1:
            return share
    raise GraderError(f"{quote(text)} is not a cap. Give a share like 50%, or points up to {points(most)}.")


def minutes_of(text: str, limit: timedelta) -> int:
    """From `10min`, or a share of the limit like `25%`. It is 0 for `none`."""
    if text.strip().casefold() == "none":
        return 0
    share = re.fullmatch(r"\+?(\d{1,3}) ?%", text.strip())
    length = limit * int(share[1]) / 100 if share else duration(text) or duration(f"{text}min")
    if not length or length > timedelta(days=1):
        raise GraderError(f"{quote(text)} is not a time of a day or less. Write it like 10min or 25%, or `none`.")
    return math.ceil(length / timedelta(minutes=1))
