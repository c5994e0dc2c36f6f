"""The exports, by the name that --to takes. A new one is one module and one entry here."""

from collections.abc import Callable

from grader.formats import gradebooks, gradescope, moodle_xml, qti
from grader.formats.base import Export, Options

EXPORTS: dict[str, Callable[[str, Options], Export]] = {
    "canvas": gradebooks.canvas,
    "moodle": gradebooks.moodle,
    "gradescope": gradescope.bundle,
    "moodle-xml": moodle_xml.export,
    "qti": qti.export,
}
