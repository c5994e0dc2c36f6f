"""Pictures of nodes and arrows. The geometry is here, and the drawing in diagrams.html."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from grader.courses.text import dec

Picture = tuple[str, dict[str, Any]]  # a template's macro, and its arguments
_RADIUS, _ORBIT = 22, 75


def _short(value: Any) -> str:
    return value if isinstance(value, str) else dec(value, 2)


def graph(edges: Mapping[str, Mapping[str, Any]]) -> Picture:
    """States on a circle, with a labelled arrow for each `edges[start][end]`."""
    names = list(dict.fromkeys([*edges, *(end for row in edges.values() for end in row)]))
    outward = {name: -(1j ** (4 * at / len(names))) for at, name in enumerate(names)}  # points are complex numbers
    orbit = max(_ORBIT, 18 * len(names))
    centres = {name: orbit * direction for name, direction in outward.items()}
    arrows = []
    for start, row in edges.items():
        for end, label in row.items():
            a, b = centres[start], centres[end]
            if start == end:
                away = outward[start]
                path = [a + _RADIUS * away * 1j**-0.35, a + 75 * away * 1j**-0.35]
                path += [a + 75 * away * 1j**0.35, a + _RADIUS * away * 1j**0.35]
                middle = a + 70 * away
            else:
                along = (b - a) / abs(b - a)
                first, last = a + _RADIUS * along * 1j**-0.3, b - _RADIUS * along * 1j**0.3
                path = [first, first + along * (30 - 15j), last - along * (30 + 15j), last]
                middle = (first + last) / 2 - 21j * along
            back = (path[2] - path[3]) / abs(path[2] - path[3])
            head = [path[3], path[3] + 9 * back * 1j**0.28, path[3] + 9 * back * 1j**-0.28]
            arrows.append((list(map(_xy, path)), list(map(_xy, head)), middle, _short(label)))
    reach = [*centres.values(), *(middle for _, _, middle, _ in arrows)]
    left, top = (math.floor(min(side)) - 30 for side in zip(*((p.real, p.imag) for p in reach), strict=True))
    right, bottom = (math.ceil(max(side)) + 30 for side in zip(*((p.real, p.imag) for p in reach), strict=True))
    return "graph", {"box": (left, top, right - left, bottom - top), "centres": centres, "arrows": arrows}


def _xy(point: complex) -> str:
    return f"{point.real:.1f},{point.imag:.1f}"


def trellis(rows: Sequence[str], columns: Sequence[str], cells: Any, path: Iterable[tuple[int, int]] = ()) -> Picture:
    """A table of values, with a path through it as (row, column)."""
    texts = [["" if cell is None else _short(cell) for cell in row] for row in cells]
    width = 7 * max(len(text) for row in (*texts, columns) for text in row) + 26
    left, steps = 7 * max(map(len, rows)) + 12, list(map(tuple, path))

    def centre(row: int, column: int) -> tuple[float, int]:
        return left + width * (column + 0.5), 38 + 36 * row

    return "trellis", {
        "size": (left + width * len(columns), 24 + 36 * len(rows)),
        "width": width - 14,
        "labels": [
            *((left / 2, centre(r, 0)[1], name) for r, name in enumerate(rows)),
            *((centre(0, c)[0], 10, name) for c, name in enumerate(columns)),
        ],
        "cells": [(*centre(r, c), text, (r, c) in steps) for r, row in enumerate(texts) for c, text in enumerate(row)],
        "links": [(*centre(*a), *centre(*b)) for a, b in pairwise(steps)],
    }
