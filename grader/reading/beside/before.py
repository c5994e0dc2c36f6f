"""The word or sign just before the final value must be known to change nothing."""

import re

from grader.errors import Unreadable, quote
from grader.reading.beside.labels import check_labels
from grader.reading.beside.vocabulary import WORD, Vocabulary, is_listed, looks_like_a_function
from grader.reading.clauses import check_affirmed, denied_by
from grader.reading.english import found, pattern, phrases
from grader.reading.question_words import QuestionWords
from grader.reading.rules import PERSON, rule
from grader.reading.statements import NEAR, Statement

RANGE = "Give one value, not a range or an inequality."


def check_before(final: Statement, words: Vocabulary, *, is_borne_out: bool, is_a_formula: bool) -> None:
    if not final.before:
        return
    before = pattern(r"(?: ?<<roughly>>\.?)*$").sub("", re.sub(r"\{[^{}]*\}", "", final.before), count=1)
    _negated(before, final)
    if final.is_boxed:
        before = _bound_before_a_box(before) or before
    else:
        _bounded(before, final)
    if is_a_formula:
        _noun_before_a_formula(before, words)
    if final.is_calculated and not final.is_restated:
        _word_before_a_calculation(before, words)
    else:
        has_noun = bool(final.result.measure or WORD.match(final.after))
        _word_before_the_value(
            before, words, is_backed=is_borne_out or final.is_restated or final.is_boxed, has_noun=has_noun
        )


def check_lead_in(before: str, question: QuestionWords) -> None:
    """For the words before a set, an interval or a table's label."""
    check_labels([before], question)
    check_word_before(before, question)


def check_word_before(before: str, question: QuestionWords) -> None:
    _word_before_the_value(before, Vocabulary(question), is_backed=False, has_noun=False)


@rule(takes={"It is not 0.5": PERSON, "P ≠ 0.5": PERSON}, leaves={"Those not found: 2 + 4 = 6": "6"})
def _negated(before: str, final: Statement) -> None:
    """A value that is denied is no answer."""
    if negation := pattern(r"(?:<<negations>>(?: be| equal(?: to)?)? ?[=~]?|^<<noes>> ?:|≠|!=)$").search(
        before[-NEAR:]
    ):
        raise denied_by(negation[0])
    if not final.is_calculated and not final.is_boxed and "=" not in before:
        check_affirmed(before)


@rule(takes={r"So at most \boxed{2} are left": "2"}, leaves={r"p < \boxed{2}": PERSON})
def _bound_before_a_box(before: str) -> str:
    """A box picks its value out of a bound that the value itself meets."""
    bound = pattern(r"(?:<<bounds>>|[≤≥≡]|[<>]=|\\equiv|\bor|\()$").search(before)
    return before[: bound.start()] + "is" if bound else ""


@rule(takes={"at least 0.5": PERSON, "at most: 0.5": PERSON, "> 0.5": PERSON}, leaves={r"At most \boxed{2}": "2"})
def _bounded(before: str, final: Statement) -> None:
    """A bound is no value."""
    if re.search(r"[<>≤≥≠]|!=", before[-2:] if final.is_calculated else before):
        raise Unreadable(RANGE)
    if bound := pattern("(<<bounds>>):?$").search(before[-NEAR:]):
        raise changed_by(bound[1])


@rule(
    takes={"erf 0.5": PERSON, "nicht 0.5": PERSON, "half the 0.5": PERSON, "the sine of 0.5": PERSON},
    leaves={"I get about 0.5": "1/2", "a probability of 0.5": "1/2", "3*4 = 12\nShe harvested 12": "12"},
)
def _word_before_the_value(before: str, words: Vocabulary, *, is_backed: bool, has_noun: bool) -> None:
    """The word before the value must be known to change nothing.

    Where the value `is_backed` by working or by a box, any verb will do.
    """
    text = _without_harmless_words(before)
    if not text or pattern(r"(?:(?<![!<>])=|[~:]|<<copulas|linking>>|\b(?:P|Pr)\(.*\))$").search(text):
        return
    if changer := pattern("<<before|changers>>$").search(text):
        if not words.names_the_part(changer[0]) or found(changer[0], "signs", "comparisons"):
            raise changed_by(changer[0])
    rest, _, word = text.rpartition(" ")
    if word.lower() not in phrases("places"):
        is_known = _is_known(word, words) or (is_backed and _could_be_a_verb_or_a_name(word, rest, words))
    else:
        head = _without_harmless_words(rest).rpartition(" ")[2]
        if not head:
            is_known = word.lower() not in ("of", "to", "from")
        elif _is_known(head, words) or head.lower() in phrases("copulas", "places"):
            is_known = True
        elif looks_like_a_function(head):
            is_known = False
        elif word == "of":  # "the cube of"
            is_known = is_backed and (has_noun or head.endswith("s") or words.is_used_elsewhere(head))
        else:
            is_known = is_backed or has_noun
        word = f"{head} {word}"
    if not is_known:
        raise not_understood(word, "before")


@rule(
    takes={"erf 1/2 = 0.5": PERSON, "nicht 3/6 = 0.5": PERSON, "twice 3/6 = 0.5": PERSON},
    leaves={"She harvested 3*4 = 12": "12"},
)
def _word_before_a_calculation(before: str, words: Vocabulary) -> None:
    """Any sentence may lead up to a calculation, but no function or lone unknown word."""
    text = _without_harmless_words(before)
    rest, _, word = text.rpartition(" ")
    if not WORD.fullmatch(word) or pattern("<<copulas|linking|places>>$").search(text) or _is_known(word, words):
        return
    is_alone = not rest or pattern(r"(?:[=~:]|<<copulas>>)$").search(rest)
    if found(word, "operations"):  # "Subtract 7 - 2 = 5"
        return
    if is_alone and found(word, "before", "changers"):
        raise changed_by(word)
    if looks_like_a_function(word) or (is_alone and not _could_be_a_verb_or_a_name(word, rest, words)):
        raise not_understood(word, "before")


@rule(
    takes={"sum of x": PERSON, "mean x": PERSON},
    leaves={"The sum is x": "x"},
    part={"kind": "formula", "variables": ["x"]},
)
def _noun_before_a_formula(before: str, words: Vocabulary) -> None:
    """Before a formula, a word like "sum" or "derivative" may be something that is done to it."""
    noun = re.search(r"(\w+)( of)?$", _without_harmless_words(before))
    if noun and is_listed(noun[1], "amounts", "statistics") and noun[1].lower() not in ("answer", "ans", "result"):
        if noun[2] or not words.names_the_part(noun[1]):
            raise not_understood(noun[0], "before")


def _without_harmless_words(before: str) -> str:
    text = before[-NEAR:].strip(" \"'")
    return pattern(r"(?: ?<<harmless|roughly>>\.?)*$").sub("", text, count=1).strip()


def _is_known(word: str, words: Vocabulary) -> bool:
    if not WORD.fullmatch(word.replace("_", "").replace("-", "")):
        return False
    word = word.replace("_", "").rpartition("-")[2]
    if words.names_the_part(word) or (len(word) > 1 and is_listed(word, "verbs", "amounts", "statistics")):
        return True
    if word.lower()[:3] in ("max", "min", "lim") and words.is_a_relation_that_fits(word):
        return True
    return not looks_like_a_function(word) and words.ends_the_question(word)


def _could_be_a_verb_or_a_name(word: str, rest: str, words: Vocabulary) -> bool:
    if looks_like_a_function(word) or not WORD.fullmatch(word) or is_listed(word, "before", "changers"):
        return False
    has_an_ending = len(word) > 4 and word.endswith(("s", "ed", "ing"))
    if has_an_ending or words.is_used_elsewhere(word) or (rest and word.istitle()):
        return True
    is_in_a_sentence = found(rest, "filler", "modals", "linking", "harmless", "pronouns")
    return bool(is_in_a_sentence) and not pattern(r"(?:[=~:]|<<copulas>>)$").search(_without_harmless_words(rest))


def changed_by(word: str) -> Unreadable:
    return Unreadable(f"{quote(word)} changes the value beside it. Work that out, and give the result.")


def not_understood(word: str, side: str) -> Unreadable:
    return Unreadable(
        f"{quote(word)} stands just {side} the answer, and it is not known whether that changes it. "
        "Work it in, or leave it out."
    )
