"""Which option an answer gives each item."""

import re

from grader.errors import Unreadable, quote
from grader.kinds.matching.mentions import GAP, Mention, Spellings, plain
from grader.maths.spelling import undress
from grader.reading.rules import PERSON, rule

Pairs = dict[str, str]  # each item's option, by their labels and in the items' order
_REMEDY = "Write each item's number and then its letter, with commas between the pairs."
_CAPITALS = {"kind": "matching", "key": {"Peru": "Lima", "Italy": "Rome", "Norway": "Oslo"}}
_SLOPES = {"kind": "matching", "key": {"cos x": "-sin x", "-cos x": "sin x"}}


def pairs_in(text: str, spellings: Spellings) -> Pairs:
    """Raises Unreadable."""
    text = plain(text)
    pairs = _as_the_sheet_writes(text, spellings) or _in_other_words(text, spellings)
    given: Pairs = {}
    for item, option in pairs:
        if item in given:
            raise Unreadable(f"Item {item} is given twice. Give each item once.")
        given[item] = option
    if set(given.values()) <= {GAP}:
        raise Unreadable(f"No item is given an option. {_REMEDY}")
    return {item: given[item] for item in spellings.items if given.get(item, GAP) != GAP}


def _as_the_sheet_writes(text: str, spellings: Spellings) -> list[tuple[str, str]]:
    """What the drop-downs write is read whatever the words of the items and options are."""
    pairs = [pair.partition("-")[::2] for pair in text.split(", ")]
    return pairs if all(item in spellings.items and option in spellings.options for item, option in pairs) else []


def _in_other_words(text: str, spellings: Spellings) -> list[tuple[str, str]]:
    if re.fullmatch(r"(?s)(\*\*|[`$])(?:(?!\1).)+\1\.?", text):
        text = undress(text.replace("$", ""))
    mentions, after = spellings.mentions(_letters_run_together_in_order(text, spellings) or text)
    for last, mention in zip([None, *mentions], mentions, strict=False):
        _dash_or_minus(last, mention, spellings)
        _dot_or_decimal_point(last, mention)
    _item_or_value(mentions, spellings)
    mentions = _label_and_its_words(mentions) or mentions
    return _options_in_order(mentions, spellings) or _paired(mentions, after)


@rule(takes={"ACB": "1-A, 2-C, 3-B"}, leaves={"cab": PERSON}, part=_CAPITALS)
def _letters_run_together_in_order(text: str, spellings: Spellings) -> str:
    """Capital letters need nothing between them, if there is one for each item."""
    match = re.fullmatch(r"(.*:\s*)?([A-Z]{2,})\.?", text)
    if not match or len(match[2]) != len(spellings.items) or spellings.meanings(match[2]):
        return ""
    return (match[1] or "") + ", ".join(match[2]) if set(match[2]) <= set(spellings.options) else ""


@rule(takes={"1-sin x": PERSON, "1 - sin x": PERSON}, leaves={"1: -sin x": "1-A", "1: sin x": "1-B"}, part=_SLOPES)
def _dash_or_minus(last: Mention | None, mention: Mention, spellings: Spellings) -> None:
    """A dash before an option's own words must not be a minus sign."""
    if mention.is_label or mention.typed.startswith(f"{mention.label} ("):
        return
    if mention.typed.startswith("-"):
        may_be_the_link = last is not None and not re.search(r"[-=,;\n]", mention.before)
        may_be_a_bullet = mention.typed.startswith("- ") or mention.before.endswith("-")  # or half of a long dash
        is_in_doubt = may_be_the_link or (may_be_a_bullet and bool(spellings.meanings(mention.typed[1:])))
    elif mention.before.rstrip(" ").endswith("-"):
        is_a_hyphen = last is not None and mention.before == "-"  # as in 1-Lima
        touches_it = mention.before.endswith("-") and not is_a_hyphen
        is_in_doubt = touches_it or bool(spellings.meanings(f"-{mention.typed}"))
    else:
        return
    if is_in_doubt:
        raise Unreadable(f"The dash in {quote('-' + mention.typed.lstrip('-'))} may be a minus sign. {_REMEDY}")


@rule(takes={"1: .5": PERSON}, leaves={"1. 5": "1-B"}, part={"kind": "matching", "key": {"half": "0.5", "five": "5"}})
def _dot_or_decimal_point(last: Mention | None, mention: Mention) -> None:
    """A dot that touches an option's digits may be a part of the number."""
    follows_its_item = last is not None and last.is_item and mention.before == "."  # as in 1.25
    if not mention.is_item and mention.typed[0].isdigit() and mention.before.endswith(".") and not follows_its_item:
        raise Unreadable(f"The dot in {quote('.' + mention.typed)} may be a decimal point. {_REMEDY}")


@rule(takes={"1 5": PERSON}, leaves={"1: 5": "1-B"}, part={"kind": "matching", "key": {"one": "1", "five": "5"}})
def _item_or_value(mentions: list[Mention], spellings: Spellings) -> None:
    """Where an option is itself an item's number, a bare list could be of pairs or of options."""
    numbers = {mention.typed for mention in mentions if mention.is_item}
    is_bare = not any(re.search("[-=]", mention.before) for mention in mentions[1:])
    if numbers and numbers <= spellings.option_words and is_bare and len(mentions) == len(spellings.items):
        raise Unreadable(f"{quote(min(numbers))} may be an item's number or an option. {_REMEDY}")


@rule(takes={"1. Peru: A) Lima": "1-A", "1: A (Rome)": PERSON}, leaves={"Peru: A": "1-A"}, part=_CAPITALS)
def _label_and_its_words(mentions: list[Mention]) -> list[Mention]:
    """A number or a letter may have its own words beside it, and no other's."""
    kept: list[Mention] = []
    for mention in mentions:
        if not kept or not _stands_beside(kept[-1], mention):
            kept.append(mention)
        elif kept[-1].label != mention.label:
            raise Unreadable(f"{quote(kept[-1].typed)} and {quote(mention.typed)} are not the same. {_REMEDY}")
    return kept if len(kept) < len(mentions) else []


def _stands_beside(last: Mention, mention: Mention) -> bool:
    """Whether these are a label and some words, of the same list and with nothing to part them."""
    if GAP in (last.label, mention.label) or re.search(r"[,;\n]", mention.before):
        return False
    return last.is_item == mention.is_item and last.is_label != mention.is_label


@rule(takes={"A, C, B": "1-A, 2-C, 3-B", "A, C": PERSON}, leaves={"2-C": "2-C"}, part=_CAPITALS)
def _options_in_order(mentions: list[Mention], spellings: Spellings) -> list[tuple[str, str]]:
    """Options without items go with the items in order, if there is one for each."""
    if not mentions or any(mention.is_item for mention in mentions):
        return []
    if len(mentions) != len(spellings.items):
        raise Unreadable(f"There are {len(spellings.items)} items, and this list has {len(mentions)}. {_REMEDY}")
    gaps = [mention.before for mention in mentions[1:]]
    has_links = any(re.match(r"[^,;\n]*[-=]", gap) for gap in gaps)
    is_uneven = len({(bool(re.search(r"[,;\n]", gap)), "(" in gap) for gap in gaps}) > 1  # A B, C or A (B) C
    has_a_doubt = any(mention.label == GAP and not mention.before.strip(" (") for mention in mentions[1:])
    if has_links or is_uneven or has_a_doubt:
        raise Unreadable(f"It is not clear which item each of these options is for. {_REMEDY}")
    return [(item, mention.label) for item, mention in zip(spellings.items, mentions, strict=True)]


def _paired(mentions: list[Mention], after: str) -> list[tuple[str, str]]:
    """Either every pair starts with its item, or every pair starts with its option."""
    pairs: list[tuple[str, str]] = []
    rest = list(mentions)
    while rest:
        first = rest.pop(0)
        if first.is_item != mentions[0].is_item:
            raise Unreadable(_left_over(first, pairs))
        if pairs and re.search("[-=]", first.before) and not re.search(r"[,;\n]", first.before):
            raise Unreadable(f"It is not clear what {quote(first.typed)} goes with. {_REMEDY}")
        if rest and rest[0].is_item != first.is_item and _are_linked(first, rest[0]):
            second = rest.pop(0)
            pairs.append((first.label, second.label) if first.is_item else (second.label, first.label))
        elif first.is_item and _is_left_empty(rest[0].before if rest else f"{after}\n"):
            pairs.append((first.label, GAP))
        else:
            raise Unreadable(f"It is not clear what {quote(first.typed)} goes with. {_REMEDY}")
    return pairs


def _are_linked(first: Mention, second: Mention) -> bool:
    """By one sign or none, or as in (1, B)."""
    is_in_brackets = first.before.rstrip().endswith(("(", "[")) and second.before.strip(" ") == ","
    return is_in_brackets or bool(re.fullmatch(r"[ .)\]]*(?:-{1,2}|=)?[ (\[]*", second.before))


def _is_left_empty(signs: str) -> bool:
    """As item 2 is in "1-B, 2-, 3-A"."""
    return bool(re.match(r" ?[-=.)][-= ]*[,;\n]", signs))


def _left_over(mention: Mention, pairs: list[tuple[str, str]]) -> str:
    if mention.label == GAP:
        return "A question mark leaves the answer in doubt. Remove it."
    if mention.is_item or pairs[-1][1] == GAP:
        return f"It is not clear what {quote(mention.typed)} goes with. {_REMEDY}"
    return f"Item {pairs[-1][0]} has more than one option, or {quote(mention.typed)} has no item. {_REMEDY}"
