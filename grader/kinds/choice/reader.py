"""Which one of a few options an answer in words picks."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from grader.errors import Unreadable, quote
from grader.reading import phrasing
from grader.reading.beside.before import check_word_before
from grader.reading.clauses import Clause, Role, check_affirmed
from grader.reading.english import found, pattern, phrases
from grader.reading.question_words import QuestionWords
from grader.reading.rules import PERSON, rule

_SYNONYMS = [("yes", "y", "true", "yeah", "yep"), ("no", "n", "false", "nope")]
_LONGEST_OPTION = 8  # words
# After these, "a" is a name and "no" an answer; before any other word they are plain English.
_AFTER_A_NAME = r"$|[^\w ]| [^\w]| <<copulas|modals|approving|after_a_name>>| \w+s$"
_GENRES = {"kind": "choice", "options": ["comedy", "action"]}


class Choice(NamedTuple):
    option: str
    clause: Clause
    typed: str


class _Mention(NamedTuple):
    option: str
    before: str
    typed: str
    after: str


def option_named(text: str, options: Collection[str]) -> str | None:
    word = phrasing.fold(text).rstrip("!")
    spellings = [text, word, re.sub(r"^[(\[]?([^()\[\]]+)[)\]]$", r"\1", word)]
    spellings.append(pattern(r"^(?:<<option_nouns>> )+|(?:'?s)?(?: test)?$").sub("", word))
    spellings += [name for name in options if re.sub(r"[\s_-]", "", name.casefold()) == re.sub(r"[\s_-]", "", word)]
    spellings += next((group for group in _SYNONYMS if word in group and len(options) == 2), ())
    return next(filter(None, (phrasing.find(spelling, options) for spelling in spellings)), None)


def chosen(text: str, options: Collection[str], name: str) -> Choice:
    """The option that is marked, or stands alone, or is concluded; else the only one. Raises Unreadable."""
    is_own = phrasing.among(options)
    parts = [piece for clause in phrasing.said(text, is_own, letters=False) for piece in _at_colons(clause, options)]
    main = [(clause, list(_mentions(clause, options, name))) for clause in parts if clause.role != Role.REMARK]
    named = [(clause, mentions) for clause, mentions in main if mentions]
    remedy = f"Write just one of: {', '.join(options)}."
    if not named:
        raise Unreadable(f"{quote(text)} is not one of the options. {remedy}")
    clause, mention = _one_option_is_picked(named, options, f"{quote(text)} names more than one option. {remedy}")
    _words_around_the_option(clause, mention, options, name, remedy)
    for later in parts[parts.index(clause) + 1 :]:
        _second_thoughts(later, mention.option, options, name, remedy)
    return Choice(mention.option, clause, mention.typed)


@rule(
    takes={"action: 0.1, comedy: 0.3, so comedy": "comedy", "comedy and action": PERSON},
    leaves={"neither": PERSON},
    part=_GENRES,
)
def _one_option_is_picked(
    named: list[tuple[Clause, list[_Mention]]], options: Collection[str], complaint: str
) -> tuple[Clause, _Mention]:
    """The option that is marked, is concluded or stands alone counts; else the only one that is named."""
    is_yes_or_no = bool(option_named("yes", options))
    firm = [
        (clause, mentions)
        for clause, mentions in named
        if clause.role != Role.PLAIN or is_yes_or_no or option_named(clause.text, options)
    ]
    picks = [(clause, mention) for clause, mentions in firm or named for mention in mentions]
    if len({mention.option for _, mention in picks}) > 1:
        raise Unreadable(complaint)
    return min(picks, key=lambda pick: len(pick[1].before + pick[1].after))


@rule(takes={"comedy loses": PERSON, "nicht comedy": PERSON}, leaves={"I think comedy wins": "comedy"}, part=_GENRES)
def _words_around_the_option(
    clause: Clause, mention: _Mention, options: Collection[str], name: str, remedy: str
) -> None:
    """The words around an option must do no more than pick it."""
    is_yes_or_no = bool(option_named("yes", options))
    if clause.role == Role.ALTERNATIVE:
        check_affirmed(clause.opener)
    check_affirmed(mention.before)
    without_its_name = pattern(r"(?: ?(?:<<option_nouns|approving>>|[A-Z]\w+'s))*$").sub("", mention.before, count=1)
    check_word_before(without_its_name, QuestionWords(name))
    is_plain_yes_or_no = is_yes_or_no and not mention.before
    is_denied = found(mention.after, "denials", "hedges") or (found(mention.after, "negations") and not is_yes_or_no)
    tail = re.sub(r"[\d.]+", "", pattern(" <<prepositions>> ").split(mention.after)[0])
    if is_denied or not (is_plain_yes_or_no or _approves(mention._replace(after=tail), name)):
        raise Unreadable(f"It is not clear whether {quote(clause.text, 60)} picks {mention.option}. {remedy}")


@rule(takes={"comedy (tied with it)": PERSON}, leaves={"comedy, since action is less likely": "comedy"}, part=_GENRES)
def _second_thoughts(later: Clause, option: str, options: Collection[str], name: str, remedy: str) -> None:
    """A later clause must not offer another option, or take this one back."""
    is_yes_or_no = bool(option_named("yes", options))
    mentions = list(_mentions(later, options, name))
    if later.role == Role.ALTERNATIVE and all(mention.option != option for mention in mentions):
        raise Unreadable(f"{quote(later.text)} is offered as another answer. {remedy}")
    if later.role != Role.REMARK or (later.opener == "(" and not is_yes_or_no):
        if any(mention.option != option and _approves(mention, name) for mention in mentions):
            raise Unreadable(f"{quote(later.text)} names more than one option. {remedy}")
    if is_yes_or_no and later.role != Role.REMARK and later.opener.endswith("but") and found(later.text, "negations"):
        raise Unreadable(f"{quote(later.text)} takes some of that back. {remedy}")


def _approves(mention: _Mention, name: str) -> bool:
    """Whether the words around an option do no more than pick it."""
    tail = {word for word in re.findall(r"[\w']+", mention.after.casefold()) if not phrasing.is_filler(word, name)}
    is_rejected = found(mention.before, "rejecting", "negations") or re.search(r"\d (?:for )?$", f"{mention.before} ")
    return tail <= phrases("approving") and not is_rejected


def _at_colons(clause: Clause, options: Collection[str]) -> Iterator[Clause]:
    """`c: its text` is the option and a remark; `Genre: action` is a label and the option."""
    match = re.fullmatch(r"(\(?\w\)|\w\.|.+?(?= ?:| - ))(?: ?:| -)? (.+)", clause.text)
    if match and option_named(match[1], options) and not re.match(r"[\d.]+(?:e-?\d+)?$", match[2]):
        yield clause._replace(text=match[1])
        yield clause._replace(text=match[2], role=Role.PLAIN if option_named(match[2], options) else Role.REMARK)
    else:
        yield clause


def _mentions(clause: Clause, options: Collection[str], name: str) -> Iterator[_Mention]:
    if whole := option_named(clause.text, options):
        yield _Mention(whole, "", clause.text, "")
        return
    # What is compared with, and what a probability is of, is not chosen.
    text = re.sub(r"(?<=\w)\([^()]*\)| (?:than|over) .*", "", clause.text)
    tokens, at = list(re.finditer(r"[^\W_]+(?:'s)?", text)), 0
    longest = min(_LONGEST_OPTION, 1 + max(len(re.findall(r"[^\W_]+", option)) for option in options))
    while at < len(tokens):
        for last in reversed(tokens[at : at + longest]):
            start, end = tokens[at].start(), last.end()
            if (option := option_named(text[start:end], options)) and _is_a_name(text, start, end):
                yield _Mention(option, text[:start].strip(), text[start:end], text[end:])
                at = tokens.index(last)
                break
        at += 1
    if name and option_named("yes", options):
        # "It is not significant" answers the part called `significant`.
        claim = rf"(?i)(?:^|(?<= is )|(?<='s ))(not |in|non-?)?(?:\w+ly )?{re.escape(name.replace('_', ' '))}(?= at |$)"
        if (match := re.search(claim, text)) and (option := option_named("no" if match[1] else "yes", options)):
            yield _Mention(option, text[: match.start()].strip(), match[0], "")


def _is_a_name(text: str, start: int, end: int) -> bool:
    word = text[start:end].casefold()
    if word in ("y", "n", "true", "false"):
        return end == len(text)
    if word == "a" and pattern(" <<option_nouns>> ").match(text, end):
        return False
    is_english = word in ("no", "i") or (word == "a" and (text[start] == "a" or not start))
    return not is_english or bool(pattern(_AFTER_A_NAME).match(text, end))
