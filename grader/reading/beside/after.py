"""What follows the final value in its own clause: a unit must fit the question, and a word must change nothing."""

import re
from itertools import permutations

from grader.errors import Unreadable, quote
from grader.maths.units import Unit, unit_at, units_named_in
from grader.reading.beside.before import RANGE, changed_by, not_understood
from grader.reading.beside.vocabulary import WORD, Vocabulary, is_listed, looks_like_a_function, stems, stems_in
from grader.reading.clauses import check_affirmed
from grader.reading.english import found, pattern, phrases
from grader.reading.numerals import is_a_number_word, without_number_words
from grader.reading.question_units import fits, is_named
from grader.reading.question_words import QuestionWords, subject_of
from grader.reading.rules import PERSON, rule
from grader.reading.statements import Statement
from grader.reading.values import Notation

_ENGLISH = ("harmless", "roughly", "following", "places", "copulas", "modals", "filler", "tails", "verbs", "amounts")
_WALL = {"ask": "How long is the wall, in metres?"}


def check_after(final: Statement, notation: Notation, words: Vocabulary) -> None:
    is_worked = words.is_worked
    for noun in final.result.nouns:
        _word_within_the_value(noun, notation)
    after = final.after
    if not after:
        return
    _unfinished(final)
    _opposite_direction(after, notation.question)
    lacks_its_unit = notation.reads_units and not final.result.measure
    if not notation.reads_units and not notation.names and (unit := unit_at(after)) and unit.numerator:
        if not re.match(r"(?:A|a|I) \w", after):
            _unit_that_the_question_has(unit, notation, is_worked=is_worked)
            after = after.removeprefix(unit.text).strip()
    _changed_afterwards(final._replace(after=after), words)
    _rate_that_the_question_has(after, notation, is_worked=is_worked)
    if final.result.measure:
        after = re.sub(r"^\w+wards?\b", "", after).strip()  # 9.8 m/s^2 downwards
    if not notation.reads_units and not notation.names:
        _count_of_something_else(after, notation, is_worked=is_worked)
    _word_after_the_value(after, words, is_calculated=final.is_calculated, lacks_its_unit=lacks_its_unit)


def check_tail(after: str, words: Vocabulary) -> None:
    """For what follows a set, and for one word in brackets after a value."""
    after = after.strip(' ,.;"\n')
    if changer := pattern("<<after>>").match(after):
        raise changed_by(changer[0])
    if after and not WORD.match(after):
        raise not_understood(after, "after")
    _word_after_the_value(after, words, is_calculated=False, lacks_its_unit=False)


@rule(takes={"3 million + 2": PERSON, "3 tan * 2": PERSON}, leaves={"3 apples + 2": "5"})
def _word_within_the_value(noun: str, notation: Notation) -> None:
    """Only nouns are passed over within the final calculation."""
    if is_a_number_word(noun) or looks_like_a_function(noun) or found(noun, "after", "before", "changers", "negations"):
        raise changed_by(noun)
    if not notation.reads_units and (unit := unit_at(noun)) and unit.numerator:
        _unit_that_the_question_has(unit, notation, is_worked=True)


@rule(takes={"2/4 =": PERSON, "0.5 < p": PERSON}, leaves={"p = 0.099 > 0.05": "0.099"})
def _unfinished(final: Statement) -> None:
    """A value before = or < is not yet the result."""
    if final.after.endswith(("=", "~")) and not final.is_boxed:
        raise Unreadable(f"{quote(final.clause.text)} stops before the value. Write the value after the equals sign.")
    if re.match(r"[<>≤≥≠]|!=", final.after) and not final.is_stated and not final.is_boxed:
        raise Unreadable(RANGE)


@rule(
    takes={"0.5 cubed": PERSON, "3 and a quarter": PERSON, "0.5 is not it": PERSON},
    leaves={"6 words were not found": "6"},
)
def _changed_afterwards(final: Statement, words: Vocabulary) -> None:
    """Words after the value may change it or deny it."""
    if changer := pattern(r"<<after>>|(?:\w+ )?<<remainders>>").match(final.after):
        if not (is_a_number_word(changer[0]) and words.names_the_part(changer[0])):  # "How many dozen?"
            raise changed_by(changer[0])
    if final.is_calculated or final.is_boxed or "=" in final.before:
        return
    if more := re.match(r"(?:\w+ )?and \d\S*(?: \w+)?$", without_number_words(final.after)):
        raise changed_by(more[0])
    is_about_it = pattern("<<copulas|modals|negations|hedges>>").match(final.after)
    check_affirmed(final.after if is_about_it else found(final.after, "hedges"))


@rule(
    takes={"0.14 above the bound": PERSON},
    leaves={"0.14 below the bound": "0.14"},
    part={"ask": "How far is that below the bound?"},
)
def _opposite_direction(after: str, question: QuestionWords) -> None:
    """A value with "above" does not answer a question with "below"."""
    words = WORD.findall(after.lower())[:2]
    for pair in phrases("opposites"):
        for ours, opposite in permutations(pair.split("/")):
            if ours in words and opposite in stems_in(question.ask) and ours not in stems_in(question.ask):
                raise Unreadable(f"The question has {quote(opposite)}, and this has {quote(ours)}. Say which you mean.")


@rule(takes={"5 km": PERSON, "500 cm": PERSON}, leaves={"5 metres": "5"}, part=_WALL)
def _unit_that_the_question_has(unit: Unit, notation: Notation, *, is_worked: bool) -> None:
    """On a part without a unit of its own, a unit must be the one that the question asks for."""
    if not is_named(unit, f"({notation.unit}") and not fits(unit, notation.question, is_worked=is_worked):
        raise Unreadable(
            f"It is not clear that the question asks for {quote(unit.text)}. Give the value in the question's own unit."
        )


@rule(
    takes={"60 words per hour": PERSON},
    leaves={"60 words per minute": "60"},
    part={"unit": "words per minute", "ask": "She types 3600 words in an hour. How fast is that?"},
)
def _rate_that_the_question_has(after: str, notation: Notation, *, is_worked: bool) -> None:
    """What a value is "per" must be in the part's unit, or in the question."""
    lead = re.match(r"(?:[^\W\d]+ ?){0,2}?(?=/|\bper )", after[:60])
    if not lead or not (rate := unit_at(after, lead.end())):
        return
    question = notation.question
    if any(units_named_in(notation.unit)):
        is_known = is_named(rate, notation.unit.replace("/", " ("))
    else:
        is_known = not question.is_known or is_named(rate, question.text) or (is_worked and question.is_wordless)
    if not is_known:
        raise Unreadable(f"It is not clear that the question asks for a value {quote(rate.text)}. Leave that out.")


@rule(
    takes={"44 folds": PERSON, "44 letters": PERSON},
    leaves={"44 words": "44", "44 tokens": "44", "44 in those folds": "44"},
    part={"unit": "words", "ask": "How many words has the largest fold?"},
)
def _count_of_something_else(after: str, notation: Notation, *, is_worked: bool) -> None:
    """A plural after the value must be what the part counts."""
    question = notation.question
    phrase = pattern("<<places|copulas|modals|tails|reasons>>|[^\\w -]").split(after)[0]
    plural = next(filter(_is_plural, WORD.findall(phrase)), "")
    counted = f"{notation.unit} {' '.join(subject_of(question.ask))} {question.name.rpartition('_')[2]}"
    if not plural or stems_in(phrase) & stems_in(counted) or is_listed(plural, "countables", "verbs"):
        return
    if unit_at(plural):  # that has a rule of its own
        return
    asks_how_many = bool(re.search(r"(?i)\bhow many \w+s\b", question.ask))
    names_something_else = asks_how_many and not is_worked and not stems(plural).isdisjoint(stems_in(question.text))
    if notation.unit or names_something_else:
        raise Unreadable(f"It is not clear that the question counts {quote(plural)}. Check what you counted.")


@rule(
    takes={"0.5 nicht": PERSON, "2 trillion": PERSON, "0.5 sin(x)": PERSON, "0.5 by 2": PERSON},
    leaves={"12 apples": "12", "7 gold words": "7", "12 in all": "12"},
)
def _word_after_the_value(after: str, words: Vocabulary, *, is_calculated: bool, lacks_its_unit: bool) -> None:
    """A noun may follow the value, and so may plain English. Where a unit belongs, no other noun may stand."""
    if not words.is_worked:  # there is no sentence for these to belong to
        after = pattern("^(?:(?!<<relative>>)<<harmless|roughly|copulas>> )+").sub("", after)
    if not (first := WORD.match(after)):
        return
    word, rest = first[0], after[first.end() :]
    if words.names_the_part(word) and not rest.startswith("(") and not lacks_its_unit:
        return
    if word.lower() in phrases("relative"):
        if not words.is_a_relation_that_fits(word):
            raise not_understood(word, "after")
    elif is_a_number_word(word) or looks_like_a_function(word) or rest.startswith("("):
        raise not_understood(word, "after")
    elif not is_listed(word, *_ENGLISH):
        nouns = WORD.findall(re.split(r"\d", after)[0])[:3]
        if lacks_its_unit or not any(_could_be_a_noun(noun, words) for noun in nouns):
            raise not_understood(word, "after")
    if word.lower() in phrases("places", "relative") and _is_an_operand(rest, words):
        raise not_understood(after, "after")
    if re.fullmatch(r" [-\d./]+", rest) and not is_calculated:
        raise not_understood(after, "after")


def _is_an_operand(rest: str, words: Vocabulary) -> bool:
    """Whether what follows a preposition is a number or a symbol, as in "per thousand" and "to the fourth"."""
    operand = re.fullmatch(r" (?:of |from )?(?:an? |the )?([^\W\d]+)(?: power)?", rest)
    if not operand or words.is_in_the_question(operand[1]):
        return False
    return len(operand[1]) == 1 or operand[1] == "percent" or is_a_number_word(operand[1].removesuffix("s") + "s")


def _could_be_a_noun(word: str, words: Vocabulary) -> bool:
    return _is_plural(word) or is_listed(word, *_ENGLISH, "statistics") or words.is_used_elsewhere(word)


def _is_plural(word: str) -> bool:
    return len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us"))
