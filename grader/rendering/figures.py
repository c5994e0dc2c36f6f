"""The pictures that a spec's `figure` can ask for. The geometry is here, and the drawing in figures.html."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from markupsafe import Markup

from grader.courses.question import Question
from grader.errors import CourseError
from grader.rendering.diagrams import Picture, graph, trellis
from grader.rendering.environment import environment, page

_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 346, 12, 172


def _float(value: Any) -> float:
    return float(value.p / value.q if hasattr(value, "q") else value)


def _ticks(low: float, high: float) -> list[float]:
    """Three to six round values that span the range."""
    high = high if high > low else low + 1
    unit = 10 ** math.floor(math.log10((high - low) / 4))
    step = next(unit * size for size in (1, 2, 5, 10, 20) if (high - low) / (unit * size) <= 5)
    return [index * step for index in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]


def _scale(ticks: Sequence[float], start: float, end: float) -> Callable[[float], float]:
    return lambda value: round(start + (end - start) * (value - ticks[0]) / (ticks[-1] - ticks[0]), 1)


def lines(
    x_label: str,
    series: Mapping[str, Iterable[tuple[Any, Any]]],
    *,
    dot: tuple[Any, Any] | None = None,
    level: Any = None,
    log_x: bool = False,
) -> Picture:
    """Named lines through points, with an optional marked point and a dashed level."""

    def along(x: Any) -> float:
        return math.log10(_float(x)) if log_x else _float(x)

    points = {name: [(along(x), _float(y)) for x, y in pairs] for name, pairs in series.items()}
    xs, ys = zip(*(point for pairs in points.values() for point in pairs), strict=True)
    heights = [*ys, *([] if level is None else [_float(level)])]
    x_ticks = (
        list(range(math.floor(min(xs) + 1e-9), math.ceil(max(xs) - 1e-9) + 1)) if log_x else _ticks(min(xs), max(xs))
    )
    y_ticks = _ticks(min(heights), max(heights))
    x, y = _scale(x_ticks, _LEFT, _RIGHT), _scale(y_ticks, _BOTTOM, _TOP)
    return "plot", {
        "x_label": x_label,
        "x_ticks": [(x(tick), f"{10**tick if log_x else tick:g}") for tick in x_ticks],
        "y_ticks": [(y(tick), f"{tick:g}") for tick in y_ticks],
        "paths": {name: " ".join(f"{x(a)},{y(b)}" for a, b in pairs) for name, pairs in points.items()},
        "dot": dot and (x(along(dot[0])), y(_float(dot[1]))),
        "level": None if level is None else y(_float(level)),
    }


def curve(
    x_label: str,
    name: str,
    function: Callable[[float], float],
    low: float,
    high: float,
    at: Any = None,
    level: Any = None,
) -> Picture:
    """A function of a float, over a logarithmic axis."""
    xs = [low * (high / low) ** (step / 32) for step in range(33)]
    dot = None if at is None else (at, function(_float(at)))
    return lines(x_label, {name: [(x, function(x)) for x in xs]}, dot=dot, level=level, log_x=True)


def bars(x_label: str, name: str, heights: Mapping[Any, Any], marked: Iterable[Any] = ()) -> Picture:
    """A bar for each label, with some picked out. Those are drawn high enough to see."""
    ticks = _ticks(0, max(map(_float, heights.values())))
    y, width, chosen = _scale(ticks, _BOTTOM, _TOP), (_RIGHT - _LEFT) / len(heights), set(marked)
    every = 1 if len(heights) <= 12 else 5 if len(heights) <= 60 else 10

    def top(label: Any, height: Any) -> float:
        return min(y(_float(height)), _BOTTOM - 3) if label in chosen else y(_float(height))

    return "bars", {
        "x_label": x_label,
        "name": name,
        "x_ticks": [
            (round(_LEFT + width * (at + 0.5), 1), label) for at, label in enumerate(heights) if at % every == 0
        ],
        "y_ticks": [(y(tick), f"{tick:g}") for tick in ticks],
        "width": round(width * 0.85, 1),
        "bars": [
            (round(_LEFT + width * (at + 0.075), 1), top(label, height), label in chosen)
            for at, (label, height) in enumerate(heights.items())
        ],
    }


def scatter(x_label: str, name: str, points: Mapping[str, tuple[float, float]]) -> Picture:
    """Labelled points with x from 0 to 1."""
    ticks = _ticks(min(0, *(b for _, b in points.values())), 1)
    x_ticks = _ticks(0, 1)
    x, y = _scale(x_ticks, _LEFT, _RIGHT), _scale(ticks, _BOTTOM, _TOP)
    return "scatter", {
        "x_label": x_label,
        "name": name,
        "x_ticks": [(x(tick), f"{tick:g}") for tick in x_ticks],
        "y_ticks": [(y(tick), f"{tick:g}") for tick in ticks],
        "points": [(x(a), y(b), label) for label, (a, b) in points.items()],
    }


def spans(tokens: Sequence[str], rows: Mapping[str, Iterable[tuple[int, int]]]) -> Picture:
    """A sentence with a band under it for each set of spans."""

    def band(at: int, found: Iterable[tuple[int, int]]) -> str:
        for start, end in found:
            if start <= at <= end:
                return "in" + (" first" if at == start else "") + (" last" if at == end else "")
        return ""

    columns = [(token, [band(at, found) for found in rows.values()]) for at, token in enumerate(tokens)]
    return "spans", {"columns": columns, "names": list(rows)}


def intervals(table: Mapping[str, Mapping[str, Any]], steps: Iterable[tuple[str, Any, str]]) -> Picture:
    """For each step (state, random number, outcome): 0 to 1, shared among the outcomes of that state."""
    rows = []
    for state, number, chosen in steps:
        reached, pieces = 0.0, []
        for outcome, probability in table[state].items():
            pieces.append((outcome, reached, _float(probability), outcome == chosen))
            reached += _float(probability)
        rows.append((state, _float(number), pieces))
    return "intervals", {"rows": rows}


def matrix(labels: Sequence[str], rows: Sequence[Sequence[int]], marked: Iterable[tuple[int, int]] = ()) -> Picture:
    """A square table, shaded by count."""
    return "matrix", {
        "labels": labels,
        "rows": rows,
        "most": max(map(max, rows)) or 1,
        "marked": set(map(tuple, marked)),
    }


def overlap(sets: Mapping[str, Iterable[str]]) -> Picture:
    """Two sets, with what they share between them."""
    (left, a), (right, b) = ((name, set(members)) for name, members in sets.items())
    return "overlap", {
        "groups": [(f"only {left}", sorted(a - b)), ("both", sorted(a & b)), (f"only {right}", sorted(b - a))]
    }


_FIGURES = {
    figure.__name__: figure for figure in (lines, curve, bars, spans, intervals, matrix, overlap, graph, trellis)
}


def drawn(picture: Picture, course: Path | None) -> Markup:
    macro, arguments = picture
    template = "diagrams.html" if macro in ("graph", "trellis") else "figures.html"
    return Markup(getattr(environment(course).get_template(template).module, macro)(**arguments))


def as_a_file(drawing: str) -> bytes:
    """The SVG of a drawn figure, with its legend and its colours inside it. Empty for one that is not SVG."""
    if not (svg := re.search(r'(?s)<svg viewBox="([^"]+)"([^>]*)>(.*)</svg>', drawing)):
        return b""
    caption = "".join(re.findall(r"(?s)<figcaption>(.*)</figcaption>", drawing))
    legend = [name for name in re.split(r"<[^>]*>", caption) if name.strip()]
    left, top, width, height = map(float, svg[1].split())
    room = 14 * len(legend) + 4
    box = {"left": left, "top": top - room, "width": width, "height": height + room}
    return page(None, "picture.svg", **box, legend=legend, body=svg[3], is_centred="middle" in svg[2]).encode()


@lru_cache(maxsize=256)
def _call(source: str) -> Callable[..., Any]:
    return environment(None).compile_expression(source, undefined_to_none=False)


def named_figures(question: Question, course: Path | None) -> dict[str, bytes]:
    """Those that the texts can show. Raises CourseError."""
    files = {}
    for name, source in question.spec.figures.items():
        files[name] = as_a_file(draw_figure(question, source, f"figures.{name}", course))
        if not files[name]:
            raise CourseError(f"figures.{name}: only lines, curve, bars, intervals, graph and trellis can stand here.")
    return files


def draw_figure(question: Question, source: str, place: str, course: Path | None) -> Markup:
    if not source:
        return Markup()
    with question.exercise.reading(place):
        function, _, arguments = source.strip().partition("(")
        if function not in _FIGURES:
            raise CourseError(f"this must call one of {', '.join(_FIGURES)}.")
        try:
            return drawn(
                _call(f"_draw({arguments}")({"zip": zip, **question.names, "_draw": _FIGURES[function]}), course
            )
        except CourseError:
            raise
        except Exception as error:  # the call is the author's code
            raise CourseError(f"{error}. Check the arguments of {function}().") from None
