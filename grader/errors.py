"""The errors that carry a message for a user, divided by whose fault they are."""

from collections.abc import Iterable
from difflib import get_close_matches
from enum import Enum


class GraderError(Exception):
    """A wrong call, a broken set-up or a bad file. The message says what to do about it."""


class CourseError(GraderError):
    """A fault in a spec or a solver: for the author, never for the student."""


class PlacedError(CourseError):
    """One whose message says already where the fault is."""


class BadFile(GraderError):
    """A file that cannot be graded at all."""


class StoreError(GraderError):
    """A store that cannot be read or written just now. The message is for whoever runs the grader."""


class Conflict(GraderError):
    """Someone else got there first."""


class Forbidden(GraderError):
    """Something that this person's role does not allow."""


class Shut(Forbidden):
    """A sheet that cannot be worked on at this time."""


class Unreadable(GraderError):
    """One answer that cannot be read in full and without guessing."""


class Undecided(Unreadable):
    """One answer that can be read, but that only a person can mark. The message says why, not who will."""


class Failure(Enum):
    """Why a worker gave no result."""

    HUNG = "A solver ran past its time limit (GRADER_TIMEOUT)."
    DIED = "A solver ended its process."
    NOT_TRIED = "This was not tried, since a solver had run past its time limit (GRADER_TIMEOUT) many times in a row."


def closest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known name that `word` most likely misspells."""
    matches = get_close_matches(word[:100], list(known), n=1, cutoff=cutoff)
    return matches[0] if matches else None


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name or, if none is near, lists them."""
    names = list(known)
    if match := closest(word, names, cutoff=0.65):
        return f"Did you mean {match}?"
    return f"Choose from: {', '.join(names[:20]) or '(there are none)'}{', …' if len(names) > 20 else ''}."


def quote(text: str, limit: int = 40) -> str:
    """A user's text, short and on one line, for use inside a message."""
    text = " ".join(text[: limit * 4].split())
    return f"“{text if len(text) <= limit else text[: limit - 1] + '…'}”"


def some_of(names: list[str]) -> str:
    """The first twenty, and how many more there are."""
    return ", ".join(names[:20]) + (f" and {len(names) - 20} more" if len(names) > 20 else "")
