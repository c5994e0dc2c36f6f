"""Items in order, as people type and paste them: a plain list, words with their tags, or a ranking."""

import re
from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import pairwise

from grader.errors import Unreadable, quote
from grader.kinds.grid.rows import splittings
from grader.reading import phrasing
from grader.reading.clauses import check_affirmed
from grader.reading.dialects import plain_lines, unlisted
from grader.reading.english import found, pattern
from grader.reading.framing import unframed
from grader.reading.rules import rule

MAX_ITEMS = 400
_DOLLAR = "ʘ"
_NUMBER = r"-?\d*\.?\d+"
_NUMBERING = re.compile(r"(?:(?<=\s)|^)(\d{1,3})(?:st|nd|rd|th)?(?:[.):]| ?[|\t]) *(?=[^\W\d])")
_SCORE = re.compile(rf" ?(?:\((?:\w+ ?[=:]? )?({_NUMBER})\)|[:,] ?(-?\d*\.\d+)|= ?(-?\d*\.\d+))")
_TAGS = {"kind": "sequence", "options": ["N", "V"]}


def _body(text: str, known: Collection[str], *, takes_any: bool) -> str:
    is_known = phrasing.among(known)

    def is_own(word: str) -> bool:
        is_english = phrasing.is_filler(word.casefold()) or bool(found(word, "series_nouns"))
        return is_known(word) or (takes_any and not is_english)

    numbers = [int(number) for number in _NUMBERING.findall(text)]
    if numbers[1:] and (numbers[0] > 1 or any(b != a + 1 for a, b in pairwise(numbers))):
        raise Unreadable("These are not numbered 1, 2, 3 from the top. List them in order, without numbers.")
    body = unframed(text, is_own)
    return _NUMBERING.sub(" ", body) if numbers[1:] else body


def _plain(text: str) -> str:
    return "\n".join(line.text for line in unlisted(plain_lines(text), dashes=True, letters=False))


def _items(text: str) -> list[str]:
    items = [item.strip("\"'") for item in re.split(r"[\s,;|&\[\]{}]+|->", text)]
    if len(items) > MAX_ITEMS:
        raise Unreadable(f"This has more than {MAX_ITEMS} items, which is the limit.")
    return list(filter(None, items))


def has_signs(text: str) -> bool:
    """Whether some items are signs, like the tags , and . of a treebank, which do not just stand between the others."""
    items = [item.rpartition("/")[2] for item in text.split()]
    signs = [item for item in items if re.fullmatch(r"[^\w\s]+", item) and item not in "[]{}|?"]
    is_separator = signs == items[1::2] and len(set(signs)) == 1 and len(items) % 2 == 1 and signs[0] not in "+-"
    return bool(signs) and not is_separator and "|" not in text


def listed_with_signs(text: str, tokens: Sequence[str]) -> tuple[list[str], list[str]]:
    """As `listed`, where only spaces part the items."""
    if table := _table(text, tokens):
        return table
    if re.fullmatch(r"(?s)\s*\[\s*\(?['\"].*\]\s*", text):
        quoted = [a or b for a, b in re.findall(r"""'([^']+)'|"([^"]+)\"""", text)]
        return (quoted[1::2], quoted[::2]) if re.match(r"\s*\[\s*\(", text) else (quoted, [])
    items = text.split()
    if items[1:] and all(item[1:].endswith(",") for item in items[:-1]):
        items = [item[:-1] for item in items[:-1]] + items[-1:]
    if all("/" in item[1:-1] for item in items):
        return [item.rpartition("/")[2] for item in items], [item.rpartition("/")[0] for item in items]
    return items, []


def listed(text: str, options: Collection[str], tokens: Sequence[str]) -> tuple[list[str], list[str]]:
    """The items, and the words that they are put with, if any are. Raises Unreadable."""
    if re.search(r"(?<![\w}])\$\S", text):
        return _listed(text, options, tokens)
    # Outside maths a dollar sign belongs to its tag, as in PRP$. Cleaning would drop it.
    items, typed = _listed(text.replace("\\$", "$").replace("$", _DOLLAR), options, tokens)
    return [item.replace(_DOLLAR, "$") for item in items], [word.replace(_DOLLAR, "$") for word in typed]


def _listed(text: str, options: Collection[str], tokens: Sequence[str]) -> tuple[list[str], list[str]]:
    body = _body(text, [*options, *tokens], takes_any=not options)
    if table := _table(body, tokens):
        return table
    if options and not tokens:
        body = re.sub(r"(?<=\w)\([^()]{1,12}\)", "", body)  # what an item does, as in S(a->b)
        if heads := _item_on_each_line(body, options):
            return heads, []
    body = _plain(re.sub(r"\(?'([^']*)', '([^']*)'\)|'([^']*)': '([^']*)'", _as_tagged, body.replace('"', "'")))
    if re.fullmatch(r"\([^()]*\)", body):
        body = body[1:-1]
    if "\n" in body:
        body = re.sub(r"(?m)^(\S+) -+>? (\S+)$", r"\1/\2", body)
    if tagged := _words_with_their_tags(body, options, tokens):
        return tagged
    items = _items(pattern(r",? <<then>>| [->] ").sub(" ", body) if options else body.replace(" > ", " "))
    if len(items) == 2 * len(tokens) and _are(items[::2], tokens):
        return items[1::2], items[::2]
    items = _items_run_together(items, options) or items
    check_affirmed(" ".join(items), phrasing.among(options))
    if not options and (stray := next((item for item in items if item == "or" or re.search(r"[():=]", item)), "")):
        raise Unreadable(f"{quote(stray)} is no item. List the items alone, with spaces between.")
    return items, []


@rule(
    takes={"delete t\ninsert s": "delete insert"},
    leaves={"delete insert": "delete insert"},
    part={"kind": "sequence", "options": ["delete", "insert"]},
)
def _item_on_each_line(body: str, options: Collection[str]) -> list[str]:
    """Where each line starts with an item and has no other, the rest of it says what that item does."""

    def is_an_item(word: str) -> bool:
        return len(word) > 3 and bool(phrasing.find(word, options))

    lines = [line.split() for line in body.splitlines() if line.strip()]
    if len(lines) > 1 and all(is_an_item(head) and not any(map(is_an_item, rest)) for head, *rest in lines):
        return [words[0] for words in lines]
    return []


@rule(takes={"dogs/N bark/V": "N V"}, leaves={"N V": "N V"}, part=_TAGS)
def _words_with_their_tags(
    body: str, options: Collection[str], tokens: Sequence[str]
) -> tuple[list[str], list[str]] | None:
    """In dogs/N, the item is the tag."""
    signs = r"/|_(?=[A-Z])|:|=|\(" + ("|->|-" if tokens else "")
    pairs = [re.fullmatch(rf"(.+)(?:{signs})([^\W\d][^()/]*|[.,])\)?", item) for item in _items(_tight(body))]
    if not pairs or not all(pairs) or all(phrasing.find(item, options) for item in _items(body)):
        return None
    return [pair[2] for pair in pairs if pair], [pair[1] for pair in pairs if pair]


@rule(takes={"NVN": "N V N"}, leaves={"N": "N"}, part=_TAGS)
def _items_run_together(items: list[str], options: Collection[str]) -> list[str]:
    """Items of one letter need nothing between them, and others may have hyphens."""
    if len(items) != 1 or not options or phrasing.find(items[0], options):
        return []
    return list(items[0]) if all(len(option) == 1 for option in options) else items[0].split("-")


def _as_tagged(match: re.Match[str]) -> str:
    is_pair = match[3] or (match[0].startswith("(") and match[0] != match.string.strip())
    return f"{match[1] or match[3]}/{match[2] or match[4]}" if is_pair else match[0]


def _tight(text: str) -> str:
    return re.sub(r" ?([/:=]) ?| (?=\()", lambda match: match[1] or "", text)


def _are(typed: Sequence[str], tokens: Sequence[str]) -> bool:
    return bool(tokens) and list(map(phrasing.fold, typed)) == list(map(phrasing.fold, tokens))


def _table(body: str, tokens: Sequence[str]) -> tuple[list[str], list[str]] | None:
    """The words in one row or column, and their items in the next."""
    for rows in splittings(body) if tokens else ():
        if len(set(map(len, rows))) == 1:
            for lines in (rows, [list(column) for column in zip(*rows, strict=True)]):
                if len(lines) == 2 and len(lines[0]) - len(tokens) in (0, 1) and _are(lines[0][-len(tokens) :], tokens):
                    return lines[1][-len(tokens) :], list(tokens)
    return None


def ranked(text: str, options: Collection[str]) -> tuple[list[list[str]], bool]:
    """Groups of ties from the top down, and whether < or a lead-in may mean the reverse. Raises Unreadable."""
    body = _body(text, options, takes_any=not options)
    has_words = len(re.findall(r"[^\W\d]+", body)) < len(re.findall(r"[^\W\d]+", text))
    body = _plain(body.replace("≻", ">").replace("≺", "<").replace("\\succ", ">"))
    body = re.sub(r"\(('\w+', -?\d*\.\d+)\)", r"\1", body)
    scores = [Fraction(next(filter(None, match.groups()))[:40]) for match in _SCORE.finditer(body)]
    body = re.sub(r"->|>=|≥|>>", ">", re.sub("<=|≤", "<", _SCORE.sub("", body)))
    body = pattern("<<tying>>").sub("=", body)
    body = pattern("<<then>>").sub(lambda match: match[0] if phrasing.find(match[0], options) else ",", body)
    body = body[1:-1] if re.fullmatch(r"(?s)\[.*\]|\([^()]*\)", body) else body
    if re.fullmatch(r"\{[^{}]*\}", body):
        if not (scores or re.search("[<>=]", body)):
            raise Unreadable("A set in braces has no order. Write one chain, like a > b > c.")
        body = body[1:-1]
    is_rising = "<" in body
    if is_rising and ">" in body:
        raise Unreadable("This has both < and >. Write one chain, like a > b > c.")
    if any((a > b if is_rising else a < b) for a, b in pairwise(scores)):
        raise Unreadable("The scores here are not in the order of the ranking. Write one chain, like a > b > c.")
    body = re.sub(r"\s*[=~]\s*", "=", body)
    body = re.sub(r"[({\[]([^(){}\[\]]*)[)}\]]", lambda match: "=".join(_items(match[1])), body)
    pieces = re.split("[<>]", body) if re.search("[<>]", body) else _items(body)
    groups = [group for piece in pieces if (group := _items(piece.replace("=", " ")))]
    return groups[::-1] if is_rising else groups, is_rising or has_words
