"""Markdown with LaTeX maths, as HTML with MathML and as plain text."""

import html
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader import trees
from grader.errors import Unreadable
from grader.mathml import mathml, one_line

_SPECIAL = re.compile(r"[\\`*\[\]<>$|&~#@]|(?<!\w)_|_(?!\w)")
ASSET = "asset:"  # starts the address of a file that the page itself will hold
_TONES = {"✓": "correct", "↪": "carried", "✗": "wrong"}


def escape(text: str) -> str:
    """`text` as Markdown that shows exactly that text."""
    return _SPECIAL.sub(r"\\\g<0>", text)


@cache
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True)
    for rule in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(rule, lambda _, found, at, options, env: env["maths"](found[at]))
    for rule, render in {"fence": _fence, "image": _image, "link_open": _link}.items():
        parser.add_render_rule(rule, render)
    for rule in ("th_open", "th_close", "td_open"):
        parser.add_render_rule(rule, _cell)
    parser.add_render_rule("table_open", lambda *_: '<div class="scroll" tabindex="0"><table>')
    parser.add_render_rule("table_close", lambda *_: "</table></div>")
    return parser


def _fence(renderer: Any, found: Sequence[Token], at: int, options: Any, env: Any) -> str:
    if "is_foreign" not in env and (drawing := tree_in(found[at])):
        return f'<div class="scroll" tabindex="0">{drawing}</div>'
    return str(renderer.fence(found, at, options, env))


def _image(renderer: Any, found: Sequence[Token], at: int, options: Any, env: Any) -> str:
    """A page fetches nothing, so a picture from elsewhere is a link."""
    source = str(found[at].attrs["src"])
    if source.startswith(ASSET):
        return str(renderer.image(found, at, options, env))
    return f'<a href="{html.escape(source)}">{html.escape(found[at].content or source)}</a>'


def _link(renderer: Any, found: Sequence[Token], at: int, options: Any, env: Any) -> str:
    if (target := str(found[at].attrs["href"])).startswith(ASSET):
        found[at].attrs["download"] = target.rpartition("/")[2]
    return str(renderer.renderToken(found, at, options, env))


def tree_in(token: Token) -> str:
    """The SVG for a block of code that is marked `tree`, if it holds one."""
    with suppress(Unreadable):
        if token.type == "fence" and token.info == "tree":
            return trees.svg(trees.parse(token.content.strip()))
    return ""


def _cell(renderer: Any, found: Sequence[Token], at: int, options: Any, env: Any) -> str:
    """An empty corner is no heading, and a cell that ends in a mark takes its colour."""
    token = found[at]
    content = found[at + token.nesting].content
    if not content:
        return "<td>" if token.nesting > 0 else "</td>"
    tag = str(renderer.renderToken(found, at, options, env))
    return tag.replace("<td", f'<td class="{_TONES[content[-1]]}"') if content[-1] in _TONES else tag


def is_block(text: str) -> bool:
    """Whether `text` is a table or a drawing, which cannot stand inside a line."""
    return text.startswith(("| ", "```"))


@lru_cache(maxsize=256)  # a text is wanted as HTML and then as plain text
def tokens(text: str) -> list[Token]:
    return _markdown().parse(text)


@lru_cache(maxsize=1024)  # many texts are the same in every variant
def to_html(text: str) -> str:
    return str(_markdown().renderer.render(tokens(text), _markdown().options, {"maths": _typeset}))


@lru_cache(maxsize=4096)  # feedback and the values that answers are read as recur from student to student
def to_inline_html(text: str) -> str:
    return to_html(text) if is_block(text) else str(_markdown().renderInline(text, {"maths": _typeset}))


def to_foreign_html(text: str, maths: Callable[[str, bool], str]) -> str:
    """HTML for a system that typesets for itself. `maths` gets each formula's LaTeX, and whether it is displayed."""
    env = {"maths": lambda token: maths(" ".join(token.content.split()), token.type != "math_inline"), "is_foreign": 1}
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
        elif child.type == "image":
            pieces.append(f"[Picture, on the sheet: {child.content}]")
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
