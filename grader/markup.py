"""Markdown with LaTeX maths, as HTML with MathML and as plain text."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader.maths import mathml, one_line

_SPECIAL = re.compile(r"[\\`*\[\]<>$|&~#@]|(?<!\w)_|_(?!\w)")


def escape(text: str) -> str:
    """`text` as Markdown that shows exactly that text."""
    return _SPECIAL.sub(r"\\\g<0>", text)


@cache
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True)
    for rule in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(rule, lambda _, found, at, options, env: env["maths"](found[at]))
    parser.add_render_rule("table_open", lambda *_: '<div class="scroll" tabindex="0"><table>')
    parser.add_render_rule("table_close", lambda *_: "</table></div>")
    return parser


@lru_cache(maxsize=256)  # a text is wanted as HTML and then as plain text
def tokens(text: str) -> list[Token]:
    return _markdown().parse(text)


@lru_cache(maxsize=1024)  # many texts are the same in every variant
def to_html(text: str) -> str:
    return str(_markdown().renderer.render(tokens(text), _markdown().options, {"maths": _typeset}))


@lru_cache(maxsize=4096)  # feedback and the values that answers are read as recur from student to student
def to_inline_html(text: str) -> str:
    return str(_markdown().renderInline(text, {"maths": _typeset}))


def to_foreign_html(text: str, maths: Callable[[str, bool], str]) -> str:
    """HTML for a system that typesets for itself. `maths` gets each formula's LaTeX, and whether it is displayed."""
    env = {"maths": lambda token: maths(" ".join(token.content.split()), token.type != "math_inline")}
    return str(_markdown().renderer.render(tokens(text), _markdown().options, env))


def _typeset(token: Token) -> str:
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
