"""Moodle XML: for each exercise, a category of cloze questions and one of essays."""

import html
import math
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.courses.question import Question
from grader.formats import quiz
from grader.formats.base import Export, Options
from grader.kinds.number import Quantity
from grader.markup import escape, to_foreign_html, to_text
from grader.rendering.views import PartView, QuestionView

_SLOT = "CLOZEFIELD"


def export(name: str, options: Options) -> Export:
    made = quiz.build(name, options)
    root = Element("quiz")
    notes = []
    for bank in made.banks:
        path = "/".join(["$course$", "top", *(text.replace("/", "-") for text in (made.assignment.name, bank.name))])
        # A cloze field's weight is a whole number.
        scale = math.lcm(*(part.points.denominator for part in bank.variants[0].parts if part.name in bank.automatic))
        if scale > 1:
            notes.append(f"The weights of {bank.name} are {scale} times its points: set its maximum mark in the quiz.")
        if bank.automatic:
            _text(SubElement(root, "question", type="category"), "category", path)
            root.extend(
                _cloze(view, f"{bank.name} v{n}", bank.automatic, scale, made.level)
                for n, view in enumerate(bank.variants, 1)
            )
        if bank.essays:
            _text(SubElement(root, "question", type="category"), "category", f"{path} essays")
            root.extend(
                _essay(view, f"{bank.name} essay v{n}", list(bank.essays), made.level)
                for n, view in enumerate(bank.variants, 1)
            )
    indent(root)
    notes += made.notes("and answers typed as fractions or arithmetic")
    notes.append("Import with “Get category from file”, then add one random question from each category.")
    return Export({f"{made.assignment.name}-moodle.xml": tostring(root, "utf-8", xml_declaration=True)}, notes)


def _text(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(SubElement(parent, tag, attributes), "text").text = text


def _html(markdown: str) -> str:
    def maths(latex: str, display: bool) -> str:
        return (r"\[ %s \]" if display else r"\( %s \)") % html.escape(latex, quote=False)

    # Nothing in the text may look like a cloze field, or like the {#1} that Moodle puts in its place.
    return to_foreign_html(markdown, maths).replace("{", "&#123;").replace("}", "&#125;")


def _question(kind: str, name: str, text: str, solutions: str, level: str) -> Element:
    question = Element("question", type=kind)
    _text(question, "name", name)
    _text(question, "questiontext", text, format="html")
    _text(question, "generalfeedback", _html(solutions) if level == "solutions" else "", format="html")
    return question


def _cloze(view: QuestionView, name: str, asked: list[str], scale: int, level: str) -> Element:
    text = _html("\n\n".join(quiz.question_text(view, asked, lambda part: f"{_SLOT} {quiz.instruction(part)}")))
    fields = (_field(view.question, part, scale, level) for part in view.parts if part.name in asked)
    question = _question("cloze", name, re.sub(_SLOT, lambda _: next(fields), text), quiz.solutions(view, asked), level)
    SubElement(question, "penalty").text = "0"
    return question


def _essay(view: QuestionView, name: str, asked: list[str], level: str) -> Element:
    text = "\n\n".join(quiz.question_text(view, asked, lambda part: "" if part.kind == "prose" else escape(part.how)))
    question = _question("essay", name, _html(text), quiz.solutions(view, asked), level)
    SubElement(question, "defaultgrade").text = quiz.decimal(quiz.worth(view, asked))
    SubElement(question, "responseformat").text = "plain"
    _text(question, "graderinfo", _html(quiz.solutions(view, asked)), format="html")
    return question


def _inside_field(text: str) -> str:
    """Moodle splits a field first and then decodes entities once, so what shapes a field travels as an entity."""
    shown = html.escape(" ".join(text.split()), quote=False)
    return re.sub(r"[{}~#\\]", lambda match: f"&#{ord(match[0])};", shown.replace("&", "&amp;"))


def _mistakes(question: Question, part: PartView) -> Iterator[tuple[Quantity, str]]:
    """Each named mistake's value on this part, with its message."""
    key = question.key(part.name)
    for mistake in key.entry.mistakes_before:
        expected = question.expected(question.explore(frozenset([mistake])), part.name)
        if expected and question.judge(part.name, expected.value, key).credit < 1:
            yield expected.value, to_text(question.text(question.spec.mistakes[mistake], f"mistakes.{mistake}"))


def _field(question: Question, part: PartView, scale: int, level: str) -> str:
    def feedback(text: str) -> str:
        return f"#{_inside_field(text)}" if text and level != "marks" else ""

    key, hint = question.key(part.name).value, to_text(part.hint)
    if part.kind == "choice":
        # A choice is too easily hit by chance to name a mistake for it.
        options = [
            f"={_inside_field(o)}" if o == key else f"%0%{_inside_field(o)}{feedback(hint)}" for o in part.form.names
        ]
        return f"{{{part.points * scale}:MULTICHOICE:{'~'.join(options)}}}"

    def band(quantity: Quantity) -> str:
        value = quantity.value
        return f"{quiz.decimal(value)}:{quiz.decimal(part.form.tolerance.margin(value))}"

    # The first alternative that matches wins.
    slips: dict[str, list[str]] = {}
    for value, message in _mistakes(question, part) if level != "marks" else ():
        slips.setdefault(band(value), []).append(message)
    named = [
        f"%0%{value}{feedback(' Another slip gives the same answer. '.join(texts))}" for value, texts in slips.items()
    ]
    alternatives = [f"={band(key)}", *named, *([f"%0%*{feedback(hint)}"] if feedback(hint) else [])]
    return f"{{{part.points * scale}:NUMERICAL:{'~'.join(alternatives)}}}"
