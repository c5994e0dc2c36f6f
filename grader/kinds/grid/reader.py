"""Laying rows of cells over a grid of a known layout. Whatever fits in two ways is refused."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from grader.errors import Unreadable, quote
from grader.kinds.cell_layout import Layout, Place, Texts, size_in_words
from grader.kinds.grid.rows import BLANKS, Rows, is_phrase, pattern_of, splittings
from grader.maths.spelling import clean
from grader.reading import phrasing
from grader.reading.framing import unframed

MAX_CELLS = 400
_NOTHING = ("#", "ε", "eps", "epsilon", "\\varepsilon", "\\#", "")


def laid_out(text: str, layout: Layout, is_own: Callable[[str], bool], meaning: Callable[[Texts], object]) -> Texts:
    """The text of each cell. `meaning` reads the cells of one way to fit, or raises Unreadable."""
    is_label = phrasing.among([*layout.rows, *layout.columns])
    text = unframed(text, lambda word: is_label(word) or is_own(word))
    if named := _named_one_by_one(text, layout):
        return named
    ways = list(splittings(text, [*layout.rows, *layout.columns]))
    fits = [fit for rows in ways for fit in _fits(rows, layout)]
    if 1 in (layout.height, layout.width):  # a vector may be a row or a column
        fits += [{(c, r): cell for (r, c), cell in fit.items()} for rows in ways for fit in _turned(rows, layout)]
    readable, refusals = [], []
    for fit in fits:
        try:
            _check_names(fit, layout)
            readable.append((fit, meaning(fit)))
        except Unreadable as refusal:
            refusals.append(refusal)
    if any(value != readable[0][1] for _, value in readable):
        raise Unreadable("These cells can be laid over the grid in two ways. Put | between them, and give every cell.")
    if readable:
        return readable[0][0]
    if refusals:
        raise refusals[0]
    if any(any(_turned(rows, layout)) for rows in ways):
        raise Unreadable(f"This is transposed: its rows are the grid's columns. The grid has {layout.size}.")
    raise Unreadable(_misshapen(ways[0], layout))


def _names_in(lead: str, labels: list[str]) -> set[int]:
    """The labels that stand in the name of a value, as in `idf(orbit)` or `dL/dw1`."""
    lead, names = lead[:100].replace("_new", ""), r"[^\W\d][\w{}]*"
    if phrases := list(filter(is_phrase, labels)):
        names = f"{pattern_of(phrases).pattern}|{names}"
    typed = {_spelling(name) for name in re.findall(names, lead, re.IGNORECASE)}
    typed |= {word[1:] for word in typed if word[0] == "d" and word not in map(_spelling, labels)}
    return {at for at, label in enumerate(labels) if _spelling(label) in typed}


def _named_one_by_one(text: str, layout: Layout) -> Texts | None:
    """A vector like `b = 1, w = 2`, in any order. Raises Unreadable."""
    labels = layout.columns if layout.height == 1 else layout.rows if layout.width == 1 else []
    body = text.strip()[1:-1] if text.strip()[:1] + text.strip()[-1:] in ("{}", "[]", "()") else text
    found: Texts = {}
    for piece in filter(str.strip, phrasing.split_outside_brackets(body, re.compile(r"[;\n]|,(?!\d)"))):
        named = re.fullmatch(r"\s*([^=:]+)[=:](.+)|\s*([^\W\d]\w*)[ \t]+(\S+)\s*", piece)
        places = _names_in(named[1] or named[3], labels) if named else set()
        if not named or len(places) != 1 or re.search(r"\S\s+[^\W\d]\w* ?[=:]", named[2] or ""):
            return None
        place = (0, min(places)) if layout.height == 1 else (min(places), 0)
        if place in found:
            raise Unreadable(f"There are two values for {layout.name(place)}. Keep one.")
        found[place] = (named[2] or named[4]).strip().strip("\"'")
    return found


def _check_names(fit: Texts, layout: Layout) -> None:
    for place, cell in fit.items():
        lead = re.split("[=:]", cell)[0] if re.search("[=:]", cell) else ""
        for at, labels in zip(place, (layout.rows, layout.columns), strict=True):
            if lead and (named := _names_in(lead, labels)) and at not in named:
                raise Unreadable(f"{quote(cell)} stands in {layout.name(place)}. Put each value in its own place.")


def _turned(rows: Rows, layout: Layout) -> Iterator[Texts]:
    return _fits(rows, layout.transposed())


def _misshapen(rows: Rows, layout: Layout) -> str:
    remedy = "Write a row on each line, with | between its cells."
    if rows[1:] and _order(rows[0][-layout.width :], layout.columns):
        rows = rows[1:]
    if _order([row[0] for row in rows], layout.rows):
        rows = [row[1:] for row in rows]
    lengths = list(map(len, rows))
    if len(set(lengths)) > 1:
        at = min(range(len(rows)), key=lambda at: (lengths[at] == layout.width, lengths.count(lengths[at])))
        return f"The grid has {layout.size}, and the row {quote(' '.join(rows[at]))} does not fit it. {remedy}"
    return f"This has {size_in_words(len(rows), max(lengths, default=0))}, and the grid has {layout.size}. {remedy}"


def _fits(rows: Rows, layout: Layout) -> Iterator[Texts]:
    """With or without labels; and with all cells, the used ones, or just those that are asked for."""
    if not rows:
        return
    for has_header, has_labels in product((False, True), repeat=2):
        columns = _header(rows[0], layout, has_labels) if has_header else list(range(layout.width))
        body = rows[1:] if has_header else rows
        for shown in _choices(layout) if columns and body else ():
            wanted = list(dict.fromkeys(r for r, _ in shown))
            order: list[int] | None = list(range(len(body)))
            if has_labels:
                labels = [layout.rows[r] for r in wanted] if layout.rows else []
                order = _order([row[0] for row in body], labels, numbered=has_header and not _has_digits(labels))
            if not order or len(body) != len(wanted):
                continue
            places = [[(wanted[at], c) for c in columns or () if (wanted[at], c) in shown] for at in order]
            cells = [row[1:] if has_labels else row for row in body]
            if all(len(a) == len(b) for a, b in zip(places, cells, strict=True)):
                yield {p: cell for a, b in zip(places, cells, strict=True) for p, cell in zip(a, b, strict=True)}


def _choices(layout: Layout) -> list[dict[Place, None]]:
    every = list(product(range(layout.height), range(layout.width)))
    used, asked = [(r, c) for r, c in every if layout.fixed[r][c] != ""], layout.asked
    with_work = {r for r, _ in asked}
    choices = (every, used, asked, [(r, c) for r, c in every if r in with_work])
    return [dict.fromkeys(choice) for choice in dict.fromkeys(map(tuple, choices))]


def _header(row: list[str], layout: Layout, has_labels: bool) -> list[int] | None:
    """The grid's columns in the order of this header, whose corner may hold anything."""
    is_numbered = has_labels and not _has_digits(layout.columns)
    asked = sorted({c for _, c in layout.asked})
    for cells in (row, row[1:]) if has_labels else (row,):
        if len(cells) == layout.width and (order := _order(cells, layout.columns, numbered=is_numbered)):
            return order
        if layout.columns and _order(cells, [layout.columns[c] for c in asked]) == list(range(len(asked))):
            return list(range(layout.width))
    return None


def _order(typed: Sequence[str], labels: Sequence[str], *, numbered: bool = False) -> list[int] | None:
    """Where each of `typed` stands among `labels`, if they are the same. With `numbered`, numbers will do."""
    ours, theirs = list(map(_spelling, typed)), list(map(_spelling, labels))
    counts = [list(map(str, range(start, start + len(ours)))) for start in (0, 1)]
    ours = [
        "ε" if label == "ε" and text in ("e", "-") else text for text, label in zip(ours, theirs, strict=False)
    ] + ours[len(theirs) :]
    if ours == theirs or (numbered and ours in counts):
        return list(range(len(ours)))
    is_shuffled = len(set(theirs)) == len(theirs) and sorted(ours) == sorted(theirs)
    is_words = not all(label.isdigit() for label in theirs)
    return list(map(theirs.index, ours)) if is_shuffled and is_words else None


def _has_digits(labels: Sequence[str]) -> bool:
    return any(map(str.isdigit, labels))


def _spelling(label: str) -> str:
    spelling = phrasing.fold(clean(label[:100].replace("·", "")).rstrip(":"))
    return "ε" if spelling in _NOTHING else re.sub("[ _{}]", "", spelling) or spelling


def is_blank(cell: str) -> bool:
    return cell.casefold() in BLANKS
