"""Randomized exercises, marked as a tutor would mark them. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from grader.version import __version__ as __version__

__all__ = ["Given", "GraderError", "Status", "Work", "compare", "draw", "load", "mark", "read", "render"]

if TYPE_CHECKING:
    from grader.api import draw, load, mark, read, render
    from grader.courses.data import Given
    from grader.courses.work import Work
    from grader.errors import GraderError
    from grader.kinds.comparison import compare
    from grader.kinds.status import Status

_HOMES = {
    "Given": "courses.data",
    "GraderError": "errors",
    "Status": "kinds.status",
    "Work": "courses.work",
    "compare": "kinds.comparison",
    "draw": "api",
    "load": "api",
    "mark": "api",
    "read": "api",
    "render": "api",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `grader --help` and `grader.compare` load only what they need."""
    if name not in _HOMES:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"grader.{_HOMES[name]}"), name)
    return globals()[name]
