"""Answers made of words: their one spelling, and lists of them."""

import re
from collections.abc import Collection, Iterable, Sequence

from grader.errors import Unreadable, quote, suggest
from grader.maths.spelling import canonical_name
from grader.reading.clauses import Clause, IsOwn, Role, clauses
from grader.reading.dialects import plain_lines, unlisted
from grader.reading.english import phrases

LONGEST_LEAD_IN = 200  # characters


def fold(word: str) -> str:
    """The spelling in which words are compared: no case, quotes or spacing."""
    return " ".join(word.casefold().strip(" \t\n\"'`*.").split())


def has_twins(items: Iterable[str]) -> bool:
    """Whether two differ only in their case, as a grammar's A and a do."""
    distinct = set(items)
    return len({item.casefold() for item in distinct}) < len(distinct)


def said(text: str, is_own: IsOwn, *, letters: bool = True) -> list[Clause]:
    """The clauses of `text`. Without `letters`, the `a)` that starts a line is an answer and no numbering."""
    return clauses(unlisted(plain_lines(text), dashes=True, letters=letters), is_own)


def among(known: Collection[str]) -> IsOwn:
    folded = {piece for word in known for piece in (fold(word), *re.findall(r"\w+", word.casefold()))}
    return lambda word: word.casefold() in folded


def is_filler(word: str, name: str = "") -> bool:
    """Whether `word` says nothing of its own, in an answer to the part of this name."""
    return word in phrases("filler") or (len(word) > 2 and word[:4] in (piece[:4] for piece in name.split("_")))


def split_outside_brackets(text: str, separator: re.Pattern[str]) -> list[str]:
    """`text` cut at each `separator` that no bracket encloses."""
    pieces, start, seen, depth = [], 0, 0, 0
    for match in separator.finditer(text):
        between, seen = text[seen : match.start()], match.start()
        depth += sum(map(between.count, "([{")) - sum(map(between.count, ")]}"))
        if depth <= 0:
            pieces.append(text[start : match.start()])
            start = match.end()
    return [*pieces, text[start:]]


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


def check_nothing_is_passed_over(key: Sequence[Clause]) -> None:
    """A key has no remarks."""
    for clause in key:
        if clause.role != Role.PLAIN:
            raise Unreadable(f"No word of a key is passed over. Leave out {quote(f'{clause.opener} {clause.text}')}.")
