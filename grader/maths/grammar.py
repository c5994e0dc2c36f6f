"""From text to an expression tree, through the one grammar. What could be read in two ways is refused."""

import re
from collections.abc import Collection
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput

from grader.errors import Unreadable, quote
from grader.files import cache_folder
from grader.maths.arithmetic import MAX_EXPONENT, TooLarge
from grader.maths.expression import CONSTANTS, Expr, subtrees
from grader.maths.functions import ANY_FUNCTION, FUNCTIONS, SEVERAL
from grader.maths.spelling import mathematics

MAX_LENGTH = 2000
MAX_NESTING = 50
MAX_FUNCTIONS = 50
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_PLAIN = re.compile(rf"(-?{_NUMBER})(?:/({_NUMBER}))?")

# Spellings whose meaning hangs on a space, which the grammar does not see.
_DOUBTFUL = [
    (re.compile(r"[A-Za-z] ?\^ [-+] "), "has a ^ that may be a hat or a power. Write yhat, or y^(-2)."),
    (re.compile(r"\d\.\d*\(\d+\)\s*$"), "may be a recurring decimal or a product. Write a fraction, or put * between."),
    (re.compile(r"^\s*-?\d+\(\d+/\d+\)\s*$"), "may be a mixed number or a product. Put + or * before the bracket."),
    (re.compile(r"^[^%]*/\s*[\d.]+\s*%\s*$"), "does not show what the % belongs to. Write (100/3)% or 100/(3%)."),
    (
        re.compile(r"\d\s+e\s?[+-]\d|\de\s+[+-]\d|\d\s*\*\s*10-\d+\s*$"),
        "may be meant as a power of ten. Write that like 1.5e-3 or 1.5*10^-3.",
    ),
    (
        re.compile(r"^(\d\d?/\d\d?/20\d\d|20\d\d-\d\d-\d\d)\b"),
        "looks like a date. A spreadsheet makes dates of fractions: format the cells as text.",
    ),
    (
        re.compile(rf"/\s*(?>{_NUMBER})(?:[A-Za-z(]|\\frac)"),
        "is ambiguous: it does not show where the denominator ends. Write (1/2)*x or 1/(2*x).",
    ),
    (
        re.compile(r"^\s*-?[\d./]+\s*%?\s+\(\s*-?[\d./]+\s*%?\s*\)\s*$"),
        "may be a product or a second way to write the value. Put * or = between the two.",
    ),
    (
        re.compile(rf"(?<![\w.])(?:[\d.]+|e)\s*\^\s*-?(?>{_NUMBER})[A-Za-z]|\be ?\^ ?-?[ij] +[\w(]"),
        "is ambiguous: it does not show where the exponent ends. Write 2^(3*x) or (2^3)*x.",
    ),
]
_HELP = {
    "#": "A comment needs a line of its own.",
    ":": "Write a ratio as a fraction, like 3/4.",
    ",": "Give one value, not a list.",
    "\\": "That LaTeX command is not known here.",
    **dict.fromkeys("<>≤≥≠±", "Give one value, not a range or an inequality."),
}


def parse(text: str, names: Collection[str] | None = (), log_base: int | None = None, *, units: bool = False) -> Expr:
    """The tree of cleaned `text`. It may use the variables in `names`, or any if that is None.

    With `units`, `2 §0` is `("unit", 2, 0)`: two of the caller's first unit.
    """
    if "§" in text and not units:
        raise Unreadable("“§” cannot be read. Write it like 0.75, 3/4 or (1+2)/4.")
    if plain := _PLAIN.fullmatch(text):
        return _literal(plain[1]) if plain[2] is None else ("div", _literal(plain[1]), _literal(plain[2]))
    tree: Expr = _parse(text, "value", names, log_base)
    return tree


def parse_members(text: str, names: Collection[str] | None = ()) -> list[Expr]:
    """The trees of a list of values. A tuple is `("tuple", ...)`."""
    if "§" in text:
        raise Unreadable("“§” cannot be read.")
    return list(_parse(text, "members", names, None)[1:])


def check_length(text: str, limit: int = MAX_LENGTH) -> None:
    if len(text) > limit:
        raise Unreadable(f"This answer has {len(text):,} characters, and the limit is {limit:,}. Shorten it.")


def _parse(text: str, start: str, names: Collection[str] | None, log_base: int | None) -> Any:
    spelt = mathematics(text, ("x",) if names is None else names, in_list=start == "members")
    if hedge := re.search(r"(?i)\b(or|maybe|between)\b", text):
        raise Unreadable(f"{quote(hedge[0])} offers more than one answer. Give exactly one.")
    if len(re.findall(rf"\^|!|root|{ANY_FUNCTION}", spelt)) > MAX_FUNCTIONS:
        raise Unreadable(f"This has more than {MAX_FUNCTIONS} powers and functions. Simplify it.")
    for pattern, complaint in _DOUBTFUL:
        if pattern.search(spelt):
            raise Unreadable(f"{quote(text)} {complaint}")
    if names and "a" in names and (word := re.search(r"(?<![A-Za-z])a((?:sin|cos|tan|sec|csc|cot)h?)\b", text)):
        raise Unreadable(f"{quote(word[0])} may be an inverse or a product. Write arc{word[1]}, or a*{word[1]}.")
    if re.search(r"(?<![\w.])\d[\d.]*\.\d*\.|\.\d+\.", spelt):
        raise Unreadable(f"{quote(text)} has a number with two decimal points.")
    try:
        tree = _parser().parse(spelt, start=start)
    except UnexpectedInput as error:
        raise Unreadable(_complaint(text, spelt, error)) from None
    return _resolve(tree, names, log_base, 0)


def _complaint(typed: str, text: str, error: UnexpectedInput) -> str:
    unclosed = text.count("(") - text.count(")")
    token = getattr(error, "token", None)
    if token is not None and token.type == "$END":
        if unclosed > 0:
            return f"A bracket is opened and never closed in {quote(typed)}. Add the closing bracket."
        return f"{quote(typed)} stops too early. Finish the expression."
    place = error.pos_in_stream or 0
    found = text[place : place + 1]
    where = f"after {quote(text[max(0, place - 20) : place])}" if text[:place].strip() else "at the start"
    if found == ")" and unclosed < 0:
        return f"The closing bracket {where} has no opening bracket. Remove it, or add the other."
    return (
        f"{quote(text[place:], 12)} {where} cannot be read. {_HELP.get(found, 'Write it like 0.75, 3/4 or (1+2)/4.')}"
    )


def _resolve(tree: Any, names: Collection[str] | None, log_base: int | None, depth: int) -> Any:
    """`tree` with its names checked, its constants and logarithms settled, and its depth bounded."""
    if isinstance(tree, tuple):
        if depth > MAX_NESTING:
            raise Unreadable(f"This is nested more than {MAX_NESTING} deep. Simplify it.")
        operands = [_resolve(operand, names, log_base, depth + 1) for operand in tree[1:]]
        if tree[0] == "log" and len(operands) == 1:
            return ("ln", *operands) if log_base is None else ("log", *operands, Fraction(log_base))
        if tree[0] in ("group", "bare"):
            return operands[0]
        if tree[0] == "percent":
            return ("div", *operands, Fraction(100))
        return ("div" if tree[0] == "fraction" else tree[0], *operands)
    if not isinstance(tree, str) or (names and tree in names):
        return tree
    if tree in CONSTANTS:
        return (tree,)
    if names is None:
        return tree
    wanted = f"Use only numbers and {', '.join(names)}." if names else "Give a number, like 0.75 or 3/4."
    raise Unreadable(f"{quote(tree)} has no meaning here. {wanted}")


def _literal(digits: str) -> Fraction:
    mantissa, _, exponent = digits.lower().partition("e")
    whole, _, decimals = mantissa.partition(".")
    if len(digits) > MAX_LENGTH or len(exponent) > 6:
        raise TooLarge
    numerator, shift = int(whole + decimals), int(exponent or 0) - len(decimals)
    if abs(len((whole + decimals).lstrip("-0")) - 1 + shift) > MAX_EXPONENT:
        raise TooLarge
    return Fraction(numerator * 10**shift) if shift >= 0 else Fraction(numerator, 10**-shift)


def _shape(tree: Any) -> str:
    while isinstance(tree, tuple) and tree[0] == "neg":
        tree = tree[1]
    if isinstance(tree, tuple):
        return str(tree[0])
    return "name" if isinstance(tree, str) else "number"


def _check_neighbours(items: list[Any], at: int) -> None:
    """Refuse the product of `items[at]` and what stands just before it, if a person could read it otherwise."""
    left, right = items[at - 1], items[at]
    leading = right[1] if _shape(right) in ("pow", "percent", "factorial", "unit") else right
    if isinstance(leading, Fraction):
        if _shape(left) in ("number", "percent", "fraction"):
            raise Unreadable("Two numbers stand side by side. Put an operator between them; write 1 1/2 as 3/2 or 1.5.")
        if leading.denominator == 1 and not _is(items, at + 1, "OVER"):
            raise Unreadable(
                f"It is not clear what the {leading} does. Write * before it for a product, or ^ for a power."
            )
    if _shape(left) == "number" and _shape(leading) == "fraction" and {*map(_shape, leading[1:])} == {"number"}:
        raise Unreadable("A number before a fraction may be a mixed number or a product. Put + or * between them.")
    if _is(items, at - 2, "OVER") and not _shape(left) == _shape(items[at - 3]) == "number":
        raise Unreadable("This is ambiguous: it does not show where the denominator ends. Write (a/b)*c or a/(b*c).")


def _is(items: list[Any], at: int, kind: str) -> bool:
    return 0 <= at < len(items) and type(items[at]) is Token and items[at].type == kind


class _Builder(Transformer[Token, Any]):
    """Builds each rule of answer.lark; a rule without a method here becomes `(rule, operand, ...)`."""

    def number(self, items: list[Token]) -> Expr:
        return _literal(items[0].value)

    def name(self, items: list[Token]) -> Expr:
        return str(items[0].value)

    def sum(self, items: list[Any]) -> Expr:
        pairs = zip(items[1::2], items[2::2], strict=True)
        return ("add", items[0], *(term if sign.value == "+" else ("neg", term) for sign, term in pairs))

    def product(self, items: list[Any]) -> Expr:
        factors: list[Expr] = []
        for at, item in enumerate(items):
            if type(item) is Token:
                continue
            if at and type(items[at - 1]) is not Token:
                _check_neighbours(items, at)
            if _shape(item) == "bare":
                _check_argument_ends(items, at)
            if _is(items, at - 1, "OVER"):
                factors = [("div", factors[0] if len(factors) == 1 else ("mul", *factors), item)]
            else:
                factors.append(item)
        return factors[0] if len(factors) == 1 else ("mul", *factors)

    def sign(self, items: list[Any]) -> Any:
        return ("neg", items[1]) if items[0].value == "-" else items[1]

    def call(self, items: list[Any]) -> Expr:
        name, _, power = items[0].value.partition("^")
        called = self._called(name, items)
        return ("pow", called, _literal(power)) if power else called

    def _called(self, name: str, items: list[Any]) -> Expr:
        function, _, index = name.partition("_")
        arguments = [*items[1:], *([_literal(index)] if index else [])]
        wanted = 2 if function == "root" else FUNCTIONS[function].arguments
        is_without_base = function == "log" and len(arguments) == 1
        is_right = len(arguments) > 1 if wanted == SEVERAL else len(arguments) == wanted
        if not is_right and not is_without_base:
            raise Unreadable(f"{function} is given the wrong number of values.")
        if function == "root":
            return ("group", ("pow", arguments[0], ("div", Fraction(1), arguments[1])))
        return (function, *arguments)

    def unit(self, items: list[Any]) -> Expr:
        return ("unit", items[0], Fraction(items[1].value[1:]))

    def bare_call(self, items: list[Any]) -> Expr:
        return ("bare", self.call(items))

    def raised(self, items: list[Any]) -> Expr:
        return ("pow", *items)

    def members(self, items: list[Any]) -> Expr:
        return ("members", *(item for item in items if item is not None))

    def __default__(self, rule: str, items: list[Any], meta: Any) -> Any:
        return super().__default__(rule, items, meta) if rule.startswith("_") else (str(rule), *items)  # type: ignore[no-untyped-call]


def _check_argument_ends(items: list[Any], at: int) -> None:
    """Refuse `ln 5/2` and `√2x`; allow `√2/2`, `ln 8/ln 2` and `ln x ln y`."""
    call = items[at]
    while call[0] == "neg":
        call = call[1]
    if at + 1 == len(items) or _is(items, at + 1, "TIMES"):
        return
    over = _is(items, at + 1, "OVER")
    name, following = _function_in(call[1]), items[at + 1 + over]
    is_a_function = _shape(following) == "bare" or _function_in(following) not in ("", "abs")
    is_over_functions = over and any(tree[0] in FUNCTIONS for tree in subtrees(following))
    if not (is_a_function or is_over_functions or (over and name == "sqrt")):
        raise Unreadable(
            f"It is not clear how much belongs to {name or 'the root'}. Put that in brackets, like ln(5/2)."
        )


def _function_in(tree: Any) -> str:
    """The sin of `sin(x)` and of `sin^2(x)`."""
    tree = tree[1] if isinstance(tree, tuple) and tree[0] == "pow" else tree
    return _shape(tree) if _shape(tree) in FUNCTIONS else ""


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("answer.lark").read_text("utf-8").replace("<<functions>>", ANY_FUNCTION)
    kept = str(folder / "answer.lark.cache") if (folder := cache_folder()) else False
    return Lark(grammar, parser="lalr", lexer="basic", start=["value", "members"], transformer=_Builder(), cache=kept)
