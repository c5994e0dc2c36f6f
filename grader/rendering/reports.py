"""A result as a report, in HTML, Markdown, terminal text or JSON."""

import json
from fractions import Fraction
from typing import Any, get_args

from msgspec.structs import replace

from grader.courses.spec import Level
from grader.errors import GraderError, suggest
from grader.kinds.status import Status
from grader.marking.result import UNDECIDED, PartResult, Result
from grader.markup import to_text
from grader.rendering.environment import page
from grader.rendering.views import views

JSON_FORMAT = 1
_TEMPLATES = {"html": "report.html", "markdown": "report.md", "text": "report.txt"}
_COLOURS = {"correct": 32, "carried": 32, "partial": 33, "wrong": 31, "unreadable": 35, "error": 35, "pending": 36}


def render(result: Result, format: str = "html", feedback: str | None = None) -> str:
    """The report as `html`, `markdown`, `text` or `json`.

    `feedback` is how much it shows: `marks`, `hints` or `solutions`. The default is the assignment's.
    """
    if format == "json":
        return as_json([record(result, feedback)], [])
    if format not in _TEMPLATES:
        raise GraderError(f"“{format}” is not a report format. {suggest(format, [*_TEMPLATES, 'json'])}")
    return report(result, _TEMPLATES[format], feedback)


def report(result: Result, template: str, feedback: str | None, *, brief: bool = False, colour: bool = False) -> str:
    level = _level(result, feedback)
    return page(
        result.variant._assignment._course,
        template,
        result=result,
        title=result.variant._assignment.title,
        questions=views(result.variant, forgiving=True),
        marks={part.id: shown(part, level) for part in result.parts},
        notes=[note for note in result._notes if note.for_student],
        undecided=result._undecided,
        penalty=result._penalty * 100,
        level=level,
        brief=brief,
        paint=lambda status, text: f"\x1b[{_COLOURS.get(status, 2)}m{text}\x1b[0m" if colour else text,
    )


def _level(result: Result, feedback: str | None) -> str:
    if feedback not in (None, *get_args(Level)):
        raise GraderError(f"“{feedback}” is not a level of feedback. Choose from: {', '.join(get_args(Level))}.")
    return feedback or result.variant._assignment._spec.feedback or "solutions"


def shown(part: PartResult, level: str) -> PartResult:
    """`part` without what the level holds back. Why an answer could not be marked is never held back."""
    if level != "marks" or part.status in (*UNDECIDED, Status.UNREADABLE) or part._marker:
        return part
    return replace(part, feedback="", mistake=None)


def _number(value: Fraction) -> int | float:
    return value.numerator if value.denominator == 1 else float(value)


def record(result: Result, feedback: str | None, file: str = "") -> dict[str, Any]:
    """The result in the types of JSON, with its texts plain."""
    level = _level(result, feedback)
    texts = {part.id: part for question in views(result.variant, forgiving=True) for part in question.parts}

    def entry(part: PartResult) -> dict[str, Any]:
        view = texts[part.id]
        return {
            "id": part.id,
            "status": part.status.value,
            "score": _number(part.score),
            "max_score": _number(part.max_score),
            "answer": part.answer,
            "read_as": part.read_as,
            "mistake": part.mistake,
            "feedback": to_text(part.feedback),
            "line": part._line or None,
            "kind": view.kind,
            "question": to_text(view.ask),
            "hint": to_text(view.hint) if level != "marks" else "",
            "solution": f"{to_text(view.solution)}\n{to_text(view.answer)}".strip() if level == "solutions" else "",
        }

    return {
        "student": result.student,
        "assignment": result.variant._assignment.name,
        "variant": result.variant.name,
        "file": file,
        "score": _number(result.score),
        "max_score": _number(result.max_score),
        "undecided": _number(result._undecided),
        "late_penalty": _number(result._penalty),
        "notes": [{"message": note.message, "line": note.line or None} for note in result._notes if note.for_student],
        "parts": [entry(shown(part, level)) for part in result.parts],
    }


def as_json(records: list[dict[str, Any]], problems: list[dict[str, Any]]) -> str:
    text = json.dumps({"format": JSON_FORMAT, "results": records, "problems": problems}, indent=1)
    return text.replace("##[", "#\\u0023[") + "\n"  # the same JSON, but never a command to a CI runner
