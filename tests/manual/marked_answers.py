"""Finds the manual's tables of answers, and marks each answer with the grader.

Such a table has the columns `Answer` and `Mark`, and perhaps `Share` and `Cause`. Its exercise is the nearest of
these above it:

- a `toml` block with one part, and perhaps a `python` block with its solver;
- a comment with one part's keys: `<!-- { key = "1/2" } -->`;
- a comment that names an exercise, whole on the page or bundled: `<!-- { exercise = "spans", variant = 1 } -->`.
  Each line of an answer then starts with a part's name, and the mark is that of the last.
"""

import re
import tomllib
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from support import ROOT, exercise_with

import grader

_PIECE = re.compile(
    r"```(?P<language>toml|python)\n(?P<code>(?s:.*?))```"
    r"|<!-- (?P<comment>\{.*\}) -->"
    r"|(?P<table>^\| Answer.*\n(?:\|.*\n)+)",
    re.M,
)
_FILE = re.compile(r"`[\w-]+/(\S+)`:\n\n```\w+\n(.*?)```", re.S)


@dataclass(frozen=True)
class Example:
    page: str
    source: dict  # a comment's table, or the blocks of code by language
    answer: str
    row: dict[str, str]  # by column

    def __str__(self):
        return f"{self.page}: {self.answer}"


def page(name):
    return (ROOT / f"docs/{name}.md").read_text("utf-8")


def examples_in(name, text=None):
    source, found = {}, []
    for piece in _PIECE.finditer(page(name) if text is None else text):
        if piece["comment"]:
            source = tomllib.loads(f"source = {piece['comment']}")["source"]
        elif piece["language"]:
            source = (source if piece["language"] == "python" else {}) | {piece["language"]: piece["code"]}
        else:
            head, _, *lines = (_cells(line) for line in piece["table"].splitlines())
            for cells in lines:
                answers = re.findall("`(.*?)`", cells[0])
                assert answers, f"{name}.md: put the answer in backticks: {cells[0]}"
                row = dict(zip(head, cells, strict=True))
                found += [Example(name, source, answer, row) for answer in answers]
    return found


def _cells(line):
    return [cell.strip().replace(r"\|", "|") for cell in re.split(r"(?<!\\)\|", line)[1:-1]]


def write_files(name, course):
    """Those that the page gives whole, each under its path."""
    for path, text in _FILE.findall(page(name)):
        _write(course / path, text)


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def write_case(source, course):
    """The exercise `case`, from a page's blocks of code."""
    _write(course / "exercises/case.toml", f'title = "Case"\n{source["toml"]}')
    if "python" in source:
        _write(course / "solutions/case.py", source["python"])


def check(example, course):
    part, row = _marked(example, course), example.row
    assert f"`{part.status}`" == row["Mark"], part.feedback
    if "Share" in row:
        assert part.score / part.max_score == Fraction(row["Share"]), part.feedback
    if "Cause" in row:
        assert (f"`{part.mistake}`" if part.mistake else "None") == row["Cause"], part.feedback


def _marked(example, course):
    source, answer = example.source, example.answer
    if "toml" in source:
        write_case(source, course)
        (name,) = tomllib.loads(source["toml"])["parts"]
        return _part_of("case", "original", course, name, f"{name}: " + answer.replace("⏎", "\n  "))
    if "exercise" in source:
        (course / "exercises").mkdir(parents=True)
        write_files(example.page, course)
        name = answer.split("⏎")[-1].partition(":")[0]
        return _part_of(source["exercise"], source.get("variant", "original"), course, name, answer.replace("⏎", "\n"))
    return exercise_with(course, value=source)(answer.replace("⏎", "\n"))


def _part_of(exercise, variant, course, name, typed):
    Path("answers.txt").write_text(typed, "utf-8")
    result = grader.mark(grader.draw(grader.load(exercise, course), variant), grader.read("answers.txt"))
    return next(part for part in result.parts if part.id == f"{exercise}.{name}")
