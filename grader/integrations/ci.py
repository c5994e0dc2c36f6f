"""Results for CI services: JUnit XML, and GitHub's job summary and annotations. All are made from the JSON records."""

import os
import re
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from grader.files import on_one_line, printable
from grader.marking.result import points
from grader.rendering.environment import page
from grader.rendering.report_formats import Record
from grader.workers.walk import Problem

MAX_SUMMARY_BYTES = 1_000_000  # GitHub drops a larger summary whole
_MAX_ANNOTATIONS = 10  # of each level, for a step
_MAX_MESSAGE = 1000
_LEVELS = {"wrong": "error", "unreadable": "error", "partial": "warning", "error": "warning", "carried": "notice"}


def inert(text: str) -> str:
    """`text` with nothing that a CI runner would take for a command, however it is indented."""
    return re.sub(r"(?m)^((?:\s|\x1b\[\d+m)*):(?=:)", r"\1: ", re.sub(r"##(?=\[|vso\[)", "## ", text))


def junit(records: list[Record], problems: list[Problem]) -> bytes:
    from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

    outcomes = {"pending": Skipped, "error": Error}
    suites, names = JUnitXml("grader"), set[str]()
    for record in records:
        name = printable(record["student"] or record["file"])
        name = f"{name} {len(names)}" if name in names else name  # GitLab keeps only the first of two like-named tests
        names.add(name)
        suite = TestSuite(name)
        for part in record["parts"]:
            case = TestCase(part["id"], f"{record['assignment']}.{name}")
            if part["status"] not in ("correct", "carried"):
                outcome = outcomes.get(part["status"], Skipped if part["bonus"] else Failure)(part["status"])
                outcome.text = printable(f"{_score(part)}. {part['feedback']}")
                case.result = [outcome]
            suite.add_testcase(case)
        suites.add_testsuite(suite)
    if ungraded := [problem for problem in problems if not problem.graded]:
        suite = TestSuite("files")
        for problem in ungraded:
            case, outcome = TestCase(problem.file, "files"), Error("not graded")
            outcome.text = printable(problem.message)
            case.result = [outcome]
            suite.add_testcase(case)
        suites.add_testsuite(suite)
    suites.update_statistics()
    return bytes(suites.tostring())


def _score(part: Record) -> str:
    earned, available = (points(Fraction(part[field])) for field in ("score", "max_score"))
    return f"worth {available}" if part["status"] in ("pending", "error") else f"{earned}/{available}"


def on_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def annotations(records: list[Record], problems: list[Problem]) -> Iterator[str]:
    """Workflow commands that put the feedback on the answer file's own lines."""
    found = [("warning" if p.graded else "error", p.file, p.line, "Answer file", p.message) for p in problems]
    found += [
        (_LEVELS[part["status"]], record["file"], part["line"], f"{part['id']}: {part['status']}", part["feedback"])
        for record in records
        for part in record["parts"]
        if part["status"] in _LEVELS
    ]
    counts = dict.fromkeys(_LEVELS.values(), 0)
    for wanted, file, line, title, message in found:
        # GitHub shows ten of each level, so what does not fit takes the next level down.
        levels = list(counts)[list(counts).index(wanted) :]
        if level := next((level for level in levels if counts[level] < _MAX_ANNOTATIONS), None):
            counts[level] += 1
            place = f"file={_property(_in_repository(file))}," + (f"line={line}," if line else "")
            yield f"::{level} {place}title={_property(title)}::{_data(message[:_MAX_MESSAGE] or title)}"


def _in_repository(file: str) -> str:
    root, path = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve(), Path(file).resolve()
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else file


def _data(text: str) -> str:
    return inert(printable(text)).replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def _literal(text: str, limit: int = 400) -> str:
    """Text for a Markdown table cell, in which nothing is markup, a link or a mention."""
    text = on_one_line(text)
    text = text if len(text) <= limit else text[:limit] + "…"
    text = re.sub(r"[<>&*_\[\]`|\\$~#@!]|:(?=\S)|(?<=www)\.", lambda match: f"&#{ord(match[0])};", text)
    return text.replace("&#64;", "&#64;&#8203;")


def append_summary(records: list[Record], problems: list[Problem], course: Path | None) -> None:
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        text = page(
            course, "summary.md", records=records, problems=problems, literal=_literal, score=_score, Fraction=Fraction
        )
        data = text.encode()
        if len(data) > MAX_SUMMARY_BYTES:
            data = data[:MAX_SUMMARY_BYTES].rpartition(b"\n")[0] + b"\n\nThe rest is cut off.\n"
        with Path(path).open("ab") as summary:
            summary.write(data)
