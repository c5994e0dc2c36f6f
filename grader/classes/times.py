"""Times as forms and worksheets write them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone, tzinfo

from dateutil.parser import parse

from grader.errors import BadFile, GraderError, quote

Cells = Mapping[int, str]  # by row
_DAY_AND_MONTH = re.compile(r"\b(\d\d?)([/.-])(\d\d?)[/.-]\d{2,4}\b(?<!\d{4}-\d\d-\d\d)")


def read_times(cells: Cells, day_first: bool | None = None, zone: tzinfo | None = None) -> dict[int, str]:
    """ISO times by row. Whether the day or the month comes first is settled for the whole column, never by guess."""
    numeric = [match for text in cells.values() if (match := _DAY_AND_MONTH.search(text[:100]))]
    is_day_first = day_first is True or any(int(match[1]) > 12 or match[2] == "." for match in numeric)
    is_month_first = day_first is False or any(int(match[3]) > 12 for match in numeric)
    if is_day_first == is_month_first and (doubtful := [m[0] for m in numeric if int(m[1]) != int(m[3])]):
        remedy = "Set `day_first` in the assignment."
        raise BadFile(f"In the date {doubtful[0]} either the day or the month may be first. {remedy}")
    return {row: _time(row, text, is_day_first, zone) for row, text in cells.items() if text not in ("", "-")}


def typed_time(text: str) -> str:
    """A time from the command line, in ISO form. It is empty for `none`, and a date alone means its end."""
    if text.strip().casefold() == "none":
        return ""
    try:
        is_date = len(text.strip()) <= len("2027-01-15")
        when = datetime.combine(date.fromisoformat(text.strip()), time(23, 59, 59)) if is_date else None
        when = when or datetime.fromisoformat(text.strip())
    except ValueError:
        when = None
    if not (when and 1990 < when.year < 2200):
        raise GraderError(f"{quote(text)} is not a time. Write it like 2027-01-15 or '2027-01-15 17:00'.")
    return when.isoformat()


def are_in_order(cells: Cells) -> bool:
    """Whether the rows are in order of time under some reading of their dates, as a form leaves them."""
    bare = {row: re.sub(r"\s+(?![AP]M)[A-Z]{3,5}$", "", text) for row, text in cells.items()}
    for day_first in (True, False):
        with suppress(BadFile):
            times = list(read_times(bare, day_first).values())
            if times == sorted(times):
                return True
    return False


def looks_like_a_time(text: str) -> bool:
    return bool(re.search(r"\d\d?[:.]\d\d", text[:100]) and re.search(r"\b20\d\d|\d[/.-]\d\d?[/.-]\d\d", text[:100]))


def _time(row: int, text: str, day_first: bool, zone: tzinfo | None) -> str:
    def named_zone(name: str | None, offset: int | None) -> tzinfo | None:
        if offset is not None or name is None:
            return None if offset is None else timezone(timedelta(seconds=offset))
        # Abbreviations such as CST and IST mean different things around the world, so only the declared zone's count.
        for month in (1, 7):
            season = datetime(datetime.now().year, month, 1, tzinfo=zone)
            if season.tzname() == name and (ahead := season.utcoffset()) is not None:
                return timezone(ahead)
        remedy = 'Set the assignment\'s `timezone` to the one that is meant, like "America/Chicago".'
        raise BadFile(f"Row {row}: the time “{text[:60]}” is in {name}, which is not the assignment's zone. {remedy}")

    # dateutil reads GMT+1 as POSIX does, an hour behind; forms mean an hour ahead.
    spelt = re.sub(r"\b(?:GMT|UTC)(?=[+-])", "", text[:100])
    first = day_first and not re.match(r"\d{4}", spelt)
    with suppress(ValueError, OverflowError):
        # Two defaults: a time that depends on the default lacks part of its date.
        a, b = (parse(spelt, dayfirst=first, default=datetime(2000 + n, n, n), tzinfos=named_zone) for n in (1, 2))
        if a == b:
            return a.isoformat()
    remedy = "Write it like 2027-01-15 17:00, or add +01:00 for a zone."
    raise BadFile(f"Row {row}: the time “{text[:60]}” cannot be read. {remedy}")
