"""Markdown with LaTeX maths, as HTML with MathML and as plain text."""

import html
import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from grader.maths import mathml, one_line

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_SPECIAL = re.compile(r"[\\`*\[\]<>$|&~#@]|(?<!\w)_|_(?!\w)")
_FORMULA = re.compile(r"\$\$([^$\n]*[^$\n\\])\$\$|\$([^$\n]*[^$\n\\])\$")
_NOT_SIMPLE = re.compile(r"[\\`*\[<$|&_\x00-\x09\x0b-\x1f]|(?:^|\n)(?:[-+=#>~\s]|\d+[.)])|\s(?:\n|$)")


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


def _simple_pieces(text: str) -> list[str] | None:
    """Words, displayed maths and inline maths by turns, if the text is just one paragraph of those.

    Most texts are, and this takes a tenth of the parser's time.
    """
    pieces = _FORMULA.split(text)
    is_simple = text and not (text.startswith("$$") or "$$$" in text or _NOT_SIMPLE.search("M".join(pieces[::3])))
    return pieces if is_simple else None


def _simple_html(text: str) -> str | None:
    if (pieces := _simple_pieces(text)) is None:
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


def _inline_text(children: Sequence[Any]) -> str:
    pieces = []
    for child in children:
        if child.type.startswith("math"):
            line = one_line(child.content)
            pieces.append(line if child.type == "math_inline" else f"\0{line}\0")
        else:
            pieces.append({"softbreak": " ", "hardbreak": "\n"}.get(child.type, child.content))
    return re.sub(r" *\0 *", "\n", "".join(pieces)).strip("\n")


@lru_cache(maxsize=4096)
def to_text(text: str) -> str:
    """`text` for a terminal or a comment: a line for each paragraph, list item and table row."""
    if (pieces := _simple_pieces(text)) and not any(pieces[1::3]):
        pieces[2::3] = (one_line(latex) if latex else "" for latex in pieces[2::3])
        return "".join(filter(None, pieces)).replace("\n", " ")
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
