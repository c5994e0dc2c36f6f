"""Finite sums and products: read into ("sum" or "prod", index, first, last, body), and written out."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from grader.errors import Unreadable, quote
from grader.maths.expression import Expr, evaluate, substitute, variables
from grader.maths.grammar import parse
from grader.maths.spelling import canonical_name
from grader.reading.clauses import bracketed
from grader.reading.phrasing import split_outside_brackets

OPERATORS = {"sum": "add", "prod": "mul"}
MAX_TERMS = 30
_MAX_NESTING = 2
_SIGN = re.compile(
    r"(?:\\|(?<![A-Za-z]))(?:(?P<sum>[Ss]um|Sigma)|(?P<prod>[Pp]rod(?:uct)?))(?![A-Za-z])(?:\s*\\limits)?\s*"
)
_RANGE = r"(?P<index>[a-z])\s*(?:=\s*(?P<first>\d+)\s*(?:(?:\.\.\.?|to)\s*(?P<last>[\w+-]+)\s*)?)?"
_BELOW = re.compile(rf"_\s*[{{(]\s*{_RANGE}[}})]")
_BARE = re.compile(rf"(?:_\s*|over ){_RANGE}(?![\w])(?: of)?")
_ABOVE = re.compile(r"\s*\^\s*(?:[{(]([^{}()]+)[})]|(\d+|[A-Za-z]))")
_CALLS = [
    re.compile(rf"(?P<body>.+?)(?:,| for)\s*{_RANGE}"),
    re.compile(r"(?P<body>.+),\s*\(?(?P<index>[a-z]),\s*(?P<first>\d+),\s*(?P<last>[\w+-]+)\)?"),
    re.compile(rf"{_RANGE},(?P<body>.+)"),
]


class Symbols(NamedTuple):
    """What a line may use."""

    names: tuple[str, ...]
    families: tuple[str, ...]  # p, for p_1, p_2, …
    terms: str  # the name of the number of members that a family has
    log_base: int | None = None
    indices: tuple[str, ...] = ()  # those of the sums that the text is inside


def parse_with_sums(text: str, symbols: Symbols) -> Expr:
    """Of cleaned text. Raises Unreadable."""
    text, found = re.sub("[Σ∑]", " sum", re.sub("[Π∏]", " prod", text)), dict[str, Expr]()
    while sign := _SIGN.search(text):
        name = f"Z_{900 + len(found)}"
        found[name], end = _operator(text, sign, symbols)
        text = f"{text[: sign.start()]} {name} {text[end:]}"
    places = [*symbols.indices, symbols.terms, *"123456789"]
    members = [f"{family}_{place}" for family in symbols.families for place in places]
    for family in symbols.families:
        indices = "|".join(map(re.escape, places))
        text = re.sub(rf"(?<![A-Za-z]){family}(?:[\[(]({indices})[\])]|({indices})\b)", rf"{family}_\1\2", text)
        text = re.sub(rf"({family}_[a-z])(?=[A-Za-z])", r"\1 ", text)
        if stray := re.search(rf"(?<![A-Za-z]){family}_\{{?(?!(?:{indices})\b)([a-z])\b", text):
            raise Unreadable(
                f"{family}_{stray[1]} is outside any sum over {stray[1]}. Put brackets around what is summed."
            )
    try:
        expr = parse(text.strip(), [*symbols.names, *symbols.indices, *members, *found], symbols.log_base)
    except Unreadable as error:
        listed = ", ".join([*symbols.names, *(f"{family}_i" for family in symbols.families)])
        cause = re.sub(r"Use only numbers and .*", f"Use only numbers and {listed}.", str(error))
        raise Unreadable(re.sub(r"Z_9\d\d", "Σ…", cause)) from None
    for name, operator in found.items():
        expr = substitute(expr, name, operator)
    return expr


def _operator(text: str, sign: re.Match[str], symbols: Symbols) -> tuple[Expr, int]:
    """The sum or product that starts at `sign`, and where it ends."""
    if len(symbols.indices) == _MAX_NESTING:
        raise Unreadable(f"Sums and products may be nested {_MAX_NESTING} deep, which is the limit.")
    kind, at = sign.lastgroup or "", sign.end()
    limits: dict[str, str | None] = {}
    if below := _BELOW.match(text, at) or _BARE.match(text, at):
        limits, at = below.groupdict(), below.end()
        if above := _ABOVE.match(text, at):
            limits["last"], at = above[1] or above[2], above.end()
    index = limits.get("index") or "i"
    body = _body(text[at:], index)
    if not below and text[at : at + 1] == "(" and (group := next(bracketed(text[at:]), None)):
        body = text[at : at + group[1]]  # a call ends with its bracket
    end = at + len(body)
    if not below and (
        call := next(filter(None, (form.fullmatch(body.strip()[1:-1].strip()) for form in _CALLS)), None)
    ):
        limits, body, index = call.groupdict(), f"({call['body']})", call["index"]
    if not body.strip():
        raise Unreadable(f"Nothing follows the {kind} in {quote(text)}. Write it like sum_i (x_i).")
    inner = parse_with_sums(body, symbols._replace(indices=(*symbols.indices, index)))
    is_bracketed = next(bracketed(body.strip()), None) == (0, len(body.strip()))
    if kind == "prod" and not is_bracketed and isinstance(inner, tuple) and inner[0] in ("mul", "div"):
        if not any(name.rpartition("_")[2] == index for name in variables(inner[-1])):
            raise Unreadable(f"It is not clear how much of {quote(body)} is in the product. Put that in brackets.")
    last = parse(limits.get("last") or symbols.terms, [*symbols.names, *symbols.indices])
    return (kind, index, Fraction((limits.get("first") or "1")[:9]), last, inner), end


def _body(text: str, index: str) -> str:
    """Up to a plus or a minus, the bracket around it, or another sum over the same index."""
    depth = 0
    for match in re.finditer(r"[(\[{]|[)\]}]", text):
        depth += 1 if match[0] in "([{" else -1
        if depth < 0:
            text = text[: match.start()]
            break
    same = rf"[*/]?\s*(?:(?:ln|log) ?)?\\?(?:sum|prod)\s*(?:\\limits)?(?:_\s*[{{(]?\s*{index}|(?!_))"
    ends = re.compile(rf"(?<=[^\s*/^(+-])(?<!\d[eE])\s*(?:[+-]|{same})")
    return split_outside_brackets(text, ends)[0]


def written_out(expr: Expr, whole: Mapping[str, int]) -> Expr:
    """With each sum as its terms, and each of the `whole` numbers in its place. Raises Unreadable."""
    if isinstance(expr, str):
        family, _, index = expr.rpartition("_")
        if expr in whole:
            return Fraction(whole[expr])
        return canonical_name(f"{family}_{whole[index]}") if family and index in whole else expr
    if not isinstance(expr, tuple):
        return expr
    if expr[0] not in OPERATORS:
        return (expr[0], *(written_out(operand, whole) for operand in expr[1:]))
    kind, index, first, last, body = expr
    if variables(last := written_out(last, whole)) or (stop := evaluate(last)).denominator > 1:
        raise Unreadable("A sum or a product must end at a whole number, or at the number of terms.")
    if stop - first >= MAX_TERMS:
        raise Unreadable(f"A sum or a product may have {MAX_TERMS} terms, which is the limit.")
    terms = [written_out(body, {**whole, index: at}) for at in range(int(first), int(stop) + 1)]
    return (OPERATORS[kind], *terms) if terms[1:] else terms[0] if terms else Fraction(kind == "prod")
