"""Options that are ticked, named or written out, as a list of their labels."""

import re
from collections.abc import Sequence

from grader.errors import Unreadable, quote
from grader.reading import phrasing
from grader.reading.english import found
from grader.reading.question_words import QuestionWords
from grader.reading.rules import PERSON, rule

_BOX = re.compile(r"(?:[-*⁃] )?(?:(\[[xX✓✔]\]|[☑☒✓✔✅])|\[ ?\]|[☐✗✘❌])")
_VERDICT = re.compile(
    r"(?i)\b([a-z])[ :)=-]+(?:is )?(?:(true|yes|correct)|false|no|wrong|incorrect)\b(?: \((?:[a-z]{2,} ?)+\))?"
)
_ARE_TRUE = re.compile(r"(?i) (?:are|is) (?:true|correct|right)\.?$")
_SELECT = {"kind": "select", "options": ["red", "green", "blue"], "key": ["red"]}


def as_labels(text: str, spellings: Sequence[tuple[str, str]], question: QuestionWords) -> str:
    """`spellings` pairs each label with a name or a text of its option. Raises Unreadable."""
    labels = list(dict.fromkeys(label for label, _ in spellings))
    text = _ticked_boxes(text) or text
    chosen = _verdict_on_each(text, labels)
    if chosen or _ARE_TRUE.search(text):
        _verdicts_where_the_false_are_wanted(question)
    if chosen:
        return chosen
    text = re.sub(r"(?i) (?:apply|applies)\.?$", "", _ARE_TRUE.sub("", text))
    _range_of_letters(text, spellings)
    if chosen := _all_or_none(text, labels):
        return chosen
    text = _options_written_out(text, spellings) or text
    text = re.sub(r"(?<![\w(])\(?([A-Za-z])\)|(?<=\b[A-Za-z]) ?[+/] ?(?=[A-Za-z]\b)", r" \1, ", text)
    return _letters_run_together(text, labels) or re.sub(r",(?:\s*,)+", ",", text)


@rule(takes={"[x] A\n[ ] B\n[x] C": "A, C"}, leaves={"A, C": "A, C"}, part=_SELECT)
def _ticked_boxes(text: str) -> str:
    """In a list of boxes, what follows a ticked one is chosen."""
    before, *pieces = _BOX.split(text)
    if not pieces or re.fullmatch(r"\s*\[.?\]\s*", text):
        return ""
    ticks, options = pieces[::2], pieces[1::2]
    has_words_before = before.strip() and not before.rstrip().endswith(":")
    may_be_crossed_out = "☒" in text and len(set(ticks) - {None}) > 1
    if has_words_before or may_be_crossed_out:
        raise Unreadable("It is not clear which of these are ticked. List their letters alone.")
    return "\n".join(option.strip() for tick, option in zip(ticks, options, strict=True) if tick) or "none"


@rule(takes={"A true, B false (it gets wider), C true": "A, C"}, leaves={"A true, B false": PERSON}, part=_SELECT)
def _verdict_on_each(text: str, labels: list[str]) -> str:
    """Where every letter is called true or false, the true ones are chosen."""
    verdicts = list(_VERDICT.finditer(text))
    if len(verdicts) != len(labels) or re.search(r"\w", _VERDICT.sub("", text)):
        return ""
    if found(text, "hedges", "alternatives"):
        return ""
    return ", ".join(verdict[1] for verdict in verdicts if verdict[2]) or "none"


@rule(
    takes={"A false, B true, C false": PERSON, "A and C are true": PERSON},
    leaves={"A and C": "A, C"},
    part=_SELECT | {"ask": "Which statements are false?"},
)
def _verdicts_where_the_false_are_wanted(question: QuestionWords) -> None:
    """Where the question asks which are false, "true" may be said of a statement, or of choosing it."""
    if question.asks_what_is_false:
        raise Unreadable("It is not clear which of these you choose. List just the letters that the question asks for.")


@rule(takes={"A-C": PERSON}, leaves={"A, C": "A, C"}, part=_SELECT)
def _range_of_letters(text: str, spellings: Sequence[tuple[str, str]]) -> None:
    """A-C may be two letters or three."""
    doubt = re.search(r"(?i)\b[a-z](?: to | through | ?[-–] ?)[a-z]\b(?! \w)|\bI meant?\b", text)
    if doubt and not any(doubt[0] in name for _, name in spellings):
        raise Unreadable(f"It is not clear what {quote(doubt[0])} takes in. List each letter.")


@rule(takes={"all of them": "A, B, C", "none of these": "none"}, leaves={"all but A": PERSON}, part=_SELECT)
def _all_or_none(text: str, labels: list[str]) -> str:
    """Every option is chosen by "all of them", and none by "none of them"."""
    if re.fullmatch(r"all(?: of (?:them|these|the above))?|everything", phrasing.fold(text)):
        return ", ".join(labels)
    return "none" if re.fullmatch(r"none of (?:them|these|the above)", phrasing.fold(text)) else ""


@rule(takes={"red and blue": "A, C", "B) red": PERSON}, leaves={"A and C": "A, C"}, part=_SELECT)
def _options_written_out(text: str, spellings: Sequence[tuple[str, str]]) -> str:
    """An option's own words stand for its letter. A letter beside them must be that one."""
    fold = str if phrasing.has_twins(name for _, name in spellings) else str.casefold  # O(n) is not o(n)
    known = {" ".join(fold(name).rstrip(".").split()): label for label, name in spellings if name != label}
    known.pop("", None)
    if not known:
        return ""

    def label_of(match: re.Match[str]) -> str:
        label = known.get(" ".join(fold(match["name"]).split()), match["name"])
        if match["label"] and match["label"].casefold() != label.casefold():
            raise Unreadable(f"In {quote(match[0])} the letter is not that option's. Give the letters alone.")
        return label

    names = "|".join(re.escape(name).replace("\\ ", r"\s+") for name in sorted(known, key=len, reverse=True))
    lettered = re.sub(rf"(?i)(?<!\w)(?:\(?(?P<label>[a-z])(?:[.):]| -) +)?(?P<name>{names})(?!\w)", label_of, text)
    return lettered if lettered != text else ""


@rule(takes={"AC": "A, C"}, leaves={"cab": PERSON}, part=_SELECT)
def _letters_run_together(text: str, labels: list[str]) -> str:
    """Letters need nothing between them, unless they could be a word."""
    letters = text.strip().rstrip(".")
    is_run_together = letters.isalpha() and len(set(letters)) == len(letters) and not phrasing.find(letters, labels)
    is_no_word = letters.isupper() or list(letters) == sorted(letters)
    if is_run_together and is_no_word and all(phrasing.find(letter, labels) for letter in letters):
        return ", ".join(letters)
    return ""
