"""A label on the final value must name nothing else: no other part, quantity or statistic."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from grader.errors import Unreadable, quote
from grader.maths.spelling import canonical_name
from grader.reading.beside.events import check_event
from grader.reading.beside.vocabulary import looks_like_a_function, stems, stems_in
from grader.reading.english import FAMILIES, found, pattern, phrases
from grader.reading.question_words import QuestionWords, subject_of
from grader.reading.rules import PERSON, rule

_LONGEST_LABEL = 120  # characters
_PRECISION = {"ask": "What is the precision?"}


def check_labels(texts: Iterable[str], question: QuestionWords) -> None:
    """`texts` stand beside the value: `recall = TP/(TP+FN) =`, or "for recall"."""
    members = [member for text in texts if text for member in _members(text)]
    if not members or not question.is_known:
        return
    _function_of_what_is_asked(members[0], question)
    names = list(filter(_is_a_name, members))
    for name in names:
        check_event(name, question)
    heads = [head for name in names if (head := _head(name))]
    for name in names:
        _another_of_two(name, question)
    _another_index(names, question)
    _opposite_of_what_is_asked(" ".join(names), question)
    if any(names_the_part(head, question) and not _another_part_by_a_longer_name(head, question) for head in heads):
        return
    if len(heads) > 1 and _is_from_the_ask(heads[0], question):  # "type I errors = false positives"
        return
    for head in heads:
        _another_statistic(head, question)
        _another_part(head, question)
        _a_quantity_of_the_working(head, question)


def names_the_part(label: str, question: QuestionWords) -> bool:
    """By its name, or by the statistic that it asks for."""
    if _has_words_of(question.name, label):
        return True
    named = _statistics(label)
    return bool(named) and not named.isdisjoint(_asked_statistics(question.name, question.ask))


def _is_from_the_ask(label: str, question: QuestionWords) -> bool:
    return len(_words(label)) > 1 and not _statistics(label) and _has_words_of("_".join(_words(label)), question.ask)


def _members(text: str) -> list[str]:
    at_signs = pattern(r"(?:[=~:]|<<copulas>>)(?![^()\[\]]*[)\]])")
    return [member.strip() for member in at_signs.split(text[-_LONGEST_LABEL:]) if member.strip()]


def _is_a_name(member: str) -> bool:
    """And no formula. A ratio of two probabilities is a name."""
    outside_brackets = re.sub(r"\([^()]*\)", "", member)
    return outside_brackets.replace(" ", "") == "P/P" or not re.search(r"[+*/^]| - |\\frac", outside_brackets)


@rule(
    takes={"1 - precision = 0.5": PERSON, "log precision = 0.5": PERSON, "2P = 0.5": PERSON},
    leaves={"precision = 0.5": "1/2", "2P = 1, so P = 0.5": "1/2"},
    part=_PRECISION,
)
def _function_of_what_is_asked(label: str, question: QuestionWords) -> None:
    """A label must be what is asked for, and not twice that or its logarithm."""
    pieces = re.findall(r"[^\W\d]\w*|[\d.]+|[^\s()]", label)
    words = [piece for piece in pieces if piece[0].isalpha()]
    names = [word for word in words if not looks_like_a_function(word) or word in question.ask or word == question.name]
    is_worked_on = len(names) < len(words) or re.search(r"[-+*/^] ?\d|\d ?[-+*/^]|^[-\d][^\W\d]", label)
    if len(names) == 1 and is_worked_on and names_the_part(names[0], question) and label not in question.ask:
        raise _names_something_else(label)


def _head(name: str) -> str:
    """What a label is about: the mean, in "the mean of precision and recall"; recall, in "the value of recall"."""
    name = re.sub(r"(?i)maximum[- ]likelihood|\b(?:P|Pr) ?\(.*\)", "", name)
    for phrase in pattern("<<places>>").split(name):
        if any(word not in phrases("filler", "harmless", "roughly", "unspecific") for word in _words(phrase)):
            return phrase.strip()
    return name.strip()


def _words(text: str) -> list[str]:
    """In lower case, with F_1 as f1."""
    return re.findall(r"[^\W_]+", re.sub(r" ?_ ?\{?(\d)\}?", r"\1", text.lower()).replace("'s", ""))


def _has_words_of(name: str, label: str) -> bool:
    ours = {stem for word in _words(label) for stem in stems(word)}
    return bool(name) and all(stems(word) & ours for word in name.lower().split("_"))


@cache
def _spellings() -> list[tuple[re.Pattern[str], str, str]]:
    """Each statistic's pattern, its family, and its name."""
    spellings = []
    for family, members in FAMILIES.items():
        for member in members:
            words = sorted(member.split(", "), key=len, reverse=True)
            options = (re.escape(word) if len(word) == 1 else f"(?i:{word.replace(' ', '[- ]?')}s?)" for word in words)
            spelling = rf"(?<![\w'-])(?:{'|'.join(options)})(?![\w(-])"
            spellings.append((re.compile(spelling), family, member.partition(",")[0]))
    return spellings


@lru_cache(maxsize=2048)
def _statistics(text: str) -> frozenset[tuple[str, str]]:
    """Each that the text names, with its family."""
    text = re.sub(r"(?i)maximum[- ]likelihood", "", re.sub(r" ?_ ?\{?(\d)\}?", r"\1", text)).replace("_", " ")
    text = re.sub(r"(?i)(?<=\w) -(?=\w)", "-", re.sub(r"(?i)\b(macro|micro|log|cross|token)-", r"\1 ", text))
    return frozenset((family, name) for spelling, family, name in _spellings() if spelling.search(text))


@lru_cache(maxsize=512)
def _asked_statistics(name: str, ask: str) -> frozenset[tuple[str, str]]:
    """An ask may give one statistic and ask for another, so its subject comes first."""
    return _statistics(f"{name}, {' '.join(subject_of(ask))}") or _statistics(ask)


@rule(
    takes={"recall = 5/7": PERSON, "R = 5/7": PERSON, "5/7 (recall)": PERSON, "Recall:\n5/7": PERSON},
    leaves={"P = 5/7": "5/7", "The share of hits is 5/7": "5/7"},
    part=_PRECISION,
)
def _another_statistic(label: str, question: QuestionWords) -> None:
    """A label must not name another statistic than the one that is asked for."""
    named, asked = _statistics(label), _asked_statistics(question.name, question.ask)
    if len(named) != 1 or not asked:  # "precision and recall give …" is no label
        return
    ((family, name),) = named
    # A letter, or a word like "mean", has other uses. It counts only against its own kin.
    is_loose = name in phrases("everyday") or not any(len(word) > 2 and _statistics(word) for word in _words(label))
    is_loose = is_loose and not (len(name.split()) > 1 and _has_words_of(name.replace(" ", "_"), label))
    if not is_loose or any(family == kin for kin, _ in asked):
        raise _names_something_else(label)


@rule(
    takes={"perimeter = 12": PERSON, "other = 12": PERSON, "12 for the perimeter": PERSON},
    leaves={"size = 12": "12"},
    part={"ask": "What is the square's size?", "other": "What is its perimeter?"},
)
def _another_part(label: str, question: QuestionWords) -> None:
    """A label must not name another part, or what that asks for."""
    own = f"{question.name.replace('_', ' ')} {question.ask}"
    for name, ask in question.others.items():
        subject = [word for word in subject_of(ask) if word not in phrases("filler", "harmless", "unspecific")]
        # Parts are often called a and b, and so are variables.
        for other in [name if len(name) > 1 else "", *subject[-1:]]:
            is_whole = len(other) > 1 or _words(label) == [other]
            if is_whole and _has_words_of(other, label) and not _has_words_of(other, own):
                raise _names_something_else(label)


def _another_part_by_a_longer_name(label: str, question: QuestionWords) -> bool:
    """As `rival_perplexity` is, beside `perplexity`."""
    longer = (name for name in question.others if set(name.split("_")) > set(question.name.split("_")))
    return any(_has_words_of(name, label) and not _has_words_of(name, question.ask) for name in longer)


@rule(
    takes={"Model B: 8": PERSON, "PP(B) = 8": PERSON},
    leaves={"PP(A) = 8": "8"},
    part={"ask": "What is model A's perplexity?", "other": "What is model B's perplexity?"},
)
def _another_of_two(label: str, question: QuestionWords) -> None:
    """Where one part is about A and another about B, a label must not have the other's letter."""
    letters = set(re.findall(r"(?<![^\W_])[A-Z](?![^\W_])", re.sub(r"^A (?=[a-z])", "", label)))
    if not letters:
        return
    ours = set(re.findall(r"[a-z] ([A-Z])\b", question.ask))
    theirs = set(re.findall(r"[a-z] ([A-Z])\b(?! ?[(_])", " ".join(question.others.values())))
    for noun, letter in re.findall(r"([a-z]{3,}) ([A-Z])\b", question.ask):
        is_paired = any(f"{noun} {other}" in ask for other in letters & theirs for ask in question.others.values())
        if is_paired and letter not in letters and not letters & ours:
            raise _names_something_else(label)


@rule(
    takes={"λ2 = 0.5": PERSON, "lambda_2 = 0.5": PERSON},
    leaves={"λ1 = 0.5": "1/2", "λ1 = 1 - λ2 = 0.5": "1/2", "λ2 = λ1 = 0.5": "1/2"},
    part={"ask": "Which $\\lambda_1$ is best?"},
)
def _another_index(labels: Sequence[str], question: QuestionWords) -> None:
    """Where λ₁ is asked for, a label must not be λ₂."""
    given = {symbol for label in labels if len(label.split()) == 1 for symbol in _indexed(label)}
    if not given:
        return
    asked = _indexed(_last_sentence(question.ask))
    if given.isdisjoint(asked) and {name for name, _ in given} & {name for name, _ in asked}:
        raise _names_something_else(labels[0])


def _indexed(text: str) -> set[tuple[str, str]]:
    """Each symbol that has a number below it, as its name and that number."""
    pairs = re.findall(r"(?<![^\W\d])([^\W\d_]+) ?_?[{(]?(\d)(?![\d.]\d)", re.sub(r"(?<=[^\W\d]) (?=\d)", ", ", text))
    return {(canonical_name(name), index) for name, index in pairs}


def _last_sentence(ask: str) -> str:
    """The last that asks for something."""
    sentences = re.split(r"(?<=[.?]) (?=[A-Z])", ask)
    return next((sentence for sentence in reversed(sentences) if found(sentence, "asking")), ask)


@rule(
    takes={"They disagree on 0.5 of them": PERSON, "disagreement = 0.5": PERSON},
    leaves={"They agree on 0.5 of them": "1/2", "They do not disagree on 1/2 = 0.5": "1/2"},
    part={"ask": "On what share do they agree?"},
)
def _opposite_of_what_is_asked(label: str, question: QuestionWords) -> None:
    """A label must not have the question's word with "dis" or "un" before it, or without."""
    ours, asked = stems_in(re.sub(r"ment\b", "", label)), stems_in(re.sub(r"ment\b", "", _last_sentence(question.ask)))
    if found(label, "negations", "noes") or found(question.ask, "negations"):
        return
    only_ours, only_asked = ours - asked, asked - ours
    for prefix in phrases("prefixes"):
        for these, those in ((only_ours, only_asked), (only_asked, only_ours)):
            if any(len(word) > 3 and prefix + word in those for word in these):
                raise _names_something_else(label)


@rule(
    takes={"hits = 4": PERSON}, leaves={"misses = 4": "4"}, part={"ask": "How many are left?", "quantities": ["hits"]}
)
def _a_quantity_of_the_working(label: str, question: QuestionWords) -> None:
    """A label must not be the name of a number along the way."""
    for name in question.wording().quantities:
        is_that = label == name if len(name) == 1 else _words(label) == _words(name.replace("_", " "))
        is_asked = _has_words_of(name, question.ask) or bool(stems(name) & stems_in(question.name))
        if is_that and not is_asked and name not in phrases("unspecific"):
            raise _names_something_else(label)


def _names_something_else(label: str) -> Unreadable:
    return Unreadable(f"{quote(label)} names something other than what this part asks for. Check what you worked out.")
