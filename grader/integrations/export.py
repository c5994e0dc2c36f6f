"""The exports, by the name that --to takes. A new one is one module and one entry here."""

from collections.abc import Callable

from grader.integrations import canvas, gradescope, handouts, moodle, moodle_xml, qti
from grader.integrations.base import Export, Options

EXPORTS: dict[str, Callable[[str, Options], Export]] = {
    "canvas": canvas.export,
    "moodle": moodle.export,
    "moodle-sheets": handouts.for_moodle,
    "print": handouts.for_the_printer,
    "reports": handouts.reports,
    "gradescope": gradescope.bundle,
    "moodle-xml": moodle_xml.export,
    "qti": qti.export,
}
