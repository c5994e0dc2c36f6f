"""A report as HTML, Markdown, terminal text or JSON."""

import json
import re
from fractions import Fraction
from typing import Any

from grader.errors import GraderError, suggest
from grader.marking.result import PartResult
from grader.markup import to_text
from grader.rendering.environment import page
from grader.rendering.report import Report
from grader.rendering.views import PartView

JSON_FORMAT = 1
Record = dict[str, Any]
_TEMPLATES = {"html": "report.html", "markdown": "report.md", "text": "report.txt"}
_COLOURS = {"correct": 32, "carried": 32, "partial": 33, "wrong": 31, "unreadable": 35, "error": 35, "pending": 36}


def formatted(report: Report, format: str, *, brief: bool = False, colour: bool = False) -> str:
    if format == "json":
        return as_json([record(report)], [])
    if format not in _TEMPLATES:
        raise GraderError(f"“{format}” is not a report format. {suggest(format, [*_TEMPLATES, 'json'])}")
    return page(report.course, _TEMPLATES[format], **context_of(report, brief=brief, colour=colour))


def context_of(report: Report, *, brief: bool = False, colour: bool = False) -> dict[str, Any]:
    """What a report's template gets."""
    return {
        "result": report,
        "title": report.title,
        "questions": report.questions,
        "marks": {part.id: part for part in report.parts},
        "notes": report.notes,
        "undecided": report.undecided,
        "penalty": report.penalty * 100,
        "brief": brief,
        "paint": lambda status, text: f"\x1b[{_COLOURS.get(status, 2)}m{text}\x1b[0m" if colour else text,
        "known_html": report.html,
        "assets": report.assets,
    }


def record(report: Report, file: str = "") -> Record:
    """The report in the types of JSON, with its texts plain."""
    views = [part for question in report.questions for part in question.parts]
    return {
        "student": report.student,
        "assignment": report.assignment.name,
        "variant": report.variant.name,
        "file": file,
        "score": _number(report.score),
        "max_score": _number(report.max_score),
        "undecided": _number(report.undecided),
        "late_penalty": _number(report.penalty),
        "notes": [{"message": note.message, "line": note.line or None} for note in report.notes],
        "parts": list(map(_part_record, report.parts, views)),
    }


def _part_record(mark: PartResult, part: PartView) -> Record:
    return {
        "id": str(mark.id),
        "status": mark.status.value,
        "score": _number(mark.score),
        "max_score": _number(mark.max_score),
        "bonus": part.is_bonus,
        "answer": mark.answer,
        "read_as": mark.read_as,
        "taken": mark.answer[slice(*mark.taken)] if mark.taken else None,
        "working": list(mark.working),
        "mistake": mark.mistake,
        "feedback": to_text(mark.feedback),
        "line": mark.line or None,
        "kind": part.kind,
        "question": to_text(part.ask),
        "hint": to_text(part.hint),
        "solution": f"{to_text(part.solution)}\n{to_text(part.answer)}".strip(),
    }


def _number(value: Fraction) -> int | float:
    return value.numerator if value.denominator == 1 else float(value)


def as_json(records: list[Record], problems: list[Record]) -> str:
    text = json.dumps({"format": JSON_FORMAT, "results": records, "problems": problems}, indent=1)
    return text.replace("##[", "#\\u0023[") + "\n"  # the same JSON, but never a command to a CI runner


# How they start: pages, results as JSON, and reports as Markdown or text.
_OUR_START = re.compile(
    rb'<link rel="icon" href="data:,">|\A\{\s*"format": \d+,\s*"results"'
    rb"|\A[^\n]*\n\n?(?:[^\n]*, )?variant [\w-]+(?:: \*\*[\d.]+ of|\n\n1\. )"
)


def looks_like_ours(data: bytes) -> bool:
    """Whether a file is a page or a report that the grader wrote."""
    return bool(_OUR_START.search(data[:1000]))
