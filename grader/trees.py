"""Labelled trees: read from brackets, and drawn."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.errors import Unreadable, quote

MAX_DEPTH = 50
WRONG = "✗"  # before a label, it has that node drawn as wrong
_PAIRS = {"(": ")", "[": "]"}
_LETTER, _GAP, _LEVEL = 8, 12, 40  # pixels


class Node(NamedTuple):
    label: str
    children: tuple["Node | str", ...]

    def __str__(self) -> str:
        return f"({' '.join([self.label, *map(str, self.children)])})"

    def leaves(self) -> Iterator[str]:
        for child in self.children:
            yield from [child] if isinstance(child, str) else child.leaves()


def parse(text: str) -> Node:
    """Raises Unreadable, with the place."""
    open_ones: list[tuple[re.Match[str], list[Node | str]]] = []
    trees: list[Node] = []
    for token in re.finditer(r"[()\[\]]|[^\s()\[\]]+", text):
        if token[0] in _PAIRS:
            if trees:
                raise Unreadable(f"The tree has ended before {_place(token)}. A bracket is closed too early.")
            if len(open_ones) == MAX_DEPTH:
                raise Unreadable(f"This is nested more than {MAX_DEPTH} deep, which is the limit.")
            open_ones.append((token, []))
        elif token[0] not in _PAIRS.values():
            if not open_ones:
                raise Unreadable(f"The text at {_place(token)} is outside the brackets. Write a tree like (A b (C d)).")
            open_ones[-1][1].append(token[0])
        elif not open_ones:
            raise Unreadable(f"The closing bracket at {_place(token)} has no opening bracket.")
        else:
            opening, items = open_ones.pop()
            if _PAIRS[opening[0]] != token[0]:
                raise Unreadable(f"The bracket at {_place(opening)} is closed by one of another shape.")
            (open_ones[-1][1] if open_ones else trees).append(_node(opening, items, is_root=not open_ones))
    if open_ones:
        missing = "1 closing bracket is" if len(open_ones) == 1 else f"{len(open_ones)} closing brackets are"
        raise Unreadable(f"The bracket at {_place(open_ones[-1][0])} is never closed: {missing} missing.")
    if not trees:
        raise Unreadable("There is no tree here. Write one like (A b (C d)).")
    return trees[0]


def _node(opening: re.Match[str], items: list[Node | str], *, is_root: bool) -> Node:
    if is_root and len(items) == 1 and isinstance(items[0], Node):
        return items[0]  # treebanks put a bare bracket around each tree
    if not items or not isinstance(items[0], str):
        raise Unreadable(f"The bracket at {_place(opening)} has no label.")
    if len(items) == 1:
        raise Unreadable(f"The bracket at {_place(opening)} needs a label and something under it.")
    return Node(items[0], tuple(items[1:]))


def _place(token: re.Match[str]) -> str:
    before = token.string[: token.start()]
    line = f"line {before.count(chr(10)) + 1}, " if "\n" in token.string else ""
    column = len(before.rpartition("\n")[2]) + 1
    return f"{line}character {column} ({quote(token.string[token.start() :], 16)})"


def svg(tree: Node) -> str:
    """It needs no style sheet, so that it can stand in a PDF too."""
    marks: list[str] = []

    def draw(node: Node | str, left: float, depth: int) -> float:
        label, y = node if isinstance(node, str) else node.label, 14 + depth * _LEVEL
        style, x = ' font-style="italic"', left + _width(node) / 2
        if isinstance(node, Node):
            style = ' font-weight="bold"' + (' class="wrong" fill="#b3261e"' if label.startswith(WRONG) else "")
            start, below = left + (_width(node) - sum(map(_width, node.children))) / 2, []
            for child in node.children:
                below.append(draw(child, start, depth + 1))
                start += _width(child)
            x = (below[0] + below[-1]) / 2
            marks.extend(f'<path d="M{x:g} {y + 5}L{end:g} {y + _LEVEL - 13}" stroke="#888"/>' for end in below)
        marks.append(f'<text x="{x:g}" y="{y}"{style}>{html.escape(label)}</text>')
        return x

    draw(tree, _GAP, 0)
    width, height = _width(tree) + 2 * _GAP, _depth(tree) * _LEVEL + 20
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="tree" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-size="13" text-anchor="middle" fill="currentColor" role="img" '
        f'aria-label="{html.escape(str(tree))}">{"".join(marks)}</svg>'
    )


def _width(node: Node | str) -> int:
    if isinstance(node, str):
        return len(node) * _LETTER + _GAP
    return max(_width(node.label), sum(map(_width, node.children)))


def _depth(node: Node | str) -> int:
    return 0 if isinstance(node, str) else 1 + max(map(_depth, node.children))
