"""A label like P(a | b) must be the probability that is asked for, and not its reverse or another."""

import re
from functools import lru_cache
from typing import NamedTuple

from grader.errors import Unreadable, quote
from grader.reading.beside.vocabulary import stems
from grader.reading.english import phrases
from grader.reading.question_words import QuestionWords
from grader.reading.rules import PERSON, rule

_IN_SIGNS = re.compile(r"(?<![^\W\d])(?:Pr?|p|[Pp]rob)(?:_\w+|_\{[^{}]*\})? ?[(\[]([^()\[\]]*)[)\]]")
_IN_WORDS = re.compile(r"(?i)(?:probability|chance) (?:of|that) ([^?.]+? given [^?.,]+)")
_GIVEN_FIRST = re.compile(r"(?i)\b(?:given|if) ([^?.,]+), what is the (?:probability|chance) (?:of|that) ([^?.]+)")
_HAS_ITS_VALUE = re.compile(r" ?(?:=|is) ?[\d.\\]")


class Event(NamedTuple):
    outcome: frozenset[str]
    given: frozenset[str]
    is_known: bool = False  # the text goes on to give its probability


def check_event(label: str, question: QuestionWords) -> None:
    if not (named := _events(label)):
        return
    asked = tuple(event for event in _events(question.ask) if not event.is_known)
    _another_setting(label, question)
    if len(named) == len(asked):
        _reverse_conditional(label, named, asked)
        for ours, theirs in zip(named, asked, strict=True):
            _another_event(label, ours, theirs, question)


@lru_cache(maxsize=1024)
def _events(text: str) -> tuple[Event, ...]:
    matches = list(_IN_SIGNS.finditer(text)) or list(_IN_WORDS.finditer(text))
    if not matches and (match := _GIVEN_FIRST.search(text)):
        return (Event(_terms(match[2]), _terms(match[1])),)
    events = []
    for match in matches:
        outcome, *given = re.split(r"\|| given ", match[1], maxsplit=1)
        events.append(Event(_terms(outcome), _terms("".join(given)), bool(_HAS_ITS_VALUE.match(text, match.end()))))
    return tuple(dict.fromkeys(events))


def _terms(text: str) -> frozenset[str]:
    text = re.sub(r"[¬~!]|\\neg|\^ ?[({]?c\b|'(?!\w)|\u0304|\bno\b", " not ", text.lower())
    words = re.findall(r"[^\W_]+|[+-](?!\w)", text)
    telling = [word for word in words if word not in phrases("filler")] or words
    return frozenset(min(stems(word), key=len) for word in telling)


@rule(
    takes={"P(comedy | fun) = 1/4": PERSON, "The probability of comedy given fun is 1/4": PERSON},
    leaves={"P(fun | comedy) = 1/4": "1/4", "P(w | c) = 1/4": "1/4"},
    part={"ask": "What is $P(fun \\mid comedy)$?"},
)
def _reverse_conditional(label: str, named: tuple[Event, ...], asked: tuple[Event, ...]) -> None:
    """P(b | a) is not P(a | b)."""
    for ours, theirs in zip(named, asked, strict=True):
        straight = len(ours.outcome & theirs.outcome) + len(ours.given & theirs.given)
        crossed = len(ours.outcome & theirs.given) + len(ours.given & theirs.outcome)
        if crossed > straight and ours.given:
            raise Unreadable(f"{quote(label)} is the reverse of what this part asks for. Check what you worked out.")


@rule(
    takes={"P(fun | action) = 1/4": PERSON, "P(not fun | comedy) = 1/4": PERSON},
    leaves={"P(fun) = 1/4": "1/4", "P(word | class) = 1/4": "1/4"},
    part={"ask": "What is P(fun | comedy)?", "other": "What is P(action)?"},
)
def _another_event(label: str, ours: Event, asked: Event, question: QuestionWords) -> None:
    """A probability must not be of an event that the exercise has elsewhere."""
    elsewhere = [event for text in (question.ask, *question.others.values()) for event in _events(text)]
    elsewhere += [event for event in _events(question.text) if event.is_known]
    concrete = {"not", *(term for event in elsewhere for term in event.outcome | event.given)}
    foreign = (ours.outcome - asked.outcome) | (ours.given - asked.given)
    is_the_opposite = "not" in asked.outcome and ours.outcome == asked.outcome - {"not"}
    if foreign & concrete or is_the_opposite:
        raise _not_asked(label)


@rule(
    takes={"P(y = 0 | x) = 0.3": PERSON},
    leaves={"P(y = 1 | x) = 0.3": "3/10"},
    part={"ask": "What probability does it give to $y = 1$?"},
)
def _another_setting(label: str, question: QuestionWords) -> None:
    """P(y = 0) is not P(y = 1)."""
    for symbol, value in re.findall(r"\b([A-Za-z]) ?= ?(\d+)(?= ?[|)])", label):
        asked = re.findall(rf"\b{symbol} ?= ?(\d+)", question.ask, re.IGNORECASE)
        if asked and value not in asked:
            raise _not_asked(label)


def _not_asked(label: str) -> Unreadable:
    return Unreadable(f"{quote(label)} is not the probability that this part asks for. Check what you worked out.")
