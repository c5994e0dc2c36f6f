"""Markdown with LaTeX maths, as HTML with MathML and as plain text."""

import html
import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from grader.errors import CourseError

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_SPECIAL = re.compile(r"[\\`*\[\]<>$|&~#@]|(?<!\w)_|_(?!\w)")
_FORMULA = re.compile(r"\$\$([^$\n]*[^$\n\\])\$\$|\$([^$\n]*[^$\n\\])\$")
_NOT_SIMPLE = re.compile(r"[\\`*\[<$|&_\x00-\x09\x0b-\x1f]|(?:^|\n)(?:[-+=#>~\s]|\d+[.)])|\s(?:\n|$)")
_SLOT = re.compile(r"\\text\{([^{}\\]+)\}|(?<![\w.^\\])(?<![\^_a-z] )(\d+(?:\.\d+)?)(?![\w.])")
_SPACED = set("=≈<>≤≥≪≫≠+−·⋅×÷∣→∝∈")


def escape(text: str) -> str:
    """`text` as Markdown that shows exactly that text."""
    return _SPECIAL.sub(r"\\\g<0>", text)


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True)
    for rule in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(rule, lambda _, found, at, options, env: env["maths"](found[at]))
    parser.add_render_rule("table_open", lambda *_: '<div class="scroll" tabindex="0"><table>')
    parser.add_render_rule("table_close", lambda *_: "</table></div>")
    return parser


@lru_cache(maxsize=256)
def tokens(text: str) -> "list[Token]":
    return _markdown().parse(text)


@lru_cache(maxsize=4096)
def to_html(text: str) -> str:
    if (simple := _simple_html(text)) is not None:
        return f"<p>{simple}</p>\n"
    return str(_markdown().renderer.render(tokens(text), _markdown().options, {"maths": _typeset}))


@lru_cache(maxsize=4096)
def to_inline_html(text: str) -> str:
    return _simple_html(text) or str(_markdown().renderInline(text, {"maths": _typeset}))


def _simple_html(text: str) -> str | None:
    """The HTML of one paragraph of words and maths, which most texts are, at a tenth of the parser's cost."""
    pieces = _FORMULA.split(text)
    outline = "M".join(pieces[::3])
    if not text or text.startswith("$$") or _NOT_SIMPLE.search(outline) or "$$$" in text:
        return None
    pieces[::3] = (html.escape(words, quote=False).replace('"', "&quot;") for words in pieces[::3])
    pieces[1::3] = (_displayed(latex) if latex else "" for latex in pieces[1::3])
    pieces[2::3] = (mathml(latex) if latex else "" for latex in pieces[2::3])
    return "".join(pieces)


def to_foreign_html(text: str, maths: Callable[[str, bool], str]) -> str:
    """HTML for a system that typesets for itself. `maths` gets each formula's LaTeX, and whether it is displayed."""
    env = {"maths": lambda token: maths(" ".join(token.content.split()), token.type != "math_inline")}
    return str(_markdown().renderer.render(tokens(text), _markdown().options, env))


def _typeset(token: "Token") -> str:
    return mathml(token.content) if token.type == "math_inline" else _displayed(token.content)


def _displayed(latex: str) -> str:
    return f'<span class="display">{mathml(latex, display=True)}</span>'


def mathml(latex: str, display: bool = False) -> str:
    """Variants differ only in their numbers and words, so each shape of formula is converted once, and filled in."""
    fillings: list[str] = []

    def slot(match: re.Match[str]) -> str:
        fillings.append(html.escape(match[1] or match[2]).replace(" ", "\xa0"))
        return f"\\text{{7{len(fillings):03}07}}" if match[1] else f"7{len(fillings):03}07"

    try:
        shape = _convert(_SLOT.sub(slot, latex), display, len(latex) > 80)
        filled, count = re.subn(r"(?<=>)7(\d{3})07(?=<)", lambda match: fillings[int(match[1]) - 1], shape)
        if count == len(fillings):
            return filled
    except (CourseError, IndexError):
        pass
    return _convert(latex, display, len(latex) > 80)


@lru_cache(maxsize=4096)
def _convert(latex: str, display: bool, is_long: bool) -> str:
    """One element for each step of a chain, since browsers break lines only between elements."""
    steps: list[list[str]] = [[]]
    depth, previous = 0, ""
    for node in _tree(latex):
        sign = _characters(node) if node.tag == "mo" else ""
        depth += (sign == "(") - (sign == ")")
        if sign in ("=", "≈") and steps[-1] and not depth and (display or is_long):
            steps.append(["<mrow></mrow>"])
        if sign == "−" and previous in ("=", "≈", "(", ","):
            node.set("form", "prefix")
        steps[-1].append(_serialise(node))
        previous = sign
    opening = '<math displaystyle="true">' if display else "<math>"
    return "<wbr>".join(f"{opening}{''.join(step)}</math>" for step in steps)


@lru_cache(maxsize=1024)
def _tree(latex: str) -> "Element":
    from latex2mathml.converter import convert_to_element

    bare = re.sub(r"\\.", "", latex)
    try:
        if bare.count("{") != bare.count("}"):
            raise ValueError("its braces do not balance")
        if re.search(r"(?:^|\s)[A-Za-z]{2,}[.,]?\s+[A-Za-z]{2,}\s", re.sub(r"\\\w+\{[^{}]*\}|\\\w+", "0", latex)):
            raise ValueError("it holds words. Put them in \\text{}, or write a dollar sign as \\$")
        row = convert_to_element(latex.strip())[0]
        for node in row.iter():
            if node.tag != "mtext" and re.match(r"\\[A-Za-z]", node.text or ""):
                raise ValueError(f"{node.text} is not a known command")
            if node.tag in ("mfrac", "msub", "msup") and len(node) != 2:
                raise ValueError("an argument is missing")
    except Exception as error:  # latex2mathml's errors have no common base
        cause = str(error) or re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(error).__name__.removesuffix("Error")).lower()
        raise CourseError(f"the LaTeX ${latex.strip()}$ does not render: {cause}. Correct the formula.") from None
    return row


def _characters(node: "Element") -> str:
    text = html.unescape(node.text or "")
    return re.sub(r"\\([_$%&#{}])", r"\1", text) if node.tag == "mtext" else text


def _serialise(node: "Element") -> str:
    # latex2mathml's own serialiser leaves < unescaped inside \text.
    attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in node.attrib.items() if name != "href")
    text = _characters(node)
    if node.tag == "mi" and len(text) > 1:
        return f'<mo lspace="0.17em" rspace="0.17em">{html.escape(text)}</mo>'
    if node.tag == "mi" and text in _SPACED:
        return f"<mo>{html.escape(text)}</mo>"
    if node.tag == "mo" and not attributes:
        attributes = {"∣": ' stretchy="false"', "/": ' lspace="0" rspace="0"'}.get(text, "")
    return f"<{node.tag}{attributes}>{html.escape(text)}{''.join(map(_serialise, node))}</{node.tag}>"


def _linear(node: "Element") -> str:
    """MathML on one line."""

    def tight(part: "Element") -> str:
        text = _linear(part).strip()
        return text if re.fullmatch(r"[\w.]+|[A-Z]?\([^()]*\)", text) else f"({text})"

    match node.tag, list(node):
        case "mfrac", [top, bottom] if node.get("linethickness") == "0":
            return f"{_linear(top)} choose {_linear(bottom)}"
        case "mfrac", [top, bottom]:
            return f"{tight(top)}/{tight(bottom)} "
        case "msub" | "munder", [base, index]:
            text = tight(index)
            return f"{_linear(base).rstrip()}{text if text.isdigit() else '_' + text} "
        case "msup", [base, power]:
            return f"{_linear(base).rstrip()}^{tight(power)} "
        case "msubsup" | "munderover", [base, index, power]:
            return f"{_linear(base).rstrip()}_{tight(index)}^{tight(power)} "
        case "msqrt", [inner]:
            return f"√{tight(inner)} "
        case "mover", [base, accent]:
            return _linear(base) + {"~": "\u0303", "^": "\u0302"}.get(_characters(accent), "\u0304")
        case "mspace", _:
            return " "
    text = _characters(node).replace("\xa0", " ").replace("∣", "|")
    if text in _SPACED or text == "|" or (node.tag in ("mi", "mo") and len(text) > 1):
        return f" {text} "
    pieces = list(map(_linear, node))
    for at in range(1, len(pieces)):
        if node[at].tag == "mfrac" and pieces[at - 1].strip() in ("ln", "log"):
            pieces[at] = f"({pieces[at].strip()})"
    return (", " if text == "," else text) + "".join(pieces)


def _inline_text(children: Sequence[Any]) -> str:
    pieces = []
    for child in children:
        if child.type.startswith("math"):
            line = " ".join(_linear(_tree(child.content)).split())
            line = re.sub(r" (?=[),])|(?<=\() |(?<=^−) |(?<=[=≈(] −) |(?<=\(−) ", "", line)
            pieces.append(line if child.type == "math_inline" else f"\0{line}\0")
        else:
            pieces.append({"softbreak": " ", "hardbreak": "\n"}.get(child.type, child.content))
    return re.sub(r" *\0 *", "\n", "".join(pieces)).strip("\n")


@lru_cache(maxsize=4096)
def to_text(text: str) -> str:
    """`text` for a terminal or a comment: a line for each paragraph, list item and table row."""
    if not re.search(r"[\\`*$|&\n]", text):
        return text
    lines: list[str] = []
    rows: list[list[str]] = []
    bullet = ""
    for token in tokens(text):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "table_close":
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            lines += ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
            rows = []
        elif token.type == "list_item_open":
            bullet = f"  {token.info}. " if token.info else "  - "
        elif token.type == "inline" and rows:
            rows[-1].append(_inline_text(token.children or ()))
        elif token.content:
            lines.append(bullet + _inline_text(token.children or [token]).rstrip())
            bullet = ""
    return "\n".join(lines)
