"""Lengths of time, as an instructor types them and as a student is told them."""

import re
from datetime import timedelta

_DURATION = re.compile(
    r"""(?ix) \+?\s*
    (?: (?P<hours>\d{1,3}(?:\.\d\d?)?)\s* (?:h|hrs?|hours?) \s* )?
    (?: (?P<minutes>\d{1,5}(?:\.\d\d?)?)\s* (?:m|mins?|minutes?) \s* )?
    (?: (?P<seconds>\d{1,5})\s* (?:s|secs?|seconds?) )?"""
)


def duration(text: str) -> timedelta | None:
    """From `45min`, `1h 30min` or `2 hours`. A bare number gives None, since it may be minutes or hours."""
    match = _DURATION.fullmatch(text.strip())
    if not (match and any(match.groups())):
        return None
    return timedelta(**{unit: float(amount) for unit, amount in match.groupdict("0").items()})


def in_words(length: timedelta) -> str:
    """Like `1 hour 7 minutes 30 seconds`."""
    minutes, seconds = divmod(round(length.total_seconds()), 60)
    amounts = {"hour": minutes // 60, "minute": minutes % 60, "second": seconds}
    words = [f"{amount} {unit}{'' if amount == 1 else 's'}" for unit, amount in amounts.items() if amount]
    return " ".join(words) or "no time"
