"""Randomized exercises, marked as a tutor would mark them. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"
__all__ = ["Given", "GraderError", "Status", "Work", "compare", "draw", "load", "mark", "read", "render"]

if TYPE_CHECKING:
    from grader.courses.course import load
    from grader.courses.data import Given
    from grader.courses.variant import draw
    from grader.courses.work import Work
    from grader.errors import GraderError
    from grader.kinds.comparison import compare
    from grader.kinds.status import Status
    from grader.marking.mark import mark
    from grader.reading.submission import read
    from grader.rendering.reports import render

_HOMES = {
    "Given": "courses.data",
    "GraderError": "errors",
    "Status": "kinds.status",
    "Work": "courses.work",
    "compare": "kinds.comparison",
    "draw": "courses.variant",
    "load": "courses.course",
    "mark": "marking.mark",
    "read": "reading.submission",
    "render": "rendering.reports",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `grader --help` and `grader.compare` load only what they need."""
    if name not in _HOMES:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"grader.{_HOMES[name]}"), name)
    return globals()[name]
