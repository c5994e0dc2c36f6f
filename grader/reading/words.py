"""Answers made of words: their one spelling, and lists of them."""

import re
from collections.abc import Collection

from grader.errors import Unreadable, quote, suggest
from grader.reading.spelling import canonical_name, clean

_BULLET = re.compile(r"(?m)^[ \t]*(?:[-*•+]|\(?\d{1,2}[.)])[ \t]+")


def fold(word: str) -> str:
    """The spelling in which words are compared: no case, quotes or spacing."""
    return " ".join(word.casefold().strip(" \t\n\"'`*.").split())


def lines(text: str) -> list[str]:
    """The cleaned lines of `text`, without bullets or numbering."""
    return [line for line in map(clean, _BULLET.sub("", text).splitlines()) if line]


def split(text: str) -> list[str]:
    """The words of cleaned `text`, however they are separated or bracketed."""
    text = re.sub(r"<\s*(/?)\s*(\w+)\s*>", r" <\1\2> ", text.replace("->", " "))
    return [word for word in map(fold, re.split(r"[\s,;(){}\[\]]+", text)) if word]


def find(word: str, known: Collection[str]) -> str | None:
    """The one of `known` that `word` spells."""
    if word in known:
        return word
    spellings = (fold(word), fold(canonical_name(word)))
    return next((name for name in known if fold(name) in spellings), None)


def pick(word: str, known: Collection[str], what: str) -> str:
    """The one of `known` that `word` spells; any word if none are known."""
    found = find(word, known) if known else fold(canonical_name(word))
    if found is None:
        raise Unreadable(f"{quote(word)} is not one of the {what}. {suggest(fold(word), known)}")
    return found
