"""An answer as a label and a chain of equalities: `P(fast|action) = 4.7/15.6 ≈ 0.30`."""

import re
from collections.abc import Collection

from grader.errors import Unreadable, quote
from grader.reading.expression import Expr, evaluate
from grader.reading.grammar import parse
from grader.reading.spelling import canonical_name, undress

_EQUALS = re.compile(r"(?<![<>!/])(?:=>|->|[=~]+)|\b(?:is|equals|approx(?:imately)?|about|roughly|ca)\b\.?")
_COLON = re.compile(":")
_ROUNDING_NOTE = re.compile(
    r"(?i)\(\s*(?:(?:to )?\d+ ?(?:s\.? ?f\.?|d\.? ?p\.?|sig\w*\.? fig\w*\.?|decimals?(?: places?)?)"
    r"|rounded|approx\w*\.?)\s*\)$"
)
_BEFORE_BRACKET = re.compile(r"(?<=[\d})%])\s+(?=\()")
_HEDGE = re.compile(r"(?i)\b(or|not|no|maybe|either|between|than|least|most|unless|if)\b|n't")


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


def links(text: str) -> list[str]:
    """The pieces of cleaned `text` between its signs of equality."""
    label, *rest = split_outside_brackets(text, _COLON)
    if rest and is_label(label.strip()):  # any other colon may be a ratio
        text = f"{label} = {':'.join(rest)}"
    pieces = [piece for piece in map(undress, split_outside_brackets(text, _EQUALS)) if piece]
    if not pieces or text.rstrip().endswith(("=", "~")):
        raise Unreadable(f"{quote(text)} stops before the value. Write the value after the equals sign.")
    return pieces


def read_chain(
    text: str, names: Collection[str] | None = (), log_base: int | None = None, unit: str = ""
) -> list[tuple[str, Expr]]:
    """The text and tree of each member of the chain. Labels in front are passed over."""
    if text.endswith(")"):
        text = _ROUNDING_NOTE.sub("", text)
    pieces = links(text)
    members: list[tuple[str, Expr]] = []
    for place, piece in enumerate(pieces):
        may_be_label = not members and place < len(pieces) - 1
        if may_be_label and re.fullmatch(r"[^\W\d]\w*", piece) and canonical_name(piece) not in (names or ()):
            if is_label(piece):
                continue
        if unit:
            piece = re.sub(rf"(?i)\s*{re.escape(unit.removesuffix('s'))}s?(?:(?: per |/)[a-z]+)?$", "", piece)
        if re.fullmatch(r"\{[^{}]*\}|\{\s*\{[^{}]*\}\s*\}", piece):
            raise Unreadable(f"{quote(piece)} is written as a set. Give one value, without the braces.")
        try:
            members.append((piece, parse(piece, names, log_base)))
        except Unreadable:
            if not (may_be_label and is_label(piece, names or ())):
                raise
        else:
            _check_not_restated(piece, log_base)
    return members


def _check_not_restated(text: str, log_base: int | None) -> None:
    """Refuse `0.6 (2*3/10)`: as a product it is 0.36, which is surely not what was meant."""
    if text.endswith(")") and len(halves := split_outside_brackets(text, _BEFORE_BRACKET)) == 2:
        try:
            first, second = (evaluate(parse(half, (), log_base)) for half in halves)
        except Unreadable:
            return
        if abs(first - second) * 10 <= abs(first):
            raise Unreadable(f"{quote(text)} may be a product or the same value twice. Put * or = between the two.")


def is_label(text: str, names: Collection[str] = ()) -> bool:
    """Whether `text` names a quantity, as `P(is|language)` or `2PR/(P+R)` do, and gives no value of its own."""
    outside = text
    for _ in range(4):
        outside = re.sub(r"\([^()]*\)|\{[^{}]*\}|\[[^][]*\]", "§", outside)
    if _HEDGE.search(outside) or re.search(r"[^\w\s§\\^'*/+\-\u0300-\u036f]", outside):
        return False
    has_value = re.search(r"(?<![\w^+-])\d+(?![\w*§\\])", outside)
    if has_value and re.search(r"(?<![\w\\*/])[A-Za-z]{2,}(?![\w§*/])", outside):
        return False
    words = {canonical_name(word) for word in re.findall(r"[^\W\d]\w*", text.replace("\\frac", " "))}
    words -= {*names, "ln", "log", "log_2", "log_10", "exp", "sqrt", "x"}
    if re.match(r"[^\W\d]", text):
        return bool(words) or text == "x"
    is_symbolic = re.search(r"[^\W\d]§|\\[a-z]+", outside.replace("\\frac", " ")) or re.search(
        r"[-+*/^]\s*[^\W\d]\b", text
    )
    return len(words) > 1 or bool(words and is_symbolic)
