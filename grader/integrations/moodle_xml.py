"""Moodle XML: for each exercise, a category of cloze questions and one of essays."""

import base64
import html
import math
import re
from collections.abc import Iterator
from fractions import Fraction
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.integrations import quiz
from grader.integrations.base import Export, Options
from grader.kinds.quiz_fields import SLOT, Band, Blanks, Pick, QuizField, Ticks, TypedWord
from grader.markup import to_foreign_html, to_text
from grader.rendering.assets import REFERENCE
from grader.rendering.views import PartView


def export(name: str, options: Options) -> Export:
    made = quiz.build(name, options)
    root = Element("quiz")
    notes = []
    for bank in made.banks:
        path = "/".join(["$course$", "top", *(text.replace("/", "-") for text in (made.assignment.name, bank.name))])
        # A cloze field's weight is a whole number.
        parts = [(item, part) for item in bank.items for part in item.view.parts if part.name in bank.automatic]
        scale = math.lcm(*(_share(item.fields[part.name], part).denominator for item, part in parts))
        if scale > 1:
            notes.append(f"The weights of {bank.name} are {scale} times its points: set its maximum mark in the quiz.")
        if bank.automatic:
            _text(SubElement(root, "question", type="category"), "category", path)
            root.extend(
                _cloze(item, f"{bank.name} v{n}", bank.automatic, scale, made.level)
                for n, item in enumerate(bank.items, 1)
            )
        if bank.essays:
            _text(SubElement(root, "question", type="category"), "category", f"{path} essays")
            root.extend(
                _essay(item, f"{bank.name} essay v{n}", list(bank.essays), made.level)
                for n, item in enumerate(bank.items, 1)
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


def _cloze(item: quiz.Item, name: str, asked: list[str], scale: int, level: str) -> Element:
    view = item.view

    def slots(part: PartView) -> str:
        right, _, instruction = item.fields[part.name]
        return f"{right.text}\n\n{instruction}" if isinstance(right, Blanks) else f"{SLOT} {instruction}"

    text = _html("\n\n".join(quiz.question_text(item, asked, slots)))
    parts = (part for part in view.parts if part.name in asked)
    fields = (field for part in parts for field in _fields(item.fields[part.name], part, scale, level))
    question = _question("cloze", name, re.sub(SLOT, lambda _: next(fields), text), quiz.solutions(view, asked), level)
    SubElement(question, "penalty").text = "0"
    return _with_files(question, item)


def _with_files(question: Element, item: quiz.Item) -> Element:
    for holder in list(question):
        if (text := holder.find("text")) is not None and text.text:
            for name in dict.fromkeys(REFERENCE.findall(text.text)):
                folder, _, file = name.partition("/")
                attached = SubElement(holder, "file", name=file, path=f"/{folder}/", encoding="base64")
                attached.text = base64.b64encode(item.assets[name]).decode()
            text.text = REFERENCE.sub(r"@@PLUGINFILE@@/\1", text.text)
    return question


def _essay(item: quiz.Item, name: str, asked: list[str], level: str) -> Element:
    view, text = item.view, "\n\n".join(quiz.question_text(item, asked, quiz.essay_instruction))
    question = _question("essay", name, _html(text), quiz.solutions(view, asked), level)
    SubElement(question, "defaultgrade").text = quiz.decimal(quiz.worth(view, asked))
    SubElement(question, "responseformat").text = "plain"
    _text(question, "graderinfo", _html(quiz.solutions(view, asked)), format="html")
    return _with_files(question, item)


def _plain_in_field(text: str) -> str:
    """Moodle splits a field first and then decodes entities once, so what shapes a field travels as an entity."""
    # After decoding, it takes one backslash from before a } or a #.
    kept = re.sub(r"\\(?=[}#])", r"\\\\", " ".join(text.split()))
    return re.sub(r"[&<>{}~#\\]", lambda match: f"&#{ord(match[0])};", kept)


def _html_in_field(text: str) -> str:
    """Options and feedback are shown as HTML, whereas a typed word is compared as it is."""
    return _plain_in_field(html.escape(text, quote=False))


def _share(field: quiz.Field, part: PartView) -> Fraction:
    return part.points / len(quiz.fields_of(field.right))


def _fields(field: quiz.Field, part: PartView, scale: int, level: str) -> Iterator[str]:
    for at, right in enumerate(quiz.fields_of(field.right)):
        pieces = ((quiz.fields_of(value), message) for value, message in field.mistakes)
        mistakes = [(values[at], message) for values, message in pieces if values[at:] and values[at] != right]
        yield f"{{{_share(field, part) * scale}:{_field(right, mistakes, to_text(part.hint), level)}}}"


def _field(right: QuizField, mistakes: list[tuple[QuizField, str]], hint: str, level: str) -> str:
    def feedback(text: str) -> str:
        return f"#{_html_in_field(text)}" if text and level != "marks" else ""

    hint = feedback(hint)
    if isinstance(right, TypedWord):
        return "SHORTANSWER:=" + _plain_in_field(right.right).replace("*", "\\*")
    if isinstance(right, Ticks):
        cost = math.ceil(100 / (len(right.options) - len(right.right) or 1))  # so that ticking all earns nothing
        options = [f"{'=' if o in right.right else f'%-{cost}%'}{_html_in_field(o)}" for o in right.options]
        return f"MULTIRESPONSE:{'~'.join(options)}"
    if isinstance(right, Pick):
        # An option is too easily hit by chance to name a mistake for it.
        options = [
            f"={_html_in_field(o)}" if o == right.right else f"%0%{_html_in_field(o)}{hint}" for o in right.options
        ]
        return f"MULTICHOICE:{'~'.join(options)}"
    assert isinstance(right, Band)
    slips: dict[str, list[str]] = {}
    for value, message in mistakes:
        if isinstance(value, Band) and level != "marks":
            slips.setdefault(_band(value), []).append(message)
    # The first alternative that matches wins.
    alternatives = [f"={_band(right)}"]
    for band, texts in slips.items():
        alternatives.append(f"%0%{band}{feedback(' Another slip gives the same answer. '.join(texts))}")
    if hint:
        alternatives.append(f"%0%*{hint}")
    return f"NUMERICAL:{'~'.join(alternatives)}"


def _band(band: Band) -> str:
    return f"{quiz.decimal(band.centre)}:{quiz.decimal(band.margin)}"
